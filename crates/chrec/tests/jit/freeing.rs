//! What is freed, and what has to stay because something may still use it.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};

use chrec::jit::{Jit, TrapKind, Value};

use crate::{call, in_own_process, wait_until, with_libc};

/// Gives the memory that has been freed to another program.
fn reuse_freed_memory() -> Jit {
    let mut jit =
        Jit::new(r#"@other = global [12 x i8] c"GREET=other\00"  define i32 @f() { ret i32 99 }"#);
    jit.read("other", 1).unwrap();
    jit.address("f").unwrap();
    jit
}

#[test]
fn strings_that_c_keeps_outlive_the_jit() {
    in_own_process(|| {
        let mut jit = with_libc(
            r#"@entry = global [12 x i8] c"GREET=hello\00"
            declare i32 @putenv(ptr)
            define void @f(ptr %text) { call i32 @putenv(ptr @entry)  call i32 @putenv(ptr %text)  ret void }"#,
        );
        jit.call("f", &[Value::Text("PLACE=world".into())]).unwrap();
        drop(jit);
        let _others = [reuse_freed_memory(), reuse_freed_memory()];
        assert_eq!(["GREET", "PLACE"].map(|name| std::env::var(name).unwrap()), ["hello", "world"]);
    });
}

#[test]
fn what_main_lends_from_its_frame_outlives_its_thread() {
    in_own_process(|| {
        let mut jit = with_libc(
            r#"@entry = constant [12 x i8] c"GREET=hello\00"
            @stdout = external global ptr
            declare i32 @putenv(ptr)
            declare i32 @puts(ptr)
            declare void @setbuf(ptr, ptr)
            declare void @exit(i32)
            define void @main() {
              %entry = alloca [12 x i8]  %buffer = alloca [8192 x i8]
              call void @llvm.memcpy.p0.p0.i64(ptr %entry, ptr @entry, i64 12, i1 false)
              call i32 @putenv(ptr %entry)
              %stdout = load ptr, ptr @stdout  call void @setbuf(ptr %stdout, ptr %buffer)
              call void @exit(i32 0)  ret void }
            define i32 @print() { %count = call i32 @puts(ptr @entry)  ret i32 %count }"#,
        );
        // A stack of this size is unmapped when its thread ends.
        let thread = std::thread::Builder::new().stack_size(64 << 20);
        let run = move || (jit.run_main("main", &[]), jit);
        let (status, mut jit) = thread.spawn(run).unwrap().join().unwrap();
        assert_eq!((status, std::env::var("GREET")), (Ok(0), Ok("hello".to_owned())));
        assert_eq!(call(&mut jit, "print", &[]), 12);
    });
}

#[test]
fn a_signal_handler_outlives_its_redefinition_and_the_jit() {
    in_own_process(|| {
        let version = |number: i32| {
            format!("define void @work() {{ call void @note(i32 {number})  ret void }}")
        };
        let mut jit = with_libc(&format!(
            "declare ptr @signal(i32, ptr)
            declare void @note(i32)
            define void @handler(i32 %signal) {{ call void @work()  ret void }}
            define void @install() {{ call ptr @signal(i32 10, ptr @handler)  ret void }}
            define i32 @unrelated() {{ ret i32 0 }}
            {}",
            version(1)
        ));
        let noted = Arc::new(AtomicUsize::new(0));
        let sink = Arc::clone(&noted);
        jit.register("note", move |number: i32| sink.store(number as usize, SeqCst)).unwrap();
        jit.call("install", &[]).unwrap();
        call(&mut jit, "unrelated", &[]);

        let size = jit.code_size();
        jit.define("define i32 @unrelated() { ret i32 1 }").unwrap();
        assert!(jit.code_size() <= size + 16);
        jit.define(&version(2)).unwrap();
        assert!(jit.code_size() > size + 16);

        drop(jit);
        let _other = reuse_freed_memory();
        let mut raiser = with_libc(
            "declare i32 @raise(i32)  define i32 @f() { %r = call i32 @raise(i32 10)  ret i32 %r }",
        );
        assert_eq!(call(&mut raiser, "f", &[]), 0);
        assert_eq!(noted.load(SeqCst), 2);
    });
}

#[test]
fn a_jit_that_lends_nothing_to_c_frees_everything() {
    in_own_process(|| {
        let run = || {
            let mut jit = with_libc(
                "@g = global [100 x i8] zeroinitializer
                declare i64 @strlen(ptr)
                declare i32 @atexit(ptr)
                declare void @host()
                define void @f() { call i64 @strlen(ptr @g)  call i32 @atexit(ptr @f)  call void @host()  ret void }",
            );
            let token = Arc::new(());
            let held = Arc::clone(&token);
            jit.register("host", move || assert!(Arc::strong_count(&held) > 1)).unwrap();
            jit.call("f", &[]).unwrap();
            let addresses = ["g", "f"].map(|name| jit.address(name).unwrap());
            drop(jit);
            assert_eq!(Arc::strong_count(&token), 1);
            addresses
        };
        // Whatever stayed behind would push the addresses up for good. The stubs that are written
        // together take turns, and lie in two slabs.
        let runs: Vec<_> = (0..300).map(|_| run()).collect();
        let (first, last) = (runs[0], runs[299]);
        assert!(first[0] == last[0] && first[1].abs_diff(last[1]) < 2048, "{first:x?} {last:x?}");
    });
}

/// Each version has some 30 KB of code, and stores its number.
fn large_step(version: usize) -> String {
    let copy =
        "%v# = load volatile <256 x i64>, ptr @data  store volatile <256 x i64> %v#, ptr @data\n";
    let copies: String = (0..4).map(|number| copy.replace('#', &number.to_string())).collect();
    format!("define void @step() {{ {copies} store volatile i64 {version}, ptr @seen  ret void }}")
}

/// Replaces `@step` by 12 MB of code in all, while one call runs `body` in a loop.
fn assert_bounded(body: &str) {
    let mut jit = with_libc(&format!(
        "@data = global <256 x i64> zeroinitializer
        @seen = global i64 -1
        @failures = global i32 0
        declare i32 @usleep(i32)
        declare void @host()
        {}
        define void @sleep(i32 %time) {{
          %result = call i32 @usleep(i32 %time)
          atomicrmw sub ptr @failures, i32 %result monotonic
          ret void
        }}
        define void @forever() {{ br label %loop  loop: call void @step()  {body}  br label %loop }}",
        large_step(0)
    ));
    jit.set_pipeline("none".parse().unwrap()).unwrap();
    let (release, released) = mpsc::channel::<()>();
    let released = std::sync::Mutex::new(released);
    jit.register("host", move || _ = released.lock().unwrap().recv()).unwrap();
    let (forever, step_size) = (jit.function::<(), ()>("forever").unwrap(), jit.code_size());
    let caller = std::thread::spawn(move || forever.call(()));
    wait_until(|| jit.read("seen", 1).unwrap() == [0]);
    // The call's own function is replaced too, and has to stay.
    jit.define("define void @forever() { ret void }").unwrap();

    // Two texts take turns, so that each is compiled only once.
    let (versions, mut peak) = ([large_step(1), large_step(2)], 0);
    for edit in 0..(12 << 20) / step_size {
        jit.define(&versions[edit % 2]).unwrap();
        peak = peak.max(jit.code_size());
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    assert!(peak < 6 << 20, "{peak} bytes are held back");
    assert_eq!(jit.read("failures", 4).unwrap(), [0; 4], "a sleep was cut short");
    assert!(jit.interrupter().interrupt());
    drop(release);
    assert_eq!(caller.join().unwrap().unwrap_err().kind, TrapKind::Interrupted);
    assert!(jit.code_size() <= 2 * step_size);
}

#[test]
fn a_call_that_never_ends_holds_little_code_back() {
    assert_bounded("");
}

#[test]
fn a_call_that_sleeps_holds_little_code_back_and_is_not_woken() {
    assert_bounded("call void @sleep(i32 2000)");
    assert_bounded("call void @sleep(i32 1000000000)");
}

#[test]
fn a_call_that_stays_in_a_host_function_holds_little_code_back() {
    assert_bounded("call void @host()");
}

#[test]
fn code_stays_while_a_cleanup_runs_it_after_a_cancelled_sleep() {
    let waiting_step = |version: usize| {
        let wait = "{ store volatile i8 2, ptr @stage  br label %wait
            wait: %go = load volatile i1, ptr @go  br i1 %go, label %rest, label %wait
            rest:";
        large_step(version).replacen('{', wait, 1)
    };
    in_own_process(|| {
        let mut jit = with_libc(
            "@data = global <256 x i64> zeroinitializer
            @seen = global i64 0
            @stage = global i8 0
            @go = global i1 false
            @thread = global i64 0
            declare i32 @sleep(i32)
            declare i32 @pthread_create(ptr, ptr, ptr, ptr)
            declare i32 @pthread_cancel(i64)
            declare i32 @pthread_join(i64, ptr)
            define void @step() { ret void }
            define ptr @sleeper(ptr) personality ptr @chrec.personality {
              store volatile i8 1, ptr @stage
              invoke i32 @sleep(i32 1000) to label %woken unwind label %pad
            woken: ret ptr null
            pad: %e = landingpad { ptr, i32 } cleanup  call void @step()  resume { ptr, i32 } %e
            }
            define i32 @start() {
              %r = call i32 @pthread_create(ptr @thread, ptr null, ptr @sleeper, ptr null)  ret i32 %r }
            define i32 @cancel() {
              %t = load i64, ptr @thread  %r = call i32 @pthread_cancel(i64 %t)  ret i32 %r }
            define i32 @join() {
              %t = load i64, ptr @thread  %r = call i32 @pthread_join(i64 %t, ptr null)  ret i32 %r }",
        );
        jit.set_pipeline("none".parse().unwrap()).unwrap();
        call(&mut jit, "start", &[]);
        wait_until(|| jit.read("stage", 1).unwrap() == [1]);
        // The second of these is newer than the sleep, even if that began during the first.
        let versions = [waiting_step(1), waiting_step(2)];
        jit.define(&versions[1]).unwrap();
        jit.define(&versions[0]).unwrap();
        call(&mut jit, "cancel", &[]);
        wait_until(|| jit.read("stage", 1).unwrap() == [2]);

        let others = [waiting_step(2), waiting_step(3)];
        for edit in 0..40 {
            jit.define(&others[edit % 2]).unwrap();
        }
        jit.write("go", &[1]).unwrap();
        call(&mut jit, "join", &[]);
        assert_eq!(jit.read("seen", 1).unwrap(), [1]);
    });
}
