//! Copies one outermost loop out of its function.

use std::sync::Arc;

use chrec_analysis::{Aliasing, Code, Flow, LoopId};
use chrec_ir::{
    Attributes, BlockId, Cloner, Editor, ExitKind, Header, Id, Instruction, Op, Origin, Payload,
    Position, SymbolId, Type, ValueId,
};
use salsa::Database;

use super::{Nest, Surroundings};
use crate::passes::loop_simplify::is_simplified;

/// Cuts the nests of one function, one after another.
pub(super) struct Cutter<'a> {
    pub(super) flow: &'a Flow,
    pub(super) surroundings: &'a Surroundings,
    /// Asked only if a nest takes a pointer.
    pub(super) aliasing: &'a dyn Fn() -> &'a Aliasing,
    header: Arc<Header>,
    /// The nest being built, and what stands in it for the function's values.
    pub(super) editor: Editor,
    pub(super) cloner: Cloner<'a>,
    /// The function's block from whose end on the nest runs.
    pub(super) above: BlockId,
    /// How many more instructions the prelude may take.
    pub(super) room: u32,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(
        flow: &'a Flow,
        surroundings: &'a Surroundings,
        aliasing: &'a dyn Fn() -> &'a Aliasing,
    ) -> Self {
        let function = flow.body.header();
        let header = Arc::new(Header {
            attributes: function.attributes.clone(),
            result_attributes: Attributes::NONE,
            is_variadic: function.is_variadic,
            is_nest: true,
            ..Header::new(Type::Void, Arc::clone(&function.target))
        });
        let (editor, cloner) = (Editor::empty(Arc::clone(&header)), Cloner::of_other(&flow.body));
        Cutter {
            flow,
            surroundings,
            aliasing,
            header,
            editor,
            cloner,
            above: flow.body.entry(),
            room: 0,
        }
    }

    pub(super) fn cut<'db>(&mut self, db: &'db dyn Database, id: LoopId) -> Nest<'db> {
        let (flow, body) = (self.flow, &*self.flow.body);
        let header = flow.loops[id].header;
        let size = flow.instructions_of(id).count();
        self.editor.reserve(size + size / 2 + 32, flow.loops.blocks(id).len() + 8);
        self.room = super::prelude::MAX_INSTRUCTIONS;
        self.above = flow.dominators.parent(header).unwrap_or(header);

        let prelude = self.editor.add_block(Origin::fresh("prelude"));
        let outer_preheader = flow.preheader(id);
        let preheader = self
            .editor
            .add_block(outer_preheader.map_or(Origin::derived(header, "preheader"), Origin::kept));
        let exits = flow.loops.exit_blocks(id);
        self.copy_loop(id, &exits, preheader);

        let jump_origin = outer_preheader
            .map_or(Origin::fresh("jump"), |block| Origin::kept(body.terminator(block)));
        self.editor
            .at(Position::End(preheader))
            .with_origin(jump_origin)
            .jump(self.cloner.block(header));
        self.add_surroundings();
        self.cloner.remap(&mut self.editor);
        self.editor.at(Position::End(prelude)).role("jump").jump(preheader);

        let symbols =
            self.cloner.symbols.order.iter().map(|&number| SymbolId::at(number as usize)).collect();
        let scopes = self.cloner.scopes.order.clone();
        self.cloner.clear();
        let (nest, origins) =
            std::mem::replace(&mut self.editor, Editor::empty(Arc::clone(&self.header))).finish();
        let frozen = frozen(flow, id, &exits);
        Nest {
            code: Code::new(db, Arc::new(nest)),
            history: origins.into(),
            outermost: id,
            frozen,
            exits,
            symbols,
            scopes,
        }
    }

    /// Copies the loop's blocks and the starts of its exit blocks, and finds the inputs of those.
    fn copy_loop(&mut self, id: LoopId, exits: &[BlockId], preheader: BlockId) {
        let (flow, body) = (self.flow, &*self.flow.body);
        let mut inside = flow.loops.blocks(id).to_vec();
        inside.sort_unstable();
        for &block in inside.iter().chain(exits) {
            let new = self.editor.add_block(Origin::kept(block));
            self.cloner.map_block(block, new);
        }
        let mut copies = Vec::new();
        for value in inside.iter().flat_map(|&block| body.instructions(block)) {
            copies.push(self.copy(value));
        }
        for (number, &exit) in exits.iter().enumerate() {
            copies.extend(self.stub(id, exit, number as u32));
        }
        // The edges into the loop become the one from the preheader. They are kept from the cloner,
        // since in an irreducible cycle a way in may be an exit block too.
        let mut entries = Vec::new();
        for copy in copies {
            if self.editor.block_of(copy) == Some(self.cloner.block(flow.loops[id].header))
                && self.editor.op(copy) == Op::Phi
            {
                entries.extend(self.take_entries(copy, id).map(|entry| (copy, entry)));
            }
            for position in 0..self.editor.get(copy).operands.len() {
                self.input(self.editor.get(copy).operands[position]);
            }
        }
        self.cloner.remap(&mut self.editor);
        for (phi, (position, start)) in entries {
            let mut incoming: Vec<_> = self.editor.get(phi).incoming().collect();
            incoming.insert(position, (preheader, start));
            self.editor.set_incoming(phi, incoming);
        }
    }

    /// Copies an instruction as it is, with the function's ids in it.
    fn copy(&mut self, value: ValueId) -> ValueId {
        let block = self
            .cloner
            .block(self.flow.body.block_of(value).expect("only instructions are copied"));
        let copy =
            self.cloner.copy(&mut self.editor, value, Position::End(block), Origin::kept(value));
        // Once a loop is copied or deleted, an access after it would no longer belong to the
        // declaration that ran last.
        if self.flow.body.get(value).scopes().is_some() && !self.flow.body.op(value).is_marker() {
            self.editor.set_scopes(copy, (self.aliasing)().confined_scopes(value));
        }
        copy
    }

    /// Fills the stub for an exit block, and gives the copies in it.
    fn stub(&mut self, id: LoopId, exit: BlockId, number: u32) -> Vec<ValueId> {
        let (flow, body) = (self.flow, &*self.flow.body);
        let first = body.first_non_phi(exit);
        let mut copies = Vec::new();
        for value in body.phis(exit).chain(body.op(first).is_landing_pad().then_some(first)) {
            let copy = self.copy(value);
            // To the loop, a value of an exit block that dominates it is an input like any other.
            self.cloner.unmap_value(value);
            if body.op(value) == Op::Phi {
                self.editor.set_incoming(
                    copy,
                    body.get(value).incoming().filter(|entry| flow.loops.contains(id, entry.0)),
                );
            }
            copies.push(copy);
        }
        let ahead = std::iter::successors(Some(exit), |&block| match body.successors(block) {
            [next] => Some(*next),
            _ => None,
        });
        let kind = match ahead.take(4).last().map(|last| body.op(body.terminator(last))) {
            _ if body.op(first).is_pad() => ExitKind::Unwind,
            Some(Op::Unreachable) => ExitKind::Unreachable,
            _ => ExitKind::Normal,
        };
        let end = Instruction::new(Op::Exit(kind), Type::Void, &copies)
            .with_payload(Payload::Exit(number));
        self.editor.insert(Position::End(self.cloner.block(exit)), end, Origin::fresh("exit"));
        copies
    }

    /// Takes the entries from outside the loop out of a header phi. Gives the position of the first,
    /// and the nest's value for them all. If they differ, for want of a preheader, that is an input.
    fn take_entries(&mut self, phi: ValueId, id: LoopId) -> Option<(usize, ValueId)> {
        let is_inside = |entry: &(BlockId, ValueId)| self.flow.loops.contains(id, entry.0);
        let position = self.editor.get(phi).incoming().position(|entry| !is_inside(&entry))?;
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.editor.get(phi).incoming().partition(is_inside);
        self.editor.set_incoming(phi, inside);
        if outside.iter().all(|entry| entry.1 == outside[0].1) {
            return Some((position, self.input(outside[0].1)));
        }
        let start = Instruction::new(Op::Parameter, self.editor.ty(phi).clone(), &[]);
        Some((position, self.editor.add_parameter(start, self.editor.derived(phi, "start"))))
    }
}

fn frozen(flow: &Flow, id: LoopId, exits: &[BlockId]) -> Option<&'static str> {
    let body = &*flow.body;
    for &block in flow.loops.blocks(id) {
        let (first, last) = (body.op(body.first_non_phi(block)), body.op(body.terminator(block)));
        if body.is_address_taken(block) || matches!(last, Op::IndirectBranch | Op::CallBranch) {
            return Some("the nest has an indirectbr, a callbr or a block whose address is taken");
        }
        if first.is_funclet() || last.is_funclet() {
            return Some("the nest has funclets");
        }
    }
    let unusual = |&exit: &BlockId| {
        let first = body.get(body.first_non_phi(exit));
        first.op.is_funclet() || *first.ty == Type::Token && first.op.is_pad()
    };
    if exits.iter().any(unusual) {
        return Some("the nest unwinds to a pad that cannot be copied");
    }
    let simplified = flow.loops.subtree(id).all(|inner| is_simplified(flow, inner));
    (!simplified)
        .then_some("an edge of the nest cannot be split, so it cannot be put in loop-simplify form")
}
