//! The functions of the system's unwinder.

use std::ffi::{c_int, c_void};

use crate::host::exceptions::{Continuation, Exception, Personality, StopFunction};

// SAFETY: These are the functions' signatures in the Itanium C++ ABI, and in libgcc.
unsafe extern "C-unwind" {
    pub(in crate::host) fn __register_frame(table: *const u8);
    pub(in crate::host) fn _Unwind_GetLanguageSpecificData(context: *mut c_void) -> *const Personality;
    pub(in crate::host) fn _Unwind_GetRegionStart(context: *mut c_void) -> usize;
    pub(in crate::host) fn _Unwind_GetIPInfo(context: *mut c_void, is_interrupted: *mut c_int) -> usize;
    pub(in crate::host) fn _Unwind_GetCFA(context: *mut c_void) -> usize;
    pub(in crate::host) fn _Unwind_SetGR(context: *mut c_void, register: c_int, value: usize);
    pub(in crate::host) fn _Unwind_SetIP(context: *mut c_void, address: usize);
    pub(in crate::host) fn _Unwind_RaiseException(exception: *mut Exception) -> c_int;
    pub(in crate::host) fn _Unwind_Resume_or_Rethrow(exception: *mut Exception) -> c_int;
    pub(in crate::host) fn _Unwind_DeleteException(exception: *mut Exception);
    pub(in crate::host) fn _Unwind_ForcedUnwind(
        exception: *mut Exception,
        stop: StopFunction,
        then: Continuation,
    ) -> c_int;
}
