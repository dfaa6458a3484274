//! The ways in which a run ends other than by returning.

use std::borrow::Cow;
use std::{fmt, io};

use chrec_ir::ValueId;

/// Why a run ended before its function returned.
///
/// ```
/// let session = chrec::Session::new("define void @spin() { br label %l  l: br label %l }");
/// let failure = session.program()?.observe("@spin", &[], 1000).result.unwrap_err();
/// assert_eq!(failure.stop, chrec::interpret::Stop::Endless);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The program has undefined behaviour.
    Undefined(Cow<'static, str>),
    /// The interpreter cannot run this.
    Unsupported(Cow<'static, str>),
    /// The run took more steps than it was allowed.
    OutOfFuel,
    /// A loop came back to a state that it had been in, so it never ends.
    Endless,
    /// The calls nest too deeply, or the objects are too large.
    OutOfMemory,
    /// The program called `abort`, or another function that does not return.
    Aborted,
    /// The program called `exit`.
    Exited(i32),
    /// The program called `_exit` or `_Exit`, after which no destructor runs.
    ExitedAtOnce(i32),
    /// The program's output could not be written.
    Output(io::ErrorKind),
}

pub(crate) type Result<T, E = Stop> = std::result::Result<T, E>;

#[cold]
pub(crate) fn undefined<T>(reason: impl Into<Cow<'static, str>>) -> Result<T> {
    Err(Stop::Undefined(reason.into()))
}

#[cold]
pub(crate) fn unsupported<T>(subject: impl Into<Cow<'static, str>>) -> Result<T> {
    Err(Stop::Unsupported(subject.into()))
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Undefined(reason) => write!(out, "undefined behaviour: {reason}"),
            Stop::Unsupported(subject) => write!(out, "the interpreter cannot run {subject}"),
            Stop::OutOfFuel => out.write_str("the program ran out of fuel"),
            Stop::Endless => out.write_str("a loop never ends"),
            Stop::OutOfMemory => out.write_str("the program ran out of stack or memory"),
            Stop::Aborted => out.write_str("the program aborted"),
            Stop::Exited(status) | Stop::ExitedAtOnce(status) => {
                write!(out, "the program exited with status {status}")
            }
            Stop::Output(kind) => write!(out, "cannot write the program's output: {kind}"),
        }
    }
}

/// A [`Stop`] and where it happened.
///
/// ```
/// let session = chrec::Session::new("define void @f() { unreachable }");
/// let failure = session.program()?.observe("@f", &[], 100).result.unwrap_err();
/// assert_eq!(failure.to_string(), "undefined behaviour: `unreachable` is reached (in @f)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What happened.
    pub stop: Stop,
    /// The function, with its `@`, and the instruction; `None` if no function had started.
    pub place: Option<(String, ValueId)>,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some((function, _)) => write!(out, "{} (in {function})", self.stop),
            None => self.stop.fmt(out),
        }
    }
}

impl std::error::Error for Failure {}
