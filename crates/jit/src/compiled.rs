//! Machine code that does not yet know any address.

use std::borrow::Cow;
use std::ops::Range;

use chrec_ir::ValueId;
use cranelift_codegen::ir::TrapCode;
use smol_str::SmolStr;

use crate::Signature;
use crate::host::{Builtin, RelocationKind};

/// A function's machine code. It knows globals only as values of its body, so renaming one leaves
/// it as it is. All offsets count from the start of `bytes`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Compiled {
    pub(crate) signature: Signature,
    pub(crate) bytes: Vec<u8>,
    /// The offset of the first instruction.
    pub(crate) entry: usize,
    pub(crate) imports: Vec<Import<ValueId>>,
    pub(crate) relocations: Vec<Relocation>,
    /// How much of the stack its prologue takes.
    pub(crate) frame_size: usize,
    /// The instructions that trap on purpose, by rising offset.
    pub(crate) traps: Vec<(usize, TrapCode)>,
    /// The traps that stand in for what could not be compiled.
    pub(crate) refusals: Vec<(Range<usize>, Unsupported)>,
    /// Where the code of each instruction starts, by rising offset, if that was asked for.
    pub(crate) sites: Vec<(u32, ValueId)>,
    /// The blocks that a `blockaddress` names, in the order of its jump tables.
    pub(crate) labels: Vec<SmolStr>,
    /// How an unwinder finds the caller's registers, in DWARF.
    pub(crate) frame_instructions: Vec<u8>,
    /// The offset of the *language-specific data area*: the table of its landing pads, if it has
    /// any.
    pub(crate) lsda: Option<usize>,
}

/// Something whose address the code needs. `G` stands for a global.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Import<G> {
    Address(G),
    /// A function that is called. The call traps unless it has the signature, if one is given.
    Callee(G, Option<Signature>),
    /// What `thread_local_address` takes for this variable.
    ThreadLocal(G),
    /// The number that stands for the address of a function's block.
    Label(G, SmolStr),
    /// The 32-bit position in [`Compiled::labels`] for each such number of this function. In place
    /// of the number zero comes the highest number.
    LabelTable,
    Builtin(Builtin),
}

impl<G> Import<G> {
    pub(crate) fn global(&self) -> Option<&G> {
        match self {
            Import::Address(global)
            | Import::Callee(global, _)
            | Import::ThreadLocal(global)
            | Import::Label(global, _) => Some(global),
            Import::LabelTable | Import::Builtin(_) => None,
        }
    }

    pub(crate) fn map<H>(&self, rename: impl FnOnce(&G) -> H) -> Import<H> {
        match self {
            Import::Address(global) => Import::Address(rename(global)),
            Import::Callee(global, signature) => Import::Callee(rename(global), signature.clone()),
            Import::ThreadLocal(global) => Import::ThreadLocal(rename(global)),
            Import::Label(global, label) => Import::Label(rename(global), label.clone()),
            Import::LabelTable => Import::LabelTable,
            Import::Builtin(builtin) => Import::Builtin(builtin.clone()),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Relocation {
    pub(crate) offset: usize,
    /// A position in [`Compiled::imports`].
    pub(crate) import: usize,
    pub(crate) addend: i64,
    pub(crate) kind: RelocationKind,
}

/// Why a function, an instruction or a variable cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unsupported {
    /// What the JIT lacks, as a noun.
    pub(crate) subject: Cow<'static, str>,
    /// The instruction that needs it, if one does.
    pub(crate) at: Option<ValueId>,
}

pub(crate) type Supported<T> = Result<T, Unsupported>;

#[cold]
pub(crate) fn refuse<T>(subject: impl Into<Cow<'static, str>>) -> Supported<T> {
    Err(Unsupported { subject: subject.into(), at: None })
}
