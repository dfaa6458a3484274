//! Rust's types at the edge of compiled code: handles to call, and functions to be called.

mod arguments;
mod host_functions;
mod scalars;
mod structs;

use std::marker::PhantomData;

use chrec_ir::{Shape, Type};

use crate::host::Arguments;
use crate::runtime::Entry;
use crate::{LinkError, Signature, Trap};
pub use arguments::{Argument, Parameters};
pub use host_functions::{Caught, HostFunction, HostResult};
pub use scalars::Scalar;
pub(crate) use scalars::{class, class_of, fits_registers};
pub(crate) use structs::sealed::InRegisters;
pub use structs::{ByValue, Fields};

/// A compiled function that takes the tuple `P` and gives `R`. Any thread may call it. It always
/// reaches the latest definition, and stays valid when that is removed or the JIT is dropped.
///
/// ```
/// let mut jit = chrec::jit::Jit::new("define i8 @f(i8 %x) { ret i8 %x }");
/// let f = jit.function::<(u8,), u8>("f")?;
/// drop(jit);
/// assert_eq!(std::thread::spawn(move || f.call((7,))).join().unwrap()?, 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Function<P, R> {
    entry: Entry,
    /// It is covariant in `P`, so that a handle for `&'static str` takes any `&str`. No argument is
    /// kept beyond its call.
    types: PhantomData<fn() -> (P, R)>,
}

impl<P: Parameters, R: ByValue> Function<P, R> {
    /// The signature that `P` and `R` stand for.
    pub(crate) fn signature() -> Result<Signature, LinkError> {
        let (parameters, result) = (P::types(), R::Fields::ty());
        let unfit = parameters.iter().find(|ty| !fields(ty).iter().all(fits_registers));
        if let Some(ty) = unfit.or(Some(&result).filter(|ty| !fits_result_registers(ty))) {
            return Err(LinkError::NotAScalar(ty.clone()));
        }
        Ok(Signature::new(parameters, result))
    }

    pub(crate) fn new(entry: Entry) -> Self {
        Function { entry, types: PhantomData }
    }

    /// Runs the function on this thread. This is no sandbox: it may do whatever its IR says.
    #[inline]
    pub fn call(&self, arguments: P) -> Result<R, Trap> {
        let mut registers = Arguments::default();
        arguments.push_to(&mut registers);
        self.entry.call(&mut registers)?;
        Ok(R::from_fields(R::Fields::returned(&registers)))
    }
}

impl<P, R> Clone for Function<P, R> {
    fn clone(&self) -> Self {
        Function { entry: self.entry.clone(), types: PhantomData }
    }
}

/// The fields of a struct, or any other type itself.
fn fields(ty: &Type) -> &[Type] {
    match ty.shape() {
        Some(Shape::Struct { fields, .. }) => fields,
        _ => std::slice::from_ref(ty),
    }
}

/// Every processor that the JIT runs on has two result registers of each kind.
fn fits_result_registers(ty: &Type) -> bool {
    let is_word = |field: &Type| fits_registers(field) && !matches!(field, Type::Int(65..));
    match fields(ty) {
        [scalar] => fits_registers(scalar),
        [first, second] => is_word(first) && is_word(second),
        _ => false,
    }
}
