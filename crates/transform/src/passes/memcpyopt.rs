//! `memcpyopt`: makes copies of memory take their bytes from where those first were, so that the
//! variables in between are left for `dse`.

mod in_place;

use chrec_analysis::{Aliasing, Location, Operations, memory_operations};
use chrec_ir::{
    Call, Editor, Effects, Flags, Instruction, Int, Intrinsic, Op, Payload, Position, Type, ValueId,
};
use rustc_hash::FxHashSet;

use crate::PassContext;
use crate::utilities::remove_dead_code;

super::pass!(MemCpyOpt, "memcpyopt", Function, run);

/// How many operations before a copy are searched.
const MAX_OPERATIONS: usize = 32;

fn run(context: &mut PassContext<'_>) {
    for step in [in_place::build_in_place, forward] {
        let body = &*context.flow().body;
        let is_reachable = |copy: ValueId| {
            body.block_of(copy).is_some_and(|block| context.flow().dominators.is_reachable(block))
        };
        let is_copy = |&value: &ValueId| {
            body.op(value).intrinsic().is_some_and(Intrinsic::is_block_copy) && is_reachable(value)
        };
        let copies: Vec<ValueId> = body.all_instructions().filter(is_copy).collect();
        if copies.is_empty() {
            return;
        }
        let mut editor = context.editor();
        step(
            &mut editor,
            context.aliasing(),
            memory_operations(context.db(), context.code()),
            &copies,
        );
        if editor.changes() > 0 {
            remove_dead_code(&mut editor);
            context.commit(editor);
        }
    }
}

/// Looks for the last write of each copy's source.
fn forward(editor: &mut Editor, aliasing: &Aliasing, operations: &Operations, copies: &[ValueId]) {
    let postponed = &mut FxHashSet::default();
    // An inline copy must not become a call.
    for &copy in copies {
        if editor.op(copy) == Op::Intrinsic(Intrinsic::MemoryCopyInline) {
            continue;
        }
        let Some(source) = aliasing.copied(editor.get(copy)) else { continue };
        let mut between = Vec::new();
        for earlier in operations.leading_to(copy).take(MAX_OPERATIONS) {
            if !earlier.effects.writes_accessible() || editor.is_removed(earlier.value) {
                continue;
            }
            if aliasing.may_touch(editor.get(earlier.value), Effects::WRITES, &source) {
                Forwarder { editor, aliasing, copy, source, between, postponed }
                    .forward_from(earlier.value);
                break;
            }
            between.push(earlier.value);
        }
    }
}

struct Forwarder<'a> {
    editor: &'a mut Editor,
    aliasing: &'a Aliasing,
    copy: ValueId,
    source: Location,
    /// The writes since the last one of the source, latest first.
    between: Vec<ValueId>,
    /// The variables whose ends have been moved. Searches would not meet those where they now are.
    postponed: &'a mut FxHashSet<ValueId>,
}

impl Forwarder<'_> {
    fn forward_from(mut self, write: ValueId) -> Option<()> {
        let data = self.editor.get(write);
        let offset = self.aliasing.written(data)?.offset_of(&self.source)?;
        let [destination, _, length, is_volatile] = *self.editor.get(self.copy).operands else {
            return None;
        };
        let (intrinsic, source) = match data.op.intrinsic()? {
            fill if fill.is_block_fill() => (Intrinsic::MemorySet, data.operands[1]),
            _ => self.first_source(write, offset)?,
        };
        let align = self
            .editor
            .get(self.copy)
            .argument_attributes(0)
            .find_map(|attributes| attributes.align);
        let source_align =
            self.editor.get(write).argument_attributes(1).find_map(|attributes| attributes.align);
        let mut call = Call::plain(4);
        call.arguments[0].align = align;
        call.arguments[1].align =
            source_align.map(|align| align.min(offset.trailing_zeros() as u8));
        let direct = Instruction::new(
            Op::Intrinsic(intrinsic),
            Type::Void,
            &[destination, source, length, is_volatile],
        );
        self.editor.rewrite(self.copy, direct.with_payload(Payload::Call(Box::new(call))));
        self.editor.forget_aliasing(self.copy);
        Some(())
    }

    /// The address from which `first`, a copy, has taken the bytes, if they are still there; and the
    /// kind of copy that may read them now.
    fn first_source(&mut self, first: ValueId, offset: u64) -> Option<(Intrinsic, ValueId)> {
        let (editor, aliasing) = (&mut *self.editor, self.aliasing);
        let original = aliasing.copied(editor.get(first))?.part(offset, self.source.size()?)?;
        let destination = aliasing.written(editor.get(self.copy))?;
        if self.postponed.contains(&original.object()) {
            return None;
        }
        // A `memmove` may have changed its own source.
        if editor.op(first) == Op::Intrinsic(Intrinsic::MemoryMove)
            && aliasing.may_overlap(&aliasing.written(editor.get(first))?, &original)
        {
            return None;
        }
        let clobbers = self
            .between
            .iter()
            .filter(|&&write| aliasing.may_touch(editor.get(write), Effects::WRITES, &original));
        // The variable must be known, or another that starts in between might be the same.
        let is_variable = editor.op(original.object()) == Op::Alloca;
        let late_end = match clobbers.copied().collect::<Vec<_>>()[..] {
            [] => None,
            // A move ends its source's life at once. That can wait.
            [end]
                if is_variable
                    && editor.op(end) == Op::Intrinsic(Intrinsic::LifetimeEnd)
                    && editor.block_of(end) == editor.block_of(self.copy) =>
            {
                Some(end)
            }
            _ => return None,
        };
        let may_overlap = aliasing.may_overlap(&destination, &original);
        if may_overlap && late_end.is_some() {
            return None;
        }
        if let Some(end) = late_end {
            editor.move_to(end, Position::After(self.copy));
            self.postponed.insert(original.object());
        }
        let mut address = editor.operand(first, 1);
        if offset > 0 {
            let offset = editor.int(Int::new(64, offset.into()));
            address = editor.before(self.copy, "source").offset_with(
                Flags::INBOUNDS | Flags::NUSW,
                address,
                offset,
            );
        }
        Some((if may_overlap { Intrinsic::MemoryMove } else { Intrinsic::MemoryCopy }, address))
    }
}
