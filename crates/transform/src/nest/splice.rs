//! Puts changed nests back into their function.

use chrec_analysis::Flow;
use chrec_ir::{
    BlockId, Body, Cloner, Editor, Flags, Id, Intrinsic, Op, Origin, OriginRef, Origins, Position,
    SymbolId, ValueId,
};
use rustc_hash::FxHashSet;

use super::Nest;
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
        Splicer {
            flow,
            nest,
            body,
            origins,
            copyings,
            editor: &mut editor,
            cloner: Cloner::of_other(body),
        }
        .run();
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
        let exit_starts = self.nest.exits.iter().flat_map(|&exit| handed_on(function, exit));
        for value in self
            .flow
            .instructions_of(self.nest.outermost)
            .chain([function.terminator(preheader)])
            .chain(exit_starts)
        {
            self.editor.retire(value);
        }
        self.place_blocks(preheader);
        self.map_inputs();
        self.copy_instructions();
        self.join_exits();
        for (origin, replacement) in self.origins.gone() {
            let is_mapped = |&value: &ValueId| {
                self.cloner.mapped(value).is_some() || self.body.get(value).is_constant()
            };
            let replacement =
                replacement.filter(is_mapped).map(|value| self.cloner.import(self.editor, value));
            self.editor
                .record_gone(origin.through(self.copyings, OriginRef::unchanged), replacement);
        }
    }

    /// Says what the function has for the parameters, the prelude, the symbols and the scopes.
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
        // A scope that is declared in the nest gets a fresh number. The accesses after the nest keep
        // the old one, since they cannot tell which copy of the declaration ran last.
        let declarations = self
            .body
            .values()
            .filter(|(_, data)| data.op == Op::Intrinsic(Intrinsic::ScopeDeclaration));
        let declared: FxHashSet<u32> = declarations
            .filter_map(|(_, data)| data.scopes())
            .flat_map(|scopes| &scopes.inside)
            .map(|scope| scope.number)
            .collect();
        for (own, &outer) in (0..).zip(&self.nest.scopes).filter(|(own, _)| !declared.contains(own))
        {
            self.cloner.scopes.set(own, outer);
        }
    }

    fn copy_instructions(&mut self) {
        for block in self.body.blocks().skip(1) {
            let home = self.cloner.block(block);
            // An exit block goes on with its own instructions.
            let own = self.editor.first(home).filter(|_| self.exit_of(block) == Some(home));
            let position = own.map_or(Position::End(home), Position::Before);
            for value in self
                .body
                .instructions(block)
                .filter(|&value| !matches!(self.body.op(value), Op::Exit(_)))
            {
                let origin = self.origins.value(value).through(self.copyings, OriginRef::unchanged);
                self.cloner.copy(self.editor, value, position, origin);
            }
        }
        self.cloner.remap(self.editor);
    }

    fn join_exits(&mut self) {
        for block in self.body.blocks() {
            let Some(exit) = self.exit_of(block) else { continue };
            for (old, &new) in handed_on(&self.flow.body, exit)
                .zip(self.body.get(self.body.terminator(block)).operands)
            {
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
        let first = self.body.successors(self.body.entry())[0];
        let mut previous = preheader;
        for block in self.body.blocks() {
            let origin = self.origins.block(block);
            let home = match origin.as_kept() {
                _ if block == self.body.entry() || block == first => preheader,
                Some(kept) if self.exit_of(block) == Some(kept) => kept,
                kept => {
                    previous = match kept {
                        Some(kept) if self.flow.loops.contains(self.nest.outermost, kept) => kept,
                        Some(kept) => {
                            self.editor.add_block_after(previous, Origin::derived(kept, "split"))
                        }
                        None => self.editor.add_block_after(
                            previous,
                            origin.through(self.copyings, OriginRef::unchanged),
                        ),
                    };
                    previous
                }
            };
            self.cloner.map_block(block, home);
        }
    }
}

/// The instructions at the start of an exit block that its stub takes over.
fn handed_on(function: &Body, exit: BlockId) -> impl Iterator<Item = ValueId> + '_ {
    function
        .instructions(exit)
        .take_while(|&value| matches!(function.op(value), Op::Phi | Op::LandingPad { .. }))
}
