//! Leads an edge past a branch whose outcome that edge decides.
//!
//! Front ends merge paths only to tell them apart again: `a && b` is a phi of `false` and `b`, a
//! jump out of a scope is a switch on a phi of constants, and an `Option` is a phi of its tag.
//! The edges that go the same way get a copy of the small block in between.

use chrec_ir::{
    Adjacency, BlockId, CastOp, Cfg, DominatorTree, Editor, Flags, Int, Intrinsic, Op, Position,
    Predicate, Table, ValueData, ValueId,
};

use crate::cleanup::{Predecessors, Walk, is_cheap, is_non_null, predecessors, target_for};
use crate::ssa::Ssa;

/// How many instructions a block may have besides its phis and its lifetime markers.
const MAX_COPIED: usize = 6;
const MAX_LENGTH: usize = 32;
/// How many edges may lead to it, or to the block that they are led to.
const MAX_EDGES: usize = 128;

/// Says whether it moved any edge. No block may be unreachable.
pub(super) fn thread_edges(editor: &mut Editor, walk: &Walk) -> bool {
    let predecessors = predecessors(editor, &walk.order);
    // The blocks whose edges have changed wait for the next round.
    let mut disturbed = Table::filled(editor.block_count(), false);
    // Each copied value, with the block and the value of one copy.
    let mut copies = Vec::new();
    let mut any = false;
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
            copy_for(editor, walk, block, edges, &mut copies);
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
    if !matches!(editor[terminator].op, Op::Branch | Op::Switch)
        || !(2..=MAX_EDGES).contains(&predecessors[block].len())
    {
        return false;
    }
    let mut cost = 0;
    editor.instructions(block).enumerate().all(|(position, value)| {
        use Intrinsic::*;
        let is_free = editor[value].is_phi()
            || value == terminator
            || matches!(editor[value].op.intrinsic(), Some(LifetimeStart | LifetimeEnd | Assume));
        cost += usize::from(!is_free);
        position < MAX_LENGTH && cost <= MAX_COPIED && (is_free || is_cheap(&editor[value]))
    })
}

/// Where `block` goes on to when it is entered from `from`, if that is certain.
fn destination(
    editor: &Editor,
    predecessors: &Predecessors,
    from: BlockId,
    block: BlockId,
) -> Option<BlockId> {
    let (last, terminator) = (&editor[editor.terminator(from)], editor.terminator(block));
    let (decider, taken) = match (&last.op, &predecessors[from][..]) {
        (Op::Jump, &[before]) => (&editor[editor.terminator(before)], from),
        (Op::Jump | Op::Branch | Op::Switch, _) => (last, block),
        _ => return None,
    };
    let known = match (&decider.op, &decider.targets[..]) {
        (Op::Branch, &[first, second]) if first != second && decider.targets.contains(&taken) => {
            Some((editor.resolve(decider.operands[0]), first == taken))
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
    /// A condition that led here, and its value.
    known: Option<(ValueId, bool)>,
}

impl Edge<'_> {
    /// What a phi of the block takes on this edge; any other value itself.
    fn translate(&self, value: ValueId) -> ValueId {
        let data = &self.editor[value];
        let is_own_phi = data.is_phi() && data.block == Some(self.block);
        let taken = if is_own_phi { data.incoming_from(self.from) } else { None };
        self.editor.resolve(taken.unwrap_or(value))
    }

    fn evaluate(&self, value: ValueId, depth: u32) -> Option<Int> {
        let (editor, value) = (self.editor, self.translate(value));
        let data = &editor[value];
        if let Some((_, truth)) = self.known.filter(|known| known.0 == value) {
            return Some(Int::from_bool(truth));
        }
        if data.block != Some(self.block) {
            return editor.as_int(value);
        }
        let operand = |at| self.evaluate(editor.operand(value, at), depth.checked_sub(1)?);
        match data.op {
            Op::Binary(op) => operand(0)?.binary(op, Flags::empty(), operand(1)?).ok(),
            Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                let width = data.ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
                Some(operand(0)?.resize(width, op == CastOp::SExt))
            }
            Op::Compare(predicate)
                if predicate.is_equality() && editor[editor.operand(value, 1)].op == Op::Null =>
            {
                let pointer = self.translate(editor.operand(value, 0));
                let is_null = editor[pointer].op == Op::Null;
                (editor[pointer].ty.is_pointer() && (is_null || is_non_null(editor, pointer)))
                    .then_some(Int::from_bool(is_null == (predicate == Predicate::Eq)))
            }
            // An order, as in a clamp, is tested on data and is better off as a `select`.
            Op::Compare(predicate) if predicate.is_equality() => {
                Some(Int::from_bool(operand(0)?.compare(predicate, operand(1)?)))
            }
            Op::Select => operand(if operand(0)?.is_one() { 1 } else { 2 }),
            _ => None,
        }
    }
}

/// Gives `edges`, each a destination and a source, a copy of `block` that jumps straight there.
fn copy_for(
    editor: &mut Editor,
    walk: &Walk,
    block: BlockId,
    edges: &[(BlockId, BlockId)],
    copies: &mut Vec<(ValueId, (BlockId, ValueId))>,
) {
    let (to, copying) = (edges[0].0, editor.begin_copying("thread"));
    let origin = editor.block_origin(block).owned().copied(copying);
    let copy = editor.add_block_before(block, origin);
    let first = copies.len();
    for value in editor.instructions(block).collect::<Vec<_>>() {
        editor.resolve_operands(value);
        let mut data = editor[value].clone();
        if data.is_phi() {
            let moved = editor[value].incoming().filter(|&(from, _)| edges.contains(&(to, from)));
            (data.targets, data.operands) = moved.unzip();
        } else if data.op.is_terminator() {
            let hints = walk.hints_towards(&data, to);
            data = ValueData::jump(to);
            data.edit_notes(|notes| notes.loop_hints = hints);
        } else {
            for operand in &mut data.operands {
                let copied = copies[first..].iter().find(|entry| entry.0 == *operand);
                *operand = copied.map_or(*operand, |entry| entry.1.1);
            }
        }
        let origin = editor.origin(value).owned().copied(copying);
        copies.push((value, (copy, editor.insert(Position::End(copy), data, origin))));
    }
    edges.iter().for_each(|&(_, from)| editor.terminator_mut(from).retarget(block, copy));
    for phi in editor.phis(to) {
        let value = editor[phi].incoming_from(block).expect("a phi has a value for each edge");
        editor[phi].add_incoming(copy, value);
    }
}

/// Makes each use of a copied value take whichever copy reaches it.
fn repair_uses(editor: &mut Editor, copies: &[(ValueId, (BlockId, ValueId))]) {
    let copies = Adjacency::new(editor.value_count(), copies.iter().copied());
    let mut uses = Vec::new();
    for block in editor.blocks() {
        for user in editor.instructions(block) {
            for position in 0..editor[user].operands.len() {
                let used = editor.operand(user, position);
                let place =
                    if editor[user].is_phi() { editor[user].targets[position] } else { block };
                if !copies[used].is_empty() && editor[used].block != Some(place) {
                    uses.push((used, user, position, place));
                }
            }
        }
    }
    if uses.is_empty() {
        return;
    }
    let edges =
        editor.blocks().flat_map(|from| editor.successors(from).iter().map(move |&to| (from, to)));
    let cfg = Cfg::from_edges(editor.block_count(), edges);
    let dominators = DominatorTree::of(&cfg);
    let mut ssa = Ssa::new(&cfg, &dominators);
    uses.sort_by_key(|entry| std::cmp::Reverse(entry.0));
    for uses in uses.chunk_by(|one, next| one.0 == next.0) {
        let used = uses[0].0;
        let all = copies[used].iter().copied().chain(editor[used].block.map(|home| (home, used)));
        let has_copy = |place: &BlockId| copies[used].iter().any(|copy| copy.0 == *place);
        let places = uses.iter().map(|entry| entry.3).filter(|place| !has_copy(place));
        ssa.define(editor[used].ty.clone(), editor.derived(used, "merged"), all, places);
        for &(_, user, position, place) in uses {
            editor[user].operands[position] = match editor[user].is_phi() {
                true => ssa.on_exit(editor, place),
                false => ssa.on_entry(editor, place),
            };
        }
    }
}
