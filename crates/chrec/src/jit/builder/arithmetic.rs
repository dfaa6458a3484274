//! A builder's arithmetic, comparisons and conversions. Each works on vectors too.

use chrec_ir::{
    BinaryOp, CastOp, Flags, FloatOp, FloatPredicate, Instruction, Intrinsic, Op, Predicate, Type,
};

use super::mistake::require;
use super::{Builder, Operand, Reading};

impl Builder {
    /// Integer arithmetic, which wraps.
    #[track_caller]
    pub fn binary(
        &mut self,
        op: BinaryOp,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        self.compute(|builder| {
            let (left, right) = builder.accept_pair(left, right, Reading::signed_if(is_signed))?;
            Ok(builder.ir().binary(op, left, right))
        })
    }

    /// The wrapped result of a checked operation, and whether it has overflowed.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [x]) = Builder::new("twice", [Type::Int(8)], Type::Int(8));
    /// let (product, overflows) = builder.overflowing(Intrinsic::SMulOverflow, x, 2);
    /// builder.if_then(overflows, Builder::trap);
    /// builder.return_value(product);
    /// let twice = Jit::new(&builder.finish()).function::<(i8,), i8>("twice")?;
    /// assert!(twice.call((63,)) == Ok(126) && twice.call((64,)).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn overflowing(
        &mut self,
        operation: Intrinsic,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> (Operand, Operand) {
        let pair = self.compute(|builder| {
            let checked = operation.checked_operation();
            require(checked.is_some(), "an intrinsic that reports overflow is needed")?;
            let reading = Reading::signed_if(checked.is_some_and(|(_, is_signed)| is_signed));
            let (left, right) = builder.accept_pair(left, right, reading)?;
            let ty = builder.editor.ty(left);
            let result = Type::structure([ty.clone(), ty.with_element(Type::BOOL)]);
            Ok(builder.ir().intrinsic(operation, result, &[left, right]))
        });
        (self.member(&pair, 0), self.member(&pair, 1))
    }

    /// Arithmetic on floats.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [n]) = Builder::new("is_large", [Type::Int(32)], Type::BOOL);
    /// let x = builder.cast(CastOp::SignedToFloat, n, Type::Float(FloatKind::Double));
    /// let square = builder.float(FloatOp::Mul, &x, &x);
    /// let is_large = builder.compare_floats(FloatPredicate::Ogt, square, 99.5);
    /// builder.return_value(is_large);
    /// assert!(Jit::new(&builder.finish()).function::<_, bool>("is_large")?.call((-10,))?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn float(
        &mut self,
        op: FloatOp,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.compute(|builder| {
            let (left, right) = builder.accept_pair(left, right, Reading::Bits)?;
            Ok(builder.ir().float(op, Flags::empty(), left, right))
        })
    }

    /// A float with the other sign.
    #[track_caller]
    pub fn negate_float(&mut self, value: impl Into<Operand>) -> Operand {
        self.compute(|builder| {
            let value = builder.accept(value)?;
            let ty = builder.editor.ty(value).clone();
            Ok(builder.ir().insert(Instruction::new(Op::FloatNegate, ty, &[value])))
        })
    }

    /// Compares integers or pointers.
    #[track_caller]
    pub fn compare(
        &mut self,
        predicate: Predicate,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.compute(|builder| {
            let reading = Reading::signed_if(predicate.is_signed());
            let (left, right) = builder.accept_pair(left, right, reading)?;
            Ok(builder.ir().compare(predicate, left, right))
        })
    }

    /// Compares floats.
    #[track_caller]
    pub fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
    ) -> Operand {
        self.compute(|builder| {
            let (left, right) = builder.accept_pair(left, right, Reading::Bits)?;
            Ok(builder.ir().compare_floats(predicate, left, right))
        })
    }

    /// Converts to another type.
    #[track_caller]
    pub fn cast(&mut self, op: CastOp, value: impl Into<Operand>, to: Type) -> Operand {
        self.compute(|builder| {
            let value = builder.accept(value)?;
            Ok(builder.ir().cast(op, value, to))
        })
    }

    /// One of two values.
    #[track_caller]
    pub fn select(
        &mut self,
        condition: impl Into<Operand>,
        yes: impl Into<Operand>,
        no: impl Into<Operand>,
    ) -> Operand {
        self.compute(|builder| {
            let condition = builder.accept(condition)?;
            let (yes, no) = builder.accept_pair(yes, no, Reading::Bits)?;
            Ok(builder.ir().select(condition, yes, no))
        })
    }

    /// The value itself, or any fixed value if it is poison.
    #[track_caller]
    pub fn freeze(&mut self, value: impl Into<Operand>) -> Operand {
        self.compute(|builder| {
            let value = builder.accept(value)?;
            Ok(builder.ir().freeze(value))
        })
    }

    /// Calls an intrinsic, such as a square root, a `memcpy` or the sum of a vector's lanes.
    #[track_caller]
    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Operand],
        result: Type,
    ) -> Operand {
        self.compute(|builder| {
            let arguments = builder.accept_all(arguments)?;
            Ok(builder.ir().intrinsic(intrinsic, result, &arguments))
        })
    }

    /// Gives the instruction that has made `result` flags such as `nsw`, `inbounds` or `reassoc`.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [x]) = Builder::new("f", [Type::Int(8)], Type::Void);
    /// let next = builder.binary(BinaryOp::Add, x, 1);
    /// builder.add_flags(&next, Flags::NSW);
    /// assert!(builder.finish().contains("add nsw"));
    /// ```
    #[track_caller]
    pub fn add_flags(&mut self, result: &Operand, mut flags: Flags) {
        if flags.contains(Flags::INBOUNDS) {
            flags |= Flags::NUSW;
        }
        self.step(|builder| {
            let value = builder.accept(result)?;
            require(builder.editor.block_of(value).is_some(), "only an instruction has flags")?;
            let old = builder.editor.get(value).flags;
            builder.editor.set_flags(value, old | flags);
            builder.check(value)
        });
    }
}
