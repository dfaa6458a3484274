//! Which variables and allocations are still to be read at each point, where nothing but the
//! function's own pointers can reach them.

use chrec_analysis::{Aliasing, Flow, Operations};
use chrec_ir::{Body, Editor, Effects, LibraryFunction, Op, Predicate, Table, Value, ValueId};
use rustc_hash::FxHashMap;

/// A set of objects, by their positions. A function's further objects are not followed.
type Set = u128;

#[derive(Default)]
pub(super) struct Dead {
    pub(super) writes: Vec<ValueId>,
    /// The objects that are never read at all, each with its markers, its `free`s and its tests for null.
    pub(super) objects: Vec<(ValueId, Vec<ValueId>)>,
}

/// What one operation does to the objects.
#[derive(Clone, Copy, Default)]
struct Transfer {
    reads: Set,
    /// Those of which no byte keeps its value.
    kills: Set,
    /// The one that it writes to, if that is all that it does.
    only_writes: Set,
}

impl Transfer {
    fn live_before(self, live_after: Set) -> Set {
        // A copy into what is dead is about to go, and reads nothing.
        if self.only_writes != 0 && self.only_writes & live_after == 0 {
            live_after
        } else {
            live_after & !self.kills | self.reads
        }
    }
}

struct Objects<'a> {
    body: &'a Body,
    aliasing: &'a Aliasing,
    bits: FxHashMap<ValueId, Set>,
}

pub(super) fn find_dead(flow: &Flow, aliasing: &Aliasing, operations: &Operations) -> Dead {
    let body = &*flow.body;
    let is_object = |&value: &ValueId| match body.op(value) {
        Op::Alloca => !body.get(value).is_pinned(),
        Op::Call | Op::Invoke => matches!(
            body.get(value).library_function(),
            Some(LibraryFunction::Allocate | LibraryFunction::AllocateZeroed)
        ),
        _ => false,
    };
    let is_private = |&value: &ValueId| {
        aliasing.location(value, None).is_some_and(|whole| aliasing.is_private(&whole))
    };
    let all: Vec<ValueId> = body
        .all_instructions()
        .filter(is_object)
        .filter(is_private)
        .take(Set::BITS as usize)
        .collect();
    if all.is_empty() {
        return Dead::default();
    }
    let objects = Objects {
        body,
        aliasing,
        bits: all.iter().enumerate().map(|(position, &object)| (object, 1 << position)).collect(),
    };
    let order = flow.dominators.reverse_postorder();
    let mut transfers = Table::filled(body.block_count(), Vec::new());
    for &block in order {
        let all = operations.of(block).iter().map(|operation| {
            (operation.value, objects.transfer(operation.value, operation.effects))
        });
        transfers[block] =
            all.filter(|(_, own)| own.reads | own.kills | own.only_writes != 0).rev().collect();
    }

    let mut live_in = Table::filled(body.block_count(), 0);
    let live_out = |live_in: &Table<_, Set>, block| {
        flow.cfg.successors(block).iter().fold(0, |all, &next| all | live_in[next])
    };
    let mut is_stable = false;
    while !std::mem::replace(&mut is_stable, true) {
        for &block in order.iter().rev() {
            let live = transfers[block]
                .iter()
                .fold(live_out(&live_in, block), |live, (_, own)| own.live_before(live));
            is_stable &= std::mem::replace(&mut live_in[block], live) == live;
        }
    }
    let (mut dead, mut ever_read) = (Dead::default(), 0);
    for &block in order {
        let mut live = live_out(&live_in, block);
        for &(value, own) in &transfers[block] {
            if own.only_writes != 0 && own.only_writes & live == 0 {
                dead.writes.push(value);
            } else {
                ever_read |= own.reads | own.only_writes;
            }
            live = own.live_before(live);
        }
    }
    dead.objects = objects.unused(&all, ever_read);
    dead
}

impl Objects<'_> {
    fn bit(&self, pointer: ValueId) -> Set {
        if !self.body.ty(pointer).is_pointer() {
            return 0;
        }
        let object = self.aliasing.location(pointer, None).map(|location| location.object());
        object.and_then(|object| self.bits.get(&object)).copied().unwrap_or(0)
    }

    fn transfer(&self, value: ValueId, effects: Effects) -> Transfer {
        let data = self.body.get(value);
        let named = data.operands.iter().fold(0, |all, &operand| all | self.bit(operand));
        if named == 0 || is_free(data) {
            return Transfer::default();
        }
        if data.op.is_lifetime_marker() {
            let is_whole =
                data.operands.last().is_some_and(|&object| self.is_static_variable(object));
            return Transfer { kills: if is_whole { named } else { 0 }, ..Transfer::default() };
        }
        let Some(written) = self.aliasing.written(data) else {
            return Transfer { reads: named, ..Transfer::default() };
        };
        let object = written.object();
        let target = self.bit(object);
        let is_whole = self.is_static_variable(object)
            && written.start() == (object, 0)
            && written
                .size()
                .is_some_and(|size| Some(size) == self.body.get(object).element().certain_size());
        let reads = if effects.reads() { self.bit(data.operands[1]) } else { 0 };
        Transfer { reads, kills: if is_whole { target } else { 0 }, only_writes: target }
    }

    /// Any other instruction may make many objects, and a write to one kills nothing of the others.
    fn is_static_variable(&self, object: ValueId) -> bool {
        let data = self.body.get(object);
        data.op == Op::Alloca
            && data.block == Some(self.body.entry())
            && data.operands.iter().all(|&count| self.body.get(count).int() == Some(1))
    }

    /// The objects that can go once their writes have, with the instructions that go with each.
    fn unused(&self, all: &[ValueId], mut needed: Set) -> Vec<(ValueId, Vec<ValueId>)> {
        if needed.count_ones() as usize == all.len() {
            return Vec::new();
        }
        let mut users = vec![Vec::new(); all.len()];
        for user in self.body.all_instructions() {
            let data = self.body.get(user);
            for &operand in data.operands {
                let bit = self.bit(operand) & !needed;
                let is_direct = self.bits.contains_key(&operand);
                let tests_for_null = matches!(data.op, Op::Compare(predicate) if predicate.is_equality())
                    && self.body.op(data.operands[1]) == Op::Null;
                match data.op {
                    _ if bit == 0 => {}
                    Op::Gep | Op::Phi | Op::Select => {}
                    _ if self.aliasing.written(data).is_some() => {}
                    _ if data.op.is_lifetime_marker()
                        || is_direct
                            && (is_free(data)
                                || tests_for_null
                                    && !self
                                        .body
                                        .has_attribute(chrec_ir::FunctionFlags::NULL_IS_VALID)) =>
                    {
                        users[bit.trailing_zeros() as usize].push(user);
                    }
                    _ => needed |= bit,
                }
            }
        }
        all.iter()
            .copied()
            .zip(users)
            .filter(|(object, _)| self.bits[object] & needed == 0)
            .collect()
    }
}

fn is_free(data: Value<'_>) -> bool {
    data.op == Op::Call && data.library_function() == Some(LibraryFunction::Free)
}

impl Dead {
    pub(super) fn remove(self, body: &Body, editor: &mut Editor) {
        for write in self.writes {
            if !editor.is_removed(write) {
                editor.remove(write);
            }
        }
        for (object, users) in self.objects {
            for user in users {
                match body.op(user) {
                    // An allocation that is never made cannot fail.
                    Op::Compare(predicate) => {
                        let outcome = editor.bool(predicate == Predicate::Ne);
                        editor.replace(user, outcome);
                    }
                    _ => editor.remove(user),
                }
            }
            if body.op(object) == Op::Invoke {
                editor.remove_unwind_edge(object);
            }
            let nothing = editor.poison(body.ty(object).clone());
            editor.replace(object, nothing);
        }
    }
}
