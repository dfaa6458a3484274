//! One parameter, instruction or constant.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{
    AccessTag, BlockId, CastOp, Effects, Flags, Int, List, LoopHints, Notes, Op, Shape, Type,
    ValueId,
};

/// A parameter, an instruction or a constant. Constant expressions are instructions in no block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueData {
    /// What it is or does.
    pub op: Op,
    /// The type of its result, which is void if it has none.
    pub ty: Type,
    /// Its flags, and the attributes and metadata that are one bit each.
    pub flags: Flags,
    /// The base-two logarithm of an access's stated alignment, or of a pointer's known one. On an
    /// integer parameter of a nest, how many low bits are known to be zero.
    pub align: Option<u8>,
    /// The values that it uses. A call's first is the callee.
    pub operands: List<ValueId>,
    /// A terminator's successors, or the predecessors that a phi's operands come from.
    pub targets: List<BlockId>,
    /// The block that holds it. Parameters and constants have none.
    pub block: Option<BlockId>,
    /// The metadata that is interpreted, if it has any. Copies share it.
    pub notes: Option<Arc<Notes>>,
}

// Every revision keeps one for each value.
const _: () = assert!(size_of::<ValueData>() <= 88);

/// Every revision hashes every value, so this leaves out what two bodies seldom differ in alone.
impl Hash for ValueData {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let detail = match &self.op {
            Op::Call(call) => call.effects.bits().into(),
            Op::Gep(stored) => stored.size().unwrap_or(0),
            op => FxBuildHasher.hash_one(op),
        };
        let width = self.ty.int_width().unwrap_or(0);
        state.write_u64(detail ^ (u64::from(width) << 32 | u64::from(self.flags.bits())));
        self.operands.iter().for_each(|operand| operand.hash(state));
        self.targets.iter().for_each(|target| target.hash(state));
    }
}

/// What one index of a `getelementptr` adds to the address, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GepTerm {
    /// A struct field's offset.
    Offset(u64),
    /// The index, sign-extended or truncated to the index width, times this size.
    Scaled(ValueId, u64),
}

impl ValueData {
    /// A value in no block, with no flags, targets or notes.
    #[inline]
    pub fn new(op: Op, ty: Type, operands: &[ValueId]) -> ValueData {
        let (operands, targets) = (List::from_slice(operands), List::default());
        let flags = Flags::empty();
        ValueData { op, ty, flags, align: None, operands, targets, block: None, notes: None }
    }

    /// An unconditional `br`.
    pub fn jump(target: BlockId) -> ValueData {
        ValueData::new(Op::Jump, Type::Void, &[]).with_targets(&[target])
    }

    /// A `br` on an `i1`.
    pub fn branch(condition: ValueId, if_true: BlockId, if_false: BlockId) -> ValueData {
        ValueData::new(Op::Branch, Type::Void, &[condition]).with_targets(&[if_true, if_false])
    }

    /// A phi with these predecessors and values.
    pub fn phi(ty: Type, incoming: impl IntoIterator<Item = (BlockId, ValueId)>) -> ValueData {
        let (targets, operands) = incoming.into_iter().unzip();
        ValueData { operands, targets, ..ValueData::new(Op::Phi, ty, &[]) }
    }

    /// The same with these flags in place of its own.
    pub fn with_flags(self, flags: Flags) -> ValueData {
        ValueData { flags, ..self }
    }

    /// The same with these successors or predecessors in place of its own.
    pub fn with_targets(self, targets: &[BlockId]) -> ValueData {
        ValueData { targets: List::from_slice(targets), ..self }
    }

    /// Whether this is a phi.
    #[inline]
    pub fn is_phi(&self) -> bool {
        matches!(self.op, Op::Phi)
    }

    /// Whether this is a constant, a global's address or a constant expression.
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.block.is_none() && !matches!(self.op, Op::Parameter)
    }

    /// Whether this is never poison and has no undef bits, by what it is and not by its operands.
    #[inline]
    pub fn is_well_defined(&self) -> bool {
        use Op::*;
        self.flags.contains(Flags::NOUNDEF)
            || matches!(self.op, Int(_) | WideInt | Float(_) | Null | Global | Freeze | Alloca(_))
    }

    /// A phi's predecessors and values.
    pub fn incoming(&self) -> impl Iterator<Item = (BlockId, ValueId)> + Clone + '_ {
        self.targets.iter().copied().zip(self.operands.iter().copied())
    }

    /// What a phi takes from `block`, if that is one of its predecessors.
    pub fn incoming_from(&self, block: BlockId) -> Option<ValueId> {
        self.incoming().find(|&(from, _)| from == block).map(|(_, value)| value)
    }

    /// Gives a phi a value for one more predecessor.
    pub fn add_incoming(&mut self, block: BlockId, value: ValueId) {
        self.targets.push(block);
        self.operands.push(value);
    }

    /// Replaces one successor or, in a phi, one predecessor, wherever it occurs.
    pub fn retarget(&mut self, from: BlockId, to: BlockId) {
        self.targets.iter_mut().filter(|target| **target == from).for_each(|target| *target = to);
    }

    /// What a latch's `!llvm.loop` asks for.
    pub fn loop_hints(&self) -> Option<LoopHints> {
        self.notes.as_ref()?.loop_hints
    }

    /// The branch weights, or nothing if it has none.
    pub fn weights(&self) -> &[u32] {
        self.notes.as_ref().map_or(&[], |notes| &notes.weights)
    }

    /// The first and the last value that a stated range allows. It may wrap.
    pub fn range(&self) -> Option<(Int, Int)> {
        self.notes.as_ref()?.range
    }

    /// An access's `!tbaa` tag.
    pub fn access_tag(&self) -> Option<&AccessTag> {
        self.notes.as_ref()?.access.as_ref()
    }

    /// Whether this is a load or a store that is neither volatile nor atomic.
    #[inline]
    pub fn is_plain_access(&self) -> bool {
        matches!(self.op, Op::Load | Op::Store)
            && !self.flags.intersects(Flags::VOLATILE | Flags::ATOMIC)
    }

    /// Lets this instruction stand in for `other`, which computes the same later on, by dropping
    /// whatever could make it poison where `other` is not.
    pub fn weaken_for(&mut self, other: &ValueData) {
        self.flags -= (Flags::POISON_GENERATING | Flags::FAST) - other.flags;
        let is_annotated = matches!(
            self.op,
            Op::Load | Op::Call(_) | Op::FloatBinary(_) | Op::Cast(CastOp::FloatTrunc)
        );
        // With `!noundef`, a load that breaks a promise never gives a result.
        if is_annotated && !(self.op == Op::Load && self.flags.contains(Flags::NOUNDEF)) {
            self.strip();
        }
    }

    /// Drops what would be undefined behaviour where the instruction did not run before.
    pub fn make_speculative(&mut self) {
        self.flags |= Flags::HOISTED;
        if matches!(self.op, Op::Load | Op::Call(_)) {
            self.strip();
            self.flags -= Flags::SCOPED;
            self.notes = None;
        }
    }

    /// Drops all that metadata and attributes promise of the result and the arguments.
    pub fn strip(&mut self) {
        let promises = Flags::NOUNDEF | Flags::NONNULL;
        self.flags = (self.flags - promises) | Flags::STRIPPED;
        if let Op::Call(call) = &mut self.op {
            Arc::make_mut(call).arguments.iter_mut().for_each(|passed| passed.flags -= promises);
            self.align = None;
        }
        if self
            .notes
            .as_ref()
            .is_some_and(|notes| notes.range.is_some() || notes.dereferenceable > 0)
        {
            self.edit_notes(|notes| (notes.range, notes.dereferenceable) = (None, 0));
        }
    }

    /// Changes this value's notes, and no other's that shares them.
    pub fn edit_notes(&mut self, edit: impl FnOnce(&mut Notes)) {
        let notes = Arc::make_mut(self.notes.get_or_insert_default());
        edit(notes);
        if *notes == Notes::default() {
            self.notes = None;
        }
    }

    /// What the instruction may do. A division counts as trapping whatever its operands are.
    #[inline]
    pub fn effects(&self) -> Effects {
        let access = Effects::ARGUMENT_MEMORY | Effects::MAY_TRAP;
        let ordered = self.flags.intersects(Flags::VOLATILE | Flags::ATOMIC);
        match &self.op {
            Op::Binary(op) if op.is_division() => Effects::MAY_TRAP,
            Op::Load if !ordered => Effects::READS | access,
            Op::Store if !ordered => Effects::WRITES | access,
            // The LangRef lets a volatile store end the program, but not a volatile load.
            Op::Store | Op::CompareExchange | Op::Atomic(_)
                if self.flags.contains(Flags::VOLATILE) =>
            {
                Effects::MEMORY | access | Effects::MAY_NOT_RETURN
            }
            Op::Load | Op::Store | Op::Fence | Op::CompareExchange | Op::Atomic(_) | Op::VaArg => {
                Effects::MEMORY | access
            }
            Op::Call(call) | Op::Invoke(call) | Op::CallBranch(call) => call.effects,
            Op::FuncletPad | Op::CatchSwitch | Op::FuncletReturn | Op::Resume => Effects::UNKNOWN,
            _ => Effects::empty(),
        }
    }

    /// Whether the result depends on the operands alone, and computing it does nothing else but
    /// perhaps trap.
    #[inline]
    pub fn is_pure(&self) -> bool {
        match &self.op {
            Op::Binary(_) | Op::Cast(_) | Op::Compare(_) | Op::Select | Op::Gep(_) => true,
            Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => true,
            Op::ExtractValue(_) | Op::InsertValue(_) => true,
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
            Op::Call(call) => call.intrinsic.is_some_and(|intrinsic| intrinsic.is_arithmetic()),
            _ => false,
        }
    }

    /// Whether the instruction may go when nothing uses its result.
    #[inline]
    pub fn is_removable(&self) -> bool {
        let structural =
            self.op.is_terminator() || self.op.is_pad() || matches!(self.op, Op::Guard(_));
        !structural && !self.effects().intersects(Effects::OBSERVABLE)
    }

    /// A call's arguments.
    pub fn arguments(&self) -> &[ValueId] {
        self.op.call().map_or(&[], |call| &self.operands[1..=call.arguments.len()])
    }

    /// The integer that this constant is, if it is one of at most 128 bits.
    #[inline]
    pub fn as_int<'v>(&self, data: impl Fn(ValueId) -> &'v ValueData) -> Option<Int> {
        let width = self.ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
        match self.op {
            Op::Int(value) => Some(Int::from_signed(width, value.into())),
            Op::WideInt => {
                let join = |high: u128, &word: &ValueId| match data(word).op {
                    Op::Int(word) => high << 64 | u128::from(word as u64),
                    _ => high,
                };
                Some(Int::new(width, self.operands.iter().rev().fold(0, join)))
            }
            _ => None,
        }
    }

    /// The terms of a `getelementptr`, if all its sizes are constants and its field numbers scalars.
    pub fn gep_terms<'v>(
        &self,
        data: impl Fn(ValueId) -> &'v ValueData,
    ) -> Option<SmallVec<[GepTerm; 4]>> {
        let Op::Gep(source) = &self.op else { return None };
        let mut terms = SmallVec::new();
        let mut inside = source.compound();
        for &index in &self.operands[1..] {
            if terms.is_empty() {
                terms.push(GepTerm::Scaled(index, source.size()?));
                continue;
            }
            let compound = inside?;
            match (&compound.shape, &data(index).op) {
                (Shape::Struct { fields, .. }, &Op::Int(field)) => {
                    terms.push(GepTerm::Offset(*compound.offsets.get(field as usize)?));
                    inside = fields[field as usize].compound();
                }
                (Shape::Array { element, .. } | Shape::Vector { element, .. }, _) => {
                    terms.push(GepTerm::Scaled(index, *compound.offsets.first()?));
                    inside = element.compound();
                }
                _ => return None,
            }
        }
        Some(terms)
    }
}
