//! One-function edits through `chrec replay`, beside `opt-22` on the whole module.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Options;
use super::modules::Editor;
use super::timing::{command, percentile};
use crate::process;
use crate::setup::{LLVM_DEFAULT, LLVM_LOOPS};

/// Edits `module` under `default`, or else a module in SSA form under `loops`.
pub fn replay(options: &Options, edits: usize, module: Option<&Path>) -> Result<()> {
    ensure!(edits > 0, "there must be an edit");
    let chrec = options.setup.chrec("release")?;
    let (original, passes, peer) = match module {
        Some(module) => (module.to_owned(), "default", LLVM_DEFAULT),
        None => (options.setup.corpus()?.join("images.ssa.ll"), "loops", LLVM_LOOPS),
    };
    let original = original.display().to_string();
    let mut editor = Editor::new(fs::read_to_string(&original)?);
    let (folder, mut files) = (tempfile::tempdir()?, vec![original.clone()]);
    for version in 1..=edits {
        editor.edit();
        files.push(folder.path().join(format!("v{version}.ll")).display().to_string());
        fs::write(&files[version], &editor.text)?;
    }

    let (mut llvm, mut ours) = (Vec::new(), [Vec::new(), Vec::new()]);
    for _ in 0..options.turns.get() {
        llvm.push(
            process::measure(&mut command("opt-22", &["-S", "-passes", peer, &original]))?.cpu,
        );
        for (jobs, times) in ["-j1", "-j2"].into_iter().zip(&mut ours) {
            let mut arguments = vec!["replay", "--passes", passes, "--json", jobs];
            arguments.extend(files.iter().map(String::as_str));
            for line in process::output(&chrec, &arguments, "")?.lines().skip(1) {
                let micros = serde_json::from_str::<Value>(line)?["micros"].as_u64();
                times.push(Duration::from_micros(micros.context("no time")?));
            }
        }
    }
    let llvm = percentile(llvm, 50);
    println!("{edits} edits of {original}, which takes opt-22 {llvm:.0?} of processor time");
    for (jobs, times) in (1..).zip(ours) {
        for (name, percent) in [("median", 50), ("99th percentile", 99)] {
            let time = percentile(times.iter().copied(), percent);
            println!("  -j {jobs}, {name:16} {time:9.2?} {:6.0}x", llvm.div_duration_f64(time));
        }
    }
    Ok(())
}
