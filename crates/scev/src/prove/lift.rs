//! From expressions to polynomials, and what the shape of an atom says about it.

use chrec_ir::{BinaryOp, Int, Op, ValueId};

use super::polynomial::{Atom, Polynomial};
use super::search::Prover;
use super::{MAX_WIDTH, limits};
use crate::{Analysis, Expr, Function, Kind, Variation};

/// Factors beyond this may have wrapped even in the width that lifting goes through.
const MAX_FACTOR_BITS: u32 = 96;
/// How many parts of counts are searched for an atom before it is taken to be one of them.
const MAX_SEARCHED: u32 = 128;
/// How many alternatives are split into cases.
const MAX_CASES: usize = 4;
/// How many sums inside one another are shown not to wrap by a search.
const MAX_NESTED_SUMS: u32 = 2;

impl<'db> Analysis<'db> {
    /// The operands that a proof may relate an unknown to, by an axiom, by cases or by induction.
    /// They are its last ones. What stands in for a value must read their undef bits only once, so
    /// looking into data, which often may have some, would cost more than it proves.
    pub(crate) fn related_operands(self, value: ValueId) -> &'db [ValueId] {
        use BinaryOp::*;
        let data = self.body().get(value);
        let is_carried = || data.block.and_then(|at| self.flow.loops.with_header(at)).is_some();
        let operands: &[ValueId] = match data.op {
            Op::Binary(And | LShr | AShr | SDiv) => data.operands,
            Op::Select => &data.operands[1..],
            Op::Phi if data.operands.len() <= MAX_CASES || is_carried() => data.operands,
            _ => return &[],
        };
        if self.variations()[value] == Variation::Data { &[] } else { operands }
    }
}

impl<'db> Prover<'db> {
    /// The number that `expr` is, read as signed or as unsigned.
    pub(super) fn lift(&mut self, expr: Expr<'db>, signed: bool) -> Option<Polynomial<'db>> {
        let analysis = self.analysis;
        match analysis.kind(expr) {
            _ if analysis.width(expr) > MAX_WIDTH => None,
            Kind::Constant(value) => Some(Polynomial::constant(if signed {
                value.signed()
            } else {
                value.unsigned() as i128
            })),
            Kind::Unknown(_) => Some(self.atom(expr, signed)),
            Kind::Apply(Function::Divide | Function::Remainder | Function::Extreme { .. }, _) => {
                Some(self.atom(expr, signed))
            }
            &Kind::Apply(Function::Extend { signed: inner }, ref operands) if signed || !inner => {
                self.lift(operands[0], inner)
            }
            _ => self.lift_wide(analysis.resize(expr, Int::MAX_WIDTH, signed)),
        }
    }

    /// The number that `value` is unless it is poison, by its flags too.
    pub(super) fn lift_value(&mut self, value: ValueId, signed: bool) -> Option<Polynomial<'db>> {
        let analysis = self.analysis;
        let expr = analysis.evolution(value).expr;
        match analysis.kind(expr) {
            _ if analysis.width(expr) > MAX_WIDTH => None,
            Kind::Constant(_) | Kind::Unknown(_) => self.lift(expr, signed),
            _ => self.lift_wide(analysis.resize_value(value, Int::MAX_WIDTH, signed)),
        }
    }

    /// Extension has taken apart all that cannot wrap, so what it left is exact.
    fn lift_wide(&mut self, expr: Expr<'db>) -> Option<Polynomial<'db>> {
        let analysis = self.analysis;
        let number = |value: Int| {
            Some(value.signed()).filter(|number| number.unsigned_abs() >> MAX_FACTOR_BITS == 0)
        };
        match analysis.kind(expr) {
            Kind::Constant(value) => Some(Polynomial::constant(number(*value)?)),
            Kind::Sum(constant, terms) => {
                terms.iter().try_fold(Polynomial::constant(number(*constant)?), |total, term| {
                    total.add(&self.lift_wide(term.expr)?, number(term.factor)?)
                })
            }
            Kind::Apply(Function::Product, factors) => {
                factors.iter().try_fold(Polynomial::constant(1), |product, &factor| {
                    product.multiply(&self.lift_wide(factor)?)
                })
            }
            Kind::Recurrence(id, operands) if operands.len() == 2 => {
                let iteration = Polynomial::product(&[Atom {
                    expr: analysis.iteration_number(*id),
                    signed: false,
                }]);
                self.lift_wide(operands[0])?
                    .add(&self.lift_wide(operands[1])?.multiply(&iteration)?, 1)
            }
            Kind::Apply(Function::Extend { signed }, operands)
                if analysis.width(operands[0]) <= MAX_WIDTH =>
            {
                Some(
                    self.lift_sum(operands[0], *signed)
                        .unwrap_or_else(|| self.atom(operands[0], *signed)),
                )
            }
            _ => None,
        }
    }

    /// A sum whose ranges allow it to wrap, if the facts do not.
    fn lift_sum(&mut self, expr: Expr<'db>, signed: bool) -> Option<Polynomial<'db>> {
        let Kind::Sum(constant, terms) = self.analysis.kind(expr) else { return None };
        if self.nested_sums >= MAX_NESTED_SUMS {
            return None;
        }
        self.nested_sums += 1;
        let mut attempt = |terms_signed: bool| {
            let exact =
                terms.iter().try_fold(Polynomial::constant(constant.signed()), |total, term| {
                    total.add(&self.lift(term.expr, terms_signed)?, term.factor.signed())
                })?;
            let (least, greatest) = limits(constant.width(), signed);
            let fits = self.prove_briefly(&exact.clone().plus(-least)?)
                && self.prove_briefly(&Polynomial::constant(greatest).add(&exact, -1)?);
            fits.then_some(exact)
        };
        let exact = attempt(signed).or_else(|| attempt(!signed));
        self.nested_sums -= 1;
        exact
    }

    /// An atom that is never negative is read as unsigned, so that its two readings meet.
    pub(super) fn atom(&mut self, expr: Expr<'db>, signed: bool) -> Polynomial<'db> {
        let signed = signed && self.bounds_of(Atom { expr, signed }).0 < 0;
        Polynomial::product(&[Atom { expr, signed }])
    }

    /// The exit behind a count may not have been reached yet, so its unknowns may be poison.
    pub(super) fn lift_count(&mut self, count: Expr<'db>) -> Option<Polynomial<'db>> {
        self.maybe_poison.push(count);
        self.lift(count, false)
    }

    /// Whether `atom` may have come from a count, and not from a value that is not poison.
    pub(super) fn may_be_poison(&self, atom: Atom<'db>) -> bool {
        let mut pending = self.maybe_poison.clone();
        let mut room = MAX_SEARCHED;
        while let Some(expr) = pending.pop() {
            if expr == atom.expr || room == 0 {
                return true;
            }
            room -= 1;
            pending.extend(self.analysis.kind(expr).operands());
        }
        false
    }

    /// An operand of the instruction that `atom` is. Flags say nothing of what may be poison.
    fn lift_operand(
        &mut self,
        atom: Atom<'db>,
        operand: ValueId,
        signed: bool,
    ) -> Option<Polynomial<'db>> {
        if !self.may_be_poison(atom) {
            return self.lift_value(operand, signed);
        }
        let expr = self.analysis.evolution(operand).expr;
        self.maybe_poison.push(expr);
        self.lift(expr, signed)
    }

    /// Polynomials that are not negative, by what `atom` is.
    pub(super) fn axioms(&mut self, atom: Atom<'db>) -> Vec<Polynomial<'db>> {
        let analysis = self.analysis;
        let mut axioms = Axioms { atom: Polynomial::product(&[atom]), found: Vec::new() };
        match analysis.kind(atom.expr) {
            Kind::Recurrence(id, _)
                if !atom.signed && atom.expr == analysis.iteration_number(*id) =>
            {
                if let Some(count) =
                    analysis.lower().and_then(|basic| basic.trip_count(*id).symbolic_max)
                {
                    axioms.at_most(self.lift_count(count));
                }
            }
            Kind::Apply(Function::Remainder, operands) if !atom.signed => {
                axioms.at_most(self.lift(operands[0], false));
                if analysis.range(operands[1]).is_non_zero() {
                    axioms.at_most(
                        self.lift(operands[1], false).and_then(|divisor| divisor.plus(-1)),
                    );
                }
            }
            Kind::Apply(function @ (Function::Divide | Function::ShiftRight), operands)
                if !atom.signed =>
            {
                let dividend = self.lift(operands[0], false);
                match (function, analysis.as_constant(operands[1])) {
                    (Function::Divide, Some(divisor)) => {
                        axioms.quotient(dividend, divisor, Rounding::Down)
                    }
                    _ => axioms.at_most(dividend),
                }
            }
            Kind::Apply(Function::Extreme { greatest, .. }, _) => {
                let sign = if *greatest { 1 } else { -1 };
                for case in self.cases(atom).unwrap_or_default() {
                    let own = Polynomial::constant(0).add(&axioms.atom, sign);
                    axioms.found.extend(own.and_then(|own| own.add(&case, -sign)));
                }
            }
            Kind::Unknown(value) if self.reads_operands(*value) => {
                self.add_instruction_axioms(atom, *value, &mut axioms);
            }
            _ => {}
        }
        axioms.found
    }

    /// For the instructions that no expression describes.
    fn add_instruction_axioms(
        &mut self,
        atom: Atom<'db>,
        value: ValueId,
        axioms: &mut Axioms<'db>,
    ) {
        let analysis = self.analysis;
        let data = analysis.body().get(value);
        match data.op {
            Op::Phi => axioms.found.extend(self.lag_behind_full_steps(atom, value)),
            Op::Binary(BinaryOp::And) if !atom.signed => {
                for &operand in data.operands {
                    axioms.at_most(self.lift_operand(atom, operand, false));
                }
            }
            Op::Binary(BinaryOp::LShr) if !atom.signed => {
                axioms.at_most(self.lift_operand(atom, data.operands[0], false))
            }
            Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::AShr))
                if atom.signed || analysis.range(atom.expr).is_non_negative() =>
            {
                let dividend = self.lift_operand(atom, data.operands[0], true);
                let Some(by) = analysis.body().as_int(data.operands[1]) else { return };
                if op == BinaryOp::SDiv && by.signed() > 0 {
                    axioms.quotient(dividend, by, Rounding::TowardsZero);
                } else if op == BinaryOp::AShr && by.unsigned() < by.width().into() {
                    axioms.quotient(
                        dividend,
                        Int::new(by.width(), 1 << by.unsigned()),
                        Rounding::Down,
                    );
                }
            }
            _ => {}
        }
    }

    /// How far a header phi lags behind a counter that takes its largest step on every iteration.
    /// With steps of zero or one, that is `start + iteration - phi`.
    ///
    /// This needs no flags: a phi that rises and wraps only falls further behind. The same goes for
    /// one that falls.
    fn lag_behind_full_steps(&mut self, atom: Atom<'db>, phi: ValueId) -> Option<Polynomial<'db>> {
        let analysis = self.analysis;
        let header = analysis.body().block_of(phi)?;
        let id = analysis.flow.loops.with_header(header)?;
        if self.may_be_poison(atom) || analysis.body().ty(phi).is_pointer() {
            return None;
        }
        let (direction, largest) = match analysis.step_range(phi, id)?.numbers(true)? {
            (0.., most) => (1, most),
            (least, ..=0) => (-1, least),
            _ => return None,
        };
        let (start, _) = analysis.start_and_next(phi, id)?;
        let iteration =
            Polynomial::product(&[Atom { expr: analysis.iteration_number(id), signed: false }]);
        let leader = self.lift_value(start, atom.signed)?.add(&iteration, largest)?;
        Polynomial::constant(0).add(&leader.add(&Polynomial::product(&[atom]), -1)?, direction)
    }

    /// Whether `value` is an instruction whose operands can be lifted in its place.
    fn reads_operands(&self, value: ValueId) -> bool {
        let analysis = self.analysis;
        let data = analysis.body().get(value);
        data.block.is_some_and(|block| {
            analysis.flow.dominators.is_reachable(block)
                && !analysis.related_operands(value).is_empty()
                && data.operands.iter().all(|&operand| analysis.is_in_scope(operand, block))
        })
    }

    /// Polynomials of which `atom` is always one.
    pub(super) fn cases(&mut self, atom: Atom<'db>) -> Option<Vec<Polynomial<'db>>> {
        let analysis = self.analysis;
        match analysis.kind(atom.expr) {
            Kind::Apply(Function::Extreme { signed, .. }, operands)
                if operands.len() <= MAX_CASES =>
            {
                let reads_alike =
                    *signed == atom.signed || analysis.range(atom.expr).is_non_negative();
                if !reads_alike {
                    return None;
                }
                operands.iter().map(|&operand| self.lift(operand, *signed)).collect()
            }
            Kind::Unknown(value) if self.reads_operands(*value) => {
                let op = analysis.body().op(*value);
                // A header phi equals its operand of the iteration before, not of this one.
                let is_choice =
                    op == Op::Select || op == Op::Phi && analysis.is_forward_merge(*value);
                if !is_choice {
                    return None;
                }
                let arms = analysis.related_operands(*value);
                arms.iter().map(|&arm| self.lift_operand(atom, arm, atom.signed)).collect()
            }
            _ => None,
        }
    }
}

/// Collects the polynomials that say where one atom lies.
struct Axioms<'db> {
    atom: Polynomial<'db>,
    found: Vec<Polynomial<'db>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rounding {
    Down,
    TowardsZero,
}

impl<'db> Axioms<'db> {
    /// The atom is at most `bound`, if that could be lifted.
    fn at_most(&mut self, bound: Option<Polynomial<'db>>) {
        self.found.extend(bound.and_then(|bound| bound.add(&self.atom, -1)));
    }

    /// The atom is `dividend / divisor`. So the remainder, `dividend - atom * divisor`, is below
    /// the divisor in magnitude, and is negative only if the quotient can have been rounded up.
    fn quotient(&mut self, dividend: Option<Polynomial<'db>>, divisor: Int, rounding: Rounding) {
        let margins = || {
            let divisor = i128::try_from(divisor.unsigned()).ok()?;
            let remainder = dividend?.add(&self.atom, -divisor)?;
            let above = Polynomial::constant(divisor - 1).add(&remainder, -1)?;
            let below = remainder.plus(if rounding == Rounding::Down { 0 } else { divisor - 1 })?;
            Some([above, below])
        };
        if let Some(margins) = margins() {
            self.found.extend(margins);
        }
    }
}
