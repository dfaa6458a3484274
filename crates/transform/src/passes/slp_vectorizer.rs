//! `slp-vectorizer`: turns stores to neighbouring elements into one, and like work for them into
//! vector operations. This is Larsen and Amarasinghe's *superword-level parallelism*.
//!
//! ```text
//! a[0] = b[0] * x          a[0..2] = b[0..2] * splat x
//! a[1] = b[1] * x
//! ```
//!
//! All new code goes where the last store of the run was. The scalars that something else needs stay.

mod address;
mod tree;

use chrec_analysis::{Aliasing, users};
use chrec_ir::{BlockId, Body, Editor, Effects, FunctionFlags, Op, Type, ValueId};

use crate::machine::Machine;
use crate::utilities::{is_lane_type, remove_dead_code};
use crate::{Declined, PassContext};
use address::Address;
use tree::Tree;

super::pass!(SlpVectorizer { targets_cranelift: bool }, "slp-vectorizer", Function, run);

/// How many instructions an access may be moved past.
const MAX_DISTANCE: usize = 160;
/// How many stores are compared with each other.
const MAX_STORES: usize = 128;
/// Shorter vectors gain too little, and the scalar back end can merge their constants.
const MIN_BITS: u32 = 128;
/// What a run must save. A vector load of elements that were just stored one by one has to wait.
const MIN_GAIN: u32 = 3;

fn run(context: &mut PassContext<'_>, options: &SlpVectorizer) {
    let body = &**context.code().body(context.db());
    let runs: Vec<Vec<ValueId>> =
        body.blocks().flat_map(|block| runs_of_stores(body, block)).collect();
    if runs.is_empty() || body.has_attribute(FunctionFlags::SANITIZED) {
        return;
    }
    let Some(machine) = Machine::of(body.header(), options.targets_cranelift) else { return };
    let mut editor = context.editor();
    for run in &runs {
        let mut rest = &run[..];
        while !rest.is_empty() {
            let done = vectorize_prefix(context, &mut editor, machine, rest);
            rest = &rest[done.unwrap_or(1)..];
        }
    }
    if editor.changes() > 0 {
        remove_dead_code(&mut editor);
        context.commit(editor);
    }
}

fn stored_bits(body: &Body, store: ValueId) -> u32 {
    body.target().bits(body.ty(body.operand(store, 0))).unwrap_or(0) as u32
}

/// The stores of a block to elements that follow each other, lowest first.
fn runs_of_stores(body: &Body, block: BlockId) -> Vec<Vec<ValueId>> {
    let stored_type = |store: ValueId| body.ty(body.operand(store, 0));
    let is_candidate = |&value: &ValueId| {
        body.op(value) == Op::Store
            && body.get(value).is_plain_access()
            && is_lane_type(body, stored_type(value))
            && *stored_type(value) != Type::BOOL
    };
    let stores: Vec<ValueId> = body.instructions(block).filter(is_candidate).collect();
    let mut runs = Vec::new();
    for nearby in stores.chunks(MAX_STORES).filter(|nearby| nearby.len() > 1) {
        let mut placed: Vec<(Address, ValueId)> = nearby
            .iter()
            .map(|&store| (Address::of(body, body.operand(store, 1)), store))
            .collect();
        placed.sort();
        let follows = |one: &(Address, ValueId), next: &(Address, ValueId)| {
            stored_type(one.1) == stored_type(next.1)
                && one.0.bytes_to(&next.0) == Some(i64::from(stored_bits(body, one.1) / 8))
        };
        let long = placed
            .chunk_by(follows)
            .filter(|run| run.len() as u32 * stored_bits(body, run[0].1) >= MIN_BITS);
        runs.extend(long.map(|run| run.iter().map(|own| own.1).collect()));
    }
    runs
}

/// Vectorises as many of the first stores of a run as pay, and gives their number.
fn vectorize_prefix(
    context: &mut PassContext<'_>,
    editor: &mut Editor,
    machine: Machine,
    run: &[ValueId],
) -> Option<usize> {
    let bits = stored_bits(context.code().body(context.db()), run[0]);
    let most = (machine.register_bits / bits).min(run.len() as u32);
    let powers = (1..=most.ilog2()).rev();
    for lanes in powers.map(|power| 1 << power).filter(|lanes| lanes * bits >= MIN_BITS) {
        let stores = &run[..lanes as usize];
        match plan(context, editor, machine, stores) {
            Ok(tree) => {
                tree.emit(editor);
                context.changed_instruction(run[0], format_args!("made one store of {lanes}"));
                return Some(stores.len());
            }
            Err(reason) => context.declined_instruction(run[0], reason),
        }
    }
    None
}

fn plan<'a>(
    context: &PassContext<'a>,
    editor: &Editor,
    machine: Machine,
    stores: &'a [ValueId],
) -> Result<Tree<'a>, Declined> {
    let tree = Tree::of(context.code().body(context.db()), stores);
    if tree.vector_cost(machine) + MIN_GAIN > tree.saving(users(context.db(), context.code())) {
        return Err("vectors would not be faster".into());
    }
    let may_sink = |access: ValueId| can_sink(editor, context.aliasing(), access, &tree);
    if !stores.iter().copied().chain(tree.loads()).all(may_sink) {
        return Err("an instruction between the accesses may touch the same memory".into());
    }
    Ok(tree)
}

/// Whether an access can be done where the tree's last store is. The tree's loads all stay ahead of
/// its stores, so they need not mind those.
fn can_sink(editor: &Editor, aliasing: &Aliasing, access: ValueId, tree: &Tree<'_>) -> bool {
    let (data, last) = (editor.get(access), tree.last_store());
    let (Some(location), Some((pointer, _))) = (aliasing.accessed(data), data.access()) else {
        return false;
    };
    let (address, is_store) = (Address::of(editor, pointer), data.op == Op::Store);
    let conflicts = if is_store { Effects::MEMORY } else { Effects::WRITES };
    let is_apart = |other: ValueId| {
        let other = editor.get(other);
        let (pointer, ty) = other.access().filter(|_| other.is_plain_access())?;
        let gap = address.bytes_to(&Address::of(editor, pointer))?;
        let size = if gap < 0 { editor.target().store_size(ty)? } else { location.size()? };
        Some(gap.unsigned_abs() >= size)
    };
    let mut current = access;
    for _ in 0..MAX_DISTANCE {
        if current == last {
            return true;
        }
        let Some(next) = editor.next(current) else { return false };
        current = next;
        let effects = editor.get(current).effects();
        let is_hint = editor.op(current).is_hint();
        if tree.stores.contains(&current) || editor.get(current).is_pure() {
            continue;
        }
        // A call may never return, or may free the memory. A scope that is declared anew says
        // nothing of the accesses before it.
        if is_hint && editor.get(current).scopes().is_some()
            || !is_hint && !editor.get(current).is_plain_access() && !effects.is_empty()
            || is_apart(current) != Some(true)
                && aliasing.may_touch(editor.get(current), conflicts, &location)
        {
            return false;
        }
    }
    false
}
