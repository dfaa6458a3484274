//! `@f(10)`

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use chrec::jit::{Error, Jit, Trap, TrapKind, Value};
use chrec_syntax::{SyntaxKind, Token, parse, unescape};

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

/// Calls the function and prints its result.
pub fn call(state: &mut State, line: &str, timed: bool) -> Result<()> {
    let (name, arguments) = split(line)?;
    report_thread_trap(&mut state.jit);
    let (result, time) = interruptible(|| {
        let arguments = arguments.iter().map(|text| argument(&mut state.jit, text));
        let arguments = arguments.collect::<Result<Vec<Value>>>()?;
        // Compiling is not a part of the call's time.
        in_module(state.jit.signature(name))?;
        state.current = Some(name.to_owned());
        if IS_PRESSED.load(SeqCst) {
            bail!(Trap::from(TrapKind::Interrupted));
        }
        let start = Instant::now();
        Ok((state.jit.call(name, &arguments), start.elapsed()))
    })?;
    match result {
        Ok(Value::Void) => {}
        Ok(value) => files::write(None, &format!("{value}\n"))?,
        Err(Error::Invalid(errors)) => return in_module(Err(errors)),
        Err(Error::Trap(trap)) => bail!("{trap}"),
    }
    if timed {
        remark(&format!("the call took {time:.1?}"));
    }
    Ok(())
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

/// The function's name and its arguments. A type before an argument is passed over.
fn split(line: &str) -> Result<(&str, Vec<&str>)> {
    use SyntaxKind::*;
    let tree = parse(line);
    let malformed = || anyhow!("a call looks like `@f(10, -1.5, \"text\", @global)`, on one line");
    let [name, open, arguments @ .., close] = tree.root().tokens() else { return Err(malformed()) };
    if (name.kind, open.kind, close.kind) != (Global, OpenParen, CloseParen) {
        return Err(malformed());
    }
    let is_type = |token: &Token| {
        token.kind == IntType || matches!(token.text(line), "ptr" | "float" | "double")
    };
    let value = |tokens: &[Token]| match tokens {
        [value] => Ok(value.text(line)),
        [ty, value] if is_type(ty) => Ok(value.text(line)),
        _ => Err(malformed()),
    };
    let each = arguments.split(|token| token.kind == Comma).filter(|_| !arguments.is_empty());
    Ok((name.text(line), each.map(value).collect::<Result<_>>()?))
}

fn argument(jit: &mut Jit, text: &str) -> Result<Value> {
    if text.starts_with('@') {
        return Ok(Value::Pointer(in_module(jit.address(text))?));
    }
    if text.starts_with('"') {
        let text = String::from_utf8(unescape(text)).context("a text must be UTF-8")?;
        return Ok(Value::Text(text));
    }
    text.parse().map_err(|error| anyhow!("{error}"))
}
