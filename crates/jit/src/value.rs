//! Arguments and results whose types are known only at run time.

use std::fmt;
use std::str::FromStr;

use chrec_ir::{FloatKind, Int, Type};

use crate::{ArgumentError, NotAValue, Signature};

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
        if Value::from_bits(&self.result, 0).is_none() {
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

    pub(crate) fn from_bits(ty: &Type, bits: u128) -> Option<Value> {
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

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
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
