//! `cargo xtask conformance`: chrec's results, judged by LLVM 22.

mod background;
mod blowup;
mod modules;
mod programs;
mod reuse;
mod trip_counts;

use std::cell::Cell;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rayon::prelude::*;

use crate::process;
use crate::setup::{Sample, Setup};

/// How many failures of one check are shown, unless all are asked for.
const MAX_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// The folder with llvm-tests/, cases/ and tools/. Without it only the real modules are tried
    shared: Option<PathBuf>,
    /// The checks to make, separated by commas [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    only: Vec<Check>,
    /// Try only the files whose names contain this
    #[arg(long, value_name = "TEXT", default_value = "")]
    filter: String,
    /// List every failure, and every loop that LLVM counts and chrec does not
    #[arg(long, short)]
    verbose: bool,
    /// How many files to try at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, ValueEnum)]
enum Check {
    /// LLVM reads the same module from `--passes none` as from the original
    RoundTrip,
    /// LLVM's verifier accepts what `loops` and `default` make
    Verify,
    /// Optimised programs, compiled by LLVM, print what they should
    Programs,
    /// So they do under `assert-scev`
    Assertions,
    /// So they do in the interpreter and the JIT
    Run,
    /// Each file in cases/background does what its first line says
    Background,
    /// One thread and two write the same bytes
    Threads,
    /// Debug information does not change the code
    DebugInfo,
    /// A C edit in one of 200 loop nests, compiled by `clang -g`, runs the passes on that nest alone
    Reuse,
    /// Shapes that are costly to analyse take near-linear time
    Blowup,
    /// Trip counts, loop by loop against LLVM's
    TripCounts,
}

pub fn run(options: &Options) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(options.jobs.unwrap_or(0)).build_global()?;
    let suite = Suite {
        options,
        chrec: Chrec(options.setup.chrec("quick")?),
        corpus: options.setup.corpus()?,
        missed_targets: Cell::new(0),
    };
    if options.shared.is_none() {
        println!("No shared folder was named, so its files are left out of every check.");
    }
    let checks = if options.only.is_empty() { Check::value_variants() } else { &options.only };
    for check in checks {
        match check {
            Check::RoundTrip => modules::round_trip(&suite),
            Check::Verify => modules::verify(&suite),
            Check::Programs => programs::optimized(&suite),
            Check::Assertions => programs::asserted(&suite),
            Check::Run => programs::run(&suite),
            Check::Background => background::check(&suite),
            Check::Threads => modules::threads(&suite),
            Check::DebugInfo => modules::debug_info(&suite),
            Check::Reuse => reuse::check(&suite),
            Check::Blowup => blowup::check(&suite),
            Check::TripCounts => trip_counts::compare(&suite),
        }?;
    }
    let missed = suite.missed_targets.get();
    ensure!(missed == 0, "{missed} checks failed");
    Ok(())
}

/// The binary under test.
struct Chrec(PathBuf);

impl Chrec {
    fn optimize(&self, text: &str, passes: &str) -> Result<String> {
        process::output(&self.0, &["opt", "-", "-j1", "--passes", passes], text)
    }
}

/// The files to try, and the score.
struct Suite<'a> {
    options: &'a Options,
    chrec: Chrec,
    corpus: PathBuf,
    missed_targets: Cell<usize>,
}

impl Suite<'_> {
    /// The real modules whose names end in `suffix`.
    fn corpus(&self, suffix: &str) -> Result<Vec<Sample>> {
        Ok(self.filtered(Sample::directly_in(&self.corpus, suffix)?))
    }

    /// The modules in these parts of the shared folder, if there is one.
    fn shared(&self, parts: &[&str]) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        for folder in self.options.shared.iter() {
            for part in parts {
                samples.extend(Sample::all(&folder.join(part), ".ll")?);
            }
        }
        Ok(self.filtered(samples))
    }

    fn filtered(&self, mut samples: Vec<Sample>) -> Vec<Sample> {
        samples.retain(|sample| sample.name.contains(&self.options.filter));
        samples
    }

    /// Tries every sample, and reports those that fail.
    fn each(
        &self,
        title: &str,
        samples: &[Sample],
        check: impl Fn(&Chrec, &Sample) -> Result<()> + Sync,
    ) {
        if samples.is_empty() {
            return;
        }
        let chrec = &self.chrec;
        let failure = |sample: &Sample| {
            check(chrec, sample).err().map(|error| format!("{}: {error:#}", sample.name))
        };
        let failures: Vec<String> = samples.par_iter().filter_map(failure).collect();
        let passed = samples.len() - failures.len();
        self.target(failures.is_empty(), &format!("{title}: {passed} of {}", samples.len()));
        self.list(&failures);
    }

    /// Says whether one target is met.
    fn target(&self, met: bool, summary: &str) {
        println!("{} {summary}", if met { "ok    " } else { "FAILED" });
        self.missed_targets.update(|missed| missed + usize::from(!met));
    }

    fn list(&self, lines: &[String]) {
        let shown = if self.options.verbose { lines.len() } else { lines.len().min(MAX_SHOWN) };
        lines[..shown].iter().for_each(|line| println!("         {line}"));
        if shown < lines.len() {
            println!("         and {} more, which --verbose lists", lines.len() - shown);
        }
    }
}
