//! The passes across functions, as far as they follow names.
//!
//! A function takes three steps, each a query keyed on its name:
//!
//! | Query | Gives | Reads of other functions |
//! | --- | --- | --- |
//! | [`local`](steps::local) | its own code, cleaned up | nothing |
//! | [`simplified`](steps::simplified) | that with small callees inlined, ready to be inlined itself | the simplified code of those below it |
//! | [`finished`] | that with all it may take from the module | anything but what is finished |
//!
//! So no query waits for itself, and none looks at the whole call graph. Each decision reads a small
//! summary of the callee, and the code only if that is inlined: most edits end at the summary.

mod entity;
mod globals;
mod rounds;
mod steps;
mod summaries;

pub(crate) use entity::{Build, Entity};
pub(crate) use globals::is_never_written;
pub(crate) use rounds::Journal;
pub(crate) use steps::{finish, finished, replay, simplified};
