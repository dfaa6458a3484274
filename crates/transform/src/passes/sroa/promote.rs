//! Replaces the variables that are only loaded and stored whole, and as one type or as vectors of one
//! size.

use chrec_analysis::Flow;
use chrec_ir::{Adjacency, CastOp, Editor, Id, Instruction, Intrinsic, Op, Table, Type, ValueId};

use crate::utilities::{Access, SsaBuilder};

/// What a round of promotion did.
#[derive(Default)]
pub(super) struct Promoted {
    pub(super) any: bool,
    /// A promoted variable held the address of another, which may now be promotable itself.
    pub(super) held_addresses: bool,
}

pub(super) fn promote(editor: &mut Editor, flow: &Flow, ssa: &mut SsaBuilder<'_>) -> Promoted {
    let mut variables = super::variables(editor, flow);
    let mut promoted = Promoted::default();
    if variables.is_empty() {
        return promoted;
    }
    let (promotable, users) = find_users(editor, flow, &variables);
    variables.retain(|&variable| promotable[variable]);
    let too_costly = super::budget::too_costly(editor, flow, ssa, &variables, &users);
    let mut accesses = Vec::new();
    // Phis go in at the top of their blocks, so this leaves them in the order of the variables.
    for &variable in variables.iter().rev().filter(|variable| !too_costly.contains(variable)) {
        let types = || users[variable].iter().filter_map(|&user| accessed_type(editor, user));
        let ty = types().max_by_key(|ty| ty.lanes()).cloned();
        let stored = editor.get(variable).element();
        let fits = |ty: &Type| {
            let size = editor.header().target.store_size(ty);
            ty == stored.ty() || size.zip(stored.size()).is_some_and(|(size, room)| size <= room)
        };
        if !ty.as_ref().is_none_or(|ty| fits(ty) && types().all(|other| can_hold(ty, other))) {
            continue;
        }

        accesses.clear();
        for &user in &users[variable] {
            let block = editor.block_of(user);
            let access = match (editor.op(user), &ty) {
                (Op::Load, Some(ty)) => Some(Access::Read(load_as(editor, user, ty))),
                (Op::Store, Some(ty)) => {
                    let mut value = editor.get(user).operands[0];
                    if editor.ty(value) != ty {
                        value =
                            editor.before(user, "lanes").cast(CastOp::Bitcast, value, ty.clone());
                    }
                    promoted.held_addresses |= points_to_variable(editor, value);
                    Some(Access::Write(value))
                }
                // Nothing flows round a loop in a variable that starts anew in each iteration.
                (op, Some(ty)) if op.intrinsic() == Some(Intrinsic::LifetimeStart) => {
                    Some(Access::Write(editor.undef(ty.clone())))
                }
                _ => None,
            };
            accesses.extend(block.zip(access));
            editor.remove(user);
        }
        if let Some(ty) = ty {
            ssa.rewrite(editor, ty, editor.derived(variable, "phi"), &accesses);
        }
        editor.remove(variable);
        promoted.any = true;
    }
    promoted
}

/// Whether a variable of type `ty` can stand for memory that is also accessed as `other`. Its lanes
/// must be whole bytes, and parts of the other's: a wider lane would spread poison further than
/// memory does. Pointers are left out, since they would lose their provenance.
fn can_hold(ty: &Type, other: &Type) -> bool {
    let shape = |ty: &Type| {
        let width = match ty.scalar() {
            Type::Int(width) => width,
            Type::Float(kind) => kind.bits(),
            _ => return None,
        };
        let (length, is_scalable) = ty.lanes()?;
        (!is_scalable && matches!(width, 8 | 16 | 32 | 64)).then_some((width, u64::from(length)))
    };
    ty == other
        || shape(ty).zip(shape(other)).is_some_and(|((width, length), (wider, fewer))| {
            width <= wider && u64::from(width) * length == u64::from(wider) * fewer
        })
}

/// The load itself, or a stand-in of type `ty`, already removed, whose cast takes its place.
fn load_as(editor: &mut Editor, load: ValueId, ty: &Type) -> ValueId {
    let (own, address) = (editor.ty(load).clone(), editor.operand(load, 0));
    if own == *ty {
        return load;
    }
    let mut builder = editor.before(load, "lanes");
    let stand_in = builder.insert(Instruction::new(Op::Load, ty.clone(), &[address]));
    let cast = builder.cast(CastOp::Bitcast, stand_in, own);
    editor.remove(stand_in);
    editor.replace(load, cast);
    stand_in
}

pub(super) fn points_to_variable(editor: &Editor, pointer: ValueId) -> bool {
    let base = |&at: &ValueId| matches!(editor.op(at), Op::Gep).then(|| editor.get(at).operands[0]);
    let mut bases = std::iter::successors(Some(pointer), base).take(8);
    bases.any(|at| matches!(editor.op(at), Op::Alloca))
}

fn accessed_type(editor: &Editor, user: ValueId) -> Option<&Type> {
    Some(editor.get(user).access()?.1)
}

/// Which variables have only loads, stores and lifetime markers as users, and those users.
fn find_users(
    editor: &mut Editor,
    flow: &Flow,
    variables: &[ValueId],
) -> (Table<ValueId, bool>, Adjacency<ValueId, ValueId>) {
    let mut promotable = Table::filled(editor.value_count(), false);
    variables.iter().for_each(|&variable| promotable[variable] = true);
    let mut users = Vec::with_capacity(editor.value_count() / 2);
    for &block in flow.dominators.preorder() {
        let mut next = editor.first(block);
        while let Some(user) = next {
            next = editor.next(user);
            editor.resolve_operands(user);
            let data = editor.get(user);
            for (position, &operand) in data.operands.iter().enumerate() {
                if !promotable[operand] {
                    continue;
                }
                let is_address = position + 1 == data.operands.len();
                promotable[operand] =
                    is_address && (data.is_plain_access() || data.op.is_lifetime_marker());
                users.push((operand, user));
            }
        }
    }
    let count = variables.iter().max().map_or(0, |&last| last.index() + 1);
    (promotable, Adjacency::new(count, users.iter().copied()))
}
