//! The values that a builder works with.

use std::fmt;

use chrec_ir::{FloatKind, Type};
use chrec_program::global_name;

/// A constant, a parameter or an instruction's result. Rust's numbers convert to it.
///
/// ```
/// use chrec::jit::{Operand, Type};
///
/// assert_eq!(Operand::int(3, -1).to_string(), "i3 -1");
/// assert_eq!(Operand::global("table").to_string(), "ptr @table");
/// assert_eq!(Operand::from(true).ty(), &Type::BOOL);
/// ```
#[derive(Clone, Debug)]
pub struct Operand {
    pub(super) ty: Type,
    pub(super) text: String,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Int(i128),
    Float(f64),
    Global,
    /// It is a value of the function that the builder of this id makes.
    Builder(u64),
}

impl Operand {
    /// An integer constant of any width.
    pub fn int(width: u32, value: i128) -> Operand {
        Operand { ty: Type::Int(width), text: value.to_string(), origin: Origin::Int(value) }
    }

    /// The address of one of the module's variables or functions.
    pub fn global(name: &str) -> Operand {
        Operand { ty: Type::Pointer(0), text: global_name(name), origin: Origin::Global }
    }

    /// Its type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// Hexadecimal is the one spelling that is exact for every float.
    fn float(kind: FloatKind, value: f64) -> Operand {
        let text = format!("0x{:016X}", value.to_bits());
        Operand { ty: Type::Float(kind), text, origin: Origin::Float(value) }
    }
}

macro_rules! operands {
    ($($rust:ty: $convert:expr;)*) => {$(
        impl From<$rust> for Operand {
            fn from(value: $rust) -> Operand {
                let convert: fn($rust) -> Operand = $convert;
                convert(value)
            }
        }
    )*};
}

operands! {
    &Operand: Operand::clone;
    bool: |value| Operand::int(1, value.into());
    i8: |value| Operand::int(8, value.into());
    i16: |value| Operand::int(16, value.into());
    i32: |value| Operand::int(32, value.into());
    i64: |value| Operand::int(64, value.into());
    i128: |value| Operand::int(128, value);
    f32: |value| Operand::float(FloatKind::Single, value.into());
    f64: |value| Operand::float(FloatKind::Double, value);
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.text)
    }
}
