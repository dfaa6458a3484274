//! The mistakes that the IR would not show: text keeps neither a constant's size nor a name's
//! builder.

use std::fmt;
use std::panic::Location;

use chrec_ir::{FloatKind, Type};

use super::operand::Origin;
use super::{Builder, Operand};

pub(super) struct Mistake {
    kind: MistakeKind,
    /// The line of Rust that has made it.
    at: &'static Location<'static>,
}

enum MistakeKind {
    Foreign,
    DoesNotFit { constant: String, ty: Type },
}

/// How an operation reads an integer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Signed,
    /// -1 and 255 are both a way to write eight ones.
    Bits,
}

impl Builder {
    /// Takes an operand from the user.
    #[track_caller]
    pub(super) fn accept(&mut self, operand: impl Into<Operand>) -> Operand {
        let operand = operand.into();
        let ty = operand.ty.clone();
        self.accept_as(operand, &ty, Reading::Bits)
    }

    /// Takes an operand from the user in a place that has a type, which a constant then takes too.
    #[track_caller]
    pub(super) fn accept_as(
        &mut self,
        operand: impl Into<Operand>,
        ty: &Type,
        reading: Reading,
    ) -> Operand {
        let operand = operand.into();
        // One that has the type already is taken for its bits.
        let reading = if operand.ty == *ty { Reading::Bits } else { reading };
        let unfit = |constant: String| MistakeKind::DoesNotFit { constant, ty: ty.clone() };
        let kind = match (operand.origin, ty) {
            (Origin::Builder(id), _) if id != self.id => Some(MistakeKind::Foreign),
            (Origin::Int(value), &Type::Int(width)) if !fits(value, width, reading) => {
                Some(unfit(value.to_string()))
            }
            (Origin::Float(value), Type::Float(FloatKind::Single))
                if f64::from(value as f32) != value && !value.is_nan() =>
            {
                Some(unfit(format!("{value:?}")))
            }
            _ => None,
        };
        if let Some(kind) = kind
            && self.mistake.is_none()
        {
            self.mistake = Some(Mistake { kind, at: Location::caller() });
        }
        Operand { ty: ty.clone(), ..operand }
    }
}

fn fits(value: i128, width: u32, reading: Reading) -> bool {
    let signed_bits = 129 - if value < 0 { value.leading_ones() } else { value.leading_zeros() };
    signed_bits <= width || reading == Reading::Bits && value >= 0 && signed_bits - 1 <= width
}

impl Mistake {
    /// A terminator that is an error wherever the text goes, and that carries the message into it.
    pub(super) fn as_terminator(&self) -> String {
        format!("br label %\"{}\"", self.to_string().replace(['"', '\\'], "/"))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "mistake at {}: ", self.at)?;
        match &self.kind {
            MistakeKind::Foreign => {
                out.write_str("the operand or variable belongs to another builder")
            }
            MistakeKind::DoesNotFit { constant, ty } => {
                write!(out, "the constant {constant} does not fit {ty}")
            }
        }
    }
}
