//! What `-o`, `:save` and `--trace` do to whatever is there already.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::Folder;

#[test]
fn a_redirected_stream_keeps_what_comes_before_and_after() {
    let folder = Folder::new();
    symlink("/dev/stdout", folder.path("link")).unwrap();
    let expected = format!("before\n{}after\n", folder.run("opt m.ll").output());
    for name in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link", "/dev/stderr"] {
        let mut log = File::create(folder.path("log")).unwrap();
        log.write_all(b"before\n").unwrap();
        let mut command = folder.command(&format!("opt m.ll -o {name}"));
        if name == "/dev/stderr" {
            command.stderr(log.try_clone().unwrap());
        } else {
            command.stdout(log.try_clone().unwrap());
        }
        assert!(command.status().unwrap().success());
        log.write_all(b"after\n").unwrap();
        assert_eq!(folder.read("log"), expected, "{name}");
    }
}

#[test]
fn any_other_descriptor_is_appended_to() {
    let folder = Folder::new();
    folder.write("log", "before\n");
    let mut shell = Command::new("sh");
    shell.args(["-c", "\"$0\" opt m.ll -o /dev/fd/3 3>>log", env!("CARGO_BIN_EXE_chrec")]);
    assert!(shell.current_dir(&folder.0).status().unwrap().success());
    assert_eq!(folder.read("log"), format!("before\n{}", folder.run("opt m.ll").output()));
}

#[test]
fn links_stay_links_even_if_they_lead_nowhere_yet() {
    let folder = Folder::new();
    fs::create_dir(folder.path("sub")).unwrap();
    symlink("sub/second", folder.path("first")).unwrap();
    symlink("out.ll", folder.path("sub/second")).unwrap();
    for passes in ["none", "default"] {
        folder.run(&format!("opt m.ll --passes {passes} -o first")).complaint(0);
        assert!(folder.path("first").is_symlink() && folder.path("sub/second").is_symlink());
        let expected = folder.run(&format!("opt m.ll --passes {passes}")).output();
        assert_eq!(folder.read("sub/out.ll"), expected);
    }
}

#[test]
fn a_link_that_cannot_be_followed_is_left_alone() {
    let folder = Folder::new();
    for (link, target) in [("circle", "circle"), ("astray", "missing/out.ll")] {
        symlink(target, folder.path(link)).unwrap();
        let complaint = folder.run(&format!("opt m.ll -o {link}")).complaint(1);
        assert!(complaint.starts_with(&format!("error: cannot write {link}: ")), "{complaint}");
        assert!(folder.path(link).is_symlink());
    }
}

#[test]
fn a_read_only_file_is_refused() {
    let folder = Folder::new();
    folder.write("kept", "[\n\n]");
    fs::set_permissions(folder.path("kept"), Permissions::from_mode(0o444)).unwrap();
    let runs = [
        folder.run("opt m.ll -o kept"),
        folder.run("check m.ll --trace kept"),
        folder.pipe("repl", ":save kept\n"),
    ];
    for finished in runs {
        assert!(finished.complaint(1).starts_with("error: cannot write kept: "));
    }
    assert_eq!(folder.read("kept"), "[\n\n]");
}

#[test]
fn a_full_disk_is_one_error() {
    let folder = Folder::new();
    let full = "error: cannot write /dev/full: No space left on device (os error 28)\n";
    assert_eq!(folder.run("opt m.ll -o /dev/full").complaint(1), full);
    assert_eq!(folder.run("check m.ll --trace /dev/full").complaint(1), full);
    assert_eq!(folder.run("opt m.ll -o out.ll --trace /dev/full").complaint(1), full);
    assert_eq!(folder.read("out.ll"), folder.run("opt m.ll").output());
}

#[test]
fn a_trace_replaces_only_a_trace() {
    let folder = Folder::new();
    for command in ["completions bash", "check m.ll", "check m.ll"] {
        folder.run(&format!("{command} --trace trace.json")).output();
    }
    for text in ["[package]\n", "[1, 2]\n"] {
        folder.write("other", text);
        assert!(folder.run("check m.ll --trace other").complaint(1).contains("is not a trace"));
        assert_eq!(folder.read("other"), text);
    }
}
