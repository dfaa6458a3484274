//! The vectors that calls pass, whose registers depend on the attributes of the calling function.

use chrec_ir::{Body, FunctionAttributes, Shape, Type, Value};
use rustc_hash::FxHashSet;

/// Up to this `"min-legal-vector-width"`, x86 may pass a wider vector in halves even with AVX-512.
const NARROW_BITS: u32 = 256;

/// A function's `"min-legal-vector-width"`. Without one, vectors of any width are legal.
pub(super) fn legal_width(function: &FunctionAttributes) -> u32 {
    function.string("min-legal-vector-width").and_then(|bits| bits.parse().ok()).unwrap_or(u32::MAX)
}

pub(super) fn allows_wide_vectors(function: &FunctionAttributes) -> bool {
    legal_width(function) > NARROW_BITS
}

pub(super) fn passes_vectors(call: Value<'_>) -> bool {
    passed_types(call).any(|ty| holds(ty, &|_| true, &mut FxHashSet::default()))
}

/// Whether one of its calls passes a vector that would move if the function allowed wide ones.
pub(super) fn passes_split_vectors(body: &Body) -> bool {
    let calls = body.all_instructions().filter(|&value| body.op(value).has_callee());
    is_any_split(body, calls.flat_map(|call| passed_types(body.get(call))))
}

/// The same for its own parameters and its result.
pub(super) fn takes_split_vectors(body: &Body) -> bool {
    let parameters = body.parameters().map(|parameter| body.ty(parameter));
    is_any_split(body, parameters.chain([&body.header().result]))
}

fn is_any_split<'a>(body: &Body, mut types: impl Iterator<Item = &'a Type>) -> bool {
    // In a register, a lane takes a power of two of bytes.
    let is_wide = |vector: &Type| {
        let lane = body.target().bits(&vector.scalar()).unwrap_or(0).next_power_of_two().max(8);
        vector.lanes().is_some_and(|(count, _)| u64::from(count) * lane > NARROW_BITS.into())
    };
    let mut seen = FxHashSet::default();
    !allows_wide_vectors(&body.header().attributes)
        && types.any(|ty| holds(ty, &is_wide, &mut seen))
}

fn passed_types(call: Value<'_>) -> impl Iterator<Item = &Type> {
    call.arguments().iter().map(move |&argument| call.values().ty(argument)).chain([call.ty])
}

/// Whether `ty` has a vector in it that `counts`. Types share their parts, so each is looked into once.
fn holds<'a>(
    ty: &'a Type,
    counts: &impl Fn(&Type) -> bool,
    seen: &mut FxHashSet<&'a Type>,
) -> bool {
    match ty.shape().filter(|_| seen.insert(ty)) {
        Some(Shape::Struct { fields, .. }) => fields.iter().any(|field| holds(field, counts, seen)),
        Some(Shape::Array { element, .. }) => holds(element, counts, seen),
        _ => matches!(ty, Type::Vector(_)) && counts(ty),
    }
}
