//! What each instruction makes of its operands' evolutions.

use chrec_analysis::Condition;
use chrec_ir::{BinaryOp, CastOp, Flags, GepTerm, Int, Intrinsic, Op, Type, Value, ValueId};
use rustc_hash::FxHashMap;

use super::cycles::Components;
use crate::analysis::with_stack;
use crate::fold::Terms;
use crate::{Analysis, Evolution, Expr, Function, Kind, NoWrap, Term};

/// Evaluates one value. Its operands come from the `scev` query, unless they lie on the cycle of
/// a phi that is being solved.
pub(super) struct Evaluator<'db> {
    pub(super) analysis: Analysis<'db>,
    /// The phi that is being solved, and the rest of its cycle if that is more than one step.
    pub(super) phi: Option<ValueId>,
    pub(super) cycle: Option<Cycle<'db>>,
}

/// The cycle of a header phi, with its phis as unknowns, as it is when the back edge is taken.
pub(super) struct Cycle<'db> {
    pub(super) components: &'db Components,
    pub(super) component: u32,
    pub(super) conditions: Vec<Condition>,
    pub(super) values: FxHashMap<ValueId, Evolution<'db>>,
}

impl<'db> Evaluator<'db> {
    pub(super) fn new(analysis: Analysis<'db>) -> Self {
        Evaluator { analysis, phi: None, cycle: None }
    }

    pub(super) fn get(&mut self, value: ValueId) -> Evolution<'db> {
        if self.phi == Some(value) {
            return self.analysis.opaque(value);
        }
        if !self.is_on_cycle(value) {
            return self.analysis.evolution(value);
        }
        if let Some(known) = self.cycle.as_ref().and_then(|cycle| cycle.values.get(&value)) {
            return *known;
        }
        let evolution = match self.truth(value) {
            Some(truth) => self.analysis.constant(Int::from_bool(truth)).into(),
            None => with_stack(|| self.evaluate(value)),
        };
        if let Some(cycle) = &mut self.cycle {
            cycle.values.insert(value, evolution);
        }
        evolution
    }

    pub(super) fn expr(&mut self, value: ValueId) -> Expr<'db> {
        self.get(value).expr
    }

    fn is_on_cycle(&self, value: ValueId) -> bool {
        self.cycle
            .as_ref()
            .is_some_and(|cycle| cycle.components.get(&value) == Some(&cycle.component))
    }

    /// What a condition is on the back edge, while a phi is being solved.
    pub(super) fn truth(&self, condition: ValueId) -> Option<bool> {
        self.analysis.truth_under(condition, &self.cycle.as_ref()?.conditions)
    }

    pub(super) fn evaluate(&mut self, value: ValueId) -> Evolution<'db> {
        let analysis = self.analysis;
        let found =
            self.instruction(value).filter(|evolution| !analysis.is_too_large(evolution.expr));
        let Some(mut evolution) = found else { return analysis.opaque(value) };
        if self.phi.is_none() && !analysis.body().get(value).is_phi() {
            evolution.no_wrap =
                analysis.inherited_no_wrap(value, evolution.expr).unwrap_or(NoWrap::empty());
        }
        evolution
    }

    fn instruction(&mut self, value: ValueId) -> Option<Evolution<'db>> {
        let analysis = self.analysis;
        let body = analysis.body();
        let data = body.get(value);
        let width = analysis.width_of(data.ty)?;
        if let Some(block) = data.block {
            // In unreachable code a value may use itself, which would be a query cycle.
            if !analysis.flow.dominators.is_reachable(block) {
                return None;
            }
            if data.is_phi() {
                return match analysis.flow.loops.with_header(block) {
                    Some(_) if self.phi.is_some() => None,
                    Some(id) => analysis.solve_phi(value, id),
                    None => self.merge(value),
                };
            }
            if !data.operands.iter().all(|&operand| analysis.is_in_scope(operand, block)) {
                return None;
            }
        }
        if data.op == Op::ExtractValue {
            let (op, _, [left, right]) = analysis.checked_result(value)?;
            return self.binary(op, Flags::empty(), left, right).map(Into::into);
        }
        if data.operands.iter().any(|&operand| analysis.width_of(body.ty(operand)).is_none()) {
            return None;
        }
        let first = *data.operands.first()?;
        let expr = match data.op {
            Op::Binary(op) => self.binary(op, data.flags, first, data.operands[1])?,
            Op::Gep => return self.address(data, width),
            Op::Select => return self.select([first, data.operands[1], data.operands[2]]),
            Op::Cast(CastOp::Bitcast) => return Some(self.get(first)),
            // An expression holds only where its value is not poison, and `freeze` hides where.
            Op::Freeze if body.get(first).is_well_defined() => return Some(self.get(first)),
            Op::Cast(CastOp::Trunc) => analysis.resize_unsigned(self.expr(first), width),
            Op::Cast(CastOp::SExt) => self.extended(CastOp::SExt, first, width),
            Op::Cast(CastOp::ZExt) => self.zero_extension(first, width, data.flags),
            Op::Cast(CastOp::PointerToInt | CastOp::PointerToAddress) => {
                let Type::Pointer(space) = body.ty(first) else { return None };
                if !analysis.is_comparable(body.ty(first))
                    || !body.target().pointer(*space).integral
                {
                    return None;
                }
                analysis.resize_unsigned(self.expr(first), width)
            }
            Op::Intrinsic(_) => self.intrinsic(data)?,
            _ => return None,
        };
        Some(expr.into())
    }

    /// With `nneg` either extension will do, so this takes the one that says more.
    fn zero_extension(&mut self, value: ValueId, width: u32, flags: Flags) -> Expr<'db> {
        let analysis = self.analysis;
        let hides_recurrence =
            |expr| analysis.node(expr).has_recurrence && analysis.as_extension(expr).is_some();
        let unsigned = self.extended(CastOp::ZExt, value, width);
        if !flags.contains(Flags::NNEG) || !hides_recurrence(unsigned) {
            return unsigned;
        }
        let signed = self.extended(CastOp::SExt, value, width);
        if hides_recurrence(signed) { unsigned } else { signed }
    }

    /// `value` extended or truncated to `width`. Its flags are used unless it lies on the cycle,
    /// where asking for them would lead back to the phi that is being solved.
    fn extended(&mut self, op: CastOp, value: ValueId, width: u32) -> Expr<'db> {
        let signed = op == CastOp::SExt;
        if self.is_on_cycle(value) {
            self.analysis.resize(self.expr(value), width, signed)
        } else {
            self.analysis.resize_value(value, width, signed)
        }
    }

    fn address(&mut self, data: Value<'_>, width: u32) -> Option<Evolution<'db>> {
        let analysis = self.analysis;
        if !data.element().is_certain() {
            return None;
        }
        let parts = data.gep_terms()?;
        let base = self.get(data.operands[0]);
        let mut offset = Int::zero(width);
        let mut terms = Terms::from_slice(&[Term { factor: Int::one(width), expr: base.expr }]);
        for part in parts {
            match part {
                GepTerm::Offset(bytes) => offset = offset + Int::new(width, bytes.into()),
                GepTerm::Scaled(index, size) => {
                    let factor = Int::new(width, size.into());
                    match analysis.body().as_int(index) {
                        Some(index) => offset = offset + factor * index.resize(width, true),
                        None => terms
                            .push(Term { factor, expr: self.extended(CastOp::SExt, index, width) }),
                    }
                }
            }
        }
        Some(Evolution { base: base.base, ..analysis.sum(offset, &terms).into() })
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        left: ValueId,
        right: ValueId,
    ) -> Option<Expr<'db>> {
        use BinaryOp::*;
        let analysis = self.analysis;
        let body = analysis.body();
        let width = analysis.width_of(body.ty(left))?;
        let (left, right) = if op.is_commutative() && body.as_int(left).is_some() {
            (right, left)
        } else {
            (left, right)
        };
        let constant = body.as_int(right);
        let power = constant
            .filter(|bits| bits.unsigned() < width.into())
            .map(|bits| Int::new(width, 1 << bits.unsigned()));
        Some(match (op, constant) {
            (Add, Some(offset)) => analysis.offset(self.expr(left), offset),
            (Add, _) => analysis.add(self.expr(left), self.expr(right)),
            (Or, _) if flags.contains(Flags::DISJOINT) => {
                analysis.add(self.expr(left), self.expr(right))
            }
            (Sub, _) => self
                .rounded_down(left, right)
                .unwrap_or_else(|| analysis.subtract(self.expr(left), self.expr(right))),
            (Mul, _) => analysis.multiply(self.expr(left), self.expr(right)),
            (Shl, Some(_)) => analysis.scale(self.expr(left), power?),
            (UDiv, _) => analysis.divide(self.expr(left), self.expr(right)),
            (URem, _) => analysis.remainder(self.expr(left), self.expr(right)),
            (LShr, Some(_)) => analysis.divide(self.expr(left), analysis.constant(power?)),
            (AShr, Some(bits)) => self.arithmetic_shift(left, bits.unsigned() as u32, power?)?,
            (SDiv | SRem, _) => {
                let operands = [self.expr(left), self.expr(right)];
                if !operands.iter().all(|&operand| analysis.range(operand).is_non_negative()) {
                    return None;
                }
                let function = if op == SDiv { Function::Divide } else { Function::Remainder };
                analysis.apply(function, width, &operands)
            }
            (And, Some(mask)) => self.masked(left, mask)?,
            (Xor, Some(mask)) if mask.is_all_ones() => analysis.complement(self.expr(left)),
            (Xor, Some(mask)) if mask == Int::least(width, true) => {
                analysis.offset(self.expr(left), mask)
            }
            (Or | Xor, Some(bits)) => {
                let expr = self.expr(left);
                let range = analysis.range(expr);
                let has_no_common_bits = 128 - bits.unsigned().leading_zeros() <= range.zeros;
                let is_low_mask = (bits + Int::one(width)).exact_log2().is_some();
                if has_no_common_bits {
                    analysis.offset(expr, bits)
                } else if op == Xor && is_low_mask && range.unsigned.1 <= bits {
                    // `x ^ 7` is `7 - x` for an `x` of at most 7.
                    analysis.offset(analysis.negate(expr), bits)
                } else {
                    return None;
                }
            }
            (And, _) if width == 1 => analysis.umin(&[self.expr(left), self.expr(right)]),
            (Or, _) if width == 1 => analysis.umax(&[self.expr(left), self.expr(right)]),
            _ => return None,
        })
    }

    /// `x - x % d` is `x / d * d`, which shows what it is a multiple of.
    fn rounded_down(&mut self, whole: ValueId, rest: ValueId) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let data = analysis.body().get(rest);
        let divisor = match data.op {
            Op::Binary(op @ (BinaryOp::URem | BinaryOp::And)) if data.operands[0] == whole => {
                let constant = analysis.body().as_int(data.operands[1])?;
                let next = constant + Int::one(constant.width());
                if op == BinaryOp::URem { constant } else { next.exact_log2().map(|_| next)? }
            }
            _ => return None,
        };
        Some(analysis.scale(analysis.divide(self.expr(whole), analysis.constant(divisor)), divisor))
    }

    /// `and` with one run of ones.
    fn masked(&mut self, value: ValueId, mask: Int) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        if mask.is_zero() {
            return Some(analysis.constant(mask));
        }
        let (width, low) = (mask.width(), mask.trailing_zeros());
        let length = (mask.unsigned() >> low).trailing_ones();
        if mask.unsigned().count_ones() != length {
            return None;
        }
        let (expr, unit) = (self.expr(value), Int::new(width, 1 << low));
        if low == 0 || analysis.range(expr).zeros >= low {
            return Some(analysis.low_bits(expr, low + length));
        }
        let shifted = analysis.divide(expr, analysis.constant(unit));
        Some(analysis.scale(analysis.low_bits(shifted, length), unit))
    }

    fn arithmetic_shift(&mut self, value: ValueId, bits: u32, power: Int) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let expr = self.expr(value);
        let width = power.width();
        // Whatever was shifted left by as much comes back sign-extended.
        if let Some(unshifted) = analysis.exact_quotient(expr, power) {
            let narrow = analysis.resize_unsigned(unshifted, width - bits);
            return Some(analysis.resize_signed(narrow, width));
        }
        analysis
            .range(expr)
            .is_non_negative()
            .then(|| analysis.divide(expr, analysis.constant(power)))
    }

    fn intrinsic(&mut self, data: Value<'_>) -> Option<Expr<'db>> {
        use Intrinsic::*;
        let analysis = self.analysis;
        let intrinsic = data.op.intrinsic()?;
        let &[left, right] = data.arguments() else { return None };
        let mut both = || [self.expr(left), self.expr(right)];
        Some(match intrinsic {
            SMax => analysis.smax(&both()),
            SMin => analysis.smin(&both()),
            UMax => analysis.umax(&both()),
            UMin => analysis.umin(&both()),
            Abs => analysis.smax(&[self.expr(left), analysis.negate(self.expr(left))]),
            Expect => self.expr(left),
            DecrementLoopCounter => analysis.subtract(self.expr(left), self.expr(right)),
            USubSaturate => analysis.subtract(analysis.umax(&both()), self.expr(right)),
            UAddSaturate => {
                let [left, right] = both();
                analysis.add(analysis.umin(&[left, analysis.complement(right)]), right)
            }
            _ => return None,
        })
    }
}

impl<'db> Analysis<'db> {
    /// The operation, signedness and operands behind a member of an overflow intrinsic's result.
    pub(crate) fn checked_member(
        self,
        value: ValueId,
        member: u32,
    ) -> Option<(BinaryOp, bool, [ValueId; 2])> {
        let data = self.body().get(value);
        if data.op != Op::ExtractValue || data.path() != [member] {
            return None;
        }
        let call = self.body().get(data.operands[0]);
        let (op, signed) = call.op.intrinsic()?.checked_operation()?;
        let operands: [ValueId; 2] = call.arguments().try_into().ok()?;
        let in_scope = operands
            .iter()
            .all(|&operand| data.block.is_some_and(|block| self.is_in_scope(operand, block)));
        (in_scope && self.width_of(self.body().ty(operands[0])).is_some())
            .then_some((op, signed, operands))
    }

    pub(crate) fn checked_result(self, value: ValueId) -> Option<(BinaryOp, bool, [ValueId; 2])> {
        self.checked_member(value, 0)
    }

    /// An expression that gives `expr` when multiplied by `divisor`, if its constants show one.
    pub(crate) fn exact_quotient(self, expr: Expr<'db>, divisor: Int) -> Option<Expr<'db>> {
        let divide = |number: Int| {
            (number.signed().checked_rem(divisor.signed())? == 0)
                .then(|| Int::from_signed(number.width(), number.signed() / divisor.signed()))
        };
        match self.kind(expr) {
            _ if divisor.is_one() => Some(expr),
            Kind::Constant(number) => Some(self.constant(divide(*number)?)),
            Kind::Sum(constant, terms) => {
                let terms: Terms<'db> = terms
                    .iter()
                    .map(|term| Some(Term { factor: divide(term.factor)?, ..*term }))
                    .collect::<Option<_>>()?;
                Some(self.sum(divide(*constant)?, &terms))
            }
            Kind::Recurrence(id, operands) => {
                let operands: Vec<_> = operands
                    .iter()
                    .map(|&operand| self.exact_quotient(operand, divisor))
                    .collect::<Option<_>>()?;
                Some(self.recurrence(*id, &operands))
            }
            _ => None,
        }
    }
}
