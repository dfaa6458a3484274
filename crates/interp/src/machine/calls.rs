//! Calls and returns, and the promises that attributes make.

use std::rc::Rc;

use chrec_ir::{Call, Flags, FunctionAttributes, Int, Intrinsic, Op, Type, ValueData};
use smallvec::SmallVec;

use super::access::VA_LIST_SIZE;
use super::{Frame, Machine, Prepared, depends_on_choice};
use crate::encoding::{encode, store_size};
use crate::memory::{Byte, Kind, address};
use crate::stop::{Step, Stop, undefined, unsupported};
use crate::value::State;
use crate::{Scalar, Value, intrinsics};

/// How many parameters and instructions the active calls may have together.
const MAX_REGISTERS: usize = 1 << 23;

impl<'a> Machine<'a> {
    /// Starts a call. The result is there at once unless the callee has a body.
    pub(super) fn call(&mut self, data: &'a ValueData, call: &Call) -> Step<Option<Value>> {
        let mut arguments = SmallVec::<[Value; 4]>::new();
        for (&argument, passing) in data.arguments().iter().zip(&call.arguments) {
            let value = self.value(argument)?.clone();
            arguments.push(self.keep_promises(passing.flags, None, value)?);
        }
        let pointer = self.operand(data, 0)?;
        self.require(pointer, "a callee")?;
        let callee = match self.memory.object(self.memory.with_provenance(pointer)) {
            Some(object) if object.base == address(pointer) => object.kind,
            _ => Kind::Heap,
        };
        let Kind::Function(callee) = callee else {
            return undefined("a call of what is no function");
        };
        let name = self.callees[callee].name;
        let Some(function) = self.prepare(callee) else {
            return match name.strip_prefix("@llvm.") {
                Some(name) => self.intrinsic(name, data, call, &arguments),
                None => self.external(name, data, call, &arguments),
            }
            .map(Some);
        };

        let (caller, body) = (self.body(), function.body);
        let fixed = call.fixed_arguments.map_or(arguments.len(), |fixed| fixed as usize);
        let types = data.arguments().iter().map(|&argument| &caller[argument].ty);
        if !types.take(fixed).eq(body.parameters().map(|parameter| &body[parameter].ty))
            || data.ty != body.header().result
        {
            return undefined(format!("the call does not fit the type of {name}"));
        }
        let stack_height = self.memory.stack_height();
        let variadic = match body.has_attribute(FunctionAttributes::VARIADIC) {
            true => Some(self.lay_out_variadic(data, call, &arguments, fixed)?),
            false => None,
        };
        self.push_frame(function, &arguments[..fixed], stack_height, variadic)?;
        Ok(None)
    }

    fn lay_out_variadic(
        &mut self,
        data: &ValueData,
        call: &Call,
        arguments: &[Value],
        fixed: usize,
    ) -> Step<Scalar> {
        let mut bytes = Vec::new();
        for (position, value) in arguments.iter().enumerate().skip(fixed) {
            let ty = &self.body()[data.arguments()[position]].ty;
            if let Some(size) = call.arguments[position].by_value.as_ref().and_then(|ty| ty.size())
            {
                bytes.extend(self.memory.read_copy(value.scalar()?, size)?);
            } else {
                let size = store_size(self.target, ty)? as usize;
                let start = bytes.len().next_multiple_of(if size > 8 { 16 } else { 8 });
                bytes.resize(start + size, Byte::UNDEF);
                encode(self.target, ty, value, &mut bytes[start..])?;
            }
            bytes.resize(bytes.len().next_multiple_of(8), Byte::UNDEF);
        }
        self.memory.allocate_bytes(Kind::Stack, 16, &bytes)
    }

    pub(super) fn push_frame(
        &mut self,
        function: Rc<Prepared<'a>>,
        arguments: &[Value],
        stack_height: usize,
        variadic: Option<Scalar>,
    ) -> Step<()> {
        let (body, first_register) = (function.body, self.registers.len());
        if first_register + function.first_constant > MAX_REGISTERS {
            return Err(Stop::OutOfMemory);
        }
        for (parameter, argument) in body.parameters().zip(arguments) {
            let (parameter, mut argument) = (&body[parameter], argument.clone());
            if let Some(size) =
                parameter.notes.as_ref().and_then(|notes| notes.by_value.as_ref()?.size())
            {
                let bytes = self.memory.read_copy(argument.scalar()?, size)?;
                let align = parameter.align.map_or(16, |align| 1 << align);
                argument = self.memory.allocate_bytes(Kind::Stack, align, &bytes)?.into();
            }
            let argument = self.keep_attributes(parameter, argument)?;
            self.registers.push(argument);
        }
        self.registers.resize(first_register + function.first_constant, Value::Void);
        let at = body.instructions(body.entry()).start();
        self.frames.push(Frame { function, first_register, at, stack_height, variadic });
        Ok(())
    }

    /// Runs a `ret`, and gives what it returns.
    pub(super) fn leave(&mut self, data: &ValueData) -> Step<Value> {
        let result = match data.operands.first() {
            Some(&result) => self.value(result)?.clone(),
            None => Value::Void,
        };
        let result = self.keep_promises(self.body().header().result_flags, None, result)?;
        if let Some(frame) = self.frames.pop() {
            self.registers.truncate(frame.first_register);
            self.memory.unwind(frame.stack_height);
        }
        Ok(result)
    }

    /// Hands `result` to the call that waits for it.
    pub(super) fn finish_call(&mut self, result: Value) -> Step<()> {
        let data = self.instruction();
        let result = self.keep_attributes(data, result)?;
        self.define(result);
        if matches!(data.op, Op::Invoke(_)) { self.enter(data, data.targets[0]) } else { Ok(()) }
    }

    /// Applies the attributes of a parameter or of a call's result.
    fn keep_attributes(&mut self, data: &ValueData, mut value: Value) -> Step<Value> {
        if let Some(align) = data.align {
            value = value
                .map(&|pointer| pointer.poison_if(pointer.bits.trailing_zeros() < align.into()));
        }
        let value = self.keep_promises(data.flags, data.range(), value)?;
        if let Some(size @ 1..) = data.notes.as_ref().map(|notes| notes.dereferenceable)
            && self.memory.read(value.scalar()?, size, 1).is_err()
        {
            return undefined(format!("a pointer is not `dereferenceable({size})`"));
        }
        Ok(value)
    }

    /// Applies `nonnull`, a range and `noundef`.
    #[inline]
    pub(super) fn keep_promises(
        &mut self,
        flags: Flags,
        range: Option<(Int, Int)>,
        mut value: Value,
    ) -> Step<Value> {
        if flags.contains(Flags::NONNULL) || range.is_some() {
            self.depends_on_choice |= value.any(&|scalar| scalar.state == State::Chosen);
            let is_excluded = |bits: &Int| match range {
                Some((low, high)) => (*bits - low).unsigned() > (high - low).unsigned(),
                None => bits.is_zero(),
            };
            value =
                value.map(&|scalar| scalar.poison_if(scalar.extremes().iter().any(is_excluded)));
        }
        if flags.contains(Flags::NOUNDEF) && value.any(&|scalar| scalar.defined().is_none()) {
            return undefined(format!("a `noundef` value is {value}"));
        }
        Ok(value)
    }

    fn intrinsic(
        &mut self,
        name: &str,
        data: &ValueData,
        call: &Call,
        arguments: &[Value],
    ) -> Step<Value> {
        let operands: SmallVec<[&Value; 4]> = arguments.iter().collect();
        let argument = |position: usize| arguments.get(position).unwrap_or(&Value::Void).scalar();
        let last = || argument(arguments.len().saturating_sub(1));
        let stem = name.split('.').next().unwrap_or(name);
        match (call.intrinsic, stem) {
            (Some(intrinsic), _) if intrinsic.is_arithmetic() => {
                let may_be_poison = matches!(stem, "abs" | "ctlz" | "cttz");
                self.depends_on_choice |= may_be_poison && depends_on_choice(data, &operands);
                return intrinsics::arithmetic(intrinsic, &operands);
            }
            (Some(Intrinsic::Assume), _) => {
                if self.require(argument(0)?, "an assumption")?.is_zero() {
                    return undefined("an assumption is false");
                }
            }
            (Some(Intrinsic::Guard), _) => {
                if self.require(argument(0)?, "a guard")?.is_zero() {
                    return Err(Stop::Aborted);
                }
            }
            (Some(Intrinsic::LifetimeStart), _) => self.set_lifetime(last()?, Kind::Stack),
            (Some(Intrinsic::LifetimeEnd), _) => self.set_lifetime(last()?, Kind::Dormant),
            (Some(Intrinsic::ScopeDeclaration), _) | (_, "va_end") => {}
            (_, "memcpy" | "memmove") => {
                self.copy(argument(0)?, argument(1)?, argument(2)?, stem == "memmove")?;
            }
            (_, "memset") => self.fill(argument(0)?, argument(1)?, argument(2)?)?,
            (_, "va_start") => self.start_variadic(argument(0)?)?,
            (_, "va_copy") => {
                let size = Scalar::new(Int::new(64, VA_LIST_SIZE.into()));
                self.copy(argument(0)?, argument(1)?, size, true)?;
            }
            (_, "stacksave") => {
                // An empty object marks the height.
                return Ok(self.memory.allocate(Kind::Stack, 0, 1, Byte::UNDEF)?.into());
            }
            (_, "stackrestore") => match self.memory.height_of(argument(0)?) {
                Some(height) if height >= self.frame().stack_height => {
                    self.memory.unwind(height + 1)
                }
                _ => return undefined("`llvm.stackrestore` of what this call did not save"),
            },
            (_, "trap" | "ubsantrap" | "debugtrap") => return Err(Stop::Aborted),
            _ => {
                let result = intrinsics::by_name(self.target, name, data, &operands)?;
                return self.check_result(name, &data.ty, result);
            }
        }
        self.check_result(name, &data.ty, Value::Void)
    }

    /// A declaration may say anything, but the rest of the run relies on the type.
    pub(super) fn check_result(&self, name: &str, ty: &Type, result: Value) -> Step<Value> {
        let shape = |value: &Value| value.map(&|scalar| Scalar::poison(scalar.width()));
        match ty {
            Type::Void => Ok(Value::Void),
            _ if shape(&result) == Value::filled(self.target, ty, Scalar::poison)? => Ok(result),
            _ => unsupported(format!("`{name}` with a result of type {ty}")),
        }
    }
}
