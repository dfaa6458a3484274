//! Small functions in which everything is made of the same few terms.
//!
//! A term is written out again at each use, with other flags. So the function is full of values
//! that scalar evolution finds equal although only one of them is poison, and of poison that a run
//! leaves the loop too early to use. That is where reuse and expansion go wrong.

mod body;
mod loops;
mod terms;

use self::Focus::*;
use self::terms::Term;
use super::Generator;
use crate::sketch::{Type, VariableId};

/// What one program is mainly about. It makes likely the choices that must all come together.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Anything,
    /// The last value of a counter has a flagged look-alike before the loop.
    Reuse,
    /// The bound is a chain of casts, and has a look-alike.
    Casts,
    /// An inner loop is made of the outer loop's counter and its increment.
    Nest,
    /// The bound may be poison, and an earlier check may then leave the loop.
    EarlyExit,
    /// A check is made in some runs only, and in the others its limit may be poison.
    SkippedCheck,
    /// The counter may step over its bound.
    Overshoot,
    /// The counter serves only a product.
    Product,
    /// A loop's exit tests what the next loop computes again.
    Sequel,
}

struct Dense<'g> {
    focus: Focus,
    generator: &'g mut Generator,
    width: u32,
    /// How most of its comparisons and flags read numbers.
    signed: bool,
    /// Whether the term that is being written gets the flag of that reading.
    is_flagged: bool,
    /// What does not change in the current loop.
    terms: Vec<Term>,
    /// The counters of the loops around.
    outer: Vec<VariableId>,
}

impl Generator {
    pub(super) fn dense_function(&mut self) {
        let focus = self.pick(&[
            Anything,
            Anything,
            Anything,
            Reuse,
            Casts,
            Nest,
            Nest,
            EarlyExit,
            SkippedCheck,
            Overshoot,
            Product,
            Sequel,
        ]);
        let width = self.pick(&[4, 4, 4, 5, 8, 8, 32]);
        (self.widths, self.taste.poison, self.taste.allocas) = (vec![width], 0, 0);
        self.loops_left = match focus {
            Nest | Sequel | Reuse => 2,
            Anything => self.pick(&[1, 2]),
            _ => self.pick(&[1, 1, 1, 2]),
        };
        for _ in 0..self.rng.u32(2..=3) {
            let (low, end) = self.pick(&[(1, 6), (0, 4), (-2, 3), (2, 0)]);
            let attributes = match self.rng.u32(..if focus == SkippedCheck { 2 } else { 7 }) {
                0 => format!(" range(i{width} {low}, {end})"),
                2 | 3 => String::new(),
                _ => " noundef".to_owned(),
            };
            self.parameter(Type::Int(width), &attributes);
        }
        let terms = self.scope.iter().copied().map(Term::of).collect();
        let signed = self.chance(45);
        let mut dense = Dense {
            focus,
            generator: self,
            width,
            signed,
            is_flagged: false,
            terms,
            outer: Vec::new(),
        };
        if dense.favoured(&[Nest, Product], 10) {
            let fragile = dense.terms[0].with("add", &dense.terms[1]);
            let fragile = Term::Value(dense.write_flagged(&fragile));
            dense.terms.insert(0, fragile);
        }
        while dense.generator.loops_left > 0 {
            dense.any_loop();
        }
        self.terminate("ret i64 0", &[], &[]);
    }
}

impl Dense<'_> {
    fn below(&mut self, end: u32) -> u32 {
        self.generator.rng.u32(..end)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.generator.chance(percent)
    }

    /// Likely under one of these foci, and otherwise true in `percent` of all cases.
    fn favoured(&mut self, foci: &[Focus], percent: u32) -> bool {
        self.chance(if foci.contains(&self.focus) { 88 } else { percent })
    }

    /// For what would only be in the way of a focus.
    fn incidental(&mut self, percent: u32) -> bool {
        self.chance(if self.focus == Anything { percent } else { percent / 4 })
    }
}
