//! What crosses between Rust and compiled code, and how a host function's failure comes back.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use chrec::jit::{
    Builder, ByValue, Function, Jit, LinkError, Parameters, Prototype, TrapKind, Type,
};

use crate::{assert_mentions, call, trap, with_libc};

/// A JIT whose `@f` hands its arguments to `@host`, and returns what that gives.
fn relay<P: Parameters, R: ByValue>() -> (Jit, Function<P, R>) {
    let host = Prototype::of::<P, R>("host");
    let (mut builder, parameters) = Builder::define(&Prototype::of::<P, R>("f"));
    let result = builder.call_to(&host, &parameters);
    if *result.ty() != Type::Void {
        builder.return_value(result);
    }
    let mut jit = Jit::new("");
    jit.define_built([host.declaration().unwrap(), builder.try_finish().unwrap()]).unwrap();
    let function = jit.function("f").unwrap();
    (jit, function)
}

#[test]
fn a_c_pointer_is_a_host_function() {
    extern "C" fn scale(x: i32, factor: f64) -> f64 {
        f64::from(x) * factor
    }
    let (mut jit, f) = relay::<(i32, f64), f64>();
    jit.register("host", scale as extern "C" fn(_, _) -> _).unwrap();
    assert_eq!(f.call((3, 0.5)), Ok(1.5));
}

#[test]
fn slices_and_strings_cross_in_both_directions() {
    type Lent = (&'static str, &'static [u16], &'static mut [u64], &'static str);
    let (mut jit, f) = relay::<Lent, usize>();
    jit.register("host", |text: &str, numbers: &[u16], out: &mut [u64], last: &str| {
        out[1] = numbers.iter().copied().map(u64::from).sum();
        text.chars().count() * 10 + last.len()
    })
    .unwrap();
    for (numbers, sum) in [(vec![], 0), (vec![1, 2, 3], 6)] {
        let (text, mut out) = (String::from("größe"), [9; 2]);
        assert_eq!(f.call((&text, &numbers, &mut out, &text[..2])), Ok(52));
        assert_eq!(out, [9, sum]);
    }
}

#[test]
fn what_is_no_slice_or_string_is_an_error() {
    let (mut jit, f) = relay::<(*const u8, usize), usize>();
    jit.register("host", |text: &str| text.len()).unwrap();
    assert_eq!(f.call((std::ptr::null(), 0)), Ok(0));
    assert_mentions(f.call((std::ptr::null(), 1)), &["HostError", "no slice"]);
    assert_mentions(f.call((b"a".as_ptr(), usize::MAX)), &["HostError", "no slice"]);
    assert_mentions(f.call((b"\xFF".as_ptr(), 1)), &["HostError", "Utf8Error"]);
    jit.register("host", |words: &[u32]| words.len()).unwrap();
    assert_mentions(f.call(([0_u32; 2].as_ptr().cast::<u8>().wrapping_add(1), 1)), &["no slice"]);
}

#[test]
fn small_structs_cross_in_both_directions() {
    #[track_caller]
    fn check_swap<A, B>(a: A, b: B)
    where
        A: chrec::jit::Scalar + PartialEq + std::fmt::Debug,
        B: chrec::jit::Scalar + PartialEq + std::fmt::Debug,
    {
        let (mut jit, f) = relay::<((A, B),), (B, A)>();
        jit.register("host", |(a, b): (A, B)| (b, a)).unwrap();
        assert_eq!(f.call(((a, b),)), Ok((b, a)));
    }
    check_swap(-1_i8, u64::MAX - 1);
    check_swap(1.5_f32, -2.5_f64);
    check_swap(true, 0.25_f32);
    check_swap(0.5_f64, -7_i32);

    // These run out of registers in the middle of a struct.
    type Four = (i64, i8, f32, i64);
    let (mut jit, f) = relay::<(Four, Four, Four, Four), i64>();
    let (a, b) = ((1, 2, 3.0, 4), (5, -6, 7.0, 8));
    jit.register("host", move |w: Four, x: Four, y: Four, z: Four| {
        i64::from([w, x, y, z] == [a, b, b, a])
    })
    .unwrap();
    assert_eq!(f.call((a, b, b, a)), Ok(1));

    let refusal = jit.register("host", || (1, 2, 3)).unwrap_err();
    assert!(matches!(refusal.cause(), Some(LinkError::NotAScalar(_))));
}

#[test]
fn a_named_struct_fits_a_tuple() {
    let mut jit = Jit::new(
        r#"target datalayout = "e-i64:64"
           %Pair = type { i8, i64 }
           define %Pair @f() { ret %Pair { i8 1, i64 2 } }"#,
    );
    assert_eq!(jit.function::<(), (i8, i64)>("f").unwrap().call(()), Ok((1, 2)));
}

/// An error that counts its drops.
#[derive(Debug)]
struct Counted(Arc<AtomicUsize>);

impl std::fmt::Display for Counted {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("counted")
    }
}

impl std::error::Error for Counted {}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.fetch_add(1, SeqCst);
    }
}

/// `@fail` returns an error for 0, and panics for anything else. It gives the count of drops too.
fn failing(personality: &str) -> (Jit, Arc<AtomicUsize>) {
    let mut jit = with_libc(&format!(
        "@cleanups = global i8 0
         declare void @fail(i32)
         declare i64 @drops()
         declare i32 @__gxx_personality_v0(...)
         declare ptr @__cxa_begin_catch(ptr)
         declare void @__cxa_end_catch()
         define i32 @guard(i32 %how, i32 %divisor) personality ptr {personality} {{
           invoke void @fail(i32 %how) to label %fine unwind label %pad
         fine: ret i32 0
         pad:
           %e = landingpad {{ ptr, i32 }} cleanup
           %one = udiv i32 1, %divisor  %byte = trunc i32 %one to i8  store i8 %byte, ptr @cleanups
           resume {{ ptr, i32 }} %e }}
         define i64 @swallow() personality ptr {personality} {{
           invoke i32 @guard(i32 0, i32 1) to label %fine unwind label %pad
         fine: ret i64 -1
         pad:
           %e = landingpad {{ ptr, i32 }} catch ptr null
           %object = extractvalue {{ ptr, i32 }} %e, 0
           call ptr @__cxa_begin_catch(ptr %object)  call void @__cxa_end_catch()
           %drops = call i64 @drops()  ret i64 %drops }}"
    ));
    let drops = Arc::new(AtomicUsize::new(0));
    let (for_fail, for_drops) = (Arc::clone(&drops), Arc::clone(&drops));
    jit.register("fail", move |how: i32| match how {
        0 => Err::<(), _>(Counted(Arc::clone(&for_fail))),
        1 => std::panic::panic_any(Counted(Arc::clone(&for_fail))),
        _ => panic!("on purpose"),
    })
    .unwrap();
    jit.register("drops", move || for_drops.load(SeqCst)).unwrap();
    (jit, drops)
}

const PERSONALITIES: [&str; 2] = ["@chrec.personality", "@__gxx_personality_v0"];

#[test]
fn errors_and_panics_arrive_whole_after_the_cleanups() {
    for personality in PERSONALITIES {
        let (mut jit, drops) = failing(personality);
        let [error, payload, message] = [0, 1, 2].map(|how| {
            jit.write("cleanups", &[0]).unwrap();
            let kind = trap(&mut jit, "guard", &[how, 1]);
            assert_eq!(jit.read("cleanups", 1).unwrap(), [1]);
            kind
        });
        assert_eq!((drops.load(SeqCst), message), (0, TrapKind::HostPanic("on purpose".into())));
        let (TrapKind::HostError(error), TrapKind::HostPanicPayload(payload)) = (error, payload)
        else {
            panic!("the kinds are wrong");
        };
        assert!(error.into_inner().unwrap().is::<Counted>());
        assert!(payload.take().unwrap().is::<Counted>());
        assert_eq!(drops.load(SeqCst), 2);
    }
}

#[test]
fn an_error_is_freed_when_it_is_caught_or_its_cleanup_traps() {
    for personality in PERSONALITIES {
        let (mut jit, drops) = failing(personality);
        assert_eq!(call(&mut jit, "swallow", &[]), 1);
        assert_eq!(trap(&mut jit, "guard", &[0, 0]), TrapKind::DivisionByZero);
        assert_eq!(drops.load(SeqCst), 2);
    }
}

#[test]
fn built_handlers_nest_and_need_no_library() {
    let (fail, note) = (Prototype::of::<(), ()>("fail"), Prototype::of::<(i32,), ()>("note"));
    let (mut builder, []) = Builder::new("f", [], Type::Void);
    let noting = |number: i32, builder: &mut Builder| _ = builder.call_to(&note, &[number.into()]);
    let failing = |builder: &mut Builder| _ = builder.call_to(&fail, &[]);
    builder.on_unwind(
        |builder| {
            builder.try_catch(
                |builder| builder.on_unwind(failing, |builder| noting(1, builder)),
                |builder, exception| builder.discard(exception),
            );
            noting(2, builder);
            failing(builder);
            noting(-1, builder);
        },
        |builder| noting(3, builder),
    );
    let (mut jit, (sender, notes)) = (Jit::new(""), std::sync::mpsc::channel());
    let items = [fail.declaration(), note.declaration(), builder.try_finish()];
    jit.define_built(items.map(Result::unwrap)).unwrap();
    jit.register("note", move |number: i32| sender.send(number)).unwrap();
    jit.register("fail", || Err::<(), _>("no luck")).unwrap();
    assert_mentions(trap(&mut jit, "f", &[]), &["HostError", "no luck"]);
    assert_eq!(Vec::from_iter(notes.try_iter()), [1, 2, 3]);
}

#[test]
fn a_host_function_asks_for_a_handle_and_passes_its_trap_on() {
    let (mut jit, f) = relay::<(i32,), i32>();
    jit.define("define i32 @share(i32 %n) { %x = udiv i32 12, %n  ret i32 %x }").unwrap();
    let jit = jit.into_shared();
    let own = jit.clone();
    let lazy = move |n: i32| own.function::<(i32,), i32>("share").unwrap().call((n,));
    jit.lock().register("host", lazy).unwrap();
    std::thread::scope(|scope| {
        for n in 1..5 {
            let f = &f;
            scope.spawn(move || assert_eq!(f.call((n,)), Ok(12 / n)));
        }
    });
    assert_mentions(f.call((0,)), &["HostError", "DivisionByZero"]);
}

#[test]
fn a_trap_in_a_handler_does_not_spoil_the_next() {
    let (mut jit, _) = failing("@__gxx_personality_v0");
    jit.define(
        "define void @trap_in_handler() personality ptr @__gxx_personality_v0 {
           invoke void @fail(i32 0) to label %fine unwind label %pad
         fine: ret void
         pad:
           %e = landingpad { ptr, i32 } catch ptr null
           %object = extractvalue { ptr, i32 } %e, 0
           call ptr @__cxa_begin_catch(ptr %object)
           unreachable }",
    )
    .unwrap();
    assert_eq!(trap(&mut jit, "trap_in_handler", &[]), TrapKind::Unreachable);
    assert_eq!(call(&mut jit, "swallow", &[]), 2);
}

#[test]
fn a_call_does_not_end_while_a_thread_has_lent_its_slice() {
    let mut jit = with_libc(
        "declare i32 @pthread_create(ptr, ptr, ptr, ptr)
         declare void @hold(ptr, i64)
         declare i1 @is_holding()
         define ptr @worker(ptr %bytes) { call void @hold(ptr %bytes, i64 1)  ret ptr null }
         define void @f(ptr %bytes, i64 %length) {
           %thread = alloca i64
           call i32 @pthread_create(ptr %thread, ptr null, ptr @worker, ptr %bytes)
           br label %wait
         wait: %yes = call i1 @is_holding()  br i1 %yes, label %crash, label %wait
         crash: unreachable }",
    );
    let stage = Arc::new(AtomicUsize::new(0));
    let (for_hold, for_ask) = (Arc::clone(&stage), Arc::clone(&stage));
    jit.register("hold", move |bytes: &[u8]| {
        for_hold.store(1, SeqCst);
        std::thread::sleep(std::time::Duration::from_millis(100));
        for_hold.store(bytes[0].into(), SeqCst);
    })
    .unwrap();
    jit.register("is_holding", move || for_ask.load(SeqCst) != 0).unwrap();
    let trap = jit.function::<(&[u8],), ()>("f").unwrap().call((&[7],)).unwrap_err();
    assert_eq!((trap.kind, stage.load(SeqCst)), (TrapKind::Unreachable, 7));
}
