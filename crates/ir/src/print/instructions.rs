//! Writes instructions and their operands.

use std::fmt::Write;

use num_bigint::BigUint;

use super::Printer;
use super::promises::without_promises;
use crate::{
    BLOCK_HOLE, BlockId, Flags, FloatKind, Op, Shape, Type, VALUE_HOLE, ValueData, ValueId,
};

impl Printer<'_> {
    pub(super) fn instruction(&mut self, value: ValueId) {
        let data = &self.view.body[value];
        self.out.push_str("  ");
        if data.ty != Type::Void {
            self.value(value);
            self.out.push_str(" = ");
        }
        match self.view.spelling(value) {
            Some(template) => self.templated(value, template),
            None => self.modelled(data),
        }
    }

    fn templated(&mut self, value: ValueId, template: &str) {
        let data = &self.view.body[value];
        let renewed = match data.flags.contains(Flags::STRIPPED) && data.op.call().is_some() {
            true => Some(without_promises(template, data.flags)),
            false => self.fresh.declaration(value, template),
        };
        self.template(renewed.as_deref().unwrap_or(template), &data.operands, &data.targets);
    }

    pub(super) fn template(&mut self, mut text: &str, values: &[ValueId], blocks: &[BlockId]) {
        let (mut values, mut blocks) = (values.iter(), blocks.iter());
        while let Some(hole) = text.bytes().position(|byte| byte <= BLOCK_HOLE.as_bytes()[0]) {
            self.out.push_str(&text[..hole]);
            if text[hole..].starts_with(VALUE_HOLE) {
                self.value(*values.next().expect("a template has a hole for each operand"));
            } else {
                self.block(*blocks.next().expect("a template has a hole for each target"));
            }
            text = &text[hole + 1..];
        }
        self.out.push_str(text);
    }

    fn modelled(&mut self, data: &ValueData) {
        let operands = &*data.operands;
        let keyword = match &data.op {
            Op::Binary(op) => op.keyword(),
            Op::FloatBinary(op) => op.keyword(),
            Op::Cast(op) => op.keyword(),
            Op::FloatNegate => "fneg",
            Op::Compare(_) => "icmp",
            Op::FloatCompare(_) => "fcmp",
            Op::Select => "select",
            Op::Freeze => "freeze",
            Op::Phi => "phi",
            Op::Gep(_) => "getelementptr",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::Alloca(_) => "alloca",
            Op::Load => "load",
            Op::Store => "store",
            Op::Jump | Op::Branch => "br",
            Op::Switch => "switch",
            Op::Return => "ret",
            Op::Resume => "resume",
            Op::Call(_) => "call",
            Op::Unreachable => return self.out.push_str("unreachable"),
            other => unreachable!("{other:?} is only ever written from its template"),
        };
        self.opcode(keyword, data.flags);
        match &data.op {
            Op::Binary(_) | Op::FloatBinary(_) => self.pair(operands),
            Op::Compare(predicate) => self.comparison(predicate.keyword(), operands),
            Op::FloatCompare(predicate) => self.comparison(predicate.keyword(), operands),
            Op::Cast(_) => {
                self.typed(operands[0]);
                self.out.push_str(" to ");
                data.ty.write(&mut self.out);
            }
            Op::Phi => self.phi(data),
            Op::Gep(stored) => self.type_and_operands(&stored.ty(), operands),
            Op::Alloca(stored) => self.type_and_operands(&stored.ty(), operands),
            Op::Load => self.type_and_operands(&data.ty, operands),
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.typed_list(operands);
                path.iter().for_each(|index| _ = write!(self.out, ", {index}"));
            }
            Op::Jump => self.label("label ", data.targets[0]),
            Op::Branch => {
                self.typed(operands[0]);
                data.targets.iter().for_each(|&target| self.label(", label ", target));
            }
            Op::Switch => self.switch(data),
            Op::Call(_) => self.call(data),
            Op::Return if operands.is_empty() => self.out.push_str("void"),
            _ => self.typed_list(operands),
        }
        if let (Op::Load | Op::Store | Op::Alloca(_), Some(align)) = (&data.op, data.align) {
            self.out.push_str(", align ");
            self.out.push_str(itoa::Buffer::new().format(1_u64 << align));
        }
    }

    fn opcode(&mut self, keyword: &str, flags: Flags) {
        self.out.push_str(keyword);
        self.out.push(' ');
        flags.keywords().for_each(|keyword| self.out.extend([keyword, " "]));
    }

    fn comparison(&mut self, predicate: &str, operands: &[ValueId]) {
        self.out.push_str(predicate);
        self.out.push(' ');
        self.pair(operands);
    }

    fn pair(&mut self, operands: &[ValueId]) {
        self.typed(operands[0]);
        self.out.push_str(", ");
        self.value(operands[1]);
    }

    fn phi(&mut self, data: &ValueData) {
        data.ty.write(&mut self.out);
        for (position, (block, value)) in data.incoming().enumerate() {
            self.out.push_str(if position == 0 { " [ " } else { ", [ " });
            self.value(value);
            self.label(", ", block);
            self.out.push_str(" ]");
        }
    }

    /// A call that a pass made. If it made the callee's name too, the module may not declare that.
    fn call(&mut self, data: &ValueData) {
        data.ty.write(&mut self.out);
        self.out.push(' ');
        let start = self.out.len();
        self.value(data.operands[0]);
        let name = &self.out[start..];
        if self.view.origin(data.operands[0]).source.is_none()
            && self.declarations.iter().all(|(declared, _)| declared != name)
        {
            let ty = |&argument: &ValueId| self.view.body[argument].ty.to_string();
            let parameters = data.arguments().iter().map(ty).collect::<Vec<_>>().join(", ");
            let line = format!("declare {} {name}({parameters})\n", data.ty);
            self.declarations.push((name.to_owned(), line));
        }
        self.out.push('(');
        self.typed_list(data.arguments());
        self.out.push(')');
    }

    fn switch(&mut self, data: &ValueData) {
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
        self.out.push_str(if operands.is_empty() { "" } else { ", " });
        self.typed_list(operands);
    }

    fn typed_list(&mut self, values: &[ValueId]) {
        for (position, &value) in values.iter().enumerate() {
            if position > 0 {
                self.out.push_str(", ");
            }
            self.typed(value);
        }
    }

    #[inline]
    pub(super) fn typed(&mut self, value: ValueId) {
        self.view.body[value].ty.write(&mut self.out);
        self.out.push(' ');
        self.value(value);
    }

    #[inline]
    fn label(&mut self, before: &str, block: BlockId) {
        self.out.push_str(before);
        self.block(block);
    }

    #[inline]
    fn block(&mut self, block: BlockId) {
        self.out.push('%');
        self.out.push_str(self.names.block(block));
    }

    #[inline]
    pub(super) fn value(&mut self, value: ValueId) {
        if self.view.body[value].is_constant() {
            return self.constant(value);
        }
        self.out.push('%');
        self.out.push_str(self.names.value(value));
    }

    fn constant(&mut self, value: ValueId) {
        let body = self.view.body;
        let data = &body[value];
        if let Op::Int(number) = data.op {
            return match data.ty {
                Type::Int(1) => self.out.push_str(if number == 0 { "false" } else { "true" }),
                _ => self.out.push_str(itoa::Buffer::new().format(number)),
            };
        }
        if let Some(text) = self.view.spelling(value) {
            return self.out.push_str(text);
        }
        match (&data.op, &data.ty) {
            (Op::Global, _) => self.out.extend(["@", self.view.origin(value).role]),
            (Op::Undef, _) => self.out.push_str("undef"),
            (Op::Poison, _) => self.out.push_str("poison"),
            (Op::Null, Type::Pointer(_)) => self.out.push_str("null"),
            (Op::Null, _) => self.out.push_str("zeroinitializer"),
            (Op::WideInt, _) => {
                let word = |word: &ValueId| body.as_int(*word).map_or(0, |word| word.unsigned());
                let number = data
                    .operands
                    .iter()
                    .rev()
                    .fold(BigUint::ZERO, |high, low| (high << 64) + word(low));
                _ = write!(self.out, "{number}");
            }
            (Op::Float(bits), Type::Float(FloatKind::Half)) => {
                _ = write!(self.out, "0xH{bits:04X}")
            }
            (Op::Float(bits), Type::Float(FloatKind::BFloat)) => {
                _ = write!(self.out, "0xR{bits:04X}")
            }
            (&Op::Float(bits), Type::Float(FloatKind::Single)) => {
                // A `float` is written as the `double` of equal value; a NaN keeps its payload.
                let single = f32::from_bits(bits as u32);
                let not_a_number = (bits >> 31) << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29;
                let double =
                    if single.is_nan() { not_a_number } else { f64::from(single).to_bits() };
                _ = write!(self.out, "0x{double:016X}");
            }
            (Op::Float(bits), _) => _ = write!(self.out, "0x{bits:016X}"),
            (Op::Aggregate | Op::Splat, ty) => {
                let (open, close) = match ty.shape() {
                    _ if data.op == Op::Splat => ("splat (", ")"),
                    Some(Shape::Array { .. }) => ("[", "]"),
                    Some(Shape::Struct { packed: true, .. }) => ("<{ ", " }>"),
                    Some(Shape::Struct { .. }) => ("{ ", " }"),
                    _ => ("<", ">"),
                };
                self.out.push_str(open);
                self.typed_list(&data.operands);
                self.out.push_str(close);
            }
            (other, _) => unreachable!("no pass makes a constant {other:?}"),
        }
    }
}
