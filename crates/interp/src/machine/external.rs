//! A stand-in for the world outside the module: it records calls, answers them and writes memory.

use std::rc::Rc;

use chrec_ir::{AttributeFlags, Effects, Id, Int, Op, Type, ValueId};

use super::{Frame, Machine};
use crate::arguments::mix;
use crate::memory::Byte;
use crate::observation::Snapshot;
use crate::stop::{Result, Stop, unsupported};
use crate::{Event, IrValue, Scalar, Value, float};

/// Memory is copied for this many events at most.
const MAX_SNAPSHOTS: usize = 24;

impl Machine<'_> {
    /// Calls a function that has no body.
    pub(super) fn external(
        &mut self,
        name: &str,
        data: &IrValue<'_>,
        arguments: &[Value],
    ) -> Result<Value> {
        if let Some(result) = self.library_call(&name[1..], data, arguments)? {
            return self.check_result(name, data.ty, result);
        }
        let Some(events) = &self.events else {
            return unsupported(format!("{name}, which is not defined"));
        };
        let effects = data.effects();
        let next = || self.body().get(ValueId::at(self.frame().at.index() + 1));
        let ends_run = effects.intersects(Effects::MAY_STOP)
            && data.targets.is_empty()
            && next().op == Op::Unreachable;
        // A call without effects may be moved or dropped, so its answer cannot depend on when it runs.
        let answer = if effects.intersects(Effects::OBSERVABLE) {
            let answer = mix((name, events.len()));
            // If it unwinds out of the run, whoever catches that can read the memory.
            let may_unwind = |frame: &Frame<'_>| {
                frame.function.body.get(frame.at).effects().contains(Effects::MAY_UNWIND)
            };
            let may_copy = events.len() < MAX_SNAPSHOTS;
            let reads = may_copy && effects.contains(Effects::READS_OTHER)
                || ends_run && self.frames.iter().all(may_unwind);
            let memory = if reads { self.snapshot() } else { Snapshot::new() };
            self.record(name, data.arguments(), memory)?;
            answer
        } else {
            let scalars =
                arguments.iter().flat_map(Value::members).filter_map(|member| member.scalar().ok());
            let numbers = scalars
                .filter(|scalar| scalar.object.is_none())
                .map(|scalar| self.depend_on(scalar).bits);
            mix((name, numbers.collect::<Vec<_>>()))
        };
        if ends_run {
            return Err(Stop::Aborted);
        }
        if effects.writes() {
            self.clobber_memory(data, arguments);
        }
        let zero = Value::zero(self.target, data.ty)?;
        Ok(zero.map(&|scalar| small_answer(data, scalar.width(), answer)))
    }

    /// Adds an event, if events are being recorded.
    pub(super) fn record(
        &mut self,
        name: &str,
        arguments: &[ValueId],
        memory: Snapshot,
    ) -> Result<()> {
        if self.events.is_none() {
            return Ok(());
        }
        let typed =
            |value: ValueId| Ok((self.body().ty(value).clone(), self.value(value)?.clone()));
        let arguments = arguments.iter().copied().map(typed).collect::<Result<_>>()?;

        self.events.get_or_insert_default().push(Event {
            name: name.to_owned(),
            arguments,
            memory,
        });
        Ok(())
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let contents = |(name, pointer): &(Rc<str>, Scalar)| {
            Some((Rc::clone(name), Rc::clone(&self.memory.object(*pointer)?.bytes)))
        };
        self.visible.iter().filter_map(contents).collect()
    }

    /// Changes a byte wherever the callee may write, so that a load moved across the call shows.
    fn clobber_memory(&mut self, call: &IrValue<'_>, arguments: &[Value]) {
        let mut places = Vec::new();
        if call.effects().contains(Effects::WRITES_ARGUMENTS) {
            for (position, argument) in arguments.iter().enumerate() {
                if let Value::Scalar(pointer) = *argument
                    && !call.argument_has(position, AttributeFlags::READONLY)
                    && call.copied_argument(position).is_none()
                {
                    places.push(pointer);
                }
            }
        }
        if call.effects().contains(Effects::WRITES_OTHER) {
            let globals = self.visible.iter().filter(|(name, _)| name.starts_with('@'));
            places.extend(globals.map(|&(_, pointer)| pointer));
        }
        let bits = (mix(self.events.as_ref().map(Vec::len)) % 16) as u8;
        for pointer in places.into_iter().filter(|pointer| pointer.object.is_some()) {
            if let Ok([byte]) = self.memory.write(pointer, 1, 1)
                && byte.object.is_none()
            {
                *byte = Byte::new(bits);
            }
        }
    }
}

/// A result that keeps loops short and lies in the call's range. A pointer is null.
fn small_answer(call: &IrValue<'_>, width: u32, answer: u64) -> Scalar {
    let number = u128::from(answer % 12);
    Scalar::new(match (call.ty.scalar(), call.range()) {
        (Type::Pointer(_), _) => Int::zero(width),
        (Type::Float(_), _) => Int::new(width, float::bits(width, number as f64)),
        (_, Some((low, high))) => low + Int::new(width, number.min((high - low).unsigned())),
        _ => Int::new(width, number),
    })
}
