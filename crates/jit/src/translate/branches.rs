//! Blocks, edges and the terminators that follow them.

use chrec_ir::{BinaryOp, BlockId, Body, Op, Type, ValueId};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value, types};
use smallvec::SmallVec;

use super::scalars::leaves;
use super::vectors::Packed;
use super::{Home, Parts, Translator, UNREACHABLE};
use crate::compiled::{Import, Supported, Unsupported, refuse};

/// A condition becomes at most four branches.
const MAX_SPLIT_DEPTH: u32 = 2;
/// A phi with more entries gets an index.
const MAX_SEARCHED_ENTRIES: usize = 16;

type Arguments = SmallVec<[BlockArg; 4]>;

/// Edges that have been given blocks of their own, which are yet to be filled.
#[derive(Default)]
pub(super) struct EdgeBlocks(std::collections::BTreeMap<BlockId, Block>);

impl<'a> Translator<'a> {
    pub(super) fn terminator(&mut self, value: ValueId, block: BlockId) -> Supported<()> {
        let data = self.body.get(value);
        if matches!(data.op, Op::Jump | Op::Branch) && self.may_look_through() {
            self.step_counters(block);
        }
        match data.op {
            Op::Jump => self.jump(block, data.targets[0], &[]),
            Op::Branch => self.branch(data, block)?,
            Op::Switch => self.switch(data, block)?,
            Op::IndirectBranch => self.indirect_branch(data, block)?,
            Op::Return => self.epilogue(data.operands.first().copied())?,
            Op::Unreachable => _ = self.builder.ins().trap(UNREACHABLE),
            Op::Invoke => self.invoke(value, block)?,
            Op::Resume => self.resume(data)?,
            // Assembly that does nothing does not jump either.
            Op::CallBranch => {
                let result = self.call(value, None)?;
                self.define(value, result);
                self.jump(block, data.targets[0], &[]);
            }
            _ => return refuse("this kind of control flow"),
        }
        Ok(())
    }

    /// Cranelift's block for `block`. It takes each scalar of its phis, and then what a landing pad
    /// gets.
    pub(super) fn block(&mut self, block: BlockId) -> Supported<Block> {
        if let Some(known) = self.blocks[block] {
            return Ok(known);
        }
        let (body, new) = (self.body, self.builder.create_block());
        for phi in self.phis_to_pass(block) {
            if let Some((ty, length)) = self.packing(body.ty(phi)) {
                for _ in 0..length.div_ceil(ty.lane_count()) {
                    self.builder.append_block_param(new, ty);
                }
                continue;
            }
            for leaf in
                leaves(body.ty(phi)).map_err(|error| Unsupported { at: Some(phi), ..error })?
            {
                self.builder.append_block_param(new, leaf.kind.ty());
            }
        }
        if body.op(body.first_non_phi(block)).is_landing_pad() {
            self.append_exception_parameters(new);
        }
        if self.likelihood.is_cold(block) {
            self.builder.set_cold_block(new);
        }
        Ok(*self.blocks[block].insert(new))
    }

    /// Takes a phi's registers from the parameters of its block.
    pub(super) fn phi(
        &mut self,
        phi: ValueId,
        block: BlockId,
        parameters: &mut impl Iterator<Item = Value>,
    ) -> Supported<Option<Parts>> {
        let packed = if self.takes_phis(block) {
            let Some((ty, length)) = self.packing(self.type_of(phi)) else {
                return Ok(Some(parameters.take(leaves(self.type_of(phi))?.len()).collect()));
            };
            Packed::new(ty, length, parameters)
        } else {
            let only = self.body.operand(phi, 0);
            let Some(packed) = self.packed(only) else { return self.parts(only).map(Some) };
            packed
        };
        self.homes[phi] = Some(Home::Vector { packed, lanes: None });
        Ok(None)
    }

    /// Ends the current block. `extra` follows the values for the phis.
    pub(super) fn jump(&mut self, from: BlockId, to: BlockId, extra: &[Value]) {
        match self.phi_arguments(from, to).and_then(|arguments| Ok((self.block(to)?, arguments))) {
            Ok((target, mut arguments)) => {
                arguments.extend(extra.iter().copied().map(BlockArg::Value));

                self.builder.ins().jump(target, &arguments);
            }
            Err(error) => self.trap_for(error),
        }
    }

    fn phi_arguments(&mut self, from: BlockId, to: BlockId) -> Supported<Arguments> {
        let mut arguments = Arguments::new();
        for phi in self.phis_to_pass(to) {
            let incoming = self.incoming(phi, from);
            let packing = self.packing(self.type_of(phi));
            let parts = match packing.and_then(|(ty, _)| self.packed_as(incoming, ty)) {
                Some(packed) => packed.registers,
                None => {
                    self.parts(incoming).map_err(|error| Unsupported { at: Some(phi), ..error })?
                }
            };
            arguments.extend(parts.into_iter().map(BlockArg::Value));
        }
        Ok(arguments)
    }

    /// The phis of a block nearly always list their entries in one order.
    fn incoming(&mut self, phi: ValueId, from: BlockId) -> ValueId {
        let data = self.body.get(phi);
        if let Some(block) = data.block.filter(|_| data.targets.len() > MAX_SEARCHED_ENTRIES) {
            let entries = self
                .phi_entries
                .entry(block)
                .or_insert_with(|| data.targets.iter().copied().zip(0..).collect());
            if let Some(&place) = entries.get(&from)
                && data.targets.get(place) == Some(&from)
            {
                return data.operands[place];
            }
        }
        data.incoming_from(from).expect("a phi has an entry for each predecessor")
    }

    /// A block with one predecessor needs no parameters for its phis.
    pub(super) fn takes_phis(&self, block: BlockId) -> bool {
        self.body.cfg().predecessors(block).len() > 1
    }

    fn phis_to_pass(&self, block: BlockId) -> impl Iterator<Item = ValueId> + use<'a> {
        let takes_phis = self.takes_phis(block);
        self.body.phis(block).take_while(move |_| takes_phis)
    }

    /// A block without parameters that leads to `to`. The values for phis are made on the edge
    /// itself, so that a constant costs the other edges neither an instruction nor a register.
    pub(super) fn edge_block(&mut self, to: BlockId, edges: &mut EdgeBlocks) -> Block {
        if !self.takes_phis(to) {
            return self.block(to).expect("only a phi can be refused");
        }
        *edges.0.entry(to).or_insert_with(|| match self.likelihood.is_cold(to) {
            true => self.cold_block(),
            false => self.new_block(),
        })
    }

    /// An edge that leaves a loop waits for its target, so that its moves are not in the loop's
    /// way.
    pub(super) fn fill_edges(&mut self, from: BlockId, edges: EdgeBlocks) {
        let loops = &self.flow.loops;
        for (to, edge) in edges.0 {
            if !self.is_filled[to]
                && loops.innermost(from).is_some_and(|id| !loops.contains(id, to))
            {
                self.exit_edges.entry(to).or_default().push((from, edge));
            } else {
                self.builder.switch_to_block(edge);
                self.jump(from, to, &[]);
            }
        }
    }

    pub(super) fn fill_exit_edges(&mut self, to: BlockId) {
        // The last is most often the latch's, which can then fall through.
        for (from, edge) in self.exit_edges.remove(&to).unwrap_or_default().into_iter().rev() {
            self.builder.switch_to_block(edge);
            self.jump(from, to, &[]);
        }
    }

    fn branch(&mut self, data: chrec_ir::Value<'_>, block: BlockId) -> Supported<()> {
        let condition = self.scalar(data.operands[0])?;
        let mut edges = EdgeBlocks::default();
        let targets = [0, 1].map(|position| self.edge_block(data.targets[position], &mut edges));
        self.branch_on(data.operands[0], condition, block, targets, MAX_SPLIT_DEPTH);
        self.fill_edges(block, edges);
        Ok(())
    }

    /// An `and` or an `or` of comparisons becomes a branch for each, which saves putting them in
    /// registers.
    fn branch_on(
        &mut self,
        condition: ValueId,
        value: Value,
        block: BlockId,
        [yes, no]: [Block; 2],
        depth: u32,
    ) {
        let body = self.body;
        let is_test = |side: ValueId| {
            body.block_of(side) == Some(block)
                && (matches!(body.op(side), Op::Compare(_) | Op::FloatCompare(_))
                    || junction(body, side).is_some())
        };
        let split = junction(body, condition).filter(|&(_, sides)| {
            depth > 0
                && self.may_look_through()
                && is_test(condition)
                && sides.into_iter().all(is_test)
        });
        let Some((op, [first, second])) = split else {
            self.builder.ins().brif(value, yes, &[], no, &[]);
            return;
        };
        let [first_value, second_value] =
            [first, second].map(|side| self.scalar(side).expect("it has been translated"));
        let undecided = self.new_block();
        let targets = if op == BinaryOp::And { [undecided, no] } else { [yes, undecided] };
        self.branch_on(first, first_value, block, targets, depth - 1);
        self.builder.switch_to_block(undecided);
        self.branch_on(second, second_value, block, [yes, no], depth - 1);
    }

    /// A block's address is a number that the linker has given to its label, and which stays the
    /// same through all edits. A table that is made with each version says which of its labels that
    /// is.
    fn indirect_branch(&mut self, data: chrec_ir::Value<'_>, block: BlockId) -> Supported<()> {
        let number = self.scalar(data.operands[0])?;
        let table = self.import_address(Import::LabelTable);
        let highest = self.read(types::I32, table, 0);
        let highest = self.resize(highest, 32, 64, false);
        let is_known = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, number, highest);
        let (known, nowhere) = (self.new_block(), self.cold_block());
        self.builder.ins().brif(is_known, known, &[], nowhere, &[]);
        self.builder.switch_to_block(nowhere);
        self.builder.ins().trap(UNREACHABLE);

        self.builder.switch_to_block(known);
        let offset = self.shift(BinaryOp::Shl, number, 2);
        let entry = self.builder.ins().iadd(table, offset);
        let position = self.read(types::I32, entry, 0);
        let mut allowed = data.targets.to_vec();
        allowed.sort_unstable();
        let (mut edges, mut targets) = (EdgeBlocks::default(), Vec::new());
        for (label, _) in &self.body.roots().labels {
            targets.push(match allowed.binary_search(label) {
                Ok(_) => self.edge_block(*label, &mut edges),
                Err(_) => nowhere,
            });
        }
        self.jump_through_table(position, &targets, nowhere);
        self.fill_edges(block, edges);
        Ok(())
    }
}

/// An `and` or an `or` of two truth values, which may be written as a `select`.
pub(super) fn junction(body: &Body, value: ValueId) -> Option<(BinaryOp, [ValueId; 2])> {
    let data = body.get(value);
    let is = |operand: ValueId, truth: bool| {
        body.get(operand).int().is_some_and(|number| (number != 0) == truth)
    };
    match (data.op, data.operands) {
        _ if *data.ty != Type::BOOL => None,
        (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[first, second]) => {
            Some((op, [first, second]))
        }
        (Op::Select, &[first, second, otherwise]) if is(otherwise, false) => {
            Some((BinaryOp::And, [first, second]))
        }
        (Op::Select, &[first, then, second]) if is(then, true) => {
            Some((BinaryOp::Or, [first, second]))
        }
        _ => None,
    }
}
