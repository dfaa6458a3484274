//! `!alias.scope` and `!noalias`.
//!
//! Two accesses that their scopes keep apart must not touch the same byte, unless both only read
//! it. A scope begins anew with each call of its function, and each time that it is declared:
//!
//! ```llvm
//! loop:
//!   call void @llvm.experimental.noalias.scope.decl(metadata !s)
//!   %x = load i8, ptr %from, !alias.scope !s
//!   store i8 %x, ptr %to, !noalias !s   ; The next iteration may load this.
//! ```

use std::sync::Arc;

use chrec_ir::{Scope, Scopes};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Access, AccessKind};
use crate::memory::{ObjectId, ObjectKind};
use crate::stop::{Result, undefined};

/// How many bytes share one entry of the history.
const WORD: u64 = 8;
/// A history of more words is forgotten, which can only hide a fault.
const MAX_WORDS: usize = 1 << 18;

/// A frame's clock starts at [`START`], and each declaration advances it.
type Time = u64;
const NEVER: Time = 0;
const START: Time = 1;

/// The scopes of one call of a function.
pub(super) struct FrameScopes {
    pub(super) depth: usize,
    now: Time,
    declared_at: FxHashMap<Scope, Time>,
    /// Those of the instruction that is running, and the first object that it may have made.
    running: Option<(Arc<Scopes>, ObjectId)>,
    history: FxHashMap<(ObjectId, u64), SmallVec<[LastAccesses; 1]>>,
}

/// When each byte of a word was last accessed with certain scopes. An earlier access says no more,
/// since a scope that has lasted from that one has lasted from the last one too.
struct LastAccesses {
    scopes: Arc<Scopes>,
    read_at: [Time; WORD as usize],
    written_at: [Time; WORD as usize],
}

impl FrameScopes {
    pub(super) fn new(depth: usize) -> FrameScopes {
        FrameScopes {
            depth,
            now: START,
            declared_at: FxHashMap::default(),
            running: None,
            history: FxHashMap::default(),
        }
    }

    pub(super) fn declare(&mut self, scopes: &[Scope]) {
        self.now += 1;
        self.declared_at.extend(scopes.iter().map(|&scope| (scope, self.now)));
    }

    pub(super) fn enter(&mut self, scopes: &Arc<Scopes>, first_local: ObjectId) {
        self.running = Some((Arc::clone(scopes), first_local));
    }

    pub(super) fn leave(&mut self) {
        self.running = None;
    }

    pub(super) fn check(&mut self, access: &Access) -> Result<()> {
        let Some((scopes, first_local)) = &self.running else { return Ok(()) };
        if access.object >= *first_local || access.object_kind == ObjectKind::Constant {
            return Ok(());
        }
        if self.history.len() > MAX_WORDS {
            self.history.clear();
        }
        let is_write = access.kind == AccessKind::Write;
        let offsets = access.offsets();
        for word in offsets.start / WORD..offsets.end.div_ceil(WORD) {
            let first = offsets.start.saturating_sub(word * WORD) as usize;
            let end = (offsets.end - word * WORD).min(WORD) as usize;
            let earlier = self.history.entry((access.object, word)).or_default();
            for last in earlier.iter() {
                let Some(since) = apart_since(scopes, &last.scopes, &self.declared_at) else {
                    continue;
                };
                let conflicts = |byte: usize| {
                    last.written_at[byte] >= since || is_write && last.read_at[byte] >= since
                };
                if (first..end).any(conflicts) {
                    return undefined(
                        "two accesses overlap although their alias scopes keep them apart",
                    );
                }
            }
            let position =
                earlier.iter().position(|last| last.scopes == *scopes).unwrap_or_else(|| {
                    let never = [NEVER; WORD as usize];
                    earlier.push(LastAccesses {
                        scopes: Arc::clone(scopes),
                        read_at: never,
                        written_at: never,
                    });
                    earlier.len() - 1
                });
            let own = &mut earlier[position];
            let times = if is_write { &mut own.written_at } else { &mut own.read_at };
            times[first..end].fill(self.now);
        }
        Ok(())
    }
}

/// The earliest time from which on accesses with these scopes are kept apart, if they are at all.
///
/// They are if, in some domain, one is `!noalias` with every scope that the other is in. That has
/// held since the last of those scopes was declared.
fn apart_since(one: &Scopes, other: &Scopes, declared_at: &FxHashMap<Scope, Time>) -> Option<Time> {
    let start_of = |scope: &Scope| declared_at.get(scope).copied().unwrap_or(START);
    let one_way = |inside: &[Scope], apart: &[Scope]| {
        let domains = inside.chunk_by(|scope, next| scope.domain == next.domain);
        let covered = domains.filter(|domain| domain.iter().all(|scope| apart.contains(scope)));
        covered.filter_map(|domain| domain.iter().map(start_of).max()).min()
    };
    [one_way(&one.inside, &other.apart), one_way(&other.inside, &one.apart)]
        .into_iter()
        .flatten()
        .min()
}
