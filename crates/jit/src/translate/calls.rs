//! Calls, and the start and end of a function.

use chrec_ir::{AttributeFlags, BlockId, Cfg, Effects, Int, Op, Predicate, Type, ValueId};
use cranelift_codegen::ir::{AbiParam, ExtFuncData, InstBuilder, Value, types};
use smallvec::smallvec;

use super::indirect::VariadicCall;
use super::passing::{Convention, Piece};
use super::scalars::Kind;
use super::stack::Local;
use super::{Parts, Translator};
use crate::Signature;
use crate::compile::{Import, Supported, refuse};
use crate::host::Builtin;
use crate::host::abi::{
    ARGUMENTS_OFFSET, FLOAT_REGISTERS, INTEGER_REGISTERS, RESULT_REGISTERS, STACK_ALIGN, Taken,
    va_list,
};

/// What a function's start sets up for the rest of it.
#[derive(Default)]
pub(super) struct Frame {
    /// The saved argument registers of a variadic function, and what its named arguments take.
    variadic: Option<(Local, Taken)>,
    /// An `sret` parameter, which C also returns.
    result_address: Option<ValueId>,
}

enum Callee {
    Direct(Import),
    Indirect(Value),
}

/// How many words of the stack the arguments of a call take, if the JIT can make such a call.
pub(crate) fn stack_words(signature: &Signature) -> Option<usize> {
    Some(Convention::of(signature).ok()?.taken.stack_words)
}

impl Translator<'_> {
    /// `order` has the blocks of `cfg` in the order in which they are translated.
    pub(super) fn prologue(&mut self, cfg: &Cfg, order: &[BlockId]) -> Supported<()> {
        let (body, signature) = (self.body, Signature::of_body(self.body));
        let mut convention = Convention::of(&signature)?;
        let first = body.parameters().next().filter(|_| signature.result == Type::Void);
        self.frame.result_address = first.filter(|&first| {
            body.get(first).attributes().is_struct_result() && body.ty(first).is_pointer()
        });
        convention
            .signature
            .returns
            .extend(self.frame.result_address.map(|_| AbiParam::new(types::I64)));
        if signature.variadic && convention.signature.returns.len() > RESULT_REGISTERS {
            return refuse("a variadic function with so large a result");
        }
        // Cranelift keeps the address for it in a register or a spill slot, which `longjmp` may
        // lose.
        if self.returns_twice && convention.signature.returns.len() > RESULT_REGISTERS {
            return refuse("`setjmp` in a function with so large a result");
        }
        self.builder.func.signature = convention.signature;
        let entry = self.builder.create_block();
        self.builder.append_block_params_for_function_params(entry);
        self.builder.switch_to_block(entry);
        let carriers = self.builder.block_params(entry).to_vec();
        self.lay_out_stack(cfg, order)?;
        if self.returns_twice {
            self.find_live_across(cfg, order);
        }
        if signature.variadic {
            self.save_registers(&carriers, convention.taken);
        }

        let mut arguments = convention.arguments.into_iter();
        let mut next = |this: &mut Self, _| {
            let (piece, position) = arguments.next().expect("the convention lists every piece");
            this.receive(piece, &mut &carriers[position..])
        };
        for (value, parameter) in body.parameters().zip(&signature.parameters) {
            let mut parts = self.join_pieces(&parameter.ty, &mut next)?;
            // The caller aligns its copy only as the type asks.
            if let Some((size, align @ 4..=20)) = parameter
                .by_value
                .as_ref()
                .and_then(|stored| stored.size())
                .zip(body.get(value).attributes().align)
            {
                let copy = self.local(size, 1 << align);
                let copy = self.local_address(copy);
                self.copy_bytes(copy, parts[0], size)?;
                parts = smallvec![copy];
            }
            self.define(value, parts);
        }
        Ok(())
    }

    pub(super) fn epilogue(&mut self, result: Option<ValueId>) -> Supported<()> {
        let mut carriers = Vec::new();
        if let Some(result) = result.or(self.frame.result_address) {
            let (parts, signed) = (
                self.parts(result)?,
                self.body.header().result_attributes.has(AttributeFlags::SIGNEXT),
            );
            for (piece, value) in self.split_into_pieces(self.type_of(result), &parts)? {
                carriers.extend(self.carry_result(piece, value, signed));
            }
        }
        self.leave_stack()?;
        self.builder.ins().return_(&carriers);
        Ok(())
    }

    pub(super) fn call(&mut self, value: ValueId) -> Supported<Parts> {
        let data = self.body.get(value);
        let call = data.call().expect("a call with a callee has a payload");
        let (callee, signature) = (data.operands[0], Signature::of_call(data));
        let name = (self.body.op(callee) == Op::Global).then(|| self.name(callee));
        if name.is_some_and(|name| name.starts_with("@llvm.")) {
            return refuse("this intrinsic");
        }
        let snapshot = match data.effects().contains(Effects::RETURNS_TWICE) {
            true => Some(self.take_snapshot(value)?),
            false => None,
        };
        let mut convention = Convention::of(&signature)?;
        let mut arguments = Vec::new();
        for (position, &argument) in data.arguments().iter().enumerate() {
            let mut parts = self.parts(argument)?;
            let signed = data.argument_has(position, AttributeFlags::SIGNEXT);
            // Cranelift copies whole words, and must not read beyond the argument.
            if let Some(size) = data.copied_argument(position).and_then(|copied| copied.size())
                && size % 8 != 0
            {
                let copy = self.slot(size.next_multiple_of(8));
                let copy = self.slot_address(copy);
                self.copy_bytes(copy, parts[0], size)?;
                parts = smallvec![copy];
            }
            arguments.extend(
                self.split_into_pieces(self.type_of(argument), &parts)?
                    .into_iter()
                    .map(|(_, value)| (value, signed)),
            );
        }
        let target = match name {
            Some(name) => Callee::Direct(Import::Callee(name.clone(), signature)),
            None if call.fixed_arguments.is_none() => Callee::Indirect(self.scalar(callee)?),
            None => {
                let variadic = VariadicCall::new(signature, &convention)?;
                arguments.extend(vec![(self.scalar(callee)?, false); variadic.added]);
                convention = variadic.convention;
                Callee::Direct(variadic.stub)
            }
        };
        let results = self.emit_call(target, convention, &arguments);
        let mut results = &results[..];
        let parts = self.join_pieces(data.ty, |this, piece| this.receive(piece, &mut results))?;
        match snapshot {
            Some(snapshot) => self.restore_snapshot(snapshot)?,
            None if name.is_none() => self.poll(),
            None => {}
        }
        Ok(parts)
    }

    /// Calls a function of the runtime or of C's library. One with no result gives any value.
    pub(super) fn helper(
        &mut self,
        name: &str,
        arguments: &[Value],
        result: Kind,
    ) -> Supported<Value> {
        let piece = |&value: &Value| match self.register_type(value) {
            types::F32 => Piece::Scalar(Kind::Single),
            types::F64 => Piece::Scalar(Kind::Double),
            ty => Piece::Scalar(Kind::Int(ty.bits())),
        };
        let result = Piece::Scalar(result);
        let convention =
            Convention::new(arguments.iter().map(piece).collect(), [result].into_iter(), false);
        let arguments: Vec<_> = arguments.iter().map(|&value| (value, false)).collect();
        let results = self.emit_call(
            Callee::Direct(Import::Builtin(Builtin::Helper(name.into()))),
            convention,
            &arguments,
        );
        Ok(self.receive(result, &mut &results[..]))
    }

    /// `arguments` has a value for each piece, and whether it is sign-extended.
    fn emit_call(
        &mut self,
        callee: Callee,
        convention: Convention,
        arguments: &[(Value, bool)],
    ) -> Parts {
        let parameters = &convention.signature.params;
        let mut carriers = vec![None; parameters.len()];
        for (&(piece, position), &(value, signed)) in convention.arguments.iter().zip(arguments) {
            let carried = self.carry(piece, value, parameters[position].value_type, signed);
            carriers[position..]
                .iter_mut()
                .zip(carried)
                .for_each(|(carrier, value)| *carrier = Some(value));
        }
        let carriers: Vec<Value> =
            carriers.into_iter().map(|carrier| carrier.unwrap_or_else(|| self.word(0))).collect();
        let signature = self.builder.import_signature(convention.signature);
        let call = match callee {
            Callee::Direct(import) => {
                let name = self.label(import);
                let callee = self.builder.import_function(ExtFuncData {
                    name,
                    signature,
                    colocated: true,
                    patchable: false,
                });
                self.builder.ins().call(callee, &carriers)
            }
            Callee::Indirect(address) => {
                self.builder.ins().call_indirect(signature, address, &carriers)
            }
        };
        self.builder.inst_results(call).into()
    }

    fn save_registers(&mut self, carriers: &[Value], taken: Taken) {
        let saved = self.local(va_list::FLOATS_END as u64, STACK_ALIGN);
        let address = self.local_address(saved);
        let integers = (taken.integers..INTEGER_REGISTERS).map(|index| (index, index * 8));
        let floats = (taken.floats..FLOAT_REGISTERS)
            .map(|index| (INTEGER_REGISTERS + index, va_list::INTEGERS_END + index * 16));
        for (carrier, offset) in integers.chain(floats) {
            self.write(carriers[carrier], address, offset as i32);
        }
        self.frame.variadic = Some((saved, taken));
    }

    pub(super) fn start_variadic(&mut self, list: Value) -> Supported<()> {
        let Some((saved, taken)) = self.frame.variadic else {
            return refuse("`va_start` in a function that is not variadic");
        };
        if self.body.header().convention == chrec_ir::Convention::Windows {
            return refuse("the `va_list` of `win64cc`");
        }
        let frame = self.builder.ins().get_frame_pointer(types::I64);
        let fields = [
            (va_list::INTEGER_OFFSET, self.int(Int::new(32, taken.integers as u128 * 8))),
            (
                va_list::FLOAT_OFFSET,
                self.int(Int::new(32, (va_list::INTEGERS_END + taken.floats * 16) as u128)),
            ),
            (va_list::STACK, self.offset(frame, (ARGUMENTS_OFFSET + taken.stack_words * 8) as u64)),
            (va_list::SAVED, self.local_address(saved)),
        ];
        fields.into_iter().for_each(|(offset, value)| self.write(value, list, offset));
        Ok(())
    }

    /// The `va_arg` instruction.
    pub(super) fn next_variadic(&mut self, data: chrec_ir::Value<'_>) -> Supported<Value> {
        let (field, end, step) = match Kind::of(data.ty)? {
            Kind::Int(..=64) => (va_list::INTEGER_OFFSET, va_list::INTEGERS_END, 8),
            Kind::Int(_) => return refuse(format!("`va_arg` of type {}", data.ty)),
            _ => (va_list::FLOAT_OFFSET, va_list::FLOATS_END, 16),
        };
        let list = self.scalar(data.operands[0])?;
        let offset = self.read(types::I32, list, field);
        let offset = self.resize(offset, 32, 64, false);
        let [stack, saved] =
            [va_list::STACK, va_list::SAVED].map(|field| self.read(types::I64, list, field));
        let is_saved = self.compare_with(Predicate::Ult, offset, Int::new(64, end as u128));
        let (in_register, next_offset, next_stack) = (
            self.builder.ins().iadd(saved, offset),
            self.offset(offset, step),
            self.offset(stack, 8),
        );
        let [address, offset, stack] =
            [(in_register, stack), (next_offset, offset), (stack, next_stack)].map(
                |(if_saved, otherwise)| self.builder.ins().select(is_saved, if_saved, otherwise),
            );
        let offset = self.resize(offset, 64, 32, false);
        self.write(offset, list, field);
        self.write(stack, list, va_list::STACK);
        Ok(self.load_parts(data.ty, address)?[0])
    }
}
