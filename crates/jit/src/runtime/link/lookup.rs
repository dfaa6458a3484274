//! From a name to an address, through aliases and C's library.

use super::{NOWHERE, Symbols, is_function};
use crate::compile::Import;
use crate::host::{self, Storage};
use crate::runtime::target::Target;
use crate::{Name, Signature, Unit};

const MAX_ALIAS_DEPTH: usize = 64;

impl Symbols {
    pub(super) fn c_symbol(&self, name: &Name) -> Result<usize, String> {
        // A leading `\01` asks that the name be taken as it is.
        let bare = name[1..].trim_matches('"').trim_start_matches("\\01");
        match host::c_symbol(bare) {
            Some(address) if self.has_libc => Ok(address),
            Some(_) => {
                Err(format!("{name} is not defined; C's library has it, but is not enabled"))
            }
            None => Err(format!("{name} is not defined")),
        }
    }

    pub(super) fn import(&mut self, import: &Import) -> Result<usize, String> {
        match import {
            Import::Address(name) => self.address(name),
            Import::Callee(name, signature) => self.entry(name, signature),
            Import::Helper(name) => {
                let address =
                    host::helper(name).ok_or_else(|| format!("the system lacks `{name}`"))?;
                host::native_thunk(address).map_err(|error| error.to_string())
            }
        }
    }

    /// What `name` stands for in the end, and at what distance from it.
    fn follow(&self, name: &Name) -> Result<(Name, isize), String> {
        let (mut base, mut offset) = (name, 0_isize);
        for _ in 0..MAX_ALIAS_DEPTH {
            match self.unit(base).ok_or_else(|| format!("{base} is not defined"))? {
                Unit::Alias(to) => {
                    (base, offset) = (&to.base, offset.wrapping_add(to.offset as isize))
                }
                _ => return Ok((base.clone(), offset)),
            }
        }
        Err(format!(
            "the alias {name} stands for itself, or leads through over {MAX_ALIAS_DEPTH} others"
        ))
    }

    pub(in crate::runtime) fn address(&mut self, name: &Name) -> Result<usize, String> {
        let (name, offset) = self.follow(name)?;
        let symbol = &self.all[&name];
        let base = match &symbol.unit {
            Unit::Variable(_) => symbol.storage.last().map_or(NOWHERE, Storage::address),
            Unit::Broken { is_function: false, reason } => return Err(reason.clone()),
            Unit::External { is_weak: true, .. }
                if !self.hosts.contains_key(&name) && self.c_symbol(&name).is_err() =>
            {
                0
            }
            Unit::External { is_function: false, .. } => self.c_symbol(&name)?,
            _ => self.stub(&name, None)?,
        };
        Ok(base.wrapping_add_signed(offset))
    }

    fn callee(&self, name: &Name) -> Result<Name, String> {
        match self.follow(name)? {
            (base, 0) if is_function(&self.all[&base].unit) => Ok(base),
            _ => Err(format!("{name} is not a function")),
        }
    }

    pub(in crate::runtime) fn signature(&self, name: &Name) -> Result<Option<Signature>, String> {
        match &self.all[&self.callee(name)?].target {
            Some(Target::Failure(_, reason)) => Err(reason.clone()),
            target => Ok(target.as_ref().and_then(Target::signature).cloned()),
        }
    }

    pub(in crate::runtime) fn entry(
        &mut self,
        name: &Name,
        signature: &Signature,
    ) -> Result<usize, String> {
        self.stub(&self.callee(name)?, Some(signature))
    }
}
