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

use crate::utilities::{ExitBranch, SimpleLoop, simplify};
use crate::{Declined, PassContext};

super::pass!(LoopRotate { rotate_budget: u32 }, "loop-rotate", Nest, run);

/// How many instructions may be copied in a function that is optimised for size.
const MAX_SMALL_HEADER: usize = 3;
/// How many instructions of a latch may move up before the test that precedes it.
const MAX_LATCH: usize = 2;

enum RotatePlan {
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
            Ok(RotatePlan::Rotate(shape)) => {
                let editor = editor.get_or_insert_with(|| context.editor());
                drop_scopes_of_header(editor, flow, shape.header);
                rotate(editor, flow, users(context.db(), context.code()), shape);
                context.changed(id, "moved the test to the bottom");
            }
            Ok(RotatePlan::FoldLatch { test, latch }) => {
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

fn plan(flow: &Flow, id: LoopId, budget: usize) -> Result<RotatePlan, Declined> {
    let (body, shape) = (&*flow.body, SimpleLoop::of(flow, id));
    let SimpleLoop { preheader, header, latch, .. } = shape;
    let exit_test = |block: BlockId| {
        shape.exit_branch(flow, block).filter(|_| flow.loops.innermost(block) == Some(id))
    };
    // A check, such as one of an index, is not the test that ends the loop.
    let is_check = |test: ExitBranch| {
        body.op(body.terminator(test.outside)) == Op::Exit(ExitKind::Unreachable)
    };
    let at_top = exit_test(header);
    let ends_in_jump = body.op(body.terminator(latch)) == Op::Jump;
    let ends_in_check =
        exit_test(latch).is_some_and(is_check) && at_top.is_some_and(|test| !is_check(test));
    if !ends_in_jump && !ends_in_check {
        return Err("the test is already at the bottom".into());
    }
    if let [test] = *flow.cfg.predecessors(latch)
        && ends_in_jump
        && exit_test(test).is_some()
        && (test == header || at_top.is_none_or(is_check))
        && body.instructions(latch).len() <= MAX_LATCH + 1
        && body.instructions(latch).rev().skip(1).all(|value| body.get(value).is_cheap())
    {
        return Ok(RotatePlan::FoldLatch { test, latch });
    }
    let test = at_top.ok_or("the header does not end in an exit test")?;
    let is_small = body.has_attribute(FunctionFlags::SMALL);
    let copied = body
        .instructions(header)
        .filter(|&value| body.op(value) != Op::Phi && !body.op(value).is_marker())
        .count();
    if copied > budget || is_small && copied > MAX_SMALL_HEADER {
        return Err("the header is too large to copy".into());
    }
    // The two copies of a value meet in a phi, which can be no token and takes no lifetime marker.
    let is_unique = |&value: &ValueId| {
        let data = body.get(value);
        data.effects().intersects(Effects::CONVERGENT | Effects::NO_DUPLICATE)
            || *data.ty == Type::Token
            || matches!(data.op, Op::Alloca)
    };
    if let Some(value) = body.instructions(header).find(is_unique) {
        return Err(Declined::about(value, "{} cannot be copied"));
    }
    Ok(RotatePlan::Rotate(Rotation {
        preheader,
        header,
        body: test.inside,
        exit: test.outside,
        latch,
    }))
}

/// The latch's instructions then also run on the way out, which is why they must be cheap and safe.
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
    let Rotation { preheader, header, body, latch, .. } = shape;
    let originals: Vec<ValueId> = editor.instructions(header).collect();
    let (phis, body_phis) = (editor.phis(header), editor.phis(body));
    let entry = editor.add_block_before(body, editor.derived_block(body, "preheader"));
    let first = copy_header(editor, shape, &originals, entry);
    let jump_origin = editor.derived(editor.terminator(preheader), "jump");
    editor.insert(Position::End(entry), Instruction::jump(body), jump_origin.clone());

    // The header now runs after the latch, so the body takes its values through phis.
    let others = &originals[phis.len()..];
    for &value in others {
        let incoming = [(entry, first.value(value)), (header, value)];
        carry_into_body(editor, shape, value, &users[value], incoming);
    }
    // It runs for the next iteration, so where it used one of its phis it uses that phi's next value.
    let next_values: FxHashMap<ValueId, ValueId> =
        phis.iter().filter_map(|&phi| Some((phi, editor.get(phi).incoming_from(latch)?))).collect();
    let advance = |value: ValueId| next_values.get(&value).copied().unwrap_or(value);
    for &value in others {
        for operand in editor.operands_mut(value) {
            *operand = advance(*operand);
        }
    }

    // The body is the new header.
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

    let own_exit = split_exit(editor, flow, shape, &first, advance);
    editor.insert(Position::End(own_exit), Instruction::jump(shape.exit), jump_origin);
    move_hints(editor, shape);
}

/// Makes the uses of a header's value that lie outside the header use a phi with these entries.
fn carry_into_body(
    editor: &mut Editor,
    shape: Rotation,
    value: ValueId,
    users: &[ValueId],
    incoming: [(BlockId, ValueId); 2],
) {
    let mut carried = None;
    for &user in users {
        for position in 0..editor.get(user).operands.len() {
            let data = editor.get(user);
            let place = if data.is_phi() { Some(data.targets[position]) } else { data.block };
            if data.operands[position] != value || place == Some(shape.header) {
                continue;
            }
            let phi = *carried.get_or_insert_with(|| {
                let phi = Instruction::phi(editor.ty(value).clone(), incoming);
                editor.insert(Position::Start(shape.body), phi, editor.derived(value, "carried"))
            });
            editor.set_operand(user, position, phi);
        }
    }
}

/// The guard leads to the exit block too, so the loop gets a new one of its own, which is given
/// without its terminator. `first` and `advance` say what a value of the header is in the guard and
/// at the bottom of the loop.
fn split_exit(
    editor: &mut Editor,
    flow: &Flow,
    Rotation { preheader, header, exit, .. }: Rotation,
    first: &Cloner<'_>,
    advance: impl Fn(ValueId) -> ValueId,
) -> BlockId {
    let own_exit = editor.add_block_before(exit, editor.derived_block(exit, "loopexit"));
    for phi in editor.phis(exit) {
        let result = editor.get(phi).incoming_from(header).expect("the header leads to its exit");
        let (copy, origin) = (editor.get(phi).to_instruction(), editor.derived(phi, "lcssa"));
        let closed = editor.insert(Position::End(own_exit), copy, origin);
        editor.set_incoming_from(closed, header, advance(result));
        editor.set_incoming(phi, [(preheader, first.value(result)), (own_exit, closed)]);
    }
    let mut sources = flow.cfg.predecessors(exit).to_vec();
    sources.dedup();
    for from in sources {
        editor.redirect(from, exit, own_exit);
    }
    own_exit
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
