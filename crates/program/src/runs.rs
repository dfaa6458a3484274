//! A module as its functions and the runs of other items between them.
//!
//! With debug information a module has tens of thousands of items, nearly all of them small and
//! seldom edited. Asking about each after every edit would cost more than the edit.

use std::hash::BuildHasher;

use chrec_lower::{Item, ItemKind, Module, ReadRun};
use rustc_hash::FxBuildHasher;
use salsa::Database;

use crate::{Fault, check_item, guarded};

/// About how many items a run has.
const RUN_LENGTH: u64 = 128;

/// A piece of a module that is worked on as one.
#[derive(Clone, Copy, PartialEq, Eq, salsa::SalsaValue)]
pub enum Part<'db> {
    /// A function with a body.
    Definition(Item),
    /// Other items.
    Run(Run<'db>),
}

/// Items of one kind that follow one another, and are not function definitions.
#[salsa::tracked]
pub struct Run<'db> {
    #[returns(copy)]
    module: Module,
    #[returns(copy)]
    pub(crate) first: Item,
    #[tracked]
    #[returns(deref)]
    pub(crate) items: Vec<Item>,
}

/// Where a run ends depends on names alone, so a new item changes only the run that it joins.
#[salsa::tracked(returns(deref))]
pub fn parts<'db>(db: &'db dyn Database, module: Module) -> Vec<Part<'db>> {
    let starts_run = |name| FxBuildHasher.hash_one(name).is_multiple_of(RUN_LENGTH);
    let belong_together = |one: &Item, next: &Item| {
        let kind = next.kind(db);
        kind != ItemKind::Definition
            && kind == one.kind(db)
            && !next.name(db).as_ref().is_some_and(starts_run)
    };
    let part = |items: &[Item]| match items[0].kind(db) {
        ItemKind::Definition => Part::Definition(items[0]),
        _ => Part::Run(Run::new(db, module, items[0], items.to_vec())),
    };
    module.items(db).chunk_by(belong_together).map(part).collect()
}

#[salsa::tracked(returns(copy))]
fn run_is_sound<'db>(db: &'db dyn Database, run: Run<'db>) -> bool {
    read_run(db, run).is_some_and(|read| read.names_are_sound(db, run.module(db), run.items(db)))
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn read_run<'db>(db: &'db dyn Database, run: Run<'db>) -> Option<ReadRun> {
    let _span = tracing::debug_span!("read_run").entered();
    ReadRun::of(db, run.module(db), run.items(db))
}

impl<'db> Run<'db> {
    /// The items that have errors, or make chrec fail.
    pub fn faults(self, db: &'db dyn Database) -> Vec<Fault> {
        if guarded(db, self.first(db), || run_is_sound(db, self)) == Ok(true) {
            return Vec::new();
        }
        self.items(db)
            .iter()
            .filter_map(|&item| check_item(db, self.module(db), item, || {}).err())
            .collect()
    }
}

impl<'db> Part<'db> {
    /// Its first item. All have the kind of that one.
    pub(crate) fn first(self, db: &dyn Database) -> Item {
        match self {
            Part::Definition(item) => item,
            Part::Run(run) => run.first(db),
        }
    }

    pub(crate) fn items(&'db self, db: &'db dyn Database) -> &'db [Item] {
        match self {
            Part::Definition(item) => std::slice::from_ref(item),
            Part::Run(run) => run.items(db),
        }
    }
    /// The function that it is.
    pub fn as_definition(self) -> Option<Item> {
        if let Part::Definition(item) = self { Some(item) } else { None }
    }

    /// Roughly how much text there is to work on.
    pub fn size(self, db: &dyn Database) -> usize {
        match self {
            Part::Definition(item) => item.source(db).size(),
            Part::Run(run) => run.items(db).len() * 64,
        }
    }
}
