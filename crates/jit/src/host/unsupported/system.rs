//! No system. `linux` says what each item means.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::never;
use crate::LinkError;
use crate::host::thread::Thread;
use crate::host::{CodeBatch, Instance, Mode, Routine};

pub(crate) const IS_SUPPORTED: bool = false;

pub(crate) fn install_handlers() {}
pub(crate) fn interrupt_on_ctrl_c(_instance: Arc<Instance>) {}
pub(crate) fn flush_c_output() {}
pub(crate) fn flush_all_streams() {}

pub(crate) fn signal_description(_signal: c_int) -> Option<&'static str> {
    None
}

pub(crate) fn system_symbol(_name: &str) -> Option<usize> {
    None
}

never! {
    [] fn unlock_own_streams();
    [unsafe] fn enter_cleanup(Option<*mut c_void>);
    [] fn forget_cleanups(Range<usize>);
    [unsafe] fn forget_unwound_cleanups(*mut c_void);
    [] fn run_key_destructors(&Instance);
    [] fn forget_key_values(&Instance);
    [] fn pause(Duration);
    [] fn raise_deferred(&Thread, SignalSet);
}

pub(crate) struct Gate;

impl Gate {
    pub(crate) fn enter() -> Gate {
        Gate
    }
}

#[derive(Default)]
pub(crate) struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub(crate) const fn new(data: T) -> Lock<T> {
        Lock(Mutex::new(data))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SignalSet(pub(crate) u64);

impl SignalSet {
    pub(crate) fn restore_for_host(self) {}
}

#[derive(Default)]
pub(crate) struct SystemThread;

impl SystemThread {
    pub(crate) fn attach(&self, _record: &'static Thread) {}
    pub(crate) fn detach(&self) {}
    pub(crate) fn identify(&self) {}
    pub(crate) fn forget(&self) {}
    pub(crate) fn interrupt(&self) {}
    pub(crate) fn cancel_retry() {}

    pub(crate) fn own_stack() -> Range<usize> {
        0..0
    }

    never! {
        [] fn signal_stack_start() -> usize;
        [] fn is_main() -> bool;
    }
}

pub(crate) struct ThreadEnd;

impl ThreadEnd {
    pub(crate) const ROUNDS: usize = 0;

    pub(crate) const fn new(_handler: unsafe extern "C" fn(*mut c_void)) -> ThreadEnd {
        ThreadEnd
    }

    pub(crate) unsafe fn ask_for(&self, _argument: *const c_void) {}
}

pub(crate) struct Uncancellable;

impl Uncancellable {
    pub(crate) fn new() -> Uncancellable {
        Uncancellable
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {}

impl Library {
    pub(crate) fn open(_path: &Path) -> Result<Library, LinkError> {
        Err(LinkError::UnsupportedMachine)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum NativeSymbol {}

impl NativeSymbol {
    pub(crate) fn find(_name: &str, _loaded: &[Library]) -> Option<NativeSymbol> {
        None
    }

    pub(crate) fn is_of_system(&self) -> bool {
        match *self {}
    }

    pub(crate) fn address(&self) -> usize {
        match *self {}
    }

    pub(crate) fn address_on_this_thread(&self) -> Option<usize> {
        match *self {}
    }

    pub(crate) fn routine(&self, _: &mut CodeBatch, _: &Arc<Instance>, _: Mode, _: Option<usize>) -> Result<Routine, LinkError> {
        match *self {}
    }

    pub(crate) fn admit(&self, _: &Arc<Instance>, _: Mode) {}
}

pub(crate) mod barrier {
    pub(crate) fn light() {}
    pub(crate) fn refetch_code() {}

    pub(crate) fn heavy() -> bool {
        true
    }
}

pub(crate) mod pages {
    use std::io;
    use std::ops::Range;

    pub(crate) enum Access {
        None,
        Write,
        Execute,
        WriteAndExecute,
    }

    pub(crate) enum Mapping {}

    impl Mapping {
        pub(crate) fn new(_size: usize, _access: Access) -> Result<Mapping, crate::LinkError> {
            Err(crate::LinkError::UnsupportedMachine)
        }

        pub(crate) fn range(&self) -> Range<usize> {
            match *self {}
        }
    }

    pub(crate) fn page_size() -> usize {
        1
    }

    pub(crate) fn address_space_limit() -> usize {
        0
    }

    super::never! {
        [unsafe] fn protect(Range<usize>, Access) -> io::Result<()>;
        [unsafe] fn discard(Range<usize>) -> io::Result<()>;
        [] fn is_readable(usize) -> bool;
    }
}

pub(crate) mod process {
    super::never! {
        [] fn is_unannounced_child() -> bool;
        [] fn is_taken_over() -> bool;
        [] fn environment() -> usize;
        [] fn take_over(&'static std::ffi::CStr);
        [unsafe] fn at_exit(usize);
        [] fn at_thread_exit(extern "C" fn(usize));
        [] fn exit(i32) -> !;
        [] fn end_natively(&crate::Trap) -> !;
    }
}

pub(crate) mod tools {
    pub(crate) fn are_wanted() -> bool {
        false
    }

    super::never! {
        [] fn announce(&[(crate::Name, std::ops::Range<usize>)]) -> Result<(), crate::LinkError>;
    }
}

pub(crate) mod cpp_runtime {
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Handlers {}

    impl Handlers {
        pub(crate) fn save() -> Handlers {
            Handlers {}
        }

        pub(crate) fn restore(self) {}
    }

    super::never! {
        [unsafe] fn terminate_for(*mut std::ffi::c_void);
        [unsafe] fn catch(*mut std::ffi::c_void, u64) -> Option<String>;
    }
}

#[allow(non_snake_case, reason = "the names are those of the ABI")]
pub(crate) mod unwinder {
    use crate::host::exceptions::{Continuation, Exception, Personality, StopFunction};

    super::never! {
        [unsafe] fn __register_frame(*const u8);
        [unsafe] fn _Unwind_GetLanguageSpecificData(*mut std::ffi::c_void) -> *const Personality;
        [unsafe] fn _Unwind_GetRegionStart(*mut std::ffi::c_void) -> usize;
        [unsafe] fn _Unwind_GetIPInfo(*mut std::ffi::c_void, *mut i32) -> usize;
        [unsafe] fn _Unwind_SetGR(*mut std::ffi::c_void, i32, usize);
        [unsafe] fn _Unwind_SetIP(*mut std::ffi::c_void, usize);
        [unsafe] fn _Unwind_RaiseException(*mut Exception) -> i32;
        [unsafe] fn _Unwind_Resume_or_Rethrow(*mut Exception) -> i32;
        [unsafe] fn _Unwind_DeleteException(*mut Exception);
        [unsafe] fn _Unwind_ForcedUnwind(*mut Exception, StopFunction, Continuation) -> i32;
    }
}
