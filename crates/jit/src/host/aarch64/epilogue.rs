//! The code by which Cranelift leaves a function needs no change here.

use std::ffi::c_void;
use std::ops::Range;

pub(crate) fn shorten_return(_code: &mut [u8]) {}

pub(crate) fn adjust_tail_call(_code: &mut [u8]) -> bool {
    true
}

/// There is no red zone, so a signal may have overwritten what an epilogue has popped.
pub(in crate::host) unsafe fn restore_popped_frame(_context: *mut c_void, _code: Range<usize>) {}
