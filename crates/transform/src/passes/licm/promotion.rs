//! Keeps a location in a register while a loop runs.
//!
//! It is loaded once in the preheader, and nothing else in the loop may write to it. The stores
//! move to the exits only if nobody could tell: nothing else reads the location, the loop is left
//! only by its edges, and each way out has stored already. Otherwise they stay.

use chrec_analysis::{Location, LoopId};
use chrec_ir::{BlockId, Effects, Id, Instruction, Op, Type, ValueId};

use super::Mover;
use crate::utilities::{Access, SsaBuilder};

/// How many instructions that touch memory a loop may have.
const MAX_ACCESSES: usize = 256;

struct Promotion {
    /// The loads and stores of the location, in order.
    members: Vec<ValueId>,
    /// The load that goes in the preheader.
    load: Instruction,
    /// The store after which those in the exits are named, if the stores can leave the loop.
    sunk: Option<ValueId>,
}

impl<'a> Mover<'a> {
    /// Says how many locations it promoted.
    pub(super) fn promote(&mut self, id: LoopId, ssa: &mut Option<SsaBuilder<'a>>) -> usize {
        let flow = self.flow;
        let Some(preheader) = flow.preheader(id) else { return 0 };
        let Some(writers) = self.effects[id].writers.clone() else { return 0 };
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
            if seen.contains(&location.start()) {
                continue;
            }
            seen.push(location.start());
            let location = self.aliasing.across_iterations(location, id);
            if let Some(promotion) = self.plan(id, preheader, store, location) {
                let ssa = ssa.get_or_insert_with(|| SsaBuilder::new(&flow.cfg, &flow.dominators));
                self.apply(id, preheader, promotion, ssa);
                count += 1;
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
        let editor = &self.editor;
        let ty = editor.ty(editor.get(store).operands[0]);
        let (members, others): (Vec<ValueId>, Vec<ValueId>) =
            self.accesses(id)?.iter().partition(|&&access| self.is_member(access, ty, &location));
        let is_aggregate = ty.member(0).is_some();
        if !members.contains(&store) || is_aggregate {
            return None;
        }
        // One store's type tag and scopes speak for the others only if they have the same.
        if members.iter().any(|&at| editor.get(at).metadata() != editor.get(store).metadata()) {
            location = location.untagged();
        }
        let is_touched_by_others = |how: Effects| {
            others.iter().any(|&at| self.aliasing.may_touch(editor.get(at), how, &location))
        };
        let load = self.first_load(id, preheader, store, &members)?;
        if is_touched_by_others(Effects::WRITES) {
            return None;
        }
        let sinks =
            self.has_stored_on_every_way_out(id, &members) && !is_touched_by_others(Effects::READS);
        if !sinks && !members.iter().any(|&at| editor.op(at) == Op::Load) {
            return None;
        }
        Some(Promotion { members, load, sunk: sinks.then_some(store) })
    }

    /// All that touches memory in the loop as it is now, unless that is too much.
    fn accesses(&self, id: LoopId) -> Option<Vec<ValueId>> {
        let blocks = self.flow.loops.blocks(id).iter();
        let inside = blocks.flat_map(|&block| self.editor.instructions(block));
        let touches = |&value: &ValueId| {
            self.editor.get(value).effects().intersects(Effects::READS | Effects::WRITES)
        };
        let accesses: Vec<ValueId> = inside.filter(touches).take(MAX_ACCESSES + 1).collect();
        if accesses.len() > MAX_ACCESSES { None } else { Some(accesses) }
    }

    /// Whether `access` is an original load or store of a `ty` at this location.
    fn is_member(&self, access: ValueId, ty: &Type, location: &Location) -> bool {
        let data = self.editor.get(access);
        data.is_plain_access()
            && access.index() < self.flow.body.value_count()
            && data.access().is_some_and(|(_, accessed)| accessed == ty)
            && self.aliasing.accessed(data).is_some_and(|own| own.start() == location.start())
    }

    /// The load for the preheader, if it is safe there.
    fn first_load(
        &self,
        id: LoopId,
        preheader: BlockId,
        store: ValueId,
        members: &[ValueId],
    ) -> Option<Instruction> {
        let editor = &self.editor;
        let ty = editor.ty(editor.get(store).operands[0]);
        // An alignment that is not stated is the type's own, which may be the greater or the less.
        let least =
            |one: Option<u8>, other| if one == other { one } else { one.min(other).or(Some(0)) };
        let align = members.iter().map(|&at| editor.get(at).align).reduce(least)?;
        // The addresses are the same number, but that of an access that never runs may be poison.
        let address_of = |at: ValueId| editor.operand(at, usize::from(editor.op(at) == Op::Store));
        let is_certain =
            |&&at: &&ValueId| self.always_runs(at, id) && self.is_invariant(address_of(at), id);
        let certain = members.iter().find(is_certain);
        let address = address_of(*certain.unwrap_or(&store));
        if certain.is_none() && !self.aliasing.can_access_early(address, ty, align, preheader) {
            return None;
        }
        Some(Instruction::new(Op::Load, ty.clone(), &[address]).with_align(align))
    }

    /// Whether a store in each exit would be one that the program makes anyway. Any other could race
    /// with another thread, or write to memory that is read-only.
    fn has_stored_on_every_way_out(&self, id: LoopId, members: &[ValueId]) -> bool {
        let (flow, editor) = (self.flow, &self.editor);
        let has_stored_by = |block: BlockId| {
            let stores = members.iter().filter(|&&at| editor.op(at) == Op::Store);
            stores
                .filter_map(|&at| editor.block_of(at))
                .any(|home| flow.dominators.dominates(home, block))
        };
        let can_hold_store = |exit: BlockId| {
            editor.op(editor.terminator(exit)) != Op::CatchSwitch
                && flow.cfg.predecessors(exit).iter().all(|&from| flow.loops.contains(id, from))
        };
        let exits = &flow.loops[id].exits;
        !self.effects[id].may_stop
            && !exits.is_empty()
            && exits.iter().all(|&(from, exit)| can_hold_store(exit) && has_stored_by(from))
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
        let origin = editor.derived(model, "first");
        let first = editor.insert(editor.before_terminator(preheader), load, origin);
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
