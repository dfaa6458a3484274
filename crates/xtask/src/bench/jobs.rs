//! Whole processes of `chrec` beside whole processes of LLVM's tools.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::Options;
use super::changed_loops::{ChangedLoops, changed_loops};
use super::modules::{small_path, table, with_copies};
use super::timing::{command, geometric_mean, in_turns};
use crate::process::Usage;
use crate::setup::{LLVM_DEFAULT, LLVM_LOOPS, Sample, Setup};

/// One command of ours, and LLVM's for the same work.
struct Job {
    name: &'static str,
    modules: Modules,
    ours: &'static [&'static str],
    llvm: &'static [&'static str],
}

/// What a job is run on.
#[derive(Clone, Copy, PartialEq)]
enum Modules {
    /// Whole programs, as their front ends emit them.
    Programs,
    /// The same with debug info.
    Debug,
    /// The corpus in SSA form, which is what LLVM's loop passes and analyses expect.
    Ssa,
    /// Those of the corpus that have a `main` and end quickly.
    Runnable,
}

const LOOPS: &[&str] = &["opt-22", "-S", "-passes", LLVM_LOOPS];
const O2: &[&str] = &["opt-22", "-S", "-passes", LLVM_DEFAULT];
const VERIFY: &[&str] = &["opt-22", "-disable-output"];

#[rustfmt::skip]
const JOBS: [Job; 10] = [
    Job { name: "loops -j1", modules: Modules::Ssa, ours: &["opt", "-j1", "--passes", "loops"], llvm: LOOPS },
    Job { name: "loops -j2", modules: Modules::Ssa, ours: &["opt", "-j2", "--passes", "loops"], llvm: LOOPS },
    Job { name: "default -j1", modules: Modules::Programs, ours: &["opt", "-j1"], llvm: O2 },
    Job { name: "default -j1, debug info", modules: Modules::Debug, ours: &["opt", "-j1"], llvm: O2 },
    Job { name: "check -j1", modules: Modules::Programs, ours: &["check", "-j1"], llvm: VERIFY },
    Job { name: "check -j1, debug info", modules: Modules::Debug, ours: &["check", "-j1"], llvm: VERIFY },
    Job { name: "none -j1", modules: Modules::Programs, ours: &["opt", "-j1", "--passes", "none"], llvm: &["opt-22", "-S"] },
    Job { name: "none -j1, debug info", modules: Modules::Debug, ours: &["opt", "-j1", "--passes", "none"], llvm: &["opt-22", "-S"] },
    Job { name: "analyze -j1", modules: Modules::Ssa, ours: &["analyze", "-j1"], llvm: &["opt-22", "-disable-output", "-passes=print<scalar-evolution>"] },
    Job { name: "run -j1", modules: Modules::Runnable, ours: &["run", "-j1"], llvm: &["lli-22"] },
];

/// The workloads that are real programs; the others are collections of kernels.
const PROGRAMS: [&str; 8] =
    ["codecs", "script", "documents", "crates", "lua", "database", "standard", "parsers"];

/// The largest of them.
const LARGEST_PROGRAM: &str = "database.raw.ll";

impl Modules {
    fn samples(self, setup: &Setup) -> Result<Vec<Sample>> {
        let programs = |suffix: &str| {
            let mut samples = Sample::directly_in(&setup.workloads()?, suffix)?;
            samples.retain(|sample| PROGRAMS.contains(&sample.name.trim_end_matches(suffix)));
            Ok(samples)
        };
        match self {
            Modules::Programs => programs(".raw.ll"),
            Modules::Debug => programs(".debug.ll"),
            Modules::Ssa => Sample::directly_in(&setup.corpus()?, ".ssa.ll"),
            Modules::Runnable => {
                let mut samples = Sample::directly_in(&setup.corpus()?, ".raw.ll")?;
                samples.retain(|sample| sample.expected_output().is_some());
                Ok(samples)
            }
        }
    }

    /// More modules of the kind, which stay out of the mean.
    fn others(self, setup: &Setup) -> Result<Vec<Sample>> {
        let small = vec![Sample { path: small_path(), name: "small.ll".to_owned() }];
        Ok(match self {
            Modules::Programs => small,
            Modules::Ssa => {
                [Sample::directly_in(&setup.extra_corpus()?, ".ssa.ll")?, small].concat()
            }
            Modules::Debug | Modules::Runnable => Vec::new(),
        })
    }
}

pub fn loops(options: &Options) -> Result<()> {
    let chrec = options.setup.chrec("release")?;
    let samples = Modules::Ssa.samples(&options.setup)?;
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
    let (chrec, setup) = (options.setup.chrec("release")?, &options.setup);
    for job in JOBS.iter().filter(|job| job.name.contains(filter)) {
        job.table(options, &chrec, &job.modules.samples(setup)?)?;
        for sample in job.modules.others(setup)? {
            job.row(options, &chrec, &sample)?;
        }
    }
    if "two threads".contains(filter) {
        two_threads(options, &chrec)?;
    }
    if "tables".contains(filter) {
        tables(options, &chrec)?;
    }
    if "ten times".contains(filter) {
        ten_times(options, &chrec, Modules::Ssa, &setup.corpus()?.join("images.ssa.ll"))?;
        ten_times(options, &chrec, Modules::Programs, &setup.workloads()?.join(LARGEST_PROGRAM))?;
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

/// `default` with `-j 2` against `-j 1`.
fn two_threads(options: &Options, chrec: &Path) -> Result<()> {
    println!("\n{:26} {:>9} {:>9} {:>7}", "default, two threads", "-j1 ms", "-j2 ms", "speed");
    let mut speeds = Vec::new();
    for sample in Modules::Programs.samples(&options.setup)? {
        let mut commands = ["-j1", "-j2"].map(|jobs| command(chrec, &["opt", jobs]));
        commands.iter_mut().for_each(|command| _ = command.arg(&sample.path));
        let [one, two] = in_turns(options.turns.get(), commands)?.map(|run| run.wall.as_secs_f64());
        println!("  {:24} {:9.1} {:9.1} {:6.2}x", sample.name, one * 1e3, two * 1e3, one / two);
        speeds.push(one / two);
    }
    println!("  {:44} {:6.2}x", "geometric mean", geometric_mean(&speeds));
    Ok(())
}

/// `default` on modules that hold nothing but constants.
fn tables(options: &Options, chrec: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: String| {
        let path = folder.path().join(name);
        fs::write(&path, text).map(|()| Sample { path, name: name.to_owned() })
    };
    let samples = [
        write("integers.ll", table("i32", |bits| (bits as i32).to_string()))?,
        write("doubles.ll", table("double", |bits| format!("0x3FF00000{bits:08X}")))?,
    ];
    let job = Job {
        name: "default -j1, tables",
        ours: &["opt", "-j1"],
        llvm: O2,
        modules: Modules::Programs,
    };
    job.table(options, chrec, &samples)
}

/// The largest module of a kind, and one with ten of each of its items.
fn ten_times(options: &Options, chrec: &Path, modules: Modules, largest: &Path) -> Result<()> {
    let largest = Sample { path: largest.to_owned(), name: "the largest".to_owned() };
    let folder = tempfile::tempdir()?;
    let larger =
        Sample { path: folder.path().join("larger.ll"), name: "ten times that".to_owned() };
    fs::write(&larger.path, with_copies(&largest.text()?, 10))?;
    for job in JOBS.iter().filter(|job| job.modules == modules) {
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
