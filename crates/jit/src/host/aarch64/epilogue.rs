//! The code by which Cranelift leaves a function needs no change here.

pub(crate) fn shorten_return(_code: &mut [u8]) {}

pub(crate) fn adjust_tail_call(_code: &mut [u8]) -> bool {
    true
}

/// There is no red zone, so a signal may have overwritten what an epilogue has popped.
pub(crate) fn frame_instructions() -> Vec<u8> {
    Vec::new()
}
