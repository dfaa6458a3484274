//! `noalias`, `readonly`, `writeonly` and `readnone` on a pointer parameter.

use chrec_ir::AttributeFlags;
use rustc_hash::FxHashMap;

use super::effects::WrittenBytes;
use super::tag::Basis;
use super::{Access, AccessKind, PoisonedBytes};
use crate::memory::{ObjectId, ObjectKind};
use crate::stop::{Result, undefined};

/// One parameter, during one call.
pub(super) struct Parameter {
    flags: AttributeFlags,
    /// No pointer that is based on the parameter can reach another.
    object: ObjectId,
    /// For `noalias`, by [chunk](Access::chunks).
    history: FxHashMap<u64, History>,
    /// For `writeonly`.
    written: WrittenBytes,
}

/// What has happened to some bytes during the call, with a bit for each.
#[derive(Default)]
struct History {
    accessed_through_parameter: u64,
    accessed_otherwise: u64,
    modified: u64,
}

impl Parameter {
    pub(super) fn new(flags: AttributeFlags, object: ObjectId) -> Parameter {
        Parameter { flags, object, history: FxHashMap::default(), written: WrittenBytes::default() }
    }

    /// Whether no pointer that is based on it may be used after the call.
    pub(super) fn is_not_retained(&self) -> bool {
        self.flags.intersects(AttributeFlags::NOCAPTURE | AttributeFlags::UNRETAINED)
    }

    pub(super) fn check(
        &mut self,
        access: &Access,
        basis: Basis,
        poisoned: &mut PoisonedBytes,
    ) -> Result<()> {
        if access.object != self.object {
            return Ok(());
        }
        let is_readonly = self.flags.contains(AttributeFlags::READONLY);
        let is_writeonly = self.flags.contains(AttributeFlags::WRITEONLY);
        let is_based = basis == Basis::Based;
        match access.kind {
            _ if is_based && is_readonly && is_writeonly => {
                return undefined("an access through a `readnone` parameter");
            }
            AccessKind::Write if is_based && is_readonly => {
                return undefined("a write through a `readonly` parameter");
            }
            AccessKind::Write if is_writeonly => self.written.add(access),
            AccessKind::Read
                if is_based && is_writeonly && access.object_kind != ObjectKind::Constant =>
            {
                self.written.poison_others(access, poisoned);
            }
            _ => {}
        }
        if self.flags.contains(AttributeFlags::NOALIAS) {
            self.check_noalias(access, basis)
        } else {
            Ok(())
        }
    }

    /// A byte that is modified at any time during the call may be reached through the parameter or
    /// otherwise, but not in both ways. The order of the accesses does not matter.
    fn check_noalias(&mut self, access: &Access, basis: Basis) -> Result<()> {
        for (chunk, bytes) in access.chunks() {
            let history = self.history.entry(chunk).or_default();
            match basis {
                Basis::Based => history.accessed_through_parameter |= bytes,
                Basis::NotBased => history.accessed_otherwise |= bytes,
                Basis::Unknown => {}
            }
            if access.kind == AccessKind::Write {
                history.modified |= bytes;
            }
            if history.accessed_through_parameter & history.accessed_otherwise & history.modified
                != 0
            {
                return undefined(
                    "modified memory is reached both through a `noalias` parameter and otherwise",
                );
            }
        }
        Ok(())
    }
}
