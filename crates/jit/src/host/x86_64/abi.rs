//! Where the System V calling convention puts arguments.

pub(crate) const INTEGER_REGISTERS: usize = 6;
pub(crate) const FLOAT_REGISTERS: usize = 8;
/// How many registers of each kind carry a result. C uses two for integers, and LLVM one more.
pub(crate) const INTEGER_RESULTS: usize = 3;
pub(crate) const FLOAT_RESULTS: usize = 2;
pub(crate) const X87_RESULTS: usize = 2;
/// How many words of the stack every call of `tailcc` has for its arguments. The caller takes them
/// off, as in C, so a tail call has to make do with these.
pub(crate) const TAIL_CALL_WORDS: usize = 32;
/// The registers in which `win64cc` passes its first four arguments, by their places among C's.
/// Each also has a word of the stack.
pub(crate) const WINDOWS_REGISTERS: [usize; 4] = [3, 2, 4, 5];
/// The address spaces that are no plain pointers: three segments, and two of 32 bits.
pub(crate) const SPECIAL_ADDRESS_SPACES: [u32; 5] = [256, 257, 258, 270, 271];
/// Whether plain loads acquire and plain stores release.
pub(crate) const HAS_TOTAL_STORE_ORDER: bool = true;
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
    /// An argument that is always on the stack, and its alignment in words.
    Memory(usize, usize),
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
        let (words, align) = match class {
            Class::Integer(words) if self.integers + words <= INTEGER_REGISTERS => {
                return Location::Integer(take(&mut self.integers, words));
            }
            Class::Float(_) if self.floats < FLOAT_REGISTERS => {
                return Location::Float(take(&mut self.floats, 1));
            }
            Class::Integer(words) | Class::Float(words) => (words, words),
            Class::Memory(words, align) => (words, align),
        };
        self.stack_words = self.stack_words.next_multiple_of(align);
        Location::Stack(take(&mut self.stack_words, words))
    }
}
