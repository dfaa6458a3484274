//! Judges one call.

use std::fmt;

use chrec_ir::{Body, FunctionAttributes, FunctionFlags};

use super::InlineCost;
use super::cost::CALL_SIZE;
use super::obstacles::Obstacles;
use crate::across::{Argument, CallSite};

/// How many times the budget a callee may cost if it then goes away: at any call, and at one that
/// lies in a loop or passes a variable. Merging larger functions would gain little, and would make
/// each edit of them cost more.
const LAST_USE_FACTOR: u32 = 12;
const HOT_LAST_USE_FACTOR: u32 = 48;
/// How many times the budget the hints and the loop around a call can together allow.
const GREATEST_FACTOR: u32 = 12;
/// Under any budget, constant arguments may bring a function of this size down to nothing.
const MIN_CANDIDATE_SIZE: u32 = 40;
/// By how many times the budget, besides its own size, a caller may grow.
const GROWTH_FACTOR: u32 = 60;
/// The size past which not even `alwaysinline` is followed. Only recursion gets there.
const MAX_SIZE: u32 = 1 << 20;
/// How much stack a callee may bring along, and all callees together. A recursion that is not seen
/// here pays for it at every level.
const MAX_FRAME_BYTES: u64 = 256;
const MAX_HOT_FRAME_BYTES: u64 = 1024;
const MAX_ADDED_FRAME_BYTES: u64 = 4096;
/// How much all callees may bring into a recursion that is seen. The input paid for their variables
/// once, so more than a small frame's worth could overflow a stack that was deep enough.
const MAX_RECURSIVE_FRAME_BYTES: u64 = 64;

/// A function whose calls are judged one after another.
pub struct Caller {
    budget: u32,
    size: u32,
    max_size: u32,
    added_frame_bytes: u64,
    obstacles: Obstacles,
}

/// Whether to inline a call, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Whether to inline it.
    pub inlines: bool,
    /// Why.
    pub reason: Reason,
}

/// Why a call is inlined or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// These words say it.
    Because(&'static str),
    /// Its cost, after what the arguments save, and the budget at this call.
    Cost(u32, u32),
    /// The same for the last use of a function.
    LastUse(u32, u32),
}

impl Verdict {
    /// The call stays.
    pub fn refusal(reason: &'static str) -> Verdict {
        Verdict { inlines: false, reason: Reason::Because(reason) }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (done, side) = if self.inlines { ("inlined, since ", "within") } else { ("", "over") };
        match self.reason {
            Reason::Because(words) => write!(out, "{done}{words}"),
            Reason::Cost(cost, budget) => {
                write!(out, "{done}its cost of {cost} is {side} the budget of {budget}")
            }
            Reason::LastUse(cost, budget) => write!(
                out,
                "{done}its cost of {cost} is {side} the budget of {budget} for a last use"
            ),
        }
    }
}

impl Caller {
    /// A caller of this size before any inlining.
    pub fn new(budget: u32, size: u32) -> Caller {
        let max_size = size.saturating_mul(2).saturating_add(budget.saturating_mul(GROWTH_FACTOR));
        Caller { budget, size, max_size, added_frame_bytes: 0, obstacles: Obstacles::default() }
    }

    /// The greatest cost that any call can be allowed under this budget.
    pub fn greatest_budget(budget: u32, may_be_last_use: bool) -> u32 {
        budget.saturating_mul(if may_be_last_use {
            HOT_LAST_USE_FACTOR + 2
        } else {
            GREATEST_FACTOR + 1
        })
    }

    /// Tells it its size after a clean-up.
    pub fn set_size(&mut self, size: u32) {
        self.size = size;
        self.obstacles = Obstacles::default();
    }

    /// Judges a call in `body`. If it is to be inlined, the caller counts as that much larger.
    /// `is_recursive` says whether the caller's calls lead back to it, and is seldom asked.
    pub fn judge(
        &mut self,
        body: &Body,
        site: &CallSite,
        callee: &InlineCost,
        is_last_use: bool,
        is_recursive: impl FnOnce() -> bool,
    ) -> Verdict {
        let call = body.get(site.call);
        let is_forced = call.call_has(FunctionFlags::ALWAYS_INLINE);
        if let Some(obstacle) = self.obstacles.between(body, site, callee) {
            return Verdict::refusal(obstacle);
        }
        let verdict = match is_forced {
            true if self.size > MAX_SIZE => Verdict::refusal("the caller has grown too large"),
            true => Verdict { inlines: true, reason: Reason::Because("it is `alwaysinline`") },
            false => self.weigh(body, site, callee, is_last_use),
        };
        if !verdict.inlines {
            return verdict;
        }
        let added_frame_bytes = self.added_frame_bytes.saturating_add(callee.frame.bytes);
        let deepens_frame = callee.frame.bytes > 0 && added_frame_bytes > MAX_RECURSIVE_FRAME_BYTES;
        if deepens_frame && !is_forced && is_recursive() {
            return Verdict::refusal("each level of a recursion would pay for its variables");
        }
        self.size += callee.size;
        self.added_frame_bytes = added_frame_bytes;
        verdict
    }

    fn weigh(
        &self,
        body: &Body,
        site: &CallSite,
        callee: &InlineCost,
        is_last_use: bool,
    ) -> Verdict {
        let cost = callee.size.saturating_sub(savings(site, callee));
        let max_frame_bytes = if site.is_in_loop { MAX_HOT_FRAME_BYTES } else { MAX_FRAME_BYTES };
        if callee.frame.has_dynamic_allocas {
            return Verdict::refusal("it has an `alloca` that is not static");
        }
        if callee.frame.bytes > max_frame_bytes
            || callee.frame.bytes > 0 && self.added_frame_bytes > MAX_ADDED_FRAME_BYTES
        {
            return Verdict::refusal("its variables would add too much to the caller's frame");
        }
        if cost > 0 && self.size > self.max_size {
            return Verdict::refusal("the caller has grown too large");
        }
        let budget = self.budget_at(body, site, callee);
        if cost <= budget || !is_last_use {
            return Verdict { inlines: cost <= budget, reason: Reason::Cost(cost, budget) };
        }
        let is_hot =
            !site.is_cold && (site.is_in_loop || site.arguments.contains(&Argument::Variable));
        let budget =
            self.budget.saturating_mul(if is_hot { HOT_LAST_USE_FACTOR } else { LAST_USE_FACTOR });
        Verdict { inlines: cost <= budget, reason: Reason::LastUse(cost, budget) }
    }

    fn budget_at(&self, body: &Body, site: &CallSite, callee: &InlineCost) -> u32 {
        let (call, budget) = (body.get(site.call), self.budget);
        if site.is_cold
            || call.call_has(FunctionFlags::COLD)
            || body.has_attribute(FunctionFlags::MIN_SIZE)
        {
            return budget / 8;
        }
        if body.has_attribute(FunctionFlags::OPT_SIZE) {
            return budget / 2;
        }
        // In halves. Straight code merges with what is around it.
        let mut factor =
            if call.call_has(FunctionFlags::INLINE_HINT | FunctionFlags::HOT) { 5 } else { 2 };
        factor += if callee.is_straight { factor / 2 } else { 0 };
        factor *= if site.is_in_tight_loop { 3 } else { 1 };
        budget.saturating_mul(factor) / 2
    }
}

/// Whether a callee of this size, before its own calls are inlined, has a fair chance at this call.
/// It takes no account of arguments and loops that a clean-up has yet to bring to light.
pub fn is_promising(budget: u32, site: &CallSite, callee: &FunctionAttributes, size: u32) -> bool {
    let is_hinted = callee.has(FunctionFlags::INLINE_HINT | FunctionFlags::HOT);
    let factor = match (site.is_cold || callee.has(FunctionFlags::COLD), is_hinted, site.is_in_loop)
    {
        (true, ..) => return size <= 2 * CALL_SIZE + budget / 4,
        (false, false, false) => 3,
        (false, false, true) | (false, true, false) => 6,
        (false, true, true) => GREATEST_FACTOR + 3,
    };
    size <= budget.saturating_mul(factor)
}

/// The size up to which a function may be inlined at many calls. A larger one is inlined only as its
/// last use, or if it must be.
pub fn max_candidate_size(budget: u32, callee: &FunctionAttributes) -> u32 {
    let is_hinted = callee.has(FunctionFlags::INLINE_HINT | FunctionFlags::HOT);
    budget.saturating_mul(if is_hinted { GREATEST_FACTOR + 3 } else { 6 }).max(MIN_CANDIDATE_SIZE)
}

/// The size that goes when the callee is inlined here: the call itself, and what the arguments fold.
fn savings(site: &CallSite, callee: &InlineCost) -> u32 {
    let (mut saved, mut constants) = (CALL_SIZE + site.arguments.len() as u32, 0_u32);
    for (position, argument) in site.arguments.iter().enumerate() {
        match argument {
            Argument::Constant => constants |= 1_u32.checked_shl(position as u32).unwrap_or(0),
            Argument::Variable => saved += callee.if_variable.get(position).unwrap_or(&0),
            Argument::Other => {}
        }
    }
    let folded: u32 = callee
        .if_constant
        .iter()
        .filter(|entry| entry.0 & !constants == 0)
        .map(|entry| entry.1)
        .sum();
    // Nested branches are counted twice, so the estimate is trusted only so far.
    saved + folded.min(callee.size * 3 / 4)
}
