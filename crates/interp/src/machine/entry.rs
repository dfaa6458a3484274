//! The first call of a run, and its arguments.

use std::cell::RefCell;
use std::rc::Rc;

use chrec_ir::{Int, Type};
use rustc_hash::FxHashMap;

use super::{LoadedFunction, Machine};
use crate::memory::{Byte, ObjectKind, advanced};
use crate::stop::{Result, unsupported};
use crate::{Argument, BUFFER_SIZE, Observation, Scalar, Stop, Value, buffer_contents};

impl<'a> Machine<'a> {
    pub(crate) fn run_main(&mut self, entry: &str, arguments: &[String]) -> Result<i32> {
        let function = self.start(entry)?;
        let body = function.body;
        let types: Vec<&Type> = body.parameters().map(|parameter| body.ty(parameter)).collect();
        let mut values = Vec::new();
        match types[..] {
            [] => {}
            [Type::Int(32), Type::Pointer(0)]
            | [Type::Int(32), Type::Pointer(0), Type::Pointer(0)] => {
                values.push(Value::int(32, arguments.len() as u128));
                // The environment is empty.
                for strings in [arguments, &[]].into_iter().take(types.len() - 1) {
                    values.push(self.string_table(strings)?.into());
                }
            }
            _ => return unsupported(format!("{entry}, which must take nothing or (i32, ptr)")),
        }
        let result = self.call_each(&self.program.constructors).and_then(|()| {
            self.push_frame(function, &values, 0, None)?;
            self.run()
        });
        let status = match result {
            Ok(Value::Scalar(status)) => self.require(status, "the exit status")?.signed() as i32,
            Ok(_) => 0,
            Err(Stop::Exited(status)) => status,
            Err(stop) => return Err(stop),
        };
        // `exit` does not return to the calls that were running.
        self.frames.clear();
        self.call_each(&self.program.destructors)?;
        Ok(status)
    }

    fn call_each(&mut self, names: &[&str]) -> Result<()> {
        for name in names {
            let function = self.defined(name)?;
            if !function.body.parameters().is_empty() {
                return unsupported(format!("{name}, which must take nothing"));
            }
            self.push_frame(function, &[], 0, None)?;
            self.run()?;
        }
        Ok(())
    }

    pub(crate) fn observe(
        mut self,
        entry: &str,
        arguments: &[Argument],
        frozen: u128,
    ) -> Observation {
        self.frozen = frozen;
        let fuel = self.fuel;
        let mut result_type = Type::Void;
        self.events = Some(Vec::new());
        // The buffers come first, so that they stay where they are when a pass adds a global.
        let buffers = arguments.iter().try_for_each(|argument| match *argument {
            Argument::Buffer { number, .. } => self.buffer(number).map(drop),
            _ => Ok(()),
        });
        let result = buffers.and_then(|()| self.start(entry)).and_then(|function| {
            let body = function.body;
            result_type = body.header().result.clone();
            if arguments.len() != body.parameters().len() {
                return unsupported(format!("{entry} with {} arguments", arguments.len()));
            }
            let pairs = body.parameters().zip(arguments);
            let values =
                pairs.map(|(parameter, &argument)| self.argument(body.ty(parameter), argument));
            let values = values.collect::<Result<Vec<_>>>()?;
            self.push_frame(function, &values, 0, None)?;
            self.run()
        });
        Observation {
            result: result.map_err(|stop| self.failure(stop)),
            result_type,
            output: Vec::new(),
            steps: fuel - self.fuel,
            depends_on_choice: self.depends_on_choice,
            has_chosen: self.has_chosen,
            memory: self.snapshot(),
            stack_start: self.memory.stack_start(),
            events: self.events.unwrap_or_default(),
        }
    }

    fn start(&mut self, entry: &str) -> Result<Rc<LoadedFunction<'a>>> {
        self.load_globals()?;
        self.defined(entry)
    }

    fn defined(&mut self, name: &str) -> Result<Rc<LoadedFunction<'a>>> {
        let callee = self.callees.iter().position(|callee| callee.name == name);
        let function = callee.and_then(|callee| self.load_function(callee));
        function.map_or_else(|| unsupported(format!("{name}, which is not defined")), Ok)
    }

    /// C's `argv`.
    fn string_table(&mut self, strings: &[String]) -> Result<Scalar> {
        let step = u64::from(self.memory.pointer_width.div_ceil(8));
        let size = (strings.len() as u64 + 1) * step;
        let table = self.memory.allocate(ObjectKind::Global, size, 16, Byte::new(0))?;
        for (index, string) in (0..).zip(strings) {
            let bytes: Vec<Byte> = string.bytes().chain([0]).map(Byte::new).collect();
            let string = self.memory.allocate_bytes(ObjectKind::Global, 1, &bytes)?;
            self.write(&Type::POINTER, advanced(table, index * step), None, &string.into())?;
        }
        Ok(table)
    }

    fn argument(&mut self, ty: &Type, argument: Argument) -> Result<Value> {
        let poison = Value::filled(self.target, ty, Scalar::poison)?;
        let scalar = match argument {
            Argument::Poison => return Ok(poison),
            Argument::Bits(bits) => Scalar::new(Int::from_signed(Int::MAX_WIDTH, bits)),
            Argument::Buffer { number, offset } => advanced(self.buffer(number)?, offset),
        };
        let resized = |width| Scalar::new(scalar.bits.resize(width, true)).based_on(scalar);
        Ok(poison.map(&|old| resized(old.width())))
    }

    fn buffer(&mut self, number: usize) -> Result<Scalar> {
        let name = format!("buffer{number}");
        if let Some(&(_, pointer)) = self.visible.iter().find(|entry| *entry.0 == name) {
            return Ok(pointer);
        }
        let pointer = self
            .memory
            .allocate_with(ObjectKind::Global, BUFFER_SIZE, 64, || fresh_buffer(number))?;
        self.visible.push((name.into(), pointer));
        Ok(pointer)
    }
}

/// Filling a buffer takes longer than most runs do, so they share it until they write to it.
fn fresh_buffer(number: usize) -> Rc<Vec<Byte>> {
    thread_local! {
        static BUFFERS: RefCell<FxHashMap<usize, Rc<Vec<Byte>>>> = RefCell::default();
    }
    let fill = || Rc::new(buffer_contents(number).into_iter().map(Byte::new).collect());
    BUFFERS.with_borrow_mut(|buffers| Rc::clone(buffers.entry(number).or_insert_with(fill)))
}
