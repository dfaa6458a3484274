//! An incremental compiler middle-end. It reads LLVM IR, analyses and optimises it, and
//! writes LLVM IR, with no LLVM linked.
//!
//! ```
//! let session = chrec::Session::new("define i32 @f(i32 %x) {\n  ret i32 %x\n}\n");
//! let optimized = session.optimize(&"loops".parse()?)?;
//! assert!(optimized.contains("ret i32 %x"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

pub mod analysis;
pub mod database;
pub mod interpret;
pub mod ir;
#[cfg(feature = "jit")]
pub mod jit;
pub mod pass;
pub mod syntax;
pub mod testing;

mod edits;
mod input;
mod log;
mod parallel;
mod progress;
mod renewal;
mod revisions;
mod session;
mod snapshot;
mod storage;

pub use chrec_lower::ErrorKind;
pub use chrec_program::{Diagnostic, Diagnostics, Location, Remark, plain_name};
pub use chrec_transform::{Options, Pass, Pipeline, UnknownPass};
pub use input::{MAX_INPUT_BYTES, NotText, decode};
pub use log::{Counts, FunctionLog, QueryLog};
pub use progress::Progress;
pub use revisions::{PassStatistics, Revision};
pub use session::Session;
pub use snapshot::{Cancelled, Snapshot};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/ir.md")]
struct IrManual;

#[cfg(all(doctest, feature = "jit"))]
#[doc = include_str!("../../../docs/writing-a-pass.md")]
struct PassManual;

#[cfg(all(doctest, feature = "jit"))]
#[doc = include_str!("../../../docs/jit.md")]
struct JitManual;

#[cfg(all(doctest, feature = "jit"))]
#[doc = include_str!("../../../docs/builder.md")]
struct BuilderManual;

#[cfg(all(doctest, feature = "jit"))]
#[doc = include_str!("../../../docs/host-functions.md")]
struct HostFunctionManual;
