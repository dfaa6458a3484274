//! Why a name cannot be used, and why a call gave no result.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use chrec_ir::Type;
use chrec_lower::ErrorKind;
use chrec_program::{Diagnostics, plain_name};

use crate::{Name, Signature, Trap, Value};

/// Why a function or a variable cannot be installed, reached or called.
///
/// ```
/// use chrec::jit::{Jit, LinkError, TrapKind};
///
/// let mut jit = Jit::new("declare void @g()  define void @f() { call void @g()  ret void }");
/// let trap = jit.function::<(), ()>("f")?.call(()).unwrap_err();
/// assert_eq!(trap.kind, TrapKind::Unavailable(LinkError::Undefined("@g".into())));
///
/// let errors = jit.signature("h").unwrap_err();
/// assert_eq!(errors.cause(), Some(&LinkError::Undefined("@h".into())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text explains its fields")]
pub enum LinkError {
    /// Neither the module nor the host nor C's library has this name.
    Undefined(Name),
    /// C's library has this name, but is not enabled.
    LibcDisabled(Name),
    /// The definition has an error, or holds something that the JIT does not support.
    Uncompilable {
        name: Name,
        kind: ErrorKind,
        reason: Arc<str>,
    },
    /// The function uses a variable that is unavailable.
    CannotRun {
        name: Name,
        cause: Box<LinkError>,
    },
    NotAFunction(Name),
    /// It is no variable of the module, or has fewer bytes.
    NoSuchBytes {
        name: Name,
        length: usize,
    },
    /// It is a function of C's library, whose signature only a call in the module can give.
    NoSignature(Name),
    /// The function's own signature, and the one that it is called by.
    WrongSignature {
        name: Name,
        own: Box<Signature>,
        called: Box<Signature>,
    },
    /// The function cannot be started as C's `main`, or as a constructor or a destructor.
    NotAnEntry {
        name: Name,
        signature: Box<Signature>,
    },
    /// These values do not fit the function.
    Arguments {
        name: Name,
        problem: Box<ArgumentError>,
    },
    /// A [`crate::Scalar`] of the host's own has a type that no register holds.
    NotAScalar(Type),
    /// The alias stands for itself, or leads through too many others.
    AliasCycle(Name),
    /// The table holds a 32-bit distance to or from something that lies outside the JIT's own
    /// region.
    TooFar {
        table: Name,
        target: Name,
    },
    /// Two modules define this name, and neither definition may give way.
    Clash {
        name: Name,
        modules: [String; 2],
    },
    /// The system cannot load this shared library.
    Library {
        path: PathBuf,
        reason: String,
    },
    /// A constructor has trapped.
    Constructor(Box<Trap>),
    /// Code that was compiled for one kind of variable meets the other.
    ThreadLocalMismatch(Name),
    /// The program has called `exec` or `daemon` in the host's own process.
    WouldReplaceHost,
    /// The program has called `longjmp` with a buffer from outside the running call.
    WouldJumpOverHost,
    /// C's library lacks a function that stands in for an instruction.
    NoHelper(Name),
    /// `CHREC_SYMBOLS` names this, which is neither `perf` nor `gdb`.
    UnknownTool(String),
    /// The JIT does not run on this processor and system.
    UnsupportedMachine,
    /// The room for machine code is used up.
    OutOfAddressSpace,
    /// The system refuses memory.
    System(io::ErrorKind),
}

/// Why some [`Value`]s cannot be the arguments of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text explains its fields")]
pub enum ArgumentError {
    /// The function takes another number of them, or takes one `byval`.
    Count { signature: Signature, given: usize },
    /// The argument that prints as `value` does not fit its parameter's type.
    Unfit { ty: Type, value: String },
    /// No [`Value`] can hold a result of this type.
    Result(Type),
}

/// A text that stands for no [`Value`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotAValue(pub(crate) String);

impl LinkError {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        use LinkError::*;
        match self {
            Undefined(_) | LibcDisabled(_) | NoHelper(_) => ErrorKind::MissingSymbol,
            Uncompilable { kind, .. } => *kind,
            CannotRun { cause, .. } => cause.kind(),
            NotAFunction(_)
            | NoSuchBytes { .. }
            | NoSignature(_)
            | WrongSignature { .. }
            | NotAnEntry { .. }
            | Arguments { .. }
            | NotAScalar(_) => ErrorKind::Request,
            AliasCycle(_) | Clash { .. } | ThreadLocalMismatch(_) => ErrorKind::Invalid,
            TooFar { .. } | WouldReplaceHost | WouldJumpOverHost => ErrorKind::Unsupported,
            Constructor(trap) => match &trap.kind {
                crate::TrapKind::Unavailable(cause) => cause.kind(),
                _ => ErrorKind::Request,
            },
            Library { .. }
            | UnknownTool(_)
            | UnsupportedMachine
            | OutOfAddressSpace
            | System(_) => ErrorKind::System,
        }
    }

    /// Whether the system is at fault, and not the module or the request.
    pub fn is_of_system(&self) -> bool {
        use LinkError::*;
        matches!(self, UnknownTool(_) | UnsupportedMachine | OutOfAddressSpace | System(_))
    }

    pub(crate) fn wrong_signature(name: &Name, own: &Signature, called: &Signature) -> LinkError {
        let (own, called) = (Box::new(own.clone()), Box::new(called.clone()));
        LinkError::WrongSignature { name: name.clone(), own, called }
    }
}

/// A name, followed by its demangled form if it has one.
pub(crate) struct Readable<'a>(pub(crate) &'a str);

impl fmt::Display for Readable<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (plain, _) = crate::linker::split_scope(self.0);
        match crate::demangle(&plain_name(plain.trim_start_matches('@'))) {
            Some(demangled) => write!(out, "{} [{demangled}]", self.0),
            None => out.write_str(self.0),
        }
    }
}

impl ArgumentError {
    pub(crate) fn unfit(ty: &Type, value: &Value) -> ArgumentError {
        ArgumentError::Unfit { ty: ty.clone(), value: value.to_string() }
    }
}

impl From<LinkError> for Diagnostics {
    fn from(error: LinkError) -> Diagnostics {
        Diagnostics::new(error.kind(), &error).because_of(error)
    }
}

impl From<io::Error> for LinkError {
    fn from(error: io::Error) -> LinkError {
        LinkError::System(error.kind())
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use LinkError::*;
        match self {
            Undefined(name) => write!(out, "{} is not defined", Readable(name)),
            LibcDisabled(name) => {
                write!(out, "{name} is not defined; C's library has it, but is not enabled")
            }
            Uncompilable { reason, .. } => out.write_str(reason),
            CannotRun { name, cause } => write!(out, "{} cannot run: {cause}", Readable(name)),
            NotAFunction(name) => write!(out, "{name} is not a function"),
            NoSuchBytes { name, length } => {
                write!(out, "{name} is no variable of {length} bytes or more")
            }
            NoSignature(name) => write!(out, "{name} is C's, and only compiled code can call it"),
            WrongSignature { name, own, called } => {
                write!(out, "{name} is `{own}`, but is called as `{called}`")
            }
            NotAnEntry { name, signature } => {
                write!(
                    out,
                    "{name} is `{signature}`, but must take nothing, (i32), (i32, ptr) or (i32, ptr, ptr)"
                )
            }
            Arguments { name, problem } => write!(out, "{name} {problem}"),
            NotAScalar(ty) => write!(out, "{ty} cannot pass between Rust and compiled code"),
            AliasCycle(name) => {
                write!(out, "the alias {name} stands for itself, or leads through too many others")
            }
            TooFar { table, target } => write!(
                out,
                "{table} cannot hold a 32-bit distance to {target}, which is no function or small variable of the module"
            ),
            Clash { name, modules: [first, second] } => {
                write!(out, "{} is defined both in {first} and in {second}", Readable(name))
            }
            Library { path, reason } => write!(out, "cannot load {}: {reason}", path.display()),
            Constructor(trap) => write!(out, "a constructor has failed: {trap}"),
            ThreadLocalMismatch(name) => {
                write!(out, "{name} is thread-local in one place and not in another")
            }
            WouldReplaceHost => {
                out.write_str("`exec` and `daemon` would replace the host; call `fork` first")
            }
            WouldJumpOverHost => {
                out.write_str("`longjmp` cannot leave the call that the host has made")
            }
            NoHelper(name) => write!(out, "the system lacks `{name}`"),
            UnknownTool(name) => {
                write!(out, "CHREC_SYMBOLS names `{name}`, and not `perf` or `gdb`")
            }
            UnsupportedMachine => {
                out.write_str("the JIT runs only on Linux with glibc, for x86-64 and aarch64")
            }
            OutOfAddressSpace => out.write_str("there is no room for more machine code"),
            System(kind) => write!(out, "the system refuses memory for the program: {kind}"),
        }
    }
}

// `unwrap` and `?` in `main` show this, so it is the readable form too.
impl fmt::Debug for LinkError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// It goes on from the function's name.
impl fmt::Display for ArgumentError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ArgumentError::Count { signature, given } => {
                write!(out, "is `{signature}`, which {given} arguments do not fit")
            }
            ArgumentError::Unfit { ty, value } => write!(out, "takes {ty}, which `{value}` is not"),
            ArgumentError::Result(ty) => {
                write!(out, "gives {ty}, which only compiled code can take")
            }
        }
    }
}

impl fmt::Display for NotAValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` is not a number, `true`, `false`, `null` or a quoted text", self.0)
    }
}

impl std::error::Error for LinkError {}

impl std::error::Error for NotAValue {}

/// Why a call gave no result.
///
/// ```
/// use chrec::jit::{Error, Jit};
///
/// assert!(matches!(Jit::new("").call("absent", &[]), Err(Error::Invalid(_))));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub enum Error {
    /// The function is missing, has errors, cannot be compiled or takes other arguments.
    Invalid(Diagnostics),
    /// It began to run, and trapped.
    Trap(Trap),
}

impl From<LinkError> for Error {
    fn from(error: LinkError) -> Error {
        Error::Invalid(error.into())
    }
}

impl From<Diagnostics> for Error {
    fn from(errors: Diagnostics) -> Error {
        Error::Invalid(errors)
    }
}

impl From<Trap> for Error {
    fn from(trap: Trap) -> Error {
        Error::Trap(trap)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Invalid(errors) => errors.fmt(out),
            Error::Trap(trap) => trap.fmt(out),
        }
    }
}

// `unwrap` and `?` in `main` show this, so it is the readable form too.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
