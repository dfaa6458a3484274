//! The folding rules and the exit solver against brute force, over all values at small widths.

mod exits;
mod folds;
mod order;

use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::{Id, Int};
use chrec_lower::{Module, read_item, resolve};
use chrec_scev::{Analysis, Expr, Kind};
use salsa::Database;

/// The analysis of `@f`.
fn analyse<'db>(db: &'db dyn Database, text: &str) -> Analysis<'db> {
    let module = Module::from_text(db, text);
    let read = read_item(db, module, resolve(db, module, "@f").expect("the text defines @f"));
    let function = read.function.as_ref().unwrap_or_else(|| panic!("{:?} in\n{text}", read.errors));
    Analysis::new(db, Code::new(db, Arc::clone(&function.body)))
}

/// What `expr` is on this iteration of the only loop. Its unknowns must be parameters.
fn evaluate<'db>(
    analysis: Analysis<'db>,
    expr: Expr<'db>,
    arguments: &[Int],
    iteration: u32,
) -> Int {
    let of = |operand| evaluate(analysis, operand, arguments, iteration);
    match analysis.kind(expr) {
        Kind::Constant(constant) => *constant,
        Kind::Unknown(value) => arguments[value.index()],
        Kind::Sum(constant, terms) => {
            terms.iter().fold(*constant, |sum, term| sum + term.factor * of(term.expr))
        }
        Kind::Apply(function, operands) => function
            .evaluate(analysis.width(expr), &operands.iter().copied().map(of).collect::<Vec<_>>()),
        Kind::Recurrence(_, operands) => {
            let mut values: Vec<Int> = operands.iter().copied().map(of).collect();
            for _ in 0..iteration {
                (1..values.len())
                    .for_each(|next| values[next - 1] = values[next - 1] + values[next]);
            }
            values[0]
        }
    }
}

/// Every list of `count` integers of this width.
fn all_arguments(width: u32, count: u32) -> impl Iterator<Item = Vec<Int>> {
    (0..1_u128 << (width * count)).map(move |bits| {
        (0..count).map(|position| Int::new(width, bits >> (position * width))).collect()
    })
}
