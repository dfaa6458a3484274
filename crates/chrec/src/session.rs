//! A module, and everything that has been worked out about it.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::time::Duration;

use chrec_lower::{Change, Item, Module};
use chrec_program::{
    Definition, LiveSearch, Output, PROCESSORS, Part, Retention, drop_scratch_database,
    find_function, function_text, global_name, parts,
};
use chrec_transform::Pipeline;
use salsa::Database;

use crate::database::Recorder;
use crate::snapshot::Snapshots;
use crate::storage::SessionDatabase;
use crate::{Diagnostics, QueryLog, Remark, parallel};

/// Most edits are dealt with in this time, and starting threads would only slow those down.
const TYPICAL_EDIT: Duration = Duration::from_millis(4);

/// A module of LLVM IR. Nothing is computed until it is asked for, and an edit keeps all the
/// results that it does not bear on.
///
/// ```
/// let mut session = chrec::Session::new("define i32 @one() {\n  ret i32 1\n}\n");
/// session.define("define i32 @two() {\n  ret i32 2\n}")?;
/// let two = session.optimize_function("two", &chrec::Pipeline::default())?;
/// assert!(two.contains("ret i32 2"));
/// # Ok::<(), chrec::Diagnostics>(())
/// ```
///
/// Should chrec itself fail on a function, that comes back as an error which names the function,
/// and the session goes on working.
pub struct Session {
    pub(crate) snapshots: Snapshots,
    pub(crate) db: SessionDatabase,
    pub(crate) module: Module,
    pub(crate) jobs: usize,
    pub(crate) renewals: usize,
    /// Whether the database may hold the results for an earlier version.
    pub(crate) is_warm: bool,
    /// What the last edit changed.
    pub(crate) last_changes: Vec<Change>,
}

impl Session {
    /// Takes the text of a module. Errors in it come out when a result is asked for.
    pub fn new(text: &str) -> Session {
        Session::open(text, SessionDatabase::new(None))
    }

    /// As [`Session::new`], and records which queries run, for [`Session::take_log`].
    pub fn with_log(text: &str) -> Session {
        Session::open(text, SessionDatabase::new(Some(Recorder::default())))
    }

    /// As [`Session::new`], for a module that is not going to be edited. It is a little faster,
    /// since it does not weigh its results. Should an edit come after all, it keeps none of them.
    ///
    /// ```
    /// assert!(chrec::Session::for_one_version("define i8 @f() { ret i8 1 }").check().is_ok());
    /// ```
    pub fn for_one_version(text: &str) -> Session {
        Session::open(text, SessionDatabase::default())
    }

    fn open(text: &str, db: SessionDatabase) -> Session {
        let module = Module::from_text(&db, text);
        Session {
            snapshots: Snapshots::default(),
            db,
            module,
            jobs: *PROCESSORS,
            renewals: 0,
            is_warm: false,
            last_changes: Vec::new(),
        }
    }

    /// Sets how many threads may work at once. The results do not depend on it.
    ///
    /// ```
    /// let mut session = chrec::Session::new("define i8 @f() { ret i8 1 }");
    /// let on_all_cores = session.analyze()?;
    /// session.set_jobs(std::num::NonZeroUsize::MIN);
    /// assert_eq!(session.analyze()?, on_all_cores);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_jobs(&mut self, jobs: NonZeroUsize) {
        self.jobs = jobs.get();
    }

    /// The module's text, with all edits in it.
    pub fn text(&self) -> String {
        self.module.text(&self.db)
    }

    /// The text of one function or global as it was given, with the comments after it.
    ///
    /// ```
    /// let session = chrec::Session::new("@a = global i8 1 ; one\n@b = global i8 2\n");
    /// assert_eq!(session.source("a"), Some("@a = global i8 1 ; one\n"));
    /// ```
    pub fn source(&self, name: &str) -> Option<&str> {
        let item = self.module.names(&self.db).get(&global_name(name))?;
        Some(item.text(&self.db))
    }

    /// The names of the defined functions, in order and without their `@`.
    ///
    /// ```
    /// let session = chrec::Session::new("declare void @f()  define void @g() { ret void }");
    /// assert!(session.functions().eq(["g"]));
    /// ```
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.definitions().filter_map(|item| item.name(&self.db).as_ref()?.strip_prefix('@'))
    }

    /// Parses and verifies the module.
    pub fn check(&self) -> Result<(), Diagnostics> {
        self.map_definitions(Retention::Everything, |_| {}).map(drop)
    }

    /// The same as [`Session::check`], for a caller who asks nothing more.
    ///
    /// ```
    /// assert!(chrec::Session::new("define i8 @f() { ret i8 %x }").check_once().is_err());
    /// ```
    pub fn check_once(&self) -> Result<(), Diagnostics> {
        self.map_definitions(Retention::Nothing, |_| {}).map(drop)
    }

    /// Parses and verifies one function. Errors in other functions do not count.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f() { ret i8 1 }  define i8 @g() { ret void }");
    /// assert!(session.check().is_err() && session.check_function("f").is_ok());
    /// ```
    pub fn check_function(&self, name: &str) -> Result<(), Diagnostics> {
        self.with_function(name, |_| {})
    }

    /// The module after the pipeline, as LLVM IR.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f(i8 %x) { %y = mul i8 %x, 4  ret i8 %y }");
    /// assert!(session.optimize(&"default".parse()?)?.contains("%y = shl i8 %x, 2"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimize(&self, pipeline: &Pipeline) -> Result<String, Diagnostics> {
        self.print(Output::whole(self.module, pipeline, Retention::Everything))
    }

    /// The same as [`Session::optimize`], for a caller who asks nothing more. It is faster and
    /// needs far less memory, since it keeps no results for later questions or edits.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
    /// assert!(session.optimize_once(&chrec::Pipeline::default())?.contains("ret i8 3"));
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn optimize_once(&self, pipeline: &Pipeline) -> Result<String, Diagnostics> {
        self.optimize_once_with(pipeline, |pieces| pieces.concat())
    }

    /// As [`Session::optimize_once`], but hands `write` the text in pieces, which saves a copy of it.
    ///
    /// ```
    /// let (session, pipeline) = (chrec::Session::new("@a = global i8 1"), chrec::Pipeline::default());
    /// let joined = session.optimize_once_with(&pipeline, |pieces| pieces.concat())?;
    /// assert_eq!(joined, session.optimize(&pipeline)?);
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn optimize_once_with<T>(
        &self,
        pipeline: &Pipeline,
        write: impl FnOnce(&[Cow<'_, str>]) -> T,
    ) -> Result<T, Diagnostics> {
        self.print_with(Output::whole(self.module, pipeline, Retention::least_for(pipeline)), write)
    }

    pub(crate) fn print(&self, output: Output<'_>) -> Result<String, Diagnostics> {
        self.print_with(output, |pieces| pieces.concat())
    }

    fn print_with<T>(
        &self,
        output: Output<'_>,
        write: impl FnOnce(&[Cow<'_, str>]) -> T,
    ) -> Result<T, Diagnostics> {
        let Output { module, pipeline, retention, .. } = output;
        if !output.drops_dead_items() {
            let functions =
                self.map_definitions(retention, |definition| output.print(definition))?;
            return Ok(output.assemble(&self.db, functions.into_iter().collect(), write));
        }
        self.map_definitions(retention, |_| {})?;
        let search = LiveSearch::new(&self.db, module, pipeline, retention);
        parallel::search(&self.db, module, self.jobs, self.time_alone(retention), &search);
        drop_scratch_database();
        let printed =
            search.finish().map_err(|faults| Diagnostics::in_items(&self.db, module, faults))?;
        Ok(output.assemble(&self.db, printed, write))
    }

    /// For how long work stays on this thread. Most edits are done before another has started.
    fn time_alone(&self, retention: Retention) -> Duration {
        if self.is_warm && retention == Retention::Everything {
            TYPICAL_EDIT
        } else {
            Duration::ZERO
        }
    }

    /// One function after the pipeline, followed by any new metadata and declarations. The time that
    /// this takes does not depend on the other functions, and they may have errors.
    pub fn optimize_function(
        &self,
        name: &str,
        pipeline: &Pipeline,
    ) -> Result<String, Diagnostics> {
        self.with_function(name, |definition| {
            function_text(definition, pipeline, pipeline.passes.len())
        })
    }

    /// What each pass of the pipeline did to each loop, or why it did nothing. There are none for a
    /// function with errors.
    pub fn remarks(&self, pipeline: &Pipeline) -> Vec<Remark> {
        let remarks = |definition: &Definition<'_>| definition.remarks(pipeline);
        let of_function =
            |item| Definition::with(&self.db, self.module, item, Retention::Everything, remarks);
        self.definitions().flat_map(of_function).flatten().collect()
    }

    /// The [`Session::remarks`] on one function.
    ///
    /// ```
    /// let session = chrec::Session::new("define void @f() { br label %l  l: br label %l }");
    /// assert_eq!(session.function_remarks("f", &"licm".parse()?)?[0].header, "l");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn function_remarks(
        &self,
        name: &str,
        pipeline: &Pipeline,
    ) -> Result<Vec<Remark>, Diagnostics> {
        self.with_function(name, |definition| definition.remarks(pipeline))
    }

    /// What has run since the last call, and why. Empty unless made by [`Session::with_log`].
    ///
    /// Work that two functions share is listed under the one that asked first. For a log that is
    /// the same every time, use [`Session::set_jobs`] to keep to one thread.
    pub fn take_log(&self) -> QueryLog {
        let recorder = self.db.recorder.as_ref();
        recorder.map(|recorder| recorder.take(&self.db, self.module)).unwrap_or_default()
    }

    /// The same as [`Session::take_log`], but the log goes on from there.
    ///
    /// ```
    /// let session = chrec::Session::with_log("define void @f() { ret void }");
    /// session.check()?;
    /// assert_eq!(session.peek_log(), session.take_log());
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn peek_log(&self) -> QueryLog {
        let recorder = self.db.recorder.as_ref();
        recorder.map(|recorder| recorder.copy().take(&self.db, self.module)).unwrap_or_default()
    }

    /// Drops what [`Session::take_log`] would give, without the work of finding the causes.
    ///
    /// ```
    /// let session = chrec::Session::with_log("define void @f() { ret void }");
    /// session.check()?;
    /// session.clear_log();
    /// assert_eq!(session.take_log().executed.total(), 0);
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn clear_log(&self) {
        if let Some(recorder) = &self.db.recorder {
            recorder.clear();
        }
    }

    pub(crate) fn db(&self) -> &dyn Database {
        &self.db
    }

    pub(crate) fn module(&self) -> Module {
        self.module
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = Item> + '_ {
        parts(&self.db, self.module).iter().filter_map(|part| part.as_definition())
    }

    /// Checks every item, and gives what `work` makes of each definition, on several threads.
    pub(crate) fn map_definitions<T: Send>(
        &self,
        retention: Retention,
        work: impl Fn(&Definition<'_>) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostics> {
        let module = self.module;
        let alone = self.time_alone(retention);
        let outcomes =
            parallel::filter_map(&self.db, module, self.jobs, alone, |db, part| match part {
                Part::Definition(item) => Some(
                    Definition::with(db, module, item, retention, &work)
                        .map_err(|fault| vec![fault]),
                ),
                Part::Run(run) => Some(run.faults(db)).filter(|faults| !faults.is_empty()).map(Err),
            });
        drop_scratch_database();
        if outcomes.iter().all(Result::is_ok) {
            return Ok(outcomes.into_iter().flatten().collect());
        }
        Err(Diagnostics::in_items(
            &self.db,
            module,
            outcomes.into_iter().filter_map(Result::err).flatten(),
        ))
    }

    /// Checks one function, and gives what `work` makes of it.
    pub(crate) fn with_function<T>(
        &self,
        name: &str,
        work: impl Fn(&Definition<'_>) -> T,
    ) -> Result<T, Diagnostics> {
        let (db, module) = (self.db(), self.module());
        let result = Definition::with(
            db,
            module,
            find_function(db, module, name)?,
            Retention::Everything,
            work,
        );
        result.map_err(|fault| Diagnostics::in_items(db, module, [fault]))
    }
}
