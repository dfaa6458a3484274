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
    BlockId, Editor, Effects, ExitKind, Flags, FunctionAttributes, Id, Intrinsic, Op, Position,
    Type, ValueData, ValueId,
};
use rustc_hash::FxHashMap;

use crate::cleanup::{is_cheap, simplify, tidy_nest};
use crate::progress::{Declined, Progress};

/// How many instructions may be copied in a function that is optimised for size.
const MAX_SMALL_HEADER: usize = 3;
/// How many instructions of a latch may move up before the test that precedes it.
const MAX_LATCH: usize = 2;

enum Plan {
    Rotate(Shape),
    /// The test is already at the bottom but for a few steps after it, which can go before it.
    FoldLatch {
        test: BlockId,
        latch: BlockId,
    },
}

#[derive(Clone, Copy)]
struct Shape {
    preheader: BlockId,
    header: BlockId,
    /// The header's successors inside and outside the loop.
    body: BlockId,
    exit: BlockId,
    latch: BlockId,
}

pub(crate) fn rotate_loops(progress: &mut Progress<'_>) {
    let flow = progress.flow();
    let (mut editor, mut drops_scopes) = (None, false);
    // Outer loops first, so that an inner header is copied with its operands up to date.
    for id in flow.loops.ids() {
        match plan(flow, id, progress.options.rotate_budget as usize) {
            Ok(Plan::Rotate(shape)) => {
                let editor = editor.get_or_insert_with(|| progress.editor());
                drops_scopes |= remove_scope_declarations(editor, shape.header);
                rotate(editor, flow, users(progress.db, progress.code), shape);
                progress.changed(id, "moved the test to the bottom");
            }
            Ok(Plan::FoldLatch { test, latch }) => {
                let editor = editor.get_or_insert_with(|| progress.editor());
                fold_latch(editor, test, latch);
                progress.changed(
                    id,
                    "moved the code after the test ahead of it, so that the test is last",
                );
            }
            Err(reason) => progress.declined(id, reason),
        }
    }
    if let Some(mut editor) = editor {
        if drops_scopes {
            for value in (0..editor.value_count()).map(ValueId::at) {
                editor[value].flags -= Flags::SCOPED;
            }
        }
        tidy_nest(&mut editor);
        progress.commit(editor);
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
        let data = &body[body.terminator(block)];
        let (Op::Branch, &[first, second]) = (&data.op, &data.targets[..]) else { return None };
        let sides = if flow.loops.contains(id, first) { (first, second) } else { (second, first) };
        (flow.loops.innermost(block) == Some(id) && !flow.loops.contains(id, sides.1))
            .then_some(sides)
    };
    let fails = |exit: BlockId| {
        matches!(body[body.terminator(exit)].op, Op::Exit(_, ExitKind::Unreachable))
    };
    let at_top = sides(header);
    let is_jump = body[body.terminator(latch)].op == Op::Jump;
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
        && body.instructions(latch).rev().skip(1).all(|value| is_cheap(&body[value]))
    {
        return Ok(Plan::FoldLatch { test, latch });
    }
    let (inside, exit) = at_top.ok_or("the header does not end in an exit test")?;
    let is_small = body.has_attribute(FunctionAttributes::SMALL);
    let copied = body.instructions(header).filter(|&value| is_work(&body[value])).count();
    if copied > budget || is_small && copied > MAX_SMALL_HEADER {
        return Err("the header is too large to copy".into());
    }
    let is_unique = |&value: &ValueId| {
        let data = &body[value];
        data.effects().intersects(Effects::CONVERGENT | Effects::NO_DUPLICATE)
            || data.ty == Type::Token
            || matches!(data.op, Op::Alloca(_))
    };
    if let Some(value) = body.instructions(header).find(is_unique) {
        return Err(Declined { message: "{} cannot be copied".into(), subject: Some(value) });
    }
    Ok(Plan::Rotate(Shape { preheader, header, body: inside, exit, latch }))
}

fn is_work(data: &ValueData) -> bool {
    use Intrinsic::*;
    !data.is_phi()
        && !matches!(
            data.op.intrinsic(),
            Some(Assume | LifetimeStart | LifetimeEnd | ScopeDeclaration)
        )
}

fn fold_latch(editor: &mut Editor, test: BlockId, latch: BlockId) {
    let (branch, jump) = (editor.terminator(test), editor.terminator(latch));
    while let Some(value) = editor.first(latch).filter(|&value| value != jump) {
        editor.move_to(value, Position::Before(branch));
        editor[value].make_speculative();
    }
    let header = editor[jump].targets[0];
    editor[branch].retarget(latch, header);
    editor.rename_predecessor(header, latch, test);
    take_hints(editor, branch, jump);
    editor.move_to(jump, Position::End(test));
}

/// Turns `latch_end`, which has the loop's hints and its metadata, into `branch`, and removes that.
fn take_hints(editor: &mut Editor, branch: ValueId, latch_end: ValueId) {
    let (hints, block) = (editor[latch_end].loop_hints(), editor[latch_end].block);
    editor[latch_end] = ValueData { block, ..editor[branch].clone() };
    editor[latch_end].edit_notes(|notes| notes.loop_hints = hints);
    editor.remove(branch);
}

fn rotate(editor: &mut Editor, flow: &Flow, users: &Users, shape: Shape) {
    let Shape { preheader, header, body, exit, latch } = shape;
    let originals: Vec<ValueId> = editor.instructions(header).collect();
    let (phis, body_phis) = (editor.phis(header), editor.phis(body));
    let entry = editor.add_block_before(body, editor.derived_block(body, "preheader"));
    let first = copy_header(editor, shape, &originals, entry);
    let jump_origin = editor.derived(editor.terminator(preheader), "jump");
    editor.insert(Position::End(entry), ValueData::jump(body), jump_origin.clone());

    // The header now runs after the latch, so the body takes its values through phis.
    for &value in &originals[phis.len()..] {
        let mut carried = None;
        for &user in &users[value] {
            for position in 0..editor[user].operands.len() {
                let data = &editor[user];
                let place = if data.is_phi() { Some(data.targets[position]) } else { data.block };
                if data.operands[position] == value && place != Some(header) {
                    editor[user].operands[position] = *carried.get_or_insert_with(|| {
                        let incoming = [(entry, first[&value]), (header, value)];
                        let phi = ValueData::phi(editor[value].ty.clone(), incoming);
                        editor.insert(Position::Start(body), phi, editor.derived(value, "carried"))
                    });
                }
            }
        }
    }
    let next: FxHashMap<ValueId, ValueId> =
        phis.iter().filter_map(|&phi| Some((phi, editor[phi].incoming_from(latch)?))).collect();
    let advance = |value: ValueId| next.get(&value).copied().unwrap_or(value);
    for &value in &originals[phis.len()..] {
        editor[value].operands.iter_mut().for_each(|operand| *operand = advance(*operand));
    }
    let at_first = |value: ValueId| first.get(&value).copied().unwrap_or(value);
    for phi in body_phis {
        let value = editor[phi].operands[0];
        editor[phi].operands[0] = advance(value);
        editor[phi].add_incoming(entry, at_first(value));
    }
    for &phi in phis.iter().rev() {
        editor[phi].retarget(latch, header);
        editor[phi].retarget(preheader, entry);
        editor.move_to(phi, Position::Start(body));
    }

    // The guard skips the loop, which keeps an exit block of its own.
    let own_exit = editor.add_block_before(exit, editor.derived_block(exit, "loopexit"));
    for phi in editor.phis(exit) {
        let mut closed = editor[phi].clone();
        let skipped = closed.incoming_from(header).expect("the header leads to its exit");
        for (&from, value) in closed.targets.iter().zip(&mut closed.operands) {
            *value = if from == header { advance(*value) } else { *value };
        }
        let closed = editor.insert(Position::End(own_exit), closed, editor.derived(phi, "lcssa"));
        let incoming = [(preheader, at_first(skipped)), (own_exit, closed)];
        (editor[phi].targets, editor[phi].operands) = incoming.into_iter().unzip();
    }
    editor.insert(Position::End(own_exit), ValueData::jump(exit), jump_origin);
    let mut sources = flow.cfg.predecessors(exit).to_vec();
    sources.dedup();
    sources.into_iter().for_each(|from| editor.terminator_mut(from).retarget(exit, own_exit));
    move_hints(editor, shape);
}

/// Ends the preheader with a copy of the header that leads to `entry`. Gives each of the header's
/// values as it is in the first iteration.
fn copy_header(
    editor: &mut Editor,
    shape: Shape,
    originals: &[ValueId],
    entry: BlockId,
) -> FxHashMap<ValueId, ValueId> {
    let copying = editor.begin_copying("guard");
    let mut first = FxHashMap::default();
    editor.remove(editor.terminator(shape.preheader));
    for &value in originals {
        let mut data = editor[value].clone();
        if data.is_phi() {
            first.extend(data.incoming_from(shape.preheader).map(|start| (value, start)));
            continue;
        }
        for operand in &mut data.operands {
            *operand = first.get(operand).copied().unwrap_or(*operand);
        }
        data.retarget(shape.body, entry);
        data.edit_notes(|notes| notes.loop_hints = None);
        let origin = editor.origin(value).owned().copied(copying);
        let copy = editor.insert(Position::End(shape.preheader), data, origin);
        // With the starting values in it, much of the copy folds or has a simpler form.
        simplify(editor, copy).into_iter().for_each(|simpler| editor.replace(copy, simpler));
        first.insert(value, editor.resolve(copy));
    }
    first
}

/// The old header is the new latch.
fn move_hints(editor: &mut Editor, Shape { header, latch, .. }: Shape) {
    let latch_end = editor.terminator(latch);
    if editor[latch_end].loop_hints().is_some() {
        let mut plain = editor[latch_end].clone();
        plain.edit_notes(|notes| notes.loop_hints = None);
        editor.insert(Position::After(latch_end), plain, editor.derived(latch_end, "jump"));
        take_hints(editor, editor.terminator(header), latch_end);
        editor.move_to(latch_end, Position::End(header));
    }
}

/// A scope that the header declares would come to span parts of two iterations, so the nest does
/// without scopes. Says whether there was one.
fn remove_scope_declarations(editor: &mut Editor, header: BlockId) -> bool {
    let declares =
        |&value: &ValueId| editor[value].op.intrinsic() == Some(Intrinsic::ScopeDeclaration);
    let declarations: Vec<ValueId> = editor.instructions(header).filter(declares).collect();
    declarations.iter().for_each(|&declaration| editor.remove(declaration));
    !declarations.is_empty()
}
