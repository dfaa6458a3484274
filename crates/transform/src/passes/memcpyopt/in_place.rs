//! Builds a value where it is going, and not in a variable from which it is then copied.
//!
//! ```llvm
//! call void @make(ptr sret(%T) %temporary)          ; becomes @make(ptr sret(%T) %result)
//! call void @llvm.memcpy(ptr %result, ptr %temporary, i64 48, i1 false)
//! ```

use chrec_analysis::{Aliasing, Location, Operation, Operations};
use chrec_ir::{Editor, Effects, Flags, Int, Intrinsic, Op, Position, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_OPERATIONS;

/// All instructions that use a pointer into one variable, other than to derive another.
#[derive(Default)]
struct Users {
    markers: Vec<ValueId>,
    others: Vec<ValueId>,
}

struct Plan {
    temporary: ValueId,
    destination: Location,
    /// The `lifetime.start` of the destination, if it must come before this first use of the temporary.
    early_start: Option<(ValueId, ValueId)>,
    align: u8,
}

pub(super) fn build_in_place(
    editor: &mut Editor,
    aliasing: &Aliasing,
    operations: &Operations,
    copies: &[ValueId],
) {
    let users = users_of_variables(editor, aliasing);
    // Aliasing no longer knows what pointers into these point to.
    let mut merged = FxHashSet::default();
    for &copy in copies {
        let Some(plan) = plan(editor, aliasing, operations, &users, copy) else { continue };
        if merged.contains(&plan.temporary) || merged.contains(&plan.destination.object()) {
            continue;
        }
        merged.extend([plan.temporary, plan.destination.object()]);
        apply(editor, &users[&plan.temporary], copy, &plan);
    }
}

fn users_of_variables(editor: &Editor, aliasing: &Aliasing) -> FxHashMap<ValueId, Users> {
    let mut users = FxHashMap::<ValueId, Users>::default();
    for user in editor.all_instructions() {
        let data = editor.get(user);
        if data.op == Op::Gep {
            continue;
        }
        for &operand in data.operands.iter().filter(|&&operand| editor.ty(operand).is_pointer()) {
            let object = aliasing.location(operand, None).map(|location| location.object());
            if let Some(variable) = object.filter(|&object| editor.op(object) == Op::Alloca) {
                let own = users.entry(variable).or_default();
                let list =
                    if data.op.is_lifetime_marker() { &mut own.markers } else { &mut own.others };
                if list.last() != Some(&user) {
                    list.push(user);
                }
            }
        }
    }
    users
}

fn plan(
    editor: &Editor,
    aliasing: &Aliasing,
    operations: &Operations,
    users: &FxHashMap<ValueId, Users>,
    copy: ValueId,
) -> Option<Plan> {
    let (source, destination) =
        (aliasing.copied(editor.get(copy))?, aliasing.written(editor.get(copy))?);
    let (temporary, object) = (source.object(), destination.object());
    let size = static_size(editor, temporary)
        .filter(|&size| source.start() == (temporary, 0) && source.size() == Some(size))?;
    let offset = u64::try_from(destination.start().1)
        .ok()
        .filter(|_| destination.start().0 == object && object != temporary)?;
    if !aliasing.is_private(&source)
        || !aliasing.is_private(&destination)
        || editor.ty(object) != editor.ty(temporary)
    {
        return None;
    }

    // The destination is written earlier than it was, and so must be there whatever happens.
    let (target, align) = (editor.get(object), editor.get(temporary).align?);
    let result = target
        .attributes()
        .pointee()
        .filter(|_| target.op == Op::Parameter && target.attributes().is_struct_result());
    let room = result.map_or_else(|| static_size(editor, object), |(_, ty)| ty.size())?;
    let is_aligned = offset.trailing_zeros() >= align.into()
        && (result.is_none() || target.known_align() >= Some(align));
    // The callee's accesses have the temporary's types, and would seem apart from those of another.
    let is_typed = |user: &ValueId| editor.get(*user).access_tag().is_some();
    let types_clash = result.is_none()
        && target.element() != editor.get(temporary).element()
        && users[&object].others.iter().any(is_typed);
    if offset + size > room || !is_aligned || types_clash {
        return None;
    }

    // Every use of the temporary leads straight to the copy, and the destination holds nothing.
    let uses = &users[&temporary].others;
    if uses.len() > MAX_OPERATIONS {
        return None;
    }
    let (mut missing, mut first, mut start, mut may_leave) = (uses.len() - 1, copy, None, false);
    let mut budget = MAX_OPERATIONS;
    for earlier in operations.leading_to(copy) {
        let data = editor.get(earlier.value);
        budget = budget.checked_sub(1)?;
        if missing > 0 {
            may_leave |= data.block != editor.block_of(copy)
                || earlier.effects.contains(Effects::MAY_UNWIND)
                    && !is_dead_on_unwind(editor, object);
        }
        if data.op == Op::Intrinsic(Intrinsic::LifetimeStart)
            && data.operands.last() == Some(&object)
            && start.is_none()
        {
            start = Some((earlier.value, missing > 0));
        } else if data.op.is_lifetime_marker() && data.operands.last() == Some(&temporary) && missing > 0
            || editor.is_removed(earlier.value)
            || aliasing.may_touch(data, Effects::READS | Effects::WRITES, &destination)
            // Once the start has moved up, any other part of the object would be lost to it.
            || start.is_some() && aliasing.may_touch(data, Effects::READS | Effects::WRITES, &aliasing.location(object, None)?)
        {
            return None;
        } else if uses.contains(&earlier.value) {
            (missing, first) = (missing - 1, earlier.value);
        }
        if missing == 0 && start.is_some() {
            break;
        }
    }
    // A result, or a variable with no markers, holds nothing only at the function's start.
    let is_fresh = match start {
        Some((start, is_late)) => !is_late || editor.block_of(start) == editor.block_of(first),
        None => leads_from_entry(editor, operations, copy) && (result.is_none() || !may_leave),
    };
    // The destination starts anew on each iteration, so the temporary must not carry anything round.
    let starts_temporary = |earlier: &Operation| {
        let data = editor.get(earlier.value);
        data.op == Op::Intrinsic(Intrinsic::LifetimeStart)
            && data.operands.last() == Some(&temporary)
    };
    if start.is_some()
        && operations.may_repeat(copy)
        && !operations.leading_to(first).take(MAX_OPERATIONS).any(starts_temporary)
    {
        return None;
    }
    let early_start = start.filter(|&(_, is_late)| is_late).map(|(start, _)| (start, first));
    (missing == 0 && first != copy && is_fresh).then_some(Plan {
        temporary,
        destination,
        early_start,
        align,
    })
}

fn leads_from_entry(editor: &Editor, operations: &Operations, copy: ValueId) -> bool {
    let earliest = operations.leading_to(copy).last().map_or(copy, |operation| operation.value);
    editor.block_of(earliest) == Some(editor.entry())
}

fn is_dead_on_unwind(editor: &Editor, object: ValueId) -> bool {
    editor.op(object) == Op::Alloca
        || editor.get(object).attributes().unknown().iter().any(|text| text == "dead_on_unwind")
}

/// The size of a variable that is made once, on entry.
fn static_size(editor: &Editor, variable: ValueId) -> Option<u64> {
    let data = editor.get(variable);
    let is_single = data.operands.iter().all(|&count| editor.resolved(count).int() == Some(1));
    let is_static = data.op == Op::Alloca
        && data.block == Some(editor.entry())
        && is_single
        && !data.is_pinned();
    is_static.then(|| data.element().certain_size())?
}

fn apply(editor: &mut Editor, users: &Users, copy: ValueId, plan: &Plan) {
    let (object, offset) = plan.destination.start();
    let mut position = Position::Start(editor.entry());
    if editor.op(object) == Op::Alloca {
        editor.set_align(object, editor.get(object).align.max(Some(plan.align)));
        editor.move_to(object, position);
        position = Position::After(object);
    }
    let mut address = object;
    if offset > 0 {
        let (offset, origin) = (
            editor.int(Int::from_signed(64, offset.into())),
            editor.derived(plan.temporary, "place"),
        );
        address = editor.at(position).with_origin(origin).offset_with(
            Flags::INBOUNDS | Flags::NUSW,
            object,
            offset,
        );
    }
    if let Some((start, first_use)) = plan.early_start {
        editor.move_to(start, Position::Before(first_use));
    }
    for &marker in &users.markers {
        editor.remove(marker);
    }
    for &user in &users.others {
        editor.forget_aliasing(user);
    }
    editor.remove(copy);
    editor.replace(plan.temporary, address);
}
