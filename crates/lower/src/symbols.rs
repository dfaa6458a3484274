//! What users of a function or a global need to know of it.

use std::sync::Arc;

use chrec_ir::{
    AttributeFlags, Attributes, Detail, FunctionFlags, Global, Linkage, Payload, RuntimeFunction,
    SharedDetail, Signature, SizedType,
};
use chrec_syntax::{ItemKind, Node, SyntaxKind, parse, parse_header, parse_variable};
use salsa::{Accumulator, Database};

use crate::attributes::after_type;
use crate::built::Binder;
use crate::item::well_formed;
use crate::linking::{HeaderPart, Placement};
use crate::lowerer::{Failed, Lowered, Lowerer, with_canonical_name};
use crate::module::{Name, named_item};
use crate::{Extent, Item, Module, Read, Source};

/// The detail of a global's address, or `None` if nothing has this name.
///
/// Nothing is assumed of an item with errors, so that its users stay usable.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn symbol<'db>(db: &'db dyn Database, name: Name<'db>) -> Option<SharedDetail> {
    let mut lowerer = Lowerer::new(db, name.module(db));
    let detail = match named_item(db, name) {
        // An intrinsic needs no declaration.
        None if name.text(db).starts_with("@llvm.") => None,
        None if RuntimeFunction::from_keyword(name.text(db)).is_some() => None,
        None => return None,
        Some(item) if let Source::Built(built) = item.source(db) => {
            Binder::new(db, name.module(db), built).address()
        }
        Some(item) if item.kind(db) == ItemKind::Variable => {
            let tree = parse_variable(item.text(db));
            well_formed(&tree, SyntaxKind::Variable)
                .and_then(|node| lowerer.variable_address(node).ok())
        }
        Some(item) => {
            let tree = parse_header(item.text(db));
            well_formed(&tree, SyntaxKind::Header)
                .and_then(|node| lowerer.function_address(node).ok())
        }
    };
    Some(detail.unwrap_or_default().into())
}

/// What a body that names this global knows of it from its own text. `None` if nothing has the name.
pub fn symbol_detail<'db>(
    db: &'db dyn Database,
    module: Module,
    name: &str,
) -> Option<&'db SharedDetail> {
    symbol(db, Name::new(db, module, name))
}

/// The header of the function of this name, as its callers see it.
pub fn declared_signature<'db>(
    db: &'db dyn Database,
    module: crate::Module,
    name: &str,
) -> Option<&'db Signature> {
    match &symbol(db, Name::new(db, module, name))?.payload {
        Payload::Global(global) => global.signature.as_deref(),
        _ => None,
    }
}

/// A weak symbol may be missing, and an absolute one is any number that the linker is told.
fn has_special_address(node: Node<'_>) -> bool {
    let special = [Linkage::ExternWeak.keyword(), "!absolute_symbol"];
    node.children().any(|part| special.contains(&part.word(0)))
}

/// What a call must be taken to have besides what is `declared`, if its callee is `@llvm.` and then
/// `name`, and is not in the table of intrinsics.
pub(crate) fn undeclared_flags(name: &str, declared: Option<&Signature>) -> FunctionFlags {
    builtin_flags(name, declared)
        - declared.map_or(FunctionFlags::empty(), |own| own.function.flags)
}

/// LLVM knows these whatever the declaration says.
fn builtin_flags(name: &str, declared: Option<&Signature>) -> FunctionFlags {
    let stem = name.split('.').next().unwrap_or(name);
    let is_bare = declared.is_none_or(|declared| declared.function.flags.is_empty());
    // Inlining makes an `invoke` of what may unwind, and LLVM takes that of few intrinsics.
    let calls_out = [
        "experimental.patchpoint",
        "experimental.gc.statepoint",
        "experimental.deoptimize",
        "wasm.throw",
        "wasm.rethrow",
    ];
    let may_unwind =
        matches!(stem, "coro" | "seh") || calls_out.iter().any(|start| name.starts_with(start));
    let unwinding = if may_unwind { FunctionFlags::empty() } else { FunctionFlags::NO_UNWIND };
    unwinding
        | match stem {
            "localescape" | "coro" | "call" | "loop" | "set" | "start" | "test" => {
                FunctionFlags::NO_DUPLICATE
            }
            // It verifies only if it takes an `inreg` parameter of the function that it is in.
            _ if name == "amdgcn.init.exec.from.input" => {
                FunctionFlags::NO_DUPLICATE | FunctionFlags::CONVERGENT
            }
            "amdgcn" | "r600" | "nvvm" | "dx" | "spv" if is_bare => FunctionFlags::CONVERGENT,
            _ if name.starts_with("experimental.convergence") => FunctionFlags::CONVERGENT,
            // It leaves the frame that it is in.
            _ if name.starts_with("eh.return") => FunctionFlags::NO_DUPLICATE,
            _ if name == "eh.sjlj.setjmp" => FunctionFlags::RETURNS_TWICE,
            _ if name == "eh.sjlj.longjmp" => FunctionFlags::LOADS_FRAME_POINTER,
            "frameaddress" | "read_register" | "read_volatile_register" | "write_register" => {
                FunctionFlags::NAMES_FRAME_POINTER
            }
            _ => FunctionFlags::empty(),
        }
}

impl<'t> Lowerer<'_, 't> {
    pub(crate) fn signature(&mut self, header: Node<'t>) -> Lowered<Signature> {
        let leading = self.leading(header)?;
        let (mut parameter_types, mut parameters) = (Vec::new(), Vec::new());
        for parameter in header.children_of(SyntaxKind::Parameter) {
            let ty = self.ty(parameter.child(SyntaxKind::Type).ok_or(Failed)?)?;
            if !ty.is_first_class() {
                return self.error(parameter, format!("a parameter cannot be of type {ty}"));
            }
            parameter_types.push(ty);
            parameters.push(self.value_attributes(parameter)?);
        }
        let is_own = |node: &Node<'_>| HeaderPart::of(node.word(0)) == HeaderPart::Attributes;
        Ok(Signature {
            convention: leading.convention,
            result_type: self.ty(header.child(SyntaxKind::Type).ok_or(Failed)?)?,
            result: leading.result,
            parameter_types,
            parameters,
            is_variadic: header.own_tokens().any(|token| token.kind == SyntaxKind::Ellipsis),
            function: self.function_attributes(after_type(header).filter(is_own)),
        })
    }

    fn function_address(&mut self, header: Node<'t>) -> Lowered<Detail> {
        Ok(function_address(self.signature(header)?, has_special_address(header)))
    }

    fn variable_address(&mut self, variable: Node<'t>) -> Lowered<Detail> {
        let has =
            |keyword: &str| variable.own_tokens().any(|token| variable.text_of(token) == keyword);
        // An alias may point into any other object.
        let object = if has("alias") || has("ifunc") || has_special_address(variable) {
            None
        } else {
            Some(self.layout().sized(self.ty(variable.child(SyntaxKind::Type).ok_or(Failed)?)?))
        };
        Ok(variable_address(&Placement::of(Some(variable), "@"), object, has("constant")))
    }
}

/// The detail of a function's address.
pub(crate) fn function_address(mut signature: Signature, may_be_null: bool) -> Detail {
    // Callers have no use for the others, and must not be read again when one changes.
    let unknown = signature.function.unknown().iter();
    let kept: Vec<_> = unknown.filter(|text| text.contains("alloc")).cloned().collect();
    signature.function.unknown = (!kept.is_empty()).then(|| kept.into());

    let mut attributes = Attributes::NONE;
    attributes.flags.set(AttributeFlags::NONNULL, !may_be_null);
    let global = Global { signature: Some(Arc::new(signature)), ..Global::default() };
    Detail { payload: Payload::Global(global), attributes, ..Detail::default() }
}

/// The detail of a variable's address. `object` is its type, if it is sure to be an object of its own.
pub(crate) fn variable_address(
    placement: &Placement,
    object: Option<SizedType>,
    is_constant: bool,
) -> Detail {
    let mut detail = Detail::default();
    if placement.is_thread_local {
        detail.payload = Payload::Global(Global { is_thread_local: true, ..Global::default() });
    }
    let Some(sized) = object else { return detail };
    let address = &mut detail.attributes;
    address.flags = AttributeFlags::NOALIAS | AttributeFlags::NONNULL;
    address.flags.set(AttributeFlags::READONLY, is_constant);
    address.align = placement.align.map(|bytes| bytes.trailing_zeros() as u8);
    address.set_dereferenceable(sized.certain_size().unwrap_or(0));
    detail
}

/// The blocks of this function that some `blockaddress` names, each with its `%`.
#[salsa::tracked(returns(deref))]
pub(crate) fn address_taken<'db>(db: &'db dyn Database, function: Name<'db>) -> Vec<String> {
    Read { name: function.text(db).into(), extent: Extent::Uses }.accumulate(db);
    let all =
        function.module(db).address_users(db).iter().flat_map(|&item| block_addresses(db, item));
    all.filter(|(owner, _)| owner == function.text(db)).map(|(_, block)| block.clone()).collect()
}

#[salsa::tracked(returns(deref))]
fn block_addresses(db: &dyn Database, item: Item) -> Vec<(String, String)> {
    block_addresses_in(item.text(db))
}

/// The function and the block of each `blockaddress` in an item's text.
pub(crate) fn block_addresses_in(text: &str) -> Vec<(String, String)> {
    let tree = parse(text);
    let is_address = |node: &Node<'_>| node.word(0) == "blockaddress" && node.tokens().len() == 6;
    let name = |node: Node<'_>, position| with_canonical_name(node.word(position)).into_owned();
    tree.root()
        .descendants()
        .filter(is_address)
        .map(|node| (name(node, 2), name(node, 4)))
        .collect()
}
