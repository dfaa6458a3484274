//! Arguments and results whose types are known only at run time.

use std::fmt;
use std::str::FromStr;

use chrec_ir::{FloatKind, Int, Shape, Type};

use crate::{ArgumentError, NotAValue, Signature};

/// The size up to which a struct or an array is made into a value.
const MAX_AGGREGATE_BYTES: u64 = 1 << 20;

/// An argument or a result. It reads and prints as `10`, `-1.5`, `null`, `0x1000` or `"text"`.
///
/// ```
/// use chrec::jit::Value;
///
/// assert_eq!("0x10".parse(), Ok(Value::Int(16)));
/// assert_eq!(Value::Pointer(0).to_string(), "null");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The result of a `void` function.
    Void,
    /// An integer of any width. It may also stand for a float or an address. An `i1` is 0 or 1.
    Int(i128),
    /// A `float` or a `double`.
    Float(f64),
    /// An address.
    Pointer(usize),
    /// The address of a copy of this as a C string, which lasts for the call, and longer if C's
    /// library or a thread of the program may still hold it.
    Text(String),
    /// The fields of a struct. It is never an argument.
    Struct(Vec<Value>),
    /// The elements of an array. It is never an argument.
    Array(Vec<Value>),
}

impl Signature {
    /// How this function is called with `arguments`. Extra ones pass as `i64`, `double` or `ptr`.
    pub(crate) fn for_arguments(&self, arguments: &[Value]) -> Result<Signature, ArgumentError> {
        let extra = arguments.iter().skip(self.parameters.len()).map(|argument| match argument {
            Value::Int(_) => Type::Int(64),
            Value::Float(_) => Type::Float(FloatKind::Double),
            _ => Type::Pointer(0),
        });
        let named = self.parameters().take(arguments.len()).cloned();
        let call = Signature::new(named.chain(extra), self.result.clone()).for_callee(self);
        if !self.accepts(&call) {
            return Err(ArgumentError::Count { signature: self.clone(), given: arguments.len() });
        }
        if Value::from_scalars(&self.result, 0, &mut |_, _| Some(0)).is_none() {
            return Err(ArgumentError::Result(self.result.clone()));
        }
        for (ty, value) in call.parameters().zip(arguments) {
            if value.bits(ty, 0).is_none() {
                return Err(ArgumentError::unfit(ty, value));
            }
        }
        Ok(call)
    }
}

impl Value {
    /// What the bytes hold as a `ty`. `None` if they are too few, or if no value can stand for it.
    ///
    /// ```
    /// use chrec::jit::{Type, Value};
    ///
    /// assert_eq!(Value::from_bytes(&Type::Int(16), &[0xFE, 0xFF]), Some(Value::Int(-2)));
    /// ```
    pub fn from_bytes(ty: &Type, bytes: &[u8]) -> Option<Value> {
        Value::from_scalars(ty, 0, &mut |ty, offset| {
            let (mut word, size) = ([0; 16], size_of_scalar(ty)?);
            word.get_mut(..size)?.copy_from_slice(bytes.get(offset..)?.get(..size)?);
            Some(u128::from_le_bytes(word))
        })
    }

    /// Its bytes as a scalar of type `ty`, if it fits that. A text has none.
    ///
    /// ```
    /// use chrec::jit::{Type, Value};
    ///
    /// assert_eq!(Value::Int(-2).to_bytes(&Type::Int(16)), Some(vec![0xFE, 0xFF]));
    /// assert_eq!(Value::Int(256).to_bytes(&Type::Int(8)), None);
    /// ```
    pub fn to_bytes(&self, ty: &Type) -> Option<Vec<u8>> {
        let mut bits = self.bits(ty, 0).filter(|_| !matches!(self, Value::Text(_)))?;
        if let Type::Int(width) = *ty {
            bits = Int::new(width, bits).unsigned();
        }
        Some(bits.to_le_bytes()[..size_of_scalar(ty)?].to_vec())
    }

    /// Builds a value from the bits that `scalar` gives for each type and offset in it, in order.
    pub(crate) fn from_scalars(
        ty: &Type,
        offset: usize,
        scalar: &mut impl FnMut(&Type, usize) -> Option<u128>,
    ) -> Option<Value> {
        let Some(compound) = ty.compound() else {
            return Value::from_bits(ty, scalar(ty, offset)?);
        };
        compound.layout.filter(|layout| layout.size <= MAX_AGGREGATE_BYTES)?;
        let mut member =
            |ty: &Type, start: u64| Value::from_scalars(ty, offset + start as usize, scalar);
        match &compound.shape {
            Shape::Struct { fields, .. } => {
                let fields =
                    fields.iter().zip(&compound.offsets).map(|(ty, &start)| member(ty, start));
                fields.collect::<Option<_>>().map(Value::Struct)
            }
            // Empty elements take no bytes, however many there are.
            &Shape::Array { length, ref element } if length == 0 || compound.offsets[0] > 0 => {
                let elements =
                    (0..length).map(|index| member(element, index * compound.offsets[0]));
                elements.collect::<Option<_>>().map(Value::Array)
            }
            _ => None,
        }
    }

    /// `text` is where a text has been copied to.
    pub(crate) fn bits(&self, ty: &Type, text: usize) -> Option<u128> {
        Some(match (self, ty) {
            (&Value::Int(number), &Type::Int(width @ ..=Int::MAX_WIDTH)) => {
                let kept = Int::from_signed(width, number);
                if kept.signed() != number && kept.unsigned() != number as u128 {
                    return None;
                }
                number as u128
            }
            (&Value::Int(number), Type::Float(_)) => Value::Float(number as f64).bits(ty, text)?,
            (&Value::Float(number), Type::Float(FloatKind::Single)) => {
                (number as f32).to_bits().into()
            }
            (&Value::Float(number), Type::Float(FloatKind::Double)) => number.to_bits().into(),
            (&Value::Int(address), Type::Pointer(_)) => u64::try_from(address).ok()?.into(),
            (&Value::Pointer(address), Type::Pointer(_)) => address as u128,
            (Value::Text(_), Type::Pointer(_)) => text as u128,
            _ => return None,
        })
    }

    fn from_bits(ty: &Type, bits: u128) -> Option<Value> {
        Some(match *ty {
            Type::Void => Value::Void,
            Type::Int(1) => Value::Int(bits as i128 & 1),
            Type::Int(width @ ..=Int::MAX_WIDTH) => Value::Int(Int::new(width, bits).signed()),
            Type::Float(FloatKind::Single) => Value::Float(f32::from_bits(bits as u32).into()),
            Type::Float(FloatKind::Double) => Value::Float(f64::from_bits(bits as u64)),
            Type::Pointer(_) => Value::Pointer(bits as usize),
            _ => return None,
        })
    }
}

fn size_of_scalar(ty: &Type) -> Option<usize> {
    match *ty {
        Type::Int(width) => Some(width.div_ceil(8) as usize),
        Type::Float(kind) => Some(kind.bits() as usize / 8),
        Type::Pointer(_) => Some(size_of::<usize>()),
        _ => None,
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |members: &[Value]| members.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Value::Struct(fields) => write!(out, "{{ {} }}", list(fields)),
            Value::Array(elements) => write!(out, "[{}]", list(elements)),
            Value::Void => out.write_str("void"),
            Value::Int(number) => number.fmt(out),
            Value::Float(number) => write!(out, "{number:?}"),
            Value::Pointer(0) => out.write_str("null"),
            Value::Pointer(address) => write!(out, "{address:#x}"),
            Value::Text(text) => write!(out, "\"{text}\""),
        }
    }
}

impl FromStr for Value {
    type Err = NotAValue;

    fn from_str(text: &str) -> Result<Value, NotAValue> {
        let word = match text {
            "true" | "false" => Some(Value::Int((text == "true").into())),
            "null" => Some(Value::Pointer(0)),
            _ => None,
        };
        let quoted = || Some(Value::Text(text.strip_prefix('"')?.strip_suffix('"')?.to_owned()));
        let unsigned = || match text.strip_prefix("0x") {
            Some(digits) => u128::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        let integer = || text.parse().ok().or(unsigned().map(u128::cast_signed)).map(Value::Int);
        let value =
            word.or_else(quoted).or_else(integer).or_else(|| text.parse().ok().map(Value::Float));
        value.ok_or_else(|| NotAValue(text.to_owned()))
    }
}
