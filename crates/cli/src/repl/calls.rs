//! `@f(10)`

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use chrec::jit::{Error, Frame, Jit, Trap, TrapKind, Type, Value};

use super::arrays::{Array, accessed_type};
use super::expression::{Expression, with_expression};
use super::globals;
use super::state::{State, in_module, remark};
use crate::files;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Whether a call is being compiled or run.
static IS_CALLING: AtomicBool = AtomicBool::new(false);
/// Whether Ctrl-C has found no call to stop, since the last one or since the user last entered
/// something.
static IS_PRESSED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C stops a call, and a second one takes it out of a function that blocks. Between calls it
/// ends a script; in a terminal it stops the next call of what has been entered.
pub fn interrupt_on_ctrl_c(jit: &Jit, interactive: bool) -> Result<()> {
    let interrupter = jit.interrupter();
    // This gets only the presses that find no call running.
    ctrlc::set_handler(move || {
        if !interactive && !IS_CALLING.load(SeqCst) {
            std::process::exit(INTERRUPTED);
        }
        IS_PRESSED.store(true, SeqCst);
        // The call may have looked at the flag already.
        while IS_CALLING.load(SeqCst) && IS_PRESSED.load(SeqCst) && !interrupter.interrupt() {
            std::thread::sleep(Duration::from_millis(1));
        }
    })?;
    jit.interrupter().catch_ctrl_c();
    Ok(())
}

/// What the user enters now is not meant by an earlier Ctrl-C.
pub fn forget_ctrl_c() {
    IS_PRESSED.store(false, SeqCst);
}

/// Makes the call, or reads the variable, and prints the result.
pub fn evaluate(state: &mut State, line: &str, timed: bool) -> Result<()> {
    report_thread_trap(&mut state.jit);
    with_expression(line, |expression| match expression {
        Expression::Call(name, arguments) => {
            let mut caller = Caller { state, arrays: Vec::new() };
            let (result, time) = interruptible(|| caller.call(name, arguments))?;
            if result != Value::Void {
                files::write(None, &format!("{result}\n"))?;
            }
            for (array, _) in caller.arrays.iter().filter(|(array, first)| array.bytes() != *first)
            {
                files::write(None, &format!("{}\n", array.value()))?;
            }
            if timed {
                remark(&format!("the call took {time:.1?}"));
            }
            Ok(())
        }
        Expression::Global(name) if state.session().check_function(name).is_ok() => {
            bail!("`{name}` is a function; call it as `{name}(…)`, or see it with `:list {name}`")
        }
        Expression::Global(name) => {
            files::write(None, &(interruptible(|| globals::show(&mut state.jit, name))? + "\n"))
        }
        _ => bail!("a call looks like `@f(10)`"),
    })
}

/// Makes the calls of one line, from left to right and from the inside out.
struct Caller<'s> {
    state: &'s mut State,
    /// Those that have been passed, each with what it held at first.
    arrays: Vec<(Array, Vec<u8>)>,
}

impl Caller<'_> {
    /// The result, and the time of this call alone.
    fn call(&mut self, name: &str, arguments: &[Expression<'_>]) -> Result<(Value, Duration)> {
        // Compiling is not a part of the call's time.
        in_module(self.state.jit.signature(name))?;
        let mut values = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            values.push(self.argument(argument, Some((name, position)))?);
        }
        self.state.current = Some(name.to_owned());
        if IS_PRESSED.load(SeqCst) {
            bail!(Trap::from(TrapKind::Interrupted));
        }
        let start = Instant::now();
        match self.state.jit.call(name, &values) {
            Ok(value) => Ok((value, start.elapsed())),
            Err(Error::Invalid(errors)) => in_module(Err(errors)),
            Err(Error::Trap(trap)) => match trap.backtrace.frames() {
                // The message has said this much.
                [] | [Frame { position: None, .. }] => bail!("{trap}"),
                _ => bail!("{trap}\n{}", trap.backtrace.to_string().trim_end()),
            },
        }
    }

    /// `parameter` is the function that takes it, and its position there.
    fn argument(
        &mut self,
        argument: &Expression<'_>,
        parameter: Option<(&str, usize)>,
    ) -> Result<Value> {
        match argument {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::Global(name) => {
                Ok(Value::Pointer(in_module(self.state.jit.address(name))?))
            }
            Expression::Call(name, arguments) => Ok(self.call(name, arguments)?.0),
            Expression::Array(written, elements) => {
                let accessed = || {
                    let (function, position) = parameter?;
                    accessed_type(self.state.session(), function, position)
                };
                let empty = elements.is_empty().then_some(Type::Int(8));
                let element = written.clone().or(empty).or_else(accessed);
                let element = element
                    .context("write the type of the array's elements, as in `[i32 1, 2]`")?;
                let values = elements.iter().map(|element| self.argument(element, None));
                let array = Array::new(element, &values.collect::<Result<Vec<_>>>()?)?;
                let (address, first) = (array.address(), array.bytes());
                self.arrays.push((array, first));
                Ok(address)
            }
        }
    }
}

/// Runs the constructors of the modules that have just been loaded.
pub fn run_constructors(jit: &mut Jit) -> Result<()> {
    in_module(interruptible(|| jit.run_constructors()))
}

/// Runs what the session's calls have given to `atexit`. It comes last.
pub fn run_exit_handlers(jit: &mut Jit) -> Result<()> {
    report_thread_trap(jit);
    forget_ctrl_c();
    match interruptible(|| jit.run_exit_handlers()) {
        Ok(()) | Err(Trap { kind: TrapKind::Exited(0) | TrapKind::ExitedAtOnce(0), .. }) => Ok(()),
        Err(trap) => Err(trap).context("an exit handler failed"),
    }
}

fn report_thread_trap(jit: &mut Jit) {
    if let Some(trap) = jit.take_thread_trap() {
        remark(&format!("the program's threads have ended: {trap}"));
    }
}

fn interruptible<T>(work: impl FnOnce() -> T) -> T {
    IS_CALLING.store(true, SeqCst);
    let result = work();
    IS_CALLING.store(false, SeqCst);
    forget_ctrl_c();
    result
}
