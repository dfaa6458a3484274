//! Whole processes of `chrec` beside whole processes of LLVM's tools.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::Options;
use super::changed_loops::{ChangedLoops, changed_loops};
use super::modules::{small_path, with_copies};
use super::timing::{command, geometric_mean, in_turns};
use crate::process::Usage;
use crate::setup::{LLVM_DEFAULT, LLVM_LOOPS, Sample};

/// One command of ours, and LLVM's for the same work.
struct Job {
    name: &'static str,
    /// The end of the names of the modules that it is run on.
    modules: &'static str,
    ours: &'static [&'static str],
    llvm: &'static [&'static str],
}

#[rustfmt::skip]
const JOBS: [Job; 9] = [
    Job { name: "loops -j1", modules: ".ssa.ll", ours: &["opt", "-j1", "--passes", "loops"], llvm: &["opt-22", "-S", "-passes", LLVM_LOOPS] },
    Job { name: "loops -j2", modules: ".ssa.ll", ours: &["opt", "-j2", "--passes", "loops"], llvm: &["opt-22", "-S", "-passes", LLVM_LOOPS] },
    Job { name: "loops -j1, debug info", modules: ".debug.ll", ours: &["opt", "-j1", "--passes", "loops"], llvm: &["opt-22", "-S", "-passes", LLVM_LOOPS] },
    Job { name: "default -j1", modules: ".raw.ll", ours: &["opt", "-j1"], llvm: &["opt-22", "-S", "-passes", LLVM_DEFAULT] },
    Job { name: "check -j1", modules: ".ssa.ll", ours: &["check", "-j1"], llvm: &["opt-22", "-disable-output"] },
    Job { name: "none -j1", modules: ".ssa.ll", ours: &["opt", "-j1", "--passes", "none"], llvm: &["opt-22", "-S"] },
    Job { name: "none -j1, debug info", modules: ".debug.ll", ours: &["opt", "-j1", "--passes", "none"], llvm: &["opt-22", "-S"] },
    Job { name: "analyze -j1", modules: ".ssa.ll", ours: &["analyze", "-j1"], llvm: &["opt-22", "-disable-output", "-passes=print<scalar-evolution>"] },
    Job { name: "run -j1", modules: ".raw.ll", ours: &["run", "-j1"], llvm: &["lli-22"] },
];

pub fn loops(options: &Options) -> Result<()> {
    let chrec = options.setup.chrec("release")?;
    let samples = Sample::directly_in(&options.setup.corpus()?, ".ssa.ll")?;
    for job in &JOBS[..2] {
        job.table(options, &chrec, &samples)?;
    }
    println!(
        "\n{:26} {:>6} {:>6} {:>6} {:>6} {:>17}",
        "loops changed", "all", "chrec", "LLVM", "share", "chrec's remarks"
    );
    for sample in &samples {
        let ChangedLoops { all, ours, llvm, remarked } = changed_loops(&chrec, &sample.text()?)?;
        let share = ours * 100 / llvm.max(1);
        println!("  {:24} {all:6} {ours:6} {llvm:6} {share:5}% {remarked:17}", sample.name);
    }
    Ok(())
}

pub fn all(options: &Options, filter: &str) -> Result<()> {
    let (chrec, corpus) = (options.setup.chrec("release")?, options.setup.corpus()?);
    let small = Sample { path: small_path(), name: "small.ll".to_owned() };
    let extra = options.setup.extra_corpus()?;
    for job in JOBS.iter().filter(|job| job.name.contains(filter)) {
        let (mut samples, runs) =
            (Sample::directly_in(&corpus, job.modules)?, job.ours[0] == "run");
        samples.retain(|sample| !runs || sample.expected_output().is_some());
        job.table(options, &chrec, &samples)?;
        // Of the others only the C++ module has a `main`, and the JIT does not load its library.
        if !runs {
            let mut others = Sample::directly_in(&extra, job.modules)?;
            others.extend((job.modules != ".debug.ll").then(|| small.clone()));
            others.iter().try_for_each(|sample| job.row(options, &chrec, sample).map(drop))?;
        }
    }
    if "ten times".contains(filter) {
        for modules in [".ssa.ll", ".raw.ll"] {
            ten_times(options, &chrec, &corpus, modules)?;
        }
    }
    Ok(())
}

impl Job {
    fn table(&self, options: &Options, chrec: &Path, samples: &[Sample]) -> Result<()> {
        heading(self.name);
        let (mut wall, mut cpu) = (Vec::new(), Vec::new());
        for sample in samples {
            let [ours, llvm] = self.row(options, chrec, sample)?;
            wall.push(llvm.wall.div_duration_f64(ours.wall));
            cpu.push(llvm.cpu.div_duration_f64(ours.cpu));
        }
        let (wall, cpu) = (geometric_mean(&wall), geometric_mean(&cpu));
        println!("  {:44} {wall:6.2}x {cpu:6.2}x", "geometric mean");
        Ok(())
    }

    fn row(&self, options: &Options, chrec: &Path, sample: &Sample) -> Result<[Usage; 2]> {
        let mut commands = [command(chrec, self.ours), command(self.llvm[0], &self.llvm[1..])];
        commands.iter_mut().for_each(|command| _ = command.arg(&sample.path));
        let [ours, llvm] = in_turns(options.turns.get(), commands)?;
        println!(
            "  {:24} {:9.1} {:9.1} {:6.2}x {:6.2}x {:9} {:9}",
            sample.name,
            ours.wall.as_secs_f64() * 1e3,
            llvm.wall.as_secs_f64() * 1e3,
            llvm.wall.div_duration_f64(ours.wall),
            llvm.cpu.div_duration_f64(ours.cpu),
            ours.peak_bytes >> 20,
            llvm.peak_bytes >> 20,
        );
        Ok([ours, llvm])
    }
}

fn heading(title: &str) {
    let columns = " chrec ms   LLVM ms   speed  by CPU  chrec MB   LLVM MB";
    println!("\n{title:26} {columns}");
}

/// The largest module of a kind, and one with ten of each of its functions.
fn ten_times(options: &Options, chrec: &Path, corpus: &Path, modules: &str) -> Result<()> {
    let size = |sample: &Sample| fs::metadata(&sample.path).map_or(0, |file| file.len());
    let largest =
        Sample::directly_in(corpus, modules)?.into_iter().max_by_key(size).context("none")?;
    let folder = tempfile::tempdir()?;
    let larger =
        Sample { path: folder.path().join("larger.ll"), name: "ten times that".to_owned() };
    fs::write(&larger.path, with_copies(&largest.text()?, 10))?;
    // `run` compiles only what `main` reaches, and that is none of the copies.
    for job in JOBS.iter().filter(|job| job.modules == modules && job.ours[0] != "run") {
        heading(&format!("{}, ten times", job.name));
        // LLVM's printer takes minutes on the larger module.
        if job.ours[0] == "analyze" {
            let commands = [&largest, &larger].map(|sample| {
                let mut ours = command(chrec, job.ours);
                ours.arg(&sample.path);
                ours
            });
            let [small, large] = in_turns(options.turns.get(), commands)?;
            let (growth, megabytes) =
                (large.wall.div_duration_f64(small.wall), large.peak_bytes >> 20);
            println!("  {:24} {growth:8.1}x {megabytes:35}", "growth, and memory");
            continue;
        }
        let (small, large) =
            (job.row(options, chrec, &largest)?, job.row(options, chrec, &larger)?);
        let growth = |side: usize| large[side].wall.div_duration_f64(small[side].wall);
        println!("  {:24} {:8.1}x {:8.1}x", "growth", growth(0), growth(1));
    }
    Ok(())
}
