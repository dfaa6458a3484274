//! `chrec opt` beside `opt-22 -O2` on whole programs: its own time, and the code that it makes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Options;
use super::timing::{command, geometric_mean, in_turns};
use crate::process::output;
use crate::setup::Sample;
use crate::timed;

#[derive(clap::Args)]
pub struct Selection {
    #[command(flatten)]
    programs: timed::Programs,
    /// Leave out the compile times
    #[arg(long, conflicts_with = "compile_only")]
    speed_only: bool,
    /// Leave out the speed and the size of the code
    #[arg(long)]
    compile_only: bool,
}

pub fn compare(options: &Options, selection: &Selection) -> Result<()> {
    let (chrec, programs) = (options.setup.chrec("release")?, selection.programs.find()?);
    if !selection.compile_only {
        compare_code(&chrec, &programs, options.turns.get())?;
    }
    if !selection.speed_only {
        compare_compile_times(&chrec, &programs, options.turns.get())?;
    }
    Ok(())
}

fn compare_code(chrec: &Path, programs: &[Sample], turns: usize) -> Result<()> {
    let (folder, mut speeds) = (tempfile::tempdir()?, Vec::new());
    timed::print_heading();
    for program in programs {
        let built = build(chrec, program, folder.path())?;
        let own = timed::compare(program, turns, || output(&built, &[], ""))?;
        let size = text_size(&built)? / text_size(&timed::native(program))?;
        println!("{}: speed {:.2}, size {size:.2}", program.name, geometric_mean(&own));
        speeds.extend(own);
    }
    timed::sum_up(&speeds);
    Ok(())
}

/// Takes the program through `chrec opt` and the same back end as its peer.
fn build(chrec: &Path, program: &Sample, folder: &Path) -> Result<PathBuf> {
    let (object, built) = (folder.join("program.o"), folder.join("program"));
    let [object_path, built_path] = [&object, &built].map(|path| path.display().to_string());
    let optimized = output(chrec, &["opt", "-"], &program.text()?)?;
    let flags = ["-O2", "-relocation-model=pic", "-filetype=obj", "-o", &object_path];
    output("llc-22", &flags, &optimized)?;
    output("clang++-22", &[&object_path, "-o", &built_path], "")?;
    fs::remove_file(object)?;
    Ok(built)
}

fn text_size(program: &Path) -> Result<f64> {
    let sections = output("llvm-size-22", &["-A", &program.display().to_string()], "")?;
    let line = sections.lines().find_map(|line| line.strip_prefix(".text "));
    Ok(line.and_then(|line| line.split_whitespace().next()).context("no code")?.parse()?)
}

fn compare_compile_times(chrec: &Path, programs: &[Sample], turns: usize) -> Result<()> {
    println!("\n{:24}  chrec ms   LLVM ms   speed  chrec MB   LLVM MB", "opt -j 1");
    let mut ratios = Vec::new();
    for program in programs {
        let path = program.path.display().to_string();
        let commands =
            [command(chrec, &["opt", "-j1", &path]), command("opt-22", &["-S", "-O2", &path])];
        let [ours, llvm] = in_turns(turns, commands)?;
        let ratio = llvm.cpu.div_duration_f64(ours.cpu);
        println!(
            "{:24}{:10}{:10}{ratio:7.2}x{:10}{:10}",
            program.name,
            ours.cpu.as_millis(),
            llvm.cpu.as_millis(),
            ours.peak_bytes >> 20,
            llvm.peak_bytes >> 20
        );
        ratios.push(ratio);
    }
    println!("geometric mean {:.2}x", geometric_mean(&ratios));
    Ok(())
}
