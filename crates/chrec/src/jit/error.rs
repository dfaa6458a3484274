//! How the JIT's failures reach its user.

use std::fmt;

use super::{LinkError, Trap};
use crate::Diagnostics;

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
