//! Where C's calling convention puts arguments. The numbers are in each processor's `abi`.

use super::processor::abi::{
    FLOAT_REGISTERS, HAS_RESULT_REGISTER, INTEGER_REGISTERS, PAIRS_START_EVEN,
};

/// How many words of the stack every call of `tailcc` has for its arguments. The caller takes them
/// off, as in C, so a tail call has to make do with these.
pub(crate) const TAIL_CALL_WORDS: usize = 32;
/// The alignment of the stack at a call.
pub(crate) const STACK_ALIGN: u64 = 16;
/// No system has smaller pages. A stack that grows is touched at steps of this size, so that it
/// cannot miss its guard.
pub(crate) const LEAST_PAGE: usize = 4096;
/// From the frame pointer to the first argument on the stack. In between lie the caller's frame
/// pointer and the return address.
pub(crate) const ARGUMENTS_OFFSET: usize = 16;

/// What decides where an argument goes. Sizes are in 8-byte words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer(usize),
    Float(usize),
    /// An argument that is always on the stack, and its alignment in words.
    Memory(usize, usize),
    /// The address of some room for the result.
    ResultAddress,
}

/// Where an argument starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Integer(usize),
    Float(usize),
    ResultRegister,
    /// An offset in bytes.
    Stack(usize),
}

/// What the arguments so far have taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taken {
    pub(crate) integers: usize,
    pub(crate) floats: usize,
    pub(crate) stack_words: usize,
}

fn take(count: &mut usize, more: usize) -> usize {
    std::mem::replace(count, *count + more)
}

impl Taken {
    #[inline]
    pub(crate) fn place(&mut self, class: Class) -> Location {
        if PAIRS_START_EVEN && class == Class::Integer(2) {
            self.integers = self.integers.next_multiple_of(2);
        }
        match class {
            Class::ResultAddress if HAS_RESULT_REGISTER => Location::ResultRegister,
            Class::ResultAddress => self.place(Class::Integer(1)),
            Class::Integer(words) if self.integers + words <= INTEGER_REGISTERS => {
                Location::Integer(take(&mut self.integers, words))
            }
            Class::Float(_) if self.floats < FLOAT_REGISTERS => {
                Location::Float(take(&mut self.floats, 1))
            }
            Class::Integer(words) | Class::Float(words) => {
                Location::Stack(self.place_on_stack(words, words))
            }
            Class::Memory(words, align) => Location::Stack(self.place_on_stack(words, align)),
        }
    }

    /// For an array whose elements of `size` bytes go either all in registers or all on the stack:
    /// its offset on the stack, if the registers are too few. No later argument then gets one.
    pub(crate) fn spill_array(&mut self, class: Class, size: usize, count: usize) -> Option<usize> {
        let (taken, all) = match class {
            Class::Float(_) => (&mut self.floats, FLOAT_REGISTERS),
            _ => (&mut self.integers, INTEGER_REGISTERS),
        };
        if *taken + count <= all {
            return None;
        }
        *taken = all;
        Some(self.place_on_stack((size * count).div_ceil(8), size.div_ceil(8)))
    }

    #[inline]
    fn place_on_stack(&mut self, words: usize, align: usize) -> usize {
        self.stack_words = self.stack_words.next_multiple_of(align);
        8 * take(&mut self.stack_words, words)
    }
}

/// The layout of a `va_list`. It points into an area in which a variadic function has saved first
/// the integer registers, and then the float registers.
pub(crate) struct VaListLayout {
    pub(crate) size: u64,
    /// The field that points at the next argument on the stack.
    pub(crate) stack_field: i32,
    pub(crate) integers: SavedRegisters,
    pub(crate) floats: SavedRegisters,
}

/// How a `va_list` finds the next register of one kind: at a base address plus a 32-bit offset.
pub(crate) struct SavedRegisters {
    pub(crate) base_field: i32,
    pub(crate) offset_field: i32,
    /// Where in the area the base points, and where the first register lies.
    pub(crate) base: usize,
    pub(crate) start: usize,
    /// The room for each register.
    pub(crate) step: usize,
    pub(crate) count: usize,
}

impl SavedRegisters {
    /// Where in the area a register lies.
    pub(crate) const fn position(&self, register: usize) -> usize {
        self.start + register * self.step
    }

    /// The offset that leads to it.
    pub(crate) const fn offset(&self, register: usize) -> i32 {
        self.position(register) as i32 - self.base as i32
    }
}

/// Only a function of Cranelift's `tail` convention can make tail calls. Where that has other
/// registers than C's, such a function declares no parameters and no results. It starts with a call
/// whose results lie where its arguments do, and it ends with a tail call whose arguments lie where
/// its results should. These instructions then take the places of the two calls.
pub(crate) struct TailBridge {
    pub(crate) nothing: u32,
    /// Instead of `nothing`, copies the address for the result to this integer register.
    pub(crate) fetch_result_address: fn(usize) -> u32,
    pub(crate) leave: u32,
}
