//! Checks what only a whole function shows.

use chrec_ir::{BlockId, BuiltBody, BuiltContent, DominatorTree, Op, Type, ValueId};
use chrec_transform::SsaBuilder;

use super::{Builder, Built, Mistake, MistakeKind, Prototype};

impl Builder {
    /// The function as LLVM IR. A mistake gives a function that has this as its error.
    #[track_caller]
    pub fn finish(self) -> String {
        let name = self.prototype.name.clone();
        self.try_finish().map_or_else(|mistake| mistake.as_function(&name), |own| own.to_string())
    }

    /// The function. Running off its end returns if it is `void`, and otherwise traps.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [x]) = Builder::new("f", [Type::Int(8)], Type::Void);
    /// builder.binary(BinaryOp::Add, x, 256);
    /// assert_eq!(builder.try_finish().unwrap_err().at.line(), line!() - 1);
    /// ```
    #[track_caller]
    pub fn try_finish(mut self) -> Result<Built, Mistake> {
        match self.prototype.signature.result_type {
            Type::Void => self.return_void(),
            _ => self.trap(),
        }
        if let Some(mistake) = self.mistake {
            return Err(mistake);
        }
        let cfg = self.editor.cfg();
        let dominators = DominatorTree::of(&cfg);
        self.check_instructions(&dominators)?;
        self.check_assignments(&dominators)?;
        self.resolve_variables(&dominators, &mut SsaBuilder::new(&cfg, &dominators));

        let (body, origins) = self.editor.finish();
        let step_of = |value| origins.value(value).source.expect("a step has made it");
        let sites = body.all_instructions().map(|value| self.sites[step_of(value)].clone());
        let body = BuiltBody { sites: sites.collect(), body: body.into() };
        let Prototype { name, linkage, signature, .. } = self.prototype;
        Ok(Built::new(&name, linkage, BuiltContent::Function(signature, body)))
    }

    fn check_instructions(&self, dominators: &DominatorTree) -> Result<(), Mistake> {
        let editor = &self.editor;
        for block in editor.blocks().filter(|&block| dominators.is_reachable(block)) {
            for value in editor.instructions(block) {
                let data = editor.get(value);
                // A phi needs each operand only where that comes from.
                let place = |position| if data.is_phi() { data.targets[position] } else { block };
                let mut operands = data.operands.iter().enumerate();
                let kind =
                    if !operands.all(|(at, &own)| self.is_available(dominators, own, place(at))) {
                        MistakeKind::NotAvailable
                    } else if !data.is_phi()
                        && data.targets.iter().any(|&to| editor.first(to).is_none())
                    {
                        MistakeKind::LabelNotPlaced
                    } else {
                        continue;
                    };
                let site = editor.origin(value).source.expect("a step has made it");
                return Err(self.mistake_at(site, kind));
            }
        }
        Ok(())
    }

    /// Whether `value` has been computed on every path to a use in `block`. Within one block the
    /// order is right by itself, since an operand exists only once its instruction does.
    pub(super) fn is_available(
        &self,
        dominators: &DominatorTree,
        value: ValueId,
        block: BlockId,
    ) -> bool {
        let data = self.editor.get(value);
        // An `invoke` has a result only where it returns to, and nothing else leads there.
        let home = if data.op == Op::Invoke { Some(data.targets[0]) } else { data.block };
        match home {
            Some(home) if dominators.is_reachable(block) => {
                dominators.is_reachable(home) && dominators.dominates(home, block)
            }
            _ => true,
        }
    }

    pub(super) fn mistake_at(&self, site: ValueId, kind: MistakeKind) -> Mistake {
        Mistake { kind, at: self.sites[site].built_at }
    }
}
