//! The shapes of `test-data/shapes` and `tools/blowup`, each at its largest size and at a tenth of that.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::Suite;
use crate::process::{self, Usage};
use crate::shapes::Shape;

const SHARED_SHAPES: [(&str, usize); 8] = [
    ("squaring_chain", 10_000),
    ("shared_dag", 10_000),
    ("loop_chain", 3_000),
    ("deep_nest", 200),
    ("many_exits", 2_000),
    ("sibling_loops", 2_000),
    ("diamond_chain", 50_000),
    ("wide_sum", 10_000),
];

const COMMANDS: [&str; 3] = ["opt", "opt --passes loops", "analyze"];

/// Other work on the machine only ever adds time, so a miss is measured again.
const ATTEMPTS: usize = 3;
const MAX_TIME: Duration = Duration::from_secs(4);
const MAX_BYTES: u64 = 4 << 30;
/// What ten times the size may cost.
const MAX_GROWTH: f64 = 12.0;
/// A run is taken to last at least this long, since the ratio of shorter ones is mostly noise.
const SHORTEST: Duration = Duration::from_millis(20);

pub fn check(suite: &Suite<'_>) -> Result<()> {
    if let Some(shared) = &suite.options.shared {
        let generator = shared.join("tools/blowup").display().to_string();
        for (name, size) in SHARED_SHAPES {
            check_shape(suite, name, size, |size| {
                process::output("python3", &[&generator, name, &size.to_string()], "")
            })?;
        }
    }
    for shape in Shape::all()? {
        check_shape(suite, &shape.name, shape.size, |size| Ok(shape.text(size)))?;
    }
    Ok(())
}

fn check_shape(
    suite: &Suite<'_>,
    name: &str,
    size: usize,
    text: impl Fn(usize) -> Result<String>,
) -> Result<()> {
    if !name.contains(&suite.options.filter) {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let [small, large] = ["small", "large"].map(|name| folder.path().join(name));
    let large_text = text(size)?;
    std::fs::write(&small, text(size / 10)?)?;
    std::fs::write(&large, &large_text)?;
    for command in COMMANDS {
        let measure = |path: &Path| {
            let path = path.display().to_string();
            let arguments: Vec<&str> = command.split(' ').chain(["-j1", &path]).collect();
            process::measure_with_limit(&suite.chrec.0, &arguments)
        };
        let attempt = || anyhow::Ok(judge(measure(&small)?, measure(&large)?));
        let mut verdict = attempt();
        for _ in 1..ATTEMPTS {
            if let Ok((false, _)) = verdict {
                verdict = attempt();
            }
        }
        let (met, summary) = verdict.unwrap_or_else(|error| (false, format!("{error:#}")));
        suite.target(met, &format!("{command} on {name} {size}: {summary}"));
    }
    // In a process of its own, since a child's peak memory is never below its parent's.
    let title = format!("the library on {name} {size}, with a 2 MB stack");
    match process::output(std::env::current_exe()?, &["small-stack"], &large_text) {
        Ok(_) => suite.target(true, &title),
        Err(error) => suite.target(false, &format!("{title}: {error:#}")),
    }
    Ok(())
}

/// Judges by processor time, which other work on the machine disturbs least.
fn judge(small: Usage, large: Usage) -> (bool, String) {
    let growth = large.cpu.max(SHORTEST).div_duration_f64(small.cpu.max(SHORTEST));
    let met = large.cpu <= MAX_TIME && large.peak_bytes <= MAX_BYTES && growth <= MAX_GROWTH;
    let megabytes = large.peak_bytes >> 20;
    (met, format!("{:.2?}, {megabytes} MB, {growth:.1} times the time of a tenth", large.cpu))
}
