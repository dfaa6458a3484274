//! What Cranelift's back end for this processor can do. `x86_64::backend` says what each item means.

use cranelift_codegen::ir::{ArgumentPurpose, Function, InstBuilder, Type, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use smallvec::SmallVec;

pub(crate) const LEVELS: &[(&str, &[&str])] = &[
    ("armv8-a", &[]),
    ("armv8.1-a", &["has_lse"]),
];
pub(crate) const VECTOR_FEATURES: &[&str] = &[];
pub(crate) const FMA_FEATURES: &[&str] = &[];
pub(crate) const HAS_FLOAT_SELECT: bool = true;
pub(crate) const HAS_UNORDERED_VECTOR_ORDER: bool = false;
pub(crate) const MAX_ATOMIC_BITS: u32 = 64;
/// Cranelift would hold the address in x1.
pub(crate) const HAS_INDIRECT_TAIL_CALL: bool = false;
pub(crate) const INSTRUCTION_ALIGN: usize = 4;
pub(crate) const FRAME_ENTRY_SIZE: usize = 128;

pub(crate) fn truncate_floats(builder: &mut FunctionBuilder<'_>, to: Type, floats: Value) -> Value {
    builder.ins().fcvt_to_sint_sat(to, floats)
}

/// After [`adapt`], every function has C's order.
pub(crate) fn in_order_of<T: Copy>(_: CallConv, _: usize, results: &[T]) -> SmallVec<[T; 4]> {
    SmallVec::from_slice(results)
}

/// Cranelift's verifier allows tail calls only under its `tail` convention, whose arguments start
/// in x2. Its back end makes them under any, as long as they pass nothing on the stack.
pub(crate) fn adapt(function: &mut Function) {
    let function = &mut function.stencil;
    for signature in function.dfg.signatures.values_mut().chain([&mut function.signature]) {
        if signature.call_conv == CallConv::Tail {
            signature.call_conv = CallConv::SystemV;
            // It takes no results beside x8, and those of a tail call mean nothing to it.
            if signature.uses_special_param(ArgumentPurpose::StructReturn) {
                signature.returns.clear();
            }
        }
    }
}
