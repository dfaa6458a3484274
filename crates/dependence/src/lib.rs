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

#![warn(missing_docs)]

mod access;
mod checks;
mod dependence;
mod extents;
mod reduction;
mod subscripts;
mod system;
mod wrapping;

pub use access::{Access, Place, accesses};
pub use checks::{Check, Hazard, Progression, counted_back_edges, progression, runtime_checks};
pub use dependence::{
    Dependence, DependenceKind, Dependences, Distance, Obstacle, UnknownDependence, dependences,
};
pub use extents::{Inseparable, Stride, Strides, disjointness_checks, is_rectangular, strides};
pub use reduction::{Extreme, Reduction, ReductionKind, reductions};
