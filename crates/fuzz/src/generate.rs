//! Makes a random program. This file has the frame of a function and the means to build it.
//!
//! Each program draws its own widths and its own taste for flags, memory and effects, so that some
//! are plain enough for every pass to act and others are as awkward as can be.

mod algebra;
mod arrays;
mod counters;
mod dense;
mod expressions;
mod hazards;
mod idioms;
mod kernels;
mod ladder;
mod loops;
mod memory;
mod module;
mod statements;

use fastrand::Rng;
pub(crate) use module::{HOST_ERROR, RAISE};

use crate::sketch::{
    Block, Label, Module, Operand, Parameter, Sketch, Statement, Type, Variable, VariableId,
};

const X86_64: &str = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const BIG_ENDIAN: &str = "E-i64:64-n32:64";
const OTHER_LAYOUTS: [&str; 3] = ["", "e-p:32:32-i64:64-n32", BIG_ENDIAN];
/// Widths at which one bit more or less meets a limit of the compiler's own arithmetic.
const EDGE_WIDTHS: [u32; 8] = [1, 1, 2, 63, 65, 127, 127, 128];
/// How many programs in a hundred are [`dense`].
const DENSE_SHARE: u32 = 40;
/// One program in this many is a loop over [`arrays`], and another is a nest over tables.
const ARRAYS_PERIOD: u64 = 10;
/// One program in this many is a [`ladder`], which costs as much as ten others.
const LADDER_PERIOD: u64 = 256;

/// Whether the seed gives functions that call one another, and not one function with loops.
pub fn has_several_functions(seed: u64) -> bool {
    matches!(seed % 5, 1 | 2)
}

/// Whether the seed gives code over arrays, of the kind that the vectorisers take.
pub(crate) fn is_over_arrays(seed: u64) -> bool {
    seed.is_multiple_of(ARRAYS_PERIOD)
}

/// Whether the seed gives a nest over tables, of the kind that `loop-nest` reorders.
pub(crate) fn is_table(seed: u64) -> bool {
    seed % ARRAYS_PERIOD == ARRAYS_PERIOD / 2
}

/// The program for this seed.
pub(crate) fn generate(seed: u64) -> Module {
    if has_several_functions(seed) {
        return module::generate(seed);
    }
    let mut generator = Generator::new(seed);
    generator.frame();
    let mut items = Vec::new();
    if seed % LADDER_PERIOD == LADDER_PERIOD / 2 {
        generator.ladder_function()
    } else if is_over_arrays(seed) {
        items.push(generator.array_function());
    } else if is_table(seed) {
        items.push(generator.table_function());
    } else if generator.chance(DENSE_SHARE) {
        generator.dense_function()
    } else {
        generator.function()
    }
    Module { layout: generator.layout, functions: vec![generator.sketch], items }
}

/// How often a program does each thing, in percent.
struct Taste {
    flags: u32,
    poison: u32,
    memory: u32,
    effects: u32,
    control: u32,
    hazards: u32,
    idioms: u32,
    allocas: u32,
    /// Whether each loop walks along several arrays.
    streams: bool,
    /// Whether most accesses are to overlapping parts of a local object.
    unions: bool,
}

/// Where `continue` and `break` go, and the counter of the loop.
#[derive(Clone, Copy)]
struct Enclosing {
    latch: Label,
    exit: Label,
    counter: VariableId,
}

struct Generator {
    rng: Rng,
    layout: &'static str,
    sketch: Sketch,
    /// The rest of the module, if there is any.
    scene: module::Scene,
    taste: Taste,
    widths: Vec<u32>,
    current: Label,
    /// The variables that may be read, oldest first.
    scope: Vec<VariableId>,
    /// The integers that no loop changes.
    inputs: Vec<VariableId>,
    /// Those that statements assign again and again.
    accumulators: Vec<VariableId>,
    enclosing: Vec<Enclosing>,
    /// The small local objects, which only constant indices reach.
    records: Vec<Operand>,
    landing_pad: Option<Label>,
    loops_left: u32,
    stored_results: u32,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let mut pick = |choices: &[u32]| choices[rng.usize(..choices.len())];
        let taste = Taste {
            flags: pick(&[0, 15, 40, 70]),
            poison: pick(&[0, 0, 0, 3]),
            memory: pick(&[0, 0, 15, 40]),
            effects: pick(&[0, 0, 8, 20]),
            control: pick(&[0, 10, 30]),
            hazards: pick(&[0, 15, 35]),
            idioms: pick(&[0, 0, 5, 30]),
            allocas: pick(&[0, 0, 0, 0, 40, 100]),
            streams: seed % 16 == 15,
            unions: seed % 32 == 9,
        };
        let mut widths = vec![pick(&[8, 8, 8, 32, 32, 32, 32, 64, 64, 16, 3, 4, 5, 7, 13, 33])];
        if seed % 16 == 3 {
            widths[0] = pick(&EDGE_WIDTHS);
        }
        for _ in 0..pick(&[0, 1, 1, 2]) {
            widths.push(pick(&[8, 16, 32, 32, 64, 64, 64, 2, 6, 9, 31, 48, 65, 128]));
        }
        let loops_left = pick(&[1, 1, 1, 2, 2, 3, 4]);
        let mut sketch = Sketch {
            name: "@f".to_owned(),
            is_root: true,
            result: Some(Type::Int(64)),
            personality: "@__gxx_personality_v0",
            ..Sketch::default()
        };
        let current = sketch.blocks.push(Block::default());
        let (scope, inputs, accumulators, enclosing, records) = Default::default();
        Generator {
            rng,
            layout: X86_64,
            sketch,
            scene: module::Scene::default(),
            taste,
            widths,
            current,
            scope,
            inputs,
            accumulators,
            enclosing,
            records,
            landing_pad: None,
            loops_left,
            stored_results: 0,
        }
    }

    fn frame(&mut self) {
        self.layout = if self.chance(70) { X86_64 } else { self.pick(&OTHER_LAYOUTS) };
        if self.taste.unions {
            (self.layout, self.taste.memory) = (self.pick(&[X86_64, BIG_ENDIAN]), 60);
        }
        self.sketch.attributes =
            words(self.pick(&["", "", "", "", "", "mustprogress", "mustprogress", "optsize"]));
        self.sketch.keeps_unreachable_blocks = self.chance(15);
    }

    fn function(&mut self) {
        for position in 0..self.rng.u32(1..=4) {
            let width = if position == 0 { self.widths[0] } else { self.width() };
            let attributes = self.pick(&["", "", " noundef"]);
            self.parameter(Type::Int(width), attributes);
        }
        self.inputs = self.scope.clone();
        if self.chance(self.taste.hazards) {
            self.fragile_input();
        }
        self.objects();
        for _ in 0..self.rng.u32(0..=3) {
            self.accumulator();
        }
        while self.loops_left > 0 {
            self.some(0, 2, Self::arithmetic);
            self.any_loop();
            self.some(0, 2, Self::report);
        }
        for accumulator in self.accumulators.clone() {
            if self.chance(75) {
                self.report_variable(accumulator);
            }
        }
        self.finish();
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn some(&mut self, least: u32, most: u32, action: fn(&mut Self)) {
        (0..self.rng.u32(least..=most)).for_each(|_| action(self));
    }

    fn width(&mut self) -> u32 {
        let position = self.rng.usize(..self.widths.len() + 1);
        self.widths[position.saturating_sub(1)]
    }

    fn type_of(&self, variable: VariableId) -> Type {
        self.sketch.variables[variable].ty
    }

    /// A variable that is assigned more than once, and that later code may read.
    fn declare(&mut self, ty: Type) -> VariableId {
        let in_memory = self.chance(self.taste.allocas);
        let variable = self.sketch.variables.push(Variable { ty, in_memory });
        self.scope.push(variable);
        variable
    }

    fn parameter(&mut self, ty: Type, attributes: &str) -> VariableId {
        let variable = self.declare(ty);
        self.sketch.parameters.push(Parameter {
            variable,
            passing: "",
            attributes: words(attributes),
        });
        variable
    }

    fn accumulator(&mut self) -> VariableId {
        let width = self.width();
        let start = self.operand(width);
        let variable = self.declare(Type::Int(width));
        self.assign(variable, start);
        self.accumulators.push(variable);
        variable
    }

    /// Adds an instruction with a result, which later code may read.
    fn emit(&mut self, ty: Type, template: String, operands: &[Operand]) -> Operand {
        let variable = self.sketch.variables.push(Variable { ty, in_memory: false });
        self.add(Statement { result: Some(variable), ..Statement::new(template, operands) });
        self.scope.push(variable);
        Operand::Variable(variable)
    }

    fn effect(&mut self, template: impl Into<String>, operands: &[Operand]) {
        self.add(Statement::new(template, operands));
    }

    fn assign(&mut self, variable: VariableId, operand: Operand) {
        self.add(Statement::copy(variable, operand));
    }

    fn add(&mut self, statement: Statement) {
        self.sketch.blocks[self.current].statements.push(statement);
    }

    fn label(&mut self) -> Label {
        self.sketch.blocks.push(Block::default())
    }

    fn terminate(&mut self, template: impl Into<String>, operands: &[Operand], targets: &[Label]) {
        let block = &mut self.sketch.blocks[self.current];
        (block.terminator, block.targets) = (Statement::new(template, operands), targets.to_vec());
    }

    /// Jumps to `target` and goes on there.
    fn enter(&mut self, target: Label) {
        self.sketch.blocks[self.current].jump(target);
        self.current = target;
    }

    fn branch(&mut self, condition: Operand, if_true: Label, if_false: Label) {
        let weights = match self.rng.u32(..30) {
            0 => ", !prof !{!\"branch_weights\", i32 2, i32 1}",
            1 => ", !prof !{!\"branch_weights\", i32 1, i32 2}",
            _ => "",
        };
        self.terminate(
            format!("br i1 $, label ^, label ^{weights}"),
            &[condition],
            &[if_true, if_false],
        );
    }

    /// Goes to `target` if `condition` is `wanted`, and otherwise on.
    fn leave(&mut self, condition: Operand, wanted: bool, target: Label) {
        let next = self.label();
        let [if_true, if_false] = if wanted { [target, next] } else { [next, target] };
        self.branch(condition, if_true, if_false);
        self.current = next;
    }

    /// Fills a new block that nothing jumps to yet, and comes back.
    fn aside(&mut self, fill: impl FnOnce(&mut Self)) -> Label {
        let (back, visible, label) = (self.current, self.scope.len(), self.label());
        self.current = label;
        fill(self);
        self.scope.truncate(visible);
        self.current = back;
        label
    }

    fn finish(&mut self) {
        if self.scene.is_present() {
            return self.leave_function();
        }
        let result = self.variable(64);
        self.terminate("ret i64 $", &[result], &[]);
    }

    fn stop(&mut self) {
        self.effect("call void @stop()", &[]);
        self.terminate("unreachable", &[], &[]);
    }
}

/// Some attributes, or none, as one part that shrinking may take away.
fn words(text: &str) -> Vec<String> {
    if text.is_empty() { Vec::new() } else { vec![text.trim_start().to_owned()] }
}
