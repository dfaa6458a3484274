//! Two long chains of blocks, with a branch from each block of the first to one of the second.
//!
//! One assignment there reaches very many joins, and in a long ladder the dominance frontiers are
//! quadratic. SSA construction has a way of its own for each.

use super::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    pub(super) fn ladder_function(&mut self) {
        let byte = Type::Int(8);
        self.taste.allocas = self.pick(&[60, 100]);
        self.parameter(byte, " noundef");
        self.inputs = self.scope.clone();
        self.some(2, 3, |this| _ = this.accumulator());
        let (rounds, header) = (self.start(byte, Operand::Int(0)), self.label());
        self.enter(header);
        let operands = [Operand::Variable(self.inputs[0]), Operand::Variable(rounds)];
        let crossing = self.emit(byte, "add i8 $, $".to_owned(), &operands);
        let mut second = self.label();
        for rung in 0..self.pick(&[70, 90, 140, 150]) {
            let wanted = Operand::Int(self.wrapped(8, rung));
            let crosses =
                self.emit(Type::Int(1), "icmp eq i8 $, $".to_owned(), &[crossing, wanted]);
            self.scope.pop();
            self.leave(crosses, true, second);
            self.seldom_act();
            let first = std::mem::replace(&mut self.current, second);
            self.seldom_act();
            second = self.label();
            self.enter(second);
            self.current = first;
        }
        self.enter(second);

        let next = self.emit(byte, "add i8 $, 61".to_owned(), &[Operand::Variable(rounds)]);
        self.assign(rounds, next);
        let again = self.emit(Type::Int(1), "icmp sgt i8 $, 0".to_owned(), &[next]);
        self.leave(again, true, header);
        self.accumulators.clone().into_iter().for_each(|result| self.report_variable(result));
        self.finish();
    }

    /// Sets or reports an accumulator in a few blocks, so that each is dead in some others.
    fn seldom_act(&mut self) {
        let (visible, variable) = (self.scope.len(), self.pick(&self.accumulators.clone()));
        match self.rng.u32(..50) {
            0 => self.update(),
            1 => self.report_variable(variable),
            2 => {
                let value = Operand::Int(self.rng.i128(0..2));
                self.assign(variable, value);
            }
            _ => {}
        }
        self.scope.truncate(visible);
    }
}
