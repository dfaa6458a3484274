//! The kernels, compiled three ways and timed by one loop in one process.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use chrec::jit::{Function, Jit, Value};

use crate::bench::geometric_mean;
use crate::kernels::{folder, kernel_names, link, raw_modules};
use crate::process::output;

/// The least speeds after `default`, as multiples of that after `mem2reg` and of clang's.
const TARGETS: [f64; 2] = [1.7, 0.8];
const TURN: Duration = Duration::from_micros(300);
/// The size of each of a kernel's three arrays.
const BYTES: usize = 64 << 10;

/// Calls kernels as `test-data/kernels/driver.c` does.
const DRIVER: &str = r#"
@a = global [16720 x i32] zeroinitializer, align 64
@b = global [16720 x i32] zeroinitializer, align 64
@out = global [16720 x i32] zeroinitializer, align 64
declare ptr @dlopen(ptr, i32)
declare ptr @dlsym(ptr, ptr)

define ptr @find(ptr %path, ptr %name) {
  %library = call ptr @dlopen(ptr %path, i32 1)
  %kernel = call ptr @dlsym(ptr %library, ptr %name)
  ret ptr %kernel
}

define i64 @repeat(ptr %kernel, i32 %calls) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %result = call i64 %kernel(ptr @a, ptr getelementptr (i8, ptr @b, i64 1344), ptr getelementptr (i8, ptr @out, i64 1024), i32 2048, i32 44)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %calls
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %result
}
"#;

struct Driver {
    jit: Jit,
    repeat: Function<(*const u8, u32), u64>,
}

pub fn kernels(filter: &str, turns: usize) -> Result<()> {
    let mut driver = Driver::new()?;
    let mut ratios = Vec::new();
    println!("{:24}{:>11}{:>11}{:>11}", "kernel", "default ns", "x mem2reg", "x clang");
    for (language, raw) in raw_modules()? {
        let library = build(language, &raw)?;
        let mut sides = [Jit::new(&raw), Jit::new(&raw)];
        sides[1].set_pipeline("mem2reg".parse()?)?;
        sides.iter_mut().try_for_each(Jit::enable_libc)?;
        for name in kernel_names(&raw).filter(|name| name.contains(filter)) {
            let symbol = format!("kernel_{name}");
            let names = [&library, &symbol].map(|text| Value::Text(text.clone()));
            let Value::Pointer(native @ 1..) = driver.jit.call("find", &names)? else {
                bail!("{library} lacks {symbol}");
            };
            let [ours, plain, theirs] = driver
                .time([sides[0].address(&symbol)?, sides[1].address(&symbol)?, native], turns)?;
            println!("{name:24}{ours:>11.0}{:>11.2}{:>11.2}", plain / ours, theirs / ours);
            ratios.push([plain / ours, theirs / ours]);
        }
    }
    ensure!(!ratios.is_empty(), "no kernel's name contains `{filter}`");
    let mean = |side: usize| geometric_mean(&Vec::from_iter(ratios.iter().map(|pair| pair[side])));
    println!("{:35}{:>11.2}{:>11.2}", "geometric mean", mean(0), mean(1));
    ensure!(mean(0) >= TARGETS[0] && mean(1) >= TARGETS[1], "the targets are {TARGETS:?}");
    Ok(())
}

/// Makes a shared library of `module` with clang, and gives its path.
fn build(language: &str, module: &str) -> Result<String> {
    let object = folder()?.join(format!("{language}-clang.o")).display().to_string();
    let flags = "-O2 -fPIC -w -c -x ir - -o";
    output("clang-22", &flags.split(' ').chain([&*object]).collect::<Vec<_>>(), module)?;
    link(&object)
}

impl Driver {
    fn new() -> Result<Driver> {
        let (mut jit, mut random) = (Jit::new(DRIVER), fastrand::Rng::with_seed(1));
        jit.enable_libc()?;
        for input in ["a", "b"] {
            // Random words that are also ordinary floats.
            let words =
                (0..16720).flat_map(|_| (0x3F00_0000 | random.u32(..1 << 24)).to_le_bytes());
            jit.write(input, &words.collect::<Vec<_>>())?;
        }
        Ok(Driver { repeat: jit.function("repeat")?, jit })
    }

    /// The least nanoseconds that a call of each kernel takes. All must give the same result.
    fn time(&mut self, kernels: [usize; 3], turns: usize) -> Result<[f64; 3]> {
        let results =
            kernels.iter().map(|&kernel| self.result(kernel)).collect::<Result<Vec<_>>>()?;
        ensure!(results.iter().all(|result| *result == results[0]), "the results differ");
        let seconds_a_call = |kernel: usize, calls: u32| {
            let start = Instant::now();
            self.repeat
                .call((kernel as *const u8, calls))
                .map(|_| start.elapsed().as_secs_f64() / f64::from(calls))
        };
        let calls = 1 + (TURN.as_secs_f64() / seconds_a_call(kernels[0], 8)?) as u32;
        let mut best = [f64::INFINITY; 3];
        for _ in 0..turns {
            for (best, kernel) in best.iter_mut().zip(kernels) {
                *best = best.min(seconds_a_call(kernel, calls)? * 1e9);
            }
        }
        Ok(best)
    }

    fn result(&mut self, kernel: usize) -> Result<(u64, Vec<u8>)> {
        self.jit.write("out", &[0; BYTES])?;
        Ok((self.repeat.call((kernel as *const u8, 1))?, self.jit.read("out", BYTES)?))
    }
}
