//! The keys of a program's thread-specific data, and their destructors.

use std::ffi::c_void;
use std::{mem, ptr};

use super::{CCall, Outcome};
use crate::host::Instance;
use crate::host::stop::poll;

/// The destructor is noted, since C's library would run it after the call has ended, and on a thread
/// of the host not at all.
pub(super) fn create_key(call: &mut CCall<'_>) -> Outcome {
    let [place, destructor] = call.arguments.words();
    // SAFETY: These are the program's own arguments.
    let result = unsafe { call.call_native([place, destructor, 0, 0, 0, 0]) };
    if result as i32 == 0 && destructor != 0 {
        // SAFETY: The real function has just written there.
        let key = unsafe { (place as *const u32).read() };
        call.instance().key_destructors.lock().push((key, destructor));
    }
    Outcome::Return(result)
}

pub(super) fn delete_key(call: &mut CCall<'_>) -> Outcome {
    let [key] = call.arguments.words();
    call.instance().key_destructors.lock().retain(|&(own, _)| own != key as u32);
    Outcome::Forward
}

/// Destroys this thread's values of the program's keys. A destructor may set values, and add and
/// delete keys.
pub(in crate::host) fn run_key_destructors(instance: &Instance) {
    type Destructor = extern "C-unwind" fn(*mut c_void);
    /// `PTHREAD_DESTRUCTOR_ITERATIONS`
    const ROUNDS: usize = 4;
    let first_from = |least: u32| {
        instance.key_destructors.lock().iter().copied().filter(|&(key, _)| key >= least).min()
    };
    for _ in 0..ROUNDS {
        let mut least = 0;
        while let Some((key, destructor)) = first_from(least) {
            least = key + 1;
            // SAFETY: The key has not been deleted, and the program vouches for its destructor.
            unsafe {
                let value = libc::pthread_getspecific(key);
                if !value.is_null() {
                    libc::pthread_setspecific(key, ptr::null());
                    mem::transmute::<usize, Destructor>(destructor)(value);
                }
            }
            poll();
        }
    }
}

/// Clears this thread's values of the program's keys, so that C's library does not destroy them.
pub(in crate::host) fn forget_key_values(instance: &Instance) {
    for &(key, _) in instance.key_destructors.lock().iter() {
        // SAFETY: A key is taken off the list before it is deleted.
        unsafe { libc::pthread_setspecific(key, ptr::null()) };
    }
}
