//! The module under the REPL, and the edits to it.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use chrec::jit::Jit;
use chrec::{Diagnostics, Pipeline, QueryLog, Session};

use super::undo::Undo;
use crate::files::{self, Source};

/// The queries that the line after an edit names. `:stats` has all.
const HEADLINE_QUERIES: [&str; 5] = ["loops", "scev", "trip_count", "run_pass", "machine_code"];

/// How many changed items that line names. As many functions are compiled at once.
const MAX_NAMED: usize = 4;

pub struct State {
    pub jit: Jit,
    undo: Undo,
    /// The function that was last defined or called, for the commands that are given none.
    pub current: Option<String>,
    /// What ran for the last edit.
    pub last_log: QueryLog,
    pub times_calls: bool,
    pub errors: usize,
    pub is_done: bool,
}

impl State {
    pub fn new(pipeline: Pipeline, jobs: Option<NonZeroUsize>) -> Result<State> {
        let mut session = Session::with_log("");
        jobs.into_iter().for_each(|jobs| session.set_jobs(jobs));
        let mut jit = Jit::from_session(session);
        jit.enable_libc()?;
        jit.set_pipeline(pipeline)?;
        let (undo, last_log) = Default::default();
        Ok(State {
            jit,
            undo,
            current: None,
            last_log,
            times_calls: false,
            errors: 0,
            is_done: false,
        })
    }

    pub fn session(&self) -> &Session {
        self.jit.session()
    }

    pub fn define(&mut self, text: &str) -> Result<()> {
        self.edit("defined", |jit| files::locate("<entry>", jit.define(text)))
    }

    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.edit("removed", |jit| in_module(jit.remove(name)))
    }

    /// Takes the file in place of the module, unless it has errors.
    pub fn load(&mut self, file: &Path) -> Result<()> {
        ensure!(
            file != Path::new("-"),
            "the REPL reads its entries from standard input, so name a file"
        );
        let source = Source { file: file.to_owned() };
        let text = source.text()?;
        source.locate(Session::for_one_version(&text).check())?;
        self.edit("loading changed", |jit| source.locate(jit.set_text(&text)))
    }

    pub fn undo(&mut self) -> Result<()> {
        let text =
            self.undo.take_back(self.session().text()).context("there is nothing to undo")?;
        self.apply("undoing changed", |jit| in_module(jit.set_text(&text)))
    }

    fn edit(&mut self, verb: &str, edit: impl FnOnce(&mut Jit) -> Result<()>) -> Result<()> {
        let before = self.session().text();
        let result = self.apply(verb, edit);
        self.undo.record(&before, &self.jit.session().text());
        result
    }

    /// Makes the edit, compiles what it defines, and says in one line what that took.
    fn apply(&mut self, verb: &str, edit: impl FnOnce(&mut Jit) -> Result<()>) -> Result<()> {
        self.session().take_log();
        let start = Instant::now();
        edit(&mut self.jit)?;
        let changed: Vec<String> = self.session().changed().map(str::to_owned).collect();
        let mut refusals = Vec::new();
        for name in changed.iter().filter(|_| changed.len() <= MAX_NAMED) {
            if self.session().check_function(name).is_ok() {
                refusals.extend(in_module(self.jit.signature(name)).err());
                self.current = Some(name.clone());
            }
        }
        let time = start.elapsed();
        self.last_log = self.session().take_log();

        let what = match changed.len() {
            0 => "nothing new".to_owned(),
            1..=MAX_NAMED => changed.join(", "),
            count => format!("{count} items"),
        };
        let executed = &self.last_log.executed;
        let counts =
            HEADLINE_QUERIES.map(|query| format!("{query} {}", executed.of(query))).join(", ");
        remark(&format!(
            "{verb} {what} in {time:.0?}; {} queries ran ({counts})",
            executed.total()
        ));
        // The function stands, and can be analysed; only a call of it will fail.
        refusals.iter().for_each(files::complain);
        Ok(())
    }
}

/// Says that the errors are in the module, and not in the entry.
pub fn in_module<T>(result: Result<T, Diagnostics>) -> Result<T> {
    files::locate("<module>", result)
}

/// Says something that is not a result, and so stays out of standard output.
pub fn remark(line: &str) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
