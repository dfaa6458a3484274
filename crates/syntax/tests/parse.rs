//! The parser keeps every byte, and goes on after an error.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use chrec_syntax::{MAX_NESTING, SyntaxKind, parse, spell, split_items};
use expect_test::{Expect, expect};
use fastrand::Rng;

const SAMPLES: [&str; 3] = ["syntax/constructs.ll", "reuse/module.ll", "reuse/before.ssa.ll"];

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-data").join(name))
        .unwrap()
}

#[track_caller]
fn assert_lossless(text: &str) {
    let tree = parse(text);
    assert_eq!(tree.to_rowan().to_string(), text);
    for error in &tree.errors {
        assert!(text.get(error.range.start as usize..error.range.end as usize).is_some(), "{text}");
    }
}

/// Snapshots the errors, and how many instructions and items were found all the same.
#[track_caller]
fn check_recovery(text: &str, expected: Expect) {
    assert_lossless(text);
    let (tree, mut report) = (parse(text), String::new());
    for error in &tree.errors {
        let (start, end) = (error.range.start as usize, error.range.end as usize);
        let line = text[..start].matches('\n').count() + 1;
        writeln!(report, "line {line}, at `{}`: {}", &text[start..end], error.message).unwrap();
    }
    let instructions =
        tree.root().descendants().filter(|node| node.kind() == SyntaxKind::Instruction);
    let names: Vec<_> = split_items(text, 0).map(|item| item.name.unwrap_or("?".into())).collect();
    writeln!(report, "{} instructions; items {}", instructions.count(), names.join(" ")).unwrap();
    expected.assert_eq(&report);
}

#[test]
fn valid_modules_parse_without_errors_or_loss() {
    for text in SAMPLES.map(sample) {
        assert_eq!(parse(&text).errors, []);
        assert_lossless(&text);
    }
}

#[test]
fn damaged_modules_lose_no_byte() {
    let mut random = Rng::with_seed(0);
    for text in SAMPLES.map(sample) {
        for _ in 0..500 {
            let mut slice = |length: usize| {
                let start = text.floor_char_boundary(random.usize(..text.len()));
                &text[start..text.floor_char_boundary(start + random.usize(..length))]
            };
            let pieces = [slice(600), slice(4), slice(40), slice(600)];
            assert_lossless(
                &pieces.join(random.choice(["", "\"", "é", "\0", "/*", "\r"]).unwrap()),
            );
        }
    }
}

#[test]
fn the_tree_holds_comments_and_spaces() {
    expect![[r#"
        File@0..24
          Variable@0..16
            Global@0..2 "@g"
            Whitespace@2..3 " "
            Equals@3..4 "="
            Whitespace@4..5 " "
            Word@5..11 "global"
            Whitespace@11..12 " "
            Type@12..14
              IntType@12..14 "i8"
            Whitespace@14..15 " "
            Value@15..16
              Integer@15..16 "0"
          Whitespace@16..17 " "
          Comment@17..23 "; zero"
          Whitespace@23..24 "\n"

    "#]]
    .assert_debug_eq(&parse("@g = global i8 0 ; zero\n").to_rowan());
}

#[test]
fn each_bad_instruction_has_its_own_error() {
    check_recovery(
        "define i32 @f(i32 %x) {
           %a = add i32 %x
           %b = frobnicate i32 %x, 1
           %c = load i32, ptr
           ret i32 %x
         }",
        expect![[r#"
            line 3, at `%b`: expected `,`, found `%b`
            line 3, at `frobnicate`: expected an instruction, found `frobnicate`
            line 5, at `ret`: expected a value, found `ret`
            4 instructions; items @f
        "#]],
    );
}

#[test]
fn a_missing_brace_ends_at_the_next_item() {
    check_recovery(
        "define void @f() {\n ret void\ndefine void @g() {\n ret void\n}",
        expect![[r#"
            line 3, at `define`: expected `}`, found `define`
            2 instructions; items @f @g
        "#]],
    );
}

#[test]
fn a_missing_quote_ends_with_its_line() {
    check_recovery(
        "@s = constant [2 x i8] c\"a\n@t = constant [1 x i8] c\"b\"",
        expect![[r#"
        line 1, at `c"a`: this string does not end on its line
        0 instructions; items @s @t
    "#]],
    );
}

#[test]
fn stray_text_between_items_is_skipped() {
    check_recovery(
        "declare void @f()\n} } )\ndefine\n%T = type { i8, }\n!0 = !{}",
        expect![[r#"
        line 2, at `}`: expected a function, global, type, attribute group or metadata, found `}`
        line 4, at `=`: expected a name starting with `@`, found `=`
        0 instructions; items @f ? %T !0
    "#]],
    );
}

#[test]
fn nesting_is_refused_beyond_its_limit() {
    let nested =
        |depth: usize| format!("%T = type {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    assert_eq!(parse(&nested(MAX_NESTING as usize - 1)).errors, []);
    check_recovery(
        &nested(100_000),
        expect![[r#"
        line 1, at `[`: nesting is limited to 256 levels
        0 instructions; items %T
    "#]],
    );
}

#[test]
fn spelling_does_not_depend_on_layout_and_makes_pointers_opaque() {
    let tree =
        parse("declare  i8 * @f (\n[ 2 x i32 addrspace(1)* ] , { i8,i8 } ; why\n) \"a\" = \"b\"");
    let mut text = String::new();
    spell(tree.root(), &mut text, |_| None);
    assert_eq!(text, "declare ptr @f([2 x ptr addrspace(1)], { i8, i8 }) \"a\"=\"b\"");
}
