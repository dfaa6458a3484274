//! `memory(…)` on a function or a call.
//!
//! A write that is not allowed is undefined behaviour. A read that is not allowed gives poison, as
//! the LangRef says of `memory(write)`. That way a load whose result goes unused, such as one that
//! was hoisted from a path that never runs, breaks no promise.

use chrec_ir::Effects;
use rustc_hash::FxHashMap;

use super::tag::Basis;
use super::{Access, AccessKind, PoisonedBytes};
use crate::memory::{ObjectId, ObjectKind};
use crate::stop::{Result, undefined};

/// What one call may do.
pub(super) struct AllowedEffects {
    allowed: Effects,
    /// The call has made this object and all later ones, so nobody sees what it does to them.
    first_local: ObjectId,
    written: WrittenBytes,
}

impl AllowedEffects {
    pub(super) fn new(allowed: Effects, first_local: ObjectId) -> AllowedEffects {
        AllowedEffects { allowed, first_local, written: WrittenBytes::default() }
    }

    /// `basis` says whether the access is based on one of the call's arguments.
    pub(super) fn check(
        &mut self,
        access: &Access,
        basis: Basis,
        poisoned: &mut PoisonedBytes,
    ) -> Result<()> {
        if access.object >= self.first_local || access.object_kind == ObjectKind::Constant {
            return Ok(());
        }
        let location = match basis {
            Basis::Based => Effects::ARGUMENT_MEMORY,
            Basis::NotBased => Effects::OTHER_MEMORY,
            Basis::Unknown => Effects::ARGUMENT_MEMORY | Effects::OTHER_MEMORY,
        };
        let allowed = self.allowed & location;
        match access.kind {
            AccessKind::Read if allowed.reads() => {}
            AccessKind::Read => self.written.poison_others(access, poisoned),
            AccessKind::Write if !allowed.writes() => return forbidden_write(),
            AccessKind::Write if !allowed.reads() => self.written.add(access),
            AccessKind::Write => {}
        }
        Ok(())
    }

    pub(super) fn check_inaccessible_write(&self) -> Result<()> {
        if self.allowed.contains(Effects::WRITES_INACCESSIBLE) { Ok(()) } else { forbidden_write() }
    }
}

fn forbidden_write() -> Result<()> {
    undefined("a write that `memory(…)` rules out")
}

/// The bytes that a call has written. It may read those back even where it may only write.
#[derive(Default)]
pub(super) struct WrittenBytes {
    chunks: FxHashMap<(ObjectId, u64), u64>,
}

impl WrittenBytes {
    pub(super) fn add(&mut self, access: &Access) {
        for (chunk, bytes) in access.chunks() {
            *self.chunks.entry((access.object, chunk)).or_default() |= bytes;
        }
    }

    /// Lists the bytes of `access` that have not been written.
    pub(super) fn poison_others(&self, access: &Access, poisoned: &mut PoisonedBytes) {
        let is_written = |offset: u64| {
            let bytes = self.chunks.get(&(access.object, offset / 64));
            bytes.is_some_and(|bytes| bytes >> (offset % 64) & 1 == 1)
        };
        poisoned.extend(access.offsets().filter(|&offset| !is_written(offset)));
    }
}
