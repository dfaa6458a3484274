//! The types of a function, as its definition or a call states them.

use std::fmt;

use chrec_ir::{Body, SizedType, Type, Value};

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) result: Type,
    /// Whether more arguments may follow. A call lists all of its arguments instead.
    pub(crate) variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub(crate) ty: Type,
    pub(crate) by_value: Option<SizedType>,
    /// The stated alignment of a `byval` argument that the callee does not name, and so finds by
    /// rounding an address up.
    pub(crate) variadic_align: Option<u64>,
}

impl Signature {
    /// A signature with no `byval` parameters.
    pub fn new(parameters: impl IntoIterator<Item = Type>, result: Type) -> Signature {
        let parameters = parameters
            .into_iter()
            .map(|ty| Parameter { ty, by_value: None, variadic_align: None })
            .collect();
        Signature { parameters, result, variadic: false }
    }

    pub(crate) fn of_body(body: &Body) -> Signature {
        let parameter = |data: Value<'_>| Parameter {
            ty: data.ty.clone(),
            by_value: data.attributes().by_value().cloned(),
            variadic_align: None,
        };
        Signature {
            parameters: body.parameters().map(|value| parameter(body.get(value))).collect(),
            result: body.header().result.clone(),
            variadic: body.header().is_variadic,
        }
    }

    pub(crate) fn of_call(call: Value<'_>) -> Signature {
        let named = call.call().and_then(|call| call.fixed_arguments).unwrap_or(u32::MAX) as usize;
        let parameter = |(position, &argument)| {
            let align = call.argument_attributes(position).find_map(|attributes| attributes.align);
            Parameter {
                ty: call.values().ty(argument).clone(),
                by_value: call.copied_argument(position).cloned(),
                variadic_align: align.filter(|_| position >= named).map(|log| 1 << log),
            }
        };
        let parameters = call.arguments().iter().enumerate().map(parameter).collect();
        Signature { parameters, result: call.ty.clone(), variadic: false }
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
        let size = |parameter: &Parameter| parameter.by_value.as_ref().map(SizedType::size);
        let (named, given) = (self.parameters.len(), call.parameters.len());
        let mut pairs = self.parameters.iter().zip(&call.parameters);
        (given == named || self.variadic && given > named)
            && pairs.all(|(own, other)| own.ty == other.ty && size(own) == size(other))
            && self.result == call.result
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters =
            self.parameters.iter().map(|Parameter { ty, by_value, .. }| match by_value {
                Some(stored) => format!("{ty} byval({})", stored.ty()),
                None => ty.to_string(),
            });
        let parameters: Vec<_> =
            parameters.chain(self.variadic.then(|| "...".to_owned())).collect();
        write!(out, "{} ({})", self.result, parameters.join(", "))
    }
}
