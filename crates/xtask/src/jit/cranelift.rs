//! chrec beside cranelift-jit, on the same kernels.
//!
//! A compilation is timed from the first call of a builder until the code can be called. Each is of
//! a new function with a new constant in it, in a JIT that lives on. cranelift-jit optimises for
//! speed, and runs no verifier.

mod kernels;
mod ours;
mod theirs;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use chrec::Pipeline;
use chrec::jit::{Builder, Function, Jit, Prototype};

use crate::bench::{geometric_mean, percentile};
use kernels::{KERNELS, Kernel};
use theirs::Cranelift;

/// The greatest compile time and run time, as multiples of cranelift-jit's.
const TARGETS: [f64; 2] = [1.5, 1.0];
const ELEMENTS: usize = 2048;

#[derive(clap::Args)]
pub struct Options {
    /// Measure only the kernels whose names contain this
    #[arg(default_value = "")]
    filter: String,
    /// The passes that chrec runs
    #[arg(long, value_name = "LIST", default_value = "default<O1>")]
    passes: Pipeline,
    /// How often each side compiles and runs each kernel; the medians count
    #[arg(long, value_name = "N", default_value = "300")]
    turns: std::num::NonZeroU16,
}

/// Calls the kernel at an address. Both sides' code is reached through it.
type Driver = Function<(*const u8, &'static mut [i64]), i64>;

pub fn compare(options: &Options) -> Result<()> {
    let (mut jit, mut cranelift, driver) = (Jit::new(""), Cranelift::new()?, driver()?);
    jit.set_pipeline(options.passes.clone())?;
    let mut ratios = [Vec::new(), Vec::new()];
    println!("{:12}{:>30}{:>30}", "", "compile µs", "run µs");
    println!("{:12}{}", "kernel", "     chrec cranelift     ratio".repeat(2));
    for (name, kernel) in KERNELS.iter().filter(|kernel| kernel.0.contains(&options.filter)) {
        let (mut compile_times, mut addresses) = ([Vec::new(), Vec::new()], [0; 2]);
        for turn in 0..options.turns.get() {
            let (name, kernel) = (format!("{name}{turn}"), kernel(1001 + 2 * i64::from(turn)));
            addresses = [
                timed(&mut compile_times[0], || ours::compile(&mut jit, &name, &kernel))?,
                timed(&mut compile_times[1], || cranelift.compile(&name, &kernel))?,
            ];
        }
        let compile_times = compile_times.map(|times| percentile(times, 50));
        let run_times = run_times(&driver, addresses, options.turns.get())?;
        print!("{name:12}");
        for (times, ratios) in [compile_times, run_times].into_iter().zip(&mut ratios) {
            let [ours, theirs] = times.map(|time| time.as_secs_f64() * 1e6);
            print!("{ours:10.2}{theirs:10.2}{:10.2}", ours / theirs);
            ratios.push(ours / theirs);
        }
        println!();
    }
    ensure!(!ratios[0].is_empty(), "no kernel's name contains `{}`", options.filter);
    let [compile, run] = ratios.map(|ratios| geometric_mean(&ratios));
    println!("{:32}{compile:10.2}{run:30.2}", "geometric mean");
    ensure!(compile <= TARGETS[0] && run <= TARGETS[1], "the targets are {TARGETS:?}");
    Ok(())
}

fn driver() -> Result<Driver> {
    let prototype = Prototype::of::<(*const u8, &mut [i64]), i64>("driver");
    let (mut builder, parameters) = Builder::define(&prototype);
    let result = builder.call_to(Kernel::prototype("kernel").at(&parameters[0]), &parameters[1..]);
    builder.return_value(result);
    Ok(Jit::new(&builder.finish()).function("driver")?)
}

/// The median time that each kernel takes. Both must give the same result, and leave the same data.
fn run_times(driver: &Driver, kernels: [usize; 2], turns: u16) -> Result<[Duration; 2]> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..turns {
        // If the data stayed the same, the processor would learn every branch by heart.
        let input: Vec<i64> = (0..ELEMENTS).map(|_| random.i64(1..5000)).collect();
        let mut outcomes = Vec::new();
        for (kernel, times) in kernels.into_iter().zip(&mut times) {
            let mut data = input.clone();
            let result = timed(times, || driver.call((kernel as *const u8, &mut data)))?;
            outcomes.push((result, data));
        }
        ensure!(outcomes[0] == outcomes[1], "the results differ");
    }
    Ok(times.map(|times| percentile(times, 50)))
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed());
    result
}
