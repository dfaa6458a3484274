//! Files as users save them, and what becomes of the output file.

use std::fs;

use expect_test::expect;

use crate::{Folder, MODULE};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_a_module_gives_the_clean_result() {
    let folder = Folder::new();
    let clean = folder.run("opt m.ll").output();
    let without_comment = MODULE.split_once('\n').unwrap().1;
    let variants: [(&str, Vec<u8>); 9] = [
        ("CR", MODULE.replace('\n', "\r").into()),
        ("CRLF", MODULE.replace('\n', "\r\n").into()),
        ("byte order mark", format!("\u{FEFF}{without_comment}").into()),
        ("UTF-16LE", utf16(&MODULE.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16BE", utf16(MODULE, u16::to_be_bytes)),
        ("tabs", MODULE.replace(' ', "\t").into()),
        ("indented", MODULE.replace('\n', "\n    ").into()),
        ("one line", without_comment.replace('\n', " ").into()),
        ("no last newline", MODULE.trim_end().into()),
    ];
    for (name, bytes) in variants {
        folder.write("saved.ll", bytes);
        assert_eq!(folder.run("opt saved.ll").output(), clean, "{name}");
    }
}

#[test]
fn what_is_not_llvm_ir_text_is_named() {
    let folder = Folder::new();
    let inputs: [&[u8]; 6] = [
        b"BC\xC0\xDE\x35\x14\0\0",
        b"#include <stdio.h>\nint main(void) { return 0; }\n",
        b"\x1b[1;32mdefine\x1b[0m void @f() {\n  ret void\n}\n",
        b"define i8 @f(i8 %\x1b[31mx\x1b[0m) {\n  ret i8 0\n}\n",
        b"\n; caf\xE9\n",
        &utf16("declare void @f()\n", u16::to_le_bytes)[2..],
    ];
    let first_line = |bytes: &[u8]| {
        folder.write("in", bytes);
        folder.run("check in").complaint(1).split_inclusive('\n').next().unwrap().to_owned()
    };
    expect![[r#"
        error: in: this is LLVM bitcode; turn it into text with `llvm-dis`
        error: this looks like C source; turn it into IR with `clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm`
        error: found a terminal colour code; save the IR without colours
        error: found a terminal colour code; save the IR without colours
        error: in: line 2 is not valid UTF-8; save the file as UTF-8
        error: in: this is a binary file, or UTF-16 without a byte order mark; save it as UTF-8
    "#]]
    .assert_eq(&inputs.map(first_line).concat());
}

#[test]
fn a_failure_leaves_the_old_output_and_no_litter() {
    let folder = Folder::new();
    folder.write("out.ll", "old");
    folder.pipe("opt - -o out.ll", "define").complaint(1);
    assert_eq!(folder.read("out.ll"), "old");
    folder.run("opt m.ll -o out.ll").complaint(0);
    assert_eq!(folder.read("out.ll"), folder.run("opt m.ll").output());
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn the_output_is_replaced_and_not_written_over() {
    let folder = Folder::new();
    fs::hard_link(folder.0.path().join("m.ll"), folder.0.path().join("link.ll")).unwrap();
    let expected = folder.run("opt m.ll").output();
    folder.run("opt m.ll -o m.ll").complaint(0);
    assert_eq!((folder.read("m.ll"), folder.read("link.ll")), (expected, MODULE.to_owned()));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for command in ["opt m.ll", "replay m.ll m.ll", "completions bash"] {
        let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
        drop(reader);
        let output = folder.command(command).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{command}");
    }
}
