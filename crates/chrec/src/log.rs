//! Which queries ran, for which function, and why, as salsa's events tell it.

mod causes;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use chrec_lower::{Change, ChangeKind, Item, ItemKind, Module};
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use salsa::{Database, Event, EventKind, IngredientIndex};
use smol_str::SmolStr;

/// These are about the module or the pipeline, whichever function happens to ask first.
const SHARED_QUERIES: [&str; 14] = [
    "access_notes",
    "address_taken",
    "attribute_group",
    "block_addresses",
    "branch_weights",
    "data_layout",
    "loop_hints",
    "named_item",
    "named_type",
    "operands",
    "stages",
    "steps",
    "symbol",
    "value_range",
];

/// How often each query was met, by its name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(BTreeMap<String, usize>);

/// What ran between two points in time. As text it is fit for a snapshot test.
///
/// ```
/// let text = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
/// let mut session = chrec::Session::with_log(text);
/// session.check()?;
/// assert_eq!(session.take_log().executed.of("dominators"), 1);
///
/// session.set_text(&text.replace("%x", "%y"));
/// session.check()?;
/// assert_eq!(session.take_log().executed.of("dominators"), 0);
/// # Ok::<(), chrec::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueryLog {
    /// The queries that ran.
    pub executed: Counts,
    /// The results of earlier versions that were found to be still good. Where a result is reused,
    /// the queries under it are not even looked at, and so not counted.
    pub reused: Counts,
    /// The functions for which anything ran, by name.
    pub functions: BTreeMap<String, FunctionLog>,
    /// The items that edits changed, each with its sigil.
    pub changed: Vec<String>,
    /// Whether the module moved to a fresh database, so that all results had to be computed again.
    pub renewed: bool,
}

/// What ran for one function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FunctionLog {
    /// The queries that ran.
    pub executed: Counts,
    /// The changed items that it reads, which may include itself. Empty if it had not been asked
    /// for in this way before.
    pub causes: Vec<String>,
}

impl Counts {
    /// The count of one query.
    pub fn of(&self, query: &str) -> usize {
        self.0.get(query).copied().unwrap_or(0)
    }

    /// The counts that are not zero, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(query, &count)| (query.as_str(), count))
    }

    /// The sum of all counts.
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    fn add(&mut self, query: &str, count: usize) {
        *self.0.entry(query.to_owned()).or_default() += count;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<_> = self.iter().map(|(query, count)| format!("{query} {count}")).collect();
        out.write_str(&if counts.is_empty() { "nothing".to_owned() } else { counts.join(", ") })
    }
}

impl fmt::Display for QueryLog {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.renewed {
            writeln!(out, "the database was renewed")?;
        }
        writeln!(out, "ran: {}", self.executed)?;
        self.functions.iter().try_for_each(|(name, function)| writeln!(out, "  @{name}{function}"))
    }
}

/// What follows the function's name in a log.
impl fmt::Display for FunctionLog {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.causes.is_empty() {
            write!(out, ", because of {}", self.causes.join(", "))?;
        }
        write!(out, ": {}", self.executed)
    }
}

thread_local! {
    /// The function for which this thread is working.
    static FUNCTION: RefCell<Option<SmolStr>> = const { RefCell::new(None) };
}

/// Puts the queries that `work` runs down to `item`, if that is a function. `work` may not unwind.
pub(crate) fn charge_to<T>(db: &dyn Database, item: Item, work: impl FnOnce() -> T) -> T {
    if item.kind(db) != ItemKind::Definition {
        return work();
    }
    let outer = FUNCTION.replace(item.name(db).clone());
    let result = work();
    FUNCTION.set(outer);
    result
}

/// Gathers a [`QueryLog`]. Give it every event of a database. Its clones are the same recorder.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Records>);

#[derive(Default)]
struct Records {
    executed: DashMap<(Option<SmolStr>, IngredientIndex), usize, FxBuildHasher>,
    reused: DashMap<IngredientIndex, usize, FxBuildHasher>,
    changed: DashMap<SmolStr, ChangeKind, FxBuildHasher>,
    renewed: AtomicBool,
}

impl Recorder {
    /// Takes note of one of salsa's events.
    #[inline]
    pub fn observe(&self, event: &Event) {
        match event.kind {
            EventKind::WillExecute { database_key } => {
                let key = (FUNCTION.with_borrow(Clone::clone), database_key.ingredient_index());
                *self.0.executed.entry(key).or_default() += 1;
            }
            EventKind::DidValidateMemoizedValue { database_key } => {
                *self.0.reused.entry(database_key.ingredient_index()).or_default() += 1;
            }
            _ => {}
        }
    }

    /// Takes note of what an edit changed.
    pub fn note(&self, changes: &[Change]) {
        for Change { name, kind } in changes {
            let mut noted = self.0.changed.entry(name.clone()).or_insert(*kind);
            *noted = (*noted).max(*kind);
        }
    }

    pub(crate) fn note_renewal(&self) {
        self.0.renewed.store(true, Ordering::Relaxed);
    }

    /// All that was noted since the last call.
    pub fn take(&self, db: &dyn Database, module: Module) -> QueryLog {
        let mut log = QueryLog {
            renewed: self.0.renewed.swap(false, Ordering::Relaxed),
            ..QueryLog::default()
        };
        for ((function, query), count) in drain(&self.0.executed) {
            let query = db.ingredient_debug_name(query);
            log.executed.add(&query, count);
            if let Some(name) = function.filter(|_| !SHARED_QUERIES.contains(&&*query)) {
                log.functions.entry(name[1..].to_owned()).or_default().executed.add(&query, count);
            }
        }
        for (query, count) in drain(&self.0.reused) {
            log.reused.add(&db.ingredient_debug_name(query), count);
        }
        let changed = drain(&self.0.changed).into_iter().collect();
        for (name, function) in &mut log.functions {
            function.causes = causes::causes(db, module, &format!("@{name}"), &changed);
            // A name that comes, goes or moves has every function's references looked up again.
            if function.causes.is_empty()
                && function.executed.total() == function.executed.of("item_errors")
            {
                function.causes.push("the list of names".to_owned());
            }
        }
        log.changed = changed.into_keys().map(String::from).collect();
        log
    }
}

/// Empties a map without losing what another thread adds meanwhile.
fn drain<K: Clone + Eq + std::hash::Hash, V: Copy>(
    map: &DashMap<K, V, FxBuildHasher>,
) -> Vec<(K, V)> {
    let mut entries = Vec::new();
    map.retain(|key, value| {
        entries.push((key.clone(), *value));
        false
    });
    entries
}
