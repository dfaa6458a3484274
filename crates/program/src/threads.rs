//! Runs queries on several threads.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::LazyLock;

use salsa::Database;

/// How many processors there are. Asking reads several files, which takes longer than opening a
/// small module.
pub static PROCESSORS: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));

/// Queries nest as deep as the calls that they follow.
const STACK_BYTES: usize = 16 << 20;

/// All that `work` gives on this thread and on `threads - 1` others.
pub fn on_threads<T: Send>(
    db: &(impl Database + Clone),
    threads: usize,
    work: impl Fn(&dyn Database) -> Vec<T> + Sync,
) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        // If the system has no more threads to give, those that there are do the work.
        let spawn = |db| {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || work(&db))
                .ok()
        };
        let helpers: Vec<_> = (1..threads).filter_map(|_| spawn(db.clone())).collect();
        let mut results = work(db);
        for helper in helpers {
            // A cancellation has to reach the caller as what it is.
            results.extend(helper.join().unwrap_or_else(|payload| resume_unwind(payload)));
        }
        results
    })
}
