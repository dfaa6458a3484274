//! Reading a session from other threads.
//!
//! Salsa makes a write wait until every other handle to the database is gone. A snapshot that
//! owned a handle would so block edits for as long as it was kept, used or not. Instead all
//! snapshots of one version borrow from a slot, which the next edit empties.

use std::cell::OnceCell;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Session;

/// One version of a session's module, for any thread to read until the next edit.
///
/// ```
/// let mut session = chrec::Session::new("define void @f() {\n  ret void\n}\n");
/// let snapshot = session.snapshot();
/// let reader = std::thread::spawn(move || snapshot.read(|session| session.check()));
/// session.set_text("");
/// // The reader has finished, or the edit has stopped it.
/// assert!(matches!(reader.join().unwrap(), Ok(Ok(())) | Err(chrec::Cancelled)));
/// ```
#[derive(Clone)]
pub struct Snapshot(Arc<Mutex<Option<Session>>>);

/// The session has been edited, so the snapshot is out of date.
///
/// ```
/// let mut session = chrec::Session::new("");
/// let snapshot = session.snapshot();
/// session.set_text("@a = global i8 1");
/// assert_eq!(snapshot.read(chrec::Session::text), Err(chrec::Cancelled));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the session has been edited since the snapshot was taken")
    }
}

impl std::error::Error for Cancelled {}

impl Snapshot {
    /// Asks for results. What it computes, the session and other snapshots need not compute again.
    ///
    /// An edit unwinds `read` at its next query and waits for that, so `read` must neither make
    /// an edit nor wait for one.
    pub fn read<T>(&self, read: impl FnOnce(&Session) -> T) -> Result<T, Cancelled> {
        let session = self.slot().as_ref().map(Session::handle).ok_or(Cancelled)?;
        salsa::Cancelled::catch(AssertUnwindSafe(|| read(&session))).map_err(|_| Cancelled)
    }

    fn slot(&self) -> MutexGuard<'_, Option<Session>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Session {
    /// The present version, to be read from other threads. Keeping it holds up no edit.
    pub fn snapshot(&self) -> Snapshot {
        let slot = || Snapshot(Arc::new(Mutex::new(Some(self.handle()))));
        self.snapshots.slot.get_or_init(slot).clone()
    }

    /// A session on the same database, only ever to be read.
    fn handle(&self) -> Session {
        let snapshots = Snapshots { slot: OnceCell::new(), is_handle: true };
        Session { snapshots, db: self.db.clone(), last_changes: Vec::new(), ..*self }
    }
}

/// The slot from which a session's snapshots read, once one has been taken.
#[derive(Default)]
pub(crate) struct Snapshots {
    slot: OnceCell<Snapshot>,
    is_handle: bool,
}

impl Snapshots {
    /// Empties the slot, and says whether there was one.
    pub(crate) fn revoke(&mut self) -> bool {
        self.slot.take().map(|snapshot| snapshot.slot().take()).is_some()
    }
}

impl Drop for Snapshots {
    /// No edit can reach a snapshot that was taken inside [`Snapshot::read`], so it ends with that.
    fn drop(&mut self) {
        if self.is_handle {
            self.revoke();
        }
    }
}
