//! The code by which Cranelift leaves a function needs no change here.

pub(crate) fn shorten_return(_code: &mut [u8]) {}

pub(crate) fn adjust_tail_call(_code: &mut [u8]) -> bool {
    true
}
