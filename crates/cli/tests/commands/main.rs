//! The `chrec` binary, run as its users run it.

mod calls;
mod errors;
mod files;
mod opt;
mod outputs;
mod repl;
mod terminal;
mod undo;
mod versions;
mod watch;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const MODULE: &str = include_str!("../../../../test-data/reuse/module.ll");

/// How long a test waits for output. It only keeps a failure from hanging.
const PATIENCE: Duration = Duration::from_secs(120);

/// A scratch folder to run commands in. It starts with [`MODULE`] in `m.ll`.
struct Folder(TempDir);

struct Finished {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Ends the process even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("m.ll", MODULE);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `chrec` with these arguments, which spaces separate.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chrec"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Finished {
        self.pipe(arguments, "")
    }

    fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        let output = child.wait_with_output().unwrap();
        Finished {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Finished {
    /// The output of a command that must succeed.
    #[track_caller]
    fn output(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    /// The message of a command that must end with this status, and write nothing else.
    #[track_caller]
    fn complaint(self, status: i32) -> String {
        assert_eq!((self.status, &*self.stdout), (status, ""), "{}", self.stderr);
        self.stderr
    }
}
