//! Exit statuses and error messages.

use expect_test::expect;

use crate::{Folder, MODULE};

#[test]
fn a_good_module_passes_the_check_in_silence() {
    assert_eq!(Folder::new().run("check m.ll").complaint(0), "");
    assert_eq!(Folder::new().pipe("check -", "").complaint(0), "");
}

#[test]
fn errors_of_syntax_types_names_and_dominance_come_together_each_with_a_caret() {
    let folder = Folder::new();
    let broken = MODULE
        .replace("%got = call", "%got = cal")
        .replace("store i32 %4", "store i64 %4")
        .replace("[ %sum, %round ]\n  ret i32 %result", "[ %sum, %round ]\n  ret i32 %sum")
        .replace("!2, !3}", "!2, !4}");
    folder.write("m.ll", broken);
    let complaint = folder.run("check m.ll").complaint(1);
    expect![[r#"
        error: expected an instruction, found `cal`
          --> m.ll:15:10
           |
        15 |   %got = cal i32 @helper(i32 %i)
           |          ^^^
        error: `%4` is i32, but is used as i64
          --> m.ll:29:13
           |
        29 |   store i64 %4, ptr %6, align 4
           |             ^^
        error: `%sum` is not defined on every path to this use
          --> m.ll:54:3
           |
        54 |   ret i32 %sum
           |   ^^^^^^^^^^^^
        error: `!4` is not defined
          --> m.ll:67:21
           |
        67 | !2 = distinct !{!2, !4}
           |                     ^^
    "#]]
    .assert_eq(&complaint);
    assert_eq!(folder.run("opt m.ll").complaint(1), complaint);
}

#[test]
fn standard_input_has_a_name_in_errors() {
    let finished = Folder::new().pipe("opt -", "define void @f() {\n\tret void é\n}");
    expect![[r#"
        error: expected an instruction, found `\u{e9}`
         --> <stdin>:2:11
          |
        2 |     ret void é
          |              ^
    "#]]
    .assert_eq(&finished.complaint(1));
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let complaint = Folder::new().pipe("check -", "define\n".repeat(25)).complaint(1);
    assert_eq!(complaint.matches("error:").count(), 20);
    assert!(complaint.ends_with("and 5 more errors\n"));
}

#[test]
fn files_that_cannot_be_used_give_status_1() {
    let folder = Folder::new();
    let commands = [
        "check none.ll",
        "opt .",
        "opt m.ll -o none/out.ll",
        "check m.ll --trace none/t",
        "watch none.ll",
    ];
    expect![[r#"
        error: cannot read none.ll: No such file or directory (os error 2)
        error: cannot read .: Is a directory (os error 21)
        error: cannot write none/out.ll: No such file or directory (os error 2)
        error: cannot write none/t: No such file or directory (os error 2)
        error: cannot watch none.ll: No such file or directory (os error 2)
    "#]]
    .assert_eq(&commands.map(|command| folder.run(command).complaint(1)).concat());
}

#[test]
fn a_bad_command_line_gives_status_2() {
    let folder = Folder::new();
    let cases = [
        ("", "Usage"),
        ("optimize m.ll", "unrecognized subcommand"),
        ("opt", "<FILE>"),
        ("opt m.ll -j 0", "--jobs"),
        ("opt m.ll --passes lcsa", "there is no pass `lcsa`"),
        ("opt m.ll --passes function(lcssa", "the brackets do not match"),
        ("opt m.ll --print-after lcsa", "lcssa"),
        ("opt m.ll --passes none --print-after lcssa", "does not run"),
        ("replay", "<FILE>"),
    ];
    for (command, cause) in cases {
        let complaint = folder.run(command).complaint(2);
        assert!(complaint.contains(cause), "{command}: {complaint}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::new();
    let nest = |depth: usize| {
        let level = |at: usize| {
            let inner = at + 1;
            format!(
                "in{at}: br label %in{inner}  out{inner}: br i1 %c, label %in{at}, label %out{at} "
            )
        };
        let levels: String = (0..depth).map(level).collect();
        format!(
            "define void @f(i1 %c) {{ br label %in0 {levels} in{depth}: br label %out{depth}  out0: ret void }}"
        )
    };
    folder.pipe("check -", nest(1000)).output();
    assert!(folder.pipe("check -", nest(1001)).complaint(1).contains("at most 1000 deep"));

    let used = |digits| format!("define i100000 @f() {{ ret i100000 {} }}", "9".repeat(digits));
    folder.pipe("check -", used(20_000)).output();
    assert!(folder.pipe("check -", used(20_001)).complaint(1).contains("not an integer"));

    let huge = std::fs::File::create(folder.0.path().join("huge.ll")).unwrap();
    huge.set_len(chrec::MAX_INPUT_BYTES as u64 + 1).unwrap();
    assert!(folder.run("check huge.ll").complaint(1).contains("at most 1073741824 bytes"));
}
