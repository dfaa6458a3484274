//! The few instructions that are written by hand.
//!
//! A thunk may change x9 to x17, which carry no argument. What it hands on goes in x11 and x12,
//! since the linker may put code of its own into a call, which changes x16 and x17.

use super::abi::Location;
use super::native::{call_native, jump_native};
use super::{RelocationKind, enter_host};

const X8: u32 = 8;
const X11: u32 = 11;
const X12: u32 = 12;
const X16: u32 = 16;

pub(in crate::host) const STUB_SIZE: usize = 12;

/// Where a host thunk holds its Rust function, and that function's first argument.
pub(super) const HOST_FUNCTION: usize = 24;
pub(super) const HOST_CONTEXT: usize = 32;

/// `br register`
fn branch_to(register: u32) -> u32 {
    0xD61F_0000 | register << 5
}

/// `ldr register, .+distance`
fn load_literal(register: u32, distance: u32) -> u32 {
    0x5800_0000 | (distance / 4) << 5 | register
}

/// The instructions, and from the next whole word on, the literals.
fn assemble(instructions: &[u32], literals: &[usize]) -> Vec<u8> {
    let mut code: Vec<u8> = instructions.iter().flat_map(|own| own.to_le_bytes()).collect();
    if !literals.is_empty() {
        code.resize(code.len().next_multiple_of(8), 0);
    }
    code.extend(literals.iter().flat_map(|own| own.to_le_bytes()));
    code
}

/// The code at `address` that jumps to where the word at `slot` says.
pub(in crate::host) fn stub(address: usize, slot: usize) -> Vec<u8> {
    // `adrp x16, slot` and `ldr x16, [x16, :lo12:slot]`
    let pages = (slot >> 12).wrapping_sub(address >> 12) as u32;
    let page = 0x9000_0000 | (pages & 3) << 29 | (pages >> 2 & 0x7FFFF) << 5 | X16;
    let load = 0xF940_0000 | ((slot as u32 & 0xFFF) / 8) << 10 | X16 << 5 | X16;
    assemble(&[page, load, branch_to(X16)], &[])
}

/// The code at `address` that jumps to `target`, which is within reach.
pub(in crate::host) fn jump(address: usize, target: usize) -> Vec<u8> {
    // `b .`
    let mut code = assemble(&[0x1400_0000], &[]);
    RelocationKind::Branch.apply(&mut code, address, target);
    code
}

/// Goes to [`enter_host`] with its own address in x11.
pub(in crate::host) fn host_thunk(function: usize, context: usize) -> Vec<u8> {
    // `adr x11, .`
    let instructions = [0x1000_0000 | X11, load_literal(X16, 12), branch_to(X16)];
    assemble(&instructions, &[enter_host as *const () as usize, function, context])
}

/// Calls `target`, whose arguments take this many words of the stack, through [`call_native`].
pub(in crate::host) fn calling_thunk(target: usize, stack_words: usize) -> Vec<u8> {
    through(call_native as *const () as usize, target, stack_words.next_multiple_of(2))
}

/// Jumps to `target` through [`jump_native`].
pub(in crate::host) fn jumping_thunk(target: usize) -> Vec<u8> {
    through(jump_native as *const () as usize, target, 0)
}

fn through(routine: usize, x11: usize, x12: usize) -> Vec<u8> {
    let instructions =
        [load_literal(X11, 16), load_literal(X12, 20), load_literal(X16, 24), branch_to(X16)];
    assemble(&instructions, &[x11, x12, routine])
}

/// Jumps to the address that the caller has passed at `location`.
pub(in crate::host) fn relay(location: Location) -> Vec<u8> {
    assert_eq!(location, Location::ResultRegister, "only tail calls are relayed");
    // A guarded library lets a function be entered by a jump only through x16 or x17.
    let move_to_x16 = 0xAA00_03E0 | X8 << 16 | X16;
    assemble(&[move_to_x16, branch_to(X16)], &[])
}
