//! From text to IR: the salsa inputs, and the queries that read them.
//!
//! A [`Module`] is a list of [`Item`]s, each an input of its own. [`read_item`] parses and lowers
//! one. What it needs from other items, such as a callee's attributes or a struct's layout, comes
//! through a small query whose answer rarely changes, so an edit spreads no further than it must.

mod attachments;
mod attributes;
mod built;
mod calls;
mod constants;
mod function;
mod header;
mod instructions;
mod item;
mod linking;
mod locals;
mod lowerer;
mod metadata;
mod module;
mod numbers;
mod positions;
mod reads;
mod run;
mod symbols;
mod types;
mod variables;

pub use chrec_syntax::ItemKind;
pub use item::{ErrorKind, ItemError, ReadItem, item_reads, read_item, reference_errors};
pub use linking::{Placement, placement};
pub use metadata::ModuleMetadata;
pub use module::{
    Change, ChangeKind, Defined, Item, Module, ModuleSize, Names, Source, resolve, users,
};
pub use positions::{DebugPosition, source_positions};
pub use reads::{Extent, Read};
pub use run::ReadRun;
pub use symbols::{declared_signature, symbol_detail};
pub use types::data_layout;
pub use variables::{FunctionData, Variable, VariableKind, function_data, variable};
