//! The constants of an editor. Equal ones are one value, so ids can be compared.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Editor;
use crate::{
    Detail, Global, Id, Instruction, Int, Name, Op, Origin, Payload, Scalar, Type, Value, ValueId,
};

impl Editor {
    /// The value for a constant, whose operands must be constants of this editor.
    #[inline]
    pub fn constant(&mut self, constant: Instruction) -> ValueId {
        let value = self.values.push(constant, None);
        self.share_last(value)
    }

    /// Gives the earlier constant that the value just pushed is equal to, and takes that value
    /// back; or else enters it.
    #[inline]
    pub(crate) fn share_last(&mut self, last: ValueId) -> ValueId {
        if !self.unindexed_constants.is_empty() {
            self.index_constants();
        }
        let shared = self.enter_constant(last);
        if shared == last {
            self.add_slot(Origin::fresh(""));
        } else {
            self.values.pop();
        }
        shared
    }

    fn index_constants(&mut self) {
        let originals = std::mem::take(&mut self.unindexed_constants);
        self.constants.reserve(originals.len() + 8);
        for index in originals {
            self.enter_constant(ValueId::at(index));
        }
    }

    #[inline]
    fn enter_constant(&mut self, value: ValueId) -> ValueId {
        let new = self.values.get(value);
        let mut hash = identity_hash(new);
        loop {
            let entered = *self.constants.entry(hash).or_insert(value);
            if entered == value || is_same_constant(self.values.get(entered), new) {
                return entered;
            }
            hash = hash.wrapping_add(1);
        }
    }

    /// An integer constant.
    #[inline]
    pub fn int(&mut self, value: Int) -> ValueId {
        self.constant(Instruction::int(value))
    }

    /// An `i1` constant.
    pub fn bool(&mut self, value: bool) -> ValueId {
        self.int(Int::from_bool(value))
    }

    /// An integer or floating-point constant.
    pub fn scalar(&mut self, value: Scalar) -> ValueId {
        self.constant(value.to_instruction())
    }

    /// `poison`
    pub fn poison(&mut self, ty: Type) -> ValueId {
        self.constant(Instruction::new(Op::Poison, ty, &[]))
    }

    /// `undef`
    pub fn undef(&mut self, ty: Type) -> ValueId {
        self.constant(Instruction::new(Op::Undef, ty, &[]))
    }

    /// The constant of this type in which no bit is set.
    pub fn zero(&mut self, ty: Type) -> ValueId {
        self.constant(match ty {
            Type::Int(width) => Instruction::small_int(width, 0),
            Type::Float(kind) if kind.bits() <= 64 => Instruction::float(ty, 0),
            _ => Instruction::new(Op::Null, ty, &[]),
        })
    }

    /// The constant of type `ty` that has the constant `lane` in every lane, or is `lane` itself.
    pub fn splat_constant(&mut self, ty: &Type, lane: ValueId) -> ValueId {
        let data = self.get(lane);
        let is_zero = data.op == Op::Null || data.int() == Some(0) || data.float_bits() == Some(0);
        match data.op {
            _ if ty.lanes().is_none() => lane,
            _ if is_zero => self.zero(ty.clone()),
            op @ (Op::Undef | Op::Poison) => self.constant(Instruction::new(op, ty.clone(), &[])),
            _ => self.constant(Instruction::new(Op::Splat, ty.clone(), &[lane])),
        }
    }

    /// The address of the function or variable of this name, which comes with its `@`. A function
    /// that is called and that the module lacks is declared when the module is written.
    pub fn named_global(&mut self, name: impl Into<Name>) -> ValueId {
        let global = Global { name: Some(name.into()), ..Global::default() };
        let detail = Detail { payload: Payload::Global(global), ..Detail::default() }.share();
        self.constant(Instruction { detail, ..Instruction::new(Op::Global, Type::POINTER, &[]) })
    }
}

#[inline]
fn identity_hash(constant: Value<'_>) -> u64 {
    match constant.symbol() {
        Some(symbol) => FxBuildHasher.hash_one(symbol),
        None => {
            let Value { op, ty, bits, operands, detail, .. } = constant;
            FxBuildHasher.hash_one((op, ty, bits, operands, detail))
        }
    }
}

/// Alias analysis takes two globals to be two objects. So a symbol is one value, even if two
/// bodies that it came from knew different things of it.
#[inline]
fn is_same_constant(one: Value<'_>, other: Value<'_>) -> bool {
    match one.symbol() {
        Some(symbol) => other.symbol() == Some(symbol) && one.ty == other.ty,
        None => one == other,
    }
}
