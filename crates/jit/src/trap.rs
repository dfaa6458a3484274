//! The ways in which a call of compiled code fails.

use std::fmt;

use chrec_lower::ErrorKind;
use cranelift_codegen::ir::TrapCode;

use crate::host::signal_description;
use crate::runtime::FunctionUnit;
use crate::translate::{ABORTED, UNREACHABLE};
use crate::{Backtrace, HostError, LinkError, Name, PanicPayload};

/// A call ended without a result. The program's memory is as it was left, and may be used again.
///
/// ```
/// let mut jit = chrec::jit::Jit::new("define void @f() { unreachable }");
/// let trap = jit.function::<(), ()>("f")?.call(()).unwrap_err();
/// assert_eq!(trap.to_string(), "`unreachable` is reached (in @f)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trap {
    /// What happened.
    pub kind: TrapKind,
    /// The compiled function that was running, if that is known.
    pub function: Option<Name>,
    /// How the call had come there. It is empty if another thread has ended the call.
    pub backtrace: Backtrace,
}

/// What ended a call.
///
/// ```
/// let mut jit = chrec::jit::Jit::new("define i8 @f(ptr %p) { %x = load i8, ptr %p  ret i8 %x }");
/// let trap = jit.function::<_, i8>("f")?.call((std::ptr::null::<i8>(),)).unwrap_err();
/// assert_eq!(trap.kind, chrec::jit::TrapKind::BadAddress(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrapKind {
    /// An integer was divided by zero.
    DivisionByZero,
    /// The least integer was divided by -1.
    DivisionOverflow,
    /// An `unreachable` was reached.
    Unreachable,
    /// The program touched this address, or jumped to it.
    BadAddress(usize),
    /// The calls nest too deeply, or an `alloca` is too large.
    StackOverflow,
    /// [`crate::Interrupter::interrupt`] was called.
    Interrupted,
    /// The program called `abort` or `llvm.trap`, or an assertion of C's failed.
    Aborted,
    /// The program called `exit` with this status.
    Exited(i32),
    /// The program called `_exit`, `_Exit` or `quick_exit`, after which no destructor may run.
    ExitedAtOnce(i32),
    /// A signal of this number would have ended the program: one that it sent to itself, its alarm,
    /// or a floating-point exception that it had unmasked.
    Signalled(i32),
    /// A host function panicked with this message.
    HostPanic(String),
    /// A host function panicked with something other than a message.
    HostPanicPayload(PanicPayload),
    /// A host function returned this error, or was passed a slice or a string that is not valid.
    HostError(HostError),
    /// An exception reached the host's call. This says what it was, as far as that is known.
    Uncaught(String),
    /// A function was called that is missing, has errors or has another signature, or an
    /// instruction was reached that the JIT cannot compile.
    Unavailable(LinkError),
}

impl TrapKind {
    /// The trap that the instruction at this offset is there for, if it is there for one. It does
    /// not allocate.
    pub(crate) fn at(name: &Name, function: &FunctionUnit, offset: usize) -> Option<TrapKind> {
        let compiled = &function.compiled;
        if let Some(position) =
            compiled.refusals.iter().position(|refusal| refusal.0.contains(&offset))
        {
            let (kind, reason) = (ErrorKind::Unsupported, function.reasons[position].clone());
            return Some(TrapKind::Unavailable(LinkError::Uncompilable {
                name: name.clone(),
                kind,
                reason,
            }));
        }
        let position = compiled.traps.binary_search_by_key(&offset, |trap| trap.0).ok()?;
        match compiled.traps[position].1 {
            TrapCode::INTEGER_DIVISION_BY_ZERO => Some(TrapKind::DivisionByZero),
            TrapCode::INTEGER_OVERFLOW => Some(TrapKind::DivisionOverflow),
            TrapCode::STACK_OVERFLOW => Some(TrapKind::StackOverflow),
            UNREACHABLE => Some(TrapKind::Unreachable),
            ABORTED => Some(TrapKind::Aborted),
            _ => None,
        }
    }
}

impl From<TrapKind> for Trap {
    fn from(kind: TrapKind) -> Trap {
        Trap { kind, function: None, backtrace: Backtrace::default() }
    }
}

impl fmt::Display for Trap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            TrapKind::DivisionByZero => out.write_str("division by zero"),
            TrapKind::DivisionOverflow => out.write_str("signed division overflows"),
            TrapKind::Unreachable => out.write_str("`unreachable` is reached"),
            TrapKind::BadAddress(address) => write!(out, "bad address {address:#x}"),
            TrapKind::StackOverflow => out.write_str("stack overflow"),
            TrapKind::Interrupted => out.write_str("interrupted"),
            TrapKind::Aborted => out.write_str("the program aborted"),
            TrapKind::Exited(status) | TrapKind::ExitedAtOnce(status) => {
                write!(out, "the program exited with status {status}")
            }
            TrapKind::Signalled(signal) => match signal_description(*signal) {
                Some(description) => write!(out, "the program got signal {signal} ({description})"),
                None => write!(out, "the program got signal {signal}"),
            },
            TrapKind::HostPanic(message) => write!(out, "a host function panicked: {message}"),
            TrapKind::HostPanicPayload(_) => out.write_str("a host function panicked"),
            TrapKind::HostError(error) => write!(out, "a host function failed: {error}"),
            TrapKind::Uncaught(what) => write!(out, "nothing catches {what}"),
            // It names the function itself.
            TrapKind::Unavailable(reason @ LinkError::Uncompilable { .. }) => {
                return reason.fmt(out);
            }
            TrapKind::Unavailable(reason) => reason.fmt(out),
        }?;
        match &self.function {
            Some(function) => write!(out, " (in {function})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Trap {}
