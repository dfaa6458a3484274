//! Where the System V calling convention puts arguments.

pub(crate) const INTEGER_REGISTERS: usize = 6;
pub(crate) const FLOAT_REGISTERS: usize = 8;
/// How many of each kind carry a result.
pub(crate) const RESULT_REGISTERS: usize = 2;
/// The alignment of the stack at a call.
pub(crate) const STACK_ALIGN: u64 = 16;
/// From the frame pointer to the first argument on the stack.
pub(crate) const ARGUMENTS_OFFSET: usize = 16;

/// The layout of a `va_list`, and of the registers that it saves.
pub(crate) mod va_list {
    pub(crate) const INTEGER_OFFSET: i32 = 0;
    pub(crate) const FLOAT_OFFSET: i32 = 4;
    pub(crate) const STACK: i32 = 8;
    pub(crate) const SAVED: i32 = 16;
    pub(crate) const SIZE: u64 = 24;
    pub(crate) const INTEGERS_END: usize = super::INTEGER_REGISTERS * 8;
    pub(crate) const FLOATS_END: usize = INTEGERS_END + super::FLOAT_REGISTERS * 16;
}

/// What decides where an argument goes. Each holds its size in 8-byte words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer(usize),
    Float(usize),
    /// A `byval` argument, and whether it is aligned to 16 bytes.
    Memory(usize, bool),
}

/// The first register or stack word of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Integer(usize),
    Float(usize),
    Stack(usize),
}

/// What the arguments so far have taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taken {
    pub(crate) integers: usize,
    pub(crate) floats: usize,
    pub(crate) stack_words: usize,
}

impl Taken {
    #[inline]
    pub(crate) fn place(&mut self, class: Class) -> Location {
        let take = |count: &mut usize, more: usize| std::mem::replace(count, *count + more);
        let (words, is_aligned) = match class {
            Class::Integer(words) if self.integers + words <= INTEGER_REGISTERS => {
                return Location::Integer(take(&mut self.integers, words));
            }
            Class::Float(_) if self.floats < FLOAT_REGISTERS => {
                return Location::Float(take(&mut self.floats, 1));
            }
            Class::Integer(words) | Class::Float(words) => (words, words > 1),
            Class::Memory(words, is_aligned) => (words, is_aligned),
        };
        self.stack_words += usize::from(is_aligned) * (self.stack_words % 2);
        Location::Stack(take(&mut self.stack_words, words))
    }
}
