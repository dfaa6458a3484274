//! The cost of replacing a function that is in use.

use std::fmt::Write;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use chrec::jit::{Jit, TrapKind};

use crate::bench::percentile;
use crate::process::{output, peak_megabytes};

const TURNS: usize = 7;
const EDITS_PER_TURN: usize = 100;
/// LLVM's time for one function is lost in its start-up, so it gets this many.
const LLVM_FUNCTIONS: u32 = 100;

/// A loop function of 100 instructions, whose constants depend on `version`.
fn function(name: usize, version: usize) -> String {
    let mut text = format!(
        "define i64 @f{name}(ptr %p, i32 %n) {{\nentry:\n  %any = icmp sgt i32 %n, 0\n  br i1 %any, label %loop, label %exit\nloop:\n  \
        %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]\n  %s0 = phi i64 [ 0, %entry ], [ %s13, %loop ]\n"
    );
    for step in 0..13 {
        let (next, factor) = (step + 1, 2 * (version * 13 + step) + 3);
        _ = writeln!(
            text,
            "  %j{step} = add nsw i32 %i, {step}\n  %k{step} = sext i32 %j{step} to i64\n  \
            %a{step} = getelementptr inbounds i64, ptr %p, i64 %k{step}\n  %v{step} = load i64, ptr %a{step}\n  \
            %m{step} = mul i64 %v{step}, {factor}\n  %x{step} = xor i64 %s{step}, %v{step}\n  %s{next} = add i64 %x{step}, %m{step}"
        );
    }
    text + "  %i.next = add nsw i32 %i, 1\n  %more = icmp slt i32 %i.next, %n\n  br i1 %more, label %loop, label %exit\nexit:\n  \
        %sum = phi i64 [ 0, %entry ], [ %s13, %loop ]\n  ret i64 %sum\n}\n"
}

fn llvm(functions: u32) -> Result<Duration> {
    let module: String = (0..functions as usize).map(|number| function(number, number)).collect();
    let start = Instant::now();
    let optimized = output("opt-22", &["-O2", "-S", "-mtriple=x86_64-linux-gnu"], &module)?;
    output("llc-22", &["-O2", "-filetype=obj", "-o", "/dev/null"], &optimized)?;
    Ok(start.elapsed())
}

pub fn latency() -> Result<()> {
    const SIZES: [usize; 2] = [1, 100_000];
    let filler = |number: usize| {
        format!("define i64 @f{number}(i64 %x) {{\n  %y = add i64 %x, {number}\n  ret i64 %y\n}}\n")
    };
    let mut jits =
        SIZES.map(|size| Jit::new(&(function(0, 0) + &(1..size).map(filler).collect::<String>())));
    let (mut ours, mut theirs, data) = ([vec![], vec![]], vec![], [1_i64; 16]);
    for turn in 0..TURNS {
        for (jit, times) in jits.iter_mut().zip(&mut ours) {
            let handle = jit.function::<(*const i64, i32), i64>("f0")?;
            for edit in 1..=EDITS_PER_TURN {
                let (text, start) = (function(0, turn * EDITS_PER_TURN + edit), Instant::now());
                jit.define(&text)?;
                handle.call((data.as_ptr(), 1))?;
                times.push(start.elapsed());
            }
        }
        theirs.push(llvm(LLVM_FUNCTIONS)?.saturating_sub(llvm(0)?) / LLVM_FUNCTIONS);
    }
    let (ours, theirs) = (ours.map(|times| percentile(times, 50)), percentile(theirs, 50));
    println!("opt-22 and llc-22 take {theirs:.0?} for the function, without their start-up");
    for (size, time) in SIZES.into_iter().zip(ours) {
        println!(
            "among {size:6} functions {time:8.0?}, {:.2} of that",
            time.div_duration_f64(theirs)
        );
    }
    ensure!(ours.iter().all(|&time| time * 4 <= theirs), "the target is a quarter");
    Ok(())
}

/// With `n` = 4, the loop adds up 0, 1, 2 and 3 times the version.
fn version(number: i64) -> String {
    format!(
        "define i64 @f(i64 %n) {{\nentry:\n  br label %loop\nloop:\n  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]\n  \
            %sum = phi i64 [ 0, %entry ], [ %sum.next, %loop ]\n  %term = mul i64 %i, {number}\n  %sum.next = add i64 %sum, %term\n  \
            %i.next = add i64 %i, 1\n  %more = icmp slt i64 %i.next, %n\n  br i1 %more, label %loop, label %exit\nexit:\n  ret i64 %sum.next\n}}\n"
    )
}

pub fn endurance(edits: i64) -> Result<()> {
    let mut jit = Jit::new(&version(0));
    let (handle, installed) = (jit.function::<(i64,), i64>("f")?, AtomicI64::new(0));
    let caller = || {
        for calls in 1_u64.. {
            let (before, answer) = (installed.load(SeqCst), handle.call((4,))?);
            let is_current =
                (before..=installed.load(SeqCst).saturating_add(1)).contains(&(answer / 6));
            if before >= edits {
                return Ok(calls);
            }
            ensure!(answer % 6 == 0 && is_current, "a call gave {answer} at version {before}");
        }
        Ok(u64::MAX)
    };
    let start = Instant::now();
    let calls = std::thread::scope(|scope| {
        let caller = scope.spawn(caller);
        let redefined = (1..=edits).try_for_each(|number| {
            jit.define(&version(number))?;
            installed.store(number, SeqCst);
            report(&jit, number, edits)
        });
        installed.store(i64::MAX, SeqCst);
        redefined.and(caller.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    println!("{calls} calls, all right, in {:.1?}", start.elapsed());
    Ok(())
}

/// The loop ends when an answer is no version's, or is older than the one before it.
pub fn endurance_in_one_call(edits: i64) -> Result<()> {
    let forever = "define void @forever() {\nentry:\n  br label %loop\nloop:\n  %last = phi i64 [ 0, %entry ], [ %answer, %loop ]\n  \
        %answer = call i64 @f(i64 4)\n  %rest = urem i64 %answer, 6\n  %is_whole = icmp eq i64 %rest, 0\n  \
        %is_current = icmp uge i64 %answer, %last\n  %is_right = and i1 %is_whole, %is_current\n  \
        br i1 %is_right, label %loop, label %exit\nexit:\n  ret void\n}\n";
    let mut jit = Jit::new(&(version(0) + forever));
    let forever = jit.function::<(), ()>("forever")?;
    let (caller, start) = (std::thread::spawn(move || forever.call(())), Instant::now());
    for number in 1..=edits {
        jit.define(&version(number))?;
        report(&jit, number, edits)?;
    }
    while !caller.is_finished() && !jit.interrupter().interrupt() {
        std::thread::yield_now();
    }
    let ending = caller.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    ensure!(
        matches!(&ending, Err(trap) if trap.kind == TrapKind::Interrupted),
        "the loop ended with {ending:?}"
    );
    println!("all answers were right, in {:.1?}", start.elapsed());
    Ok(())
}

fn report(jit: &Jit, done: i64, edits: i64) -> Result<()> {
    if done % (edits / 10).max(1) == 0 {
        println!(
            "{done:8} edits: peak {} MB, {} bytes of code",
            peak_megabytes()?,
            jit.code_size()
        );
    }
    Ok(())
}
