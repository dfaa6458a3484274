//! A trap says how the call had come there.

use chrec::jit::{Error, Jit, Trap, TrapKind};
use expect_test::expect;

use crate::{values, with_libc};

#[track_caller]
fn trap(jit: &mut Jit, name: &str, arguments: &[i128]) -> Trap {
    match jit.call(name, &values(arguments)) {
        Err(Error::Trap(trap)) => trap,
        other => panic!("@{name} gives {other:?}"),
    }
}

fn names(trap: &Trap) -> Vec<&str> {
    trap.backtrace.frames().iter().map(|frame| &*frame.function).collect()
}

/// `@get` holds a call that the front end has inlined already.
const WITH_LINES: &str = r#"
define internal i32 @get(ptr %p) !dbg !3 {
  %x = load i32, ptr %p, !dbg !10
  ret i32 %x
}
define i32 @sum(ptr %p, i32 %n) !dbg !4 {
  %x = call i32 @get(ptr %p), !dbg !12
  %y = add i32 %x, %n, !dbg !13
  ret i32 %y
}
define i32 @main(i64 %address) !dbg !5 {
  %p = inttoptr i64 %address to ptr
  %x = call i32 @sum(ptr %p, i32 1), !dbg !DILocation(line: 21, scope: !5)
  %y = add i32 %x, 1
  ret i32 %y
}
!1 = !DIFile(filename: "caf\C3\A9.c", directory: "/src")
!2 = distinct !DISubprogram(name: "peek", file: !DIFile(filename: "peek.h", directory: ""), line: 1)
!3 = distinct !DISubprogram(name: "get", scope: !1, file: !1, line: 4)
!4 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 10)
!5 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 20)
!6 = distinct !DILexicalBlock(scope: !4, file: !1, line: 11, column: 1)
!10 = !DILocation(line: 2, column: 10, scope: !2, inlinedAt: !11)
!11 = !DILocation(line: 5, column: 3, scope: !3)
!12 = !DILocation(line: 12, column: 7, scope: !6)
!13 = !DILocation(line: 13, column: 7, scope: !6)
"#;

#[test]
fn frames_have_names_and_lines_through_inlining() {
    let mut jit = Jit::new(WITH_LINES);
    let trap = trap(&mut jit, "main", &[0]);
    expect![[r#"
        bad address 0x0 (in @sum)
          0: @peek (inlined) at peek.h:2:10
          1: @get (inlined) at café.c:5:3
          2: @sum at café.c:12:7
          3: @main at café.c:21
    "#]]
    .assert_eq(&format!("{trap}\n{}", trap.backtrace));
}

#[test]
fn lines_follow_an_edit() {
    let mut jit = Jit::new(WITH_LINES);
    let line = |jit: &mut Jit| {
        trap(jit, "main", &[0]).backtrace.frames()[1].position.clone().unwrap().line
    };
    assert_eq!(line(&mut jit), 5);
    jit.define("!11 = !DILocation(line: 6, column: 3, scope: !3)").unwrap();
    assert_eq!(line(&mut jit), 6);
}

#[test]
fn the_walk_goes_through_native_code() {
    let mut jit = with_libc(
        "declare void @qsort(ptr, i64, i64, ptr)
         declare i64 @strlen(ptr)
         declare void @abort()
         declare void @host()
         declare void @missing()
         @numbers = global [3 x i64] [i64 3, i64 1, i64 2]
         @how = global i64 0
         @nothing = global ptr null
         define i32 @order(ptr %a, ptr %b) {
           %how = load i64, ptr @how
           %null = load ptr, ptr @nothing
           switch i64 %how, label %jump [ i64 0, label %read  i64 1, label %abort  i64 2, label %host  i64 3, label %missing ]
         read: %length = call i64 @strlen(ptr %null)  store i64 %length, ptr @how  ret i32 0
         abort: call void @abort()  ret i32 1
         host: call void @host()  ret i32 2
         missing: call void @missing()  ret i32 3
         jump: call void %null()  ret i32 4
         }
         define i32 @sort(i64 %how) {
           store i64 %how, ptr @how
           call void @qsort(ptr @numbers, i64 3, i64 8, ptr @order)
           ret i32 0
         }",
    );
    jit.register("host", || -> () { std::panic::resume_unwind(Box::new("no")) }).unwrap();
    for how in 0..5 {
        let trap = trap(&mut jit, "sort", &[how]);
        assert_eq!(names(&trap), ["@order", "@sort"], "{trap}");
    }
}

#[test]
fn an_overflow_shows_the_innermost_calls() {
    let mut jit = Jit::new(
        "@sink = global i64 0
         define i64 @down(i64 %n) { %x = call i64 @down(i64 %n)  store volatile i64 %x, ptr @sink  ret i64 %n }",
    );
    let trap = trap(&mut jit, "down", &[1]);
    assert_eq!(trap.kind, TrapKind::StackOverflow);
    assert_eq!(names(&trap), ["@down"; 64]);
}

#[test]
fn a_ruined_frame_ends_the_walk() {
    let mut jit = Jit::new(
        "declare ptr @llvm.frameaddress.p0(i32)
         define i32 @ruin(i64 %with, i32 %n) {
           %frame = call ptr @llvm.frameaddress.p0(i32 0)
           store volatile i64 %with, ptr %frame
           %x = udiv i32 1, %n
           ret i32 %x
         }
         define i32 @outer(i64 %with, i32 %n) { %x = call i32 @ruin(i64 %with, i32 %n)  %y = add i32 %x, 1  ret i32 %y }",
    );
    for with in [0, 8, 3, -8, 1 << 46] {
        assert_eq!(names(&trap(&mut jit, "outer", &[with, 0])), ["@ruin", "@outer"]);
    }
}
