//! `dce`: removes the instructions that nothing observable depends on, and unreachable blocks.

use crate::PassContext;
use crate::utilities::remove_dead_code;

super::pass!(Dce, "dce", Function, run);

fn run(context: &mut PassContext<'_>) {
    let mut editor = context.editor();
    editor.prune();
    remove_dead_code(&mut editor);
    context.commit(editor);
}
