//! The canonical forms of `br` and `switch`.

use chrec_ir::{
    BlockId, CastOp, Editor, Int, Intrinsic, Op, Position, Predicate, Type, ValueData, ValueId,
};

use super::canonical::{negated, simplify};

/// The weights that LLVM gives to an expected and an unexpected edge.
const EXPECTED: [u32; 2] = [2000, 1];

/// Says whether it changed the terminator, whose operands have been resolved. No edge goes away.
pub(super) fn simplify_branch(editor: &mut Editor, terminator: ValueId) -> bool {
    let mut changed = false;
    if let (Op::Switch, &[tested, case]) =
        (&editor[terminator].op, &editor[terminator].operands[..])
    {
        let test = ValueData::new(Op::Compare(Predicate::Eq), Type::BOOL, &[tested, case]);
        let test =
            editor.insert(Position::Before(terminator), test, editor.derived(terminator, "case"));
        simplify(editor, test).into_iter().for_each(|simpler| editor.replace(test, simpler));
        editor[terminator].op = Op::Branch;
        branch_on_opposite(editor, terminator, editor.resolve(test));
        changed = true;
    }
    if editor[terminator].op == Op::Branch
        && let Some(opposite) = negated(editor, editor[terminator].operands[0])
    {
        branch_on_opposite(editor, terminator, opposite);
        changed = true;
    }
    changed
}

fn branch_on_opposite(editor: &mut Editor, branch: ValueId, opposite: ValueId) {
    let data = &mut editor[branch];
    data.operands = [opposite].into_iter().collect();
    data.targets.swap(0, 1);
    if data.notes.is_some() {
        data.edit_notes(|notes| notes.weights.reverse());
    }
}

/// Keeps as branch weights what an `llvm.expect` says, before that is folded away.
#[inline]
pub(super) fn weigh_by_expectation(editor: &mut Editor, block: BlockId) {
    let branch = editor.terminator(block);
    if editor[branch].op == Op::Branch
        && editor[branch].weights().is_empty()
        && let Some(truth) = expected(editor, editor.operand(branch, 0), 3)
    {
        let [likely, unlikely] = EXPECTED;
        let weights = if truth.is_one() { [likely, unlikely] } else { [unlikely, likely] };
        editor[branch].edit_notes(|notes| notes.weights = weights.to_vec());
    }
}

fn expected(editor: &Editor, value: ValueId, depth: u32) -> Option<Int> {
    let data = &editor[value];
    let first = || expected(editor, editor.operand(value, 0), depth.checked_sub(1)?);
    match data.op {
        Op::Call(_) if data.op.intrinsic() == Some(Intrinsic::Expect) => {
            editor.as_int(data.operands[2])
        }
        Op::Compare(predicate) => {
            let constant = editor.as_int(data.operands[1])?;
            Some(Int::from_bool(first()?.compare(predicate, constant)))
        }
        Op::Cast(CastOp::Trunc) => Some(first()?.resize(data.ty.int_width()?, false)),
        _ => None,
    }
}
