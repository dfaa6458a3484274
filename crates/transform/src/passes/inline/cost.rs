//! The summary of a callee from which all its calls are judged.

use std::sync::Arc;

use chrec_analysis::{Code, Flow, cold_blocks, flow};
use chrec_ir::{BlockId, Body, Effects, Header, Id, Intrinsic, Op, Table, Value, ValueId};
use salsa::Database;

use super::frame::FrameNeeds;
use super::is_tail;
use super::obstacles::obstacle_in;
use super::vectors::passes_vectors;
use crate::across::least_size;
use crate::utilities::is_promised_tail_call;

/// What a call costs besides its arguments: itself, and the registers that it clobbers.
pub(super) const CALL_SIZE: u32 = 4;
/// What it is worth when a call through a pointer becomes a direct one.
const DIRECT_CALL_SAVING: u32 = 20;
/// How many sets of parameters are told apart.
const MAX_SAVINGS: usize = 8;

/// What inlining a function would cost, and what would keep it from being inlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineCost {
    /// About how many machine instructions it has.
    pub size: u32,
    /// Sets of parameters as bit masks, each with the size that goes if all of it is constant.
    pub(super) if_constant: Vec<(u32, u32)>,
    /// For each parameter, the size that goes if it points into a variable.
    pub(super) if_variable: Vec<u32>,
    /// Whether it has no branch but to paths of failure.
    pub(super) is_straight: bool,
    pub(super) frame: FrameNeeds,
    pub(super) passes_vectors: bool,
    pub(super) has_promised_tail_call: bool,
    pub(super) has_convergent_call: bool,
    /// Whether it takes a `byval` parameter, and passes a `byval` argument to a tail call.
    pub(super) hands_on_copy: bool,
    /// Why it can be inlined nowhere.
    pub(super) obstacle: Option<&'static str>,
    pub(super) header: Arc<Header>,
}

impl InlineCost {
    /// The same, but with no details if no call can bring its size down to `limit`. An edit of such
    /// a function then changes nothing that its callers read.
    pub fn blurred_above(self, limit: u32) -> InlineCost {
        let savings = self
            .if_constant
            .iter()
            .map(|entry| entry.1)
            .chain(self.if_variable.iter().copied())
            .sum();
        if self.size.saturating_sub(savings) <= limit {
            return self;
        }
        InlineCost::impossible(self.header, "it is too large")
    }

    /// That of a function which is inlined nowhere, for this reason.
    pub fn impossible(header: Arc<Header>, obstacle: &'static str) -> InlineCost {
        InlineCost {
            size: 0,
            if_constant: Vec::new(),
            if_variable: Vec::new(),
            is_straight: false,
            frame: FrameNeeds::default(),
            passes_vectors: false,
            has_promised_tail_call: false,
            has_convergent_call: false,
            hands_on_copy: false,
            obstacle: Some(obstacle),
            header,
        }
    }
}

/// The summary of a function as a callee.
#[salsa::tracked]
pub fn inline_cost<'db>(db: &'db dyn Database, code: Code<'db>) -> InlineCost {
    let (flow, is_cold) = (flow(db, code), cold_blocks(db, code));
    let body = &*flow.body;
    let mut cost = InlineCost {
        obstacle: None,
        is_straight: true,
        ..InlineCost::impossible(Arc::clone(body.header()), "")
    };
    if let Some(obstacle) = obstacle_in(body) {
        return InlineCost::impossible(cost.header, obstacle);
    }
    cost.frame = FrameNeeds::of(body);
    cost.hands_on_copy = hands_on_copy(body);
    // The size of each block, and then of all that it dominates.
    let mut sizes = Table::filled(body.block_count(), 0);
    for &block in flow.dominators.preorder() {
        for value in body.instructions(block) {
            let data = body.get(value);
            sizes[block] += size(data);
            cost.passes_vectors |= data.op.has_callee() && passes_vectors(data);
            cost.has_promised_tail_call |= is_promised_tail_call(data);
            cost.has_convergent_call |=
                data.op.is_call() && data.effects().contains(Effects::CONVERGENT);
        }
        cost.is_straight &= is_cold[block]
            || body.successors(block).iter().filter(|&&next| !is_cold[next]).count() < 2;
    }
    for &block in flow.dominators.preorder().iter().rev() {
        if let Some(parent) = flow.dominators.parent(block) {
            sizes[parent] += sizes[block];
        }
    }
    cost.size = sizes[body.entry()].max(least_size(body));
    cost.if_constant = savings_from_constants(flow, &sizes);
    cost.if_variable = savings_from_variables(flow);
    cost
}

fn size(data: Value<'_>) -> u32 {
    match data.op {
        Op::Alloca | Op::Return | Op::Unreachable | Op::InsertValue => 0,
        op if op.has_callee() => CALL_SIZE + data.arguments().len() as u32,
        _ => data.size(),
    }
}

fn hands_on_copy(body: &Body) -> bool {
    let passes_copy = |call: Value<'_>| {
        is_tail(call)
            && (0..call.arguments().len()).any(|position| call.copied_argument(position).is_some())
    };
    body.parameters().any(|own| body.get(own).attributes().by_value().is_some())
        && body.all_instructions().any(|value| passes_copy(body.get(value)))
}

/// Follows constants from the parameters through the code, and adds up what would fold.
fn savings_from_constants(flow: &Flow, dominated_sizes: &Table<BlockId, u32>) -> Vec<(u32, u32)> {
    let body = &*flow.body;
    // The parameters that must be constant for each value to be.
    let mut needs: Table<ValueId, Option<u32>> =
        body.values().map(|(_, data)| data.is_constant().then_some(0)).collect();
    for parameter in body.parameters().take(u32::BITS as usize) {
        needs[parameter] = Some(1 << parameter.index());
    }
    let mut savings: Vec<(u32, u32)> = Vec::new();
    for value in
        flow.dominators.reverse_postorder().iter().flat_map(|&block| body.instructions(block))
    {
        let data = body.get(value);
        let inputs = if data.op.has_callee() { &data.operands[..1] } else { data.operands };
        let Some(mask @ 1..) =
            inputs.iter().try_fold(0, |mask, &operand| Some(mask | needs[operand]?))
        else {
            continue;
        };
        let saved = match data.op {
            // All arms but one go, and it is not known which.
            Op::Branch | Op::Switch => {
                let arms =
                    data.targets.iter().filter(|&&arm| flow.cfg.predecessors(arm).len() == 1);
                let all = arms.map(|&arm| dominated_sizes[arm]).sum::<u32>();
                size(data) + all - all / data.targets.len() as u32
            }
            op if op.has_callee() => DIRECT_CALL_SAVING,
            // A constant address that is passed lies in constant memory.
            _ if data.is_pure() || data.op == Op::Load => {
                needs[value] = Some(mask);
                size(data)
            }
            _ => continue,
        };
        match savings.iter().position(|entry| entry.0 == mask) {
            Some(position) => savings[position].1 += saved,
            None if savings.len() < MAX_SAVINGS => savings.push((mask, saved)),
            None => {}
        }
    }
    savings
}

/// The accesses at constant offsets from each parameter that is used in no other way.
fn savings_from_variables(flow: &Flow) -> Vec<u32> {
    let body = &*flow.body;
    let mut bases = Table::filled(body.value_count(), None);
    for parameter in body.parameters().filter(|&parameter| body.ty(parameter).is_pointer()) {
        bases[parameter] = Some(parameter.index());
    }
    let mut savings = vec![Some(0); body.parameters().len()];
    for value in
        flow.dominators.reverse_postorder().iter().flat_map(|&block| body.instructions(block))
    {
        let data = body.get(value);
        for &operand in data.operands {
            let Some(parameter) = bases[operand] else { continue };
            let is_copy = data.op.intrinsic().is_some_and(Intrinsic::is_block_operation);
            if data.constant_offset().is_some() {
                bases[value] = Some(parameter);
            } else if is_copy || data.access().is_some_and(|(address, _)| address == operand) {
                savings[parameter] = savings[parameter].map(|saved| saved + 1);
            } else if !matches!(data.op, Op::Compare(_)) {
                savings[parameter] = None;
            }
        }
    }
    savings.into_iter().map(|saved| saved.unwrap_or(0)).collect()
}
