//! Writes an instruction's metadata attachments.
//!
//! One that was read is written as it was for as long as it holds. What the model says beyond
//! those is written from the model.

use std::fmt::Write;

use bitflags::bitflags;

use super::{Printer, Written};
use crate::{AttributeFlags, Int, Intrinsic, LoopHints, Marks, Op, Value, ValueId};

bitflags! {
    /// The modelled attachments that have been written.
    #[derive(Clone, Copy, Default)]
    struct Done: u8 {
        const WEIGHTS = 1;
        const SCOPES = 1 << 1;
        const PROMISES = 1 << 2;
        const INVARIANT = 1 << 3;
    }
}

/// The `!llvm.loop` that a latch was read with.
struct LoopId<'a> {
    metadata: &'a str,
    /// What it asks for, if the latch may still use it. A copy needs an id of its own.
    hints: Option<LoopHints>,
    is_own: bool,
}

impl<'a> Printer<'a> {
    pub(super) fn attachments(&mut self, value: ValueId) {
        let view = self.view;
        if view.origins.is_none() {
            for (kind, metadata) in view.annotations().attachments(value) {
                self.attach(kind, metadata);
            }
            return;
        }
        let (data, origin) = (view.body.get(value), view.origin(value));
        let (mut done, mut loop_id, mut has_location) = (Done::empty(), None, false);
        if let Some(source) = origin.source {
            let (old, is_own) = (view.written(source), view.sources.is_own(source));
            // Other metadata speaks of the very operation that it was attached to.
            let is_same = origin.role.is_empty()
                && std::mem::discriminant(&old.value.op) == std::mem::discriminant(&data.op);
            for (kind, metadata) in old.annotations.attachments(old.id) {
                match kind {
                    "!dbg" => has_location = self.location(source, Some(metadata)),
                    // An id that only says where the loop is means nothing to any pass.
                    "!llvm.loop" if old.value.loop_hints().or(data.loop_hints()).is_none() => {
                        let is_unmoved = is_same && is_own && origin.copies.is_empty();
                        if is_unmoved {
                            self.attach(kind, metadata);
                        }
                    }
                    "!llvm.loop" => {
                        let hints =
                            old.value.loop_hints().filter(|_| is_own && origin.copies.is_empty());
                        loop_id = Some(LoopId { metadata, hints, is_own });
                    }
                    _ if is_same && still_holds(kind, old, data, is_own) => {
                        done |= modelled_as(kind);
                        self.attach(kind, metadata);
                    }
                    _ => {}
                }
            }
            if !has_location && !is_own {
                has_location = self.location(source, None);
            }
        }
        // LLVM's verifier wants a location on each call that it could inline.
        if !has_location
            && data.op.has_callee()
            && let Some(scope) = self.metadata.subprogram()
        {
            self.out.extend([", !dbg !DILocation(line: 0, scope: ", scope, ")"]);
        }
        if data.detail.is_some() {
            self.modelled_attachments(data, done, loop_id);
        }
    }

    #[inline]
    fn attach(&mut self, kind: &str, metadata: &str) {
        self.out.push_str(", ");
        self.out.push_str(kind);
        self.out.push(' ');
        self.out.push_str(metadata);
    }

    /// Writes the `!dbg` for what was read as `source`, and says whether there is one.
    fn location(&mut self, source: ValueId, written: Option<&'a str>) -> bool {
        let location = self.metadata.location(self.view.sources.frame_of(source), written);
        if let Some(location) = location {
            self.out.extend([", !dbg ", location]);
        }
        location.is_some()
    }

    fn modelled_attachments(&mut self, data: Value<'a>, done: Done, loop_id: Option<LoopId<'_>>) {
        if !done.contains(Done::WEIGHTS) && !data.weights().is_empty() {
            self.out.push_str(", !prof !{!\"branch_weights\"");
            for weight in data.weights() {
                _ = write!(self.out, ", i32 {weight}");
            }
            self.out.push('}');
        }
        if data.op == Op::Load && !done.contains(Done::PROMISES) {
            self.promises(data);
        }
        if data.metadata().is_invariant && !done.contains(Done::INVARIANT) {
            self.attach("!invariant.load", "!{}");
        }
        if let Some(scopes) = data.scopes()
            && !done.contains(Done::SCOPES)
            && data.op != Op::Intrinsic(Intrinsic::ScopeDeclaration)
        {
            for (kind, list) in
                [(", !alias.scope ", &scopes.inside), (", !noalias ", &scopes.apart)]
            {
                if !list.is_empty() {
                    self.out.extend([kind, self.metadata.scope_list(list)]);
                }
            }
        }
        match (data.loop_hints(), loop_id) {
            (None, _) => {}
            (hints, Some(old)) if old.hints == hints => self.attach("!llvm.loop", old.metadata),
            (Some(hints), old) => {
                let new = self.metadata.loop_id(old.map(|old| (old.metadata, old.is_own)), hints);
                self.attach("!llvm.loop", &new);
            }
        }
    }

    fn promises(&mut self, load: Value<'_>) {
        if let Some((first, last)) = load.range() {
            let (ty, end) = (load.ty, last + Int::one(last.width()));
            _ = write!(self.out, ", !range !{{{ty} {first}, {ty} {end}}}");
        }
        for (flag, kind) in
            [(AttributeFlags::NONNULL, "!nonnull"), (AttributeFlags::NOUNDEF, "!noundef")]
        {
            if load.has(flag) {
                self.attach(kind, "!{}");
            }
        }
    }
}

#[inline]
fn modelled_as(kind: &str) -> Done {
    match kind {
        "!prof" => Done::WEIGHTS,
        "!alias.scope" | "!noalias" => Done::SCOPES,
        "!range" | "!nonnull" | "!noundef" => Done::PROMISES,
        "!invariant.load" => Done::INVARIANT,
        _ => Done::empty(),
    }
}

/// Whether an attachment of `old` holds of `new`, which is that instruction or a copy of it.
#[inline]
fn still_holds(kind: &str, old: Written<'_>, new: Value<'_>, is_own: bool) -> bool {
    let (old, is_stripped) = (old.value, new.marks.contains(Marks::STRIPPED));
    match kind {
        "!tbaa" if old.access_tag().is_some() => new.access_tag() == old.access_tag(),
        // It may call the memory constant, which the copy of a `byval` argument is not.
        "!tbaa" if !is_own && new.op == Op::Load => false,
        // On a call, such as a masked load, neither is modelled, so the inliner cannot take it off.
        "!tbaa" | "!invariant.load" if !is_own && new.op.is_call() => false,
        // A callee's variable was new in each call, but its copy has one address for all of them.
        "!invariant.group" if !is_own => false,
        "!invariant.load" if old.metadata().is_invariant && !new.metadata().is_invariant => false,
        // The arms of a stripped `select` may have changed places.
        "!prof" if new.op == Op::Select => !is_stripped,
        "!prof" => old.weights() == new.weights() && old.targets.len() == new.targets.len(),
        // Code that has moved in has scopes of its own, whatever their numbers are.
        "!alias.scope" | "!noalias" => is_own && old.scopes() == new.scopes(),
        "!range" | "!nonnull" | "!noundef" => !is_stripped && old.attributes() == new.attributes(),
        // These tie an instruction to others of its own function.
        "!DIAssignID" | "!callsite" | "!memprof" | "!llvm.access.group" if !is_own => false,
        _ => !is_stripped,
    }
}
