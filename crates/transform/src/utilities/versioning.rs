//! Makes two versions of a loop, and a test before them that picks one.
//!
//! ```text
//!              preheader
//!      true   /         \   false
//!       the loop       its copy
//!             \         /
//!          the loop's exits
//! ```
//!
//! The two share their exits, so the nest is no longer in loop form.

use chrec_analysis::Flow;
use chrec_ir::{Editor, Instruction, Origin, Position, ValueId};

use super::{LoopCloner, SimpleLoop, set_hints};

/// Runs the loop if `condition` holds at the end of its preheader, and otherwise a copy, which
/// `cloner` then maps to. The condition must not be poison or undef. `role` goes into the copy's names.
pub(crate) fn version_loop(
    flow: &Flow,
    editor: &mut Editor,
    cloner: &mut LoopCloner<'_>,
    shape: SimpleLoop,
    condition: ValueId,
    role: &'static str,
) {
    let body = &*flow.body;
    let last = *flow.loops.blocks(shape.id).iter().max().expect("a loop has blocks");
    let entry = editor.add_block_after(last, Origin::derived(shape.header, "entry"));
    let header = editor.add_block_after(entry, Origin::derived(shape.header, role));
    let mut phis = Vec::new();
    for old in body.phis(shape.header) {
        let phi = Instruction::phi(body.ty(old).clone(), [(entry, shape.start(body.get(old)))]);
        phis.push(editor.insert(Position::End(header), phi, Origin::derived(old, role)));
    }

    cloner.iteration(editor, shape, &phis, role, header);
    let latch = cloner.block(shape.latch);
    editor.redirect(latch, shape.header, header);
    set_hints(editor, latch, body.get(body.terminator(shape.latch)).loop_hints());
    for (&phi, next) in phis.iter().zip(cloner.carried(shape)) {
        editor.add_incoming(phi, latch, next);
    }

    let jump = editor.terminator(shape.preheader);
    for (from, to) in [(entry, header), (header, cloner.block(shape.header))] {
        editor.insert(Position::End(from), Instruction::jump(to), editor.derived(jump, "jump"));
    }
    let own_entry =
        editor.split_edge(shape.preheader, shape.header, Origin::derived(shape.header, "entry"));
    editor.rewrite(jump, Instruction::branch(condition, own_entry, entry));
}
