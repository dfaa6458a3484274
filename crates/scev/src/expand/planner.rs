//! Builds a plan: at each node it tries what exists, and otherwise emits.

mod functions;
mod reuse;

use std::cell::OnceCell;

use chrec_analysis::LoopId;
use chrec_ir::{BinaryOp, CastOp, Int, Predicate, Table, Type, ValueId};
use rustc_hash::FxHashMap;

use super::poison::Allowance;
use super::undef::{UndefUses, undef_uses};
use super::{Expansion, Request, Step, StepId, TooCostly};
use crate::{Analysis, Expr, Kind, Range, Term};

const MAX_STEPS: usize = 512;

type Planned = Result<StepId, TooCostly>;

/// Where a part of the expression is needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    /// It may use values of loops up to this depth.
    depth: u32,
    /// It is part of the step of the loop's own new counter.
    in_step: bool,
}

struct Planner<'a, 'db> {
    analysis: Analysis<'db>,
    request: &'a Request<'db>,
    allowance: OnceCell<Allowance<'db>>,
    steps: Table<StepId, (Step, u32)>,
    never_poison: Table<StepId, bool>,
    planned: FxHashMap<(Expr<'db>, Option<ValueId>, Place), StepId>,
    drops: Vec<ValueId>,
    divides: bool,
    may_reuse: bool,
    /// The values to freeze, so that all their uses agree.
    unsteady: Vec<ValueId>,
}

pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    request: &Request<'db>,
) -> Result<Expansion, TooCostly> {
    let attempt = |may_reuse: bool, unsteady: Vec<ValueId>| {
        let (steps, never_poison, planned, drops) = Default::default();
        let mut planner = Planner {
            analysis,
            request,
            allowance: OnceCell::new(),
            steps,
            never_poison,
            planned,
            drops,
            divides: false,
            may_reuse,
            unsteady,
        };
        let place = Place { depth: analysis.flow.loops[request.before].depth - 1, in_step: false };
        let result = planner.expand(request.expr, request.base, place)?;
        Ok((planner, result))
    };
    let steady = |may_reuse: bool| {
        let (planner, result) = attempt(may_reuse, Vec::new())?;
        let UndefUses { unsteady, reach_result } = undef_uses(analysis, &planner.steps, result)?;
        let last =
            if unsteady.is_empty() { (planner, result) } else { attempt(may_reuse, unsteady)? };
        Ok((last, reach_result))
    };
    let ((planner, result), may_hold_undef) = match request.is_literal {
        true => (attempt(false, Vec::new())?, true),
        // A reused value may share undef bits with another part of the plan.
        false => steady(true)
            .or_else(|why| if why == TooCostly::Undef { steady(false) } else { Err(why) })?,
    };
    let is_free = |step: &Step| {
        matches!(
            step,
            Step::Existing(_)
                | Step::Constant(_)
                | Step::Freeze(_)
                | Step::Compare(..)
                | Step::Cast(CastOp::Trunc | CastOp::PointerToInt, ..)
        )
    };
    let cost = planner.steps.items().iter().filter(|(step, _)| !is_free(step)).count() as u32;
    let is_never_poison = planner.never_poison[result];
    Ok(Expansion {
        steps: planner.steps,
        result,
        drops: planner.drops,
        cost,
        divides: planner.divides,
        is_never_poison,
        may_hold_undef,
    })
}

impl<'db> Planner<'_, 'db> {
    fn allowance(&self) -> &Allowance<'db> {
        self.allowance.get_or_init(|| Allowance::new(self.analysis, self.request))
    }

    /// Adds a step, unless the plan has it already.
    fn push(&mut self, step: Step) -> StepId {
        if let Some((known, _)) = self.steps.iter().find(|(_, other)| other.0 == step) {
            return known;
        }
        let loops = &self.analysis.flow.loops;
        let own_loop = match step {
            Step::Existing(value) => self.analysis.flow.loop_of(value),
            Step::Counter(id, ..) => Some(id),
            _ => None,
        };
        let (own_depth, inputs) = (own_loop.map_or(0, |id| loops[id].depth), step.inputs());
        let depth = inputs.iter().map(|&input| self.steps[input].1).fold(own_depth, u32::max);
        self.never_poison.push(
            matches!(step, Step::Freeze(_)) || inputs.iter().all(|&input| self.never_poison[input]),
        );
        self.steps.push((step, depth))
    }

    fn existing(&mut self, value: ValueId, never_poison: bool) -> StepId {
        let mut step = self.push(Step::Existing(value));
        if self.unsteady.contains(&value) {
            step = self.push(Step::Freeze(step));
        }
        // Poison that is frozen only for that lies in no range, so it still counts as poison.
        self.never_poison[step] = never_poison;
        step
    }

    fn constant(&mut self, width: u32, value: i128) -> StepId {
        self.push(Step::Constant(Int::from_signed(width, value)))
    }

    fn binary(&mut self, op: BinaryOp, left: StepId, right: Int) -> StepId {
        let right = self.push(Step::Constant(right));
        self.push(Step::Binary(op, left, right))
    }

    fn resize(&mut self, step: StepId, from: u32, to: u32, signed: bool) -> StepId {
        if from == to {
            step
        } else {
            self.push(Step::Cast(
                if to < from { CastOp::Trunc } else { CastOp::extension(signed) },
                step,
                to,
            ))
        }
    }

    /// `left predicate right ? one : other`
    fn choose(&mut self, predicate: Predicate, [left, right, one, other]: [StepId; 4]) -> StepId {
        let condition = self.push(Step::Compare(predicate, left, right));
        self.push(Step::Select(condition, one, other))
    }

    fn integer(&mut self, expr: Expr<'db>, place: Place) -> Planned {
        self.expand(expr, None, place)
    }

    fn expand(&mut self, expr: Expr<'db>, base: Option<ValueId>, place: Place) -> Planned {
        if let Some(&known) = self.planned.get(&(expr, base, place)) {
            return Ok(known);
        }
        if self.steps.len() > MAX_STEPS {
            return Err(TooCostly::TooManySteps);
        }
        let analysis = self.analysis;
        let step = match (analysis.kind(expr), base) {
            (_, Some(base)) if analysis.evolution(base).expr == expr => self.leaf(base, place),
            (Kind::Constant(value), None) => self.push(Step::Constant(*value)),
            (Kind::Unknown(value), None) => self.integer_leaf(*value, place)?,
            _ => match self.reuse(expr, base, place) {
                Some(step) => step,
                None => self.emit(expr, base, place)?,
            },
        };
        self.planned.insert((expr, base, place), step);
        Ok(step)
    }

    /// An unknown, frozen if its poison would be new.
    fn leaf(&mut self, value: ValueId, place: Place) -> StepId {
        if self.request.is_literal {
            return self.existing(value, false);
        }
        let step = self.existing(value, self.allowance().is_never_poison(value));
        if self.allowance().allows(value, place.in_step) {
            step
        } else {
            self.push(Step::Freeze(step))
        }
    }

    fn integer_leaf(&mut self, value: ValueId, place: Place) -> Planned {
        let (body, mut step) = (self.analysis.body(), self.leaf(value, place));
        let is_frozen = matches!(self.steps[step].0, Step::Freeze(_))
            && !self.allowance().allows(value, place.in_step);
        if let Type::Pointer(space) = body.ty(value) {
            let pointer = body.target().pointer(*space);
            pointer.integral.then_some(()).ok_or(TooCostly::NoInstructions)?;
            step = self.push(Step::Cast(CastOp::PointerToInt, step, pointer.index_width));
        }
        if is_frozen {
            self.clamp(step, self.analysis.range(self.analysis.unknown(value)))
        } else {
            Ok(step)
        }
    }

    /// Folding has relied on an unknown's range, which frozen poison need not be in.
    fn clamp(&mut self, mut step: StepId, range: Range) -> Planned {
        let width = range.width();
        if let Some(only) = range.as_single() {
            return Ok(self.push(Step::Constant(only)));
        }
        if range.zeros > 0 {
            step = self.binary(BinaryOp::And, step, Int::new(width, u128::MAX << range.zeros));
        }
        let mut known = Range::full(width).with_zeros(range.zeros);
        for (low, high) in [range.narrowest(), range.unsigned, range.signed] {
            let narrower = known.limit((low, high)).with_zeros(0);
            if narrower != known {
                let inside = [range.unsigned.0, range.signed.0]
                    .into_iter()
                    .find(|&bound| range.contains(bound));
                let fallback = self.push(Step::Constant(inside.ok_or(TooCostly::NoInstructions)?));
                let above =
                    if low.is_zero() { step } else { self.binary(BinaryOp::Add, step, -low) };
                let span = self.push(Step::Constant(high - low));
                (step, known) =
                    (self.choose(Predicate::Ule, [above, span, step, fallback]), narrower);
            }
        }
        Ok(step)
    }

    fn emit(&mut self, expr: Expr<'db>, base: Option<ValueId>, place: Place) -> Planned {
        let (analysis, node) = (self.analysis, self.analysis.node(expr));
        let is_polynomial = matches!(node.kind, Kind::Sum(..) | Kind::Recurrence(..));
        if is_polynomial
            && node.depth <= place.depth
            && let Some((part, factor, rest)) = self.reuse_part(expr, base, place)
        {
            let part = self.scaled(part, factor);
            return self.combine(part, rest, base.is_some(), place);
        }
        match (&node.kind, base) {
            (Kind::Recurrence(id, operands), _) => self.counter(*id, operands, base, place),
            (_, Some(base)) => {
                let start = self.leaf(base, place);
                self.combine(
                    start,
                    analysis.subtract(expr, analysis.evolution(base).expr),
                    true,
                    place,
                )
            }
            (Kind::Sum(constant, terms), _) => self.sum(*constant, terms, place),
            (Kind::Apply(function, operands), _) => {
                self.function(*function, operands, node.width, place)
            }
            (Kind::Constant(_) | Kind::Unknown(_), _) => self.integer(expr, place),
        }
    }

    fn combine(
        &mut self,
        first: StepId,
        rest: Expr<'db>,
        is_pointer: bool,
        place: Place,
    ) -> Planned {
        if self.analysis.as_constant(rest).is_some_and(Int::is_zero) {
            return Ok(first);
        }
        let rest = self.integer(rest, place)?;
        Ok(self.push(if is_pointer {
            Step::Offset(first, rest)
        } else {
            Step::Binary(BinaryOp::Add, first, rest)
        }))
    }

    fn counter(
        &mut self,
        id: LoopId,
        operands: &[Expr<'db>],
        base: Option<ValueId>,
        place: Place,
    ) -> Planned {
        let (analysis, depth) = (self.analysis, self.analysis.flow.loops[id].depth - 1);
        // A base that changes inside the loop cannot start a phi of it.
        if let Some(base) = base.filter(|&base| analysis.flow.is_inside(base, id)) {
            let start = self.leaf(base, place);
            return self.combine(
                start,
                analysis.subtract(analysis.recurrence(id, operands), analysis.evolution(base).expr),
                true,
                place,
            );
        }
        let start = self.expand(operands[0], base, Place { depth, ..place })?;
        let in_step = place.in_step || id == self.request.before;
        let step =
            self.integer(analysis.recurrence(id, &operands[1..]), Place { depth, in_step })?;
        Ok(self.push(Step::Counter(id, start, step)))
    }

    fn scaled(&mut self, step: StepId, factor: Int) -> StepId {
        match factor.exact_log2() {
            Some(0) => step,
            Some(bits) => self.binary(BinaryOp::Shl, step, Int::new(factor.width(), bits.into())),
            None => self.binary(BinaryOp::Mul, step, factor),
        }
    }

    fn sum(&mut self, constant: Int, terms: &[Term<'db>], place: Place) -> Planned {
        let analysis = self.analysis;
        // What changes least comes first, so that it can be added further out.
        let mut terms = terms.to_vec();
        terms.sort_by_key(|term| (analysis.node(term.expr).depth, term.factor.is_negative()));
        let mut constant = Some(constant).filter(|constant| !constant.is_zero());
        let mut total = None;
        for (position, term) in terms.iter().enumerate() {
            let subtracts = term.factor.is_negative() && !term.factor.is_one();
            let factor = if subtracts { -term.factor } else { term.factor };
            let whole = analysis.scale(term.expr, factor);
            let part = match (terms.len() > 1 && !factor.is_one())
                .then(|| self.reuse(whole, None, place))
                .flatten()
            {
                Some(part) => part,
                None => self.integer(term.expr, place).map(|part| self.scaled(part, factor))?,
            };
            if position == 0 && subtracts {
                total = Some(
                    self.push(Step::Constant(constant.take().unwrap_or(Int::zero(factor.width())))),
                );
            }
            total = Some(total.map_or(part, |total| {
                self.push(Step::Binary(
                    if subtracts { BinaryOp::Sub } else { BinaryOp::Add },
                    total,
                    part,
                ))
            }));
        }
        let total = total.expect("a sum has terms");
        Ok(constant.map_or(total, |constant| self.binary(BinaryOp::Add, total, constant)))
    }
}
