//! The ways into generated code and out of it.
//!
//! A trap leaves by resetting the stack pointer to where [`call`] entered. Only frames of generated
//! code and of C lie in between: a host function's frames have returned by then.

use std::arch::naked_asm;
use std::cell::Cell;
use std::io;
use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering, compiler_fence};

use super::abi::{Class, FLOAT_REGISTERS, INTEGER_REGISTERS, Location, Taken};
use super::code::{Code, INTERRUPTIONS};
use super::{helpers, signals};
use crate::TrapKind;

/// A host function is not entered with less stack than this, since Rust cannot survive an overflow.
const HOST_STACK: usize = 64 << 10;

/// The arguments of a call, and afterwards its result.
#[repr(C)]
pub(crate) struct Registers {
    integers: [u64; INTEGER_REGISTERS],
    floats: [u64; FLOAT_REGISTERS],
    stack: *const u64,
    stack_words: usize,
}

impl Registers {
    /// The next argument of a host function. The caller has checked the call's signature.
    pub(crate) fn argument(&self, taken: &mut Taken, class: Class) -> u128 {
        let location = taken.place(class);
        let word = |index: usize| match location {
            Location::Integer(first) => self.integers[first + index],
            Location::Float(first) => self.floats[first],
            // SAFETY: The generated caller put an argument of this class on its stack.
            Location::Stack(first) => unsafe { self.stack.add(first + index).read() },
        };
        u128::from(word(0)) | if class == Class::Integer(2) { u128::from(word(1)) << 64 } else { 0 }
    }

    pub(crate) fn set_result(&mut self, bits: u128) {
        (self.integers[0], self.integers[1], self.floats[0]) =
            (bits as u64, (bits >> 64) as u64, bits as u64);
    }

    pub(crate) fn result(&self, class: Class) -> u128 {
        match class {
            Class::Float(_) => self.floats[0].into(),
            _ => u128::from(self.integers[1]) << 64 | u128::from(self.integers[0]),
        }
    }
}

/// Why a call did not return.
pub(crate) enum Ending {
    Raised(TrapKind),
    Signalled(Signal),
}

/// What a signal handler found.
#[derive(Clone, Copy)]
pub(crate) struct Signal {
    /// The address of the instruction that was running.
    pub(crate) at: usize,
    /// The address that could not be reached, if that was the trouble.
    pub(crate) address: Option<usize>,
    pub(crate) is_stack_overflow: bool,
    pub(crate) is_interruption: bool,
}

/// A thread's place in a call, for those who would interrupt it.
pub(crate) struct Thread {
    id: libc::pthread_t,
    is_interrupted: AtomicBool,
}

impl Thread {
    pub(crate) fn current() -> Thread {
        // SAFETY: It has no preconditions.
        Thread { id: unsafe { libc::pthread_self() }, is_interrupted: AtomicBool::new(false) }
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::SeqCst)
    }

    /// Asks the call to stop. The caller keeps the thread from ending meanwhile.
    pub(crate) fn interrupt(&self) {
        if !self.is_interrupted.swap(true, Ordering::SeqCst) {
            INTERRUPTIONS.fetch_add(1, Ordering::SeqCst);
        }
        // SAFETY: The thread is alive, and `call` has installed a handler or the signal is ignored.
        unsafe { libc::pthread_kill(self.id, signals::INTERRUPT) };
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        if self.is_interrupted() {
            INTERRUPTIONS.fetch_sub(1, Ordering::SeqCst);
        }
    }
}

/// A call in progress on this thread.
pub(super) struct Activation<'a> {
    /// Where a trap resets the stack to; zero outside [`enter`].
    pub(super) stack_pointer: Cell<usize>,
    pub(super) thread: &'a Thread,
    pub(super) signal: Cell<Option<Signal>>,
    raised: Cell<Option<TrapKind>>,
}

thread_local! {
    /// The innermost call; null while a host function runs, whose faults are not ours.
    static CURRENT: Cell<*const Activation<'static>> = const { Cell::new(std::ptr::null()) };
}

/// Gives `work` the call that this thread is in, if it is in one. A signal handler may use it.
pub(super) fn with_activation<T>(work: impl FnOnce(&Activation<'_>) -> T) -> Option<T> {
    // SAFETY: `call` takes the pointer back before its activation goes.
    unsafe { CURRENT.get().as_ref() }.filter(|call| call.stack_pointer.get() != 0).map(work)
}

/// Calls the generated code at `target`, which the caller keeps alive and knows to take `arguments`.
pub(crate) fn call(
    thread: &Thread,
    target: usize,
    arguments: impl IntoIterator<Item = (Class, u128)>,
) -> Result<Registers, Ending> {
    signals::prepare();
    let (mut integers, mut floats) = ([0; INTEGER_REGISTERS], [0; FLOAT_REGISTERS]);
    let (mut taken, mut stack) = (Taken::default(), Vec::new());
    for (class, bits) in arguments {
        let words =
            &[bits as u64, (bits >> 64) as u64][..if class == Class::Integer(2) { 2 } else { 1 }];
        let place = match taken.place(class) {
            Location::Integer(first) => &mut integers[first..],
            Location::Float(first) => &mut floats[first..],
            Location::Stack(first) => {
                stack.resize(taken.stack_words.next_multiple_of(2), 0);
                &mut stack[first..]
            }
        };
        place[..words.len()].copy_from_slice(words);
    }
    let mut registers =
        Registers { integers, floats, stack: stack.as_ptr(), stack_words: stack.len() };
    let activation = Activation {
        stack_pointer: Cell::new(0),
        thread,
        signal: Cell::new(None),
        raised: Cell::new(None),
    };
    let side_stack = helpers::save_stack();
    let outer = CURRENT.replace(std::ptr::from_ref(&activation).cast());
    // SAFETY: `enter` keeps the C calling convention however the call ends. What the generated code
    // does in between is up to its author, as the documentation says.
    unsafe { enter(target, &raw mut registers, activation.stack_pointer.as_ptr()) };
    CURRENT.set(outer);
    compiler_fence(Ordering::SeqCst);
    helpers::restore_stack(side_stack);
    match (activation.raised.take(), activation.signal.get()) {
        (Some(kind), _) => Err(Ending::Raised(kind)),
        (_, Some(signal)) => Err(Ending::Signalled(signal)),
        _ => Ok(registers),
    }
}

/// Moves between the argument registers and the [`Registers`] at rbx.
macro_rules! registers {
    (load) => {
        "mov rdi, [rbx]; mov rsi, [rbx + 8]; mov rdx, [rbx + 16]; mov rcx, [rbx + 24]
        mov r8, [rbx + 32]; mov r9, [rbx + 40]
        .irp n, 0,1,2,3,4,5,6,7; movq xmm\\n, [rbx + {floats} + 8 * \\n]; .endr"
    };
    (store) => {
        "mov [rbx], rdi; mov [rbx + 8], rsi; mov [rbx + 16], rdx; mov [rbx + 24], rcx
        mov [rbx + 32], r8; mov [rbx + 40], r9
        .irp n, 0,1,2,3,4,5,6,7; movq [rbx + {floats} + 8 * \\n], xmm\\n; .endr"
    };
}

// SAFETY: With `leave`, it saves and restores every register that the caller relies on.
#[unsafe(naked)]
unsafe extern "C" fn enter(target: usize, registers: *mut Registers, stack_pointer: *mut usize) {
    naked_asm!(
        "push rbp; mov rbp, rsp; push rbx; push r12; push r13; push r14; push r15; push rdx",
        "mov [rdx], rsp; mov r11, rdi; mov rbx, rsi",
        "mov rax, [rbx + {stack}]; mov rcx, [rbx + {stack_words}]",
        "2: jrcxz 3f; push qword ptr [rax + 8 * rcx - 8]; dec rcx; jmp 2b",
        "3:",
        registers!(load),
        "call r11",
        "mov [rbx], rax; mov [rbx + 8], rdx; movq [rbx + {floats}], xmm0",
        "lea rsp, [rbp - 48]; jmp {leave}",
        floats = const offset_of!(Registers, floats),
        stack = const offset_of!(Registers, stack),
        stack_words = const offset_of!(Registers, stack_words),
        leave = sym leave,
    )
}

/// Returns from [`enter`], given the stack pointer that it saved.
// SAFETY: It is only jumped to, with that stack pointer.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn leave() {
    naked_asm!(
        "pop rdx; mov qword ptr [rdx], 0; cld; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp; ret"
    )
}

type Closure = Box<dyn Fn(&mut Registers) -> Result<(), TrapKind> + Send + Sync>;

/// A Rust closure that generated code can call.
pub(crate) struct Host {
    code: Code,
    /// The code holds the address of this.
    _closure: Box<Closure>,
}

impl Host {
    pub(crate) fn new(
        closure: impl Fn(&mut Registers) -> Result<(), TrapKind> + Send + Sync + 'static,
    ) -> io::Result<Host> {
        let closure: Box<Closure> = Box::new(Box::new(closure));
        let code = Code::closure(enter_host as *const () as usize, &raw const *closure as usize)?;
        Ok(Host { code, _closure: closure })
    }

    pub(crate) fn address(&self) -> usize {
        self.code.address()
    }
}

/// Hands the arguments of a call to the closure in r10.
// SAFETY: It keeps the C calling convention, or leaves through `leave` with the saved stack pointer.
#[unsafe(naked)]
unsafe extern "C" fn enter_host() {
    naked_asm!(
        "push rbx; sub rsp, {size}; mov rbx, rsp",
        registers!(store),
        "lea rax, [rsp + {size} + 16]; mov [rbx + {stack}], rax; mov qword ptr [rbx + {stack_words}], 0",
        "mov rdi, r10; mov rsi, rbx; call {run_host}",
        "test rax, rax; jz 2f; mov rsp, rax; jmp {leave}",
        "2: mov rax, [rbx]; mov rdx, [rbx + 8]; movq xmm0, [rbx + {floats}]",
        "add rsp, {size}; pop rbx; ret",
        size = const size_of::<Registers>().next_multiple_of(16),
        floats = const offset_of!(Registers, floats),
        stack = const offset_of!(Registers, stack),
        stack_words = const offset_of!(Registers, stack_words),
        run_host = sym run_host,
        leave = sym leave,
    )
}

/// Gives the stack pointer to leave by, or zero to return as usual.
extern "C" fn run_host(closure: &Closure, registers: &mut Registers) -> usize {
    let has_room = stacker::remaining_stack().is_none_or(|left| left >= HOST_STACK);
    let current = CURRENT.replace(std::ptr::null());
    let result = match has_room {
        true => catch_unwind(AssertUnwindSafe(|| closure(registers))).unwrap_or_else(|payload| {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(payload.downcast_ref::<&str>().copied());
            Err(TrapKind::HostPanic(message.unwrap_or("no message").to_owned()))
        }),
        false => Err(TrapKind::StackOverflow),
    };
    CURRENT.set(current);
    let is_interrupted = with_activation(|call| call.thread.is_interrupted()) == Some(true);
    let Some(kind) = result.err().or(is_interrupted.then_some(TrapKind::Interrupted)) else {
        return 0;
    };
    let raise = |call: &Activation<'_>| {
        call.raised.set(Some(kind.clone()));
        call.stack_pointer.get()
    };
    // A thread that the program started itself has no caller to report to.
    with_activation(raise).unwrap_or_else(|| match kind {
        TrapKind::Exited(status) | TrapKind::ExitedAtOnce(status) => std::process::exit(status),
        _ => {
            eprintln!("error: {}", crate::Trap::from(kind));
            std::process::abort()
        }
    })
}
