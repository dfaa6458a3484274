//! Widens counters, so that the extensions of them go.
//!
//! An extension whose result is a recurrence asks for a wide twin of its operand. The twin of an
//! instruction is the same operation on its operands' twins, wherever scalar evolution says that
//! this gives the extension. Each use picks its own signedness; for a counter that is never
//! negative both lead to the same twin.

use chrec_analysis::LoopId;
use chrec_ir::{
    BinaryOp, CastOp, Flags, Id, Instruction, Int, Op, Origin, Position, Type, ValueId,
};
use chrec_scev::{Analysis, Expr};
use rustc_hash::FxHashMap;

use crate::utilities::Expander;
use crate::utilities::SimpleLoop;

/// How many instructions may lie between an extension and a counter.
const MAX_DEPTH: u32 = 12;

struct Widener<'a, 'db> {
    analysis: Analysis<'db>,
    expander: &'a mut Expander<'db>,
    width: u32,
    /// The twin of each value, by what it is.
    twins: FxHashMap<(ValueId, Expr<'db>), ValueId>,
    /// The phis that have a twin, and the recurrence that it is.
    phis: FxHashMap<ValueId, Expr<'db>>,
    widened: Vec<(LoopId, ValueId, ValueId)>,
}

/// Widens what it can, and gives the loop and the new width of each counter.
pub(super) fn widen<'db>(
    analysis: Analysis<'db>,
    expander: &mut Option<Expander<'db>>,
) -> Vec<(LoopId, u32)> {
    let (flow, body, regular) = (analysis.flow, analysis.body(), analysis.regular_values());
    let is_legal = |width: &u32| body.target().legal_widths.contains(width) && *width <= 64;
    let demand = |value: ValueId| {
        let data = body.get(value);
        let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = data.op else { return None };
        let (narrow, width) = (data.operands[0], data.ty.int_width().filter(is_legal)?);
        let id = flow.loop_of(narrow).filter(|_| regular[narrow])?;
        let wanted = Some(analysis.evolution(value).expr)
            .filter(|&wide| analysis.as_affine(wide, id).is_some())?;
        let signed = [op == CastOp::SExt, true]
            .into_iter()
            .find(|&signed| analysis.resize_value(narrow, width, signed) == wanted)?;
        analysis.reads_undef_once_per_step(narrow).then_some((value, narrow, signed, width))
    };
    let demands: Vec<_> =
        flow.loops.outermost().flat_map(|id| flow.instructions_of(id)).filter_map(demand).collect();
    let Some(width) = demands.iter().map(|demand| demand.3).max() else { return Vec::new() };
    let was_unused = expander.is_none();
    let (twins, phis, widened) = Default::default();
    let mut widener = Widener {
        analysis,
        expander: expander.get_or_insert_with(|| Expander::new(flow)),
        width,
        twins,
        phis,
        widened,
    };
    for (extension, narrow, signed, own_width) in demands {
        if !widener.expander.editor.is_removed(extension)
            && widener.can_mirror(narrow, signed, true, MAX_DEPTH)
        {
            let mut twin = widener.twin(narrow, signed, extension, MAX_DEPTH);
            if own_width < width {
                twin = widener.truncate(twin, extension, Position::Before(extension));
            }
            widener.expander.editor.replace(extension, twin);
        }
    }
    let widened = widener.finish();
    if widened.is_empty() && was_unused {
        *expander = None;
    }
    widened
}

impl<'db> Widener<'_, 'db> {
    fn wide(&self, value: ValueId, signed: bool) -> Expr<'db> {
        self.analysis.resize_value(value, self.width, signed)
    }

    /// Whether the twin of `value` needs no extension of anything that changes with it.
    fn can_mirror(&self, value: ValueId, signed: bool, may_add_phi: bool, depth: u32) -> bool {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        let Some(id) = analysis.flow.loop_of(value).filter(|_| analysis.regular_values()[value])
        else {
            return false;
        };
        let wide = self.wide(value, signed);
        if depth == 0 || analysis.as_affine(wide, id).is_none() {
            return false;
        }
        if self.twins.contains_key(&(value, wide)) {
            return true;
        }
        if data.is_phi() {
            // A second twin would be a second counter; the other extension stays instead.
            return may_add_phi
                && !self.phis.contains_key(&value)
                && self.wide_step(value, wide, id).is_some();
        }
        let Some(signed) = self.operand_reading(value, wide, signed) else { return false };
        let is_ready = |&operand: &ValueId| {
            !analysis.flow.is_inside(operand, id)
                || analysis.is_invariant(analysis.evolution(operand).expr, id)
                || self.can_mirror(operand, signed, may_add_phi, depth - 1)
        };
        data.operands.iter().all(is_ready)
    }

    /// How to extend the operands of `value` so that its operation on them gives `wide`.
    fn operand_reading(&self, value: ValueId, wide: Expr<'db>, preferred: bool) -> Option<bool> {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        let Op::Binary(op) = data.op else { return None };
        [preferred, !preferred].into_iter().find(|&signed| {
            let (left, right) =
                (self.wide(data.operands[0], signed), self.wide(data.operands[1], signed));
            let bits = analysis
                .body()
                .as_int(data.operands[1])
                .filter(|bits| (0..i128::from(bits.width())).contains(&bits.signed()));
            match (op, bits) {
                (BinaryOp::Add, _) => analysis.add(left, right) == wide,
                (BinaryOp::Or, _) => {
                    data.flags.contains(Flags::DISJOINT) && analysis.add(left, right) == wide
                }
                (BinaryOp::Sub, _) => analysis.subtract(left, right) == wide,
                (BinaryOp::Mul, _) => analysis.multiply(left, right) == wide,
                (BinaryOp::Shl, Some(bits)) => {
                    analysis.scale(left, Int::new(self.width, 1 << bits.unsigned())) == wide
                }
                _ => false,
            }
        })
    }

    /// What the twin of a header phi adds: a constant, or an extension of a value from outside.
    fn wide_step(
        &self,
        phi: ValueId,
        wide: Expr<'db>,
        id: LoopId,
    ) -> Option<Result<Int, (BinaryOp, ValueId, bool)>> {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let shape = SimpleLoop::of(analysis.flow, id);
        (body.block_of(phi) == Some(shape.header) && analysis.is_chained(phi, id)).then_some(())?;
        let (_, step) = analysis.as_affine(wide, id)?;
        if let Some(step) = analysis.as_constant(step) {
            return Some(Ok(step));
        }
        let next = body.get(shape.start_and_next(body.get(phi)).1);
        let (op, by, wanted) = match (next.op, next.operands) {
            (Op::Binary(BinaryOp::Add), &[one, other]) if one == phi || other == phi => {
                (BinaryOp::Add, if one == phi { other } else { one }, step)
            }
            (Op::Binary(BinaryOp::Sub), &[one, other]) if one == phi => {
                (BinaryOp::Sub, other, analysis.negate(step))
            }
            _ => return None,
        };
        let matches = |&signed: &bool| {
            analysis.within(id).resize(analysis.evolution(by).expr, self.width, signed) == wanted
        };
        let signed =
            [true, false].into_iter().find(matches).filter(|_| !analysis.flow.is_inside(by, id))?;
        Some(Err((op, by, signed)))
    }

    /// A value that is the extension of `value` wherever that is not poison, for use at `user`.
    fn twin(&mut self, value: ValueId, signed: bool, user: ValueId, depth: u32) -> ValueId {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        if let Some(constant) = analysis.body().as_int(value) {
            return self.expander.editor.int(constant.resize(self.width, signed));
        }
        let Some(id) =
            analysis.flow.loop_of(value).filter(|_| self.can_mirror(value, signed, true, depth))
        else {
            return self.extension(value, signed, user);
        };
        let wide = self.wide(value, signed);
        if let Some(&twin) = self.twins.get(&(value, wide)) {
            return twin;
        }
        let twin = match self.operand_reading(value, wide, signed) {
            None => self.twin_phi(value, signed, id),
            Some(signed) => {
                let operands = [0, 1]
                    .map(|position| self.twin(data.operands[position], signed, value, depth - 1));
                let op = if data.op == Op::Binary(BinaryOp::Or) {
                    Op::Binary(BinaryOp::Add)
                } else {
                    data.op
                };
                // What does not wrap in the narrow type does not in the wide one.
                let flags = match data.flags.intersects(Flags::no_wrap(signed) | Flags::DISJOINT) {
                    true => Flags::NSW | Flags::no_wrap(signed),
                    false => Flags::empty(),
                };
                let twin = Instruction::new(op, Type::Int(self.width), &operands).with_flags(flags);
                self.expander.editor.insert(
                    Position::Before(self.anchor(value)),
                    twin,
                    Origin::derived(value, "wide"),
                )
            }
        };
        self.twins.insert((value, wide), twin);
        twin
    }

    /// `value`, or the first instruction after it that has not been removed.
    fn anchor(&self, value: ValueId) -> ValueId {
        (value.index()..)
            .map(ValueId::at)
            .find(|&later| !self.expander.editor.is_removed(later))
            .unwrap_or(value)
    }

    fn twin_phi(&mut self, phi: ValueId, signed: bool, id: LoopId) -> ValueId {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let (shape, wide) = (SimpleLoop::of(analysis.flow, id), self.wide(phi, signed));
        let (start, next) = shape.start_and_next(body.get(phi));
        self.phis.insert(phi, wide);
        let start = self.twin(start, signed, phi, MAX_DEPTH);
        let (op, step) =
            match self.wide_step(phi, wide, id).expect("only phis with a wide step are mirrored") {
                Ok(step) => (BinaryOp::Add, self.expander.editor.int(step)),
                Err((op, by, signed)) => (op, self.twin(by, signed, phi, MAX_DEPTH)),
            };
        let (ty, anchor) = (Type::Int(self.width), self.anchor(next));
        let editor = &mut self.expander.editor;
        let twin = editor.insert(
            Position::Start(shape.header),
            Instruction::phi(ty.clone(), [(shape.preheader, start)]),
            Origin::derived(phi, "wide"),
        );
        // The phi stays in the narrow type's range, so one more step fits the wide one.
        let mut flags = Flags::empty();
        let (inside, (wide_start, wide_step)) =
            (analysis.within(id), analysis.as_affine(wide, id).expect("it is a recurrence"));
        flags.set(Flags::NSW, self.width > analysis.width(analysis.evolution(phi).expr) + 1);
        flags.set(
            Flags::NUW,
            op == BinaryOp::Add
                && inside.range(wide_start).is_non_negative()
                && inside.range(wide_step).is_non_negative(),
        );
        let position = body
            .block_of(next)
            .filter(|_| body.get(next).is_phi())
            .map_or(Position::Before(anchor), |block| editor.after_phis(block));
        let increment = editor.insert(
            position,
            Instruction::new(Op::Binary(op), ty, &[twin, step]).with_flags(flags),
            Origin::derived(next, "wide"),
        );
        editor.add_incoming(twin, shape.latch, increment);
        self.twins.insert((next, analysis.add(wide, wide_step)), increment);
        self.widened.push((id, phi, twin));
        twin
    }

    /// An extension as far out as it can be. One that the prelude has already is reused.
    fn extension(&mut self, value: ValueId, signed: bool, user: ValueId) -> ValueId {
        let (flow, body) = (self.analysis.flow, self.analysis.body());
        let data =
            Instruction::new(Op::Cast(CastOp::extension(signed)), Type::Int(self.width), &[value]);
        let is_same = |&other: &ValueId| {
            (body.op(other), body.ty(other), body.get(other).operands)
                == (data.op, &Type::Int(self.width), &[value][..])
                && body.get(other).flags.is_empty()
        };
        if let Some(existing) = body.instructions(body.entry()).find(is_same) {
            return existing;
        }
        let origin = Origin::derived(value, "wide");
        match flow
            .loops
            .ancestors(flow.loop_of(user))
            .take_while(|&id| !flow.is_inside(value, id))
            .last()
        {
            Some(id) => self.expander.emit(SimpleLoop::of(flow, id).preheader, data, &origin),
            None => self.expander.editor.insert(Position::Before(self.anchor(user)), data, origin),
        }
    }

    fn truncate(&mut self, twin: ValueId, narrow: ValueId, position: Position) -> ValueId {
        let data = Instruction::new(
            Op::Cast(CastOp::Trunc),
            self.analysis.body().ty(narrow).clone(),
            &[twin],
        );
        self.expander.editor.insert(position, data, Origin::derived(narrow, "narrow"))
    }

    /// Widens the comparisons of the counters, and lets truncations stand in for the narrow phis.
    fn finish(mut self) -> Vec<(LoopId, u32)> {
        let (flow, body) = (self.analysis.flow, self.analysis.body());
        if !self.widened.is_empty() {
            flow.loops
                .outermost()
                .flat_map(|id| flow.instructions_of(id))
                .for_each(|value| _ = self.widen_comparison(value));
        }
        let widened = std::mem::take(&mut self.widened);
        for &(id, phi, twin) in &widened {
            let narrow =
                self.truncate(twin, phi, self.expander.editor.after_phis(flow.loops[id].header));
            self.expander.editor.replace(phi, narrow);
            // So that the narrow increment does not stay beside the wide one.
            let shape = SimpleLoop::of(flow, id);
            let (next, increment) = (
                shape.start_and_next(body.get(phi)).1,
                shape.start_and_next(self.expander.editor.get(twin)).1,
            );
            let analysis = self.analysis;
            // A step may be the recurrence's only when the back edge is taken.
            let own = analysis.evolution(phi).expr;
            let always_steps = analysis
                .as_affine(own, id)
                .is_some_and(|(_, step)| analysis.add(own, step) == analysis.evolution(next).expr);
            if always_steps && !body.get(next).is_phi() && !self.expander.editor.is_removed(next) {
                let narrow = self.truncate(increment, next, Position::Before(next));
                self.expander.editor.replace(next, narrow);
            }
        }
        widened.into_iter().map(|(id, ..)| (id, self.width)).collect()
    }

    fn widen_comparison(&mut self, compare: ValueId) -> Option<()> {
        let (flow, data) = (self.analysis.flow, self.analysis.body().get(compare));
        let Op::Compare(predicate) = data.op else { return None };
        self.analysis
            .body()
            .ty(data.operands[0])
            .int_width()
            .filter(|&width| width < self.width && !self.expander.editor.is_removed(compare))?;
        // Sign extension keeps both orders; zero extension keeps only the unsigned one.
        let signed = [predicate.is_signed(), true].into_iter().find(|&signed| {
            let mirrored =
                [0, 1].map(|side| self.can_mirror(data.operands[side], signed, false, MAX_DEPTH));
            let is_outside =
                |side: usize| flow.loop_of(data.operands[side]) != flow.loop_of(compare);
            mirrored[0] && (mirrored[1] || is_outside(1) || !is_outside(0))
                || mirrored[1] && (is_outside(0) || !is_outside(1))
        })?;
        data.operands
            .iter()
            .all(|&side| self.analysis.reads_undef_once_per_step(side))
            .then_some(())?;
        let operands =
            [0, 1].map(|side| self.twin(data.operands[side], signed, compare, MAX_DEPTH));
        self.expander.editor.operands_mut(compare).copy_from_slice(&operands);
        self.expander.editor.set_flags(compare, Flags::empty());
        Some(())
    }
}
