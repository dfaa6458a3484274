//! `chrec watch`

mod route;
mod saves;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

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
    /// A shell command that makes the file. It runs at the start, and when a source changes
    #[arg(long, value_name = "COMMAND", requires = "source")]
    exec: Option<String>,
    /// A file that the command reads, or a folder of C, C++ or Rust sources
    #[arg(long, value_name = "PATH", num_args = 1.., requires = "exec")]
    source: Vec<PathBuf>,
    #[command(flatten)]
    versions: versions::Options,
}

pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    ensure!(options.file != Path::new("-"), "cannot watch standard input; name a file");
    let source = Source { file: options.file.clone() };
    let cannot_watch = || format!("cannot watch {}", source.name());
    let watched = match options.exec {
        Some(_) => &options.source[..],
        None => std::slice::from_ref(&options.file),
    };
    for path in watched {
        let cannot_watch = || format!("cannot watch {}", path.display());
        let metadata = fs::metadata(path).with_context(cannot_watch)?;
        let is_folder = metadata.is_dir() && options.exec.is_some();
        ensure!(metadata.is_file() || is_folder, "{}: it is not a file", cannot_watch());
    }
    let output = options.output.as_deref();
    if let Some(output) = output {
        source.protect_from(output)?;
    }
    for path in &options.source {
        let is_written = |written: &Path| same_file::is_same_file(path, written).unwrap_or(false);
        ensure!(
            !is_written(&options.file) && !output.is_some_and(is_written),
            "{} is a source, and would be written to as well",
            path.display()
        );
    }

    let working_folder = env::current_dir().with_context(cannot_watch)?;
    let mut saves = Saves::of(watched).with_context(cannot_watch)?;
    let mut versions = Versions::new(&options.versions, jobs);
    loop {
        saves.wait().with_context(cannot_watch)?;
        // If it was deleted and made again, relative names must lead into the new one. While it is
        // missing, reading or writing says so.
        _ = env::set_current_dir(&working_folder);
        let made = options.exec.as_deref().map_or(Ok(()), run_front_end);
        match made.and_then(|()| check_version(&source, output)) {
            Ok(()) => _ = versions.feed(&source, output)?,
            Err(error) => files::complain(&error),
        }
        trace::flush();
    }
}

/// All that the command prints goes to standard error, since the reports may be JSON.
fn run_front_end(command: &str) -> Result<()> {
    let (shell, option) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let status = Command::new(shell)
        .args([option, command])
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status();
    let status = status.with_context(|| format!("cannot run `{command}`"))?;
    ensure!(status.success(), "`{command}` failed ({status}); waiting for the next save");
    Ok(())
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
