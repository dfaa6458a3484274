//! The threads that a program starts count as calls.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Barrier};

use chrec::jit::{Error, Jit, TrapKind, Value};

use crate::{call, trap, wait_until, with_libc};

const THREADS: &str = "
@thread = global i64 0
@rounds = global i64 0
@mutex = global [40 x i8] zeroinitializer
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
declare i32 @pthread_cancel(i64)
declare i32 @pthread_mutex_lock(ptr)
declare i32 @usleep(i32)
declare void @exit(i32)
declare void @host()

define i32 @start(ptr %function, ptr %argument) {
  %error = call i32 @pthread_create(ptr @thread, ptr null, ptr %function, ptr %argument)
  ret i32 %error
}
define i32 @join() { %id = load i64, ptr @thread  %error = call i32 @pthread_join(i64 %id, ptr null)  ret i32 %error }
define i32 @cancel() { %id = load i64, ptr @thread  %error = call i32 @pthread_cancel(i64 %id)  ret i32 %error }
define void @run(ptr %function) { call i32 @start(ptr %function, ptr null)  call i32 @join()  ret void }
define void @run_and_deadlock(ptr %function) {
  call i32 @start(ptr %function, ptr null)
  call i32 @pthread_mutex_lock(ptr @mutex)
  call i32 @pthread_mutex_lock(ptr @mutex)
  ret void
}

define void @call_host() { call void @host()  call i32 @usleep(i32 1)  ret void }
define void @crash() { store volatile i8 0, ptr inttoptr (i64 8 to ptr)  ret void }
define void @recurse() { call void @recurse()  ret void }
define void @leave() { call void @exit(i32 3)  ret void }
define void @count(ptr %counter) {
  br label %loop
loop:
  atomicrmw add ptr %counter, i64 1 monotonic
  br label %loop
}
define void @count_rounds() { br label %loop  loop: store volatile i64 1, ptr @rounds  call i32 @usleep(i32 100)  br label %loop }
define i32 @main() { call i32 @start(ptr @count, ptr @rounds)  ret i32 5 }
define void @lend_frame_and_crash() {
  %counter = alloca [4096 x i64]
  %middle = getelementptr i64, ptr %counter, i64 4000
  store volatile i64 0, ptr %middle
  call i32 @start(ptr @count, ptr %middle)
  br label %wait
wait:
  %seen = load volatile i64, ptr %middle
  %has_started = icmp ne i64 %seen, 0
  br i1 %has_started, label %end, label %wait
end:
  call void @crash()
  ret void
}
";

fn start(jit: &mut Jit, function: &str) {
    let address = jit.address(function).unwrap() as i128;
    assert_eq!(call(jit, "start", &[address, 0]), 0);
}

struct SetOnDrop(Arc<AtomicBool>);

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

/// Registers a `@host` that meets the caller twice, and gives whether it has been dropped.
fn waiting_host(jit: &mut Jit) -> (Arc<Barrier>, Arc<AtomicBool>) {
    let (barrier, is_dropped) = (Arc::new(Barrier::new(2)), Arc::new(AtomicBool::new(false)));
    let (inside, guard) = (Arc::clone(&barrier), SetOnDrop(Arc::clone(&is_dropped)));
    let host = move || {
        inside.wait();
        // It is a point at which a thread could be cancelled.
        std::thread::sleep(std::time::Duration::from_millis(20));
        inside.wait();
        assert!(!{ &guard }.0.load(SeqCst));
    };
    jit.register("host", host).unwrap();
    (barrier, is_dropped)
}

#[test]
fn a_closure_outlives_its_replacement_and_its_jit_while_a_thread_is_in_it() {
    let replace: fn(Jit) -> Option<Jit> = |mut jit| jit.register("host", || {}).ok().and(Some(jit));
    for discard in [replace, |_| None] {
        let mut jit = with_libc(THREADS);
        let (barrier, is_dropped) = waiting_host(&mut jit);
        start(&mut jit, "call_host");
        barrier.wait();
        let _kept = discard(jit);
        assert!(!is_dropped.load(SeqCst));
        barrier.wait();
        wait_until(|| is_dropped.load(SeqCst));
    }
}

#[test]
fn a_thread_is_cancelled_only_after_the_host_function_has_returned() {
    let mut jit = with_libc(THREADS);
    let (barrier, is_dropped) = waiting_host(&mut jit);
    start(&mut jit, "call_host");
    barrier.wait();
    assert_eq!(call(&mut jit, "cancel", &[]), 0);
    barrier.wait();
    assert_eq!(call(&mut jit, "join", &[]), 0);
    assert!(!jit.interrupter().interrupt());
    drop(jit);
    assert!(is_dropped.load(SeqCst));
}

#[test]
fn a_thread_keeps_its_code_when_a_global_moves() {
    let mut jit = with_libc(THREADS);
    start(&mut jit, "count_rounds");
    wait_until(|| jit.read("rounds", 1).unwrap() == [1]);
    let size = jit.code_size();
    jit.define("@rounds = global [8 x i64] zeroinitializer").unwrap();
    assert!(jit.code_size() > size);
    assert!(jit.interrupter().interrupt());
    assert_eq!(call(&mut jit, "join", &[]), 0);
    assert!(jit.take_thread_trap().is_none());
}

#[test]
fn a_trap_on_a_thread_ends_the_call_that_waits_for_it() {
    for waiter in ["run", "run_and_deadlock"] {
        for (function, expected) in [
            ("crash", TrapKind::BadAddress(8)),
            ("recurse", TrapKind::StackOverflow),
            ("leave", TrapKind::Exited(3)),
            ("call_host", TrapKind::HostPanic("on purpose".to_owned())),
        ] {
            let mut jit = with_libc(THREADS);
            jit.register::<(), ()>("host", || std::panic::resume_unwind(Box::new("on purpose")))
                .unwrap();
            let address = jit.address(function).unwrap() as i128;
            assert_eq!(trap(&mut jit, waiter, &[address]), expected);
            assert!(jit.take_thread_trap().is_none());
        }
    }
}

#[test]
fn a_thread_that_the_cpp_library_starts_counts_as_a_call() {
    const START: &str =
        "@_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE";
    for (function, expected) in [("host", None), ("crash", Some(TrapKind::BadAddress(8)))] {
        let mut jit = with_libc(&format!(
            "{THREADS}
             declare void {START}(ptr, ptr, ptr)
             @vtable = constant [3 x ptr] [ptr null, ptr @delete, ptr @{function}]
             @state = global ptr @vtable
             @owner = global ptr @state
             define void @delete() {{ store i64 1, ptr @rounds  ret void }}
             define i1 @run_state() {{
               call void {START}(ptr @thread, ptr @owner, ptr null)
               call i32 @join()
               %left = load ptr, ptr @owner
               %is_taken = icmp eq ptr %left, null
               ret i1 %is_taken
             }}"
        ));
        jit.register("host", || ()).unwrap();
        match expected {
            Some(kind) => assert_eq!(trap(&mut jit, "run_state", &[]), kind),
            None => {
                assert_ne!(call(&mut jit, "run_state", &[]), 0);
                assert_eq!(jit.read("rounds", 1).unwrap(), [1]);
            }
        }
    }
}

#[test]
fn a_thread_cannot_join_the_host() {
    const EINVAL: u8 = 22;
    const THRD_ERROR: u8 = 2;
    for (current, join, exit, error) in [
        ("pthread_self", "pthread_join", "pthread_exit(ptr null)", EINVAL),
        ("thrd_current", "thrd_join", "thrd_exit(i32 0)", THRD_ERROR),
    ] {
        let mut jit = with_libc(&format!(
            "{THREADS}
             declare i64 @{current}()
             declare i32 @thrd_join(i64, ptr)
             declare void @pthread_exit(ptr)
             declare void @thrd_exit(i32)
             define void @join_host(i64 %host) {{
               %error = call i32 @{join}(i64 %host, ptr null)
               store i32 %error, ptr @rounds
               ret void
             }}
             define void @hand_over() {{
               %host = call i64 @{current}()
               %argument = inttoptr i64 %host to ptr
               call i32 @start(ptr @join_host, ptr %argument)
               call void @{exit}
               unreachable
             }}"
        ));
        assert_eq!(trap(&mut jit, "hand_over", &[]), TrapKind::Exited(0), "{join}");
        assert_eq!(jit.read("rounds", 1).unwrap(), [error], "{join}");
    }
}

#[test]
fn a_trap_between_calls_is_kept_for_the_host() {
    let (mut jit, barrier) = (with_libc(THREADS), Arc::new(Barrier::new(2)));
    let inside = Arc::clone(&barrier);
    jit.register("host", move || _ = inside.wait()).unwrap();
    jit.define("define void @crash_later() { call void @host()  call void @crash()  ret void }")
        .unwrap();
    start(&mut jit, "crash_later");
    barrier.wait();
    let mut found = None;
    wait_until(|| {
        found = jit.take_thread_trap();
        found.is_some()
    });
    assert_eq!(found.unwrap().to_string(), "bad address 0x8 (in @crash)");
}

#[test]
fn threads_end_with_the_program() {
    let mut jit = with_libc(THREADS);
    assert_eq!(jit.run_main("main", &[]), Ok(5));
    let rounds = jit.read("rounds", 8).unwrap();
    assert_eq!(call(&mut jit, "join", &[]), 0);
    assert_eq!(jit.read("rounds", 8).unwrap(), rounds);
}

#[test]
fn no_thread_writes_to_the_frames_of_a_call_that_has_trapped() {
    #[inline(never)]
    fn is_stack_left_alone() -> bool {
        let zeros = std::hint::black_box([0_u64; 8192]);
        std::thread::yield_now();
        std::hint::black_box(&zeros).iter().all(|&word| word == 0)
    }
    let mut jit = with_libc(THREADS);
    for _ in 0..50 {
        assert!(matches!(jit.call("lend_frame_and_crash", &[]), Err(Error::Trap(_))));
        assert!(is_stack_left_alone());
        assert_eq!(jit.call("join", &[]), Ok(Value::Int(0)));
    }
}
