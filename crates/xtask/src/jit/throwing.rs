//! The time of a throw, among many compiled functions.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use chrec::jit::Jit;

const FUNCTIONS: usize = 100_000;
/// The first throw makes the unwinder sort its tables, and must not take longer than this.
const TARGET: Duration = Duration::from_millis(100);

const MODULE: &str = "
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
define void @throw_and_catch() personality ptr @__gxx_personality_v0 {
  %object = call ptr @__cxa_allocate_exception(i64 4)
  invoke void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @_ZTIi
  %exception = extractvalue { ptr, i32 } %caught, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  ret void
}
";

pub fn throws() -> Result<()> {
    let mut jit = Jit::new(MODULE);
    jit.enable_libc()?;
    let throw = jit.function::<(), ()>("throw_and_catch")?;
    for number in 0..FUNCTIONS {
        jit.define(&format!("define i64 @f{number}() {{ ret i64 {number} }}"))?;
        jit.address(&format!("f{number}"))?;
    }
    let time = || {
        let start = Instant::now();
        throw.call(()).map(|()| start.elapsed())
    };
    let (first, second) = (time()?, time()?);
    println!("among {FUNCTIONS} functions that were compiled one by one:");
    println!("the first throw takes {first:.1?}, and the second {second:.1?}");
    ensure!(first <= TARGET, "the target for the first is {TARGET:?}");
    Ok(())
}
