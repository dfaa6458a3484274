//! Loop nests under `chrec run` beside four builds by LLVM, and loops that are too short for vectors.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::Options;
use super::timing::geometric_mean;
use crate::process::output;
use crate::setup::root;
use crate::timed;

/// The builds that `test-data/workloads/sized/make` makes.
const PEERS: [&str; 4] = ["O2", "polly", "O2-native", "polly-native"];
/// This program takes no size, and has this one.
const FIXED: (&str, u32) = ("nests", 250);

#[derive(clap::Args)]
pub struct Selection {
    /// The programs to run
    #[arg(default_values = ["nests", "algebra", "grids", "checked"])]
    names: Vec<String>,
    /// The sides of the arrays
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "4,30,250,1500")]
    sizes: Vec<u32>,
}

/// Prints our speed on each nest, as a multiple of each peer's.
pub fn compare(options: &Options, selection: &Selection) -> Result<()> {
    let (chrec, folder) = (options.setup.chrec("release")?, make(&selection.names)?);
    for &size in &selection.sizes {
        let heading = PEERS.map(|peer| format!("{peer:>14}")).concat();
        println!("\n{:28}{:>10}{heading}", format!("size {size}"), "chrec µs");
        let mut speeds = [const { Vec::new() }; PEERS.len()];
        for name in selection.names.iter().filter(|&name| name != FIXED.0 || size == FIXED.1) {
            let mut commands = vec![under_jit(&chrec, &folder, name, "default")];
            let built = |peer| folder.join(format!("{name}.{peer}")).display().to_string();
            commands.extend(PEERS.map(|peer| vec![built(peer)]));
            for (job, times) in fastest(options, &commands, size)? {
                print!("{:28}{:>10.1}", format!("{name} {job}"), times[0] / 1e3);
                for (speeds, theirs) in speeds.iter_mut().zip(&times[1..]) {
                    speeds.push(theirs / times[0]);
                    print!("{:>14.2}", theirs / times[0]);
                }
                println!();
            }
        }
        let row = |sum_up: fn(&[f64]) -> f64| {
            speeds.each_ref().map(|own| format!("{:>14.2}", sum_up(own))).concat()
        };
        println!("{:38}{}\n{:38}{}", "geometric mean", row(geometric_mean), "least", row(least));
    }
    Ok(())
}

/// Prints the speed of loops of one to seven iterations, as a share of that without the vectoriser.
pub fn short_loops(options: &Options) -> Result<()> {
    let (chrec, folder) = (options.setup.chrec("release")?, make(&["short".to_owned()])?);
    let passes = chrec::Pipeline::default().passes;
    let scalar: Vec<&str> =
        passes.iter().map(|pass| pass.name()).filter(|&name| name != "loop-vectorize").collect();
    let commands =
        ["default", &scalar.join(",")].map(|passes| under_jit(&chrec, &folder, "short", passes));
    for size in 1..=7 {
        let mut speeds = Vec::new();
        print!("{size}:");
        for (job, times) in fastest(options, &commands, size)? {
            speeds.push(times[1] / times[0]);
            print!("  {job} {:.2}", times[1] / times[0]);
        }
        println!("; geometric mean {:.2}", geometric_mean(&speeds));
    }
    Ok(())
}

fn make(names: &[String]) -> Result<PathBuf> {
    let folder = root().join("target/sized");
    let mut make = Command::new(root().join("test-data/workloads/sized/make"));
    ensure!(make.arg(&folder).args(names).status()?.success(), "make failed");
    Ok(folder)
}

fn under_jit(chrec: &Path, folder: &Path, name: &str, passes: &str) -> Vec<String> {
    let [chrec, module] =
        [chrec, &folder.join(format!("{name}.raw.ll"))].map(|path| path.display().to_string());
    [&chrec, "run", &module, "--passes", passes, "--"].map(str::to_owned).into()
}

/// Each job with its least nanoseconds under each command. All must give the same checksums.
fn fastest(
    options: &Options,
    commands: &[Vec<String>],
    size: u32,
) -> Result<Vec<(String, Vec<f64>)>> {
    let (size, mut runs) = (size.to_string(), Vec::from_iter(commands.iter().map(|_| Vec::new())));
    for _ in 0..options.turns.get() {
        for (command, jobs) in commands.iter().zip(&mut runs) {
            let arguments: Vec<&str> =
                command[1..].iter().chain([&size]).map(String::as_str).collect();
            timed::keep_fastest(jobs, &output(&command[0], &arguments, "")?)?;
        }
    }
    let mut table = Vec::new();
    for (position, ours) in runs[0].iter().enumerate() {
        let mut times = Vec::new();
        for (command, jobs) in commands.iter().zip(&runs) {
            let same = jobs.get(position).filter(|job| job.checksum == ours.checksum);
            ensure!(same.is_some(), "{} has another checksum under {}", ours.name, command[0]);
            times.extend(same.map(|job| job.nanoseconds));
        }
        table.push((ours.name.clone(), times));
    }
    Ok(table)
}

fn least(speeds: &[f64]) -> f64 {
    speeds.iter().copied().fold(f64::INFINITY, f64::min)
}
