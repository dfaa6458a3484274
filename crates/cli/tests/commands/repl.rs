//! Piped sessions of `chrec repl`. Each `test-data/repl/NAME.script` has its transcript beside it,
//! which `UPDATE_EXPECT=1` rewrites.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use expect_test::expect_file;

use crate::{Folder, MODULE};

const SUM: &str = include_str!("../../../../test-data/repl/sum.ll");

/// Both streams as they came, without what differs from run to run and with every new query or
/// pass.
fn transcript(script: &str) -> String {
    let (folder, (mut reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    folder.write("sum.ll", SUM);
    let mut child =
        folder.command("repl").stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    let steady = |line: &str| {
        let report = line.split_once("; ").filter(|(_, work)| work.contains("compiled"));
        match report.and_then(|(start, work)| Some((start.rsplit_once(" in ")?.0, work))) {
            Some((start, work)) => format!("{start}; {work}\n"),
            None if line.starts_with("the call took ") => "the call took\n".to_owned(),
            None => format!("{}\n", line.split("; choose from").next().unwrap()),
        }
    };
    text.lines().map(steady).chain([format!("{}\n", child.wait().unwrap())]).collect()
}

#[test]
fn scripts_give_their_transcripts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-data/repl");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.extension().unwrap() == "script").collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let found = transcript(&fs::read_to_string(&script).unwrap());
        expect_file![script.with_extension("transcript")].assert_eq(&found);
    }
}

#[test]
fn an_edit_that_is_refused_is_opened_again() {
    let folder = Folder::new();
    // It breaks the text as it was entered, and mends the broken one.
    folder.write("editor.sh", "sed -i 's/ret i8 oops/ret i8 2/; s/ret i8 1/ret i8 oops/' \"$1\"");
    let mut repl = folder.command("repl");
    repl.env("VISUAL", "sh editor.sh").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = repl.spawn().unwrap();
    let script = "define i8 @f() { ret i8 1 }\n:edit\n@f()\n:edit\n@f()\n:edit @f\n";
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let finished = child.wait_with_output().unwrap();
    let messages = String::from_utf8(finished.stderr).unwrap();
    assert_eq!(finished.stdout, b"1\n2\n", "{messages}");
    assert!(
        messages.contains("the old definition stays") && messages.contains("@f stays as it was")
    );
}

#[test]
fn standard_output_holds_only_results() {
    let script = format!(
        "{SUM}@sum(10)\r\n{}@sum(10)",
        SUM.replace("[ 0, %entry ], [ %added", "[ 5, %entry ], [ %added")
    );
    assert_eq!(Folder::new().pipe("repl", &script).output(), "45\n50\n");
}

#[test]
fn the_line_after_an_edit_says_what_ran_again() {
    let script = format!("{SUM}{}:stats\n", SUM.replace("%added", "%renamed"));
    let finished = Folder::new().pipe("repl", &script);
    let lines: Vec<&str> = finished.stderr.lines().collect();
    assert!(
        lines[0].starts_with("defined @sum in ")
            && lines[0].ends_with("; compiled @sum, with 1 loop nest optimised"),
        "{lines:?}"
    );
    assert!(lines[1].ends_with("; nothing had to be compiled"), "{lines:?}");
    assert!(finished.output().contains("@sum, because of @sum: "));
}

#[test]
fn the_views_of_a_function_are_those_of_the_other_commands() {
    let folder = Folder::new();
    folder.write("sum.ll", SUM);
    let view = |command: &str| folder.pipe("repl sum.ll --inline-externals", command).output();
    assert_eq!(view(":opt"), folder.run("opt sum.ll").output());
    assert_eq!(view(":why @sum"), folder.run("opt sum.ll --remarks").stderr);
    assert_eq!(view(":scev sum").trim_end(), folder.run("analyze sum.ll").output().trim_end());
    assert_eq!(view(":asm").trim_end(), folder.run("run sum.ll --emit asm").output().trim_end());
}

#[test]
fn what_is_saved_is_what_was_entered() {
    let folder = Folder::new();
    folder.pipe("repl m.ll", format!("{SUM}:save saved.ll\n")).output();
    assert_eq!(folder.read("saved.ll"), [MODULE, SUM].concat());
}

#[test]
fn a_file_name_may_be_written_as_in_a_shell() {
    let folder = Folder::new();
    folder.pipe("repl m.ll", ":save \"a b.ll\"\n:load a\\ b.ll\n:load a b.ll\n").output();
    assert_eq!(folder.read("a b.ll"), MODULE);
}

#[test]
fn a_script_is_decoded_as_a_module_is() {
    let (folder, script) = (Folder::new(), format!("\u{FEFF}{SUM}@sum(10)\r\n"));
    let wide: Vec<u8> = script.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(folder.pipe("repl", wide).output(), "45\n");
    assert_eq!(folder.pipe("repl", script).output(), "45\n");
    assert!(folder.pipe("repl", b"\n\n; caf\xE9\n").complaint(1).contains("line 3 is not valid"));
}

#[test]
fn ctrl_c_stops_a_call_and_keeps_the_session() {
    let folder = Folder::new();
    let mut child = folder.command("repl").spawn().unwrap();
    let spin = "@text = constant [2 x i8] c\"x\\00\"
        declare i32 @puts(ptr)
        declare i32 @fflush(ptr)
        define void @spin() {
          call i32 @puts(ptr @text)
          call i32 @fflush(ptr null)
          br label %again
        again:
          br label %again
        }\n";
    child
        .stdin
        .take()
        .unwrap()
        .write_all(format!("{SUM}{spin}@spin()\n@sum(4)\n").as_bytes())
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "x");
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", child.id()))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(lines.next().unwrap(), "6");
    let complaints = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(complaints.contains("interrupted"), "{complaints}");
}

#[test]
fn a_bad_line_does_not_take_the_next_definition_with_it() {
    for line in ["int main() {", "declare void @f(", "@a = global [1 x i8] [", "%T = type {"] {
        let finished = Folder::new().pipe("repl", format!("{line}\n{SUM}@sum(10)\n"));
        assert_eq!((finished.status, &*finished.stdout), (1, "45\n"), "{line}");
    }
}
