//! What passes by value: a scalar, or a struct of a few of those.

use chrec_ir::Type;

use super::{Scalar, class};
use crate::host::{Arguments, HostCall};

/// A type that compiled code can take and give by value: a [`Scalar`], or a small struct. A tuple
/// of two to four scalars is such a struct, and so is a type of yours that converts to one.
///
/// In the IR it is a value such as `{ double, i32 }`, whatever its layout in Rust. A result has at
/// most two fields, of up to 64 bits each.
///
/// ```
/// struct Point { x: f64, y: f64 }
///
/// impl chrec::jit::ByValue for Point {
///     type Fields = (f64, f64);
///     fn into_fields(self) -> (f64, f64) { (self.x, self.y) }
///     fn from_fields((x, y): (f64, f64)) -> Point { Point { x, y } }
/// }
///
/// let mut jit = chrec::jit::Jit::new(
///     "define double @y({ double, double } %p) { %y = extractvalue { double, double } %p, 1  ret double %y }",
/// );
/// assert_eq!(jit.function::<(Point,), f64>("y")?.call((Point { x: 1.0, y: 2.0 },))?, 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait ByValue: Sized + 'static {
    /// What it travels as.
    type Fields: Fields;
    /// Takes it apart.
    fn into_fields(self) -> Self::Fields;
    /// Puts it together.
    fn from_fields(fields: Self::Fields) -> Self;
}

/// A [`Scalar`], or a tuple of two to four. It is sealed.
pub trait Fields: sealed::InRegisters + 'static {
    /// Its type in the IR.
    fn ty() -> Type;
}

pub(super) mod sealed {
    use super::{Arguments, HostCall};

    /// Each method moves one scalar for each field of the type.
    pub trait InRegisters {
        fn push_to(self, arguments: &mut Arguments);
        fn returned(arguments: &Arguments) -> Self;
        fn take(call: &mut HostCall<'_>) -> Self;
        fn give_back(self, call: &mut HostCall<'_>);
    }
}

impl<T: Fields> ByValue for T {
    type Fields = T;

    #[inline(always)]
    fn into_fields(self) -> T {
        self
    }

    #[inline(always)]
    fn from_fields(fields: T) -> T {
        fields
    }
}

impl<S: Scalar> Fields for S {
    fn ty() -> Type {
        S::TYPE
    }
}

impl<S: Scalar> sealed::InRegisters for S {
    #[inline(always)]
    fn push_to(self, arguments: &mut Arguments) {
        arguments.push(class::<S>(), self.to_bits());
    }

    #[inline(always)]
    fn returned(arguments: &Arguments) -> S {
        S::from_bits(arguments.result(class::<S>()))
    }

    #[inline(always)]
    fn take(call: &mut HostCall<'_>) -> S {
        call.scalar()
    }

    #[inline(always)]
    fn give_back(self, call: &mut HostCall<'_>) {
        call.set_result(self);
    }
}

macro_rules! structs {
    ($($ty:ident $field:ident)*) => {
        impl<$($ty: Scalar),*> Fields for ($($ty,)*) {
            fn ty() -> Type {
                Type::structure([$($ty::TYPE),*])
            }
        }

        impl<$($ty: Scalar),*> sealed::InRegisters for ($($ty,)*) {
            #[inline(always)]
            fn push_to(self, arguments: &mut Arguments) {
                let ($($field,)*) = self;
                $($field.push_to(arguments);)*
            }

            #[inline(always)]
            fn returned(arguments: &Arguments) -> Self {
                let mut next = arguments.members();
                ($($ty::from_bits(next(class::<$ty>())),)*)
            }

            #[inline(always)]
            fn take(call: &mut HostCall<'_>) -> Self {
                ($(call.scalar::<$ty>(),)*)
            }

            #[inline(always)]
            fn give_back(self, call: &mut HostCall<'_>) {
                let ($($field,)*) = self;
                call.set_members(&[$((class::<$ty>(), $field.to_bits() as u64)),*]);
            }
        }
    };
}

structs!(A a B b);
structs!(A a B b C c);
structs!(A a B b C c D d);
