//! Removes the instructions that nothing observable depends on, cycles of phis included.

use chrec_ir::{BinaryOp, Editor, Instruction, Intrinsic, Op, Table, ValueId};

use super::simplify::does_nothing;

/// Says whether it removed anything.
pub(crate) fn remove_dead_code(editor: &mut Editor) -> bool {
    let mut live = Table::filled(editor.value_count(), false);
    let mut pending: Vec<ValueId> = Vec::with_capacity(live.len());
    let mut candidates = Vec::with_capacity(live.len());
    let mut declarations = Vec::new();
    for block in editor.blocks() {
        let is_read_only = Some(block) == editor.prelude();
        for value in editor.instructions(block) {
            if !is_read_only && editor.op(value) == Op::Intrinsic(Intrinsic::ScopeDeclaration) {
                declarations.push(value);
            } else if !is_read_only
                && (editor.get(value).is_removable()
                    || says_nothing(editor, value)
                    || does_nothing(editor, value))
            {
                candidates.push(value);
            } else {
                live[value] = true;
                pending.push(value);
            }
        }
    }
    let mut checked_results = Vec::new();
    while let Some(mut value) = pending.pop() {
        editor.resolve_operands(value);
        // The result of checked arithmetic needs only its operands. The call is for the flag.
        if let Some((call, op)) = as_checked_result(editor, value) {
            checked_results.push((value, call, op));
            editor.resolve_operands(call);
            value = call;
        }
        for &operand in editor.get(value).operands {
            if !std::mem::replace(&mut live[operand], true) {
                pending.push(operand);
            }
        }
    }
    for (result, call, op) in checked_results.into_iter().filter(|own| !live[own.1]) {
        let plain = Instruction::new(
            Op::Binary(op),
            editor.ty(result).clone(),
            editor.get(call).arguments(),
        );
        editor.rewrite(result, plain);
    }
    candidates.retain(|&value| !live[value]);
    for &value in &candidates {
        editor.remove(value);
    }
    remove_idle_declarations(editor, &declarations) || !candidates.is_empty()
}

/// For the first member of what `llvm.sadd.with.overflow` or its kin gives, the call and its operation.
#[inline]
fn as_checked_result(editor: &Editor, value: ValueId) -> Option<(ValueId, BinaryOp)> {
    if editor.op(value) != Op::ExtractValue || editor.get(value).path() != [0] {
        return None;
    }
    let call = editor.operand(value, 0);
    let (op, _) = editor.op(call).intrinsic()?.checked_operation()?;
    Some((call, op))
}

/// Removes the declarations of scopes that keep no two accesses apart. A nest does not see all
/// accesses, so there only those go that have lost their scope.
fn remove_idle_declarations(editor: &mut Editor, declarations: &[ValueId]) -> bool {
    if declarations.is_empty() {
        return false;
    }
    let count = editor.header().scope_count as usize;
    let is_nest = editor.prelude().is_some();
    let (mut has_inside, mut has_apart) = (vec![is_nest; count], vec![is_nest; count]);
    for value in editor.all_instructions().filter(|&value| !editor.op(value).is_marker()) {
        if let Some(scopes) = editor.get(value).scopes() {
            scopes.inside.iter().for_each(|scope| has_inside[scope.number as usize] = true);
            scopes.apart.iter().for_each(|scope| has_apart[scope.number as usize] = true);
        }
    }
    let before = editor.changes();
    for &declaration in declarations {
        let mut declared =
            editor.get(declaration).scopes().into_iter().flat_map(|scopes| &scopes.inside);
        if !declared
            .any(|scope| has_inside[scope.number as usize] && has_apart[scope.number as usize])
        {
            editor.remove(declaration);
        }
    }
    editor.changes() != before
}

/// Whether this assumes `true`, with no bundles.
#[inline]
fn says_nothing(editor: &Editor, value: ValueId) -> bool {
    editor.op(value) == Op::Intrinsic(Intrinsic::Assume)
        && matches!(editor.get(value).operands, &[condition] if editor.resolved(condition).int() == Some(-1))
}
