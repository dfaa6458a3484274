//! `cargo xtask`: benchmarks, comparisons with LLVM and long test runs.

mod bench;
mod conformance;
mod csmith;
mod fuzz;
mod jit;
mod kernels;
mod listing;
mod mutate;
mod process;
mod setup;
mod shapes;
mod timed;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Time chrec in turns with LLVM
    Bench(bench::Options),
    /// Compare chrec's results with LLVM's
    Conformance(conformance::Options),
    /// Check Csmith's programs against their unoptimised selves
    Csmith(csmith::Options),
    /// Feed chrec small random changes to valid modules
    Mutate(mutate::Options),
    /// Check generated programs against the interpreter
    Fuzz(fuzz::Options),
    /// Time the JIT: its code, and redefinition
    Jit(jit::Options),
    /// Time the code that chrec and LLVM make of the kernels
    Kernels(kernels::Options),
    /// Print one of the modules that are costly to analyse
    Shape(shapes::Options),
    /// Optimise and analyse standard input through the library, on a 2 MB stack
    SmallStack,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Conformance(options) => conformance::run(&options),
        Task::Csmith(options) => csmith::run(&options),
        Task::Shape(options) => shapes::print(&options),
        Task::SmallStack => {
            shapes::through_library("stdin", &std::io::read_to_string(std::io::stdin())?)
        }
        Task::Mutate(options) => mutate::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Jit(options) => jit::run(&options),
        Task::Kernels(options) => kernels::run(&options),
    }
}
