//! Takes a draft over, in an order that is safe for the threads that are running meanwhile.

use std::mem;
use std::sync::Arc;

use super::Link;
use super::data::State;
use crate::host::{Exposure, Instance, Routine, Stub, publish};
use crate::runtime::symbols::{Symbol, Symbols, Target};
use crate::translate::stack_words;
use crate::{LinkError, Name, Signature};

/// A stub that is to lead to a routine.
struct Redirection {
    /// `None` for a builtin.
    name: Option<Name>,
    stub: Arc<Stub>,
    routine: Arc<Routine>,
}

impl Link<'_> {
    pub(in crate::runtime) fn commit(mut self) -> Result<(), LinkError> {
        let draft = mem::take(&mut self.draft);
        let redirections = self.redirections(&draft)?;
        let Link {
            installed,
            instance,
            libc,
            libraries,
            new_host,
            builtins,
            natives,
            diversions,
            code,
            data,
            ..
        } = self;
        code.write()?;

        // Nothing fails from here on. What is replaced is dropped last, since that may run the
        // host's code.
        (installed.libc, installed.libraries) = (libc, libraries);
        installed.builtins.extend(builtins);
        let _old_host = new_host.map(|(name, host)| installed.hosts.insert(name, host));
        for (name, symbol) in &draft {
            keep_what_no_stub_holds(instance, installed.all.get(name), symbol);
        }
        for diversion in diversions {
            instance.keep_routine(Arc::new(diversion));
        }
        let _old_symbols = installed.take_over(draft);
        for symbol in natives {
            symbol.admit(instance, libc.unwrap_or_default());
        }

        // First comes all that no thread can reach yet, since the rest may lead to it at once.
        let (old_stubs, new_stubs): (Vec<_>, Vec<_>) =
            redirections.into_iter().partition(|redirection| redirection.stub.has_target());
        let (new_data, old_data): (Vec<_>, Vec<_>) =
            data.into_iter().partition(|write| matches!(write.state, State::New));
        let redirect = |Redirection { name, stub, routine }| {
            let exposure = match name.is_some_and(|name| installed.exposed.contains(&name)) {
                true => Exposure::ReachableFromPointer,
                false => Exposure::CalledByName,
            };
            instance.redirect(&stub, routine, exposure);
        };
        for write in new_data {
            write.apply();
            instance.keep(write.storage);
        }
        for redirection in new_stubs {
            redirect(redirection);
        }
        if !old_data.is_empty() {
            publish();
        }
        for write in old_data {
            write.apply();
        }
        if !old_stubs.is_empty() {
            publish();
            for redirection in old_stubs {
                redirect(redirection);
            }
            instance.collect();
        }
        Ok(())
    }

    /// Makes the routines for the stubs that are new or whose names have a new target.
    fn redirections<'s>(
        &mut self,
        draft: impl IntoIterator<Item = (&'s Name, &'s Symbol)>,
    ) -> Result<Vec<Redirection>, LinkError> {
        let mut redirections = Vec::new();
        for (name, symbol) in draft {
            for (position, (kind, stub)) in symbol.stubs.iter().enumerate() {
                if self.retargeted.contains(name) || !stub.has_target() {
                    let routine = self.routine(name, &symbol.target, position, kind.signature())?;
                    redirections.push(Redirection {
                        name: Some(name.clone()),
                        stub: Arc::clone(stub),
                        routine,
                    });
                }
            }
        }
        for (builtin, stub) in &self.builtins {
            let routine = Arc::new(builtin.routine(&mut self.code, self.libc.unwrap_or_default())?);
            redirections.push(Redirection { name: None, stub: Arc::clone(stub), routine });
        }
        Ok(redirections)
    }

    /// What the stub at this position among those of `name` leads to.
    fn routine(
        &mut self,
        name: &Name,
        target: &Target,
        position: usize,
        called: Option<&Signature>,
    ) -> Result<Arc<Routine>, LinkError> {
        let (routine, own) = match target {
            Target::Code(routine, function) => (routine, &function.compiled.signature),
            Target::Forward(stubs) => {
                return Ok(Arc::new(Routine::forward(Arc::clone(&stubs[position]))));
            }
            Target::Host(host) => (&host.routine, &host.signature),
            Target::Native(symbol) => {
                self.natives.push(symbol.clone());
                let (linkage, words) =
                    (self.libc.unwrap_or_default(), called.and_then(stack_words));
                return symbol.routine(&mut self.code, self.instance, linkage, words).map(Arc::new);
            }
            Target::Builtin(builtin) => {
                return builtin
                    .routine(&mut self.code, self.libc.unwrap_or_default())
                    .map(Arc::new);
            }
            Target::Failure(error) => return self.failure(error.clone()),
        };
        match called {
            Some(called) if !own.accepts(called) => {
                self.failure(LinkError::wrong_signature(name, own, called))
            }
            _ => Ok(Arc::clone(routine)),
        }
    }

    fn failure(&mut self, error: LinkError) -> Result<Arc<Routine>, LinkError> {
        Routine::failure(&mut self.code, self.instance, error).map(Arc::new)
    }
}

/// Handles keep the instance alive when the symbols have gone, so that has to own all that code
/// refers to.
fn keep_what_no_stub_holds(instance: &Instance, old: Option<&Symbol>, new: &Symbol) {
    if let (Target::Code(routine, _), Some(_)) = (&new.target, new.entry)
        && old.is_none_or(|old| old.entry != new.entry)
    {
        instance.keep_routine(Arc::clone(routine));
    }
    let old_variable = old.and_then(|old| old.thread_local.as_ref());
    if let Some(variable) = &new.thread_local
        && old_variable.is_none_or(|old| !Arc::ptr_eq(old, variable))
    {
        instance.keep_thread_local(Arc::clone(variable));
    }
}

impl Symbols {
    /// Puts the draft's symbols in the table and in its indexes, and gives those that they replace.
    fn take_over(&mut self, draft: impl IntoIterator<Item = (Name, Symbol)>) -> Vec<Symbol> {
        let (mut replaced, mut exposed) = (Vec::new(), Vec::new());
        for (name, symbol) in draft {
            let old = self.all.remove(&name);
            let is_changed = old.as_ref().is_none_or(|old| old.unit != symbol.unit);
            if is_changed {
                for used in old.iter().flat_map(|old| old.unit.uses()) {
                    if let Some(users) = self.users.get_mut(used) {
                        users.remove(&name);
                    }
                }
                for used in symbol.unit.uses() {
                    self.users.entry(used.clone()).or_default().insert(name.clone());
                }
            }
            if symbol.stubs.iter().any(|(kind, _)| kind.signature().is_none()) {
                exposed.push(name.clone());
            }
            if is_changed && self.exposed.contains(&name) {
                exposed.extend(symbol.unit.uses().into_iter().cloned());
            }
            self.all.insert(name, symbol);
            replaced.extend(old);
        }
        self.expose(exposed);
        replaced
    }

    /// Adds `names` and all that they use to the exposed. Nothing is ever taken off, since an old
    /// version that C's library is running may still call it.
    fn expose(&mut self, mut names: Vec<Name>) {
        while let Some(name) = names.pop() {
            if self.exposed.insert(name.clone())
                && let Some(symbol) = self.all.get(&name)
            {
                names.extend(symbol.unit.uses().into_iter().cloned());
            }
        }
    }
}
