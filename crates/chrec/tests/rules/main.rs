//! Checks the algebraic rules in `test-data/rules.txt`.
//!
//! Each line must fire as it says. It and all its near misses, which differ in one constant, flag,
//! variable or operation, must then do what they did: on poison, and on all values if those are few.

mod term;

use chrec::Session;
use chrec::database::{Module, function_code, salsa};
use chrec::interpret::{Argument, Baseline, edge_case_arguments};
use chrec::ir::{Body, Type};
use term::Term;

const TABLE: &str = include_str!("../../../../test-data/rules.txt");
/// A function with a wider parameter than this gets `SAMPLES` lists of arguments, and not all.
const MAX_EXHAUSTIVE_WIDTH: u32 = 6;
const SAMPLES: usize = 60;

#[test]
fn each_rule_fires_and_refines() {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let rules = TABLE.lines().filter(|line| line.starts_with('(') && line.contains(&wanted));
    let results: Vec<_> =
        rules.map(|rule| check(rule).map_err(|error| format!("{rule}\n  {error}"))).collect();
    assert!(!results.is_empty(), "no rule contains `{wanted}`");
    let failures: Vec<String> = results.into_iter().filter_map(Result::err).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(rule: &str) -> Result<(), String> {
    let (before, expected) = rule.split_once(" => ").ok_or("it has no `=>`")?;
    let before = Term::parse(before);
    let mut terms = before.near_misses();
    terms.insert(0, before);
    let input: String = terms
        .iter()
        .enumerate()
        .map(|(number, term)| term.to_function(&format!("f{number}")))
        .collect();

    let original = Session::new(&input);
    let output =
        original.optimize(&"instsimplify".parse().unwrap()).map_err(|errors| errors.to_string())?;
    let optimized = Session::new(&output);
    let programs = [original.program(), optimized.program()];
    let [Ok(original), Ok(optimized)] = programs else {
        return Err(format!("this is not valid:\n{output}"));
    };

    let db = salsa::DatabaseImpl::new();
    let modules = [&input, &output].map(|text| Module::from_text(&db, text));
    for (number, term) in terms.iter().enumerate() {
        let name = format!("f{number}");
        let [old, new] = modules.map(|module| function_code(&db, module, &name).unwrap().body(&db));
        let variables = term.variables();
        let after = Term::of_result(new, &variables);
        if number == 0 && after.to_string() != expected {
            return Err(format!("it becomes {after}"));
        }
        if old == new {
            continue;
        }
        // Each use of undef may be another number.
        if let Some(variable) =
            variables.iter().find(|variable| after.uses(variable) > term.uses(variable))
        {
            return Err(format!(
                "{term} becomes {after}, which reads {} more often",
                variable.name
            ));
        }
        let mut baseline = Baseline::default();
        for arguments in argument_lists(old) {
            baseline.add(&original, &format!("@{name}"), arguments, 100);
        }
        if number == 0 && baseline.runs.is_empty() {
            return Err("no run of it is defined".to_owned());
        }
        baseline
            .check(&optimized)
            .map_err(|mismatch| format!("{term} becomes {after}: {mismatch}"))?;
    }
    Ok(())
}

fn argument_lists(body: &Body) -> Vec<Vec<Argument>> {
    let mut lists = vec![Vec::new()];
    for parameter in body.parameters() {
        let &Type::Int(width @ ..=MAX_EXHAUSTIVE_WIDTH) = body.ty(parameter) else {
            return edge_case_arguments(body, 0).take(SAMPLES).collect();
        };
        let values = (0..1 << width).map(Argument::Bits).chain([Argument::Poison]);
        let extended =
            |value: Argument| lists.iter().map(move |list| [&list[..], &[value]].concat());
        lists = values.flat_map(extended).collect();
    }
    lists
}
