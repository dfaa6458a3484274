//! Run-time values.

use std::fmt;
use std::rc::Rc;

use chrec_ir::{Int, Shape, Target, Type};

use crate::memory::ObjectId;
use crate::stop::{Result, undefined, unsupported};

/// The most members that one aggregate in a register may have.
const MAX_MEMBERS: u64 = 1 << 16;

/// How far a scalar's bits can be trusted. An operation's result has the worst of its operands'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Defined,
    /// It depends on what a `freeze` picked, and another correct run may pick otherwise.
    Chosen,
    Poison,
}

/// An integer, a float or a pointer.
///
/// ```
/// let session = chrec::Session::new("define i8 @f() { %x = freeze i8 poison  ret i8 %x }");
/// let result = session.program()?.observe("@f", &[], 100).result?;
/// assert!(matches!(result, chrec::interpret::Value::Scalar(x) if x.fixed().is_none()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    /// Zero wherever `undef` has a one.
    pub(crate) bits: Int,
    /// The bits that may read differently at each use.
    pub(crate) undef: Int,
    pub(crate) state: State,
    /// What a pointer is based on.
    pub(crate) object: Option<ObjectId>,
}

impl Scalar {
    #[inline]
    pub(crate) fn new(bits: Int) -> Scalar {
        Scalar { bits, undef: Int::zero(bits.width()), state: State::Defined, object: None }
    }

    pub(crate) fn poison(width: u32) -> Scalar {
        Scalar { state: State::Poison, ..Scalar::new(Int::zero(width)) }
    }

    pub(crate) fn undef(width: u32) -> Scalar {
        Scalar::new(Int::zero(width)).with_undef(u128::MAX)
    }

    /// The bits, if every correct run must have the same.
    pub fn fixed(self) -> Option<Int> {
        self.defined().filter(|_| self.state == State::Defined)
    }

    /// The bits, unless some are undef or poison.
    #[inline]
    pub(crate) fn defined(self) -> Option<Int> {
        (!self.is_poison() && !self.has_undef()).then_some(self.bits)
    }

    #[inline]
    pub(crate) fn width(self) -> u32 {
        self.bits.width()
    }

    #[inline]
    pub(crate) fn is_poison(self) -> bool {
        self.state == State::Poison
    }

    #[inline]
    pub(crate) fn is_chosen(self) -> bool {
        self.state == State::Chosen
    }

    #[inline]
    pub(crate) fn has_undef(self) -> bool {
        !self.undef.is_zero()
    }

    pub(crate) fn with_undef(self, mask: u128) -> Scalar {
        let bits = Int::new(self.width(), self.bits.unsigned() & !mask);
        Scalar { bits, undef: Int::new(self.width(), mask), ..self }
    }

    /// These bits as a pointer that is based on `pointer`.
    pub(crate) fn based_on(self, pointer: Scalar) -> Scalar {
        Scalar { object: pointer.object, ..self }
    }

    /// These bits, based on nothing.
    pub(crate) fn without_provenance(self) -> Scalar {
        Scalar { object: None, ..self }
    }

    /// This, but no more trustworthy than `state`.
    #[inline]
    pub(crate) fn tainted(self, state: State) -> Scalar {
        Scalar { state: self.state.max(state), ..self }
    }

    #[inline]
    pub(crate) fn poison_if(self, condition: bool) -> Scalar {
        if condition { Scalar::poison(self.width()) } else { self }
    }

    /// The least value that the undef bits allow, read as signed.
    pub(crate) fn least_signed(self) -> Int {
        let sign = self.undef.unsigned() & Int::least(self.width(), true).unsigned();
        Int::new(self.width(), self.bits.unsigned() | sign)
    }

    /// The greatest value that they allow, read as unsigned. The least is `bits`.
    pub(crate) fn greatest_unsigned(self) -> Int {
        Int::new(self.width(), self.bits.unsigned() | self.undef.unsigned())
    }

    /// The least and greatest values that the undef bits allow, unsigned and then signed.
    pub(crate) fn extremes(self) -> [Int; 4] {
        let below_sign = self.undef.unsigned() & Int::greatest(self.width(), true).unsigned();
        let greatest_signed = Int::new(self.width(), self.bits.unsigned() | below_sign);
        [self.bits, self.greatest_unsigned(), self.least_signed(), greatest_signed]
    }
}

/// What a register holds.
///
/// ```
/// let session = chrec::Session::new("define [2 x i8] @f() { ret [2 x i8] [i8 1, i8 poison] }");
/// let result = session.program()?.observe("@f", &[], 100).result?;
/// assert!(matches!(result, chrec::interpret::Value::Aggregate(pair) if pair.len() == 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// The result of a `void` function.
    Void,
    /// An integer, a float or a pointer.
    Scalar(Scalar),
    /// A vector's lanes, or the members of an array or a struct.
    Aggregate(Rc<[Value]>),
}

impl Value {
    pub(crate) fn int(width: u32, bits: u128) -> Value {
        Scalar::new(Int::new(width, bits)).into()
    }

    /// A value of type `ty`, each of whose scalars `make` gives for its width.
    pub(crate) fn filled(target: &Target, ty: &Type, make: fn(u32) -> Scalar) -> Result<Value> {
        let repeat = |element: &Type, length: u64| {
            let element = Value::filled(target, element, make)?;
            Ok(Value::Aggregate(vec![element; length as usize].into()))
        };
        match (ty, ty.shape()) {
            (Type::Void | Type::Token | Type::Metadata, _) => Ok(Value::Void),
            _ if ty.is_scalar() => Ok(make(scalar_width(target, ty)?).into()),
            (Type::Vector(vector), _)
                if !vector.scalable && u64::from(vector.length) <= MAX_MEMBERS =>
            {
                repeat(&vector.element(), vector.length.into())
            }
            (_, Some(Shape::Struct { fields, .. })) => {
                Value::collect(fields.iter().map(|field| Value::filled(target, field, make)))
            }
            (_, Some(Shape::Array { length, element })) if *length <= MAX_MEMBERS => {
                repeat(element, *length)
            }
            _ => unsupported(format!("a value of type {ty}")),
        }
    }

    pub(crate) fn zero(target: &Target, ty: &Type) -> Result<Value> {
        Value::filled(target, ty, |width| Scalar::new(Int::zero(width)))
    }

    pub(crate) fn collect(members: impl Iterator<Item = Result<Value>>) -> Result<Value> {
        members.collect::<Result<_>>().map(Value::Aggregate)
    }

    #[inline]
    pub(crate) fn scalar(&self) -> Result<Scalar> {
        match self {
            Value::Scalar(scalar) => Ok(*scalar),
            _ => undefined("a call does not fit the type of its callee"),
        }
    }

    /// A scalar counts as its own only member.
    pub(crate) fn members(&self) -> &[Value] {
        match self {
            Value::Void => &[],
            Value::Scalar(_) => std::slice::from_ref(self),
            Value::Aggregate(members) => members,
        }
    }

    /// Whether `test` holds for one of the scalars in this.
    pub(crate) fn any(&self, test: &impl Fn(Scalar) -> bool) -> bool {
        match self {
            Value::Scalar(scalar) => test(*scalar),
            _ => self.members().iter().any(|member| member.any(test)),
        }
    }

    pub(crate) fn map(&self, change: &impl Fn(Scalar) -> Scalar) -> Value {
        match self {
            Value::Void => Value::Void,
            Value::Scalar(scalar) => change(*scalar).into(),
            Value::Aggregate(members) => {
                Value::Aggregate(members.iter().map(|member| member.map(change)).collect())
            }
        }
    }
}

/// The width of an integer, a float or a pointer, or of a vector's lanes.
#[inline]
pub(crate) fn scalar_width(target: &Target, ty: &Type) -> Result<u32> {
    match target.bits(&ty.scalar()) {
        Some(width) if width <= Int::MAX_WIDTH.into() => Ok(width as u32),
        _ => unsupported(format!("a value of type {ty}")),
    }
}

impl From<Scalar> for Value {
    #[inline]
    fn from(scalar: Scalar) -> Value {
        Value::Scalar(scalar)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Void => out.write_str("void"),
            Value::Scalar(scalar) if scalar.is_poison() => out.write_str("poison"),
            Value::Scalar(scalar) if scalar.undef.is_all_ones() => out.write_str("undef"),
            Value::Scalar(scalar) if scalar.has_undef() => {
                write!(out, "{} with undef bits {:#x}", scalar.bits, scalar.undef.unsigned())
            }
            Value::Scalar(scalar) => scalar.bits.fmt(out),
            Value::Aggregate(members) => {
                let members: Vec<String> = members.iter().map(Value::to_string).collect();
                write!(out, "{{{}}}", members.join(", "))
            }
        }
    }
}
