//! What an instruction may do besides giving its result.

use bitflags::bitflags;

use crate::{AtomicOrdering, AttributeFlags, Flags, FunctionFlags, Intrinsic, Op, Value};

bitflags! {
    /// What an instruction may do besides giving its result. The first six are LLVM's `memory(…)`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Effects: u16 {
        /// It may read what its pointer operands are based on.
        const READS_ARGUMENTS = 1;
        /// It may write what its pointer operands are based on.
        const WRITES_ARGUMENTS = 1 << 1;
        /// It may read state that no pointer reaches, such as an allocator's.
        const READS_INACCESSIBLE = 1 << 2;
        /// It may write such state.
        const WRITES_INACCESSIBLE = 1 << 3;
        /// It may read any other memory.
        const READS_OTHER = 1 << 4;
        /// It may write any other memory.
        const WRITES_OTHER = 1 << 5;
        /// It may throw.
        const MAY_UNWIND = 1 << 6;
        /// It may run for ever, or end the program.
        const MAY_NOT_RETURN = 1 << 7;
        /// It may have undefined behaviour, so it must not run where it did not.
        const MAY_TRAP = 1 << 8;
        /// It may free memory, or let another thread do so.
        const MAY_FREE = 1 << 9;
        /// `convergent`
        const CONVERGENT = 1 << 10;
        /// It must not be copied.
        const NO_DUPLICATE = 1 << 11;
        /// `returns_twice`, as `setjmp` is.
        const RETURNS_TWICE = 1 << 12;
        /// It may end an `alloca` that it has no pointer to.
        const POPS_STACK = 1 << 13;

        /// Any read.
        const READS = 0b01_0101;
        /// Any write.
        const WRITES = 0b10_1010;
        /// Any access through a pointer operand.
        const ARGUMENT_MEMORY = 0b00_0011;
        /// Any access to what no pointer reaches.
        const INACCESSIBLE_MEMORY = 0b00_1100;
        /// Any other access.
        const OTHER_MEMORY = 0b11_0000;
        /// Any access at all.
        const MEMORY = 0b11_1111;
        /// What is assumed of an unknown function.
        const UNKNOWN = 0b11_1111_1111;
        /// What may keep the next instruction from running.
        const MAY_STOP = Self::MAY_UNWIND.bits() | Self::MAY_NOT_RETURN.bits();
        /// What keeps an instruction whose result is unused.
        const OBSERVABLE = Self::WRITES.bits() | Self::MAY_STOP.bits();
    }
}

impl Effects {
    /// Whether it may read anything.
    #[inline]
    pub fn reads(self) -> bool {
        self.intersects(Self::READS)
    }

    /// Whether it may write anything.
    #[inline]
    pub fn writes(self) -> bool {
        self.intersects(Self::WRITES)
    }

    /// Whether it may write to memory that a pointer can reach.
    #[inline]
    pub fn writes_accessible(self) -> bool {
        self.intersects(Self::WRITES_ARGUMENTS | Self::WRITES_OTHER)
    }
}

impl Value<'_> {
    /// What the instruction may do. A division counts as trapping whatever its operands are.
    #[inline]
    pub fn effects(&self) -> Effects {
        match self.op {
            Op::Binary(op) if op.is_division() => Effects::MAY_TRAP,
            Op::Load if self.is_unordered_access() => Effects::READS_ARGUMENTS | Effects::MAY_TRAP,
            Op::Store if self.is_unordered_access() => {
                Effects::WRITES_ARGUMENTS | Effects::MAY_TRAP
            }
            Op::Load | Op::Store | Op::Fence | Op::CompareExchange | Op::Atomic(_) | Op::VaArg => {
                self.ordered_effects()
            }
            Op::Intrinsic(intrinsic) => self.intrinsic_effects(intrinsic),
            Op::Call | Op::Invoke | Op::CallBranch => self.call_effects(),
            Op::FuncletPad | Op::CatchSwitch | Op::FuncletReturn | Op::Resume => Effects::UNKNOWN,
            _ => Effects::empty(),
        }
    }

    /// No access to shared memory moves across a volatile or an atomic one.
    fn ordered_effects(&self) -> Effects {
        let mut effects = Effects::MEMORY | Effects::MAY_TRAP;
        // After a release, another thread may free what this one was reading.
        effects.set(Effects::MAY_FREE, self.atomic().is_some());
        // The LangRef lets a volatile store end the program, but not a volatile load.
        let may_end = self.flags.contains(Flags::VOLATILE) && self.op != Op::Load;
        effects.set(Effects::MAY_NOT_RETURN, may_end);
        effects
    }

    /// LLVM gives an intrinsic its attributes whatever the declaration says.
    fn intrinsic_effects(&self, intrinsic: Intrinsic) -> Effects {
        let mut effects = intrinsic.effects();
        if intrinsic.is_block_operation() && self.is_volatile_block_operation() {
            effects |= Effects::MEMORY | Effects::MAY_NOT_RETURN;
        }
        if let Some(call) = self.call() {
            effects |= call.function.added_effects();
            if !call.bundles.is_empty() && intrinsic != Intrinsic::Assume {
                effects |= Effects::MEMORY;
            }
        }
        effects
    }

    fn is_volatile_block_operation(&self) -> bool {
        self.arguments().last().is_none_or(|&flag| self.values().resolved(flag).int() != Some(0))
    }

    /// What neither the call nor its callee's declaration rules out.
    fn call_effects(&self) -> Effects {
        let Some(call) = self.call() else { return Effects::UNKNOWN };
        let callee = self.values().resolved(self.operands[0]);
        let mut effects = call.function.possible_effects();
        let mut added = call.function.added_effects();
        if let Some(declared) = callee.signature() {
            effects &= declared.function.possible_effects();
            added |= declared.function.added_effects();
            // A speculated call drops its own `noundef`, but not one in the callee's header.
            let mut values = declared.parameters.iter().chain([&declared.result]);
            if !effects.contains(Effects::MAY_TRAP)
                && values.any(|attributes| attributes.has(AttributeFlags::NOUNDEF))
            {
                effects |= Effects::MAY_TRAP;
            }
        }
        // Freeing is a write, and so is telling another thread that it may free.
        if !effects.writes() {
            effects -= Effects::MAY_FREE;
        }
        // A bundle's operands may be read or written whatever the callee does.
        if !call.bundles.is_empty() {
            effects |= Effects::MEMORY | Effects::MAY_FREE;
        }
        // The caller makes the copy, so the callee's attributes do not speak of it.
        if !effects.contains(Effects::READS_ARGUMENTS | Effects::MAY_TRAP)
            && (0..call.arguments.len()).any(|position| self.copied_argument(position).is_some())
        {
            effects |= Effects::READS_ARGUMENTS | Effects::MAY_TRAP;
        }
        if callee.assembly().is_some_and(|assembly| assembly.has_side_effects) {
            effects |= Effects::INACCESSIBLE_MEMORY | Effects::MAY_TRAP;
        }
        effects | added
    }

    /// Whether the call, or its callee's declaration, has one of these attributes.
    pub fn call_has(&self, flags: FunctionFlags) -> bool {
        self.call().is_some_and(|call| call.function.has(flags))
            || self.callee_signature().is_some_and(|declared| declared.function.has(flags))
    }

    /// Whether this is a load or a store that is neither volatile nor atomic.
    #[inline]
    pub fn is_plain_access(&self) -> bool {
        matches!(self.op, Op::Load | Op::Store)
            && !self.flags.contains(Flags::VOLATILE)
            && self.atomic().is_none()
    }

    /// Whether this is a load or a store that orders no other: a plain or an `unordered` one. The
    /// latter may move and merge, but must not be split, repeated or made plain.
    #[inline]
    pub fn is_unordered_access(&self) -> bool {
        matches!(self.op, Op::Load | Op::Store)
            && !self.flags.contains(Flags::VOLATILE)
            && self.atomic().is_none_or(|atomic| atomic.ordering == AtomicOrdering::Unordered)
    }

    /// Whether this copies or fills memory, is not volatile, and has no bundles.
    pub fn is_plain_block_operation(&self) -> bool {
        self.op.intrinsic().is_some_and(Intrinsic::is_block_operation)
            && !self.effects().intersects(Effects::OTHER_MEMORY)
    }

    /// Whether the result depends on the operands alone, and computing it does nothing else but
    /// perhaps trap.
    #[inline]
    pub fn is_pure(&self) -> bool {
        match self.op {
            Op::Binary(_) | Op::Cast(_) | Op::Compare(_) | Op::Select | Op::Gep => true,
            Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => true,
            Op::ExtractValue | Op::InsertValue => true,
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
            Op::Intrinsic(intrinsic) => intrinsic.is_pure() && self.effects().is_empty(),
            _ => false,
        }
    }

    /// Whether the instruction may go when nothing uses its result.
    #[inline]
    pub fn is_removable(&self) -> bool {
        let is_structural =
            self.op.is_terminator() || self.op.is_pad() || matches!(self.op, Op::Guard(_));
        !is_structural && !self.effects().intersects(Effects::OBSERVABLE)
    }
}
