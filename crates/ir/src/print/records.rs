//! Puts debug records back among the instructions.
//!
//! Each copy of a source block gets that block's records, in their old places as far as those
//! survive. A record whose value is gone, or is not certain to be the right copy, says `poison`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::variables::{Record, Variables};
use super::{Printer, Printing, write_constant};
use crate::{BLOCK_HOLE, BlockId, DominatorTree, Marks, Op, Origins, VALUE_HOLE, ValueId};

/// How many blocks in a row that are gone still have their records written.
const MAX_EMPTIED: usize = 8;

/// One copy of a source block: the block, and the copyings that led to it.
type Instance<'a> = (BlockId, &'a [u32]);

pub(super) struct Records<'a> {
    view: Printing<'a>,
    variables: Variables<'a>,
    /// The values just written that hold promoted variables.
    merged: Vec<ValueId>,
    /// How far the records of each copy of a source block have been written.
    written: FxHashMap<Instance<'a>, usize>,
    /// The copy of a source block that the last instruction came from.
    current: Option<Instance<'a>>,
    copies: Option<Copies<'a>>,
}

/// What passes have made of the source values.
struct Copies<'a> {
    /// What each copy of each source value is now.
    instances: FxHashMap<(ValueId, &'a [u32]), Option<ValueId>>,
    /// How many copies of each source value there have been, and the copyings that it went through.
    histories: FxHashMap<ValueId, (u32, Vec<u32>)>,
    dominators: DominatorTree,
}

impl<'a> Copies<'a> {
    fn of(view: Printing<'a>, origins: &'a Origins) -> Self {
        let all = origins.living().chain(origins.gone());
        let instances: FxHashMap<_, _> = all
            .filter_map(|(origin, now)| Some(((origin.as_instance()?, origin.copies), now)))
            .collect();
        let mut histories = FxHashMap::<ValueId, (u32, Vec<u32>)>::default();
        for &(value, copies) in instances.keys() {
            let (count, copyings) = histories.entry(value).or_default();
            *count += 1;
            copyings.extend(copies);
        }
        for (_, copyings) in histories.values_mut() {
            copyings.sort_unstable();
        }
        Copies { instances, histories, dominators: DominatorTree::of(view.body.cfg()) }
    }
}

impl<'a> Records<'a> {
    pub(super) fn new(view: Printing<'a>) -> Option<Self> {
        let frames = view.sources.frames();
        let has_none = frames.iter().all(|frame| frame.function.annotations.records.is_empty());
        if has_none || view.body.header().is_nest {
            return None;
        }
        Some(Records {
            view,
            variables: Variables::find(view),
            merged: Vec::new(),
            written: FxHashMap::default(),
            current: None,
            copies: view.origins.map(|origins| Copies::of(view, origins)),
        })
    }

    /// The positions of the records that precede the source values from `first` to `last`.
    fn between(&self, first: ValueId, last: ValueId) -> Range<usize> {
        let records = &self.variables.records;
        records.partition_point(|record| record.before < first)
            ..records.partition_point(|record| record.before <= last)
    }

    pub(super) fn write_before(&mut self, value: ValueId, printer: &mut Printer<'a>) {
        let (view, data) = (self.view, self.view.body.get(value));
        let Some(origins) = view.origins else {
            return self.write(self.between(value, value), &[], value, printer);
        };
        if let Some(block) = data.block.filter(|&at| view.body.instructions(at).start() == value) {
            let origin = origins.block(block);
            self.current = origin.as_instance().map(|old| (old, origin.copies));
        }
        // Nothing may stand between the phis and the pad of a block.
        let is_leading = data.is_phi() || data.op.is_pad();
        if !is_leading {
            self.write_merged(printer);
        }
        if data.op == Op::CatchSwitch {
            self.merged.clear();
        } else if self.variables.merging(view, value).is_some() {
            self.merged.push(value);
        }
        if is_leading || data.marks.contains(Marks::HOISTED) {
            return;
        }

        let origin = origins.value(value);
        let instance = origin
            .as_instance()
            .and_then(|old| Some((old, (view.sources.block_of(old)?, origin.copies))));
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

    fn write_merged(&mut self, printer: &mut Printer<'a>) {
        for merged in self.merged.drain(..) {
            if let Some(record) = self.variables.merging(self.view, merged) {
                write_record(record, printer, |printer, _| printer.typed(merged));
            }
        }
    }

    /// Writes the rest of a block that has lost its terminator, and then the blocks that it
    /// jumped to, as long as nothing else is left of them.
    fn finish_block(
        &mut self,
        (block, path): Instance<'a>,
        at: ValueId,
        printer: &mut Printer<'a>,
    ) {
        let (view, Some(copies)) = (self.view, &self.copies) else { return };
        let (frame, own) = view.sources.locate_block(block);
        let source = &*frame.function.body;
        let is_living = |old: ValueId| {
            let old = frame.start.value(old);
            let now = copies.instances.get(&(old, path)).copied().flatten();
            now.is_some_and(|now| view.origin(now).as_instance() == Some(old))
        };
        if is_living(source.terminator(own)) {
            return;
        }
        let emptied = std::iter::successors(Some(own), |&block| match *source.successors(block) {
            [next] if !source.instructions(next).any(is_living) => Some(next),
            _ => None,
        });
        for own in emptied.take(MAX_EMPTIED).collect::<Vec<_>>() {
            let last = frame.start.value(source.terminator(own));
            self.write_up_to(last, (frame.start.block(own), path), at, printer);
        }
    }

    fn write_up_to(
        &mut self,
        old: ValueId,
        key: Instance<'a>,
        at: ValueId,
        printer: &mut Printer<'a>,
    ) {
        let (frame, own) = self.view.sources.locate_block(key.0);
        let Range { start, end } =
            self.between(frame.start.value(frame.function.body.instructions(own).start()), old);
        if start < end {
            let written = self.written.entry(key).or_insert(start);
            let start = std::mem::replace(written, end.max(*written));
            self.write(start..end, key.1, at, printer);
        }
    }

    fn write(&self, positions: Range<usize>, path: &[u32], at: ValueId, printer: &mut Printer<'a>) {
        for record in self.variables.records.get(positions).unwrap_or_default() {
            write_record(record, printer, |printer, operand| {
                match self.locate(record, operand, path, at) {
                    Some(value) => printer.typed(value),
                    None => self.write_lost(operand, &mut printer.out),
                }
            });
        }
    }

    /// A value that the code no longer has. A plain number can still be told.
    fn write_lost(&self, operand: ValueId, out: &mut String) {
        let (frame, own) = self.view.sources.locate(operand);
        let (source, data) = (&frame.function, frame.function.body.get(own));
        data.ty.write(out);
        out.push(' ');
        if data.is_constant() && data.operands.is_empty() && data.symbol().is_none() {
            write_constant(&source.body, &source.symbols, own, out);
        } else {
            out.push_str("poison");
        }
    }

    /// The value that holds what `operand` held, for the copy of `record` that goes before `at`.
    fn locate(
        &self,
        record: &Record<'_>,
        operand: ValueId,
        path: &[u32],
        at: ValueId,
    ) -> Option<ValueId> {
        let Some(copies) = &self.copies else { return Some(operand) };
        let (count, copyings) = copies.histories.get(&operand)?;
        // The value was copied where the record was not, so the record cannot tell which is meant.
        if *count > copies.histories.get(&record.before).map_or(0, |history| history.0) {
            return None;
        }
        let is_shared = |copy: &u32| copyings.binary_search(copy).is_ok();
        let path: Vec<u32> = path.iter().copied().filter(is_shared).collect();
        let value = (*copies.instances.get(&(operand, &path[..]))?)?;
        copies.dominators.is_available(self.view.body, value, at).then_some(value)
    }
}

/// Writes one record, unless it has no location in this function.
fn write_record<'a>(
    record: &Record<'a>,
    printer: &mut Printer<'a>,
    mut write_operand: impl FnMut(&mut Printer<'a>, ValueId),
) {
    let location = match record.frame {
        0 => record.location.to_owned(),
        _ if printer.metadata.hides_callees => return,
        frame => match printer.metadata.location(frame, Some(record.location)) {
            Some(moved) => moved.to_owned(),
            None => return,
        },
    };
    printer.out.extend(["    ", record.template[0]]);
    let (mut text, mut operands) = (record.template[1], record.operands.iter());
    while let Some(hole) = text.bytes().position(|byte| byte <= BLOCK_HOLE.as_bytes()[0]) {
        printer.out.push_str(&text[..hole]);
        if !text[hole..].starts_with(VALUE_HOLE) {
            printer.out.push_str(&location);
        } else if let Some(&operand) = operands.next() {
            write_operand(printer, operand);
        }
        text = &text[hole + 1..];
    }
    printer.out.extend([text, "\n"]);
}
