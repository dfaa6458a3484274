//! `cargo xtask csmith`: Csmith's programs must print after chrec what they print unoptimised.
//!
//! Making a program costs more than checking it, so its IR and its output are kept.

use std::fs;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::process::{self, output};
use crate::setup::{Setup, root};

/// Linked into the reference. Nearly all programs that end at all do so within a few milliseconds.
const TIME_LIMIT: &str = "
#include <sys/time.h>
__attribute__((constructor)) static void limit(void) {
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 50000}, 0);
}";

/// Scalar evolution sees little of a program before these have run.
const ASSERTING: &str = "sroa,gvn,simplifycfg,loop-rotate,licm,loop-gvn,assert-scev";

#[derive(clap::Args)]
pub struct Options {
    /// How many programs to check. One that has no loop or does not end is not counted
    #[arg(long, short = 'n', default_value_t = 100)]
    programs: usize,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to work on at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Where the programs are kept [default: target/csmith]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Make the programs, and check nothing
    #[arg(long)]
    only_make: bool,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(options: &Options) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(options.jobs.get()).build_global()?;
    let chrec = (!options.only_make).then(|| options.setup.chrec("quick")).transpose()?;
    let cache = Cache::open(options.cache.clone().unwrap_or_else(|| root().join("target/csmith")))?;
    let (mut next, mut counted, mut failed) = (options.seed, 0, 0);
    while counted < options.programs {
        let batch = (options.programs - counted).min(16 * options.jobs.get()) as u64;
        let outcomes = (next..next + batch).into_par_iter().map(|seed| {
            let program = cache.program(seed).with_context(|| format!("seed {seed}"))?;
            Ok(program.map(|program| chrec.iter().try_for_each(|chrec| program.check(chrec))))
        });
        for outcome in outcomes.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            counted += 1;
            if let Err(error) = outcome {
                failed += 1;
                println!("{error:#}");
            }
        }
        next += batch;
        if std::io::stderr().is_terminal() {
            eprint!("{counted} of {}\r", options.programs);
        }
    }
    let verb = if options.only_make { "made" } else { "checked" };
    println!("{verb} {counted} programs, from the seeds {}..{next}", options.seed);
    ensure!(failed == 0, "{failed} programs failed");
    Ok(())
}

/// A folder with `SEED.ll` and `SEED.out`. The latter is empty for a seed that does not count.
struct Cache {
    folder: PathBuf,
    time_limit: String,
}

struct Program {
    path: String,
    expected: String,
}

impl Cache {
    fn open(folder: PathBuf) -> Result<Cache> {
        fs::create_dir_all(&folder)?;
        let time_limit = folder.join("time-limit.o").display().to_string();
        output("clang-22", &["-c", "-x", "c", "-", "-o", &time_limit], TIME_LIMIT)?;
        Ok(Cache { folder, time_limit })
    }

    fn program(&self, seed: u64) -> Result<Option<Program>> {
        let path = self.folder.join(format!("{seed}.ll")).display().to_string();
        let printed = Path::new(&path).with_extension("out");
        if !printed.exists() {
            fs::write(&printed, self.make(seed, &path)?.unwrap_or_default())?;
        }
        let expected = fs::read_to_string(printed)?;
        Ok((!expected.is_empty()).then_some(Program { path, expected }))
    }

    /// Writes the program's IR to `path`, and gives what it prints after `clang -O0`.
    fn make(&self, seed: u64, path: &str) -> Result<Option<String>> {
        // Csmith leaves a file in its working directory.
        let scratch = tempfile::tempdir()?;
        let mut csmith = Command::new("csmith");
        csmith.args(["--seed", &seed.to_string(), "--max-funcs", "3", "--concise"]);
        let made = csmith.current_dir(&scratch).output().context("cannot start csmith")?;
        let source = String::from_utf8(made.stdout)?;
        let (functions, _) = source.split_once("int main").context("csmith wrote no program")?;
        if !functions.contains("for (") {
            return Ok(None);
        }
        // The checks of scalar evolution see the arithmetic in a loop only if that is in macros.
        let arithmetic = if seed.is_multiple_of(4) { "-U" } else { "-D" };
        let flags = format!(
            "-w -O2 -Xclang -disable-llvm-passes -I/usr/include/csmith {arithmetic}USE_MATH_MACROS \
             -S -emit-llvm -x c - -o"
        );
        output("clang-22", &flags.split(' ').chain([path]).collect::<Vec<_>>(), &source)?;
        let reference = scratch.path().join("reference").display().to_string();
        output("clang-22", &["-w", "-O0", path, &self.time_limit, "-o", &reference], "")?;
        let printed = process::run(&reference, &[], "")?.succeeded().ok();
        if printed.is_none() {
            fs::remove_file(path)?;
        }
        Ok(printed.map(|finished| finished.stdout))
    }
}

impl Program {
    fn check(&self, chrec: &Path) -> Result<()> {
        let prints = |file: &str, passes: &str, input: &str| {
            let printed = output(chrec, &["run", "-j1", "--passes", passes, file], input)?;
            ensure!(printed == self.expected, "it prints {printed:?} after `{passes}`");
            Ok(())
        };
        let all = || {
            prints(&self.path, "default", "")?;
            prints(&self.path, ASSERTING, "")?;
            // This way also goes through the printer, and checks the claims on the changed loops.
            let optimized = output(chrec, &["opt", "-j1", "--verify-each", &self.path], "")?;
            prints("-", "assert-scev", &optimized).context("the output of `opt`")
        };
        all().with_context(|| self.path.clone())
    }
}
