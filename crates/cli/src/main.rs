//! The `chrec` command.

mod analyze;
mod arguments;
mod destination;
mod files;
mod opt;
mod progress;
mod repl;
mod replay;
mod run;
mod trace;
mod versions;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use arguments::{Arguments, Command};
use chrec::Session;
use clap::CommandFactory;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let result = execute(&Arguments::read());
    trace::finish();
    match result {
        Err(error) if !files::is_closed_pipe(&error) => {
            files::complain(&error);
            ExitCode::FAILURE
        }
        _ if trace::has_failed() => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

fn execute(arguments: &Arguments) -> Result<()> {
    arguments.trace.as_deref().map(trace::start).transpose()?;
    let jobs = arguments.jobs;
    match &arguments.command {
        Command::Check(source) => {
            source.locate(progress::of("checking", &mut *source.open(jobs)?, Session::check_once))
        }
        Command::Opt(options) => opt::run(options, jobs),
        Command::Analyze(options) => analyze::run(options, jobs),
        Command::Run(options) => run::run(options, jobs),
        Command::Repl(options) => repl::run(options, jobs),
        Command::Watch(options) => watch::run(options, jobs),
        Command::Replay(options) => replay::run(options, jobs),
        Command::Lsp(options) => chrec_lsp::serve_standard_streams(options.pipeline.pipeline()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "chrec", &mut script);
            files::write(None, &String::from_utf8(script)?)
        }
    }
}
