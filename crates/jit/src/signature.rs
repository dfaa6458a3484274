//! The types of a function, as its definition or a call states them.

use std::fmt;

use chrec_ir::{Attributes, Body, Convention, Shape, SizedType, Type, Value};

use crate::host::abi::HAS_RESULT_REGISTER;

/// The types that a function takes and gives.
///
/// ```
/// use chrec::jit::{Signature, Type};
///
/// let mut jit = chrec::jit::Jit::new("define void @f(i8 %x, ...) { ret void }");
/// let f = jit.signature("f")?;
/// assert_eq!((f.parameters().len(), f.result()), (1, &Type::Void));
/// assert!(f.accepts(&Signature::new([Type::Int(8), Type::Int(32)], Type::Void)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub(crate) abi: Abi,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) result: Type,
    /// Whether more arguments may follow. A call lists all of its arguments instead.
    pub(crate) variadic: bool,
}

/// The calling conventions that the JIT tells apart. It compiles all others as C's, which is right
/// as long as no native code takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Abi {
    C,
    /// As C's, but every call leaves room on the stack for the arguments of tail calls.
    Tail,
    Windows,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Parameter {
    pub(crate) ty: Type,
    /// The type that is copied, and the alignment of the copy.
    pub(crate) by_value: Option<(SizedType, u64)>,
    /// Whether it is `sret`, on a processor that has a register for that.
    pub(crate) is_result_address: bool,
}

impl Abi {
    pub(crate) fn of(convention: &Convention) -> Abi {
        match convention {
            Convention::Tail => Abi::Tail,
            Convention::Other(name) if name == "swifttailcc" => Abi::Tail,
            Convention::Windows => Abi::Windows,
            Convention::C | Convention::Fast | Convention::Cold | Convention::Other(_) => Abi::C,
        }
    }
}

impl Parameter {
    /// The first of `attributes` that states something counts.
    fn new<'a>(ty: &Type, attributes: impl IntoIterator<Item = &'a Attributes>) -> Parameter {
        let (mut copied, mut align, mut is_result_address) = (None, None, false);
        for attributes in attributes {
            is_result_address |= HAS_RESULT_REGISTER && attributes.is_struct_result();
            (copied, align) = (copied.or(attributes.by_value()), align.or(attributes.align));
        }
        let with_align = |copied: &SizedType| {
            (copied.clone(), align.map(|log| 1 << log).or(copied.align()).unwrap_or(1))
        };
        Parameter { ty: ty.clone(), by_value: copied.map(with_align), is_result_address }
    }

    fn is_like(&self, other: &Parameter) -> bool {
        // A copy on the stack is aligned to a word in any case.
        let room =
            |own: &Parameter| own.by_value.as_ref().map(|(ty, align)| (ty.size(), *align.max(&8)));
        are_alike(&self.ty, &other.ty)
            && room(self) == room(other)
            && self.is_result_address == other.is_result_address
    }
}

/// Whether values of the two types travel in the same way. A struct's name has no bearing on that.
fn are_alike(one: &Type, other: &Type) -> bool {
    let is_flat_struct = |ty: &Type| matches!(ty.shape(), Some(Shape::Struct { fields, .. }) if fields.iter().all(Type::is_scalar));
    one == other
        || one.is_pointer() && other.is_pointer()
        || is_flat_struct(one) && one.shape() == other.shape()
}

impl Signature {
    /// A signature with no `byval` parameters.
    pub fn new(parameters: impl IntoIterator<Item = Type>, result: Type) -> Signature {
        let parameters = parameters.into_iter().map(|ty| Parameter::new(&ty, [])).collect();
        Signature { abi: Abi::C, parameters, result, variadic: false }
    }

    pub(crate) fn of_body(body: &Body) -> Signature {
        let parameter = |value| Parameter::new(body.ty(value), [body.get(value).attributes()]);
        let header = body.header();
        Signature {
            abi: Abi::of(&header.convention),
            parameters: body.parameters().map(parameter).collect(),
            result: header.result.clone(),
            variadic: header.is_variadic,
        }
    }

    pub(crate) fn of_declaration(declared: &chrec_ir::Signature) -> Signature {
        let parameters = declared.parameter_types.iter().zip(&declared.parameters);
        Signature {
            abi: Abi::of(&declared.convention),
            parameters: parameters
                .map(|(ty, attributes)| Parameter::new(ty, [attributes]))
                .collect(),
            result: declared.result_type.clone(),
            variadic: declared.is_variadic,
        }
    }

    pub(crate) fn of_call(call: Value<'_>) -> Signature {
        let parameter = |(position, &argument)| {
            Parameter::new(call.values().ty(argument), call.argument_attributes(position))
        };
        Signature {
            abi: call.call().map_or(Abi::C, |call| Abi::of(&call.convention)),
            parameters: call.arguments().iter().enumerate().map(parameter).collect(),
            result: call.ty.clone(),
            variadic: false,
        }
    }

    /// This signature of a call from Rust, which suits `tailcc` as well as C's convention, for
    /// `callee`.
    pub(crate) fn for_callee(self, callee: &Signature) -> Signature {
        Signature { abi: if callee.abi == Abi::Tail { Abi::Tail } else { Abi::C }, ..self }
    }

    /// Whether a call passes the address of some room for the result in a register of its own.
    pub(crate) fn has_result_address(&self) -> bool {
        self.parameters.iter().any(|own| own.is_result_address)
            || HAS_RESULT_REGISTER && crate::translate::returns_in_memory(self)
    }

    /// The types of the named parameters.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = &Type> {
        self.parameters.iter().map(|parameter| &parameter.ty)
    }

    /// The type of the result.
    pub fn result(&self) -> &Type {
        &self.result
    }

    /// Whether a function of this signature can be called as `call` says.
    pub fn accepts(&self, call: &Signature) -> bool {
        let (named, given) = (self.parameters.len(), call.parameters.len());
        let mut pairs = self.parameters.iter().zip(&call.parameters);
        (self.abi == call.abi || (self.abi, call.abi) == (Abi::C, Abi::Tail))
            && (given == named || self.variadic && given > named)
            && pairs.all(|(own, other)| own.is_like(other))
            && are_alike(&self.result, &call.result)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters =
            self.parameters.iter().map(|Parameter { ty, by_value, is_result_address }| {
                match by_value {
                    None if *is_result_address => format!("{ty} sret"),
                    Some((copied, align)) => format!("{ty} byval({}) align {align}", copied.ty()),
                    None => ty.to_string(),
                }
            });
        let parameters: Vec<_> =
            parameters.chain(self.variadic.then(|| "...".to_owned())).collect();
        let convention = match self.abi {
            Abi::C => "",
            Abi::Tail => "tailcc ",
            Abi::Windows => "win64cc ",
        };
        write!(out, "{convention}{} ({})", self.result, parameters.join(", "))
    }
}
