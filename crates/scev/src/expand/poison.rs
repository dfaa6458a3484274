//! Which values a plan may use without adding poison.
//!
//! Being equal to an expression is not enough: a value may be poison where the expression is not,
//! through its own flags or through any of its operands.
//!
//! ```llvm
//! %sum = add nsw i32 %n, 1    ; Is `n + 1`, but is poison at the greatest `%n` unless `nsw` goes.
//! %zero = mul i32 %m, 0
//! %same = add i32 %n, %zero   ; Is `n`, but is poison whenever `%m` is.
//! ```

use chrec_analysis::{Code, LoopId};
use chrec_ir::{BinaryOp, CastOp, Effects, Flags, Op, Value, ValueId};
use rustc_hash::FxHashSet;
use salsa::Database;
use smallvec::SmallVec;

use super::Request;
use crate::Analysis;

/// How many values one walk may visit, and how many dominators are searched for branches.
const MAX_VISITED: usize = 96;
const MAX_BLOCKS: usize = 24;
/// How far into a loop its first branch is sought. Every request looks for it anew.
const MAX_BEFORE_BRANCH: usize = 512;

type ValueSet = FxHashSet<ValueId>;

/// The values that cannot be poison in the loop's preheader, since a branch or a division on the
/// way there has used them.
#[salsa::tracked]
fn never_poison<'db>(db: &'db dyn Database, code: Code<'db>, id: LoopId) -> ValueSet {
    let analysis = Analysis::new(db, code);
    let flow = analysis.flow;
    let body = analysis.body();
    let mut roots = Vec::new();
    let above = flow.dominators.ancestors(flow.loops[id].header).skip(1).take(MAX_BLOCKS);
    for block in above.chain([body.entry()]) {
        if flow.loops.innermost(block).is_some_and(|other| !flow.loops.encloses(other, id)) {
            continue;
        }
        for value in body.instructions(block).rev().take(MAX_VISITED) {
            roots.extend(body.get(value).poison_trapping_operands());
        }
    }
    let mut values = ValueSet::default();
    for root in roots {
        add_sources(analysis, root, &mut values, |_, _| &[]);
    }
    // By induction, an outer counter is never poison if its start is not, and its loop branches on
    // each next value.
    let around: Vec<LoopId> =
        flow.loops.ancestors(flow.loops[id].parent).take(MAX_BLOCKS).collect();
    for &outer in around.iter().rev() {
        let mut tested = ValueSet::default();
        for condition in analysis.back_edge_conditions(outer) {
            for side in condition.values() {
                add_sources(analysis, side, &mut tested, |_, _| &[]);
            }
        }
        for phi in body.phis(flow.loops[outer].header) {
            if let Some((start, next)) = analysis.start_and_next(phi, outer)
                && tested.contains(&next)
                && (values.contains(&start) || body.get(start).is_well_defined())
            {
                values.insert(phi);
            }
        }
    }
    values
}

/// Adds `root` and the values whose poison would make it poison. For a header phi, `through_phi`
/// says which those are.
fn add_sources<'db>(
    analysis: Analysis<'db>,
    root: ValueId,
    values: &mut ValueSet,
    through_phi: impl Fn(ValueId, LoopId) -> &'db [ValueId],
) {
    let limit = values.len() + MAX_VISITED;
    let mut pending = SmallVec::<[ValueId; 16]>::from_slice(&[root]);
    while let Some(value) = pending.pop() {
        let data = analysis.body().get(value);
        if data.is_well_defined() && data.operands.is_empty()
            || values.len() >= limit
            || !values.insert(value)
        {
            continue;
        }
        pending.extend_from_slice(match data.op {
            Op::Phi if data.operands.iter().all(|&other| other == data.operands[0]) => {
                &data.operands[..1]
            }
            Op::Phi => data
                .block
                .and_then(|block| analysis.flow.loops.with_header(block))
                .map_or(&[], |id| through_phi(value, id)),
            _ => data.poison_propagating_operands(),
        });
    }
}

/// Whether the expression of some user rests on a value's no-wrap flags. That of
/// `sext (add nsw a, b)` is `sext(a) + sext(b)`, which it would no longer equal without the flag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WrapFlags {
    Unused,
    ReliedOn,
}

/// On what terms an existing value can be reused.
pub(super) struct SafeReuse {
    /// The instructions whose poison-generating flags must go.
    pub(super) drops: Vec<ValueId>,
    /// Whether the value is then never poison, and not merely poison only where the result may be.
    pub(super) is_never_poison: bool,
}

/// Which poison one request tolerates.
pub(super) struct PoisonTolerance<'db> {
    analysis: Analysis<'db>,
    never: &'db ValueSet,
    /// Values that are poison only when the result may be.
    tolerated: ValueSet,
    /// Values whose poison may enter the step of the loop's own new counter, as it enters the old
    /// one's.
    tolerated_in_steps: ValueSet,
    /// Values that the loop's first branch uses, if that is sure to be reached.
    tested_at_once: ValueSet,
}

impl<'db> PoisonTolerance<'db> {
    pub(super) fn new(analysis: Analysis<'db>, request: &Request<'db>) -> Self {
        let (body, id) = (analysis.body(), request.before);
        let start_of = |phi: ValueId, around: LoopId| -> &'db [ValueId] {
            let phi = body.get(phi);
            match phi.targets.iter().position(|&from| !analysis.flow.loops.contains(around, from)) {
                Some(position) if phi.operands.len() == 2 => &phi.operands[position..=position],
                _ => &[],
            }
        };
        let on_first_iteration =
            |phi, around| if around == id { start_of(phi, around) } else { &[] };
        let common = |through_phi: &dyn Fn(ValueId, LoopId) -> &'db [ValueId]| {
            let sources = request.replaces.iter().map(|&value| {
                let mut sources = ValueSet::default();
                add_sources(analysis, value, &mut sources, through_phi);
                sources
            });
            sources.reduce(|all, next| &all & &next).unwrap_or_default()
        };
        // A counter that is only ever added to is poison on every iteration if its start is.
        let mut tolerated = common(&|phi, around| {
            if analysis.is_chained(phi, around) { start_of(phi, around) } else { &[] }
        });
        let tolerated_in_steps = if analysis.is_invariant(request.expr, id) {
            ValueSet::default()
        } else {
            common(&|phi, around| {
                if !analysis.is_chained(phi, around) {
                    &[]
                } else if around == id {
                    body.get(phi).operands
                } else {
                    start_of(phi, around)
                }
            })
        };
        let mut tested = ValueSet::default();
        for &condition in &request.conditions {
            add_sources(analysis, condition, &mut tested, on_first_iteration);
        }
        tolerated.extend(&tested);
        if !matches!(request.conditions[..], [only] if is_first_branch(analysis, id, only)) {
            tested.clear();
        }
        PoisonTolerance {
            analysis,
            never: never_poison(analysis.db, analysis.scope.code, id),
            tolerated,
            tolerated_in_steps,
            tested_at_once: tested,
        }
    }

    pub(super) fn is_never_poison(&self, value: ValueId) -> bool {
        self.analysis.body().get(value).is_well_defined()
            || self.never.contains(&value)
            || self.tested_at_once.contains(&value)
    }

    /// Whether the plan may use `value` as it is.
    pub(super) fn allows(&self, value: ValueId, in_step: bool) -> bool {
        self.is_never_poison(value)
            || self.tolerated.contains(&value)
            || in_step && self.tolerated_in_steps.contains(&value)
    }

    /// What it takes for `candidate` to be allowed. `None` if dropping flags is not enough, or
    /// would change what it is.
    pub(super) fn safe_reuse(&self, candidate: ValueId, in_step: bool) -> Option<SafeReuse> {
        let mut reuse = SafeReuse { drops: Vec::new(), is_never_poison: true };
        let mut seen = Vec::new();
        let mut pending = vec![(candidate, WrapFlags::Unused)];
        while let Some(entry @ (value, wrap_flags)) = pending.pop() {
            if self.allows(value, in_step) {
                reuse.is_never_poison &= self.is_never_poison(value);
                continue;
            }
            if seen.contains(&entry) {
                continue;
            }
            seen.push(entry);
            let data = self.analysis.body().get(value);
            if seen.len() > MAX_VISITED || data.creates_poison_without_flags() {
                return None;
            }
            let of_operands = wrap_flags.max(self.use_of_operand_flags(data)?);
            if data.flags.intersects(Flags::POISON_GENERATING) {
                if data.is_constant() || self.needs_flags(value, wrap_flags) {
                    return None;
                }
                reuse.drops.push(value);
            }
            pending.extend(data.operands.iter().map(|&operand| (operand, of_operands)));
        }
        Some(reuse)
    }

    /// Whether the expression of an instruction may rest on its operands' flags. `None` for one
    /// that is not looked through.
    fn use_of_operand_flags(&self, data: Value<'_>) -> Option<WrapFlags> {
        use BinaryOp::*;
        let analysis = self.analysis;
        let is_extended = |&index: &ValueId| {
            let index = analysis.body().get(index);
            !index.is_constant() && analysis.width_of(index.ty) != analysis.width_of(data.ty)
        };
        Some(match data.op {
            Op::Binary(Add | Sub | Mul | Shl | UDiv | URem | LShr) | Op::Cast(CastOp::Trunc) => {
                WrapFlags::Unused
            }
            Op::Compare(_) | Op::Select | Op::Intrinsic(_) => WrapFlags::Unused,
            Op::Gep if !data.operands[1..].iter().any(is_extended) => WrapFlags::Unused,
            Op::Binary(_) | Op::Gep => WrapFlags::ReliedOn,
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::PointerToInt | CastOp::Bitcast) => {
                WrapFlags::ReliedOn
            }
            // A counter's flags are worth more than a few instructions.
            Op::Phi if analysis.flow.loops.with_header(data.block?).is_some() => {
                WrapFlags::ReliedOn
            }
            _ => return None,
        })
    }

    /// Whether the candidate might not equal its expression once `value` has lost its flags.
    fn needs_flags(&self, value: ValueId, wrap_flags: WrapFlags) -> bool {
        let analysis = self.analysis;
        let flags = analysis.body().get(value).flags;
        // `disjoint` and `nneg` can decide the value's own expression; `exact` never does.
        flags.contains(Flags::DISJOINT)
            || flags.contains(Flags::NNEG)
                && analysis.node(analysis.evolution(value).expr).has_recurrence
            || wrap_flags == WrapFlags::ReliedOn
                && flags.intersects(Flags::NUW | Flags::NSW | Flags::NUSW | Flags::NNEG)
    }
}

/// Whether entering the loop is sure to lead to a branch on `condition`.
fn is_first_branch(analysis: Analysis<'_>, id: LoopId, condition: ValueId) -> bool {
    let flow = analysis.flow;
    let body = analysis.body();
    if !flow.loops.is_leaf(id) || flow.loops[id].has_irreducible_cycle {
        return false;
    }
    let Some(&(first, _)) = flow.loops[id].exits.first() else { return false };
    let before = flow.loops.blocks(id).iter().take_while(|&&block| block != first).chain([&first]);
    body.get(body.terminator(first)).operands.first() == Some(&condition)
        && flow.loops[id].latches.iter().all(|&latch| flow.dominators.dominates(first, latch))
        && (0..).zip(before.flat_map(|&block| body.instructions(block))).all(|(position, value)| {
            position < MAX_BEFORE_BRANCH && !body.get(value).effects().intersects(Effects::MAY_STOP)
        })
}
