//! Runs the queries of many items on several threads.
//!
//! The threads only fill salsa's memos. The caller then reads those in order, so the result cannot
//! depend on how the work was shared.

use std::sync::atomic::{AtomicUsize, Ordering};

use chrec_lower::Item;
use salsa::Database;

/// Less text than this is not worth starting a thread for.
const BYTES_PER_THREAD: usize = 16 << 10;

/// Calls `work` for every item, on up to `jobs` threads; or not at all, if one thread would do.
pub(crate) fn warm_up<Db: Database + Clone>(
    db: &Db,
    items: &[Item],
    jobs: usize,
    work: impl Fn(&dyn Database, Item) + Sync,
) {
    if jobs < 2 {
        return;
    }
    let mut sized: Vec<(usize, Item)> =
        items.iter().map(|&item| (item.text(db).len(), item)).collect();
    let threads = jobs.min(sized.iter().map(|entry| entry.0).sum::<usize>() / BYTES_PER_THREAD);
    if threads < 2 {
        return;
    }
    // Large items first, so that no thread is left with one at the end.
    sized.sort_by_key(|entry| std::cmp::Reverse(entry.0.max(1 << 10)));
    let next = AtomicUsize::new(0);
    let drain = |db: &dyn Database| {
        while let Some(&(_, item)) = sized.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(db, item);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let db = db.clone();
            scope.spawn(move || drain(&db));
        }
        drain(db);
    });
}
