//! `chrec run`

use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;

use anyhow::{Result, anyhow, bail};
use chrec::Session;
use chrec::interpret::{Failure, Stop};
use chrec::jit::{Error, Jit, Listing, TrapKind};
use clap::{Args, ValueEnum};

use crate::arguments::PipelineArguments;
use crate::files::{self, Source};
use crate::progress;

/// What a shell reports for a program that called `abort`.
const ABORTED: i32 = 134;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Use the reference interpreter, which fails on undefined behaviour
    #[arg(long)]
    interpret: bool,
    /// How many steps the interpreter may take
    #[arg(long, value_name = "STEPS", requires = "interpret", default_value_t = 10_000_000_000)]
    fuel: u64,
    /// Print the compiled code of every function, or of the entry, and run nothing
    #[arg(long, value_name = "FORM", conflicts_with = "interpret")]
    emit: Option<Emit>,
    /// The function to run [default: main]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
    #[command(flatten)]
    pipeline: PipelineArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// What Cranelift is given
    Clif,
    /// The machine instructions
    Asm,
}

/// Ends the process with the program's status, unless the program fails to give one.
pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    let mut session = options.source.open(jobs)?;
    if let Some(emit) = options.emit {
        let form = if matches!(emit, Emit::Clif) { Listing::Clif } else { Listing::Assembly };
        let listing = progress::of("compiling", &mut session, |session| {
            session.listing(options.entry.as_deref(), &options.pipeline.pipeline(), form)
        });
        return files::write(None, &options.source.locate(listing)?);
    }
    let entry = format!("@{}", options.entry.as_deref().unwrap_or("main").trim_start_matches('@'));
    let mut arguments = vec![options.source.name()];
    arguments.extend_from_slice(&options.arguments);
    let status = match options.interpret {
        true => interpret(options, &mut session, jobs, &entry, &arguments)?,
        false => compile(options, ManuallyDrop::into_inner(session), &entry, &arguments)?,
    };
    crate::trace::finish();
    std::process::exit(status)
}

fn compile(
    options: &Options,
    mut session: Session,
    entry: &str,
    arguments: &[String],
) -> Result<i32> {
    options.source.locate(progress::of("checking", &mut session, Session::check))?;
    // The program's `atexit` handlers run when the process ends, so its code must stay.
    let mut jit = ManuallyDrop::new(Jit::from_session(session));
    options.source.locate(jit.set_pipeline(options.pipeline.pipeline()).and(jit.enable_libc()))?;
    options.source.locate(progress::timed("compiling", || jit.signature(entry)))?;
    // Rust ignores the signal for a closed pipe, but C programs count on it to end them.
    sigpipe::reset();
    match jit.run_main(entry, arguments) {
        Ok(status) => Ok(status),
        Err(Error::Invalid(errors)) => options.source.locate(Err(errors)),
        Err(Error::Trap(trap)) if trap.kind == TrapKind::Aborted => Ok(aborted(trap.into())),
        Err(Error::Trap(trap)) => Err(trap.into()),
    }
}

fn aborted(error: anyhow::Error) -> i32 {
    files::complain(&error);
    ABORTED
}

fn interpret(
    options: &Options,
    session: &mut Session,
    jobs: Option<NonZeroUsize>,
    entry: &str,
    arguments: &[String],
) -> Result<i32> {
    let optimize = |session: &Session| session.optimize_once(&options.pipeline.pipeline());
    let text = options.source.locate(progress::of("optimising", session, optimize))?;
    let mut optimized = Session::for_one_version(&text);
    jobs.into_iter().for_each(|jobs| optimized.set_jobs(jobs));
    let program =
        optimized.program().map_err(|errors| anyhow!("this is a bug in chrec:\n{errors}"))?;
    let mut output = BufWriter::new(io::stdout().lock());
    let result = program.run_main(entry, arguments, options.fuel, &mut output);
    output.flush()?;
    match result {
        Ok(status) => Ok(status),
        Err(Failure { stop: Stop::Output(kind), .. }) => Err(io::Error::from(kind).into()),
        Err(failure @ Failure { stop: Stop::Aborted, .. }) => Ok(aborted(failure.into())),
        Err(failure) => match optimized.failing_instruction(&failure) {
            Some(instruction) => bail!("{failure}\n  at: {instruction}"),
            None => Err(failure.into()),
        },
    }
}
