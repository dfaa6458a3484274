//! Changes to one instruction.

use std::sync::Arc;

use super::Editor;
use crate::{
    BlockId, Call, Detail, Flags, Header, Instruction, LoopHints, Marks, Op, Payload, Scopes,
    SharedDetail, Value, ValueId,
};

impl Editor {
    /// Makes `value` another instruction, in the same place and with the same origin.
    pub fn rewrite(&mut self, value: ValueId, instruction: Instruction) {
        self.touch_with_edges(value);
        let marks = instruction.marks | self.get(value).marks;
        self.values.set(value, Instruction { marks, ..instruction }, self.block_of(value));
        self.touch_with_edges(value);
    }

    /// Changes what `value` does to its operands.
    pub fn set_op(&mut self, value: ValueId, op: Op) {
        self.touch(value);
        self.values.packed[value].op = op;
    }

    /// Gives `value` these flags in place of its own.
    pub fn set_flags(&mut self, value: ValueId, flags: Flags) {
        if self.get(value).flags != flags {
            self.touch(value);
            self.values.packed[value].flags = flags;
        }
    }

    /// Drops flags. That is allowed in a prelude too, since it harms none of the other users.
    #[inline]
    pub fn drop_flags(&mut self, value: ValueId, flags: Flags) {
        if self.get(value).flags.intersects(flags) {
            self.changes += 1;
            self.values.packed[value].flags -= flags;
        }
    }

    /// Records what has happened to `value`.
    pub fn mark(&mut self, value: ValueId, marks: Marks) {
        if !self.get(value).marks.contains(marks) {
            self.touch(value);
            self.values.packed[value].marks |= marks;
        }
    }

    /// Changes the alignment of an access or an `alloca`.
    pub fn set_align(&mut self, value: ValueId, align: Option<u8>) {
        self.touch(value);
        self.values.set_align(value, align);
    }

    /// Changes one operand.
    #[inline]
    pub fn set_operand(&mut self, value: ValueId, position: usize, operand: ValueId) {
        self.operands_mut(value)[position] = operand;
    }

    /// The operands, to be changed.
    #[inline]
    pub fn operands_mut(&mut self, value: ValueId) -> &mut [ValueId] {
        self.touch(value);
        self.values.operands_mut(value)
    }

    /// The targets, to be changed.
    #[inline]
    pub fn targets_mut(&mut self, value: ValueId) -> &mut [BlockId] {
        self.touch_with_edges(value);
        self.values.targets_mut(value)
    }

    /// Rewrites the operands of `value` to what they now mean. It changes no meaning.
    #[inline]
    pub fn resolve_operands(&mut self, value: ValueId) {
        self.values.resolve_operands(value);
    }

    /// Changes the payload, attributes or metadata of `value`, and of no other that shares them.
    pub fn edit_detail(&mut self, value: ValueId, edit: impl FnOnce(&mut Detail)) {
        let old = self.get(value).detail;
        let mut detail = old.map(|old| Detail::clone(old)).unwrap_or_default();
        edit(&mut detail);
        if old.map_or(detail != Detail::default(), |old| detail != **old) {
            self.touch(value);
            self.values.set_detail(value, detail.share());
        }
    }

    /// Gives `value` another payload, other attributes and other metadata.
    pub fn set_detail(&mut self, value: ValueId, detail: SharedDetail) {
        self.touch(value);
        self.values.set_detail(value, Some(detail));
    }

    /// Changes what a call site says.
    pub fn edit_call(&mut self, call: ValueId, edit: impl FnOnce(&mut Call)) {
        self.edit_detail(call, |detail| {
            if let Payload::Call(call) = &mut detail.payload {
                edit(call);
            }
        });
    }

    /// Changes what a latch's `!llvm.loop` asks for.
    pub fn set_loop_hints(&mut self, terminator: ValueId, hints: Option<LoopHints>) {
        if self.get(terminator).loop_hints() != hints {
            self.edit_detail(terminator, |detail| detail.metadata.loop_hints = hints);
        }
    }

    /// Changes a terminator's branch weights.
    pub fn set_weights(&mut self, terminator: ValueId, weights: &[u32]) {
        if self.get(terminator).weights() != weights {
            self.edit_detail(terminator, |detail| detail.metadata.weights = weights.into());
        }
    }

    /// Changes the alias scopes of an access or a call.
    pub fn set_scopes(&mut self, value: ValueId, scopes: Option<Arc<Scopes>>) {
        if self.get(value).scopes() != scopes.as_ref() {
            self.edit_detail(value, |detail| detail.metadata.scopes = scopes);
        }
    }

    /// Changes what the body says about itself.
    pub fn edit_header(&mut self, edit: impl FnOnce(&mut Header)) {
        self.changes += 1;
        edit(Arc::make_mut(&mut self.values.header));
    }

    /// Gives the function a personality, which is a constant.
    pub fn set_personality(&mut self, personality: ValueId) {
        self.changes += 1;
        self.roots.personality = Some(personality);
    }

    /// A number for a new alias scope or domain.
    pub fn fresh_scope_number(&mut self) -> u32 {
        self.edit_header(|header| header.scope_count += 1);
        self.header().scope_count - 1
    }
}

/// What an instruction loses when it is used where it was not.
impl Editor {
    /// Lets `kept` stand in for `other`, which computes the same later on, by dropping whatever
    /// could make it poison where `other` is not.
    pub fn weaken_for(&mut self, kept: ValueId, other: ValueId) {
        let (own, other) = (self.get(kept), self.get(other));
        let unshared = (Flags::POISON_GENERATING | Flags::FAST) - other.flags;
        let must_strip = promises_more(own, other);
        self.drop_flags(kept, unshared);
        if must_strip {
            self.strip(kept);
        }
    }

    /// Drops what would be undefined behaviour where the instruction did not run before.
    pub fn make_speculative(&mut self, value: ValueId) {
        self.mark(value, Marks::HOISTED);
        if self.op(value) == Op::Load || self.op(value).is_call() {
            self.strip(value);
            // The types and scopes of accesses hold only for those that the program makes.
            self.edit_detail(value, |detail| detail.metadata = Default::default());
        }
    }

    /// Drops the type and the scopes of an access or a call, which now touches other memory.
    pub fn forget_aliasing(&mut self, value: ValueId) {
        if self.get(value).scopes().is_some() || self.get(value).access_tag().is_some() {
            self.edit_detail(value, |detail| {
                (detail.metadata.scopes, detail.metadata.access) = (None, None)
            });
        }
        // It may have such attachments that are not modelled, as `!tbaa.struct` is not.
        self.mark(value, Marks::STRIPPED);
    }

    /// Drops all that metadata and attributes promise of the result and the arguments.
    pub fn strip(&mut self, value: ValueId) {
        self.mark(value, Marks::STRIPPED);
        if self.get(value).detail.is_none() {
            return;
        }
        self.edit_detail(value, |detail| {
            detail.attributes.drop_promises();
            if let Payload::Call(call) = &mut detail.payload {
                for argument in &mut call.arguments {
                    argument.drop_promises();
                }
            }
        });
    }
}

/// Whether `kept` may have attributes or attachments that `other` lacks, and that can change its
/// result. Not all attachments are modelled, so equal details do not rule that out.
fn promises_more(kept: Value<'_>, other: Value<'_>) -> bool {
    match kept.op {
        // With `!noundef`, a load that breaks a promise never gives a result.
        Op::Load => !kept.has(crate::AttributeFlags::NOUNDEF),
        Op::Intrinsic(_) if kept.is_arithmetic_call() => kept.detail != other.detail,
        // These may have `!fpmath`.
        Op::FloatBinary(_) | Op::Cast(crate::CastOp::FloatTrunc) => true,
        op => op.is_call(),
    }
}
