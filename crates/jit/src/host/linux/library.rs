//! From a name in a shared library to the code that a call of it runs.

use std::ffi::{CStr, CString, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::{c_functions, cpp_runtime, stand_ins};
use crate::LinkError;
use crate::host::callback::note_float_mode_may_change;
use crate::host::instance::Retention;
use crate::host::processor::encode;
use crate::host::{CodeBatch, Instance, Mode, Routine};

/// A shared library. None is ever unloaded, since it may have left threads and handlers behind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Library(usize);

/// A function or a variable of a shared library.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct NativeSymbol {
    name: SmolStr,
    address: usize,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// C's library, or the compiler's.
    C,
    Cpp,
    Loaded(Library),
}

impl Library {
    /// A path without a slash is looked for as the system does.
    pub(crate) fn open(path: &Path) -> Result<Library, LinkError> {
        let refuse = |reason: String| LinkError::Library { path: path.to_owned(), reason };
        let name =
            CString::new(path.as_os_str().as_bytes()).map_err(|error| refuse(error.to_string()))?;
        // A missing symbol must be an error now, since the loader would end the process for it
        // later.
        // SAFETY: The user vouches for the library as for the program. A failure leaves a message.
        unsafe {
            match libc::dlopen(name.as_ptr(), libc::RTLD_NOW | libc::RTLD_GLOBAL) as usize {
                0 => Err(refuse(CStr::from_ptr(libc::dlerror()).to_string_lossy().into_owned())),
                handle => Ok(Library(handle)),
            }
        }
    }

    /// It also looks in the libraries that this one needs.
    fn find(self, name: &CStr) -> Option<usize> {
        // SAFETY: The handle is that of an open library, or `RTLD_DEFAULT`.
        let address = unsafe { libc::dlsym(self.0 as *mut c_void, name.as_ptr()) };
        (!address.is_null()).then_some(address as usize)
    }
}

impl NativeSymbol {
    /// Looks in the `loaded` libraries, and then in the system's.
    pub(crate) fn find(name: &str, loaded: &[Library]) -> Option<NativeSymbol> {
        let symbol = |address, origin| NativeSymbol { name: name.into(), address, origin };
        let system = find_in_system(name);
        let c_name = CString::new(name).ok()?;
        for &library in loaded {
            if let Some(address) = library.find(&c_name)
                && system.is_none_or(|system| system.own_address != address)
            {
                return Some(symbol(address, Origin::Loaded(library)));
            }
        }
        system.map(|system| symbol(system.address, system.origin))
    }

    pub(crate) fn is_of_system(&self) -> bool {
        !matches!(self.origin, Origin::Loaded(_))
    }

    pub(crate) fn address(&self) -> usize {
        self.address
    }

    /// The address of a thread-local variable on the calling thread.
    pub(in crate::host) fn address_on_this_thread(&self) -> Option<usize> {
        match self.origin {
            Origin::Loaded(library) => library.find(&CString::new(self.name.as_str()).ok()?),
            Origin::C | Origin::Cpp => system_symbol(&self.name),
        }
    }

    /// What a call of this function runs. `stack_words` is how much of the stack its arguments
    /// take, if the signature of the call is known.
    pub(crate) fn routine(
        &self,
        batch: &mut CodeBatch,
        instance: &Arc<Instance>,
        mode: Mode,
        stack_words: Option<usize>,
    ) -> Result<Routine, LinkError> {
        if mode == Mode::OwnProcess {
            // SAFETY: A library is never unloaded, and the program has declared this a function.
            return Ok(unsafe { Routine::external(self.address) });
        }
        if let Some(stand_in) = stand_ins::find(&self.name).filter(|_| self.is_of_system()) {
            return stand_ins::routine(batch, instance, stand_in, self.address);
        }
        let thunk = match stack_words {
            Some(words) if !c_functions::needs_callers_frame(&self.name) => {
                encode::calling_thunk(self.address, words)
            }
            _ => encode::jumping_thunk(self.address),
        };
        // SAFETY: As above.
        unsafe { Routine::thunk(batch, thunk) }
    }

    /// Prepares for all that the program may do with this symbol. It must come before any code that
    /// uses the symbol can run.
    pub(crate) fn admit(&self, instance: &Arc<Instance>, mode: Mode) {
        instance.retain(match self.origin {
            Origin::C => c_functions::retention(&self.name),
            Origin::Cpp => c_functions::cpp_retention(&self.name),
            // Nothing is known of it.
            Origin::Loaded(_) => Retention::Stacks,
        });
        if !self.is_of_system() || c_functions::changes_float_mode(&self.name) {
            note_float_mode_may_change();
        }
        if self.origin == Origin::Cpp && mode == Mode::Embedded {
            cpp_runtime::catch_terminate();
        }
    }
}

/// The address of a function or a variable of the libraries that a C or C++ compiler links by
/// itself.
pub(in crate::host) fn system_symbol(name: &str) -> Option<usize> {
    find_in_system(name).map(|found| found.address)
}

#[derive(Clone, Copy)]
struct SystemSymbol {
    /// What the library itself uses: the host may have put its own `malloc` or `stdout` first.
    address: usize,
    own_address: usize,
    origin: Origin,
}

fn find_in_system(name: &str) -> Option<SystemSymbol> {
    /// Each library, with the starts of the names that it is opened for.
    const LIBRARIES: [(&CStr, Origin, &[&str]); 5] = [
        (c"libc.so.6", Origin::C, &[""]),
        (c"libm.so.6", Origin::C, &[""]),
        (c"libgcc_s.so.1", Origin::C, &["_"]),
        (c"libatomic.so.1", Origin::C, &["__atomic_", "atomic_"]),
        (c"libstdc++.so.6", Origin::Cpp, &["_Z", "__cxa_", "__gxx_", "__dynamic_cast", "__once_"]),
    ];
    static OPENED: [OnceLock<usize>; LIBRARIES.len()] =
        [const { OnceLock::new() }; LIBRARIES.len()];

    if let Some(address) = statically_linked(name) {
        return Some(SystemSymbol { address, own_address: address, origin: Origin::C });
    }
    let c_name = CString::new(name).ok()?;
    for (&(file, origin, prefixes), opened) in LIBRARIES.iter().zip(&OPENED) {
        if !prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            continue;
        }
        // SAFETY: Loading the system's own libraries is harmless.
        let handle = *opened
            .get_or_init(|| unsafe { libc::dlopen(file.as_ptr(), libc::RTLD_LAZY) } as usize);
        if handle != 0
            && let Some(own_address) = Library(handle).find(&c_name)
        {
            let address = Library(libc::RTLD_DEFAULT as usize).find(&c_name).unwrap_or(own_address);
            return Some(SystemSymbol { address, own_address, origin });
        }
    }
    None
}

/// What no shared library offers, since a static link gives every program its own.
fn statically_linked(name: &str) -> Option<usize> {
    // SAFETY: This is the function's signature in C.
    unsafe extern "C" {
        fn at_quick_exit(handler: extern "C" fn()) -> c_int;
    }
    /// Only its address counts, which tells this program's exit handlers from those of libraries.
    static DSO_HANDLE: usize = 0;
    Some(match name {
        "atexit" => libc::atexit as *const () as usize,
        "at_quick_exit" => at_quick_exit as *const () as usize,
        "pthread_atfork" | "__pthread_atfork" => libc::pthread_atfork as *const () as usize,
        "__dso_handle" => &raw const DSO_HANDLE as usize,
        "__stack_chk_fail_local" => return system_symbol("__stack_chk_fail"),
        _ => return None,
    })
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
