//! The queries that are keyed on a module's names. They join its text to the content keys on which
//! analyses and passes work, and the results back to text.
//!
//! All that they return is plain data. So the work on content can go to the module's own database,
//! which keeps it for the next edit, or to a small one that is thrown away: see [`Retention`].

mod across;
mod assemble;
mod definition;
mod diagnostics;
mod guard;
mod liveness;
mod names;
mod optimized;
mod remarks;
mod retention;
mod runs;
mod startup;
mod threads;
mod trail;

pub use assemble::{Output, Printed, function_text};
pub use definition::{Definition, Fault, check_item, find_function, item_errors};
pub use diagnostics::{Diagnostic, Diagnostics, Location};
pub use guard::{current_function, guarded};
pub use liveness::LiveSearch;
pub use names::{global_name, plain_name};
pub use optimized::Optimized;
pub use remarks::Remark;
pub use retention::{Retention, drop_scratch_database};
pub use runs::{Part, Run, parts};
pub use startup::{
    Phase, StartupEntry, constructors, destructors, has_startup_entries, startup_entries,
};
pub use threads::{PROCESSORS, on_threads};
pub use trail::Provenance;
