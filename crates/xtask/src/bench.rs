//! `cargo xtask bench`: chrec and LLVM 22 in turns, on the same input.

mod changed_loops;
mod jobs;
mod timing;

use anyhow::Result;
use clap::Subcommand;

use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Options {
    /// What to measure [default: loops]
    #[command(subcommand)]
    mode: Option<Mode>,
    /// How many turns each side gets; the median is shown
    #[arg(long, global = true, value_name = "N", default_value = "7")]
    turns: std::num::NonZeroUsize,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Subcommand)]
enum Mode {
    /// `--passes loops` on the real modules: time, memory and the loops changed
    Loops,
    /// Every command, on every kind of module
    Jobs {
        /// Measure only the jobs whose names contain this
        #[arg(default_value = "")]
        filter: String,
    },
}

pub fn run(options: &Options) -> Result<()> {
    match &options.mode {
        None | Some(Mode::Loops) => jobs::loops(options),
        Some(Mode::Jobs { filter }) => jobs::all(options, filter),
    }
}
