//! The few instructions that are written by hand.
//!
//! A thunk may change rax, r10 and r11, which carry no argument of a C function.

use super::abi::Location;
use super::enter_host;
use super::native::{call_native, jump_native};

/// `mov al, 8`: tells a variadic callee that all float registers may hold arguments.
pub(super) const SET_FLOAT_COUNT: [u8; 2] = [0xB0, 8];
/// `jmp [rip + distance]`, without the distance.
const JUMP_THROUGH: [u8; 2] = [0xFF, 0x25];

pub(in crate::host) const STUB_SIZE: usize = 8;

/// Where a host thunk holds its Rust function, and that function's first argument.
pub(super) const HOST_FUNCTION: usize = 24;
pub(super) const HOST_CONTEXT: usize = 32;

/// The code at `address` that jumps to where the word at `slot` says.
pub(in crate::host) fn stub(address: usize, slot: usize) -> Vec<u8> {
    let distance = slot.wrapping_sub(address + STUB_SIZE) as i32;
    [&SET_FLOAT_COUNT[..], &JUMP_THROUGH, &distance.to_le_bytes()].concat()
}

/// The code at `address` that jumps to `target`, which is within reach.
pub(in crate::host) fn jump(address: usize, target: usize) -> Vec<u8> {
    let distance = target.wrapping_sub(address + 5) as i32;
    [&[0xE9][..], &distance.to_le_bytes()].concat()
}

/// Goes to [`enter_host`] with its own address in r10.
pub(in crate::host) fn host_thunk(function: usize, context: usize) -> Vec<u8> {
    // `lea r10, [rip - 7]`
    let mut code = vec![0x4C, 0x8D, 0x15, 0xF9, 0xFF, 0xFF, 0xFF];
    append_jump(&mut code, enter_host as *const () as usize);
    code.resize(HOST_FUNCTION, 0);
    code.extend(function.to_le_bytes());
    code.extend(context.to_le_bytes());
    code
}

/// Calls `target`, whose arguments take this many words of the stack, through [`call_native`].
pub(in crate::host) fn calling_thunk(target: usize, stack_words: usize) -> Vec<u8> {
    let mut code = load_r11(target);
    // `mov r10d, words`
    code.extend([0x41, 0xBA]);
    code.extend((stack_words.next_multiple_of(2) as u32).to_le_bytes());
    append_jump(&mut code, call_native as *const () as usize);
    code
}

/// Jumps to `target` through [`jump_native`].
pub(in crate::host) fn jumping_thunk(target: usize) -> Vec<u8> {
    let mut code = load_r11(target);
    append_jump(&mut code, jump_native as *const () as usize);
    code
}

/// Jumps to the address that the caller has passed at `location`.
pub(in crate::host) fn relay(location: Location) -> Vec<u8> {
    let Location::Stack(offset) = location else { unreachable!("only variadic calls are relayed") };
    // `jmp [rsp + offset]`, where the return address comes first.
    let offset = offset as u32 + 8;
    [&[0xFF, 0xA4, 0x24][..], &offset.to_le_bytes()].concat()
}

/// `mov r11, value`
fn load_r11(value: usize) -> Vec<u8> {
    [&[0x49, 0xBB][..], &value.to_le_bytes()].concat()
}

/// `jmp [rip]`, and then the target.
fn append_jump(code: &mut Vec<u8>, target: usize) {
    code.extend(JUMP_THROUGH);
    code.extend([0; 4]);
    code.extend(target.to_le_bytes());
}
