//! The parts of the passes across functions that need no names.
//!
//! Each query here looks at one body, and gives a small summary of it. Whoever knows the module
//! follows the symbols to other bodies, makes the decisions, and hands back [`Imports`]: all that
//! one function takes from others, as content. So [`import`] is memoized like any other pass.

mod imports;
mod outlines;
mod phases;

pub(crate) use imports::Globals;
pub use imports::{Constant, Imports, Inlined, import};
pub use outlines::{Argument, CallSite, Outline, PointerLoad, outline};
pub(crate) use outlines::{least_size, number};
pub use phases::{ModulePasses, Phases};

pub use crate::passes::function_attrs::{Skeleton, Summary, skeleton, solve};
pub use crate::passes::globalopt::{GlobalUse, Passed, global_uses};
pub use crate::passes::inline::{
    Caller, InlineCost, Places, Reason, Verdict, inline_cost, is_promising, max_candidate_size,
    obstacle_at,
};
pub use crate::passes::library::describe_library_function;
