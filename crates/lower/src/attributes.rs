//! Reads attributes: those of a value, and those of a function or a call as a whole.

use std::sync::Arc;

use chrec_ir::{
    AttributeFlags, Attributes, Convention, Effects, FunctionAttributes, FunctionFlags, Int,
    Pointee,
};
use chrec_syntax::{Node, SyntaxKind, is_calling_convention, parse};
use salsa::Database;
use smol_str::SmolStr;

use crate::item::well_formed;
use crate::linking::HeaderPart;
use crate::lowerer::{Lowered, Lowerer, spelled};
use crate::module::{Name, named_item};
use crate::numbers::integer;

/// What stands before the type in a header or a call.
#[derive(Default)]
pub(crate) struct Leading {
    pub(crate) convention: Convention,
    pub(crate) result: Attributes,
    pub(crate) address_space: Option<u32>,
}

/// LLVM takes a group that nothing defines to be empty.
#[salsa::tracked]
fn attribute_group<'db>(db: &'db dyn Database, name: Name<'db>) -> FunctionAttributes {
    let tree = parse(named_item(db, name).map_or("", |item| item.text(db)));
    let group = well_formed(&tree, SyntaxKind::AttributeGroup);
    let own =
        group.into_iter().flat_map(Node::children).filter(|node| !node.word(0).starts_with('#'));
    Lowerer::new(db, name.module(db)).function_attributes(own)
}

/// The attributes among the children of a header or a call that come before its type.
pub(crate) fn before_type(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().take_while(|part| part.kind() != SyntaxKind::Type).filter(is_attribute)
}

/// Those that come after it.
pub(crate) fn after_type(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.children().skip_while(|part| part.kind() != SyntaxKind::Type).filter(is_attribute)
}

fn is_attribute(node: &Node<'_>) -> bool {
    node.kind() == SyntaxKind::Attribute
}

impl<'t> Lowerer<'_, 't> {
    pub(crate) fn leading(&mut self, header_or_call: Node<'t>) -> Lowered<Leading> {
        let mut leading = Leading::default();
        for node in before_type(header_or_call) {
            match node.word(0) {
                "noundef" => leading.result.flags |= AttributeFlags::NOUNDEF,
                "addrspace" => leading.address_space = Some(self.number(node, 2)?),
                word if is_calling_convention(word) => {
                    leading.convention = Convention::from_keyword(&spelled(node));
                }
                word if HeaderPart::of(word) == HeaderPart::Linkage => {}
                _ => self.value_attribute(node, &mut leading.result)?,
            }
        }
        Ok(leading)
    }

    /// The attributes of a parameter or an argument.
    #[inline]
    pub(crate) fn value_attributes(&mut self, holder: Node<'t>) -> Lowered<Attributes> {
        let mut attributes = Attributes::NONE;
        for node in holder.children().filter(is_attribute) {
            self.value_attribute(node, &mut attributes)?;
        }
        Ok(attributes)
    }

    fn value_attribute(&mut self, node: Node<'t>, into: &mut Attributes) -> Lowered<()> {
        let word = node.word(0);
        if let Some(flags) = AttributeFlags::from_keyword(word) {
            into.flags |= flags;
            return Ok(());
        }
        if let Some(kind) = Pointee::from_keyword(word) {
            let Some(ty) = node.child(SyntaxKind::Type) else {
                return self.error(node, format!("`{word}` needs a type"));
            };
            into.set_pointee(kind, self.layout().sized(self.ty(ty)?));
            return Ok(());
        }
        match word {
            "align" => into.align = Some(self.alignment(node)?),
            "dereferenceable" => into.set_dereferenceable(self.number(node, 2)?),
            "captures" if (node.word(2), node.word(3)) == ("none", ")") => {
                into.flags |= AttributeFlags::NOCAPTURE;
            }
            "captures" if !node.text().contains("provenance") => {
                into.flags |= AttributeFlags::UNRETAINED;
                into.add_unknown(spelled(node).into());
            }
            "nocapture" => {
                into.flags |= AttributeFlags::NOCAPTURE;
                into.add_unknown(word.into());
            }
            "range" if range(node).is_some() => into.set_range(range(node)),
            _ => into.add_unknown(spelled(node).into()),
        }
        Ok(())
    }

    /// The meaning of these attributes of a function or a call, with their groups expanded.
    pub(crate) fn function_attributes(
        &mut self,
        nodes: impl Iterator<Item = Node<'t>>,
    ) -> FunctionAttributes {
        let mut attributes = FunctionAttributes::NONE;
        for node in nodes {
            let word = node.word(0);
            if word.starts_with('#') {
                attributes.merge(self.group(word));
            } else if let Some(flag) = FunctionFlags::from_keyword(word) {
                attributes.flags |= flag;
            } else if let Some(allowed) = allowed_accesses(node) {
                attributes.memory &= allowed;
            } else {
                Arc::make_mut(attributes.unknown.get_or_insert_default()).push(outside_group(node));
            }
        }
        attributes
    }

    fn group(&mut self, name: &'t str) -> &FunctionAttributes {
        let (db, module) = (self.db, self.module);
        self.groups.entry(name).or_insert_with(|| attribute_group(db, Name::new(db, module, name)))
    }

    /// The logarithm of `align 8`, `align(8)` or `align=8`.
    pub(crate) fn alignment(&mut self, node: Node<'t>) -> Lowered<u8> {
        let bytes: u64 = self.number(node, if node.tokens().len() == 2 { 1 } else { 2 })?;
        if bytes.is_power_of_two() && bytes <= 1 << 32 {
            return Ok(bytes.trailing_zeros() as u8);
        }
        self.error(node, "an alignment must be a power of two, and at most 2^32")
    }
}

/// The first and the last value of `range(i32 0, 10)`.
fn range(node: Node<'_>) -> Option<(Int, Int)> {
    let width = node.word(2).get(1..)?.parse().ok().filter(|&width| width > 0)?;
    Some((integer(node.word(3), width)?, integer(node.word(5), width)? - Int::one(width)))
}

/// How an attribute is written in a header or a call. Two are written otherwise in a group.
fn outside_group(node: Node<'_>) -> SmolStr {
    match (node.word(0), node.word(1)) {
        ("align", "=") => format!("align {}", node.word(2)).into(),
        ("alignstack", "=") => format!("alignstack({})", node.word(2)).into(),
        _ => spelled(node).into(),
    }
}

/// What `memory(…)`, or one of the attributes that came before it, allows.
fn allowed_accesses(node: Node<'_>) -> Option<Effects> {
    Some(match node.word(0) {
        "memory" => memory_effects(node),
        "readnone" => Effects::empty(),
        "readonly" => Effects::READS,
        "writeonly" => Effects::WRITES,
        "argmemonly" => Effects::ARGUMENT_MEMORY,
        "inaccessiblememonly" => Effects::INACCESSIBLE_MEMORY,
        "inaccessiblemem_or_argmemonly" => Effects::ARGUMENT_MEMORY | Effects::INACCESSIBLE_MEMORY,
        _ => return None,
    })
}

/// What `memory(read, argmem: readwrite)` allows. The access without a location comes first.
fn memory_effects(node: Node<'_>) -> Effects {
    let mut effects = Effects::empty();
    let mut location = "";
    for token in &node.tokens()[1..] {
        let access = match node.text_of(*token) {
            "none" => Effects::empty(),
            "read" => Effects::READS,
            "write" => Effects::WRITES,
            "readwrite" => Effects::MEMORY,
            "(" | ")" | ":" | "," => continue,
            word => {
                location = word.trim_end_matches(':');
                continue;
            }
        };
        let only = |place: Effects| (effects - place) | (access & place);
        effects = match std::mem::take(&mut location) {
            "" => effects | access,
            "argmem" => only(Effects::ARGUMENT_MEMORY),
            "inaccessiblemem" => only(Effects::INACCESSIBLE_MEMORY),
            // A pointer can reach `errno`, so the model counts it among all other memory.
            "errnomem" => effects | (access & Effects::OTHER_MEMORY),
            _ => effects | access,
        };
    }
    effects
}
