//! Changes to the code by which Cranelift leaves a function, and unwinding out of that.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::slice;

use super::encode::SET_FLOAT_COUNT;
use crate::host::system::unwinder::{_Unwind_GetCFA, _Unwind_SetGR};

/// `mov rsp, rbp` and `pop rbp`. The move does nothing, since the frame has been taken off already.
/// But it makes the caller's stack pointer wait for a load, which costs code that calls a lot a
/// fifth.
const LEAVE: [u8; 4] = [0x48, 0x89, 0xEC, 0x5D];
const LEAVE_FOR_TAIL_CALL: [u8; 4] = [SET_FLOAT_COUNT[0], SET_FLOAT_COUNT[1], NOP, POP];
const POP: u8 = 0x5D;
const RET: u8 = 0xC3;
const NOP: u8 = 0x90;
const BREAKPOINT: u8 = 0xCC;
/// `jmp`, without its distance, and `jmp r10`.
const JUMP: u8 = 0xE9;
const JUMP_R10: [u8; 3] = [0x41, 0xFF, 0xE2];

/// Takes the move out of the code of one return.
pub(crate) fn shorten_return(code: &mut [u8]) {
    if let Some(end) = code.last_chunk_mut::<5>()
        && end[..4] == LEAVE
        && end[4] == RET
    {
        *end = [POP, RET, BREAKPOINT, BREAKPOINT, BREAKPOINT];
    }
}

/// Makes one tail call say, in place of the move, that all float registers may hold arguments, as a
/// variadic callee needs. It gives `false` if the code is not as expected.
pub(crate) fn adjust_tail_call(code: &mut [u8]) -> bool {
    let jump = match *code {
        _ if code.ends_with(&JUMP_R10) => JUMP_R10.len(),
        [.., JUMP, _, _, _, _] => 5,
        _ => return false,
    };
    let before_jump = code.len() - jump;
    match code[..before_jump].last_chunk_mut() {
        Some(leave) if *leave == LEAVE => *leave = LEAVE_FOR_TAIL_CALL,
        _ => return false,
    }
    true
}

/// Lets the unwinder pass a frame that a signal has interrupted at its last instruction.
///
/// Cranelift's tables find the caller through `rbp`, but by then that has been popped. The saved
/// registers still lie in the red zone, so it is enough to point it at them again.
///
/// # Safety
///
/// `context` must be the unwinder's, and `code` the frame's function up to where it was interrupted.
pub(in crate::host) unsafe fn restore_popped_frame(context: *mut c_void, code: Range<usize>) {
    const RBP: c_int = 6;
    // SAFETY: The function's code lasts while it has a frame, and the signal has saved `rbp`.
    unsafe {
        let before = slice::from_raw_parts(code.start as *const u8, code.len());
        let returns = before.ends_with(&[POP]) && (code.end as *const u8).read() == RET;
        if returns || before.ends_with(&LEAVE_FOR_TAIL_CALL) {
            _Unwind_SetGR(context, RBP, _Unwind_GetCFA(context) - size_of::<usize>());
        }
    }
}
