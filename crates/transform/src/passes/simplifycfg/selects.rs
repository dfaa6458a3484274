//! Turns a branch round a few cheap instructions into `select`s.
//!
//! ```text
//!      top             top
//!     /   \           /   \
//!   arm   arm       arm    |
//!     \   /           \   /
//!      join            join
//! ```

use chrec_ir::{BlockId, Editor, Flags, Op, ValueId};

use crate::utilities::{BlockOrder, Predecessors, predecessors};

/// How many `select`s may stand in for one branch.
const MAX_SELECTS: usize = 2;
/// How many edges a join may have, so that searching its phis stays cheap.
const MAX_EDGES: usize = 64;
/// A branch whose weights differ by this factor is predicted well, and stays.
const PREDICTABLE: u32 = 100;

struct Diamond {
    join: BlockId,
    /// The block from which the join is entered when the condition is true, and when false.
    sides: [BlockId; 2],
    speculated: Vec<ValueId>,
    /// Each phi of the join, with what it takes from each side.
    choices: Vec<(ValueId, [ValueId; 2])>,
}

/// Up to `budget` instructions may come to run on both paths. Says whether it removed any branch.
pub(super) fn form_selects(editor: &mut Editor, walk: &BlockOrder, budget: usize) -> bool {
    let predecessors = predecessors(editor, &walk.order);
    let mut any = false;
    for &top in walk.order.iter().rev() {
        if let Some(diamond) = find(editor, &predecessors, top, budget)
            && !walk.is_cycle_head[diamond.join]
        {
            flatten(editor, top, diamond);
            any = true;
        }
    }
    if any {
        editor.prune();
    }
    any
}

fn find(
    editor: &Editor,
    predecessors: &Predecessors,
    top: BlockId,
    budget: usize,
) -> Option<Diamond> {
    let branch = editor.get(editor.terminator(top));
    let (Op::Branch, &[first, second]) = (branch.op, branch.targets) else { return None };
    if let &[one, other] = branch.weights()
        && one.max(other) / PREDICTABLE >= one.min(other)
    {
        return None;
    }
    let after = |arm: BlockId| {
        let end = editor.get(editor.terminator(arm));
        let is_arm =
            end.op == Op::Jump && predecessors[arm].len() == 1 && !editor.is_address_taken(arm);
        is_arm.then(|| end.targets[0])
    };
    let (join, sides) = match (after(first), after(second)) {
        (Some(join), Some(other)) if join == other => (join, [first, second]),
        (Some(join), _) if join == second => (join, [first, top]),
        (_, Some(join)) if join == first => (join, [top, second]),
        _ => return None,
    };
    let arms = sides.into_iter().filter(|&side| side != top);
    let inside = arms.flat_map(|arm| editor.instructions(arm));
    let speculated: Vec<ValueId> =
        inside.filter(|&value| editor.op(value) != Op::Jump).take(budget + 1).collect();
    if speculated.len() > budget || !speculated.iter().all(|&value| editor.get(value).is_cheap()) {
        return None;
    }
    let mut choices = Vec::new();
    for phi in editor.phis(join) {
        let data = Some(editor.get(phi)).filter(|data| data.targets.len() <= MAX_EDGES)?;
        let taken = [data.incoming_from(sides[0])?, data.incoming_from(sides[1])?];
        choices.push((phi, taken.map(|value| editor.resolve(value))));
    }
    let mut differing = choices.iter().filter(|(_, [one, other])| one != other);
    let worthwhile = differing.clone().count() <= MAX_SELECTS
        && differing.all(|&(phi, _)| editor.ty(phi).is_scalar());
    worthwhile.then_some(Diamond { join, sides, speculated, choices })
}

fn flatten(editor: &mut Editor, top: BlockId, diamond: Diamond) {
    let (end, condition) =
        (editor.before_terminator(top), editor.operand(editor.terminator(top), 0));
    for value in diamond.speculated {
        editor.move_to(value, end);
        editor.make_speculative(value);
    }
    for (phi, [if_true, if_false]) in diamond.choices {
        let mut value = if_true;
        if if_true != if_false {
            let origin = editor.derived(phi, "select");
            value = editor.at(end).with_origin(origin).select(condition, if_true, if_false);
            editor.set_flags(value, editor.get(phi).flags & Flags::FAST);
        }
        let others = editor.get(phi).incoming().filter(|(from, _)| !diamond.sides.contains(from));
        editor.set_incoming(phi, others.chain([(top, value)]).collect::<Vec<_>>());
    }
    editor.set_loop_hints(editor.terminator(top), None);
    editor.set_jump(top, diamond.join);
}
