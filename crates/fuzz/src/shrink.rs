//! Makes a failing program and its pipeline as small as they can be while they still fail.

use chrec_ir::Id;

use crate::pipelines::Recipe;
use crate::sketch::{Label, Operand, Sketch, Statement, Type};

const FLAGS: [&str; 9] = [
    " nuw",
    " nsw",
    " exact",
    " disjoint",
    " nneg",
    " samesign",
    " inbounds",
    " nusw",
    " volatile",
];

/// What is being shrunk.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) sketch: Sketch,
    pub(crate) recipe: Recipe,
}

struct Shrinker<F> {
    case: Case,
    still_fails: F,
    progressed: bool,
}

/// Tries every simplification again and again, until none keeps the failure.
pub(crate) fn shrink(case: Case, still_fails: impl FnMut(&Case) -> bool) -> Case {
    let mut shrinker = Shrinker { case, still_fails, progressed: true };
    while std::mem::take(&mut shrinker.progressed) {
        shrinker.recipe();
        shrinker.frame();
        for simplify in [Shrinker::edges, Shrinker::statements, Shrinker::operands] {
            for label in shrinker.case.sketch.blocks.ids().rev() {
                if shrinker.case.sketch.keeps_unreachable_blocks
                    || shrinker.case.sketch.reachable()[label]
                {
                    simplify(&mut shrinker, label);
                }
            }
        }
    }
    shrinker.case
}

impl<F: FnMut(&Case) -> bool> Shrinker<F> {
    /// Keeps an edit if the failure stays. The edit says whether it changed anything.
    fn attempt(&mut self, edit: impl FnOnce(&mut Case) -> bool) -> bool {
        let mut candidate = self.case.clone();
        let kept = edit(&mut candidate) && (self.still_fails)(&candidate);
        if kept {
            (self.case, self.progressed) = (candidate, true);
        }
        kept
    }

    fn apply(&mut self, edit: impl FnOnce(&mut Sketch)) -> bool {
        self.attempt(|case| {
            edit(&mut case.sketch);
            true
        })
    }

    fn recipe(&mut self) {
        for position in (0..self.case.recipe.passes.len()).rev() {
            self.attempt(|case| case.recipe.passes.drain(position..=position).count() > 0);
        }
        for position in (0..self.case.recipe.settings.len()).rev() {
            self.attempt(|case| case.recipe.settings.drain(position..=position).count() > 0);
        }
    }

    fn frame(&mut self) {
        self.attempt(|case| std::mem::take(&mut case.sketch.keeps_unreachable_blocks));
        self.attempt(|case| !std::mem::take(&mut case.sketch.attributes).is_empty());
        for position in 0..self.case.sketch.parameters.len() {
            self.attempt(|case| {
                !std::mem::take(&mut case.sketch.parameters[position].1).is_empty()
            });
        }
        for id in self.case.sketch.variables.ids() {
            if self.case.sketch.variables[id].in_memory {
                self.apply(|sketch| sketch.variables[id].in_memory = false);
            }
        }
    }

    fn edges(&mut self, label: Label) {
        let targets = self.case.sketch.blocks[label].targets.clone();
        self.attempt(|case| case.sketch.blocks[label].hints.pop().is_some());
        if !targets.is_empty() {
            let returned = self.apply(|sketch| {
                let block = &mut sketch.blocks[label];
                (block.terminator, block.targets) = (Statement::new("ret i64 0", &[]), Vec::new());
            });
            if returned
                || targets.len() > 1
                    && targets
                        .iter()
                        .any(|&target| self.apply(|sketch| sketch.blocks[label].jump(target)))
            {
                return;
            }
        }
        let (sketch, reachable) = (&self.case.sketch, self.case.sketch.reachable());
        let edges_to = |wanted: Label| {
            let written = sketch
                .blocks
                .iter()
                .filter(|&(from, _)| sketch.keeps_unreachable_blocks || reachable[from]);
            written
                .flat_map(|(_, block)| &block.targets)
                .filter(|&&target| target == wanted)
                .count()
        };
        match targets[..] {
            [next] if next != label && edges_to(next) == 1 => self.apply(|sketch| {
                let mut merged = std::mem::take(&mut sketch.blocks[next]);
                sketch.blocks[next].terminator = Statement::new("unreachable", &[]);
                merged.statements.splice(..0, sketch.blocks[label].statements.drain(..));
                sketch.blocks[label] = merged;
            }),
            [next]
                if next != label
                    && label.index() > 0
                    && edges_to(label) > 0
                    && sketch.blocks[label].statements.is_empty() =>
            {
                self.apply(|sketch| {
                    let targets =
                        sketch.blocks.items_mut().iter_mut().flat_map(|block| &mut block.targets);
                    targets.filter(|target| **target == label).for_each(|target| *target = next);
                    sketch.blocks[label] = Default::default();
                    sketch.blocks[label].terminator = Statement::new("unreachable", &[]);
                })
            }
            _ => false,
        };
    }

    fn statements(&mut self, label: Label) {
        for position in (0..self.case.sketch.blocks[label].statements.len()).rev() {
            if self.apply(|sketch| _ = sketch.blocks[label].statements.remove(position)) {
                continue;
            }
            let Statement { result, template, operands } =
                self.case.sketch.blocks[label].statements[position].clone();
            let Some(result) = result.filter(|_| !template.is_empty()) else { continue };
            let variables = &self.case.sketch.variables;
            let ty = variables[result].ty;
            let mut stand_ins = operands;
            stand_ins.retain(
                |operand| matches!(*operand, Operand::Variable(id) if variables[id].ty == ty),
            );
            if matches!(ty, Type::Int(_)) {
                stand_ins.push(Operand::Int(1));
                let parameters =
                    self.case.sketch.parameters.iter().filter(|&&(id, _)| variables[id].ty == ty);
                stand_ins.extend(parameters.map(|&(id, _)| Operand::Variable(id)));
            }
            let copy = |operand| {
                move |sketch: &mut Sketch| {
                    sketch.blocks[label].statements[position] = Statement::copy(result, operand)
                }
            };
            stand_ins.into_iter().any(|operand| self.apply(copy(operand)));
        }
    }

    fn operands(&mut self, label: Label) {
        fn at(sketch: &mut Sketch, label: Label, position: usize) -> &mut Statement {
            let block = &mut sketch.blocks[label];
            block.statements.get_mut(position).unwrap_or(&mut block.terminator)
        }
        for position in 0..=self.case.sketch.blocks[label].statements.len() {
            let Statement { template, operands, .. } =
                at(&mut self.case.sketch, label, position).clone();
            let metadata = template.find(", !").map(|start| &template[start..]);
            for part in FLAGS.into_iter().chain(metadata).filter(|part| template.contains(part)) {
                self.apply(|sketch| {
                    let statement = at(sketch, label, position);
                    statement.template = statement.template.replacen(part, "", 1);
                });
            }
            for (index, operand) in operands.into_iter().enumerate() {
                let simpler: &[i128] = match operand {
                    Operand::Variable(id)
                        if matches!(self.case.sketch.variables[id].ty, Type::Int(_)) =>
                    {
                        &[0, 1]
                    }
                    Operand::Int(2.. | ..0) | Operand::Text("poison" | "undef") => &[0, 1],
                    _ => &[],
                };
                let set = |number| {
                    move |sketch: &mut Sketch| {
                        at(sketch, label, position).operands[index] = Operand::Int(number)
                    }
                };
                simpler.iter().any(|&number| self.apply(set(number)));
            }
        }
    }
}
