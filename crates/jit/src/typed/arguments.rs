//! What passes as an argument: values, slices and strings.

use chrec_ir::Type;

use super::structs::sealed::InRegisters;
use super::{ByValue, Fields, Scalar};
use crate::HostError;
use crate::host::{Arguments, HostCall};

/// What a handle or a host function can take: a [`ByValue`], `&[T]`, `&mut [T]` or `&str`. It is
/// sealed.
///
/// A slice or a string is two parameters in the IR: a `ptr`, and the number of elements as an `i64`.
/// It is borrowed for the call only, so a host function that would keep it does not compile:
///
/// ```compile_fail
/// chrec::jit::Jit::new("").register("keep", |_: &'static str| {});
/// ```
pub trait Argument: sealed::Passing {}

/// A tuple of up to ten [`Argument`]s. It is sealed.
///
/// ```
/// use chrec::jit::{Parameters, Type};
///
/// assert_eq!(<(bool, &str)>::types(), [Type::BOOL, Type::POINTER, Type::Int(64)]);
/// ```
pub trait Parameters: sealed::Tuple {
    /// The parameters that it is in the IR.
    fn types() -> Vec<Type>;
}

/// A host function reads as many arguments from its caller's stack as these ask for. So nobody else
/// may implement them, and ask for more than the signature has.
pub(super) mod sealed {
    use super::{Arguments, HostCall, HostError, Type};

    pub trait Passing {
        /// The same type, borrowed for the length of a call.
        type Lent<'a>;
        const IS_BORROWED: bool = true;
        fn add_types(types: &mut Vec<Type>);
        fn pass(self, arguments: &mut Arguments);
        fn receive<'a>(call: &mut HostCall<'a>) -> Result<Self::Lent<'a>, HostError>;
    }

    pub trait Tuple {
        /// The same types, borrowed for the length of a call.
        type Lent<'a>;
        /// Whether any of them is a slice or a string.
        const BORROWS: bool;
        fn push_to(self, arguments: &mut Arguments);
        fn take<'a>(call: &mut HostCall<'a>) -> Result<Self::Lent<'a>, HostError>;
    }
}

impl<T: sealed::Passing> Argument for T {}

impl<T: ByValue> sealed::Passing for T {
    type Lent<'a> = T;
    const IS_BORROWED: bool = false;

    fn add_types(types: &mut Vec<Type>) {
        types.push(T::Fields::ty());
    }

    #[inline(always)]
    fn pass(self, arguments: &mut Arguments) {
        self.into_fields().push_to(arguments);
    }

    #[inline(always)]
    fn receive(call: &mut HostCall<'_>) -> Result<T, HostError> {
        Ok(T::from_fields(T::Fields::take(call)))
    }
}

impl<T: 'static> sealed::Passing for &[T] {
    type Lent<'a> = &'a [T];

    fn add_types(types: &mut Vec<Type>) {
        types.extend([Type::POINTER, usize::TYPE]);
    }

    #[inline(always)]
    fn pass(self, arguments: &mut Arguments) {
        (self.as_ptr(), self.len()).push_to(arguments);
    }

    #[inline(always)]
    fn receive<'a>(call: &mut HostCall<'a>) -> Result<&'a [T], HostError> {
        call.slice()
    }
}

impl<T: 'static> sealed::Passing for &mut [T] {
    type Lent<'a> = &'a mut [T];

    fn add_types(types: &mut Vec<Type>) {
        <&[T]>::add_types(types);
    }

    #[inline(always)]
    fn pass(self, arguments: &mut Arguments) {
        (self.as_mut_ptr(), self.len()).push_to(arguments);
    }

    #[inline(always)]
    fn receive<'a>(call: &mut HostCall<'a>) -> Result<&'a mut [T], HostError> {
        call.mutable_slice()
    }
}

impl sealed::Passing for &str {
    type Lent<'a> = &'a str;

    fn add_types(types: &mut Vec<Type>) {
        <&[u8]>::add_types(types);
    }

    #[inline(always)]
    fn pass(self, arguments: &mut Arguments) {
        self.as_bytes().pass(arguments);
    }

    #[inline(always)]
    fn receive<'a>(call: &mut HostCall<'a>) -> Result<&'a str, HostError> {
        str::from_utf8(call.slice()?).map_err(HostError::new)
    }
}

macro_rules! tuples {
    ($($ty:ident $value:ident)*) => {
        #[allow(unused_mut, reason = "the empty tuple")]
        impl<$($ty: Argument),*> Parameters for ($($ty,)*) {
            fn types() -> Vec<Type> {
                let mut types = Vec::new();
                $($ty::add_types(&mut types);)*
                types
            }
        }

        #[allow(unused_variables, reason = "the empty tuple")]
        impl<$($ty: Argument),*> sealed::Tuple for ($($ty,)*) {
            type Lent<'a> = ($($ty::Lent<'a>,)*);
            const BORROWS: bool = false $(|| $ty::IS_BORROWED)*;

            #[inline(always)]
            fn push_to(self, arguments: &mut Arguments) {
                let ($($value,)*) = self;
                $($value.pass(arguments);)*
            }

            #[inline(always)]
            fn take<'a>(call: &mut HostCall<'a>) -> Result<Self::Lent<'a>, HostError> {
                Ok(($($ty::receive(call)?,)*))
            }
        }

        tuples!(@shorter $($ty $value)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $value:ident $($rest:ident)*) => { tuples!($($rest)*); };
}

tuples!(A a B b C c D d E e F f G g H h I i J j);
