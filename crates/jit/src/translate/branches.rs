//! Blocks, edges and the terminators that follow them.

use chrec_ir::{BlockId, Int, Op, Predicate, ValueId};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, InstructionData, Value, types};
use smallvec::SmallVec;

use super::scalars::leaves;
use super::{Translator, UNREACHABLE};
use crate::compiled::{Import, Supported, Unsupported, refuse};

type Arguments = SmallVec<[BlockArg; 4]>;

/// Edges that have been given blocks of their own, which are yet to be filled.
#[derive(Default)]
pub(super) struct EdgeBlocks(std::collections::BTreeMap<BlockId, Block>);

impl Translator<'_> {
    pub(super) fn terminator(&mut self, value: ValueId, block: BlockId) -> Supported<()> {
        let data = self.body.get(value);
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
        for phi in body.phis(block) {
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
        let (body, mut arguments) = (self.body, Arguments::new());
        for phi in body.phis(to) {
            let incoming = self.incoming(phi, from);
            let parts =
                self.parts(incoming).map_err(|error| Unsupported { at: Some(phi), ..error })?;
            arguments.extend(parts.into_iter().map(BlockArg::Value));
        }
        Ok(arguments)
    }

    fn incoming(&self, phi: ValueId, from: BlockId) -> ValueId {
        self.body.get(phi).incoming_from(from).expect("a phi has an entry for each predecessor")
    }

    /// A block without parameters that leads to `to`. The values for phis are made on the edge
    /// itself, so that a constant costs the other edges neither an instruction nor a register.
    pub(super) fn edge_block(&mut self, to: BlockId, edges: &mut EdgeBlocks) -> Block {
        if self.body.phis(to).next().is_none() {
            return self.block(to).expect("only a phi can be refused");
        }
        *edges.0.entry(to).or_insert_with(|| match self.likelihood.is_cold(to) {
            true => self.cold_block(),
            false => self.new_block(),
        })
    }

    pub(super) fn fill_edges(&mut self, from: BlockId, edges: EdgeBlocks) {
        for (to, edge) in edges.0 {
            self.builder.switch_to_block(edge);
            self.jump(from, to, &[]);
        }
    }

    fn branch(&mut self, data: chrec_ir::Value<'_>, block: BlockId) -> Supported<()> {
        let mut condition = self.scalar(data.operands[0])?;
        let mut edges = EdgeBlocks::default();
        let mut targets =
            [0, 1].map(|position| self.edge_block(data.targets[position], &mut edges));
        if self.likelihood.prefers_second(self.flow, block) {
            condition = self.negation(condition);
            targets.reverse();
        }
        self.builder.ins().brif(condition, targets[0], &[], targets[1], &[]);
        self.fill_edges(block, edges);
        Ok(())
    }

    fn negation(&mut self, condition: Value) -> Value {
        let flow = &self.builder.func.dfg;
        match flow.value_def(condition).inst().map(|instruction| flow.insts[instruction]) {
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                self.builder.ins().icmp(cond.complement(), x, y)
            }
            Some(InstructionData::FloatCompare { cond, args: [x, y], .. }) => {
                self.builder.ins().fcmp(cond.complement(), x, y)
            }
            _ => self.compare_with(Predicate::Eq, condition, Int::zero(8)),
        }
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
        let offset = self.shift(chrec_ir::BinaryOp::Shl, number, 2);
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
