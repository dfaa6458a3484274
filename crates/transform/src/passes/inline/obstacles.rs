//! What rules inlining out, whatever it would cost: in the callee, at the call, and between the two
//! functions.

use chrec_ir::{Body, Effects, FunctionFlags, Intrinsic, Op, Signature, Type};

use super::vectors::{allows_wide_vectors, passes_split_vectors, takes_split_vectors};
use super::{InlineCost, attributes, is_tail};
use crate::across::CallSite;
use crate::utilities::{has_frame_state, has_rigid_frame, is_promised_tail_call};

/// Why a function can be inlined nowhere.
pub(super) fn obstacle_in(body: &Body) -> Option<&'static str> {
    if body.has_attribute(FunctionFlags::NAKED | FunctionFlags::COROUTINE) {
        return Some("it is naked, or a coroutine");
    }
    // Its prologue saves the caller's matrix, and starts with one of zeros.
    if body.header().attributes.unknown().iter().any(|text| text.starts_with("\"aarch64_new_")) {
        return Some("it has a matrix state of its own");
    }
    if body.header().attributes.string("loader-replaceable").is_some() {
        return Some("the loader may replace it");
    }
    if !body.roots().labels.is_empty() {
        return Some("the address of one of its blocks is taken");
    }
    if body.parameters().any(|parameter| body.get(parameter).is_pinned()) {
        return Some("it has a `swifterror`, `inalloca` or `preallocated` parameter");
    }
    // The copy of a `byval` parameter would be an `alloca`, in the parameter's address space.
    for parameter in body.parameters().map(|parameter| body.get(parameter)) {
        let Some(copied) = parameter.attributes().by_value() else { continue };
        if *parameter.ty != Type::Pointer(body.target().stack_space) {
            return Some("it has a `byval` parameter outside the stack's address space");
        }
        if copied.size().is_none() {
            return Some("it has a `byval` parameter of no fixed size");
        }
        if !copied.is_certain() {
            return Some("the size of its `byval` parameter is a guess, for lack of a data layout");
        }
    }
    if passes_split_vectors(body) {
        return Some("it passes vectors that are wider than it allows");
    }
    body.all_instructions().map(|value| body.get(value)).find_map(|data| match data.op {
        Op::IndirectBranch | Op::CallBranch => Some("it has an `indirectbr` or a `callbr`"),
        op if op.is_funclet() || *data.ty == Type::Token => Some("it has funclets or tokens"),
        Op::Intrinsic(Intrinsic::VaStart) => Some("it reads its variadic arguments"),
        Op::Intrinsic(Intrinsic::Guard) => Some("it has a guard, which leaves its frame"),
        op if !op.is_call() => None,
        _ if data.call().is_some_and(|call| call.forwards_variadic) => {
            Some("it hands on its variadic arguments")
        }
        // After the jump, the caller's variables would have the values that they had at `setjmp`.
        _ if data.effects().contains(Effects::RETURNS_TWICE) => {
            Some("it calls a function that returns twice")
        }
        _ if data.effects().contains(Effects::NO_DUPLICATE) => {
            Some("it has a call that must not be duplicated")
        }
        _ if has_frame_state(data) => Some("it has a call with the state of its frame"),
        _ => None,
    })
}

/// Inlining at an `invoke` goes through the phis of its pad, which is quadratic if many share that.
const MAX_PAD_EDGES: usize = 4096;

/// Why a call cannot be inlined, whatever the body of its callee is.
pub fn obstacle_at(body: &Body, site: &CallSite, callee: &Signature) -> Option<&'static str> {
    let call = body.get(site.call);
    let is_forced = call.call_has(FunctionFlags::ALWAYS_INLINE);
    let site_forbids = call.call().is_some_and(|call| call.function.has(FunctionFlags::NO_INLINE));
    let unwinds_to_funclet =
        call.op == Op::Invoke && !body.op(body.first_non_phi(call.targets[1])).is_landing_pad();
    let has_crowded_pad = call.targets.get(1).is_some_and(|&pad| {
        body.phis(pad).next().is_some_and(|phi| body.get(phi).operands.len() > MAX_PAD_EDGES)
    });
    let passes_copies_alike = (0..callee.parameters.len())
        .all(|position| call.copied_argument(position) == callee.parameters[position].by_value());
    // Such an argument allows few uses, and the callee's code keeps to them only if it expects one.
    let pins_alike = callee.parameters.iter().enumerate().all(|(position, parameter)| {
        parameter.is_pinned() || !call.argument_attributes(position).any(|own| own.is_pinned())
    });
    if site_forbids
        || !is_forced && callee.function.has(FunctionFlags::NO_INLINE | FunctionFlags::OPT_NONE)
    {
        Some("it is `noinline`")
    } else if !is_forced && body.has_attribute(FunctionFlags::NO_OPTIMIZATION) {
        Some("the caller is optnone")
    } else if !call.fits(callee) || !passes_copies_alike || !pins_alike {
        Some("the call has other types or another convention than its callee")
    } else if call.is_must_tail() {
        Some("the call is `musttail`")
    } else if unwinds_to_funclet || call.call().is_some_and(|call| !call.bundles.is_empty()) {
        Some("the call has operand bundles, or unwinds to a funclet")
    } else if has_crowded_pad {
        Some("its landing pad has phis for too many calls")
    } else {
        None
    }
}

/// What takes a search of the caller. Each is worked out once a callee makes it matter.
#[derive(Default)]
pub(super) struct Obstacles {
    has_rigid_frame: Option<bool>,
    has_tokens: Option<bool>,
    splits_vectors: Option<bool>,
}

impl Obstacles {
    /// Why the callee cannot take the place of this call in `body`.
    pub(super) fn between(
        &mut self,
        body: &Body,
        site: &CallSite,
        callee: &InlineCost,
    ) -> Option<&'static str> {
        let call = body.get(site.call);
        if let Some(obstacle) = callee.obstacle {
            return Some(obstacle);
        }
        // No `ret` need follow the copy of a tail call, so a chain could take a frame for each link.
        // LLVM makes a jump of a plain `tail` call too, but not of every one that was `musttail`.
        let may_be_jump = || is_tail(call) && body.returns_after(site.call);
        if callee.has_promised_tail_call && (is_promised_tail_call(call) || may_be_jump()) {
            return Some("it is a link in a chain of tail calls");
        }
        // LLVM makes a jump of a tail call that leaves a `byval` argument where the caller got it,
        // but not of one that takes it from a variable.
        if callee.hands_on_copy && may_be_jump() {
            return Some("it hands on a `byval` parameter in a chain of tail calls");
        }
        // Only a `ret` gives that room back, so a loop that catches and tries again would leak it.
        let may_be_caught = call.op == Op::Invoke && call.effects().contains(Effects::MAY_UNWIND);
        if callee.frame.has_dynamic_allocas && may_be_caught {
            return Some("an exception would leave its `alloca` on the caller's stack");
        }
        // Each of these takes a frame pointer.
        if (callee.frame.has_dynamic_allocas || callee.frame.realigns)
            && *self.has_rigid_frame.get_or_insert_with(|| has_rigid_frame(body))
        {
            return Some("the caller's frame cannot grow or be realigned");
        }
        if callee.frame.realigns && body.header().attributes.string("no-realign-stack").is_some() {
            return Some("its variables would lose their alignment");
        }
        // A call through a pointer or an alias needs no token, nor does one of a function that is not
        // `convergent` itself. But the convergent calls of the copy would.
        let is_convergent =
            callee.has_convergent_call || callee.header.attributes.has(FunctionFlags::CONVERGENT);
        let has_tokens = || body.all_instructions().any(|value| *body.ty(value) == Type::Token);
        if is_convergent && *self.has_tokens.get_or_insert_with(has_tokens) {
            return Some("it is `convergent`, and the caller has tokens");
        }
        // Constrained and plain float operations must not meet in one function, whoever asks for it.
        if body.has_attribute(FunctionFlags::STRICT_FP)
            != callee.header.attributes.has(FunctionFlags::STRICT_FP)
        {
            return Some("only one of it and the caller is `strictfp`");
        }
        // An index of `llvm.vector.splice` must fit the shortest vector that its function allows.
        if callee.passes_vectors
            && attributes::least_vscale(&callee.header.attributes)
                > attributes::least_vscale(&body.header().attributes)
        {
            return Some("it counts on longer vectors than the caller does");
        }
        // The caller would take on the callee's width.
        let splits_vectors = || takes_split_vectors(body) || passes_split_vectors(body);
        if allows_wide_vectors(&callee.header.attributes)
            && *self.splits_vectors.get_or_insert_with(splits_vectors)
        {
            return Some("the caller passes vectors that are wider than it allows");
        }
        // In all else, the front end has seen to it that an `alwaysinline` function fits its callers.
        if call.call_has(FunctionFlags::ALWAYS_INLINE) {
            return None;
        }
        // The caller may come to address its frame by a register that the callee's assembly
        // overwrites, or have no frame pointer for it to read.
        if callee.frame.depends_on_frame_registers {
            return Some("it depends on which registers its frame takes");
        }
        let [outer, own] = [body.header(), &callee.header].map(|header| &header.attributes);
        attributes::conflict(outer, own, body.target().architecture(), callee.passes_vectors)
    }
}
