//! The REPL's `:undo` gives back each earlier text exactly.

use crate::{Folder, MODULE};

#[test]
fn every_kind_of_edit_is_taken_back() {
    let edits = [
        ":load m.ll",
        "%New = type { i8 }",
        "define i8 @a() { ret i8 1 } ; why",
        "@b = global %New zeroinitializer  @c = global i8 2",
        ":remove @lookup",
        "%Newer = type { %New }",
        ":remove a",
        "%New = type { i16 }",
        "module asm \"\"",
        "module asm \"\"",
        "source_filename = \"x.c\"",
        ":remove @fields",
        "declare i8 @a()",
        "define i8 @a() { ret i8 2 }",
        ":remove @b",
        ":load other.ll",
        "attributes #9 = { nounwind }",
        ":load m.ll",
    ];
    let folder = Folder::new();
    folder.write("other.ll", MODULE.replace("%total, 31", "%total, 33"));
    let mut script = String::new();
    for (number, edit) in edits.iter().enumerate() {
        script += &format!(":save before{number}\n{edit}\n");
    }
    // An edit that changes nothing is not one to take back.
    script += ":load m.ll\n@same = global i8 0\n@same = global i8 0\n:undo\n";
    for number in (0..edits.len()).rev() {
        script += &format!(":undo\n:save after{number}\n");
    }
    folder.pipe("repl", script).output();
    for (number, edit) in edits.iter().enumerate() {
        let text = |when| folder.read(&format!("{when}{number}"));
        assert_eq!(text("after"), text("before"), "{edit}");
    }
}
