//! Expressions that are built by the folding constructors, against the same operations on numbers.

use chrec_ir::{Id, Int, ValueId};
use chrec_scev::{Analysis, Expr, Function};
use salsa::DatabaseImpl;

use crate::{all_arguments, analyse, evaluate};

const WIDTH: u32 = 3;
const ITERATIONS: u32 = 5;

/// The guard and the count give the rules that need ranges something to work with.
const TEXT: &str = "
define void @f(i3 %x, i3 %y) {
entry:
  %small = icmp ult i3 %y, 3
  br i1 %small, label %before, label %done
before:
  br label %loop
loop:
  %i = phi i8 [ 0, %before ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}";

/// An expression, and what it must be for each pair of arguments and iteration.
struct Sample<'db> {
    expr: Expr<'db>,
    values: Vec<Int>,
}

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % end
    }
}

#[test]
fn folding_keeps_every_value_and_ranges_hold_them_all() {
    let db = DatabaseImpl::new();
    let analysis = analyse(&db, TEXT);
    let id = analysis.flow.loops.ids().next().expect("there is a loop");
    let analysis = analysis.within(id);
    let entered = all_arguments(WIDTH, 2).filter(|arguments| arguments[1].unsigned() < 3);
    let points: Vec<_> = entered
        .flat_map(|arguments| (0..ITERATIONS).map(move |iteration| (arguments.clone(), iteration)))
        .collect();
    let sample = |expr| Sample {
        expr,
        values: points
            .iter()
            .map(|(arguments, iteration)| evaluate(analysis, expr, arguments, *iteration))
            .collect(),
    };
    let mut random = Random(1);
    for _ in 0..1500 {
        let [x, y] = [0, 1].map(|position| analysis.unknown(ValueId::at(position)));
        let step = analysis.number(WIDTH, random.below(8) as i128);
        let counters = [[analysis.number(WIDTH, 0), analysis.number(WIDTH, 1)], [y, step], [x, y]]
            .map(|parts| analysis.recurrence(id, &parts));
        let mut pool: Vec<Sample<'_>> = [x, y].into_iter().chain(counters).map(sample).collect();
        for _ in 0..12 {
            let next = combine(analysis, &pool, &mut random);
            let range = analysis.range(next.expr);
            assert_eq!(sample(next.expr).values, next.values, "{:?}", analysis.kind(next.expr));
            assert!(
                next.values.iter().all(|&value| range.contains(value)),
                "{range:?} misses a value of {:?}",
                analysis.kind(next.expr)
            );
            let iteration = random.below(ITERATIONS as usize);
            if let Some(then) = analysis.at_iteration(
                next.expr,
                id,
                analysis.resize(y, 2 + iteration as u32, false),
            ) {
                for (position, (arguments, _)) in points
                    .iter()
                    .enumerate()
                    .filter(|(_, point)| point.0[1].unsigned() == point.1.into())
                {
                    assert_eq!(evaluate(analysis, then, arguments, 0), next.values[position]);
                }
            }
            pool.push(next);
        }
    }
}

fn combine<'db>(analysis: Analysis<'db>, pool: &[Sample<'db>], random: &mut Random) -> Sample<'db> {
    let left = &pool[pool.len() - 1 - random.below(pool.len().min(6))];
    let width = analysis.width(left.expr);
    let constant = Int::from_signed(width, random.below(12) as i128 - 3);
    let constant =
        Sample { expr: analysis.constant(constant), values: vec![constant; left.values.len()] };
    let alike: Vec<&Sample<'db>> =
        pool.iter().filter(|other| analysis.width(other.expr) == width).collect();
    let right = if random.below(2) == 0 { &constant } else { alike[random.below(alike.len())] };
    let pairs = left.values.iter().zip(&right.values).map(|(&one, &other)| (one, other));
    let (signed, greatest) = (random.below(2) == 0, random.below(2) == 0);
    let function = match random.below(12) {
        0 | 1 => {
            return Sample {
                expr: analysis.add(left.expr, right.expr),
                values: pairs.map(|(one, other)| one + other).collect(),
            };
        }
        2 => {
            return Sample {
                expr: analysis.subtract(left.expr, right.expr),
                values: pairs.map(|(one, other)| one - other).collect(),
            };
        }
        3..=5 => {
            let width = 1 + random.below(8) as u32;
            return Sample {
                expr: analysis.resize(left.expr, width, signed),
                values: left.values.iter().map(|value| value.resize(width, signed)).collect(),
            };
        }
        6 | 7 => Function::Product,
        8 => Function::Extreme { signed, greatest },
        9 => Function::Divide,
        10 => Function::Remainder,
        _ => [Function::ShiftRight, Function::Divide][usize::from(signed)],
    };
    let values = pairs.map(|(one, other)| function.evaluate(width, &[one, other])).collect();
    Sample { expr: analysis.apply(function, width, &[left.expr, right.expr]), values }
}

#[test]
fn a_shared_expression_costs_as_much_as_its_graph() {
    let db = DatabaseImpl::new();
    let analysis = analyse(&db, TEXT);
    let id = analysis.flow.loops.ids().next().expect("there is a loop");
    let counter = analysis.recurrence(
        id,
        &[analysis.resize(analysis.unknown(ValueId::at(0)), 64, false), analysis.number(64, 1)],
    );
    // As a tree this has 2^200 nodes, so any walk that forgets what it has seen never ends.
    let grow = |expr| {
        analysis.maximum(
            true,
            analysis.divide(expr, analysis.number(64, 3)),
            analysis.plus(analysis.remainder(expr, analysis.number(64, 1000)), -9),
        )
    };
    let deep = (0..200).fold(analysis.multiply(counter, counter), |expr, _| grow(expr));
    let before = analysis.node(deep).clone();
    let last = analysis
        .at_iteration(deep, id, analysis.unknown(ValueId::at(1)))
        .expect("it has a closed form");
    assert!(analysis.is_invariant(last, id));
    assert!(analysis.range(analysis.resize(last, 128, true)).fits(64, true));
    assert_eq!(*analysis.node(deep), before);
}
