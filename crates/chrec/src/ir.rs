//! The IR that analyses and passes work on. `docs/ir.md` is its manual.
//!
//! A [`Body`] is immutable. A pass reads it through [`Values`], and changes a copy of it with an
//! [`Editor`] and that editor's [`Builder`].

pub use chrec_ir::{
    Atomic, AtomicOp, AtomicOrdering, AttributeFlags, Attributes, BinaryOp, BlockId, Body, Builder,
    Call, CastOp, Cfg, Cloner, Convention, Detail, DominatorTree, Editor, Effects, ExitKind, Flags,
    FloatKind, FloatOp, FloatPredicate, FunctionAttributes, FunctionFlags, GepTerm, Header, Id,
    Instruction, Int, Intrinsic, KnownBits, LoopHints, Metadata, Op, Origin, OriginRef, Origins,
    Payload, Position, Predicate, Shape, SizedType, Symbol, SymbolId, Table, TailKind, Target,
    Type, UnrollHint, Value, ValueId, Values, VectorType,
};
