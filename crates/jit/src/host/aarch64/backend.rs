//! What Cranelift's back end for this processor can do. `x86_64::backend` says what each item means.

use cranelift_codegen::ir::{Function, InstBuilder, Type, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use smallvec::SmallVec;

use crate::host::placement::TailBridge;

pub(crate) const LEVELS: &[(&str, &[&str])] = &[
    ("armv8-a", &[]),
    ("armv8.1-a", &["has_lse"]),
];
pub(crate) const VECTOR_FEATURES: &[&str] = &[];
pub(crate) const FMA_FEATURES: &[&str] = &[];
pub(crate) const HAS_FLOAT_SELECT: bool = true;
pub(crate) const HAS_UNORDERED_VECTOR_ORDER: bool = false;
pub(crate) const MAX_ATOMIC_BITS: u32 = 64;
/// Its arguments start in x2, and it holds the address of an indirect callee in x1. The instructions
/// are `nop`, `mov register, x8` and `ret`.
pub(crate) const TAIL_BRIDGE: Option<TailBridge> = Some(TailBridge {
    nothing: 0xD503_201F,
    fetch_result_address: |register| 0xAA08_03E0 | register as u32,
    leave: 0xD65F_03C0,
});
pub(crate) const INSTRUCTION_ALIGN: usize = 4;
pub(crate) const SET_FRAME_POINTER_SIZE: u32 = 4;
pub(crate) const FRAME_ENTRY_SIZE: usize = 128;

pub(crate) fn truncate_floats(builder: &mut FunctionBuilder<'_>, to: Type, floats: Value) -> Value {
    builder.ins().fcvt_to_sint_sat(to, floats)
}

/// With [`TAIL_BRIDGE`], every function has C's order.
pub(crate) fn in_order_of<T: Copy>(_: CallConv, _: usize, results: &[T]) -> SmallVec<[T; 4]> {
    SmallVec::from_slice(results)
}

/// Gives the callees of tail calls C's convention. Cranelift's verifier would not allow that, but
/// its back end does, and it is right as long as they take nothing on the stack.
pub(crate) fn adapt(function: &mut Function) {
    for signature in function.dfg.signatures.values_mut() {
        if signature.call_conv == CallConv::Tail {
            signature.call_conv = CallConv::SystemV;
        }
    }
}
