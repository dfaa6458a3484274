//! Adds instructions to an editor.
//!
//! ```
//! # use chrec_ir::*;
//! # let header = Header::new(Type::Int(32), DataLayout::default().target);
//! # let mut editor = Editor::empty(header.into());
//! # let parameter = Instruction::new(Op::Parameter, Type::Int(32), &[]);
//! # let x = editor.add_parameter(parameter, Origin::fresh("x"));
//! let block = editor.add_block(Origin::fresh("entry"));
//! let mut builder = editor.at(Position::End(block));
//! let one = builder.number(&Type::Int(32), 1);
//! let next = builder.add(x, one);
//! builder.ret(Some(next));
//! let (body, _) = editor.finish();
//! assert_eq!(body.all_instructions().len(), 2);
//! ```

use crate::{
    BinaryOp, BlockId, Call, CastOp, Editor, Flags, FloatOp, FloatPredicate, Instruction, Int,
    Intrinsic, List, Op, Origin, Payload, Position, Predicate, SizedType, Type, ValueId,
};

/// Adds instructions one after another at one place. It neither folds nor checks: the passes that
/// follow do the one, and the verifier the other.
pub struct Builder<'e> {
    /// Where the instructions go.
    pub editor: &'e mut Editor,
    position: Position,
    origin: Origin<ValueId>,
}

impl Editor {
    /// A builder whose instructions go at `position`, in the order in which they are made.
    #[inline]
    pub fn at(&mut self, position: Position) -> Builder<'_> {
        Builder { editor: self, position, origin: Origin::fresh("new") }
    }

    /// A builder whose instructions go before `value`, and take their debug location and their
    /// names from it: with the role `"low"`, those before `%x` are `%x.low`, `%x.low.1` and so on.
    #[inline]
    pub fn before(&mut self, value: ValueId, role: &'static str) -> Builder<'_> {
        let origin = self.derived(value, role);
        self.at(Position::Before(value)).with_origin(origin)
    }
}

/// Names and constants.
impl Builder<'_> {
    /// Gives all further instructions this origin, and so their names and debug location.
    #[inline]
    pub fn with_origin(self, origin: Origin<ValueId>) -> Self {
        Builder { origin, ..self }
    }

    /// Changes the word that goes into the names of further instructions.
    #[inline]
    pub fn role(&mut self, role: &'static str) -> &mut Self {
        self.origin.role = role;
        self
    }

    /// The type of a value.
    #[inline]
    pub fn type_of(&self, value: ValueId) -> Type {
        self.editor.ty(value).clone()
    }

    /// An integer constant.
    #[inline]
    pub fn int(&mut self, value: Int) -> ValueId {
        self.editor.int(value)
    }

    /// A constant of `ty`, which is an integer of at most 128 bits or a vector of those.
    pub fn number(&mut self, ty: &Type, value: i128) -> ValueId {
        let width = ty.scalar().int_width().expect("a number is of an integer type");
        let lane = self.int(Int::from_signed(width, value));
        self.editor.splat_constant(ty, lane)
    }

    /// Adds any instruction.
    #[inline]
    pub fn insert(&mut self, instruction: Instruction) -> ValueId {
        let value = self.editor.insert(self.position, instruction, self.origin.clone());
        if matches!(self.position, Position::Start(_) | Position::After(_)) {
            self.position = Position::After(value);
        }
        value
    }

    #[inline]
    fn operation(&mut self, op: Op, ty: Type, operands: &[ValueId]) -> ValueId {
        self.insert(Instruction::new(op, ty, operands))
    }
}

/// Arithmetic. Each works on vectors too.
impl Builder<'_> {
    /// An integer operation with these flags.
    #[inline]
    pub fn binary_with(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        left: ValueId,
        right: ValueId,
    ) -> ValueId {
        let instruction = Instruction::new(Op::Binary(op), self.type_of(left), &[left, right]);
        self.insert(instruction.with_flags(flags))
    }

    /// An integer operation with no flags.
    #[inline]
    pub fn binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> ValueId {
        self.binary_with(op, Flags::empty(), left, right)
    }

    /// `add`
    pub fn add(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.binary(BinaryOp::Add, left, right)
    }

    /// `sub`
    pub fn sub(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.binary(BinaryOp::Sub, left, right)
    }

    /// `mul`
    pub fn mul(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.binary(BinaryOp::Mul, left, right)
    }

    /// `and`
    pub fn and(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.binary(BinaryOp::And, left, right)
    }

    /// `or`
    pub fn or(&mut self, left: ValueId, right: ValueId) -> ValueId {
        self.binary(BinaryOp::Or, left, right)
    }

    /// Flips every bit.
    pub fn not(&mut self, value: ValueId) -> ValueId {
        let ones = self.number(&self.type_of(value), -1);
        self.binary(BinaryOp::Xor, value, ones)
    }

    /// `left && right`: where `left` is false, `right` may be poison.
    pub fn logical_and(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let no = self.number(&self.type_of(right), 0);
        self.select(left, right, no)
    }

    /// `left || right`: where `left` is true, `right` may be poison.
    pub fn logical_or(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let yes = self.number(&self.type_of(right), -1);
        self.select(left, yes, right)
    }

    /// A floating-point operation with these fast-math flags.
    pub fn float(&mut self, op: FloatOp, flags: Flags, left: ValueId, right: ValueId) -> ValueId {
        let instruction = Instruction::new(Op::FloatBinary(op), self.type_of(left), &[left, right]);
        self.insert(instruction.with_flags(flags))
    }

    /// `icmp`
    pub fn compare(&mut self, predicate: Predicate, left: ValueId, right: ValueId) -> ValueId {
        let ty = self.editor.ty(left).with_element(Type::BOOL);
        self.operation(Op::Compare(predicate), ty, &[left, right])
    }

    /// `fcmp`
    pub fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        left: ValueId,
        right: ValueId,
    ) -> ValueId {
        let ty = self.editor.ty(left).with_element(Type::BOOL);
        self.operation(Op::FloatCompare(predicate), ty, &[left, right])
    }

    /// `select`
    pub fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        self.operation(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    /// `freeze`
    pub fn freeze(&mut self, value: ValueId) -> ValueId {
        self.operation(Op::Freeze, self.type_of(value), &[value])
    }

    /// A conversion.
    pub fn cast(&mut self, op: CastOp, value: ValueId, to: Type) -> ValueId {
        self.operation(Op::Cast(op), to, &[value])
    }

    /// Truncates an integer, or extends it with its sign or with zeros. It adds nothing if the
    /// width is right already.
    pub fn resize(&mut self, value: ValueId, width: u32, signed: bool) -> ValueId {
        let ty = self.type_of(value);
        let op = match ty.scalar().int_width().unwrap_or(width).cmp(&width) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => CastOp::extension(signed),
            std::cmp::Ordering::Greater => CastOp::Trunc,
        };
        self.cast(op, value, ty.with_element(Type::Int(width)))
    }

    /// A call of an intrinsic.
    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        result: Type,
        arguments: &[ValueId],
    ) -> ValueId {
        self.operation(Op::Intrinsic(intrinsic), result, arguments)
    }
}

/// Aggregates and vectors.
impl Builder<'_> {
    /// `extractvalue`
    pub fn extract_value(&mut self, whole: ValueId, path: &[u32]) -> ValueId {
        let ty = self.editor.ty(whole).member_at(path).expect("the path lies in the type").clone();
        let instruction = Instruction::new(Op::ExtractValue, ty, &[whole]);
        self.insert(instruction.with_payload(Payload::Path(path.into())))
    }

    /// `insertvalue`
    pub fn insert_value(&mut self, whole: ValueId, path: &[u32], member: ValueId) -> ValueId {
        let instruction = Instruction::new(Op::InsertValue, self.type_of(whole), &[whole, member]);
        self.insert(instruction.with_payload(Payload::Path(path.into())))
    }

    /// `extractelement`
    pub fn extract_lane(&mut self, vector: ValueId, lane: u32) -> ValueId {
        let index = self.int(Int::new(64, lane.into()));
        self.operation(Op::ExtractElement, self.editor.ty(vector).scalar(), &[vector, index])
    }

    /// `insertelement`
    pub fn insert_lane(&mut self, vector: ValueId, lane: u32, value: ValueId) -> ValueId {
        let index = self.int(Int::new(64, lane.into()));
        self.operation(Op::InsertElement, self.type_of(vector), &[vector, value, index])
    }

    /// `shufflevector`. The lanes of `second` are numbered on from those of `first`.
    pub fn shuffle(&mut self, first: ValueId, second: ValueId, lanes: &[u32]) -> ValueId {
        let (length, mask_type) = (lanes.len() as u32, Type::Int(32).vector(lanes.len() as u32));
        let entries: List<_> =
            lanes.iter().map(|&lane| self.int(Int::new(32, lane.into()))).collect();
        let mask = if entries.iter().all(|&entry| entry == entries[0]) {
            self.editor.splat_constant(&mask_type, entries[0])
        } else {
            self.editor.constant(Instruction::new(Op::Aggregate, mask_type, &entries))
        };
        let ty = self.editor.ty(first).scalar().vector(length);
        self.operation(Op::ShuffleVector, ty, &[first, second, mask])
    }

    /// A vector with `value` in each of its lanes. That of a constant is a constant.
    pub fn splat(&mut self, value: ValueId, length: u32) -> ValueId {
        let (value, ty) = (self.editor.resolve(value), self.editor.ty(value).vector(length));
        if self.editor.get(value).is_constant() {
            return self.editor.splat_constant(&ty, value);
        }
        let poison = self.editor.poison(ty);
        let first = self.insert_lane(poison, 0, value);
        self.shuffle(first, poison, &vec![0; length as usize])
    }
}

/// Memory. An alignment is a base-two logarithm; `None` stands for the type's own.
impl Builder<'_> {
    /// Room in the frame for one `element`.
    pub fn alloca(&mut self, element: SizedType, align: Option<u8>) -> ValueId {
        let instruction = Instruction::new(Op::Alloca, Type::POINTER, &[]);
        self.insert(instruction.with_element(element).with_align(align))
    }

    /// `load`
    pub fn load(&mut self, ty: Type, address: ValueId, align: Option<u8>) -> ValueId {
        self.insert(Instruction::new(Op::Load, ty, &[address]).with_align(align))
    }

    /// `store`
    pub fn store(&mut self, value: ValueId, address: ValueId, align: Option<u8>) -> ValueId {
        self.insert(Instruction::new(Op::Store, Type::Void, &[value, address]).with_align(align))
    }

    /// A pointer plus a number of bytes, with these flags.
    pub fn offset_with(&mut self, flags: Flags, pointer: ValueId, bytes: ValueId) -> ValueId {
        let instruction = Instruction::new(Op::Gep, self.type_of(pointer), &[pointer, bytes]);
        self.insert(instruction.with_flags(flags))
    }

    /// A pointer plus a number of bytes.
    pub fn offset(&mut self, pointer: ValueId, bytes: ValueId) -> ValueId {
        self.offset_with(Flags::empty(), pointer, bytes)
    }

    /// An integer plus another, or a pointer plus a number of bytes.
    pub fn advance(&mut self, value: ValueId, step: ValueId) -> ValueId {
        if self.editor.ty(value).is_pointer() {
            self.offset(value, step)
        } else {
            self.add(value, step)
        }
    }
}

/// Calls and control flow.
impl Builder<'_> {
    /// A call with C's convention and no attributes.
    pub fn call(&mut self, callee: ValueId, result: Type, arguments: &[ValueId]) -> ValueId {
        let mut instruction = Instruction::new(Op::Call, result, &[callee]);
        instruction.operands.extend_from_slice(arguments);
        self.insert(instruction.with_payload(Payload::Call(Box::new(Call::plain(arguments.len())))))
    }

    /// A call of the function of this name, which comes with its `@`. The module need not have it.
    pub fn call_named(&mut self, name: &str, result: Type, arguments: &[ValueId]) -> ValueId {
        let callee = self.editor.named_global(name);
        self.call(callee, result, arguments)
    }

    /// A phi with these predecessors and values.
    pub fn phi(
        &mut self,
        ty: Type,
        incoming: impl IntoIterator<Item = (BlockId, ValueId)>,
    ) -> ValueId {
        self.insert(Instruction::phi(ty, incoming))
    }

    /// An unconditional `br`.
    pub fn jump(&mut self, target: BlockId) -> ValueId {
        self.insert(Instruction::jump(target))
    }

    /// A `br` on an `i1`.
    pub fn branch(&mut self, condition: ValueId, if_true: BlockId, if_false: BlockId) -> ValueId {
        self.insert(Instruction::branch(condition, if_true, if_false))
    }

    /// `ret`
    pub fn ret(&mut self, result: Option<ValueId>) -> ValueId {
        self.operation(Op::Return, Type::Void, result.as_slice())
    }

    /// `unreachable`
    pub fn unreachable(&mut self) -> ValueId {
        self.operation(Op::Unreachable, Type::Void, &[])
    }
}
