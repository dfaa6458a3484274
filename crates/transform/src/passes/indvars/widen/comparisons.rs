//! Widens the comparisons of widened counters, so that nothing needs the narrow ones.

use chrec_ir::{Flags, Op, ValueId};

use super::{MAX_DEPTH, NewPhis, Widener};

impl Widener<'_, '_> {
    pub(super) fn widen_comparisons(&mut self) {
        let (flow, body) = (self.analysis.flow, self.analysis.body());
        for compare in flow.loops.outermost().flat_map(|id| flow.instructions_of(id)) {
            let Some(signed) = self.comparison_signedness(compare) else { continue };
            let operands = [0, 1]
                .map(|side| self.twin(body.operand(compare, side), signed, compare, MAX_DEPTH));
            self.expander.editor.operands_mut(compare).copy_from_slice(&operands);
            // `samesign` spoke of the narrow operands.
            self.expander.editor.set_flags(compare, Flags::empty());
        }
    }

    /// How to extend the operands of `compare`, if it is a comparison that is worth widening.
    fn comparison_signedness(&self, compare: ValueId) -> Option<bool> {
        let (body, data) = (self.analysis.body(), self.analysis.body().get(compare));
        let Op::Compare(predicate) = data.op else { return None };
        let width = body.ty(data.operands[0]).int_width()?;
        if width >= self.width || self.expander.editor.is_removed(compare) {
            return None;
        }
        // Sign extension keeps both orders; zero extension keeps only the unsigned one.
        let signed =
            [predicate.is_signed(), true].into_iter().find(|&signed| self.pays(compare, signed))?;
        if !data.operands.iter().all(|&side| self.analysis.reads_undef_once_per_step(side)) {
            return None;
        }
        Some(signed)
    }

    /// Whether one side has a twin. If only the other changes in the comparison's own loop, the new
    /// extension would run more often than the truncation that it saves.
    fn pays(&self, compare: ValueId, signed: bool) -> bool {
        let (flow, body) = (self.analysis.flow, self.analysis.body());
        let sides = [0, 1].map(|side| body.operand(compare, side));
        let has_twin =
            sides.map(|side| self.can_widen(side, signed, NewPhis::Forbidden, MAX_DEPTH));
        let is_inside = sides.map(|side| flow.loop_of(side) == flow.loop_of(compare));
        match has_twin {
            [true, true] => true,
            [true, false] => is_inside[0] || !is_inside[1],
            [false, true] => is_inside[1] || !is_inside[0],
            [false, false] => false,
        }
    }
}
