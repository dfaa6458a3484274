//! The unnamed arguments of a variadic function.

use chrec_ir::{Convention, Int, Predicate};
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::Translator;
use super::calls::Registers;
use super::passing::Placement;
use super::scalars::Kind;
use super::stack::Local;
use crate::compiled::{Supported, refuse};
use crate::host::abi::{ARCHITECTURE, STACK_ALIGN, Taken, VA_LIST, WINDOWS_REGISTERS};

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
            for (word, &register) in WINDOWS_REGISTERS.iter().enumerate().skip(named) {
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
        let size = VA_LIST.floats.position(VA_LIST.floats.count);
        let (saved, taken) = (self.local(size as u64, STACK_ALIGN), placement.taken);
        let address = self.local_address(saved);
        for (kind, values, named) in [
            (VA_LIST.integers, &registers.integers[..], taken.integers),
            (VA_LIST.floats, &registers.floats[..], taken.floats),
        ] {
            for (register, value) in values.iter().enumerate().skip(named) {
                let value = value.expect("it takes every register");
                self.write(value, address, kind.position(register) as i32);
            }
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
        // A front end reads the list with code of its own, for the processor that it compiles for.
        if self.body.target().triple_architecture.is_some_and(|own| own != ARCHITECTURE) {
            return refuse("the `va_list` of another processor");
        }
        let stack = self.incoming_arguments();
        let stack = self.offset(stack, taken.stack_words as u64 * 8);
        let Some(saved) = saved else {
            self.write(stack, list, 0);
            return Ok(());
        };
        self.write(stack, list, VA_LIST.stack_field);
        let saved = self.local_address(saved);
        for (kind, named) in [(VA_LIST.integers, taken.integers), (VA_LIST.floats, taken.floats)] {
            let base = self.offset(saved, kind.base as u64);
            let offset = self.int(Int::from_signed(32, kind.offset(named).into()));
            self.write(base, list, kind.base_field);
            self.write(offset, list, kind.offset_field);
        }
        Ok(())
    }

    /// `llvm.va_copy`
    pub(super) fn copy_variadic(&mut self, to: Value, from: Value) {
        self.copy_bytes(to, from, if self.is_windows() { 8 } else { VA_LIST.size });
    }

    /// The `va_arg` instruction.
    pub(super) fn next_variadic(&mut self, data: chrec_ir::Value<'_>) -> Supported<Value> {
        let kind = Kind::of(data.ty)?;
        let registers = match kind {
            Kind::Int(..=64) => VA_LIST.integers,
            Kind::Single | Kind::Double => VA_LIST.floats,
            Kind::Int(_) | Kind::Soft(_) => return refuse(format!("`va_arg` of type {}", data.ty)),
        };
        let list = self.scalar(data.operands[0])?;
        if self.is_windows() {
            let address = self.read(types::I64, list, 0);
            let next = self.offset(address, 8);
            self.write(next, list, 0);
            return Ok(self.load_scalar(kind, address, 0));
        }
        let offset = self.read(types::I32, list, registers.offset_field);
        let offset = self.resize(offset, 32, 64, true);
        let [stack, saved] = [VA_LIST.stack_field, registers.base_field]
            .map(|field| self.read(types::I64, list, field));
        let end = Int::from_signed(64, registers.offset(registers.count).into());
        let is_saved = self.compare_with(Predicate::Slt, offset, end);
        let (in_register, next_offset, next_stack) = (
            self.builder.ins().iadd(saved, offset),
            self.offset(offset, registers.step as u64),
            self.offset(stack, 8),
        );
        let [address, offset, stack] =
            [(in_register, stack), (next_offset, offset), (stack, next_stack)].map(
                |(if_saved, otherwise)| self.builder.ins().select(is_saved, if_saved, otherwise),
            );
        let offset = self.resize(offset, 64, 32, false);
        self.write(offset, list, registers.offset_field);
        self.write(stack, list, VA_LIST.stack_field);
        Ok(self.load_scalar(kind, address, 0))
    }
}
