//! `licm`: moves what does not change in a loop to its preheader, and keeps in a register what the
//! loop reads and writes at one address.

mod behavior;
mod promotion;

use chrec_analysis::{Aliasing, Flow, LoopId, aliasing};
use chrec_ir::{BlockId, Editor, Effects, Flags, Op, Table, ValueData, ValueId};

use crate::cleanup::{is_plain_function, is_speculatable, remove_dead_code};
use crate::progress::Progress;
use behavior::Behavior;

pub(crate) fn move_invariants(progress: &mut Progress<'_>) {
    let flow = progress.flow();
    let mut mover = Mover {
        flow,
        aliasing: aliasing(progress.db, progress.code),
        editor: progress.editor(),
        behaviors: flow.loops.ids().map(|id| Behavior::of(flow, id)).collect(),
    };
    let mut hoisted = Table::filled(flow.loops.len(), 0);
    for value in flow.loops.outermost().flat_map(|id| flow.instructions_of(id)) {
        for id in flow.loops.ancestors(flow.loop_of(value)) {
            if !mover.hoist(value, id) {
                break;
            }
            hoisted[id] += 1;
        }
    }
    let mut ssa = None;
    let mut changed = false;
    for id in flow.loops.ids() {
        let promoted = mover.promote(id, &mut ssa);
        let plural = |count: u32| if count == 1 { "" } else { "s" };
        if let count @ 1.. = hoisted[id] {
            progress.changed(id, format!("hoisted {count} instruction{}", plural(count)));
        }
        if promoted > 0 {
            let registers = format!("{promoted} register{}", plural(promoted));
            progress.changed(id, format!("kept memory in {registers}"));
        }
        if hoisted[id] + promoted == 0 {
            progress.declined(id, "nothing in it is invariant and safe to move");
        }
        changed |= hoisted[id] + promoted > 0;
    }
    if changed {
        remove_dead_code(&mut mover.editor, Some(flow.body.entry()));
        progress.commit(mover.editor);
    }
}

struct Mover<'a> {
    flow: &'a Flow,
    aliasing: &'a Aliasing,
    editor: Editor,
    behaviors: Table<LoopId, Behavior>,
}

impl Mover<'_> {
    /// Moves an instruction of the loop, and of none inside it, to the preheader if it can.
    fn hoist(&mut self, value: ValueId, id: LoopId) -> bool {
        let data = &self.editor[value];
        let Some(preheader) = self.flow.preheader(id) else { return false };
        let is_load = data.op == Op::Load && data.is_plain_access();
        let is_movable = is_load
            || data.is_pure()
            || data.op == Op::Freeze
            || is_plain_function(&self.editor, value);
        if !is_movable
            || !data.operands.iter().all(|&operand| self.is_invariant(operand, id))
            || data.effects().contains(Effects::READS) && self.may_read_a_change(data, id)
        {
            return false;
        }
        if !self.always_runs(value, id) {
            if !(is_speculatable(&self.editor, value) || is_load && self.is_readable(data)) {
                return false;
            }
            self.editor[value].make_speculative();
        }
        // The scope may be declared anew in each iteration.
        self.editor[value].flags -= Flags::SCOPED;
        self.editor[value].flags |= Flags::HOISTED;
        self.editor.move_to(value, self.editor.before_terminator(preheader));
        true
    }

    fn home(&self, value: ValueId) -> Option<BlockId> {
        self.editor[self.editor.resolve(value)].block
    }

    fn is_invariant(&self, value: ValueId, id: LoopId) -> bool {
        self.home(value).is_none_or(|home| !self.flow.loops.contains(id, home))
    }

    /// Whether the instruction runs whenever the loop is entered.
    fn always_runs(&self, value: ValueId, id: LoopId) -> bool {
        let (body, Some(home)) = (&*self.flow.body, self.home(value)) else { return false };
        // What has been hoisted stands at the end of its block.
        let is_in_place = body[value].block == Some(home);
        let place = if is_in_place { value } else { body.terminator(home) };
        self.behaviors[id].always_reaches(self.flow, home, place)
    }

    /// Whether the loop may write to what a load or a call reads.
    fn may_read_a_change(&self, reader: &ValueData, id: LoopId) -> bool {
        let (body, writers) = (&*self.flow.body, self.behaviors[id].writers.as_deref());
        match self.aliasing.accessed(reader) {
            Some(location) if self.aliasing.is_immutable(&location) => false,
            Some(location) => writers.is_none_or(|writers| {
                writers
                    .iter()
                    .any(|&at| self.aliasing.may_touch(&body[at], Effects::WRITES, &location))
            }),
            None => writers.is_none_or(|writers| {
                writers.iter().any(|&at| {
                    let written =
                        self.aliasing.accessed(&body[at]).filter(|_| body[at].is_plain_access());
                    written.is_none_or(|written| {
                        self.aliasing.may_touch(reader, Effects::READS, &written)
                    })
                })
            }),
        }
    }

    /// Whether the load may run anywhere that its address is known.
    fn is_readable(&self, load: &ValueData) -> bool {
        let size = self.flow.body.target().store_size(&load.ty);
        let needed = size.zip(load.align);
        let known = self.aliasing.readable(load.operands[0]);
        needed.zip(known).is_some_and(|(needed, known)| needed.0 <= known.0 && needed.1 <= known.1)
    }
}
