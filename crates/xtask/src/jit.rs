//! `cargo xtask jit`: how fast the JIT's code runs, and how fast it replaces a function.

mod boundary;
mod cranelift;
mod redefinition;
mod speed;
mod throwing;
mod torture;
mod workloads;

use std::path::PathBuf;

use anyhow::Result;

use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    mode: Mode,
    #[command(flatten)]
    setup: Setup,
}

#[derive(clap::Subcommand)]
enum Mode {
    /// The kernels after `default`, against `mem2reg` alone and against `clang-22 -O2`
    Kernels {
        /// Measure only the kernels whose names contain this
        #[arg(default_value = "")]
        filter: String,
        /// How many turns each side gets; the fastest counts
        #[arg(long, value_name = "N", default_value_t = 100)]
        turns: usize,
    },
    /// Whole programs under `chrec run`, against their builds by LLVM: results, speed and compile
    /// time
    Workloads(workloads::Options),
    /// GCC's execution torture tests, under `chrec run` and after `chrec opt`
    Torture {
        /// GCC's `gcc/testsuite/gcc.c-torture/execute`
        folder: PathBuf,
        /// Run only the tests whose names contain this
        #[arg(default_value = "")]
        filter: String,
    },
    /// A call through a handle, and one back into a closure, against a Rust call through a pointer
    Calls,
    /// Small kernels from the builder, against cranelift-jit: compile time and speed
    Cranelift(cranelift::Options),
    /// The first C++ exception among 100,000 compiled functions
    Throws,
    /// From a function's new text to a call of it, against `opt-22 -O2` and `llc-22 -O2`
    Latency,
    /// Memory over many redefinitions, while another thread calls the function
    Redefine {
        /// How many redefinitions to make
        #[arg(long, value_name = "N", default_value_t = 100_000)]
        edits: i64,
        /// Make the calls from one compiled loop that never returns
        #[arg(long)]
        one_call: bool,
    },
}

pub fn run(options: &Options) -> Result<()> {
    match &options.mode {
        Mode::Kernels { filter, turns } => speed::kernels(filter, *turns),
        Mode::Workloads(own) => workloads::run(&options.setup.chrec("release")?, own),
        Mode::Torture { folder, filter } => {
            torture::run(&options.setup.chrec("quick")?, folder, filter)
        }
        Mode::Calls => boundary::calls(),
        Mode::Cranelift(own) => cranelift::compare(own),
        Mode::Throws => throwing::throws(),
        Mode::Latency => redefinition::latency(),
        Mode::Redefine { edits, one_call: false } => redefinition::endurance(*edits),
        Mode::Redefine { edits, one_call: true } => redefinition::endurance_in_one_call(*edits),
    }
}
