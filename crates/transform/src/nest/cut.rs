//! Copies one outermost loop out of its function.

use std::sync::Arc;

use chrec_analysis::{Aliasing, Code, Flow, LoopId};
use chrec_ir::{
    Attributes, BlockId, Body, Cloner, Editor, ExitKind, Header, Id, Instruction, Op, Origin,
    Payload, Position, SymbolId, Type, ValueId,
};
use salsa::Database;

use super::{Nest, Surroundings, handed_on};
use crate::passes::loop_simplify::is_simplified;

/// How many blocks from an exit on are searched for an `unreachable`.
const MAX_BLOCKS_TO_UNREACHABLE: usize = 4;

/// What a header phi takes from outside its loop.
struct Start {
    phi: ValueId,
    /// Where among the phi's entries that one stood.
    position: usize,
    /// The nest's value.
    value: ValueId,
}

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
            has_rigid_frame: surroundings.has_rigid_frame,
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
        let header = self.cloner.block(flow.loops[id].header);
        let mut starts = Vec::new();
        for copy in copies {
            if self.editor.op(copy) == Op::Phi && self.editor.block_of(copy) == Some(header) {
                starts.extend(self.take_start(copy, id));
            }
            for position in 0..self.editor.get(copy).operands.len() {
                self.input(self.editor.get(copy).operands[position]);
            }
        }
        self.cloner.remap(&mut self.editor);
        for Start { phi, position, value } in starts {
            let mut incoming: Vec<_> = self.editor.get(phi).incoming().collect();
            incoming.insert(position, (preheader, value));
            self.editor.set_incoming(phi, incoming);
        }
    }

    /// Copies an instruction as it is, with the function's ids in it.
    fn copy(&mut self, value: ValueId) -> ValueId {
        let block = self.flow.body.block_of(value).expect("only instructions are copied");
        let end = Position::End(self.cloner.block(block));
        let copy = self.cloner.copy(&mut self.editor, value, end, Origin::kept(value));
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
        let mut copies = Vec::new();
        for value in handed_on(body, exit) {
            let copy = self.copy(value);
            // To the loop, a value of an exit block that dominates it is an input like any other.
            self.cloner.unmap_value(value);
            if body.op(value) == Op::Phi {
                let incoming = body.get(value).incoming();
                self.editor.set_incoming(
                    copy,
                    incoming.filter(|&(from, _)| flow.loops.contains(id, from)),
                );
            }
            copies.push(copy);
        }
        let end = Instruction::new(Op::Exit(exit_kind(body, exit)), Type::Void, &copies)
            .with_payload(Payload::Exit(number));
        self.editor.insert(Position::End(self.cloner.block(exit)), end, Origin::fresh("exit"));
        copies
    }

    /// Takes the entries from outside the loop out of a header phi, and finds one value for them all.
    /// If they differ, for want of a preheader, that is a parameter.
    fn take_start(&mut self, phi: ValueId, id: LoopId) -> Option<Start> {
        let is_inside = |&(from, _): &(BlockId, ValueId)| self.flow.loops.contains(id, from);
        let position = self.editor.get(phi).incoming().position(|entry| !is_inside(&entry))?;
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.editor.get(phi).incoming().partition(is_inside);
        self.editor.set_incoming(phi, inside);
        let (_, first) = outside[0];
        let value = if outside.iter().all(|&(_, value)| value == first) {
            self.input(first)
        } else {
            let parameter = Instruction::new(Op::Parameter, self.editor.ty(phi).clone(), &[]);
            self.editor.add_parameter(parameter, self.editor.derived(phi, "start"))
        };
        Some(Start { phi, position, value })
    }
}

fn exit_kind(function: &Body, exit: BlockId) -> ExitKind {
    if function.op(function.first_non_phi(exit)).is_pad() {
        return ExitKind::Unwind;
    }
    let mut block = exit;
    for _ in 0..MAX_BLOCKS_TO_UNREACHABLE {
        if function.op(function.terminator(block)) == Op::Unreachable {
            return ExitKind::Unreachable;
        }
        let &[next] = function.successors(block) else { break };
        block = next;
    }
    ExitKind::Normal
}

/// Why no pass may change the nest, if none may.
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
    let is_unique_pad = |&exit: &BlockId| {
        let first = body.get(body.first_non_phi(exit));
        first.op.is_funclet() || (first.op.is_pad() && *first.ty == Type::Token)
    };
    if exits.iter().any(is_unique_pad) {
        return Some("the nest unwinds to a pad that cannot be copied");
    }
    if !flow.loops.subtree(id).all(|inner| is_simplified(flow, inner)) {
        return Some(
            "an edge of the nest cannot be split, so it cannot be put in loop-simplify form",
        );
    }
    None
}
