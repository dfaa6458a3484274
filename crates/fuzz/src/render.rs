//! Writes a sketch as a module of LLVM IR, in SSA form.

use std::fmt::{self, Write};

use chrec_ir::{Id, Table};
use rustc_hash::FxHashMap;

use crate::sketch::{Label, Operand, Sketch, Statement, VariableId};

/// What a module holds besides `@f`, each only if something before it in the text uses the name.
const SUPPORT: [(&str, &str); 13] = [
    (
        "@leave_if",
        "define void @leave_if(i1 %leave) {\n  br i1 %leave, label %yes, label %no\nyes:\n  call void @stop()\n  unreachable\nno:\n  ret void\n}",
    ),
    (
        "@bump",
        "define void @bump(ptr %p) nounwind willreturn memory(argmem: readwrite) {\n  %old = load i8, ptr %p\n  %new = add i8 %old, 1\n  store i8 %new, ptr %p\n  ret void\n}",
    ),
    (
        "@tick",
        "define i32 @tick() {\n  %old = load i32, ptr @counter\n  %new = add i32 %old, 1\n  store i32 %new, ptr @counter\n  ret i32 %old\n}",
    ),
    (
        "@peek",
        "define i32 @peek() nounwind willreturn memory(read) {\n  %now = load i32, ptr @counter\n  ret i32 %now\n}",
    ),
    // To `@f`, which never names it, `@hidden` is as good as inaccessible.
    (
        "@set_hidden",
        "define void @set_hidden(i32 %new) nounwind willreturn memory(inaccessiblemem: write) {\n  store i32 %new, ptr @hidden\n  ret void\n}",
    ),
    (
        "@get_hidden",
        "define i32 @get_hidden() nounwind willreturn memory(read) {\n  %now = load i32, ptr @hidden\n  ret i32 %now\n}",
    ),
    ("@hidden", "@hidden = global i32 0, align 4"),
    (
        "@observe",
        "declare void @observe(i64) nounwind willreturn memory(inaccessiblemem: readwrite)",
    ),
    ("@stop", "declare void @stop() noreturn memory(inaccessiblemem: readwrite)"),
    ("@counter", "@counter = global i32 3, align 4"),
    ("@table", "@table = constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4"),
    ("@array", "@array = global [1024 x i8] zeroinitializer, align 16"),
    ("@results", "@results = global [256 x i8] zeroinitializer, align 16"),
];

/// A value in SSA form.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Constant(Operand),
    Named(char, usize),
    /// What a variable holds when a block is entered: a phi, unless that proves to be needless.
    OnEntry(VariableId, Label),
}

struct Line<'s> {
    result: Option<Value>,
    template: std::borrow::Cow<'s, str>,
    operands: Vec<Value>,
}

struct Renderer<'s> {
    sketch: &'s Sketch,
    predecessors: Table<Label, Vec<Label>>,
    lines: Table<Label, Vec<Line<'s>>>,
    assigned: FxHashMap<(VariableId, Label), Value>,
    /// The `alloca` that each variable was given in the entry block, if it was given one.
    allocas: FxHashMap<VariableId, Value>,
    /// In the order in which they were found to be needed.
    phis: Vec<(VariableId, Label, Vec<Value>)>,
    /// Holds every phi; a needless one with the value that stands for it.
    replaced: FxHashMap<(VariableId, Label), Option<Value>>,
    count: usize,
}

impl Sketch {
    pub(crate) fn render(&self) -> String {
        let reachable = self.reachable();
        let is_written = |&label: &Label| self.keeps_unreachable_blocks || reachable[label];
        let labels: Vec<Label> = self.blocks.ids().filter(is_written).collect();
        let mut renderer = Renderer {
            sketch: self,
            predecessors: Table::filled(self.blocks.len(), Vec::new()),
            lines: self.blocks.ids().map(|_| Vec::new()).collect(),
            assigned: FxHashMap::default(),
            allocas: FxHashMap::default(),
            phis: Vec::new(),
            replaced: FxHashMap::default(),
            count: 0,
        };
        renderer.start();
        labels.iter().for_each(|&label| renderer.translate(label));
        renderer.place_phis();
        let mut text = String::new();
        renderer.write(&labels, &mut text).expect("writing to a string cannot fail");
        for (name, definition) in SUPPORT {
            if text.contains(name) {
                text.extend(["\n", definition, "\n"]);
            }
        }
        text
    }
}

impl<'s> Renderer<'s> {
    fn start(&mut self) {
        let (sketch, entry) = (self.sketch, Label::at(0));
        for (id, variable) in sketch.variables.iter().filter(|(_, variable)| variable.in_memory) {
            let (result, template) = (Some(slot(id)), format!("alloca {}", variable.ty).into());
            self.lines[entry].push(Line { result, template, operands: Vec::new() });
            self.assign(id, entry, Value::Constant(Operand::zero(variable.ty)));
        }
        for (position, &(id, _)) in sketch.parameters.iter().enumerate() {
            self.assign(id, entry, Value::Named('a', position));
        }
    }

    fn translate(&mut self, label: Label) {
        let block = &self.sketch.blocks[label];
        block.targets.iter().for_each(|&target| self.predecessors[target].push(label));
        for Statement { result, template, operands } in
            block.statements.iter().chain([&block.terminator])
        {
            if template.contains("@llvm.lifetime.") {
                self.add_lifetime_marker(label, template, operands[0]);
                continue;
            }
            let operands: Vec<Value> =
                operands.iter().map(|&operand| self.read(operand, label)).collect();
            let value = match template.is_empty() {
                true => operands.first().copied(),
                false => self.add_line(label, result.is_some(), template.into(), operands),
            };
            if let Some((result, value)) = result.zip(value) {
                if template.starts_with("alloca") && label == Label::at(0) {
                    self.allocas.insert(result, value);
                }
                self.assign(result, label, value);
            }
        }
    }

    /// A marker must name the `alloca` itself. Reading the variable will not do, since in a loop
    /// with two entries that gives a phi. The marker is left out if shrinking took the `alloca`.
    fn add_lifetime_marker(&mut self, label: Label, template: &'s str, object: Operand) {
        if let Operand::Variable(id) = object
            && let Some(&alloca) = self.allocas.get(&id)
        {
            self.add_line(label, false, template.into(), vec![alloca]);
        }
    }

    fn add_line(
        &mut self,
        label: Label,
        has_result: bool,
        template: std::borrow::Cow<'s, str>,
        operands: Vec<Value>,
    ) -> Option<Value> {
        self.count += usize::from(has_result);
        let result = has_result.then_some(Value::Named('v', self.count));
        self.lines[label].push(Line { result, template, operands });
        result
    }

    fn read(&mut self, operand: Operand, label: Label) -> Value {
        let Operand::Variable(id) = operand else { return Value::Constant(operand) };
        let variable = self.sketch.variables[id];
        let loaded = match variable.in_memory {
            true => self.add_line(
                label,
                true,
                format!("load {}, ptr $", variable.ty).into(),
                vec![slot(id)],
            ),
            false => None,
        };
        loaded.unwrap_or_else(|| self.latest(id, label))
    }

    fn latest(&self, id: VariableId, label: Label) -> Value {
        self.assigned.get(&(id, label)).copied().unwrap_or(Value::OnEntry(id, label))
    }

    fn assign(&mut self, id: VariableId, label: Label, value: Value) {
        let variable = self.sketch.variables[id];
        if variable.in_memory {
            let template = format!("store {} $, ptr $", variable.ty).into();
            self.add_line(label, false, template, vec![value, slot(id)]);
        } else {
            self.assigned.insert((id, label), value);
        }
    }

    /// Makes a phi wherever a variable is live on entry, then drops those that merge one value.
    fn place_phis(&mut self) {
        let lines = self.lines.items().iter().flatten();
        let mut wanted: Vec<Value> = lines.flat_map(|line| line.operands.iter().copied()).collect();
        while let Some(value) = wanted.pop() {
            if let Value::OnEntry(id, label) = value
                && self.replaced.insert((id, label), None).is_none()
            {
                let incoming: Vec<_> =
                    self.predecessors[label].iter().map(|&from| self.latest(id, from)).collect();
                wanted.extend(&incoming);
                self.phis.push((id, label, incoming));
            }
        }
        let mut phis = std::mem::take(&mut self.phis);
        let mut before = usize::MAX;
        while phis.len() < before {
            before = phis.len();
            phis.reverse();
            phis.retain(|&(id, label, ref incoming)| {
                let resolved = incoming.iter().map(|&value| self.resolve(value));
                let mut others = resolved.filter(|&value| value != Value::OnEntry(id, label));
                let zero = Value::Constant(Operand::zero(self.sketch.variables[id].ty));
                let first = others.next().unwrap_or(zero);
                let is_needed = others.any(|other| other != first);
                self.replaced.insert((id, label), Some(first).filter(|_| !is_needed));
                is_needed
            });
        }
        self.phis = phis;
    }

    fn resolve(&self, mut value: Value) -> Value {
        while let Value::OnEntry(id, label) = value
            && let Some(replacement) = self.replaced[&(id, label)]
        {
            value = replacement;
        }
        value
    }

    fn write(&self, labels: &[Label], out: &mut String) -> fmt::Result {
        let sketch = self.sketch;
        if !sketch.layout.is_empty() {
            writeln!(out, "target datalayout = \"{}\"\n", sketch.layout)?;
        }
        let parameters =
            sketch.parameters.iter().enumerate().map(|(position, &(id, ref attributes))| {
                format!("{}{attributes} %a{position}", sketch.variables[id].ty)
            });
        let invokes =
            |&label: &Label| sketch.blocks[label].terminator.template.starts_with("invoke");
        let personality = if labels.iter().any(invokes) { " personality ptr null" } else { "" };
        writeln!(
            out,
            "define i64 @f({}){}{personality} {{",
            parameters.collect::<Vec<_>>().join(", "),
            sketch.attributes
        )?;
        let mut metadata = String::new();
        for &label in labels {
            let (block, number) = (&sketch.blocks[label], label.index());
            write!(out, "b{number}:")?;
            for &(id, _, ref incoming) in self.phis.iter().filter(|phi| phi.1 == label) {
                write!(out, "\n  {} = phi {}", Value::OnEntry(id, label), sketch.variables[id].ty)?;
                for (position, (&value, from)) in
                    incoming.iter().zip(&self.predecessors[label]).enumerate()
                {
                    let comma = if position == 0 { "" } else { "," };
                    write!(out, "{comma} [ {}, %b{} ]", self.resolve(value), from.index())?;
                }
            }
            for line in &self.lines[label] {
                self.write_line(line, &block.targets, out)?;
            }
            if !block.hints.is_empty() && !block.targets.is_empty() {
                write!(out, ", !llvm.loop !{number}")?;
                write!(metadata, "!{number} = distinct !{{!{number}")?;
                block
                    .hints
                    .iter()
                    .try_for_each(|hint| write!(metadata, ", !{{!\"llvm.loop.{hint}}}"))?;
                metadata.push_str("}\n");
            }
            out.push('\n');
        }
        write!(out, "}}\n{metadata}")
    }

    fn write_line(&self, line: &Line<'_>, targets: &[Label], out: &mut String) -> fmt::Result {
        out.push_str("\n  ");
        line.result.iter().try_for_each(|result| write!(out, "{result} = "))?;
        let (mut operands, mut targets) = (line.operands.iter(), targets.iter());
        line.template.chars().try_for_each(|letter| match letter {
            '$' => operands
                .next()
                .map_or(Err(fmt::Error), |&value| write!(out, "{}", self.resolve(value))),
            '^' => {
                targets.next().map_or(Err(fmt::Error), |target| write!(out, "%b{}", target.index()))
            }
            _ => out.write_char(letter),
        })
    }
}

fn slot(id: VariableId) -> Value {
    Value::Named('m', id.index())
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Constant(Operand::Int(number)) => number.fmt(out),
            Value::Constant(Operand::Text(text)) => text.fmt(out),
            Value::Constant(Operand::Variable(_)) => Err(fmt::Error),
            Value::Named(letter, number) => write!(out, "%{letter}{number}"),
            Value::OnEntry(id, label) => write!(out, "%x{}.{}", id.index(), label.index()),
        }
    }
}
