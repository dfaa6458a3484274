//! Places a function so that its inner loops span few cache lines.
//!
//! Cranelift aligns no block, and a short loop that straddles a line runs up to a half slower. What
//! can still be chosen is where in a line the function starts.

use std::ops::Range;

use cranelift_codegen::CompiledCode;

const CACHE_LINE: usize = 64;
/// One more line matters little to a longer loop.
const MAX_LOOP_SIZE: usize = 8 * CACHE_LINE;

/// How many bytes to put before the code, in a block that starts on a cache line.
pub(super) fn best_entry(code: &CompiledCode) -> usize {
    let loops = innermost_loops(code);
    let cost = |&entry: &usize| -> usize {
        let share_of_waste = |range: &Range<usize>| {
            let lines =
                (entry + range.end).div_ceil(CACHE_LINE) - (entry + range.start) / CACHE_LINE;
            let least = range.len().div_ceil(CACHE_LINE);
            (lines - least) * MAX_LOOP_SIZE / least
        };
        loops.iter().map(share_of_waste).sum()
    };
    // The function's constants keep their alignment.
    let step = (code.buffer.alignment as usize).max(16);
    (0..CACHE_LINE).step_by(step).min_by_key(cost).unwrap_or(0)
}

/// The short ranges that a branch leads back through, and that hold no other such range.
fn innermost_loops(code: &CompiledCode) -> Vec<Range<usize>> {
    let end_of = |block: u32| {
        let next = code.bb_starts.partition_point(|&start| start <= block);
        code.bb_starts.get(next).map_or(code.buffer.data().len(), |&start| start as usize)
    };
    let back_edges = code.bb_edges.iter().filter(|(from, to)| to <= from);
    let mut loops: Vec<_> = back_edges.map(|&(from, to)| to as usize..end_of(from)).collect();
    loops.retain(|range| (1..=MAX_LOOP_SIZE).contains(&range.len()));
    loops.sort_unstable_by_key(|range| (range.end, usize::MAX - range.start));
    let mut innermost: Vec<Range<usize>> = Vec::new();
    for range in loops {
        if innermost.last().is_none_or(|last| last.start < range.start) {
            innermost.push(range);
        }
    }
    innermost
}
