//! Changes to the code by which Cranelift leaves a function, and unwinding out of that.

use cranelift_codegen::gimli::constants::*;

use super::encode::SET_FLOAT_COUNT;

/// `mov rsp, rbp` and `pop rbp`. The move does nothing, since the frame has been taken off already.
/// But it makes the caller's stack pointer wait for a load, which costs code that calls a lot a
/// fifth.
const LEAVE: [u8; 4] = [0x48, 0x89, 0xEC, 0x5D];
const LEAVE_FOR_TAIL_CALL: [u8; 4] = [SET_FLOAT_COUNT[0], SET_FLOAT_COUNT[1], POP, TAIL_PREFIX];
const POP: u8 = 0x5D;
const RET: u8 = 0xC3;
/// `cs`, which does nothing to a jump. Cranelift starts no instruction with it.
const TAIL_PREFIX: u8 = 0x2E;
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
/// variadic callee needs, and marks its jump. It gives `false` if the code is not as expected.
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

/// The call frame instructions that follow those of a function's prologue.
///
/// Cranelift's tables find the caller through `rbp`, but at a `ret` and at the jump of a tail call
/// that has been popped, and a signal may come there. So this rule looks at the code, and then uses
/// `rsp`. The saved registers still lie in the red zone. It reads only the first byte of the
/// instruction, since those before may be any constant of the program.
pub(crate) fn frame_instructions() -> Vec<u8> {
    let (rbp, rsp, rip) = (DW_OP_breg6.0, DW_OP_breg7.0, DW_OP_breg16.0);
    let starts_with = |byte| [rip, 0, DW_OP_deref_size.0, 1, DW_OP_const1u.0, byte, DW_OP_eq.0];
    let rule = [
        &starts_with(RET)[..],
        &starts_with(TAIL_PREFIX),
        &[DW_OP_or.0, DW_OP_bra.0, 5, 0],
        &[rbp, 16, DW_OP_skip.0, 2, 0],
        &[rsp, 8],
    ]
    .concat();
    [&[DW_CFA_def_cfa_expression.0, rule.len() as u8][..], &rule].concat()
}
