//! Writes a function from Rust, with variables and loops in place of phis and blocks.

mod operand;

use std::fmt::{self, Write};

use chrec_ir::{BinaryOp, CastOp, FloatOp, FloatPredicate, Predicate, Type};

pub use operand::Operand;

use crate::names::global_name;

/// Builds one function. What [`Builder::finish`] gives goes to [`super::Jit::define`], which checks
/// it: a mistake in the types is an error there, not a panic here.
///
/// ```
/// use chrec::jit::{BinaryOp, Builder, Jit, Type};
///
/// let (mut builder, [n]) = Builder::new("triangle", [Type::Int(64)], Type::Int(64));
/// let sum = builder.variable(0_i64);
/// builder.for_range(0_i64, &n, |builder, i| {
///     let old = builder.get(&sum);
///     let new = builder.binary(BinaryOp::Add, old, i);
///     builder.set(&sum, new);
/// });
/// let result = builder.get(&sum);
/// builder.return_value(result);
///
/// let mut jit = Jit::new(&builder.finish());
/// assert_eq!(jit.function::<(i64,), i64>("triangle")?.call((101,))?, 5050);
/// # Ok::<(), chrec::jit::Error>(())
/// ```
pub struct Builder {
    header: String,
    /// The variables, which go first so that `mem2reg` finds them.
    allocas: String,
    body: String,
    /// How many values and blocks have been named.
    names: usize,
    /// Where each enclosing loop goes on and where it ends, outermost first.
    loops: Vec<(Label, Label)>,
    result: Type,
}

/// A place for a value that may change.
#[derive(Clone, Debug)]
pub struct Variable {
    ty: Type,
    address: Operand,
}

#[derive(Clone, Copy)]
struct Label(usize);

impl Builder {
    /// Begins a function, and gives its parameters.
    pub fn new<const N: usize>(
        name: &str,
        parameters: [Type; N],
        result: Type,
    ) -> (Builder, [Operand; N]) {
        let (builder, operands) = Builder::with_parameters(name, &parameters, result);
        (builder, std::array::from_fn(|position| operands[position].clone()))
    }

    /// As [`Builder::new`], for a number of parameters that is known only at run time.
    pub fn with_parameters(
        name: &str,
        parameters: &[Type],
        result: Type,
    ) -> (Builder, Vec<Operand>) {
        let parameter = |(position, ty): (usize, &Type)| Operand {
            ty: ty.clone(),
            text: format!("%p{position}"),
        };
        let operands: Vec<Operand> = parameters.iter().enumerate().map(parameter).collect();
        let header = format!("define {result} {}({})", global_name(name), list(&operands));
        let (allocas, body, loops) = Default::default();
        (Builder { header, allocas, body, names: 0, loops, result }, operands)
    }

    /// The function as LLVM IR. Running off its end returns if it is `void`, and otherwise traps.
    pub fn finish(self) -> String {
        let Builder { header, allocas, body, .. } = self;
        let end = if self.result == Type::Void {
            "ret void"
        } else {
            "call void @llvm.trap()\n  unreachable"
        };
        format!("{header} {{\nentry:\n{allocas}{body}  {end}\n}}\n")
    }

    /// A new variable that starts as `value`.
    pub fn variable(&mut self, value: impl Into<Operand>) -> Variable {
        let (value, address) = (value.into(), self.name(Type::Pointer(0)));
        _ = writeln!(self.allocas, "  {} = alloca {}", address.text, value.ty);
        self.store(&value, &address);
        Variable { ty: value.ty, address }
    }

    /// What a variable holds now.
    pub fn get(&mut self, variable: &Variable) -> Operand {
        self.load(variable.ty.clone(), &variable.address)
    }

    /// Assigns to a variable.
    pub fn set(&mut self, variable: &Variable, value: impl Into<Operand>) {
        self.store(Operand { ty: variable.ty.clone(), ..value.into() }, &variable.address);
    }

    /// Integer arithmetic, which wraps.
    pub fn binary(
        &mut self,
        op: BinaryOp,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.pair(op.keyword(), None, left.into(), right.into())
    }

    /// Arithmetic on floats.
    pub fn float(
        &mut self,
        op: FloatOp,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.pair(op.keyword(), None, left.into(), right.into())
    }

    /// Compares integers or pointers.
    pub fn compare(
        &mut self,
        predicate: Predicate,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.pair(
            &format!("icmp {}", predicate.keyword()),
            Some(Type::BOOL),
            left.into(),
            right.into(),
        )
    }

    /// Compares floats.
    pub fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.pair(
            &format!("fcmp {}", predicate.keyword()),
            Some(Type::BOOL),
            left.into(),
            right.into(),
        )
    }

    /// Converts to another type.
    pub fn cast(&mut self, op: CastOp, value: impl Into<Operand>, to: Type) -> Operand {
        self.emit(to.clone(), format_args!("{} {} to {to}", op.keyword(), value.into()))
    }

    /// One of two values.
    pub fn select(
        &mut self,
        condition: impl Into<Operand>,
        yes: impl Into<Operand>,
        no: impl Into<Operand>,
    ) -> Operand {
        let yes = yes.into();
        self.emit(yes.ty.clone(), format_args!("select {}, {yes}, {}", condition.into(), no.into()))
    }

    /// The address of an element in the array at `base`.
    pub fn element(
        &mut self,
        element: Type,
        base: impl Into<Operand>,
        index: impl Into<Operand>,
    ) -> Operand {
        self.emit(
            Type::Pointer(0),
            format_args!("getelementptr {element}, {}, {}", base.into(), index.into()),
        )
    }

    /// Reads memory.
    pub fn load(&mut self, ty: Type, address: impl Into<Operand>) -> Operand {
        self.emit(ty.clone(), format_args!("load {ty}, {}", address.into()))
    }

    /// Writes memory.
    pub fn store(&mut self, value: impl Into<Operand>, address: impl Into<Operand>) {
        self.emit(Type::Void, format_args!("store {}, {}", value.into(), address.into()));
    }

    /// Calls a function that the module defines or declares, or an intrinsic.
    pub fn call(&mut self, name: &str, arguments: &[Operand], result: Type) -> Operand {
        self.emit(
            result.clone(),
            format_args!("call {result} {}({})", global_name(name), list(arguments)),
        )
    }

    /// Returns `value`. What is built after it in the same branch never runs.
    pub fn return_value(&mut self, value: impl Into<Operand>) {
        self.leave(format_args!("ret {}", value.into()));
    }

    /// Returns from a `void` function.
    pub fn return_void(&mut self) {
        self.leave(format_args!("ret void"));
    }

    /// Runs what `then` builds if `condition` holds.
    pub fn if_then(&mut self, condition: impl Into<Operand>, then: impl FnOnce(&mut Builder)) {
        self.if_else(condition, then, |_| {});
    }

    /// Runs what `then` builds if `condition` holds, and else what `otherwise` builds.
    pub fn if_else(
        &mut self,
        condition: impl Into<Operand>,
        then: impl FnOnce(&mut Builder),
        otherwise: impl FnOnce(&mut Builder),
    ) {
        let [second, join] = self.labels();
        self.go_on_if(condition.into(), second);
        then(self);
        self.end_block(format_args!("br label %{join}"), second);
        otherwise(self);
        self.enter(join);
    }

    /// Runs `body` for as long as what `condition` gives holds.
    pub fn while_loop(
        &mut self,
        condition: impl FnOnce(&mut Builder) -> Operand,
        body: impl FnOnce(&mut Builder),
    ) {
        self.any_loop(condition, body, |_| {});
    }

    /// Runs `body` for each signed integer from `start` up to `end`, which is left out.
    pub fn for_range(
        &mut self,
        start: impl Into<Operand>,
        end: impl Into<Operand>,
        body: impl FnOnce(&mut Builder, Operand),
    ) {
        let (counter, end) = (self.variable(start), end.into());
        let condition = |builder: &mut Builder| {
            let now = builder.get(&counter);
            builder.compare(Predicate::Slt, now, end)
        };
        let iteration = |builder: &mut Builder| {
            let now = builder.get(&counter);
            body(builder, now);
        };
        self.any_loop(condition, iteration, |builder| {
            // It is below `end`, so it cannot wrap.
            let now = builder.get(&counter);
            let next = builder.emit(now.ty.clone(), format_args!("add nsw {now}, 1"));
            builder.set(&counter, next);
        });
    }

    /// Leaves the innermost loop.
    pub fn break_loop(&mut self) {
        self.jump_in_loop(|(_, exit)| exit);
    }

    /// Goes to the next iteration of the innermost loop.
    pub fn continue_loop(&mut self) {
        self.jump_in_loop(|(latch, _)| latch);
    }

    fn jump_in_loop(&mut self, pick: fn((Label, Label)) -> Label) {
        // Outside a loop, the missing block is reported with any other mistakes.
        let target = self
            .loops
            .last()
            .map_or("no_enclosing_loop".to_owned(), |&labels| pick(labels).to_string());
        self.leave(format_args!("br label %{target}"));
    }

    fn any_loop(
        &mut self,
        condition: impl FnOnce(&mut Builder) -> Operand,
        body: impl FnOnce(&mut Builder),
        step: impl FnOnce(&mut Builder),
    ) {
        let [header, latch, exit] = self.labels();
        self.enter(header);
        let goes_on = condition(self);
        self.go_on_if(goes_on, exit);
        self.loops.push((latch, exit));
        body(self);
        self.loops.pop();
        self.enter(latch);
        step(self);
        self.end_block(format_args!("br label %{header}"), exit);
    }

    fn go_on_if(&mut self, condition: Operand, otherwise: Label) {
        let [next] = self.labels();
        self.end_block(format_args!("br {condition}, label %{next}, label %{otherwise}"), next);
    }

    fn enter(&mut self, next: Label) {
        self.end_block(format_args!("br label %{next}"), next);
    }

    fn leave(&mut self, terminator: fmt::Arguments<'_>) {
        let [unreachable] = self.labels();
        self.end_block(terminator, unreachable);
    }

    fn end_block(&mut self, terminator: fmt::Arguments<'_>, next: Label) {
        _ = writeln!(self.body, "  {terminator}\n{next}:");
    }

    fn labels<const N: usize>(&mut self) -> [Label; N] {
        self.names += N;
        std::array::from_fn(|position| Label(self.names - N + position))
    }

    fn name(&mut self, ty: Type) -> Operand {
        self.names += 1;
        Operand { ty, text: format!("%v{}", self.names - 1) }
    }

    fn pair(
        &mut self,
        opcode: &str,
        result: Option<Type>,
        left: Operand,
        right: Operand,
    ) -> Operand {
        self.emit(
            result.unwrap_or(left.ty.clone()),
            format_args!("{opcode} {left}, {}", right.text),
        )
    }

    fn emit(&mut self, ty: Type, instruction: fmt::Arguments<'_>) -> Operand {
        let result = self.name(ty);
        _ = match result.ty {
            Type::Void => writeln!(self.body, "  {instruction}"),
            _ => writeln!(self.body, "  {} = {instruction}", result.text),
        };
        result
    }
}

fn list(operands: &[Operand]) -> String {
    operands.iter().map(Operand::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "b{}", self.0)
    }
}
