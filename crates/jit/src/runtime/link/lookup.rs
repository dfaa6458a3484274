//! From a name to an address, through aliases, stubs and libraries.

use std::sync::Arc;

use chrec_lower::ErrorKind;
use chrec_program::plain_name;
use smol_str::SmolStr;

use super::Link;
use crate::compiled::Import;
use crate::error::Readable;
use crate::host::{Builtin, EntryLayout, Library, Mode, NativeSymbol, Stub, ThreadLocal};
use crate::linker::split_scope;
use crate::runtime::symbols::{Host, StubKind, follow_aliases, function_behind};
use crate::runtime::{External, Unit};
use crate::{LinkError, Name, Signature};

impl Link<'_> {
    pub(super) fn import(
        &mut self,
        import: &Import<Name>,
        label_table: usize,
    ) -> Result<usize, LinkError> {
        match import {
            Import::Address(name) => self.address(name),
            Import::Callee(name, signature) => {
                let function = function_behind(name, |name| self.get(name))?;
                match self.symbol(&function).entry {
                    Some(entry) => Ok(entry),
                    None => Ok(self.callee(&function, signature.as_ref())?.address()),
                }
            }
            Import::ThreadLocal(name) => match self.thread_local(name)? {
                Some((variable, 0)) => Ok(Arc::as_ptr(&variable) as usize),
                _ => Err(LinkError::ThreadLocalMismatch(name.clone())),
            },
            Import::Label(function, label) => self.label_number(function, label),
            Import::LabelTable => Ok(label_table),
            Import::Builtin(builtin) => self.builtin(builtin),
        }
    }

    /// The address of what all threads share.
    pub(in crate::runtime) fn address(&mut self, name: &Name) -> Result<usize, LinkError> {
        let (name, offset) = follow_aliases(name, |name| self.get(name))?;
        let symbol = self.symbol(&name);
        // Once a function has a stub for its address, that stays its address.
        let has_address = symbol.stubs.iter().any(|(kind, _)| matches!(kind, StubKind::Address(_)));
        let base = match (&symbol.unit, &symbol.storage, symbol.entry) {
            (
                Unit::Variable { is_thread_local: true, .. }
                | Unit::External(External { is_thread_local: true, .. }),
                ..,
            ) => {
                return Err(LinkError::ThreadLocalMismatch(name));
            }
            (Unit::Variable { .. }, Some(storage), _) => storage.address(),
            (Unit::Broken { is_function: false, kind, reason }, ..) => {
                return Err(LinkError::Uncompilable { kind: *kind, reason: reason.clone(), name });
            }
            (Unit::External(external), ..) => {
                match self.external_address(&name, external.clone())? {
                    Some(address) => address,
                    None => self.callee(&name, None)?.address(),
                }
            }
            (unit, _, Some(entry)) if !has_address && *unit.layout() == EntryLayout::PLAIN => entry,
            _ => self.callee(&name, None)?.address(),
        };
        Ok(base.wrapping_add_signed(offset))
    }

    /// `None` if its address is that of a stub.
    fn external_address(
        &mut self,
        name: &Name,
        external: External,
    ) -> Result<Option<usize>, LinkError> {
        if !external.is_variable && self.host(name).is_some() {
            return Ok(None);
        }
        match self.native(name) {
            Ok(native) if external.is_variable || self.libc == Some(Mode::OwnProcess) => {
                let address = native.address();
                self.natives.push(native);
                Ok(Some(address))
            }
            Err(LinkError::Undefined(_) | LinkError::LibcDisabled(_)) if external.is_weak => {
                Ok(Some(0))
            }
            Err(error) if external.is_variable => Err(error),
            _ => Ok(None),
        }
    }

    /// The thread-local variable that `name` stands for, if it is one, and the distance from that.
    pub(in crate::runtime) fn thread_local(
        &mut self,
        name: &Name,
    ) -> Result<Option<(Arc<ThreadLocal>, isize)>, LinkError> {
        let (name, offset) = follow_aliases(name, |name| self.get(name))?;
        let symbol = self.symbol(&name);
        match (&symbol.unit, &symbol.thread_local) {
            (Unit::External(External { is_thread_local: true, .. }), None) => {
                let native = self.native(&name)?;
                self.natives.push(native.clone());
                let variable = ThreadLocal::native(self.instance, native);
                self.symbol_mut(&name).thread_local = Some(Arc::clone(&variable));
                Ok(Some((variable, offset)))
            }
            (Unit::Variable { is_thread_local: true, .. } | Unit::External(_), Some(variable)) => {
                Ok(Some((Arc::clone(variable), offset)))
            }
            (Unit::Broken { kind, reason, .. }, _) => {
                Err(LinkError::Uncompilable { kind: *kind, reason: reason.clone(), name })
            }
            _ => Ok(None),
        }
    }

    /// What a `blockaddress` is. A label keeps its number for good, since the program may have
    /// stored it.
    pub(super) fn label_number(
        &mut self,
        function: &Name,
        label: &SmolStr,
    ) -> Result<usize, LinkError> {
        let labels =
            &self.get(function).ok_or_else(|| LinkError::Undefined(function.clone()))?.labels;
        if let Some(&known) = labels.get(label) {
            return Ok(known as usize);
        }
        let labels = Arc::make_mut(&mut self.symbol_mut(function).labels);
        labels.insert(label.clone(), labels.len() as u32 + 1);
        Ok(labels.len())
    }

    /// The stub through which `name` is called with this signature, or with any.
    pub(in crate::runtime) fn callee(
        &mut self,
        name: &Name,
        signature: Option<&Signature>,
    ) -> Result<Arc<Stub>, LinkError> {
        let function = function_behind(name, |name| self.get(name))?;
        let kind = match signature {
            Some(signature) => StubKind::Call(signature.clone()),
            None => StubKind::Address(self.symbol(&function).unit.layout().clone()),
        };
        self.stub(&function, kind)
    }

    pub(super) fn host(&self, name: &Name) -> Option<&Host> {
        let (name, _) = split_scope(name);
        match &self.new_host {
            Some((new, host)) if new == name => Some(host),
            _ => self.installed.hosts.get(name),
        }
    }

    /// What the libraries have for an external name.
    pub(super) fn native(&self, name: &Name) -> Result<NativeSymbol, LinkError> {
        let symbol = find_native(name, &self.libraries, self.libc)?;
        if let Unit::External(External { mismatch: Some(mismatch), .. }) = &self.symbol(name).unit {
            let reason = format!(
                "the JIT cannot call {}, which is native code, with {mismatch}",
                Readable(name)
            );
            return Err(LinkError::Uncompilable {
                name: name.clone(),
                kind: ErrorKind::Unsupported,
                reason: reason.into(),
            });
        }
        Ok(symbol)
    }

    pub(super) fn stub(&mut self, name: &Name, kind: StubKind) -> Result<Arc<Stub>, LinkError> {
        if let Some((_, stub)) = self.symbol(name).stubs.iter().find(|(own, _)| *own == kind) {
            return Ok(Arc::clone(stub));
        }
        let stub = Arc::new(match &kind {
            StubKind::Address(layout) => Stub::new(&mut self.code, layout)?,
            StubKind::Call(_) => Stub::new(&mut self.code, &EntryLayout::PLAIN)?,
        });
        self.symbol_mut(name).stubs.push((kind, Arc::clone(&stub)));
        Ok(stub)
    }

    fn builtin(&mut self, builtin: &Builtin) -> Result<usize, LinkError> {
        if let Some(address) = builtin.fixed_address() {
            return Ok(address);
        }
        if let Some(stub) = self.installed.builtins.get(builtin).or(self.builtins.get(builtin)) {
            return Ok(stub.address());
        }
        builtin.check_exists()?;
        let stub = Stub::new(&mut self.code, &EntryLayout::PLAIN)?;
        let address = stub.address();
        self.builtins.insert(builtin.clone(), Arc::new(stub));
        Ok(address)
    }
}

pub(in crate::runtime) fn find_native(
    name: &Name,
    libraries: &[Library],
    libc: Option<Mode>,
) -> Result<NativeSymbol, LinkError> {
    let bare = plain_name(&split_scope(name).0[1..]);
    // A leading `\01` asks that the name be taken as it is.
    match NativeSymbol::find(bare.trim_start_matches('\u{1}'), libraries) {
        Some(symbol) if libc.is_some() || !symbol.is_of_system() => Ok(symbol),
        Some(_) => Err(LinkError::LibcDisabled(name.clone())),
        None => Err(LinkError::Undefined(name.clone())),
    }
}
