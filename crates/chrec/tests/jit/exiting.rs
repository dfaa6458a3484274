//! All that would end a process ends only the call.

use std::sync::{Arc, Mutex};

use chrec::jit::{Jit, LinkError, TrapKind, Value};

use crate::{call, child_argument, in_own_process, run_child, trap, with_libc};

const DECLARATIONS: &str = r#"
@text = constant [5 x i8] c"text\00"
@format = constant [23 x i8] c"%d %d %d %d %d %d %.1f\00"
@soon = constant [4 x i64] [i64 0, i64 0, i64 0, i64 1000]
declare void @exit(i32)
declare void @_exit(i32)
declare void @_Exit(i32)
declare void @quick_exit(i32)
declare void @abort()
declare void @__assert_fail(ptr, ptr, i32, ptr)
declare void @__stack_chk_fail()
declare void @err(i32, ptr, ...)
declare void @errx(i32, ptr, ...)
declare void @verrx(i32, ptr, ptr)
declare void @error(i32, i32, ptr, ...)
declare void @error_at_line(i32, i32, ptr, i32, ptr, ...)
declare void @pthread_exit(ptr)
declare i64 @syscall(i64, ...)
declare i32 @raise(i32)
declare i32 @kill(i32, i32)
declare i32 @getpid()
declare i32 @alarm(i32)
declare i32 @setitimer(i32, ptr, ptr)
declare i32 @timer_create(i32, ptr, ptr)
declare i32 @timer_settime(ptr, i32, ptr, ptr)
declare i32 @sigblock(i32)
declare i32 @sigsetmask(i32)
declare i32 @sighold(i32)
declare i32 @sigignore(i32)
declare ptr @sigset(i32, i64)
declare i32 @pause()
declare i32 @execv(ptr, ptr)
declare i32 @atexit(ptr)
declare i32 @at_quick_exit(ptr)
declare void @note(i32)
"#;

const EXIT_GROUP: u32 = if cfg!(target_arch = "x86_64") { 231 } else { 94 };
const NUMBERS: &str = "ptr @format, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, double 7.5";

fn ending(body: &str) -> TrapKind {
    trap(
        &mut with_libc(&format!("{DECLARATIONS} define void @f() {{ {body}  ret void }}")),
        "f",
        &[],
    )
}

#[test]
fn nothing_ends_the_host() {
    use TrapKind::*;
    in_own_process(|| {
        for (body, expected) in [
            ("call void @exit(i32 1)", Exited(1)),
            ("call void @_exit(i32 2)", ExitedAtOnce(2)),
            ("call void @_Exit(i32 3)", ExitedAtOnce(3)),
            ("call void @quick_exit(i32 4)", ExitedAtOnce(4)),
            (&format!("call i64 (i64, ...) @syscall(i64 {EXIT_GROUP}, i32 5)"), ExitedAtOnce(5)),
            ("call void (i32, ptr, ...) @err(i32 6, ptr null)", Exited(6)),
            ("call void @verrx(i32 7, ptr null, ptr @soon)", Exited(7)),
            ("call void @pthread_exit(ptr null)", Exited(0)),
            ("call void @abort()", Aborted),
            ("call void @__stack_chk_fail()", Aborted),
            ("call void @__assert_fail(ptr @text, ptr @text, i32 1, ptr @text)", Aborted),
            ("call i32 @raise(i32 6)", Aborted),
            ("call i32 @raise(i32 11)", Signalled(11)),
            ("%own = call i32 @getpid()  call i32 @kill(i32 %own, i32 15)", Signalled(15)),
            (
"%p = alloca ptr  call i32 @timer_create(i32 1, ptr null, ptr %p)  %timer = load ptr, ptr %p
                 call i32 @timer_settime(ptr %timer, i32 0, ptr @soon, ptr null)  call i32 @pause()", Signalled(14)),
("call i32 @setitimer(i32 1, ptr @soon, ptr null)  br label %l  l: br label %l  end:", Signalled(26)),
("call i32 @setitimer(i32 2, ptr @soon, ptr null)  br label %l  l: br label %l  end:", Signalled(27)),
("call i32 @alarm(i32 1)  call i32 @pause()", Signalled(14)),
            ("call i32 @execv(ptr @text, ptr null)", Unavailable(LinkError::WouldReplaceHost)),
            (
                "%p = alloca ptr  store volatile ptr @exit, ptr %p  %f = load volatile ptr, ptr %p  call void %f(i32 8)",
                Exited(8),
            ),
        ] {
            assert_eq!(ending(body), expected, "{body}");
        }
    });
}

#[test]
fn the_functions_that_complain_and_exit_print_all_their_arguments() {
    if child_argument().is_some() {
        let quiet = format!("call void (i32, i32, ptr, ...) @error(i32 0, i32 0, {NUMBERS})");
        for body in [
            format!("{quiet}  call void (i32, ptr, ...) @errx(i32 9, {NUMBERS})"),
            format!("call void (i32, i32, ptr, ...) @error(i32 9, i32 0, {NUMBERS})"),
            format!(
                "call void (i32, i32, ptr, i32, ptr, ...) @error_at_line(i32 9, i32 0, ptr @text, i32 3, {NUMBERS})"
            ),
        ] {
            assert_eq!(ending(&body), TrapKind::Exited(9));
        }
        return;
    }
    let output = run_child("");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && errors.contains(":text:3: 1"), "{output:?}");
    assert_eq!(errors.matches(": 1 2 3 4 5 6 7.5\n").count(), 4, "{errors}");
}

/// `@register` adds handlers that note 1 and 2, and a quick one that notes 3.
fn with_handlers() -> (Jit, impl Fn() -> Vec<i32>) {
    let mut jit = with_libc(&format!(
        "{DECLARATIONS}
        define void @one() {{ call void @note(i32 1)  ret void }}
        define void @two() {{ call void @note(i32 2)  ret void }}
        define void @three() {{ call void @note(i32 3)  ret void }}
        define i32 @register() {{
          call i32 @atexit(ptr @one)  call i32 @atexit(ptr @two)  call i32 @at_quick_exit(ptr @three)
          ret i32 0 }}
        define void @leave() {{ call void @exit(i32 0)  ret void }}
        define void @hurry() {{ call void @quick_exit(i32 0)  ret void }}
        define void @give_up() {{ call void @abort()  ret void }}
        define void @crash() {{ store volatile i8 0, ptr inttoptr (i64 8 to ptr)  ret void }}
        define void @register_and_crash() {{ call i32 @register()  call void @crash()  ret void }}"
    ));
    let notes = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&notes);
    jit.register("note", move |number: i32| sink.lock().unwrap().push(number)).unwrap();
    (jit, move || std::mem::take(&mut *notes.lock().unwrap()))
}

#[test]
fn handlers_run_once_and_only_for_their_own_kind_of_end() {
    let (mut jit, notes) = with_handlers();
    for (ending, at_end, left_waiting) in [
        ("leave", &[2, 1][..], &[][..]),
        ("hurry", &[3], &[]),
        ("give_up", &[], &[]),
        ("crash", &[], &[2, 1]),
    ] {
        call(&mut jit, "register", &[]);
        trap(&mut jit, ending, &[]);
        assert_eq!(notes(), at_end, "@{ending}");
        jit.run_exit_handlers().unwrap();
        assert_eq!(notes(), left_waiting, "@{ending}");
    }
}

#[test]
fn a_program_that_has_crashed_leaves_no_handlers_to_the_next() {
    let (mut jit, notes) = with_handlers();
    assert!(jit.run_main("register_and_crash", &[]).is_err());
    assert_eq!(jit.run_main("register", &[]), Ok(0));
    assert_eq!(notes(), [2, 1]);
}

#[test]
fn handlers_go_with_their_jit() {
    in_own_process(|| {
        let (mut jit, notes) = with_handlers();
        call(&mut jit, "register", &[]);
        drop(jit);
        // It takes the freed code's place, where the host's `exit` would find it.
        let (mut next, _) = with_handlers();
        assert_eq!(trap(&mut next, "give_up", &[]), TrapKind::Aborted);
        assert_eq!(notes(), []);
    });
}

#[test]
fn exit_flushes_every_stream() {
    let path = format!("{}/exit-flushes-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let mut jit = with_libc(&format!(
        r#"{DECLARATIONS}
        @mode = constant [2 x i8] c"w\00"
        declare ptr @fopen(ptr, ptr)
        declare i32 @fputs(ptr, ptr)
        define void @f(ptr %path) {{
          %file = call ptr @fopen(ptr %path, ptr @mode)  call i32 @fputs(ptr @text, ptr %file)
          call void @exit(i32 0)  ret void }}"#
    ));
    assert!(jit.call("f", &[Value::Text(path.clone())]).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "text");
    std::fs::remove_file(path).unwrap();
}

#[test]
fn a_signal_handler_may_exit_while_no_call_runs() {
    in_own_process(|| {
        let mut jit = with_libc(&format!(
            "{DECLARATIONS}
            declare ptr @signal(i32, ptr)
            declare i32 @ualarm(i32, i32)
            define void @handler(i32 %signal) {{ call void @exit(i32 %signal)  ret void }}
            define void @arm() {{ call ptr @signal(i32 14, ptr @handler)  call i32 @ualarm(i32 100000, i32 0)  ret void }}"
        ));
        // On a slow machine the signal comes before the call has returned.
        let mut found = jit.function::<(), ()>("arm").unwrap().call(()).err();
        crate::wait_until(|| {
            found = found.take().or(jit.take_thread_trap());
            found.is_some()
        });
        assert_eq!(found.unwrap().kind, TrapKind::Exited(14));
    });
}

#[test]
fn a_jump_over_a_host_function_ends_the_inner_call() {
    let mut jit = with_libc(
        "@buffer = global [32 x i64] zeroinitializer, align 16
         declare i32 @_setjmp(ptr) returns_twice
         declare void @longjmp(ptr, i32)
         declare void @host()
         define void @jump() { call void @longjmp(ptr @buffer, i32 7)  unreachable }
         define i32 @f(i1 %is_nested) {
           %x = call i32 @_setjmp(ptr @buffer)  %is_first = icmp eq i32 %x, 0
           br i1 %is_first, label %first, label %done
         first: br i1 %is_nested, label %nested, label %plain
         nested: call void @host()  br label %done
         plain: call void @jump()  br label %done
         done: ret i32 %x }",
    );
    let (jump, seen) = (jit.function::<(), ()>("jump").unwrap(), Arc::new(Mutex::new(None)));
    let inside = Arc::clone(&seen);
    jit.register("host", move || *inside.lock().unwrap() = jump.call(()).err()).unwrap();
    assert_eq!([0, 1].map(|is_nested| call(&mut jit, "f", &[is_nested])), [7, 0]);
    let kind = seen.lock().unwrap().take().unwrap().kind;
    assert_eq!(kind, TrapKind::Unavailable(LinkError::WouldJumpOverHost));
}

#[test]
fn the_older_ways_to_block_a_signal_keep_the_traps_and_the_hosts_mask() {
    in_own_process(|| {
        let mask = || {
            let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
            status.lines().find(|line| line.starts_with("SigBlk")).unwrap().to_owned()
        };
        let before = mask();
        for block in [
            "call i32 @sigblock(i32 -1)",
            "call i32 @sigsetmask(i32 -1)",
            "call i32 @sighold(i32 11)  call i32 @sighold(i32 15)",
            "call ptr @sigset(i32 11, i64 2)  call ptr @sigset(i32 15, i64 2)",
            "call ptr @sigset(i32 11, i64 0)",
            "call i32 @sigignore(i32 11)",
        ] {
            assert_eq!(
                ending(&format!("{block}  load volatile i8, ptr null")),
                TrapKind::BadAddress(0)
            );
            assert_eq!(mask(), before, "{block}");
        }
    });
}

#[test]
fn an_exit_inside_pthread_once_leaves_no_cleanup_behind() {
    // `longjmp` goes through the thread's list of clean-ups, which by then lies under `%junk`.
    let text = "
        @once = global i32 0
        @buffer = global [64 x i64] zeroinitializer
        declare i32 @pthread_once(ptr, ptr)
        declare void @exit(i32)
        declare i32 @_setjmp(ptr) returns_twice
        declare void @longjmp(ptr, i32)
        define void @leave() { call void @exit(i32 3)  unreachable }
        define void @initialize() {
          %depth = alloca [20000 x i8]
          store volatile i8 0, ptr %depth
          call i32 @pthread_once(ptr @once, ptr @leave)
          ret void
        }
        define void @overwrite() noinline {
          %junk = alloca [60000 x i8]
          call void @llvm.memset.p0.i64(ptr %junk, i8 65, i64 60000, i1 true)
          call void @longjmp(ptr @buffer, i32 7)
          unreachable
        }
        define i32 @jump() {
          %value = call i32 @_setjmp(ptr @buffer) returns_twice
          %is_first = icmp eq i32 %value, 0
          br i1 %is_first, label %first, label %again
        first:
          call void @overwrite()
          unreachable
        again:
          ret i32 %value
        }";
    let mut jit = with_libc(text);
    assert_eq!(trap(&mut jit, "initialize", &[]), TrapKind::Exited(3));
    assert_eq!(call(&mut jit, "jump", &[]), 7);
}
