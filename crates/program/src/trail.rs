//! How an optimised function came to be, and so which text each of its values comes from.

use std::sync::Arc;

use chrec_ir::{Name, Origins, SourceFunction, Sources, ValueId};
use chrec_transform::{History, Remark};
use salsa::Database;

use crate::across::{Build, Entity, simplified};

/// One step in the making of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Edits(History),
    /// The calls that the next edit inlines, each with its callee.
    Callees(Vec<(ValueId, Name)>),
    /// What passes say of the function as it is now. Only a journal has these.
    Remarks(Vec<Remark>),
}

/// A trail of nothing but edits as a single one, which takes a fraction of their memory.
pub(crate) fn condensed(trail: &[Step], source: &SourceFunction) -> Vec<Step> {
    let mut history = History::default();
    for step in trail {
        let Step::Edits(edits) = step else { unreachable!("it has only edits") };
        history.extend(edits);
    }
    Vec::from_iter(joined(&history, has_records(source)).map(|all| Step::Edits(all.into())))
}

fn has_records(source: &SourceFunction) -> bool {
    !source.annotations.records.is_empty()
}

fn joined(history: &History, has_records: bool) -> Option<Arc<Origins>> {
    if has_records { history.origins() } else { history.living_origins() }
}

/// The functions whose text a body comes from, and how it relates to them.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Provenance {
    /// The function itself, and those that are inlined into it.
    pub sources: Sources,
    /// `None` if the body is the function's own, unchanged.
    pub origins: Option<Arc<Origins>>,
    /// Whether any of the sources has debug records, which need to know what is gone.
    has_records: bool,
}

/// Follows a trail.
pub(crate) struct Tracker<'db> {
    db: &'db dyn Database,
    build: Option<Build<'db>>,
    provenance: Provenance,
    /// The edits that the provenance does not have yet. They are cheaper to join all at once.
    pending: History,
}

impl<'db> Tracker<'db> {
    pub(crate) fn new(
        db: &'db dyn Database,
        build: Option<Build<'db>>,
        source: &Arc<SourceFunction>,
    ) -> Self {
        let has_records = has_records(source);
        let provenance =
            Provenance { sources: Sources::of(Arc::clone(source)), origins: None, has_records };
        Tracker { db, build, provenance, pending: History::default() }
    }

    pub(crate) fn follow(&mut self, step: &Step) {
        match step {
            Step::Edits(history) => self.pending.extend(history),
            Step::Callees(calls) => self.add_callees(calls),
            Step::Remarks(_) => {}
        }
    }

    /// That of the body after the steps so far.
    pub(crate) fn provenance(&mut self) -> &Provenance {
        let Provenance { origins, has_records, .. } = &mut self.provenance;
        let pending = std::mem::take(&mut self.pending);
        *origins = match (origins.take(), joined(&pending, *has_records)) {
            (Some(earlier), Some(later)) if *has_records => Some(Arc::new(earlier.then(&later))),
            (Some(earlier), Some(later)) => Some(Arc::new(earlier.then_living(&later))),
            (earlier, later) => earlier.or(later),
        };
        &self.provenance
    }

    pub(crate) fn finish(mut self) -> Provenance {
        self.provenance();
        self.provenance
    }

    fn add_callees(&mut self, calls: &[(ValueId, Name)]) {
        self.provenance();
        let (db, build) = (self.db, self.build.expect("only a build inlines"));
        let Provenance { sources, origins, has_records } = &mut self.provenance;
        let identity = || Arc::new(Origins::identity(&sources.function().body));
        let origins = Arc::make_mut(origins.get_or_insert_with(identity));
        for (call, name) in calls {
            let callee =
                callee_provenance(db, build.entity(db, name)).expect("it has been inlined");
            let start = sources.append(&callee.sources, origins.value(*call).source);
            origins.append(callee.origins.as_ref().expect("a callee's are spelled out"), start);
            *has_records |= callee.has_records;
        }
    }
}

/// The provenance of a function as it is inlined.
#[salsa::tracked(returns(as_ref))]
fn callee_provenance<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Provenance> {
    let function = &simplified(db, entity)?.function;
    let mut tracker = Tracker::new(db, Some(entity.build(db)), &entity.definition(db)?.source);
    function.trail.iter().for_each(|step| tracker.follow(step));
    let mut provenance = tracker.finish();
    let origins =
        provenance.origins.get_or_insert_with(|| Arc::new(Origins::identity(&function.body)));
    provenance.sources.drop_unused_frames(&function.body, Arc::make_mut(origins));
    Some(provenance)
}
