//! Scalar evolution: what a value is on iteration `i`, and how often a loop runs.
//!
//! An [`Expr`] is interned, immutable and carries no flags. To say that a value evolves as `E` is
//! to say that whenever it is computed and is not poison, it equals `E`. What `nsw` and its kin
//! promise is kept with the value, in its [`Evolution`], so no answer depends on another question.
//!
//! Counts need to know that counters do not wrap, and that needs counts. So each query has a
//! [`Level`], and the full one reads only the counts of the basic one. There are no query cycles.

#![warn(missing_docs)]

mod analysis;
mod count;
mod display;
mod evolve;
mod expand;
mod expr;
mod fold;
mod prove;
mod range;

pub use analysis::{Analysis, Level};
pub use count::{ExitCount, Reason, TripCount, Unknown};
pub use display::Notation;
pub use evolve::{Evolution, NoWrap, Variation};
pub use expand::{Expansion, Request, Step, StepId, TooCostly};
pub use expr::{Expr, Function, Kind, Node, Term};
pub use range::Range;
