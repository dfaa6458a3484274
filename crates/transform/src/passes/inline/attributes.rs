//! What the attributes of a caller and a callee have to do with one another.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrec_ir::{Architecture, Body, Effects, FunctionAttributes, FunctionFlags, Id};

use super::processor::Processor;
use super::vectors::legal_width;

/// These change what the same instructions mean, or which checks are added to them.
const MUST_AGREE: FunctionFlags = FunctionFlags::SANITIZED.union(FunctionFlags::NULL_IS_VALID);
const STRINGS_THAT_MUST_AGREE: [&str; 5] = [
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "use-soft-float",
    "sign-return-address",
    "branch-protection",
];
/// Each lets the back end take a liberty with all float operations of a function.
const FLOAT_LIBERTIES: [&str; 4] =
    ["no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math", "unsafe-fp-math"];
/// Guards that the callee's code must not lose, and limits that the caller's takes on.
const INHERITED: [&str; 6] = [
    "noredzone",
    "speculative_load_hardening",
    "\"probe-stack\"",
    "\"stack-probe-size\"",
    "\"no-jump-tables\"",
    "\"no-builtin",
];
const SECOND_STACKS: [&str; 2] = ["safestack", "shadowcallstack"];
/// The stack protectors, from the weakest.
const PROTECTORS: [&str; 3] = ["ssp", "sspstrong", "sspreq"];

/// Why the callee's code cannot be a part of the caller, if it cannot.
pub(super) fn conflict(
    caller: &FunctionAttributes,
    callee: &FunctionAttributes,
    architecture: Architecture,
    passes_vectors: bool,
) -> Option<&'static str> {
    if caller.flags & MUST_AGREE != callee.flags & MUST_AGREE {
        return Some("its sanitizers or its rules for null are not the caller's");
    }
    if caller.unknown == callee.unknown {
        return None;
    }
    if !agree_on_family(caller, callee, "sanitize_") {
        return Some("its sanitizers are not the caller's");
    }
    // A caller without one may be what sets it up, and so must not use it in its prologue.
    if SECOND_STACKS.iter().any(|word| says(caller, word) != says(callee, word)) {
        return Some("only one of it and the caller has a second stack");
    }
    let realigns = |text: &str| text.starts_with("alignstack") || text == "\"stackrealign\"";
    if callee.unknown().iter().any(|text| realigns(text) && !says(caller, text)) {
        return Some("its prologue aligns the stack, and the caller's does not");
    }
    if says(caller, "noprofile") != says(callee, "noprofile") {
        return Some("only one of it and the caller is `noprofile`");
    }
    let setting = |attributes: &FunctionAttributes, key: &str| {
        attributes.string(key).filter(|&value| value != "false").map(str::to_owned)
    };
    let mut keys = STRINGS_THAT_MUST_AGREE.iter().chain(&FLOAT_LIBERTIES);
    if keys.any(|key| setting(caller, key) != setting(callee, key)) {
        return Some("its rules for floats or for branches are not the caller's");
    }
    // These say which mode the processor is in, and a call switches it.
    if !agree_on_family(caller, callee, "\"aarch64_") {
        return Some("it runs in another mode of the processor");
    }
    let [own, outer] = [callee, caller].map(Processor::of);
    if own == outer {
        return None;
    }
    if !outer.runs_code_for(&own, architecture) {
        return Some("it is built for a processor or a feature that the caller is not");
    }
    if own.may_move_floats() || outer.may_move_floats() {
        return Some("it may keep floats in other registers than the caller does");
    }
    // With AVX a wide vector is passed in one register, and without it in two.
    passes_vectors
        .then_some("it passes vectors to a function, and the caller's features would change how")
}

/// Whether both have the same attributes among those that are not modelled and start with `prefix`.
fn agree_on_family(caller: &FunctionAttributes, callee: &FunctionAttributes, prefix: &str) -> bool {
    let [outer, own] = [caller, callee].map(|side| {
        side.unknown().iter().filter(|text| text.starts_with(prefix)).collect::<BTreeSet<_>>()
    });
    outer == own
}

/// The least `vscale` that `vscale_range` allows.
pub(super) fn least_vscale(attributes: &FunctionAttributes) -> u64 {
    let range = attributes.unknown().iter().find_map(|text| text.strip_prefix("vscale_range"));
    let least =
        |range: &str| range.split(['(', ',', ')']).find_map(|part| part.trim().parse().ok());
    range.and_then(least).unwrap_or(1)
}

/// The caller's attributes once it holds the callee's code, if they change.
pub(super) fn merged(caller: &FunctionAttributes, callee: &Body) -> Option<FunctionAttributes> {
    let (own, mut merged) = (&callee.header().attributes, caller.clone());
    // `alwaysinline` brings in code whose accesses at null would otherwise become undefined.
    merged.flags |= own.flags & (FunctionFlags::NO_IMPLICIT_FLOAT | FunctionFlags::NULL_IS_VALID);
    // The callee's endless loop would otherwise become undefined.
    if caller.has(FunctionFlags::MUST_PROGRESS)
        && !own.has(FunctionFlags::MUST_PROGRESS)
        && may_spin(callee)
    {
        merged.flags -= FunctionFlags::MUST_PROGRESS;
    }
    if own.unknown != caller.unknown {
        strengthen_protector(&mut merged, own);
        // The smaller distance between probes stays, so the caller's makes way for it.
        let probe_size =
            |side: &FunctionAttributes| side.string("stack-probe-size")?.parse::<u64>().ok();
        if probe_size(own).is_some() && probe_size(own) < probe_size(caller) {
            remove(&mut merged, "stack-probe-size");
        }
        for text in own
            .unknown()
            .iter()
            .filter(|text| INHERITED.iter().any(|start| text.starts_with(start)))
        {
            inherit(&mut merged, text);
        }
        if legal_width(own) > legal_width(caller) {
            remove(&mut merged, "min-legal-vector-width");
            // No wider than it must be, since the width says how the caller's own vectors are passed.
            let mut texts = own.unknown().iter();
            if let Some(text) = texts.find(|text| text.starts_with("\"min-legal-vector-width\"")) {
                inherit(&mut merged, text);
            }
        }
        // `alwaysinline` brings in code that may count on NaNs, infinities or the sign of zero.
        for key in FLOAT_LIBERTIES {
            if caller.string(key) == Some("true") && own.string(key) != Some("true") {
                remove(&mut merged, key);
            }
        }
    }
    (merged != *caller).then_some(merged)
}

/// Takes away the attribute `"key"="value"`.
fn remove(merged: &mut FunctionAttributes, key: &str) {
    Arc::make_mut(merged.unknown.get_or_insert_default())
        .retain(|text| text.split('"').nth(1) != Some(key));
}

/// Adds an attribute, unless there is one of its kind.
fn inherit(merged: &mut FunctionAttributes, text: &smol_str::SmolStr) {
    let is_alike = |other: &smol_str::SmolStr| other.split('=').next() == text.split('=').next();
    if !merged.unknown().iter().any(is_alike) {
        Arc::make_mut(merged.unknown.get_or_insert_default()).push(text.clone());
    }
}

/// Of two stack protectors the stronger stays. A caller with none gains none, since it may run
/// before the guard has its value, or be the one that sets it.
fn strengthen_protector(merged: &mut FunctionAttributes, callee: &FunctionAttributes) {
    let strength = |side: &FunctionAttributes| PROTECTORS.iter().rposition(|word| says(side, word));
    if let (Some(outer), Some(own)) = (strength(merged), strength(callee))
        && own > outer
    {
        let all = Arc::make_mut(merged.unknown.get_or_insert_default());
        all.retain(|text| !PROTECTORS.contains(&text.as_str()));
        all.push(PROTECTORS[own].into());
    }
}

/// Whether there is this attribute of one word, among those that are not modelled.
fn says(attributes: &FunctionAttributes, word: &str) -> bool {
    attributes.unknown().iter().any(|text| text == word)
}

/// Whether it may have a cycle, or calls something that may not return.
fn may_spin(body: &Body) -> bool {
    body.blocks()
        .any(|block| body.successors(block).iter().any(|next| next.index() <= block.index()))
        || body
            .all_instructions()
            .any(|value| body.get(value).effects().contains(Effects::MAY_NOT_RETURN))
}
