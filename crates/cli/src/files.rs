//! Reading modules and writing results.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrec::{Diagnostics, MAX_INPUT_BYTES, Session};
use clap::Args;

/// Where a module comes from.
#[derive(Args)]
pub struct Source {
    /// A file of LLVM IR, or - for standard input
    pub file: PathBuf,
}

/// Errors in a module, ready to be shown.
#[derive(Debug)]
pub struct Located(String);

impl fmt::Display for Located {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Located {}

impl Source {
    fn name(&self) -> String {
        if self.file == Path::new("-") {
            "<stdin>".to_owned()
        } else {
            self.file.display().to_string()
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let limit = MAX_INPUT_BYTES as u64 + 1;
        let read = if self.file == Path::new("-") {
            io::stdin().take(limit).read_to_end(&mut bytes)
        } else {
            File::open(&self.file).and_then(|file| {
                bytes.reserve(file.metadata()?.len().min(limit) as usize + 1);
                file.take(limit).read_to_end(&mut bytes)
            })
        };
        read.with_context(|| format!("cannot read {}", self.name()))?;
        Ok(bytes)
    }

    /// The session is never dropped: the process is about to end, which frees it far faster.
    pub fn open(&self, jobs: Option<NonZeroUsize>) -> Result<ManuallyDrop<Session>> {
        let bytes = self.read()?;
        let mut session = Session::new(&chrec::decode(&bytes).with_context(|| self.name())?);
        jobs.into_iter().for_each(|jobs| session.set_jobs(jobs));
        Ok(ManuallyDrop::new(session))
    }

    /// Puts this file's name into the errors.
    pub fn locate<T>(&self, result: Result<T, Diagnostics>) -> Result<T> {
        let colored = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        Ok(result.map_err(|errors| Located(errors.render(&self.name(), colored)))?)
    }
}

/// Writes to standard output, or replaces a file in one step so that a failure leaves the old one.
pub fn write(path: Option<&Path>, text: &str) -> Result<()> {
    match path.filter(|&path| path != Path::new("-")) {
        None => Ok(io::stdout().lock().write_all(text.as_bytes())?),
        Some(path) => {
            replace(path, text).with_context(|| format!("cannot write {}", path.display()))
        }
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe must be written to, not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, text);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}
