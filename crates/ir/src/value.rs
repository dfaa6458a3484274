//! One parameter, instruction or constant, as it is read from a body or an editor.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::{
    AccessTag, Assembly, Atomic, AttributeFlags, Attributes, BlockId, Call, Flags, Global, Id,
    Instruction, Int, List, LoopHints, Marks, Metadata, Op, Payload, Scopes, Shape, SharedDetail,
    Signature, SizedType, Symbol, SymbolId, Type, ValueId, Values,
};

/// A parameter, an instruction or a constant. Constant expressions are instructions in no block.
///
/// This is a view of what [`Values`] holds in a packed form. [`Values::get`] is always inlined, so
/// a field that is not read costs nothing.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// What it is or does.
    pub op: Op,
    /// The type of its result, which is void if it has none.
    pub ty: &'a Type,
    /// The keywords after its opcode.
    pub flags: Flags,
    /// What has happened to it.
    pub marks: Marks,
    /// The base-two logarithm of the stated alignment of an access or an `alloca`.
    pub align: Option<u8>,
    /// The values that it uses. In an editor, some may have been [replaced](Values::resolve).
    pub operands: &'a [ValueId],
    /// A terminator's successors, or the predecessors that a phi's operands come from.
    pub targets: &'a [BlockId],
    /// The block that holds it. Parameters and constants have none.
    pub block: Option<BlockId>,
    /// The rest, which the methods read.
    pub detail: Option<&'a SharedDetail>,
    pub(crate) bits: u64,
    pub(crate) values: &'a Values,
}

/// What one index of a `getelementptr` adds to the address, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GepTerm {
    /// A struct field's offset.
    Offset(u64),
    /// The index, sign-extended or truncated to the index width, times this size.
    Scaled(ValueId, u64),
}

impl<'a> Value<'a> {
    /// The body or the editor that it is in.
    #[inline]
    pub fn values(&self) -> &'a Values {
        self.values
    }

    /// A copy that can be changed, and put anywhere in the same body.
    #[inline]
    pub fn to_instruction(&self) -> Instruction {
        Instruction {
            op: self.op,
            ty: self.ty.clone(),
            flags: self.flags,
            marks: self.marks,
            align: self.align,
            operands: List::from_slice(self.operands),
            targets: List::from_slice(self.targets),
            detail: self.detail.cloned(),
            bits: self.bits,
        }
    }

    /// Whether this is a phi.
    #[inline]
    pub fn is_phi(&self) -> bool {
        self.op == Op::Phi
    }

    /// Whether this is a constant, a global's address or a constant expression.
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.block.is_none() && self.op != Op::Parameter
    }

    /// A phi's predecessors and values, or a switch's targets and cases.
    #[inline]
    pub fn incoming(&self) -> impl Iterator<Item = (BlockId, ValueId)> + Clone + use<'a> {
        self.targets.iter().copied().zip(self.operands.iter().copied())
    }

    /// What a phi takes from `block`, if that is one of its predecessors.
    #[inline]
    pub fn incoming_from(&self, block: BlockId) -> Option<ValueId> {
        self.incoming().find(|&(from, _)| from == block).map(|(_, value)| value)
    }

    /// The address of a load or a store, and the type that it moves.
    #[inline]
    pub fn access(&self) -> Option<(ValueId, &'a Type)> {
        match (self.op, self.operands) {
            (Op::Load, &[address]) => Some((address, self.ty)),
            (Op::Store, &[value, address]) => Some((address, self.values.ty(value))),
            _ => None,
        }
    }
}

/// Constants.
impl<'a> Value<'a> {
    /// The number that an [`Op::Int`] is.
    #[inline]
    pub fn int(&self) -> Option<i64> {
        if self.op == Op::Int { Some(self.bits as i64) } else { None }
    }

    /// The integer that this constant is, if it is one of at most 128 bits.
    #[inline]
    pub fn as_int(&self) -> Option<Int> {
        if !self.op.is_int() {
            return None;
        }
        let width = self.ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
        Some(match self.op {
            Op::Int => Int::from_signed(width, (self.bits as i64).into()),
            _ => {
                let words = self.words().iter().rev();
                Int::new(width, words.fold(0, |high, &word| high << 64 | u128::from(word)))
            }
        })
    }

    /// The bits of an [`Op::Float`], in its own format.
    #[inline]
    pub fn float_bits(&self) -> Option<u64> {
        if self.op == Op::Float { Some(self.bits) } else { None }
    }

    /// The bits of an [`Op::WideInt`] or an [`Op::WideFloat`], lowest word first.
    pub fn words(&self) -> &'a [u64] {
        if let Payload::Words(words) = self.payload() { words } else { &[] }
    }

    /// The bytes of an [`Op::Bytes`].
    pub fn bytes(&self) -> Option<&'a Arc<[u8]>> {
        if let Payload::Bytes(bytes) = self.payload() { Some(bytes) } else { None }
    }

    /// Which name an [`Op::Global`] or an [`Op::Metadata`] stands for.
    #[inline]
    pub fn symbol(&self) -> Option<Symbol<'a>> {
        if !matches!(self.op, Op::Global | Op::Metadata) {
            return None;
        }
        Some(match self.global().and_then(|global| global.name.as_ref()) {
            Some(name) => Symbol::Named(name),
            None => Symbol::Numbered(SymbolId::at(self.bits as usize)),
        })
    }

    /// What is known of an [`Op::Global`], if anything is.
    #[inline]
    pub fn global(&self) -> Option<&'a Global> {
        if let Payload::Global(global) = self.payload() { Some(global) } else { None }
    }

    /// The header of the function that this is the address of.
    #[inline]
    pub fn signature(&self) -> Option<&'a Signature> {
        self.global()?.signature.as_deref()
    }
}

/// Payloads.
impl<'a> Value<'a> {
    /// What its operation needs.
    #[inline]
    pub fn payload(&self) -> &'a Payload {
        self.detail.map_or(&Payload::None, |detail| &detail.payload)
    }

    /// What a `getelementptr` steps over, or an `alloca` holds.
    #[inline]
    pub fn element(&self) -> &'a SizedType {
        static BYTE: SizedType = SizedType::BYTE;
        match self.payload() {
            Payload::Element(element) | Payload::ElementInRange(element, _) => element,
            _ => &BYTE,
        }
    }

    /// The indices of an `extractvalue` or an `insertvalue`.
    #[inline]
    pub fn path(&self) -> &'a [u32] {
        if let Payload::Path(path) = self.payload() { path } else { &[] }
    }

    /// What a call site says. An intrinsic has this only if it has attributes or bundles.
    #[inline]
    pub fn call(&self) -> Option<&'a Call> {
        if let Payload::Call(call) = self.payload() { Some(call) } else { None }
    }

    /// How an access or a fence is atomic, if it is.
    #[inline]
    pub fn atomic(&self) -> Option<&'a Atomic> {
        if let Payload::Atomic(atomic) = self.payload() { Some(atomic) } else { None }
    }

    /// The code of an [`Op::Assembly`].
    pub fn assembly(&self) -> Option<&'a Assembly> {
        if let Payload::Assembly(assembly) = self.payload() { Some(assembly) } else { None }
    }

    /// The label of a `blockaddress`, or the text of what is not modelled.
    pub fn text(&self) -> &'a str {
        if let Payload::Text(text) = self.payload() { text } else { "" }
    }

    /// Which of its nest's exits an [`Op::Exit`] is.
    pub fn exit_number(&self) -> Option<usize> {
        if let Payload::Exit(number) = self.payload() { Some(*number as usize) } else { None }
    }

    /// The bytes that a `getelementptr` adds, if that is a constant. It is so small that no
    /// difference of a few can wrap in a 32-bit address space.
    #[inline]
    pub fn constant_offset(&self) -> Option<i32> {
        let (Op::Gep, &Type::Pointer(space)) = (self.op, self.ty) else { return None };
        if !self.element().is_certain() || self.values.target().pointer(space).index_width < 32 {
            return None;
        }
        let add = |sum: i64, term: GepTerm| {
            let step = match term {
                GepTerm::Offset(offset) => offset.try_into().ok()?,
                GepTerm::Scaled(index, size) => {
                    self.values.resolved(index).int()?.checked_mul(size.try_into().ok()?)?
                }
            };
            sum.checked_add(step).filter(|sum| sum.unsigned_abs() < 1 << 29)
        };
        let sum = match *self.operands {
            [_, index] => add(0, GepTerm::Scaled(index, self.element().size()?)),
            _ => self.gep_terms()?.into_iter().try_fold(0, add),
        };
        sum.map(|sum| sum as i32)
    }

    /// The terms of a `getelementptr`, if all its sizes are constants and its field numbers scalars.
    pub fn gep_terms(&self) -> Option<SmallVec<[GepTerm; 4]>> {
        if self.op != Op::Gep {
            return None;
        }
        let mut terms = SmallVec::new();
        let Some((&first, rest)) = self.operands[1..].split_first() else { return Some(terms) };
        terms.push(GepTerm::Scaled(first, self.element().size()?));
        let mut inside = self.element().ty();
        for &index in rest {
            if let Type::Vector(vector) = inside {
                let bits = self.values.target().bits(&vector.element())?;
                terms.push(GepTerm::Scaled(index, bits.div_ceil(8)));
                continue;
            }
            let compound = inside.compound()?;
            match &compound.shape {
                Shape::Struct { fields, .. } => {
                    let field = self.values.resolved(index).int()? as usize;
                    terms.push(GepTerm::Offset(*compound.offsets.get(field)?));
                    inside = &fields[field];
                }
                Shape::Array { element, .. } => {
                    terms.push(GepTerm::Scaled(index, *compound.offsets.first()?));
                    inside = element;
                }
                _ => return None,
            }
        }
        Some(terms)
    }
}

/// Attributes and metadata.
impl<'a> Value<'a> {
    /// What the value itself promises of its result.
    #[inline]
    pub fn attributes(&self) -> &'a Attributes {
        static NONE: Attributes = Attributes::NONE;
        self.detail.map_or(&NONE, |detail| &detail.attributes)
    }

    /// Its own attributes, and for a call those that the callee declares of its result.
    #[inline]
    fn all_attributes(&self) -> impl Iterator<Item = &'a Attributes> + use<'a> {
        let declared = self.callee_signature().filter(|callee| callee.result_type == *self.ty);
        [self.attributes()].into_iter().chain(declared.map(|callee| &callee.result))
    }

    /// Whether its result has this attribute.
    #[inline]
    pub fn has(&self, flag: AttributeFlags) -> bool {
        self.detail.is_some() && self.all_attributes().any(|attributes| attributes.has(flag))
    }

    /// The first and the last value that a stated range allows. It may wrap.
    #[inline]
    pub fn range(&self) -> Option<(Int, Int)> {
        self.detail?;
        let range = self.all_attributes().find_map(Attributes::range)?;
        (*self.ty == Type::Int(range.0.width())).then_some(range)
    }

    /// How many bytes from this pointer on could be read when it was made.
    pub fn dereferenceable(&self) -> u64 {
        self.all_attributes().map(Attributes::dereferenceable).max().unwrap_or(0)
    }

    /// The base-two logarithm of the alignment that this pointer is stated to have.
    #[inline]
    pub fn known_align(&self) -> Option<u8> {
        match self.op {
            Op::Alloca => self.align,
            _ if self.detail.is_none() || !self.ty.is_pointer() => None,
            _ => self.all_attributes().filter_map(|attributes| attributes.align).max(),
        }
    }

    /// Whether an attribute of its result or of an argument can make that poison.
    pub fn has_poison_attributes(&self) -> bool {
        self.all_attributes().any(Attributes::may_make_poison)
            || self
                .call()
                .is_some_and(|call| call.arguments.iter().any(Attributes::may_make_poison))
    }

    /// Whether no phi or `select` may stand in for it.
    #[inline]
    pub fn is_pinned(&self) -> bool {
        self.attributes().is_pinned()
    }

    /// Its attachments, as far as they are modelled.
    #[inline]
    pub fn metadata(&self) -> &'a Metadata {
        match self.detail {
            Some(detail) => &detail.metadata,
            None => Metadata::none(),
        }
    }

    /// What a latch's `!llvm.loop` asks for.
    #[inline]
    pub fn loop_hints(&self) -> Option<LoopHints> {
        self.detail?.metadata.loop_hints
    }

    /// The branch weights, or nothing if it has none.
    #[inline]
    pub fn weights(&self) -> &'a [u32] {
        self.detail.map_or(&[], |detail| &detail.metadata.weights)
    }

    /// An access's `!tbaa` tag.
    #[inline]
    pub fn access_tag(&self) -> Option<&'a AccessTag> {
        self.detail?.metadata.access.as_ref()
    }

    /// Its alias scopes.
    #[inline]
    pub fn scopes(&self) -> Option<&'a Arc<Scopes>> {
        self.detail?.metadata.scopes.as_ref()
    }
}

/// Values of two bodies are equal if they would be in one.
impl PartialEq for Value<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.op, self.flags, self.marks, self.align, self.bits, self.block)
            == (other.op, other.flags, other.marks, other.align, other.bits, other.block)
            && (self.operands, self.targets, self.ty, self.detail)
                == (other.operands, other.targets, other.ty, other.detail)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_instruction().fmt(out)
    }
}
