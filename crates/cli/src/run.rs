//! `chrec run`

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use chrec::Session;
use chrec::interpret::{Failure, Stop};
use chrec::jit::{Executable, Jit, LinkError, Listing};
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
    /// More modules to link with the first
    #[arg(value_name = "MORE", conflicts_with_all = ["interpret", "emit"])]
    more: Vec<PathBuf>,
    /// A shared library for what the modules only declare
    #[arg(long, value_name = "LIBRARY", conflicts_with_all = ["interpret", "emit"])]
    load: Vec<PathBuf>,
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
    arguments: Vec<OsString>,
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
    let name = match options.source.file.to_str() {
        Some(_) => options.source.name().into(),
        None => options.source.file.clone().into_os_string(),
    };
    let arguments = [&[name], &options.arguments[..]].concat();
    if options.interpret {
        let status = interpret(options, &mut session, jobs, &entry, &arguments)?;
        crate::trace::finish();
        std::process::exit(status);
    }
    let executable = compile(options, ManuallyDrop::into_inner(session), &entry)?;
    // From here on the process is the program's, which may end it in any way.
    crate::trace::finish();
    // Rust ignores the signal for a closed pipe, but C programs count on it to end them.
    sigpipe::reset();
    executable.exec(&arguments)
}

fn compile(options: &Options, mut session: Session, entry: &str) -> Result<Executable> {
    options.source.locate(progress::of("checking", &mut session, Session::check_executable))?;
    let mut jit = Jit::from_session(session);
    options.source.locate(jit.set_pipeline(options.pipeline.pipeline()))?;
    for library in &options.load {
        load_library(&mut jit, library)?;
    }
    let mut names = vec![options.source.name()];
    for file in &options.more {
        let source = Source { file: file.clone() };
        // A second module of one name would take the place of the first.
        ensure!(!names.contains(&source.name()), "{} is given twice", source.name());
        let text = source.text()?;
        source.locate(progress::timed("checking", || jit.add_module(&source.name(), &text)))?;
        names.push(source.name());
    }
    let executable = progress::timed("compiling", || jit.into_executable(entry));
    let is_at_fault = |module: &&String| {
        let cause = executable.as_ref().err().and_then(|errors| errors.cause());
        matches!(cause, Some(LinkError::Uncompilable { name, .. }) if name.ends_with(&format!(" ({module})")))
    };
    files::locate(names.iter().find(is_at_fault).unwrap_or(&names[0]), executable)
}

/// Unlike the system's loader, it looks in the working directory first.
pub fn load_library(jit: &mut Jit, library: &Path) -> Result<()> {
    let path = if library.is_file() { &Path::new(".").join(library) } else { library };
    files::locate("", jit.load_library(path))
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
    arguments: &[OsString],
) -> Result<i32> {
    let text = |argument: &OsString| {
        let text = argument.to_str().map(str::to_owned);
        text.ok_or_else(|| anyhow!("the interpreter takes only UTF-8, which {argument:?} is not"))
    };
    let arguments = arguments.iter().map(text).collect::<Result<Vec<String>>>()?;
    let mut pipeline = options.pipeline.pipeline();
    // Another entry may be internal, and would seem to be dead or to have no other callers.
    (pipeline.options.has_host, pipeline.options.inline_externals) = (entry != "@main", true);
    let optimize = |session: &Session| session.optimize_once(&pipeline);
    let text = options.source.locate(progress::of("optimising", session, optimize))?;
    let mut optimized = Session::for_one_version(&text);
    jobs.into_iter().for_each(|jobs| optimized.set_jobs(jobs));
    let program =
        optimized.program().map_err(|errors| anyhow!("this is a bug in chrec:\n{errors}"))?;
    let mut output = BufWriter::new(io::stdout().lock());
    let result = program.run_main(entry, &arguments, options.fuel, &mut output);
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
