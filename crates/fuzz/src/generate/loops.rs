//! Loops: their guards, shapes and exit tests.

use chrec_ir::{Int, Predicate};

use super::counters::{Counter, Step, View};
use super::{Enclosing, Generator};
use crate::sketch::{Label, Operand, Type, Variable, VariableId};

const HINTS: [&str; 9] = [
    "mustprogress\"",
    "mustprogress\"",
    "unroll.disable\"",
    "unroll.enable\"",
    "unroll.full\"",
    "unroll.count\", i32 2",
    "unroll.count\", i32 3",
    "unroll.runtime.disable\"",
    "disable_nonforced\"",
];

impl Generator {
    pub(super) fn maybe_inner_loop(&mut self, percent: u32) {
        if self.loops_left > 0 && self.enclosing.len() < 3 && self.chance(percent) {
            self.any_loop();
        }
    }

    pub(super) fn any_loop(&mut self) {
        self.loops_left -= 1;
        if self.chance(3) {
            return self.float_loop();
        }
        if self.enclosing.is_empty() && self.chance(2) {
            return self.long_loop();
        }
        if !self.scene.is_present() && self.chance(if self.taste.memory > 0 { 30 } else { 5 }) {
            return self.kernel();
        }
        let after = self.label();
        self.guards(after);
        let counter = match self.rng.u32(..20) {
            0..=2 if self.taste.memory > 0 => self.pointer_counter(),
            3 | 4 => self.geometric_counter(),
            _ => self.linear_counter(),
        };
        let mut companions = self.companions(counter);
        let streams = self.taste.streams.then(|| self.streams());
        companions.extend(
            streams.iter().map(|streams| (streams.index, Step::Binary("add", Operand::Int(1)))),
        );
        while self.chance(self.taste.hazards) {
            self.decoy(counter);
        }
        let tests_first = self.chance(if self.taste.allocas > 0 { 75 } else { 30 });
        if !tests_first && self.chance(65) {
            self.test(counter, Operand::Variable(counter.variable), after, None);
        }
        let (header, latch) = (self.label(), self.label());
        let exit = if self.chance(70) { after } else { self.label() };
        if self.chance(self.taste.control / 4) {
            // A second way in makes the loop irreducible.
            let condition = self.condition();
            self.leave(condition, true, latch);
        }
        let visible = self.scope.len();
        self.enter(header);
        self.enclosing.push(Enclosing { latch, exit, counter: counter.variable });
        if tests_first {
            self.some(0, 1, Self::statement);
            self.test(counter, Operand::Variable(counter.variable), exit, None);
        }
        self.body(counter, &companions, exit);
        streams.iter().for_each(|streams| self.walk(streams));
        self.enter_latch(latch);
        self.close_loop(counter, &companions, tests_first, header, exit);
        self.enclosing.pop();

        // Some values of the last iteration live on.
        if self.chance(50) {
            self.scope.truncate(visible);
        }
        self.current = exit;
        if exit != after {
            self.some(0, 1, Self::report);
            self.enter(after);
        }
        for variable in companions.iter().map(|companion| companion.0).chain([counter.variable]) {
            if self.type_of(variable) != Type::Pointer && self.chance(40) {
                self.report_variable(variable);
            }
        }
    }

    /// A loop that can be counted only by running it.
    fn float_loop(&mut self) {
        let [start, step, bound] =
            [["0.0", "1.0", "-2.5"], ["0.25", "1.5", "2.0"], ["3.0", "10.0", "1.0e+2"]]
                .map(|numbers| Operand::Text(self.pick(&numbers)));
        let (ty, op) = (
            self.pick(&[Type::Float, Type::Double]),
            self.pick(&["fadd", "fadd", "fmul", "fsub", "fdiv"]),
        );
        let (number, rounds) = (self.start(ty, start), self.start(Type::Int(32), Operand::Int(0)));
        let (header, exit) = (self.label(), self.label());
        self.enter(header);
        self.some(0, 1, Self::update);
        self.advance(rounds, Step::Binary("add", Operand::Int(1)), bound, exit);
        let mut next = self.emit(ty, format!("{op} {ty} $, $"), &[Operand::Variable(number), step]);
        self.assign(number, next);
        if self.chance(25) {
            next = self.emit(ty, format!("sitofp i32 $ to {ty}"), &[Operand::Variable(rounds)]);
        }
        let predicate = self.pick(&["olt", "olt", "ole", "ult", "une", "ogt"]);
        let goes_on =
            self.emit(Type::Int(1), format!("fcmp {predicate} {ty} $, $"), &[next, bound]);
        self.branch(goes_on, header, exit);
        self.current = exit;
        self.report_variable(rounds);
    }

    /// A loop that runs more often than any type has bits, with phis that trail a recurrence.
    fn long_loop(&mut self) {
        let width = if self.chance(50) { self.pick(&[127, 128]) } else { self.width() };
        let (ty, argument, least) =
            (Type::Int(width), self.argument(64), self.pick(&[126, 129, 255]));
        let bound = self.binary("add", 64, argument, Operand::Int(least));
        let first = if self.chance(60) { Operand::Int(-1) } else { self.invariant(width) };
        let chain = [first, Operand::Int(0), Operand::Int(0)].map(|start| self.start(ty, start));
        let rounds = self.start(Type::Int(64), Operand::Int(0));
        let (header, exit) = (self.label(), self.label());
        self.enter(header);
        // The exit reports the phis themselves, not what they would be next.
        let [head, second, third] = chain.map(|phi| self.start(ty, Operand::Variable(phi)));
        let next = match self.pick(&["lshr", "shl", ""]) {
            "" => self.unusual_step(width, Operand::Variable(head)),
            op => self.emit(ty, format!("{op} {ty} $, 1"), &[Operand::Variable(head)]),
        };
        let values = [next, Operand::Variable(head), Operand::Variable(second)];
        chain.into_iter().zip(values).for_each(|(phi, value)| self.assign(phi, value));
        self.advance(rounds, Step::Binary("add", Operand::Int(1)), bound, exit);
        let goes_on = self.compare("ne", Type::Int(64), Operand::Variable(rounds), bound);
        self.branch(goes_on, header, exit);
        self.current = exit;
        [head, second, third].into_iter().for_each(|last| self.report_variable(last));
    }

    fn body(&mut self, counter: Counter, companions: &[(VariableId, Step)], exit: Label) {
        if self.chance(self.taste.hazards / 2) {
            self.guarded_hazard(exit);
        }
        // With little else in the loop, the counter may be needed only for the test.
        let statements = if self.chance(25) { 0 } else { 3 };
        self.some(0, statements, Self::statement);
        for &(variable, _) in companions {
            match self.type_of(variable) {
                _ if self.chance(60) => {}
                Type::Pointer => self.store_sometimes(Operand::Variable(variable)),
                _ => self.report_variable(variable),
            }
        }
        if self.chance(self.taste.hazards) {
            self.second_exit(counter.variable, exit);
        }
        self.maybe_inner_loop(50);
        self.some(0, statements.min(2), Self::statement);
    }

    fn store_sometimes(&mut self, address: Operand) {
        let join = self.label();
        if self.chance(60) {
            let input = self.argument(1);
            self.leave(input, false, join);
        }
        self.effect("store i8 1, ptr $", &[address]);
        self.enter(join);
    }

    /// Stays in the current block if nothing else leads to the latch, so that some loops are one block.
    fn enter_latch(&mut self, latch: Label) {
        let is_used = self.sketch.blocks.items().iter().any(|block| block.targets.contains(&latch));
        if !is_used && self.chance(85) {
            let back = std::mem::replace(&mut self.current, latch);
            self.terminate("unreachable", &[], &[]);
            self.current = back;
        } else {
            self.enter(latch);
        }
    }

    fn close_loop(
        &mut self,
        counter: Counter,
        companions: &[(VariableId, Step)],
        tests_first: bool,
        header: Label,
        exit: Label,
    ) {
        let old = self
            .sketch
            .variables
            .push(Variable { in_memory: false, ..self.sketch.variables[counter.variable] });
        self.assign(old, Operand::Variable(counter.variable));
        for &(variable, step) in companions {
            let advance = |this: &mut Self| this.advance(variable, step, counter.bound, exit);
            if self.chance(self.taste.hazards * 2) {
                self.with_flags(advance)
            } else {
                advance(self)
            }
        }
        self.advance(counter.variable, counter.step, counter.bound, exit);
        if self.chance(self.taste.control / 3) {
            let condition = self.rare_condition();
            self.leave(condition, true, header);
        }
        let latch = self.current;
        if tests_first {
            self.enter(header);
        } else {
            let tested = if self.chance(80) { counter.variable } else { old };
            self.test(counter, Operand::Variable(tested), exit, Some(header));
        }
        while self.chance(15) {
            let hint = self.pick(&HINTS);
            self.sketch.blocks[latch].hints.push(hint);
        }
    }

    /// Facts about the arguments that hold from here to `after`.
    fn guards(&mut self, after: Label) {
        while self.chance(22) {
            let (width, predicate) = (self.width(), self.pick(Predicate::ALL).keyword());
            let mut left = self.argument(width);
            if self.chance(20) {
                left = self.derived(width, left);
            }
            let (predicate, right) = match self.rng.u32(..4) {
                0 => (self.pick(&["sgt", "ne", "sge"]), Operand::Int(0)),
                1 => (
                    self.pick(&["ult", "slt"]),
                    Operand::Int(self.rng.i128(4..100).min(Int::greatest(width, true).signed())),
                ),
                _ => (predicate, self.invariant(width)),
            };
            let condition = self.compare(predicate, Type::Int(width), left, right);
            match self.chance(12) {
                true => self.effect("call void @llvm.assume(i1 $)", &[condition]),
                false => self.leave(condition, false, after),
            }
        }
    }

    /// Goes to `exit` if the loop is over; otherwise to `header`, or on if there is none.
    fn test(&mut self, counter: Counter, value: Operand, exit: Label, header: Option<Label>) {
        let ty = self.type_of(counter.variable);
        let (ty, value) = match (counter.view, ty) {
            (View::Cast(op, width), _) => (
                Type::Int(width),
                self.emit(Type::Int(width), format!("{op} {ty} $ to i{width}"), &[value]),
            ),
            (View::Plus(offset), Type::Int(width)) => {
                (ty, self.binary("add", width, value, offset))
            }
            (View::Squared, Type::Int(width)) => (ty, self.binary("mul", width, value, value)),
            _ => (ty, value),
        };
        if let (Some(header), Predicate::Ne, Operand::Int(case), true) =
            (header, counter.predicate, counter.bound, self.chance(15))
        {
            return self.terminate(
                format!("switch {ty} $, label ^ [ {ty} {case}, label ^ ]"),
                &[value],
                &[header, exit],
            );
        }
        let stays = self.chance(60);
        let predicate = if stays { counter.predicate } else { counter.predicate.inverse() };
        let mut condition = self.compare(predicate.keyword(), ty, value, counter.bound);
        if self.chance(12) {
            let mut other = self.rare_condition();
            if stays {
                other = self.binary("xor", 1, other, Operand::Int(1));
            }
            let (left, right) =
                if self.chance(50) { (condition, other) } else { (other, condition) };
            let both = stays != self.chance(10);
            condition = self.junction(both, left, right);
        }
        match header {
            Some(header) if stays => self.branch(condition, header, exit),
            Some(header) => self.branch(condition, exit, header),
            None => self.leave(condition, !stays, exit),
        }
    }
}
