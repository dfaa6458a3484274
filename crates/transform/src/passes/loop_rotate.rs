//! `loop-rotate`: moves a loop's test from its top to its bottom, behind a copy that guards entry.
//!
//! ```text
//!   preheader                  preheader + copy of header ──┐
//!       │                           │                       │
//!  ┌─ header ──► exit          new preheader                │
//!  │    │                           │                       │
//!  │   body                    ┌─ body                      │
//!  │    │                      │    │                       ▼
//!  └─ latch                    └─ latch + header ──► new exit ──► exit
//! ```
//!
//! The body then runs at least once, so what it loads can be hoisted, and each iteration takes
//! one branch.

use chrec_analysis::{Flow, LoopId, Users, users};
use chrec_ir::{
    BlockId, Cloner, Editor, Effects, ExitKind, FunctionFlags, Instruction, Intrinsic, Op,
    Position, Type, ValueId,
};
use rustc_hash::FxHashMap;

use crate::utilities::simplify;
use crate::{Declined, PassContext};

super::pass!(LoopRotate { rotate_budget: u32 }, "loop-rotate", Nest, run);

/// How many instructions may be copied in a function that is optimised for size.
const MAX_SMALL_HEADER: usize = 3;
/// How many instructions of a latch may move up before the test that precedes it.
const MAX_LATCH: usize = 2;

enum Plan {
    Rotate(Rotation),
    /// The test is already at the bottom but for a few steps after it, which can go before it.
    FoldLatch {
        test: BlockId,
        latch: BlockId,
    },
}

#[derive(Clone, Copy)]
struct Rotation {
    preheader: BlockId,
    header: BlockId,
    /// The header's successors inside and outside the loop.
    body: BlockId,
    exit: BlockId,
    latch: BlockId,
}

fn run(context: &mut PassContext<'_>, options: &LoopRotate) {
    let flow = context.flow();
    let mut editor = None;
    // Outer loops first, so that an inner header is copied with its operands up to date.
    for id in flow.loops.ids() {
        match plan(flow, id, options.rotate_budget as usize) {
            Ok(Plan::Rotate(shape)) => {
                let editor = editor.get_or_insert_with(|| context.editor());
                drop_scopes_of_header(editor, flow, shape.header);
                rotate(editor, flow, users(context.db(), context.code()), shape);
                context.changed(id, "moved the test to the bottom");
            }
            Ok(Plan::FoldLatch { test, latch }) => {
                let editor = editor.get_or_insert_with(|| context.editor());
                fold_latch(editor, test, latch);
                context.changed(
                    id,
                    "moved the code after the test ahead of it, so that the test is last",
                );
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    if let Some(editor) = editor {
        context.commit_tidy(editor);
    }
}

fn plan(flow: &Flow, id: LoopId, budget: usize) -> Result<Plan, Declined> {
    let (body, header) = (&*flow.body, flow.loops[id].header);
    let (preheader, latch) = flow
        .preheader(id)
        .zip(flow.loops[id].latch())
        .ok_or("the loop has no preheader or no single latch")?;
    // The successors inside and outside the loop of a block that ends in an exit test.
    let sides = |block: BlockId| {
        let data = body.get(body.terminator(block));
        let (Op::Branch, &[first, second]) = (data.op, data.targets) else { return None };
        let sides = if flow.loops.contains(id, first) { (first, second) } else { (second, first) };
        (flow.loops.innermost(block) == Some(id) && !flow.loops.contains(id, sides.1))
            .then_some(sides)
    };
    let fails =
        |exit: BlockId| matches!(body.op(body.terminator(exit)), Op::Exit(ExitKind::Unreachable));
    let at_top = sides(header);
    let is_jump = body.op(body.terminator(latch)) == Op::Jump;
    let ends_in_check = sides(latch).is_some_and(|(_, exit)| fails(exit))
        && at_top.is_some_and(|(_, exit)| !fails(exit));
    if !is_jump && !ends_in_check {
        return Err("the test is already at the bottom".into());
    }
    if let [test] = *flow.cfg.predecessors(latch)
        && is_jump
        && sides(test).is_some()
        && at_top.is_none_or(|(_, exit)| test == header || fails(exit))
        && body.instructions(latch).len() <= MAX_LATCH + 1
        && body.instructions(latch).rev().skip(1).all(|value| body.get(value).is_cheap())
    {
        return Ok(Plan::FoldLatch { test, latch });
    }
    let (inside, exit) = at_top.ok_or("the header does not end in an exit test")?;
    let is_small = body.has_attribute(FunctionFlags::SMALL);
    let copied = body
        .instructions(header)
        .filter(|&value| body.op(value) != Op::Phi && !body.op(value).is_marker())
        .count();
    if copied > budget || is_small && copied > MAX_SMALL_HEADER {
        return Err("the header is too large to copy".into());
    }
    let is_unique = |&value: &ValueId| {
        let data = body.get(value);
        data.effects().intersects(Effects::CONVERGENT | Effects::NO_DUPLICATE)
            || *data.ty == Type::Token
            || matches!(data.op, Op::Alloca)
    };
    if let Some(value) = body.instructions(header).find(is_unique) {
        return Err(Declined::about(value, "{} cannot be copied"));
    }
    Ok(Plan::Rotate(Rotation { preheader, header, body: inside, exit, latch }))
}

fn fold_latch(editor: &mut Editor, test: BlockId, latch: BlockId) {
    let (branch, jump) = (editor.terminator(test), editor.terminator(latch));
    while let Some(value) = editor.first(latch).filter(|&value| value != jump) {
        editor.move_to(value, Position::Before(branch));
        editor.make_speculative(value);
    }
    let header = editor.get(jump).targets[0];
    editor.retarget(branch, latch, header);
    editor.rename_predecessor(header, latch, test);
    take_hints(editor, branch, jump);
    editor.move_to(jump, Position::End(test));
}

/// Turns `latch_end`, which has the loop's hints and its metadata, into `branch`, and removes that.
fn take_hints(editor: &mut Editor, branch: ValueId, latch_end: ValueId) {
    let hints = editor.get(latch_end).loop_hints();
    editor.rewrite(latch_end, editor.get(branch).to_instruction());
    editor.set_loop_hints(latch_end, hints);
    editor.remove(branch);
}

fn rotate(editor: &mut Editor, flow: &Flow, users: &Users, shape: Rotation) {
    let Rotation { preheader, header, body, exit, latch } = shape;
    let originals: Vec<ValueId> = editor.instructions(header).collect();
    let (phis, body_phis) = (editor.phis(header), editor.phis(body));
    let entry = editor.add_block_before(body, editor.derived_block(body, "preheader"));
    let first = copy_header(editor, shape, &originals, entry);
    let jump_origin = editor.derived(editor.terminator(preheader), "jump");
    editor.insert(Position::End(entry), Instruction::jump(body), jump_origin.clone());

    // The header now runs after the latch, so the body takes its values through phis.
    for &value in &originals[phis.len()..] {
        let mut carried = None;
        for &user in &users[value] {
            for position in 0..editor.get(user).operands.len() {
                let data = editor.get(user);
                let place = if data.is_phi() { Some(data.targets[position]) } else { data.block };
                if data.operands[position] == value && place != Some(header) {
                    let carried = *carried.get_or_insert_with(|| {
                        let incoming = [(entry, first.value(value)), (header, value)];
                        let phi = Instruction::phi(editor.ty(value).clone(), incoming);
                        editor.insert(Position::Start(body), phi, editor.derived(value, "carried"))
                    });
                    editor.set_operand(user, position, carried);
                }
            }
        }
    }
    let next: FxHashMap<ValueId, ValueId> =
        phis.iter().filter_map(|&phi| Some((phi, editor.get(phi).incoming_from(latch)?))).collect();
    let advance = |value: ValueId| next.get(&value).copied().unwrap_or(value);
    for &value in &originals[phis.len()..] {
        for operand in editor.operands_mut(value) {
            *operand = advance(*operand);
        }
    }

    for phi in body_phis {
        let value = editor.get(phi).operands[0];
        editor.set_operand(phi, 0, advance(value));
        editor.add_incoming(phi, entry, first.value(value));
    }
    for &phi in phis.iter().rev() {
        editor.retarget(phi, latch, header);
        editor.retarget(phi, preheader, entry);
        editor.move_to(phi, Position::Start(body));
    }

    // The guard skips the loop, which keeps an exit block of its own.
    let own_exit = editor.add_block_before(exit, editor.derived_block(exit, "loopexit"));
    for phi in editor.phis(exit) {
        let skipped = editor.get(phi).incoming_from(header).expect("the header leads to its exit");
        let closed = editor.insert(
            Position::End(own_exit),
            editor.get(phi).to_instruction(),
            editor.derived(phi, "lcssa"),
        );
        editor.set_incoming_from(closed, header, advance(skipped));
        let incoming = [(preheader, first.value(skipped)), (own_exit, closed)];
        editor.set_incoming(phi, incoming);
    }
    editor.insert(Position::End(own_exit), Instruction::jump(exit), jump_origin);
    let mut sources = flow.cfg.predecessors(exit).to_vec();
    sources.dedup();
    for from in sources {
        editor.redirect(from, exit, own_exit);
    }
    move_hints(editor, shape);
}

/// Ends the preheader with a copy of the header that leads to `entry`. Gives each of the header's
/// values as it is in the first iteration.
fn copy_header(
    editor: &mut Editor,
    shape: Rotation,
    originals: &[ValueId],
    entry: BlockId,
) -> Cloner<'static> {
    let copying = editor.begin_copying("guard");
    let mut first = Cloner::within_editor();
    first.map_block(shape.body, entry);
    editor.remove(editor.terminator(shape.preheader));
    for &value in originals {
        if editor.op(value) == Op::Phi {
            let start = editor
                .get(value)
                .incoming_from(shape.preheader)
                .expect("a phi has a value for each edge");
            first.map_value(value, start);
            continue;
        }
        let origin = editor.origin(value).owned().copied(copying);
        let copy = first.copy(editor, value, Position::End(shape.preheader), origin);
        first.remap(editor);
        editor.set_loop_hints(copy, None);
        // With the starting values in it, much of the copy folds or has a simpler form.
        if let Some(simpler) = simplify(editor, copy) {
            editor.replace(copy, simpler);
            first.map_value(value, simpler);
        }
    }
    first
}

/// The old header is the new latch.
fn move_hints(editor: &mut Editor, Rotation { header, latch, .. }: Rotation) {
    let latch_end = editor.terminator(latch);
    if editor.get(latch_end).loop_hints().is_some() {
        let plain = editor.insert(
            Position::After(latch_end),
            editor.get(latch_end).to_instruction(),
            editor.derived(latch_end, "jump"),
        );
        editor.set_loop_hints(plain, None);
        take_hints(editor, editor.terminator(header), latch_end);
        editor.move_to(latch_end, Position::End(header));
    }
}

/// A scope that the header declares would come to span parts of two iterations. So the declaration
/// goes, and with it the scopes of all accesses that speak of it.
fn drop_scopes_of_header(editor: &mut Editor, flow: &Flow, header: BlockId) {
    let is_declaration =
        |&value: &ValueId| flow.body.op(value) == Op::Intrinsic(Intrinsic::ScopeDeclaration);
    let declarations = flow.body.instructions(header).filter(is_declaration);
    let declared: Vec<_> = declarations
        .filter_map(|value| flow.body.get(value).scopes())
        .flat_map(|scopes| &scopes.inside)
        .collect();
    if declared.is_empty() {
        return;
    }
    for value in editor.all_instructions().collect::<Vec<_>>() {
        let Some(scopes) = editor.get(value).scopes() else { continue };
        if !scopes.inside.iter().chain(&scopes.apart).any(|scope| declared.contains(&scope)) {
            continue;
        }
        if editor.op(value) == Op::Intrinsic(Intrinsic::ScopeDeclaration) {
            editor.remove(value);
        } else {
            editor.set_scopes(value, None);
        }
    }
}
