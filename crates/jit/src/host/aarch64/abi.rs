//! The numbers of Arm's procedure call standard, as Linux has it. `x86_64::abi` says what each means.

use chrec_ir::Architecture;

pub(crate) use crate::host::placement::*;

pub(crate) const ARCHITECTURE: Architecture = Architecture::AArch64;
pub(crate) const INTEGER_REGISTERS: usize = 8;
pub(crate) const FLOAT_REGISTERS: usize = 8;
pub(crate) const INTEGER_RESULTS: usize = 8;
pub(crate) const FLOAT_RESULTS: usize = 8;
pub(crate) const X87_RESULTS: usize = 0;
/// It is x8.
pub(crate) const HAS_RESULT_REGISTER: bool = true;
pub(crate) const PAIRS_START_EVEN: bool = true;
pub(crate) const KEEPS_ARRAYS_TOGETHER: bool = true;
pub(crate) const COUNTS_FLOAT_ARGUMENTS: bool = false;
pub(crate) const WINDOWS_REGISTERS: &[usize] = &[];
pub(crate) const SPECIAL_ADDRESS_SPACES: &[u32] = &[270, 271];
pub(crate) const HAS_TOTAL_STORE_ORDER: bool = false;

/// Each base is the end of its registers, and the offset counts up to zero.
pub(crate) const VA_LIST: VaListLayout = VaListLayout {
    size: 32,
    stack_field: 0,
    integers: SavedRegisters { base_field: 8, offset_field: 24, base: 64, start: 0, step: 8, count: INTEGER_REGISTERS },
    floats: SavedRegisters { base_field: 16, offset_field: 28, base: 192, start: 64, step: 16, count: FLOAT_REGISTERS },
};
