//! Calls: what the call site says, and what the callee's declaration adds.

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{
    AttributeFlags, Attributes, FunctionAttributes, FunctionFlags, LibraryFunction, Op, Signature,
    SizedType, Value, ValueId,
};

/// What a call site says, besides the attributes of its result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    /// How the arguments travel.
    pub convention: Convention,
    /// `tail`, `musttail` or `notail`.
    pub tail: Option<TailKind>,
    /// The attributes of each argument. There is one for each, so this also counts them.
    pub arguments: SmallVec<[Attributes; 3]>,
    /// For a variadic callee, how many of the arguments it names.
    pub fixed_arguments: Option<u32>,
    /// Whether the arguments end in `...`, which hands on the caller's own unnamed ones.
    pub forwards_variadic: bool,
    /// The attributes of the call as a whole.
    pub function: FunctionAttributes,
    /// Its operand bundles. Their operands follow the arguments, in this order.
    pub bundles: Vec<Bundle>,
    /// The address space of the callee, if that is stated.
    pub address_space: Option<u32>,
}

impl Call {
    /// A call of C's convention, with this many arguments and no attributes.
    pub fn plain(arguments: usize) -> Call {
        Call { arguments: smallvec::smallvec![Attributes::NONE; arguments], ..Call::default() }
    }
}

/// An operand bundle, such as `"deopt"(i32 0)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Its tag, with the quotes.
    pub tag: SmolStr,
    /// How many operands it has.
    pub length: u32,
}

crate::keywords::keywords! {
    /// What a call says of the caller's frame.
    TailKind { Tail "tail", Must "musttail", Never "notail", }
}

/// A calling convention.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Convention {
    /// `ccc`, which need not be written.
    #[default]
    C,
    /// `fastcc`
    Fast,
    /// `coldcc`
    Cold,
    /// `tailcc`
    Tail,
    /// `win64cc`
    Windows,
    /// Any other, as it is written.
    Other(SmolStr),
}

impl Convention {
    /// The convention that `text` names.
    pub fn from_keyword(text: &str) -> Convention {
        match text {
            "ccc" | "cc0" | "cc 0" => Convention::C,
            "fastcc" | "cc8" | "cc 8" => Convention::Fast,
            "coldcc" | "cc9" | "cc 9" => Convention::Cold,
            "tailcc" | "cc18" | "cc 18" => Convention::Tail,
            "win64cc" | "cc79" | "cc 79" => Convention::Windows,
            _ => Convention::Other(text.into()),
        }
    }

    /// How LLVM spells it.
    pub fn keyword(&self) -> &str {
        match self {
            Convention::C => "ccc",
            Convention::Fast => "fastcc",
            Convention::Cold => "coldcc",
            Convention::Tail => "tailcc",
            Convention::Windows => "win64cc",
            Convention::Other(text) => text,
        }
    }
}

/// Inline assembly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assembly {
    /// Whether `sideeffect` is among its keywords.
    pub has_side_effects: bool,
    /// The words between `asm` and the code, each followed by a space.
    pub keywords: SmolStr,
    /// The code, with its quotes and escapes.
    pub code: SmolStr,
    /// The constraints, with their quotes.
    pub constraints: SmolStr,
}

impl<'a> Value<'a> {
    /// The function that a call calls. An intrinsic of the table has none.
    #[inline]
    pub fn callee(&self) -> Option<ValueId> {
        if self.op.has_callee() { Some(self.values().resolve(self.operands[0])) } else { None }
    }

    /// The arguments of a call or an intrinsic; none for any other value.
    #[inline]
    pub fn arguments(&self) -> &'a [ValueId] {
        let after_callee = match self.op {
            Op::Intrinsic(_) => self.operands,
            op if op.has_callee() => &self.operands[1..],
            _ => return &[],
        };
        self.call().map_or(after_callee, |call| &after_callee[..call.arguments.len()])
    }

    /// What the declaration of a direct call's callee says.
    #[inline]
    pub fn callee_signature(&self) -> Option<&'a Signature> {
        self.values().get(self.callee()?).signature()
    }

    /// The inline assembly that a call runs.
    #[inline]
    pub fn callee_assembly(&self) -> Option<&'a Assembly> {
        self.values().get(self.callee()?).assembly()
    }

    /// The attributes that the call site and the callee's declaration each give an argument.
    #[inline]
    pub fn argument_attributes(&self, position: usize) -> impl Iterator<Item = &'a Attributes> {
        let own = self.call().and_then(|call| call.arguments.get(position));
        let declared = self.callee_signature().and_then(|callee| callee.parameters.get(position));
        own.into_iter().chain(declared)
    }

    /// Whether an argument has this attribute, from the call, the callee or the intrinsics' table.
    #[inline]
    pub fn argument_has(&self, position: usize, flag: AttributeFlags) -> bool {
        self.op.intrinsic().is_some_and(|own| own.argument_flags(position).contains(flag))
            || self.argument_attributes(position).any(|attributes| attributes.has(flag))
    }

    /// The type that is copied for an argument that is passed `byval`.
    pub fn copied_argument(&self, position: usize) -> Option<&'a SizedType> {
        self.argument_attributes(position).find_map(Attributes::by_value)
    }

    /// Which of the library's functions it calls, if it may be taken to do what that does.
    pub fn library_function(&self) -> Option<LibraryFunction> {
        let callee = self.values().get(self.callee()?);
        let (function, declared, call) =
            (callee.global()?.library?, callee.signature()?, self.call()?);
        let is_built_in =
            call.function.has(FunctionFlags::BUILTIN) || !self.call_has(FunctionFlags::NO_BUILTIN);
        (is_built_in && self.fits(declared) && call.bundles.is_empty() && !self.is_must_tail())
            .then_some(function)
    }

    /// Whether a call has the convention and the types that `callee` is defined with.
    pub fn fits(&self, callee: &Signature) -> bool {
        let Some(call) = self.call() else { return false };
        let fixed = call.fixed_arguments.map_or(call.arguments.len(), |fixed| fixed as usize);
        (&call.convention, self.ty, call.fixed_arguments.is_some())
            == (&callee.convention, &callee.result_type, callee.is_variadic)
            && self.arguments()[..fixed]
                .iter()
                .map(|&argument| self.values().ty(argument))
                .eq(&callee.parameter_types)
    }

    /// Whether this is a `musttail` call.
    pub fn is_must_tail(&self) -> bool {
        self.call().is_some_and(|call| call.tail == Some(TailKind::Must))
    }
}
