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
        (self.nested_sums < MAX_NESTED_SUMS).then_some(())?;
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
        self.doubted.push(count);
        self.lift(count, false)
    }

    /// Whether `atom` may have come from a count, and not from a value that is not poison.
    pub(super) fn may_be_poison(&self, atom: Atom<'db>) -> bool {
        let (mut pending, mut room) = (self.doubted.clone(), MAX_SEARCHED);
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
        self.doubted.push(expr);
        self.lift(expr, signed)
    }

    /// Polynomials that are not negative, by what `atom` is.
    pub(super) fn axioms(&mut self, atom: Atom<'db>) -> Vec<Polynomial<'db>> {
        let (analysis, own) = (self.analysis, Polynomial::product(&[atom]));
        let mut axioms = Vec::new();
        let mut at_most = |upper: Option<Polynomial<'db>>, slack: i128| {
            axioms.extend(upper.and_then(|upper| upper.add(&own, -1)?.plus(slack)))
        };
        match analysis.kind(atom.expr) {
            Kind::Recurrence(id, _)
                if !atom.signed && atom.expr == analysis.iteration_number(*id) =>
            {
                let count = analysis.lower().and_then(|basic| basic.trip_count(*id).symbolic_max);
                at_most(count.and_then(|count| self.lift_count(count)), 0);
            }
            Kind::Apply(Function::Remainder, operands) if !atom.signed => {
                at_most(self.lift(operands[0], false), 0);
                at_most(
                    analysis
                        .range(operands[1])
                        .is_non_zero()
                        .then(|| self.lift(operands[1], false))
                        .flatten(),
                    -1,
                );
            }
            Kind::Apply(Function::Divide | Function::ShiftRight, operands) if !atom.signed => {
                let dividend = self.lift(operands[0], false);
                match analysis
                    .as_applied(atom.expr, Function::Divide)
                    .and_then(|_| analysis.as_constant(operands[1]))
                {
                    Some(divisor) => axioms.extend(
                        dividend
                            .and_then(|dividend| between(&dividend, &own, divisor, false))
                            .into_iter()
                            .flatten(),
                    ),
                    None => at_most(dividend, 0),
                }
            }
            Kind::Apply(Function::Extreme { greatest, .. }, _) => {
                let sign = if *greatest { 1 } else { -1 };
                let cases = self.cases(atom).unwrap_or_default();
                axioms.extend(
                    cases.iter().filter_map(|case| {
                        Polynomial::constant(0).add(&own, sign)?.add(case, -sign)
                    }),
                );
            }
            Kind::Unknown(value) if self.reads_operands(*value) => {
                let data = analysis.body().get(*value);
                match (data.op, atom.signed) {
                    (Op::Binary(BinaryOp::And), false) => data
                        .operands
                        .iter()
                        .for_each(|&operand| at_most(self.lift_operand(atom, operand, false), 0)),
                    (Op::Binary(BinaryOp::LShr), false) => {
                        at_most(self.lift_operand(atom, data.operands[0], false), 0)
                    }
                    (Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::AShr)), signed)
                        if signed || analysis.range(atom.expr).is_non_negative() =>
                    {
                        let divisor =
                            analysis.body().as_int(data.operands[1]).and_then(|by| match op {
                                BinaryOp::SDiv => (by.signed() > 0).then_some(by),
                                _ => (by.unsigned() < by.width().into())
                                    .then(|| Int::new(by.width(), 1 << by.unsigned())),
                            });
                        let both = self.lift_operand(atom, data.operands[0], true).zip(divisor);
                        axioms.extend(
                            both.and_then(|(dividend, by)| {
                                between(&dividend, &own, by, op == BinaryOp::SDiv)
                            })
                            .into_iter()
                            .flatten(),
                        );
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        axioms
    }

    /// Whether `value` is an instruction whose operands can be lifted in its place.
    fn reads_operands(&self, value: ValueId) -> bool {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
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
                reads_alike.then(|| {
                    operands.iter().map(|&operand| self.lift(operand, *signed)).collect()
                })?
            }
            Kind::Unknown(value) if self.reads_operands(*value) => {
                let (op, arms) = (analysis.body().op(*value), analysis.related_operands(*value));
                (op == Op::Select || op == Op::Phi && analysis.is_forward_merge(*value))
                    .then_some(())?;
                arms.iter().map(|&arm| self.lift_operand(atom, arm, atom.signed)).collect()
            }
            _ => None,
        }
    }
}

/// How far `quotient * divisor` can be from `dividend`, on each side.
fn between<'db>(
    dividend: &Polynomial<'db>,
    quotient: &Polynomial<'db>,
    divisor: Int,
    may_round_up: bool,
) -> Option<[Polynomial<'db>; 2]> {
    let divisor = i128::try_from(divisor.unsigned()).ok()?;
    let rest = dividend.clone().add(quotient, -divisor)?;
    Some([
        Polynomial::constant(divisor - 1).add(&rest, -1)?,
        rest.plus(if may_round_up { divisor - 1 } else { 0 })?,
    ])
}
