//! The cost of crossing between Rust and compiled code.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use chrec::jit::Jit;

const TURNS: usize = 30;
const CALLS: i64 = 1_000_000;

const MODULE: &str = "
declare i64 @host(i64)
declare i64 @labs(i64)
define i64 @next(i64 %x) { %y = add i64 %x, 1  ret i64 %y }
";

/// A function that calls `callee` so many times.
fn repeating(callee: &str) -> String {
    format!(
        "define i64 @repeat_{callee}(i64 %n) {{\nentry:\n  br label %loop\nloop:\n  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]\n  \
        %x = call i64 @{callee}(i64 %i)\n  %i.next = add i64 %i, 1\n  %more = icmp slt i64 %i.next, %n\n  \
        br i1 %more, label %loop, label %exit\nexit:\n  ret i64 %x\n}}\n"
    )
}

/// Nanoseconds for one of the [`CALLS`] that `work` makes.
fn time(work: impl FnOnce() -> Result<i64>) -> Result<f64> {
    let start = Instant::now();
    black_box(work()?);
    Ok(start.elapsed().as_secs_f64() * 1e9 / CALLS as f64)
}

pub fn calls() -> Result<()> {
    let mut jit = Jit::new(&[MODULE, &repeating("host"), &repeating("labs")].concat());
    jit.enable_libc()?;
    jit.register("host", |x: i64| x + 1)?;
    let next = jit.function::<(i64,), i64>("next")?;
    let repeat_host = jit.function::<(i64,), i64>("repeat_host")?;
    let repeat_labs = jit.function::<(i64,), i64>("repeat_labs")?;
    let pointer: fn(i64) -> i64 = black_box(|x| x + 1);
    let through_handle = || time(|| Ok((0..CALLS).try_fold(0, |x, _| next.call((x,)))?));

    let mut best = [f64::INFINITY; 5];
    for _ in 0..TURNS {
        let on_two_threads = std::thread::scope(|scope| {
            let other = scope.spawn(through_handle);
            let own = through_handle()?;
            anyhow::Ok(
                own.max(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?),
            )
        })?;
        let times = [
            time(|| Ok((0..CALLS).fold(0, |x, _| pointer(x))))?,
            through_handle()?,
            on_two_threads,
            time(|| Ok(repeat_host.call((CALLS,))?))?,
            time(|| Ok(repeat_labs.call((CALLS,))?))?,
        ];
        for (best, time) in best.iter_mut().zip(times) {
            *best = best.min(time);
        }
    }
    let labels = [
        "Rust through a pointer",
        "a handle",
        "a handle, on two threads at once",
        "back into a closure",
        "into C's library",
    ];
    for (label, time) in labels.into_iter().zip(best) {
        println!("{label:33} {time:5.1} ns, {:4.1} times", time / best[0]);
    }
    let [rust, handle, _, closure, _] = best;
    ensure!(
        handle <= 12.0 * rust && closure <= 4.0 * rust,
        "the targets are 12 times for a handle, and 4 for a closure"
    );
    Ok(())
}
