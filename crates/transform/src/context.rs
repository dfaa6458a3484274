//! What a pass is given, and what it hands back.

use std::fmt::Display;

use chrec_analysis::{Aliasing, Code, Flow, LoopId, aliasing, flow};
use chrec_ir::{BlockId, Editor, Origin, ValueId};
use chrec_scev::Analysis;
use salsa::Database;

use crate::utilities::tidy_nest;
use crate::{Declined, Expander, History, Remark, Revision, Topic, loop_form};

/// A function or a nest on its way through a pass.
///
/// Its analyses are those of the latest revision. After a commit, ask for them again: ids of values,
/// blocks and loops belong to one revision.
pub struct PassContext<'db> {
    db: &'db dyn Database,
    code: Code<'db>,
    history: History,
    /// The name that new remarks go under.
    pub(crate) pass: &'static str,
    /// `None` if nobody has asked for them.
    pub(crate) remarks: Option<Vec<Remark>>,
}

impl<'db> PassContext<'db> {
    pub(crate) fn new(db: &'db dyn Database, code: Code<'db>, explains: bool) -> Self {
        PassContext {
            db,
            code,
            history: History::default(),
            pass: "",
            remarks: explains.then(Vec::new),
        }
    }

    /// The database, for any query.
    pub fn db(&self) -> &'db dyn Database {
        self.db
    }

    /// The latest revision, as the key that queries take.
    pub fn code(&self) -> Code<'db> {
        self.code
    }

    /// The body, with its dominators and its loops.
    pub fn flow(&self) -> &'db Flow {
        flow(self.db, self.code)
    }

    /// Which accesses may touch the same memory.
    pub fn aliasing(&self) -> &'db Aliasing {
        aliasing(self.db, self.code)
    }

    /// Scalar evolution. It panics in a function pass, since its answers rest on the form of a nest.
    pub fn scalar_evolution(&self) -> Analysis<'db> {
        let is_nest = self.code.body(self.db).header().is_nest;
        assert!(is_nest, "only a nest pass can ask for scalar evolution");
        Analysis::new(self.db, self.code)
    }

    /// A scratch copy of the body, with the same ids.
    pub fn editor(&self) -> Editor {
        Editor::new(self.code.body(self.db))
    }

    /// An editor that can also emit the expansions that scalar evolution plans.
    pub fn expander(&self) -> Expander<'db> {
        Expander::new(self.flow())
    }

    /// Makes what the editor holds the latest revision, if it has been changed.
    pub fn commit(&mut self, editor: Editor) {
        if editor.changes() > 0 {
            self.advance(&Revision::of(self.db, editor));
        }
    }

    /// The same, after folding constants and removing dead code and needless blocks.
    pub fn commit_tidy(&mut self, mut editor: Editor) {
        if editor.changes() > 0 {
            tidy_nest(&mut editor);
            self.commit(editor);
        }
    }

    /// Brings the loops back into loop-simplify and LCSSA form, for a pass that goes on after a
    /// commit. Between passes the driver does that.
    pub fn restore_loop_form(&mut self) {
        if let Some(revision) = loop_form(self.db, self.code) {
            self.advance(revision);
        }
    }

    /// Says what was done to a loop. The message is put into words only if someone asks.
    pub fn changed(&mut self, id: LoopId, message: impl Display) {
        if self.remarks.is_some() {
            self.remark(self.loop_topic(id), true, message.to_string().into());
        }
    }

    /// Says why a loop was left alone.
    pub fn declined(&mut self, id: LoopId, reason: impl Into<Declined>) {
        if self.remarks.is_some() {
            self.remark(self.loop_topic(id), false, reason.into());
        }
    }

    /// Says what was done to an instruction.
    pub fn changed_instruction(&mut self, value: ValueId, message: impl Display) {
        if self.remarks.is_some() {
            self.remark(Topic::Instruction(Origin::kept(value)), true, message.to_string().into());
        }
    }

    /// Says why an instruction was left alone.
    pub fn declined_instruction(&mut self, value: ValueId, reason: impl Into<Declined>) {
        if self.remarks.is_some() {
            self.remark(Topic::Instruction(Origin::kept(value)), false, reason.into());
        }
    }

    /// Does another pass's work as a step of this one, which has no remarks to make on it.
    pub(crate) fn without_remarks(&mut self, work: impl FnOnce(&mut Self)) {
        let remarks = self.remarks.take();
        work(self);
        self.remarks = remarks;
    }

    fn loop_topic(&self, id: LoopId) -> Topic {
        Topic::Loop(Origin::kept(self.flow().loops[id].header))
    }

    fn remark(&mut self, topic: Topic, changed: bool, Declined { message, subject }: Declined) {
        self.add_remark(&Remark {
            pass: self.pass,
            topic,
            changed,
            message,
            subject: subject.map(Origin::kept),
        });
    }

    /// Adds a remark whose ids are those of the latest revision.
    pub(crate) fn add_remark(&mut self, remark: &Remark) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(remark.through(&self.history));
        }
    }

    /// A loop's header as it was when the pass began.
    pub(crate) fn first_header(&self, id: LoopId) -> Option<BlockId> {
        self.history.block(Origin::kept(self.flow().loops[id].header)).source
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// Takes on a revision that was made from the latest.
    pub(crate) fn advance(&mut self, next: &Revision<'db>) {
        self.code = next.code;
        self.history.extend(&next.history);
    }

    /// `None` if nothing has been committed.
    pub(crate) fn into_revision(self) -> Option<Revision<'db>> {
        (!self.history.is_empty()).then_some(Revision { code: self.code, history: self.history })
    }
}
