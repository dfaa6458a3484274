//! `chrec watch`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use notify::{Event, RecursiveMode, Watcher};

use crate::files::Source;
use crate::trace;
use crate::versions::{self, Versions};

/// One save can be several writes. It is taken to be over after this much quiet.
const QUIET: Duration = Duration::from_millis(30);

#[derive(Args)]
pub struct Options {
    /// A file of LLVM IR
    file: PathBuf,
    /// Where to write each result; a version with errors leaves the last good one
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    versions: versions::Options,
}

pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    ensure!(options.file != Path::new("-"), "cannot watch standard input; name a file");
    let source = Source { file: options.file.clone() };
    let cannot_watch = || format!("cannot watch {}", source.name());
    let file = source.file.canonicalize().with_context(cannot_watch)?;
    ensure!(file.is_file(), "{}: it is not a file", cannot_watch());
    options.output.as_deref().map(|output| source.protect_from(output)).transpose()?;

    // Many editors save by replacing the file, so it is the folder that is watched.
    let folder = file.parent().with_context(cannot_watch)?.to_owned();
    let (sender, saves) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_save = |event: Event| {
            event.need_rescan() || !event.kind.is_access() && event.paths.contains(&file)
        };
        if event.map_or(true, is_save) {
            _ = sender.send(());
        }
    })?;
    watcher.watch(&folder, RecursiveMode::NonRecursive).with_context(cannot_watch)?;

    let mut versions = Versions::new(&options.versions, jobs);
    loop {
        versions.feed(&source, options.output.as_deref())?;
        trace::flush();
        saves.recv()?;
        while saves.recv_timeout(QUIET).is_ok() {}
    }
}
