//! `--trace`: the `tracing` spans as a file of Chrome trace events, which Perfetto opens.

use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use tracing_chrome::{ChromeLayerBuilder, FlushGuard};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

/// A static, because a program that `chrec run` runs may end the process from anywhere.
static OPEN_TRACE: Mutex<Option<FlushGuard>> = Mutex::new(None);

pub fn start(path: &Path) -> Result<()> {
    let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
    let (layer, guard) =
        ChromeLayerBuilder::new().writer(file).include_args(true).include_locations(false).build();
    let ours = filter_fn(|metadata| metadata.target().starts_with("chrec"));
    tracing_subscriber::registry().with(layer).with(ours).try_init()?;
    with_open_trace(|open| *open = Some(guard));
    Ok(())
}

/// Writes out what there is so far. Perfetto reads a trace that lacks its end.
pub fn flush() {
    with_open_trace(|open| open.iter().for_each(FlushGuard::flush));
}

/// Completes the file. Call it before the process ends.
pub fn finish() {
    with_open_trace(|open| *open = None);
}

fn with_open_trace(work: impl FnOnce(&mut Option<FlushGuard>)) {
    if let Ok(mut open) = OPEN_TRACE.lock() {
        work(&mut open);
    }
}
