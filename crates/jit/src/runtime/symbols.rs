//! The symbol table: what is installed under each name.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{FunctionUnit, Unit};
use crate::host::{
    Builtin, EntryLayout, Library, Mode, NativeSymbol, Routine, Storage, Stub, ThreadLocal,
};
use crate::{LinkError, Name, Signature};

const MAX_ALIAS_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct Symbols {
    pub(super) all: FxHashMap<Name, Symbol>,
    /// For each name, the units that use it.
    pub(super) users: FxHashMap<Name, FxHashSet<Name>>,
    /// The names that can be reached, or once could, from a function whose address has been taken.
    pub(super) exposed: FxHashSet<Name>,
    /// By their names without a scope.
    pub(super) hosts: FxHashMap<Name, Host>,
    pub(super) builtins: FxHashMap<Builtin, Arc<Stub>>,
    /// `None` while C's library is not enabled.
    pub(super) libc: Option<Mode>,
    pub(super) libraries: Vec<Library>,
}

#[derive(Clone)]
pub(super) struct Symbol {
    pub(super) unit: Unit,
    pub(super) target: Target,
    /// They stay when the name goes, since code and handles hold their addresses.
    pub(super) stubs: Vec<(StubKind, Arc<Stub>)>,
    /// A variable's memory. For a thread-local one, what each thread's copy starts as.
    pub(super) storage: Option<Arc<Storage>>,
    pub(super) thread_local: Option<Arc<ThreadLocal>>,
    /// The number for each label that a `blockaddress` has ever named in it, from one.
    pub(super) labels: Arc<FxHashMap<SmolStr, u32>>,
    /// Where its code starts, if that is never replaced and so needs no stub.
    pub(super) entry: Option<usize>,
    /// The addresses that its code or data was made with; `None` until it has been made.
    pub(super) resolved: Option<Arc<[usize]>>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum StubKind {
    /// The function's address. Whoever calls that vouches for the types.
    Address(EntryLayout),
    Call(Signature),
}

impl StubKind {
    pub(super) fn signature(&self) -> Option<&Signature> {
        if let StubKind::Call(signature) = self { Some(signature) } else { None }
    }
}

/// A closure of the host.
#[derive(Clone)]
pub(super) struct Host {
    pub(super) signature: Signature,
    pub(super) routine: Arc<Routine>,
}

/// Where the calls of a name go.
#[derive(Clone)]
pub(super) enum Target {
    Code(Arc<Routine>, Arc<FunctionUnit>),
    Host(Host),
    Native(NativeSymbol),
    Builtin(Builtin),
    /// For a function that has become an alias: where each of its stubs leads.
    Forward(Vec<Arc<Stub>>),
    Failure(LinkError),
}

impl Symbols {
    pub(super) fn signature(&self, name: &Name) -> Result<&Signature, LinkError> {
        let function = function_behind(name, |name| self.all.get(name))?;
        match &self.all[&function].target {
            Target::Code(_, function) => Ok(&function.compiled.signature),
            Target::Host(host) => Ok(&host.signature),
            Target::Native(_) | Target::Builtin(_) => Err(LinkError::NoSignature(name.clone())),
            Target::Forward(_) => unreachable!("aliases have been followed"),
            Target::Failure(error) => Err(error.clone()),
        }
    }

    /// The storage and the offset of `length` bytes at the address of a variable or of an alias of
    /// one.
    pub(super) fn storage(
        &self,
        name: &Name,
        length: usize,
    ) -> Result<(Arc<Storage>, usize), LinkError> {
        let (base, offset) = follow_aliases(name, |name| self.all.get(name))?;
        let (symbol, offset) = (&self.all[&base], offset as usize);
        let storage = match (&symbol.unit, &symbol.thread_local) {
            (Unit::Variable { image, .. }, _)
                if offset.checked_add(length).is_none_or(|end| end > image.size) =>
            {
                None
            }
            (Unit::Variable { is_thread_local: true, .. }, Some(variable)) => {
                variable.own_copy()?
            }
            (Unit::Variable { .. }, _) => symbol.storage.clone(),
            _ => None,
        };
        storage
            .zip(Some(offset))
            .ok_or_else(|| LinkError::NoSuchBytes { name: name.clone(), length })
    }
}

/// What `name` stands for in the end, and at what distance from it.
pub(super) fn follow_aliases<'a>(
    name: &Name,
    lookup: impl Fn(&Name) -> Option<&'a Symbol>,
) -> Result<(Name, isize), LinkError> {
    let (mut base, mut offset) = (name.clone(), 0_isize);
    for _ in 0..MAX_ALIAS_DEPTH {
        let Some(symbol) = lookup(&base) else { return Err(LinkError::Undefined(base)) };
        let Unit::Alias(to) = &symbol.unit else { return Ok((base, offset)) };
        (base, offset) = (to.base.clone(), offset.wrapping_add(to.offset as isize));
    }
    Err(LinkError::AliasCycle(name.clone()))
}

/// The function that a call of `name` reaches.
pub(super) fn function_behind<'a>(
    name: &Name,
    lookup: impl Fn(&Name) -> Option<&'a Symbol>,
) -> Result<Name, LinkError> {
    match follow_aliases(name, &lookup)? {
        (base, 0) if lookup(&base).is_some_and(|symbol| symbol.unit.is_function()) => Ok(base),
        _ => Err(LinkError::NotAFunction(name.clone())),
    }
}
