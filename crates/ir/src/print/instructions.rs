//! Writes instructions and their operands.

use super::{Printer, write_constant};
use crate::types::write_number;
use crate::{
    AttributeFlags, Attributes, BLOCK_HOLE, BlockId, Op, Shape, Type, VALUE_HOLE, Value, ValueId,
};

/// The word with which an instruction or a constant expression starts.
#[inline]
pub(super) fn opcode(op: Op) -> &'static str {
    match op {
        Op::Binary(op) => op.keyword(),
        Op::FloatBinary(op) => op.keyword(),
        Op::Cast(op) => op.keyword(),
        Op::FloatNegate => "fneg",
        Op::Compare(_) => "icmp",
        Op::FloatCompare(_) => "fcmp",
        Op::Select => "select",
        Op::Freeze => "freeze",
        Op::Phi => "phi",
        Op::Gep => "getelementptr",
        Op::ExtractValue => "extractvalue",
        Op::InsertValue => "insertvalue",
        Op::ExtractElement => "extractelement",
        Op::InsertElement => "insertelement",
        Op::ShuffleVector => "shufflevector",
        Op::Alloca => "alloca",
        Op::Load => "load",
        Op::Store => "store",
        Op::Fence => "fence",
        Op::CompareExchange => "cmpxchg",
        Op::Atomic(_) => "atomicrmw",
        Op::VaArg => "va_arg",
        Op::Call | Op::Intrinsic(_) => "call",
        Op::LandingPad { .. } => "landingpad",
        Op::Guard(_) => "guard",
        Op::Jump | Op::Branch => "br",
        Op::Switch => "switch",
        Op::Return => "ret",
        Op::Unreachable => "unreachable",
        Op::Resume => "resume",
        Op::Invoke => "invoke",
        Op::CallBranch => "callbr",
        Op::IndirectBranch => "indirectbr",
        Op::Exit(_) => "exit",
        other => unreachable!("{other:?} has no opcode"),
    }
}

impl Printer<'_> {
    pub(super) fn instruction(&mut self, value: ValueId) {
        let data = self.view.body.get(value);
        self.out.push_str(super::INDENT);
        if *data.ty != Type::Void {
            self.value(value);
            self.out.push_str(" = ");
        }
        match data.op {
            op if op.is_call() => self.call(value),
            op if op.is_funclet() => self.template(data),
            Op::Unreachable => self.out.push_str("unreachable"),
            Op::Load | Op::Store | Op::Fence | Op::CompareExchange | Op::Atomic(_) => {
                self.access(data)
            }
            op => {
                self.out.push_str(opcode(op));
                self.out.push(' ');
                data.flags.write(&mut self.out);
                self.operands(data);
            }
        }
    }

    /// What follows the opcode and the flags.
    fn operands(&mut self, data: Value<'_>) {
        let operands = data.operands;
        match data.op {
            Op::Binary(_) | Op::FloatBinary(_) => self.pair("", operands),
            Op::Compare(predicate) | Op::Guard(predicate) => {
                self.pair(predicate.keyword(), operands)
            }
            Op::FloatCompare(predicate) => self.pair(predicate.keyword(), operands),
            Op::Cast(_) | Op::VaArg => {
                self.typed(operands[0]);
                self.out.push_str(if data.op == Op::VaArg { ", " } else { " to " });
                data.ty.write(&mut self.out);
            }
            Op::Phi => self.phi(data),
            Op::Gep => self.type_and_operands(data.element().ty(), operands),
            Op::Alloca => self.alloca(data),
            Op::ExtractValue | Op::InsertValue => {
                self.typed_list(operands);
                for &index in data.path() {
                    self.out.push_str(", ");
                    write_number(&mut self.out, index);
                }
            }
            Op::LandingPad { cleanup } => self.landing_pad(data, cleanup),
            Op::Jump => self.label("label ", data.targets[0]),
            Op::Branch => {
                self.typed(operands[0]);
                self.label(", label ", data.targets[0]);
                self.label(", label ", data.targets[1]);
            }
            Op::Switch => self.switch(data),
            Op::IndirectBranch => {
                self.typed(operands[0]);
                self.out.push_str(", ");
                self.label_list(data.targets);
            }
            Op::Return if operands.is_empty() => self.out.push_str("void"),
            Op::Exit(_) => {
                write_number(&mut self.out, data.exit_number().unwrap_or(0));
                self.out.push_str(" (");
                self.typed_list(operands);
                self.out.push(')');
            }
            _ => self.typed_list(operands),
        }
    }

    fn access(&mut self, data: Value<'_>) {
        let atomic = data.atomic();
        self.out.push_str(opcode(data.op));
        self.out.push_str(match (data.op, atomic) {
            (Op::Fence, _) => "",
            (Op::Load | Op::Store, Some(_)) => " atomic ",
            (_, Some(atomic)) if atomic.is_weak => " weak ",
            _ => " ",
        });
        data.flags.write(&mut self.out);
        match data.op {
            Op::Load => self.type_and_operands(data.ty, data.operands),
            Op::Atomic(op) => {
                self.out.extend([op.keyword(), " "]);
                self.typed_list(data.operands);
            }
            _ => self.typed_list(data.operands),
        }
        if let Some(atomic) = atomic {
            if let Some(scope) = &atomic.scope {
                self.out.extend([" syncscope(", scope, ")"]);
            }
            for ordering in [Some(atomic.ordering), atomic.on_failure].into_iter().flatten() {
                self.out.extend([" ", ordering.keyword()]);
            }
        }
        self.alignment(data);
    }

    fn alloca(&mut self, data: Value<'_>) {
        for (flag, word) in
            [(AttributeFlags::IN_ALLOCA, "inalloca "), (AttributeFlags::SWIFT_ERROR, "swifterror ")]
        {
            if data.attributes().has(flag) {
                self.out.push_str(word);
            }
        }
        self.type_and_operands(data.element().ty(), data.operands);
        self.alignment(data);
        if let &Type::Pointer(space @ 1..) = data.ty {
            self.out.push_str(", addrspace(");
            write_number(&mut self.out, space);
            self.out.push(')');
        }
    }

    #[inline]
    fn alignment(&mut self, data: Value<'_>) {
        if let Some(align) = data.align {
            self.out.push_str(", align ");
            write_number(&mut self.out, 1_u64 << align);
        }
    }

    fn landing_pad(&mut self, data: Value<'_>, cleanup: bool) {
        data.ty.write(&mut self.out);
        self.out.push_str(if cleanup { " cleanup" } else { "" });
        for &clause in data.operands {
            let is_filter = matches!(self.view.body.ty(clause).shape(), Some(Shape::Array { .. }));
            self.out.push_str(if is_filter { " filter " } else { " catch " });
            self.typed(clause);
        }
    }

    /// An instruction that is not modelled, with its operands and targets in the holes of its text.
    fn template(&mut self, data: Value<'_>) {
        let (mut text, mut values, mut blocks) =
            (data.text(), data.operands.iter(), data.targets.iter());
        while let Some(hole) = text.bytes().position(|byte| byte <= BLOCK_HOLE.as_bytes()[0]) {
            self.out.push_str(&text[..hole]);
            if text[hole..].starts_with(VALUE_HOLE) {
                self.value(*values.next().expect("a template has a hole for each operand"));
            } else {
                self.label("", *blocks.next().expect("a template has a hole for each target"));
            }
            text = &text[hole + 1..];
        }
        self.out.push_str(text);
    }

    /// Two operands of one type, perhaps after a predicate.
    #[inline]
    fn pair(&mut self, predicate: &str, operands: &[ValueId]) {
        if !predicate.is_empty() {
            self.out.push_str(predicate);
            self.out.push(' ');
        }
        self.typed(operands[0]);
        self.out.push_str(", ");
        self.value(operands[1]);
    }

    fn phi(&mut self, data: Value<'_>) {
        data.ty.write(&mut self.out);
        for (position, (block, value)) in data.incoming().enumerate() {
            self.out.push_str(if position == 0 { " [ " } else { ", [ " });
            self.value(value);
            self.label(", ", block);
            self.out.push_str(" ]");
        }
    }

    fn switch(&mut self, data: Value<'_>) {
        self.typed(data.operands[0]);
        self.label(", label ", data.targets[0]);
        self.out.push_str(" [\n");
        for (target, case) in data.incoming().skip(1) {
            self.out.push_str("    ");
            self.typed(case);
            self.label(", label ", target);
            self.out.push('\n');
        }
        self.out.push_str("  ]");
    }

    fn type_and_operands(&mut self, ty: &Type, operands: &[ValueId]) {
        ty.write(&mut self.out);
        for &operand in operands {
            self.out.push_str(", ");
            self.typed(operand);
        }
    }

    pub(super) fn typed_list(&mut self, values: &[ValueId]) {
        for (position, &value) in values.iter().enumerate() {
            if position > 0 {
                self.out.push_str(", ");
            }
            self.typed(value);
        }
    }

    #[inline]
    pub(super) fn typed(&mut self, value: ValueId) {
        self.view.body.ty(value).write(&mut self.out);
        self.out.push(' ');
        self.value(value);
    }

    /// A parameter or an argument.
    pub(super) fn with_attributes(&mut self, value: ValueId, attributes: &Attributes) {
        self.view.body.ty(value).write(&mut self.out);
        self.out.push(' ');
        attributes.write(&mut self.out);
        self.value(value);
    }

    #[inline]
    pub(super) fn label(&mut self, before: &str, block: BlockId) {
        self.out.push_str(before);
        self.out.push('%');
        self.out.push_str(self.names.block(block));
    }

    pub(super) fn label_list(&mut self, blocks: &[BlockId]) {
        self.out.push('[');
        for (position, &block) in blocks.iter().enumerate() {
            self.label(if position == 0 { "label " } else { ", label " }, block);
        }
        self.out.push(']');
    }

    #[inline]
    pub(super) fn value(&mut self, value: ValueId) {
        if self.view.body.get(value).is_constant() {
            return write_constant(self.view.body, self.view.symbols, value, &mut self.out);
        }
        self.out.push('%');
        self.out.push_str(self.names.value(value));
    }
}
