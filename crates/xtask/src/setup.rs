//! What the tasks work with: the `chrec` binary, the real modules and LLVM's like pipelines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// What `opt-22` runs in place of our `loops`.
pub const LLVM_LOOPS: &str = "function(loop-simplify,lcssa,loop(indvars,loop-deletion),\
    loop-unroll<O2;runtime;peeling>,loop(loop-reduce))";

/// What `opt-22` runs in place of our `default`.
pub const LLVM_DEFAULT: &str = "default<O2>";

const MAKE_CORPUS: &str = "test-data/corpus/make";

#[derive(clap::Args)]
pub struct Setup {
    /// The binary to try [default: one built from this checkout]
    #[arg(long, global = true, value_name = "FILE")]
    chrec: Option<PathBuf>,
    /// A folder that test-data/corpus/make has filled [default: target/corpus, made if missing]
    #[arg(long, global = true, value_name = "DIR")]
    corpus: Option<PathBuf>,
}

impl Setup {
    /// The binary, built with this cargo profile unless one was named.
    pub fn chrec(&self, profile: &str) -> Result<PathBuf> {
        if let Some(path) = &self.chrec {
            return Ok(std::path::absolute(path)?);
        }
        let target = root().join("target");
        let mut build = Command::new(env!("CARGO"));
        build.args(["build", "--quiet", "--package", "chrec-cli", "--profile", profile]);
        let status = build.arg("--target-dir").arg(&target).current_dir(root()).status()?;
        ensure!(status.success(), "chrec does not build");
        Ok(target.join(profile).join("chrec"))
    }

    /// The folder of real modules.
    pub fn corpus(&self) -> Result<PathBuf> {
        match &self.corpus {
            Some(folder) => Ok(folder.clone()),
            None => make_folder(root().join("target/corpus"), MAKE_CORPUS, None),
        }
    }

    /// The folder of whole programs, which is made if it is missing.
    pub fn workloads(&self) -> Result<PathBuf> {
        make_folder(root().join("target/workloads"), "test-data/workloads/make", None)
    }

    /// The folder of the C++ and Rust modules that are kept out of the headline figures, to show
    /// whether those carry over.
    pub fn extra_corpus(&self) -> Result<PathBuf> {
        make_folder(self.corpus()?.join("extra"), MAKE_CORPUS, Some("test-data/corpus/extra"))
    }
}

/// Has `script` fill `folder`, unless that is there.
fn make_folder(folder: PathBuf, script: &str, sources: Option<&str>) -> Result<PathBuf> {
    if !folder.exists() {
        eprintln!("making the real modules in {}", folder.display());
        // A run that fails half-way must not leave what looks like a whole corpus.
        let unfinished = folder.with_extension("unfinished");
        let mut make = Command::new(root().join(script));
        make.arg(&unfinished).args(sources.map(|sources| root().join(sources)));
        ensure!(make.status()?.success(), "{script} failed");
        fs::rename(unfinished, &folder)?;
    }
    Ok(folder)
}

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/")
}

/// A file of LLVM IR.
#[derive(Clone)]
pub struct Sample {
    pub path: PathBuf,
    /// Its path below the folder that was searched.
    pub name: String,
}

impl Sample {
    /// The files in and below `folder` whose names end in `suffix`. There must be some.
    pub fn all(folder: &Path, suffix: &str) -> Result<Vec<Sample>> {
        Sample::find(folder, suffix, usize::MAX)
    }

    /// As [`Sample::all`], without the folders below.
    pub fn directly_in(folder: &Path, suffix: &str) -> Result<Vec<Sample>> {
        Sample::find(folder, suffix, 1)
    }

    fn find(folder: &Path, suffix: &str, depth: usize) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        for entry in walkdir::WalkDir::new(folder).max_depth(depth).sort_by_file_name() {
            let path = entry?.into_path();
            let name = path.strip_prefix(folder)?.display().to_string();
            if name.ends_with(suffix) {
                samples.push(Sample { path, name });
            }
        }
        ensure!(!samples.is_empty(), "{} holds no *{suffix}", folder.display());
        Ok(samples)
    }

    pub fn text(&self) -> Result<String> {
        fs::read_to_string(&self.path).with_context(|| self.path.display().to_string())
    }

    /// What the program prints, if there is a `.out` file that says so.
    pub fn expected_output(&self) -> Option<String> {
        let stem = self.path.file_name()?.to_str()?.split('.').next()?;
        fs::read_to_string(self.path.with_file_name(format!("{stem}.out"))).ok()
    }
}
