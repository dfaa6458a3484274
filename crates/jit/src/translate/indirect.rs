//! What a call through a pointer needs, since its callee may be native code that no stub leads to.

use chrec_ir::Predicate;
use cranelift_codegen::ir::{self, InstBuilder, Value, types};
use cranelift_codegen::isa::CallConv;

use super::{Translator, native_mismatch};
use crate::compiled::{Import, Unsupported};
use crate::host::{Builtin, Mode};

impl Translator<'_> {
    /// Traps if `address` is native code, and the call is of a kind that only the JIT's own
    /// understands.
    pub(super) fn check_pointer_callee(&mut self, data: chrec_ir::Value<'_>, address: Value) {
        let Some(call) = data.call() else { return };
        let types = data.arguments().iter().map(|&argument| self.type_of(argument));
        let Some(mismatch) = native_mismatch(&call.convention, data.ty, types.zip(&call.arguments))
        else {
            return;
        };
        let [start, end] = [Builtin::CodeStart, Builtin::CodeEnd]
            .map(|bound| self.import_address(Import::Builtin(bound)));
        let [offset, size] = [address, end].map(|address| self.builder.ins().isub(address, start));
        let is_generated = self.compare(Predicate::Ult, 64, offset, size);
        let (rest, native) = (self.new_block(), self.cold_block());
        self.builder.ins().brif(is_generated, rest, &[], native, &[]);
        self.builder.switch_to_block(native);
        self.trap_for(Unsupported {
            subject: format!("{mismatch} towards native code").into(),
            at: Some(self.current),
        });
        self.builder.switch_to_block(rest);
    }

    /// Ends the call here if it has been interrupted while the callee ran. A loop around a native
    /// function is hardly ever in generated code, where a signal could stop it.
    pub(super) fn poll(&mut self) {
        if self.mode == Mode::OwnProcess {
            return;
        }
        let pending = self.import_address(Import::Builtin(Builtin::PendingStops));
        let pending = self.read(types::I32, pending, 0);
        let (slow, rest) = (self.cold_block(), self.new_block());
        self.builder.ins().brif(pending, slow, &[], rest, &[]);

        self.builder.switch_to_block(slow);
        // With no register lost, the cold call costs the usual path no spill.
        let signature = self.builder.import_signature(ir::Signature::new(CallConv::PreserveAll));
        let poll = self.import_address(Import::Builtin(Builtin::Poll));
        self.builder.ins().call_indirect(signature, poll, &[]);
        self.builder.ins().jump(rest, &[]);
        self.builder.switch_to_block(rest);
    }
}
