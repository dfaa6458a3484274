//! The constructors of expressions. Each folds, so that equal meaning tends to give one node.
//!
//! Sums and products are bounded by their weight. Every fold that can go further down is a
//! memoized query, so a shared expression costs as much as its graph and not as its tree.

mod casts;
mod functions;
mod iterate;
mod polynomial;

pub(crate) use casts::{multiply_bounds, uniform_wrap};
pub(crate) use functions::inverse;
pub(crate) use polynomial::Terms;
