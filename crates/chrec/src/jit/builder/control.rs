//! A builder's branches, loops and returns.

use std::fmt::{self, Write};

use chrec_ir::Predicate;

use super::mistake::Reading;
use super::{Builder, Operand};

#[derive(Clone, Copy)]
pub(super) struct Label(usize);

impl Builder {
    /// Returns `value`. What is built after it in the same branch never runs.
    #[track_caller]
    pub fn return_value(&mut self, value: impl Into<Operand>) {
        let value = self.accept(value);
        self.leave(format_args!("ret {value}"));
    }

    /// Returns from a `void` function.
    pub fn return_void(&mut self) {
        self.leave(format_args!("ret void"));
    }

    /// Runs what `then` builds if `condition` holds.
    #[track_caller]
    pub fn if_then(&mut self, condition: impl Into<Operand>, then: impl FnOnce(&mut Builder)) {
        self.if_else(condition, then, |_| {});
    }

    /// Runs what `then` builds if `condition` holds, and else what `otherwise` builds.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [skip]) = Builder::new("f", [Type::BOOL], Type::Int(32));
    /// builder.for_range(5, 9, |builder, i| {
    ///     builder.if_else(skip, Builder::continue_loop, |builder| builder.return_value(i));
    /// });
    /// builder.return_value(-1);
    /// let f = Jit::new(&builder.finish()).function::<(bool,), i32>("f")?;
    /// assert_eq!((f.call((false,))?, f.call((true,))?), (5, -1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn if_else(
        &mut self,
        condition: impl Into<Operand>,
        then: impl FnOnce(&mut Builder),
        otherwise: impl FnOnce(&mut Builder),
    ) {
        let [second, join] = self.labels();
        self.go_on_if(condition, second);
        then(self);
        self.end_block(format_args!("br label %{join}"), second);
        otherwise(self);
        self.enter(join);
    }

    /// Runs `body` for as long as what `condition` gives holds.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [start]) = Builder::new("round_up", [Type::Int(8)], Type::Int(8));
    /// let n = builder.variable(start);
    /// builder.while_loop(|_| true.into(), |builder| {
    ///     let old = builder.get(&n);
    ///     let rest = builder.binary(BinaryOp::URem, &old, 10);
    ///     let is_round = builder.compare(Predicate::Eq, rest, 0);
    ///     builder.if_then(is_round, Builder::break_loop);
    ///     let new = builder.binary(BinaryOp::Add, old, 1);
    ///     builder.set(&n, new);
    /// });
    /// let result = builder.get(&n);
    /// builder.return_value(result);
    /// assert_eq!(Jit::new(&builder.finish()).call("round_up", &[Value::Int(42)])?, Value::Int(50));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn while_loop(
        &mut self,
        condition: impl FnOnce(&mut Builder) -> Operand,
        body: impl FnOnce(&mut Builder),
    ) {
        self.any_loop(condition, body, |_| {});
    }

    /// Runs `body` for each signed integer from `start` up to `end`, which is left out.
    #[track_caller]
    pub fn for_range(
        &mut self,
        start: impl Into<Operand>,
        end: impl Into<Operand>,
        body: impl FnOnce(&mut Builder, Operand),
    ) {
        let counter = self.variable(start);
        let end = self.accept_as(end, &counter.ty, Reading::Signed);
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

    #[track_caller]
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

    #[track_caller]
    fn go_on_if(&mut self, condition: impl Into<Operand>, otherwise: Label) {
        let condition = self.accept(condition);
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
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "b{}", self.0)
    }
}
