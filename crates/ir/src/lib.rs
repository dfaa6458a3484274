//! The IR: immutable function bodies in SSA form. This crate knows nothing of salsa or parsing.
//!
//! A [`Body`] holds all that code generation depends on and nothing else, so that equal code is an
//! equal key. The names of its globals live beside it in [`Symbols`], and its own names and debug
//! information in [`Annotations`]. An [`Editor`] makes a new body and its [`Origins`], by which
//! [`print_function`] finds those names again.

mod annotations;
mod attributes;
mod body;
mod builder;
mod built;
mod call;
mod cfg;
mod cloner;
mod contents;
mod cost;
mod detail;
mod dominators;
mod editor;
mod effects;
mod flags;
mod fold;
mod function_attributes;
mod ids;
mod instruction;
mod int;
mod intrinsic;
mod keywords;
mod known_bits;
mod layout;
mod library;
mod metadata;
mod op;
mod origins;
mod predicate;
mod print;
mod semantics;
mod sources;
mod symbol;
mod types;
mod value;
mod values;
mod verify;

pub use annotations::{
    ATTACHMENT_MARK, Annotations, BLOCK_HOLE, DebugRecord, HeaderAnnotation, Span, VALUE_HOLE,
    ValueAnnotation,
};
pub use attributes::{AttributeFlags, Attributes, Pointee};
pub use body::{BlockData, Body, Header, Recursion, Roots};
pub use builder::Builder;
pub use built::{BuiltBody, BuiltContent, BuiltItem, BuiltVariable, Site, SourcePosition};
pub use call::{Assembly, Bundle, Call, Convention, TailKind};
pub use cfg::Cfg;
pub use cloner::{Cloner, Renumbering};
pub use contents::{Contents, Relocation};
pub use detail::{Atomic, Detail, Payload, SharedDetail};
pub use dominators::DominatorTree;
pub use editor::{Editor, Position};
pub use effects::Effects;
pub use flags::{Flags, Marks};
pub use fold::{Folded, Scalar, fold};
pub use function_attributes::{FunctionAttributes, FunctionFlags};
use ids::Packed;
pub use ids::{Adjacency, BlockId, Id, Table, ValueId};
pub use instruction::{Instruction, List};
pub use int::{Fault, Int};
pub use intrinsic::Intrinsic;
pub use known_bits::KnownBits;
pub use layout::{Architecture, DataLayout, PointerLayout, Target};
pub use library::{LibraryFunction, RuntimeFunction};
pub use metadata::{
    AccessTag, LoopHints, Metadata, Provenance, Scope, Scopes, UnrollHint, UnrollStage,
    VectorizeHint,
};
pub use op::{AtomicOp, AtomicOrdering, BinaryOp, CastOp, ExitKind, FloatOp, Op};
pub use origins::{Origin, OriginRef, Origins};
pub use predicate::{FloatPredicate, Predicate};
pub use print::{
    BUILT_AT, DebugLocation, ModuleReader, PrintedFunction, Printing, print_function,
    write_constant,
};
pub use sources::{Frame, Offsets, Provider, SourceFunction, Sources};
pub use symbol::{Global, Linkage, Name, Signature, Symbol, SymbolId, Symbols};
pub use types::{Compound, FloatKind, Layout, Shape, SizedType, Type, VectorType};
pub use value::{GepTerm, Value};
pub use values::{PackedValue, Values};
pub use verify::{Place, Violation, check_types, verify};
