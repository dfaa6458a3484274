//! The intrinsics that need the machine's memory or its frames.

use chrec_ir::{CastOp, Flags, Int, Intrinsic, Type};
use smallvec::SmallVec;

use super::access::{Overlap, VA_LIST_SIZE};
use super::{Machine, depends_on_choice};
use crate::address::offset_pointer;
use crate::encoding::store_size;
use crate::intrinsics::IntrinsicCall;
use crate::memory::{Byte, ObjectKind, advanced};
use crate::stop::{Result, Stop, undefined, unsupported};
use crate::value::scalar_width;
use crate::{IrValue, Scalar, Value, float, integer};

impl Machine<'_> {
    /// Runs `call`, whose types fit `intrinsic`.
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &IrValue<'_>,
        arguments: &[Value],
    ) -> Result<Value> {
        use Intrinsic::*;
        let argument = |position: usize| arguments[position].scalar();
        match intrinsic {
            MemoryCopy | MemoryCopyInline => {
                self.copy(argument(0)?, argument(1)?, argument(2)?, Overlap::Forbidden)?
            }
            MemoryMove => self.copy(argument(0)?, argument(1)?, argument(2)?, Overlap::Allowed)?,
            MemorySet | MemorySetInline => self.fill(argument(0)?, argument(1)?, argument(2)?)?,
            MaskedLoad | MaskedGather => return self.masked_load(call, arguments),
            MaskedStore | MaskedScatter => self.masked_store(call, arguments)?,
            LoadRelative => return self.load_relative(argument(0)?, argument(1)?),
            // In the older form a size comes before the pointer.
            LifetimeStart => self.set_lifetime(argument(arguments.len() - 1)?, ObjectKind::Stack),
            LifetimeEnd => self.set_lifetime(argument(arguments.len() - 1)?, ObjectKind::DeadStack),
            // An empty object marks the height.
            StackSave => {
                return Ok(self.memory.allocate(ObjectKind::Stack, 0, 1, Byte::UNDEF)?.into());
            }
            StackRestore => self.restore_stack(argument(0)?)?,
            VaStart => self.start_variadic(argument(0)?)?,
            VaCopy => {
                let size = Scalar::new(Int::new(64, VA_LIST_SIZE.into()));
                self.copy(argument(0)?, argument(1)?, size, Overlap::Allowed)?;
            }
            Assume => {
                if self.require(argument(0)?, "an assumption")?.is_zero() {
                    return undefined("an assumption is false");
                }
            }
            Guard => {
                if self.require(argument(0)?, "a guard")?.is_zero() {
                    return Err(Stop::Aborted);
                }
            }
            ScopeDeclaration => {}
            Trap | DebugTrap | SanitizerTrap => return Err(Stop::Aborted),
            _ => return self.compute_intrinsic(intrinsic, call, arguments),
        }
        Ok(Value::Void)
    }

    /// Runs a call of `@llvm.…` that has a callee, as an `invoke` of an intrinsic does.
    pub(super) fn intrinsic_by_name(
        &mut self,
        name: &str,
        call: &IrValue<'_>,
        arguments: &[Value],
    ) -> Result<Value> {
        match Intrinsic::from_name(&name[1..]) {
            // Its list holds no scope that could be read, so no access is in one.
            Some(Intrinsic::ScopeDeclaration) if *call.ty == Type::Void => Ok(Value::Void),
            Some(intrinsic) if fits(intrinsic, call) => self.intrinsic(intrinsic, call, arguments),
            _ => unsupported(name.to_owned()),
        }
    }

    pub(super) fn compute_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &IrValue<'_>,
        arguments: &[Value],
    ) -> Result<Value> {
        use Intrinsic::*;
        if intrinsic.is_pure() {
            float::check_format(self.body().ty(call.arguments()[0]))?;
        }
        let arguments: SmallVec<[&Value; 4]> = arguments.iter().collect();
        let result = IntrinsicCall {
            evaluator: self.evaluator(),
            flags: call.flags,
            result_type: call.ty,
            arguments: &arguments,
        }
        .evaluate(intrinsic)?;
        self.depends_on_choice |= depends_on_choice(call, &arguments);
        if matches!(intrinsic, Frexp | LRound | LLRound | LRint | LLRint) {
            self.has_chosen |= result.any(&Scalar::is_chosen);
        }
        Ok(result)
    }

    fn restore_stack(&mut self, saved: Scalar) -> Result<()> {
        match self.memory.height_of(saved) {
            Some(height) if height >= self.frame().stack_height => {
                self.memory.pop_stack(height + 1);
                Ok(())
            }
            _ => undefined("`llvm.stackrestore` of what this call did not save"),
        }
    }

    fn load_relative(&mut self, base: Scalar, offset: Scalar) -> Result<Value> {
        let moved = |by: Scalar| {
            let by = integer::cast(CastOp::SExt, Flags::empty(), by, base.width());
            offset_pointer(base, Flags::empty(), by).tainted(by.state)
        };
        let distance = self.read(&Type::Int(32), moved(offset), None)?.scalar()?;
        // The distance leads into another object.
        Ok(self.memory.with_provenance(moved(distance).without_provenance()).into())
    }

    fn masked_load(&mut self, call: &IrValue<'_>, arguments: &[Value]) -> Result<Value> {
        let element = call.ty.scalar();
        let mut lanes = arguments[2].members().to_vec();
        for (lane, pointer) in self.enabled_lanes(&element, &arguments[0], &arguments[1])? {
            lanes[lane] = self.read(&element, pointer, None)?;
        }
        Ok(Value::Aggregate(lanes.into()))
    }

    /// Where the lanes of a scatter overlap, the last one is written last.
    fn masked_store(&mut self, call: &IrValue<'_>, arguments: &[Value]) -> Result<()> {
        let element = self.body().ty(call.arguments()[0]).scalar();
        for (lane, pointer) in self.enabled_lanes(&element, &arguments[1], &arguments[2])? {
            self.write(&element, pointer, None, &arguments[0].members()[lane])?;
        }
        Ok(())
    }

    /// The number and the address of each lane that `mask` enables. `pointers` is a vector of
    /// addresses, or the one address of the whole vector.
    fn enabled_lanes(
        &mut self,
        element: &Type,
        pointers: &Value,
        mask: &Value,
    ) -> Result<Vec<(usize, Scalar)>> {
        let size = store_size(self.target, element)?;
        let is_whole_bytes = scalar_width(self.target, element)?.is_multiple_of(8);
        let mut enabled = Vec::new();
        for (lane, bit) in mask.members().iter().enumerate() {
            if self.require(bit.scalar()?, "a mask")?.is_zero() {
                continue;
            }
            let pointer = match pointers {
                Value::Aggregate(pointers) => pointers[lane].scalar()?,
                _ if is_whole_bytes => advanced(pointers.scalar()?, lane as u64 * size),
                _ => return unsupported(format!("a masked access to lanes of {element}")),
            };
            enabled.push((lane, pointer));
        }
        Ok(enabled)
    }
}

/// Whether `call` has the types of `intrinsic`.
pub(super) fn fits(intrinsic: Intrinsic, call: &IrValue<'_>) -> bool {
    let types = call.arguments().iter().map(|&argument| call.values().ty(argument));
    intrinsic.fits(call.ty, &types.collect::<SmallVec<[&Type; 4]>>())
}
