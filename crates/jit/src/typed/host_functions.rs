//! The host's functions, as compiled code calls them.

use std::error::Error;

use chrec_ir::Type;

use super::{Argument, ByValue, Parameters, Scalar};
use crate::host::raised_in_this_call;
use crate::{HostError, TrapKind};

/// A closure from [`Argument`]s to a [`HostResult`], or an `extern "C"` pointer to a function of
/// [`ByValue`]s.
///
/// ```
/// use chrec::jit::HostFunction;
///
/// extern "C" fn negate(x: i32) -> i32 {
///     -x
/// }
///
/// assert_eq!((|x: i32, y: i32| x + y).apply((1, 2)), 3);
/// assert_eq!((negate as extern "C" fn(i32) -> i32).apply((1,)), -1);
/// ```
pub trait HostFunction<P: Parameters, R: HostResult>: Send + Sync + 'static {
    /// Calls it. The arguments are those of `P`, with any slices borrowed for this call.
    fn apply(&self, arguments: P::Lent<'_>) -> R;
}

/// What a host function gives: a [`ByValue`], or a `Result` of one. An error unwinds the compiled
/// code, and reaches its caller as [`TrapKind::HostError`].
pub trait HostResult {
    /// What the compiled code gets if all goes well.
    type Value: ByValue;
    /// The value or the error.
    fn into_result(self) -> Result<Self::Value, HostError>;
}

impl<T: ByValue> HostResult for T {
    type Value = T;

    #[inline(always)]
    fn into_result(self) -> Result<T, HostError> {
        Ok(self)
    }
}

impl<T: ByValue, E: Into<Box<dyn Error + Send + Sync>>> HostResult for Result<T, E> {
    type Value = T;

    #[inline(always)]
    fn into_result(self) -> Result<T, HostError> {
        self.map_err(HostError::new)
    }
}

/// An exception that a landing pad has caught and handed to a host function. In the IR it is a `ptr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caught(usize);

impl Caught {
    /// The error, if a host function has returned one in the running call and it has not been
    /// discarded. A panic and an exception of C++ have none.
    pub fn error(self) -> Option<HostError> {
        match raised_in_this_call(self.0)? {
            TrapKind::HostError(error) => Some(error),
            _ => None,
        }
    }
}

impl Scalar for Caught {
    const TYPE: Type = Type::POINTER;

    fn to_bits(self) -> u128 {
        self.0 as u128
    }

    fn from_bits(bits: u128) -> Caught {
        Caught(bits as usize)
    }
}

macro_rules! host_functions {
    ($($ty:ident $value:ident)*) => {
        // The first bound lets the types be inferred. The second keeps the closure from holding on
        // to a slice.
        impl<Closure, R: HostResult, $($ty: Argument),*> HostFunction<($($ty,)*), R> for Closure
        where
            Closure: Fn($($ty),*) -> R + for<'a> Fn($($ty::Lent<'a>),*) -> R + Send + Sync + 'static,
        {
            #[inline]
            fn apply<'a>(&self, arguments: ($($ty::Lent<'a>,)*)) -> R {
                // Here only one of the two bounds applies.
                #[inline(always)]
                fn call<R, $($ty),*>(closure: &impl Fn($($ty),*) -> R, ($($value,)*): ($($ty,)*)) -> R {
                    closure($($value),*)
                }
                call(self, arguments)
            }
        }

        impl<R: ByValue, $($ty: ByValue),*> HostFunction<($($ty,)*), R> for extern "C" fn($($ty),*) -> R {
            #[inline]
            fn apply(&self, ($($value,)*): ($($ty,)*)) -> R {
                self($($value),*)
            }
        }

        host_functions!(@shorter $($ty $value)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $value:ident $($rest:ident)*) => { host_functions!($($rest)*); };
}

host_functions!(A a B b C c D d E e F f G g H h I i J j);
