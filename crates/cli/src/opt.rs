//! `chrec opt`

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;

use crate::arguments::PipelineArguments;
use crate::files::{self, Source};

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
    /// Accepted as in `opt`; the output is always text
    #[arg(short = 'S')]
    text: bool,
    #[command(flatten)]
    pipeline: PipelineArguments,
}

pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    let session = options.source.open(jobs)?;
    let pipeline = options.pipeline.pipeline();
    if options.verify_each {
        options.source.locate(session.check())?;
        session
            .verify_each(&pipeline)
            .map_err(|message| anyhow!("this is a bug in chrec: {message}"))?;
    }
    let text = options.source.locate(session.optimize(&pipeline))?;
    let mut report = String::new();
    if options.remarks {
        session.remarks(&pipeline).iter().try_for_each(|remark| writeln!(report, "{remark}"))?;
    }
    eprint!("{report}");
    files::write(options.output.as_deref(), &text)
}
