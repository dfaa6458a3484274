//! What a host function has failed with, on its way to the caller of the compiled code.

use std::any::Any;
use std::error::Error;
use std::fmt;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

type BoxedError = Box<dyn Error + Send + Sync>;

/// The error that a host function has returned. It dereferences to that, and equals only its clones.
///
/// ```
/// use chrec::jit::{Jit, TrapKind};
///
/// let mut jit = Jit::new(
///     "declare i8 @narrow(i64)  define i8 @f() { %x = call i8 @narrow(i64 300)  ret i8 %x }",
/// );
/// jit.register("narrow", |x: i64| u8::try_from(x))?;
/// let trap = jit.function::<(), u8>("f")?.call(()).unwrap_err();
/// let TrapKind::HostError(error) = trap.kind else { panic!() };
/// assert!(error.is::<std::num::TryFromIntError>());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct HostError(Arc<BoxedError>);

impl HostError {
    /// Wraps an error or a message.
    #[cold]
    pub fn new(error: impl Into<BoxedError>) -> HostError {
        HostError(Arc::new(error.into()))
    }

    /// The error itself, unless a clone of this shares it.
    pub fn into_inner(self) -> Result<BoxedError, HostError> {
        Arc::try_unwrap(self.0).map_err(HostError)
    }
}

impl Deref for HostError {
    type Target = dyn Error + Send + Sync;

    fn deref(&self) -> &Self::Target {
        &**self.0
    }
}

impl PartialEq for HostError {
    fn eq(&self, other: &HostError) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for HostError {}

// A `Trap` may cross `catch_unwind`, and nothing here changes the error.
impl UnwindSafe for HostError {}
impl RefUnwindSafe for HostError {}

impl fmt::Debug for HostError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, out)
    }
}

impl fmt::Display for HostError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, out)
    }
}

/// What a host function has panicked with, if that is no message. It equals only its clones.
#[derive(Clone, Debug)]
pub struct PanicPayload(Arc<Mutex<Option<Box<dyn Any + Send>>>>);

impl PanicPayload {
    pub(crate) fn new(payload: Box<dyn Any + Send>) -> PanicPayload {
        PanicPayload(Arc::new(Mutex::new(Some(payload))))
    }

    /// The payload, as for `resume_unwind`. Of all clones, only the first to ask gets it.
    pub fn take(&self) -> Option<Box<dyn Any + Send>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl PartialEq for PanicPayload {
    fn eq(&self, other: &PanicPayload) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for PanicPayload {}
