//! Makes a failing program and its pipeline as small as they can be while they still fail.

use chrec_ir::Id;

use crate::pipelines::Recipe;
use crate::sketch::{Block, Label, Module, Operand, Sketch, Statement, Type};

/// The parts of an instruction that it can do without.
const FLAGS: &[&str] = &[
    " nuw",
    " nsw",
    " exact",
    " disjoint",
    " nneg",
    " samesign",
    " inbounds",
    " nusw",
    " volatile",
    "musttail ",
    "tail ",
    " noundef",
    " nonnull",
    " dereferenceable(32)",
    " readonly",
    " writeonly",
    " readnone",
    " captures(none)",
    " nounwind",
    " willreturn",
    " noinline",
    " alwaysinline",
    " cold",
];

/// What is being shrunk.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) module: Module,
    pub(crate) recipe: Recipe,
}

struct Shrinker<F> {
    case: Case,
    /// The position of the function that is being shrunk.
    function: usize,
    still_fails: F,
    progressed: bool,
}

/// Tries every simplification again and again, until none keeps the failure.
pub(crate) fn shrink(case: Case, still_fails: impl FnMut(&Case) -> bool) -> Case {
    let mut shrinker = Shrinker { case, function: 0, still_fails, progressed: true };
    while std::mem::take(&mut shrinker.progressed) {
        shrinker.recipe();
        shrinker.roots();
        for function in 0..shrinker.case.module.functions.len() {
            shrinker.function = function;
            if shrinker.case.module.render().contains(&format!("{}(", shrinker.sketch().name)) {
                shrinker.whole_function();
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

    fn sketch(&self) -> &Sketch {
        &self.case.module.functions[self.function]
    }

    /// The same for an edit of the function.
    fn change(&mut self, edit: impl FnOnce(&mut Sketch) -> bool) -> bool {
        let function = self.function;
        self.attempt(|case| edit(&mut case.module.functions[function]))
    }

    fn apply(&mut self, edit: impl FnOnce(&mut Sketch)) -> bool {
        self.change(|sketch| {
            edit(sketch);
            true
        })
    }

    fn roots(&mut self) {
        for position in 1..self.case.module.functions.len() {
            self.attempt(|case| std::mem::take(&mut case.module.functions[position].is_root));
        }
        for position in 0..self.case.module.items.len() {
            if self.case.module.items[position].is_root {
                self.attempt(|case| std::mem::take(&mut case.module.items[position].is_root));
            }
        }
    }

    fn whole_function(&mut self) {
        self.change(|sketch| {
            let empty = Block { terminator: sketch.plain_return(), ..Block::default() };
            let entry = &mut sketch.blocks[Label::at(0)];
            let has_code = !entry.statements.is_empty() || !entry.targets.is_empty();
            *entry = empty;
            has_code
        });
        self.frame();
        for simplify in [Shrinker::edges, Shrinker::statements, Shrinker::operands] {
            for label in self.sketch().blocks.ids().rev() {
                if self.sketch().keeps_unreachable_blocks || self.sketch().reachable()[label] {
                    simplify(self, label);
                }
            }
        }
    }

    /// Tries the header without each of the words in one of its lists.
    fn words(&mut self, list: impl Fn(&mut Sketch) -> &mut Vec<String>) {
        for position in (0..list(&mut self.case.module.functions[self.function]).len()).rev() {
            self.apply(|sketch| _ = list(sketch).remove(position));
        }
    }

    /// Makes an `invoke` a `call`.
    fn stop_catching(&mut self, label: Label) -> bool {
        self.change(|sketch| {
            let block = &mut sketch.blocks[label];
            let Some((call, _)) = block.terminator.template.split_once(" to label ^") else {
                return false;
            };
            let template = call.replacen("invoke", "call", 1);
            block.statements.push(Statement { template, ..block.terminator.clone() });
            block.jump(block.targets[0]);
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
        self.change(|sketch| std::mem::take(&mut sketch.keeps_unreachable_blocks));
        self.words(|sketch| &mut sketch.linkage);
        self.words(|sketch| &mut sketch.result_attributes);
        self.words(|sketch| &mut sketch.attributes);
        for position in 0..self.sketch().parameters.len() {
            self.words(|sketch| &mut sketch.parameters[position].attributes);
        }
        for id in self.sketch().variables.ids() {
            if self.sketch().variables[id].in_memory {
                self.apply(|sketch| sketch.variables[id].in_memory = false);
            }
        }
    }

    fn edges(&mut self, label: Label) {
        let targets = self.sketch().blocks[label].targets.clone();
        self.change(|sketch| sketch.blocks[label].hints.pop().is_some());
        if self.stop_catching(label) {
            return;
        }
        if !targets.is_empty() {
            let returned = self.apply(|sketch| {
                let ret = sketch.plain_return();
                let block = &mut sketch.blocks[label];
                (block.terminator, block.targets) = (ret, Vec::new());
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
        let (sketch, reachable) = (self.sketch(), self.sketch().reachable());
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
        for position in (0..self.sketch().blocks[label].statements.len()).rev() {
            if self.apply(|sketch| _ = sketch.blocks[label].statements.remove(position)) {
                continue;
            }
            let Statement { result, template, operands } =
                self.sketch().blocks[label].statements[position].clone();
            let Some(result) = result.filter(|_| !template.is_empty()) else { continue };
            let variables = &self.sketch().variables;
            let ty = variables[result].ty;
            let mut stand_ins = operands;
            stand_ins.retain(
                |operand| matches!(*operand, Operand::Variable(id) if variables[id].ty == ty),
            );
            if matches!(ty, Type::Int(_)) {
                stand_ins.push(Operand::Int(1));
                let parameters =
                    self.sketch().parameters.iter().map(|parameter| parameter.variable);
                stand_ins
                    .extend(parameters.filter(|&id| variables[id].ty == ty).map(Operand::Variable));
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
        for position in 0..=self.sketch().blocks[label].statements.len() {
            let Statement { template, operands, .. } =
                at(&mut self.case.module.functions[self.function], label, position).clone();
            let metadata = template
                .find(", !")
                .filter(|_| !template.starts_with("call"))
                .map(|start| &template[start..]);
            let memory = template
                .find(" memory(")
                .and_then(|start| template[start..].split_inclusive(')').next());
            for part in FLAGS
                .iter()
                .copied()
                .chain(metadata)
                .chain(memory)
                .filter(|part| template.contains(part))
            {
                self.apply(|sketch| {
                    let statement = at(sketch, label, position);
                    statement.template = statement.template.replacen(part, "", 1);
                });
            }
            for (index, operand) in operands.into_iter().enumerate() {
                let simpler: &[i128] = match operand {
                    Operand::Variable(id)
                        if matches!(self.sketch().variables[id].ty, Type::Int(_)) =>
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
