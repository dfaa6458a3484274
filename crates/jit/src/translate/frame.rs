//! The start and the end of a function.

use chrec_ir::{Type, ValueId};
use cranelift_codegen::ir::{self, AbiParam, ArgumentPurpose, InstBuilder, Value, types};
use cranelift_codegen::isa::CallConv;
use smallvec::{SmallVec, smallvec};

use super::calls::Registers;
use super::passing::{Extension, Piece, Placement};
use super::scalars::Kind;
use super::stack::Local;
use super::variadic::VariadicFrame;
use super::{Mark, Parts, Translator};
use crate::Signature;
use crate::compiled::{Supported, refuse};
use crate::host::abi::{
    ARGUMENTS_OFFSET, FLOAT_REGISTERS, HAS_RESULT_REGISTER, INTEGER_REGISTERS, Location,
    PAIRS_START_EVEN, STACK_ALIGN, TAIL_CALL_WORDS, TailBridge, WINDOWS_REGISTERS,
};
use crate::host::backend::{TAIL_BRIDGE, in_order_of};
use crate::signature::Abi;

/// What a function's start sets up for the rest of it.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) variadic: Option<VariadicFrame>,
    /// How many words of the caller's stack hold arguments, and so may hold those of a tail call.
    pub(super) stack_words: usize,
    /// An `sret` parameter, if C also returns it.
    pub(super) result_parameter: Option<ValueId>,
    /// For a result that does not fit the registers, what holds the address that the caller has
    /// passed.
    pub(super) result_room: Option<Local>,
    results: SmallVec<[Piece; 2]>,
    /// Whether the address for the result has come in a register of its own.
    pub(super) has_result_address: bool,
    has_tail_calls: bool,
}

impl Translator<'_> {
    pub(super) fn prologue(&mut self) -> Supported<()> {
        let (body, signature) = (self.body, Signature::of_body(self.body));
        let placement = Placement::of(&signature)?;
        let first = body
            .parameters()
            .next()
            .filter(|_| signature.result == Type::Void && !HAS_RESULT_REGISTER);
        self.frame.result_parameter = first.filter(|&first| {
            body.get(first).attributes().is_struct_result() && body.ty(first).is_pointer()
        });
        self.frame.results = placement.results.clone().unwrap_or_default();
        self.frame.stack_words = match signature.abi {
            Abi::Tail => placement.taken.stack_words.max(TAIL_CALL_WORDS),
            Abi::C | Abi::Windows => placement.taken.stack_words,
        };
        self.frame.has_result_address = signature.has_result_address();
        self.frame.has_tail_calls = body.all_instructions().any(|value| self.is_tail_call(value));

        let entry = self.builder.create_block();
        self.blocks[body.entry()] = Some(entry);
        self.builder.switch_to_block(entry);
        let registers = self.take_registers(&signature, &placement, entry)?;
        self.lay_out_stack();
        if self.returns_twice {
            self.find_live_across();
        }
        if signature.variadic {
            self.save_registers(registers, &placement);
        }
        let values: Parts = placement
            .arguments
            .iter()
            .map(|&(piece, location)| self.parameter(piece, location, &registers))
            .collect();
        let mut values = values.into_iter();
        if placement.results.is_none() {
            let room = self.local(8, 8);
            let address = self.local_address(room);
            self.write(values.next().expect("the address comes first"), address, 0);
            self.frame.result_room = Some(room);
        }
        for value in body.parameters() {
            let parts = self.join_pieces(body.ty(value), &mut values)?;
            self.define(value, parts);
        }
        self.declare_results(signature.abi, &placement);
        Ok(())
    }

    /// Gives the entry block a parameter for each register that may hold an argument.
    fn take_registers(
        &mut self,
        signature: &Signature,
        placement: &Placement,
        entry: ir::Block,
    ) -> Supported<Registers> {
        let mut wanted = SmallVec::<[(Location, ir::Type); 8]>::new();
        for &(piece, location) in &placement.arguments {
            match location {
                Location::Integer(first) => {
                    wanted.extend((first..).map(Location::Integer).zip(piece.carriers()))
                }
                Location::Float(_) | Location::ResultRegister => {
                    wanted.push((location, piece.carriers()[0]))
                }
                Location::Stack(_) => {}
            }
        }
        match signature.abi {
            _ if !signature.variadic => {}
            Abi::Windows => {
                let unnamed = WINDOWS_REGISTERS.iter().copied().skip(wanted.len());
                wanted.extend(unnamed.map(|register| (Location::Integer(register), types::I64)));
            }
            Abi::C | Abi::Tail => {
                wanted.extend(
                    (placement.taken.integers..INTEGER_REGISTERS)
                        .map(|index| (Location::Integer(index), types::I64)),
                );
                wanted.extend(
                    (placement.taken.floats..FLOAT_REGISTERS)
                        .map(|index| (Location::Float(index), types::F128)),
                );
            }
        }
        // Cranelift hands registers out in turn, so one that a pair has skipped is taken too.
        let mut position = 0;
        while PAIRS_START_EVEN && position < wanted.len() {
            let taken = wanted[..position]
                .iter()
                .filter(|own| matches!(own.0, Location::Integer(_)))
                .count();
            if matches!(wanted[position].0, Location::Integer(index) if index > taken) {
                wanted.insert(position, (Location::Integer(taken), types::I64));
            }
            position += 1;
        }
        let values = match self.bridge() {
            Some(bridge) => self.take_bridged(&bridge, &mut wanted)?,
            None => wanted
                .iter()
                .map(|&(location, ty)| self.declare_parameter(entry, location, ty))
                .collect(),
        };
        let mut registers = Registers::default();
        for ((location, _), value) in wanted.into_iter().zip(values) {
            match location {
                Location::Integer(index) => registers.integers[index] = Some(value),
                Location::Float(index) => registers.floats[index] = Some(value),
                Location::ResultRegister => registers.result_address = Some(value),
                Location::Stack(_) => unreachable!("only registers are wanted"),
            }
        }
        Ok(registers)
    }

    fn declare_parameter(&mut self, entry: ir::Block, location: Location, ty: ir::Type) -> Value {
        let purpose = match location {
            Location::ResultRegister => ArgumentPurpose::StructReturn,
            _ => ArgumentPurpose::Normal,
        };
        self.builder.func.signature.params.push(AbiParam::special(ty, purpose));
        self.builder.append_block_param(entry, ty)
    }

    fn bridge(&self) -> Option<TailBridge> {
        TAIL_BRIDGE.filter(|_| self.frame.has_tail_calls)
    }

    /// The address for the result moves to the end of `wanted`, and so to a free integer register.
    fn take_bridged(
        &mut self,
        bridge: &TailBridge,
        wanted: &mut [(Location, ir::Type)],
    ) -> Supported<Parts> {
        wanted.sort_by_key(|own| own.0 == Location::ResultRegister);
        let integers = wanted.iter().filter(|own| matches!(own.0, Location::Integer(_))).count();
        let instruction = match wanted.last() {
            Some((Location::ResultRegister, _)) if integers == INTEGER_REGISTERS => {
                return refuse("a tail call with a result in memory and no register to spare");
            }
            Some((Location::ResultRegister, _)) => (bridge.fetch_result_address)(integers),
            _ => bridge.nothing,
        };
        let types: Vec<_> = wanted.iter().map(|own| own.1).collect();
        let values = self.enter_bridge(instruction, &types);
        // No constant may be hoisted to before the bridge, where it would take an argument's register.
        let rest = self.new_block();
        self.builder.ins().jump(rest, &[]);
        self.builder.switch_to_block(rest);
        self.blocks[self.body.entry()] = Some(rest);
        Ok(values)
    }

    fn parameter(&mut self, piece: Piece, location: Location, registers: &Registers) -> Value {
        let offset = match location {
            Location::Integer(first) => {
                let words: Parts = registers.integers[first..]
                    .iter()
                    .flatten()
                    .copied()
                    .take(piece.carriers().len())
                    .collect();
                return self.receive(piece, &words);
            }
            Location::Float(index) => {
                return self.receive(piece, registers.floats[index].as_slice());
            }
            Location::ResultRegister => return registers.result_address.expect("it was wanted"),
            Location::Stack(offset) => offset,
        };
        let stack = self.incoming_arguments();
        let address = self.offset(stack, offset as u64);
        match piece {
            // The caller's copy is aligned no better than the stack.
            Piece::Copied { size, align } if align > STACK_ALIGN => {
                let copy = self.local(size, align);
                let copy = self.local_address(copy);
                self.copy_bytes(copy, address, size);
                copy
            }
            Piece::Copied { .. } => address,
            _ => self.load_scalar(piece.kind(), address, 0),
        }
    }

    /// The address of the first argument that the caller has put on the stack.
    pub(super) fn incoming_arguments(&mut self) -> Value {
        let frame = self.builder.ins().get_frame_pointer(types::I64);
        self.offset(frame, ARGUMENTS_OFFSET as u64)
    }

    fn declare_results(&mut self, abi: Abi, placement: &Placement) {
        let mut registers = match self.frame.result_parameter {
            _ if self.bridge().is_some() => SmallVec::new(),
            Some(_) => smallvec![types::I64],
            None => placement.result_registers(),
        };
        // A narrow integer is extended.
        if let ([only], true) =
            (&mut registers[..], self.result_extension() != Extension::Unspecified)
            && only.bits() < 32
        {
            *only = types::I32;
        }
        let integers = registers.iter().filter(|ty| ty.is_int()).count();
        let convention = match abi {
            Abi::Windows => CallConv::WindowsFastcall,
            _ if self.frame.has_tail_calls => CallConv::Tail,
            _ => CallConv::SystemV,
        };
        let signature = &mut self.builder.func.signature;
        signature.call_conv = convention;
        signature.returns =
            in_order_of(convention, integers, &registers).into_iter().map(AbiParam::new).collect();
    }

    pub(super) fn result_extension(&self) -> Extension {
        let header = self.body.header();
        Extension::of(|flag| {
            matches!(header.result, Type::Int(_)) && header.result_attributes.has(flag)
        })
    }

    /// Where the caller wants a result that does not fit the registers.
    pub(super) fn result_address(&mut self) -> Option<Value> {
        let room = self.local_address(self.frame.result_room?);
        Some(self.read(types::I64, room, 0))
    }

    pub(super) fn epilogue(&mut self, result: Option<ValueId>) -> Supported<()> {
        let mut registers = Parts::new();
        if let Some(result) = result {
            let (ty, parts) = (self.type_of(result), self.parts(result)?);
            if let Some(address) = self.result_address() {
                self.store_parts(ty, &parts, address)?;
                registers.extend((!HAS_RESULT_REGISTER).then_some(address));
            } else {
                let values = self.split_into_pieces(ty, &parts)?;
                registers = self.carry_results(&values);
            }
        } else if let Some(parameter) = self.frame.result_parameter {
            registers.push(self.scalar(parameter)?);
        }
        self.leave_stack();
        if let Some(bridge) = self.bridge() {
            self.leave_bridge(bridge.leave, &registers);
            return Ok(());
        }
        let integers =
            registers.iter().filter(|&&value| self.register_type(value).is_int()).count();
        let registers = in_order_of(self.builder.func.signature.call_conv, integers, &registers);
        self.marked(Mark::Return, |builder| builder.ins().return_(&registers));
        Ok(())
    }

    fn carry_results(&mut self, values: &[Value]) -> Parts {
        let (pieces, mut registers) = (self.frame.results.clone(), Parts::new());
        // The first `long double` has to end up on top.
        for (&piece, &value) in pieces.iter().zip(values).rev() {
            if piece == Piece::EXTENDED {
                self.helper("x87_push", &[value], Kind::POINTER);
                continue;
            }
            let value = self.extend(piece, value, self.result_extension());
            registers.insert_many(0, self.carry(piece, value));
        }
        registers.sort_by_key(|&value| self.register_type(value).is_float());
        registers
    }
}
