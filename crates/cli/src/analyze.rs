//! `chrec analyze`

mod dot;
mod json;

use std::fmt::Write;
use std::num::NonZeroUsize;

use anyhow::Result;
use chrec::Session;
use clap::Args;

use crate::files::{self, Source};
use crate::progress;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Report on this function alone
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Write JSON
    #[arg(long, conflicts_with = "dot")]
    json: bool,
    /// Draw the blocks and loops, for Graphviz
    #[arg(long)]
    dot: bool,
}

pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    let mut session = options.source.open(jobs)?;
    let analyze = |session: &Session| match &options.function {
        Some(name) => session.analyze_function(name).map(|report| vec![report]),
        None => session.analyze_once(),
    };
    let reports = options.source.locate(progress::of("analysing", &mut session, analyze))?;
    let mut text = String::new();
    if options.json {
        text = json::text(&reports)?;
    } else if options.dot {
        dot::write(&reports, &mut text)?;
    } else {
        reports.iter().try_for_each(|report| writeln!(text, "{report}"))?;
    }
    files::write(None, &text)
}
