//! Finds the recurrences that a loop uses, and chooses how each is to be computed.
//!
//! The cost model is that of a machine with base, index and displacement addressing:
//! - Values a constant apart share one register, since a displacement is free.
//! - A stream of addresses gets a pointer of its own, which costs one increment.
//! - Many streams with one step share one index instead, which costs one register more and saves
//!   the other increments.
//! - Beyond the registers that there are, a stream stays as it is.

use chrec_ir::{BinaryOp, CastOp, Int, Op, ValueId};
use chrec_scev::{Analysis, Evolution, Expansion, Expr, Request, Variation};
use rustc_hash::FxHashSet;

use crate::utilities::SimpleLoop;

/// How many registers the counters and their bases may take.
const REGISTERS: usize = 12;
/// From this many streams with one step on, they share an index.
const SHARED_INDEX_STREAMS: usize = 4;
/// How many groups are told apart, and how far a value is followed back to its counter.
const MAX_GROUPS: usize = 64;
const MAX_CHAIN: usize = 32;
/// How many times the usual budget a start and a step may cost, being paid only once.
const BUDGET_FACTOR: u32 = 2;

/// Recurrences that are a constant apart.
pub(super) struct Group<'db> {
    /// Each with its distance from `expr`. In a kept group, the first is a header phi.
    pub(super) members: Vec<(ValueId, Int)>,
    pub(super) expr: Expr<'db>,
    pub(super) base: Option<ValueId>,
    pub(super) form: Form<'db>,
    phis: usize,
    /// Whether a member is more than a phi plus a constant.
    is_costly: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form<'db> {
    Kept,
    Counter(&'db Expansion),
    /// An invariant pointer plus a counter of bytes from zero.
    Indexed {
        start: &'db Expansion,
        index: &'db Expansion,
    },
}

/// The groups that have a counter, old or new.
pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    expansion_budget: u32,
) -> Vec<Group<'db>> {
    let mut groups = gather(analysis, shape);
    let step_of = |group: &Group<'db>| {
        analysis.as_affine(group.expr, shape.id).expect("members are recurrences")
    };
    let streams: Vec<Expr<'db>> = groups
        .iter()
        .filter(|group| group.base.is_some() && group.is_costly)
        .map(|group| step_of(group).1)
        .collect();
    let budget = expansion_budget.saturating_mul(BUDGET_FACTOR);
    let mut registers = groups.iter().filter(|group| group.phis > 0).count();
    for group in groups.iter_mut().filter(|group| group.is_costly || group.phis > 1) {
        let (start, step) = step_of(group);
        if group.phis == 0 && registers >= REGISTERS {
            continue;
        }
        let expand = |expr: Expr<'db>, base: Option<ValueId>| {
            let replaces = group.members.iter().map(|member| member.0).collect();
            let plan = analysis
                .expansion(Request { base, replaces, ..Request::new(expr, shape.id) })
                .ok()?;
            (!plan.divides && plan.cost <= budget).then_some(plan)
        };
        let shares = group.base.is_some()
            && streams.iter().filter(|&&other| other == step).count() >= SHARED_INDEX_STREAMS;
        // A step with undef bits is frozen, and a start with the same bits needs the same plan.
        let index = shares.then(|| expand(analysis.subtract(group.expr, start), None)).flatten();
        let form = match index.filter(|index| !index.freezes()) {
            Some(index) => expand(start, group.base).map(|start| Form::Indexed { start, index }),
            None => expand(group.expr, group.base).map(Form::Counter),
        };
        group.form = form.unwrap_or(Form::Kept);
        registers += usize::from(form.is_some() && group.phis == 0);
    }
    groups.retain(|group| group.form != Form::Kept || group.phis > 0);
    groups
}

/// Each header phi that is a recurrence, as a group that stays as it is.
pub(super) fn counters<'db>(analysis: Analysis<'db>, shape: SimpleLoop) -> Vec<Group<'db>> {
    let counter = |phi: ValueId| {
        let Evolution { expr, base, .. } = (analysis.variations()[phi] == Variation::Phis
            && analysis.width_of(analysis.body().ty(phi)).is_some())
        .then(|| analysis.evolution(phi))?;
        let members = vec![(phi, Int::zero(analysis.width(expr)))];
        analysis.as_affine(expr, shape.id).map(|_| Group {
            members,
            expr,
            base,
            form: Form::Kept,
            phis: 1,
            is_costly: false,
        })
    };
    analysis.body().phis(shape.header).filter_map(counter).take(MAX_GROUPS).collect()
}

fn gather<'db>(analysis: Analysis<'db>, shape: SimpleLoop) -> Vec<Group<'db>> {
    let (flow, body, variations) = (analysis.flow, analysis.body(), analysis.variations());
    let is_affine = |value: ValueId| {
        flow.is_inside(value, shape.id)
            && variations[value] == Variation::Phis
            && analysis.width_of(body.ty(value)).is_some()
            && {
                let evolution = analysis.evolution(value);
                analysis.as_affine(evolution.expr, shape.id).is_some()
                    && evolution.base.is_none_or(|base| !flow.is_inside(base, shape.id))
            }
    };
    let mut seen = FxHashSet::default();
    let mut members: Vec<(ValueId, bool)> =
        body.phis(shape.header).filter(|&phi| is_affine(phi)).map(|phi| (phi, false)).collect();
    if members.is_empty() {
        return Vec::new();
    }
    for user in flow.instructions_of(shape.id) {
        let is_candidate = |&operand: &ValueId| {
            variations[operand] == Variation::Phis
                && flow.is_inside(operand, shape.id)
                && is_costly(analysis, shape, operand)
        };
        for operand in body.get(user).operands.iter().copied().filter(is_candidate) {
            if !seen.contains(&operand) && is_affine(operand) && !is_affine(user) {
                seen.insert(operand);
                members.push((operand, true));
            }
        }
    }
    let mut groups: Vec<Group<'db>> = Vec::new();
    for (value, is_costly) in members {
        let evolution = analysis.evolution(value);
        let offset_in = |group: &Group<'db>| {
            let offset = analysis
                .constant_difference(evolution.expr, group.expr)
                .filter(|_| group.base == evolution.base)?;
            i32::try_from(offset.signed()).is_ok().then_some(offset)
        };
        let found = groups
            .iter()
            .enumerate()
            .find_map(|(position, group)| Some((position, offset_in(group)?)));
        if found.is_none() && groups.len() < MAX_GROUPS {
            groups.push(Group {
                members: Vec::new(),
                expr: evolution.expr,
                base: evolution.base,
                form: Form::Kept,
                phis: 0,
                is_costly: false,
            });
        } else if found.is_none() {
            continue;
        }
        let (position, offset) =
            found.unwrap_or((groups.len() - 1, Int::zero(analysis.width(evolution.expr))));
        let group = &mut groups[position];
        group.members.push((value, offset));
        group.phis += usize::from(!is_costly);
        group.is_costly |= is_costly;
    }
    groups
}

/// Whether a counter of its own would be cheaper than how `value` is computed now: an address
/// with an index in it, or an integer with a multiplication.
fn is_costly(analysis: Analysis<'_>, shape: SimpleLoop, mut value: ValueId) -> bool {
    let body = analysis.body();
    let varies = |operand: &&ValueId| analysis.flow.is_inside(**operand, shape.id);
    for _ in 0..MAX_CHAIN {
        let data = body.get(value);
        match data.op {
            Op::Gep if data.operands[1..].iter().any(|index| varies(&index)) => return true,
            Op::Binary(BinaryOp::Mul) => return true,
            Op::Gep | Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or | BinaryOp::Shl) => {}
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc | CastOp::Bitcast) => {}
            _ => return false,
        }
        let Some(&operand) = data.operands.iter().find(varies) else { return false };
        value = operand;
    }
    false
}
