//! What Cranelift's back end for this processor can do, and what it has to be told.

use cranelift_codegen::ir::{Function, InstBuilder, Type, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use smallvec::SmallVec;

use crate::host::placement::TailBridge;

/// The levels of the processor that a user can limit the code to, each with the features it adds.
#[rustfmt::skip]
pub(crate) const LEVELS: &[(&str, &[&str])] = &[
    ("x86-64", &[]),
    ("x86-64-v2", &["has_sse3", "has_ssse3", "has_sse41", "has_sse42", "has_popcnt", "has_cmpxchg16b"]),
    ("x86-64-v3", &["has_avx", "has_avx2", "has_fma", "has_bmi1", "has_bmi2", "has_lzcnt"]),
    ("x86-64-v4", &[
        "has_avx512f", "has_avx512vl", "has_avx512dq", "has_avx512bitalg", "has_avx512vbmi",
        "has_avx512vnni", "has_avx_vnni",
    ]),
];
/// Without these features Cranelift calls helpers for shuffles and for rounding.
pub(crate) const VECTOR_FEATURES: &[&str] = &["has_ssse3", "has_sse41"];
/// What a fused multiply and add of vectors needs.
pub(crate) const FMA_FEATURES: &[&str] = &["has_fma"];
/// Whether a `select` of floats needs no branch.
pub(crate) const HAS_FLOAT_SELECT: bool = false;
/// Whether vectors can be compared for "less or unordered" and the like.
pub(crate) const HAS_UNORDERED_VECTOR_ORDER: bool = true;
pub(crate) const MAX_ATOMIC_BITS: u32 = 128;
/// How to get round Cranelift's `tail` convention, if that takes other registers than C's.
pub(crate) const TAIL_BRIDGE: Option<TailBridge> = None;
/// The unit in which unwind tables count code.
pub(crate) const INSTRUCTION_ALIGN: usize = 1;
/// The length of `mov rbp, rsp`.
pub(crate) const SET_FRAME_POINTER_SIZE: u32 = 3;
/// The room for one function's entry in an unwind table.
pub(crate) const FRAME_ENTRY_SIZE: usize = 136;

/// Converts floats to signed lanes as wide. One that does not fit may give anything.
pub(crate) fn truncate_floats(builder: &mut FunctionBuilder<'_>, to: Type, floats: Value) -> Value {
    builder.ins().x86_cvtt2dq(to, floats)
}

/// Orders results, of which the first `integers` are integers, so that they land where C has them.
/// Only a function of Cranelift's `tail` convention can make tail calls. With nothing on the stack
/// that is the same as C's, except that it gives integers in rax, rcx and rdx, and C in rax, rdx
/// and rcx.
pub(crate) fn in_order_of<T: Copy>(convention: CallConv, integers: usize, results: &[T]) -> SmallVec<[T; 4]> {
    let mut ordered = SmallVec::from_slice(results);
    match (convention, integers) {
        (CallConv::Tail, 2) => ordered.insert(1, results[1]),
        (CallConv::Tail, 3) => ordered.swap(1, 2),
        _ => {}
    }
    ordered
}

/// The last change to a function before it is lowered. Here none is needed.
pub(crate) fn adapt(_function: &mut Function) {}
