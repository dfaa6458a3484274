//! `cargo xtask mutate`: small random changes to valid modules.
//!
//! Whatever comes of them, the tree must reproduce the text, and chrec must give either a located
//! error or, after every pass, a module that verifies. Most changes keep to one kind of token, so
//! that many mutants get past the parser and a good part past the verifier.

use std::collections::BTreeSet;
use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use chrec::database::syntax::{SyntaxKind, parse};
use chrec::{Pipeline, Session};
use fastrand::Rng;

use crate::setup::{Sample, root};

/// Larger samples take too long for what one change in them can show.
const MAX_BYTES: usize = 20 << 10;

/// A mutant of that size which takes this long has met something that does not scale.
const MAX_TIME: Duration = Duration::from_secs(10);

#[rustfmt::skip]
const INTEGERS: [&str; 12] = [
    "0", "1", "-1", "2", "64", "127", "-128", "2147483647", "4294967296", "9223372036854775807", "-9223372036854775808",
    "340282366920938463463374607431768211456",
];

#[rustfmt::skip]
const TYPES: [&str; 16] = [
    "i1", "i3", "i8", "i32", "i64", "i65", "i128", "i256", "ptr", "ptr addrspace(1)", "float", "void", "{}", "[0 x i8]",
    "<2 x i32>", "<vscale x 2 x i64>",
];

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
        match check(&text) {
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

/// Says whether the text is a valid module.
fn check(text: &str) -> Result<bool> {
    ensure!(parse(text).to_rowan().text() == text, "the tree does not reproduce the text");
    let (mut session, start) = (Session::for_one_version(text), Instant::now());
    session.set_jobs(NonZeroUsize::MIN);
    if let Err(errors) = session.check() {
        if let Some(bug) = errors.iter().find(|error| error.message.contains("a bug in chrec")) {
            bail!("{}", bug.message);
        }
        ensure!(errors.to_string().contains("--> input:"), "an error has no place: {errors}");
        return Ok(false);
    }
    for pipeline in [Pipeline::default(), "loops".parse()?] {
        session.verify_each(&pipeline)?;
        let output = session.optimize(&pipeline)?;
        if let Err(errors) = Session::for_one_version(&output).check() {
            bail!("the output cannot be read: {errors}");
        }
    }
    ensure!(start.elapsed() < MAX_TIME, "it takes {:.0?}", start.elapsed());
    Ok(true)
}

fn mutate(text: &mut String, random: &mut Rng) {
    let tokens = parse(text).root().tokens().to_vec();
    let Some(&token) = random.choice(&tokens) else { return };
    let (range, old) = (token.start as usize..token.end as usize, token.text(text).to_owned());
    let alike: Vec<_> = tokens.iter().filter(|other| other.kind == token.kind).collect();
    let other = alike[random.usize(..alike.len())];
    let other_token = other.text(text).to_owned();
    let other_line = text[line_at(text, other.start as usize)].to_owned();
    let mut pick = |choices: &[&str]| choices[random.usize(..choices.len())].to_owned();
    let new = match token.kind {
        SyntaxKind::Integer => pick(&INTEGERS),
        SyntaxKind::IntType => pick(&TYPES),
        SyntaxKind::Local => pick(&["poison", "undef", "0", "null", "zeroinitializer"]),
        _ => String::new(),
    };
    let line = line_at(text, range.start);
    match random.usize(..10) {
        0..=3 => text.replace_range(range, &other_token),
        4..=6 => text.replace_range(range, &new),
        // A type stays consistent if it is changed everywhere.
        7 if token.kind == SyntaxKind::IntType => {
            *text = text.replace(&format!(" {old} "), &format!(" {new} "))
        }
        7 | 8 => text.replace_range(line, ""),
        _ => text.insert_str(line.start, &other_line),
    }
}

fn line_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length + 1)
}
