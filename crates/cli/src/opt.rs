//! `chrec opt`

use std::fmt::{self, Write as _};
use std::io::{self, Write as _};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use chrec::{Counts, Pass, PassStatistics, Session};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;

use crate::arguments::PipelineArguments;
use crate::files::{self, Source};
use crate::progress;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Where to write the result [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Verify every function after every pass
    #[arg(long)]
    verify_each: bool,
    /// Say for each loop what each pass did, or why it did nothing
    #[arg(long)]
    remarks: bool,
    /// Show the module on standard error after each run of this pass
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = pass_names())]
    print_after: Vec<Pass>,
    /// Say what each pass did, and how often each query ran
    #[arg(long)]
    stats: bool,
    /// Accepted as in `opt`; the output is always text
    #[arg(short = 'S')]
    text: bool,
    #[command(flatten)]
    pipeline: PipelineArguments,
}

fn pass_names() -> impl TypedValueParser<Value = Pass> {
    let named = |name: String| Pass::all().find(|pass| pass.name() == name).ok_or("no such pass");
    PossibleValuesParser::new(Pass::all().map(|pass| pass.name())).try_map(named)
}

pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    let (source, pipeline) = (&options.source, options.pipeline.pipeline());
    if let Some(pass) = options.print_after.iter().find(|pass| !pipeline.passes.contains(pass)) {
        let message = format!("--print-after names {}, which --passes does not run\n", pass.name());
        clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
    }
    let mut session = source.open_with(
        if options.stats { Session::with_log } else { Session::for_one_version },
        jobs,
    )?;
    if options.verify_each {
        source.locate(progress::of("verifying", &mut session, |session| {
            session.verify_each(&pipeline)
        }))?;
    }
    let asks_more =
        options.verify_each || options.remarks || options.stats || !options.print_after.is_empty();
    if !asks_more {
        let written = progress::until_output("optimising", &mut session, |session, line| {
            session.optimize_once_with(&pipeline, |pieces| {
                drop(line);
                files::write_pieces(options.output.as_deref(), pieces)
            })
        });
        return source.locate(written)?;
    }
    let text = source
        .locate(progress::of("optimising", &mut session, |session| session.optimize(&pipeline)))?;
    let executed = session.take_log().executed;

    let mut report = String::new();
    for pass in &options.print_after {
        let modules = source.locate(session.optimize_until(pass, &pipeline))?;
        for (module, nests) in
            modules.iter().zip(source.locate(session.nests_after(pass, &pipeline))?)
        {
            write!(report, "; after {}\n{module}", pass.name())?;
            if !nests.is_empty() {
                writeln!(report, "\n; its nests, as the next loop pass is given them")?;
                nests
                    .lines()
                    .try_for_each(|line| writeln!(report, "{}", format!("; {line}").trim_end()))?;
            }
        }
    }
    if options.remarks {
        for remark in session.remarks(&pipeline) {
            writeln!(report, "{remark}")?;
        }
    }
    if options.stats {
        write_statistics(&mut report, &source.locate(session.statistics(&pipeline))?, &executed)?;
    }
    // The result must be written even if nobody reads the report.
    _ = io::stderr().write_all(report.as_bytes());
    files::write(options.output.as_deref(), &text)
}

fn write_statistics(out: &mut String, passes: &[PassStatistics], executed: &Counts) -> fmt::Result {
    writeln!(out, "pass             functions changed  loops changed  instructions after")?;
    for PassStatistics { pass, functions_changed, loops_changed, instructions } in passes {
        writeln!(
            out,
            "{:16} {functions_changed:17} {loops_changed:14} {instructions:19}",
            pass.name()
        )?;
    }
    writeln!(out, "\n{:25} {:>8}", "query", "runs")?;
    executed.iter().try_for_each(|(query, count)| writeln!(out, "{query:25} {count:8}"))
}
