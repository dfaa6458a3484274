//! Runs other programs.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use wait4::Wait4;

/// No job here comes near this unless it is stuck.
const TIME_LIMIT: &str = "45s";

/// What `timeout` exits with when the time is up.
const TIMED_OUT: i32 = 124;

/// What a program wrote, and how it ended.
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Itself if the program succeeded; else the start of its complaint.
    pub fn succeeded(self) -> Result<Finished> {
        let complaint = || self.stderr.trim().lines().take(4).collect::<Vec<_>>().join("\n      ");
        match self.status {
            Some(0) => Ok(self),
            Some(TIMED_OUT) => bail!("still running after {TIME_LIMIT}"),
            Some(status) => bail!("status {status}: {}", complaint()),
            None => bail!("ended by a signal: {}", complaint()),
        }
    }
}

/// Runs a program on `input`, under a time limit.
pub fn run(program: impl AsRef<OsStr>, arguments: &[&str], input: &str) -> Result<Finished> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    let output = Command::new("timeout")
        .arg(TIME_LIMIT)
        .arg(program)
        .args(arguments)
        .stdin(file)
        .output()?;
    Ok(Finished {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    })
}

/// The standard output of a program that must succeed.
pub fn output(program: impl AsRef<OsStr>, arguments: &[&str], input: &str) -> Result<String> {
    let program = program.as_ref();
    let finished = run(program, arguments, input)?.succeeded();
    Ok(finished.with_context(|| format!("{} {}", program.display(), arguments.join(" ")))?.stdout)
}

/// What one run of a program took.
#[derive(Clone, Copy)]
pub struct Usage {
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// Runs a program that must succeed, with its output thrown away.
pub fn measure(command: &mut Command) -> Result<Usage> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    // A child's peak memory starts at its parent's, so ours is set back to what we hold now.
    std::fs::write("/proc/self/clear_refs", "5")?;
    let start = Instant::now();
    let child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let used = child.wait4()?;
    let wall = start.elapsed();
    ensure!(used.status.success(), "{command:?} ended with {}", used.status);
    Ok(Usage { wall, cpu: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss })
}

/// As [`measure`], for a program that may be stuck.
pub fn measure_with_limit(program: impl AsRef<OsStr>, arguments: &[&str]) -> Result<Usage> {
    measure(Command::new("timeout").arg(TIME_LIMIT).arg(program).args(arguments))
}

/// The most memory that this process has had resident.
pub fn peak_megabytes() -> Result<usize> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    Ok(line.trim_end_matches("kB").trim().parse::<usize>()? >> 10)
}
