//! Replaces a load by a phi, where each way to it has loaded or stored the value already.
//!
//! One way may lack it. The load then moves to the end of that way, so no path gains a load that it
//! would not have made. A loop that stores what its next iteration loads is the same case, with the
//! preheader as the way that lacks it.

use chrec_analysis::{Aliasing, Flow, Location, Operation, Operations};
use chrec_ir::{BlockId, Editor, Effects, Flags, Int, Op, ValueId};
use smallvec::SmallVec;

use crate::utilities::SsaBuilder;

/// How many blocks and operations are examined for one load.
const BUDGET: u32 = 80;
/// How many ways a join may have.
const MAX_EDGES: usize = 8;

/// What a stretch of code does to a location, as seen from its end.
enum Outcome {
    /// This load or store has its value.
    Known(ValueId),
    Unknown,
    Untouched,
}

pub(super) struct Joins<'a> {
    pub(super) flow: &'a Flow,
    pub(super) aliasing: &'a Aliasing,
    pub(super) operations: &'a Operations,
    pub(super) ssa: Option<SsaBuilder<'a>>,
}

struct Search<'a> {
    joins: &'a Joins<'a>,
    editor: &'a Editor,
    load: ValueId,
    block: BlockId,
    location: Location,
    budget: u32,
    /// The accesses that have the value at the ends of their blocks.
    known: SmallVec<[(BlockId, ValueId); 4]>,
}

impl Joins<'_> {
    /// Tries to replace a load of the body that reads `location`.
    pub(super) fn replace(
        &mut self,
        editor: &mut Editor,
        load: ValueId,
        location: Location,
    ) -> Option<()> {
        let (flow, block) = (self.flow, self.flow.body.block_of(load)?);
        let mut search = Search {
            joins: self,
            editor,
            load,
            block,
            location,
            budget: BUDGET,
            known: SmallVec::new(),
        };
        let (join, is_certain) = search.nearest_join()?;
        let mut lacking = None;
        for &from in
            flow.cfg.predecessors(join).iter().filter(|&&from| flow.dominators.is_reachable(from))
        {
            if !search.is_known_after(from, join) && lacking.replace(from).is_some() {
                return None;
            }
        }
        let Search { known, location, .. } = search;
        let is_only_hoisting = known.iter().all(|&(_, access)| access == load);
        // That is left to `licm`, which knows of nests.
        if is_only_hoisting
            || lacking.is_some_and(|from| !self.can_load_in(from, join, load, is_certain))
        {
            return None;
        }

        let mut values = Vec::new();
        for (home, access) in known {
            let is_stored = flow.body.op(access) == Op::Store;
            let value =
                editor.resolve(if is_stored { flow.body.operand(access, 0) } else { access });
            if !is_stored && editor.op(value) == Op::Load && value != load {
                editor.weaken_for(value, load);
            }
            values.push((home, value));
        }
        values.extend(lacking.map(|from| (from, load_at_end(editor, from, load, &location))));
        let ssa = self.ssa.get_or_insert_with(|| SsaBuilder::new(&flow.cfg, &flow.dominators));
        ssa.define(
            editor.ty(load).clone(),
            editor.derived(load, "phi"),
            values.into_iter(),
            [join].into_iter(),
        );
        let merged = ssa.on_entry(editor, join);
        editor.replace(load, merged);
        Some(())
    }

    fn can_load_in(&self, from: BlockId, join: BlockId, load: ValueId, is_certain: bool) -> bool {
        let (flow, body) = (self.flow, &*self.flow.body);
        // On a back edge the load would only have moved to the loop's other end.
        body.op(body.terminator(from)) == Op::Jump
            && flow.dominators.rank(from) < flow.dominators.rank(join)
            && flow.loops.innermost(from).is_none_or(|id| flow.loops.contains(id, join))
            && (is_certain || self.aliasing.can_load_early(body.get(load), from))
    }
}

/// Makes a load like `load` at the end of `block`, where the base of its address is available.
fn load_at_end(editor: &mut Editor, block: BlockId, load: ValueId, location: &Location) -> ValueId {
    let (mut address, offset) = location.start();
    let (data, origin) = (editor.get(load).to_instruction(), editor.derived(load, "early"));
    let offset = (offset != 0).then(|| editor.int(Int::from_signed(64, offset.into())));
    let mut builder = editor.at(editor.before_terminator(block)).with_origin(origin);
    if let Some(offset) = offset {
        address = builder.offset_with(Flags::empty(), address, offset);
    }
    builder.load(data.ty, address, data.align)
}

impl Search<'_> {
    /// The nearest block above the load with several ways in, if nothing writes in between; and
    /// whether the load runs whenever that is entered.
    fn nearest_join(&mut self) -> Option<(BlockId, bool)> {
        let Joins { flow, operations, .. } = *self.joins;
        let (mut block, mut stretch, mut is_certain) =
            (self.block, operations.around(self.load).0, true);
        loop {
            is_certain &=
                !stretch.iter().any(|operation| operation.effects.intersects(Effects::MAY_STOP));
            let Outcome::Untouched = self.examine(block, stretch) else { return None };
            match *flow.cfg.predecessors(block) {
                [only] => (block, stretch) = (only, operations.of(only)),
                ref several => {
                    return (2..=MAX_EDGES).contains(&several.len()).then_some((block, is_certain));
                }
            }
            is_certain &= flow.cfg.successors(block).len() == 1;
        }
    }

    /// Whether every way to the end of `from` has the value. If so, the accesses are noted.
    fn is_known_after(&mut self, from: BlockId, join: BlockId) -> bool {
        let Joins { flow, operations, .. } = *self.joins;
        let (mut found, mut next, count) =
            (SmallVec::<[BlockId; 16]>::from_slice(&[from]), 0, self.known.len());
        while let Some(&block) = found.get(next) {
            next += 1;
            match self.examine(block, operations.of(block)) {
                Outcome::Known(access) => self.known.push((block, access)),
                // What comes into the join is being asked for, and has the value if all its ways do.
                Outcome::Untouched if block == join => {}
                Outcome::Untouched if flow.cfg.predecessors(block).len() <= MAX_EDGES => {
                    for &earlier in flow.cfg.predecessors(block) {
                        if flow.dominators.is_reachable(earlier) && !found.contains(&earlier) {
                            found.push(earlier);
                        }
                    }
                }
                _ => {
                    self.known.truncate(count);
                    return false;
                }
            }
        }

        true
    }

    fn examine(&mut self, block: BlockId, stretch: &[Operation]) -> Outcome {
        let Joins { flow, aliasing, .. } = *self.joins;
        let (body, editor) = (&*flow.body, self.editor);
        // No value is taken from another nest, nor through one.
        let is_foreign =
            flow.loops.innermost(block).is_some_and(|id| !flow.loops.contains(id, self.block));
        let Some(budget) = self.budget.checked_sub(1).filter(|_| !is_foreign) else {
            return Outcome::Unknown;
        };
        self.budget = budget;
        let (base, offset) = self.location.start();
        for operation in stretch.iter().rev() {
            let data = body.get(operation.value);
            self.budget = self.budget.saturating_sub(1);
            if data.is_plain_access()
                && let Some(other) = aliasing.location(data.operands[data.operands.len() - 1], None)
                && (editor.resolve(other.start().0), other.start().1)
                    == (editor.resolve(base), offset)
                && data.access().is_some_and(|(_, ty)| ty == body.ty(self.load))
            {
                return Outcome::Known(operation.value);
            }
            if self.budget == 0
                || operation.effects.writes_accessible()
                    && aliasing.may_touch(data, Effects::WRITES, &self.location)
            {
                return Outcome::Unknown;
            }
        }
        if let Some(id) = flow.loops.with_header(block) {
            self.location = aliasing.across_iterations(self.location.clone(), id);
        }
        // Above its definition, the base is another address or none.
        let defines_base =
            [base, editor.resolve(base)].iter().any(|&base| editor.block_of(base) == Some(block));
        if defines_base || block == body.entry() { Outcome::Unknown } else { Outcome::Untouched }
    }
}
