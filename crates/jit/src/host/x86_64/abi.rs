//! The numbers of the System V calling convention.

use chrec_ir::Architecture;

pub(crate) use crate::host::placement::*;

pub(crate) const ARCHITECTURE: Architecture = Architecture::X86_64;
pub(crate) const INTEGER_REGISTERS: usize = 6;
pub(crate) const FLOAT_REGISTERS: usize = 8;
/// How many registers of each kind carry a result. C uses two for integers, and LLVM one more.
pub(crate) const INTEGER_RESULTS: usize = 3;
pub(crate) const FLOAT_RESULTS: usize = 2;
pub(crate) const X87_RESULTS: usize = 2;
/// Whether the address of the room for a result has a register of its own. If not, it is the first
/// argument, and the callee gives it back.
pub(crate) const HAS_RESULT_REGISTER: bool = false;
/// Whether a 128-bit integer starts in an even register.
pub(crate) const PAIRS_START_EVEN: bool = false;
/// Whether an array of words or of floats is never split between the registers and the stack.
pub(crate) const KEEPS_ARRAYS_TOGETHER: bool = false;
/// Whether a variadic callee has to be told how many float registers are in use.
pub(crate) const COUNTS_FLOAT_ARGUMENTS: bool = true;
/// The registers in which `win64cc` passes its first four arguments, by their places among C's.
/// Each also has a word of the stack.
pub(crate) const WINDOWS_REGISTERS: &[usize] = &[3, 2, 4, 5];
/// The address spaces that are no plain pointers: three segments, and two of 32 bits.
pub(crate) const SPECIAL_ADDRESS_SPACES: &[u32] = &[256, 257, 258, 270, 271];
/// Whether plain loads acquire and plain stores release.
pub(crate) const HAS_TOTAL_STORE_ORDER: bool = true;

/// Both offsets count from the start of the area.
pub(crate) const VA_LIST: VaListLayout = VaListLayout {
    size: 24,
    stack_field: 8,
    integers: SavedRegisters { base_field: 16, offset_field: 0, base: 0, start: 0, step: 8, count: INTEGER_REGISTERS },
    floats: SavedRegisters { base_field: 16, offset_field: 4, base: 0, start: 48, step: 16, count: FLOAT_REGISTERS },
};
