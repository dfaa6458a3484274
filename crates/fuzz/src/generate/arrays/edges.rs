//! Accesses whose safety rests on a narrow fact, which a pass could take for a wider one.

use chrec_ir::Id;

use super::{Array, MEMORY_SIZE, Walk};
use crate::generate::Generator;
use crate::sketch::{Label, Operand, Type};

impl Generator {
    /// Sums elements at the end of the memory. Only a test keeps the last iterations inside it.
    pub(super) fn load_up_to_the_edge(&mut self, walk: &mut Walk) {
        let (width, index_width) = (self.width(), walk.index_width);
        let beyond = self.pick(&[0, 1, 1, 2]);
        let count = self.wrapped(index_width, walk.end - beyond);
        let inside = std::mem::replace(&mut self.current, Label::at(0));
        let limit = self.hidden(Type::Int(index_width), Operand::Int(count), "");
        let offset = Operand::Int(MEMORY_SIZE - count.max(0) * i128::from(width / 8));
        let start = self.in_memory(offset);
        self.current = inside;

        let (total, join) = (self.carried(walk, Type::Int(width)), self.label());
        // Unlike an order, this test is no range check that another pass would remove.
        let rest = self.operation(index_width, "sub", Operand::Variable(walk.counter), limit);
        let sign = self.operation(index_width, "and", rest, Operand::Int(64));
        let is_past = self.compared(index_width, "eq", sign, Operand::Int(0));
        self.leave(is_past, true, join);
        let element = self.load_field(walk, Array { start, width, stride: Operand::Int(1) }, 0, "");
        let sum = self.operation(width, "add", Operand::Variable(total), element);
        self.assign(total, sum);
        self.enter(join);
    }

    /// A load and a store that alias scopes keep apart within one iteration, but not across them.
    pub(super) fn scoped_copy(&mut self, walk: &Walk) {
        let (array, field) = (self.pick(&walk.arrays), self.pick(&[1, -1, -1, -2]));
        let list = self.new_scope();
        self.declare_scope(&list);
        let value = self.load_field(walk, array, field, &format!(", !alias.scope {list}"));
        let value = self.operation(array.width, "add", value, Operand::Int(1));
        let address = self.element_address(walk, array, 0);
        let template = format!("store i{} $, ptr $, align 1, !noalias {list}", array.width);
        self.effect(template, &[value, address]);
    }

    /// Steps that are so long that a few of them go round the address space and back to the array.
    pub(super) fn wrapping_update(&mut self, walk: &Walk) {
        let (array, bits, join) = (self.pick(&walk.arrays), self.pick(&[1, 2, 3, 3]), self.label());
        let counter = self.converted(Operand::Variable(walk.counter), walk.index_width, 64, "sext");
        let phase = self.operation(64, "and", counter, Operand::Int((1 << bits) - 1));
        let is_inside = self.compared(64, "eq", phase, Operand::Int(0));
        self.leave(is_inside, false, join);
        let step = (1 << (64 - bits)) + self.pick(&[0, 0, 1]);
        let offset = self.operation(64, "mul", counter, Operand::Int(self.wrapped(64, step)));
        let template = "getelementptr inbounds i8, ptr $, i64 $".to_owned();
        let address = self.emit(Type::Pointer, template, &[array.start, offset]);
        let old = self.emit(Type::Int(32), "load i32, ptr $, align 1".to_owned(), &[address]);
        let new = self.operation(32, "add", old, Operand::Int(1));
        self.effect("store i32 $, ptr $, align 1", &[new, address]);
        self.enter(join);
    }
}
