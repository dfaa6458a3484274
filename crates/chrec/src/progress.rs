//! How far a session has come with a whole module.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Session;

/// Tells any thread how far a session has come with a result for the whole module.
///
/// ```
/// let mut session = chrec::Session::new("define void @f() { ret void }");
/// let progress = session.progress();
/// assert_eq!(progress.percent(), 0);
/// session.check()?;
/// assert_eq!(progress.percent(), 100);
/// # Ok::<(), chrec::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Bytes>);

#[derive(Debug, Default)]
struct Bytes {
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Progress {
    /// The share of the module's text that has been dealt with. Each request starts it again.
    pub fn percent(&self) -> usize {
        (self.0.done.load(Relaxed) * 100 / self.0.total.load(Relaxed).max(1)).min(100)
    }

    pub(crate) fn start(&self, bytes: usize) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(bytes, Relaxed);
    }

    pub(crate) fn advance(&self, bytes: usize) {
        self.0.done.fetch_add(bytes, Relaxed);
    }
}

impl Session {
    /// Has the session keep count of its progress from now on.
    pub fn progress(&mut self) -> Progress {
        self.db.progress.get_or_insert_default().clone()
    }
}
