//! The answers do not depend on the order of the questions, or on who asks them.

use std::collections::BTreeMap;
use std::fmt::Write;

use chrec_ir::{Id, ValueId};
use chrec_scev::{Analysis, Notation};
use salsa::DatabaseImpl;

use crate::analyse;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-data/programs");

/// Asks about every value and loop, in an order that `seed` picks.
fn answers(analysis: Analysis<'_>, seed: usize) -> BTreeMap<usize, String> {
    let count = analysis.body().value_count();
    let mut order: Vec<usize> = (0..count + analysis.flow.loops.len()).collect();
    order.sort_by_key(|question| {
        (question + 1).wrapping_mul(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23)
    });
    let notation = Notation {
        analysis,
        value: &|value, out| _ = write!(out, "%{}", value.index()),
        block: &|block, out| _ = write!(out, "%b{}", block.index()),
    };
    let answer = |question: usize| match question.checked_sub(count) {
        Some(id) => {
            let counts = analysis.trip_count(Id::at(id));
            Some(format!(
                "{:?} {:?}",
                counts.exact.map(|count| notation.text(count, None)),
                counts.max
            ))
        }
        None => {
            let value = ValueId::at(question);
            analysis.width_of(analysis.body().ty(value))?;
            let evolution = analysis.evolution(value);
            Some(format!(
                "{} {:?} {:?}",
                notation.text(evolution.expr, None),
                evolution.no_wrap,
                analysis.value_range(value)
            ))
        }
    };
    order.into_iter().filter_map(|question| Some((question, answer(question)?))).collect()
}

#[test]
fn shuffled_and_concurrent_questions_get_the_same_answers() {
    let folders = std::fs::read_dir(PROGRAMS)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir());
    let files = folders
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let texts: Vec<String> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "ll"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let texts: Vec<&String> = texts.iter().filter(|text| text.contains("@f(")).collect();
    assert!(texts.len() > 20);
    for text in texts {
        let expected = answers(analyse(&DatabaseImpl::new(), text), 0);
        for seed in 1..6 {
            assert_eq!(answers(analyse(&DatabaseImpl::new(), text), seed), expected, "in\n{text}");
        }
        let shared = DatabaseImpl::new();
        std::thread::scope(|scope| {
            for seed in 6..10 {
                let (db, expected) = (shared.clone(), &expected);
                scope.spawn(move || {
                    assert_eq!(answers(analyse(&db, text), seed), *expected, "in\n{text}")
                });
            }
        });
    }
}
