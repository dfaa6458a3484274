//! The examples in `docs/passes.md` are what the passes do.

use chrec::testing::run_case;
use chrec::{Pass, Pipeline};

const PAGE: &str = include_str!("../../../docs/passes.md");

/// The lines of a diff without those that start with `other`.
fn side(diff: &str, other: char) -> Vec<&str> {
    diff.lines().filter(|line| !line.starts_with(other)).map(|line| &line[1..]).collect()
}

#[test]
fn each_pass_has_a_true_example() {
    // The output of the passes that check claims is too long for the page, which shows an outline.
    for pass in Pass::all().filter(|pass| !pass.name().starts_with("assert-")) {
        let name = pass.name();
        let Some((_, section)) = PAGE.split_once(&format!("\n### {name}\n\n```diff\n")) else {
            panic!("no section `{name}` opens with a diff");
        };
        let (diff, _) = section.split_once("```").unwrap();
        let output = run_case(Some(&Pipeline::of([pass])), &side(diff, '+').join("\n")).unwrap();
        let code = output.lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
        assert!(code.eq(side(diff, '-')), "`{name}` gives:\n{output}");
    }
}
