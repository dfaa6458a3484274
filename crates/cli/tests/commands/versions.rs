//! `chrec replay`, and what `chrec watch` shares with it.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::{Folder, MODULE};

fn edited() -> String {
    MODULE.replace("%total, 31", "%total, 33")
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn replay_reports_each_version_and_writes_what_opt_would() {
    let folder = Folder::new();
    folder.write("v1.ll", edited());
    let lines =
        json_lines(&folder.run("replay m.ll v1.ll v1.ll --json --out-dir out/new").output());
    assert_eq!(
        lines.iter().map(|line| &line["file"]).collect::<Vec<_>>(),
        ["m.ll", "v1.ll", "v1.ll"]
    );
    assert!(lines[0]["micros"].is_u64() && lines[0]["executed"]["dominators"].is_u64());
    assert_eq!(lines[1]["functions"]["lookup"]["because_of"], json!(["@lookup"]));
    assert_eq!(lines[1]["functions_reused"], 3);
    assert_eq!(lines[2]["executed"], json!({}));
    for name in ["m.ll", "v1.ll"] {
        assert_eq!(
            folder.read(&format!("out/new/{name}")),
            folder.run(&format!("opt {name}")).output()
        );
    }
}

#[test]
fn replay_says_in_words_what_ran_and_why() {
    let folder = Folder::new();
    folder.write("v1.ll", MODULE.replace("{ i32, i32 }", "{ i64, i32 }"));
    let report = folder.run("replay m.ll v1.ll --passes none -j1").output();
    let after_time = report.split_once("v1.ll: ").unwrap().1.split_once(", ").unwrap().1;
    let starts = [
        "3 of 4 functions reused",
        "  changed: %Pair",
        "  reused: ",
        "  ran: ",
        "    @fields, because of %Pair: ",
    ];
    assert_eq!(after_time.lines().count(), starts.len(), "{report}");
    assert!(
        after_time.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{report}"
    );
}

#[test]
fn replay_goes_on_after_a_bad_version_and_then_fails() {
    let folder = Folder::new();
    folder.write("bad.ll", MODULE.replace("shl", "shift"));
    let finished = folder.run("replay m.ll bad.ll missing.ll m.ll --json --out-dir out");
    assert_eq!(
        json_lines(&finished.stdout).iter().map(|line| &line["errors"]).collect::<Vec<_>>(),
        [0, 1, 0]
    );
    assert_eq!(finished.status, 1);
    expect![[r#"
        error: expected an instruction, found `shift`
          --> bad.ll:58:14
           |
        58 |   %doubled = shift i32 %x, 1
           |              ^^^^^
        error: cannot read missing.ll: No such file or directory (os error 2)
        error: 2 of 4 versions gave no result
    "#]]
    .assert_eq(&finished.stderr);
    assert_eq!(fs::read_dir(folder.0.path().join("out")).unwrap().count(), 1);
}

#[test]
fn no_result_replaces_an_input_or_another_result() {
    let folder = Folder::new();
    let commands =
        ["replay m.ll --out-dir .", "replay a/m.ll b/m.ll --out-dir out", "watch m.ll -o ./m.ll"];
    expect![[r#"
        error: the result would replace the input m.ll; write it elsewhere
        error: a/m.ll and b/m.ll would both be written to out/m.ll
        error: the result would replace the input m.ll; write it elsewhere
    "#]]
    .assert_eq(&commands.map(|command| folder.run(command).complaint(1)).concat());
    assert_eq!(folder.read("m.ll"), MODULE);
}

#[test]
fn names_stay_text_in_json() {
    let folder = Folder::new();
    folder.write("1", "define void @0() { ret void } define void @\"a\\22,b\"() { ret void }");
    let line = &json_lines(&folder.run("replay 1 --json").output())[0];
    assert_eq!(line["file"], "1");
    assert_eq!(line["functions"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a\",b", "0"]);
}
