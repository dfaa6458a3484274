//! Where each value and block of a new body came from.
//!
//! Origins give names, debug locations and the attachments that are not modelled. No meaning
//! rests on them: a value whose origin is lost is still written, and does the same.

use std::ops::Deref;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{BlockId, Body, Id, Offsets, Packed, Table, ValueId};

type Copies = SmallVec<[u32; 4]>;

/// How one value or block relates to the earlier body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin<I, C = Copies> {
    /// What it is, is a copy of, or is named after.
    pub source: Option<I>,
    /// Empty for the source itself or a copy of it. Otherwise the thing is new, and this says in
    /// a word what it is for; the word goes into its name.
    pub role: &'static str,
    /// The copyings that led to it, earliest first, as positions in [`Origins::copyings`].
    pub copies: C,
}

/// An origin that is read from [`Origins`].
pub type OriginRef<'a, I> = Origin<I, &'a [u32]>;

impl<I: Copy> Origin<I> {
    /// The origin of what stays as it was.
    #[inline]
    pub fn kept(source: I) -> Self {
        Origin::derived(source, "")
    }

    /// Something new that takes its name and debug location from `source`.
    #[inline]
    pub fn derived(source: I, role: &'static str) -> Self {
        Origin { source: Some(source), role, copies: SmallVec::new() }
    }

    /// The origin of what comes from nothing in the earlier body.
    pub fn fresh(role: &'static str) -> Self {
        Origin { source: None, role, copies: SmallVec::new() }
    }

    /// The origin of the copy that `copying` makes of a thing with this origin.
    #[inline]
    pub fn copied(mut self, copying: u32) -> Self {
        self.copies.push(copying);
        self
    }
}

impl<I> OriginRef<'_, I> {
    /// The origin of something in a body that no pass has changed.
    #[inline]
    pub fn unchanged(source: I) -> Self {
        Origin { source: Some(source), role: "", copies: &[] }
    }
}

impl<I: Copy, C: Deref<Target = [u32]>> Origin<I, C> {
    /// The source, if this is the source itself.
    #[inline]
    pub fn as_kept(&self) -> Option<I> {
        self.as_instance().filter(|_| self.copies.is_empty())
    }

    /// The source, if this is the source itself or a copy of it.
    #[inline]
    pub fn as_instance(&self) -> Option<I> {
        self.source.filter(|_| self.role.is_empty())
    }

    /// A copy that borrows nothing.
    #[inline]
    pub fn owned(&self) -> Origin<I> {
        Origin {
            source: self.source,
            role: self.role,
            copies: self.copies.iter().copied().collect(),
        }
    }

    /// This origin in terms of a yet earlier body, to which `earlier` relates its source.
    /// `copyings` is how many copyings came before this one's.
    #[inline]
    pub fn through<'a>(
        &self,
        copyings: usize,
        earlier: impl FnOnce(I) -> OriginRef<'a, I>,
    ) -> Origin<I> {
        let mut origin = self.source.map_or(Origin::fresh(""), |source| earlier(source).owned());
        if !self.role.is_empty() {
            origin.role = self.role;
        }
        self.copies.iter().for_each(|&copy| origin.copies.push(copy + copyings as u32));
        origin
    }
}

/// An origin as it is stored. Every revision keeps one for each value, and most share all but
/// their source with many others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trace<I> {
    source: Packed<I>,
    /// A position in [`Lineages`], plus one; zero for the source itself.
    lineage: u32,
}

impl<I: Id> Trace<I> {
    #[inline]
    pub(crate) fn kept(source: I) -> Self {
        Trace { source: Some(source).into(), lineage: 0 }
    }

    /// The same in a table that has `lineages` more before its own, and with another source.
    fn moved(self, lineages: u32, source: impl FnOnce(I) -> I) -> Self {
        let lineage = if self.lineage == 0 { 0 } else { self.lineage + lineages };
        Trace { source: self.source.get().map(source).into(), lineage }
    }
}

/// An origin without its source.
type Lineage = Origin<()>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lineages(Vec<Lineage>);

impl Lineages {
    /// How many of the latest are searched for one to share.
    const RECENT: usize = 4;

    #[inline]
    pub(crate) fn get<I: Id>(&self, trace: Trace<I>) -> OriginRef<'_, I> {
        let (role, copies) = match trace.lineage.checked_sub(1) {
            None => ("", &[][..]),
            Some(index) => (self.0[index as usize].role, &self.0[index as usize].copies[..]),
        };
        Origin { source: trace.source.get(), role, copies }
    }

    #[inline]
    pub(crate) fn store<I: Id>(&mut self, Origin { source, role, copies }: Origin<I>) -> Trace<I> {
        let is_plain = role.is_empty() && copies.is_empty();
        let lineage = if is_plain { 0 } else { self.find(Origin { source: None, role, copies }) };
        Trace { source: source.into(), lineage }
    }

    fn find(&mut self, lineage: Lineage) -> u32 {
        // Not `==`, which calls `memcmp`. Most roles are empty and so point nowhere, and with AVX-512
        // glibc is very slow on such a pointer.
        let is_same = |other: &Lineage| {
            other.copies.iter().eq(&lineage.copies)
                && other.role.len() == lineage.role.len()
                && (other.role.is_empty() || other.role == lineage.role)
        };
        let back = self.0.iter().rev().take(Self::RECENT).position(is_same);
        if back.is_none() {
            self.0.push(lineage);
        }
        (self.0.len() - back.unwrap_or(0)) as u32
    }
}

/// How a new body relates to an earlier one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origins {
    pub(crate) values: Table<ValueId, Trace<ValueId>>,
    pub(crate) blocks: Table<BlockId, Trace<BlockId>>,
    pub(crate) gone: Vec<(Trace<ValueId>, Packed<ValueId>)>,
    pub(crate) lineages: Lineages,
    /// For each time that a region was copied, the word that goes into the copies' names.
    pub copyings: Vec<&'static str>,
}

impl Origins {
    /// Those of a body that no pass has changed.
    pub fn identity(body: &Body) -> Origins {
        Origins {
            values: (0..body.value_count()).map(|index| Trace::kept(ValueId::at(index))).collect(),
            blocks: body.blocks().map(Trace::kept).collect(),
            gone: Vec::new(),
            lineages: Lineages::default(),
            copyings: Vec::new(),
        }
    }

    /// Adds the origins of a second body, whose ids go on from this one's and whose sources begin
    /// at `sources`. A pass that moves code from the second body into the first numbers them so.
    pub fn append(&mut self, other: &Origins, sources: Offsets) {
        let (lineages, copyings) = (self.lineages.0.len() as u32, self.copyings.len() as u32);
        self.lineages.0.extend(other.lineages.0.iter().map(|lineage| Lineage {
            copies: lineage.copies.iter().map(|copy| copy + copyings).collect(),
            ..*lineage
        }));
        self.copyings.extend(&other.copyings);
        let own = Offsets { values: self.values.len() as u32, blocks: 0 };
        let value = |trace: Trace<ValueId>| trace.moved(lineages, |source| sources.value(source));
        self.values.extend(other.values.items().iter().copied().map(value));
        let block = |trace: &Trace<BlockId>| trace.moved(lineages, |source| sources.block(source));
        self.blocks.extend(other.blocks.items().iter().map(block));
        let gone = other.gone.iter();
        self.gone.extend(
            gone.map(|&(trace, now)| (value(trace), now.get().map(|now| own.value(now)).into())),
        );
    }

    /// Gives the sources other ids. An instruction that is gone and gets none is forgotten.
    pub(crate) fn renumber_sources(
        &mut self,
        value: impl Fn(ValueId) -> Option<ValueId>,
        block: impl Fn(BlockId) -> Option<BlockId>,
    ) {
        for trace in
            self.values.items_mut().iter_mut().chain(self.gone.iter_mut().map(|entry| &mut entry.0))
        {
            trace.source = trace.source.get().and_then(&value).into();
        }
        for trace in self.blocks.items_mut() {
            trace.source = trace.source.get().and_then(&block).into();
        }
        self.gone.retain(|entry| entry.0.source.get().is_some());
    }

    /// What a value of the new body was made from.
    #[inline]
    pub fn value(&self, value: ValueId) -> OriginRef<'_, ValueId> {
        self.lineages.get(self.values[value])
    }

    /// What a block of the new body was made from.
    #[inline]
    pub fn block(&self, block: BlockId) -> OriginRef<'_, BlockId> {
        self.lineages.get(self.blocks[block])
    }

    /// Each value of the new body, after its origin.
    pub(crate) fn living(&self) -> impl Iterator<Item = (OriginRef<'_, ValueId>, Option<ValueId>)> {
        self.values.ids().map(|value| (self.value(value), Some(value)))
    }

    /// Instructions and copies of them that are no more, each with the value that replaced it.
    pub fn gone(&self) -> impl Iterator<Item = (OriginRef<'_, ValueId>, Option<ValueId>)> {
        self.gone.iter().map(|&(trace, now)| (self.lineages.get(trace), now.get()))
    }

    /// The origins of the body that `later` describes, in terms of this one's earlier body.
    pub fn then(&self, later: &Origins) -> Origins {
        let mut joiner = Joiner::new(self, later);
        let mut successors = Table::filled(self.values.len(), Packed::NONE);
        let living = later.values.iter().map(|(value, &trace)| (trace, Some(value).into()));
        for (trace, now) in living.chain(later.gone.iter().copied()) {
            if let (Some(source), 0) = (trace.source.get(), trace.lineage) {
                successors[source] = now;
            }
        }
        let mut gone = Vec::with_capacity(self.gone.len() + later.gone.len());
        let successor = |by: Packed<ValueId>| by.get().map_or(Packed::NONE, |by| successors[by]);
        gone.extend(self.gone.iter().map(|&(trace, by)| (trace, successor(by))));
        for &(trace, by) in &later.gone {
            let trace = joiner.join(trace, &self.values);
            if joiner.lineages.get(trace).role.is_empty() {
                gone.push((trace, by));
            }
        }
        joiner.finish(gone)
    }

    /// The same without the instructions that are no more.
    pub fn then_living(&self, later: &Origins) -> Origins {
        Joiner::new(self, later).finish(Vec::new())
    }
}

/// Follows traces back through two revisions.
struct Joiner<'a> {
    earlier: &'a Origins,
    later: &'a Origins,
    /// The earlier revision's, and then the new ones.
    lineages: Lineages,
    /// The new lineage for each pair of an earlier and a later one.
    joined: FxHashMap<(u32, u32), u32>,
}

impl<'a> Joiner<'a> {
    fn new(earlier: &'a Origins, later: &'a Origins) -> Self {
        Joiner { earlier, later, lineages: earlier.lineages.clone(), joined: FxHashMap::default() }
    }

    fn finish(mut self, gone: Vec<(Trace<ValueId>, Packed<ValueId>)>) -> Origins {
        let (earlier, later) = (self.earlier, self.later);
        Origins {
            values: later.values.items().iter().map(|&at| self.join(at, &earlier.values)).collect(),
            blocks: later.blocks.items().iter().map(|&at| self.join(at, &earlier.blocks)).collect(),
            gone,
            lineages: self.lineages,
            copyings: [&earlier.copyings[..], &later.copyings[..]].concat(),
        }
    }
    #[inline]
    fn join<I: Id>(&mut self, trace: Trace<I>, earlier: &Table<I, Trace<I>>) -> Trace<I> {
        let before = trace.source.get().map_or(Trace { lineage: 0, ..trace }, |at| earlier[at]);
        if trace.lineage == 0 {
            return before;
        }
        let lineage = *self.joined.entry((before.lineage, trace.lineage)).or_insert_with(|| {
            let origin = self.later.lineages.get(trace);
            let copyings = self.earlier.copyings.len();
            let origin = origin.through(copyings, |_| self.earlier.lineages.get(before));
            self.lineages.store(origin).lineage
        });
        Trace { lineage, ..before }
    }
}
