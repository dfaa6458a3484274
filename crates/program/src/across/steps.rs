//! The steps that one function takes, and what callers read of each.

use std::sync::Arc;

use chrec_ir::{Body, FunctionFlags, Name, RuntimeFunction, Symbols, Type, Value};
use chrec_transform::across::{
    Caller, InlineCost, ModulePasses, Outline, inline_cost, is_promising, max_candidate_size,
};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::entity::{Entity, interface};
use super::globals::sole_caller;
use super::rounds::{Journal, Rounds, Tier};
use crate::guard::charge_to;
use crate::trail::condensed;
use crate::{Definition, Optimized, Retention};

/// The height of a function from which calls lead this deep, or into a recursion.
pub(super) const MAX_HEIGHT: u8 = 20;
/// How many functions are searched for a call that leads back.
const MAX_SEARCHED: usize = 32;

/// A function between two steps.
#[derive(Clone, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Draft {
    pub(crate) function: Optimized,
    pub(super) outline: Arc<Outline>,
}

/// A function as it is inlined. An edit that changes only how it came to be leaves this as it is.
#[derive(PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct CalleeCode {
    pub(super) body: Arc<Body>,
    pub(super) symbols: Arc<Symbols>,
    pub(super) outline: Arc<Outline>,
}

/// All that is read of a callee to judge a call.
#[derive(PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct CalleeCost {
    pub(super) cost: InlineCost,
    pub(super) personality: Option<Personality>,
}

/// How a function takes part in unwinding.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Personality {
    /// A routine that is no plain global gets the empty name.
    pub(super) routine: Name,
    /// The type that it lands and resumes with, if it does either.
    pub(super) exception: Option<Type>,
    /// Whether it has a pad with a clause, and one without.
    catches: bool,
    cleans_up: bool,
}

/// Under the JIT's own personality, a thread's exit passes over a pad that has a clause, and with
/// that over its whole frame. It runs the other pads.
impl Personality {
    fn is_the_jits(&self) -> bool {
        self.routine == RuntimeFunction::Personality.keyword()
    }

    /// Whether the function may unwind although its pads catch everything.
    pub(super) fn is_passed_over(&self) -> bool {
        self.is_the_jits() && self.catches
    }

    /// Whether inlining the function at an `invoke` with this pad would hide a clean-up. The merged
    /// pad has the clauses of both.
    pub(super) fn hides_cleanup_with(&self, pad: Value<'_>) -> bool {
        self.is_the_jits() && if pad.operands.is_empty() { self.catches } else { self.cleans_up }
    }
}

fn work_on<'db, T>(
    db: &'db dyn Database,
    entity: Entity<'db>,
    work: impl FnOnce(&Definition<'db>) -> Option<T>,
) -> Option<T> {
    charge_to(db, entity.item(db)?, || work(&entity.definition(db)?))
}

/// The function after the passes that come before any import.
#[salsa::tracked(returns(as_ref))]
pub(super) fn local<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Draft> {
    work_on(db, entity, |definition| {
        let mut draft = Rounds::local(entity, definition, None);
        // Otherwise the passes' own results hold each edit anyway.
        if definition.retention != Retention::Everything {
            draft.function.trail = condensed(&draft.function.trail, &definition.source);
        }
        Some(draft)
    })
}

/// The size of a *candidate*: a function that is small enough to be inlined at many calls. It is zero
/// for one that must be. Rounding lets most edits leave it as it is.
#[salsa::tracked(returns(copy))]
fn candidate_size<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<u32> {
    let build = entity.build(db);
    let header = &interface(db, entity).filter(|own| own.secrecy.is_none())?.signature.function;
    let is_forced = header.has(FunctionFlags::ALWAYS_INLINE);
    let pass = if is_forced { ModulePasses::ALWAYS_INLINE } else { ModulePasses::INLINE };
    if !build.has(db, pass) || header.has(FunctionFlags::NO_INLINE) {
        return None;
    }
    let size =
        if is_forced { local(db, entity).map(|_| 0)? } else { local(db, entity)?.outline.size };
    (size <= max_candidate_size(build.options(db).inline_budget, header)).then_some(size / 4 * 4)
}

/// The candidates that a candidate is likely to inline. Leaving out the others, such as those that
/// report errors, breaks most cycles of calls.
#[salsa::tracked(returns(as_ref))]
fn candidate_callees<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Vec<Entity<'db>>> {
    candidate_size(db, entity)?;
    let (build, Draft { function, outline }) = (entity.build(db), local(db, entity)?);
    let (budget, mut callees) = (build.options(db).inline_budget, Vec::new());
    let mut seen = FxHashSet::default();
    for site in &outline.calls {
        if let Some(callee) = interface(db, build.entity(db, &function.symbols[site.callee]))
            && let Some(size) = candidate_size(db, callee.function)
            && is_promising(budget, site, &callee.signature.function, size)
            && seen.insert(callee.function)
        {
            callees.push(callee.function);
        }
    }
    Some(callees)
}

/// How deep the calls among candidates go from this one, if it is a candidate. Below
/// [`MAX_HEIGHT`], this shows that none of the likely ones leads back.
#[salsa::tracked(returns(copy))]
pub(super) fn height<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<u8> {
    Some(greatest_depth(db, candidate_callees(db, entity)?, MAX_HEIGHT))
}

/// Whether a candidate has several calls that may lead back to it, or very deep. Each round of
/// inlining such functions would multiply the calls, and remove none for good.
#[salsa::tracked(returns(copy))]
pub(super) fn is_branching_recursion<'db>(db: &'db dyn Database, entity: Entity<'db>) -> bool {
    let Some(Draft { function, outline }) =
        candidate_callees(db, entity).and_then(|_| local(db, entity))
    else {
        return false;
    };
    let is_deep = |symbol| {
        interface(db, entity.build(db).entity(db, &function.symbols[symbol]))
            .is_some_and(|callee| height(db, callee.function) == Some(MAX_HEIGHT))
    };
    outline.calls.iter().filter(|site| is_deep(site.callee)).count() > 1
}

/// Whether the direct calls of a function lead back to it, by way of those nearest to it.
#[salsa::tracked(returns(copy))]
pub(super) fn is_recursive<'db>(db: &'db dyn Database, entity: Entity<'db>) -> bool {
    let (build, mut reached, mut searched) = (entity.build(db), vec![entity], 0);
    while let Some(&caller) = reached.get(searched) {
        searched += 1;
        let Some(Draft { function, outline }) = local(db, caller) else { continue };
        let names = outline.calls.iter().map(|site| &function.symbols[site.callee]);
        for callee in names.filter_map(|name| interface(db, build.entity(db, name))) {
            if callee.function == entity {
                return true;
            }
            if reached.len() < MAX_SEARCHED && !reached.contains(&callee.function) {
                reached.push(callee.function);
            }
        }
    }
    false
}

/// The height of a candidate, or `limit` if that is less. The limit falls, so this is no cycle.
#[salsa::tracked(returns(copy))]
fn height_up_to<'db>(db: &'db dyn Database, entity: Entity<'db>, limit: u8) -> u8 {
    candidate_callees(db, entity).map_or(0, |callees| greatest_depth(db, callees, limit))
}

fn greatest_depth<'db>(db: &'db dyn Database, callees: &[Entity<'db>], limit: u8) -> u8 {
    let mut greatest = 0;
    for &callee in callees {
        if greatest == limit {
            break;
        }
        greatest = greatest.max(match candidate_callees(db, callee) {
            None => 0,
            Some(further) if further.is_empty() => 1,
            Some(_) => 1 + height_up_to(db, callee, limit - 1),
        });
    }
    greatest
}

/// A candidate with the candidates below it inlined. Any other function is left for [`finished`],
/// so that its code is cleaned up once and not twice.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn simplified<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Draft> {
    let draft = local(db, entity)?.clone();
    match height(db, entity) {
        Some(height) => work_on(db, entity, |definition| {
            Some(Rounds::run(entity, definition, draft, Tier::Bottom { height }, None))
        }),
        None => Some(draft),
    }
}

#[salsa::tracked(returns(as_ref))]
pub(super) fn callee_code<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<CalleeCode> {
    let Draft { function, outline } = simplified(db, entity)?.clone();
    Some(CalleeCode { body: function.body, symbols: function.symbols, outline })
}

#[salsa::tracked(returns(as_ref))]
pub(super) fn callee_cost<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<CalleeCost> {
    let (build, CalleeCode { body, symbols, outline }) =
        (entity.build(db), callee_code(db, entity)?);
    let personality = personality(body, symbols);
    let header = Arc::clone(body.header());
    if outline.calls.iter().any(|site| symbols[site.callee] == *entity.name(db)) {
        return Some(CalleeCost {
            cost: InlineCost::impossible(header, "it calls itself"),
            personality,
        });
    }
    let measure = || {
        charge_to(db, entity.item(db).expect("it has code"), || {
            build.retention(db).with_code(db, body, |db, code| inline_cost(db, code).clone())
        })
    };
    if body.has_attribute(FunctionFlags::ALWAYS_INLINE) {
        return Some(CalleeCost { cost: measure(), personality });
    }
    let may_be_last_use = sole_caller(db, entity).is_some();
    let cost = match height(db, entity) {
        None if !may_be_last_use => InlineCost::impossible(header, "it is too large"),
        _ => measure().blurred_above(Caller::greatest_budget(
            build.options(db).inline_budget,
            may_be_last_use,
        )),
    };
    Some(CalleeCost { cost, personality })
}

pub(super) fn personality(body: &Body, symbols: &Symbols) -> Option<Personality> {
    let symbol = body.get(body.roots().personality?).symbol();
    let starts = body.blocks().map(|block| body.get(body.first_non_phi(block)));
    let pads: Vec<Value<'_>> = starts.filter(|start| start.op.is_landing_pad()).collect();
    Some(Personality {
        routine: symbol.map_or(Name::default(), |symbol| symbol.name(symbols).clone()),
        exception: body.exception_types().next().map(|(_, ty)| ty.clone()),
        catches: pads.iter().any(|pad| !pad.operands.is_empty()),
        cleans_up: pads.iter().any(|pad| pad.operands.is_empty()),
    })
}

/// The function with all that it takes from others, as the late passes get it.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn finished<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Optimized> {
    finish(db, entity)
}

/// As [`finished`], but the result is the caller's to drop.
pub(crate) fn finish<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Optimized> {
    let (draft, is_clean) = (simplified(db, entity)?.clone(), height(db, entity).is_some());
    work_on(db, entity, |definition| {
        Some(Rounds::run(entity, definition, draft, Tier::Top { is_clean }, None).function)
    })
}

/// Takes all three steps again, to keep a journal of them.
pub(crate) fn replay<'db>(
    entity: Entity<'db>,
    definition: &Definition<'db>,
    journal: &mut Journal,
) -> Optimized {
    let height = height(definition.db, entity);
    let mut draft = Rounds::local(entity, definition, Some(journal));
    if let Some(height) = height {
        draft = Rounds::run(entity, definition, draft, Tier::Bottom { height }, Some(journal));
    }
    Rounds::run(entity, definition, draft, Tier::Top { is_clean: height.is_some() }, Some(journal))
        .function
}
