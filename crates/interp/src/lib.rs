//! The reference interpreter: what the LangRef says that a program does, one instruction at a time.
//!
//! It tracks poison by lane and by byte, undef by bit and the object that each pointer is based on,
//! and it stops on undefined behaviour. [`Program::run_main`] runs a whole program.
//! [`Program::observe`] runs one function, and [`Observation::refines`] compares two such runs.
//! A [`Baseline`] does so for many arguments, to check what a pass has made of a program.
//!
//! It also holds a program to what it promises of memory: `noalias`, `readonly`, `writeonly` and
//! `captures` on parameters, `memory(…)`, alias scopes and `tail`. It does not check `!tbaa`.
//!
//! A program throws as C++ does. Any global of less than three pointers' size can stand for a type.
//!
//! ```
//! let session = chrec::Session::new(
//!     "@error = constant i8 0
//!      declare ptr @__cxa_allocate_exception(i64)
//!      declare void @__cxa_throw(ptr, ptr, ptr)
//!      define void @f() {
//!        %thrown = call ptr @__cxa_allocate_exception(i64 4)
//!        call void @__cxa_throw(ptr %thrown, ptr @error, ptr null)
//!        unreachable
//!      }",
//! );
//! let run = session.program()?.observe("@f", &[], 100);
//! assert!(run.is_defined());
//! assert_eq!(run.result.unwrap_err().stop, chrec::interpret::Stop::Unwound("@error".to_owned()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod arguments;
mod baseline;
mod encoding;
mod evaluate;
mod float;
mod format;
mod integer;
mod intrinsics;
mod machine;
mod memory;
mod monitor;
mod observation;
mod program;
mod stop;
mod value;

pub use arguments::{Argument, BUFFER_SIZE, buffer_contents, edge_case_arguments};
pub use baseline::{Baseline, Mismatch, Run};
pub use observation::{Event, Observation};
pub use program::{Definition, Function, Program, Variable};
pub use stop::{Failure, Stop};
pub use value::{Scalar, Value};

/// A parameter, an instruction or a constant, as opposed to the [`Value`] that it has in a run.
type IrValue<'a> = chrec_ir::Value<'a>;
