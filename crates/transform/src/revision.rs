//! What passes make of a body.

use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::{BlockId, Editor, Origin, Origins, ValueId};
use salsa::Database;
use smallvec::{SmallVec, smallvec};

/// A new body, and how it relates to the one that it was made from.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Revision<'db> {
    /// The new body.
    pub code: Code<'db>,
    /// What each of its values and blocks was made from.
    pub history: History,
}

impl<'db> Revision<'db> {
    /// What an editor holds.
    pub fn of(db: &'db dyn Database, editor: Editor) -> Revision<'db> {
        let (body, origins) = editor.finish();
        Revision { code: Code::new(db, Arc::new(body)), history: origins.into() }
    }
}

/// The origins of each of several edits, earliest first. They are joined only for those who ask,
/// since machine code needs none.
#[derive(Clone, Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub struct History(SmallVec<[Arc<Origins>; 1]>);

impl From<Origins> for History {
    fn from(origins: Origins) -> History {
        History(smallvec![Arc::new(origins)])
    }
}

impl From<Arc<Origins>> for History {
    fn from(origins: Arc<Origins>) -> History {
        History(smallvec![origins])
    }
}

impl History {
    /// Whether there has been no edit.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the edits that came next.
    pub fn extend(&mut self, later: &History) {
        self.0.extend(later.0.iter().cloned());
    }

    /// An origin in the last body, in terms of the first.
    pub fn value(&self, origin: Origin<ValueId>) -> Origin<ValueId> {
        self.0.iter().rev().fold(origin, |origin, edit| {
            origin.through(edit.copyings.len(), |value| edit.value(value))
        })
    }

    /// The same for a block.
    pub fn block(&self, origin: Origin<BlockId>) -> Origin<BlockId> {
        self.0.iter().rev().fold(origin, |origin, edit| {
            origin.through(edit.copyings.len(), |block| edit.block(block))
        })
    }

    /// How the last body relates to the first, if there has been an edit.
    pub fn origins(&self) -> Option<Arc<Origins>> {
        self.joined(Origins::then)
    }

    /// The same without the instructions that are gone, of which only debug records have any use.
    pub fn living_origins(&self) -> Option<Arc<Origins>> {
        self.joined(Origins::then_living)
    }

    /// Goes from the last edit back, since a later body is most often the smaller.
    fn joined(&self, then: fn(&Origins, &Origins) -> Origins) -> Option<Arc<Origins>> {
        self.0.iter().rev().cloned().reduce(|later, earlier| Arc::new(then(&earlier, &later)))
    }
}
