//! Optimises a module without keeping the results.
//!
//! Salsa frees nothing that a content key reaches, and fresh memory costs about as much as a pass.
//! So the same queries run in small databases that are dropped as they fill.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use chrec_analysis::{Code, violations};
use chrec_ir::PrintedFunction;
use chrec_lower::{Item, Module, ReadItem, reference_errors};
use chrec_transform::{Pipeline, optimize};
use salsa::{Database, DatabaseImpl};

use crate::assemble::assemble;
use crate::guard::guarded;
use crate::parts::{Part, run_is_sound};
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
        let (module, spare) = (self.module, Mutex::new(Vec::<Scratch>::new()));
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let function = |db: &dyn Database, item: Item| {
            let scratch = spare().pop();
            let mut scratch = scratch.unwrap_or_default();
            let printed = scratch.print(db, module, item, pipeline);
            if scratch.values < VALUES_PER_DATABASE {
                spare().push(scratch);
            }
            printed
        };
        let work = |db: &dyn Database, part: Part<'_>| match part {
            Part::Definition(item) => Some(guarded(db, item, || function(db, item)).ok().flatten()),
            Part::Run(run) => {
                (guarded(db, run.first(db), || run_is_sound(db, run)) != Ok(true)).then_some(None)
            }
        };
        let functions = parallel::filter_map(&self.db, module, self.jobs, Duration::ZERO, work);
        match functions.into_iter().collect::<Option<Vec<_>>>() {
            Some(ready) => Ok(assemble(&self.db, module, schedule(&self.db, pipeline), &ready)),
            // That says what is wrong.
            None => self.optimize(pipeline),
        }
    }
}

impl Scratch {
    /// The optimised function, unless it has an error.
    fn print(
        &mut self,
        db: &dyn Database,
        module: Module,
        item: Item,
        pipeline: &Pipeline,
    ) -> Option<PrintedFunction> {
        let read = ReadItem::of(db, module, item);
        let is_sound =
            read.errors.is_empty() && reference_errors(db, module, item, &read).is_empty();
        let function = read.function.as_ref().filter(|_| is_sound)?;
        self.values += function.body.value_count();
        let code = Code::new(&self.db, Arc::clone(&function.body));
        violations(&self.db, code).is_empty().then(|| {
            let revision = optimize(&self.db, code, schedule(&self.db, pipeline));
            print(db, module, item, function, revision.map(|revision| revision.parts(&self.db)), 0)
        })
    }
}
