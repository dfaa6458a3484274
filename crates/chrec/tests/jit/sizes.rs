//! Functions and call graphs of the sizes that code generators write.

use chrec::jit::{Jit, Listing};
use chrec::{Pipeline, Session};

use crate::call;

/// A function that sets each of `count` variables unless `%stop` comes first, and sums them up.
fn many_variables(count: usize) -> String {
    let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    format!(
        "define i64 @f(i64 %stop) {{ {}  br label %b0\n{} b{count}: br label %done\n done: %s0 = add i64 0, 0\n{} ret i64 %s{count} }}",
        each(&|k| format!("%v{k} = alloca i64  store i64 1, ptr %v{k}\n")),
        each(&|k| format!(
            "b{k}: store i64 {k}, ptr %v{k}  %c{k} = icmp eq i64 %stop, {k}  br i1 %c{k}, label %done, label %b{}\n",
            k + 1
        )),
        each(&|k| format!("%x{k} = load i64, ptr %v{k}  %s{} = add i64 %s{k}, %x{k}\n", k + 1)),
    )
}

#[test]
fn variables_stay_in_memory_only_if_their_phis_would_be_huge() {
    for (count, left) in [(100, 0), (500, 499)] {
        let text = many_variables(count);
        let promoted = Session::new(&text).optimize(&"mem2reg".parse().unwrap()).unwrap();
        assert!(promoted.matches("alloca").count().abs_diff(left) <= 1, "{count}");
        assert_eq!(call(&mut Jit::new(&text), "f", &[9]), 45 + count as i128 - 10);
    }
}

#[test]
fn values_that_live_across_a_thousand_blocks_get_slots() {
    const COUNT: i128 = 1000;
    let each = |line: &dyn Fn(i128) -> String| (0..COUNT).map(line).collect::<String>();
    // The loop defines each value again, and its phis swap theirs.
    let text = format!(
        "define i64 @f(i64 %a, i64 %b) {{ entry: br label %loop
         loop: %x = phi i64 [ %a, %entry ], [ %y, %b{COUNT} ]  %y = phi i64 [ %b, %entry ], [ %x, %b{COUNT} ]
           %s0 = phi i64 [ 0, %entry ], [ %s{COUNT}, %b{COUNT} ]  br label %b0
         {} b{COUNT}: {} %again = icmp ult i64 %x, %y  br i1 %again, label %loop, label %done
         done: ret i64 %s{COUNT}  never: ret i64 -1 }}",
        each(&|k| format!(
            "b{k}: %v{k} = mul i64 %x, {k}  %c{k} = icmp slt i64 %v{k}, 0  br i1 %c{k}, label %never, label %b{}\n",
            k + 1
        )),
        each(&|k| format!("%s{} = add i64 %s{k}, %v{k}\n", k + 1)),
    );
    let mut jit = Jit::new(&text);
    jit.set_pipeline("none".parse().unwrap()).unwrap();
    assert_eq!(call(&mut jit, "f", &[2, 5]), 7 * COUNT * (COUNT - 1) / 2);
    let code = jit.session().listing(None, jit.pipeline(), Listing::Clif).unwrap();
    assert!((100..900).contains(&code.matches("explicit_slot").count()));
}

#[test]
fn a_recursion_that_branches_is_inlined_one_level_deep() {
    let function = |k: usize| {
        format!(
            "define i64 @g{k}(i64 %a) {{ %c = icmp slt i64 %a, 2  br i1 %c, label %small, label %large
             small: ret i64 %a
             large: %p = sub i64 %a, 1  %x = call i64 @g{}(i64 %p)  %q = sub i64 %a, 2  %y = call i64 @g{}(i64 %q)
               %r = xor i64 %x, %y  %s = add i64 %r, 1  ret i64 %s }}\n",
            (k + 1) % 100,
            (7 * k + 13) % 100
        )
    };
    let session = Session::new(&(0..100).map(function).collect::<String>());
    let optimized = session.optimize_function("g0", &Pipeline::default()).unwrap();
    assert!((2..=4).contains(&optimized.matches("call ").count()), "{optimized}");
}
