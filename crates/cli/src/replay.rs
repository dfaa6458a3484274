//! `chrec replay`

use std::collections::BTreeMap;
use std::fs;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::files::Source;
use crate::versions::{self, Versions};

#[derive(Args)]
pub struct Options {
    /// The versions of the module, oldest first
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write each result into this folder, under its input's file name
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    versions: versions::Options,
}

/// A version with errors is reported and the rest still run, as edits go on after a typo.
pub fn run(options: &Options, jobs: Option<NonZeroUsize>) -> Result<()> {
    let sources: Vec<_> = options.files.iter().map(|file| Source { file: file.clone() }).collect();
    let outputs = options.out_dir.as_deref().map(|folder| outputs(folder, &sources)).transpose()?;
    let mut versions = ManuallyDrop::new(Versions::new(&options.versions, jobs));
    let mut failed = 0;
    for (position, source) in sources.iter().enumerate() {
        let output = outputs.as_ref().map(|outputs| outputs[position].as_path());
        failed += usize::from(!versions.feed(source, output)?);
    }
    ensure!(failed == 0, "{failed} of {} versions gave no result", sources.len());
    Ok(())
}

/// Where each result goes. None may replace an input, or the result of another file.
fn outputs(folder: &Path, sources: &[Source]) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut owners = BTreeMap::new();
    let output = |source: &Source| {
        let name = source.file.file_name().filter(|&name| name != "-");
        let path = folder.join(name.unwrap_or("stdin.ll".as_ref()));
        source.protect_from(&path)?;
        let owner = owners.entry(path.clone()).or_insert_with(|| source.name());
        ensure!(
            *owner == source.name(),
            "{owner} and {} would both be written to {}",
            source.name(),
            path.display()
        );
        Ok(path)
    };
    sources.iter().map(output).collect()
}
