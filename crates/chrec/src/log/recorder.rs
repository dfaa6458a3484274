//! Makes a log of salsa's events.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use chrec_lower::{Change, ChangeKind, Module};
use chrec_program::current_function;
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use salsa::{Database, Event, EventKind, IngredientIndex};
use smol_str::SmolStr;

use super::{QueryLog, causes};

/// These are about the module or the pipeline, whichever function happens to ask first.
const SHARED_QUERIES: [&str; 16] = [
    "access_detail",
    "access_type",
    "debug_location",
    "scope_list",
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
    "symbol",
    "value_range",
];

/// These are about one global, but run for whichever of its users asks first. The passes that they
/// run in turn are put down to the right function.
const IMPORT_QUERIES: [&str; 23] = [
    "allows_interposition",
    "callee_code",
    "callee_cost",
    "callee_provenance",
    "candidate_callees",
    "candidate_size",
    "constant_arguments",
    "constant_variable",
    "height",
    "height_up_to",
    "inferred_detail",
    "interface",
    "is_never_written",
    "library_detail",
    "local",
    "node",
    "own_references",
    "placement",
    "simplified",
    "sole_caller",
    "summary",
    "users_of",
    "uses_by_name",
];

/// Gathers a [`QueryLog`]. Give it every event of a database. Its clones are the same recorder.
///
/// ```
/// # use chrec::database::{self, Module, Recorder, salsa};
/// # #[salsa::db] struct Compiler { storage: salsa::Storage<Self> }
/// # #[salsa::db] impl salsa::Database for Compiler {}
/// let recorder = Recorder::default();
/// let listener = recorder.clone();
/// let storage = salsa::Storage::new(Some(Box::new(move |event| listener.observe(&event))));
/// let mut db = Compiler { storage };
/// let module = Module::from_text(&db, "");
/// recorder.note(&database::define(&mut db, module, "define i8 @f() { ret i8 1 }")?);
/// assert_eq!(recorder.take(&db, module).functions["f"].causes, ["@f"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
                let key = (current_function(), database_key.ingredient_index());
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
        for Change { name, kind } in changes.iter().filter(|change| change.kind != ChangeKind::Uses)
        {
            let mut noted = self.0.changed.entry(name.clone()).or_insert(*kind);
            *noted = (*noted).max(*kind);
        }
    }

    pub(crate) fn note_renewal(&self) {
        self.0.renewed.store(true, Ordering::Relaxed);
    }

    /// Another recorder with the same notes.
    pub(crate) fn copy(&self) -> Recorder {
        let Records { executed, reused, changed, renewed } = &*self.0;
        Recorder(Arc::new(Records {
            executed: executed.clone(),
            reused: reused.clone(),
            changed: changed.clone(),
            renewed: renewed.load(Ordering::Relaxed).into(),
        }))
    }

    pub(crate) fn clear(&self) {
        drain(&self.0.executed);
        drain(&self.0.reused);
        drain(&self.0.changed);
        self.0.renewed.store(false, Ordering::Relaxed);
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
            let is_shared = SHARED_QUERIES.contains(&&*query) || IMPORT_QUERIES.contains(&&*query);
            if let Some(name) = function.filter(|_| !is_shared) {
                log.functions.entry(name[1..].to_owned()).or_default().executed.add(&query, count);
            }
        }
        for (query, count) in drain(&self.0.reused) {
            log.reused.add(&db.ingredient_debug_name(query), count);
        }
        let changed: BTreeMap<_, _> = drain(&self.0.changed).into_iter().collect();
        let has_imported = IMPORT_QUERIES.iter().any(|query| log.executed.of(query) > 0);
        for (name, function) in &mut log.functions {
            let name = format!("@{name}");
            function.causes = causes::causes(db, module, &name, &changed);
            // A name that comes, goes or moves has every function's references looked up again.
            let look_ups =
                function.executed.of("item_errors") + function.executed.of("live_function");
            let has_looked_up_names = function.executed.of("item_errors") > 0;
            if function.causes.is_empty()
                && has_looked_up_names
                && function.executed.total() == look_ups
            {
                function.causes.push("the list of names".to_owned());
            }
            if function.causes.is_empty() && has_imported && !changed.is_empty() {
                function.causes = causes::imported_causes(db, module, &name, &changed);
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
    // Or else the room that one large edit needed would be gone through after every small one.
    map.shrink_to_fit();
    entries
}
