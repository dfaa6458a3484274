//! Leads an edge past a branch whose outcome that edge decides.
//!
//! Front ends merge paths only to tell them apart again: `a && b` is a phi of `false` and `b`, a
//! jump out of a scope is a switch on a phi of constants, and an `Option` is a phi of its tag.
//! The edges that go the same way get a copy of the small block in between.

use chrec_ir::{
    Adjacency, BlockId, CastOp, Cloner, DominatorTree, Editor, Flags, Int, Intrinsic, Op, Position,
    Predicate, Table, ValueId,
};

use crate::utilities::implied;
use crate::utilities::{BlockOrder, Predecessors, SsaBuilder, predecessors, target_for};

/// How many instructions a block may have besides its phis and its lifetime markers.
const MAX_COPIED: usize = 6;
const MAX_LENGTH: usize = 32;
/// How many edges may lead to it, or to the block that they are led to.
const MAX_EDGES: usize = 128;

/// Says whether it moved any edge. No block may be unreachable.
pub(super) fn thread_edges(editor: &mut Editor, walk: &BlockOrder) -> bool {
    let predecessors = predecessors(editor, &walk.order);
    // The blocks whose edges have changed wait for the next round.
    let mut disturbed = Table::filled(editor.block_count(), false);
    // Each copied value, with the block and the value of one copy.
    let mut copies = Vec::new();
    let (mut cloner, mut any) = (Cloner::within_editor(), false);
    for &block in &walk.order {
        if disturbed[block]
            || walk.is_cycle_head[block]
            || !is_candidate(editor, &predecessors, block)
        {
            continue;
        }
        let mut decided: Vec<(BlockId, BlockId)> = (predecessors[block].iter())
            .filter_map(|&from| Some((destination(editor, &predecessors, from, block)?, from)))
            .filter(|&(to, _)| predecessors[to].len() <= MAX_EDGES)
            .collect();
        decided.sort_by_key(|&(to, _)| to);
        for edges in decided.chunk_by(|one, next| one.0 == next.0) {
            copy_for(editor, &mut cloner, walk, block, edges, &mut copies);
            editor.successors(block).iter().for_each(|&next| disturbed[next] = true);
            any = true;
        }
    }
    if any {
        editor.prune();
        repair_uses(editor, &copies);
    }
    any
}

fn is_candidate(editor: &Editor, predecessors: &Predecessors, block: BlockId) -> bool {
    let terminator = editor.terminator(block);
    if !matches!(editor.op(terminator), Op::Branch | Op::Switch)
        || !(2..=MAX_EDGES).contains(&predecessors[block].len())
    {
        return false;
    }
    let mut cost = 0;
    editor.instructions(block).enumerate().all(|(position, value)| {
        use Intrinsic::*;
        let is_free = editor.get(value).is_phi()
            || value == terminator
            || matches!(editor.op(value).intrinsic(), Some(LifetimeStart | LifetimeEnd | Assume));
        cost += usize::from(!is_free);
        position < MAX_LENGTH && cost <= MAX_COPIED && (is_free || editor.get(value).is_cheap())
    })
}

/// Where `block` goes on to when it is entered from `from`, if that is certain.
fn destination(
    editor: &Editor,
    predecessors: &Predecessors,
    from: BlockId,
    block: BlockId,
) -> Option<BlockId> {
    let (last, terminator) = (editor.get(editor.terminator(from)), editor.terminator(block));
    let (decider, taken) = match (last.op, &predecessors[from][..]) {
        (Op::Jump, &[before]) => (editor.get(editor.terminator(before)), from),
        (Op::Jump | Op::Branch | Op::Switch, _) => (last, block),
        _ => return None,
    };
    let known = match (decider.op, decider.targets) {
        (Op::Branch, &[first, second]) if first != second && decider.targets.contains(&taken) => {
            Some((editor.resolve(decider.operands[0]), Int::from_bool(first == taken)))
        }
        (Op::Switch, targets) if targets[0] != taken && targets.len() <= MAX_EDGES => {
            let mut cases = decider.incoming().filter(|&(target, _)| target == taken);
            let only = cases.next().filter(|_| cases.next().is_none());
            only.and_then(|(_, case)| {
                Some((editor.resolve(decider.operands[0]), editor.as_int(case)?))
            })
        }
        _ => None,
    };
    let tested = Edge { editor, from, block, known }.evaluate(editor.operand(terminator, 0), 4)?;
    Some(target_for(editor, terminator, tested))
}

struct Edge<'a> {
    editor: &'a Editor,
    from: BlockId,
    block: BlockId,
    /// What was tested on the way here, and its value.
    known: Option<(ValueId, Int)>,
}

impl Edge<'_> {
    /// What a phi of the block takes on this edge; any other value itself.
    fn translate(&self, value: ValueId) -> ValueId {
        let data = self.editor.get(value);
        let is_own_phi = data.is_phi() && data.block == Some(self.block);
        let taken = if is_own_phi { data.incoming_from(self.from) } else { None };
        self.editor.resolve(taken.unwrap_or(value))
    }

    /// The number that the last test has shown `value` to be.
    fn known_value(&self, value: ValueId) -> Option<Int> {
        let (tested, outcome) = self.known?;
        match self.editor.op(tested) {
            _ if tested == value => Some(outcome),
            Op::Compare(predicate)
                if predicate.is_equality() && (predicate == Predicate::Eq) == outcome.is_one() =>
            {
                self.editor
                    .as_int(self.editor.operand(tested, 1))
                    .filter(|_| self.editor.operand(tested, 0) == value)
            }
            _ => None,
        }
    }

    /// The outcome of a comparison in the block, if on this edge it has the last test's operands.
    fn repeats_known_test(&self, value: ValueId) -> Option<bool> {
        let (editor, (tested, outcome)) = (self.editor, self.known?);
        let (Op::Compare(known), Op::Compare(asked)) = (editor.op(tested), editor.op(value)) else {
            return None;
        };
        let is_same = |position| {
            self.translate(editor.operand(value, position)) == editor.operand(tested, position)
        };
        implied(if outcome.is_one() { known } else { known.inverse() }, asked)
            .filter(|_| is_same(0) && is_same(1))
    }

    fn evaluate(&self, value: ValueId, depth: u32) -> Option<Int> {
        let (editor, value) = (self.editor, self.translate(value));
        let data = editor.get(value);
        if let Some(known) = self.known_value(value) {
            return Some(known);
        }
        if data.block != Some(self.block) {
            return editor.as_int(value);
        }
        if let Some(truth) = self.repeats_known_test(value) {
            return Some(Int::from_bool(truth));
        }
        let operand = |at| self.evaluate(editor.operand(value, at), depth.checked_sub(1)?);
        match data.op {
            Op::Binary(op) => operand(0)?.binary(op, Flags::empty(), operand(1)?).ok(),
            Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                let width = data.ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
                Some(operand(0)?.resize(width, op == CastOp::SExt))
            }
            Op::Compare(predicate)
                if predicate.is_equality() && editor.op(editor.operand(value, 1)) == Op::Null =>
            {
                let pointer = self.translate(editor.operand(value, 0));
                let is_null = editor.op(pointer) == Op::Null;
                (editor.ty(pointer).is_pointer() && (is_null || editor.is_non_null(pointer)))
                    .then_some(Int::from_bool(is_null == (predicate == Predicate::Eq)))
            }
            // An order, as in a clamp, is tested on data and is better off as a `select`.
            Op::Compare(predicate) if predicate.is_equality() => {
                Some(Int::from_bool(operand(0)?.compare(predicate, operand(1)?)))
            }
            Op::ExtractValue => {
                let mut whole = self.translate(editor.operand(value, 0));
                for _ in 0..depth {
                    match editor.get(whole) {
                        inserted
                            if inserted.op != Op::InsertValue
                                || inserted.path().len() != 1
                                || data.path().len() != 1 =>
                        {
                            break;
                        }
                        inserted if inserted.path() == data.path() => {
                            return editor.as_int(inserted.operands[1]);
                        }
                        inserted => whole = editor.resolve(inserted.operands[0]),
                    }
                }
                None
            }
            Op::Select => operand(if operand(0)?.is_one() { 1 } else { 2 }),
            _ => None,
        }
    }
}

/// Gives `edges`, each a destination and a source, a copy of `block` that jumps straight there.
fn copy_for(
    editor: &mut Editor,
    cloner: &mut Cloner<'_>,
    walk: &BlockOrder,
    block: BlockId,
    edges: &[(BlockId, BlockId)],
    copies: &mut Vec<(ValueId, (BlockId, ValueId))>,
) {
    let (to, copying) = (edges[0].0, editor.begin_copying("thread"));
    let origin = editor.block_origin(block).owned().copied(copying);
    let copy = editor.add_block_before(block, origin);
    let hints = walk.hints_towards(editor.get(editor.terminator(block)), to);
    cloner.clear();
    for value in editor.instructions(block).collect::<Vec<_>>() {
        let origin = editor.origin(value).owned().copied(copying);
        // A phi's operands are read before the block, so they are not the copies.
        let new = if editor.op(value) == Op::Phi {
            let moved: Vec<_> = editor
                .get(value)
                .incoming()
                .filter(|&(from, _)| edges.contains(&(to, from)))
                .collect();
            let ty = editor.ty(value).clone();
            let phi = editor.at(Position::End(copy)).with_origin(origin).phi(ty, moved);
            editor.set_flags(phi, editor.get(value).flags);
            cloner.map_value(value, phi);
            phi
        } else {
            cloner.copy(editor, value, Position::End(copy), origin)
        };
        copies.push((value, (copy, new)));
    }
    cloner.remap(editor);
    editor.set_loop_hints(editor.terminator(copy), hints);
    editor.set_jump(copy, to);

    for &(_, from) in edges {
        editor.redirect(from, block, copy);
    }
    for phi in editor.phis(to) {
        let value = editor.get(phi).incoming_from(block).expect("a phi has a value for each edge");
        editor.add_incoming(phi, copy, value);
    }
}

/// Makes each use of a copied value take whichever copy reaches it.
fn repair_uses(editor: &mut Editor, copies: &[(ValueId, (BlockId, ValueId))]) {
    let copies = Adjacency::new(editor.value_count(), copies.iter().copied());
    let mut uses = Vec::new();
    for block in editor.blocks() {
        for user in editor.instructions(block) {
            for position in 0..editor.get(user).operands.len() {
                let used = editor.operand(user, position);
                let place = if editor.get(user).is_phi() {
                    editor.get(user).targets[position]
                } else {
                    block
                };
                if !copies[used].is_empty() && editor.block_of(used) != Some(place) {
                    uses.push((used, user, position, place));
                }
            }
        }
    }
    if uses.is_empty() {
        return;
    }
    let cfg = editor.cfg();
    let dominators = DominatorTree::of(&cfg);
    let mut ssa = SsaBuilder::new(&cfg, &dominators);
    uses.sort_by_key(|entry| std::cmp::Reverse(entry.0));
    for uses in uses.chunk_by(|one, next| one.0 == next.0) {
        let used = uses[0].0;
        let all =
            copies[used].iter().copied().chain(editor.block_of(used).map(|home| (home, used)));
        let has_copy = |place: &BlockId| copies[used].iter().any(|copy| copy.0 == *place);
        let places = uses.iter().map(|entry| entry.3).filter(|place| !has_copy(place));
        ssa.define(editor.ty(used).clone(), editor.derived(used, "merged"), all, places);
        for &(_, user, position, place) in uses {
            let reaching = if editor.op(user) == Op::Phi {
                ssa.on_exit(editor, place)
            } else {
                ssa.on_entry(editor, place)
            };
            editor.set_operand(user, position, reaching);
        }
    }
}
