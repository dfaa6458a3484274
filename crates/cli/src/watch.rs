//! `chrec watch`

mod route;
mod saves;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::files::{self, Source};
use crate::trace;
use crate::versions::{self, Versions};
use saves::Saves;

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
    let metadata = fs::metadata(&source.file).with_context(cannot_watch)?;
    ensure!(metadata.is_file(), "{}: it is not a file", cannot_watch());
    let output = options.output.as_deref();
    if let Some(output) = output {
        source.protect_from(output)?;
    }

    let working_folder = env::current_dir().with_context(cannot_watch)?;
    let mut saves = Saves::of(&source.file).with_context(cannot_watch)?;
    let mut versions = Versions::new(&options.versions, jobs);
    loop {
        saves.wait().with_context(cannot_watch)?;
        // If it was deleted and made again, relative names must lead into the new one. While it is
        // missing, reading or writing says so.
        _ = env::set_current_dir(&working_folder);
        match check_version(&source, output) {
            Ok(()) => _ = versions.feed(&source, output)?,
            Err(error) => files::complain(&error),
        }
        trace::flush();
    }
}

fn check_version(source: &Source, output: Option<&Path>) -> Result<()> {
    // This is what `generator > m.ll` leaves when the generator fails.
    let is_empty = fs::metadata(&source.file).is_ok_and(|file| file.len() == 0);
    ensure!(!is_empty, "{} is empty; waiting for the next save", source.name());
    // A link may have come to lead elsewhere.
    if let Some(output) = output {
        source.protect_from(output)?;
    }
    Ok(())
}
