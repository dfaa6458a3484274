//! `@f(10)`

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use chrec::database::syntax::{SyntaxKind, Token, parse, unescape};
use chrec::jit::{Error, Jit, Value};

use super::state::{State, in_module, remark};
use crate::files;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static IS_CALLING: AtomicBool = AtomicBool::new(false);

/// Ctrl-C stops a running call. Between calls it ends a script, and leaves a terminal be.
pub fn interrupt_on_ctrl_c(jit: &Jit, interactive: bool) -> Result<()> {
    let interrupter = jit.interrupter();
    Ok(ctrlc::set_handler(move || {
        if IS_CALLING.load(Ordering::Relaxed) {
            interrupter.interrupt();
        } else if !interactive {
            std::process::exit(INTERRUPTED);
        }
    })?)
}

/// Calls the function and prints its result.
pub fn call(state: &mut State, line: &str, timed: bool) -> Result<()> {
    let (name, arguments) = split(line)?;
    let arguments = arguments.iter().map(|text| argument(&mut state.jit, text));
    let arguments = arguments.collect::<Result<Vec<Value>>>()?;
    // Compiling is not a part of the call's time.
    in_module(state.jit.signature(name))?;
    state.current = Some(name.to_owned());

    IS_CALLING.store(true, Ordering::Relaxed);
    let start = Instant::now();
    let result = state.jit.call(name, &arguments);
    let time = start.elapsed();
    IS_CALLING.store(false, Ordering::Relaxed);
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
