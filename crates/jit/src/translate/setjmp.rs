//! Calls that return twice, such as `setjmp` and `vfork`.
//!
//! When one returns again, every value that is live across it must be what it was when the call was
//! made. Registers and spill slots hold anything by then, so such a value lives in memory of its
//! own. That is not enough if it has been computed again meanwhile:
//!
//! ```llvm
//! loop:  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
//!        ...
//! save:  %again = call i32 @setjmp(ptr @buffer)   ; in one iteration only
//!        ...
//! back:  ret i32 %i                               ; a C variable that has not changed since
//! ```
//!
//! So each call also has a snapshot of its live values, and restores that after every return.

use chrec_ir::{BlockId, Effects, Table, ValueId};
use rustc_hash::FxHashMap;

use super::numbering::Numbering;
use super::scalars::{Kind, leaves};
use super::stack::Local;
use super::{Home, Translator};
use crate::compiled::Supported;

/// The room that each scalar of a value has in memory.
pub(super) const SCALAR_SIZE: u64 = 16;

#[derive(Default)]
pub(super) struct LiveAcross {
    /// For each call, those that need its snapshot.
    snapshots: FxHashMap<ValueId, Vec<ValueId>>,
}

/// Each value's own memory, its copy, and their size.
pub(super) struct Snapshot(Vec<(Local, Local, u64)>);

impl Translator<'_> {
    /// Finds what is live across each call that returns twice, by walking back from every use of a
    /// value to its definition.
    pub(super) fn find_live_across(&mut self) {
        let (cfg, order) = (self.body.cfg(), self.flow.dominators.reverse_postorder());
        let (body, numbering) = (self.body, Numbering::new(self.body, order));
        let mut calls: Table<BlockId, Vec<ValueId>> = Table::filled(body.block_count(), Vec::new());
        // A value, and a block in which it is needed up to some position.
        let mut uses = Vec::new();
        for &block in order {
            for user in body.instructions(block) {
                let data = body.get(user);
                if data.effects().contains(Effects::RETURNS_TWICE) {
                    calls[block].push(user);
                }
                if data.is_phi() {
                    uses.extend(data.incoming().map(|(from, value)| (value, from, u32::MAX)));
                } else {
                    uses.extend(
                        data.operands.iter().map(|&value| (value, block, numbering.values[user])),
                    );
                }
            }
        }
        uses.retain(|&(value, ..)| body.block_of(value).is_some() && !self.is_static_alloca(value));
        uses.sort_unstable();

        // What is computed before the first such call is computed only once, and needs no snapshot.
        let first_call = calls[body.entry()].first().map(|&call| numbering.values[call]);
        let prologue_end = first_call.unwrap_or(numbering.blocks[body.entry()].end);
        self.in_memory.extend(body.parameters());
        let mut live = LiveAcross::default();
        let mut live_in: Table<BlockId, Option<ValueId>> = Table::filled(body.block_count(), None);
        let mut work = Vec::new();
        for (value, block, until) in uses {
            work.push((block, until));
            while let Some((block, until)) = work.pop() {
                let is_defined_here = body.block_of(value) == Some(block);
                let from = if is_defined_here { numbering.values[value] } else { 0 };
                for &call in calls[block]
                    .iter()
                    .filter(|&&call| (from + 1..until).contains(&numbering.values[call]))
                {
                    self.in_memory.insert(value);
                    let snapshot = live.snapshots.entry(call).or_default();
                    if numbering.values[value] >= prologue_end && snapshot.last() != Some(&value) {
                        snapshot.push(value);
                    }
                }
                if !is_defined_here && live_in[block].replace(value) != Some(value) {
                    work.extend(cfg.predecessors(block).iter().map(|&from| (from, u32::MAX)));
                }
            }
        }
        self.live_across = live;
    }

    /// Copies the values that are live across `call`.
    pub(super) fn take_snapshot(&mut self, call: ValueId) -> Supported<Snapshot> {
        let mut copies = Vec::new();
        for value in self.live_across.snapshots.remove(&call).unwrap_or_default() {
            let Some(Home::Memory(home)) = self.homes[value] else { continue };
            let size = leaves(self.type_of(value))?.len() as u64 * SCALAR_SIZE;
            let copy = self.local(size, SCALAR_SIZE);
            self.copy_local(copy, home, size);
            copies.push((home, copy, size));
        }
        Ok(Snapshot(copies))
    }

    /// It comes right after the call.
    pub(super) fn restore_snapshot(&mut self, snapshot: Snapshot) {
        self.helper("landed", &[], Kind::POINTER);
        for (home, copy, size) in snapshot.0 {
            self.copy_local(home, copy, size);
        }
    }

    fn copy_local(&mut self, to: Local, from: Local, size: u64) {
        let (to, from) = (self.local_address(to), self.local_address(from));
        self.copy_bytes(to, from, size);
    }
}
