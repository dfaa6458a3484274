//! From an exit's terminator down to the comparisons that decide it.

use std::cell::OnceCell;

use chrec_analysis::{Condition, Junction, LoopId};
use chrec_ir::{BinaryOp, BlockId, Flags, Int, Op, Predicate, Type, Value, ValueId};

use super::{ExitCount, Reason, Unknown};
use crate::{Analysis, Evolution, Expr, Kind, NoWrap, Variation};

/// How far `and` and `or` are taken apart, and how many leaving cases a switch may have.
const MAX_DEPTH: u32 = 5;
const MAX_CASES: usize = 8;

/// Solves one condition: for how many iterations does it let the loop go on?
#[derive(Clone)]
pub(super) struct ExitSolver<'db> {
    pub(super) analysis: Analysis<'db>,
    pub(super) id: LoopId,
    pub(super) block: BlockId,
    /// The value that a failure is blamed on.
    pub(super) subject: ValueId,
    /// Whether nothing else can end the loop by a branch.
    is_only_exit: bool,
    has_no_abnormal_exit: OnceCell<bool>,
}

/// The first iteration on which a condition ends the loop.
#[derive(Clone, Copy)]
pub(super) struct ExitLimit<'db> {
    pub(super) exact: Result<Expr<'db>, Unknown>,
    pub(super) max: Option<u128>,
    pub(super) symbolic_max: Option<Expr<'db>>,
}

impl ExitLimit<'_> {
    pub(super) fn is_never(&self) -> bool {
        self.exact.is_err_and(|unknown| unknown.reason == Reason::NeverTaken)
    }

    /// Adds a bound.
    pub(super) fn at_most(self, max: Option<u128>) -> Self {
        ExitLimit { max: [self.max, max].into_iter().flatten().min(), ..self }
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

impl<'db> ExitSolver<'db> {
    pub(super) fn exit(
        analysis: Analysis<'db>,
        id: LoopId,
        block: BlockId,
        is_only_exit: bool,
    ) -> ExitCount<'db> {
        let subject = analysis.body().terminator(block);
        let solver = ExitSolver {
            analysis,
            id,
            block,
            subject,
            is_only_exit,
            has_no_abnormal_exit: OnceCell::new(),
        };
        let ExitLimit { exact, max, symbolic_max } = solver.terminator();
        let constant =
            |max: u128| analysis.constant(Int::new(if max >> 64 == 0 { 64 } else { 128 }, max));
        ExitCount { block, exact, max, symbolic_max: symbolic_max.or_else(|| max.map(constant)) }
    }

    pub(super) fn unknown(&self, reason: Reason) -> ExitLimit<'db> {
        ExitLimit {
            exact: Err(Unknown { reason, subject: self.subject }),
            max: None,
            symbolic_max: None,
        }
    }

    pub(super) fn exactly(&self, count: Expr<'db>) -> ExitLimit<'db> {
        let range = self.analysis.range(count);
        let count = range.as_single().map_or(count, |only| self.analysis.constant(only));
        let max = Some(range.unsigned.1.unsigned());
        if self.analysis.is_too_large(count) {
            return self.unknown(Reason::TooLarge).at_most(max);
        }
        ExitLimit { exact: Ok(count), max, symbolic_max: Some(count) }
    }

    /// Whether the loop goes on until this condition ends it. Only then does undefined behaviour
    /// on some later iteration rule out anything now:
    ///
    /// ```llvm
    /// call void @may_exit()           ; The program may end here before `%next` wraps,
    /// %next = add nuw i8 %i, 2        ; so the flag does not show that `%n` is even.
    /// %more = icmp ne i8 %next, %n
    /// ```
    pub(super) fn controls_only_exit(&self) -> bool {
        self.is_only_exit
            && *self
                .has_no_abnormal_exit
                .get_or_init(|| self.analysis.has_no_abnormal_exit(self.id))
    }

    /// The solver for a condition that is one of several ways out.
    pub(super) fn among_others(&self) -> Self {
        ExitSolver { is_only_exit: false, ..self.clone() }
    }

    /// Whether this condition has to end the loop in the end.
    pub(super) fn must_exit(&self) -> bool {
        self.controls_only_exit() && self.analysis.must_end(self.id)
    }

    pub(super) fn side(&self, value: ValueId) -> Side<'db> {
        let Evolution { expr, no_wrap, .. } = self.analysis.evolution(value);
        Side { expr, no_wrap, value: Some(value) }
    }

    fn terminator(&self) -> ExitLimit<'db> {
        let flow = self.analysis.flow;
        let data = flow.body.get(self.subject);
        let stays = |target: BlockId| flow.loops.contains(self.id, target);
        let constant = data.operands.first().and_then(|&condition| flow.body.as_int(condition));
        if data.op == Op::Branch
            && constant.is_some_and(|truth| stays(data.targets[usize::from(truth.is_zero())]))
        {
            return self.unknown(Reason::NeverTaken);
        }
        // An exit that some iteration can go round may be missed on the very one that would take
        // it.
        let latches = &flow.loops[self.id].latches;
        if !latches.iter().all(|&latch| flow.dominators.dominates(self.block, latch)) {
            return self.unknown(Reason::Skippable);
        }
        match data.op {
            Op::Branch | Op::Switch if !self.is_usable(data.operands[0]) => {
                self.unknown(Reason::NotABranch)
            }
            Op::Branch => self.condition(data.operands[0], stays(data.targets[0]), MAX_DEPTH),
            Op::Switch => self.switch(data).unwrap_or_else(|| self.unknown(Reason::NotABranch)),
            _ => self.unknown(Reason::NotABranch),
        }
    }

    /// The loop goes on while the value differs from each case that leaves, or while it equals the
    /// one case that stays.
    fn switch(&self, switch: Value<'_>) -> Option<ExitLimit<'db>> {
        let stays = |target: BlockId| self.analysis.flow.loops.contains(self.id, target);
        let default_stays = stays(switch.targets[0]);
        let cases = switch.incoming().skip(1).filter(|&(target, _)| stays(target) != default_stays);
        let cases: Vec<ValueId> = cases.map(|(_, case)| case).collect();
        let (predicate, most) =
            if default_stays { (Predicate::Ne, MAX_CASES) } else { (Predicate::Eq, 1) };
        if cases.len() > most {
            return None;
        }
        let part = if cases.len() == 1 { self.clone() } else { self.among_others() };
        let limit_of = |&case: &ValueId| {
            part.compare(predicate, self.side(switch.operands[0]), self.side(case))
        };
        cases.iter().map(limit_of).reduce(|all, next| self.first_of(all, next))
    }

    fn is_usable(&self, value: ValueId) -> bool {
        self.analysis.is_comparable(self.analysis.body().ty(value))
            && self.analysis.is_in_scope(value, self.block)
    }

    /// For a comparison of data with anything but a counter, the value that the data comes from.
    /// Most exits of real loops are such, and need no expressions to be given up on.
    fn data_behind(&self, condition: ValueId) -> Option<ValueId> {
        let flow = self.analysis.flow;
        let variations = self.analysis.variations();
        let varies = |value: ValueId, how: Variation| {
            variations[value] == how && flow.loop_of(value) == Some(self.id)
        };
        let data = flow.body.get(condition);
        if !matches!(data.op, Op::Compare(_))
            || !varies(condition, Variation::Data)
            || data.operands.iter().any(|&operand| varies(operand, Variation::Phis))
        {
            return None;
        }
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
    fn condition(&self, value: ValueId, stay: bool, depth: u32) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let body = analysis.body();
        let data = body.get(value);
        if let Some(culprit) = self.data_behind(value) {
            return ExitSolver { subject: culprit, ..self.clone() }.unknown(Reason::NoClosedForm);
        }
        let here = ExitSolver {
            subject: if data.is_constant() { self.subject } else { value },
            ..self.clone()
        };
        let transparent = depth > 0 && data.operands.iter().all(|&operand| self.is_usable(operand));
        let limit = if transparent && let Some(junction) = Junction::of(body, value) {
            here.junction(junction, stay, depth - 1)
        } else if transparent && let Some(inner) = body.negated(value) {
            return self.condition(inner, !stay, depth - 1);
        } else if transparent && let Some((inner, same)) = self.wrapped_condition(value) {
            return self.condition(inner, stay == same, depth - 1);
        } else if transparent && let Op::Compare(predicate) = data.op {
            here.comparison(data, if stay { predicate } else { predicate.inverse() })
        } else if !stay && let Some(limit) = here.until_overflow(value) {
            limit
        } else {
            let leaves = analysis.constant(Int::from_bool(!stay));
            here.compare(Predicate::Ne, self.side(value), leaves.into())
        };
        if limit.exact.is_ok() || limit.is_never() {
            return limit;
        }
        here.simulate(value, stay)
            .map_or(limit, |count| self.exactly(analysis.number(32, count.into())))
    }

    /// The loop goes on while the operands of `compare` satisfy `predicate`.
    fn comparison(&self, compare: Value<'_>, predicate: Predicate) -> ExitLimit<'db> {
        let solve = |predicate| {
            self.compare(predicate, self.side(compare.operands[0]), self.side(compare.operands[1]))
        };
        let limit = solve(predicate);
        if limit.exact.is_ok() || !compare.flags.contains(Flags::SAMESIGN) {
            return limit;
        }
        // The two orders differ only where `samesign` makes the test poison.
        let other = solve(predicate.with_sign(!predicate.is_signed()));
        if other.exact.is_ok() { other } else { limit }
    }

    /// The `i1` behind `zext(c) != 0`, as C and `llvm.expect` write a test, and whether the
    /// comparison is true when that is.
    fn wrapped_condition(&self, value: ValueId) -> Option<(ValueId, bool)> {
        let analysis = self.analysis;
        let data = analysis.body().get(value);
        let Op::Compare(predicate @ (Predicate::Eq | Predicate::Ne)) = data.op else { return None };
        if !analysis.body().as_int(data.operands[1])?.is_zero() {
            return None;
        }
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
    ) -> ExitLimit<'db> {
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
                _ if limits.iter().any(ExitLimit::is_never) => self.unknown(Reason::NeverTaken),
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
        let body = self.analysis.body();
        let mut assumed = Vec::new();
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

    fn first_of(&self, one: ExitLimit<'db>, other: ExitLimit<'db>) -> ExitLimit<'db> {
        if one.is_never() || other.is_never() {
            return if one.is_never() { other } else { one };
        }
        let least =
            |counts: [Option<Expr<'db>>; 2]| self.analysis.least(counts.into_iter().flatten());
        let exact = one
            .exact
            .and(other.exact)
            .map(|count| least([one.exact.ok(), Some(count)]).unwrap_or(count));
        ExitLimit {
            exact,
            max: one.max,
            symbolic_max: least([one.symbolic_max, other.symbolic_max]),
        }
        .at_most(other.max)
    }

    /// The loop goes on while a checked operation with a constant does not overflow.
    fn until_overflow(&self, value: ValueId) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let (op, signed, [left, right]) = analysis.checked_member(value, 1)?;
        let by = analysis.body().as_int(right).filter(|by| !by.is_zero())?;
        let (least, greatest) = (Int::least(by.width(), signed), Int::greatest(by.width(), signed));
        let rises = (op != BinaryOp::Sub) != (signed && by.is_negative());
        let last = match op {
            BinaryOp::Add => (if rises { greatest } else { least }) - by,
            BinaryOp::Sub => (if rises { greatest } else { least }) + by,
            _ if signed => return None,
            _ => Int::new(by.width(), greatest.unsigned() / by.unsigned()),
        };
        let predicate = Predicate::short_of(signed, rises, false);
        Some(self.compare(predicate, self.side(left), analysis.constant(last).into()))
    }

    /// Blames the first unknown that changes in the loop, if there is one.
    pub(super) fn no_closed_form(&self, mut expr: Expr<'db>, otherwise: Reason) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let depth = analysis.flow.loops[self.id].depth;
        let has_varying_unknown =
            |&operand: &Expr<'db>| analysis.node(operand).unknown_depth >= depth;
        while let Some(operand) = analysis.kind(expr).operands().find(has_varying_unknown) {
            expr = operand;
        }
        match *analysis.kind(expr) {
            Kind::Unknown(subject) => {
                ExitSolver { subject, ..self.clone() }.unknown(Reason::NoClosedForm)
            }
            _ => self.unknown(otherwise),
        }
    }
}
