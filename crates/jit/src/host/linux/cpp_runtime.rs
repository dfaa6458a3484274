//! What the runtime needs of libstdc++, which is loaded when a program first uses it.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use super::library::system_symbol;
use crate::TrapKind;
use crate::host::activation::Activation;
use crate::host::exceptions::call_destroying;
use crate::host::stop::end_call;

/// From the unwinder's header to the object that was thrown.
const HEADER_SIZE: usize = 32;
/// From the start of a `__cxa_dependent_exception`, which points to the object, to its header.
const DEPENDENT_SIZE: usize = 80;
/// The place of `what` among the virtual functions of `std::exception`.
const WHAT: usize = 2;

type Handler = extern "C" fn();

/// What `std::terminate` did before. It is set once a program uses the library.
static EARLIER: OnceLock<Option<Handler>> = OnceLock::new();
/// The address of `__cxa_get_globals`, from then on.
static GET_GLOBALS: OnceLock<Option<usize>> = OnceLock::new();

/// Makes `std::terminate` end the call and not the host. Outside a call, and in a child that the
/// call has forked, it does what it did before.
pub(super) fn catch_terminate() {
    extern "C" fn terminate() {
        if let Some(activation) = Activation::current().filter(|own| !own.is_forked()) {
            // SAFETY: The call is this thread's own.
            end_call(unsafe { activation.instance() }, TrapKind::Aborted.into());
        }
        if let Some(Some(earlier)) = EARLIER.get() {
            earlier();
        }
    }
    GET_GLOBALS.get_or_init(|| system_symbol("__cxa_get_globals"));
    EARLIER.get_or_init(|| {
        let set_terminate = system_symbol("_ZSt13set_terminatePFvvE")?;
        // SAFETY: This is the signature that the name spells.
        unsafe {
            transmute::<usize, extern "C" fn(Handler) -> Option<Handler>>(set_terminate)(terminate)
        }
    });
}

/// A thread's list of the exceptions that are being handled, and its count of those in flight:
/// `__cxa_eh_globals`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(in crate::host) struct Handlers {
    caught: usize,
    uncaught: c_uint,
}

impl Handlers {
    /// The calling thread's, as they are now.
    #[inline]
    pub(in crate::host) fn save() -> Handlers {
        // SAFETY: The record is the thread's own.
        Handlers::of_thread().map_or(Handlers::default(), |own| unsafe { own.read() })
    }

    /// Forgets the handlers that a trap has dropped since. With one left on the list, `throw;` would
    /// take the wrong exception, and the next `catch` of a host's error would abort.
    pub(in crate::host) fn restore(self) {
        if let Some(own) = Handlers::of_thread() {
            // SAFETY: The record is the thread's own.
            unsafe { own.write(self) };
        }
    }

    #[inline]
    fn of_thread() -> Option<*mut Handlers> {
        let get_globals = (*GET_GLOBALS.get()?)?;
        // SAFETY: This is the function's signature in the ABI.
        Some(unsafe { transmute::<usize, extern "C" fn() -> *mut Handlers>(get_globals)() })
    }
}

/// Does what `throw` does when it finds no handler.
///
/// # Safety
///
/// As for [`catch`].
pub(in crate::host) unsafe fn terminate_for(exception: *mut c_void) {
    if let Some(begin) = system_symbol("__cxa_begin_catch")
        && let Some(terminate) = system_symbol("_ZSt9terminatev")
    {
        // SAFETY: These are the functions' signatures in the ABI.
        unsafe {
            transmute::<usize, extern "C" fn(*mut c_void)>(begin)(exception);
            transmute::<usize, Handler>(terminate)();
        }
    }
}

/// Does what `catch (...) {}` does, and says what was caught.
///
/// # Safety
///
/// `exception` must be the unwinder's header of an exception of libstdc++ that nothing has caught.
pub(in crate::host) unsafe fn catch(exception: *mut c_void, class: u64) -> Option<String> {
    type TypeInfo = [*const c_char; 2];
    let begin = system_symbol("__cxa_begin_catch")?;
    let current_type = system_symbol("__cxa_current_exception_type")?;
    let end = system_symbol("__cxa_end_catch")?;
    // SAFETY: These are the functions' signatures in the ABI, in which a type's name follows its
    // vtable.
    unsafe {
        transmute::<usize, extern "C" fn(*mut c_void)>(begin)(exception);
        let ty = transmute::<usize, extern "C" fn() -> *const TypeInfo>(current_type)();
        let mangled = CStr::from_ptr((*ty)[1]).to_string_lossy();
        // The symbol of a type's name is that name after `_ZTS`. A star marks an internal type.
        let symbol = format!("_ZTS{}", mangled.trim_start_matches('*'));
        let name = crate::demangle(&symbol).unwrap_or(symbol);
        let mut description =
            format!("a C++ exception of type {}", name.trim_start_matches("typeinfo name for "));
        // One that `std::rethrow_exception` has thrown only points to its object.
        let object = match class as u8 {
            0 => exception.byte_add(HEADER_SIZE),
            _ => exception.byte_sub(DEPENDENT_SIZE).cast::<*mut c_void>().read(),
        };
        if let Some(what) = what(ty.cast(), object) {
            description = format!("{description}: {what}");
        }
        call_destroying(end, 0);
        Some(description)
    }
}

/// The message of an object that is a `std::exception`.
///
/// # Safety
///
/// `ty` must be the `std::type_info` of `object`.
unsafe fn what(ty: *const c_void, mut object: *mut c_void) -> Option<String> {
    type Catches = extern "C" fn(usize, *const c_void, *mut *mut c_void, c_uint) -> bool;
    type What = extern "C" fn(*mut c_void) -> *const c_char;
    let base = system_symbol("_ZTISt9exception")?;
    let catches =
        system_symbol("_ZNK10__cxxabiv117__class_type_info10__do_catchEPKSt9type_infoPPvj")?;
    // SAFETY: The name spells the signature. If it gives true, `object` is now a `std::exception`.
    unsafe {
        if !transmute::<usize, Catches>(catches)(base, ty, &raw mut object, 1) {
            return None;
        }
        let text = object.cast::<*const What>().read().add(WHAT).read()(object);
        (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
    }
}
