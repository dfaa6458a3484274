//! Works on the parts of a module with several threads.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use chrec_lower::{Item, Module};
use chrec_program::{LiveSearch, Part, on_threads, parts};
use salsa::Database;

use crate::storage::SessionDatabase;

/// Less text than this is not worth starting a thread for.
const BYTES_PER_THREAD: usize = 16 << 10;

/// A part this long may keep a thread busy after the others have run out of work.
const LARGE_PART_BYTES: usize = 4 << 10;

/// How many small parts a thread takes at a time.
const BATCH: usize = 16;

/// What `work` makes of the parts, in their order however up to `jobs` threads share them.
/// For `alone` the calling thread works by itself, in the hope that little is to be done.
pub(crate) fn filter_map<T: Send>(
    db: &SessionDatabase,
    module: Module,
    jobs: usize,
    alone: Duration,
    work: impl Fn(&dyn Database, Part<'_>) -> Option<T> + Sync,
) -> Vec<T> {
    let parts = parts(db, module);
    let progress = db.progress.as_ref();
    progress.inspect(|progress| progress.start(parts.iter().map(|part| part.size(db)).sum()));
    let work = |db: &dyn Database, part: Part<'_>| {
        let result = work(db, part);
        progress.inspect(|progress| progress.advance(part.size(db)));
        result
    };
    let threads = jobs.min(module.size(db).bytes / BYTES_PER_THREAD);
    if threads < 2 {
        return parts.iter().filter_map(|&part| work(db, part)).collect();
    }
    let size = |position: &usize| parts[*position].size(db);
    let (mut large, small): (Vec<usize>, Vec<usize>) =
        (0..parts.len()).partition(|position| size(position) >= LARGE_PART_BYTES);
    large.sort_by_cached_key(|position| Reverse(size(position)));
    let batches: Vec<&[usize]> = large.chunks(1).chain(small.chunks(BATCH)).collect();

    let next = AtomicUsize::new(0);
    let drain = |db: &dyn Database, go_on: &dyn Fn() -> bool| {
        let take = || go_on().then(|| batches.get(next.fetch_add(1, Ordering::Relaxed)))?;
        let positions = std::iter::from_fn(take).copied().flatten();
        positions.filter_map(|&at| Some((at, work(db, parts[at])?))).collect::<Vec<_>>()
    };
    let start = Instant::now();
    let mut results = drain(db, &|| start.elapsed() < alone);
    let left = batches.len().saturating_sub(next.load(Ordering::Relaxed));
    results.extend(on_threads(db, threads.min(left), |db| drain(db, &|| true)));
    results.sort_unstable_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}

/// Takes a search for live items to its end, for the first `alone` on this thread only.
pub(crate) fn search(
    db: &SessionDatabase,
    module: Module,
    jobs: usize,
    alone: Duration,
    search: &LiveSearch<'_>,
) {
    let progress = db.progress.as_ref();
    progress.inspect(|progress| progress.start(module.size(db).bytes));
    let report = |db: &dyn Database, item: Item| {
        progress.inspect(|progress| progress.advance(item.source(db).size()))
    };
    let (threads, start) = (jobs.min(module.size(db).bytes / BYTES_PER_THREAD), Instant::now());
    let stays_alone = |item| {
        report(db, item);
        threads < 2 || start.elapsed() < alone
    };
    if threads >= 2 && alone.is_zero() || search.work(db, stays_alone) {
        on_threads(db, threads, |db| {
            search.work(db, |item| {
                report(db, item);
                true
            });
            Vec::<()>::new()
        });
    }
}
