//! The index from a global's name to the items that mention it. An edit touches only the names that
//! it adds or drops, so the facts about all callers of a function need no look at the whole module.

use std::collections::hash_map::Entry;

use chrec_syntax::for_each_global;
use rustc_hash::FxHashMap;
use salsa::plumbing::AsId;
use salsa::{Accumulator, Database};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Name, Source};
use crate::{Extent, Item, Module, Read};

/// With more users than this, nothing is said of a global. It bounds what one edit can cost.
const MAX_USERS: usize = 64;

/// Names that start so are left out, since nearly all are intrinsics with many users.
const RESERVED: &str = "@llvm.";

/// For each global name, the items that mention it and how often.
#[derive(Debug, Default)]
pub struct Users(FxHashMap<SmolStr, Mentions>);

#[derive(Debug)]
enum Mentions {
    Few(SmallVec<[(Item, u32); 1]>),
    /// For a name that has, or once had, too many users to search a list for one.
    Many(Box<FxHashMap<Item, u32>>),
}

/// How often an item mentions each global name. Where it defines `own` does not count.
pub(super) fn mentions(source: &Source<&str>, own: Option<&SmolStr>) -> FxHashMap<SmolStr, u32> {
    let text = match source {
        Source::Text(text) => text,
        Source::Built(built) => {
            let all = built.mentions().into_iter().map(|(name, count)| (name.clone(), count));
            return all.filter(|(name, _)| !name.starts_with(RESERVED)).collect();
        }
    };
    let mut counts = FxHashMap::<SmolStr, u32>::default();
    let mut own = own.filter(|name| name.starts_with('@'));
    for_each_global(text, |name| {
        if own.take_if(|own| own.as_str() == name).is_some() || name.starts_with(RESERVED) {
            return;
        }
        match counts.get_mut(&*name) {
            Some(count) => *count += 1,
            None => _ = counts.insert(name.into(), 1),
        }
    });
    counts
}

impl Users {
    /// Records how often `user` now mentions `name`.
    pub(super) fn set(&mut self, name: SmolStr, user: Item, count: u32) {
        let mut entry = match self.0.entry(name) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(entry) => entry.insert_entry(Mentions::Few(SmallVec::new())),
        };
        let is_unused = match entry.get_mut() {
            Mentions::Few(users) => {
                users.retain(|entry| entry.0 != user);
                users.extend((count > 0).then_some((user, count)));
                users.is_empty()
            }
            Mentions::Many(users) => {
                users.remove(&user);
                users.extend((count > 0).then_some((user, count)));
                users.is_empty()
            }
        };
        match entry.get() {
            _ if is_unused => _ = entry.remove(),
            Mentions::Few(users) if users.len() > MAX_USERS => {
                let many = users.iter().copied().collect();
                entry.insert(Mentions::Many(Box::new(many)));
            }
            _ => {}
        }
    }
}

/// The items that mention a global, each with how often, unless there are very many or its name is LLVM's.
pub fn users<'db>(db: &'db dyn Database, module: Module, name: &str) -> Option<&'db [(Item, u32)]> {
    if name.starts_with(RESERVED) {
        return None;
    }
    users_of(db, Name::new(db, module, name)).as_deref()
}

#[salsa::tracked]
fn users_of<'db>(db: &'db dyn Database, name: Name<'db>) -> Option<Vec<(Item, u32)>> {
    Read { name: name.text(db).into(), extent: Extent::Uses }.accumulate(db);
    let mut users: Vec<(Item, u32)> = match name.module(db).users(db).0.get(name.text(db)) {
        None => Vec::new(),
        Some(Mentions::Few(users)) => users.to_vec(),
        Some(Mentions::Many(users)) if users.len() > MAX_USERS => return None,
        Some(Mentions::Many(users)) => users.iter().map(|(&user, &count)| (user, count)).collect(),
    };
    users.sort_unstable_by_key(|entry| entry.0.as_id());
    Some(users)
}
