//! Puts changed nests back into their function.

use chrec_analysis::Flow;
use chrec_ir::{
    BlockId, Body, Cloner, Editor, Flags, Id, Intrinsic, Op, Origin, OriginRef, Origins, Position,
    SymbolId, ValueId,
};
use rustc_hash::FxHashSet;

use super::{Nest, handed_on};
use crate::utilities::{
    BlockOrder, bypass_empty_blocks, merge_blocks, only_incoming, remove_dead_code,
};
use crate::{History, PassContext, Revision};

/// Replaces each nest of the latest revision by what passes made of it.
pub(crate) fn splice<'db>(
    context: &mut PassContext<'db>,
    changed: &[(&Nest<'db>, &Revision<'db>)],
) {
    let _span = tracing::debug_span!("splice").entered();
    let (db, flow) = (context.db(), context.flow());
    let sizes = changed.iter().map(|(_, revision)| revision.code.body(db).value_count());
    let mut editor = Editor::with_room(&flow.body, sizes.sum());
    for (nest, revision) in changed {
        let body = revision.code.body(db);
        let mut history = nest.history.clone();
        history.extend(&revision.history);
        let origins = &*history.origins().expect("a cut is an edit");
        let copyings = editor.copying_count();
        for role in &origins.copyings {
            editor.begin_copying(role);
        }
        let cloner = Cloner::of_other(body);
        Splicer { flow, nest, body, origins, copyings, editor: &mut editor, cloner }.run();
    }
    remove_scaffolding(&mut editor, context.history());
    context.commit(editor);
}

/// Takes away what only the loop form or the old loops needed. `forming` leads from the editor's
/// body back to the one without that form, whose own shape is left alone.
fn remove_scaffolding(editor: &mut Editor, forming: &History) {
    let is_new_value = |editor: &Editor, value: ValueId| {
        forming.value(editor.origin(value).owned()).as_kept().is_none()
    };
    let is_new_block = |editor: &Editor, block: BlockId| {
        forming.block(editor.block_origin(block).owned()).as_kept().is_none()
    };
    editor.prune();
    for block in editor.blocks().collect::<Vec<_>>() {
        for phi in editor.phis(block) {
            if let Some(value) = only_incoming(editor, phi, |_| true)
                && is_new_value(editor, phi)
            {
                editor.replace(phi, value);
            }
        }
    }
    remove_dead_code(editor);
    merge_blocks(editor, |editor, block, next| {
        let (is_new, is_next_new) = (is_new_block(editor, block), is_new_block(editor, next));
        if is_new && !is_next_new {
            editor.swap_block_origins(block, next);
        }
        is_new || is_next_new
    });
    bypass_empty_blocks(editor, &BlockOrder::of(editor), is_new_block);
}

struct Splicer<'a> {
    flow: &'a Flow,
    nest: &'a Nest<'a>,
    /// The nest as it is now, and its origins in terms of the function.
    body: &'a Body,
    origins: &'a Origins,
    /// How many copyings the function had before this nest's.
    copyings: usize,
    editor: &'a mut Editor,
    cloner: Cloner<'a>,
}

impl Splicer<'_> {
    fn run(mut self) {
        let function = &*self.flow.body;
        let preheader =
            self.flow.preheader(self.nest.outermost).expect("a nest that changes has a preheader");
        // The nest's instructions take over the origins of these.
        let exit_starts = self.nest.exits.iter().flat_map(|&exit| handed_on(function, exit));
        for value in self.flow.instructions_of(self.nest.outermost).chain(exit_starts) {
            self.editor.retire(value);
        }
        self.editor.retire(function.terminator(preheader));
        self.place_blocks(preheader);
        self.map_inputs();
        self.map_scopes();
        self.copy_instructions();
        self.join_exits();
        self.record_gone_values();
    }

    /// An origin of the nest's, with its copyings numbered as the function's are.
    fn in_function<I: Copy>(&self, origin: OriginRef<'_, I>) -> Origin<I> {
        origin.through(self.copyings, OriginRef::unchanged)
    }

    /// Hands on, for debug records, what became of the instructions that the passes removed.
    fn record_gone_values(&mut self) {
        for (origin, replacement) in self.origins.gone() {
            let exists = |&value: &ValueId| {
                self.cloner.mapped(value).is_some() || self.body.get(value).is_constant()
            };
            let replacement =
                replacement.filter(exists).map(|value| self.cloner.import(self.editor, value));
            self.editor.record_gone(self.in_function(origin), replacement);
        }
    }

    /// Says what the function has for the parameters, the prelude and the symbols.
    fn map_inputs(&mut self) {
        for value in self.body.parameters().chain(self.body.instructions(self.body.entry())) {
            // A guard and the prelude's jump have no counterpart, and nothing uses them.
            let Some(kept) = self.origins.value(value).as_kept() else { continue };
            self.cloner.map_value(value, kept);
            // Dropped flags are all that is written back from the prelude.
            if self.body.block_of(value).is_some() {
                self.editor.drop_flags(kept, Flags::POISON_GENERATING - self.body.get(value).flags);
            }
        }
        for (own, &outer) in self.nest.symbols.iter().enumerate() {
            self.cloner.map_symbol(SymbolId::at(own), outer);
        }
    }

    /// A scope that is declared in the nest gets a fresh number. The accesses after the nest keep
    /// the old one, since they cannot tell which copy of the declaration ran last.
    fn map_scopes(&mut self) {
        if self.nest.scopes.is_empty() {
            return;
        }
        let mut declared = FxHashSet::default();
        for (_, data) in self.body.values() {
            if let (Op::Intrinsic(Intrinsic::ScopeDeclaration), Some(scopes)) =
                (data.op, data.scopes())
            {
                declared.extend(scopes.inside.iter().map(|scope| scope.number));
            }
        }
        for (own, &outer) in (0..).zip(&self.nest.scopes) {
            if !declared.contains(&own) {
                self.cloner.scopes.set(own, outer);
            }
        }
    }

    /// Copies all but the prelude, which the function has, and the `Exit`s.
    fn copy_instructions(&mut self) {
        let own_preheader = self.body.successors(self.body.entry())[0];
        for block in self.body.blocks().skip(1) {
            let home = self.cloner.block(block);
            let position = match self.editor.first(home) {
                // An exit block goes on with its own instructions.
                Some(own) if self.exit_of(block) == Some(home) => Position::Before(own),
                _ => Position::End(home),
            };
            for value in self.body.instructions(block) {
                if !matches!(self.body.op(value), Op::Exit(_)) {
                    let origin = self.in_function(self.origins.value(value));
                    let is_scratch = block == own_preheader && self.is_scratch(value, &origin);
                    let position =
                        if is_scratch { Position::Start(self.editor.entry()) } else { position };
                    self.cloner.copy(self.editor, value, position, origin);
                }
            }
        }
        self.cloner.remap(self.editor);
    }

    /// Whether a value is room in the frame that a pass has added. An `alloca` of the program's own
    /// may come to the preheader by unrolling, and must stay there.
    fn is_scratch(&self, value: ValueId, origin: &Origin<ValueId>) -> bool {
        let data = self.body.get(value);
        data.op == Op::Alloca
            && data.operands.iter().all(|&count| self.body.op(count) == Op::Int)
            && origin.source.is_none_or(|source| self.flow.body.op(source) != Op::Alloca)
    }

    /// Gives the code after the nest the values that the stubs hand on.
    fn join_exits(&mut self) {
        for block in self.body.blocks() {
            let Some(exit) = self.exit_of(block) else { continue };
            let results = self.body.get(self.body.terminator(block)).operands;
            for (old, &new) in handed_on(&self.flow.body, exit).zip(results) {
                let new = self.cloner.import(self.editor, new);
                self.editor.replace(old, new);
            }
            let home = self.cloner.block(block);
            if home != exit {
                self.editor.at(Position::End(home)).role("jump").jump(exit);
            }
        }
    }

    /// The function's block that follows a stub.
    fn exit_of(&self, block: BlockId) -> Option<BlockId> {
        Some(self.nest.exits[self.body.get(self.body.terminator(block)).exit_number()?])
    }

    /// Kept blocks stay where they are in the function, and each new one follows its neighbour.
    fn place_blocks(&mut self, preheader: BlockId) {
        let (prelude, outermost) = (self.body.entry(), self.nest.outermost);
        let own_preheader = self.body.successors(prelude)[0];
        let mut previous = preheader;
        for block in self.body.blocks() {
            let origin = self.origins.block(block);
            if block == prelude || block == own_preheader {
                self.cloner.map_block(block, preheader);
                continue;
            }
            if let Some(exit) = self.exit_of(block).filter(|&exit| origin.as_kept() == Some(exit)) {
                self.cloner.map_block(block, exit);
                continue;
            }
            previous = match origin.as_kept() {
                Some(kept) if self.flow.loops.contains(outermost, kept) => kept,
                // It was the preheader or an exit block, and another block has taken that place.
                Some(kept) => self.editor.add_block_after(previous, Origin::derived(kept, "split")),
                None => self.editor.add_block_after(previous, self.in_function(origin)),
            };
            self.cloner.map_block(block, previous);
        }
    }
}
