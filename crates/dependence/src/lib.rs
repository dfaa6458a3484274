//! What one iteration of a loop hands to another, through memory and through phis.
//!
//! Each query is keyed on a nest and one of its loops. It speaks of one run of that loop, with all
//! the loops inside it; the loops around it stand still.
//!
//! | Query | Answers |
//! | --- | --- |
//! | [`accesses`] | What the loop reads and writes, in order, with each address as an expression |
//! | [`dependences`] | Which accesses may touch the same bytes, and how many iterations apart |
//! | [`reductions`] | Which header phis only gather a result |
//! | [`progression`] | How an address moves, if need be under conditions to test before the loop |
//! | [`runtime_checks`] | The conditions under which accesses that may meet do not |
//! | [`strides`], [`disjointness_checks`] | The same two for a loop that holds others, and [`is_rectangular`] |
//! | [`checked_dependences`] | More dependences, under a test of the length of a row |
//! | [`overtaking_checks`] | When the iterations of a triangular nest may run side by side |
//! | [`comparison_checks`] | When a comparison holds on all iterations of a nest |

#![warn(missing_docs)]

mod access;
mod bounds;
mod checks;
mod dependence;
mod extents;
mod reduction;
mod rows;
mod subscripts;
mod system;
mod wrapping;

pub use access::{Access, Place, accesses};
pub use bounds::{Comparison, Iterations, comparison_checks};
pub use checks::{Check, Hazard, Progression, counted_back_edges, progression, runtime_checks};
pub use dependence::{
    CheckedDependences, Dependence, DependenceKind, Dependences, Distance, Obstacle,
    UnknownDependence, checked_dependences, dependences,
};
pub use extents::{
    Inseparable, Stride, Strides, disjointness_checks, is_rectangular, overtaking_checks, strides,
};
pub use reduction::{Extreme, Reduction, ReductionKind, reductions};
