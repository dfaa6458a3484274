//! What users of a function or a global need to know of it.

use chrec_ir::{Effects, Flags, Intrinsic};
use chrec_syntax::{ItemKind, Node, SyntaxKind, parse, parse_header};
use salsa::Database;

use crate::Item;
use crate::attributes::Attributes;
use crate::item::well_formed;
use crate::lowerer::{Lowered, Lowerer, with_canonical_name};
use crate::module::{Name, named_item};

/// A global name, as far as it bears on the code that uses it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    /// What is known of its address.
    pub(crate) address: Attributes,
    pub(crate) signature: Signature,
    pub(crate) intrinsic: Option<Intrinsic>,
}

/// The attributes in a function's header.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub(crate) result: Attributes,
    pub(crate) function: Attributes,
    pub(crate) parameters: Vec<Attributes>,
}

/// Nothing is assumed of an item with errors, so that its users stay usable.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn symbol<'db>(db: &'db dyn Database, name: Name<'db>) -> Option<Symbol> {
    let bare = &name.text(db)[1..];
    let signature =
        Signature { result: Attributes::NONE, function: Attributes::NONE, parameters: vec![] };
    let mut symbol =
        Symbol { address: Attributes::NONE, signature, intrinsic: Intrinsic::from_name(bare) };
    let builtin = bare.strip_prefix("llvm.");
    match named_item(db, name) {
        // An intrinsic needs no declaration.
        None => _ = builtin?,
        Some(item) if item.kind(db) == ItemKind::Variable => {
            let tree = parse(item.text(db));
            let mut lowerer = Lowerer::new(db, name.module(db));
            let address = well_formed(&tree, SyntaxKind::Variable)
                .and_then(|node| lowerer.address(node).ok());
            symbol.address = address.unwrap_or(Attributes::NONE);
        }
        Some(item) => {
            let tree = parse_header(item.text(db));
            if let Some(header) = tree.root().child(SyntaxKind::Header)
                && header.child(SyntaxKind::Type).is_some()
                && tree.errors.is_empty()
                && let Ok(signature) = Lowerer::new(db, name.module(db)).signature(header)
            {
                symbol.signature = signature;
                symbol.address.flags.set(Flags::NONNULL, !has_special_address(header));
            }
        }
    }
    if let Some(builtin) = builtin {
        add_builtin_effects(builtin, symbol.intrinsic, &mut symbol.signature.function);
    }
    Some(symbol)
}

/// A weak symbol may be missing, and an absolute one is any number that the linker is told.
fn has_special_address(node: Node<'_>) -> bool {
    node.children().any(|part| matches!(part.word(0), "extern_weak" | "!absolute_symbol"))
}

/// LLVM gives an intrinsic its attributes whatever the declaration says.
fn add_builtin_effects(name: &str, intrinsic: Option<Intrinsic>, attributes: &mut Attributes) {
    use Intrinsic::*;
    const MATHEMATICS: [&str; 26] = [
        "fabs",
        "sqrt",
        "fma",
        "fmuladd",
        "sin",
        "cos",
        "tan",
        "exp",
        "exp2",
        "log",
        "log2",
        "log10",
        "pow",
        "powi",
        "floor",
        "ceil",
        "trunc",
        "rint",
        "nearbyint",
        "round",
        "roundeven",
        "copysign",
        "minnum",
        "maxnum",
        "minimum",
        "maximum",
    ];
    let stem = name.split('.').next().unwrap_or(name);
    let returns = Effects::MAY_STOP;
    attributes.excluded = match intrinsic {
        Some(intrinsic) if intrinsic.is_arithmetic() => Effects::UNKNOWN,
        Some(Expect | VectorScale | DecrementLoopCounter) => Effects::UNKNOWN,
        Some(Assume | ScopeDeclaration) => returns | Effects::ANY_MEMORY | Effects::ARGUMENT_MEMORY,
        Some(LifetimeStart | LifetimeEnd | MemoryCopy | MemoryMove | MemorySet) => {
            returns | Effects::ANY_MEMORY
        }
        None if MATHEMATICS.contains(&stem) => Effects::UNKNOWN,
        _ => attributes.excluded,
    };
    if intrinsic == Some(DecrementLoopCounter)
        || matches!(stem, "localescape" | "coro" | "call" | "loop" | "set" | "start" | "test")
    {
        attributes.added |= Effects::NO_DUPLICATE;
    }
    if stem == "stackrestore" {
        attributes.added |= Effects::MEMORY | Effects::POPS_STACK;
    }
    let undeclared = attributes.excluded.is_empty();
    if name.starts_with("experimental.convergence")
        || undeclared && matches!(stem, "amdgcn" | "r600" | "nvvm" | "dx" | "spv")
    {
        attributes.added |= Effects::CONVERGENT;
    }
}

impl<'t> Lowerer<'_, 't> {
    pub(crate) fn signature(&mut self, header: Node<'t>) -> Lowered<Signature> {
        let before_type = |node: &Node<'t>| node.kind() != SyntaxKind::Type;
        let parameters = header.children_of(SyntaxKind::Parameter);
        Ok(Signature {
            result: self.attributes(header.children().take_while(before_type))?,
            function: self.attributes(header.children().skip_while(before_type))?,
            parameters: parameters
                .map(|parameter| self.attributes(parameter.children()))
                .collect::<Lowered<_>>()?,
        })
    }

    fn address(&mut self, variable: Node<'t>) -> Lowered<Attributes> {
        let mut address = Attributes::NONE;
        let has =
            |keyword: &str| variable.own_tokens().any(|token| variable.text_of(token) == keyword);
        // An alias may point into any other object.
        if has("alias") || has("ifunc") || has_special_address(variable) {
            return Ok(address);
        }
        let stated = self.attributes(variable.children())?;
        address.flags = Flags::NOALIAS | Flags::NONNULL;
        address.flags.set(Flags::READONLY, has("constant"));
        address.align = stated.align;
        if let Some(ty) = variable.child(SyntaxKind::Type) {
            let stored = self.layout().stored(self.ty(ty)?);
            address.dereferenceable = stored.size().filter(|_| stored.is_certain()).unwrap_or(0);
        }
        Ok(address)
    }
}

/// The blocks of this function that some `blockaddress` names, each with its `%`.
#[salsa::tracked(returns(deref))]
pub(crate) fn address_taken<'db>(db: &'db dyn Database, function: Name<'db>) -> Vec<String> {
    let all =
        function.module(db).address_users(db).iter().flat_map(|&item| block_addresses(db, item));
    all.filter(|(owner, _)| owner == function.text(db)).map(|(_, block)| block.clone()).collect()
}

#[salsa::tracked(returns(deref))]
fn block_addresses(db: &dyn Database, item: Item) -> Vec<(String, String)> {
    let tree = parse(item.text(db));
    let is_address = |node: &Node<'_>| node.word(0) == "blockaddress" && node.tokens().len() == 6;
    let name = |node: Node<'_>, position| with_canonical_name(node.word(position)).into_owned();
    tree.root()
        .descendants()
        .filter(is_address)
        .map(|node| (name(node, 2), name(node, 4)))
        .collect()
}
