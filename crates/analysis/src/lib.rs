//! The analyses that scalar evolution and the passes build on.
//!
//! Every query here is keyed on interned content: a [`Code`] or its [`Graph`]. Such a query reads
//! no input, so its answer is never stale and salsa has nothing to check after an edit.

mod alias;
mod code;
mod coldness;
mod conditions;
mod forest;
mod invariance;
mod operations;
mod pointers;
mod readable;
mod scopes;

pub use alias::{Aliasing, Location, aliasing};
pub use code::{Code, Flow, Graph, Users, dominators, flow, users, violations};
pub use coldness::cold_blocks;
pub use conditions::{Condition, Junction, Operand, conditions_on_entry};
pub use forest::{Loop, LoopForest, LoopId, loops};
pub use invariance::{Invariance, invariance_depth};
pub use operations::{Operation, Operations, memory_operations};
pub use readable::Readable;
