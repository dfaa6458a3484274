//! `instsimplify`: folds constants and brings instructions into their canonical forms.

use crate::PassContext;
use crate::utilities::{propagate, remove_dead_code};

super::pass!(InstSimplify, "instsimplify", Function, run);

fn run(context: &mut PassContext<'_>) {
    let mut editor = context.editor();
    if propagate(&mut editor) {
        remove_dead_code(&mut editor);
        context.commit(editor);
    }
}
