//! The functions of C's and C++'s libraries whose meaning passes use.

use crate::Intrinsic;

/// What a declared function is known to do, beyond what attributes can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LibraryFunction {
    /// It gives a new object, and may be left out if nothing reads that: `malloc`, `operator new`.
    Allocate,
    /// The same for an object of zeros: `calloc`.
    AllocateZeroed,
    /// It ends the object that its first argument points to: `free`, `operator delete`.
    Free,
    /// `strlen`
    StringLength,
    /// `strcmp`
    StringCompare,
    /// `memcmp` or `bcmp`
    MemoryCompare,
    /// `abs` and its kin.
    Abs,
    /// It is this intrinsic, but returns its first argument: `memcpy`, `memmove`, `memset`.
    Block(Intrinsic),
    /// It is this intrinsic wherever the call does not set `errno`: `sqrt`, `floor`.
    Mathematical(Intrinsic),
}

crate::keywords::keywords! {
    /// A function of the JIT's own, for exceptions. Like an intrinsic, it needs no declaration.
    RuntimeFunction {
        Personality "@chrec.personality", Rethrow "@chrec.rethrow", Discard "@chrec.discard",
    }
}
