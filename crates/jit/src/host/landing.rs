//! The JIT's own personality, with which compiled code catches exceptions and needs no library of
//! C++. It knows no types: a landing pad that has any clause catches everything.

use std::ffi::{c_int, c_void};

use chrec_ir::RuntimeFunction;

use super::Builtin;
use super::exceptions::{
    CONTINUE_UNWIND, Exception, FORCE_UNWIND, HANDLER_FOUND, Language, SEARCH_PHASE, dispose_of,
    language_of,
};
use super::system::cpp_runtime;
use super::system::unwinder::*;

/// `_Unwind_Reason_Code`
const INSTALL_CONTEXT: c_int = 7;
/// The DWARF numbers of the registers that a landing pad reads, on x86-64 and AArch64 alike.
const EXCEPTION_REGISTER: c_int = 0;
const SELECTOR_REGISTER: c_int = 1;

impl From<RuntimeFunction> for Builtin {
    fn from(function: RuntimeFunction) -> Builtin {
        Builtin::Helper(match function {
            RuntimeFunction::Personality => "catch_all_personality".into(),
            // Under `panic = "abort"`, no frame of Rust may be unwound.
            RuntimeFunction::Rethrow if cfg!(panic = "unwind") => "rethrow_exception".into(),
            RuntimeFunction::Rethrow => "_Unwind_Resume_or_Rethrow".into(),
            RuntimeFunction::Discard => "discard_exception".into(),
        })
    }
}

struct LandingPad {
    /// From the start of the function.
    offset: usize,
    catches: bool,
}

pub(super) unsafe extern "C" fn catch_all_personality(
    _version: c_int,
    actions: c_int,
    _class: u64,
    exception: *mut Exception,
    context: *mut c_void,
) -> c_int {
    // SAFETY: The arguments are the unwinder's, and the frame is that of a function with a table.
    unsafe {
        let start = _Unwind_GetRegionStart(context);
        // A return address lies behind its call, and may be the start of another range.
        let offset = _Unwind_GetIPInfo(context, &mut 0) - 1 - start;
        let Some(pad) = find_landing_pad(_Unwind_GetLanguageSpecificData(context).cast(), offset)
        else {
            return CONTINUE_UNWIND;
        };
        if actions & SEARCH_PHASE != 0 {
            return if pad.catches { HANDLER_FOUND } else { CONTINUE_UNWIND };
        }
        // C's library ends the process if the unwinding of a thread's exit is not passed on.
        if pad.catches && actions & FORCE_UNWIND != 0 {
            return CONTINUE_UNWIND;
        }
        _Unwind_SetGR(context, EXCEPTION_REGISTER, exception as usize);
        _Unwind_SetGR(context, SELECTOR_REGISTER, pad.catches.into());
        _Unwind_SetIP(context, start + pad.offset);
    }
    INSTALL_CONTEXT
}

/// # Safety
///
/// `table` must be one that `LandingPads::append_table` has written.
unsafe fn find_landing_pad(mut table: *const u8, instruction: usize) -> Option<LandingPad> {
    let mut next_leb128 = || {
        let mut number = 0;
        for shift in (0..usize::BITS).step_by(7) {
            // SAFETY: The ranges cover the whole function, so the search ends inside the table.
            let byte = unsafe { table.read() };
            table = table.wrapping_add(1);
            number |= usize::from(byte & 0x7F) << shift;
            if byte & 0x80 == 0 {
                break;
            }
        }
        number
    };
    // The header's first two bytes are 0xFF and 0, and so read as one number. Then come the distance
    // to the types, the encoding of the ranges, and their size.
    for _ in 0..4 {
        next_leb128();
    }
    loop {
        let [start, length, offset, action] = std::array::from_fn(|_| next_leb128());
        if instruction < start + length {
            return (offset != 0).then_some(LandingPad { offset, catches: action != 0 });
        }
    }
}

/// The unwinder comes back if nothing would catch the exception, as outside any call.
pub(super) unsafe extern "C-unwind" fn rethrow_exception(exception: *mut Exception) -> ! {
    // SAFETY: The program vouches that it has caught the exception, whose class tells whose it is.
    unsafe {
        _Unwind_Resume_or_Rethrow(exception);
        if language_of((*exception).class) == Language::Cpp {
            cpp_runtime::terminate_for(exception.cast());
        }
    }
    std::process::abort()
}

/// Frees an exception that a landing pad has caught.
pub(super) unsafe extern "C" fn discard_exception(exception: *mut Exception) {
    // SAFETY: The program vouches that it has caught the exception, and is done with it.
    unsafe { dispose_of((*exception).class, exception) };
}
