//! Whole programs that time themselves, under `chrec run` and as LLVM builds them.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::bench::{command, geometric_mean, in_turns};
use crate::process::output;
use crate::setup::Sample;
use crate::timed;

/// The least speeds of the code, as shares of LLVM's: on average, and of any job.
const SPEED_TARGETS: [f64; 2] = [0.85, 0.45];
/// How many times as fast as LLVM the compiling must be.
const COMPILE_TARGET: f64 = 5.0;

/// With this added, `chrec run` compiles all that `main` needs and then runs none of it.
const COMPILE_ONLY: &str = "
@chrec.main = global ptr @main
define i32 @chrec.compile_only() {
  load volatile ptr, ptr @chrec.main
  ret i32 0
}
";

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    programs: timed::Programs,
    /// Give the JIT what `opt-22 -O2` makes without its vectorisers, and run no passes
    #[arg(long)]
    back_end: bool,
    /// Leave out the compile times
    #[arg(long)]
    speed_only: bool,
    /// How many turns each side gets; the fastest counts
    #[arg(long, value_name = "N", default_value_t = 3)]
    turns: usize,
}

pub fn run(chrec: &Path, options: &Options) -> Result<()> {
    let (programs, mut speeds) = (options.programs.find()?, Vec::new());
    timed::print_heading();
    for program in &programs {
        speeds.extend(compare_speed(chrec, program, options)?);
    }
    let (mean, least) = timed::sum_up(&speeds);

    let mut compile_ratio = COMPILE_TARGET;
    if !options.speed_only && !options.back_end {
        println!(
            "\n{:32}{:>10}{:>10}{:>8}",
            "text to machine code", "chrec ms", "LLVM ms", "ratio"
        );
        let ratios =
            programs.iter().map(|program| compare_compile_time(chrec, program, options.turns));
        compile_ratio = geometric_mean(&ratios.collect::<Result<Vec<_>>>()?);
        println!("geometric mean {compile_ratio:.1}");
    }
    ensure!(
        mean >= SPEED_TARGETS[0] && least >= SPEED_TARGETS[1],
        "the targets for the speed are {SPEED_TARGETS:?}"
    );
    ensure!(compile_ratio >= COMPILE_TARGET, "the target for the compile time is {COMPILE_TARGET}");
    Ok(())
}

fn compare_speed(chrec: &Path, program: &Sample, options: &Options) -> Result<Vec<f64>> {
    let (mut module, mut passes) = (program.text()?, "default");
    if options.back_end {
        let flags = ["-O2", "-S", "-vectorize-loops=false", "-vectorize-slp=false"];
        (module, passes) = (output("opt-22", &flags, &module)?, "none");
    }
    timed::compare(program, options.turns, || {
        output(chrec, &["run", "-", "--passes", passes], &module)
    })
}

/// Compares the processor time on one thread. LLVM's two tools hand the module on as bitcode.
fn compare_compile_time(chrec: &Path, program: &Sample, turns: usize) -> Result<f64> {
    let (mut module, bitcode) = (tempfile::NamedTempFile::new()?, tempfile::NamedTempFile::new()?);
    write!(module, "{}{COMPILE_ONLY}", program.text()?)?;
    let [module_path, bitcode_path] =
        [&module, &bitcode].map(|file| file.path().display().to_string());
    let [ours, optimizer, back_end] = in_turns(
        turns,
        [
            command(chrec, &["run", &module_path, "-j", "1", "--entry", "chrec.compile_only"]),
            command("opt-22", &["-O2", &module_path, "-o", &bitcode_path]),
            command(
                "llc-22",
                &["-O2", "-relocation-model=pic", "-filetype=obj", &bitcode_path, "-o", "-"],
            ),
        ],
    )?;
    let theirs = optimizer.cpu + back_end.cpu;
    let ratio = theirs.div_duration_f64(ours.cpu);
    println!(
        "{:32}{:>10}{:>10}{ratio:>8.1}",
        program.name,
        ours.cpu.as_millis(),
        theirs.as_millis()
    );
    Ok(ratio)
}
