//! The arguments and the result of a host function, as Rust's types.

use std::ptr::NonNull;

use super::processor::abi::Class;
use super::processor::{Incoming, Registers};
use crate::typed::class;
use crate::{HostError, Scalar};

/// A call of a host function. Slices that it gives are borrowed from the caller until it returns.
pub struct HostCall<'a>(Incoming<'a>);

impl<'a> HostCall<'a> {
    /// # Safety
    ///
    /// The arguments must be asked for in the order and with the types in which they were passed.
    #[inline(always)]
    pub(super) unsafe fn new(registers: &'a mut Registers, stack: *const u64) -> HostCall<'a> {
        HostCall(Incoming::new(registers, stack))
    }

    #[inline(always)]
    pub(crate) fn scalar<S: Scalar>(&mut self) -> S {
        // SAFETY: Whoever has made `self` vouches for it.
        S::from_bits(unsafe { self.0.next(class::<S>()) })
    }

    #[inline(always)]
    pub(crate) fn slice<T>(&mut self) -> Result<&'a [T], HostError> {
        // SAFETY: The program vouches for the memory, as it does for all that it reads itself.
        Ok(unsafe { self.raw_slice()?.as_ref() })
    }

    #[inline(always)]
    pub(crate) fn mutable_slice<T>(&mut self) -> Result<&'a mut [T], HostError> {
        // SAFETY: The program vouches for the memory, and that no other argument overlaps it.
        Ok(unsafe { self.raw_slice()?.as_mut() })
    }

    /// A pointer and a length, checked as far as they can be. An empty slice may lie anywhere.
    #[inline(always)]
    fn raw_slice<T>(&mut self) -> Result<NonNull<[T]>, HostError> {
        let (address, length) = (self.scalar::<*mut ()>(), self.scalar::<usize>());
        let start = match length {
            0 => Some(NonNull::dangling()),
            _ => NonNull::new(address.cast::<T>()),
        };
        match start {
            Some(start) if start.is_aligned() && std::alloc::Layout::array::<T>(length).is_ok() => {
                Ok(NonNull::slice_from_raw_parts(start, length))
            }
            _ => Err(not_a_slice(address, length)),
        }
    }

    #[inline(always)]
    pub(crate) fn set_result<S: Scalar>(&mut self, result: S) {
        self.0.set_result(class::<S>(), result.to_bits());
    }

    /// Returns a struct whose members each take one register.
    #[inline(always)]
    pub(crate) fn set_members(&mut self, members: &[(Class, u64)]) {
        self.0.set_members(members);
    }
}

#[cold]
fn not_a_slice(address: *mut (), length: usize) -> HostError {
    HostError::new(format!("no slice of {length} elements can lie at {address:p}"))
}
