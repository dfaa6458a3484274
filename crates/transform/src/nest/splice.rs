//! Puts changed nests back into their function.

use chrec_analysis::Flow;
use chrec_ir::{
    BlockId, Body, Editor, Flags, Id, Op, Origin, OriginRef, Origins, Position, Table, ValueData,
    ValueId,
};

use super::Nest;
use crate::Revision;
use crate::cleanup::remove_scaffolding;
use crate::progress::Progress;

/// Replaces each nest of the latest revision by what passes made of it.
pub(crate) fn splice<'db>(progress: &mut Progress<'db>, changed: &[(&Nest<'db>, &Revision<'db>)]) {
    let _span = tracing::debug_span!("splice").entered();
    let flow = progress.flow();
    let sizes = changed.iter().map(|(_, revision)| revision.code.body(progress.db).value_count());
    let mut editor = Editor::with_room(&flow.body, sizes.sum());
    for (nest, revision) in changed {
        let body = revision.code.body(progress.db);
        let origins = nest.origins.then(&revision.origins);
        let copyings = editor.copying_count();
        origins.copyings.iter().for_each(|role| _ = editor.begin_copying(role));
        Splicer { flow, nest, body, origins, copyings, editor: &mut editor }.run();
    }
    remove_scaffolding(&mut editor, progress.origins());
    progress.commit(editor);
}

struct Splicer<'a> {
    flow: &'a Flow,
    nest: &'a Nest<'a>,
    /// The nest as it is now, and its origins in terms of the function.
    body: &'a Body,
    origins: Origins,
    /// How many copyings the function had before this nest's.
    copyings: usize,
    editor: &'a mut Editor,
}

impl Splicer<'_> {
    fn run(mut self) {
        let (function, body) = (&*self.flow.body, self.body);
        let preheader =
            self.flow.preheader(self.nest.outermost).expect("a nest that changes has a preheader");
        for value in
            self.flow.instructions_of(self.nest.outermost).chain([function.terminator(preheader)])
        {
            self.editor.retire(value);
        }
        for &exit in &self.nest.exits {
            handed_on(function, exit).for_each(|value| self.editor.retire(value));
        }
        let blocks = self.place_blocks(preheader);
        let mut values = Table::filled(body.value_count(), ValueId::at(0));
        for (value, data) in
            body.values().filter(|(_, data)| data.block.is_none_or(|block| block == body.entry()))
        {
            values[value] = self.outside_value(value, data, &values);
        }

        let mut copies = Vec::with_capacity(body.value_count());
        for block in body.blocks().skip(1) {
            // An exit block goes on with its own instructions.
            let is_exit = self.exit_of(block) == Some(blocks[block]);
            let position = self
                .editor
                .first(blocks[block])
                .filter(|_| is_exit)
                .map_or(Position::End(blocks[block]), Position::Before);
            for value in
                body.instructions(block).filter(|&value| !matches!(body[value].op, Op::Exit(..)))
            {
                let origin = self.origins.value(value).through(self.copyings, OriginRef::unchanged);
                values[value] = self.editor.insert(position, body[value].clone(), origin);
                copies.push(values[value]);
            }
        }
        for copy in copies {
            let data = &mut self.editor[copy];
            data.operands.iter_mut().for_each(|operand| *operand = values[*operand]);
            data.targets.iter_mut().for_each(|target| *target = blocks[*target]);
        }
        for block in body.blocks() {
            let Some(exit) = self.exit_of(block) else { continue };
            for (old, &new) in handed_on(function, exit).zip(&body[body.terminator(block)].operands)
            {
                self.editor.replace(old, values[new]);
            }
            if blocks[block] != exit {
                self.editor.insert(
                    Position::End(blocks[block]),
                    ValueData::jump(exit),
                    Origin::fresh("jump"),
                );
            }
        }
        for (origin, replacement) in self.origins.gone() {
            self.editor.record_gone(
                origin.through(self.copyings, OriginRef::unchanged),
                replacement.map(|value| values[value]),
            );
        }
    }

    /// The function's block that follows a stub.
    fn exit_of(&self, block: BlockId) -> Option<BlockId> {
        match self.body[self.body.terminator(block)].op {
            Op::Exit(number, _) => Some(self.nest.exits[number as usize]),
            _ => None,
        }
    }

    /// Kept blocks stay where they are in the function, and each new one follows its neighbour.
    fn place_blocks(&mut self, preheader: BlockId) -> Table<BlockId, BlockId> {
        let (mut previous, first) = (preheader, self.body.successors(self.body.entry())[0]);
        let blocks = self.body.blocks();
        let mut place = |block: BlockId| {
            let origin = self.origins.block(block);
            if block == self.body.entry() || block == first {
                return preheader;
            }
            match origin.as_kept() {
                Some(kept) if self.exit_of(block) == Some(kept) => return kept,
                Some(kept) if self.flow.loops.contains(self.nest.outermost, kept) => {
                    previous = kept
                }
                Some(kept) => {
                    previous = self.editor.add_block_after(previous, Origin::derived(kept, "split"))
                }
                None => {
                    previous = self.editor.add_block_after(
                        previous,
                        origin.through(self.copyings, OriginRef::unchanged),
                    )
                }
            }
            previous
        };
        blocks.map(&mut place).collect()
    }

    /// The function's value for a parameter, a constant or an instruction of the prelude.
    fn outside_value(
        &mut self,
        value: ValueId,
        data: &ValueData,
        values: &Table<ValueId, ValueId>,
    ) -> ValueId {
        match self.origins.value(value).as_kept() {
            Some(kept) => {
                // Dropped flags are all that is written back from the prelude.
                if data.block.is_some() {
                    self.editor[kept].flags -= Flags::POISON_GENERATING - data.flags;
                }
                kept
            }
            None if data.is_constant() => {
                let operands = data.operands.iter().map(|&operand| values[operand]).collect();
                self.editor.constant(
                    ValueData { operands, ..data.clone() },
                    self.origins.value(value).owned(),
                )
            }
            // A guard, or the prelude's jump: nothing uses it.
            None => value,
        }
    }
}

/// The instructions at the start of an exit block that its stub takes over.
fn handed_on(function: &Body, exit: BlockId) -> impl Iterator<Item = ValueId> + '_ {
    function
        .instructions(exit)
        .take_while(|&value| matches!(function[value].op, Op::Phi | Op::LandingPad))
}
