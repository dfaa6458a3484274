//! `licm`: moves what does not change in a loop to its preheader, and keeps in a register what the
//! loop reads and writes at one address.

mod behavior;
mod promotion;

use chrec_analysis::{Aliasing, Flow, LoopId};
use chrec_ir::{BlockId, Editor, Effects, Marks, Op, Table, Value, ValueId};

use crate::PassContext;
use crate::remark::counted;
use crate::utilities::remove_dead_code;
use behavior::Behavior;

super::pass!(Licm, "licm", Nest, run);

fn run(context: &mut PassContext<'_>) {
    let flow = context.flow();
    let mut mover = Mover {
        flow,
        aliasing: context.aliasing(),
        editor: context.editor(),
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
        if hoisted[id] > 0 {
            context.changed(id, format_args!("hoisted {}", counted(hoisted[id], "instruction")));
        }
        if promoted > 0 {
            context.changed(id, format_args!("kept memory in {}", counted(promoted, "register")));
        }
        if hoisted[id] + promoted == 0 {
            context.declined(id, "nothing in it is invariant and safe to move");
        }
        changed |= hoisted[id] + promoted > 0;
    }
    if changed {
        remove_dead_code(&mut mover.editor);
        context.commit(mover.editor);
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
        let data = self.editor.get(value);
        let Some(preheader) = self.flow.preheader(id) else { return false };
        let is_load = data.op == Op::Load && data.is_plain_access();
        let is_movable =
            is_load || data.is_pure() || data.op == Op::Freeze || data.is_plain_function();
        if !is_movable
            || !data.operands.iter().all(|&operand| self.is_invariant(operand, id))
            || data.effects().reads() && self.may_read_a_change(data, id)
        {
            return false;
        }
        if !self.always_runs(value, id) {
            if !(data.is_speculatable() || is_load && self.aliasing.can_load_early(data, preheader))
            {
                return false;
            }
            self.editor.make_speculative(value);
        }
        let lasting = self
            .editor
            .get(value)
            .scopes()
            .and_then(|scopes| self.aliasing.lasting_scopes(scopes, id));
        self.editor.set_scopes(value, lasting);
        self.editor.mark(value, Marks::HOISTED);
        self.editor.move_to(value, self.editor.before_terminator(preheader));
        true
    }

    fn home(&self, value: ValueId) -> Option<BlockId> {
        self.editor.block_of(self.editor.resolve(value))
    }

    fn is_invariant(&self, value: ValueId, id: LoopId) -> bool {
        self.home(value).is_none_or(|home| !self.flow.loops.contains(id, home))
    }

    /// Whether the instruction runs whenever the loop is entered.
    fn always_runs(&self, value: ValueId, id: LoopId) -> bool {
        let (body, Some(home)) = (&*self.flow.body, self.home(value)) else { return false };
        // What has been hoisted stands at the end of its block.
        let is_in_place = body.block_of(value) == Some(home);
        let place = if is_in_place { value } else { body.terminator(home) };
        self.behaviors[id].always_reaches(self.flow, home, place)
    }

    /// Whether the loop may write to what a load or a call reads.
    fn may_read_a_change(&self, reader: Value<'_>, id: LoopId) -> bool {
        let (body, writers) = (&*self.flow.body, self.behaviors[id].writers.as_deref());
        let across = |location| self.aliasing.across_iterations(location, id);
        match self.aliasing.accessed(reader).map(across) {
            Some(location) if self.aliasing.is_immutable(&location) => false,
            Some(location) => writers.is_none_or(|writers| {
                writers
                    .iter()
                    .any(|&at| self.aliasing.may_touch(body.get(at), Effects::WRITES, &location))
            }),
            None => writers.is_none_or(|writers| {
                writers.iter().any(|&at| {
                    let written = self
                        .aliasing
                        .accessed(body.get(at))
                        .filter(|_| body.get(at).is_plain_access())
                        .map(across);
                    written.is_none_or(|written| {
                        self.aliasing.may_touch(reader, Effects::READS, &written)
                    })
                })
            }),
        }
    }
}
