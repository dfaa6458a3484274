//! From an exit's terminator down to the comparisons that decide it.

use std::cell::OnceCell;

use chrec_analysis::{Condition, Junction, LoopId};
use chrec_ir::{BinaryOp, BlockId, Flags, Int, Op, Predicate, Type, ValueId};

use super::{ExitCount, Reason, Unknown};
use crate::{Analysis, Evolution, Expr, Kind, NoWrap, Variation};

/// How far `and` and `or` are taken apart, and how many leaving cases a switch may have.
const MAX_DEPTH: u32 = 5;
const MAX_CASES: usize = 8;

/// Solves one condition: for how many iterations does it let the loop go on?
#[derive(Clone)]
pub(super) struct Solver<'db> {
    pub(super) analysis: Analysis<'db>,
    pub(super) id: LoopId,
    pub(super) block: BlockId,
    /// The value that a failure is blamed on.
    pub(super) subject: ValueId,
    /// Whether nothing else can end the loop by a branch.
    is_only_exit: bool,
    runs_through: OnceCell<bool>,
}

/// The first iteration on which a condition ends the loop.
#[derive(Clone, Copy)]
pub(super) struct Limit<'db> {
    pub(super) exact: Result<Expr<'db>, Unknown>,
    pub(super) max: Option<u128>,
    pub(super) symbolic_max: Option<Expr<'db>>,
}

impl Limit<'_> {
    pub(super) fn is_never(&self) -> bool {
        self.exact.is_err_and(|unknown| unknown.reason == Reason::NeverTaken)
    }

    /// Adds a bound.
    pub(super) fn at_most(self, max: Option<u128>) -> Self {
        Limit { max: [self.max, max].into_iter().flatten().min(), ..self }
    }
}

/// One side of a comparison.
#[derive(Clone, Copy)]
pub(super) struct Side<'db> {
    pub(super) expr: Expr<'db>,
    pub(super) no_wrap: NoWrap,
    /// The value that it is, if it is one.
    pub(super) value: Option<ValueId>,
}

impl<'db> From<Expr<'db>> for Side<'db> {
    fn from(expr: Expr<'db>) -> Self {
        Side { expr, no_wrap: NoWrap::empty(), value: None }
    }
}

impl<'db> Solver<'db> {
    pub(super) fn exit(
        analysis: Analysis<'db>,
        id: LoopId,
        block: BlockId,
        is_only_exit: bool,
    ) -> ExitCount<'db> {
        let subject = analysis.body().terminator(block);
        let Limit { exact, max, symbolic_max } =
            Solver { analysis, id, block, subject, is_only_exit, runs_through: OnceCell::new() }
                .terminator();
        let constant = max
            .filter(|_| symbolic_max.is_none())
            .map(|max| analysis.constant(Int::new(if max >> 64 == 0 { 64 } else { 128 }, max)));
        ExitCount { block, exact, max, symbolic_max: symbolic_max.or(constant) }
    }

    pub(super) fn unknown(&self, reason: Reason) -> Limit<'db> {
        Limit {
            exact: Err(Unknown { reason, subject: self.subject }),
            max: None,
            symbolic_max: None,
        }
    }

    pub(super) fn exactly(&self, count: Expr<'db>) -> Limit<'db> {
        let range = self.analysis.range(count);
        let count = range.as_single().map_or(count, |only| self.analysis.constant(only));
        let max = Some(range.unsigned.1.unsigned());
        if self.analysis.is_too_large(count) {
            return self.unknown(Reason::TooLarge).at_most(max);
        }
        Limit { exact: Ok(count), max, symbolic_max: Some(count) }
    }

    /// Whether the loop goes on until this condition ends it. Only then does undefined behaviour
    /// on some later iteration rule out anything now.
    pub(super) fn is_decisive(&self) -> bool {
        self.is_only_exit && *self.runs_through.get_or_init(|| self.analysis.runs_through(self.id))
    }

    /// The solver for a condition that is one of several ways out.
    pub(super) fn among_others(&self) -> Self {
        Solver { is_only_exit: false, ..self.clone() }
    }

    /// Whether this condition has to end the loop in the end.
    pub(super) fn must_fire(&self) -> bool {
        self.is_decisive() && self.analysis.must_end(self.id)
    }

    pub(super) fn side(&self, value: ValueId) -> Side<'db> {
        let Evolution { expr, no_wrap, .. } = self.analysis.evolution(value);
        Side { expr, no_wrap, value: Some(value) }
    }

    fn terminator(&self) -> Limit<'db> {
        let (flow, data) = (self.analysis.flow, self.analysis.body().get(self.subject));
        let stays = |target: BlockId| flow.loops.contains(self.id, target);
        let constant = data.operands.first().and_then(|&condition| flow.body.as_int(condition));
        if data.op == Op::Branch
            && constant.is_some_and(|truth| stays(data.targets[usize::from(truth.is_zero())]))
        {
            return self.unknown(Reason::NeverTaken);
        }
        if !flow.loops[self.id]
            .latches
            .iter()
            .all(|&latch| flow.dominators.dominates(self.block, latch))
        {
            return self.unknown(Reason::Skippable);
        }
        match data.op {
            Op::Branch | Op::Switch if !self.is_usable(data.operands[0]) => {
                self.unknown(Reason::NotABranch)
            }
            Op::Branch => self.condition(data.operands[0], stays(data.targets[0]), MAX_DEPTH),
            Op::Switch => {
                let listed: Vec<ValueId> = data
                    .incoming()
                    .skip(1)
                    .filter(|&(target, _)| stays(target) != stays(data.targets[0]))
                    .map(|entry| entry.1)
                    .collect();
                let (predicate, most) = if stays(data.targets[0]) {
                    (Predicate::Ne, MAX_CASES)
                } else {
                    (Predicate::Eq, 1)
                };
                let part =
                    Solver { is_only_exit: self.is_only_exit && listed.len() == 1, ..self.clone() };
                let cases = listed.iter().map(|&case| {
                    part.compare(predicate, self.side(data.operands[0]), self.side(case))
                });
                let all = (listed.len() <= most)
                    .then(|| cases.reduce(|all, next| self.first_of(all, next)))
                    .flatten();
                all.unwrap_or_else(|| self.unknown(Reason::NotABranch))
            }
            _ => self.unknown(Reason::NotABranch),
        }
    }

    fn is_usable(&self, value: ValueId) -> bool {
        self.analysis.is_comparable(self.analysis.body().ty(value))
            && self.analysis.is_in_scope(value, self.block)
    }

    /// For a comparison of data with anything but a counter, the value that the data comes from.
    /// Most exits of real loops are such, and need no expressions to be given up on.
    fn data_behind(&self, condition: ValueId) -> Option<ValueId> {
        let (flow, variations) = (self.analysis.flow, self.analysis.variations());
        let varies = |value: ValueId, how: Variation| {
            variations[value] == how && flow.loop_of(value) == Some(self.id)
        };
        let is_open = |value: ValueId| {
            flow.body.get(value).is_pure()
                && flow
                    .body
                    .get(value)
                    .operands
                    .iter()
                    .any(|&operand| varies(operand, Variation::Phis))
        };
        let data = flow.body.get(condition);
        (matches!(data.op, Op::Compare(_))
            && varies(condition, Variation::Data)
            && !is_open(condition))
        .then_some(())?;
        let input = |value: &ValueId| {
            let data = flow.body.get(*value);
            let is_plain = matches!(data.op, Op::Compare(_) | Op::Cast(_));
            data.operands
                .iter()
                .copied()
                .find(|&operand| is_plain && varies(operand, Variation::Data))
        };
        std::iter::successors(Some(condition), input).last().filter(|&source| {
            matches!(flow.body.op(source), Op::Load) && flow.body.get(source).range().is_none()
        })
    }

    /// The loop goes on while the `i1` in `value` is `stay`.
    fn condition(&self, value: ValueId, stay: bool, depth: u32) -> Limit<'db> {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let data = body.get(value);
        if let Some(culprit) = self.data_behind(value) {
            return Solver { subject: culprit, ..self.clone() }.unknown(Reason::NoClosedForm);
        }
        let here = Solver {
            subject: if data.is_constant() { self.subject } else { value },
            ..self.clone()
        };
        let transparent = depth > 0 && data.operands.iter().all(|&operand| self.is_usable(operand));
        let limit = if let Some(junction) = Junction::of(body, value).filter(|_| transparent) {
            here.junction(junction, stay, depth - 1)
        } else if let Some(inner) = body.negated(value).filter(|_| transparent) {
            return self.condition(inner, !stay, depth - 1);
        } else if let Some((inner, same)) =
            transparent.then(|| self.wrapped_condition(value)).flatten()
        {
            return self.condition(inner, stay == same, depth - 1);
        } else if let (Op::Compare(predicate), true) = (data.op, transparent) {
            let predicate = if stay { predicate } else { predicate.inverse() };
            let solve = |predicate| {
                here.compare(predicate, self.side(data.operands[0]), self.side(data.operands[1]))
            };
            let limit = solve(predicate);
            let either_sign = data.flags.contains(Flags::SAMESIGN) && limit.exact.is_err();
            either_sign
                .then(|| solve(predicate.with_sign(!predicate.is_signed())))
                .filter(|other| other.exact.is_ok())
                .unwrap_or(limit)
        } else if let Some(limit) = (!stay).then(|| here.until_overflow(value)).flatten() {
            limit
        } else {
            here.compare(
                Predicate::Ne,
                self.side(value),
                analysis.constant(Int::from_bool(!stay)).into(),
            )
        };
        if limit.exact.is_ok() || limit.is_never() {
            return limit;
        }
        here.simulate(value, stay)
            .map_or(limit, |count| self.exactly(analysis.number(32, count.into())))
    }

    /// The `i1` behind `zext(c) != 0`, as C and `llvm.expect` write a test, and whether the
    /// comparison is true when that is.
    fn wrapped_condition(&self, value: ValueId) -> Option<(ValueId, bool)> {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        let Op::Compare(predicate @ (Predicate::Eq | Predicate::Ne)) = data.op else { return None };
        analysis.body().as_int(data.operands[1]).filter(|right| right.is_zero())?;
        let (inner, _) = analysis.as_extension(analysis.evolution(data.operands[0]).expr)?;
        match *analysis.kind(inner) {
            Kind::Unknown(inner) if *analysis.body().ty(inner) == Type::BOOL => {
                Some((inner, predicate == Predicate::Ne))
            }
            _ => None,
        }
    }

    fn junction(
        &self,
        Junction { is_and, left, right, short_circuits }: Junction,
        stay: bool,
        depth: u32,
    ) -> Limit<'db> {
        let part = self.among_others();
        let limits = [left, right].map(|side| part.condition(side, stay, depth));
        if is_and != stay {
            // The exit needs both. A part that is a constant leaves it to the other.
            let body = self.analysis.body();
            let is_neutral =
                |side: ValueId| body.as_int(side).is_some_and(|truth| truth.is_one() != stay);
            return match limits.map(|limit| limit.exact) {
                _ if is_neutral(left) => limits[1],
                _ if is_neutral(right) => limits[0],
                _ if limits.iter().any(Limit::is_never) => self.unknown(Reason::NeverTaken),
                [Ok(one), Ok(other)] if one == other && !short_circuits => limits[0],
                _ => self.unknown(Reason::NeedsBoth),
            };
        }
        if limits[0].exact.is_ok() && limits[1].exact.is_err() && self.implies(left, right, stay) {
            return limits[0];
        }
        self.first_of(limits[0], limits[1])
    }

    /// Whether `right` is `truth` whenever `left` is.
    fn implies(&self, left: ValueId, right: ValueId, truth: bool) -> bool {
        let (body, mut assumed) = (self.analysis.body(), Vec::new());
        let Op::Compare(predicate) = body.op(right) else { return false };
        Condition::split(body, left, truth, &mut |condition| assumed.push(condition));
        assumed.retain(|condition| condition.values().all(|side| self.is_usable(side)));
        let operands = [body.get(right).operands[0], body.get(right).operands[1]];
        self.analysis.proves_assuming(
            if truth { predicate } else { predicate.inverse() },
            operands,
            self.block,
            &assumed,
        )
    }

    fn first_of(&self, one: Limit<'db>, other: Limit<'db>) -> Limit<'db> {
        if one.is_never() || other.is_never() {
            return if one.is_never() { other } else { one };
        }
        let least =
            |counts: [Option<Expr<'db>>; 2]| self.analysis.least(counts.into_iter().flatten());
        let exact = one
            .exact
            .and(other.exact)
            .map(|count| least([one.exact.ok(), Some(count)]).unwrap_or(count));
        Limit { exact, max: one.max, symbolic_max: least([one.symbolic_max, other.symbolic_max]) }
            .at_most(other.max)
    }

    /// The loop goes on while a checked operation with a constant does not overflow.
    fn until_overflow(&self, value: ValueId) -> Option<Limit<'db>> {
        let analysis = self.analysis;
        let (op, signed, [left, right]) = analysis.checked_member(value, 1)?;
        let by = analysis.body().as_int(right).filter(|by| !by.is_zero())?;
        let (least, greatest) = (Int::least(by.width(), signed), Int::greatest(by.width(), signed));
        let rises = (op == BinaryOp::Add) != (signed && by.is_negative());
        let last = match op {
            BinaryOp::Add => (if rises { greatest } else { least }) - by,
            BinaryOp::Sub => (if rises { greatest } else { least }) + by,
            _ if signed => return None,
            _ => {
                return Some(
                    self.compare(
                        Predicate::Ule,
                        self.side(left),
                        analysis
                            .constant(Int::new(by.width(), greatest.unsigned() / by.unsigned()))
                            .into(),
                    ),
                );
            }
        };

        Some(self.compare(
            Predicate::short_of(signed, rises, false),
            self.side(left),
            analysis.constant(last).into(),
        ))
    }

    /// Blames the first unknown that changes in the loop, if there is one.
    pub(super) fn no_closed_form(&self, mut expr: Expr<'db>, otherwise: Reason) -> Limit<'db> {
        let (analysis, depth) = (self.analysis, self.analysis.flow.loops[self.id].depth);
        loop {
            match analysis.kind(expr) {
                Kind::Unknown(value) => {
                    return Solver { subject: *value, ..self.clone() }
                        .unknown(Reason::NoClosedForm);
                }
                kind => match kind
                    .operands()
                    .find(|&operand| analysis.node(operand).unknown_depth >= depth)
                {
                    Some(operand) => expr = operand,
                    None => return self.unknown(otherwise),
                },
            }
        }
    }
}
