//! `--trace`: the `tracing` spans as a file of Chrome trace events, which Perfetto opens.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Error, Result, ensure};
use tracing_chrome::{ChromeLayerBuilder, FlushGuard};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

use crate::destination::Destination;
use crate::files;

/// A static, because a program that `chrec run` runs may end the process from anywhere.
static OPEN_TRACE: Mutex<Option<FlushGuard>> = Mutex::new(None);
static HAS_FAILED: AtomicBool = AtomicBool::new(false);

pub fn start(name: &Path) -> Result<()> {
    let output = match Destination::of(name).with_context(|| cannot_write(name))? {
        Destination::Stream(stream) => stream,
        Destination::File { path, old } => {
            // Whoever takes `--trace` for a switch, as in `chrec repl --trace kernel.ll`, must keep
            // the file.
            ensure!(
                old.is_none() || is_trace(&path).with_context(|| cannot_write(name))?,
                "the trace would replace {}, which is not a trace; name another file",
                name.display()
            );
            Box::new(File::create(path).with_context(|| cannot_write(name))?)
        }
    };
    let writer = TraceWriter { name: name.to_owned(), output: Some(output) };
    let (layer, guard) = ChromeLayerBuilder::new()
        .writer(writer)
        .include_args(true)
        .include_locations(false)
        .build();
    let ours = filter_fn(|metadata| metadata.target().starts_with("chrec"));
    tracing_subscriber::registry().with(layer).with(ours).try_init()?;
    *open_trace() = Some(guard);
    Ok(())
}

/// Writes out what there is so far. Perfetto reads a trace that lacks its end.
pub fn flush() {
    if let Some(guard) = &*open_trace() {
        guard.flush();
    }
}

/// Completes the file. Call it before the process ends.
pub fn finish() {
    *open_trace() = None;
}

/// Whether a part of the trace could not be written. That has been reported.
pub fn has_failed() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}

fn open_trace() -> MutexGuard<'static, Option<FlushGuard>> {
    OPEN_TRACE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether the file starts as a trace does, as far as it goes.
fn is_trace(path: &Path) -> io::Result<bool> {
    const WITH_EVENTS: &[u8] = b"[\n{\"ph\":";
    const WITHOUT_EVENTS: &[u8] = b"[\n\n]";
    let mut start = Vec::new();
    File::open(path)?.take(WITH_EVENTS.len() as u64).read_to_end(&mut start)?;
    Ok(WITH_EVENTS.starts_with(&start) || start == WITHOUT_EVENTS)
}

fn cannot_write(name: &Path) -> String {
    format!("cannot write {}", name.display())
}

/// Reports the first error and drops the rest of the trace, as `tracing_chrome` panics on one.
struct TraceWriter {
    name: PathBuf,
    output: Option<Box<dyn Write + Send>>,
}

impl TraceWriter {
    fn attempt(&mut self, action: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if let Some(output) = &mut self.output
            && let Err(error) = action(output)
        {
            self.output = None;
            let error = Error::new(error).context(cannot_write(&self.name));
            if !files::is_closed_pipe(&error) {
                files::complain(&error);
                HAS_FAILED.store(true, Ordering::Relaxed);
            }
        }
    }
}

impl Write for TraceWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|output| output.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|output| output.flush());
        Ok(())
    }
}
