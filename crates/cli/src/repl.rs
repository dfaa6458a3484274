//! `chrec repl`

mod arrays;
mod calls;
mod colors;
mod commands;
mod completion;
mod entries;
mod expression;
mod globals;
mod help;
mod state;
mod terminal;
mod undo;

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Error, Result, anyhow, ensure};
use chrec::NotText;
use clap::Args;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::arguments::PipelineArguments;
use crate::files;
use entries::{Entries, Entry};
use state::State;

#[derive(Args)]
pub struct Options {
    /// A module to start from, and more to link with it
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A shared library for what the modules only declare
    #[arg(long, value_name = "LIBRARY")]
    load: Vec<PathBuf>,
    /// Inline external functions too. A call that is running then goes on with their old code
    #[arg(long)]
    inline_externals: bool,
    #[command(flatten)]
    pipeline: PipelineArguments,
}

pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    let interactive = io::stdin().is_terminal();
    let mut pipeline = options.pipeline.pipeline();
    // So that what is shown of a function is what the JIT makes of it.
    (pipeline.options.has_host, pipeline.options.inline_externals) =
        (true, options.inline_externals);
    let mut state = ManuallyDrop::new(State::new(pipeline, jobs)?);
    calls::interrupt_on_ctrl_c(&state.jit, interactive)?;
    for library in &options.load {
        crate::run::load_library(&mut state.jit, library)?;
    }
    if let Some((first, more)) = options.files.split_first() {
        state.load(first)?;
        for file in more {
            state.link(file)?;
        }
        if let Err(error) = calls::run_constructors(&mut state.jit) {
            files::complain(&error);
            state.errors += 1;
        }
    }
    let result =
        if interactive { terminal::converse(&mut state) } else { follow_script(&mut state) };
    result.and(calls::run_exit_handlers(&mut state.jit))
}

/// Goes on after an error, as a terminal would, but then ends with a failing status.
fn follow_script(state: &mut State) -> Result<()> {
    let mut entries = Entries::default();
    let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(io::stdin().lock());
    let mut lines = (1..).zip(BufReader::new(input).split(b'\n'));
    while !state.is_done
        && let Some((number, line)) = lines.next()
    {
        state.waiting_since = Instant::now();
        let line = line.context("cannot read <stdin>")?;
        // A line that is not UTF-8 must not pass, changed, into a string constant.
        let line = chrec::decode(&line).map_err(|error| match error {
            NotText::Malformed { encoding, .. } => NotText::Malformed { line: number, encoding },
            other => other,
        });
        entries.add_line(&line.context("<stdin>")?);
        if entries.is_complete() {
            execute(state, entries.take())?;
        }
    }
    execute(state, entries.take())?;
    ensure!(state.errors == 0, "{} of the script's entries failed", state.errors);
    Ok(())
}

/// Reports each entry's error and goes on. It fails only if nobody reads the output any more.
fn execute(state: &mut State, entries: Vec<Entry>) -> Result<()> {
    calls::forget_ctrl_c();
    for entry in entries {
        let result = match &entry {
            _ if state.is_done => break,
            Entry::Command(line) => commands::execute(state, line),
            Entry::Call(line) => calls::evaluate(state, line, state.times_calls),
            Entry::Definitions(text) => state
                .define(text)
                .map_err(|error| missing_sigil(state, text.trim()).unwrap_or(error)),
        };
        match result {
            Err(error) if files::is_closed_pipe(&error) => return Err(error),
            Err(error) => {
                files::complain(&error);
                state.errors += 1;
            }
            Ok(()) => {}
        }
        state.waiting_since = Instant::now();
    }
    Ok(())
}

/// What to say of a line that is no LLVM IR, if it is a command without `:` or a call without `@`.
fn missing_sigil(state: &State, line: &str) -> Option<Error> {
    let command = if line == "exit" { "quit" } else { line };
    if commands::COMMANDS.iter().any(|known| known.name == command) {
        return Some(anyhow!("write it as `:{command}`"));
    }
    let (callee, _) = line.split_once('(')?;
    state.session().source(&format!("@{callee}")).map(|_| anyhow!("write it as `@{line}`"))
}
