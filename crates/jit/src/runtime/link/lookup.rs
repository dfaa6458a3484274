//! From a name to an address, through aliases, stubs and C's library.

use std::sync::Arc;

use super::Link;
use crate::compile::Import;
use crate::host::{Builtin, CSymbol, EntryLayout, Stub};
use crate::runtime::symbols::{Host, follow_aliases, function_behind};
use crate::{LinkError, Name, Signature, Unit};

impl Link<'_> {
    pub(super) fn import(&mut self, import: &Import) -> Result<usize, LinkError> {
        match import {
            Import::Address(name) => self.address(name),
            Import::Callee(name, signature) => Ok(self.callee(name, signature)?.address()),
            Import::Builtin(builtin) => self.builtin(builtin),
        }
    }

    pub(in crate::runtime) fn address(&mut self, name: &Name) -> Result<usize, LinkError> {
        let (name, offset) = follow_aliases(name, |name| self.get(name))?;
        let symbol = self.symbol(&name);
        let base = match (&symbol.unit, &symbol.storage) {
            (Unit::Variable(_), Some(storage)) => storage.address(),
            (Unit::Broken { is_function: false, kind, reason }, _) => {
                return Err(LinkError::Uncompilable { kind: *kind, reason: reason.clone(), name });
            }
            (Unit::External { is_weak: true, .. }, _)
                if self.host(&name).is_none() && self.c_symbol(&name).is_err() =>
            {
                0
            }
            (Unit::External { is_function: false, .. }, _) => {
                let variable = self.c_symbol(&name)?;
                let address = variable.address();
                self.c_symbols.push(variable);
                address
            }
            _ => self.stub(&name, None)?.address(),
        };
        Ok(base.wrapping_add_signed(offset))
    }

    /// The stub through which `name` is called with this signature.
    pub(in crate::runtime) fn callee(
        &mut self,
        name: &Name,
        signature: &Signature,
    ) -> Result<Arc<Stub>, LinkError> {
        let function = function_behind(name, |name| self.get(name))?;
        self.stub(&function, Some(signature))
    }

    pub(super) fn host(&self, name: &Name) -> Option<&Host> {
        match &self.new_host {
            Some((new, host)) if new == name => Some(host),
            _ => self.installed.hosts.get(name),
        }
    }

    pub(super) fn c_symbol(&self, name: &Name) -> Result<CSymbol, LinkError> {
        // A leading `\01` asks that the name be taken as it is.
        let bare = name.trim_start_matches('@').trim_matches('"').trim_start_matches("\\01");
        match (CSymbol::find(bare), self.libc) {
            (Some(symbol), Some(_)) => Ok(symbol),
            (Some(_), None) => Err(LinkError::LibcDisabled(name.clone())),
            (None, _) => Err(LinkError::Undefined(name.clone())),
        }
    }

    fn stub(&mut self, name: &Name, signature: Option<&Signature>) -> Result<Arc<Stub>, LinkError> {
        if let Some((_, stub)) =
            self.symbol(name).stubs.iter().find(|(own, _)| own.as_ref() == signature)
        {
            return Ok(Arc::clone(stub));
        }
        let stub = Arc::new(Stub::new(&mut self.code, EntryLayout::PLAIN)?);
        self.symbol_mut(name).stubs.push((signature.cloned(), Arc::clone(&stub)));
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
        let stub = Stub::new(&mut self.code, EntryLayout::PLAIN)?;
        let address = stub.address();
        self.builtins.insert(builtin.clone(), Arc::new(stub));
        Ok(address)
    }
}
