//! A builder's branches, loops and returns.

use chrec_ir::{BinaryOp, BlockId, Flags, Instruction, Intrinsic, Op, Origin, Predicate, Type};

use super::mistake::{Checked, MistakeKind};
use super::{Builder, BuilderId, Operand, Reading};

/// A place in a function that can be jumped to, for control flow that does not nest.
///
/// ```
/// # use chrec::jit::*;
/// let (mut builder, [x]) = Builder::new("is_vowel", [Type::Int(8)], Type::BOOL);
/// let (yes, no) = (builder.label(), builder.label());
/// builder.jump_by_value(x, b"aeiou".map(|vowel| (vowel, yes)), no);
/// builder.place(yes);
/// builder.return_value(true);
/// builder.place(no);
/// builder.return_value(false);
/// assert!(Jit::new(&builder.finish()).function::<_, bool>("is_vowel")?.call((b'o',))?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    builder: BuilderId,
    pub(super) block: BlockId,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    next: Label,
    exit: Label,
}

/// Ways out of the function. What is built after one, in the same branch, never runs.
impl Builder {
    /// Returns `value`.
    #[track_caller]
    pub fn return_value(&mut self, value: impl Into<Operand>) {
        self.end_block(|builder| {
            let ty = builder.editor.header().result.clone();
            let value = value.into();
            if ty == Type::Void {
                return Err(MistakeKind::WrongType { expected: ty, found: value.ty });
            }
            let value = builder.accept_as(&value, &ty, Reading::Bits)?;
            Ok(Instruction::new(Op::Return, Type::Void, &[value]))
        });
    }

    /// Returns from a `void` function.
    #[track_caller]
    pub fn return_void(&mut self) {
        self.end_block(|_| Ok(Instruction::new(Op::Return, Type::Void, &[])));
    }

    /// Ends the call with `TrapKind::Aborted`.
    #[track_caller]
    pub fn trap(&mut self) {
        self.intrinsic(Intrinsic::Trap, &[], Type::Void);
        self.unreachable();
    }

    /// Promises that this place is never reached.
    #[track_caller]
    pub fn unreachable(&mut self) {
        self.end_block(|_| Ok(Instruction::new(Op::Unreachable, Type::Void, &[])));
    }
}

/// Control flow that nests.
impl Builder {
    /// Runs what `then` builds if `condition` holds.
    #[track_caller]
    pub fn if_then(&mut self, condition: impl Into<Operand>, then: impl FnOnce(&mut Builder)) {
        let [first, join] = self.labels_here();
        self.branch(condition, first, join);
        self.place(first);
        then(self);
        self.place(join);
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
        let [first, second, join] = self.labels_here();
        self.branch(condition, first, second);
        self.place(first);
        then(self);
        self.jump(join);
        self.place(second);
        otherwise(self);
        self.place(join);
    }

    /// Runs what `arm` builds for the case that `value` is, or for `None` if it is none of them.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [month]) = Builder::new("days", [Type::Int(8)], Type::Int(8));
    /// builder.switch(month, [2, 4, 6, 9, 11], |builder, month| match month {
    ///     Some(2) => builder.return_value(28),
    ///     Some(_) => builder.return_value(30),
    ///     None => builder.return_value(31),
    /// });
    /// assert_eq!(Jit::new(&builder.finish()).call("days", &[Value::Int(9)])?, Value::Int(30));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn switch<Case: Into<Operand> + Clone>(
        &mut self,
        value: impl Into<Operand>,
        cases: impl IntoIterator<Item = Case>,
        mut arm: impl FnMut(&mut Builder, Option<Case>),
    ) {
        let [otherwise, join] = self.labels_here();
        let label_before = |case| {
            let block = self.editor.add_block_before(otherwise.block, Origin::fresh(""));
            (case, Label { block, ..otherwise })
        };
        let cases: Vec<(Case, Label)> = cases.into_iter().map(label_before).collect();
        self.jump_by_value(value, cases.iter().cloned(), otherwise);
        for (case, label) in cases {
            self.place(label);
            arm(self, Some(case));
            self.jump(join);
        }
        self.place(otherwise);
        arm(self, None);
        self.place(join);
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
        let [header, first, exit] = self.labels_here();
        self.place(header);
        let goes_on = condition(self);
        self.branch(goes_on, first, exit);
        self.place(first);
        self.loops.push(Loop { next: header, exit });
        body(self);
        self.loops.pop();
        self.jump(header);
        self.place(exit);
    }

    /// Runs `body` for each signed integer from `start` up to `end`, which is left out.
    #[track_caller]
    pub fn for_range(
        &mut self,
        start: impl Into<Operand>,
        end: impl Into<Operand>,
        body: impl FnOnce(&mut Builder, Operand),
    ) {
        // The test is made before the loop and at its end, so no pass has to rotate it.
        let (start, end) = (start.into(), end.into());
        let [header, latch, exit] = self.labels_here();
        let (is_entered, guard) = (self.compare(Predicate::Slt, &start, &end), self.block);
        self.branch(is_entered, header, exit);
        self.place(header);
        let counter = self.compute(|builder| {
            start.check_is_signed()?;
            end.check_is_signed()?;
            let (start, _) = builder.accept_pair(start, &end, Reading::Signed)?;
            let ty = builder.editor.ty(start).clone();
            Ok(builder.ir().phi(ty, [(guard, start)]))
        });
        self.loops.push(Loop { next: latch, exit });
        body(self, counter.clone());
        self.loops.pop();

        self.place(latch);
        let next = self.compute(|builder| {
            let (counter, one) = builder.accept_pair(counter, 1, Reading::Signed)?;
            // The counter is below `end`, so this cannot wrap.
            let next = builder.ir().binary_with(BinaryOp::Add, Flags::NSW, counter, one);
            builder.editor.add_incoming(counter, latch.block, next);
            Ok(next)
        });
        let goes_on = self.compare(Predicate::Slt, next, end);
        self.branch(goes_on, header, exit);
        self.place(exit);
    }

    /// Leaves the innermost loop.
    #[track_caller]
    pub fn break_loop(&mut self) {
        self.end_block(|builder| Ok(Instruction::jump(builder.innermost_loop()?.exit.block)));
    }

    /// Goes to the next iteration of the innermost loop.
    #[track_caller]
    pub fn continue_loop(&mut self) {
        self.end_block(|builder| Ok(Instruction::jump(builder.innermost_loop()?.next.block)));
    }

    fn innermost_loop(&self) -> Checked<Loop> {
        self.loops.last().copied().ok_or(MistakeKind::OutsideLoop)
    }
}

/// Control flow by labels. What is built after a jump never runs, up to the next label.
impl Builder {
    /// A label that is yet to be placed.
    pub fn label(&mut self) -> Label {
        Label { builder: self.id, block: self.editor.add_block(Origin::fresh("")) }
    }

    /// Places a label here. The code before it runs on into it.
    #[track_caller]
    pub fn place(&mut self, label: Label) {
        self.step(|builder| {
            let block = builder.block_of(label)?;
            if block == builder.block || builder.editor.first(block).is_some() {
                return Err(MistakeKind::LabelPlacedTwice);
            }
            if builder.block != builder.unreachable {
                builder.ir().jump(block);
            }
            builder.begin_block(block);
            Ok(())
        });
    }

    /// Goes on at a label.
    #[track_caller]
    pub fn jump(&mut self, target: Label) {
        self.end_block(|builder| Ok(Instruction::jump(builder.block_of(target)?)));
    }

    /// Goes on at one of two labels.
    #[track_caller]
    pub fn branch(&mut self, condition: impl Into<Operand>, if_true: Label, if_false: Label) {
        self.end_block(|builder| {
            let (if_true, if_false) = (builder.block_of(if_true)?, builder.block_of(if_false)?);
            Ok(Instruction::branch(builder.accept(condition)?, if_true, if_false))
        });
    }

    /// Goes on at the label of the constant that `value` is, or else at `otherwise`.
    #[track_caller]
    pub fn jump_by_value(
        &mut self,
        value: impl Into<Operand>,
        cases: impl IntoIterator<Item = (impl Into<Operand>, Label)>,
        otherwise: Label,
    ) {
        let value = value.into();
        self.end_block(|builder| {
            let mut switch = Instruction::new(Op::Switch, Type::Void, &[builder.accept(&value)?]);
            switch.targets.push(builder.block_of(otherwise)?);
            for (case, label) in cases {
                switch.operands.push(builder.accept_as(&case.into(), &value.ty, Reading::Bits)?);
                switch.targets.push(builder.block_of(label)?);
            }
            Ok(switch)
        });
    }

    /// Labels whose blocks are written right after the present one.
    pub(super) fn labels_here<const N: usize>(&mut self) -> [Label; N] {
        let mut block = self.last_block;
        std::array::from_fn(|_| {
            block = self.editor.add_block_after(block, Origin::fresh(""));
            Label { builder: self.id, block }
        })
    }

    pub(super) fn begin_block(&mut self, block: BlockId) {
        (self.block, self.last_block) = (block, block);
    }

    fn block_of(&self, label: Label) -> Checked<BlockId> {
        if label.builder == self.id { Ok(label.block) } else { Err(MistakeKind::Foreign) }
    }

    /// Adds a terminator, and goes on where nothing leads to.
    #[track_caller]
    fn end_block(&mut self, terminator: impl FnOnce(&mut Builder) -> Checked<Instruction>) {
        self.step(|builder| {
            let terminator = terminator(builder)?;
            builder.ir().insert(terminator);
            builder.block = builder.unreachable;
            Ok(())
        });
    }
}
