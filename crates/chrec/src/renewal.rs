//! Tells when a database holds so many results for old versions that a fresh one would be better.
//!
//! Salsa cannot free the results that are keyed on content, so they are weighed as they are made.
//! Which of them are still wanted is not known. But all that is computed between two edits belongs
//! to one version, so the most that any such stretch has added stands for the live weight.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use chrec_analysis::Code;
use chrec_lower::Module;
use salsa::plumbing::FromId;
use salsa::{Database, DatabaseKeyIndex, Event, EventKind, Id, IngredientIndex};

// Weights, in bytes. `cargo xtask bench memory` shows how well they fit.
/// A memo or an interned key, with a small result.
const ENTRY: usize = 200;
/// A value in a revision of a body, with its origins, its users and its share of the flow graph.
const VALUE: usize = 250;
/// An item's input and its place in the index.
const ITEM: usize = 200;
/// A byte of an item that has left the module, with what was read and printed from it.
const RETIRED_BYTE: usize = 8;
/// Dead weight up to this is not worth the loss of any result.
const ALLOWANCE: usize = 32 << 20;

/// Threads report entries this many at a time, so that they do not fight over the counter.
const ENTRIES_PER_REPORT: usize = 64;

/// Weighs one database. Give it every event, and ask [`Gauge::is_time_to_renew`] after each edit.
/// Its clones are the same gauge.
///
/// ```
/// # use chrec::database::{Gauge, Module, salsa};
/// # #[salsa::db] struct Compiler { storage: salsa::Storage<Self> }
/// # #[salsa::db] impl salsa::Database for Compiler {}
/// let gauge = Gauge::default();
/// let listener = gauge.clone();
/// let storage = salsa::Storage::new(Some(Box::new(move |event| listener.observe(&event))));
/// let db = Compiler { storage };
/// assert!(!gauge.is_time_to_renew(&db, Module::from_text(&db, "define i8 @f() { ret i8 1 }")));
/// ```
#[derive(Clone, Default)]
pub struct Gauge(Arc<Shared>);

#[derive(Default)]
struct Shared {
    entries: AtomicUsize,
    code_ingredient: OnceLock<IngredientIndex>,
    books: Mutex<Books>,
}

#[derive(Default)]
struct Books {
    /// The bodies that were interned since the last edit. They cannot be read during the event.
    new_bodies: Vec<Id>,
    /// The weight of all results up to the last edit.
    results: usize,
    /// The most weight that was added between two edits, and the length of the text then.
    peak: (usize, usize),
    /// The length of the text after the last edit.
    bytes: Option<usize>,
}

impl Gauge {
    /// Takes note of one of salsa's events.
    #[inline]
    pub fn observe(&self, event: &Event) {
        match event.kind {
            EventKind::WillExecute { .. } => self.count_entry(),
            EventKind::DidInternValue { key, .. } => {
                self.count_entry();
                if self.is_code(key) {
                    self.books().new_bodies.push(key.key_index());
                }
            }
            _ => {}
        }
    }

    /// Whether to move the module to a fresh database, which needs a fresh gauge.
    pub fn is_time_to_renew(&self, db: &dyn Database, module: Module) -> bool {
        let (mut books, size) = (self.books(), module.size(db));
        let bodies = books.new_bodies.drain(..).map(|id| Code::from_id(id).body(db).value_count());
        let added =
            bodies.sum::<usize>() * VALUE + self.0.entries.swap(0, Ordering::Relaxed) * ENTRY;
        books.results += added;
        let bytes_before = books.bytes.replace(size.bytes).unwrap_or(size.bytes);
        if added >= books.live_results(bytes_before) {
            books.peak = (added, bytes_before);
        }
        // An editor may empty a file and then write it, so one short version does not count.
        let bytes = size.bytes.max(bytes_before);
        let live = books.live_results(bytes) + bytes + module.items(db).len() * ITEM;
        let retired = size.retired_items * ITEM + size.retired_bytes * RETIRED_BYTE;
        books.results + retired > books.live_results(bytes) + live + ALLOWANCE
    }

    fn count_entry(&self) {
        thread_local!(static UNREPORTED: Cell<usize> = const { Cell::new(0) });
        UNREPORTED.set((UNREPORTED.get() + 1) % ENTRIES_PER_REPORT);
        if UNREPORTED.get() == 0 {
            self.0.entries.fetch_add(ENTRIES_PER_REPORT, Ordering::Relaxed);
        }
    }

    fn is_code(&self, key: DatabaseKeyIndex) -> bool {
        let ingredient = key.ingredient_index();
        if let Some(&code) = self.0.code_ingredient.get() {
            return ingredient == code;
        }
        let named = |db: &dyn Database| db.ingredient_debug_name(ingredient) == "Code";
        let found = salsa::with_attached_database(named) == Some(true);
        if found {
            self.0.code_ingredient.get_or_init(|| ingredient);
        }
        found
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.0.books.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Books {
    /// The weight of the results for a text of this length. It falls if the text has shrunk.
    fn live_results(&self, bytes: usize) -> usize {
        let (weight, bytes_then) = self.peak;
        if bytes < bytes_then {
            (weight as f64 * bytes as f64 / bytes_then as f64) as usize
        } else {
            weight
        }
    }
}
