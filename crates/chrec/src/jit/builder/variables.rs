//! A builder's variables. A read is a placeholder until the function's graph is complete, and is
//! then replaced by the value that reaches it, or by a phi.

use chrec_ir::{BlockId, DominatorTree, Origin, Type, ValueId};
use chrec_transform::{Access, SsaBuilder};

use super::mistake::{Checked, Mistake, MistakeKind};
use super::{Builder, BuilderId, Operand, Reading};

/// A name for a value that may change. It has no address; for that, use [`Builder::stack_slot`].
/// The example of [`Builder`] sums into one.
#[derive(Clone, Debug)]
pub struct Variable {
    builder: BuilderId,
    index: usize,
}

/// What has been done with one variable.
pub(super) struct History {
    ty: Type,
    /// Each access with its block and its step, in the order in which they were built.
    accesses: Vec<(BlockId, Access, ValueId)>,
}

impl Builder {
    /// A new variable that starts as `value`.
    #[track_caller]
    pub fn variable(&mut self, value: impl Into<Operand>) -> Variable {
        let (value, variable) =
            (value.into(), Variable { builder: self.id, index: self.variables.len() });
        self.variables.push(History { ty: value.ty.clone(), accesses: Vec::new() });
        self.set(&variable, value);
        variable
    }

    /// What a variable holds now.
    #[track_caller]
    pub fn get(&mut self, variable: &Variable) -> Operand {
        self.compute(|builder| {
            let ty = builder.type_of(variable)?;
            let unknown = builder.editor.poison(ty);
            let placeholder = builder.ir().freeze(unknown);
            builder.note(variable, Access::Read(placeholder));
            Ok(placeholder)
        })
    }

    /// Assigns to a variable.
    #[track_caller]
    pub fn set(&mut self, variable: &Variable, value: impl Into<Operand>) {
        self.step(|builder| {
            let ty = builder.type_of(variable)?;
            let value = builder.accept_as(&value.into(), &ty, Reading::Bits)?;
            builder.note(variable, Access::Write(value));
            Ok(())
        });
    }

    fn type_of(&self, variable: &Variable) -> Checked<Type> {
        if variable.builder != self.id {
            return Err(MistakeKind::Foreign);
        }
        Ok(self.variables[variable.index].ty.clone())
    }

    fn note(&mut self, variable: &Variable, access: Access) {
        let site = self.site();
        self.variables[variable.index].accesses.push((self.block, access, site));
    }

    /// Replaces the placeholders in all blocks that can run.
    pub(super) fn resolve_variables(
        &mut self,
        dominators: &DominatorTree,
        ssa: &mut SsaBuilder<'_>,
    ) {
        for History { ty, accesses } in &self.variables {
            let reachable = accesses.iter().filter(|access| dominators.is_reachable(access.0));
            let reachable: Vec<_> = reachable.map(|&(block, access, _)| (block, access)).collect();
            let (_, _, declaration) = accesses[0];
            ssa.rewrite(
                &mut self.editor,
                ty.clone(),
                Origin::derived(declaration, "built"),
                &reachable,
            );
        }
    }

    /// An access leaves no instruction, so it is checked apart from those. A variable, like a value,
    /// can be read only where it has been made on every path.
    pub(super) fn check_assignments(&self, dominators: &DominatorTree) -> Result<(), Mistake> {
        for History { accesses, .. } in &self.variables {
            for &(block, access, site) in accesses {
                let home = accesses[0].0;
                let is_available = match access {
                    Access::Write(value) => self.is_available(dominators, value, block),
                    _ if !dominators.is_reachable(block) => true,
                    _ => dominators.is_reachable(home) && dominators.dominates(home, block),
                };
                if !is_available {
                    return Err(self.mistake_at(site, MistakeKind::NotAvailable));
                }
            }
        }
        Ok(())
    }
}
