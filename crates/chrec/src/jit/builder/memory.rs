//! A builder's addresses and accesses.

use chrec_ir::{
    Atomic, AtomicOp, AtomicOrdering, DataLayout, Flags, Instruction, Int, Op, Payload, Position,
    SizedType, Type,
};

use super::aggregates::member_type;
use super::mistake::{Checked, check_alignment, check_value_type, require};
use super::{Builder, Operand, Reading};

/// How memory is read or written. The default is an ordinary, aligned access.
///
/// ```
/// # use chrec::jit::*;
/// let (mut builder, [bytes]) = Builder::new("f", [Type::POINTER], Type::Void);
/// builder.load_with(Type::Int(32), bytes, Access { align: Some(1), ..Access::default() });
/// assert!(builder.finish().contains("align 1"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// In bytes, if it is not that of the type.
    pub align: Option<u64>,
    /// Whether no pass may remove or repeat it.
    pub is_volatile: bool,
    /// Its ordering, if it is atomic.
    pub ordering: Option<AtomicOrdering>,
}

impl Builder {
    /// The address of room for one `ty` in the function's frame, such as `Type::Int(8).array(64)`.
    /// In a loop it is the same room each time.
    #[track_caller]
    pub fn stack_slot(&mut self, ty: Type) -> Operand {
        self.compute(|builder| {
            // Only there do the passes take it for a fixed part of the frame.
            let entry = Position::Start(builder.editor.entry());
            Ok(builder.ir_at(entry).alloca(sized(ty)?, None))
        })
    }

    /// The address of new room on the stack for `count` elements, which lasts until the function
    /// returns.
    #[track_caller]
    pub fn stack_array(&mut self, element: Type, count: impl Into<Operand>) -> Operand {
        self.compute(|builder| {
            let alloca = Instruction::new(Op::Alloca, Type::POINTER, &[builder.accept(count)?]);
            Ok(builder.ir().insert(alloca.with_element(sized(element)?)))
        })
    }

    /// The address of an element in the array at `base`. The index is signed.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [pair]) = Builder::new("copy", [Type::Pointer(0)], Type::Void);
    /// let first = builder.load(Type::Int(8), &pair);
    /// let second = builder.element(Type::Int(8), &pair, 1);
    /// builder.store(first, second);
    /// builder.return_void();
    /// let mut pair = [7_u8, 0];
    /// Jit::new(&builder.finish()).function::<_, ()>("copy")?.call((pair.as_mut_ptr(),))?;
    /// assert_eq!(pair, [7, 7]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn element(
        &mut self,
        element: Type,
        base: impl Into<Operand>,
        index: impl Into<Operand>,
    ) -> Operand {
        let (base, mut index) = (base.into(), index.into());
        // In its own type, a number such as `200_u8` would be negative.
        if index.is_number() && index.ty.int_width().is_some_and(|width| width < 64) {
            index.ty = Type::Int(64);
        }
        self.compute(|builder| {
            let operands = [builder.accept(&base)?, builder.accept(&index)?];
            let address = Instruction::new(Op::Gep, index.ty.with_element(base.ty), &operands);
            Ok(builder.ir().insert(address.with_element(sized(element)?)))
        })
    }

    /// The address of a field in the struct at `base`.
    #[track_caller]
    pub fn field(&mut self, structure: Type, base: impl Into<Operand>, index: u32) -> Operand {
        let base = base.into();
        self.compute(|builder| {
            member_type(&structure, index)?;
            let [zero, index] = [0, index].map(|own| builder.editor.int(Int::new(32, own.into())));
            let operands = [builder.accept(&base)?, zero, index];
            let address = Instruction::new(Op::Gep, base.ty, &operands);
            Ok(builder.ir().insert(address.with_element(sized(structure)?)))
        })
    }

    /// Reads memory.
    #[track_caller]
    pub fn load(&mut self, ty: Type, address: impl Into<Operand>) -> Operand {
        self.load_with(ty, address, Access::default())
    }

    /// Reads memory that is not aligned, is volatile or is shared between threads.
    #[track_caller]
    pub fn load_with(&mut self, ty: Type, address: impl Into<Operand>, access: Access) -> Operand {
        self.compute(|builder| {
            let load = Instruction::new(Op::Load, ty.clone(), &[builder.accept(address)?]);
            Ok(builder.ir().insert(access.apply(load, &ty)?))
        })
    }

    /// Writes memory.
    #[track_caller]
    pub fn store(&mut self, value: impl Into<Operand>, address: impl Into<Operand>) {
        self.store_with(value, address, Access::default());
    }

    /// Writes memory that is not aligned, is volatile or is shared between threads.
    #[track_caller]
    pub fn store_with(
        &mut self,
        value: impl Into<Operand>,
        address: impl Into<Operand>,
        access: Access,
    ) {
        let value = value.into();
        self.step(|builder| {
            let operands = [builder.accept(&value)?, builder.accept(address)?];
            let store = Instruction::new(Op::Store, Type::Void, &operands);
            Ok(builder.ir().insert(access.apply(store, &value.ty)?))
        });
    }

    /// Combines `value` with what `address` holds in one step, and gives what that held.
    #[track_caller]
    pub fn atomic(
        &mut self,
        op: AtomicOp,
        address: impl Into<Operand>,
        value: impl Into<Operand>,
        ordering: AtomicOrdering,
    ) -> Operand {
        let value = value.into();
        self.compute(|builder| {
            let operands = [builder.accept(address)?, builder.accept(&value)?];
            let suits = match value.ty {
                _ if op == AtomicOp::Exchange => true,
                Type::Float(_) => op.keyword().starts_with('f'),
                Type::Int(_) => !op.keyword().starts_with('f'),
                _ => false,
            };
            require(suits, "this atomic operation does not work on its operand's type")?;
            let update = Instruction::new(Op::Atomic(op), value.ty.clone(), &operands);
            Ok(builder.ir().insert(Access::atomic(ordering).apply(update, &value.ty)?))
        })
    }

    /// Stores `new` if `address` holds `expected`. It gives what that held, and whether it has stored.
    #[track_caller]
    pub fn compare_exchange(
        &mut self,
        address: impl Into<Operand>,
        expected: impl Into<Operand>,
        new: impl Into<Operand>,
        ordering: AtomicOrdering,
    ) -> (Operand, Operand) {
        let pair = self.compute(|builder| {
            let address = builder.accept(address)?;
            let (expected, new) = builder.accept_pair(expected, new, Reading::Bits)?;
            let ty = builder.editor.ty(new).clone();
            require(!matches!(ty, Type::Float(_)), "floats must be exchanged as integers")?;
            let result = Type::structure([ty.clone(), Type::BOOL]);
            let exchange = Instruction::new(Op::CompareExchange, result, &[address, expected, new]);
            Ok(builder.ir().insert(Access::atomic(ordering).apply(exchange, &ty)?))
        });
        (self.member(&pair, 0), self.member(&pair, 1))
    }

    /// Orders the accesses around it among threads.
    #[track_caller]
    pub fn fence(&mut self, ordering: AtomicOrdering) {
        self.step(|builder| {
            let fence = Instruction::new(Op::Fence, Type::Void, &[]);
            Ok(builder.ir().insert(fence.with_payload(atomic_payload(Op::Fence, ordering)?)))
        });
    }
}

impl Access {
    fn atomic(ordering: AtomicOrdering) -> Access {
        Access { ordering: Some(ordering), ..Access::default() }
    }

    /// Makes `instruction`, which reads or writes a `ty`, such an access.
    fn apply(self, mut instruction: Instruction, ty: &Type) -> Checked<Instruction> {
        instruction.flags.set(Flags::VOLATILE, self.is_volatile);
        instruction.align = self.align.map(check_alignment).transpose()?;
        let Some(ordering) = self.ordering else { return Ok(instruction) };
        let bits = DataLayout::unstated().target.bits(ty).unwrap_or(0);
        let is_atomic_type = ty.is_scalar() && bits >= 8 && bits.is_power_of_two();
        require(is_atomic_type, "an atomic access needs a scalar of a power of two of bytes")?;
        // LLVM wants the alignment of an atomic access stated.
        instruction.align.get_or_insert(check_alignment(bits / 8)?);
        let payload = atomic_payload(instruction.op, ordering)?;
        Ok(instruction.with_payload(payload))
    }
}

fn atomic_payload(op: Op, ordering: AtomicOrdering) -> Checked<Payload> {
    use AtomicOrdering::*;
    let is_allowed = match op {
        Op::Load => !matches!(ordering, Release | AcquireRelease),
        Op::Store => !matches!(ordering, Acquire | AcquireRelease),
        Op::Fence => !matches!(ordering, Unordered | Monotonic),
        _ => ordering != Unordered,
    };
    require(is_allowed, "this access cannot have that ordering")?;
    // An exchange that fails only reads, so it has nothing to release.
    let on_failure = (op == Op::CompareExchange).then_some(match ordering {
        Release => Monotonic,
        AcquireRelease => Acquire,
        other => other,
    });
    Ok(Payload::Atomic(Atomic { ordering, on_failure, is_weak: false, scope: None }))
}

fn sized(ty: Type) -> Checked<SizedType> {
    check_value_type(&ty)?;
    Ok(DataLayout::unstated().sized(ty))
}
