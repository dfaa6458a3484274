//! What a call through a pointer needs, since its callee may be native code that no stub leads to.

use chrec_ir::Type;
use cranelift_codegen::ir::{self, GlobalValueData, InstBuilder, Value, types};
use cranelift_codegen::isa::CallConv;

use super::Translator;
use super::passing::Convention;
use crate::Signature;
use crate::compile::{Import, Supported, refuse};
use crate::host::Builtin;
use crate::host::abi::{INTEGER_REGISTERS, RESULT_REGISTERS};

/// A variadic callee has to be told how many float registers are in use, which only a stub can do.
/// So the call goes to one, and passes the real callee as one more argument on the stack.
pub(super) struct VariadicCall {
    pub(super) convention: Convention,
    pub(super) stub: Import,
    /// How many words the added arguments have. Those before the callee fill the free registers.
    pub(super) added: usize,
}

impl VariadicCall {
    pub(super) fn new(mut signature: Signature, plain: &Convention) -> Supported<VariadicCall> {
        if plain.signature.returns.len() > RESULT_REGISTERS {
            return refuse("a variadic function with so large a result");
        }
        let added = INTEGER_REGISTERS - plain.taken.integers + 1;
        signature
            .parameters
            .extend(Signature::new(vec![Type::Int(64); added], Type::Void).parameters);
        let convention = Convention::of(&signature)?;
        let stub = Import::Builtin(Builtin::VariadicCall(convention.taken.stack_words - 1));
        Ok(VariadicCall { convention, stub, added })
    }
}

impl Translator<'_> {
    /// Ends the call here if it has been interrupted while the callee ran. A loop around a native
    /// function is hardly ever in generated code, where a signal could stop it.
    pub(super) fn poll(&mut self) {
        let pending = self.builtin_address(Builtin::PendingStops);
        let pending = self.read(types::I32, pending, 0);
        let (slow, rest) = (self.builder.create_block(), self.builder.create_block());
        self.builder.set_cold_block(slow);
        self.builder.ins().brif(pending, slow, &[], rest, &[]);

        self.builder.switch_to_block(slow);
        // With no register lost, the cold call costs the usual path no spill.
        let signature = self.builder.import_signature(ir::Signature::new(CallConv::PreserveAll));
        let poll = self.builtin_address(Builtin::Poll);
        self.builder.ins().call_indirect(signature, poll, &[]);
        self.builder.ins().jump(rest, &[]);
        self.builder.switch_to_block(rest);
    }

    fn builtin_address(&mut self, builtin: Builtin) -> Value {
        let name = self.label(Import::Builtin(builtin));
        let symbol =
            GlobalValueData::Symbol { name, offset: 0.into(), colocated: false, tls: false };
        let symbol = self.builder.create_global_value(symbol);
        self.builder.ins().symbol_value(types::I64, symbol)
    }
}
