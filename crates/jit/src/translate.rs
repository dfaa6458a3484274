//! From chrec's IR to Cranelift's.
//!
//! A value becomes its scalars: one for each lane of a vector and each member of an aggregate. An
//! integer lives in the next of Cranelift's widths, with the spare bits zero. Most vectors are kept
//! in vector registers instead, and are taken apart only for what cannot be done there.
//!
//! An instruction that cannot be translated becomes a trap, so it fails only if it is reached. If
//! every call reaches it before doing anything else, the function as a whole is refused.

mod assembly;
mod atomics;
mod block_operations;
mod branches;
mod calls;
mod coloring;
mod constants;
mod counters;
mod division;
mod exceptions;
mod float;
mod frame;
mod hoisting;
mod imports;
mod indirect;
mod integer;
mod intrinsics;
mod lanes;
mod likelihood;
mod long_lives;
mod masked;
mod mathematics;
mod memory;
mod named_intrinsics;
mod numbering;
mod order;
mod passing;
mod scalars;
mod setjmp;
mod stack;
mod switches;
mod tail_calls;
mod unevaluated;
mod variadic;
mod vectors;
mod wide;

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Body, CastOp, Effects, Id, Intrinsic, Op, Symbols, Table, Type, ValueId};
use cranelift_codegen::ir::{self, Block, InstBuilder, SourceLoc, TrapCode, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::Name;
use crate::compile::{Input, LandingPads, has_features, isa};
use crate::compiled::{Import, Supported, Unsupported, refuse};
use crate::host::Mode;
use crate::host::abi::SPECIAL_ADDRESS_SPACES;
use crate::host::backend::VECTOR_FEATURES;
use frame::Frame;
use hoisting::HoistedConstants;
use imports::Imports;
use likelihood::Likelihood;
pub(crate) use passing::{native_mismatch, returns_in_memory, stack_words};
use scalars::{Kind, leaves};
use setjmp::{LiveAcross, SCALAR_SIZE};
pub(crate) use stack::outgoing_slot;
use stack::{Local, Stack};
use vectors::Packed;
use wide::is_wide;

pub(crate) const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);
pub(crate) const ABORTED: TrapCode = TrapCode::unwrap_user(2);
pub(crate) const REFUSED: TrapCode = TrapCode::unwrap_user(3);

/// The scalars of one value.
type Parts = SmallVec<[Value; 2]>;

/// What goes with Cranelift's function.
pub(crate) struct Translated {
    /// The function knows each by its position.
    pub(crate) imports: Vec<Import<ValueId>>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) landing_pads: LandingPads,
}

/// An instruction that has to be found again in the machine code. Its source location is the
/// position of its mark.
pub(crate) enum Mark {
    /// The code of an instruction that a backtrace may point at.
    Site(ValueId),
    Return,
    TailCall {
        is_variadic: bool,
    },
    Refusal(Unsupported),
}

impl Mark {
    pub(crate) fn into_refusal(self) -> Option<Unsupported> {
        if let Mark::Refusal(unsupported) = self { Some(unsupported) } else { None }
    }
}

/// Where a parameter or an instruction's result is kept.
#[derive(Clone)]
enum Home {
    Registers(Parts),
    /// It is the address of this room.
    Address(Local),
    /// Each scalar has [`SCALAR_SIZE`] bytes of this room.
    Memory(Local),
    /// A vector that was made from scalars keeps those too. Cranelift drops whichever is not used.
    Vector {
        packed: Packed,
        lanes: Option<Parts>,
    },
}

impl Home {
    fn scalar(value: Value) -> Home {
        Home::Registers(smallvec![value])
    }
}

struct Translator<'a> {
    body: &'a Body,
    flow: &'a Flow,
    intrinsics: &'a [(ValueId, Name)],
    mode: Mode,
    notes_sites: bool,
    builder: FunctionBuilder<'a>,
    /// The instruction that is being translated.
    current: ValueId,
    /// `None` for a constant, which is made again at each use.
    homes: Table<ValueId, Option<Home>>,
    /// The loads that extend as they read: whether with the sign, and the result once there is one.
    extending: FxHashMap<ValueId, (bool, Option<Value>)>,
    /// The indices that are sums with a constant, which goes into the address: the other term, and that.
    displacements: FxHashMap<ValueId, (ValueId, u64)>,
    /// `None` for a block that nothing translated leads to.
    blocks: Table<BlockId, Option<Block>>,
    /// The edges that leave a loop and are yet to be filled, by their targets.
    exit_edges: FxHashMap<BlockId, Vec<(BlockId, Block)>>,
    is_filled: Table<BlockId, bool>,
    likelihood: Likelihood,
    imports: Imports<'a>,
    marks: Vec<Mark>,
    landing_pads: LandingPads,
    /// What `action_of` has given for each landing pad so far.
    actions: FxHashMap<ValueId, Option<u32>>,
    frame: Frame,
    stack: Stack,
    /// Whether it calls a function such as `setjmp`.
    returns_twice: bool,
    live_across: LiveAcross,
    /// The values whose home is [`Home::Memory`].
    in_memory: FxHashSet<ValueId>,
    /// For the blocks with many predecessors, the place of each among the entries of the first phi.
    phi_entries: FxHashMap<BlockId, FxHashMap<BlockId, usize>>,
    unevaluated: FxHashSet<ValueId>,
    packs_vectors: bool,
    hoisted: HoistedConstants,
}

/// Fills `function`, which must be empty, as must `tables`. Those are so again only if it succeeds.
/// With `symbols`, it is for reading and names its imports.
pub(crate) fn translate(
    function: &mut ir::Function,
    tables: &mut FunctionBuilderContext,
    input: Input<'_>,
    symbols: Option<&Symbols>,
) -> Supported<Translated> {
    let Input { flow, intrinsics, mode, notes_sites } = input;
    let body = &*flow.body;
    check_layout(body)?;
    let returns_twice = |value: ValueId| {
        body.op(value).has_callee() && body.get(value).effects().contains(Effects::RETURNS_TWICE)
    };
    let returns_twice = body.all_instructions().any(returns_twice);
    let likelihood = Likelihood::of(flow);
    let order = order::block_order(flow, &likelihood);
    let mut translator = Translator {
        body,
        flow,
        intrinsics,
        mode,
        notes_sites,
        builder: FunctionBuilder::new(function, tables),
        current: ValueId::at(0),
        homes: Table::filled(body.value_count(), None),
        extending: memory::extending_loads(body),
        displacements: memory::displacements(body),
        blocks: Table::filled(body.block_count(), None),
        exit_edges: FxHashMap::default(),
        is_filled: Table::filled(body.block_count(), false),
        likelihood,
        imports: Imports::new(symbols),
        marks: Vec::new(),
        landing_pads: LandingPads::default(),
        actions: FxHashMap::default(),
        frame: Frame::default(),
        stack: Stack::default(),
        live_across: LiveAcross::default(),
        in_memory: long_lives::overlong_lives(flow, &order).into_iter().collect(),
        phi_entries: FxHashMap::default(),
        unevaluated: unevaluated::unevaluated(body),
        returns_twice,
        packs_vectors: !returns_twice && has_features(VECTOR_FEATURES),
        hoisted: HoistedConstants::default(),
    };
    translator.prologue()?;
    translator.fill_all(order)?;
    translator.finish_stack();
    let Translator { mut builder, imports, marks, landing_pads, .. } = translator;
    builder.seal_all_blocks();
    builder.finalize(isa()?.frontend_config());
    Ok(Translated { imports: imports.into_list(), marks, landing_pads })
}

/// Whether nothing that could be seen happens in the entry block before `value`.
fn comes_first(body: &Body, value: ValueId) -> bool {
    let mut earlier = body.instructions(body.entry()).take_while(|&other| other != value);
    earlier.all(|other| body.get(other).is_removable())
}

fn cannot_trap(instruction: chrec_ir::Value<'_>) -> bool {
    instruction.op != Op::Load && instruction.is_speculatable()
        || matches!(instruction.op, Op::Jump | Op::Branch | Op::Switch | Op::Return)
}

fn check_layout(body: &Body) -> Supported<()> {
    let mut pointers = body
        .target()
        .pointers()
        .iter()
        .filter(|pointer| !SPECIAL_ADDRESS_SPACES.contains(&pointer.space));
    if body.target().big_endian
        || pointers.any(|pointer| (pointer.width, pointer.index_width) != (64, 64))
    {
        return refuse("a data layout that is not little-endian with 64-bit pointers");
    }
    Ok(())
}

impl<'a> Translator<'a> {
    /// Translates each block after some block that leads to it, and so after its dominators. A
    /// refusal takes edges away, after which an irreducible loop may be entered only from a later
    /// block.
    fn fill_all(&mut self, mut waiting: Vec<BlockId>) -> Supported<()> {
        loop {
            let count = waiting.len();
            for block in std::mem::take(&mut waiting) {
                self.fill_exit_edges(block);
                if self.blocks[block].is_none() {
                    waiting.push(block);
                } else if let Err(error) = self.fill(block) {
                    if block == self.body.entry() && comes_first(self.body, self.current) {
                        return Err(error);
                    }
                    self.trap_for(error);
                }
            }
            if waiting.len() == count {
                return Ok(());
            }
        }
    }

    fn fill(&mut self, block: BlockId) -> Supported<()> {
        let body = self.body;
        let mut parameters = Vec::new();
        if let Some(target) = self.blocks[block].filter(|_| block != body.entry()) {
            self.builder.switch_to_block(target);
            self.is_filled[block] = true;
            parameters = self.builder.block_params(target).to_vec();
        }
        let mut parameters = parameters.into_iter();
        let mut follows_load = false;
        for value in body.instructions(block) {
            self.current = value;
            // Cranelift may make a load a part of the code of a later instruction. So what cannot
            // trap by itself counts as the load before it.
            if self.notes_sites && !(follows_load && cannot_trap(body.get(value))) {
                self.set_mark(Mark::Site(value));
                follows_load = body.op(value) == Op::Load;
            }
            let translated = match body.op(value) {
                _ if self.unevaluated.contains(&value) => continue,
                Op::Phi => self.phi(value, block, &mut parameters),
                Op::LandingPad { .. } => self.landing_pad(value, parameters.as_slice()).map(Some),
                Op::Alloca => self.alloca(value),
                Op::Gep if let Some(part) = self.part_of_local(body.get(value)) => {
                    self.homes[value] = Some(Home::Address(part));
                    continue;
                }
                Op::Call if self.is_tail_call(value) => match self.tail_call(value) {
                    Ok(()) => return Ok(()),
                    Err(error) => Err(error),
                },
                op if op.is_terminator() => self.terminator(value, block).map(|()| None),
                _ if self.vector_instruction(value) => continue,
                Op::FloatBinary(_) | Op::FloatCompare(_) | Op::Intrinsic(Intrinsic::MulAdd) => {
                    self.hoisting(value, |this| this.instruction(value).map(Some))
                }
                _ => self.instruction(value).map(Some),
            };
            match translated {
                Ok(Some(parts)) => self.define(value, parts),
                Ok(None) => {}
                Err(error) => {
                    return Err(Unsupported { at: error.at.or(Some(value)), ..error });
                }
            }
        }
        Ok(())
    }

    /// Ends the current block with a trap that says what cannot be compiled. So whatever may fail
    /// must do so before it ends a block or leaves one to be filled.
    fn trap_for(&mut self, unsupported: Unsupported) {
        self.marked(Mark::Refusal(unsupported), |builder| builder.ins().trap(REFUSED));
    }

    fn marked(&mut self, mark: Mark, build: impl FnOnce(&mut FunctionBuilder<'a>) -> ir::Inst) {
        let site = self.builder.srcloc();
        self.set_mark(mark);
        build(&mut self.builder);
        self.builder.set_srcloc(site);
    }

    fn set_mark(&mut self, mark: Mark) {
        self.builder.set_srcloc(SourceLoc::new(self.marks.len() as u32));
        self.marks.push(mark);
    }

    /// A block for a part of the current instruction. It is as cold as the current one.
    fn new_block(&mut self) -> Block {
        let new = self.builder.create_block();
        if self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block))
        {
            self.builder.set_cold_block(new);
        }
        new
    }

    fn cold_block(&mut self) -> Block {
        let new = self.builder.create_block();
        self.builder.set_cold_block(new);
        new
    }

    /// An instruction that is no terminator, or a constant.
    fn instruction(&mut self, value: ValueId) -> Supported<Parts> {
        let data = self.body.get(value);
        let (ty, operands) = (data.ty, data.operands);
        match data.op {
            Op::Int | Op::WideInt | Op::Binary(_) if is_wide(ty) => self.wide(data),
            Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt)
                if is_wide(ty) || is_wide(self.type_of(operands[0])) =>
            {
                self.wide(data)
            }
            Op::Binary(op) => self.integer_operation(op, data),
            Op::Compare(predicate) => self.each_lane(ty, operands, |this, _, x| {
                Ok(this.compare(predicate, x[0].0.bits(), x[0].1, x[1].1))
            }),
            Op::FloatBinary(op) => self.each_lane(ty, operands, |this, kind, x| {
                Ok(this.float_binary(op, kind, x[0].1, x[1].1))
            }),
            Op::FloatNegate => {
                self.each_lane(ty, operands, |this, kind, x| Ok(this.float_negate(kind, x[0].1)))
            }
            Op::FloatCompare(predicate) => self.each_lane(ty, operands, |this, _, x| {
                Ok(this.float_compare(predicate, x[0].0, x[0].1, x[1].1))
            }),
            Op::Cast(CastOp::Bitcast) => {
                let parts = self.parts(operands[0])?;
                self.bitcast(self.type_of(operands[0]), ty, &parts)
            }
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt))
                if let Some(wide) = self.extended(operands[0], op == CastOp::SExt) =>
            {
                Ok(smallvec![self.resize(wide, 64, Kind::of(ty)?.bits(), op == CastOp::SExt)])
            }
            Op::Cast(op) => {
                let signed =
                    matches!(op, CastOp::SExt | CastOp::SignedToFloat | CastOp::FloatToSigned);
                self.each_lane(ty, operands, |this, kind, x| {
                    Ok(this.convert(x[0].0, kind, x[0].1, signed))
                })
            }
            Op::Select if let Some((op, sides)) = branches::junction(self.body, value) => {
                self.each_lane(ty, &sides, |this, _, x| Ok(this.binary(op, 1, x[0].1, x[1].1)))
            }
            Op::Select => self.select(operands),
            Op::Freeze => self.parts(operands[0]),
            Op::Gep => self.element_address(data),
            Op::ExtractValue | Op::InsertValue => self.member(data.path(), operands),
            Op::ExtractElement | Op::InsertElement => self.lane(operands),
            Op::ShuffleVector => self.shuffle(operands),
            Op::Load => self.load(value),
            Op::Store => self.store(data).map(|()| Parts::new()),
            Op::Fence => {
                self.fence(data);
                Ok(Parts::new())
            }
            Op::CompareExchange => self.compare_exchange(data),
            Op::Atomic(op) => self.modify(op, data).map(|old| smallvec![old]),
            Op::VaArg => self.next_variadic(data).map(|next| smallvec![next]),
            Op::Call => self.call(value, None),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, data),
            _ if data.is_constant() => self.constant(value),
            _ => refuse("this instruction"),
        }
    }

    fn define(&mut self, value: ValueId, parts: Parts) {
        self.homes[value] = Some(if self.in_memory.contains(&value) && !parts.is_empty() {
            let local = self.local(parts.len() as u64 * SCALAR_SIZE, SCALAR_SIZE);
            let address = self.local_address(local);
            for (index, &part) in (0..).zip(&parts) {
                self.write(part, address, index * SCALAR_SIZE as i32);
            }
            Home::Memory(local)
        } else if let Some((ty, _)) = self.packing(self.type_of(value)) {
            let packed = self.pack_lanes(self.type_of(value), ty, &parts);
            Home::Vector { packed, lanes: Some(parts) }
        } else {
            Home::Registers(parts)
        });
    }

    fn parts(&mut self, value: ValueId) -> Supported<Parts> {
        match self.homes[value].clone() {
            Some(Home::Registers(parts) | Home::Vector { lanes: Some(parts), .. }) => Ok(parts),
            Some(Home::Vector { packed, .. }) => {
                Ok(self.unpack_lanes(self.type_of(value), &packed))
            }
            Some(Home::Address(local)) => Ok(smallvec![self.local_address(local)]),
            Some(Home::Memory(local)) => {
                let address = self.local_address(local);
                let leaves = (0..).zip(leaves(self.body.ty(value))?);
                Ok(leaves
                    .map(|(index, leaf)| {
                        self.read(leaf.kind.ty(), address, index * SCALAR_SIZE as i32)
                    })
                    .collect())
            }
            None => {
                debug_assert!(
                    self.body.get(value).is_constant(),
                    "a value is used before it is defined"
                );
                self.instruction(value)
            }
        }
    }

    fn scalar(&mut self, value: ValueId) -> Supported<Value> {
        Kind::of(self.body.ty(value))?;
        Ok(self.parts(value)?[0])
    }

    /// Whether an instruction may be computed from the operands of its operands. After a second
    /// return of `setjmp`, only the values that the text still uses are there.
    fn may_look_through(&self) -> bool {
        !self.returns_twice
    }

    fn type_of(&self, value: ValueId) -> &'a Type {
        self.body.ty(value)
    }
}
