//! The reference interpreter: what the LangRef says that a program does, one instruction at a time.
//!
//! It tracks poison by lane and by byte, undef by bit and the object that each pointer is based on,
//! and it stops on undefined behaviour. [`Program::run_main`] runs a whole program.
//! [`Program::observe`] runs one function, and [`Observation::refines`] compares two such runs.
//! A [`Baseline`] does so for many arguments, to check what a pass has made of a program.
//!
//! It does not check `noalias`, alias metadata or the memory attributes of functions.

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
