//! Reading modules and writing results.

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chrec::{Diagnostics, MAX_INPUT_BYTES, NotText, Session};
use clap::Args;

use crate::destination::Destination;

/// Where a module comes from.
#[derive(Args)]
pub struct Source {
    /// A file of LLVM IR, or - for standard input
    pub file: PathBuf,
}

/// Errors in a module, ready to be shown.
#[derive(Debug)]
struct Located(String);

impl fmt::Display for Located {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Located {}

impl Source {
    pub fn name(&self) -> String {
        if self.file == Path::new("-") {
            "<stdin>".to_owned()
        } else {
            self.file.display().to_string()
        }
    }

    fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let limit = MAX_INPUT_BYTES as u64 + 1;
        let read = if self.file == Path::new("-") {
            io::stdin().take(limit).read_to_end(&mut bytes)
        } else {
            File::open(&self.file).and_then(|file| {
                let size = file.metadata()?.len();
                if size >= limit {
                    return Err(io::Error::other(NotText::TooLarge));
                }
                bytes.reserve(size as usize + 1);
                file.take(limit).read_to_end(&mut bytes)
            })
        };
        read.with_context(|| format!("cannot read {}", self.name()))?;
        Ok(bytes)
    }

    pub fn text(&self) -> Result<String> {
        self.with_text(str::to_owned)
    }

    fn with_text<T>(&self, work: impl FnOnce(&str) -> T) -> Result<T> {
        Ok(work(&chrec::decode(&self.read()?).with_context(|| self.name())?))
    }

    /// The session is never dropped: the process is about to end, which frees it far faster.
    pub fn open(&self, jobs: Option<NonZeroUsize>) -> Result<ManuallyDrop<Session>> {
        self.open_with(Session::for_one_version, jobs)
    }

    /// As [`Source::open`], with a session that `new` makes.
    pub fn open_with(
        &self,
        new: fn(&str) -> Session,
        jobs: Option<NonZeroUsize>,
    ) -> Result<ManuallyDrop<Session>> {
        let mut session = self.with_text(new)?;
        jobs.into_iter().for_each(|jobs| session.set_jobs(jobs));
        Ok(ManuallyDrop::new(session))
    }

    /// Refuses an output that would replace this file.
    pub fn protect_from(&self, output: &Path) -> Result<()> {
        // Comparing opens both, which for a named pipe would wait for ever.
        let are_files = self.file.is_file() && output.is_file();
        let same = are_files && same_file::is_same_file(&self.file, output).unwrap_or(false);
        ensure!(!same, "the result would replace the input {}; write it elsewhere", self.name());
        Ok(())
    }

    /// Puts this file's name into the errors.
    pub fn locate<T>(&self, result: Result<T, Diagnostics>) -> Result<T> {
        locate(&self.name(), result)
    }
}

/// Says that the errors are in the text called `name`.
pub fn locate<T>(name: &str, result: Result<T, Diagnostics>) -> Result<T> {
    let colored = || io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    Ok(result.map_err(|errors| Located(errors.render(name, colored())))?)
}

/// Whether the reader of our output has seen all that it wants.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Shows an error. Nothing more can be done if standard error is closed.
pub fn complain(error: &anyhow::Error) {
    _ = match error.downcast_ref::<Located>() {
        Some(located) => write!(io::stderr(), "{located}"),
        None => writeln!(io::stderr(), "error: {error:#}"),
    };
}

/// Writes to standard output, or replaces a file in one step so that a failure leaves the old one.
pub fn write(path: Option<&Path>, text: &str) -> Result<()> {
    write_pieces(path, &[text])
}

/// As [`write`], for a text that has not been joined.
pub fn write_pieces(path: Option<&Path>, pieces: &[impl AsRef<str>]) -> Result<()> {
    let path = path.unwrap_or(Path::new("-"));
    let name = if path == Path::new("-") { Path::new("<stdout>") } else { path };
    Destination::of(path)
        .and_then(|destination| destination.write(pieces))
        .with_context(|| format!("cannot write {}", name.display()))
}
