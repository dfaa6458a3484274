//! Calls and returns.

use std::rc::Rc;

use chrec_ir::{AttributeFlags, Attributes, Effects, FunctionFlags, Op, Type};
use smallvec::SmallVec;

use super::unwind::RuntimeFunction;
use super::{Frame, LoadedFunction, Machine};
use crate::encoding::{encode, store_size};
use crate::memory::{Byte, ObjectKind, address};
use crate::stop::{Result, Stop, undefined, unsupported};
use crate::{IrValue, Scalar, Value};

/// How many parameters and instructions the active calls may have together.
const MAX_REGISTERS: usize = 1 << 23;

impl<'a> Machine<'a> {
    /// Starts a call. The result is there at once, unless the callee has a body or throws.
    pub(super) fn call(&mut self, call: &IrValue<'a>) -> Result<Option<Value>> {
        let mut arguments = SmallVec::<[Value; 4]>::new();
        for (position, &argument) in call.arguments().iter().enumerate() {
            let value = self.value(argument)?.clone();
            arguments.push(self.apply_attributes(call.argument_attributes(position), value)?);
        }
        if let Op::Intrinsic(intrinsic) = call.op {
            if !intrinsic.is_pure() {
                self.watch_tail_call(call, self.memory.next_object());
            }
            return self.intrinsic(intrinsic, call, &arguments).map(Some);
        }
        let callee = self.callee_at(self.operand(call, 0)?)?;
        let name = self.callees[callee].name;
        let Some(function) = self.load_function(callee) else {
            return self.call_declared(name, call, &mut arguments);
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
        // The attributes of a call and of its callee count as one, also if a pointer leads there.
        if call.callee_signature().is_none() {
            for (position, parameter) in body.parameters().enumerate() {
                let lists =
                    call.argument_attributes(position).chain([body.get(parameter).attributes()]);
                arguments[position] = self.apply_attributes(lists, arguments[position].clone())?;
            }
        }
        self.push_frame(function, Some(call), &mut arguments)?;
        Ok(None)
    }

    /// Calls a function that has no body.
    fn call_declared(
        &mut self,
        name: &str,
        call: &IrValue<'_>,
        arguments: &mut [Value],
    ) -> Result<Option<Value>> {
        if name.starts_with("@llvm.") {
            return self.intrinsic_by_name(name, call, arguments).map(Some);
        }
        self.watch_call(Some(call), None, arguments, self.memory.next_object());
        let Some(function) = RuntimeFunction::from_name(name) else {
            return self.external(name, call, arguments).map(Some);
        };
        let result = self.call_runtime(function, arguments)?;
        result.map(|result| self.check_result(name, call.ty, result)).transpose()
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

    /// Enters a function. A call that the machine makes by itself has no site.
    pub(super) fn push_frame(
        &mut self,
        function: Rc<LoadedFunction<'a>>,
        call: Option<&IrValue<'_>>,
        arguments: &mut [Value],
    ) -> Result<()> {
        let body = function.body;
        let first_register = self.registers.len();
        if first_register + function.first_constant > MAX_REGISTERS {
            return Err(Stop::OutOfMemory);
        }
        let stack_height = self.memory.stack_height();
        let first_object = self.memory.next_object();
        let fixed = body.parameters().len();
        // The caller makes these copies, so the callee's promises begin after them.
        for (parameter, argument) in body.parameters().zip(&mut *arguments) {
            self.copy_if_by_value(body.get(parameter).attributes(), argument)?;
        }
        for (position, argument) in arguments.iter_mut().enumerate().skip(fixed) {
            if let Some(attributes) =
                call.and_then(|call| call.argument_attributes(position).next())
            {
                self.copy_if_by_value(attributes, argument)?;
            }
        }
        self.watch_call(call, Some(body), arguments, first_object);

        let variadic = match call {
            Some(call) if body.header().is_variadic => {
                Some(self.lay_out_variadic(call, arguments, fixed)?)
            }
            _ => None,
        };
        for (parameter, argument) in body.parameters().zip(arguments) {
            let argument = self.apply_result_attributes(&body.get(parameter), argument.clone())?;
            self.registers.push(argument);
        }
        self.registers.resize(first_register + function.first_constant, Value::Void);
        self.frames.push(Frame {
            function,
            first_register,
            at: body.instructions(body.entry()).start(),
            stack_height,
            first_object,
            variadic,
            destroyed_exception: None,
        });
        Ok(())
    }

    #[inline]
    fn copy_if_by_value(&mut self, attributes: &Attributes, argument: &mut Value) -> Result<()> {
        if let Some(size) = attributes.by_value().and_then(|ty| ty.size()) {
            let bytes = self.memory.read_copy(argument.scalar()?, size)?;
            let align = attributes.align.map_or(16, |align| 1 << align);
            *argument = self.memory.allocate_bytes(ObjectKind::Stack, align, &bytes)?.into();
        }
        Ok(())
    }

    /// Ends the innermost call, whether it returns or unwinds.
    pub(super) fn pop_frame(&mut self) -> Result<()> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.registers.truncate(frame.first_register);
        self.memory.pop_stack(frame.stack_height);
        self.memory.monitor.leave(self.frames.len());
        if let Some(exception) = frame.destroyed_exception {
            self.memory.free(exception)?;
        }
        Ok(())
    }

    /// Runs a `ret`, and gives what it returns.
    pub(super) fn leave(&mut self, data: &IrValue<'_>) -> Result<Value> {
        if self.body().has_attribute(FunctionFlags::NO_RETURN) {
            return undefined("a `noreturn` function returns");
        }
        let result = match data.operands.first() {
            Some(&result) => self.value(result)?.clone(),
            None => Value::Void,
        };
        self.check_returned(&result)?;
        let own = &self.body().header().result_attributes;
        let result = self.apply_attributes([own], result)?;
        let indirect_call = self.waiting_indirect_call();
        self.pop_frame()?;
        // As for a direct call, the attributes count as one, and must hold once the frame has gone.
        match indirect_call {
            Some(call) => self.apply_attributes([own, call.attributes()], result),
            None => Ok(result),
        }
    }

    /// The call that has started the running function, if it has done so through a pointer.
    fn waiting_indirect_call(&self) -> Option<IrValue<'a>> {
        let caller = self.frames.iter().nth_back(1)?;
        let call = caller.function.body.get(caller.at);
        (call.op.has_callee() && call.callee_signature().is_none()).then_some(call)
    }

    fn check_returned(&self, result: &Value) -> Result<()> {
        let body = self.body();
        let is_returned = |&parameter: &_| body.get(parameter).has(AttributeFlags::RETURNED);
        if let Value::Scalar(result) = result
            && let Some(parameter) = body.parameters().find(is_returned)
            && let Value::Scalar(argument) = self.value(parameter)?
            && let (Some(result), Some(argument)) = (result.fixed(), argument.fixed())
            && result != argument
        {
            return undefined("the result is not the `returned` argument");
        }
        Ok(())
    }

    /// Whether a run that ends so never comes back from a call that says it will.
    pub(super) fn breaks_will_return(&self, stop: &Stop) -> bool {
        let is_final = match stop {
            // An unknown function that does not return may have thrown.
            Stop::Aborted => !self.instruction().effects().contains(Effects::MAY_UNWIND),
            Stop::Exited(_) | Stop::ExitedAtOnce(_) => true,
            _ => false,
        };
        is_final && self.has_promised_to_return()
    }

    /// Whether some running call or its callee is `willreturn`.
    pub(super) fn has_promised_to_return(&self) -> bool {
        let promises = |frame: &Frame<'_>| {
            let body = frame.function.body;
            body.has_attribute(FunctionFlags::WILL_RETURN)
                || body.get(frame.at).call_has(FunctionFlags::WILL_RETURN)
        };
        self.frames.iter().any(promises)
    }

    /// Hands `result` to the call that waits for it.
    pub(super) fn finish_call(&mut self, result: Value) -> Result<()> {
        let data = &self.instruction();
        if data.call_has(FunctionFlags::NO_RETURN) {
            return undefined("a `noreturn` call returns");
        }
        self.memory.monitor.leave(self.frames.len());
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
