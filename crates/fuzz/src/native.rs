//! Checks compiled code against the interpreter's runs.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use chrec::interpret::{self, Argument, BUFFER_SIZE, Baseline, Run, Stop, buffer_contents};
use chrec::jit::{Error, Jit, TrapKind, Value};
use chrec::{Diagnostics, Pipeline, Session};

use crate::check::{Call, Problem, ProblemKind};
use crate::generate::{HOST_ERROR, RAISE};
use crate::sketch::pointer_width;

/// The interpreter needs a few thousand steps at most, so a call that takes this long never ends.
const PATIENCE: Duration = Duration::from_secs(5);
/// A generated function has no more parameters than this, and so no more buffers.
const MAX_BUFFERS: usize = 6;

/// A `@stop` that ends the call at once. A panic would run landing pads, which the interpreter does not.
const ABORTING_STOP: &str =
    "declare void @abort()  define void @stop() { call void @abort()  unreachable }";

struct Native {
    jit: Jit,
    /// The arguments of `@observe`.
    observed: Arc<Mutex<Vec<i64>>>,
    /// The first contents of the module's variables.
    initial: Vec<(String, Vec<u8>)>,
}

/// Why the JIT cannot do what the interpreter does with this module, if it cannot.
pub(crate) fn obstacle(layout: &str, text: &str) -> Option<&'static str> {
    if pointer_width(layout) != 64 || layout.starts_with('E') {
        Some("its layout is not the host's")
    } else if text.contains("@rust_eh_personality") {
        Some("no library has its personality")
    } else if text.contains(".strong") {
        Some("a weak definition is to be replaced")
    } else if text.contains("_hidden") {
        Some("it uses what an unknown function answers")
    } else {
        None
    }
}

/// Compiles `text`, and checks that it does what each binding run did.
pub(crate) fn check(text: &str, pipeline: Pipeline, baseline: &Baseline) -> Result<(), Problem> {
    let mut native =
        Native::new(text, pipeline).map_err(|errors| ProblemKind::InvalidOutput.with(errors))?;
    let (interrupter, (finished, waiting)) = (native.jit.interrupter(), mpsc::channel::<()>());
    std::thread::spawn(move || {
        while waiting.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
            interrupter.interrupt();
        }
    });
    let ends = |run: &&Run| {
        !run.observation.result.as_ref().is_err_and(|failure| failure.stop == Stop::Endless)
    };
    let result = baseline
        .runs
        .iter()
        .filter(|run| run.function == "@f" && run.observation.is_binding())
        .filter(ends)
        .try_for_each(|run| {
            native.compare(run).map_err(|difference| Problem {
                call: Some(Call {
                    function: run.function.clone(),
                    arguments: run.arguments.clone(),
                }),
                ..ProblemKind::Miscompile.with(format!("in the JIT, {difference}"))
            })
        });
    drop(finished);
    result
}

impl Native {
    fn new(text: &str, pipeline: Pipeline) -> Result<Native, Diagnostics> {
        let variables: Vec<(String, u64)> = Session::new(text)
            .program()?
            .variables()
            .map(|(name, size)| (name.to_owned(), size))
            .collect();
        let mut text =
            text.replace(&RAISE.replace("size_t", "i64"), "declare void @fail_in_host() noreturn");
        for number in 0..MAX_BUFFERS {
            _ = writeln!(
                text,
                "@buffer{number} = global [{BUFFER_SIZE} x i8] zeroinitializer, align 64"
            );
        }
        let mut session = Session::new(&text);
        session.set_jobs(NonZeroUsize::MIN);
        let (mut jit, observed) = (Jit::from_session(session), Arc::new(Mutex::new(Vec::new())));
        let sink = Arc::clone(&observed);
        jit.set_pipeline(pipeline)?;
        jit.enable_libc()?;
        jit.register("observe", move |value: i64| {
            sink.lock().into_iter().for_each(|mut sink| sink.push(value))
        })?;
        jit.register::<(), ()>("stop", || std::panic::resume_unwind(Box::new("stop")))?;
        jit.register("fail_in_host", || Err::<(), _>("it has failed"))?;
        if text.contains("landingpad {") {
            jit.add_module("stop", ABORTING_STOP)?;
        }
        jit.signature("f")?;
        let read =
            |(name, size): (String, u64)| jit.read(&name, size as usize).map(|bytes| (name, bytes));
        let initial = variables.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Native { jit, observed, initial })
    }

    fn compare(&mut self, run: &Run) -> Result<(), String> {
        let expected = &run.observation;
        let (arguments, objects) = self.prepare(run).map_err(|errors| errors.to_string())?;
        let result = self.jit.call("f", &arguments);
        let observed = self
            .observed
            .lock()
            .map(|mut observed| std::mem::take(&mut *observed))
            .unwrap_or_default();
        let wanted: Vec<_> =
            expected.events.iter().filter(|event| event.name == "@observe").collect();
        if let Some(position) = wanted
            .iter()
            .zip(&observed)
            .position(|(event, &found)| !allows(&event.arguments[0].1, found.into()))
        {
            return Err(format!(
                "it observes {} instead of {}",
                observed[position], wanted[position]
            ));
        }
        match (&expected.result, result) {
            (Ok(value), Ok(Value::Int(found))) if allows(value, found) => {}
            (Err(failure), Err(Error::Trap(trap))) if ends_alike(&failure.stop, &trap.kind) => {}
            (_, result) => {
                let expected =
                    expected.result.as_ref().map(ToString::to_string).map_err(ToString::to_string);
                return Err(format!("the result is {result:?} instead of {expected:?}"));
            }
        }
        if observed.len() != wanted.len() {
            return Err(format!(
                "it observes {} values instead of {}",
                observed.len(),
                wanted.len()
            ));
        }
        let has_stopped =
            expected.result.as_ref().is_err_and(|failure| failure.stop == Stop::Aborted);
        for (name, size) in objects.into_iter().filter(|_| !has_stopped) {
            let found = self.jit.read(&name, size).map_err(|errors| errors.to_string())?;
            let mut pairs = expected.final_bytes(&name).into_iter().flatten().zip(found);
            if let Some(offset) =
                pairs.position(|(wanted, found)| wanted.is_some_and(|wanted| wanted != found))
            {
                return Err(format!("byte {offset} of {name} differs"));
            }
        }
        Ok(())
    }

    /// Resets the memory. Gives the arguments, and the name and size of each object.
    #[expect(clippy::type_complexity, reason = "it has one caller")]
    fn prepare(&mut self, run: &Run) -> Result<(Vec<Value>, Vec<(String, usize)>), Diagnostics> {
        let mut objects = self.initial.clone();
        let (signature, mut arguments) = (self.jit.signature("f")?, Vec::new());
        for (argument, ty) in run.arguments.iter().zip(signature.parameters()) {
            arguments.push(match *argument {
                Argument::Bits(bits) => Value::Int(
                    chrec_ir::Int::from_signed(ty.int_width().unwrap_or(64), bits).signed(),
                ),
                Argument::Poison => Value::Int(0),
                Argument::Buffer { number, offset } => {
                    let name = format!("buffer{number}");
                    let address = self.jit.address(&name)?;
                    objects.push((name, buffer_contents(number)));
                    Value::Pointer(address + offset as usize)
                }
            });
        }
        objects.iter().try_for_each(|(name, bytes)| self.jit.write(name, bytes))?;
        Ok((arguments, objects.into_iter().map(|(name, bytes)| (name, bytes.len())).collect()))
    }
}

/// Whether a trap is what compiled code makes of the interpreter's ending.
fn ends_alike(stop: &Stop, trap: &TrapKind) -> bool {
    match (stop, trap) {
        (Stop::Aborted, TrapKind::HostPanic(_) | TrapKind::Aborted) => true,
        (Stop::Unwound(ty), TrapKind::HostError(_)) => ty == HOST_ERROR,
        (Stop::Unwound(ty), TrapKind::Uncaught(description)) => description.ends_with(&ty[1..]),
        _ => false,
    }
}

/// Whether compiled code may give `found` where the interpreter gave `wanted`.
fn allows(wanted: &interpret::Value, found: i128) -> bool {
    let interpret::Value::Scalar(wanted) = wanted else { return false };
    wanted.fixed().is_none_or(|bits| bits.signed() == found)
}
