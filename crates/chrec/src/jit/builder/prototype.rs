//! What is said of a function apart from its body.

use std::panic::Location;

use chrec_ir::{
    AttributeFlags, Attributes, BuiltContent, Convention, Effects, FunctionAttributes,
    FunctionFlags, Linkage, Signature, Type,
};
use chrec_jit::{ByValue, Fields, Parameters};
use chrec_program::global_name;
use chrec_syntax::is_calling_convention;

use super::mistake::{Checked, Mistake, check_alignment, check_value_type, require};
use super::{Built, Operand};

/// A function's name, types and attributes. It serves to define the function, to declare it and to
/// call it.
///
/// ```
/// # use chrec::jit::*;
/// let first = Prototype::new("first", [Type::POINTER], Type::Int(8))
///     .with_parameter(0, AttributeFlags::NOALIAS | AttributeFlags::READONLY)
///     .with_attributes(FunctionFlags::ALWAYS_INLINE);
/// assert_eq!(first.declaration()?.to_string(), "declare i8 @first(ptr noalias readonly) alwaysinline\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prototype {
    /// With its `@`.
    pub(super) name: String,
    pub(super) linkage: Linkage,
    pub(super) signature: Signature,
    /// The first one. It comes out where the prototype is used.
    pub(super) mistake: Option<Mistake>,
}

/// What a call goes to: a `&Prototype`, or what [`Prototype::at`] gives.
#[derive(Clone, Debug)]
pub struct Callee<'a> {
    pub(super) prototype: &'a Prototype,
    pub(super) address: Operand,
}

impl Prototype {
    /// An external function of C's convention with no attributes.
    #[track_caller]
    pub fn new(name: &str, parameters: impl IntoIterator<Item = Type>, result: Type) -> Prototype {
        let parameter_types: Vec<Type> = parameters.into_iter().collect();
        let signature = Signature {
            convention: Convention::C,
            result_type: result,
            result: Attributes::NONE,
            parameters: vec![Attributes::NONE; parameter_types.len()],
            parameter_types,
            is_variadic: false,
            function: FunctionAttributes::NONE,
        };
        let (name, linkage) = (global_name(name), Linkage::External);
        let has_name = name != "@\"\"" && name != "@";
        Prototype { name, linkage, signature, mistake: None }.edit(|signature| {
            require(has_name, "a function needs a name")?;
            let result = Some(&signature.result_type).filter(|&ty| *ty != Type::Void);
            signature.parameter_types.iter().chain(result).try_for_each(check_value_type)
        })
    }

    /// A function that takes the tuple `P` and gives `R`, as a handle or a host function does.
    #[track_caller]
    pub fn of<P: Parameters, R: ByValue>(name: &str) -> Prototype {
        Prototype::new(name, P::types(), R::Fields::ty())
    }

    /// The same with these attributes on a parameter, such as [`AttributeFlags::NOALIAS`].
    #[track_caller]
    pub fn with_parameter(self, position: usize, attributes: impl Into<Attributes>) -> Prototype {
        self.edit(|signature| {
            require(position < signature.parameters.len(), "there is no such parameter")?;
            signature.parameters[position] = attributes.into();
            check_attributes(&signature.parameter_types[position], &signature.parameters[position])
        })
    }

    /// The same with these attributes on its result.
    #[track_caller]
    pub fn with_result(self, attributes: impl Into<Attributes>) -> Prototype {
        self.edit(|signature| {
            signature.result = attributes.into();
            check_attributes(&signature.result_type, &signature.result)
        })
    }

    /// The same with these attributes too, such as [`FunctionFlags::ALWAYS_INLINE`].
    pub fn with_attributes(mut self, flags: FunctionFlags) -> Prototype {
        self.signature.function.flags |= flags;
        self
    }

    /// The same with the promise to touch no other memory, such as [`Effects::READS_ARGUMENTS`].
    pub fn with_memory(mut self, memory: Effects) -> Prototype {
        self.signature.function.memory = memory & Effects::MEMORY;
        self
    }

    /// The same with another linkage. The JIT inlines a function of [`Linkage::Internal`].
    pub fn with_linkage(self, linkage: Linkage) -> Prototype {
        Prototype { linkage, ..self }
    }

    /// The same with another calling convention.
    #[track_caller]
    pub fn with_convention(self, convention: Convention) -> Prototype {
        self.edit(|signature| {
            let keyword = convention.keyword();
            require(is_convention(keyword), "a convention is one keyword that LLVM has for one")?;
            signature.convention = Convention::from_keyword(keyword);
            Ok(())
        })
    }

    /// The same, taking any further arguments.
    pub fn variadic(mut self) -> Prototype {
        self.signature.is_variadic = true;
        self
    }

    /// The function's address.
    pub fn address(&self) -> Operand {
        Operand::global(&self.name)
    }

    /// A function like this one at another address, for an indirect call.
    pub fn at(&self, address: impl Into<Operand>) -> Callee<'_> {
        Callee { prototype: self, address: address.into() }
    }

    /// The `declare` for a function that the host or a library has.
    #[track_caller]
    pub fn declaration(&self) -> Result<Built, Mistake> {
        let is_external = matches!(self.linkage, Linkage::External | Linkage::ExternWeak);
        let checked = self.clone().edit(|_| require(is_external, "a declaration must be external"));
        let Prototype { name, linkage, signature, mistake } = checked;
        mistake.map_or_else(
            || Ok(Built::new(&name, linkage, BuiltContent::Declaration(signature))),
            Err,
        )
    }

    #[track_caller]
    fn edit(mut self, edit: impl FnOnce(&mut Signature) -> Checked<()>) -> Prototype {
        if let Err(kind) = edit(&mut self.signature) {
            self.mistake.get_or_insert(Mistake { kind, at: Location::caller() });
        }
        self
    }
}

impl<'a> From<&'a Prototype> for Callee<'a> {
    fn from(prototype: &'a Prototype) -> Callee<'a> {
        prototype.at(prototype.address())
    }
}

/// Whether IR text would read `keyword` as a calling convention, and as nothing more.
fn is_convention(keyword: &str) -> bool {
    if let Some(number) = keyword.strip_prefix("cc ") {
        return number.bytes().all(|byte| byte.is_ascii_digit()) && number.parse::<u32>().is_ok();
    }
    let is_word = keyword.starts_with(|own: char| own.is_ascii_alphabetic())
        && keyword.chars().all(|own| own.is_ascii_alphanumeric() || own == '_');
    is_word && keyword != "cc" && is_calling_convention(keyword)
}

fn check_attributes(ty: &Type, attributes: &Attributes) -> Checked<()> {
    use AttributeFlags as Flag;
    let for_integers = Flag::SIGNEXT | Flag::ZEROEXT;
    let for_any = Flag::NOUNDEF | Flag::RETURNED | Flag::IN_REGISTER;
    let needs_pointer = !(for_any | for_integers).contains(attributes.flags)
        || attributes.align.is_some()
        || attributes.pointee().is_some()
        || attributes.dereferenceable() > 0;
    let needs_integer = attributes.flags.intersects(for_integers) || attributes.range().is_some();
    require(!needs_pointer || ty.is_pointer(), "this attribute needs a pointer")?;
    require(!needs_integer || ty.int_width().is_some(), "this attribute needs an integer")?;
    if let Some(logarithm) = attributes.align {
        check_alignment(1_u64.checked_shl(logarithm.into()).unwrap_or(0))?;
    }
    Ok(())
}
