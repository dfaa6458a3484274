//! The canonical forms of `br` and `switch`.

use chrec_ir::{BlockId, CastOp, Editor, Instruction, Int, Intrinsic, Op, Predicate, ValueId};

use super::simplify;

/// The weights that LLVM gives to an expected and an unexpected edge.
const EXPECTED: [u32; 2] = [2000, 1];

/// The terminator's operands must have been resolved. No edge goes away.
pub(crate) fn simplify_branch(editor: &mut Editor, terminator: ValueId) {
    if let (Op::Switch, &[tested, case]) = (editor.op(terminator), editor.get(terminator).operands)
    {
        let test = editor.before(terminator, "case").compare(Predicate::Eq, tested, case);
        if let Some(simpler) = simplify(editor, test) {
            editor.replace(test, simpler);
        }
        branch_on_opposite(editor, terminator, editor.resolve(test));
    }
    if editor.op(terminator) == Op::Branch
        && let Some(opposite) = editor.negated(editor.operand(terminator, 0))
    {
        branch_on_opposite(editor, terminator, opposite);
    }
}

/// Makes a terminator with two targets a branch that goes to the second if `opposite` holds.
fn branch_on_opposite(editor: &mut Editor, terminator: ValueId, opposite: ValueId) {
    let old = editor.get(terminator);
    let mut branch = Instruction::branch(opposite, old.targets[1], old.targets[0]);
    branch.detail = old.detail.cloned();
    editor.rewrite(terminator, branch);
    if let &[first, second] = editor.get(terminator).weights() {
        editor.set_weights(terminator, &[second, first]);
    }
}

/// Keeps as branch weights what an `llvm.expect` says, before that is folded away.
#[inline]
pub(crate) fn weigh_by_expectation(editor: &mut Editor, block: BlockId) {
    let branch = editor.terminator(block);
    if editor.op(branch) == Op::Branch
        && editor.get(branch).weights().is_empty()
        && let Some(truth) = expected(editor, editor.operand(branch, 0), 3)
    {
        let [likely, unlikely] = EXPECTED;
        let weights = if truth.is_one() { [likely, unlikely] } else { [unlikely, likely] };
        editor.set_weights(branch, &weights);
    }
}

fn expected(editor: &Editor, value: ValueId, depth: u32) -> Option<Int> {
    let data = editor.get(value);
    let first = || expected(editor, editor.operand(value, 0), depth.checked_sub(1)?);
    match data.op {
        Op::Intrinsic(Intrinsic::Expect) => editor.as_int(data.operands[1]),
        Op::Compare(predicate) => {
            let constant = editor.as_int(data.operands[1])?;
            Some(Int::from_bool(first()?.compare(predicate, constant)))
        }
        Op::Cast(CastOp::Trunc) => Some(first()?.resize(data.ty.int_width()?, false)),
        _ => None,
    }
}
