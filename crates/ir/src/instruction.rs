//! A value on its own, as it is made or changed before it goes into a body.

use smallvec::SmallVec;

use crate::{
    BlockId, Detail, Flags, Id, Int, Marks, Op, Payload, SharedDetail, SizedType, SymbolId, Type,
    ValueId,
};

/// A list of operands or targets.
pub type List<I> = SmallVec<[I; 4]>;

/// An instruction, a parameter or a constant that is in no body. Passes seldom make one by hand:
/// a [`Builder`](crate::Builder) does it for them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it is or does.
    pub op: Op,
    /// The type of its result, which is void if it has none.
    pub ty: Type,
    /// The keywords after its opcode.
    pub flags: Flags,
    /// What has happened to it.
    pub marks: Marks,
    /// The base-two logarithm of the stated alignment of an access or an `alloca`.
    pub align: Option<u8>,
    /// The values that it uses.
    pub operands: List<ValueId>,
    /// A terminator's successors, or the predecessors that a phi's operands come from.
    pub targets: List<BlockId>,
    /// The rest.
    pub detail: Option<SharedDetail>,
    /// The number of a small constant or of a symbol.
    pub(crate) bits: u64,
}

impl Instruction {
    /// An instruction with no flags, targets or detail.
    #[inline]
    pub fn new(op: Op, ty: Type, operands: &[ValueId]) -> Instruction {
        Instruction {
            op,
            ty,
            flags: Flags::empty(),
            marks: Marks::empty(),
            align: None,
            operands: List::from_slice(operands),
            targets: List::new(),
            detail: None,
            bits: 0,
        }
    }

    /// An integer of any width that is `number`, sign-extended. `number` must fit that width.
    #[inline]
    pub fn small_int(width: u32, number: i64) -> Instruction {
        Instruction { bits: number as u64, ..Instruction::new(Op::Int, Type::Int(width), &[]) }
    }

    /// An integer constant.
    #[inline]
    pub fn int(value: Int) -> Instruction {
        if let Ok(small) = i64::try_from(value.signed()) {
            return Instruction::small_int(value.width(), small);
        }
        let words = [value.unsigned() as u64, (value.unsigned() >> 64) as u64];
        Instruction::new(Op::WideInt, Type::Int(value.width()), &[])
            .with_payload(Payload::Words(words.into()))
    }

    /// A float of at most 64 bits, by its bits in its own format.
    pub fn float(ty: Type, bits: u64) -> Instruction {
        Instruction { bits, ..Instruction::new(Op::Float, ty, &[]) }
    }

    /// A global or a `metadata` argument, by the number of its name.
    pub fn symbol(op: Op, ty: Type, id: SymbolId) -> Instruction {
        Instruction { bits: id.index() as u64, ..Instruction::new(op, ty, &[]) }
    }

    /// An unconditional `br`.
    pub fn jump(target: BlockId) -> Instruction {
        Instruction::new(Op::Jump, Type::Void, &[]).with_targets(&[target])
    }

    /// A `br` on an `i1`.
    pub fn branch(condition: ValueId, if_true: BlockId, if_false: BlockId) -> Instruction {
        Instruction::new(Op::Branch, Type::Void, &[condition]).with_targets(&[if_true, if_false])
    }

    /// A phi with these predecessors and values.
    pub fn phi(ty: Type, incoming: impl IntoIterator<Item = (BlockId, ValueId)>) -> Instruction {
        let (targets, operands) = incoming.into_iter().unzip();
        Instruction { operands, targets, ..Instruction::new(Op::Phi, ty, &[]) }
    }

    /// The same with these flags in place of its own.
    #[inline]
    pub fn with_flags(self, flags: Flags) -> Instruction {
        Instruction { flags, ..self }
    }

    /// The same with this alignment.
    #[inline]
    pub fn with_align(self, align: Option<u8>) -> Instruction {
        Instruction { align, ..self }
    }

    /// The same with these successors or predecessors in place of its own.
    #[inline]
    pub fn with_targets(self, targets: &[BlockId]) -> Instruction {
        Instruction { targets: List::from_slice(targets), ..self }
    }

    /// The same with this payload in place of its own.
    pub fn with_payload(self, payload: Payload) -> Instruction {
        self.with_detail(|detail| detail.payload = payload)
    }

    /// The same `getelementptr` or `alloca` over this type.
    pub fn with_element(self, element: SizedType) -> Instruction {
        let is_byte = element == SizedType::BYTE;
        self.with_payload(if is_byte { Payload::None } else { Payload::Element(element) })
    }

    /// The same with what `edit` makes of its detail.
    pub fn with_detail(self, edit: impl FnOnce(&mut Detail)) -> Instruction {
        let mut detail = self.detail.as_deref().cloned().unwrap_or_default();
        edit(&mut detail);
        Instruction { detail: detail.share(), ..self }
    }
}
