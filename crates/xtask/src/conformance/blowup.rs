//! The shapes of `tools/blowup`, each at its largest size and at a tenth of that.

use std::time::Duration;

use anyhow::Result;

use super::Suite;
use crate::process::{self, Usage};

const SHAPES: [(&str, usize); 8] = [
    ("squaring_chain", 10_000),
    ("shared_dag", 10_000),
    ("loop_chain", 3_000),
    ("deep_nest", 200),
    ("many_exits", 2_000),
    ("sibling_loops", 2_000),
    ("diamond_chain", 50_000),
    ("wide_sum", 10_000),
];

const MAX_TIME: Duration = Duration::from_secs(4);
const MAX_BYTES: u64 = 4 << 30;
/// What ten times the size may cost.
const MAX_GROWTH: f64 = 15.0;
/// A run is taken to last at least this long, since the ratio of shorter ones is mostly noise.
const SHORTEST: Duration = Duration::from_millis(20);

pub fn check(suite: &Suite<'_>) -> Result<()> {
    let Some(shared) = &suite.options.shared else { return Ok(()) };
    let generator = shared.join("tools/blowup").display().to_string();
    let folder = tempfile::tempdir()?;
    for (shape, size) in SHAPES.into_iter().filter(|entry| entry.0.contains(&suite.options.filter))
    {
        let write = |size: usize| {
            let path = folder.path().join(format!("{shape}.{size}.ll"));
            let text = process::output("python3", &[&generator, shape, &size.to_string()], "")?;
            std::fs::write(&path, text)?;
            anyhow::Ok(path.display().to_string())
        };
        let (small, large) = (write(size / 10)?, write(size)?);
        for command in ["opt", "analyze"] {
            let measure =
                |path| process::measure_with_limit(&suite.chrec.0, &[command, "-j1", path]);
            let (met, summary) =
                match measure(&small).and_then(|small| Ok((small, measure(&large)?))) {
                    Ok((small, large)) => judge(small, large),
                    Err(error) => (false, format!("{error:#}")),
                };
            suite.target(met, &format!("{command} on {shape} {size}: {summary}"));
        }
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
