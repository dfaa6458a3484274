//! What a pass gives back, and the running total of it while passes follow one another.

use std::borrow::Cow;
use std::sync::Arc;

use chrec_analysis::{Code, Flow, LoopId, flow};
use chrec_ir::{BlockId, Body, Editor, Origin, Origins, ValueId};
use salsa::Database;

use crate::pipeline::Work;
use crate::{Options, Pass};

/// A new body, and how it relates to the one that it was made from.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Revision<'db> {
    /// The new body.
    pub code: Code<'db>,
    /// What each of its values and blocks was made from.
    pub origins: Arc<Origins>,
}

impl<'db> Revision<'db> {
    /// The body and its origins, as the printer takes them.
    pub fn parts(&'db self, db: &'db dyn Database) -> (&'db Body, &'db Origins) {
        (self.code.body(db), &self.origins)
    }
}

/// What passes made of a body.
#[derive(Clone, Debug, Default, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) struct Outcome<'db> {
    /// `None` if nothing changed.
    pub(crate) revision: Option<Revision<'db>>,
    pub(crate) remarks: Vec<Remark>,
}

/// What a pass did to a loop, or why it did nothing. Ids are those of the body before all passes.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Remark {
    /// The name of the pass.
    pub pass: &'static str,
    /// The loop's header.
    pub header: Origin<BlockId>,
    /// Whether the pass changed the loop.
    pub changed: bool,
    /// `{}` in it stands for the name of the subject.
    pub message: Cow<'static, str>,
    /// The value that the message speaks of.
    pub subject: Option<Origin<ValueId>>,
}

impl Remark {
    /// The same remark about the earlier body that `origins` leads back to.
    pub(crate) fn through(&self, origins: &Origins) -> Remark {
        let copyings = origins.copyings.len();
        Remark {
            header: self.header.through(copyings, |block| origins.block(block)),
            subject: self
                .subject
                .as_ref()
                .map(|subject| subject.through(copyings, |value| origins.value(value))),
            ..self.clone()
        }
    }
}

/// Why a loop was left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declined {
    /// `{}` in it stands for the name of the subject.
    pub(crate) message: Cow<'static, str>,
    pub(crate) subject: Option<ValueId>,
}

impl<T: Into<Cow<'static, str>>> From<T> for Declined {
    fn from(message: T) -> Self {
        Declined { message: message.into(), subject: None }
    }
}

/// A body on its way through one pass or several.
pub(crate) struct Progress<'db> {
    pub(crate) db: &'db dyn Database,
    pub(crate) options: &'db Options,
    /// The latest revision.
    pub(crate) code: Code<'db>,
    /// The name that new remarks go under.
    pub(crate) pass: &'static str,
    /// The passes that still have to work on the editor of this one.
    pub(crate) edits: &'db [Pass],
    /// Whether remarks are collected. Few callers read them, and each step renumbers them all.
    pub(crate) explains: bool,
    outcome: Outcome<'db>,
}

impl<'db> Progress<'db> {
    pub(crate) fn new(db: &'db dyn Database, code: Code<'db>, options: &'db Options) -> Self {
        Progress {
            db,
            options,
            code,
            pass: "",
            edits: &[],
            explains: true,
            outcome: Outcome::default(),
        }
    }

    pub(crate) fn flow(&self) -> &'db Flow {
        flow(self.db, self.code)
    }

    /// A scratch copy of the latest revision.
    pub(crate) fn editor(&self) -> Editor {
        Editor::new(self.code.body(self.db))
    }

    /// How the latest revision relates to the first, if they differ.
    pub(crate) fn origins(&self) -> Option<&Origins> {
        self.outcome.revision.as_ref().map(|revision| &*revision.origins)
    }

    /// Makes what the editor holds the latest revision.
    pub(crate) fn commit(&mut self, mut editor: Editor) {
        self.edit(&mut editor);
        let (body, origins) = editor.finish();
        self.advance(&Revision {
            code: Code::new(self.db, Arc::new(body)),
            origins: Arc::new(origins),
        });
    }

    /// Runs the passes that were waiting for an editor, and says whether any changed it.
    pub(crate) fn edit(&mut self, editor: &mut Editor) -> bool {
        let mut changed = false;
        for pass in std::mem::take(&mut self.edits) {
            if let Work::Edit(edit) = pass.work() {
                let _span = tracing::debug_span!("edit", pass = pass.name()).entered();
                changed |= edit(editor, self.options);
            }
        }
        changed
    }

    pub(crate) fn advance(&mut self, next: &Revision<'db>) {
        let origins = match self.origins() {
            Some(earlier) => Arc::new(earlier.then(&next.origins)),
            None => Arc::clone(&next.origins),
        };
        self.code = next.code;
        self.outcome.revision = Some(Revision { code: next.code, origins });
    }

    /// Takes on what a query made of the latest revision.
    pub(crate) fn follow(&mut self, next: &Outcome<'db>) {
        if self.explains {
            next.remarks.iter().for_each(|remark| self.add_remark(remark.clone()));
        }
        next.revision.iter().for_each(|revision| self.advance(revision));
    }

    /// Adds a remark whose ids are those of the latest revision.
    pub(crate) fn add_remark(&mut self, remark: Remark) {
        let remark = self.origins().map(|origins| remark.through(origins)).unwrap_or(remark);
        self.outcome.remarks.push(remark);
    }

    /// Says what was done to a loop of the latest revision.
    pub(crate) fn changed(&mut self, id: LoopId, message: impl Into<Cow<'static, str>>) {
        self.remark(id, true, Declined::from(message));
    }

    /// Says why a loop of the latest revision was left alone.
    pub(crate) fn declined(&mut self, id: LoopId, reason: impl Into<Declined>) {
        self.remark(id, false, reason.into());
    }

    fn remark(&mut self, id: LoopId, changed: bool, Declined { message, subject }: Declined) {
        let header = Origin::kept(self.flow().loops[id].header);
        self.add_remark(Remark {
            pass: self.pass,
            header,
            changed,
            message,
            subject: subject.map(Origin::kept),
        });
    }

    pub(crate) fn finish(mut self) -> Outcome<'db> {
        self.outcome.remarks.shrink_to_fit();
        self.outcome
    }
}
