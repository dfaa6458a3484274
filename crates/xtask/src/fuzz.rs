//! `cargo xtask fuzz`: long runs of the program generator.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, ensure};
use chrec::Pipeline;
use chrec_fuzz::{Pipelines, Settings, Statistics, check_seed, has_several_functions};

/// A program that takes longer than this, shrinking included, is named as a likely hang.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Options {
    /// How many programs to check
    #[arg(long, short = 'n', default_value_t = 10_000)]
    programs: u64,
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How far apart the seeds are. Those that end in zero give loops over arrays
    #[arg(long, value_name = "N", default_value_t = 1)]
    step: u64,
    /// Try only this pipeline [default: each pass alone, the named pipelines and random orders]
    #[arg(long, short, value_name = "LIST")]
    passes: Option<Pipeline>,
    /// Give each program one pipeline, which its seed picks, and one program in six to the JIT
    #[arg(long, conflicts_with = "passes")]
    sample: bool,
    /// Check only the programs that have several functions, or only the others
    #[arg(long, value_name = "BOOL")]
    modules: Option<bool>,
    /// Stop after this many seconds
    #[arg(long)]
    seconds: Option<u64>,
    /// Stop after this many failures
    #[arg(long, value_name = "N", default_value_t = 5)]
    failures: usize,
    /// Where the shrunk failures go
    #[arg(long, value_name = "DIR", default_value = "target/fuzz")]
    out: PathBuf,
    /// Count the passes' remarks, to show which transforms are reached
    #[arg(long)]
    remarks: bool,
    /// Do not compare the JIT with the interpreter
    #[arg(long)]
    no_jit: bool,
    /// Write a failure as it was generated
    #[arg(long)]
    no_shrink: bool,
    /// Print the first program and check nothing
    #[arg(long)]
    print: bool,
    /// How many threads to use
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
}

struct Campaign<'a> {
    options: &'a Options,
    start: Instant,
    taken: AtomicU64,
    next_seed: AtomicU64,
    failures: AtomicUsize,
}

/// The seed that a thread is working on, and since when.
type Current = Mutex<Option<(u64, Instant)>>;

pub fn run(options: &Options) -> Result<()> {
    if options.print {
        print!("{}", chrec_fuzz::program(options.seed));
        return Ok(());
    }
    let campaign = Campaign {
        options,
        start: Instant::now(),
        taken: 0.into(),
        next_seed: options.seed.into(),
        failures: 0.into(),
    };
    let currents: Vec<Current> = (0..options.jobs.get()).map(|_| Mutex::new(None)).collect();
    let mut statistics = Statistics::default();
    thread::scope(|scope| -> Result<()> {
        let workers: Vec<_> =
            currents.iter().map(|current| scope.spawn(|| campaign.work(current))).collect();
        while !workers.iter().all(|worker| worker.is_finished()) {
            thread::sleep(Duration::from_millis(100));
            for mut current in currents.iter().filter_map(|current| current.lock().ok()) {
                if let Some((seed, _)) = current.take_if(|(_, since)| since.elapsed() > PATIENCE) {
                    eprintln!(
                        "seed {seed} has taken over {PATIENCE:?}; see it with --print --seed {seed}"
                    );
                }
            }
        }
        for worker in workers {
            statistics
                .merge(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(())
    })?;
    println!("{statistics}in {:.1?}", campaign.start.elapsed());
    let failures = campaign.failures.into_inner();
    ensure!(failures == 0, "{failures} programs failed");
    Ok(())
}

impl Campaign<'_> {
    fn work(&self, current: &Current) -> Result<Statistics> {
        let options = self.options;
        let settings = Settings {
            pipelines: match &options.passes {
                Some(pipeline) => Pipelines::Only(pipeline.clone()),
                None if options.sample => Pipelines::Sample,
                None => Pipelines::All,
            },
            count_remarks: options.remarks,
            skip_jit: options.no_jit,
            skip_shrinking: options.no_shrink,
        };
        let mut statistics = Statistics::default();
        while let Some(seed) = self.next_seed() {
            if let Ok(mut current) = current.lock() {
                *current = Some((seed, Instant::now()));
            }
            if let Some(finding) = check_seed(seed, &settings, &mut statistics) {
                self.failures.fetch_add(1, Relaxed);
                let path = options.out.join(format!("seed-{seed}.ll"));
                fs::create_dir_all(&options.out)?;
                fs::write(&path, finding.text)?;
                println!("{}: {}", path.display(), finding.summary);
            }
        }
        Ok(statistics)
    }

    fn next_seed(&self) -> Option<u64> {
        let (options, taken) = (self.options, self.taken.fetch_add(1, Relaxed));
        let in_time =
            options.seconds.is_none_or(|seconds| self.start.elapsed().as_secs() < seconds);
        let goes_on =
            in_time && taken < options.programs && self.failures.load(Relaxed) < options.failures;
        let is_wanted = |&seed: &u64| {
            options.modules.is_none_or(|wanted| wanted == has_several_functions(seed))
        };
        let mut seeds =
            std::iter::repeat_with(|| self.next_seed.fetch_add(self.options.step, Relaxed));
        if goes_on { seeds.find(is_wanted) } else { None }
    }
}
