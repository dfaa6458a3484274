//! Keeps a location in a register while a loop runs.
//!
//! It is loaded once in the preheader, and nothing else in the loop may write to it. The stores
//! move to the exits only if nobody could tell: nothing else reads the location, the loop is left
//! only by its edges, and each way out has stored already. Otherwise they stay.

use chrec_analysis::{Location, LoopId};
use chrec_ir::{BlockId, Effects, Id, Instruction, Op, ValueId};

use super::Mover;
use crate::utilities::{Access, SsaBuilder};

/// How many instructions that touch memory a loop may have.
const MAX_ACCESSES: usize = 256;

struct Promotion {
    /// The loads and stores of the location, in order.
    members: Vec<ValueId>,
    /// The load that goes in the preheader.
    load: Instruction,
    /// The store that goes in each exit, if the stores can leave the loop.
    sunk: Option<ValueId>,
}

impl<'a> Mover<'a> {
    /// Says how many locations it promoted.
    pub(super) fn promote(&mut self, id: LoopId, ssa: &mut Option<SsaBuilder<'a>>) -> usize {
        let flow = self.flow;
        let (Some(preheader), Some(writers)) =
            (flow.preheader(id), self.behaviors[id].writers.clone())
        else {
            return 0;
        };
        let mut count = 0;
        let mut seen = Vec::new();
        for store in writers {
            let data = self.editor.get(store);
            if data.op != Op::Store
                || self.editor.is_removed(store)
                || !self.is_invariant(data.operands[1], id)
            {
                continue;
            }
            let Some(location) = self.aliasing.accessed(flow.body.get(store)) else { continue };
            if !seen.contains(&location.start()) {
                seen.push(location.start());
                if let Some(promotion) =
                    self.plan(id, preheader, store, self.aliasing.across_iterations(location, id))
                {
                    let ssa =
                        ssa.get_or_insert_with(|| SsaBuilder::new(&flow.cfg, &flow.dominators));
                    self.apply(id, preheader, promotion, ssa);
                    count += 1;
                }
            }
        }
        count
    }

    fn plan(
        &self,
        id: LoopId,
        preheader: BlockId,
        store: ValueId,
        mut location: Location,
    ) -> Option<Promotion> {
        let (flow, editor, body) = (self.flow, &self.editor, &*self.flow.body);
        let inside = flow.loops.blocks(id).iter().flat_map(|&block| editor.instructions(block));
        let touches = |&value: &ValueId| {
            editor.get(value).effects().intersects(Effects::READS | Effects::WRITES)
        };
        let accesses: Vec<ValueId> = inside.filter(touches).take(MAX_ACCESSES + 1).collect();
        let ty = editor.ty(editor.get(store).operands[0]);
        let is_member = |value: &ValueId| {
            let data = editor.get(*value);
            data.is_plain_access()
                && value.index() < body.value_count()
                && data.access().is_some_and(|(_, accessed)| accessed == ty)
                && self
                    .aliasing
                    .accessed(data)
                    .is_some_and(|other| other.start() == location.start())
        };
        let (members, others): (Vec<ValueId>, Vec<ValueId>) =
            accesses.iter().partition(|value| is_member(value));
        if accesses.len() > MAX_ACCESSES || !members.contains(&store) || ty.member(0).is_some() {
            return None;
        }
        let is_tagged_alike =
            members.iter().all(|&at| editor.get(at).metadata() == editor.get(store).metadata());
        if !is_tagged_alike {
            location = location.untagged();
        }
        let any_other = |wanted| {
            others.iter().any(|&at| self.aliasing.may_touch(editor.get(at), wanted, &location))
        };
        // An alignment that is not stated is the type's own, which may be the greater or the less.
        let least =
            |one: Option<u8>, other| if one == other { one } else { one.min(other).or(Some(0)) };
        let align = members.iter().map(|&at| editor.get(at).align).reduce(least)?;
        // The addresses are the same number, but that of an access that never runs may be poison.
        let address_of = |at: ValueId| editor.operand(at, usize::from(editor.op(at) == Op::Store));
        let certain = members
            .iter()
            .find(|&&at| self.always_runs(at, id) && self.is_invariant(address_of(at), id));
        let address = address_of(*certain.unwrap_or(&store));
        let load = Instruction::new(Op::Load, ty.clone(), &[address]).with_align(align);
        let is_safe =
            certain.is_some() || self.aliasing.can_access_early(address, ty, align, preheader);
        if !is_safe || any_other(Effects::WRITES) {
            return None;
        }
        let stores = || members.iter().filter(|&&at| editor.op(at) == Op::Store);
        let has_stored = |&(from, exit): &(BlockId, BlockId)| {
            editor.op(editor.terminator(exit)) != Op::CatchSwitch
                && flow.cfg.predecessors(exit).iter().all(|&from| flow.loops.contains(id, from))
                && stores().any(|&at| {
                    editor.block_of(at).is_some_and(|home| flow.dominators.dominates(home, from))
                })
        };
        let exits = &flow.loops[id].exits;
        let sinks = !self.behaviors[id].may_stop
            && !exits.is_empty()
            && exits.iter().all(has_stored)
            && !any_other(Effects::READS);
        let has_load = members.iter().any(|&at| editor.op(at) == Op::Load);
        (sinks || has_load).then_some(Promotion { members, load, sunk: sinks.then_some(store) })
    }

    fn apply(
        &mut self,
        id: LoopId,
        preheader: BlockId,
        promotion: Promotion,
        ssa: &mut SsaBuilder<'_>,
    ) {
        let Promotion { members, load, sunk } = promotion;
        let editor = &mut self.editor;
        let (ty, address, align) = (load.ty.clone(), load.operands[0], load.align);
        let model =
            members.iter().copied().find(|&at| editor.op(at) == Op::Load).unwrap_or(members[0]);
        let first = editor.insert(
            editor.before_terminator(preheader),
            load,
            editor.derived(model, "first"),
        );
        let mut accesses = vec![(preheader, Access::Write(first))];
        for &member in &members {
            let data = editor.get(member);
            let is_load = data.op == Op::Load;
            let access =
                if is_load { Access::Read(member) } else { Access::Write(data.operands[0]) };
            accesses.extend(data.block.map(|block| (block, access)));
            if sunk.is_some() {
                editor.remove(member);
            }
        }
        if let Some(store) = sunk {
            // Each exit reads the variable, and stores what it reads.
            for exit in self.flow.loops.exit_blocks(id) {
                let (position, origin) = (editor.after_phis(exit), editor.derived(store, "sunk"));
                let mut builder = editor.at(position).with_origin(origin);
                let last = builder.load(ty.clone(), address, align);
                builder.store(last, address, align);
                accesses.push((exit, Access::Read(last)));
            }
        }
        ssa.rewrite(editor, ty, editor.derived(model, "promoted"), &accesses);
    }
}
