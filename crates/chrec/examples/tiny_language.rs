//! A tiny language whose salsa front end shares one database with chrec, and reloads while it runs.
//!
//! A definition is a name and an expression in prefix form over the parameter `n`:
//!
//! ```text
//! square  * n n
//! squares sum n square i
//! ```
//!
//! `sum COUNT BODY` adds up `BODY` for each `i` below `COUNT`. Any other word calls a definition.

// salsa's macros look for a crate named `salsa`. These two lines let this crate stand in for it.
extern crate self as salsa;
use chrec::database::salsa::{plumbing, *};

use std::str::SplitWhitespace;

use chrec::database::{self, Module, Recorder};
use chrec::jit::{BinaryOp, Builder, Linker, Operand, Type};

const INTEGER: Type = Type::Int(64);

#[salsa::db]
#[derive(Clone)]
struct Compiler {
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Compiler {}

#[salsa::input]
struct Definition {
    #[returns(deref)]
    source: String,
}

/// The front end: one definition as LLVM IR.
#[salsa::tracked(returns(clone))]
fn translate(db: &dyn salsa::Database, definition: Definition) -> Result<String, String> {
    let mut words = definition.source(db).split_whitespace();
    let name = words.next().ok_or("a definition needs a name")?;
    let (mut builder, [n]) = Builder::new(name, [INTEGER], INTEGER);
    let result = expression(&mut builder, &mut words, &n, None)?;
    builder.return_value(result);
    words.next().map_or(Ok(builder.finish()), |word| Err(format!("`{word}` is left over")))
}

fn expression(
    builder: &mut Builder,
    words: &mut SplitWhitespace<'_>,
    n: &Operand,
    i: Option<&Operand>,
) -> Result<Operand, String> {
    let word = words.next().ok_or("an operand is missing")?;
    let mut operand = |builder: &mut Builder| expression(builder, words, n, i);
    Ok(match (word, word.parse::<i64>()) {
        (_, Ok(number)) => number.into(),
        ("n", _) => n.clone(),
        ("i", _) => i.ok_or("`i` is outside any sum")?.clone(),
        ("+" | "*", _) => {
            let (left, right) = (operand(builder)?, operand(builder)?);
            builder.binary(if word == "+" { BinaryOp::Add } else { BinaryOp::Mul }, left, right)
        }
        ("sum", _) => {
            let (count, total) = (operand(builder)?, builder.variable(0_i64));
            let mut outcome = Ok(());
            builder.for_range(0_i64, count, |builder, i| {
                outcome = expression(builder, words, n, Some(&i)).map(|term| {
                    let so_far = builder.get(&total);
                    let sum = builder.binary(BinaryOp::Add, so_far, term);
                    builder.set(&total, sum);
                });
            });
            outcome.map(|()| builder.get(&total))?
        }
        (callee, _) => {
            let argument = operand(builder)?;
            builder.call(callee, &[argument], INTEGER)
        }
    })
}

/// Hands a definition to chrec, and installs whatever that changes.
fn load(
    db: &mut Compiler,
    module: Module,
    linker: &mut Linker,
    definition: Definition,
) -> Result<(), Box<dyn std::error::Error>> {
    let text = translate(db, definition)?;
    let changes = database::define(db, module, &text)?;
    Ok(linker.update(db, module, &changes)?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let recorder = Recorder::default();
    let listener = recorder.clone();
    let mut db = Compiler {
        storage: salsa::Storage::new(Some(Box::new(move |event| listener.observe(&event)))),
    };
    let (module, mut linker) = (Module::from_text(&db, ""), Linker::default());

    let term = Definition::new(&db, "term * n n".to_owned());
    let series = Definition::new(&db, "series sum n term i".to_owned());
    load(&mut db, module, &mut linker, term)?;
    load(&mut db, module, &mut linker, series)?;
    let handle = linker.function::<(i64,), i64>(&db, module, "series")?;
    assert_eq!(handle.call((10,))?, 285);

    // The handle reaches the new `term`, and `series` is not compiled again.
    recorder.take(&db, module);
    term.set_source(&mut db).to("term * n * n n".to_owned());
    load(&mut db, module, &mut linker, term)?;
    assert_eq!(handle.call((10,))?, 2025);
    let log = recorder.take(&db, module);
    assert_eq!(log.executed.of("machine_code"), 1);
    println!("{log}");

    // A mistake leaves the last good version running.
    term.set_source(&mut db).to("term missing n".to_owned());
    println!("{}", load(&mut db, module, &mut linker, term).expect_err("`missing` is not defined"));
    assert_eq!(handle.call((10,))?, 2025);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
