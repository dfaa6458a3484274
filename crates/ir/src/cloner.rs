//! Copies instructions, within one body or from one to another.
//!
//! Copying takes two steps, since an instruction may use one that comes after it. [`Cloner::copy`]
//! makes a copy that still names the old operands and targets, and [`Cloner::remap`] then gives
//! all copies so far the new ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::values::Translation;
use crate::{
    BlockId, Body, Editor, Id, Intrinsic, Op, Origin, Packed, Position, Scope, Scopes, Symbol,
    SymbolId, Table, ValueId,
};

/// Makes copies, and remembers the latest one of each value and block.
pub struct Cloner<'a> {
    source: Source<'a>,
    values: Mapping<ValueId>,
    blocks: Mapping<BlockId>,
    /// The copies that still have their old operands.
    unmapped: Vec<ValueId>,
    translation: Translation,
    /// The new number of each symbol of another body.
    pub symbols: Renumbering,
    /// The new number of each alias scope and domain that gets one.
    pub scopes: Renumbering,
    /// What has become of each list of scopes, since many accesses share one.
    scope_lists: FxHashMap<Arc<Scopes>, Arc<Scopes>>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    /// The editor itself, as it is now.
    Editor,
    /// The body that the editor was made from, as it was before any change.
    Original(&'a Body),
    /// A body that shares no ids with the editor.
    Other(&'a Body),
}

/// New ids for some old ones. It can be emptied in time that depends only on how many there are.
struct Mapping<I> {
    new: Table<I, Packed<I>>,
    keys: Vec<I>,
}

impl<I: Id> Mapping<I> {
    fn new() -> Self {
        Mapping { new: Table::default(), keys: Vec::new() }
    }

    #[inline]
    fn get(&self, old: I) -> Option<I> {
        self.new.get(old)?.get()
    }

    #[inline]
    fn set(&mut self, old: I, new: I) {
        self.new.grow(old.index() + 1, Packed::NONE);
        if std::mem::replace(&mut self.new[old], Some(new).into()).get().is_none() {
            self.keys.push(old);
        }
    }

    fn clear(&mut self) {
        for old in self.keys.drain(..) {
            self.new[old] = Packed::NONE;
        }
    }
}

/// New numbers for symbols or scopes.
#[derive(Default)]
pub struct Renumbering {
    new: FxHashMap<u32, u32>,
    /// The old numbers that were given one, in that order.
    pub order: Vec<u32>,
}

impl Renumbering {
    /// Says what a number is to become.
    pub fn set(&mut self, old: u32, new: u32) {
        if self.new.insert(old, new).is_none() {
            self.order.push(old);
        }
    }

    fn get_or_add(&mut self, old: u32, fresh: impl FnOnce(usize) -> u32) -> u32 {
        if !self.new.contains_key(&old) {
            self.set(old, fresh(self.order.len()));
        }
        self.new[&old]
    }

    fn clear(&mut self) {
        self.new.clear();
        self.order.clear();
    }
}

impl<'a> Cloner<'a> {
    /// Copies instructions of the editor itself. What is not mapped stays as it is.
    pub fn within_editor() -> Cloner<'static> {
        Cloner::new(Source::Editor, Translation::identity())
    }

    /// Copies instructions of the body that the editor was made from, as they were before any
    /// change. What is not mapped stays as it is.
    pub fn of_original(body: &'a Body) -> Cloner<'a> {
        Cloner::new(Source::Original(body), Translation::identity())
    }

    /// Copies instructions of any body. Constants come along; all else that they use must be
    /// mapped. A symbol that is given no number gets the next from zero on, and every alias scope
    /// that is given none gets a fresh one.
    pub fn of_other(body: &'a Body) -> Cloner<'a> {
        Cloner::new(Source::Other(body), Translation::default())
    }

    fn new(source: Source<'a>, translation: Translation) -> Cloner<'a> {
        Cloner {
            source,
            values: Mapping::new(),
            blocks: Mapping::new(),
            unmapped: Vec::new(),
            translation,
            symbols: Renumbering::default(),
            scopes: Renumbering::default(),
            scope_lists: FxHashMap::default(),
        }
    }

    /// Forgets all copies, for a start on another region or another editor.
    pub fn clear(&mut self) {
        self.values.clear();
        self.blocks.clear();
        self.translation.clear();
        self.symbols.clear();
        self.forget_scopes();
    }

    /// Forgets the new numbers of alias scopes, for a start on another copy.
    pub fn forget_scopes(&mut self) {
        self.scopes.clear();
        self.scope_lists.clear();
    }

    /// Says what stands for `old` in the copies.
    #[inline]
    pub fn map_value(&mut self, old: ValueId, new: ValueId) {
        self.values.set(old, new);
    }

    /// Takes back what `old` is mapped to.
    pub fn unmap_value(&mut self, old: ValueId) {
        self.values.new[old] = Packed::NONE;
    }

    /// Says what stands for `old` in the copies.
    #[inline]
    pub fn map_block(&mut self, old: BlockId, new: BlockId) {
        self.blocks.set(old, new);
    }

    /// The latest copy of a value, or what it is mapped to.
    #[inline]
    pub fn mapped(&self, old: ValueId) -> Option<ValueId> {
        self.values.get(old)
    }

    /// The same, or else the value itself.
    #[inline]
    pub fn value(&self, old: ValueId) -> ValueId {
        self.values.get(old).unwrap_or(old)
    }

    /// What a block is mapped to, or else the block itself.
    #[inline]
    pub fn block(&self, old: BlockId) -> BlockId {
        self.blocks.get(old).unwrap_or(old)
    }

    /// Copies an instruction, and maps it to its copy.
    #[inline]
    pub fn copy(
        &mut self,
        editor: &mut Editor,
        old: ValueId,
        position: Position,
        origin: Origin<ValueId>,
    ) -> ValueId {
        let new = self.duplicate(editor, old);
        editor.add_slot(origin);
        editor.link(new, position);
        // A declaration starts its scope anew. Two copies of one that shared it would claim that
        // accesses of different iterations are apart.
        if editor.op(new) == Op::Intrinsic(Intrinsic::ScopeDeclaration) {
            self.renew_declared_scopes(editor, new);
        }
        self.values.set(old, new);
        self.unmapped.push(new);
        new
    }

    #[inline]
    fn duplicate(&mut self, editor: &mut Editor, old: ValueId) -> ValueId {
        match self.source {
            Source::Editor => {
                editor.resolve_operands(old);
                editor.values.duplicate(old)
            }
            Source::Original(body) | Source::Other(body) => {
                editor.values.import(body, old, &mut self.translation)
            }
        }
    }

    fn renew_declared_scopes(&mut self, editor: &mut Editor, declaration: ValueId) {
        if matches!(self.source, Source::Other(_)) {
            return;
        }
        let Some(declared) = editor.get(declaration).scopes().cloned() else { return };
        for scope in &declared.inside {
            self.scopes.set(scope.number, editor.fresh_scope_number());
        }
        self.scope_lists.clear();
    }

    /// Gives the copies that were made since the last call their new operands and targets.
    pub fn remap(&mut self, editor: &mut Editor) {
        for copy in std::mem::take(&mut self.unmapped) {
            for position in 0..editor.get(copy).operands.len() {
                let new = self.import(editor, editor.get(copy).operands[position]);
                editor.values.operands_mut(copy)[position] = new;
            }
            for target in editor.values.targets_mut(copy) {
                *target = self.block(*target);
            }
            if editor.get(copy).scopes().is_some() {
                self.remap_scopes(editor, copy);
            }
        }
    }

    /// What stands for `old` in the editor. A constant of another body is copied when it is first
    /// asked for.
    #[inline]
    pub fn import(&mut self, editor: &mut Editor, old: ValueId) -> ValueId {
        match (self.values.get(old), self.source) {
            (Some(new), _) => new,
            (None, Source::Other(body)) => self.import_constant(editor, body, old),
            (None, _) => old,
        }
    }

    fn import_constant(&mut self, editor: &mut Editor, body: &Body, old: ValueId) -> ValueId {
        let data = body.get(old);
        assert!(data.is_constant(), "a copy uses a value that was neither copied nor mapped");
        for &operand in data.operands {
            self.import(editor, operand);
        }
        let copy = self.duplicate(editor, old);
        for operand in editor.values.operands_mut(copy) {
            *operand = self.value(*operand);
        }
        if let Some(Symbol::Numbered(id)) = data.symbol() {
            let number = self.symbols.get_or_add(id.index() as u32, |count| count as u32);
            editor.values.packed[copy].set_bits(number.into());
        }
        let new = editor.share_last(copy);
        self.values.set(old, new);
        new
    }

    fn remap_scopes(&mut self, editor: &mut Editor, copy: ValueId) {
        let is_other = matches!(self.source, Source::Other(_));
        if !is_other && self.scopes.new.is_empty() {
            return;
        }
        let Some(old) = editor.get(copy).scopes().cloned() else { return };
        let scopes = &mut self.scopes;
        let mut renumber = |number: u32| match is_other {
            true => scopes.get_or_add(number, |_| editor.fresh_scope_number()),
            false => scopes.new.get(&number).copied().unwrap_or(number),
        };
        let new = self.scope_lists.entry(old).or_insert_with_key(|old| {
            let rename = |scope: Scope| Scope {
                domain: renumber(scope.domain),
                number: renumber(scope.number),
            };
            Arc::new(old.map(rename))
        });
        editor.edit_detail(copy, |detail| detail.metadata.scopes = Some(Arc::clone(new)));
    }

    /// Says which number a symbol of the other body has in the editor.
    pub fn map_symbol(&mut self, old: SymbolId, new: SymbolId) {
        self.symbols.set(old.index() as u32, new.index() as u32);
    }
}
