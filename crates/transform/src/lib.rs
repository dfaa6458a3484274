//! The passes. Each is a memoized query from one revision of a body to the next.
//!
//! [`optimize`] runs a [`Pipeline`] on a function. Loop passes do not see the function: each
//! outermost loop is cut out as a [`Nest`], optimised as a body of its own, and spliced back.

mod cleanup;
mod control_flow;
mod driver;
mod form;
mod gvn;
mod licm;
mod loops;
mod nest;
mod options;
mod pipeline;
mod progress;
mod rotate;
mod ssa;
mod variables;

pub use driver::{Schedule, explain, optimize};
pub use form::loop_form;
pub use nest::{Nest, nests};
pub use options::Options;
pub use pipeline::{Pass, Pipeline, UnknownPass};
pub use progress::{Remark, Revision};
