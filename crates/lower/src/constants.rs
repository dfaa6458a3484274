//! Constants, constant expressions and the addresses of globals.

use std::borrow::Cow;
use std::sync::Arc;

use chrec_ir::{
    BinaryOp, CastOp, Flags, Id, Op, Shape, Span, Type, ValueAnnotation, ValueData, ValueId,
};
use chrec_syntax::{Node, SyntaxKind, spell, unescape};
use smallvec::SmallVec;

use crate::lowerer::{Lowered, Lowerer, with_canonical_name};
use crate::numbers::{MAX_DIGITS, big_integer, float_bits};
use crate::symbols::symbol;

impl<'t> Lowerer<'_, 't> {
    pub(crate) fn constant(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueId> {
        let (kind, word) = (node.first_token().kind, node.word(0));
        if let Type::Int(width) = *ty {
            match (kind, word) {
                (SyntaxKind::Integer, _) => return self.integer(node, width),
                (_, "true" | "false") if width == 1 => {
                    return Ok(self.small_integer(1, -i64::from(word == "true")));
                }
                (_, "zeroinitializer") => return Ok(self.small_integer(width, 0)),
                _ => {}
            }
        }
        let text = match kind {
            SyntaxKind::Global => with_canonical_name(word),
            SyntaxKind::Word | SyntaxKind::Float if node.tokens().len() == 1 => Cow::Borrowed(word),
            _ => {
                let mut text = String::new();
                spell(node, &mut text, |_| None);
                Cow::Owned(text)
            }
        };
        let key = (text, ty.clone());
        if let Some(&value) = self.spelled.get(&key) {
            return Ok(value);
        }
        let data = if kind == SyntaxKind::Global {
            self.global(node, ty)?
        } else {
            self.literal(node, ty)?
        };
        let spelling = self.annotations.add(|out| out.push_str(&key.0));
        let value = self.add_constant(data, spelling);
        self.spelled.insert(key, value);
        Ok(value)
    }

    fn add_constant(&mut self, data: ValueData, spelling: Span) -> ValueId {
        self.constants.push(data);
        self.annotations.values.push(ValueAnnotation { spelling, ..ValueAnnotation::default() })
    }

    #[inline]
    fn small_integer(&mut self, width: u32, number: i64) -> ValueId {
        let next = ValueId::at(self.first_constant + self.constants.len());
        let value = *self.integers.entry((width, number)).or_insert(next);
        if value == next {
            self.add_constant(
                ValueData::new(Op::Int(number), Type::Int(width), &[]),
                Span::default(),
            );
        }
        value
    }

    fn integer(&mut self, node: Node<'t>, width: u32) -> Lowered<ValueId> {
        if let Ok(number) = node.word(0).parse::<i64>() {
            let spare = 64_u32.saturating_sub(width);
            return Ok(self.small_integer(width, number << spare >> spare));
        }
        let Some(number) = big_integer(node.word(0), width) else {
            return self
                .error(node, format!("this is not an integer of at most {MAX_DIGITS} digits"));
        };
        if let Ok(small) = i64::try_from(&number) {
            return Ok(self.small_integer(width, small));
        }
        let key = (Cow::Owned(number.to_str_radix(16)), Type::Int(width));
        if let Some(&value) = self.spelled.get(&key) {
            return Ok(value);
        }
        let mut bytes = number.to_signed_bytes_le();
        bytes.resize(width.div_ceil(64) as usize * 8, if number < 0.into() { 0xFF } else { 0 });
        let mut words: Vec<i64> =
            bytes.as_chunks().0.iter().map(|&word| i64::from_le_bytes(word)).collect();
        if let Some(top) = words.last_mut() {
            *top &= (u64::MAX >> (width.next_multiple_of(64) - width)) as i64;
        }
        let words: Vec<ValueId> =
            words.into_iter().map(|word| self.small_integer(64, word)).collect();
        let spelling = self.annotations.add(|out| out.push_str(node.word(0)));
        let value =
            self.add_constant(ValueData::new(Op::WideInt, Type::Int(width), &words), spelling);
        self.spelled.insert(key, value);
        Ok(value)
    }

    fn global(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueData> {
        let name = node.word(0);
        let Some(symbol) = symbol(self.db, self.name(name)) else {
            return self.error(node, format!("`{name}` is not defined"));
        };
        if !ty.is_pointer() {
            return self.error(node, format!("`{name}` is a pointer, but is used as {ty}"));
        }
        self.symbols.insert(ValueId::at(self.first_constant + self.constants.len()), symbol);
        let mut data = ValueData::new(Op::Global, ty.clone(), &[]);
        symbol.address.apply(&mut data);
        // In other address spaces, an object may lie at zero.
        if *ty != Type::Pointer(0) {
            data.flags -= Flags::NONNULL;
        }
        Ok(data)
    }

    fn literal(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueData> {
        let word = node.word(0);
        let op = match (node.first_token().kind, word, ty) {
            (SyntaxKind::Local, ..) => {
                return self.error(node, "a constant cannot use a local value");
            }
            _ if !ty.is_first_class() || matches!(ty, Type::Label | Type::Metadata) => None,
            (_, "undef", _) => Some(Op::Undef),
            (_, "poison", _) => Some(Op::Poison),
            (_, "zeroinitializer", Type::Float(kind)) if kind.bits() <= 64 => Some(Op::Float(0)),
            (_, "zeroinitializer", _)
            | (_, "null", Type::Pointer(_))
            | (_, "none", Type::Token) => Some(Op::Null),
            (SyntaxKind::Float, _, Type::Float(kind)) if kind.bits() > 64 => Some(Op::Opaque),
            (SyntaxKind::Float, _, Type::Float(kind)) => match float_bits(word, *kind) {
                None => return self.error(node, format!("{ty} cannot hold this number exactly")),
                bits => bits.map(Op::Float),
            },
            (SyntaxKind::Bytes, ..) => {
                let bytes = unescape(&word[1..]);
                let shape = Shape::Array { length: bytes.len() as u64, element: Type::Int(8) };
                (ty.shape() == Some(&shape)).then(|| Op::Bytes(Arc::new(bytes)))
            }
            (
                _,
                "asm" | "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth",
                Type::Pointer(_),
            ) => Some(Op::Opaque),
            (_, "[" | "{" | "<" | "splat", _) => return self.aggregate(node, ty),
            (SyntaxKind::Word, ..) if node.children().next().is_some() => {
                return self.expression(node, ty);
            }
            _ => None,
        };
        match op {
            Some(op) => Ok(ValueData::new(op, ty.clone(), &[])),
            None => self.error(node, format!("this constant is not of type {ty}")),
        }
    }

    /// The constants among the children of `node`, each after its type.
    fn parts(&mut self, node: Node<'t>) -> Lowered<SmallVec<[ValueId; 4]>> {
        let mut parts = SmallVec::new();
        let mut ty = Type::Void;
        for child in node.children() {
            match child.kind() {
                SyntaxKind::Type => ty = self.ty(child)?,
                _ => parts.push(self.constant(child, &ty)?),
            }
        }
        Ok(parts)
    }

    fn aggregate(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueData> {
        let parts = self.parts(node)?;
        let mut types =
            parts.iter().map(|part| &self.constants[part.index() - self.first_constant].ty);
        let count = parts.len() as u64;
        let packed_braces = node.word(0) == "<" && node.word(1) == "{";
        let fits = match (node.word(0), ty.shape()) {
            ("[", Some(Shape::Array { length, element })) => {
                *length == count && types.all(|ty| ty == element)
            }
            ("splat", Some(Shape::Vector { element, .. })) => types.eq([element]),
            ("<", Some(Shape::Vector { length, element, scalable: false })) => {
                !packed_braces && u64::from(*length) == count && types.all(|ty| ty == element)
            }
            ("{" | "<", Some(Shape::Struct { fields, packed })) => {
                *packed == packed_braces && types.eq(fields)
            }
            _ => false,
        };
        if !fits {
            return self.error(node, format!("this constant is not of type {ty}"));
        }
        let op = if node.word(0) == "splat" { Op::Splat } else { Op::Aggregate };
        Ok(ValueData::new(op, ty.clone(), &parts))
    }

    fn expression(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueData> {
        let word = node.word(0);
        let parts = self.parts(node)?;
        let op = match (word, node.child(SyntaxKind::Type)) {
            ("getelementptr", Some(source)) => Op::Gep(self.layout().stored(self.ty(source)?)),
            _ => match (BinaryOp::from_keyword(word), CastOp::from_keyword(word), parts.len()) {
                (Some(op), _, 2) => Op::Binary(op),
                (_, Some(op), 1) => Op::Cast(op),
                (None, None, _) => return Ok(ValueData::new(Op::Opaque, ty.clone(), &[])),
                _ => return self.error(node, "this expression has the wrong number of operands"),
            },
        };
        let flags = (1..).map_while(|position| Flags::from_keyword(node.word(position))).collect();
        Ok(ValueData::new(op, ty.clone(), &parts).with_flags(flags))
    }
}
