//! The passes in snapshot tests, in a session and in the JIT.

use std::num::NonZeroUsize;

use chrec::jit::Jit;
use chrec::testing::{check, expect};
use chrec::{Pass, Pipeline, Session};
use own_passes::{CountDown, RotateBits};

const HASH: &str = include_str!("../src/hash.ll");

fn logged_session() -> Session {
    let mut session = Session::with_log(HASH);
    session.set_jobs(NonZeroUsize::MIN);
    session
}

/// What `hash.ll` computes, with `addend` for its 7.
fn hash(h: i32, n: u32, addend: i32) -> i32 {
    let mixed = (0..n.max(1)).fold(h, |x, _| x.rotate_left(5) ^ 12345);
    (0..3).fold(mixed, |y, _| y.wrapping_mul(y).wrapping_add(addend))
}

#[test]
fn two_shifts_become_a_rotation_unless_one_is_needed() {
    check(
        &Pipeline::of([Pass::new(RotateBits)]),
        "define i8 @twice(i8 %x) {
           %high = shl nuw i8 %x, 3
           %low = lshr i8 %x, 5
           %once = or i8 %low, %high
           %high2 = shl i8 %once, 1
           %low2 = lshr i8 %once, 7
           %twice = or i8 %high2, %low2
           ret i8 %twice
         }
         define i8 @shared(i8 %x) {
           %high = shl i8 %x, 3
           %low = lshr i8 %x, 5
           %both = or i8 %high, %low
           %sum = add i8 %both, %low
           ret i8 %sum
         }",
        expect![[r#"
            ; @twice: %once: rotate-bits: changed: it is a rotation
            ; @twice: %twice: rotate-bits: changed: it is a rotation
            ; @shared: %both: rotate-bits: declined: %low has other users
            define i8 @twice(i8 %x) {
              %once.rotated = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 3)
              %twice.rotated = call i8 @llvm.fshl.i8(i8 %once.rotated, i8 %once.rotated, i8 1)
              ret i8 %twice.rotated
            }

            define i8 @shared(i8 %x) {
              %high = shl i8 %x, 3
              %low = lshr i8 %x, 5
              %both = or i8 %high, %low
              %sum = add i8 %both, %low
              ret i8 %sum
            }

            declare i8 @llvm.fshl.i8(i8, i8, i8)
        "#]],
    );
}

#[test]
fn counted_loops_count_down() {
    check(
        &Pipeline::of([Pass::new(CountDown { max_size: 20 })]),
        HASH,
        expect![[r#"
        ; @hash: loop %mix: count-down: changed: it now counts down
        ; @hash: loop %square: count-down: changed: it now counts down
        define i32 @hash(i32 %h, i32 %n) {
        entry:
          %more.count = freeze i32 %n
          %more.count.1 = icmp ugt i32 %more.count, 1
          %more.count.2 = select i1 %more.count.1, i32 %more.count, i32 1
          %more.count.3 = add i32 %more.count.2, -1
          %more.start = freeze i32 %more.count.3
          br label %mix

        mix:
          %more.left = phi i32 [ %more.start, %entry ], [ %more.fewer, %mix ]
          %x = phi i32 [ %h, %entry ], [ %x.next, %mix ]
          %high = shl i32 %x, 5
          %low = lshr i32 %x, 27
          %both = or i32 %high, %low
          %x.next = xor i32 %both, 12345
          %more.fewer = sub i32 %more.left, 1
          %more.test = icmp ne i32 %more.left, 0
          br i1 %more.test, label %mix, label %square

        square:
          %is_last.left = phi i32 [ 2, %mix ], [ %is_last.fewer, %square ]
          %y = phi i32 [ %x.next, %mix ], [ %y.next, %square ]
          %product = mul i32 %y, %y
          %y.next = add i32 %product, 7
          %is_last.fewer = sub i32 %is_last.left, 1
          %is_last.test = icmp eq i32 %is_last.left, 0
          br i1 %is_last.test, label %done, label %square

        done:
          ret i32 %y.next
        }
    "#]],
    );
}

#[test]
fn a_loop_that_depends_on_memory_is_left_alone() {
    check(
        &Pipeline::of([Pass::new(CountDown { max_size: 20 })]),
        "define ptr @find_zero(ptr %start) {
         entry:
           br label %loop
         loop:
           %at = phi ptr [ %start, %entry ], [ %next, %loop ]
           %byte = load i8, ptr %at
           %next = getelementptr i8, ptr %at, i64 1
           %found = icmp eq i8 %byte, 0
           br i1 %found, label %done, label %loop
         done:
           ret ptr %at
         }",
        expect![[r#"
            ; @find_zero: loop %loop: count-down: declined: the exit depends on %byte, which has no closed form
            define ptr @find_zero(ptr %start) {
            entry:
              br label %loop

            loop:
              %at = phi ptr [ %start, %entry ], [ %next, %loop ]
              %byte = load i8, ptr %at
              %next = getelementptr i8, ptr %at, i64 1
              %found = icmp eq i8 %byte, 0
              br i1 %found, label %done, label %loop

            done:
              ret ptr %at
            }
        "#]],
    );
}

#[test]
fn an_edit_reruns_the_nest_pass_for_one_nest_only() {
    let pipeline = Pipeline::of([Pass::new(CountDown { max_size: 20 })]);
    let mut session = logged_session();
    session.optimize(&pipeline).unwrap();
    let ran = session.take_log().executed;
    assert_eq!((ran.of("run_pass"), ran.of("loop_size")), (2, 2));

    let edited = HASH.replace("%product, 7", "%product, 9");
    session.set_text(&edited);
    assert_eq!(session.optimize(&pipeline), Session::new(&edited).optimize(&pipeline));
    let ran = session.take_log().executed;
    assert_eq!((ran.of("run_pass"), ran.of("loop_size")), (1, 1));
}

#[test]
fn a_new_setting_reruns_the_pass_but_none_of_its_queries() {
    let session = logged_session();
    let with_max_size = |max_size| Pipeline::of([Pass::new(CountDown { max_size })]);
    let both = session.optimize(&with_max_size(20)).unwrap();
    session.take_log();

    let one = session.optimize(&with_max_size(7)).unwrap();
    assert_eq!([both, one].map(|text| text.matches(".left = phi").count()), [2, 1]);
    let ran = session.take_log().executed;
    assert_eq!((ran.of("run_pass"), ran.of("loop_size"), ran.of("trip_count")), (2, 0, 0));
}

#[test]
fn the_jit_runs_the_passes_and_follows_an_edit() {
    let mut jit = Jit::from_session(logged_session());
    jit.set_pipeline(own_passes::pipeline()).unwrap();
    let compiled = jit.function::<(i32, i32), i32>("hash").unwrap();
    for n in [0, 1, 10, 1000] {
        assert_eq!(compiled.call((77, n as i32)), Ok(hash(77, n, 7)));
    }
    let ran = jit.session().take_log().executed;
    assert_eq!((ran.of("rotations"), ran.of("loop_size")), (1, 2));

    jit.define(&HASH.replace("%product, 7", "%product, 9")).unwrap();
    assert_eq!(compiled.call((77, 10)), Ok(hash(77, 10, 9)));
    assert_eq!(jit.session().take_log().executed.of("loop_size"), 1);
}
