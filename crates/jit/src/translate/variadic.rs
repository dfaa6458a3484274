//! The unnamed arguments of a variadic function.

use chrec_ir::{Convention, Int, Predicate};
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::Translator;
use super::calls::Registers;
use super::passing::Placement;
use super::scalars::Kind;
use super::stack::Local;
use crate::compiled::{Supported, refuse};
use crate::host::abi::{STACK_ALIGN, Taken, WINDOWS_REGISTERS, va_list};

#[derive(Clone, Copy)]
pub(super) struct VariadicFrame {
    /// What the function was called with.
    registers: Registers,
    /// What its named arguments take.
    taken: Taken,
    /// Where the other registers are saved. Under `win64cc` that is in the caller's frame, and a
    /// `va_list` is a plain pointer into that.
    saved: Option<Local>,
}

impl Translator<'_> {
    fn is_windows(&self) -> bool {
        self.body.header().convention == Convention::Windows
    }

    pub(super) fn save_registers(&mut self, registers: Registers, placement: &Placement) {
        if self.is_windows() {
            let (stack, named) = (self.incoming_arguments(), placement.arguments.len());
            for (word, register) in WINDOWS_REGISTERS.into_iter().enumerate().skip(named) {
                self.write(
                    registers.integers[register].expect("it takes all four"),
                    stack,
                    word as i32 * 8,
                );
            }
            let taken = Taken { stack_words: named, ..Taken::default() };
            self.frame.variadic = Some(VariadicFrame { registers, taken, saved: None });
            return;
        }
        let (saved, taken) = (self.local(va_list::FLOATS_END as u64, STACK_ALIGN), placement.taken);
        let address = self.local_address(saved);
        let integers = registers.integers.into_iter().zip((0..).step_by(8)).skip(taken.integers);
        let floats = registers
            .floats
            .into_iter()
            .zip((va_list::INTEGERS_END..).step_by(16))
            .skip(taken.floats);
        for (value, offset) in integers.chain(floats) {
            self.write(value.expect("it takes every register"), address, offset as i32);
        }
        self.frame.variadic = Some(VariadicFrame { registers, taken, saved: Some(saved) });
    }

    /// Has a `musttail` call hand on the unnamed arguments. Those on the stack are in place
    /// already.
    pub(super) fn forward_unnamed(&mut self, registers: &mut Registers) {
        if let Some(VariadicFrame { registers: own, taken, .. }) = self.frame.variadic {
            registers.integers[taken.integers..].copy_from_slice(&own.integers[taken.integers..]);
            registers.floats[taken.floats..].copy_from_slice(&own.floats[taken.floats..]);
        }
    }

    /// `llvm.va_start`
    pub(super) fn start_variadic(&mut self, list: Value) -> Supported<()> {
        let Some(VariadicFrame { taken, saved, .. }) = self.frame.variadic else {
            return refuse("`va_start` in a function that is not variadic");
        };
        let stack = self.incoming_arguments();
        let stack = self.offset(stack, taken.stack_words as u64 * 8);
        let Some(saved) = saved else {
            self.write(stack, list, 0);
            return Ok(());
        };
        let fields = [
            (va_list::INTEGER_OFFSET, self.int(Int::new(32, taken.integers as u128 * 8))),
            (
                va_list::FLOAT_OFFSET,
                self.int(Int::new(32, (va_list::INTEGERS_END + taken.floats * 16) as u128)),
            ),
            (va_list::STACK, stack),
            (va_list::SAVED, self.local_address(saved)),
        ];
        for (offset, value) in fields {
            self.write(value, list, offset);
        }
        Ok(())
    }

    /// `llvm.va_copy`
    pub(super) fn copy_variadic(&mut self, to: Value, from: Value) {
        self.copy_bytes(to, from, if self.is_windows() { 8 } else { va_list::SIZE });
    }

    /// The `va_arg` instruction.
    pub(super) fn next_variadic(&mut self, data: chrec_ir::Value<'_>) -> Supported<Value> {
        let kind = Kind::of(data.ty)?;
        let (field, end, step) = match kind {
            Kind::Int(..=64) => (va_list::INTEGER_OFFSET, va_list::INTEGERS_END, 8),
            Kind::Single | Kind::Double => (va_list::FLOAT_OFFSET, va_list::FLOATS_END, 16),
            Kind::Int(_) | Kind::Soft(_) => return refuse(format!("`va_arg` of type {}", data.ty)),
        };
        let list = self.scalar(data.operands[0])?;
        if self.is_windows() {
            let address = self.read(types::I64, list, 0);
            let next = self.offset(address, 8);
            self.write(next, list, 0);
            return Ok(self.load_scalar(kind, address, 0));
        }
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
        Ok(self.load_scalar(kind, address, 0))
    }
}
