//! From a name in C's library to the code that a call of it runs.

use std::ffi::{CString, c_int};
use std::sync::Arc;

use smol_str::SmolStr;

use super::{c_functions, stand_ins};
use crate::LinkError;
use crate::host::callback::note_float_mode_may_change;
use crate::host::processor::encode;
use crate::host::{CodeBatch, Instance, Linkage, Routine};

/// A function or a variable of the C or the mathematics library.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct CSymbol {
    name: SmolStr,
    address: usize,
}

impl CSymbol {
    pub(crate) fn find(name: &str) -> Option<CSymbol> {
        Some(CSymbol { name: name.into(), address: c_function(name)? })
    }

    pub(crate) fn address(&self) -> usize {
        self.address
    }

    /// What a call of this function runs. `stack_words` is how much of the stack its arguments
    /// take, if the signature of the call is known.
    pub(crate) fn routine(
        &self,
        batch: &mut CodeBatch,
        instance: &Arc<Instance>,
        linkage: Linkage,
        stack_words: Option<usize>,
    ) -> Result<Routine, LinkError> {
        if linkage == Linkage::OwnProcess {
            // SAFETY: C's library is never unloaded, and the program has declared this a function.
            return Ok(unsafe { Routine::external(self.address) });
        }
        if let Some(stand_in) = stand_ins::find(&self.name) {
            return stand_ins::routine(batch, instance, stand_in, self.address);
        }
        let thunk = match stack_words {
            Some(words) if !c_functions::returns_twice(&self.name) => {
                encode::calling_thunk(self.address, words)
            }
            _ => encode::jumping_thunk(self.address),
        };
        // SAFETY: As above.
        unsafe { Routine::thunk(batch, thunk) }
    }

    /// Prepares for all that the program may do with this symbol. It must come before any code that
    /// uses the symbol can run.
    pub(crate) fn admit(&self, instance: &Arc<Instance>) {
        instance.retain(c_functions::retention(&self.name));
        if c_functions::changes_float_mode(&self.name) {
            note_float_mode_may_change();
        }
    }
}

// SAFETY: This is the function's signature in C.
unsafe extern "C" {
    fn at_quick_exit(handler: extern "C" fn()) -> c_int;
}

pub(in crate::host) fn c_function(name: &str) -> Option<usize> {
    // The shared library lacks these, since every program has its own.
    match name {
        "atexit" => return Some(libc::atexit as *const () as usize),
        "at_quick_exit" => return Some(at_quick_exit as *const () as usize),
        _ => {}
    }
    let name = CString::new(name).ok()?;
    for library in [c"libc.so.6", c"libm.so.6"] {
        // SAFETY: The strings end in a zero, and loading the system's own libraries is harmless.
        unsafe {
            let library = libc::dlopen(library.as_ptr(), libc::RTLD_LAZY);
            if library.is_null() {
                continue;
            }
            let own = libc::dlsym(library, name.as_ptr());
            if !own.is_null() {
                // The host may have put its own `malloc` or `stdout` first, which the library then
                // uses.
                let first = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
                return Some(if first.is_null() { own } else { first } as usize);
            }
        }
    }
    None
}

/// What a shell says of a program that this signal has ended, for the usual ones.
pub(crate) fn signal_description(signal: c_int) -> Option<&'static str> {
    Some(match signal {
        libc::SIGHUP => "hangup",
        libc::SIGINT => "interrupt",
        libc::SIGILL => "illegal instruction",
        libc::SIGBUS => "bus error",
        libc::SIGFPE => "floating-point exception",
        libc::SIGKILL => "killed",
        libc::SIGSEGV => "segmentation fault",
        libc::SIGPIPE => "broken pipe",
        libc::SIGALRM => "alarm clock",
        libc::SIGTERM => "terminated",
        _ => return None,
    })
}
