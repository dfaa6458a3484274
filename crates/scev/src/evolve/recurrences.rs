//! Solves a header phi: from how its next value depends on it, to its value on every iteration.

use chrec_analysis::LoopId;
use chrec_ir::{BinaryOp, Int, Op, Predicate, ValueId};
use rustc_hash::FxHashMap;

use super::cycles::value_cycles;
use super::instructions::{Cycle, Evaluator};
use crate::expr::Operands;
use crate::fold::inverse;
use crate::{Analysis, Evolution, Expr, Function, Kind, NoWrap, Variation};

/// The most operands that a recurrence may have.
const MAX_OPERANDS: usize = 8;

/// A phi `x` with `x = start` at first and `x = next` after each back edge.
struct Equation<'db> {
    analysis: Analysis<'db>,
    id: LoopId,
    /// The phi as an unknown, which `next` is written in terms of.
    own: Expr<'db>,
    start: Expr<'db>,
    next: Expr<'db>,
}

impl<'db> Analysis<'db> {
    pub(super) fn solve_phi(self, phi: ValueId, id: LoopId) -> Option<Evolution<'db>> {
        let (body, header) = (self.body(), self.flow.loops[id].header);
        let (first, carried) =
            self.start_and_next(phi, id).filter(|_| self.variations()[phi] != Variation::Data)?;
        (self.is_in_scope(first, header) && self.is_in_scope(carried, header)).then_some(())?;
        let start = self.evolution(first);
        let mut evaluator = Evaluator { phi: Some(phi), ..Evaluator::new(self) };
        let data = body.get(carried);
        // Most counters add something from outside the loop, and need no search for their cycle.
        let next = if matches!(data.op, Op::Binary(BinaryOp::Add) | Op::Gep)
            && data.operands[0] == phi
            && data.operands[1..].iter().all(|&operand| !self.flow.is_inside(operand, id))
        {
            evaluator.evaluate(carried)
        } else {
            let components = value_cycles(self.db, self.scope.code, id);
            let conditions = self.back_edge_conditions(id);
            evaluator.cycle = Some(Cycle {
                components,
                component: components[&phi],
                conditions,
                values: FxHashMap::default(),
            });
            evaluator.get(carried)
        };
        (next.base.is_none() || next.base == Some(phi) || next.base == start.base).then_some(())?;
        let equation = Equation {
            analysis: self,
            id,
            own: self.unknown(phi),
            start: start.expr,
            next: next.expr,
        };
        if let Some(expr) = equation.additive() {
            let no_wrap =
                self.as_affine(expr, id).map(|(_, step)| self.phi_no_wrap(phi, carried, id, step));
            return Some(Evolution {
                expr,
                base: start.base,
                no_wrap: no_wrap.unwrap_or(NoWrap::empty()),
            });
        }
        let expr = (equation.delayed())
            .or_else(|| equation.geometric())
            .or_else(|| equation.shifted())
            .or_else(|| equation.masked())
            .or_else(|| equation.sum_of_quotients())
            .or_else(|| equation.ring(&mut evaluator, carried))
            .or_else(|| equation.alternating(phi, carried))?;
        Some(Evolution { base: start.base, ..expr.into() })
    }
}

impl<'db> Equation<'db> {
    fn is_invariant(&self, expr: Expr<'db>) -> bool {
        self.analysis.is_invariant(expr, self.id)
    }

    fn width(&self) -> u32 {
        self.analysis.width(self.own)
    }

    /// One on odd iterations, and zero on even ones.
    fn parity(&self) -> Expr<'db> {
        let analysis = self.analysis;
        analysis.resize(
            analysis.resize(analysis.iteration_number(self.id), 1, false),
            self.width(),
            false,
        )
    }

    /// `x + step`, where the step is invariant or a recurrence.
    fn additive(&self) -> Option<Expr<'db>> {
        let step = self.analysis.subtract(self.next, self.own);
        let mut operands = Operands::from_slice(&[self.start]);
        match self.analysis.kind(step) {
            _ if self.is_invariant(step) => operands.push(step),
            Kind::Recurrence(_, steps) if steps.len() < MAX_OPERANDS => {
                operands.extend_from_slice(steps)
            }
            _ => return None,
        }
        Some(self.analysis.recurrence(self.id, &operands))
    }

    /// The phi trails another value by one iteration, and starts where that would have been.
    fn delayed(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let earlier = analysis.one_iteration_back(self.next, self.id)?;
        (analysis.at_iteration(earlier, self.id, analysis.number(64, 0))? == self.start)
            .then_some(earlier)
    }

    /// `ratio * x + offset`. With an even ratio, the distance from the fixed point is what grows.
    fn geometric(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let Kind::Sum(_, terms) = analysis.kind(self.next) else { return None };
        let ratio = terms.iter().find(|term| term.expr == self.own)?.factor;
        let offset = Some(analysis.subtract(self.next, analysis.scale(self.own, ratio)))
            .filter(|&offset| self.is_invariant(offset))?;
        if ratio.is_all_ones() {
            let swing = analysis.subtract(analysis.subtract(offset, self.start), self.start);
            return Some(analysis.add(self.start, analysis.multiply(swing, self.parity())));
        }
        let less_one = ratio - Int::one(self.width());
        let shift = if less_one.trailing_zeros() == 0 {
            analysis.scale(offset, inverse(less_one))
        } else {
            analysis.exact_quotient(offset, less_one)?
        };
        let power = analysis.apply(
            Function::Power,
            self.width(),
            &[analysis.constant(ratio), analysis.iteration_number(self.id)],
        );
        Some(analysis.subtract(analysis.multiply(analysis.add(self.start, shift), power), shift))
    }

    /// `x >> bits`
    fn shifted(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let operands = analysis
            .as_applied(self.next, Function::Divide)
            .filter(|operands| operands[0] == self.own)?;
        let bits = analysis.as_constant(operands[1])?.exact_log2()?;
        let amount = analysis.scale(analysis.iteration_number(self.id), Int::new(64, bits.into()));
        Some(analysis.apply(Function::ShiftRight, self.width(), &[self.start, amount]))
    }

    /// `ext(trunc(x) + step)`: a narrow counter that is kept in a wider type.
    fn masked(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let (narrow, signed) = analysis.as_extension(self.next)?;
        let bits = analysis.width(narrow);
        let step = analysis.subtract(narrow, analysis.resize(self.own, bits, false));
        (self.is_invariant(step) && analysis.range(self.start).fits(bits, signed)).then(|| {
            analysis.resize(
                analysis.recurrence(self.id, &[analysis.resize(self.start, bits, false), step]),
                self.width(),
                signed,
            )
        })
    }

    /// `x + j / d`, for a `j` that counts up by one. Below `j` there are `j / d` whole runs of
    /// equal quotients, and `j % d` more of the next.
    fn sum_of_quotients(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let &[counter, divisor] =
            analysis.as_applied(analysis.subtract(self.next, self.own), Function::Divide)?
        else {
            return None;
        };
        let (first, step) = analysis.as_affine(counter, self.id)?;
        let size = analysis
            .as_constant(divisor)
            .filter(|_| analysis.as_constant(step).is_some_and(Int::is_one))?;
        analysis.stays_in_range(counter, false)?;
        let below = |end: Expr<'db>| {
            let runs = analysis.divide(end, divisor);
            let whole = analysis.scale(analysis.binomial(runs, 2, self.width())?, size);
            Some(analysis.add(whole, analysis.multiply(runs, analysis.remainder(end, divisor))))
        };
        Some(analysis.add(self.start, analysis.subtract(below(counter)?, below(first)?)))
    }

    /// `(x + 1) % size`, or `x + 1 == size ? 0 : x + 1`.
    fn ring(&self, evaluator: &mut Evaluator<'db>, carried: ValueId) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let bumped = analysis.plus(self.own, 1);
        let size = match analysis.as_applied(self.next, Function::Remainder) {
            Some(&[dividend, size]) if dividend == bumped => size,
            _ => self.reset_point(evaluator, carried, bumped)?,
        };
        let (width, start) = (self.width(), analysis.range(self.start));
        let starts_inside =
            start.unsigned.1.is_zero() || start.always(Predicate::Ult, &analysis.range(size));
        (self.is_invariant(size)
            && starts_inside
            && (width < 64 || width == 64 && start.is_non_negative()))
        .then(|| {
            let [start, size] = [self.start, size].map(|part| analysis.resize(part, 64, false));
            analysis.resize(
                analysis.remainder(analysis.add(start, analysis.iteration_number(self.id)), size),
                width,
                false,
            )
        })
    }

    /// The value of `x + 1` at which `carried` is zero instead.
    fn reset_point(
        &self,
        evaluator: &mut Evaluator<'db>,
        carried: ValueId,
        bumped: Expr<'db>,
    ) -> Option<Expr<'db>> {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let [condition, mut reset, mut kept] = match body.op(carried) {
            Op::Select => body.get(carried).operands[..].try_into().ok()?,
            Op::Phi if analysis.is_forward_merge(carried) => analysis.as_select(carried)?,
            _ => return None,
        };
        let Op::Compare(mut predicate) = body.op(condition) else { return None };
        if body.as_int(kept).is_some() {
            (predicate, reset, kept) = (predicate.inverse(), kept, reset);
        }
        let [left, right] = [0, 1].map(|side| body.get(condition).operands[side]);
        let in_scope = [left, right]
            .iter()
            .all(|&side| analysis.is_in_scope(side, analysis.flow.loops[self.id].header));
        (in_scope
            && body.as_int(reset)?.is_zero()
            && *body.ty(left) == *body.ty(carried)
            && evaluator.expr(kept) == bumped)
            .then_some(())?;
        let (left, right) = (evaluator.expr(left), evaluator.expr(right));
        let size = match predicate {
            Predicate::Eq if self.is_invariant(left) => {
                return Some(analysis.add(left, analysis.subtract(bumped, right)));
            }
            Predicate::Eq => return Some(analysis.add(right, analysis.subtract(bumped, left))),
            _ if !predicate.is_greater() || left != bumped && left != self.own => return None,
            _ => analysis
                .plus(right, i128::from(predicate.is_strict()) + i128::from(left == self.own)),
        };
        // An ordering test is the same as one for equality if the ring is neither empty nor huge.
        (analysis.range(size).is_positive() && analysis.range(right).is_non_negative())
            .then_some(size)
    }

    /// `x ^ constant`, or two phis that swap their values.
    fn alternating(&self, phi: ValueId, carried: ValueId) -> Option<Expr<'db>> {
        let (analysis, data) = (self.analysis, self.analysis.body().get(carried));
        let header = analysis.flow.loops[self.id].header;
        let second = match data.op {
            Op::Binary(BinaryOp::Xor) if data.operands[0] == phi => {
                let (start, mask) =
                    (analysis.as_constant(self.start)?, analysis.body().as_int(data.operands[1])?);
                analysis.constant(Int::new(self.width(), start.unsigned() ^ mask.unsigned()))
            }
            Op::Phi if data.block == Some(header) && !data.ty.is_pointer() => {
                let (first, _) = analysis
                    .start_and_next(carried, self.id)
                    .filter(|&(first, back)| back == phi && analysis.is_in_scope(first, header))?;
                analysis.evolution(first).expr
            }
            _ => return None,
        };
        Some(analysis.add(
            self.start,
            analysis.multiply(analysis.subtract(second, self.start), self.parity()),
        ))
    }
}
