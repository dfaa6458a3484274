//! `function-attrs`: infers what a function may do, through its callees and through recursion.
//!
//! A [`Skeleton`] is what one body does itself, and which of its pointers it hands to whom. Given
//! the skeletons of a function and of those near it, [`solve`] finds their least effects.

mod skeletons;

use bitflags::bitflags;
use chrec_ir::{
    AttributeFlags, Attributes, Editor, Effects, FunctionAttributes, FunctionFlags, Signature,
};
use skeletons::{CallEdge, Target};
pub use skeletons::{Skeleton, skeleton};

bitflags! {
    /// What a function may do with one pointer parameter.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    struct Usage: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// It looks at the address.
        const COMPARES = 1 << 2;
        /// It keeps or returns the pointer, after which anything may be done with it.
        const RETAINS = 1 << 3;
    }
}

/// What is inferred of one function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Summary {
    effects: Effects,
    /// What its callees do to memory that they are not handed. It is empty once that is solved.
    by_callees: Effects,
    may_return: bool,
    /// A parameter that is no pointer has all bits set.
    parameters: Vec<Usage>,
}

/// The summary of the first function. With each skeleton comes, for each of its calls, the position
/// of the callee if that is among them.
pub fn solve(functions: &[(&Skeleton, Vec<Option<usize>>)]) -> Summary {
    // What is not shown to happen does not: a recursion cannot write unless some body in it does.
    let optimistic =
        |(skeleton, _): &(&Skeleton, _)| Summary { may_return: false, ..skeleton.own.clone() };
    let mut summaries: Vec<Summary> = functions.iter().map(optimistic).collect();
    let mut is_stable = false;
    while !std::mem::replace(&mut is_stable, true) {
        for (position, (skeleton, callees)) in functions.iter().enumerate().rev() {
            let mut summary = skeleton.own.clone();
            for (call, callee) in skeleton.calls.iter().zip(callees) {
                summary.add_call(call, callee.map(|callee| &summaries[callee]));
            }
            summary.reach_retained_parameters();
            is_stable &= summary == summaries[position];
            summaries[position] = summary;
        }
    }
    let will_return = will_return(functions, &summaries);
    let mut summary = summaries.swap_remove(0);
    summary.effects.set(Effects::MAY_NOT_RETURN, !will_return);
    summary
}

/// Whether the first function returns or unwinds.
///
/// A function that must make progress, and writes nothing, leaves its own loops and a recursion
/// among its like. The promise does not bind a callee that lacks it, which may spin for ever.
fn will_return(functions: &[(&Skeleton, Vec<Option<usize>>)], summaries: &[Summary]) -> bool {
    let has_to = |position: usize| {
        functions[position].0.must_progress && !summaries[position].effects.writes()
    };
    let ends = |position: usize, callee_ends: &[bool]| {
        let (skeleton, callees) = &functions[position];
        let call_ends = |(call, callee): (&CallEdge, &Option<usize>)| {
            !call.effects.contains(Effects::MAY_NOT_RETURN)
                || callee.is_some_and(|callee| callee_ends[callee])
        };
        !skeleton.own.effects.contains(Effects::MAY_NOT_RETURN)
            && (!skeleton.has_cycle || has_to(position))
            && skeleton.calls.iter().zip(callees).all(call_ends)
    };
    // First nothing is assumed, since a recursion may have no end.
    let mut known = vec![false; functions.len()];
    while let Some(shown) = (0..functions.len()).rfind(|&at| !known[at] && ends(at, &known)) {
        known[shown] = true;
    }
    if known[0] || !has_to(0) {
        return known[0];
    }
    // Then those that have to are assumed to end, until one of their calls shows otherwise.
    let mut assumed: Vec<bool> = (0..functions.len()).map(|at| known[at] || has_to(at)).collect();
    while let Some(wrong) = (0..functions.len()).find(|&at| assumed[at] && !ends(at, &assumed)) {
        assumed[wrong] = false;
    }
    assumed[0]
}

impl Summary {
    fn add_call(&mut self, call: &CallEdge, callee: Option<&Summary>) {
        let mut effects = call.effects & callee.map_or(Effects::UNKNOWN, |callee| callee.effects);
        effects.set(Effects::MAY_UNWIND, effects.contains(Effects::MAY_UNWIND) && !call.is_caught);
        self.effects |= effects - Effects::ARGUMENT_MEMORY - Effects::MAY_NOT_RETURN;
        self.may_return &= !call.is_unavoidable || callee.is_none_or(|callee| callee.may_return);
        self.by_callees |= effects & Effects::OTHER_MEMORY;
        for &(position, target, declared) in &call.pointers {
            let inferred = callee
                .and_then(|callee| callee.parameters.get(position))
                .copied()
                .unwrap_or(Usage::all());
            let possible =
                Usage::of(effects & Effects::ARGUMENT_MEMORY) | Usage::COMPARES | Usage::RETAINS;
            self.access(target, declared & inferred & possible);
        }
    }

    /// What a callee reaches in other ways may be what a retained parameter points to. This comes
    /// after all calls, since in a loop the one that retains it need not be the first.
    fn reach_retained_parameters(&mut self) {
        let usage = Usage::of(std::mem::replace(&mut self.by_callees, Effects::empty()));
        if self.parameters.iter().any(|usage| usage.contains(Usage::RETAINS)) {
            self.access(Target::Unknown, usage);
        }
    }

    fn access(&mut self, target: Target, usage: Usage) {
        let mut effects = Effects::empty();
        effects.set(Effects::READS, usage.contains(Usage::READS));
        effects.set(Effects::WRITES, usage.contains(Usage::WRITES));
        match target {
            Target::Parameter(position) => {
                self.parameters[position] |=
                    if usage.contains(Usage::RETAINS) { Usage::all() } else { usage };
                self.effects |= effects & Effects::ARGUMENT_MEMORY;
            }
            Target::Private => {}
            Target::Global => self.effects |= effects & Effects::OTHER_MEMORY,
            Target::Unknown => self.effects |= effects - Effects::INACCESSIBLE_MEMORY,
        }
    }

    /// A header with all that is inferred added to it.
    pub fn add_to(&self, signature: &mut Signature) {
        self.add_to_function(&mut signature.function, signature.parameters.iter().any(is_writable));
        for (usage, attributes) in self.parameters.iter().zip(&mut signature.parameters) {
            usage.add_to(attributes);
        }
    }

    pub(crate) fn write_into_header(&self, editor: &mut Editor) {
        let has_writable =
            editor.parameters().iter().any(|&own| is_writable(editor.get(own).attributes()));
        editor.edit_header(|header| self.add_to_function(&mut header.attributes, has_writable));
        for (usage, parameter) in self.parameters.iter().zip(editor.parameters().to_vec()) {
            editor.edit_detail(parameter, |detail| usage.add_to(&mut detail.attributes));
        }
    }

    fn add_to_function(&self, attributes: &mut FunctionAttributes, has_writable: bool) {
        // LLVM takes a `writable` parameter only in a function that may write through its arguments.
        let kept = if has_writable { Effects::WRITES_ARGUMENTS } else { Effects::empty() };
        attributes.memory &= self.effects | kept;
        let rules = [
            (Effects::MAY_UNWIND, FunctionFlags::NO_UNWIND),
            (Effects::MAY_NOT_RETURN, FunctionFlags::WILL_RETURN),
            (Effects::MAY_FREE, FunctionFlags::NO_FREE | FunctionFlags::NO_SYNC),
        ];
        attributes.flags.extend(
            rules.into_iter().filter(|rule| !self.effects.contains(rule.0)).map(|rule| rule.1),
        );
        attributes.flags.extend((!self.may_return).then_some(FunctionFlags::NO_RETURN));
    }
}

fn is_writable(parameter: &Attributes) -> bool {
    parameter.unknown().iter().any(|text| text == "writable" || text.starts_with("initializes"))
}

impl Usage {
    fn of(effects: Effects) -> Usage {
        let mut usage = Usage::empty();
        usage.set(Usage::READS, effects.reads());
        usage.set(Usage::WRITES, effects.writes());
        usage
    }

    fn add_to(self, attributes: &mut Attributes) {
        // LLVM takes none of these beside `inalloca`, and `readonly` not beside `writable`.
        if attributes.is_pinned() {
            return;
        }
        let is_writable = is_writable(attributes);
        let rules = [
            (
                Usage::WRITES,
                if is_writable { AttributeFlags::empty() } else { AttributeFlags::READONLY },
            ),
            (Usage::READS, AttributeFlags::WRITEONLY),
            (Usage::COMPARES | Usage::RETAINS, AttributeFlags::NOCAPTURE),
            (Usage::RETAINS, AttributeFlags::UNRETAINED),
        ];
        attributes
            .flags
            .extend(rules.into_iter().filter(|rule| !self.intersects(rule.0)).map(|rule| rule.1));
    }
}
