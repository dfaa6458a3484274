//! Arguments and results, on their way between Rust and generated code.

use smallvec::SmallVec;

use super::processor::abi::{
    Class, FLOAT_REGISTERS, INTEGER_REGISTERS, Location, Taken, VA_LIST, X87_RESULTS,
};
use super::processor::enter_with;

/// As many words as ten arguments of 128 bits can take, so that a typed call never allocates.
const INLINE_STACK_WORDS: usize = 20;

/// The argument registers of a call, and afterwards its result.
#[repr(C)]
pub(in crate::host) struct Registers {
    pub(super) integers: [u64; INTEGER_REGISTERS],
    pub(super) floats: [u64; FLOAT_REGISTERS],
    pub(super) result_address: u64,
    /// The upper halves of the float registers, where a `long double` has its own. Only a call from
    /// generated code fills them.
    pub(super) upper_floats: [u64; if X87_RESULTS == 0 { FLOAT_REGISTERS } else { 0 }],
}

/// The arguments of a call that Rust makes.
pub struct Arguments {
    pub(super) registers: Registers,
    /// Its length is even, which keeps the stack aligned.
    pub(super) stack: SmallVec<[u64; INLINE_STACK_WORDS]>,
    taken: Taken,
}

impl Default for Arguments {
    #[inline(always)]
    fn default() -> Arguments {
        let registers = Registers {
            integers: [0; INTEGER_REGISTERS],
            floats: [0; FLOAT_REGISTERS],
            result_address: 0,
            upper_floats: Default::default(),
        };
        Arguments { registers, stack: SmallVec::new(), taken: Taken::default() }
    }
}

impl Arguments {
    #[inline(always)]
    pub(crate) fn push(&mut self, class: Class, bits: u128) {
        let place = match self.taken.place(class) {
            Location::Integer(first) => &mut self.registers.integers[first..],
            Location::Float(first) => &mut self.registers.floats[first..],
            Location::ResultRegister => std::slice::from_mut(&mut self.registers.result_address),
            Location::Stack(offset) => {
                self.stack.resize(self.taken.stack_words.next_multiple_of(2), 0);
                &mut self.stack[offset / 8..]
            }
        };
        place[0] = bits as u64;
        if class == Class::Integer(2) {
            place[1] = (bits >> 64) as u64;
        }
    }

    /// What the call has returned.
    #[inline(always)]
    pub(crate) fn result(&self, class: Class) -> u128 {
        let Registers { integers, floats, .. } = &self.registers;
        match class {
            Class::Float(_) => floats[0].into(),
            _ => u128::from(integers[1]) << 64 | u128::from(integers[0]),
        }
    }

    /// Gives one member after another of a struct that the call has returned in registers.
    pub(crate) fn members(&self) -> impl FnMut(Class) -> u128 {
        let (mut integers, mut floats) =
            (self.registers.integers.into_iter(), self.registers.floats.into_iter());
        move |class| {
            let mut next = || integers.next().map_or(0, u128::from);
            match class {
                Class::Float(_) => floats.next().map_or(0, u128::from),
                Class::Integer(2) => next() | next() << 64,
                _ => next(),
            }
        }
    }
}

/// Calls `target`, and leaves its result in `arguments`. For as long as that runs, `*stack_pointer`
/// is what `leave` needs, and afterwards it is zero.
///
/// # Safety
///
/// `target` must be code that takes these arguments and stays in place until it ends, and
/// `stack_pointer` must be writable for as long.
#[inline(always)]
pub(super) unsafe fn enter(target: usize, arguments: &mut Arguments, stack_pointer: *mut usize) {
    let (stack, words) = (arguments.stack.as_ptr(), arguments.stack.len());
    // SAFETY: The stack words are readable, and the caller vouches for the rest.
    unsafe { enter_with(target, &raw mut arguments.registers, stack_pointer, words, stack) }
}

/// The arguments of a call that generated code has made to Rust.
pub(in crate::host) struct Incoming<'a> {
    registers: &'a mut Registers,
    stack: *const u64,
    taken: Taken,
}

impl<'a> Incoming<'a> {
    #[inline(always)]
    pub(in crate::host) fn new(registers: &'a mut Registers, stack: *const u64) -> Incoming<'a> {
        Incoming { registers, stack, taken: Taken::default() }
    }

    /// # Safety
    ///
    /// The caller of the routine must have passed one more argument, of this class.
    #[inline(always)]
    pub(in crate::host) unsafe fn next(&mut self, class: Class) -> u128 {
        let location = self.taken.place(class);
        let word = |index: usize| match location {
            Location::Integer(first) => self.registers.integers[first + index],
            Location::Float(first) => self.registers.floats[first],
            Location::ResultRegister => self.registers.result_address,
            // SAFETY: An argument that finds no register is on the stack.
            Location::Stack(offset) => unsafe { self.stack.add(offset / 8 + index).read() },
        };
        match class {
            Class::Integer(2) => u128::from(word(1)) << 64 | u128::from(word(0)),
            _ => word(0).into(),
        }
    }

    /// The first `N` arguments, which are integers or pointers in registers.
    pub(in crate::host) fn words<const N: usize>(&mut self) -> [usize; N] {
        self.taken.integers = N;
        std::array::from_fn(|index| self.registers.integers[index] as usize)
    }

    #[inline(always)]
    pub(in crate::host) fn set_result(&mut self, class: Class, bits: u128) {
        match class {
            Class::Float(_) => self.registers.floats[0] = bits as u64,
            Class::Integer(2) => {
                self.registers.integers[0] = bits as u64;
                self.registers.integers[1] = (bits >> 64) as u64;
            }
            _ => self.registers.integers[0] = bits as u64,
        }
    }

    /// Returns a struct of two members, each of which takes one register.
    #[inline(always)]
    pub(in crate::host) fn set_members(&mut self, members: &[(Class, u64)]) {
        let mut taken = Taken::default();
        for &(class, bits) in members {
            match taken.place(class) {
                Location::Integer(index) => self.registers.integers[index] = bits,
                Location::Float(index) => self.registers.floats[index] = bits,
                Location::Stack(_) | Location::ResultRegister => {
                    unreachable!("there are more registers than members")
                }
            }
        }
    }

    /// Gives `work` the arguments that have not been taken, as C's `va_start` would.
    pub(in crate::host) fn with_rest<T>(&self, work: impl FnOnce(*mut VaList) -> T) -> T {
        #[repr(C, align(16))]
        struct Saved([u64; INTEGER_REGISTERS], [[u64; 2]; FLOAT_REGISTERS]);
        let Registers { integers, floats, upper_floats, .. } = *self.registers;
        let float = |index: usize| [floats[index], upper_floats.get(index).copied().unwrap_or(0)];
        let saved = Saved(integers, std::array::from_fn(float));
        let mut list = VaList([0; 32]);
        list.set(
            VA_LIST.stack_field,
            &(self.stack as usize + 8 * self.taken.stack_words).to_ne_bytes(),
        );
        for (kind, taken) in
            [(VA_LIST.integers, self.taken.integers), (VA_LIST.floats, self.taken.floats)]
        {
            list.set(kind.base_field, &(&raw const saved as usize + kind.base).to_ne_bytes());
            list.set(kind.offset_field, &kind.offset(taken).to_ne_bytes());
        }
        work(&raw mut list)
    }
}

/// C's `va_list`, which a function takes by its address.
#[repr(C, align(8))]
pub(in crate::host) struct VaList([u8; 32]);

impl VaList {
    fn set(&mut self, field: i32, bytes: &[u8]) {
        self.0[field as usize..][..bytes.len()].copy_from_slice(bytes);
    }
}
