//! Loops that do nothing, and may never end.

use crate::generate::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    /// Steps a state of three bits until it has a certain value. The states soon repeat, so the
    /// interpreter can tell that a run is endless. The cycle has one entry or two.
    pub(super) fn spin(&mut self) {
        let (byte, visible) = (Type::Int(8), self.scope.len());
        let (first, wanted) = (self.operand(8), Operand::Int(self.rng.i128(0..8)));
        let (state, is_used) = (self.start(byte, first), self.chance(30));
        let [top, middle, exit] = [(); 3].map(|()| self.label());
        if self.chance(40) {
            let condition = self.condition();
            self.leave(condition, true, middle);
        }
        for label in [top, middle] {
            self.enter(label);
            let (op, step) = (self.pick(&["add", "add", "xor"]), self.rng.i128(0..8));
            let next =
                self.temporary(byte, format!("{op} i8 $, {step}"), &[Operand::Variable(state)]);
            let next = self.temporary(byte, "and i8 $, 7", &[next]);
            self.assign(state, next);
        }
        let is_done =
            self.temporary(Type::Int(1), "icmp eq i8 $, $", &[Operand::Variable(state), wanted]);
        self.branch(is_done, exit, top);
        self.current = exit;
        self.scope.truncate(visible);
        if is_used {
            self.consume(Operand::Variable(state), 8);
        }
        (self.scene.spins, self.scene.facts.stops) = (true, true);
    }
}
