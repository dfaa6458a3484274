//! Turns the faults of generated code into traps, and passes all other signals on.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use super::code::{POLL, is_generated};
use super::entry::{Signal, leave, with_activation};

/// Few programs use it, and by default it is ignored.
pub(super) const INTERRUPT: c_int = libc::SIGURG;
const SIGNALS: [c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, INTERRUPT];

/// A fault this close to the stack pointer is an overflow. Large frames are probed page by page.
const STACK_REACH: usize = 64 << 10;
const SIGNAL_STACK_SIZE: usize = 128 << 10;

/// The handlers that the process had, in the order of [`SIGNALS`].
static EARLIER: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

/// Installs the handlers, and gives this thread a stack for them.
#[inline]
pub(super) fn prepare() {
    thread_local!(static STACK: SignalStack = SignalStack::install());
    // A thread that is being torn down keeps whatever stack it has.
    _ = STACK.try_with(|_| {});
}

fn install_handlers() {
    static INSTALLED: std::sync::Once = std::sync::Once::new();
    // SAFETY: All zeros are a valid `sigaction`, and `handle` does only what a handler may.
    INSTALLED.call_once(|| unsafe {
        EARLIER.get_or_init(|| {
            SIGNALS.map(|signal| {
                let mut earlier = mem::zeroed();
                libc::sigaction(signal, ptr::null(), &raw mut earlier);
                earlier
            })
        });
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaddset(&raw mut action.sa_mask, INTERRUPT);
        SIGNALS
            .iter()
            .for_each(|&signal| _ = libc::sigaction(signal, &raw const action, ptr::null_mut()));
    });
}

/// Where the handlers run when the thread's own stack is full; `None` if it had such a place.
struct SignalStack(Option<Vec<u8>>);

impl SignalStack {
    fn install() -> SignalStack {
        install_handlers();
        let mut present = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: 0, ss_size: 0 };
        // SAFETY: The memory stays allocated until `drop` has taken it back from the system.
        unsafe {
            libc::sigaltstack(ptr::null(), &raw mut present);
            SignalStack((present.ss_flags & libc::SS_DISABLE != 0).then(|| {
                let mut memory = vec![0; SIGNAL_STACK_SIZE];
                let stack = libc::stack_t {
                    ss_sp: memory.as_mut_ptr().cast(),
                    ss_flags: 0,
                    ss_size: memory.len(),
                };
                libc::sigaltstack(&raw const stack, ptr::null_mut());
                memory
            }))
        }
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        if self.0.is_some() {
            let none =
                libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
            // SAFETY: It only turns the stack off.
            unsafe { libc::sigaltstack(&raw const none, ptr::null_mut()) };
        }
    }
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: The system passes valid pointers to a handler with `SA_SIGINFO`.
    let (was_sent, address, registers) = unsafe {
        let context = &mut *context.cast::<libc::ucontext_t>();
        ((*info).si_code <= 0, (*info).si_addr() as usize, &mut context.uc_mcontext.gregs)
    };
    let (instruction, stack) = (libc::REG_RIP as usize, libc::REG_RSP as usize);
    let at = registers[instruction] as usize;
    let is_fault = signal != INTERRUPT && !was_sent;
    // SAFETY: The processor has just read an instruction there.
    let is_poll = is_fault
        && signal == libc::SIGILL
        && is_generated(at)
        && unsafe { *(at as *const [u8; 3]) == POLL };
    let is_wanted = with_activation(|call| call.thread.is_interrupted()) == Some(true);
    if is_poll && !is_wanted {
        registers[instruction] += POLL.len() as i64;
        return;
    }
    let is_interruption = is_poll || signal == INTERRUPT && is_wanted && is_generated(at);
    let address = matches!(signal, libc::SIGSEGV | libc::SIGBUS).then_some(address);
    let is_near_stack = |address: usize| address.abs_diff(registers[stack] as usize) < STACK_REACH;
    let found = Signal {
        at,
        address,
        is_stack_overflow: address.is_some_and(is_near_stack),
        is_interruption,
    };
    let recovered = with_activation(|call| {
        (is_fault || is_interruption).then(|| {
            call.signal.set(Some(found));
            registers[stack] = call.stack_pointer.get() as i64;
            registers[instruction] = leave as *const () as i64;
        })
    });
    if recovered.flatten().is_none() && !(signal == INTERRUPT && is_wanted) {
        pass_on(signal, info, context, is_fault);
    }
}

fn pass_on(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void, is_fault: bool) {
    let position = SIGNALS.iter().position(|&other| other == signal);
    let Some(earlier) = EARLIER.get().zip(position).map(|(all, position)| &all[position]) else {
        return;
    };
    type Plain = extern "C" fn(c_int);
    type WithInfo = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
    // SAFETY: The earlier handler is called as its flags say. `signal` and `raise` are safe here.
    unsafe {
        match earlier.sa_sigaction {
            libc::SIG_DFL | libc::SIG_IGN if signal == INTERRUPT => {}
            libc::SIG_IGN if !is_fault => {}
            libc::SIG_DFL | libc::SIG_IGN => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            handler if earlier.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, WithInfo>(handler)(signal, info, context);
            }
            handler => mem::transmute::<usize, Plain>(handler)(signal),
        }
    }
}
