//! A builder's calls.

use chrec_ir::{
    Call, Convention, FunctionFlags, Instruction, Intrinsic, Op, Payload, Signature, Symbol,
    TailKind, Type, ValueId,
};

use super::mistake::{Checked, MistakeKind, require};
use super::{Builder, Callee, Operand, Prototype, Reading};

impl Builder {
    /// Calls a function that the module defines or declares, or an intrinsic, with C's convention.
    /// The types are checked against the callee when this function is defined.
    ///
    /// ```
    /// # use chrec::jit::*;
    /// let (mut builder, [x]) = Builder::new("ones", [Type::Int(8)], Type::Int(8));
    /// let ones = builder.call("llvm.ctpop.i8", &[x], Type::Int(8));
    /// builder.return_value(ones);
    /// assert_eq!(Jit::new(&builder.finish()).call("ones", &[Value::Int(7)])?, Value::Int(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: &[Operand], result: Type) -> Operand {
        let mut callee = Prototype::new(name, arguments.iter().map(|own| own.ty.clone()), result);
        // An intrinsic cannot be invoked.
        if callee.name.starts_with("@llvm.") {
            callee = callee.with_attributes(FunctionFlags::NO_UNWIND);
        }
        self.call_to(&callee, arguments)
    }

    /// Calls a [`Prototype`], or [a pointer](Prototype::at) to a function like it. The arguments
    /// are checked against the prototype at once.
    #[track_caller]
    pub fn call_to<'a>(&mut self, callee: impl Into<Callee<'a>>, arguments: &[Operand]) -> Operand {
        let callee = self.accept_callee(callee.into());
        self.compute(|builder| {
            let call = builder.call_instruction(&callee, arguments, None)?;
            let may_unwind = !callee.prototype.signature.function.has(FunctionFlags::NO_UNWIND);
            let may_unwind = may_unwind && call.op == Op::Call;
            let Some(pad) = builder.landing_pad.filter(|_| may_unwind) else {
                return Ok(builder.ir().insert(call));
            };
            let [normal] = builder.labels_here();
            let mut invoke = call.with_targets(&[normal.block, pad]);
            invoke.op = Op::Invoke;
            let result = builder.ir().insert(invoke);
            builder.begin_block(normal.block);
            Ok(result)
        })
    }

    /// Returns what a call gives, and lets the callee take this function's place on the stack. The
    /// two must both be of [`Convention::Tail`], or else have the same parameters. No argument may
    /// point into this function's frame.
    #[track_caller]
    pub fn tail_call<'a>(&mut self, callee: impl Into<Callee<'a>>, arguments: &[Operand]) {
        let callee = self.accept_callee(callee.into());
        let result = self.compute(|builder| {
            require(builder.landing_pad.is_none(), "a tail call would leave its `try_catch`")?;
            check_tail_call(&builder.prototype.signature, &callee.prototype.signature)?;
            let call = builder.call_instruction(&callee, arguments, Some(TailKind::Must))?;
            Ok(builder.ir().insert(call))
        });
        match result.ty {
            Type::Void => self.return_void(),
            _ => self.return_value(result),
        }
    }

    /// A mistake in the callee's prototype becomes this builder's.
    fn accept_callee<'a>(&mut self, callee: Callee<'a>) -> Callee<'a> {
        if self.mistake.is_none() {
            self.mistake.clone_from(&callee.prototype.mistake);
        }
        callee
    }

    fn call_instruction(
        &mut self,
        Callee { prototype, address }: &Callee<'_>,
        arguments: &[Operand],
        tail: Option<TailKind>,
    ) -> Checked<Instruction> {
        let signature = &prototype.signature;
        let address = self.accept_as(address, &Type::POINTER, Reading::Bits)?;
        let values = self.accept_arguments(prototype, arguments)?;
        let mut instruction = Instruction::new(Op::Call, signature.result_type.clone(), &values);
        match self.intrinsic_at(address, &instruction) {
            Some(intrinsic) => instruction.op = Op::Intrinsic(intrinsic),
            None => instruction.operands.insert(0, address),
        }

        // A call through a pointer has only its own attributes to say how the arguments travel.
        let mut call = Call::plain(arguments.len());
        call.arguments[..signature.parameters.len()].clone_from_slice(&signature.parameters);
        call.convention = signature.convention.clone();
        call.fixed_arguments = signature.is_variadic.then_some(signature.parameters.len() as u32);
        call.tail = tail;
        let needs_payload = instruction.op == Op::Call || call != Call::plain(arguments.len());
        Ok(instruction.with_detail(|detail| {
            if needs_payload {
                detail.payload = Payload::Call(Box::new(call));
            }
            detail.attributes = signature.result.clone();
        }))
    }

    /// The operation that a call of `address` stands for, as `call`'s type and operands have it.
    fn intrinsic_at(&self, address: ValueId, call: &Instruction) -> Option<Intrinsic> {
        let Symbol::Named(name) = self.editor.get(address).symbol()? else { return None };
        let intrinsic = Intrinsic::from_name(&name[1..])?;
        let types = Vec::from_iter(call.operands.iter().map(|&own| self.editor.ty(own)));
        intrinsic.takes_call(&call.ty, &types).then_some(intrinsic)
    }

    fn accept_arguments(
        &mut self,
        callee: &Prototype,
        arguments: &[Operand],
    ) -> Checked<Vec<ValueId>> {
        let Signature { parameter_types, is_variadic, .. } = &callee.signature;
        let (expected, given) = (parameter_types.len(), arguments.len());
        if given < expected || given > expected && !is_variadic {
            return Err(MistakeKind::ArgumentCount {
                callee: callee.name.clone(),
                expected,
                given,
            });
        }
        let accept = |(position, argument): (usize, &Operand)| {
            let ty = parameter_types.get(position).unwrap_or(&argument.ty);
            self.accept_as(argument, ty, Reading::Bits)
        };
        arguments.iter().enumerate().map(accept).collect()
    }
}

/// The LangRef's rules for `musttail`.
fn check_tail_call(caller: &Signature, callee: &Signature) -> Checked<()> {
    if callee.result_type != caller.result_type {
        let (expected, found) = (caller.result_type.clone(), callee.result_type.clone());
        return Err(MistakeKind::WrongType { expected, found });
    }
    require(!caller.is_variadic && !callee.is_variadic, "a tail call cannot be variadic")?;
    require(caller.convention == callee.convention, "a tail call needs its caller's convention")?;
    require(
        caller.convention == Convention::Tail || caller.parameter_types == callee.parameter_types,
        "a tail call needs its caller's parameters, unless both are of `Convention::Tail`",
    )
}
