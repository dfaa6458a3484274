//! The places in a caller where no call can be inlined, whatever it calls.

use chrec_ir::{BlockId, Body, Op, Symbols, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::across::{CallSite, Outline};

/// The intrinsics that must be called in the entry block, which inlining an earlier call could split.
const BOUND_TO_ENTRY: [&str; 3] =
    ["@llvm.localescape", "@llvm.gcroot", "@llvm.experimental.convergence.entry"];
/// The intrinsic that must be called in the header of its cycle.
const BOUND_TO_HEADER: &str = "@llvm.experimental.convergence.loop";

/// Those places in one function.
pub struct Places {
    /// The last call that is bound to the entry block.
    last_in_entry: Option<ValueId>,
    /// The call that is bound to each header of a cycle.
    hearts: FxHashMap<BlockId, ValueId>,
    funclets: FxHashSet<BlockId>,
}

impl Places {
    /// Finds them. Only a function with a personality can have funclets.
    pub fn of(body: &Body, outline: &Outline, symbols: &Symbols, has_personality: bool) -> Places {
        let last_in_entry = (outline.calls.iter())
            .rfind(|site| BOUND_TO_ENTRY.contains(&symbols[site.callee].as_str()))
            .map(|site| site.call);
        let hearts = (outline.calls.iter())
            .filter(|site| symbols[site.callee].as_str() == BOUND_TO_HEADER)
            .filter_map(|site| Some((body.get(site.call).block?, site.call)))
            .collect();
        let funclets = if has_personality { funclet_blocks(body) } else { FxHashSet::default() };
        Places { last_in_entry, hearts, funclets }
    }

    /// Why a call cannot be inlined where it stands.
    pub fn obstacle(&self, body: &Body, site: &CallSite) -> Option<&'static str> {
        let call = body.get(site.call);
        let block = call.block?;
        // Inlining may split the block of the call, and that of its landing pad.
        let moves_heart = self.hearts.get(&block).is_some_and(|&heart| site.call < heart)
            || call.targets.get(1).is_some_and(|pad| self.hearts.contains_key(pad));
        if self.last_in_entry.is_some_and(|last| site.call < last) {
            Some("what follows it must stay in the entry block")
        } else if moves_heart {
            Some("what follows it must stay in the header of its cycle")
        } else if self.funclets.contains(&block) {
            // Some intrinsics verify there only with a `"funclet"` bundle, which their copies would lack.
            Some("the call is in a funclet")
        } else {
            None
        }
    }
}

/// The blocks that run as a part of a funclet.
fn funclet_blocks(body: &Body) -> FxHashSet<BlockId> {
    let first_operand = |value| body.get(value).operands.first().copied();
    // Whether it ends in a `catchret` whose `catchswitch` is within no other pad.
    let leaves_funclets = |block: BlockId| {
        let end = body.terminator(block);
        let switch = first_operand(end).and_then(first_operand);
        body.op(end) == Op::FuncletReturn
            && switch.and_then(first_operand).is_none_or(|outer| body.get(outer).is_constant())
            && switch.is_some_and(|switch| body.op(switch) == Op::CatchSwitch)
    };
    let mut pending: Vec<BlockId> =
        body.blocks().filter(|&block| body.op(body.first_non_phi(block)).is_funclet()).collect();
    let mut blocks = FxHashSet::default();
    while let Some(block) = pending.pop() {
        if blocks.insert(block) && !leaves_funclets(block) {
            pending.extend(body.successors(block).iter().copied());
        }
    }
    blocks
}
