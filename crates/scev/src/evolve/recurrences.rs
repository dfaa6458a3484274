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
/// The most phis that may pass their values round. It is a power of two, to divide by cheaply.
const MAX_PERIOD: usize = 8;

/// A phi `x` with `x = start` at first and `x = next` after each back edge.
struct Equation<'db> {
    analysis: Analysis<'db>,
    id: LoopId,
    /// The phi as an unknown, which `next` is written in terms of.
    phi: Expr<'db>,
    start: Expr<'db>,
    next: Expr<'db>,
}

impl<'db> Analysis<'db> {
    pub(super) fn solve_phi(self, phi: ValueId, id: LoopId) -> Option<Evolution<'db>> {
        let body = self.body();
        let header = self.flow.loops[id].header;
        let (first, carried) = self.start_and_next(phi, id)?;
        if self.variations()[phi] == Variation::Data {
            return None;
        }
        if !self.is_in_scope(first, header) || !self.is_in_scope(carried, header) {
            return None;
        }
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
        // A pointer that moves into another object has no one base, whatever its address is.
        if next.base.is_some() && next.base != Some(phi) && next.base != start.base {
            return None;
        }
        let equation = Equation {
            analysis: self,
            id,
            phi: self.unknown(phi),
            start: start.expr,
            next: next.expr,
        };
        if let Some(expr) = equation.additive() {
            let no_wrap = match self.as_affine(expr, id) {
                Some((_, step)) => self.phi_no_wrap(phi, carried, id, step),
                None => NoWrap::empty(),
            };
            return Some(Evolution { expr, base: start.base, no_wrap });
        }
        let expr = (equation.delayed())
            .or_else(|| equation.geometric())
            .or_else(|| equation.shifted())
            .or_else(|| equation.masked())
            .or_else(|| equation.sum_of_quotients())
            .or_else(|| equation.ring(&mut evaluator, carried))
            .or_else(|| equation.alternating(phi, carried))
            .or_else(|| equation.rotating(phi, carried))?;
        Some(Evolution { base: start.base, ..expr.into() })
    }
}

impl<'db> Equation<'db> {
    fn is_invariant(&self, expr: Expr<'db>) -> bool {
        self.analysis.is_invariant(expr, self.id)
    }

    fn width(&self) -> u32 {
        self.analysis.width(self.phi)
    }

    /// One on odd iterations, and zero on even ones.
    fn parity(&self) -> Expr<'db> {
        let analysis = self.analysis;
        let low_bit = analysis.resize_unsigned(analysis.iteration_number(self.id), 1);
        analysis.resize_unsigned(low_bit, self.width())
    }

    /// `x + step`, where the step is invariant or a recurrence.
    fn additive(&self) -> Option<Expr<'db>> {
        let step = self.analysis.subtract(self.next, self.phi);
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

    /// `ratio * x + offset`. If `shift * (ratio - 1)` is `offset`, then each iteration multiplies
    /// `x + shift` by `ratio`. For an even ratio, `ratio - 1` has an inverse that gives the shift.
    fn geometric(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let Kind::Sum(_, terms) = analysis.kind(self.next) else { return None };
        let ratio = terms.iter().find(|term| term.expr == self.phi)?.factor;
        let offset = analysis.subtract(self.next, analysis.scale(self.phi, ratio));
        if !self.is_invariant(offset) {
            return None;
        }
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
            .filter(|operands| operands[0] == self.phi)?;
        let bits = analysis.as_constant(operands[1])?.exact_log2()?;
        let amount = analysis.scale(analysis.iteration_number(self.id), Int::new(64, bits.into()));
        Some(analysis.apply(Function::ShiftRight, self.width(), &[self.start, amount]))
    }

    /// `ext(trunc(x) + step)`: a narrow counter that is kept in a wider type.
    fn masked(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let (narrow, signed) = analysis.as_extension(self.next)?;
        let bits = analysis.width(narrow);
        let step = analysis.subtract(narrow, analysis.resize_unsigned(self.phi, bits));
        // On the first iteration the phi is its start, which must survive the round trip.
        if !self.is_invariant(step) || !analysis.range(self.start).fits(bits, signed) {
            return None;
        }
        let counter =
            analysis.recurrence(self.id, &[analysis.resize_unsigned(self.start, bits), step]);
        Some(analysis.resize(counter, self.width(), signed))
    }

    /// `x + j / d`, for a `j` that counts up by one. Below `j` there are `j / d` whole runs of
    /// equal quotients, and `j % d` more of the next.
    fn sum_of_quotients(&self) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let &[counter, divisor] =
            analysis.as_applied(analysis.subtract(self.next, self.phi), Function::Divide)?
        else {
            return None;
        };
        let (first, step) = analysis.as_affine(counter, self.id)?;
        let size = analysis.as_constant(divisor)?;
        if !analysis.as_constant(step)?.is_one()
            || analysis.stays_in_range(counter, false).is_none()
        {
            return None;
        }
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
        let incremented = analysis.plus(self.phi, 1);
        let size = match analysis.as_applied(self.next, Function::Remainder) {
            Some(&[dividend, size]) if dividend == incremented => size,
            _ => self.reset_point(evaluator, carried, incremented)?,
        };
        let width = self.width();
        let start = analysis.range(self.start);
        let starts_inside =
            start.unsigned.1.is_zero() || start.always(Predicate::Ult, &analysis.range(size));
        // The closed form adds the iteration number to the start in 64 bits, which must not wrap.
        let has_room = width < 64 || width == 64 && start.is_non_negative();
        if !self.is_invariant(size) || !starts_inside || !has_room {
            return None;
        }
        let [start, size] = [self.start, size].map(|part| analysis.resize_unsigned(part, 64));
        let position = analysis.add(start, analysis.iteration_number(self.id));
        Some(analysis.resize_unsigned(analysis.remainder(position, size), width))
    }

    /// The value of `x + 1` at which `carried` is zero instead.
    fn reset_point(
        &self,
        evaluator: &mut Evaluator<'db>,
        carried: ValueId,
        incremented: Expr<'db>,
    ) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let body = analysis.body();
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
        if !in_scope
            || !body.as_int(reset)?.is_zero()
            || body.ty(left) != body.ty(carried)
            || evaluator.expr(kept) != incremented
        {
            return None;
        }
        let (left, right) = (evaluator.expr(left), evaluator.expr(right));
        let size = match predicate {
            Predicate::Eq if self.is_invariant(left) => {
                return Some(analysis.add(left, analysis.subtract(incremented, right)));
            }
            Predicate::Eq => {
                return Some(analysis.add(right, analysis.subtract(incremented, left)));
            }
            _ if !predicate.is_greater() || left != incremented && left != self.phi => return None,
            _ => analysis
                .plus(right, i128::from(predicate.is_strict()) + i128::from(left == self.phi)),
        };
        // An ordering test is the same as one for equality if the ring is neither empty nor huge.
        (analysis.range(size).is_positive() && analysis.range(right).is_non_negative())
            .then_some(size)
    }

    /// `x ^ constant`
    fn alternating(&self, phi: ValueId, carried: ValueId) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let [_, mask] =
            analysis.body().as_binary(carried, BinaryOp::Xor).filter(|both| both[0] == phi)?;
        let (start, mask) = (analysis.as_constant(self.start)?, analysis.body().as_int(mask)?);
        let second = Int::new(self.width(), start.unsigned() ^ mask.unsigned());
        Some(self.periodic(&[self.start, analysis.constant(second)]))
    }

    /// Phis that pass their values round a cycle. Each takes all their starts in turn.
    fn rotating(&self, phi: ValueId, mut carried: ValueId) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let header = analysis.flow.loops[self.id].header;
        let mut starts = Vec::new();
        while carried != phi {
            let data = analysis.body().get(carried);
            let is_member = data.is_phi() && data.block == Some(header) && !data.ty.is_pointer();
            if !is_member || starts.len() + 1 >= MAX_PERIOD {
                return None;
            }
            let (start, next) = analysis.start_and_next(carried, self.id)?;
            starts.push(Some(start).filter(|&start| analysis.is_in_scope(start, header))?);
            carried = next;
        }
        let mut values = vec![self.start];
        values.extend(starts.into_iter().map(|start| analysis.evolution(start).expr));
        Some(self.periodic(&values))
    }

    /// `values[iteration % period]`: the first value, plus each change that has happened by then.
    fn periodic(&self, values: &[Expr<'db>]) -> Expr<'db> {
        let analysis = self.analysis;
        let number = |number: usize| analysis.number(64, number as i128);
        let position = analysis.remainder(analysis.iteration_number(self.id), number(values.len()));
        let mut total = values[0];
        for later in 1..values.len() {
            // `position >= later`, as zero or one.
            let is_reached = if values.len() == 2 {
                self.parity()
            } else {
                let shifted = analysis.add(position, number(MAX_PERIOD - later));
                analysis.resize_unsigned(analysis.divide(shifted, number(MAX_PERIOD)), self.width())
            };
            let change = analysis.subtract(values[later], values[later - 1]);
            total = analysis.add(total, analysis.multiply(change, is_reached));
        }
        total
    }
}
