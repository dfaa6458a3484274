//! Checks, analyses or optimises a module without keeping the results.
//!
//! Salsa frees nothing that a content key reaches, and fresh memory costs about as much as a pass.
//! So the same queries run in small databases that are dropped as they fill.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use chrec_analysis::{Code, violations};
use chrec_lower::{Function, Item, ReadItem, reference_errors};
use chrec_transform::{Pipeline, optimize};
use salsa::{Database, DatabaseImpl};

use crate::analysis::{FunctionReport, report_code};
use crate::assemble::assemble;
use crate::guard::guarded;
use crate::parts::Part;
use crate::queries::{print, schedule};
use crate::{Diagnostics, Session, parallel};

/// How many values a database takes before it is dropped. What they lead to about fits a
/// processor's cache, and outweighs the cost of a new database.
const VALUES_PER_DATABASE: usize = 3_000;

#[derive(Default)]
struct Scratch {
    db: DatabaseImpl,
    values: usize,
}

impl Session {
    /// The same as [`Session::optimize`], for a caller who asks nothing more. It is faster and
    /// needs far less memory, since it keeps no results for later questions or edits.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
    /// assert!(session.optimize_once(&chrec::Pipeline::default())?.contains("ret i8 3"));
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn optimize_once(&self, pipeline: &Pipeline) -> Result<String, Diagnostics> {
        let module = self.module;
        let ready = self.map_once(|db, item, function, scratch, code| {
            let revision = optimize(scratch, code, schedule(scratch, pipeline));
            print(db, module, item, function, revision.map(|revision| revision.parts(scratch)), 0)
        });
        match ready {
            Some(ready) => Ok(assemble(&self.db, module, schedule(&self.db, pipeline), &ready)),
            None => self.optimize(pipeline),
        }
    }

    /// The same as [`Session::check`], and keeps nothing either.
    ///
    /// ```
    /// assert!(chrec::Session::new("define i8 @f() { ret i8 %x }").check_once().is_err());
    /// ```
    pub fn check_once(&self) -> Result<(), Diagnostics> {
        self.map_once(|_, _, _, _, _| {}).map_or_else(|| self.check(), |_| Ok(()))
    }

    /// The same as [`Session::analyze`], and keeps nothing either.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f(i8 %x) { %y = add i8 %x, 1  ret i8 %y }");
    /// assert_eq!(session.analyze_once()?[0].values[0].expression.text, "(1 + %x)");
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn analyze_once(&self) -> Result<Vec<FunctionReport>, Diagnostics> {
        let reports = self.map_once(|db, item, function, scratch, code| {
            report_code(scratch, item.name(db).as_deref(), function, code)
        });
        reports.map_or_else(|| self.analyze(), Ok)
    }

    /// What `work` makes of each function, whose code it gets in a small database. `None` if any
    /// item has an error; the queries that keep their results then say which.
    fn map_once<T: Send>(
        &self,
        work: impl for<'db> Fn(&dyn Database, Item, &Function, &'db dyn Database, Code<'db>) -> T + Sync,
    ) -> Option<Vec<T>> {
        let (module, spare) = (self.module, Mutex::new(Vec::<Scratch>::new()));
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let definition = |db: &dyn Database, item: Item| {
            let read = ReadItem::of(db, module, item);
            let is_sound =
                read.errors.is_empty() && reference_errors(db, module, item, &read).is_empty();
            let function = read.function.as_ref().filter(|_| is_sound)?;
            let mut scratch = spare().pop().unwrap_or_default();
            let code = Code::new(&scratch.db, Arc::clone(&function.body));
            let is_valid = violations(&scratch.db, code).is_empty();
            let result = is_valid.then(|| work(db, item, function, &scratch.db, code));
            scratch.values += function.body.value_count();
            if scratch.values < VALUES_PER_DATABASE {
                spare().push(scratch);
            }
            result
        };
        let part = |db: &dyn Database, part: Part<'_>| match part {
            Part::Definition(item) => {
                Some(guarded(db, item, || definition(db, item)).ok().flatten())
            }
            Part::Run(run) => (!run.is_sound(db)).then_some(None),
        };
        parallel::filter_map(&self.db, module, self.jobs, Duration::ZERO, part)
            .into_iter()
            .collect()
    }
}
