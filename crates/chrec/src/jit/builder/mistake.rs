//! What can go wrong while IR is built.

use std::fmt;
use std::panic::Location;

use chrec_ir::{Shape, Type};

use crate::{Diagnostics, ErrorKind};

/// The widest integer that LLVM has.
const MAX_WIDTH: u32 = 1 << 23;
/// The greatest alignment that LLVM has.
const MAX_ALIGN: u64 = 1 << 32;
/// How deep arrays and structs may nest. Their text must parse, even in a vector, a constant or a call.
const MAX_DEPTH: u32 = chrec_syntax::MAX_NESTING - 6;

pub(super) type Checked<T> = Result<T, MistakeKind>;

/// A wrong use of a [`Builder`](super::Builder), a [`Prototype`](super::Prototype) or a
/// [`Global`](super::Global).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// What is wrong.
    pub kind: MistakeKind,
    /// The call that has made it.
    pub at: &'static Location<'static>,
}

/// What is wrong with a call that builds IR.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text explains its fields")]
pub enum MistakeKind {
    /// An operand, a variable or a label belongs to another builder.
    Foreign,
    /// A number would change if it took the type of its place.
    DoesNotFit { constant: String, ty: Type },
    /// An operand has another type than its place.
    WrongType { expected: Type, found: Type },
    /// The types of an instruction's operands break this rule of the verifier.
    Types { rule: String, operands: Vec<Type> },
    /// No value can have this type.
    NotAValueType(Type),
    /// A constant is needed.
    NotConstant,
    /// The type has no field, element or lane of this number.
    NoSuchMember { ty: Type, index: u32 },
    /// The callee takes another number of arguments.
    ArgumentCount { callee: String, expected: usize, given: usize },
    /// An operand is used where it may not have been computed, as after the branch that made it.
    NotAvailable,
    /// `break_loop` or `continue_loop` is outside any loop.
    OutsideLoop,
    /// A jump leads to a label that is never placed.
    LabelNotPlaced,
    /// A label is placed twice.
    LabelPlacedTwice,
    /// Another rule of the LangRef is broken.
    Invalid(String),
}

impl Mistake {
    /// A function that has an error wherever its text goes, and that carries the message into it.
    pub(super) fn as_function(&self, name: &str) -> String {
        let message = self.to_string().replace(['"', '\\'], "/");
        format!("define void {name}() {{\n  br label %\"{message}\"\n}}\n")
    }
}

/// Fails with `rule` unless it `holds`.
pub(super) fn require(holds: bool, rule: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(MistakeKind::Invalid(rule.to_owned())) }
}

pub(super) fn check_value_type(ty: &Type) -> Checked<()> {
    if is_deeper(ty, MAX_DEPTH) {
        return Err(MistakeKind::Invalid(format!("types may nest at most {MAX_DEPTH} deep")));
    }
    if is_value_type(ty) { Ok(()) } else { Err(MistakeKind::NotAValueType(ty.clone())) }
}

/// Whether the text of a type nests over so many arrays and structs.
fn is_deeper(ty: &Type, levels: u32) -> bool {
    let parts = match ty.compound().filter(|own| own.name.is_none()).map(|own| &own.shape) {
        Some(Shape::Array { element, .. }) => std::slice::from_ref(element),
        Some(Shape::Struct { fields, .. }) => &fields[..],
        _ => return false,
    };
    levels == 0 || parts.iter().any(|part| is_deeper(part, levels - 1))
}

fn is_value_type(ty: &Type) -> bool {
    match ty {
        Type::Int(width) => (1..=MAX_WIDTH).contains(width),
        Type::Float(_) | Type::Pointer(_) => true,
        Type::Vector(vector) => vector.length > 0 && is_value_type(&vector.element()),
        Type::Compound(compound) => match &compound.shape {
            Shape::Array { element, .. } => is_value_type(element),
            Shape::Struct { fields, .. } => fields.iter().all(is_value_type),
            Shape::Function { .. } | Shape::Opaque => false,
        },
        Type::Void | Type::Label | Type::Token | Type::Metadata => false,
    }
}

/// The base-two logarithm of an alignment in bytes.
pub(super) fn check_alignment(bytes: u64) -> Checked<u8> {
    let is_valid = bytes.is_power_of_two() && bytes <= MAX_ALIGN;
    require(is_valid, "an alignment must be a power of two, and at most 2^32")?;
    Ok(bytes.trailing_zeros() as u8)
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "mistake at {}: {}", self.at, self.kind)
    }
}

impl fmt::Display for MistakeKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use MistakeKind::*;
        match self {
            Foreign => out.write_str("the operand, variable or label belongs to another builder"),
            DoesNotFit { constant, ty } => write!(out, "the constant {constant} does not fit {ty}"),
            WrongType { expected, found } => write!(out, "{expected} is needed, not {found}"),
            Types { rule, operands } => {
                let operands: Vec<String> = operands.iter().map(Type::to_string).collect();
                write!(out, "{rule}; its operands are ({})", operands.join(", "))
            }
            NotAValueType(ty) => write!(out, "no value can be of type {ty}"),
            NotConstant => out.write_str("a constant is needed"),
            NoSuchMember { ty, index } => write!(out, "{ty} has no member {index}"),
            ArgumentCount { callee, expected, given } => {
                write!(out, "{callee} has {expected} parameters, but is given {given}")
            }
            NotAvailable => out.write_str(
                "an operand is not computed on every path to here; keep it in a variable",
            ),
            OutsideLoop => out.write_str("there is no enclosing loop"),
            LabelNotPlaced => out.write_str("the label is never placed"),
            LabelPlacedTwice => out.write_str("the label has been placed already"),
            Invalid(rule) => out.write_str(rule),
        }
    }
}

impl std::error::Error for Mistake {}

impl From<Mistake> for Diagnostics {
    fn from(mistake: Mistake) -> Diagnostics {
        Diagnostics::new(ErrorKind::Invalid, mistake.to_string()).because_of(mistake)
    }
}

impl From<Mistake> for crate::jit::Error {
    fn from(mistake: Mistake) -> crate::jit::Error {
        Diagnostics::from(mistake).into()
    }
}
