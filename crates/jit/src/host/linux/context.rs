//! What the system has saved of the code that a signal has interrupted.

use std::ffi::c_void;
use std::ops::{Deref, DerefMut};

use super::mask::SignalSet;
use crate::host::processor::SavedRegisters;

pub(super) struct Context(*mut libc::ucontext_t);

impl Context {
    /// # Safety
    ///
    /// `context` must be the third argument of the signal handler that is running.
    pub(super) unsafe fn new(context: *mut c_void) -> Context {
        Context(context.cast())
    }

    /// Whether the signal has come in another handler, and half of their stack is gone.
    pub(super) fn is_deep_in_handlers(&self) -> bool {
        // SAFETY: The kernel's context says where the signal stack is.
        let stack = unsafe { (*self.0).uc_stack };
        let start = stack.ss_sp as usize;
        (start..start + stack.ss_size).contains(&self.stack_pointer())
            && (self.0 as usize) < start + stack.ss_size / 2
    }

    pub(super) fn signal_mask(&self) -> SignalSet {
        // SAFETY: The kernel's context holds the first word of the mask.
        SignalSet(unsafe { (&raw const (*self.0).uc_sigmask).cast::<u64>().read() })
    }
}

impl Deref for Context {
    type Target = SavedRegisters;

    fn deref(&self) -> &SavedRegisters {
        // SAFETY: The context is valid for as long as the handler runs, and the types are one.
        unsafe { &*(&raw const (*self.0).uc_mcontext).cast() }
    }
}

impl DerefMut for Context {
    fn deref_mut(&mut self) -> &mut SavedRegisters {
        // SAFETY: As above.
        unsafe { &mut *(&raw mut (*self.0).uc_mcontext).cast() }
    }
}
