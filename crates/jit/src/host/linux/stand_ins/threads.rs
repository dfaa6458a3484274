//! The threads that a program starts. Each counts as a call from its start to its end.

use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use super::{CCall, Outcome};
use crate::host::linux::cleanup::with_cleanup;
use crate::host::linux::{process, system_symbol};
use crate::host::thread::Thread;

/// What `pthread_join` gives for a thread that was stopped: `PTHREAD_CANCELED`.
const CANCELLED: usize = usize::MAX;

pub(super) fn pthread_create(call: &mut CCall<'_>) -> Outcome {
    let [id, attributes, function, argument] = call.arguments.words();
    create(call, id, function, argument, |run, thread| {
        // SAFETY: `run` takes the record, and the other arguments are the program's.
        unsafe { call.call_native([id, attributes, run, thread, 0, 0]) }
    })
}

pub(super) fn thrd_create(call: &mut CCall<'_>) -> Outcome {
    let [id, function, argument] = call.arguments.words();
    create(call, id, function, argument, |run, thread| {
        // SAFETY: As in `pthread_create`.
        unsafe { call.call_native([id, run, thread, 0, 0, 0]) }
    })
}

/// `std::thread::_M_start_thread`, whose own call of `pthread_create` no stand-in sees. It takes the
/// thread's id, and a `unique_ptr` to an object that holds what the thread is to do.
pub(super) fn start_cpp_thread(call: &mut CCall<'_>) -> Outcome {
    #[repr(C)]
    struct Vtable {
        _destroy: usize,
        delete: extern "C" fn(*mut c_void),
        run: extern "C-unwind" fn(*mut c_void),
    }
    extern "C-unwind" fn run_state(state: *mut c_void) -> usize {
        // SAFETY: It is a `std::thread::_State`, which this thread owns.
        unsafe {
            let table = &*state.cast::<*const Vtable>().read();
            with_cleanup(table.delete, state, || (table.run)(state));
        }
        0
    }
    let [id, owner] = call.arguments.words();
    let owner = owner as *mut usize;
    let Some(throw) = system_symbol("_ZSt20__throw_system_errori") else { return Outcome::Forward };
    // SAFETY: The program vouches for its pointers, and `throw` has the signature that its name
    // spells.
    unsafe {
        let start = |run: usize, thread: usize| {
            let run = mem::transmute::<usize, extern "C" fn(*mut c_void) -> *mut c_void>(run);
            libc::pthread_create(id as _, ptr::null(), run, thread as _) as isize
        };
        let outcome = create(call, id, run_state as *const () as usize, owner.read(), start);
        match outcome {
            Outcome::Return(0) => owner.write(0),
            Outcome::Return(error) => {
                mem::transmute::<usize, extern "C-unwind" fn(c_int)>(throw)(error as c_int)
            }
            Outcome::Forward => {}
        }
        outcome
    }
}

/// The thread's record is made before the thread, so that it counts as running when this returns.
fn create(
    call: &CCall<'_>,
    id: usize,
    function: usize,
    argument: usize,
    start: impl FnOnce(usize, usize) -> isize,
) -> Outcome {
    // SAFETY: The real function writes there too. A bad address must trap before there is a record.
    unsafe { (id as *mut libc::pthread_t).write_volatile(0) };
    let Some(instance) = call.context.instance.upgrade() else { return Outcome::Forward };
    // SAFETY: The program vouches for its function.
    let thread = unsafe { Thread::for_program(instance, function, argument) };
    let result = start(run as *const () as usize, ptr::from_ref(thread) as usize);
    if result as i32 != 0 {
        thread.discard();
    }
    Outcome::Return(result)
}

extern "C" fn run(thread: &'static Thread) -> usize {
    extern "C" fn finish(_: usize) {
        let thread = Thread::current().expect("its record is released only after this");
        thread.finish_program();
    }
    extern "C" fn leave(thread: *mut c_void) {
        // SAFETY: It is the record that is given below.
        if unsafe { &*thread.cast::<Thread>() }.note_unwinding() {
            // The unwinder runs on top of the program's frames, maybe on the small stack of a signal
            // or a coroutine. C's library drops those, and then calls the latest handler first.
            process::at_thread_exit(finish);
        } else {
            finish(0);
        }
    }
    let record = ptr::from_ref(thread).cast_mut().cast();
    // SAFETY: `leave` takes the record, and nothing in `run_program` panics.
    unsafe { with_cleanup(leave, record, || thread.run_program()) }.unwrap_or(CANCELLED)
}
