//! Copies one outermost loop out of its function.

use std::sync::Arc;

use chrec_analysis::{Aliasing, Code, Flow, LoopId};
use chrec_ir::{
    BlockId, Editor, ExitKind, Flags, FunctionAttributes, Header, Op, Origin, Position, Table,
    Type, ValueData, ValueId,
};
use salsa::Database;

use super::{Nest, Surroundings};
use crate::form::is_simplified;

/// Cuts the nests of one function, one after another.
pub(super) struct Cutter<'a> {
    pub(super) flow: &'a Flow,
    pub(super) surroundings: &'a Surroundings,
    /// Asked only if a nest takes a pointer.
    pub(super) aliasing: &'a dyn Fn() -> &'a Aliasing,
    /// The nest being built, and its entry block.
    pub(super) editor: Editor,
    pub(super) prelude: BlockId,
    /// How many more instructions the prelude may take.
    pub(super) room: u32,
    /// The nest's value for each of the function's. Only the entries in `mapped` are set.
    pub(super) values: Table<ValueId, Option<ValueId>>,
    mapped: Vec<ValueId>,
    blocks: Table<BlockId, BlockId>,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(
        flow: &'a Flow,
        surroundings: &'a Surroundings,
        aliasing: &'a dyn Fn() -> &'a Aliasing,
    ) -> Self {
        let body = &*flow.body;
        Cutter {
            flow,
            surroundings,
            aliasing,
            editor: Editor::empty(body.header().clone()),
            prelude: body.entry(),
            room: 0,
            values: Table::filled(body.value_count(), None),
            mapped: Vec::new(),
            blocks: Table::filled(body.block_count(), body.entry()),
        }
    }

    pub(super) fn map(&mut self, value: ValueId, inside: ValueId) -> ValueId {
        self.values[value] = Some(inside);
        self.mapped.push(value);
        inside
    }

    pub(super) fn cut<'db>(&mut self, db: &'db dyn Database, id: LoopId) -> Nest<'db> {
        let (flow, body) = (self.flow, &*self.flow.body);
        let header = flow.loops[id].header;
        let mut nest_header =
            Header { result: Type::Void, result_flags: Flags::empty(), ..body.header().clone() };
        nest_header.attributes |= FunctionAttributes::NEST;
        self.editor = Editor::empty(nest_header);
        let size = flow.instructions_of(id).count();
        self.editor.reserve(size + size / 2 + 32, flow.loops.blocks(id).len() + 8);
        self.room = super::prelude::MAX_INSTRUCTIONS;
        self.prelude = self.editor.add_block(Origin::fresh("prelude"));
        let outer_preheader = flow.preheader(id);
        let preheader = self
            .editor
            .add_block(outer_preheader.map_or(Origin::derived(header, "preheader"), Origin::kept));

        let mut inside = flow.loops.blocks(id).to_vec();
        inside.sort_unstable();
        let exits = flow.loops.exit_blocks(id);
        for &block in inside.iter().chain(&exits) {
            self.blocks[block] = self.editor.add_block(Origin::kept(block));
        }
        let mut copies = Vec::with_capacity(size + 8);
        for value in inside.iter().flat_map(|&block| body.instructions(block)) {
            let copy = self.copy(value);
            copies.push(self.map(value, copy));
        }
        for (number, &exit) in exits.iter().enumerate() {
            copies.extend(self.stub(id, exit, number as u32));
        }
        for copy in copies {
            self.translate(copy, id, preheader);
        }

        let jump_origin = outer_preheader
            .map_or(Origin::fresh("jump"), |block| Origin::kept(body.terminator(block)));
        self.editor.insert(
            Position::End(preheader),
            ValueData::jump(self.blocks[header]),
            jump_origin,
        );
        if let Some(above) = flow.dominators.parent(header) {
            self.add_surroundings(above);
        }
        self.editor.insert(
            Position::End(self.prelude),
            ValueData::jump(preheader),
            Origin::fresh("jump"),
        );
        self.mapped.drain(..).for_each(|value| self.values[value] = None);
        let (nest, origins) =
            std::mem::replace(&mut self.editor, Editor::empty(body.header().clone())).finish();
        let frozen = frozen(flow, id, &exits);
        Nest { code: Code::new(db, Arc::new(nest)), origins, outermost: id, frozen, exits }
    }

    /// Copies an instruction as it is, with the function's ids in it.
    fn copy(&mut self, value: ValueId) -> ValueId {
        let data = self.flow.body[value].clone();
        let block = self.blocks[data.block.expect("only instructions are copied")];
        self.editor.insert(Position::End(block), data, Origin::kept(value))
    }

    /// Fills the stub for an exit block, and gives the copies in it.
    fn stub(&mut self, id: LoopId, exit: BlockId, number: u32) -> Vec<ValueId> {
        let (flow, body) = (self.flow, &*self.flow.body);
        let first = body.first_non_phi(exit);
        let pad = (body[first].op == Op::LandingPad).then_some(first);
        let copies: Vec<ValueId> =
            body.phis(exit).chain(pad).map(|value| self.copy(value)).collect();
        for &copy in &copies {
            let data = &mut self.editor[copy];
            if data.is_phi() {
                (data.targets, data.operands) =
                    data.incoming().filter(|entry| flow.loops.contains(id, entry.0)).unzip();
            }
        }
        let ahead = std::iter::successors(Some(exit), |&block| match body.successors(block) {
            [next] => Some(*next),
            _ => None,
        });
        let kind = match ahead.take(4).last().map(|last| &body[body.terminator(last)].op) {
            _ if body[first].op.is_pad() => ExitKind::Unwind,
            Some(Op::Unreachable) => ExitKind::Unreachable,
            _ => ExitKind::Normal,
        };
        let end = ValueData::new(Op::Exit(number, kind), Type::Void, &copies);
        self.editor.insert(Position::End(self.blocks[exit]), end, Origin::fresh("exit"));
        copies
    }

    /// Puts the nest's ids into a copy.
    fn translate(&mut self, copy: ValueId, id: LoopId, preheader: BlockId) {
        let flow = self.flow;
        let mut start = None;
        if self.editor[copy].is_phi() && flow.loops[id].entering.is_none() {
            start = self.merge_entries(copy, id);
        }
        for position in 0..self.editor[copy].operands.len() {
            self.editor[copy].operands[position] = self.input(self.editor[copy].operands[position]);
        }
        let data = &mut self.editor[copy];
        let is_phi = data.is_phi();
        for target in &mut data.targets {
            *target = if is_phi && !flow.loops.contains(id, *target) {
                preheader
            } else {
                self.blocks[*target]
            };
        }
        start.into_iter().for_each(|start| data.add_incoming(preheader, start));
    }

    /// Where the loop could not be given a preheader, what a phi starts with is an input.
    fn merge_entries(&mut self, phi: ValueId, id: LoopId) -> Option<ValueId> {
        let loops = &self.flow.loops;
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.editor[phi].incoming().partition(|entry| loops.contains(id, entry.0));
        (self.editor[phi].targets, self.editor[phi].operands) = inside.into_iter().unzip();
        let first = outside.first()?.1;
        if outside.iter().all(|entry| entry.1 == first) {
            return Some(self.input(first));
        }
        let start = ValueData::new(Op::Parameter, self.editor[phi].ty.clone(), &[]);
        let origin = self.editor.derived(phi, "start");
        Some(self.editor.add_parameter(start, origin))
    }
}

fn frozen(flow: &Flow, id: LoopId, exits: &[BlockId]) -> Option<&'static str> {
    let body = &*flow.body;
    let is_funclet = |op: &Op| matches!(op, Op::FuncletPad | Op::CatchSwitch | Op::FuncletReturn);
    for &block in flow.loops.blocks(id) {
        let (first, last) = (&body[body.first_non_phi(block)].op, &body[body.terminator(block)].op);
        if body[block].address_taken || matches!(last, Op::IndirectBranch | Op::CallBranch(_)) {
            return Some("the nest has an indirectbr, a callbr or a block whose address is taken");
        }
        if is_funclet(first) || is_funclet(last) {
            return Some("the nest has funclets");
        }
    }
    let unusual = |&exit: &BlockId| {
        is_funclet(&body[body.first_non_phi(exit)].op)
            || body[body.first_non_phi(exit)].ty == Type::Token
                && body[body.first_non_phi(exit)].op.is_pad()
    };
    if exits.iter().any(unusual) {
        return Some("the nest unwinds to a pad that cannot be copied");
    }
    let simplified = flow.loops.subtree(id).all(|inner| is_simplified(flow, inner));
    (!simplified)
        .then_some("an edge of the nest cannot be split, so it cannot be put in loop-simplify form")
}
