//! A builder's structs, arrays and vectors, as values.

use chrec_ir::{Instruction, Op, Type, VectorType};

use super::mistake::{Checked, MistakeKind, require};
use super::operand::Content;
use super::{Builder, Operand, Reading};

impl Builder {
    /// A struct of these fields.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let pair = Type::structure([Type::Int(8), Type::Int(8)]);
    /// let (mut builder, [old]) = Builder::new("swap", [pair.clone()], pair);
    /// let fields = [builder.member(&old, 1), builder.member(&old, 0)];
    /// let new = builder.structure(&fields);
    /// builder.return_value(new);
    /// let swap = Jit::new(&builder.finish()).function::<((i8, i8),), (i8, i8)>("swap")?;
    /// assert_eq!(swap.call(((1, 2),))?, (2, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn structure(&mut self, fields: &[Operand]) -> Operand {
        let mut whole = Operand::poison(Type::structure(fields.iter().map(|own| own.ty.clone())));
        for (index, field) in (0..).zip(fields) {
            whole = self.with_member(whole, index, field);
        }
        whole
    }

    /// A field of a struct, or an element of an array.
    #[track_caller]
    pub fn member(&mut self, whole: impl Into<Operand>, index: u32) -> Operand {
        self.compute(|builder| {
            let whole = builder.accept(whole)?;
            member_type(builder.editor.ty(whole), index)?;
            Ok(builder.ir().extract_value(whole, &[index]))
        })
    }

    /// A copy of a struct or an array with one member replaced.
    #[track_caller]
    pub fn with_member(
        &mut self,
        whole: impl Into<Operand>,
        index: u32,
        member: impl Into<Operand>,
    ) -> Operand {
        self.compute(|builder| {
            let whole = builder.accept(whole)?;
            let ty = member_type(builder.editor.ty(whole), index)?;
            let member = builder.accept_as(&member.into(), &ty, Reading::Bits)?;
            Ok(builder.ir().insert_value(whole, &[index], member))
        })
    }

    /// A vector with `value` in each of its lanes.
    #[track_caller]
    pub fn splat(&mut self, value: impl Into<Operand>, length: u32) -> Operand {
        self.compute(|builder| {
            let value = builder.accept(value)?;
            let is_scalar = VectorType::new(length, false, builder.editor.ty(value)).is_some();
            require(is_scalar && length > 0, "a vector has at least one lane, and holds scalars")?;
            Ok(builder.ir().splat(value, length))
        })
    }

    /// One lane of a vector.
    #[track_caller]
    pub fn lane(&mut self, vector: impl Into<Operand>, index: impl Into<Operand>) -> Operand {
        let (vector, index) = (vector.into(), index.into());
        self.compute(|builder| {
            check_lane(&vector.ty, &index)?;
            let operands = [builder.accept(&vector)?, builder.accept(index)?];
            let extract = Instruction::new(Op::ExtractElement, vector.ty.scalar(), &operands);
            Ok(builder.ir().insert(extract))
        })
    }

    /// A copy of a vector with one lane replaced.
    #[track_caller]
    pub fn with_lane(
        &mut self,
        vector: impl Into<Operand>,
        index: impl Into<Operand>,
        value: impl Into<Operand>,
    ) -> Operand {
        let (vector, index) = (vector.into(), index.into());
        self.compute(|builder| {
            check_lane(&vector.ty, &index)?;
            let value = builder.accept_as(&value.into(), &vector.ty.scalar(), Reading::Bits)?;
            let operands = [builder.accept(&vector)?, value, builder.accept(index)?];
            Ok(builder.ir().insert(Instruction::new(Op::InsertElement, vector.ty, &operands)))
        })
    }

    /// A vector of these lanes. Those of `second` are numbered on from those of `first`.
    #[track_caller]
    pub fn shuffle(
        &mut self,
        first: impl Into<Operand>,
        second: impl Into<Operand>,
        lanes: &[u32],
    ) -> Operand {
        self.compute(|builder| {
            let (first, second) = builder.accept_pair(first, second, Reading::Bits)?;
            let length = builder.editor.ty(first).lanes().map_or(0, |(length, _)| length);
            let are_inside = !lanes.is_empty() && lanes.iter().all(|&lane| lane / 2 < length);
            require(are_inside, "a shuffle needs two vectors, and some of their lanes")?;
            Ok(builder.ir().shuffle(first, second, lanes))
        })
    }
}

pub(super) fn member_type(whole: &Type, index: u32) -> Checked<Type> {
    let missing = || MistakeKind::NoSuchMember { ty: whole.clone(), index };
    whole.member(index.into()).cloned().ok_or_else(missing)
}

/// A constant index past the end is valid IR, but gives only poison.
fn check_lane(vector: &Type, index: &Operand) -> Checked<()> {
    match (vector.lanes(), &index.content) {
        (Some((length, _)), &Content::Int(index)) if !(0..length.into()).contains(&index) => {
            Err(MistakeKind::NoSuchMember { ty: vector.clone(), index: index as u32 })
        }
        _ => Ok(()),
    }
}
