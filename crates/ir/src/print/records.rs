//! Puts debug records back among the instructions.
//!
//! Each copy of a source block gets that block's records, in their old places as far as those
//! survive. A record whose value is gone, or is not certain to be the right copy, says `poison`.

use rustc_hash::FxHashMap;

use super::{Printer, View};
use crate::{
    Adjacency, BlockId, Cfg, DebugRecord, DominatorTree, Id, Origin, Table, VALUE_HOLE, ValueId,
};

pub(super) struct Records<'a> {
    view: View<'a>,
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
        let (source, records) = (view.printing.source, &view.printing.annotations.records);
        if records.is_empty() {
            return None;
        }
        let starts = (0..=source.value_count())
            .map(|value| records.partition_point(|record| record.before.index() < value))
            .collect();
        let revised = view.origins.map(|origins| {
            let living = origins.values.iter().map(|(value, origin)| (origin, Some(value)));
            let all = living.chain(origins.gone.iter().map(|(origin, now)| (origin, *now)));
            let instances: FxHashMap<_, _> = all
                .filter_map(|(origin, now)| {
                    Some(((origin.as_instance()?, &origin.copies[..]), now))
                })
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
        Some(Records { view, starts, written: FxHashMap::default(), current: None, revised })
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
        if data.is_phi() || data.op.is_pad() {
            return;
        }
        let origin: &'a Origin<ValueId> = &origins.values[value];
        let instance = origin
            .as_instance()
            .and_then(|old| Some((old, (source[old].block?, &origin.copies[..]))));
        // Blocks have been merged, or the terminator is new: the last block's records end here.
        if let Some(last) = self.current
            && instance.map_or(data.op.is_terminator(), |(_, key)| key != last)
        {
            let end = source.terminator(last.0);
            let living =
                self.revised.as_ref().and_then(|revised| *revised.instances.get(&(end, last.1))?);
            if living.is_none() {
                self.write_up_to(end, last, value, printer);
            }
        }
        if let Some((old, key)) = instance {
            self.write_up_to(old, key, value, printer);
            self.current = Some(key);
        }
        if data.op.is_terminator() {
            self.current = None;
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
        for record in annotations.records.get(positions).unwrap_or_default() {
            printer.out.push_str("    ");
            let mut operands = record.operands.iter();
            for piece in annotations.get(record.template).split(VALUE_HOLE) {
                printer.out.push_str(piece);
                let Some(&operand) = operands.next() else { break };
                match self.locate(record, operand, copies, at) {
                    Some(value) => printer.typed(value),
                    None => {
                        self.view.printing.source[operand].ty.write(&mut printer.out);
                        printer.out.push_str(" poison");
                    }
                }
            }
            printer.out.push('\n');
        }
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
