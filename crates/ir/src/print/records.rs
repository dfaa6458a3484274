//! Puts debug records back among the instructions.
//!
//! Each copy of a source block gets that block's records, in their old places as far as those
//! survive. A record whose value is gone, or is not certain to be the right copy, says `poison`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::variables::Promoted;
use super::{Printer, Printing, View};
use crate::{
    Adjacency, BlockId, Cfg, DebugRecord, DominatorTree, Flags, Id, Op, Table, VALUE_HOLE, ValueId,
};

/// How many blocks in a row that are gone still have their records written.
const MAX_EMPTIED: usize = 8;

pub(super) struct Records<'a> {
    view: View<'a>,
    records: Cow<'a, [DebugRecord]>,
    promoted: Promoted<'a>,
    /// The values just written that hold promoted variables, each with the rest of its record.
    merged: Vec<(ValueId, &'a str)>,
    /// The position of the first record at or after each source value.
    starts: Vec<usize>,
    /// How far the records of each copy of a source block have been written.
    written: FxHashMap<(BlockId, &'a [u32]), usize>,
    /// The copy of a source block that the last instruction came from.
    current: Option<(BlockId, &'a [u32])>,
    revised: Option<Revised<'a>>,
}

struct Revised<'a> {
    /// What each copy of each source value is now.
    instances: FxHashMap<(ValueId, &'a [u32]), Option<ValueId>>,
    /// How many copies of each source value there have been.
    counts: Table<ValueId, u32>,
    /// The copyings that each source value went through, in order.
    copyings: Adjacency<ValueId, u32>,
    cfg: Cfg,
    dominators: DominatorTree,
}

impl<'a> Records<'a> {
    pub(super) fn new(view: View<'a>) -> Option<Self> {
        if view.printing.annotations.records.is_empty() {
            return None;
        }
        let promoted = Promoted::find(view);
        let (source, records) = (view.printing.source, promoted.records(view));
        let starts = (0..=source.value_count())
            .map(|value| records.partition_point(|record| record.before.index() < value))
            .collect();
        let revised = view.origins.map(|origins| {
            let all = origins.living().chain(origins.gone());
            let instances: FxHashMap<_, _> = all
                .filter_map(|(origin, now)| Some(((origin.as_instance()?, origin.copies), now)))
                .collect();
            let mut counts = Table::filled(source.value_count(), 0);
            let mut pairs = Vec::new();
            for &(value, copies) in instances.keys() {
                counts[value] += 1;
                pairs.extend(copies.iter().map(|&copy| (value, copy)));
            }
            pairs.sort_unstable();
            let copyings = Adjacency::new(source.value_count(), pairs.iter().copied());
            let cfg = Cfg::of(view.body);
            Revised { instances, counts, copyings, dominators: DominatorTree::of(&cfg), cfg }
        });
        let (merged, written) = Default::default();
        Some(Records { view, records, promoted, merged, starts, written, current: None, revised })
    }

    pub(super) fn write_before(&mut self, value: ValueId, printer: &mut Printer<'_>) {
        let (source, data) = (self.view.printing.source, &self.view.body[value]);
        let Some(origins) = self.view.origins else {
            return self.write(
                self.starts[value.index()]..self.starts[value.index() + 1],
                &[],
                value,
                printer,
            );
        };
        if let Some(block) =
            data.block.filter(|&at| self.view.body.instructions(at).start() == value)
        {
            let origin = origins.block(block);
            self.current = origin.as_instance().map(|old| (old, origin.copies));
        }
        let is_leading = data.is_phi() || data.op.is_pad();
        if !is_leading {
            for (merged, rest) in self.merged.drain(..) {
                printer.out.push_str("    #dbg_value(");
                printer.typed(merged);
                printer.out.extend([rest, "\n"]);
            }
        }
        self.merged.extend(self.promoted.merging(self.view, value).map(|rest| (value, rest)));
        if data.op == Op::CatchSwitch {
            self.merged.clear();
        }
        if is_leading || data.flags.contains(Flags::HOISTED) {
            return;
        }
        let origin = origins.value(value);
        let instance =
            origin.as_instance().and_then(|old| Some((old, (source[old].block?, origin.copies))));
        // Blocks have been merged, or the terminator is new: the last block's records end here.
        if let Some(last) = self.current
            && instance.map_or(data.op.is_terminator(), |(_, key)| key != last)
        {
            self.finish_block(last, value, printer);
        }
        if let Some((old, key)) = instance {
            self.write_up_to(old, key, value, printer);
            self.current = Some(key);
        }
    }

    /// Writes the rest of a block that has lost its terminator, and then the blocks that it
    /// jumped to, as long as nothing else is left of them.
    fn finish_block(
        &mut self,
        (block, copies): (BlockId, &'a [u32]),
        at: ValueId,
        printer: &mut Printer<'_>,
    ) {
        let source = self.view.printing.source;
        let Some(revised) = &self.revised else { return };
        let is_living = |old: ValueId| {
            let now = revised.instances.get(&(old, copies)).copied().flatten();
            now.is_some_and(|now| self.view.origin(now).as_instance() == Some(old))
        };
        let emptied =
            std::iter::successors(Some(block), |&block| match *source.successors(block) {
                [next] if !source.instructions(next).any(is_living) => Some(next),
                _ => None,
            });
        if !is_living(source.terminator(block)) {
            for block in emptied.take(MAX_EMPTIED).collect::<Vec<_>>() {
                self.write_up_to(source.terminator(block), (block, copies), at, printer);
            }
        }
    }

    fn write_up_to(
        &mut self,
        old: ValueId,
        key: (BlockId, &'a [u32]),
        at: ValueId,
        printer: &mut Printer<'_>,
    ) {
        let first = self.starts[self.view.printing.source.instructions(key.0).start().index()];
        let end = self.starts[old.index() + 1];
        if first < end {
            let written = self.written.entry(key).or_insert(first);
            let start = std::mem::replace(written, end.max(*written));
            self.write(start..end, key.1, at, printer);
        }
    }

    fn write(
        &self,
        positions: std::ops::Range<usize>,
        copies: &[u32],
        at: ValueId,
        printer: &mut Printer<'_>,
    ) {
        let annotations = self.view.printing.annotations;
        for record in self.records.get(positions).unwrap_or_default() {
            printer.out.push_str("    ");
            if let Some(rest) = self.promoted.assignment(self.view, record) {
                printer.out.push_str("#dbg_value(");
                self.write_operand(record, record.operands[0], copies, at, printer);
                printer.out.extend([rest, "\n"]);
                continue;
            }
            let mut operands = record.operands.iter();
            for piece in annotations.get(record.template).split(VALUE_HOLE) {
                printer.out.push_str(piece);
                let Some(&operand) = operands.next() else { break };
                self.write_operand(record, operand, copies, at, printer);
            }
            printer.out.push('\n');
        }
    }

    fn write_operand(
        &self,
        record: &DebugRecord,
        operand: ValueId,
        copies: &[u32],
        at: ValueId,
        printer: &mut Printer<'_>,
    ) {
        if let Some(value) = self.locate(record, operand, copies, at) {
            return printer.typed(value);
        }
        let Printing { source, annotations, .. } = self.view.printing;
        source[operand].ty.write(&mut printer.out);
        // The code may no longer use a constant that was stored.
        let number = source.as_int(operand).map(|number| number.to_string());
        let spelling = source[operand].is_constant().then(|| annotations.spelling(operand));
        printer.out.extend([" ", number.as_deref().or(spelling).unwrap_or("poison")]);
    }

    /// The value that holds what `operand` held, for the copy of `record` that goes before `at`.
    fn locate(
        &self,
        record: &DebugRecord,
        operand: ValueId,
        copies: &[u32],
        at: ValueId,
    ) -> Option<ValueId> {
        let Some(revised) = &self.revised else { return Some(operand) };
        // The value was copied where the record was not, so the record cannot tell which is meant.
        if revised.counts[operand] > revised.counts[record.before] {
            return None;
        }
        let shared = |copy: &u32| revised.copyings[operand].binary_search(copy).is_ok();
        let path: Vec<u32> = copies.iter().copied().filter(shared).collect();
        let value = (*revised.instances.get(&(operand, &path[..]))?)?;
        revised.dominators.is_available(self.view.body, &revised.cfg, value, at).then_some(value)
    }
}
