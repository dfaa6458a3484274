//! `--trace`: the `tracing` spans as a file of Chrome trace events, which Perfetto opens.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use tracing_chrome::{ChromeLayerBuilder, FlushGuard};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

/// A static, because a program that `chrec run` runs may end the process from anywhere.
static OPEN_TRACE: Mutex<Option<FlushGuard>> = Mutex::new(None);

pub fn start(path: &Path) -> Result<()> {
    // Whoever takes `--trace` for a switch, as in `chrec repl --trace kernel.ll`, must keep the file.
    ensure!(
        !holds_other_data(path),
        "the trace would replace {}, which is not a trace; name another file",
        path.display()
    );
    let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
    let (layer, guard) =
        ChromeLayerBuilder::new().writer(file).include_args(true).include_locations(false).build();
    let ours = filter_fn(|metadata| metadata.target().starts_with("chrec"));
    tracing_subscriber::registry().with(layer).with(ours).try_init()?;
    with_open_trace(|open| *open = Some(guard));
    Ok(())
}

fn holds_other_data(path: &Path) -> bool {
    let mut first = [0];
    let mut read = || File::open(path)?.read_exact(&mut first);
    path.is_file() && read().is_ok() && first != *b"["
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
