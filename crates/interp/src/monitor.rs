//! Checks each access to memory against what the running calls and instructions have promised:
//! `noalias`, `readonly`, `writeonly` and `captures` on parameters, `memory(…)`, `tail` and alias
//! scopes.
//!
//! Each promise is entered at a *depth*, the number of frames when its instruction began, and lasts
//! until [`Monitor::leave`] is called with that depth. While there is none, an access is not
//! reported.

mod effects;
mod parameters;
mod scopes;
mod tag;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use chrec_ir::{AttributeFlags, Effects, Scopes};

use crate::Scalar;
use crate::memory::{ObjectId, ObjectKind};
use crate::stop::{Result, undefined};
use effects::AllowedEffects;
use parameters::Parameter;
use scopes::FrameScopes;
pub(crate) use tag::Tag;
use tag::{MAX_SLOTS, Slot, TagTable};

/// How many frames, from the innermost on, have the scopes of their running calls checked.
const MAX_SCOPED_FRAMES: usize = 32;
/// How many of the latest arguments that were not to be captured are watched for.
const MAX_EXPIRED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Read,
    Write,
}

/// An access that lies inside a live object.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub(crate) kind: AccessKind,
    pub(crate) tag: Tag,
    pub(crate) object: ObjectId,
    pub(crate) object_kind: ObjectKind,
    pub(crate) offset: u64,
    pub(crate) size: u64,
}

impl Access {
    fn offsets(&self) -> Range<u64> {
        self.offset..self.offset + self.size
    }

    /// Each aligned run of 64 bytes that it touches, with a bit for each byte that it does.
    fn chunks(&self) -> impl Iterator<Item = (u64, u64)> {
        let Range { start, end } = self.offsets();
        (start / 64..end.div_ceil(64)).map(move |chunk| {
            let before = start.saturating_sub(chunk * 64);
            let after = (chunk * 64 + 64).saturating_sub(end);
            (chunk, u64::MAX << before & u64::MAX >> after)
        })
    }
}

/// The offsets in its object of the bytes that a read gets poison for.
pub(crate) type PoisonedBytes = Vec<u64>;

/// A promise about the accesses that are based on certain arguments, and about those that are not.
struct Promise {
    depth: usize,
    /// The mark that those arguments carry.
    slot: Slot,
    rule: Rule,
}

enum Rule {
    Parameter(Parameter),
    Effects(AllowedEffects),
}

/// The stack objects of a function that is making a `tail` call.
struct TailCaller {
    depth: usize,
    objects: Range<ObjectId>,
}

/// An argument of a call that has ended, and that was not to keep a pointer which is based on it.
struct Expired {
    slot: Slot,
    /// The time at which the call ended.
    until: u32,
}

/// Each list has the outermost first.
#[derive(Default)]
pub(crate) struct Monitor {
    promises: Vec<Promise>,
    tail_callers: Vec<TailCaller>,
    scoped_frames: Vec<FrameScopes>,
    expired: VecDeque<Expired>,
    tags: TagTable,
    /// How many slots have been given out in all.
    clock: u32,
}

impl Monitor {
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        !(self.promises.is_empty()
            && self.tail_callers.is_empty()
            && self.scoped_frames.is_empty()
            && self.expired.is_empty())
    }

    /// Watches the object that an argument with these attributes points into.
    pub(crate) fn watch_parameter(
        &mut self,
        depth: usize,
        flags: AttributeFlags,
        object: ObjectId,
        pointer: &mut Scalar,
    ) {
        self.promise(depth, Rule::Parameter(Parameter::new(flags, object)), &mut [pointer]);
    }

    /// Holds a call to its `memory(…)`. Objects from `first_local` on are the call's own.
    pub(crate) fn limit_effects(
        &mut self,
        depth: usize,
        allowed: Effects,
        first_local: ObjectId,
        pointers: &mut [&mut Scalar],
    ) {
        self.promise(depth, Rule::Effects(AllowedEffects::new(allowed, first_local)), pointers);
    }

    /// With no slot or tag free the promise goes unchecked, which leaves the others as they are.
    fn promise(&mut self, depth: usize, rule: Rule, pointers: &mut [&mut Scalar]) {
        if self.promises.len() == MAX_SLOTS || self.tags.is_full() || self.clock == u32::MAX {
            return;
        }
        self.clock += 1;
        let slot = Slot { number: self.promises.len(), since: self.clock };
        for pointer in pointers {
            let marks = self.tags.marks(pointer.tag);
            let current = self.promises.partition_point(|promise| marks.knows(promise.slot));
            pointer.tag = self.tags.add(marks.with_slot(slot, current));
        }
        self.promises.push(Promise { depth, slot, rule });
    }

    /// Puts the stack objects among `objects` out of reach during a `tail` call.
    pub(crate) fn enter_tail_call(&mut self, depth: usize, objects: Range<ObjectId>) {
        self.tail_callers.push(TailCaller { depth, objects });
    }

    /// Gives these scopes to all that an instruction accesses, its callees included, except for the
    /// objects from `first_local` on, which it makes itself.
    pub(crate) fn enter_scopes(
        &mut self,
        depth: usize,
        scopes: &Arc<Scopes>,
        first_local: ObjectId,
    ) {
        self.scoped_frame(depth).enter(scopes, first_local);
    }

    /// `llvm.experimental.noalias.scope.decl`
    pub(crate) fn declare_scopes(&mut self, depth: usize, scopes: &Scopes) {
        self.scoped_frame(depth).declare(&scopes.inside);
    }

    fn scoped_frame(&mut self, depth: usize) -> &mut FrameScopes {
        if self.scoped_frames.last().is_none_or(|frame| frame.depth != depth) {
            self.scoped_frames.push(FrameScopes::new(depth));
        }
        let last = self.scoped_frames.len() - 1;
        &mut self.scoped_frames[last]
    }

    /// Ends what the instruction at this depth has promised, and all that lies deeper.
    #[inline]
    pub(crate) fn leave(&mut self, depth: usize) {
        if !self.is_active() {
            return;
        }
        while let Some(Promise { slot, rule, .. }) =
            self.promises.pop_if(|promise| promise.depth >= depth)
        {
            if matches!(rule, Rule::Parameter(parameter) if parameter.is_not_retained()) {
                self.expired.truncate(MAX_EXPIRED - 1);
                self.expired.push_front(Expired { slot, until: self.clock });
            }
        }
        while self.tail_callers.pop_if(|caller| caller.depth >= depth).is_some() {}
        while self.scoped_frames.pop_if(|frame| frame.depth > depth).is_some() {}
        if let Some(frame) = self.scoped_frames.last_mut()
            && frame.depth == depth
        {
            frame.leave();
        }
    }

    /// Checks an access, and remembers it for those that follow.
    pub(crate) fn check(&mut self, access: &Access) -> Result<PoisonedBytes> {
        let mut poisoned = PoisonedBytes::new();
        if access.size == 0 {
            return Ok(poisoned);
        }
        if access.object_kind.is_stack() && self.belongs_to_tail_caller(access.object) {
            return undefined("a `tail` call accesses its caller's stack");
        }
        let marks = self.tags.marks(access.tag);
        if self.expired.iter().any(|expired| marks.was_marked(expired.slot, expired.until)) {
            return undefined("an access through a pointer that a call was not to capture");
        }
        for Promise { slot, rule, .. } in &mut self.promises {
            let basis = marks.basis(*slot);
            match rule {
                Rule::Parameter(parameter) => parameter.check(access, basis, &mut poisoned)?,
                Rule::Effects(effects) => effects.check(access, basis, &mut poisoned)?,
            }
        }
        for frame in self.scoped_frames.iter_mut().rev().take(MAX_SCOPED_FRAMES) {
            frame.check(access)?;
        }
        Ok(poisoned)
    }

    /// Checks a change to the world outside the module, such as output.
    pub(crate) fn check_inaccessible_write(&self) -> Result<()> {
        for promise in &self.promises {
            if let Rule::Effects(effects) = &promise.rule {
                effects.check_inaccessible_write()?;
            }
        }
        Ok(())
    }

    /// Objects are numbered as they are made, so the callers' ranges are in order.
    fn belongs_to_tail_caller(&self, object: ObjectId) -> bool {
        let position = self.tail_callers.partition_point(|caller| caller.objects.end <= object);
        self.tail_callers.get(position).is_some_and(|caller| caller.objects.contains(&object))
    }
}
