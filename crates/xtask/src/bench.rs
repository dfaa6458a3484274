//! `cargo xtask bench`: chrec and LLVM 22 in turns, on the same input.

mod builder;
mod changed_loops;
mod edits;
mod jobs;
mod latency;
mod memory;
mod modules;
mod nests;
mod programs;
mod repl;
mod server;
mod timing;

use anyhow::Result;
use clap::Subcommand;

use crate::setup::Setup;
pub use timing::{command, geometric_mean, in_turns, percentile};

const EDITS: usize = 200;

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
    /// Every command, on every kind of module: C, C++, Rust, small, huge and with debug info
    Jobs {
        /// Measure only the jobs whose names contain this
        #[arg(default_value = "")]
        filter: String,
    },
    /// One-function edits of a real module through `chrec replay`
    Edits {
        /// How many edits to make
        #[arg(long, value_name = "N", default_value_t = EDITS)]
        edits: usize,
        /// A front end's output, to edit under `default` beside `-O2` [default: a real module in
        /// SSA form, under `loops`]
        module: Option<std::path::PathBuf>,
    },
    /// Programs that time themselves, after `chrec opt` and after `opt-22 -O2`
    Programs(programs::Selection),
    /// Loop nests of several sizes under `chrec run`, beside `-O2` and Polly
    Nests(nests::Selection),
    /// Loops of one to seven iterations, with and without `loop-vectorize`
    ShortLoops,
    /// Keystrokes through `chrec lsp`: the time to the errors and a hover, and the memory
    Lsp {
        /// How many keys to press
        #[arg(long, value_name = "N", default_value_t = 2_000)]
        keystrokes: usize,
        /// The file to edit [default: a real module]
        module: Option<std::path::PathBuf>,
    },
    /// Replacing one function through the library, in a small module and a huge one
    Replace,
    /// A piped script that redefines and calls a ten-line loop, and the growth of many edits
    Repl,
    /// A loop function from the builder to its first call
    Builder,
    /// Each of the above, in turn
    All,
    /// Draw the time of an edit against the size of the module
    Plot {
        /// The SVG file to write
        #[arg(default_value = "docs/edit-latency.svg")]
        output: std::path::PathBuf,
    },
    /// Memory and mean time over many edits that each bring new constants and names
    Memory {
        /// How many edits to make
        #[arg(long, value_name = "N", default_value_t = 1_000_000)]
        edits: usize,
        /// Edit a real module and ask for all of it each time
        #[arg(long)]
        real: bool,
        #[arg(long, value_name = "LIST", default_value = "loops")]
        passes: chrec::Pipeline,
    },
}

pub fn run(options: &Options) -> Result<()> {
    match &options.mode {
        None | Some(Mode::Loops) => jobs::loops(options),
        Some(Mode::Jobs { filter }) => jobs::all(options, filter),
        Some(Mode::Edits { edits, module }) => edits::replay(options, *edits, module.as_deref()),
        Some(Mode::Programs(selection)) => programs::compare(options, selection),
        Some(Mode::Nests(selection)) => nests::compare(options, selection),
        Some(Mode::ShortLoops) => nests::short_loops(options),
        Some(Mode::Lsp { keystrokes, module }) => {
            server::keystrokes(options, *keystrokes, module.as_deref())
        }
        Some(Mode::Replace) => latency::replace(options),
        Some(Mode::Repl) => repl::rate(options),
        Some(Mode::Builder) => builder::latency(options),
        Some(Mode::All) => {
            jobs::loops(options)?;
            jobs::all(options, "")?;
            edits::replay(options, EDITS, None)?;
            latency::replace(options)?;
            repl::rate(options)?;
            builder::latency(options)
        }
        Some(Mode::Plot { output }) => latency::plot(options, output),
        Some(Mode::Memory { edits, real: false, passes }) => memory::generated(*edits, passes),
        Some(Mode::Memory { edits, real: true, passes }) => memory::real(options, *edits, passes),
    }
}
