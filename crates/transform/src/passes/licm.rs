//! `licm`: moves what does not change in a loop to its preheader, and keeps in a register what the
//! loop reads and writes at one address.

mod promotion;

use chrec_analysis::{Aliasing, Flow, LoopId};
use chrec_ir::{BlockId, Editor, Effects, Marks, Op, Table, Value, ValueId};

use crate::PassContext;
use crate::remark::counted;
use crate::utilities::{LoopEffects, remove_dead_code};

super::pass!(Licm, "licm", Nest, run);

pub(super) fn run(context: &mut PassContext<'_>) {
    let flow = context.flow();
    let mut mover = Mover {
        flow,
        aliasing: context.aliasing(),
        editor: context.editor(),
        effects: flow.loops.ids().map(|id| LoopEffects::of(flow, id)).collect(),
    };
    // Each instruction comes after its operands, and moves out one loop at a time.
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
    }
    if mover.editor.changes() > 0 {
        remove_dead_code(&mut mover.editor);
        context.commit(mover.editor);
    }
}

struct Mover<'a> {
    flow: &'a Flow,
    aliasing: &'a Aliasing,
    editor: Editor,
    effects: Table<LoopId, LoopEffects>,
}

impl Mover<'_> {
    /// Moves an instruction of the loop, and of none inside it, to the preheader if it can.
    fn hoist(&mut self, value: ValueId, id: LoopId) -> bool {
        let data = self.editor.get(value);
        let Some(preheader) = self.flow.preheader(id) else { return false };
        let is_load = data.op == Op::Load && data.is_unordered_access();
        let is_movable =
            is_load || data.is_pure() || data.op == Op::Freeze || data.is_plain_function();
        if !is_movable || !data.operands.iter().all(|&operand| self.is_invariant(operand, id)) {
            return false;
        }
        if data.effects().reads() && self.may_read_a_change(data, id) {
            return false;
        }
        // In the preheader it runs even where a test in the loop would have kept it from running:
        //
        //   br i1 %is_zero, label %latch, label %divide
        if !self.always_runs(value, id) {
            let is_harmless = data.is_speculatable()
                || (is_load && self.aliasing.can_load_early(data, preheader));
            if !is_harmless {
                return false;
            }
            self.editor.make_speculative(value);
        }
        // A scope that the loop declares holds for one iteration, and says nothing before the first.
        if let Some(scopes) = self.editor.get(value).scopes() {
            let lasting = self.aliasing.lasting_scopes(scopes, id);
            self.editor.set_scopes(value, lasting);
        }
        self.editor.mark(value, Marks::HOISTED);
        self.editor.move_to(value, self.editor.before_terminator(preheader));
        true
    }

    /// The block that holds `value` now.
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
        self.effects[id].always_reaches(self.flow, home, place)
    }

    /// Whether the loop may write to what a load or a call reads.
    fn may_read_a_change(&self, reader: Value<'_>, id: LoopId) -> bool {
        let location = |access: Value<'_>| {
            Some(self.aliasing.across_iterations(self.aliasing.accessed(access)?, id))
        };
        let read = location(reader);
        if read.as_ref().is_some_and(|read| self.aliasing.is_immutable(read)) {
            return false;
        }
        let Some(writers) = &self.effects[id].writers else { return true };
        // One side of each question must be a location. A call has none, so two calls always meet.
        writers.iter().map(|&writer| self.flow.body.get(writer)).any(|writer| match &read {
            Some(read) => self.aliasing.may_touch(writer, Effects::WRITES, read),
            None if !writer.is_unordered_access() => true,
            None => location(writer)
                .is_none_or(|written| self.aliasing.may_touch(reader, Effects::READS, &written)),
        })
    }
}
