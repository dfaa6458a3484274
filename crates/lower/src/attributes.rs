//! What attributes mean to the optimiser. Those that it does not read pass through as text.

use chrec_ir::{Effects, Flags, FunctionAttributes, Int, Stored, Type, ValueData};
use chrec_syntax::{Node, SyntaxKind, parse};
use salsa::Database;

use crate::item::well_formed;
use crate::lowerer::{Lowered, Lowerer};
use crate::module::{Name, named_item};
use crate::numbers::integer;

/// The meaning of a run of attributes, on a function, a call, a parameter or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Attributes {
    pub(crate) flags: Flags,
    pub(crate) function: FunctionAttributes,
    /// What a call cannot do, and what it does beyond [`Effects::UNKNOWN`].
    pub(crate) excluded: Effects,
    pub(crate) added: Effects,
    pub(crate) align: Option<u8>,
    pub(crate) address_space: Option<u32>,
    pub(crate) dereferenceable: u64,
    pub(crate) range: Option<(Int, Int)>,
    pub(crate) by_value: Option<Stored>,
}

impl Attributes {
    pub(crate) const NONE: Attributes = Attributes {
        flags: Flags::empty(),
        function: FunctionAttributes::empty(),
        excluded: Effects::empty(),
        added: Effects::empty(),
        align: None,
        address_space: None,
        dereferenceable: 0,
        range: None,
        by_value: None,
    };

    /// Adds what `other` promises.
    pub(crate) fn merge(&mut self, other: &Attributes) {
        self.flags |= other.flags;
        self.function |= other.function;
        self.excluded |= other.excluded;
        self.added |= other.added;
        self.align = self.align.max(other.align);
        self.dereferenceable = self.dereferenceable.max(other.dereferenceable);
        self.range = self.range.or(other.range);
        self.by_value = self.by_value.take().or_else(|| other.by_value.clone());
    }

    /// Puts what these say of a value onto it.
    pub(crate) fn apply(&self, data: &mut ValueData) {
        data.flags |= self.flags;
        data.align = self.align.filter(|_| data.ty.is_pointer());
        let range = self.range.filter(|range| data.ty == Type::Int(range.0.width()));
        if range.is_some() || self.dereferenceable > 0 || self.by_value.is_some() {
            data.edit_notes(|notes| {
                (notes.range, notes.dereferenceable) = (range, self.dereferenceable);
                notes.by_value = self.by_value.clone();
            });
        }
    }
}

/// LLVM takes a group that nothing defines to be empty.
#[salsa::tracked]
fn attribute_group<'db>(db: &'db dyn Database, name: Name<'db>) -> Attributes {
    let tree = parse(named_item(db, name).map_or("", |item| item.text(db)));
    let group = well_formed(&tree, SyntaxKind::AttributeGroup);
    let own =
        group.into_iter().flat_map(Node::children).filter(|node| !node.word(0).starts_with('#'));
    Lowerer::new(db, name.module(db)).attributes(own).unwrap_or(Attributes::NONE)
}

impl<'t> Lowerer<'_, 't> {
    /// The meaning of the attributes among `nodes`.
    #[inline]
    pub(crate) fn attributes(
        &mut self,
        nodes: impl Iterator<Item = Node<'t>>,
    ) -> Lowered<Attributes> {
        let mut attributes = Attributes::NONE;
        for node in nodes.filter(|node| node.kind() == SyntaxKind::Attribute) {
            self.attribute(node, &mut attributes)?;
        }
        Ok(attributes)
    }

    fn attribute(&mut self, node: Node<'t>, into: &mut Attributes) -> Lowered<()> {
        let word = node.word(0);
        match word {
            "noundef" => into.flags |= Flags::NOUNDEF,
            "nonnull" => into.flags |= Flags::NONNULL,
            "noalias" => into.flags |= Flags::NOALIAS,
            "signext" => into.flags |= Flags::SIGNEXT,
            "zeroext" => into.flags |= Flags::ZEROEXT,
            "sret" => into.flags |= Flags::SRET,
            "swifterror" | "inalloca" | "preallocated" => into.flags |= Flags::PINNED,
            "nocapture" => into.flags |= Flags::NOCAPTURE,
            "captures" if (node.word(2), node.word(3)) == ("none", ")") => {
                into.flags |= Flags::NOCAPTURE
            }
            "align" => into.align = Some(self.alignment(node)?),
            "addrspace" => into.address_space = node.word(2).parse().ok(),
            "dereferenceable" => {
                into.dereferenceable = self.number(node, 2)?;
                into.flags |= Flags::NOUNDEF;
            }
            "range" => {
                let width = node
                    .word(2)
                    .get(1..)
                    .and_then(|width| width.parse().ok())
                    .filter(|&width| width > 0);
                let bound = |position| integer(node.word(position), width?);
                into.range =
                    bound(3).zip(bound(5)).map(|(low, end)| (low, end - Int::one(end.width())));
            }
            "byval" => {
                let Some(ty) = node.child(SyntaxKind::Type) else {
                    return self.error(node, "`byval` needs a type");
                };
                into.by_value = Some(self.layout().stored(self.ty(ty)?));
            }
            "readnone" | "readonly" => {
                into.flags |= Flags::READONLY;
                into.excluded |= if word == "readnone" { Effects::MEMORY } else { Effects::WRITES };
            }
            "writeonly" => into.excluded |= Effects::READS,
            "argmemonly" | "inaccessiblemem_or_argmemonly" => into.excluded |= Effects::ANY_MEMORY,
            "inaccessiblememonly" => {
                into.excluded |= Effects::ANY_MEMORY | Effects::ARGUMENT_MEMORY
            }
            "memory" => into.excluded |= Effects::MEMORY - memory_effects(node),
            "nounwind" => into.excluded |= Effects::MAY_UNWIND,
            "speculatable" => into.excluded |= Effects::MAY_TRAP,
            "willreturn" => {
                into.excluded |= Effects::MAY_NOT_RETURN;
                into.function |= FunctionAttributes::WILL_RETURN;
            }
            "convergent" => into.added |= Effects::CONVERGENT,
            "noduplicate" => into.added |= Effects::NO_DUPLICATE,
            "returns_twice" => into.added |= Effects::RETURNS_TWICE,
            // The rounding mode, or the place of the call, is state that no pointer reaches.
            "nomerge" => into.added |= Effects::READS,
            "strictfp" => {
                into.added |= Effects::READS;
                into.function |= FunctionAttributes::NO_NEW_FLOATS;
            }
            "noimplicitfloat" => into.function |= FunctionAttributes::NO_NEW_FLOATS,
            "presplitcoroutine" => into.function |= FunctionAttributes::COROUTINE,
            "win64cc" => into.function |= FunctionAttributes::WINDOWS_CONVENTION,
            "optnone" | "naked" => into.function |= FunctionAttributes::NO_OPTIMIZATION,
            "optsize" | "minsize" => into.function |= FunctionAttributes::SMALL,
            "mustprogress" => into.function |= FunctionAttributes::MUST_PROGRESS,
            "null_pointer_is_valid" => into.function |= FunctionAttributes::NULL_IS_VALID,
            "personality" => into.function |= FunctionAttributes::HAS_PERSONALITY,
            _ if word.starts_with('#') => {
                if !self.groups.contains_key(word) {
                    self.groups.insert(word, attribute_group(self.db, self.name(word)));
                }
                into.merge(self.groups[word]);
            }
            _ => {}
        }
        Ok(())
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

/// What `memory(read, argmem: readwrite)` allows.
fn memory_effects(node: Node<'_>) -> Effects {
    let mut effects = Effects::empty();
    let mut location = "";
    for token in &node.tokens()[1..] {
        let access = match node.text_of(*token) {
            "read" => Effects::READS,
            "write" => Effects::WRITES,
            "readwrite" => Effects::READS | Effects::WRITES,
            "none" | "(" | ")" | ":" => continue,
            "," => {
                location = "";
                continue;
            }
            word => {
                location = word.trim_end_matches(':');
                continue;
            }
        };
        effects |= access;
        effects |= match location {
            "argmem" => Effects::ARGUMENT_MEMORY,
            "inaccessiblemem" => Effects::empty(),
            _ => Effects::ANY_MEMORY | Effects::ARGUMENT_MEMORY,
        };
    }
    effects
}
