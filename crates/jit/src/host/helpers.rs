//! The functions that stand in for instructions that Cranelift lacks.

use std::cell::{Cell, OnceCell};

use super::code::is_generated;
use super::{Storage, c_symbol, native_thunk};

/// The room for each thread's dynamic allocas. Pages are taken only as they are touched.
const SIDE_STACK_SIZE: usize = 256 << 20;

/// The address of a helper. Any other name is one from C's library.
pub(crate) fn helper(name: &str) -> Option<usize> {
    macro_rules! helpers {
        ($($function:ident)*) => {
            match name {
                $(stringify!($function) => Some($function as *const () as usize),)*
                _ => c_symbol(name),
            }
        };
    }
    helpers!(
        wide_udiv wide_sdiv wide_urem wide_srem wide_umul_overflows wide_smul_overflows
        unsigned_to_f32 unsigned_to_f64 signed_to_f32 signed_to_f64 f64_to_unsigned f64_to_signed
        allocate_stack save_stack restore_stack variadic_target
    )
}

macro_rules! one_liners {
    ($($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty = $value:expr;)*) => {
        $(extern "C" fn $name($($parameter: $ty),*) -> $result { $value })*
    };
}

// The generated code has ruled out a divisor of zero.
one_liners! {
    wide_udiv(a: u128, b: u128) -> u128 = a.checked_div(b).unwrap_or(0);
    wide_sdiv(a: i128, b: i128) -> i128 = a.checked_div(b).unwrap_or(a);
    wide_urem(a: u128, b: u128) -> u128 = a.checked_rem(b).unwrap_or(0);
    wide_srem(a: i128, b: i128) -> i128 = a.checked_rem(b).unwrap_or(0);
    wide_umul_overflows(a: u128, b: u128) -> u8 = a.checked_mul(b).is_none().into();
    wide_smul_overflows(a: i128, b: i128) -> u8 = a.checked_mul(b).is_none().into();
    unsigned_to_f32(a: u128) -> f32 = a as f32;
    unsigned_to_f64(a: u128) -> f64 = a as f64;
    signed_to_f32(a: i128) -> f32 = a as f32;
    signed_to_f64(a: i128) -> f64 = a as f64;
    f64_to_unsigned(a: f64) -> u128 = a as u128;
    f64_to_signed(a: f64) -> i128 = a as i128;
}

/// The address by which to call the variadic function at `target`.
extern "C" fn variadic_target(target: usize) -> usize {
    if is_generated(target) { target } else { native_thunk(target).unwrap_or(0) }
}

// Cranelift's frames have a fixed size, so dynamic allocas live on a stack beside the native one.
thread_local! {
    static SIDE_STACK: OnceCell<Option<Storage>> = const { OnceCell::new() };
    static USED: Cell<usize> = const { Cell::new(0) };
}

/// Null if there is no room.
extern "C" fn allocate_stack(count: usize, size: usize, align: usize) -> usize {
    let allocate = |stack: &OnceCell<Option<Storage>>| {
        let base = stack.get_or_init(|| Storage::new(SIDE_STACK_SIZE, 16)).as_ref()?.address();
        let start = (base + USED.get()).checked_next_multiple_of(align)?;
        let used = (start - base).checked_add(count.checked_mul(size)?)?;
        (used <= SIDE_STACK_SIZE).then(|| USED.set(used)).and(Some(start))
    };
    SIDE_STACK.try_with(allocate).ok().flatten().unwrap_or(0)
}

pub(super) extern "C" fn save_stack() -> usize {
    USED.get()
}

pub(super) extern "C" fn restore_stack(used: usize) {
    USED.set(used.min(SIDE_STACK_SIZE));
}
