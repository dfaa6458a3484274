//! Finds the recurrences that a loop uses, and chooses how each is to be computed.
//!
//! The cost model is that of a machine with base, index and displacement addressing:
//! - Values a constant apart share one register, since a displacement is free.
//! - A stream of addresses gets a pointer of its own, which costs one increment.
//! - Many streams with one step share one index instead, which costs one register more and saves
//!   the other increments.
//! - Beyond the registers that there are, a stream stays as it is.

use chrec_ir::{BinaryOp, Body, CastOp, Int, Op, ValueId};
use chrec_scev::{Analysis, Evolution, Expansion, Expr, Request, Variation};
use rustc_hash::FxHashSet;

use crate::utilities::SimpleLoop;

/// How many registers the counters and their bases may take.
const REGISTERS: usize = 12;
/// From this many streams with one step on, they share an index.
const SHARED_INDEX_STREAMS: usize = 4;
/// How many groups are told apart.
const MAX_GROUPS: usize = 64;
/// How far a value is followed back to its counter.
const MAX_CHAIN: usize = 32;
/// How many times the usual budget a start and a step may cost, being paid only once.
const BUDGET_FACTOR: u32 = 2;

/// Recurrences that are a constant apart.
pub(super) struct Group<'db> {
    /// In a kept group, the first is a header phi.
    pub(super) members: Vec<Member>,
    pub(super) expr: Expr<'db>,
    pub(super) base: Option<ValueId>,
    pub(super) form: Form<'db>,
    /// How many of the members are header phis.
    phis: usize,
    /// Whether a member is more than a phi plus a constant.
    is_costly: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) value: ValueId,
    /// Its distance from the group's `expr`.
    pub(super) offset: Int,
}

/// How a group is to be computed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form<'db> {
    /// As it is now.
    Kept,
    /// By a new phi.
    Counter(&'db Expansion),
    /// An invariant pointer plus a counter of bytes from zero.
    Indexed { start: &'db Expansion, index: &'db Expansion },
}

impl<'db> Group<'db> {
    fn new(Evolution { expr, base, .. }: Evolution<'db>) -> Group<'db> {
        Group { members: Vec::new(), expr, base, form: Form::Kept, phis: 0, is_costly: false }
    }

    fn add(&mut self, body: &Body, member: Member) {
        if body.get(member.value).is_phi() {
            self.phis += 1;
        } else {
            self.is_costly = true;
        }
        self.members.push(member);
    }

    pub(super) fn first(&self) -> ValueId {
        self.members[0].value
    }

    pub(super) fn values(&self) -> impl Iterator<Item = ValueId> + '_ {
        self.members.iter().map(|member| member.value)
    }
}

/// The members of the groups that get a new counter.
pub(super) fn replaced_values<'a>(groups: &'a [Group<'_>]) -> impl Iterator<Item = ValueId> + 'a {
    let replaced = groups.iter().filter(|group| group.form != Form::Kept);
    replaced.flat_map(|group| &group.members).map(|member| member.value)
}

/// The groups that have a counter, old or new.
pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    expansion_budget: u32,
) -> Vec<Group<'db>> {
    let mut groups = gather(analysis, shape);
    let step_of = |group: &Group<'db>| {
        let (_, step) = analysis.as_affine(group.expr, shape.id).expect("members are recurrences");
        step
    };
    let streams = groups.iter().filter(|group| group.base.is_some() && group.is_costly);
    let stream_steps: Vec<Expr<'db>> = streams.map(step_of).collect();
    let budget = expansion_budget.saturating_mul(BUDGET_FACTOR);
    let mut registers = groups.iter().filter(|group| group.phis > 0).count();
    for group in groups.iter_mut().filter(|group| group.is_costly || group.phis > 1) {
        let needs_register = group.phis == 0;
        if needs_register && registers >= REGISTERS {
            continue;
        }
        let step = step_of(group);
        let alike = stream_steps.iter().filter(|&&other| other == step).count();
        let shares_index = group.base.is_some() && alike >= SHARED_INDEX_STREAMS;
        if let Some(form) = new_form(analysis, shape, group, shares_index, budget) {
            group.form = form;
            if needs_register {
                registers += 1;
            }
        }
    }
    groups.retain(|group| group.form != Form::Kept || group.phis > 0);
    groups
}

fn new_form<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    group: &Group<'db>,
    shares_index: bool,
    budget: u32,
) -> Option<Form<'db>> {
    let expand = |expr: Expr<'db>, base: Option<ValueId>| {
        let request =
            Request { base, replaces: group.values().collect(), ..Request::new(expr, shape.id) };
        analysis.expansion(request).ok().filter(|plan| !plan.divides && plan.cost <= budget)
    };
    let (start, _) = analysis.as_affine(group.expr, shape.id)?;
    // A step with undef bits is frozen, and a start with the same bits needs the same plan.
    if shares_index
        && let Some(index) = expand(analysis.subtract(group.expr, start), None)
        && !index.freezes()
    {
        return Some(Form::Indexed { start: expand(start, group.base)?, index });
    }
    expand(group.expr, group.base).map(Form::Counter)
}

/// Each header phi that is a recurrence, as a group that stays as it is.
pub(super) fn counters<'db>(analysis: Analysis<'db>, shape: SimpleLoop) -> Vec<Group<'db>> {
    let counter = |phi: ValueId| {
        let mut group = Group::new(recurrence(analysis, shape, phi)?);
        let offset = Int::zero(analysis.width(group.expr));
        group.add(analysis.body(), Member { value: phi, offset });
        Some(group)
    };
    analysis.body().phis(shape.header).filter_map(counter).take(MAX_GROUPS).collect()
}

/// What `value` is, if that is a start plus a fixed step for each iteration of this loop.
fn recurrence<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    value: ValueId,
) -> Option<Evolution<'db>> {
    if analysis.variations()[value] != Variation::Phis
        || analysis.width_of(analysis.body().ty(value)).is_none()
    {
        return None;
    }
    let evolution = analysis.evolution(value);
    analysis.as_affine(evolution.expr, shape.id)?;
    Some(evolution)
}

fn gather<'db>(analysis: Analysis<'db>, shape: SimpleLoop) -> Vec<Group<'db>> {
    let mut groups: Vec<Group<'db>> = Vec::new();
    for value in candidates(analysis, shape) {
        let evolution = analysis.evolution(value);
        // The offset has to fit a displacement.
        let offset_in = |group: &Group<'db>| {
            let offset = analysis.constant_difference(evolution.expr, group.expr)?;
            let fits = group.base == evolution.base && i32::try_from(offset.signed()).is_ok();
            fits.then_some(offset)
        };
        let found = groups.iter_mut().find_map(|group| Some((offset_in(group)?, group)));
        if let Some((offset, group)) = found {
            group.add(analysis.body(), Member { value, offset });
        } else if groups.len() < MAX_GROUPS {
            let mut group = Group::new(evolution);
            let offset = Int::zero(analysis.width(evolution.expr));
            group.add(analysis.body(), Member { value, offset });
            groups.push(group);
        }
    }
    groups
}

/// The header phis that are recurrences, and then the costly recurrences that are ends in themselves:
/// something uses them that is no recurrence.
fn candidates(analysis: Analysis<'_>, shape: SimpleLoop) -> Vec<ValueId> {
    let (flow, body, variations) = (analysis.flow, analysis.body(), analysis.variations());
    let is_recurrence = |value: ValueId| {
        recurrence(analysis, shape, value).is_some_and(|evolution| {
            evolution.base.is_none_or(|base| !flow.is_inside(base, shape.id))
        })
    };
    let mut found: Vec<ValueId> =
        body.phis(shape.header).filter(|&phi| is_recurrence(phi)).collect();
    if found.is_empty() {
        return found;
    }
    let mut seen = FxHashSet::default();
    for user in flow.instructions_of(shape.id) {
        for &operand in body.get(user).operands {
            if variations[operand] == Variation::Phis
                && flow.is_inside(operand, shape.id)
                && is_costly(analysis, shape, operand)
                && !seen.contains(&operand)
                && is_recurrence(operand)
                && !is_recurrence(user)
            {
                seen.insert(operand);
                found.push(operand);
            }
        }
    }
    found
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
