//! Calls and returns.

use std::rc::Rc;

use chrec_ir::{Op, Type};
use smallvec::SmallVec;

use super::{Frame, LoadedFunction, Machine};
use crate::encoding::{encode, store_size};
use crate::memory::{Byte, ObjectKind, address};
use crate::stop::{Result, Stop, undefined, unsupported};
use crate::{IrValue, Scalar, Value};

/// How many parameters and instructions the active calls may have together.
const MAX_REGISTERS: usize = 1 << 23;

impl<'a> Machine<'a> {
    /// Starts a call. The result is there at once unless the callee has a body.
    pub(super) fn call(&mut self, call: &IrValue<'a>) -> Result<Option<Value>> {
        let mut arguments = SmallVec::<[Value; 4]>::new();
        for (position, &argument) in call.arguments().iter().enumerate() {
            let value = self.value(argument)?.clone();
            arguments.push(self.apply_attributes(call.argument_attributes(position), value)?);
        }
        if let Op::Intrinsic(intrinsic) = call.op {
            return self.intrinsic(intrinsic, call, &arguments).map(Some);
        }
        let callee = self.callee_at(self.operand(call, 0)?)?;
        let name = self.callees[callee].name;
        let Some(function) = self.load_function(callee) else {
            if name.starts_with("@llvm.") {
                return self.intrinsic_by_name(name, call, &arguments).map(Some);
            }
            return self.external(name, call, &arguments).map(Some);
        };

        let body = function.body;
        let fixed = call.call().and_then(|call| call.fixed_arguments);
        let fixed = fixed.map_or(arguments.len(), |fixed| fixed as usize);
        let types = call.arguments()[..fixed].iter().map(|&argument| call.values().ty(argument));
        if !types.eq(body.parameters().map(|parameter| body.ty(parameter)))
            || *call.ty != body.header().result
        {
            return undefined(format!("the call does not fit the type of {name}"));
        }
        let stack_height = self.memory.stack_height();
        let variadic = if body.header().is_variadic {
            Some(self.lay_out_variadic(call, &arguments, fixed)?)
        } else {
            None
        };
        self.push_frame(function, &arguments[..fixed], stack_height, variadic)?;
        Ok(None)
    }

    /// The position among the callees of the function that `pointer` is the address of.
    pub(super) fn callee_at(&mut self, pointer: Scalar) -> Result<usize> {
        self.require(pointer, "a callee")?;
        if let Some(object) = self.memory.object(self.memory.with_provenance(pointer))
            && let ObjectKind::Function(callee) = object.kind
            && object.base == address(pointer)
        {
            return Ok(callee);
        }
        undefined("a call of what is no function")
    }

    fn lay_out_variadic(
        &mut self,
        call: &IrValue<'_>,
        arguments: &[Value],
        fixed: usize,
    ) -> Result<Scalar> {
        if call.call().is_some_and(|call| call.forwards_variadic) {
            return unsupported("a call that hands on `...`");
        }
        let mut bytes = Vec::new();
        for (position, value) in arguments.iter().enumerate().skip(fixed) {
            let ty = self.body().ty(call.arguments()[position]);
            if let Some(size) = call.copied_argument(position).and_then(|ty| ty.size()) {
                bytes.extend(self.memory.read_copy(value.scalar()?, size)?);
            } else {
                let size = store_size(self.target, ty)? as usize;
                let start = bytes.len().next_multiple_of(if size > 8 { 16 } else { 8 });
                bytes.resize(start + size, Byte::UNDEF);
                encode(self.target, ty, value, &mut bytes[start..])?;
            }
            bytes.resize(bytes.len().next_multiple_of(8), Byte::UNDEF);
        }
        self.memory.allocate_bytes(ObjectKind::Stack, 16, &bytes)
    }

    pub(super) fn push_frame(
        &mut self,
        function: Rc<LoadedFunction<'a>>,
        arguments: &[Value],
        stack_height: usize,
        variadic: Option<Scalar>,
    ) -> Result<()> {
        let (body, first_register) = (function.body, self.registers.len());
        if first_register + function.first_constant > MAX_REGISTERS {
            return Err(Stop::OutOfMemory);
        }
        for (parameter, argument) in body.parameters().zip(arguments) {
            let (parameter, mut argument) = (body.get(parameter), argument.clone());
            if let Some(size) = parameter.attributes().by_value().and_then(|ty| ty.size()) {
                let bytes = self.memory.read_copy(argument.scalar()?, size)?;
                let align = parameter.known_align().map_or(16, |align| 1 << align);
                argument = self.memory.allocate_bytes(ObjectKind::Stack, align, &bytes)?.into();
            }
            let argument = self.apply_result_attributes(&parameter, argument)?;
            self.registers.push(argument);
        }
        self.registers.resize(first_register + function.first_constant, Value::Void);
        let at = body.instructions(body.entry()).start();
        self.frames.push(Frame { function, first_register, at, stack_height, variadic });
        Ok(())
    }

    /// Runs a `ret`, and gives what it returns.
    pub(super) fn leave(&mut self, data: &IrValue<'_>) -> Result<Value> {
        let result = match data.operands.first() {
            Some(&result) => self.value(result)?.clone(),
            None => Value::Void,
        };
        let result = self.apply_attributes([&self.body().header().result_attributes], result)?;
        if let Some(frame) = self.frames.pop() {
            self.registers.truncate(frame.first_register);
            self.memory.pop_stack(frame.stack_height);
        }
        Ok(result)
    }

    /// Hands `result` to the call that waits for it.
    pub(super) fn finish_call(&mut self, result: Value) -> Result<()> {
        let data = &self.instruction();
        let result = self.apply_result_attributes(data, result)?;
        self.define(result);
        if data.op == Op::Invoke { self.enter(data, data.targets[0]) } else { Ok(()) }
    }

    /// A declaration may say anything, but the rest of the run relies on the type.
    pub(super) fn check_result(&self, name: &str, ty: &Type, result: Value) -> Result<Value> {
        let shape = |value: &Value| value.map(&|scalar| Scalar::poison(scalar.width()));
        match ty {
            Type::Void => Ok(Value::Void),
            _ if shape(&result) == Value::filled(self.target, ty, Scalar::poison)? => Ok(result),
            _ => unsupported(format!("`{name}` with a result of type {ty}")),
        }
    }
}
