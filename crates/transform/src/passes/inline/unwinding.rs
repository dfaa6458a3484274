//! Inlines at an `invoke`: all that would have unwound out of the callee goes to the caller's pad.
//!
//! ```text
//!   invoke ──► landingpad            call, now an invoke ──► landingpad
//!              handler                                          │
//!                                    resume, now a jump ────► phi
//!                                                             handler
//! ```

use chrec_ir::{BlockId, Body, Cloner, Editor, Effects, Instruction, Op, Position, Value, ValueId};
use rustc_hash::FxHashMap;

use crate::across::Inlined;
use crate::utilities::catches_all;

/// The landing pads that a `resume` will lead to, by the block that now lands.
#[derive(Default)]
pub(super) struct Pads(FxHashMap<BlockId, Handler>);

/// What follows a landing pad, in a block of its own.
#[derive(Clone)]
struct Handler {
    block: BlockId,
    /// One for each phi of the pad's block.
    phis: Vec<ValueId>,
    exception: ValueId,
}

/// The unwinding edge of one `invoke`.
pub(super) struct UnwindEdge {
    block: BlockId,
    pad: ValueId,
    /// Each phi of the block, with what it takes on the edge.
    phis: Vec<(ValueId, ValueId)>,
    handler: Option<Handler>,
}

impl Pads {
    /// Splits the pads that need it. This comes first, while the caller's graph still holds.
    pub(super) fn prepare(caller: &Body, editor: &mut Editor, calls: &[Inlined]) -> Pads {
        let (mut pads, mut split) = (Pads::default(), rustc_hash::FxHashSet::default());
        for Inlined { call, body, .. } in calls {
            let resumes =
                || body.blocks().any(|block| body.op(body.terminator(block)) == Op::Resume);
            if let &[_, block] = caller.get(*call).targets
                && resumes()
                && split.insert(block)
            {
                pads.split(caller, editor, block);
            }
        }
        pads
    }

    /// A new block lands, and the old one goes on with phis. So no use needs to change.
    fn split(&mut self, caller: &Body, editor: &mut Editor, block: BlockId) {
        let landing = editor.add_block_before(block, editor.derived_block(block, "landing"));
        let (phis, pad) = (editor.phis(block).to_vec(), caller.first_non_phi(block));
        let copy = |editor: &mut Editor, value: ValueId| {
            editor.insert(
                Position::End(landing),
                editor.get(value).to_instruction(),
                editor.derived(value, "landed"),
            )
        };
        for &phi in &phis {
            let landed = copy(editor, phi);
            editor.set_incoming(phi, [(landing, landed)]);
        }
        let landed = copy(editor, pad);
        editor.rewrite(pad, Instruction::phi(caller.ty(pad).clone(), [(landing, landed)]));
        editor.insert(
            Position::End(landing),
            Instruction::jump(block),
            editor.derived(pad, "jump"),
        );
        for &from in caller.cfg().predecessors(block) {
            editor.redirect(from, block, landing);
        }
        self.0.insert(landing, Handler { block, phis, exception: pad });
    }

    pub(super) fn edge_from(&self, editor: &Editor, invoke: ValueId) -> UnwindEdge {
        let (from, block) = (
            editor.block_of(invoke).expect("an invoke is in a block"),
            editor.get(invoke).targets[1],
        );
        let taken = |phi: ValueId| {
            (phi, editor.get(phi).incoming_from(from).expect("a phi has a value for each edge"))
        };
        let pad = editor
            .instructions(block)
            .find(|&value| editor.op(value) != Op::Phi)
            .expect("an invoke unwinds to a pad");
        UnwindEdge {
            block,
            pad,
            phis: editor.phis(block).into_iter().map(taken).collect(),
            handler: self.0.get(&block).cloned(),
        }
    }
}

/// Leads the exceptions of the copy of `callee` that `cloner` has made along `edge`.
pub(super) fn unwind_to(
    editor: &mut Editor,
    callee: &Body,
    cloner: &Cloner<'_>,
    edge: &UnwindEdge,
) {
    // From the last, so that splitting a block moves each instruction once.
    for value in callee.all_instructions().rev() {
        let (data, copy) = (callee.get(value), cloner.value(value));
        match data.op {
            Op::Call if may_unwind(data) => make_invoke(editor, copy, edge),
            Op::LandingPad { .. } => add_clauses(editor, copy, edge.pad),
            Op::Resume => forward_resume(editor, copy, edge),
            _ => {}
        }
    }
}

/// Assembly unwinds only if it says so, and no other may be invoked.
fn may_unwind(call: Value<'_>) -> bool {
    let assembly = call.callee_assembly();
    call.effects().contains(Effects::MAY_UNWIND)
        && assembly.is_none_or(|own| own.keywords.split(' ').any(|word| word == "unwind"))
}

fn make_invoke(editor: &mut Editor, call: ValueId, edge: &UnwindEdge) {
    let block = editor.block_of(call).expect("a call is in a block");
    let rest = editor.split_block(editor.next(call).expect("a call is no terminator"), "noexc");
    let mut invoke = editor.get(call).to_instruction().with_targets(&[rest, edge.block]);
    (invoke.op, invoke.flags) = (Op::Invoke, chrec_ir::Flags::empty());
    editor.rewrite(call, invoke);
    editor.edit_call(call, |call| call.tail = None);
    for &(phi, value) in &edge.phis {
        editor.add_incoming(phi, block, value);
    }
}

/// The unwinder looks at one pad in each frame, so the callee's must also catch what the caller's does.
fn add_clauses(editor: &mut Editor, inner: ValueId, outer: ValueId) {
    if catches_all(editor.get(inner)) {
        return;
    }
    let mut pad = editor.get(inner).to_instruction();
    for &clause in editor.get(outer).operands {
        if !pad.operands.contains(&clause) {
            pad.operands.push(clause);
        }
    }
    if editor.op(outer) == (Op::LandingPad { cleanup: true }) {
        pad.op = Op::LandingPad { cleanup: true };
    }
    editor.rewrite(inner, pad);
}

fn forward_resume(editor: &mut Editor, resume: ValueId, edge: &UnwindEdge) {
    let handler = edge.handler.as_ref().expect("a pad that is resumed to has been split");
    let (block, exception) =
        (editor.block_of(resume).expect("it is in a block"), editor.operand(resume, 0));
    editor.rewrite(resume, Instruction::jump(handler.block));
    editor.add_incoming(handler.exception, block, exception);
    for (&phi, &(_, value)) in handler.phis.iter().zip(&edge.phis) {
        editor.add_incoming(phi, block, value);
    }
}
