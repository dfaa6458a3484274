//! What can be seen of a run from outside, and whether one run may stand in for another.

use std::fmt;
use std::rc::Rc;

use chrec_ir::Type;

use crate::memory::{Byte, ObjectId};
use crate::value::State;
use crate::{Failure, Scalar, Stop, Value, float};

/// The contents of the globals and the buffers, by name.
pub(crate) type Snapshot = Vec<(Rc<str>, Rc<Vec<Byte>>)>;

/// One run of a function.
///
/// ```
/// let session = chrec::Session::new(
///     "@g = global i8 poison
///      define void @leave() { ret void }
///      define void @set() { store i8 7, ptr @g  ret void }",
/// );
/// let program = session.program()?;
/// let [leave, set] = ["@leave", "@set"].map(|name| program.observe(name, &[], 100));
/// assert!(set.is_defined() && set.is_binding());
/// assert!(set.final_bytes("@g").unwrap().eq([Some(7)]));
/// assert!(set.refines(&leave).is_ok() && leave.refines(&set).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Observation {
    /// What it returned, or why it did not.
    pub result: Result<Value, Failure>,
    /// What it printed.
    pub output: Vec<u8>,
    /// Its calls of unknown functions and its volatile accesses.
    pub events: Vec<Event>,
    /// How many steps it took.
    pub steps: u64,
    /// Whether its course depended on the value that a `freeze` picked, or it loaded the address of a
    /// variable as a number.
    pub depends_on_choice: bool,
    /// Whether a `freeze` picked a value at all.
    pub(crate) has_chosen: bool,
    pub(crate) result_type: Type,
    pub(crate) memory: Snapshot,
    pub(crate) named_objects: Vec<ObjectId>,
}

/// A call of an unknown function, or a volatile access.
///
/// ```
/// let text = "declare void @log(i8)  define void @f() { call void @log(i8 3)  ret void }";
/// let events = chrec::Session::new(text).program()?.observe("@f", &[], 100).events;
/// assert_eq!(events[0].to_string(), "@log(3)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Event {
    /// The callee, or `load` or `store`.
    pub name: String,
    /// The arguments, with their types.
    pub arguments: Vec<(Type, Value)>,
    /// What the callee could read.
    pub(crate) memory: Snapshot,
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().map(|(_, value)| value.to_string()).collect();
        write!(out, "{}({})", self.name, arguments.join(", "))
    }
}

impl Observation {
    /// Whether the run came to an end, or to an endless loop, without undefined behaviour.
    pub fn is_defined(&self) -> bool {
        matches!(
            self.stop(),
            None | Some(
                Stop::Aborted
                    | Stop::Unwound(_)
                    | Stop::Exited(_)
                    | Stop::ExitedAtOnce(_)
                    | Stop::Endless
            )
        )
    }

    fn stop(&self) -> Option<&Stop> {
        self.result.as_ref().err().map(|failure| &failure.stop)
    }

    /// Whether every correct translation of the program must behave as this run did.
    pub fn is_binding(&self) -> bool {
        self.is_defined() && !self.depends_on_choice
    }

    /// The final bytes of a global, named with its `@`, or of `buffer0` and so on. `None` stands
    /// for a byte that another correct run may leave otherwise.
    pub fn final_bytes(&self, name: &str) -> Option<impl Iterator<Item = Option<u8>>> {
        let (_, bytes) = self.memory.iter().find(|entry| &*entry.0 == name)?;
        let is_fixed =
            |byte: &Byte| byte.state == State::Defined && byte.undef == 0 && byte.object.is_none();
        Some(bytes.iter().map(move |byte| is_fixed(byte).then_some(byte.bits)))
    }

    /// Checks that this run does what the defined run `original` does, except that it may have any
    /// value in place of poison and any bits in place of undef. The error names a difference.
    pub fn refines(&self, original: &Observation) -> Result<(), String> {
        let ending = |run: &Observation| match &run.result {
            Ok(value) => format!("it returns {value}"),
            Err(failure) => failure.to_string(),
        };
        if self.output != original.output {
            let (new, old) = (self.output.escape_ascii(), original.output.escape_ascii());
            return Err(format!("it prints \"{new}\" instead of \"{old}\", and {}", ending(self)));
        }
        for (position, (new, old)) in self.events.iter().zip(&original.events).enumerate() {
            let mut arguments = new.arguments.iter().zip(&old.arguments);
            if (&new.name, new.arguments.len()) != (&old.name, old.arguments.len())
                || !arguments.all(|(new, old)| self.value_refines(original, &old.0, &new.1, &old.1))
            {
                return Err(format!("event {position} is {new} instead of {old}"));
            }
            self.memory_refines(original, &new.memory, &old.memory)
                .map_err(|difference| format!("at event {position}, {new}, {difference}"))?;
        }
        let same_ending = match (&self.result, &original.result) {
            (Ok(new), Ok(old)) => self.value_refines(original, &self.result_type, new, old),
            (Err(new), Err(old)) => {
                new.stop == old.stop || (&new.stop, &old.stop) == (&Stop::OutOfFuel, &Stop::Endless)
            }
            _ => false,
        };
        if !same_ending {
            return Err(format!("{}, but in the original {}", ending(self), ending(original)));
        }
        let (new, old) = (self.events.len(), original.events.len());
        if new != old {
            return Err(format!("it has {new} events instead of {old}"));
        }
        // Nobody reads the memory of a program that has stopped, but whoever catches an exception
        // can.
        if matches!(self.stop(), None | Some(Stop::Unwound(_))) {
            self.memory_refines(original, &self.memory, &original.memory)
        } else {
            Ok(())
        }
    }

    /// Whether this is an object of the stack or the heap, which another correct run may put elsewhere.
    fn is_movable(&self, object: Option<ObjectId>) -> bool {
        object.is_some_and(|object| self.named_objects.binary_search(&object).is_err())
    }

    fn value_refines(&self, original: &Observation, ty: &Type, new: &Value, old: &Value) -> bool {
        let (&Value::Scalar(new), &Value::Scalar(old)) = (new, old) else {
            let mut members = new.members().iter().zip(old.members()).zip(0..);
            return new.members().len() == old.members().len()
                && members.all(|((new, old), index)| {
                    self.value_refines(original, ty.member(index).unwrap_or(&ty.scalar()), new, old)
                });
        };
        let both = |test: &dyn Fn(Scalar) -> bool| {
            [new, old].into_iter().all(|scalar| scalar.defined().is_some() && test(scalar))
        };
        // Which NaN comes out is unspecified, and so is where an `alloca` or an allocation lies.
        scalar_refines(new, old)
            || matches!(ty, Type::Float(_)) && both(&|scalar| float::number(scalar).is_nan())
            || both(&|_| true) && self.is_movable(new.object) && original.is_movable(old.object)
    }

    fn memory_refines(
        &self,
        original: &Observation,
        new: &Snapshot,
        old: &Snapshot,
    ) -> Result<(), String> {
        for (name, old) in old {
            // A variable that nothing uses may go, and one that nothing writes may become a constant.
            let Some((_, new)) = new.iter().find(|entry| entry.0 == *name) else { continue };
            if Rc::ptr_eq(new, old) {
                continue;
            }
            let differs = |(new, old): (&Byte, &Byte)| {
                new != old
                    && !scalar_refines(new.scalar(), old.scalar())
                    && !(self.is_movable(new.object) && original.is_movable(old.object))
            };
            if let Some(offset) = new.iter().zip(old.iter()).position(differs) {
                let [new, old] = [new, old].map(|bytes| Value::from(bytes[offset].scalar()));
                return Err(format!("byte {offset} of {name} is {new} instead of {old}"));
            }
        }
        Ok(())
    }
}

fn scalar_refines(new: Scalar, old: Scalar) -> bool {
    let differing = (new.bits.unsigned() ^ old.bits.unsigned()) | new.undef.unsigned();
    match old.state {
        State::Poison => true,
        _ if new.is_poison() => false,
        State::Chosen => old.has_undef() || !new.has_undef(),
        State::Defined => differing & !old.undef.unsigned() == 0,
    }
}
