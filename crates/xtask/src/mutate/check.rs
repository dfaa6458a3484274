//! What must hold for any text. The coverage-guided fuzzer has this file too.
//!
//! The tree must reproduce the text, and chrec must give either a located error or, after every
//! pass, a module that verifies.

use std::num::NonZeroUsize;

use anyhow::{Result, bail, ensure};
use chrec::{Diagnostics, Pipeline, Session};
use chrec_syntax::parse;

/// Says whether the text is a valid module.
pub fn check(text: &str) -> Result<bool> {
    ensure!(parse(text).to_rowan().text() == text, "the tree does not reproduce the text");
    let mut session = Session::for_one_version(text);
    session.set_jobs(NonZeroUsize::MIN);
    if let Err(errors) = session.check() {
        holds_no_bug(&errors)?;
        ensure!(errors.to_string().contains("--> input:"), "an error has no place: {errors}");
        return Ok(false);
    }
    session.analyze()?;
    for pipeline in [Pipeline::default(), "loops".parse()?] {
        session.verify_each(&pipeline)?;
        let output = session.optimize(&pipeline)?;
        if let Err(errors) = Session::for_one_version(&output).check() {
            bail!("the output cannot be read: {errors}");
        }
    }
    Ok(true)
}

/// Fails if one of the errors is chrec's fault, and not the text's.
pub fn holds_no_bug(errors: &Diagnostics) -> Result<()> {
    match errors.iter().find(|error| error.message.starts_with("this is a bug in chrec")) {
        Some(bug) => bail!("{}", bug.message),
        None => Ok(()),
    }
}
