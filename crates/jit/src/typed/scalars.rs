//! What fits one register, or two.

use chrec_ir::{FloatKind, Type};

use crate::host::abi::Class;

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
