//! `chrec watch`, while its file is saved in every way.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::{Folder, MODULE, PATIENCE, Running};

struct Watch {
    _process: Running,
    /// The lines of both streams, as they came.
    lines: Receiver<String>,
}

impl Watch {
    /// Watches `file` from the folder `from`, and writes to `out.ll` there.
    fn start(folder: &Folder, from: &str, file: &str) -> Watch {
        Watch::start_with(folder, from, file, &[])
    }

    fn start_with(folder: &Folder, from: &str, file: &str, more: &[&str]) -> Watch {
        let ((reader, writer), (sender, lines)) = (io::pipe().unwrap(), mpsc::channel());
        let mut command = folder.command(&format!("watch {file} -o out.ll --json"));
        command
            .args(more)
            .current_dir(folder.path(from))
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        std::thread::spawn(move || {
            for line in BufReader::new(reader).lines() {
                _ = sender.send(line.unwrap());
            }
        });
        Watch { _process: Running(command.spawn().unwrap()), lines }
    }

    fn next_line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    /// The next report, past any messages.
    fn report(&self) -> Value {
        loop {
            if let Ok(report) = serde_json::from_str(&self.next_line()) {
                return report;
            }
        }
    }

    /// Passes over the reports of other states in which one save may be seen.
    fn wait_for_version(&self, number: u32) {
        let name = format!("version{number}");
        while !self.report()["functions"][&name].is_object() {}
    }

    fn wait_for_message(&self, text: &str) {
        while !self.next_line().contains(text) {}
    }
}

fn version(number: u32) -> String {
    format!("{MODULE}define void @version{number}() {{\n  ret void\n}}\n")
}

/// As `ln -sfn` does it.
fn relink(folder: &Folder, link: &str, target: &str) {
    symlink(target, folder.path("new-link")).unwrap();
    fs::rename(folder.path("new-link"), folder.path(link)).unwrap();
}

#[test]
fn saves_are_followed_and_the_last_good_result_is_kept() {
    let folder = Folder::new();
    let watch = Watch::start(&folder, ".", "m.ll");
    watch.report();
    let first = folder.run("opt m.ll").output();
    assert_eq!(folder.read("out.ll"), first);

    folder.write("saving.ll", MODULE.replace("shl", "shift"));
    fs::rename(folder.path("saving.ll"), folder.path("m.ll")).unwrap();
    while watch.report()["errors"] != 1 {}
    assert_eq!(folder.read("out.ll"), first);

    folder.write("m.ll", version(1));
    watch.wait_for_version(1);
    assert_eq!(folder.read("out.ll"), folder.run("opt m.ll").output());
}

#[test]
fn folders_may_be_deleted_or_moved_and_made_again() {
    for (from, file, output) in [(".", "a/b/m.ll", "out.ll"), ("a/b", "m.ll", "a/b/out.ll")] {
        let folder = Folder::new();
        let make = |number| {
            fs::create_dir_all(folder.path("a/b")).unwrap();
            folder.write("a/b/m.ll", version(number));
        };
        make(0);
        let watch = Watch::start(&folder, from, file);
        watch.wait_for_version(0);

        fs::remove_dir_all(folder.path("a")).unwrap();
        watch.wait_for_message("cannot read");
        make(1);
        watch.wait_for_version(1);

        fs::rename(folder.path("a"), folder.path("old")).unwrap();
        make(2);
        watch.wait_for_version(2);

        folder.write("a/b/m.ll", version(3));
        watch.wait_for_version(3);
        assert_eq!(folder.read(output), folder.run("opt a/b/m.ll").output());
    }
}

#[test]
fn any_link_on_the_way_may_be_replaced() {
    let folder = Folder::new();
    for (number, name) in [(0, "a"), (1, "b")] {
        fs::create_dir(folder.path(name)).unwrap();
        folder.write(&format!("{name}/m.ll"), version(number));
    }
    relink(&folder, "current", "a");
    relink(&folder, "link.ll", "current/m.ll");
    let watch = Watch::start(&folder, ".", "link.ll");
    watch.wait_for_version(0);

    relink(&folder, "current", "b");
    watch.wait_for_version(1);
    folder.write("b/m.ll", version(2));
    watch.wait_for_version(2);

    relink(&folder, "link.ll", "link.ll");
    watch.wait_for_message("cannot read");
    relink(&folder, "link.ll", "b/../a/m.ll");
    watch.wait_for_version(0);

    fs::hard_link(folder.path("a/m.ll"), folder.path("b/hard.ll")).unwrap();
    folder.write("b/hard.ll", version(3));
    watch.wait_for_version(3);
    assert_eq!(folder.read("out.ll"), folder.run("opt link.ll").output());
}

#[test]
fn a_link_that_comes_to_lead_to_the_output_is_refused() {
    let folder = Folder::new();
    relink(&folder, "link.ll", "m.ll");
    let watch = Watch::start(&folder, ".", "link.ll");
    watch.report();
    folder.write("out.ll", version(1));
    relink(&folder, "link.ll", "out.ll");
    watch.wait_for_message("would replace the input");
    assert_eq!(folder.read("out.ll"), version(1));
}

#[test]
fn a_file_is_not_taken_while_it_is_being_written() {
    let folder = Folder::new();
    let watch = Watch::start(&folder, ".", "m.ll");
    watch.report();
    let first = folder.read("out.ll");

    let (text, mut generator) = (version(1), File::create(folder.path("m.ll")).unwrap());
    let (start, end) = text.split_at(text.len() / 2);
    generator.write_all(start.as_bytes()).unwrap();
    assert_eq!(watch.next_line(), "m.ll is still being written");
    assert_eq!(folder.read("out.ll"), first);
    generator.write_all(end.as_bytes()).unwrap();
    drop(generator);

    let report = watch.report();
    assert_eq!(report["changed"], json!(["@version1"]));
    assert_eq!(report["functions_reused"], 4);
}

#[test]
fn a_writer_that_started_before_the_watch_is_waited_for() {
    let folder = Folder::new();
    let mut generator = File::options().append(true).open(folder.path("m.ll")).unwrap();
    let watch = Watch::start(&folder, ".", "m.ll");
    assert_eq!(watch.next_line(), "m.ll is still being written");
    generator.write_all(b"define void @late() { ret void }\n").unwrap();
    drop(generator);
    assert!(watch.report()["functions"]["late"].is_object());
}

#[test]
fn an_empty_file_is_no_version() {
    let folder = Folder::new();
    let watch = Watch::start(&folder, ".", "m.ll");
    watch.report();
    let first = folder.read("out.ll");
    folder.write("m.ll", "");
    watch.wait_for_message("m.ll is empty");
    assert_eq!(folder.read("out.ll"), first);
    folder.write("m.ll", version(1));
    assert_eq!(watch.report()["functions_reused"], 4);
}

#[test]
fn a_front_end_runs_when_a_source_changes() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("src/target")).unwrap();
    folder.write("src/first.c", &version(1));
    folder.write("extra.txt", "");
    // What it writes among its sources must not start it again.
    let front_end = "echo ran >> runs; touch src/a.o src/target/made.rs; \
                     ! grep fail extra.txt && cat src/*.c extra.txt > made.ll";
    let more = ["--exec", front_end, "--source", "src", "extra.txt"];
    let watch = Watch::start_with(&folder, ".", "made.ll", &more);
    watch.wait_for_version(1);
    folder.write("src/first.c", &version(2));
    watch.wait_for_version(2);

    folder.write("extra.txt", "fail");
    watch.wait_for_message("failed (exit status: 1)");
    assert!(fs::read_to_string(folder.path("out.ll")).unwrap().contains("@version2"));
    folder.write("extra.txt", "define void @version3() {\n  ret void\n}\n");
    watch.wait_for_version(3);
    assert!(fs::read_to_string(folder.path("runs")).unwrap().lines().count() <= 6);
}
