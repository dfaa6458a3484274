//! `chrec repl` on a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use pty_process::blocking::{Command, Pty, open};

use crate::{Folder, PATIENCE, Running};

const PROMPT: &str = "chrec> ";
const CONTINUATION_PROMPT: &str = "  ...> ";

struct Terminal {
    process: Running,
    keyboard: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    /// What has been shown, and not yet waited for.
    unread: String,
}

impl Terminal {
    /// Returns at the first prompt.
    fn open(folder: &Folder) -> Terminal {
        let (pty, device) = open().unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_chrec")).arg("repl").current_dir(&folder.0);
        let command = command.env("HOME", folder.0.path()).env("TERM", "xterm");
        let process = Running(command.env("NO_COLOR", "1").spawn(device).unwrap());
        let (keyboard, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let screen = Arc::clone(&keyboard);
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = (&*screen).read(&mut bytes) {
                _ = sender.send(bytes[..length].to_vec());
            }
        });
        let mut terminal = Terminal { process, keyboard, output, unread: String::new() };
        terminal.wait_for(PROMPT);
        terminal
    }

    /// Sends the text all at once, with the Return key for each line end, as a paste does.
    fn send(&self, text: &str) {
        (&*self.keyboard).write_all(text.replace('\n', "\r").as_bytes()).unwrap();
    }

    /// Gives what is shown up to `text`.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        loop {
            if let Some(start) = self.unread.find(text) {
                return self.unread.drain(..start + text.len()).collect();
            }
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("{text:?} is not in {:?}", self.unread);
            };
            self.unread += &String::from_utf8_lossy(&bytes);
        }
    }

    /// Ends the session, and gives its module.
    fn finish(mut self, folder: &Folder) -> String {
        self.send(":save saved.ll\n:quit\n");
        self.wait_for("saved saved.ll");
        assert!(self.process.0.wait().unwrap().success());
        folder.read("saved.ll")
    }
}

fn function(number: usize) -> String {
    format!("define i64 @f{number}(i64 %x) {{\n  %y = add i64 %x, {number}\n  ret i64 %y\n}}\n")
}

#[test]
fn a_paste_without_brackets_is_taken_whole() {
    // The second is longer than any buffer on the way.
    for count in [15, 300] {
        let (folder, text): (_, String) = (Folder::new(), (0..count).map(function).collect());
        let terminal = Terminal::open(&folder);
        terminal.send(&text);
        assert_eq!(terminal.finish(&folder), text);
    }
}

#[test]
fn pasted_tabs_complete_nothing() {
    let text = "define\ti8 @gcd() {\n\tret\ti8 1\n}\n@g = global i8 0\n@p = global ptr @g\t; why\n";
    let folder = Folder::new();
    let terminal = Terminal::open(&folder);
    terminal.send(text);
    assert_eq!(terminal.finish(&folder), text);
}

#[test]
fn tab_completes_commands_and_functions() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    terminal.send("define i8 @answer() { %x = mul i8 6, 7  ret i8 %x }\n@an\t)\n");
    terminal.wait_for("42\r\n");
    terminal.send(":rem\t @a\t\n");
    assert_eq!(terminal.finish(&folder), "");
}

#[test]
fn a_bracketed_paste_may_refer_ahead() {
    let text = "define void @f() {\n  call void @g()\n  ret void\n}\ndeclare void @g()";
    let folder = Folder::new();
    let terminal = Terminal::open(&folder);
    terminal.send(&format!("\x1b[200~{text}\x1b[201~\n"));
    assert_eq!(terminal.finish(&folder).trim_end(), text);
}

#[test]
fn a_line_that_is_not_ir_gets_its_error_at_once() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    for line in ["int main() {", "print(1", "[", "%x = add i8 (1"] {
        terminal.send(&format!("{line}\n"));
        assert!(!terminal.wait_for("error: ").contains(CONTINUATION_PROMPT));
        terminal.wait_for(PROMPT);
    }
    terminal.send(&function(1));
    assert_eq!(terminal.finish(&folder), function(1));
}

#[test]
fn an_unfinished_entry_has_a_prompt_and_can_be_left() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    terminal.send(&function(1));
    terminal.wait_for("defined @f1");
    for key in ["\x03", "\x04"] {
        terminal.send("define what\n");
        terminal.wait_for(CONTINUATION_PROMPT);
        terminal.send(key);
        terminal.wait_for(PROMPT);
    }
    assert_eq!(terminal.finish(&folder), function(1));
}

#[test]
fn the_history_holds_a_definition_as_one_entry() {
    let folder = Folder::new();
    let terminal = Terminal::open(&folder);
    // Ctrl-P goes back one entry.
    terminal.send(&format!("{}:undo\n\x10\x10\n", function(1)));
    assert_eq!(terminal.finish(&folder), function(1));
}

#[test]
fn a_key_that_is_not_utf8_keeps_the_session() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder);
    terminal.send(&function(1));
    terminal.wait_for("defined @f1");
    terminal.wait_for(PROMPT);
    (&*terminal.keyboard).write_all(b"\xFF").unwrap();
    terminal.wait_for("not UTF-8");
    assert_eq!(terminal.finish(&folder), function(1));
}
