//! Whole programs that time themselves, beside their builds by LLVM.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::bench::geometric_mean;
use crate::process::output;
use crate::setup::Sample;

#[derive(clap::Args)]
pub struct Programs {
    /// It holds each program twice: as the module NAME.raw.ll, and built as NAME.O2. A program
    /// prints a line for each of its jobs, with a name, a checksum and nanoseconds.
    folder: PathBuf,
    /// The programs to run [default: all]
    names: Vec<String>,
}

/// One line of what a program prints.
pub struct Job {
    pub name: String,
    pub checksum: String,
    pub nanoseconds: f64,
}

impl Programs {
    pub fn find(&self) -> Result<Vec<Sample>> {
        let mut programs = Sample::directly_in(&self.folder, ".raw.ll")?;
        for program in &mut programs {
            program.name.truncate(program.name.len() - ".raw.ll".len());
        }
        programs.retain(|program| self.names.is_empty() || self.names.contains(&program.name));
        ensure!(!programs.is_empty(), "there is no such program");
        Ok(programs)
    }
}

/// LLVM's build of a program.
pub fn native(program: &Sample) -> PathBuf {
    program.path.with_file_name(format!("{}.O2", program.name))
}

pub fn print_heading() {
    println!("{:32}{:>10}{:>10}{:>8}", "job", "chrec µs", "LLVM µs", "speed");
}

/// Prints and gives the speed of each job, as a share of LLVM's. The fastest turn counts.
pub fn compare(
    program: &Sample,
    turns: usize,
    run_ours: impl Fn() -> Result<String>,
) -> Result<Vec<f64>> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..turns {
        keep_fastest(&mut ours, &run_ours()?)?;
        keep_fastest(&mut theirs, &output(native(program), &[], "")?)?;
    }
    ensure!(
        !ours.is_empty() && ours.len() == theirs.len(),
        "{} prints other jobs than natively",
        program.name
    );
    let mut speeds = Vec::new();
    for (ours, theirs) in ours.iter().zip(&theirs) {
        let name = format!("{} {}", program.name, theirs.name);
        ensure!(
            ours.checksum == theirs.checksum,
            "{name} gives {}, and natively {}",
            ours.checksum,
            theirs.checksum
        );
        let speed = theirs.nanoseconds / ours.nanoseconds;
        println!(
            "{name:32}{:>10.0}{:>10.0}{speed:>8.2}",
            ours.nanoseconds / 1e3,
            theirs.nanoseconds / 1e3
        );
        speeds.push(speed);
    }
    Ok(speeds)
}

/// Prints and gives the geometric mean and the least of the speeds.
pub fn sum_up(speeds: &[f64]) -> (f64, f64) {
    let (mean, least) =
        (geometric_mean(speeds), speeds.iter().copied().fold(f64::INFINITY, f64::min));
    println!("geometric mean {mean:.2}, least {least:.2}");
    (mean, least)
}

/// Takes in the lines of one more run.
pub fn keep_fastest(jobs: &mut Vec<Job>, printed: &str) -> Result<()> {
    for (position, line) in printed.lines().enumerate() {
        let [name, checksum, time] = line.split(' ').collect::<Vec<_>>()[..] else {
            bail!("`{line}` is no job's line")
        };
        let nanoseconds = time.parse().with_context(|| format!("`{line}` has no time"))?;
        match jobs.get_mut(position) {
            Some(job) if job.checksum == checksum => {
                job.nanoseconds = job.nanoseconds.min(nanoseconds)
            }
            Some(_) => bail!("{name} gives another checksum each time"),
            None => {
                jobs.push(Job { name: name.to_owned(), checksum: checksum.to_owned(), nanoseconds })
            }
        }
    }
    Ok(())
}
