//! From chrec's IR to Cranelift's.
//!
//! A value becomes its scalars: one for each lane of a vector and each member of an aggregate. An
//! integer lives in the next of Cranelift's widths, with the spare bits zero.

mod atomics;
mod calls;
mod coloring;
mod division;
mod float;
mod indirect;
mod integer;
mod intrinsics;
mod lanes;
mod memory;
mod numbering;
mod passing;
mod scalars;
mod setjmp;
mod stack;
mod wide;

use std::collections::BTreeMap;

use chrec_ir::{
    BlockId, Body, CastOp, Cfg, DominatorTree, Effects, Int, Op, Symbols, Table, Type, ValueId,
};
use cranelift_codegen::ir::{
    self, Block, BlockArg, ExternalName, GlobalValueData, InstBuilder, TrapCode, Value, types,
};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::compile::{Import, Supported, refuse};
use crate::{Name, Unsupported};
use calls::Frame;
pub(crate) use calls::stack_words;
use scalars::{Kind, leaves};
use setjmp::{LiveAcross, SCALAR_SIZE};
use stack::{Local, Stack};
use wide::is_wide;

pub(crate) const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);
pub(crate) const ABORTED: TrapCode = TrapCode::unwrap_user(2);

/// The scalars of one value.
type Parts = SmallVec<[Value; 2]>;

pub(crate) struct Translated {
    pub(crate) function: ir::Function,
    pub(crate) imports: Vec<Import>,
    /// The position of each import, by the name that the function has for it.
    pub(crate) labels: FxHashMap<ExternalName, usize>,
}

/// Where a parameter or an instruction's result is kept.
#[derive(Clone)]
enum Home {
    Registers(Parts),
    /// It is the address of this room.
    Address(Local),
    /// Each scalar has [`SCALAR_SIZE`] bytes of this room.
    Memory(Local),
}

struct Translator<'a> {
    body: &'a Body,
    symbols: &'a Symbols,
    builder: FunctionBuilder<'a>,
    /// `None` for a constant, which is made again at each use.
    homes: Table<ValueId, Option<Home>>,
    /// The loads that extend as they read: whether with the sign, and the result once there is one.
    extending: FxHashMap<ValueId, (bool, Option<Value>)>,
    blocks: Table<BlockId, Option<Block>>,
    imports: Vec<Import>,
    labels: FxHashMap<ExternalName, usize>,
    frame: Frame,
    stack: Stack,
    /// Whether it calls a function such as `setjmp`.
    returns_twice: bool,
    live_across: LiveAcross,
}

pub(crate) fn translate(
    isa: &OwnedTargetIsa,
    body: &Body,
    symbols: &Symbols,
) -> Supported<Translated> {
    let pointer = body.target().pointer(0);
    if body.target().big_endian || (pointer.width, pointer.index_width) != (64, 64) {
        return refuse("a data layout that is not little-endian with 64-bit pointers");
    }
    let (mut function, mut context) = (ir::Function::new(), FunctionBuilderContext::new());
    let mut translator = Translator {
        body,
        symbols,
        builder: FunctionBuilder::new(&mut function, &mut context),
        homes: Table::filled(body.value_count(), None),
        extending: memory::extending_loads(body),
        blocks: Table::filled(body.block_count(), None),
        imports: Vec::new(),
        labels: FxHashMap::default(),
        frame: Frame::default(),
        stack: Stack::default(),
        live_across: LiveAcross::default(),
        returns_twice: body
            .values()
            .any(|(_, data)| data.effects().contains(Effects::RETURNS_TWICE)),
    };
    let cfg = flow_without_unwinding(body);
    let dominators = DominatorTree::of(&cfg);
    translator.prologue(&cfg, dominators.reverse_postorder())?;
    for &block in dominators.reverse_postorder() {
        translator.fill(block)?;
    }
    translator.finish_stack();
    let Translator { mut builder, imports, labels, .. } = translator;
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    Ok(Translated { function, imports, labels })
}

/// Nothing unwinds through compiled code, so landing pads are never reached.
fn flow_without_unwinding(body: &Body) -> Cfg {
    let edges = body.blocks().flat_map(|from| {
        let all = body.successors(from);
        let taken =
            if matches!(body.op(body.terminator(from)), Op::Invoke) { &all[..1] } else { all };
        taken.iter().map(move |&to| (from, to))
    });
    Cfg::from_edges(body.block_count(), edges)
}

impl<'a> Translator<'a> {
    fn fill(&mut self, block: BlockId) -> Supported<()> {
        let body = self.body;
        let mut parameters = Vec::new();
        if block != body.entry() {
            let target = self.block(block)?;
            self.builder.switch_to_block(target);
            parameters = self.builder.block_params(target).to_vec();
        }
        let mut parameters = parameters.into_iter();
        for value in body.instructions(block) {
            let data = body.get(value);
            let translated = match data.op {
                Op::Phi => leaves(data.ty)
                    .map(|leaves| Some(parameters.by_ref().take(leaves.len()).collect())),
                Op::Alloca => self.alloca(value),
                op if op.is_terminator() => self.terminator(value, block).map(|()| None),
                _ => self.instruction(value).map(Some),
            };
            let defined = translated.map(|parts| parts.map(|parts| self.define(value, parts)));
            defined.map_err(|error| Unsupported { at: error.at.or(Some(value)), ..error })?;
        }
        Ok(())
    }

    /// Cranelift's block for `block`, with a parameter for each scalar of its phis.
    fn block(&mut self, block: BlockId) -> Supported<Block> {
        if let Some(known) = self.blocks[block] {
            return Ok(known);
        }
        let (body, new) = (self.body, self.builder.create_block());
        for phi in body.phis(block) {
            for leaf in
                leaves(body.ty(phi)).map_err(|error| Unsupported { at: Some(phi), ..error })?
            {
                self.builder.append_block_param(new, leaf.kind.ty());
            }
        }
        if body.op(body.terminator(block)) == Op::Unreachable {
            self.builder.set_cold_block(new);
        }
        Ok(*self.blocks[block].insert(new))
    }

    fn edge(&mut self, from: BlockId, to: BlockId) -> Supported<(Block, Vec<BlockArg>)> {
        let (body, target) = (self.body, self.block(to)?);
        let mut arguments = Vec::new();
        for incoming in body.phis(to).filter_map(|phi| body.get(phi).incoming_from(from)) {
            arguments.extend(self.parts(incoming)?.into_iter().map(BlockArg::Value));
        }
        Ok((target, arguments))
    }

    fn jump(&mut self, from: BlockId, to: BlockId) -> Supported<()> {
        let (target, arguments) = self.edge(from, to)?;
        self.builder.ins().jump(target, &arguments);
        Ok(())
    }

    fn terminator(&mut self, value: ValueId, block: BlockId) -> Supported<()> {
        let data = self.body.get(value);
        match data.op {
            Op::Jump => self.jump(block, data.targets[0])?,
            Op::Branch => {
                let (yes, no) =
                    (self.edge(block, data.targets[0])?, self.edge(block, data.targets[1])?);
                let condition = self.scalar(data.operands[0])?;
                self.builder.ins().brif(condition, yes.0, &yes.1, no.0, &no.1);
            }
            Op::Switch => self.switch(data, block)?,
            Op::Return => self.epilogue(data.operands.first().copied())?,
            Op::Unreachable => _ = self.builder.ins().trap(UNREACHABLE),
            Op::Invoke => {
                let result = self.call(value)?;
                self.define(value, result);
                self.jump(block, data.targets[0])?;
            }
            _ => return refuse("this kind of control flow"),
        }
        Ok(())
    }

    fn switch(&mut self, data: chrec_ir::Value<'_>, block: BlockId) -> Supported<()> {
        let tested = self.scalar(data.operands[0])?;
        // A jump table passes no arguments, so an edge to phis gets a block of its own.
        let mut edges = BTreeMap::new();
        let mut landing = |this: &mut Self, target: BlockId| match this.body.phis(target).next() {
            Some(_) => Ok(*edges.entry(target).or_insert_with(|| this.builder.create_block())),
            None => this.block(target),
        };
        let mut switch = Switch::new();
        for (&case, &target) in data.operands.iter().zip(data.targets).skip(1) {
            let Some(case) = self.body.as_int(case) else {
                return refuse("a case that is not a number");
            };
            switch.set_entry(case.unsigned(), landing(self, target)?);
        }
        let otherwise = landing(self, data.targets[0])?;
        if self.register_type(tested) == types::I128 {
            self.switch_by_words(&switch, tested, otherwise);
        } else {
            switch.emit(&mut self.builder, tested, otherwise);
        }
        for (target, edge) in edges {
            self.builder.switch_to_block(edge);
            self.jump(block, target)?;
        }
        Ok(())
    }

    /// Tests the high word, then the low one. On 128 bits, Cranelift misses a run of cases that
    /// starts between 2^63 and 2^64.
    fn switch_by_words(&mut self, whole: &Switch, tested: Value, otherwise: Block) {
        let mut by_high_word = BTreeMap::<u128, Switch>::new();
        for (&case, &target) in whole.entries() {
            by_high_word.entry(case >> 64).or_default().set_entry((case as u64).into(), target);
        }
        let (low, high) = self.builder.ins().isplit(tested);
        let (mut first, mut seconds) = (Switch::new(), Vec::new());
        for (word, second) in by_high_word {
            let block = self.builder.create_block();
            first.set_entry(word, block);
            seconds.push((block, second));
        }
        first.emit(&mut self.builder, high, otherwise);
        for (block, second) in seconds {
            self.builder.switch_to_block(block);
            second.emit(&mut self.builder, low, otherwise);
        }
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
            Op::Binary(op) => {
                let constant = self.body.as_int(operands[1]).filter(|_| op.is_division());
                self.each_lane(ty, operands, |this, kind, x| {
                    let quick =
                        constant.map(|divisor| this.divide_by(op, x[0].1, divisor)).transpose()?;
                    quick.flatten().map_or_else(|| this.binary(op, kind.bits(), x[0].1, x[1].1), Ok)
                })
            }
            Op::Compare(predicate) => self.each_lane(ty, operands, |this, _, x| {
                Ok(this.compare(predicate, x[0].0.bits(), x[0].1, x[1].1))
            }),
            Op::FloatBinary(op) => self.each_lane(ty, operands, |this, kind, x| {
                this.float_binary(op, kind, x[0].1, x[1].1)
            }),
            Op::FloatNegate => {
                self.each_lane(ty, operands, |this, _, x| Ok(this.builder.ins().fneg(x[0].1)))
            }
            Op::FloatCompare(predicate) => self.each_lane(ty, operands, |this, _, x| {
                Ok(this.float_compare(predicate, x[0].1, x[1].1))
            }),
            Op::Cast(CastOp::Bitcast) => {
                let parts = self.parts(operands[0])?;
                self.bitcast(self.body.ty(operands[0]), ty, &parts)
            }
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt))
                if let Some(wide) = self.extended(operands[0], op == CastOp::SExt) =>
            {
                Ok(smallvec![self.resize(wide, 64, Kind::of(ty)?.bits(), op == CastOp::SExt)])
            }
            Op::Cast(op) => {
                self.each_lane(ty, operands, |this, kind, x| this.cast(op, x[0].0, kind, x[0].1))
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
                self.builder.ins().fence();
                Ok(Parts::new())
            }
            Op::CompareExchange => self.compare_exchange(data),
            Op::Atomic(op) => self.modify(op, data).map(|old| smallvec![old]),
            Op::VaArg => self.next_variadic(data).map(|next| smallvec![next]),
            Op::Call => self.call(value),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, data),
            _ if data.is_constant() => self.constant(value),
            _ => refuse("this instruction"),
        }
    }

    fn constant(&mut self, value: ValueId) -> Supported<Parts> {
        let data = self.body.get(value);
        let leaves = leaves(data.ty)?;
        if let Some(number) = self.body.as_int(value) {
            return Ok(smallvec![self.int(number)]);
        }
        Ok(match data.op {
            Op::Float => {
                smallvec![self.bits_as(leaves[0].kind, data.float_bits().unwrap_or(0).into())]
            }
            Op::Null | Op::Undef | Op::Poison => {
                leaves.iter().map(|leaf| self.bits_as(leaf.kind, 0)).collect()
            }
            Op::Bytes => {
                let bytes = data.bytes().map_or(&[][..], |bytes| bytes);
                bytes.iter().map(|&byte| self.int(Int::new(8, byte.into()))).collect()
            }
            Op::Splat => smallvec![self.scalar(data.operands[0])?; leaves.len()],
            Op::Aggregate => {
                let members = data.operands.iter().map(|&member| self.parts(member));
                members.collect::<Supported<Vec<_>>>()?.into_iter().flatten().collect()
            }
            Op::Global => {
                let name = self.label(Import::Address(self.name(value).clone()));
                let symbol = GlobalValueData::Symbol {
                    name,
                    offset: 0.into(),
                    colocated: false,
                    tls: false,
                };
                let symbol = self.builder.create_global_value(symbol);
                smallvec![self.builder.ins().symbol_value(types::I64, symbol)]
            }
            _ => return refuse("inline assembly or a block's address"),
        })
    }

    fn name(&self, global: ValueId) -> &'a Name {
        self.body.get(global).symbol().expect("a global has a symbol").name(self.symbols)
    }

    /// The name for an import, which shows in listings.
    fn label(&mut self, import: Import) -> ExternalName {
        let name = match &import {
            Import::Address(name) | Import::Callee(name, _) => name.trim_start_matches('@'),
            Import::Builtin(builtin) => builtin.label(),
        };
        let (mut label, mut variant) = (ExternalName::testcase(name), 1);
        while let Some(&known) = self.labels.get(&label) {
            if self.imports[known] == import {
                return label;
            }
            variant += 1;
            // No name holds a space without quotes.
            label = ExternalName::testcase(format!("{name} #{variant}"));
        }
        self.labels.insert(label.clone(), self.imports.len());
        self.imports.push(import);
        label
    }

    fn define(&mut self, value: ValueId, parts: Parts) {
        self.homes[value] =
            Some(if self.live_across.in_memory.contains(&value) && !parts.is_empty() {
                let local = self.local(parts.len() as u64 * SCALAR_SIZE, SCALAR_SIZE);
                let address = self.local_address(local);
                for (index, &part) in (0..).zip(&parts) {
                    self.write(part, address, index * SCALAR_SIZE as i32);
                }
                Home::Memory(local)
            } else {
                Home::Registers(parts)
            });
    }

    fn parts(&mut self, value: ValueId) -> Supported<Parts> {
        match self.homes[value].clone() {
            Some(Home::Registers(parts)) => Ok(parts),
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
            None if self.body.get(value).is_constant() => self.instruction(value),
            None => refuse("a value that comes from a landing pad"),
        }
    }

    fn scalar(&mut self, value: ValueId) -> Supported<Value> {
        Kind::of(self.body.ty(value))?;
        Ok(self.parts(value)?[0])
    }

    fn type_of(&self, value: ValueId) -> &'a Type {
        self.body.ty(value)
    }
}
