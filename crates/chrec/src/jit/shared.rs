//! One JIT for many threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{ByValue, Function, Jit, Parameters};
use crate::Diagnostics;

/// A [`Jit`] that any thread may ask for handles, or edit. Its clones are the same JIT.
///
/// Requests take turns, but calls through handles wait for nothing. So a host function may ask for
/// a handle too, unless its call has come from [`SharedJit::lock`] or is a constructor.
///
/// ```
/// let jit = chrec::jit::Jit::new("define i8 @f() { ret i8 1 }").into_shared();
/// std::thread::scope(|scope| {
///     for _ in 0..4 {
///         scope.spawn(|| assert_eq!(jit.function::<(), i8>("f").unwrap().call(()), Ok(1)));
///     }
/// });
/// ```
#[derive(Clone)]
pub struct SharedJit(Arc<Mutex<Jit>>);

impl Jit {
    /// Lets any thread use it.
    pub fn into_shared(self) -> SharedJit {
        SharedJit(Arc::new(Mutex::new(self)))
    }
}

impl SharedJit {
    /// As [`Jit::function`].
    pub fn function<P: Parameters, R: ByValue>(
        &self,
        name: &str,
    ) -> Result<Function<P, R>, Diagnostics> {
        self.lock().function(name)
    }

    /// As [`Jit::define`].
    pub fn define(&self, text: &str) -> Result<(), Diagnostics> {
        self.lock().define(text)
    }

    /// The JIT itself, for all else. Other requests wait until this is dropped.
    pub fn lock(&self) -> MutexGuard<'_, Jit> {
        // A thread that panics between two of the JIT's methods leaves it whole.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
