//! What the clean-up passes do that a transform case cannot show.

use std::fmt::Write;

use chrec::Session;
use expect_test::expect;

fn optimize(text: &str, passes: &str) -> String {
    let (session, pipeline) = (Session::new(text), passes.parse().unwrap());
    session.verify_each(&pipeline).unwrap();
    session.optimize(&pipeline).unwrap()
}

fn exit_status(text: &str) -> i32 {
    let session = Session::new(text);
    let program = session.program().unwrap();
    program.run_main("@main", &["program".to_owned()], 10_000_000, &mut Vec::new()).unwrap()
}

/// Each rung may jump to its own step of a clean-up that then runs to the end. The dominance
/// frontiers are quadratic, so phis are placed from liveness once the ladder is long.
fn ladder(rungs: usize) -> String {
    let mut text = String::from("define i32 @climb(i32 %x) {\nentry:\n  %v = alloca i32\n");
    text.push_str("  store i32 1, ptr %v\n  br label %rung0\n");
    for at in 0..rungs {
        for (block, factor) in [("rung", 3), ("step", 5)] {
            let name = format!("%{block}{at}");
            _ = writeln!(text, "{block}{at}:\n  {name}.old = load i32, ptr %v");
            _ = writeln!(text, "  {name}.new = mul i32 {name}.old, {factor}");
            _ = writeln!(
                text,
                "  store i32 {name}.new, ptr %v\n  {name}.here = icmp eq i32 %x, {at}"
            );
            _ = writeln!(
                text,
                "  br i1 {name}.here, label %step{}, label %{block}{}",
                at + 1,
                at + 1
            );
        }
    }
    _ = writeln!(text, "rung{rungs}:\n  br label %step0\nstep{rungs}:");
    text.push_str("  %result = load i32, ptr %v\n  ret i32 %result\n}\n");
    text.push_str("define i32 @main() {\n  %a = call i32 @climb(i32 7)\n");
    text + "  %b = call i32 @climb(i32 -1)\n  %both = xor i32 %a, %b\n  ret i32 %both\n}\n"
}

#[test]
fn variables_are_promoted_through_ladders_of_any_length() {
    for rungs in [10, 100, 400] {
        let before = ladder(rungs);
        let after = optimize(&before, "mem2reg");
        assert!(!after.contains("alloca"));
        assert_eq!(exit_status(&after), exit_status(&before), "{rungs} rungs");
    }
}

const CLAMPED_SUM: &str = include_str!("../../../test-data/debug-info/clamped-sum.ll");

fn function_of(module: &str) -> &str {
    let start = module.find("define").unwrap();
    &module[start..start + module[start..].find("\n}").unwrap()]
}

#[test]
fn promoted_variables_keep_their_values_in_debug_records() {
    let output = optimize(CLAMPED_SUM, "sroa,simplifycfg,loop-rotate,licm");
    assert!(!output.contains("#dbg_declare") && !output.contains("poison"));
    expect![[r#"
        define i32 @sum(ptr %p, i32 %n) !dbg !3 {
        entry:
            #dbg_value(i32 0, !10, !DIExpression(), !9)
            #dbg_value(i32 0, !11, !DIExpression(), !9)
          %more.guard = icmp sgt i32 %n, 0
          br i1 %more.guard, label %body.preheader, label %exit

        body.preheader:
          %factor = add i32 %n, 1
          br label %body

        body:
          %total.phi = phi i32 [ 0, %body.preheader ], [ %new, %body ]
          %i.phi = phi i32 [ 0, %body.preheader ], [ %next, %body ]
            #dbg_value(i32 %total.phi, !10, !DIExpression(), !9)
            #dbg_value(i32 %i.phi, !11, !DIExpression(), !9)
          %address = getelementptr i32, ptr %p, i32 %i.phi
          %element = load i32, ptr %address
            #dbg_value(i32 %element, !12, !DIExpression(), !9)
          %product = mul i32 %element, %factor
          %term.select = call i32 @llvm.smax.i32(i32 %product, i32 0)
            #dbg_value(i32 %term.select, !12, !DIExpression(), !9)
            #dbg_value(i32 %product, !12, !DIExpression(), !9)
          %new = add i32 %total.phi, %term.select
            #dbg_value(i32 %new, !10, !DIExpression(), !9)
          %next = add nsw i32 %i.phi, 1
            #dbg_value(i32 %next, !11, !DIExpression(), !9)
          %more = icmp slt i32 %next, %n
          br i1 %more, label %body, label %exit

        exit:
          %total.lcssa = phi i32 [ 0, %entry ], [ %new, %body ]
          ret i32 %total.lcssa"#]]
    .assert_eq(function_of(&output));
}

#[test]
fn debug_records_do_not_change_the_code() {
    let without_records = |text: &str| {
        text.lines().filter(|line| !line.contains("#dbg_")).collect::<Vec<_>>().join("\n")
    };
    let plain = optimize(&without_records(CLAMPED_SUM), "default");
    let described = without_records(&optimize(CLAMPED_SUM, "default"));
    assert_eq!(function_of(&described), function_of(&plain));
}
