//! Rust's types at the edge of compiled code: handles to call, and closures to be called.

use std::marker::PhantomData;

use chrec_ir::{FloatKind, Type};

use crate::host::Arguments;
use crate::host::abi::Class;
use crate::runtime::Entry;
use crate::{LinkError, Signature, Trap};

/// A type that compiled code can take or give. Signed and unsigned integers are alike to the IR.
///
/// ```
/// use chrec::jit::{Scalar, Type};
///
/// assert_eq!((u8::TYPE, i8::from_bits(255_u8.to_bits())), (Type::Int(8), -1));
/// ```
pub trait Scalar: Copy + 'static {
    /// Its type in the IR: an integer of up to 128 bits, `float`, `double`, `ptr` or `void`.
    const TYPE: Type;
    /// Its bits, extended as C extends them.
    fn to_bits(self) -> u128;
    /// The value in the low bits.
    fn from_bits(bits: u128) -> Self;
}

macro_rules! scalars {
    ($($(<$generic:ident>)? for $rust:ty: $ty:expr, $to:expr, $from:expr;)*) => {$(
        impl$(<$generic: 'static>)? Scalar for $rust {
            const TYPE: Type = $ty;

            #[inline]
            fn to_bits(self) -> u128 {
                let convert: fn(Self) -> u128 = $to;
                convert(self)
            }

            #[inline]
            fn from_bits(bits: u128) -> Self {
                let convert: fn(u128) -> Self = $from;
                convert(bits)
            }
        }
    )*};
}

macro_rules! integers {
    ($($rust:ty)*) => {
        scalars!($(for $rust: Type::Int(<$rust>::BITS), |value| value as u128, |bits| bits as $rust;)*);
    };
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize);
scalars! {
    for (): Type::Void, |()| 0, |_| ();
    for bool: Type::BOOL, u128::from, |bits| bits & 1 == 1;
    for f32: Type::Float(FloatKind::Single), |value| value.to_bits().into(), |bits| f32::from_bits(bits as u32);
    for f64: Type::Float(FloatKind::Double), |value| value.to_bits().into(), |bits| f64::from_bits(bits as u64);
    <T> for *const T: Type::Pointer(0), |value| value as usize as u128, |bits| bits as usize as *const T;
    <T> for *mut T: Type::Pointer(0), |value| value as usize as u128, |bits| bits as usize as *mut T;
}

/// Whether a value of this type travels as [`class_of`] says.
pub(crate) fn fits_registers(ty: &Type) -> bool {
    matches!(
        ty,
        Type::Void
            | Type::Int(1..=128)
            | Type::Float(FloatKind::Single | FloatKind::Double)
            | Type::Pointer(_)
    )
}

#[inline(always)]
pub(crate) fn class_of(ty: &Type) -> Class {
    match ty {
        Type::Float(_) => Class::Float(1),
        Type::Int(65..) => Class::Integer(2),
        _ => Class::Integer(1),
    }
}

/// It is known at compile time, which lets a call be reduced to a few moves.
#[inline(always)]
pub(crate) fn class<S: Scalar>() -> Class {
    class_of(const { &S::TYPE })
}

pub(crate) mod sealed {
    use super::{Arguments, Class};

    /// A host function reads as many arguments from its caller's stack as this asks for. So nobody
    /// else may implement it, and ask for more than the signature has.
    pub trait Tuple {
        fn push_to(self, arguments: &mut Arguments);
        /// The tuple whose members `next` gives the bits of.
        fn take(next: impl FnMut(Class) -> u128) -> Self;
    }
}

/// A tuple of up to ten [`Scalar`]s. It is sealed.
///
/// ```
/// use chrec::jit::{Parameters, Type};
///
/// assert_eq!(<(bool, *const u8)>::types(), [Type::BOOL, Type::Pointer(0)]);
/// ```
pub trait Parameters: sealed::Tuple {
    /// The type of each.
    fn types() -> Vec<Type>;
}

/// A closure from [`Scalar`]s to a [`Scalar`].
///
/// ```
/// use chrec::jit::HostFunction;
///
/// assert_eq!((|x: i32, y: i32| x + y).apply((1, 2)), 3);
/// ```
pub trait HostFunction<P: Parameters, R: Scalar>: Send + Sync + 'static {
    /// Calls it.
    fn apply(&self, arguments: P) -> R;
}

macro_rules! tuples {
    ($($ty:ident $value:ident)*) => {
        impl<$($ty: Scalar),*> Parameters for ($($ty,)*) {
            fn types() -> Vec<Type> {
                vec![$($ty::TYPE),*]
            }
        }

        #[allow(unused_mut, unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($ty: Scalar),*> sealed::Tuple for ($($ty,)*) {
            #[inline(always)]
            fn push_to(self, arguments: &mut Arguments) {
                let ($($value,)*) = self;
                $(arguments.push(class::<$ty>(), $value.to_bits());)*
            }

            #[inline(always)]
            fn take(mut next: impl FnMut(Class) -> u128) -> Self {
                ($($ty::from_bits(next(class::<$ty>())),)*)
            }
        }

        impl<Closure, R: Scalar, $($ty: Scalar),*> HostFunction<($($ty,)*), R> for Closure
        where
            Closure: Fn($($ty),*) -> R + Send + Sync + 'static,
        {
            #[inline]
            fn apply(&self, ($($value,)*): ($($ty,)*)) -> R {
                self($($value),*)
            }
        }

        tuples!(@shorter $($ty $value)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $value:ident $($rest:ident)*) => { tuples!($($rest)*); };
}

tuples!(A a B b C c D d E e F f G g H h I i J j);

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
    types: PhantomData<fn(P) -> R>,
}

impl<P: Parameters, R: Scalar> Function<P, R> {
    /// The signature that `P` and `R` stand for.
    pub(crate) fn signature() -> Result<Signature, LinkError> {
        let parameters = P::types();
        if let Some(ty) = parameters.iter().chain([&R::TYPE]).find(|ty| !fits_registers(ty)) {
            return Err(LinkError::NotAScalar(ty.clone()));
        }
        Ok(Signature::new(parameters, R::TYPE))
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
        Ok(R::from_bits(registers.result(class::<R>())))
    }
}

impl<P, R> Clone for Function<P, R> {
    fn clone(&self) -> Self {
        Function { entry: self.entry.clone(), types: PhantomData }
    }
}
