//! `function-attrs`: gathers the skeletons from which a function's effects are solved.

use std::sync::Arc;

use chrec_ir::{Detail, FunctionFlags, Global, Payload, SharedDetail, Signature};
use chrec_lower::symbol_detail;
use chrec_transform::across::{self, Skeleton, Summary, solve};
use salsa::Database;

use super::entity::{Entity, interface};
use super::steps::{callee_code, personality};
use crate::guard::charge_to;

/// How many functions are looked into for one summary. A call of any other may do all that its
/// attributes allow. This bounds how far an edit can spread.
const MAX_FUNCTIONS: usize = 16;

#[derive(PartialEq, Eq, salsa::SalsaValue)]
struct Node<'db> {
    skeleton: Skeleton,
    callees: Vec<Entity<'db>>,
}

/// The skeleton of the code that [`finished`](super::finished) starts from. Passes only take
/// behaviour away, so what is true of that code is true of the code that runs.
#[salsa::tracked(returns(as_ref))]
fn node<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Node<'db>> {
    let (build, own) = (entity.build(db), interface(db, entity)?);
    let is_opaque =
        own.signature.function.has(FunctionFlags::NO_OPTIMIZATION | FunctionFlags::COROUTINE);
    if !own.is_exact || is_opaque || own.function != entity {
        return None;
    }
    let code = callee_code(db, entity)?;
    let read = || {
        build.retention(db).with_code(db, &code.body, |db, code| across::skeleton(db, code).clone())
    };
    let mut skeleton = charge_to(db, entity.item(db)?, read);
    if personality(&code.body, &code.symbols).is_some_and(|own| own.is_passed_over()) {
        skeleton.assume_unwinding();
    }
    let callees =
        skeleton.callees().map(|symbol| build.entity(db, &code.symbols[symbol])).collect();
    Some(Node { skeleton, callees })
}

/// What is inferred of a function. It looks at those nearest to it, and solves any recursion among
/// them here, so the answer is the same whoever asks first.
#[salsa::tracked(returns(as_ref))]
pub(super) fn summary<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Summary> {
    let mut nearest = vec![(entity, node(db, entity)?)];
    let mut functions = Vec::new();
    while let Some(&(_, next)) = nearest.get(functions.len()) {
        let mut position = |&callee: &Entity<'db>| {
            let known = nearest.iter().position(|entry| entry.0 == callee);
            if known.is_some() || nearest.len() == MAX_FUNCTIONS {
                return known;
            }
            nearest.push((callee, node(db, callee)?));
            Some(nearest.len() - 1)
        };
        functions.push((&next.skeleton, next.callees.iter().map(&mut position).collect()));
    }
    Some(solve(&functions))
}

/// The detail of a function's address with its summary added, if that says anything new.
#[salsa::tracked(returns(as_ref))]
pub(super) fn inferred_detail<'db>(
    db: &'db dyn Database,
    entity: Entity<'db>,
) -> Option<SharedDetail> {
    let summary = summary(db, entity)?;
    let declared = symbol_detail(db, entity.build(db).module(db), entity.name(db))?;
    let Payload::Global(global) = &declared.payload else { return None };
    let mut signature = Signature::clone(global.signature.as_deref()?);
    summary.add_to(&mut signature);
    let global = Global { signature: Some(Arc::new(signature)), ..global.clone() };
    let detail = Detail { payload: Payload::Global(global), ..Detail::clone(declared) };
    (detail != **declared).then(|| detail.into())
}
