//! A session's memory over a long run of edits, and what renewals add to their mean time.

use std::fs;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Result;
use chrec::{Pipeline, Session};

use super::Options;
use super::modules::{Editor, function, module};
use crate::process::peak_megabytes;

/// Each edit adds a function of a new name, asks for it, and removes the oldest.
pub fn generated(edits: usize, pipeline: &Pipeline) -> Result<()> {
    const FUNCTIONS: usize = 100;
    let mut newest = FUNCTIONS - 1;
    measure(&module(FUNCTIONS), edits, pipeline, |session| {
        newest += 1;
        let (text, start) = (function(newest, newest), Instant::now());
        session.define(&text)?;
        session.remove(&format!("f{}", newest - FUNCTIONS))?;
        session.optimize_function(&format!("f{newest}"), pipeline)?;
        Ok(start.elapsed())
    })
}

/// Each edit changes a constant, and asks for the whole module: a renewal costs the most then.
pub fn real(options: &Options, edits: usize, pipeline: &Pipeline) -> Result<()> {
    let text = fs::read_to_string(options.setup.corpus()?.join("images.ssa.ll"))?;
    let mut editor = Editor::new(text.clone());
    measure(&text, edits, pipeline, |session| {
        let (text, start) = (editor.edit(), Instant::now());
        session.define(text)?;
        session.optimize(pipeline)?;
        Ok(start.elapsed())
    })
}

fn measure(
    text: &str,
    edits: usize,
    pipeline: &Pipeline,
    mut edit: impl FnMut(&mut Session) -> Result<Duration>,
) -> Result<()> {
    let before = peak_megabytes()?;
    let mut session = Session::new(text);
    session.set_jobs(NonZeroUsize::MIN);
    session.optimize(pipeline)?;
    let fresh = peak_megabytes()? - before;

    let (mut all, mut plain, mut plain_edits) = (Duration::ZERO, Duration::ZERO, 0);
    for _ in 0..edits {
        let renewals = session.renewals();
        let time = edit(&mut session)?;
        all += time;
        if session.renewals() == renewals {
            (plain, plain_edits) = (plain + time, plain_edits + 1);
        }
    }
    let peak = peak_megabytes()? - before;
    println!("{edits} edits, {} renewals", session.renewals());
    println!(
        "  a fresh session takes {fresh} MB; the peak was {peak} MB, and may be {} MB",
        3 * fresh + 64
    );
    let (all, plain) = (all / edits.max(1) as u32, plain / plain_edits.max(1));
    println!(
        "  the mean edit takes {all:.1?}, and {plain:.1?} without the renewals: {:.2}x",
        all.div_duration_f64(plain)
    );
    Ok(())
}
