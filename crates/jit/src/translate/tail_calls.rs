//! Calls that take the place of their caller.
//!
//! The arguments for the stack go where the caller's own came, and whoever put those there takes
//! them off. So a tail call is possible only if they fit: `musttail` sees to that by its equal
//! types, and `tailcc` by the room that every call of it leaves.

use chrec_ir::{Op, TailKind, ValueId};
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, Value};
use cranelift_codegen::isa::CallConv;

use super::calls::Callee;
use super::passing::{Extension, Piece, Placement};
use super::{Mark, Parts, Translator};
use crate::Signature;
use crate::compiled::{Import, Supported, refuse};
use crate::host::Builtin;
use crate::host::abi::{Location, TAIL_CALL_WORDS};
use crate::host::backend::TAIL_BRIDGE;
use crate::signature::Abi;

impl Translator<'_> {
    /// Whether a call has to be a tail call, or is marked `tail` and easily can be.
    pub(super) fn is_tail_call(&self, value: ValueId) -> bool {
        let data = self.body.get(value);
        let Some(call) = data.call().filter(|_| data.op == Op::Call) else { return false };
        let is_function = || {
            self.body.op(data.operands[0]) != Op::Assembly
                && self.intrinsic_name(data.operands[0]).is_none()
        };
        match call.tail {
            Some(TailKind::Must) => return is_function(),
            Some(TailKind::Tail) if self.is_followed_by_return(value) && is_function() => {}
            _ => return false,
        }
        // The result must need nothing more done to it, and no `setjmp` may want the frame.
        let extension = self.result_extension();
        if self.returns_twice
            || extension != Extension::Unspecified
                && extension != Extension::of(|flag| data.has(flag))
        {
            return false;
        }
        let signature = Signature::of_call(data);
        match (Abi::of(&self.body.header().convention), signature.abi) {
            // A bridge and a relay may each lack a register for the address of a result.
            (_, Abi::C) if signature.has_result_address() || self.frame.has_result_address => false,
            (Abi::Tail, Abi::Tail) => true,
            (Abi::C | Abi::Tail, Abi::C) => {
                self.frame.result_parameter.is_none()
                    && signature.parameters.iter().all(|parameter| parameter.by_value.is_none())
                    && Placement::of(&signature)
                        .is_ok_and(|own| own.taken.stack_words <= self.frame.stack_words)
            }
            _ => false,
        }
    }

    /// A function that drops the result has other registers to return than its callee.
    fn is_followed_by_return(&self, call: ValueId) -> bool {
        *self.body.ty(call) == self.body.header().result && self.body.returns_after(call)
    }

    /// What the argument registers of these types hold at the start of a bridged function.
    pub(super) fn enter_bridge(&mut self, instruction: u32, types: &[ir::Type]) -> Parts {
        let mut signature = ir::Signature::new(CallConv::SystemV);
        signature.returns = types.iter().copied().map(AbiParam::new).collect();
        let bridge = self.import_bridge(instruction, signature);
        let call = self.builder.ins().call(bridge, &[]);
        self.builder.inst_results(call).into()
    }

    /// Returns from a bridged function.
    pub(super) fn leave_bridge(&mut self, instruction: u32, results: &[Value]) {
        let mut signature = ir::Signature::new(CallConv::Tail);
        signature.params =
            results.iter().map(|&own| AbiParam::new(self.register_type(own))).collect();
        let bridge = self.import_bridge(instruction, signature);
        self.builder.ins().return_call(bridge, results);
    }

    fn import_bridge(&mut self, instruction: u32, signature: ir::Signature) -> ir::FuncRef {
        let signature = self.builder.import_signature(signature);
        self.import_function(Import::Builtin(Builtin::Instruction(instruction)), signature)
    }

    pub(super) fn tail_call(&mut self, value: ValueId) -> Supported<()> {
        let data = self.body.get(value);
        let call = data.call().expect("a call with a callee has a payload");
        let signature = Signature::of_call(data);
        let placement = Placement::of(&signature)?;
        if self.builder.func.signature.call_conv != CallConv::Tail || signature.abi == Abi::Windows
        {
            return refuse("a tail call of `win64cc`");
        }
        if placement.taken.stack_words > self.frame.stack_words {
            return refuse(format!(
                "a tail call with more arguments on the stack than its caller has, and than {TAIL_CALL_WORDS} words"
            ));
        }
        let has_result_address = signature.has_result_address();
        let mut callee = self.callee(data, signature)?;
        let is_relayed = TAIL_BRIDGE.is_some() && matches!(callee, Callee::Indirect(_));
        if is_relayed && has_result_address {
            return refuse("a tail call through a pointer with a result in memory");
        }
        let mut arguments = self.arguments(data)?;
        if let Some(address) = self.result_address() {
            arguments.insert(0, address);
        }
        // A `byval` argument may be one of the function's own, which another is about to overwrite.
        for (&(piece, _), argument) in placement.arguments.iter().zip(&mut arguments) {
            if let Piece::Copied { size, .. } = piece {
                let copy = self.slot(size);
                let copy = self.slot_address(copy);
                self.copy_bytes(copy, *argument, size);
                *argument = copy;
            }
        }
        if let Callee::Indirect(_) = callee {
            self.poll();
        }
        let mut registers = self.pass_in(&placement, &arguments, Self::incoming_arguments);
        if self.body.header().is_variadic && call.tail == Some(TailKind::Must) {
            self.forward_unnamed(&mut registers);
        }
        if let (Callee::Indirect(address), true) = (&callee, is_relayed) {
            registers.result_address = Some(*address);
            callee = Callee::Direct(Import::Builtin(Builtin::Relay(Location::ResultRegister)));
        }
        self.leave_stack();

        let (values, mut signature) = self.fill_registers(registers, CallConv::Tail);
        signature.returns = self.builder.func.signature.returns.clone();
        let signature = self.builder.import_signature(signature);
        let mark = Mark::TailCall { is_variadic: call.fixed_arguments.is_some() };
        match callee {
            Callee::Direct(import) => {
                let function = self.import_function(import, signature);
                self.marked(mark, |builder| builder.ins().return_call(function, &values));
            }
            Callee::Indirect(address) => self.marked(mark, |builder| {
                builder.ins().return_call_indirect(signature, address, &values)
            }),
        }
        Ok(())
    }
}
