//! Constants, constant expressions and the addresses of globals.

use std::sync::Arc;

use chrec_ir::{
    Assembly, AttributeFlags, BinaryOp, CastOp, Flags, Header, Instruction, List, Name, Op,
    Payload, Shape, Symbols, Type, VALUE_HOLE, ValueId, Values,
};
use chrec_syntax::{Node, SyntaxKind, Token, Tree, canonical_name, spell, unescape};
use rustc_hash::FxHashMap;

use crate::ErrorKind;
use crate::lowerer::{Failed, Lowered, Lowerer, spelled, with_canonical_name};
use crate::numbers::{MAX_DIGITS, big_integer, float_bits, wide_float_words, words};
use crate::symbols::symbol;

/// Adds constants to the values of a function or an initialiser. Equal ones are one value.
pub(crate) struct Constants<'l, 'db, 't> {
    pub(crate) lowerer: &'l mut Lowerer<'db, 't>,
    pub(crate) values: Values,
    pub(crate) symbols: Symbols,
    integers: FxHashMap<(u32, i64), ValueId>,
    named: FxHashMap<Name, ValueId>,
    others: FxHashMap<Instruction, ValueId>,
}

impl<'l, 'db, 't> Constants<'l, 'db, 't> {
    pub(crate) fn new(lowerer: &'l mut Lowerer<'db, 't>) -> Self {
        let header = Header::new(Type::Void, Arc::clone(&lowerer.layout().target));
        Constants {
            lowerer,
            values: Values::new(Arc::new(header)),
            symbols: Symbols::default(),
            integers: FxHashMap::default(),
            named: FxHashMap::default(),
            others: FxHashMap::default(),
        }
    }

    /// Makes room for those of a function with about this many instructions.
    pub(crate) fn reserve(&mut self, instructions: usize) {
        self.values.reserve(instructions * 5 / 4);
        self.integers.reserve(instructions / 16);
        self.named.reserve(instructions / 16);
    }

    pub(crate) fn constant(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueId> {
        let token = node.first_token();
        match (token.kind, node.text_of(token), ty) {
            (SyntaxKind::Integer, _, &Type::Int(width)) => self.integer(node, width),
            (SyntaxKind::Global, ..) => self.global(node, token, ty),
            (_, "true", Type::Int(1)) => Ok(self.small_integer(1, -1)),
            (_, "false", Type::Int(1)) => Ok(self.small_integer(1, 0)),
            (_, "zeroinitializer", &Type::Int(width)) => Ok(self.small_integer(width, 0)),
            _ => self.literal(node, ty).map(|constant| self.share(constant)),
        }
    }

    fn share(&mut self, constant: Instruction) -> ValueId {
        let values = &mut self.values;
        *self.others.entry(constant).or_insert_with_key(|new| values.push(new.clone(), None))
    }

    #[inline]
    fn small_integer(&mut self, width: u32, number: i64) -> ValueId {
        let push = || self.values.push(Instruction::small_int(width, number), None);
        *self.integers.entry((width, number)).or_insert_with(push)
    }

    fn integer(&mut self, node: Node<'t>, width: u32) -> Lowered<ValueId> {
        if let Ok(number) = node.word(0).parse::<i64>() {
            let spare = 64_u32.saturating_sub(width);
            return Ok(self.small_integer(width, number << spare >> spare));
        }
        let Some(number) = big_integer(node.word(0), width) else {
            let message = format!("this is not an integer of at most {MAX_DIGITS} digits");
            return self.lowerer.error_of_kind(ErrorKind::Unsupported, node.first_token(), message);
        };
        if let Ok(small) = i64::try_from(&number) {
            return Ok(self.small_integer(width, small));
        }
        let wide = Instruction::new(Op::WideInt, Type::Int(width), &[]);
        Ok(self.share(wide.with_payload(Payload::Words(words(&number, width)))))
    }

    /// The address that `token`, which lies in `node`, names.
    fn global(&mut self, node: Node<'t>, token: Token, ty: &Type) -> Lowered<ValueId> {
        let written = node.text_of(token);
        let name = with_canonical_name(written);
        if let Some(&value) = self.named.get(&*name) {
            let first = self.values.ty(value);
            if first == ty {
                return Ok(value);
            }
            return self
                .lowerer
                .token_error(token, format!("`{written}` is {first}, but is used as {ty}"));
        }
        let Some(detail) = symbol(self.lowerer.db, self.lowerer.name(written)) else {
            let message = format!("`{written}` is not defined");
            return self.lowerer.error_of_kind(ErrorKind::MissingSymbol, token, message);
        };
        if !ty.is_pointer() {
            return self
                .lowerer
                .token_error(token, format!("`{written}` is a pointer, but is used as {ty}"));
        }
        let name = Name::from(name);
        let id = self.symbols.push(name.clone());
        let mut address = Instruction::symbol(Op::Global, ty.clone(), id);
        address.detail = Some(detail.clone());
        // In other address spaces, an object may lie at zero.
        if *ty != Type::POINTER {
            address =
                address.with_detail(|detail| detail.attributes.flags -= AttributeFlags::NONNULL);
        }
        let value = self.values.push(address, None);
        self.named.insert(name, value);
        Ok(value)
    }

    /// A `metadata` argument.
    pub(crate) fn metadata(&mut self, node: Node<'t>) -> ValueId {
        *self.named.entry(spelled(node).into()).or_insert_with_key(|text| {
            let id = self.symbols.push(text.clone());
            self.values.push(Instruction::symbol(Op::Metadata, Type::Metadata, id), None)
        })
    }

    fn literal(&mut self, node: Node<'t>, ty: &Type) -> Lowered<Instruction> {
        let word = node.word(0);
        let plain = |op: Op| Instruction::new(op, ty.clone(), &[]);
        let constant = match (node.first_token().kind, word, ty) {
            (SyntaxKind::Local, ..) => {
                return self.lowerer.error(node, "a constant cannot use a local value");
            }
            _ if !ty.is_first_class() || matches!(ty, Type::Label | Type::Metadata) => None,
            (_, "undef", _) => Some(plain(Op::Undef)),
            (_, "poison", _) => Some(plain(Op::Poison)),
            (_, "zeroinitializer", Type::Float(kind)) if kind.bits() <= 64 => {
                Some(Instruction::float(ty.clone(), 0))
            }
            (_, "zeroinitializer", _)
            | (_, "null", Type::Pointer(_))
            | (_, "none", Type::Token) => Some(plain(Op::Null)),
            (SyntaxKind::Float, _, Type::Float(kind)) if kind.bits() > 64 => {
                wide_float_words(word, *kind)
                    .map(|words| plain(Op::WideFloat).with_payload(Payload::Words(words.into())))
            }
            (SyntaxKind::Float, _, Type::Float(kind)) => match float_bits(word, *kind) {
                Some(bits) => Some(Instruction::float(ty.clone(), bits)),
                None => {
                    return self
                        .lowerer
                        .error(node, format!("{ty} cannot hold this number exactly"));
                }
            },
            (SyntaxKind::Bytes, ..) => {
                let bytes = unescape(&word[1..]);
                let shape = Shape::Array { length: bytes.len() as u64, element: Type::Int(8) };
                (ty.shape() == Some(&shape))
                    .then(|| plain(Op::Bytes).with_payload(Payload::Bytes(bytes.into())))
            }
            (_, "asm", Type::Pointer(_)) => Some(plain(Op::Assembly).with_payload(assembly(node))),
            (_, "blockaddress" | "dso_local_equivalent" | "no_cfi", Type::Pointer(_)) => {
                Some(self.of_function(node, ty)?)
            }
            (_, "[" | "{" | "<" | "splat", _) => self.aggregate(node, ty)?,
            (SyntaxKind::Word, ..) if node.children().next().is_some() => {
                Some(self.expression(node, ty)?)
            }
            _ => None,
        };
        constant.map_or_else(
            || self.lowerer.error(node, format!("this constant is not of type {ty}")),
            Ok,
        )
    }

    /// A constant that names a function without giving its type.
    fn of_function(&mut self, node: Node<'t>, ty: &Type) -> Lowered<Instruction> {
        let (op, position, text) = match node.word(0) {
            "blockaddress" => (Op::BlockAddress, 2, canonical_name(&node.word(4)[1..])),
            word => (Op::Opaque, 1, [word, " ", VALUE_HOLE].concat().into()),
        };
        let function = self.global(node, node.tokens()[position], ty)?;
        Ok(Instruction::new(op, ty.clone(), &[function]).with_payload(Payload::Text(text.into())))
    }

    /// The constants among the children of `node`, each after its type.
    fn parts(&mut self, node: Node<'t>) -> Lowered<List<ValueId>> {
        let mut parts = List::new();
        let mut ty = Type::Void;
        for child in node.children() {
            match child.kind() {
                SyntaxKind::Type => ty = self.lowerer.ty(child)?,
                _ => parts.push(self.constant(child, &ty)?),
            }
        }
        if node.tokens().get(1).is_some_and(|token| token.kind == SyntaxKind::Elements) {
            for &run in node.tokens().iter().filter(|token| token.kind == SyntaxKind::Elements) {
                parts.extend(self.elements(&node.parse_elements(run))?);
            }
        }
        Ok(parts)
    }

    /// The constants in one run of a long array. Equal numbers are shared only within that, since a
    /// table of them all would be larger than they are.
    fn elements(&mut self, run: &Tree<'_>) -> Lowered<List<ValueId>> {
        if let Some(error) = run.errors.first() {
            self.lowerer.errors.push(error.clone().into());
            return Err(Failed);
        }
        let mut lowerer = Lowerer::new(self.lowerer.db, self.lowerer.module);
        let mut inner = Constants::new(&mut lowerer);
        self.swap_values(&mut inner);
        let parts = inner.parts(run.root());
        self.swap_values(&mut inner);
        self.lowerer.errors.append(&mut lowerer.errors);
        parts
    }

    fn swap_values(&mut self, other: &mut Constants<'_, '_, '_>) {
        std::mem::swap(&mut self.values, &mut other.values);
        std::mem::swap(&mut self.symbols, &mut other.symbols);
        std::mem::swap(&mut self.named, &mut other.named);
    }

    /// `None` if it does not fit `ty`.
    fn aggregate(&mut self, node: Node<'t>, ty: &Type) -> Lowered<Option<Instruction>> {
        let parts = self.parts(node)?;
        let mut types = parts.iter().map(|&part| self.values.ty(part));
        let count = parts.len() as u64;
        let has_packed_braces = node.word(0) == "<" && node.word(1) == "{";
        let fits = match (node.word(0), ty, ty.shape()) {
            ("[", _, Some(Shape::Array { length, element })) => {
                *length == count && types.all(|ty| ty == element)
            }
            ("{" | "<", _, Some(Shape::Struct { fields, packed })) => {
                *packed == has_packed_braces && types.eq(fields)
            }
            ("splat", Type::Vector(vector), _) => types.eq([&vector.element()]),
            ("<", Type::Vector(vector), _) if !vector.scalable && !has_packed_braces => {
                u64::from(vector.length) == count && types.all(|ty| *ty == vector.element())
            }
            _ => false,
        };
        let op = if node.word(0) == "splat" { Op::Splat } else { Op::Aggregate };
        let mut aggregate = Instruction::new(op, ty.clone(), &[]);
        aggregate.operands = parts;
        Ok(fits.then_some(aggregate))
    }

    fn expression(&mut self, node: Node<'t>, ty: &Type) -> Lowered<Instruction> {
        let word = node.word(0);
        let parts = self.parts(node)?;
        let flags: Flags =
            (1..).map_while(|position| Flags::from_keyword(node.word(position))).collect();
        let with = |op: Op| Instruction::new(op, ty.clone(), &parts).with_flags(flags);
        if let ("getelementptr", Some(source)) = (word, node.child(SyntaxKind::Type)) {
            let element = self.lowerer.layout().sized(self.lowerer.ty(source)?);
            return Ok(match in_range(node) {
                Some(range) => {
                    with(Op::Gep).with_payload(Payload::ElementInRange(element, range.into()))
                }
                None => with(Op::Gep).with_element(element),
            });
        }
        match (BinaryOp::from_keyword(word), CastOp::from_keyword(word), parts.len()) {
            (Some(op), _, 2) => Ok(with(Op::Binary(op))),
            (_, Some(op), 1) => Ok(with(Op::Cast(op))),
            (None, None, _) => {
                let mut text = String::new();
                spell(node, &mut text, |part| {
                    (part.kind() == SyntaxKind::Value).then_some(VALUE_HOLE)
                });
                Ok(Instruction::new(Op::Opaque, ty.clone(), &parts)
                    .with_payload(Payload::Text(text.into())))
            }
            _ => self.lowerer.error(node, "this expression has the wrong number of operands"),
        }
    }
}

/// The `inrange(-16, 8)` of a constant `getelementptr`.
fn in_range(node: Node<'_>) -> Option<String> {
    let start = (1..).find(|&position| Flags::from_keyword(node.word(position)).is_none())?;
    (node.word(start) == "inrange")
        .then(|| format!("inrange({}, {})", node.word(start + 2), node.word(start + 4)))
}

/// `asm sideeffect "code", "constraints"`
fn assembly(node: Node<'_>) -> Payload {
    let count = node.tokens().len();
    let keywords: String = (1..count - 3).flat_map(|position| [node.word(position), " "]).collect();
    Payload::Assembly(Box::new(Assembly {
        has_side_effects: keywords.contains("sideeffect"),
        keywords: keywords.into(),
        code: node.word(count - 3).into(),
        constraints: node.word(count - 1).into(),
    }))
}
