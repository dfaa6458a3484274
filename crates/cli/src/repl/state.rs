//! The module under the REPL, and the edits to it.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use chrec::jit::Jit;
use chrec::{Diagnostics, FunctionLog, Pipeline, QueryLog, Session};

use super::undo::{History, Undo};
use crate::files::{self, Source};

/// How many items the line after an edit names. As many functions are compiled at once.
const MAX_NAMED: usize = 4;

pub struct State {
    pub jit: Jit,
    history: History,
    /// Since when the user has been waiting for the present entry.
    pub waiting_since: Instant,
    /// The function that was last defined or called, for the commands that are given none.
    pub current: Option<String>,
    /// What ran for the last edit.
    pub last_log: QueryLog,
    /// The name and the text of the last `:edit`, if that was refused.
    pub draft: Option<(String, String)>,
    pub times_calls: bool,
    pub errors: usize,
    pub is_done: bool,
}

impl State {
    pub fn new(pipeline: Pipeline, jobs: Option<NonZeroUsize>) -> Result<State> {
        let mut session = Session::with_log("");
        if let Some(jobs) = jobs {
            session.set_jobs(jobs);
        }
        let mut jit = Jit::from_session(session);
        jit.enable_libc()?;
        jit.set_pipeline(pipeline)?;
        Ok(State {
            jit,
            history: History::default(),
            waiting_since: Instant::now(),
            current: None,
            last_log: QueryLog::default(),
            draft: None,
            times_calls: false,
            errors: 0,
            is_done: false,
        })
    }

    pub fn session(&self) -> &Session {
        self.jit.session()
    }

    pub fn define(&mut self, text: &str) -> Result<()> {
        let undo = Undo::of_definition(self.session(), text);
        self.edit(|jit| files::locate("<entry>", jit.define(text)))?;
        self.remember(undo);
        self.report("defined");
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Result<()> {
        let undo = Undo::of_removal(self.session(), name);
        self.edit(|jit| in_module(jit.remove(name)))?;
        self.remember(undo);
        self.report("removed");
        Ok(())
    }

    /// Takes the file in place of the module, unless it has errors.
    pub fn load(&mut self, file: &Path) -> Result<()> {
        let source = named_file(file)?;
        let text = source.text()?;
        source.locate(Session::for_one_version(&text).check())?;
        // The text is taken even if the JIT cannot compile a part of it.
        self.remember(Undo::of_load(&self.session().text(), &text));
        self.edit(|jit| source.locate(jit.set_text(&text)))?;
        self.report("loading changed");
        Ok(())
    }

    /// Links the file as a module of its own.
    pub fn link(&mut self, file: &Path) -> Result<()> {
        let source = named_file(file)?;
        source.locate(self.jit.add_module(&source.name(), &source.text()?))?;
        remark(&format!("linked {} in {:.1?}", source.name(), self.waiting_since.elapsed()));
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        let undo = self.history.pop().context("there is nothing to undo")?;
        let text = undo.apply(&self.session().text());
        self.edit(|jit| in_module(jit.set_text(&text)))?;
        self.report("undoing changed");
        Ok(())
    }

    /// Makes an edit, with a log of queries that starts here.
    fn edit(&mut self, edit: impl FnOnce(&mut Jit) -> Result<()>) -> Result<()> {
        self.session().clear_log();
        edit(&mut self.jit)
    }

    fn remember(&mut self, undo: Option<Undo>) {
        if let Some(undo) = undo {
            self.history.push(undo);
        }
    }

    /// Compiles what the last edit has defined, and says in one line what all that took.
    fn report(&mut self, verb: &str) {
        let changed: Vec<String> = self.session().changed().map(str::to_owned).collect();
        let mut refusals = Vec::new();
        for name in changed.iter().filter(|_| changed.len() <= MAX_NAMED) {
            if self.session().check_function(name).is_ok() {
                refusals.extend(in_module(self.jit.signature(name)).err());
                self.current = Some(name.clone());
            }
        }
        self.last_log = self.session().take_log();

        let what = match changed.len() {
            0 => "nothing new".to_owned(),
            1..=MAX_NAMED => changed.join(", "),
            count => format!("{count} items"),
        };
        let (work, time) = (describe_work(&self.last_log), self.waiting_since.elapsed());
        remark(&format!("{verb} {what} in {time:.1?}; {work}"));
        // The function stands, and can be analysed; only a call of it will fail.
        refusals.iter().for_each(files::complain);
    }
}

/// What an edit has had compiled, in plain words.
fn describe_work(log: &QueryLog) -> String {
    let is_compiled = |(_, function): &(_, &FunctionLog)| function.executed.of("machine_code") > 0;
    let mut names: Vec<String> =
        log.functions.iter().filter(is_compiled).map(|(name, _)| format!("@{name}")).collect();
    if names.len() > MAX_NAMED {
        let more = names.len() - MAX_NAMED;
        names.splice(MAX_NAMED.., [format!("{more} more")]);
    }
    let list = match &names[..] {
        [] => return "nothing had to be compiled".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    };
    match log.executed.of("optimize_nest") {
        0 => format!("compiled {list}"),
        1 => format!("compiled {list}, with 1 loop nest optimised"),
        count => format!("compiled {list}, with {count} loop nests optimised"),
    }
}

fn named_file(file: &Path) -> Result<Source> {
    ensure!(
        file != Path::new("-"),
        "the REPL reads its entries from standard input, so name a file"
    );
    Ok(Source { file: file.to_owned() })
}

/// Says that the errors are in the module, and not in the entry.
pub fn in_module<T>(result: Result<T, Diagnostics>) -> Result<T> {
    files::locate("<module>", result)
}

/// Says something that is not a result, and so stays out of standard output.
pub fn remark(line: &str) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
