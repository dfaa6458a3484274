//! Builds a plan: at each node it tries what exists, and otherwise emits.

mod functions;
mod reuse;

use std::cell::OnceCell;

use chrec_analysis::LoopId;
use chrec_ir::{BinaryOp, CastOp, Int, Predicate, Table, Type, ValueId};
use rustc_hash::FxHashMap;

use super::poison::PoisonTolerance;
use super::undef::{UndefUses, undef_uses};
use super::{Expansion, Request, Step, StepId, TooCostly};
use crate::{Analysis, Expr, Kind, Range, Term};

const MAX_STEPS: usize = 512;

type Planned = Result<StepId, TooCostly>;

/// Where a part of the expression is needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct InsertPoint {
    /// It may use values of loops up to this depth.
    depth: u32,
    /// It is part of the step of the loop's own new counter.
    in_step: bool,
}

struct Planner<'a, 'db> {
    analysis: Analysis<'db>,
    request: &'a Request<'db>,
    tolerance: OnceCell<PoisonTolerance<'db>>,
    steps: Table<StepId, (Step, u32)>,
    never_poison: Table<StepId, bool>,
    planned: FxHashMap<(Expr<'db>, Option<ValueId>, InsertPoint), StepId>,
    drops: Vec<ValueId>,
    divides: bool,
    reuse: Reuse,
    /// The values to freeze, so that all their uses agree.
    to_freeze: Vec<ValueId>,
}

/// Whether a plan may be built on instructions that exist, besides the expression's unknowns.
#[derive(Clone, Copy)]
enum Reuse {
    Allowed,
    Forbidden,
}

pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    request: &Request<'db>,
) -> Result<Expansion, TooCostly> {
    if request.is_literal {
        return Planner::new(analysis, request, Reuse::Forbidden, Vec::new()).run();
    }
    match plan_with_frozen_undef(analysis, request, Reuse::Allowed) {
        // A reused value may share undef bits with another part of the plan.
        Err(TooCostly::Undef) => plan_with_frozen_undef(analysis, request, Reuse::Forbidden),
        planned => planned,
    }
}

/// Which values must be frozen shows only in a whole plan, so then a second one is made.
fn plan_with_frozen_undef<'db>(
    analysis: Analysis<'db>,
    request: &Request<'db>,
    reuse: Reuse,
) -> Result<Expansion, TooCostly> {
    let mut plan = Planner::new(analysis, request, reuse, Vec::new()).run()?;
    let UndefUses { to_freeze, reach_result } = undef_uses(analysis, &plan.steps, plan.result)?;
    if !to_freeze.is_empty() {
        plan = Planner::new(analysis, request, reuse, to_freeze).run()?;
    }
    Ok(Expansion { may_hold_undef: reach_result, ..plan })
}

fn is_free(step: &Step) -> bool {
    matches!(
        step,
        Step::Existing(_)
            | Step::Constant(_)
            | Step::Freeze(_)
            | Step::Compare(..)
            | Step::Cast(CastOp::Trunc | CastOp::PointerToInt, ..)
    )
}

impl<'a, 'db> Planner<'a, 'db> {
    fn new(
        analysis: Analysis<'db>,
        request: &'a Request<'db>,
        reuse: Reuse,
        to_freeze: Vec<ValueId>,
    ) -> Self {
        Planner {
            analysis,
            request,
            tolerance: OnceCell::new(),
            steps: Table::default(),
            never_poison: Table::default(),
            planned: FxHashMap::default(),
            drops: Vec::new(),
            divides: false,
            reuse,
            to_freeze,
        }
    }

    fn run(mut self) -> Result<Expansion, TooCostly> {
        let Request { expr, base, before, .. } = *self.request;
        let place =
            InsertPoint { depth: self.analysis.flow.loops[before].depth - 1, in_step: false };
        let result = self.expand(expr, base, place)?;
        Ok(Expansion {
            cost: self.steps.items().iter().filter(|(step, _)| !is_free(step)).count() as u32,
            is_never_poison: self.never_poison[result],
            may_hold_undef: true,
            steps: self.steps,
            result,
            drops: self.drops,
            divides: self.divides,
        })
    }

    fn tolerance(&self) -> &PoisonTolerance<'db> {
        self.tolerance.get_or_init(|| PoisonTolerance::new(self.analysis, self.request))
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
        let own_depth = own_loop.map_or(0, |id| loops[id].depth);
        let inputs = step.inputs();
        let depth = inputs.iter().map(|&input| self.steps[input].1).fold(own_depth, u32::max);
        self.never_poison.push(
            matches!(step, Step::Freeze(_)) || inputs.iter().all(|&input| self.never_poison[input]),
        );
        self.steps.push((step, depth))
    }

    fn existing(&mut self, value: ValueId, never_poison: bool) -> StepId {
        let mut step = self.push(Step::Existing(value));
        if self.to_freeze.contains(&value) {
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

    fn resize(&mut self, step: StepId, from: u32, to: u32, extension: CastOp) -> StepId {
        if from == to {
            return step;
        }
        self.push(Step::Cast(if to < from { CastOp::Trunc } else { extension }, step, to))
    }

    /// `left predicate right ? one : other`
    fn choose(&mut self, predicate: Predicate, [left, right, one, other]: [StepId; 4]) -> StepId {
        let condition = self.push(Step::Compare(predicate, left, right));
        self.push(Step::Select(condition, one, other))
    }

    fn integer(&mut self, expr: Expr<'db>, place: InsertPoint) -> Planned {
        self.expand(expr, None, place)
    }

    fn expand(&mut self, expr: Expr<'db>, base: Option<ValueId>, place: InsertPoint) -> Planned {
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
    fn leaf(&mut self, value: ValueId, place: InsertPoint) -> StepId {
        if self.request.is_literal {
            return self.existing(value, false);
        }
        let step = self.existing(value, self.tolerance().is_never_poison(value));
        if self.tolerance().allows(value, place.in_step) {
            step
        } else {
            self.push(Step::Freeze(step))
        }
    }

    fn integer_leaf(&mut self, value: ValueId, place: InsertPoint) -> Planned {
        let body = self.analysis.body();
        let mut step = self.leaf(value, place);
        let is_frozen = matches!(self.steps[step].0, Step::Freeze(_))
            && !self.tolerance().allows(value, place.in_step);
        if let Type::Pointer(space) = body.ty(value) {
            let pointer = body.target().pointer(*space);
            // A `swifterror` value may only be accessed or passed on, so it has no address to compare.
            if !pointer.integral || body.get(value).is_pinned() {
                return Err(TooCostly::NoInstructions);
            }
            step = self.push(Step::Cast(CastOp::PointerToInt, step, pointer.index_width));
        }
        if is_frozen {
            self.clamp(step, self.analysis.range(self.analysis.unknown(value)))
        } else {
            Ok(step)
        }
    }

    /// Folding has relied on an unknown's range, which frozen poison need not be in. For an `%n`
    /// with `range(i8 1, 10)`, `umax(%n, 1)` has become `%n`, and `freeze %n` may be zero.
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
                step = self.choose(Predicate::Ule, [above, span, step, fallback]);
                known = narrower;
            }
        }
        Ok(step)
    }

    fn emit(&mut self, expr: Expr<'db>, base: Option<ValueId>, place: InsertPoint) -> Planned {
        let analysis = self.analysis;
        let node = analysis.node(expr);
        let is_polynomial = matches!(node.kind, Kind::Sum(..) | Kind::Recurrence(..));
        if is_polynomial
            && node.depth <= place.depth
            && let Some((part, factor, rest)) = self.reuse_part(expr, base, place)
        {
            let part = self.scaled(part, factor);
            return self.add_rest(part, rest, base, place);
        }
        match (&node.kind, base) {
            (Kind::Recurrence(id, operands), _) => self.counter(*id, operands, base, place),
            (_, Some(base)) => self.offset_from(base, expr, place),
            (Kind::Sum(constant, terms), _) => self.sum(*constant, terms, place),
            (Kind::Apply(function, operands), _) => {
                self.function(*function, operands, node.width, place)
            }
            (Kind::Constant(_) | Kind::Unknown(_), _) => self.integer(expr, place),
        }
    }

    /// `expr` as the pointer `base` plus an offset.
    fn offset_from(&mut self, base: ValueId, expr: Expr<'db>, place: InsertPoint) -> Planned {
        let start = self.leaf(base, place);
        let offset = self.analysis.subtract(expr, self.analysis.evolution(base).expr);
        self.add_rest(start, offset, Some(base), place)
    }

    /// `first + rest`. If there is a base, `first` is a pointer.
    fn add_rest(
        &mut self,
        first: StepId,
        rest: Expr<'db>,
        base: Option<ValueId>,
        place: InsertPoint,
    ) -> Planned {
        if self.analysis.as_constant(rest).is_some_and(Int::is_zero) {
            return Ok(first);
        }
        let rest = self.integer(rest, place)?;
        Ok(self.add(first, rest, base))
    }

    fn add(&mut self, first: StepId, second: StepId, base: Option<ValueId>) -> StepId {
        self.push(match base {
            Some(_) => Step::Offset(first, second),
            None => Step::Binary(BinaryOp::Add, first, second),
        })
    }

    fn counter(
        &mut self,
        id: LoopId,
        operands: &[Expr<'db>],
        base: Option<ValueId>,
        place: InsertPoint,
    ) -> Planned {
        let analysis = self.analysis;
        let depth = analysis.flow.loops[id].depth - 1;
        // A base that changes inside the loop cannot start a phi of it.
        if let Some(base) = base.filter(|&base| analysis.flow.is_inside(base, id)) {
            return self.offset_from(base, analysis.recurrence(id, operands), place);
        }
        let start = self.expand(operands[0], base, InsertPoint { depth, ..place })?;
        let in_step = place.in_step || id == self.request.before;
        let step =
            self.integer(analysis.recurrence(id, &operands[1..]), InsertPoint { depth, in_step })?;
        Ok(self.push(Step::Counter(id, start, step)))
    }

    fn scaled(&mut self, step: StepId, factor: Int) -> StepId {
        match factor.exact_log2() {
            Some(0) => step,
            Some(bits) => self.binary(BinaryOp::Shl, step, Int::new(factor.width(), bits.into())),
            None => self.binary(BinaryOp::Mul, step, factor),
        }
    }

    fn sum(&mut self, constant: Int, terms: &[Term<'db>], place: InsertPoint) -> Planned {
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
            let is_multiple = terms.len() > 1 && !factor.is_one();
            let reused = if is_multiple { self.reuse(whole, None, place) } else { None };
            let part = match reused {
                Some(part) => part,
                None => self.integer(term.expr, place).map(|part| self.scaled(part, factor))?,
            };
            if position == 0 && subtracts {
                let minuend = constant.take().unwrap_or(Int::zero(factor.width()));
                total = Some(self.push(Step::Constant(minuend)));
            }
            let op = if subtracts { BinaryOp::Sub } else { BinaryOp::Add };
            total = Some(total.map_or(part, |total| self.push(Step::Binary(op, total, part))));
        }
        let total = total.expect("a sum has terms");
        Ok(constant.map_or(total, |constant| self.binary(BinaryOp::Add, total, constant)))
    }
}
