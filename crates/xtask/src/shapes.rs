//! The modules of `test-data/shapes`, whose size is linear in a number but whose cost may not be.
//!
//! A file starts with `; SIZE: what it is`. What stands between `<<` and `>>` is repeated, with `$k`
//! counting from zero and `$j` from one. `$n` is the number of repetitions.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use chrec::Session;

use crate::setup::{Sample, root};

#[derive(clap::Args)]
pub struct Options {
    /// The name of a file in test-data/shapes, without its suffix
    name: String,
    /// The number of repetitions [default: the one that the file names]
    size: Option<usize>,
}

pub fn print(options: &Options) -> Result<()> {
    let shape = Shape::all()?.into_iter().find(|shape| shape.name == options.name);
    let shape = shape.context("test-data/shapes has no such shape")?;
    print!("{}", shape.text(options.size.unwrap_or(shape.size)));
    Ok(())
}

pub struct Shape {
    pub name: String,
    /// The size at which it is measured.
    pub size: usize,
    template: String,
}

impl Shape {
    pub fn all() -> Result<Vec<Shape>> {
        let read = |sample: &Sample| {
            let template = sample.text()?;
            let size = template.split([' ', ':']).nth(1).and_then(|size| size.parse().ok());
            let size = size.with_context(|| format!("{} names no size", sample.name))?;
            Ok(Shape { name: sample.name.replace(".shape", ""), size, template })
        };
        Sample::all(&root().join("test-data/shapes"), ".shape")?.iter().map(read).collect()
    }

    pub fn text(&self, size: usize) -> String {
        let mut text = String::new();
        for piece in self.template.replace("$n", &size.to_string()).split(">>") {
            let (once, repeated) = piece.split_once("<<").unwrap_or((piece, ""));
            text += once;
            text.extend((0..size).map(|round| {
                repeated.replace("$k", &round.to_string()).replace("$j", &(round + 1).to_string())
            }));
        }
        text
    }
}

/// Optimises, analyses and drops a module on a thread with the stack that Rust gives by default.
/// An overflow ends the process, with a message that holds `name`.
pub fn through_library(name: &str, text: &str) -> Result<()> {
    let work = || {
        let mut session = Session::new(text);
        session.set_jobs(NonZeroUsize::MIN);
        session.optimize(&"default".parse()?)?;
        session.optimize(&"loops".parse()?)?;
        session.analyze()?.iter().for_each(|report| _ = report.to_string());
        Ok(())
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name(name.to_owned()).stack_size(2 << 20);
        thread
            .spawn_scoped(scope, work)?
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[test]
fn every_shape_fits_a_small_stack() {
    for shape in Shape::all().unwrap() {
        let result = through_library(&shape.name, &shape.text(shape.size / 10));
        result.unwrap_or_else(|error| panic!("{}: {error}", shape.name));
    }
}
