//! The salsa database of a session.

use salsa::{Database, Storage};

use crate::Progress;
use crate::database::{Gauge, Recorder};

/// The storage, with those who listen to its events. By default nobody does.
#[salsa::db]
#[derive(Clone, Default)]
pub(crate) struct SessionDatabase {
    storage: Storage<Self>,
    pub(crate) gauge: Option<Gauge>,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) progress: Option<Progress>,
}

#[salsa::db]
impl Database for SessionDatabase {}

impl SessionDatabase {
    /// A database with a gauge of its own.
    pub(crate) fn new(recorder: Option<Recorder>) -> SessionDatabase {
        let gauge = Gauge::default();
        let listeners = (gauge.clone(), recorder.clone());
        let storage = Storage::new(Some(Box::new(move |event| {
            listeners.0.observe(&event);
            listeners.1.iter().for_each(|recorder| recorder.observe(&event));
        })));
        SessionDatabase { storage, gauge: Some(gauge), recorder, progress: None }
    }
}
