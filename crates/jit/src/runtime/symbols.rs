//! The symbol table: what is installed under each name.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unit;
use crate::host::{Builtin, CSymbol, Linkage, Routine, Storage, Stub};
use crate::{Compiled, LinkError, Name, Signature};

const MAX_ALIAS_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct Symbols {
    pub(super) all: FxHashMap<Name, Symbol>,
    /// For each name, the units that use it.
    pub(super) users: FxHashMap<Name, FxHashSet<Name>>,
    /// The names that can be reached, or once could, from a function whose address has been taken.
    pub(super) exposed: FxHashSet<Name>,
    pub(super) hosts: FxHashMap<Name, Host>,
    pub(super) builtins: FxHashMap<Builtin, Arc<Stub>>,
    /// `None` while C's library is not enabled.
    pub(super) libc: Option<Linkage>,
}

#[derive(Clone)]
pub(super) struct Symbol {
    pub(super) unit: Unit,
    pub(super) target: Target,
    /// They stay when the name goes, since code and handles hold their addresses. The one without a
    /// signature is the function's address.
    pub(super) stubs: Vec<(Option<Signature>, Arc<Stub>)>,
    pub(super) storage: Option<Arc<Storage>>,
    /// The addresses that its code or data was made with; `None` until it has been made.
    pub(super) resolved: Option<Arc<[usize]>>,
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
    Code(Arc<Routine>, Arc<Compiled>),
    Host(Host),
    Native(CSymbol),
    Failure(LinkError),
}

impl Symbols {
    pub(super) fn signature(&self, name: &Name) -> Result<&Signature, LinkError> {
        let function = function_behind(name, |name| self.all.get(name))?;
        match &self.all[&function].target {
            Target::Code(_, compiled) => Ok(compiled.signature()),
            Target::Host(host) => Ok(&host.signature),
            Target::Native(_) => Err(LinkError::NoSignature(name.clone())),
            Target::Failure(error) => Err(error.clone()),
        }
    }

    /// The storage of a variable that has at least `length` bytes.
    pub(super) fn storage(&self, name: &Name, length: usize) -> Result<&Storage, LinkError> {
        match self.all.get(name) {
            Some(Symbol { unit: Unit::Variable(image), storage: Some(storage), .. })
                if length <= image.size =>
            {
                Ok(storage)
            }
            _ => Err(LinkError::NoSuchBytes { name: name.clone(), length }),
        }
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
