//! Makes the stubs that calls go through, and points them at their targets.

use std::io;

use super::{Symbol, Symbols};
use crate::host::Stub;
use crate::runtime::target::Target;
use crate::{Name, Signature};

/// One stub of a name.
pub(super) struct Way {
    stub: Stub,
    /// `None` for the stub that is the function's address.
    signature: Option<Signature>,
    /// What it leads to if its signature does not fit.
    mismatch: Option<Target>,
}

impl Symbols {
    pub(super) fn stub(
        &mut self,
        name: &Name,
        signature: Option<&Signature>,
    ) -> Result<usize, String> {
        let stubs = &mut self.symbol(name).stubs;
        if let Some(way) = stubs.iter().find(|way| way.signature.as_ref() == signature) {
            return Ok(way.stub.address());
        }
        let stub = Stub::new().map_err(|error| error.to_string())?;
        let address = stub.address();
        stubs.push(Way { stub, signature: signature.cloned(), mismatch: None });
        self.unpublished.push(name.clone());
        Ok(address)
    }

    /// Does `work`, and then makes any stub that it has added usable.
    pub(in crate::runtime) fn publishing<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        let result = work(self);
        self.publish().map_err(|error| error.to_string()).and(result)
    }

    /// Points stubs at their targets. New ones go first, since the new code that the others lead
    /// to may call them at once.
    pub(in crate::runtime) fn publish(&mut self) -> io::Result<()> {
        self.unpublished.sort_unstable();
        self.unpublished.dedup();
        let mut stores = Vec::new();
        for name in &self.unpublished {
            let Some(Symbol { target: Some(target), stubs, .. }) = self.all.get_mut(name) else {
                continue;
            };
            for (position, way) in stubs.iter_mut().enumerate() {
                let both = target.signature().zip(way.signature.as_ref());
                let unfit = both.filter(|(own, call)| !own.accepts(call));
                let mismatch = unfit.map(|(own, call)| {
                    Target::failure(format!("{name} is `{own}`, but is called as `{call}`"))
                });
                self.retired.extend(std::mem::replace(&mut way.mismatch, mismatch.transpose()?));
                stores.push((
                    way.stub.is_set(),
                    name,
                    position,
                    way.mismatch.as_ref().unwrap_or(target).address(),
                ));
            }
        }
        stores.sort_unstable_by_key(|store| store.0);
        stores.into_iter().for_each(|(_, name, position, target)| {
            self.all[name].stubs[position].stub.set(target)
        });
        self.unpublished.clear();
        Ok(())
    }
}
