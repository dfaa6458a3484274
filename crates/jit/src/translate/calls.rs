//! Calls that come back.

use chrec_ir::{Effects, FunctionFlags, Op, ValueId};
use cranelift_codegen::ir::{
    self, AbiParam, ArgumentPurpose, BlockArg, ExceptionTableData, ExceptionTableItem, ExtFuncData,
    FuncRef, InstBuilder, SigRef, Value,
};
use cranelift_codegen::isa::CallConv;
use smallvec::{SmallVec, smallvec};

use super::exceptions::Handler;
use super::passing::{Extension, Piece, Placement};
use super::scalars::Kind;
use super::{Parts, Translator};
use crate::Signature;
use crate::compiled::{Import, Supported, refuse};
use crate::host::Builtin;
use crate::host::abi::{
    COUNTS_FLOAT_ARGUMENTS, FLOAT_REGISTERS, INTEGER_REGISTERS, Location, STACK_ALIGN,
    TAIL_CALL_WORDS, WINDOWS_REGISTERS,
};
use crate::keep_traps::is_checked_call;
use crate::signature::Abi;

pub(super) enum Callee {
    Direct(Import<ValueId>),
    Indirect(Value),
}

/// What the argument registers of a call are to hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Registers {
    pub(super) integers: [Option<Value>; INTEGER_REGISTERS],
    pub(super) floats: [Option<Value>; FLOAT_REGISTERS],
    pub(super) result_address: Option<Value>,
}

/// One value for each piece of a call's arguments.
pub(super) type Arguments = SmallVec<[Value; 6]>;

impl Translator<'_> {
    pub(super) fn call(&mut self, value: ValueId, handler: Option<Handler>) -> Supported<Parts> {
        let data = self.body.get(value);
        if let Some(assembly) = data.callee_assembly() {
            return self.assembly(assembly, data);
        }
        if let Some(name) = self.intrinsic_name(data.operands[0]) {
            return self.named_intrinsic(name, data);
        }
        let signature = Signature::of_call(data);
        let (abi, mut placement) = (signature.abi, Placement::of(&signature)?);
        let mut callee = self.callee(data, signature)?;
        let mut arguments = self.arguments(data)?;
        let room = placement.results.is_none().then(|| self.room_for(data.ty));
        if let Some(room) = room {
            arguments.insert(0, room);
        }
        let snapshot = match self.returns_twice && data.effects().contains(Effects::RETURNS_TWICE) {
            true => Some(self.take_snapshot(value)?),
            false => None,
        };

        let is_indirect = matches!(callee, Callee::Indirect(_));
        let is_variadic = data.call().is_some_and(|call| call.fixed_arguments.is_some());
        if let (Callee::Indirect(address), true) = (&callee, is_variadic && COUNTS_FLOAT_ARGUMENTS)
        {
            // Only a stub can say how many float registers are in use. It finds the callee on the
            // stack.
            let location = Location::Stack(8 * placement.taken.stack_words);
            placement.arguments.push((Piece::Scalar(Kind::POINTER), location));
            placement.taken.stack_words += 1;
            arguments.push(*address);
            callee = Callee::Direct(Import::Builtin(Builtin::Relay(location)));
        }
        if abi == Abi::Tail {
            self.reserve_outgoing(TAIL_CALL_WORDS);
        }
        let mut registers = self.pass(&placement, &arguments);
        if abi == Abi::Windows && is_variadic {
            self.mirror_floats(&mut registers);
        }
        let results = self.emit_call(callee, &placement, registers, handler);
        let parts = match room {
            Some(room) => self.load_parts(data.ty, results.first().copied().unwrap_or(room))?,
            None => self.join_pieces(data.ty, &mut results.into_iter())?,
        };
        match snapshot {
            Some(snapshot) => self.restore_snapshot(snapshot),
            None if is_indirect => self.poll(),
            None => {}
        }
        Ok(parts)
    }

    /// Calls a function of the runtime or of the system's libraries with integers, `float`s and
    /// `double`s. One with no result gives any value.
    pub(super) fn helper(&mut self, name: &str, arguments: &[Value], result: Kind) -> Value {
        let typed: SmallVec<[_; 4]> = arguments
            .iter()
            .map(|&value| (Kind::in_register(self.register_type(value)), value))
            .collect();
        self.typed_helper(name, &typed, result)
    }

    pub(super) fn typed_helper(
        &mut self,
        name: &str,
        arguments: &[(Kind, Value)],
        result: Kind,
    ) -> Value {
        let (pieces, values): (SmallVec<[_; 4]>, Arguments) =
            arguments.iter().map(|&(kind, value)| (Piece::Scalar(kind), value)).unzip();
        let placement = Placement::new(&pieces, Some(smallvec![Piece::Scalar(result)]));
        let registers = self.pass(&placement, &values);
        let callee = Callee::Direct(Import::Builtin(Builtin::Helper(name.into())));
        self.emit_call(callee, &placement, registers, None)[0]
    }

    /// A call that names its callee traps if that has other types, as it may after an edit. One
    /// that was written with a pointer does what the ABI does, even if a pass has found out where
    /// that points.
    pub(super) fn callee(
        &mut self,
        data: chrec_ir::Value<'_>,
        signature: Signature,
    ) -> Supported<Callee> {
        let call = data.call().expect("a call with a callee has a payload");
        // The others say what a checker or a garbage collector may do, and the JIT has neither.
        if let Some(bundle) = call
            .bundles
            .iter()
            .find(|bundle| !matches!(&*bundle.tag, "\"deopt\"" | "\"gc-live\"" | "\"kcfi\""))
        {
            return refuse(format!("the operand bundle {}", bundle.tag));
        }
        let unnamed =
            signature.parameters.iter().skip(call.fixed_arguments.unwrap_or(u32::MAX) as usize);
        // The callee would look for it by rounding an address up.
        if let Some((_, align)) =
            unnamed.filter_map(|own| own.by_value.as_ref()).find(|own| own.1 > STACK_ALIGN)
        {
            return refuse(format!("a variadic argument aligned to {align} bytes"));
        }
        let target = data.operands[0];
        if self.body.op(target) != Op::Global {
            let address = self.scalar(target)?;
            self.check_pointer_callee(data, address);
            return Ok(Callee::Indirect(address));
        }
        let fits = || {
            data.callee_signature()
                .is_none_or(|declared| Signature::of_declaration(declared).accepts(&signature))
        };
        let is_as_written =
            self.body.has_attribute(FunctionFlags::NO_OPTIMIZATION) || is_checked_call(call);
        // The unnamed arguments that it hands on are of no known types.
        let is_checked = !call.forwards_variadic && (is_as_written || fits());
        Ok(Callee::Direct(Import::Callee(target, is_checked.then_some(signature))))
    }

    pub(super) fn arguments(&mut self, data: chrec_ir::Value<'_>) -> Supported<Arguments> {
        let mut values = Arguments::new();
        for (position, &argument) in data.arguments().iter().enumerate() {
            let (ty, parts) = (self.type_of(argument), self.parts(argument)?);
            match Kind::of_scalar(ty) {
                Some(kind) => {
                    let extension = Extension::of(|flag| data.argument_has(position, flag));
                    values.push(self.extend(Piece::Scalar(kind), parts[0], extension));
                }
                None => values.extend(self.split_into_pieces(ty, &parts)?),
            }
        }
        Ok(values)
    }

    /// Stores the arguments that go on the stack, and gives the others.
    fn pass(&mut self, placement: &Placement, arguments: &[Value]) -> Registers {
        self.reserve_outgoing(placement.taken.stack_words);
        self.pass_in(placement, arguments, |this| this.slot_address(super::outgoing_slot()))
    }

    /// `stack` gives the address of the first word of the stack that the callee sees.
    pub(super) fn pass_in(
        &mut self,
        placement: &Placement,
        arguments: &[Value],
        stack: impl Fn(&mut Self) -> Value,
    ) -> Registers {
        let mut registers = Registers::default();
        for (&(piece, location), &value) in placement.arguments.iter().zip(arguments) {
            match (location, piece) {
                (Location::Integer(first), _) => {
                    for (register, word) in
                        registers.integers[first..].iter_mut().zip(self.carry(piece, value))
                    {
                        *register = Some(word);
                    }
                }
                (Location::Float(index), _) => {
                    registers.floats[index] = Some(self.carry(piece, value)[0])
                }
                (Location::ResultRegister, _) => registers.result_address = Some(value),
                (Location::Stack(offset), Piece::Copied { size, .. }) => {
                    let stack = stack(self);
                    let place = self.offset(stack, offset as u64);
                    self.copy_bytes(place, value, size);
                }
                (Location::Stack(offset), _) => {
                    let stack = stack(self);
                    self.write(value, stack, offset as i32);
                }
            }
        }
        registers
    }

    /// A variadic callee of `win64cc` takes all its unnamed arguments from the integer registers.
    fn mirror_floats(&mut self, registers: &mut Registers) {
        for (float, &register) in registers.floats.into_iter().zip(WINDOWS_REGISTERS) {
            if let Some(float) = float {
                registers.integers[register] =
                    Some(self.reinterpret(float, self.register_type(float).as_int()));
            }
        }
    }

    /// The values for Cranelift, and a signature that puts each in its register.
    pub(super) fn fill_registers(
        &mut self,
        registers: Registers,
        convention: CallConv,
    ) -> (Arguments, ir::Signature) {
        let mut values = Arguments::new();
        for (all, kind) in
            [(&registers.integers[..], Kind::POINTER), (&registers.floats[..], Kind::Double)]
        {
            let used = all.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            for value in &all[..used] {
                values.push(value.unwrap_or_else(|| self.bits_as(kind, 0)));
            }
        }
        let mut signature = ir::Signature::new(convention);
        signature.params =
            values.iter().map(|&value| AbiParam::new(self.register_type(value))).collect();
        if let Some(address) = registers.result_address {
            values.push(address);
            signature.params.push(AbiParam::special(ir::types::I64, ArgumentPurpose::StructReturn));
        }
        (values, signature)
    }

    pub(super) fn import_function(
        &mut self,
        import: Import<ValueId>,
        signature: SigRef,
    ) -> FuncRef {
        let name = self.import_name(import);
        self.builder.import_function(ExtFuncData {
            name,
            signature,
            colocated: true,
            patchable: false,
        })
    }

    /// Gives one value for each piece of the result, or the address of a result in memory.
    fn emit_call(
        &mut self,
        callee: Callee,
        placement: &Placement,
        registers: Registers,
        handler: Option<Handler>,
    ) -> Parts {
        let (values, mut signature) = self.fill_registers(registers, CallConv::SystemV);
        signature.returns = placement.result_registers().into_iter().map(AbiParam::new).collect();
        let signature = self.builder.import_signature(signature);
        let returned = match (handler, callee) {
            (Some(handler), callee) => self.try_call(callee, signature, &values, handler),
            (None, Callee::Direct(import)) => {
                let function = self.import_function(import, signature);
                let call = self.builder.ins().call(function, &values);
                self.builder.inst_results(call).into()
            }
            (None, Callee::Indirect(address)) => {
                let call = self.builder.ins().call_indirect(signature, address, &values);
                self.builder.inst_results(call).into()
            }
        };
        let Some(pieces) = &placement.results else { return returned };
        let (mut integers, mut floats) = returned
            .split_at(returned.partition_point(|&value| self.register_type(value).is_int()));
        let take = |&piece: &Piece| match *piece.carriers() {
            [] => self.helper("x87_pop", &[], Kind::Int(128)),
            [float] if float.is_float() => {
                self.receive(piece, floats.split_off(..1).unwrap_or_default())
            }
            ref words => self.receive(piece, integers.split_off(..words.len()).unwrap_or_default()),
        };
        pieces.iter().map(take).collect()
    }

    /// Goes on in a new block, which takes the result.
    fn try_call(
        &mut self,
        callee: Callee,
        signature: SigRef,
        values: &[Value],
        handler: Handler,
    ) -> Parts {
        let (next, mut results) = (self.new_block(), Vec::new());
        let flow = &mut self.builder.func.dfg;
        for index in 0..flow.signatures[signature].returns.len() {
            flow.append_block_param(next, flow.signatures[signature].returns[index].value_type);
            results.push(BlockArg::TryCallRet(index as u32));
        }
        let normal = flow.block_call(next, &results);
        let pad =
            flow.block_call(handler.block, &[BlockArg::TryCallExn(0), BlockArg::TryCallExn(1)]);
        let table = flow.exception_tables.push(ExceptionTableData::new(
            signature,
            normal,
            [ExceptionTableItem::Tag(handler.action, pad)],
        ));
        match callee {
            Callee::Direct(import) => {
                let function = self.import_function(import, signature);
                self.builder.ins().try_call(function, values, table)
            }
            Callee::Indirect(address) => {
                self.builder.ins().try_call_indirect(address, values, table)
            }
        };
        self.builder.switch_to_block(next);
        self.builder.block_params(next).into()
    }
}
