//! Taking turns, and summing up.

use std::process::Command;

use anyhow::Result;

use crate::process::{Usage, measure};

/// The median usage of each command. They take turns, so that all meet the same load.
pub fn in_turns<const N: usize>(turns: usize, mut commands: [Command; N]) -> Result<[Usage; N]> {
    let mut runs = [const { Vec::new() }; N];
    for _ in 0..turns {
        for (command, runs) in commands.iter_mut().zip(&mut runs) {
            runs.push(measure(command)?);
        }
    }
    Ok(runs.map(|runs| Usage {
        wall: percentile(runs.iter().map(|run| run.wall), 50),
        cpu: percentile(runs.iter().map(|run| run.cpu), 50),
        peak_bytes: percentile(runs.iter().map(|run| run.peak_bytes), 50),
    }))
}

/// The smallest sample that `percent` of the samples do not exceed. There must be a sample.
pub fn percentile<T: Ord>(samples: impl IntoIterator<Item = T>, percent: usize) -> T {
    let mut samples: Vec<T> = samples.into_iter().collect();
    samples.sort();
    samples.swap_remove((samples.len() * percent).div_ceil(100).max(1) - 1)
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}
