//! One session that is given version after version of a module, for `replay` and `watch`.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use chrec::{Counts, Pipeline, QueryLog, Session, plain_name};
use clap::Args;
use serde_json::{Map, Value, json};

use crate::arguments::PipelineArguments;
use crate::files::{self, Source};
use crate::progress;

/// How many functions and changed items a report names, unless it is asked for all.
const MAX_LISTED: usize = 8;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Report each version as one line of JSON
    #[arg(long)]
    json: bool,
    /// List every function for which something ran
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    pipeline: PipelineArguments,
}

pub struct Versions<'a> {
    options: &'a Options,
    pipeline: Pipeline,
    jobs: Option<NonZeroUsize>,
    session: Option<Session>,
}

/// What one version took.
struct Report {
    file: String,
    time: Duration,
    errors: usize,
    functions: usize,
    log: QueryLog,
}

impl Versions<'_> {
    pub fn new(options: &Options, jobs: Option<NonZeroUsize>) -> Versions<'_> {
        Versions { options, pipeline: options.pipeline.pipeline(), jobs, session: None }
    }

    /// Optimises one version, writes the result to `output` and reports on standard output.
    /// Says whether that worked; a version that is at fault leaves `output` as it was.
    pub fn feed(&mut self, source: &Source, output: Option<&Path>) -> Result<bool> {
        let Ok(text) = source.text().inspect_err(files::complain) else { return Ok(false) };
        let start = Instant::now();
        self.session.iter_mut().for_each(|session| session.set_text(&text));
        let session = self.session.get_or_insert_with(|| Session::with_log(&text));
        self.jobs.into_iter().for_each(|jobs| session.set_jobs(jobs));
        let result =
            progress::of("optimising", session, |session| session.optimize(&self.pipeline));
        let report = Report {
            time: start.elapsed(),
            file: source.name(),
            errors: result.as_ref().map_or_else(|errors| errors.iter().len(), |_| 0),
            functions: session.functions().count(),
            log: session.take_log(),
        };
        let write = |text: String| output.map_or(Ok(()), |path| files::write(Some(path), &text));
        let worked = source.locate(result).and_then(write).inspect_err(files::complain).is_ok();
        let report =
            if self.options.json { report.json() } else { report.text(self.options.verbose)? };
        files::write(None, &report)?;
        Ok(worked)
    }
}

impl Report {
    fn json(&self) -> String {
        let counts = |counts: &Counts| counts.iter().collect::<Value>();
        let functions = self.log.functions.iter().map(|(name, log)| {
            (plain_name(name), json!({"because_of": log.causes, "executed": counts(&log.executed)}))
        });
        let line = json!({
            "file": self.file,
            "micros": self.time.as_micros() as u64,
            "executed": counts(&self.log.executed),
            "reused": counts(&self.log.reused),
            "changed": self.log.changed,
            "functions": functions.collect::<Map<_, _>>(),
            "functions_reused": self.functions_reused(),
            "renewed": self.log.renewed,
            "errors": self.errors,
        });
        format!("{line}\n")
    }

    fn text(&self, verbose: bool) -> Result<String> {
        let Report { file, time, functions, log, .. } = self;
        let limit = if verbose { usize::MAX } else { MAX_LISTED };
        let rest = |all: usize| (all > limit).then(|| format!("and {} more", all - limit));
        let mut out = format!(
            "{file}: {time:.2?}, {} of {functions} functions reused",
            self.functions_reused()
        );
        out += if log.renewed { ", in a fresh database\n" } else { "\n" };
        if !log.changed.is_empty() {
            let names = log.changed.iter().take(limit).cloned().chain(rest(log.changed.len()));
            writeln!(out, "  changed: {}", names.collect::<Vec<_>>().join(", "))?;
        }
        writeln!(out, "  reused: {}\n  ran: {}", log.reused, log.executed)?;
        for (name, function) in log.functions.iter().take(limit) {
            writeln!(out, "    @{name}{function}")?;
        }
        if let Some(rest) = rest(log.functions.len()) {
            writeln!(out, "    {rest}, which --verbose lists")?;
        }
        Ok(out)
    }

    /// The functions for which no analysis and no pass ran.
    fn functions_reused(&self) -> usize {
        let redone = self.log.functions.values().filter(|log| log.was_redone());
        self.functions.saturating_sub(redone.count())
    }
}
