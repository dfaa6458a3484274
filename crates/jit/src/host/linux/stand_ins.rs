//! What replaces the functions of C's library that act on the whole process, for a program that
//! shares it with a host.
//!
//! A stand-in counts as C's code and not as the host's: a trap, `longjmp` or `pthread_exit` may
//! drop its frame. So it owns nothing that needs dropping while it calls the program or C's
//! library, and it follows the program's pointers only outside the gate.

mod exit;
mod host_thread;
mod jumps;
pub(super) mod keys;
mod lending;
mod signals;
mod threads;

use std::mem;
use std::sync::{Arc, Weak};

use super::c_functions::may_sleep;
use super::mask::SignalSet;
use crate::host::activation::Activation;
use crate::host::processor::abi::Class;
use crate::host::processor::{Incoming, Registers};
use crate::host::stop::{end_call, poll};
use crate::host::thread::Thread;
use crate::host::{CodeBatch, Instance, Routine};
use crate::{LinkError, TrapKind};

pub(super) type StandIn = fn(&mut CCall<'_>) -> Outcome;

pub(super) fn find(name: &str) -> Option<StandIn> {
    Some(match name {
        "exit" => exit::exit,
        "_exit" | "_Exit" => exit::exit_at_once,
        "quick_exit" => exit::quick_exit,
        "atexit" => exit::atexit,
        "__cxa_atexit" => exit::cxa_atexit,
        "__cxa_finalize" => exit::cxa_finalize,
        "__cxa_thread_atexit" | "__cxa_thread_atexit_impl" => exit::cxa_thread_atexit,
        "on_exit" => exit::on_exit,
        "at_quick_exit" | "__cxa_at_quick_exit" => exit::at_quick_exit,
        "abort" | "__stack_chk_fail" | "__stack_chk_fail_local" | "__chk_fail" => signals::abort,
        "__assert_fail" | "__assert" => exit::assert_fail,
        "__assert_perror_fail" => exit::assert_perror_fail,
        "err" => exit::err,
        "errx" => exit::errx,
        "verr" => exit::verr,
        "verrx" => exit::verrx,
        "error" => exit::error,
        "error_at_line" => exit::error_at_line,
        "execl" | "execle" | "execlp" | "execv" | "execve" | "execveat" | "execvp" | "execvpe"
        | "fexecve" | "daemon" => exit::replace_process,
        "syscall" => exit::syscall,

        "raise" | "gsignal" => signals::raise,
        "kill" | "sigqueue" => signals::kill,
        "pthread_kill" | "pthread_sigqueue" => signals::pthread_kill,
        "tgkill" => signals::tgkill,
        "sigaction" | "__sigaction" => signals::sigaction,
        "signal" | "bsd_signal" | "ssignal" => signals::bsd_signal,
        "sysv_signal" | "__sysv_signal" => signals::sysv_signal,
        "sigprocmask" | "pthread_sigmask" => signals::sigprocmask,
        "sighold" | "sigrelse" | "sigblock" | "sigsetmask" => signals::change_mask,
        "sigset" => signals::sigset,
        "sigignore" => signals::sigignore,
        "alarm" | "ualarm" | "timer_create" => signals::start_alarm,
        "setitimer" => signals::setitimer,
        "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => jumps::longjmp,

        "pthread_create" => threads::pthread_create,
        "thrd_create" => threads::thrd_create,
        "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE" => {
            threads::start_cpp_thread
        }
        "pthread_exit" | "thrd_exit" => host_thread::pthread_exit,
        "pthread_join" => host_thread::join::<{ libc::EINVAL }>,
        "thrd_join" => host_thread::join::<{ host_thread::THRD_ERROR }>,
        "pthread_cancel" => host_thread::pthread_cancel,
        "__pthread_register_cancel" | "__pthread_register_cancel_defer" => host_thread::push_cleanup,
        "__pthread_unregister_cancel" | "__pthread_unregister_cancel_restore" => {
            host_thread::pop_cleanup
        }
        // A handler has run, and `enter_cleanup` has taken it off the list.
        "__pthread_unwind_next" => host_thread::pthread_exit,

        "pthread_key_create" | "__pthread_key_create" | "tss_create" => keys::create_key,
        "pthread_key_delete" | "tss_delete" => keys::delete_key,

        "putenv" | "openlog" => lending::with_lasting_string,
        "setvbuf" => lending::setvbuf,
        "setbuffer" => lending::setbuffer,
        "setbuf" => lending::setbuf,
        "sigaltstack" => lending::sigaltstack,

        "sigsuspend" => sleep_with_mask::<0>,
        "ppoll" | "__ppoll_chk" => sleep_with_mask::<3>,
        "epoll_pwait" | "epoll_pwait2" => sleep_with_mask::<4>,
        "pselect" => sleep_with_mask::<5>,
        _ if may_sleep(name) => sleep,
        _ => return None,
    })
}

/// A call of a function that has a stand-in.
pub(super) struct CCall<'a> {
    arguments: Incoming<'a>,
    context: &'a StandInContext,
}

pub(super) enum Outcome {
    Return(isize),
    /// The real function takes the call over, as it was made.
    Forward,
}

struct StandInContext {
    stand_in: StandIn,
    native: usize,
    instance: Weak<Instance>,
}

pub(super) fn routine(
    batch: &mut CodeBatch,
    instance: &Arc<Instance>,
    stand_in: StandIn,
    native: usize,
) -> Result<Routine, LinkError> {
    extern "C-unwind" fn run(
        context: &StandInContext,
        registers: &mut Registers,
        stack: *const u64,
    ) -> usize {
        poll();
        let mut call = CCall { arguments: Incoming::new(registers, stack), context };
        match (context.stand_in)(&mut call) {
            Outcome::Forward => context.native,
            Outcome::Return(result) => {
                poll();
                call.arguments.set_result(Class::Integer(1), result as u128);
                0
            }
        }
    }
    let context = StandInContext { stand_in, native, instance: Arc::downgrade(instance) };
    Routine::calling_rust(batch, run, context)
}

impl<'a> CCall<'a> {
    fn instance(&self) -> &'a Instance {
        // SAFETY: Only the instance's own stubs lead here, and they go when it goes.
        unsafe { &*self.context.instance.as_ptr() }
    }

    fn end(&self, kind: TrapKind) -> ! {
        end_call(self.instance(), kind.into())
    }

    /// Calls the real function.
    ///
    /// # Safety
    ///
    /// It must take no more than these arguments, and they must be as valid as the program's.
    unsafe fn call_native(&self, [a, b, c, d, e, f]: [usize; 6]) -> isize {
        type Native = extern "C-unwind" fn(usize, usize, usize, usize, usize, usize) -> isize;
        // SAFETY: Registers that the function does not read do no harm.
        let native = unsafe { mem::transmute::<usize, Native>(self.context.native) };
        native(a, b, c, d, e, f)
    }
}

fn sleep(call: &mut CCall<'_>) -> Outcome {
    let arguments = call.arguments.words();
    call_asleep(call, arguments)
}

/// For a function that waits with the signal mask in its argument `MASK`, which must let interrupts
/// in.
fn sleep_with_mask<const MASK: usize>(call: &mut CCall<'_>) -> Outcome {
    let mut arguments = call.arguments.words();
    // SAFETY: The program vouches for its pointer.
    let Some(mask) = (unsafe { (arguments[MASK] as *const libc::sigset_t).as_ref() }) else {
        return call_asleep(call, arguments);
    };
    let mask = SignalSet::from_c(mask).without(SignalSet::OURS).to_c();
    arguments[MASK] = &raw const mask as usize;
    call_asleep(call, arguments)
}

/// Tells the runtime that the thread runs no generated code for a while. That spares it the signal
/// that asks for a scan of its stack, which would cut its wait short.
fn call_asleep(call: &CCall<'_>, arguments: [usize; 6]) -> Outcome {
    let (Some(thread), Some(activation)) = (Thread::current(), Activation::current()) else {
        return Outcome::Forward;
    };
    activation.fall_asleep();
    thread.answer_scan_here();
    // SAFETY: These are the program's own arguments, and `may_sleep` lists no function with more.
    let result = unsafe { call.call_native(arguments) };
    activation.wake();
    Outcome::Return(result)
}
