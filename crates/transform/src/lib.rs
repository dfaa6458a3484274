//! The passes and their manager. Running a pass is a memoized query from one revision of a body to
//! the next.
//!
//! [`optimize`] runs a [`Pipeline`] on a function. Loop passes do not see the function: each
//! outermost loop is cut out as a [`Nest`], optimised as a body of its own, and spliced back.
//! A pass of your own implements [`Transform`], as all those here do.

pub mod across;

mod context;
mod driver;
mod machine;
mod nest;
mod options;
mod pass;
mod passes;
mod pipeline;
mod remark;
mod revision;
mod schedule;
mod utilities;

pub use context::PassContext;
pub use driver::{NestDump, PassFailure, explain, nest_dumps, optimize};
pub use nest::{Nest, nests};
pub use options::Options;
pub use pass::{Key, Pass, Transform, Unit};
pub use pipeline::{Pipeline, UnknownPass};
pub use remark::{Declined, Remark, Topic};
pub use revision::{History, Revision};
pub use schedule::Schedule;
pub use utilities::{Access, ExitBranch, Expander, SimpleLoop, SsaBuilder, loop_form};
