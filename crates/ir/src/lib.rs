//! The IR: immutable function bodies in SSA form. This crate knows nothing of salsa or parsing.
//!
//! A [`Body`] holds only what code generation depends on, so that equal code is an equal key.
//! Names, debug information and spellings live beside it in [`Annotations`]. An [`Editor`] makes a
//! new body and its [`Origins`], from which [`print_function`] rebuilds the rest.

mod annotations;
mod body;
mod call;
mod cfg;
mod dominators;
mod editor;
mod flags;
mod ids;
mod int;
mod keywords;
mod layout;
mod list;
mod notes;
mod op;
mod origins;
mod predicate;
mod print;
mod types;
mod value;
mod verify;

pub use annotations::{
    ATTACHMENT_MARK, Annotations, BLOCK_HOLE, DebugRecord, Span, VALUE_HOLE, ValueAnnotation,
};
pub use body::{BlockData, Body, FunctionAttributes, Header};
pub use call::{Call, Intrinsic, Passing};
pub use cfg::Cfg;
pub use dominators::DominatorTree;
pub use editor::{Editor, Position};
pub use flags::{Effects, Flags};
use ids::Packed;
pub use ids::{Adjacency, BlockId, Id, Table, ValueId};
pub use int::{Fault, Int};
pub use layout::{DataLayout, PointerLayout, Target};
pub use list::List;
pub use notes::{AccessTag, LoopHints, Notes, Provenance, UnrollHint, UnrollStage};
pub use op::{AtomicOp, BinaryOp, CastOp, ExitKind, FloatOp, Op};
pub use origins::{Origin, OriginRef, Origins};
pub use predicate::{FloatPredicate, Predicate};
pub use print::{MetadataSource, PrintedFunction, Printing, print_function};
pub use types::{Compound, FloatKind, Layout, Shape, Stored, Type};
pub use value::{GepTerm, ValueData};
pub use verify::{Place, Violation, verify};
