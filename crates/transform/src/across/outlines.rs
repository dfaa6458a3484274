//! What a body could take from other functions and from globals.

use std::sync::Arc;

use chrec_analysis::{Code, Flow, LoopId, cold_blocks, flow};
use chrec_ir::{BlockId, Body, Op, Symbol, SymbolId, Table, Type, ValueId};
use rustc_hash::FxHashMap;
use salsa::Database;
use smallvec::SmallVec;

/// The size up to which a loop is tight, and what each callee is taken to add to it.
const MAX_TIGHT_SIZE: u32 = 150;
const CALLEE_SIZE: u32 = 10;

/// The places where a body meets the rest of its module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// About how many machine instructions the body has.
    pub size: u32,
    /// Its direct calls, in order.
    pub calls: Vec<CallSite>,
    /// The globals that it may read from, each once.
    pub read_globals: Vec<(ValueId, SymbolId)>,
    /// Its loads of a pointer from a known place in a global.
    pub pointer_loads: Vec<PointerLoad>,
}

/// A direct call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The instruction.
    pub call: ValueId,
    /// The name of what it calls.
    pub callee: SymbolId,
    /// Whether it lies in a loop.
    pub is_in_loop: bool,
    /// Whether that loop does so little else that the call is a good part of its time.
    pub is_in_tight_loop: bool,
    /// Whether it lies on a path of failure.
    pub is_cold: bool,
    /// What it passes.
    pub arguments: SmallVec<[Argument; 8]>,
}

/// What an argument is, as far as that bears on the gain from inlining.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A number, null, or the address of a function or a constant.
    Constant,
    /// An address in a local variable, which may become values once the call is gone.
    Variable,
    /// Anything else.
    Other,
}

/// A load of a pointer from a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerLoad {
    /// The instruction.
    pub load: ValueId,
    /// The name of the global.
    pub global: SymbolId,
    /// How far into that it reads.
    pub offset: i64,
}

/// The outline of a function.
#[salsa::tracked]
pub fn outline<'db>(db: &'db dyn Database, code: Code<'db>) -> Arc<Outline> {
    let body: &Body = code.body(db);
    let mut outline = Outline::default();
    let names_globals = body.constants().any(|constant| body.op(constant) == Op::Global);
    let (mut places, mut tight_loops) = (None, FxHashMap::default());
    for value in body.all_instructions() {
        let data = body.get(value);
        outline.size += data.size();
        if !names_globals {
            continue;
        }
        let read = match data.op {
            Op::Load => data.operands,
            Op::Intrinsic(intrinsic) if intrinsic.is_block_copy() => &data.operands[1..2],
            op if op.has_callee() && data.library_function().is_some() => data.arguments(),
            _ => &[],
        };
        let count = outline.read_globals.len();
        outline.read_globals.extend(read.iter().filter_map(|&address| global_under(body, address)));
        let reads_global = outline.read_globals.len() > count;
        if reads_global && data.is_plain_access() && *data.ty == Type::POINTER {
            let (base, offset) = body.base_and_offset(data.operands[0]);
            outline.pointer_loads.extend(number(body, base).map(|global| PointerLoad {
                load: value,
                global,
                offset,
            }));
        }
        if let (Op::Call | Op::Invoke, Some(block)) = (data.op, data.block)
            && let Some(callee) = number(body, data.operands[0])
        {
            let (flow, is_cold) =
                *places.get_or_insert_with(|| (flow(db, code), cold_blocks(db, code)));
            if flow.dominators.is_reachable(block) {
                let arguments =
                    data.arguments().iter().map(|&argument| classify(body, argument)).collect();
                let around = flow.loops.innermost(block);
                let is_in_loop = around.is_some();
                let is_in_tight_loop = around.is_some_and(|id| {
                    *tight_loops.entry(id).or_insert_with(|| is_tight(flow, is_cold, id))
                });
                outline.calls.push(CallSite {
                    call: value,
                    callee,
                    is_in_loop,
                    is_in_tight_loop,
                    is_cold: is_cold[block],
                    arguments,
                });
            }
        }
    }
    outline.size = outline.size.max(least_size(body));
    outline.read_globals.sort_unstable();
    outline.read_globals.dedup();
    Arc::new(outline)
}

/// Instructions that are free at run time still take room here. If they counted for nothing, each
/// level of inlining could multiply them.
pub(crate) fn least_size(body: &Body) -> u32 {
    const FREE_INSTRUCTIONS_PER_UNIT: usize = 8;
    (body.all_instructions().len() / FREE_INSTRUCTIONS_PER_UNIT) as u32
}

fn is_tight(flow: &Flow, is_cold: &Table<BlockId, bool>, id: LoopId) -> bool {
    let warm = flow.loops.blocks(id).iter().filter(|&&block| !is_cold[block]);
    let mut size = 0;
    warm.flat_map(|&block| flow.body.instructions(block)).all(|value| {
        size += flow.body.get(value).size()
            + if flow.body.op(value).has_callee() { CALLEE_SIZE } else { 0 };
        size <= MAX_TIGHT_SIZE
    })
}

/// The number of the global that `value` is.
pub(crate) fn number(body: &Body, value: ValueId) -> Option<SymbolId> {
    if body.op(value) != Op::Global {
        return None;
    }
    match body.get(value).symbol() {
        Some(Symbol::Numbered(id)) => Some(id),
        _ => None,
    }
}

fn global_under(body: &Body, address: ValueId) -> Option<(ValueId, SymbolId)> {
    let object = body.without_offsets(address);
    Some((object, number(body, object)?))
}

fn classify(body: &Body, argument: ValueId) -> Argument {
    let object = body.get(body.without_offsets(argument));
    match object.op {
        Op::Alloca => Argument::Variable,
        Op::Global
            if object.signature().is_none() && !object.has(chrec_ir::AttributeFlags::READONLY) =>
        {
            Argument::Other
        }
        _ if body.get(argument).is_constant() => Argument::Constant,
        _ => Argument::Other,
    }
}
