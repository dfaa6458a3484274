//! `cargo xtask mutate`: small random changes to valid modules.

mod change;
mod check;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use chrec::jit::Listing;
use chrec::{Pipeline, Session};
use fastrand::Rng;

use crate::setup::{Sample, root};
use change::mutate;

/// Larger samples take too long for what one change in them can show.
const MAX_BYTES: usize = 20 << 10;

/// A mutant of that size which takes this long has met something that does not scale.
const MAX_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Options {
    /// Folders of modules to start from, besides test-data
    folders: Vec<PathBuf>,
    /// How long to go on
    #[arg(long, value_name = "N", default_value_t = 60)]
    seconds: u64,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let mut texts = Vec::new();
    for folder in options.folders.iter().chain([&root().join("test-data")]) {
        texts.extend(Sample::all(folder, ".ll")?.iter().filter_map(|sample| sample.text().ok()));
    }
    texts.retain(|text| text.len() <= MAX_BYTES);
    let findings = root().join("target/mutants");
    fs::create_dir_all(&findings)?;
    // A crash that is not a panic leaves this behind, as does a run that has to be stopped.
    let current = findings.join("current.ll");

    let (mut random, start) = (Rng::with_seed(options.seed), Instant::now());
    let (mut tried, mut valid, mut faults) = (0u64, 0u64, BTreeSet::new());
    while start.elapsed().as_secs() < options.seconds {
        let mut text = texts[random.usize(..texts.len())].clone();
        (0..random.usize(1..4)).for_each(|_| mutate(&mut text, &mut random));
        fs::write(&current, &text)?;
        tried += 1;
        match check_with_jit(&text) {
            Ok(is_valid) => valid += u64::from(is_valid),
            Err(fault) if faults.insert(kind_of(&fault.to_string())) => {
                let path = findings.join(format!("{}-{tried}.ll", options.seed));
                fs::rename(&current, &path)?;
                println!(
                    "{}: {}",
                    path.display(),
                    fault.to_string().lines().next().unwrap_or_default()
                );
            }
            Err(_) => {}
        }
    }
    println!("{tried} mutants, of which {valid} were valid and were optimised");
    ensure!(faults.is_empty(), "{} kinds of fault were found", faults.len());
    Ok(())
}

/// A complaint without the names and numbers that differ between the cases of one fault.
fn kind_of(complaint: &str) -> String {
    let words = complaint.lines().next().unwrap_or_default().split(' ');
    words
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit() || c == '@' || c == '%'))
        .collect()
}

/// Says whether the text is a valid module. The JIT may refuse one that is, but not fail on it.
fn check_with_jit(text: &str) -> Result<bool> {
    let start = Instant::now();
    let is_valid = check::check(text)?;
    if is_valid
        && let Err(errors) =
            Session::for_one_version(text).listing(None, &Pipeline::default(), Listing::Assembly)
    {
        check::holds_no_bug(&errors)?;
    }
    ensure!(start.elapsed() < MAX_TIME, "it takes {:.0?}", start.elapsed());
    Ok(is_valid)
}
