//! The values that a builder works with.

use std::fmt;
use std::sync::Arc;

use chrec_ir::{
    CastOp, Editor, FloatKind, Id, Instruction, Int, Name, Op, Payload, Symbols, Type, ValueId,
    VectorType, write_constant,
};
use chrec_program::global_name;

use super::mistake::{Checked, MistakeKind, check_value_type};
use super::{BuilderId, empty_editor};

/// A constant, a parameter or an instruction's result. Rust's numbers convert to it.
///
/// Where an operation fixes the type, a number takes that type if it fits. For a vector it goes
/// into every lane.
///
/// ```
/// use chrec::jit::{Operand, Type};
///
/// assert_eq!(Operand::int(3, -1).to_string(), "i3 -1");
/// assert_eq!(Operand::global("table").to_string(), "ptr @table");
/// assert_eq!(Operand::array(Type::Int(8), [1, 2]).to_string(), "[2 x i8] [i8 1, i8 2]");
/// assert_eq!(Operand::from(true).ty(), &Type::BOOL);
/// ```
#[derive(Clone, Debug)]
pub struct Operand {
    pub(super) ty: Type,
    pub(super) content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Value(BuilderId, ValueId),
    Int(i128),
    Float(f64),
    Global(Name),
    Address(usize),
    Zero,
    Poison,
    Bytes(Arc<[u8]>),
    Members(Arc<[Operand]>),
}

/// How an operation reads an integer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Signed,
    /// -1 and 255 are both a way to write eight ones.
    Bits,
}

impl Reading {
    pub(super) fn signed_if(is_signed: bool) -> Reading {
        if is_signed { Reading::Signed } else { Reading::Bits }
    }
}

impl Operand {
    /// An integer constant of any width.
    pub fn int(width: u32, value: i128) -> Operand {
        Operand { ty: Type::Int(width), content: Content::Int(value) }
    }

    /// The address of one of the module's variables or functions.
    pub fn global(name: &str) -> Operand {
        Operand { ty: Type::POINTER, content: Content::Global(global_name(name).into()) }
    }

    /// An address in the host, which must stay valid for as long as the code uses it.
    pub fn pointer<T>(pointer: *const T) -> Operand {
        Operand { ty: Type::POINTER, content: Content::Address(pointer.expose_provenance()) }
    }

    /// The constant of this type in which no bit is set, such as the null pointer.
    pub fn zero(ty: Type) -> Operand {
        Operand { ty, content: Content::Zero }
    }

    /// `poison`, for a value that is never looked at.
    pub fn poison(ty: Type) -> Operand {
        Operand { ty, content: Content::Poison }
    }

    /// A constant array of `i8`. No zero is added at its end.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Operand {
        let bytes = bytes.as_ref();
        Operand {
            ty: Type::Int(8).array(bytes.len() as u64),
            content: Content::Bytes(bytes.into()),
        }
    }

    /// An array of constants.
    pub fn array(element: Type, elements: impl IntoIterator<Item: Into<Operand>>) -> Operand {
        let members: Arc<[Operand]> = elements.into_iter().map(Into::into).collect();
        Operand { ty: element.array(members.len() as u64), content: Content::Members(members) }
    }

    /// A vector of constants.
    pub fn vector(lane: Type, lanes: impl IntoIterator<Item: Into<Operand>>) -> Operand {
        let members: Arc<[Operand]> = lanes.into_iter().map(Into::into).collect();
        // A lane that is no scalar gives a type that is refused where the operand is used.
        let ty =
            VectorType::new(members.len() as u32, false, &lane).map_or(Type::Void, Type::Vector);
        Operand { ty, content: Content::Members(members) }
    }

    /// A struct of constants. [`Builder::structure`](super::Builder::structure) takes any operands.
    pub fn structure(fields: impl IntoIterator<Item = Operand>) -> Operand {
        let members: Arc<[Operand]> = fields.into_iter().collect();
        let ty = Type::structure(members.iter().map(|field| field.ty.clone()));
        Operand { ty, content: Content::Members(members) }
    }

    /// Its type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    fn float(kind: FloatKind, value: f64) -> Operand {
        Operand { ty: Type::Float(kind), content: Content::Float(value) }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.content, Content::Int(_) | Content::Float(_))
    }

    pub(super) fn check_is(&self, ty: &Type) -> Checked<()> {
        if self.ty == *ty { Ok(()) } else { Err(self.is_not(ty)) }
    }

    fn is_not(&self, expected: &Type) -> MistakeKind {
        MistakeKind::WrongType { expected: expected.clone(), found: self.ty.clone() }
    }

    /// Puts this constant into an editor, as one of type `ty`.
    pub(super) fn add_constant(
        &self,
        editor: &mut Editor,
        ty: &Type,
        reading: Reading,
    ) -> Checked<ValueId> {
        check_value_type(ty)?;
        if !self.is_number() {
            self.check_is(ty)?;
        }
        Ok(match &self.content {
            Content::Value(..) => return Err(MistakeKind::NotConstant),
            Content::Int(_) | Content::Float(_) => {
                let lane = editor.constant(self.number_as(ty, reading)?);
                editor.splat_constant(ty, lane)
            }
            Content::Global(name) => editor.named_global(name.clone()),
            &Content::Address(address) => {
                let number = editor.int(Int::new(usize::BITS, address as u128));
                let cast = Op::Cast(CastOp::IntToPointer);
                editor.constant(Instruction::new(cast, Type::POINTER, &[number]))
            }
            Content::Zero => editor.zero(ty.clone()),
            Content::Poison => editor.poison(ty.clone()),
            Content::Bytes(bytes) => {
                let string = Instruction::new(Op::Bytes, ty.clone(), &[]);
                editor.constant(string.with_payload(Payload::Bytes(Arc::clone(bytes))))
            }
            Content::Members(members) => {
                let mut values = Vec::with_capacity(members.len());
                for (index, member) in (0..).zip(members.iter()) {
                    let place = ty.member(index).cloned().unwrap_or_else(|| ty.scalar());
                    values.push(member.add_constant(editor, &place, Reading::Bits)?);
                }
                editor.constant(Instruction::new(Op::Aggregate, ty.clone(), &values))
            }
        })
    }

    /// Fails for a number, such as `200_u8`, that its own type holds only without a sign.
    pub(super) fn check_is_signed(&self) -> Checked<()> {
        match (&self.content, &self.ty) {
            (&Content::Int(value), &Type::Int(width)) if !fits(value, width, Reading::Signed) => {
                Err(MistakeKind::DoesNotFit { constant: value.to_string(), ty: self.ty.clone() })
            }
            _ => Ok(()),
        }
    }

    /// This number as one lane of `ty`.
    fn number_as(&self, ty: &Type, reading: Reading) -> Checked<Instruction> {
        let lane = ty.scalar();
        let unfit = |constant: String| MistakeKind::DoesNotFit { constant, ty: ty.scalar() };
        match (&self.content, &lane) {
            (&Content::Int(value), &Type::Int(width)) => {
                // One that has the type already is taken for its bits.
                let reading = if self.ty == lane { Reading::Bits } else { reading };
                if !fits(value, width, reading) {
                    return Err(unfit(value.to_string()));
                }
                Ok(integer(width, value))
            }
            (&Content::Float(value), Type::Float(FloatKind::Double)) => {
                Ok(Instruction::float(lane, value.to_bits()))
            }
            (&Content::Float(value), Type::Float(FloatKind::Single)) => {
                if f64::from(value as f32) != value && !value.is_nan() {
                    return Err(unfit(format!("{value:?}")));
                }
                Ok(Instruction::float(lane, (value as f32).to_bits().into()))
            }
            _ => Err(self.is_not(ty)),
        }
    }
}

fn fits(value: i128, width: u32, reading: Reading) -> bool {
    let signed_bits = 129 - if value < 0 { value.leading_ones() } else { value.leading_zeros() };
    signed_bits <= width || reading == Reading::Bits && value >= 0 && signed_bits - 1 <= width
}

fn integer(width: u32, value: i128) -> Instruction {
    if width <= Int::MAX_WIDTH {
        return Instruction::int(Int::from_signed(width, value));
    }
    if let Ok(small) = i64::try_from(value) {
        return Instruction::small_int(width, small);
    }
    let word = |start: u32| {
        (value >> start.min(127)) as u64 & u64::MAX >> (start + 64).saturating_sub(width)
    };
    let words = (0..width).step_by(64).map(word).collect();
    Instruction::new(Op::WideInt, Type::Int(width), &[]).with_payload(Payload::Words(words))
}

macro_rules! integers {
    ($($rust:ty)*) => {$(
        impl From<$rust> for Operand {
            fn from(value: $rust) -> Operand {
                Operand::int(<$rust>::BITS, value as i128)
            }
        }
    )*};
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64 i128 isize usize);

impl From<bool> for Operand {
    fn from(value: bool) -> Operand {
        Operand::int(1, value.into())
    }
}

impl From<f32> for Operand {
    fn from(value: f32) -> Operand {
        Operand::float(FloatKind::Single, value.into())
    }
}

impl From<f64> for Operand {
    fn from(value: f64) -> Operand {
        Operand::float(FloatKind::Double, value)
    }
}

impl From<&Operand> for Operand {
    fn from(operand: &Operand) -> Operand {
        operand.clone()
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ", self.ty)?;
        if let Content::Value(_, value) = self.content {
            return write!(out, "%v{}", value.index());
        }
        let (mut editor, mut text) = (empty_editor(Type::Void), String::new());
        match self.add_constant(&mut editor, &self.ty, Reading::Bits) {
            Ok(constant) => write_constant(&editor, &Symbols::default(), constant, &mut text),
            Err(mistake) => text = format!("({mistake})"),
        }
        out.write_str(&text)
    }
}
