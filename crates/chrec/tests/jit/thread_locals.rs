//! Thread-local variables among the host's threads, and through edits.

use std::sync::Barrier;

use chrec::jit::Jit;

use crate::{call, in_own_process, with_libc};

const COUNTER: &str = "
    @count = thread_local global i64 10
    define i64 @next() {
      %p = call ptr @llvm.threadlocal.address.p0(ptr @count)
      %old = load i64, ptr %p  %new = add i64 %old, 1  store i64 %new, ptr %p  ret i64 %new }";

#[test]
fn each_thread_and_each_jit_has_its_own() {
    // The later JITs take over the places of the earlier ones in this thread's table.
    for _ in 0..3 {
        let mut jit = Jit::new(COUNTER);
        let next = jit.function::<(), i64>("next").unwrap();
        assert_eq!([next.call(()), next.call(())], [Ok(11), Ok(12)]);
        let other = next.clone();
        assert_eq!(std::thread::spawn(move || other.call(())).join().unwrap(), Ok(11));
        jit.write("count", &[40]).unwrap();
        drop(jit);
        assert_eq!(next.call(()), Ok(41));
    }
}

#[test]
fn an_edit_of_the_variable_starts_every_copy_again() {
    let (mut jit, barrier) = (Jit::new(COUNTER), Barrier::new(2));
    let next = jit.function::<(), i64>("next").unwrap();
    let edits = [
        ("define void @unrelated() { ret void }", 12),
        ("@count = thread_local global i64 20", 21),
        (
            "@count = thread_local global { i64, [99 x i64] } { i64 30, [99 x i64] zeroinitializer }",
            31,
        ),
        ("@count = global i64 40", 41),
    ];
    let seen = std::thread::scope(|scope| {
        let other = scope.spawn(|| {
            next.call(()).unwrap();
            edits.map(|_| (barrier.wait(), barrier.wait(), next.call(()).unwrap()).2)
        });
        for (edit, _) in edits {
            barrier.wait();
            jit.define(edit).unwrap();
            barrier.wait();
        }
        other.join().unwrap()
    });
    assert_eq!(seen, edits.map(|edit| edit.1));
}

#[test]
fn a_copy_goes_with_its_thread() {
    in_own_process(|| {
        let mut jit = Jit::new(
            "@own = thread_local global [5000 x i8] zeroinitializer  define ptr @f() { ret ptr @own }",
        );
        let f = jit.function::<(), *const u8>("f").unwrap();
        let on_new_thread = || {
            let f = f.clone();
            std::thread::spawn(move || f.call(()).unwrap() as usize).join().unwrap()
        };
        assert_eq!(on_new_thread(), on_new_thread());
        assert_eq!(jit.address("own").unwrap(), f.call(()).unwrap() as usize);
    });
}

#[test]
fn a_variable_of_a_library_is_the_threads_own() {
    let mut jit = with_libc(
        "@_ZSt15__once_callable = external thread_local global ptr
         define i64 @place() { ret i64 ptrtoint (ptr @_ZSt15__once_callable to i64) }",
    );
    let (own, place) = (call(&mut jit, "place", &[]), jit.function::<(), i64>("place").unwrap());
    let other = std::thread::spawn(move || place.call(())).join().unwrap().unwrap();
    assert!(own != 0 && other != 0 && own != other.into());
}
