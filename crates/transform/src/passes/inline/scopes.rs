//! Keeps what `noalias` parameters promise, as alias scopes on the inlined accesses.
//!
//! The promise holds for one call. So each copy has scopes of its own, declared where the call was.

use chrec_analysis::{Aliasing, Code, Location, aliasing, flow};
use chrec_ir::{
    AttributeFlags, Body, Effects, Instruction, Intrinsic, Op, Position, Scope, Scopes, Type,
    Value, ValueId,
};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::Inliner;

/// How many parameters of one callee get a scope.
const MAX_PARAMETERS: usize = 8;
/// An access that speaks of this many scopes gets no more.
const MAX_SCOPES: usize = 32;

pub(super) fn add_scopes(
    db: &dyn Database,
    callee: Code<'_>,
    inliner: &mut Inliner<'_>,
    start: Position,
) {
    let mut declared = undeclared_scopes(inliner);
    declared.extend(scopes_for_parameters(db, callee, inliner));
    for scope in declared {
        let declaration =
            Instruction::new(Op::Intrinsic(Intrinsic::ScopeDeclaration), Type::Void, &[])
                .with_detail(|detail| {
                    detail.metadata.scopes =
                        Some(Scopes { inside: vec![scope], apart: Vec::new() }.into())
                });
        inliner.editor.insert(start, declaration, inliner.editor.derived(inliner.call, "scope"));
    }
}

/// The copies of the scopes that last as long as the callee runs, since it declares them nowhere.
fn undeclared_scopes(inliner: &Inliner<'_>) -> Vec<Scope> {
    if inliner.callee.header().scope_count == 0 {
        return Vec::new();
    }
    let (mut used, mut declared) = (Vec::new(), FxHashSet::default());
    for copy in inliner.callee.all_instructions().filter_map(|value| inliner.cloner.mapped(value)) {
        let Some(scopes) = inliner.editor.get(copy).scopes() else { continue };
        if inliner.editor.op(copy) == Op::Intrinsic(Intrinsic::ScopeDeclaration) {
            declared.extend(scopes.inside.iter().copied());
        } else {
            used.extend(scopes.inside.iter().chain(&scopes.apart));
        }
    }
    used.retain(|&scope| declared.insert(scope));
    used
}

/// Tags the copy's accesses, and gives the new scopes.
///
/// Straight code has made its use of the promise when it was simplified. It is a loop that later
/// passes need it for.
fn scopes_for_parameters(
    db: &dyn Database,
    callee: Code<'_>,
    inliner: &mut Inliner<'_>,
) -> Vec<Scope> {
    let body: &Body = callee.body(db);
    let is_promising = |&parameter: &ValueId| body.get(parameter).has(AttributeFlags::NOALIAS);
    let parameters: Vec<ValueId> =
        body.parameters().filter(is_promising).take(MAX_PARAMETERS).collect();
    if parameters.is_empty() || body.block_count() == 1 || flow(db, callee).loops.is_empty() {
        return Vec::new();
    }
    let aliasing = aliasing(db, callee);
    let domain = inliner.editor.fresh_scope_number();
    let mut objects = Vec::new();
    for parameter in parameters {
        let scope = Scope { domain, number: inliner.editor.fresh_scope_number() };
        objects.extend(aliasing.location(parameter, None).map(|object| (scope, object)));
    }
    for value in body.all_instructions() {
        let (data, copy) = (body.get(value), inliner.cloner.value(value));
        if data.op.is_marker()
            || !(data.is_plain_access()
                || data.op.is_call() && data.effects().intersects(Effects::MEMORY))
        {
            continue;
        }
        let mut scopes =
            inliner.editor.get(copy).scopes().map(|own| Scopes::clone(own)).unwrap_or_default();
        if scopes.inside.len() + scopes.apart.len() < MAX_SCOPES {
            tag(aliasing, data, &objects, &mut scopes);
            inliner.editor.set_scopes(copy, (scopes != Scopes::default()).then(|| scopes.into()));
        }
    }
    objects.into_iter().map(|(scope, _)| scope).collect()
}

/// The new scopes have the highest numbers, so the lists stay sorted.
fn tag(aliasing: &Aliasing, access: Value<'_>, objects: &[(Scope, Location)], scopes: &mut Scopes) {
    let object = access
        .access()
        .and_then(|(address, _)| aliasing.location(address, None))
        .map(|own| own.object());
    for (scope, parameter) in objects {
        if object == Some(parameter.object()) {
            scopes.inside.push(*scope);
        } else if !aliasing.may_reach(access, parameter) {
            scopes.apart.push(*scope);
        }
    }
}
