//! `chrec run`

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;

use anyhow::{Result, anyhow, bail};
use chrec::Session;
use chrec::interpret::{Failure, Stop};
use clap::Args;

use crate::arguments::PipelineArguments;
use crate::files::Source;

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
    /// The function to run
    #[arg(long, value_name = "NAME", default_value = "main")]
    entry: String,
    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
    #[command(flatten)]
    pipeline: PipelineArguments,
}

/// Ends the process with the program's status, unless the program fails to give one.
pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    let session = options.source.open(jobs)?;
    let entry = format!("@{}", options.entry.trim_start_matches('@'));
    let mut arguments = vec![options.source.file.display().to_string()];
    arguments.extend_from_slice(&options.arguments);
    if !options.interpret {
        bail!("this build has no JIT; use --interpret");
    }
    std::process::exit(interpret(options, &session, &entry, &arguments)?)
}

fn interpret(
    options: &Options,
    session: &Session,
    entry: &str,
    arguments: &[String],
) -> Result<i32> {
    let text = options.source.locate(session.optimize(&options.pipeline.pipeline()))?;
    let optimized = Session::new(&text);
    let program =
        optimized.program().map_err(|errors| anyhow!("this is a bug in chrec:\n{errors}"))?;
    let mut output = BufWriter::new(io::stdout().lock());
    let result = program.run_main(entry, arguments, options.fuel, &mut output);
    output.flush()?;
    match result {
        Ok(status) => Ok(status),
        Err(Failure { stop: Stop::Output(kind), .. }) => Err(io::Error::from(kind).into()),
        Err(failure @ Failure { stop: Stop::Aborted, .. }) => {
            eprintln!("error: {failure}");
            Ok(ABORTED)
        }
        Err(failure) => match optimized.failing_instruction(&failure) {
            Some(instruction) => bail!("{failure}\n  at: {instruction}"),
            None => Err(failure.into()),
        },
    }
}
