//! Exceptions: `invoke`, `landingpad` and `resume`, and the part of the Itanium C++ ABI that throws
//! and catches. The crate's documentation has an example.
//!
//! Every personality is taken to be that of C++. There is no search phase: the clean-ups run
//! whether or not anything will catch the exception, as if the caller of the entry function did.

use std::rc::Rc;

use chrec_ir::{FunctionFlags, Int, Op, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use crate::arguments::mix;
use crate::memory::{Byte, ObjectId, ObjectKind, advanced};
use crate::stop::{Result, Stop, undefined, unsupported};
use crate::{Definition, IrValue, Scalar, Value};

/// The selector of a `catch ptr null`, of a `filter` and of a `cleanup`. Those of types lie above.
const CATCH_ALL: i32 = 1;
const FILTER: i32 = -1;
const CLEANUP: i32 = 0;
/// How many base classes of a thrown type are followed.
const MAX_BASES: usize = 64;

/// A function of the run-time library that has to do with exceptions.
#[derive(Clone, Copy)]
pub(super) enum RuntimeFunction {
    Allocate,
    Free,
    Throw,
    Rethrow,
    BeginCatch,
    EndCatch,
    /// The JIT's handler that does nothing.
    Discard,
    ExceptionPointer,
    Resume,
    ExitThread,
    Terminate,
}

impl RuntimeFunction {
    pub(super) fn from_name(name: &str) -> Option<RuntimeFunction> {
        Some(match name {
            "@__cxa_allocate_exception" => Self::Allocate,
            "@__cxa_free_exception" => Self::Free,
            "@__cxa_throw" => Self::Throw,
            "@__cxa_rethrow" => Self::Rethrow,
            "@__cxa_begin_catch" => Self::BeginCatch,
            "@__cxa_end_catch" => Self::EndCatch,
            "@__cxa_get_exception_ptr" => Self::ExceptionPointer,
            "@_Unwind_Resume" | "@chrec.rethrow" => Self::Resume,
            "@chrec.discard" => Self::Discard,
            "@pthread_exit" => Self::ExitThread,
            "@_ZSt9terminatev" | "@__cxa_call_unexpected" => Self::Terminate,
            _ => return None,
        })
    }
}

/// The exceptions that have been thrown and not yet destroyed.
#[derive(Default)]
pub(super) struct Exceptions<'a> {
    live: FxHashMap<ObjectId, Exception>,
    /// One for each handler that has begun and not ended, the innermost last.
    caught: Vec<Scalar>,
    /// The names of the `type_info` objects that have been met.
    type_names: FxHashMap<ObjectId, &'a str>,
}

#[derive(Clone, Copy)]
struct Exception {
    /// The thrown object. A landing pad gets its address, in place of a header's.
    pointer: Scalar,
    /// `None` for the forced unwinding of `pthread_exit`, which has no type.
    type_info: Option<Scalar>,
    destructor: Option<usize>,
    /// Whether it is on its way to a handler, so that leaving an earlier one does not destroy it.
    is_in_flight: bool,
}

impl<'a> Machine<'a> {
    /// The result, unless control has gone elsewhere.
    pub(super) fn call_runtime(
        &mut self,
        function: RuntimeFunction,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        use RuntimeFunction::*;
        let mut scalars = SmallVec::<[Scalar; 3]>::new();
        for argument in arguments {
            self.require(argument.scalar()?, "the exception library")?;
            scalars.push(argument.scalar()?);
        }
        let thrown = match (function, &scalars[..]) {
            (Allocate, &[size]) => {
                let size = u64::try_from(size.bits.unsigned()).unwrap_or(u64::MAX);
                return Ok(Some(
                    self.memory.allocate(ObjectKind::Heap, size, 16, Byte::UNDEF)?.into(),
                ));
            }
            (Free, &[pointer]) => return self.memory.free(pointer).and(Ok(Some(Value::Void))),
            (BeginCatch, &[pointer]) => return self.begin_catch(pointer).map(Some),
            (EndCatch, []) => return self.end_catch(),
            (Discard, &[pointer]) => {
                self.begin_catch(pointer)?;
                return self.end_catch();
            }
            (ExceptionPointer, &[pointer]) => {
                return Ok(Some(self.exception(pointer)?.pointer.into()));
            }
            (Terminate, _) => return Err(Stop::Aborted),
            (Throw, &[pointer, type_info, destructor]) => {
                let destructor = if destructor.bits.is_zero() {
                    None
                } else {
                    Some(self.callee_at(destructor)?)
                };
                self.add_exception(pointer, Some(type_info), destructor)?
            }
            (ExitThread, [_]) => {
                let pointer = self.memory.allocate(ObjectKind::Heap, 0, 16, Byte::UNDEF)?;
                self.add_exception(pointer, None, None)?
            }
            // With nothing to throw again, C++ terminates.
            (Rethrow, []) => *self.exceptions.caught.last().ok_or(Stop::Aborted)?,
            (Resume, &[pointer]) => pointer,
            _ => return undefined("a call does not fit the type of its callee"),
        };
        self.unwind(thrown).and(Ok(None))
    }

    /// `resume`
    pub(super) fn resume(&mut self, data: &IrValue<'_>) -> Result<()> {
        let Some(pointer) = self.value(data.operands[0])?.members().first() else {
            return unsupported("a `resume` of no pointer");
        };
        let pointer = pointer.scalar()?;
        self.require(pointer, "`resume`")?;
        self.unwind(pointer)
    }

    /// `llvm.eh.typeid.for`. It follows from the name, so that it is the same in every module.
    pub(super) fn type_id(&mut self, type_info: Scalar) -> Result<i32> {
        if self.require(type_info, "a type's id")?.is_zero() {
            return Ok(CATCH_ALL);
        }
        Ok(CATCH_ALL + 1 + (mix(self.type_name(type_info)?) % (1 << 30)) as i32)
    }

    fn add_exception(
        &mut self,
        pointer: Scalar,
        type_info: Option<Scalar>,
        destructor: Option<usize>,
    ) -> Result<Scalar> {
        match pointer.object {
            Some(id) if self.memory.is_allocation(pointer) => {
                self.exceptions
                    .live
                    .insert(id, Exception { pointer, type_info, destructor, is_in_flight: true });
                Ok(pointer)
            }
            _ => undefined("throwing what `__cxa_allocate_exception` did not give"),
        }
    }

    fn exception(&mut self, pointer: Scalar) -> Result<&mut Exception> {
        let object = self.memory.with_provenance(pointer).object;
        match object.and_then(|object| self.exceptions.live.get_mut(&object)) {
            Some(exception) => Ok(exception),
            None => undefined("a use of what is no live exception"),
        }
    }

    /// Leaves the running instruction, and then frame after frame, until a pad takes the exception.
    fn unwind(&mut self, pointer: Scalar) -> Result<()> {
        let exception = self.exception(pointer)?;
        exception.is_in_flight = true;
        let exception = *exception;
        loop {
            let call = self.instruction();
            if call.call_has(FunctionFlags::NO_UNWIND) {
                return undefined("an exception leaves a `nounwind` call");
            }
            if call.op == Op::Invoke && self.land(&call, &exception)? {
                return Ok(());
            }
            if self.body().has_attribute(FunctionFlags::NO_UNWIND) {
                return undefined("an exception leaves a `nounwind` function");
            }
            if self.frames.len() == 1 {
                // The only thread has ended, and so has the program.
                let Some(type_info) = exception.type_info else { return Err(Stop::Exited(0)) };
                self.visible.push(("the exception".into(), exception.pointer));
                return Err(Stop::Unwound(self.type_name(type_info)?.to_owned()));
            }
            self.pop_frame()?;
        }
    }

    /// Enters the landing pad of `invoke`, and says whether it takes the exception.
    fn land(&mut self, invoke: &IrValue<'_>, exception: &Exception) -> Result<bool> {
        let body = self.body();
        let pad = body.get(body.first_non_phi(invoke.targets[1]));
        let Some(selector) = self.selector(&pad, exception)? else { return Ok(false) };
        let (Some(&Type::POINTER), Some(&Type::Int(width @ 32..=64)), None) =
            (pad.ty.member(0), pad.ty.member(1), pad.ty.member(2))
        else {
            return unsupported(format!("a `landingpad` of type {}", pad.ty));
        };
        self.memory.monitor.leave(self.frames.len());
        self.enter(invoke, invoke.targets[1])?;
        let selector = Scalar::new(Int::from_signed(width, selector.into()));
        self.define(Value::Aggregate(Rc::new([exception.pointer.into(), selector.into()])));
        Ok(true)
    }

    /// What the first clause that applies gives. With none, a pad that is no clean-up is passed
    /// over.
    fn selector(&mut self, pad: &IrValue<'_>, exception: &Exception) -> Result<Option<i32>> {
        let Op::LandingPad { cleanup } = pad.op else {
            return unsupported("unwinding into a funclet");
        };
        for &clause in pad.operands {
            match self.value(clause)?.clone() {
                Value::Scalar(caught) => {
                    if self.catches(caught, exception)? {
                        return self.type_id(caught).map(Some);
                    }
                }
                filter => {
                    let mut is_permitted = false;
                    for permitted in filter.members() {
                        is_permitted |= self.catches(permitted.scalar()?, exception)?;
                    }
                    if !is_permitted {
                        return Ok(Some(FILTER));
                    }
                }
            }
        }
        Ok(cleanup.then_some(CLEANUP))
    }

    /// Whether a clause that names the type `caught` applies.
    fn catches(&mut self, caught: Scalar, exception: &Exception) -> Result<bool> {
        if self.require(caught, "a clause of a `landingpad`")?.is_zero() {
            return Ok(true);
        }
        let mut thrown = exception.type_info;
        for _ in 0..MAX_BASES {
            match thrown {
                None => return Ok(false),
                Some(type_info) if type_info.bits == caught.bits => return Ok(true),
                Some(type_info) => thrown = self.base_class(type_info)?,
            }
        }
        unsupported("an exception with this many base classes")
    }

    /// A `type_info` holds a vtable and a name. For a class with one plain base, that base follows.
    /// Several bases, and pointers, take more words, and would need the thrown address adjusted.
    fn base_class(&mut self, type_info: Scalar) -> Result<Option<Scalar>> {
        let word = u64::from(self.memory.pointer_width.div_ceil(8));
        let has_words = |count: u64| self.memory.is_dereferenceable(type_info, count * word);
        if !has_words(3) {
            return Ok(None);
        }
        if has_words(4) {
            let name = self.type_name(type_info)?;
            return unsupported(format!("a conversion of an exception of type {name}"));
        }
        self.read(&Type::POINTER, advanced(type_info, 2 * word), None)?.scalar().map(Some)
    }

    fn type_name(&mut self, type_info: Scalar) -> Result<&'a str> {
        let Some(object) = type_info.object else {
            return undefined("an exception's type is no global");
        };
        if let Some(name) = self.exceptions.type_names.get(&object) {
            return Ok(name);
        }
        let is_its_definition = |(name, definition): &&(&str, Definition<'_>)| {
            matches!(definition, Definition::Variable(_))
                && self.symbols[name].object == Some(object)
        };
        let Some(&(name, _)) = self.program.definitions.iter().find(is_its_definition) else {
            return unsupported("an exception whose type is no global variable");
        };
        self.exceptions.type_names.insert(object, name);
        Ok(name)
    }

    /// Gives the address of the thrown object, or the thrown pointer itself.
    fn begin_catch(&mut self, pointer: Scalar) -> Result<Value> {
        let exception = self.exception(pointer)?;
        exception.is_in_flight = false;
        let Exception { pointer, type_info, .. } = *exception;
        self.exceptions.caught.push(pointer);
        if let Some(type_info) = type_info
            && self.type_name(type_info)?.starts_with("@_ZTIP")
        {
            return self.read(&Type::POINTER, pointer, None);
        }
        Ok(pointer.into())
    }

    /// The last handler to end destroys the exception. Its destructor returns in this call's place.
    fn end_catch(&mut self) -> Result<Option<Value>> {
        let Some(pointer) = self.exceptions.caught.pop() else {
            return undefined("`__cxa_end_catch` outside a handler");
        };
        let exception = *self.exception(pointer)?;
        if exception.is_in_flight || self.exceptions.caught.contains(&pointer) {
            return Ok(Some(Value::Void));
        }
        if let Some(object) = pointer.object {
            self.exceptions.live.remove(&object);
        }
        let Some(destructor) = exception.destructor else {
            return self.memory.free(pointer).and(Ok(Some(Value::Void)));
        };
        let name = self.callees[destructor].name;
        let Some(function) = self.load_function(destructor) else {
            return unsupported(format!("{name}, which is not defined"));
        };
        let body = function.body;
        let parameter_types = body.parameters().map(|parameter| body.ty(parameter));
        if !parameter_types.eq([&Type::POINTER]) || *self.instruction().ty != Type::Void {
            return undefined(format!("the call does not fit the type of {name}"));
        }
        self.push_frame(function, None, &mut [pointer.into()])?;
        self.frame_mut().destroyed_exception = Some(pointer);
        Ok(None)
    }
}
