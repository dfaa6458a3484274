//! Tells the [monitor](crate::monitor) what a call promises of the memory that it accesses.

use std::rc::Rc;

use chrec_ir::{AttributeFlags, Body, Effects, Id, TailKind, ValueId};
use smallvec::SmallVec;

use super::Machine;
use crate::memory::ObjectId;
use crate::{IrValue, Scalar, Value};

/// The attributes of a parameter that speak of accesses.
const ACCESS_FLAGS: AttributeFlags = AttributeFlags::NOALIAS
    .union(AttributeFlags::READONLY)
    .union(AttributeFlags::WRITEONLY)
    .union(AttributeFlags::NOCAPTURE)
    .union(AttributeFlags::UNRETAINED);

impl Machine<'_> {
    /// A `tail` call may be made after its caller's frame is gone. What it is passed `byval` has
    /// been copied by then, into objects from `first_local` on.
    #[inline]
    pub(super) fn watch_tail_call(&mut self, call: &IrValue<'_>, first_local: ObjectId) {
        if let Some(TailKind::Tail | TailKind::Must) = call.call().and_then(|call| call.tail)
            && self.memory.stack_height() > self.frame().stack_height
        {
            let caller_objects = self.frame().first_object..first_local;
            self.memory.monitor.enter_tail_call(self.frames.len(), caller_objects);
        }
    }

    /// Starts to check what the call site and the callee say together, and tags the arguments for
    /// that. The first call of a run has no site, and an external callee has no body.
    pub(super) fn watch_call(
        &mut self,
        call: Option<&IrValue<'_>>,
        callee: Option<&Body>,
        arguments: &mut [Value],
        first_local: ObjectId,
    ) {
        let depth = self.frames.len();
        for (position, argument) in arguments.iter_mut().enumerate() {
            let Value::Scalar(pointer) = argument else { continue };
            let flags = access_flags(call, callee, position);
            if flags.is_empty() {
                continue;
            }
            *pointer = self.memory.with_provenance(*pointer);
            if let Some(object) = pointer.object {
                self.memory.monitor.watch_parameter(depth, flags, object, pointer);
            }
        }

        let mut allowed = callee.map_or(Effects::MEMORY, |body| body.header().attributes.memory);
        if let Some(call) = call {
            allowed &= call.call().map_or(Effects::MEMORY, |site| site.function.memory);
            allowed &= call.callee_signature().map_or(Effects::MEMORY, |own| own.function.memory);
            self.watch_tail_call(call, first_local);
        }
        if allowed != Effects::MEMORY {
            let mut pointers = SmallVec::<[&mut Scalar; 4]>::new();
            for (position, argument) in arguments.iter_mut().enumerate() {
                // A vector of pointers counts as pointer arguments, but a struct of them does not.
                let is_vector = |call: &IrValue<'_>| {
                    call.values().ty(call.arguments()[position]).lanes().is_some()
                };
                let lanes = match argument {
                    Value::Aggregate(lanes) => {
                        if call.is_none_or(is_vector) {
                            Rc::make_mut(lanes)
                        } else {
                            continue;
                        }
                    }
                    _ => std::slice::from_mut(argument),
                };
                for lane in lanes {
                    if let Value::Scalar(pointer) = lane
                        && pointer.object.is_some()
                    {
                        pointers.push(pointer);
                    }
                }
            }
            self.memory.monitor.limit_effects(depth, allowed, first_local, &mut pointers);
        }
    }
}

fn access_flags(
    call: Option<&IrValue<'_>>,
    callee: Option<&Body>,
    position: usize,
) -> AttributeFlags {
    let mut flags = AttributeFlags::empty();
    if let Some(body) = callee
        && position < body.parameters().len()
    {
        flags |= body.get(ValueId::at(position)).attributes().flags;
    }
    // With `byval`, the call site speaks of the original, and the callee has a copy.
    for attributes in call.into_iter().flat_map(|call| call.argument_attributes(position)) {
        if attributes.by_value().is_none() {
            flags |= attributes.flags;
        }
    }
    flags & ACCESS_FLAGS
}
