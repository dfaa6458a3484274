//! Counts for every predicate, stride, flag, guard and position of the test.

use chrec_ir::{BinaryOp, Flags, Int, Predicate};
use salsa::DatabaseImpl;

use crate::{all_arguments, analyse, evaluate};

const WIDTH: u32 = 3;

/// `for (i = start; i predicate bound; i op= step)`
#[derive(Clone, Copy, Debug)]
struct Case {
    predicate: Predicate,
    op: BinaryOp,
    flags: Flags,
    /// `None` for a step that is known only at run time, and is not zero.
    step: Option<Int>,
    tests_next: bool,
    /// The loop is entered only if the start compares so with the bound.
    guard: Option<Predicate>,
    must_progress: bool,
    /// The counter is extended, with the sign or not, and the bound has one more bit.
    extension: Option<bool>,
}

enum Run {
    Ends(u128),
    Endless,
    Undefined,
}

impl Case {
    fn text(self) -> String {
        let Case { predicate, op, .. } = self;
        let flags = [(Flags::NUW, "nuw "), (Flags::NSW, "nsw ")]
            .map(|(flag, word)| if self.flags.contains(flag) { word } else { "" })
            .concat();
        let step = self.step.map_or("%step".to_owned(), |step| step.to_string());
        let guard = self.guard.map_or("icmp ne i3 %step, 0".to_owned(), |guard| {
            format!("icmp {} i3 %start, %bound", guard.keyword())
        });
        let tested = if self.tests_next { "%next" } else { "%i" };
        let test = match self.extension {
            None => format!("%stay = icmp {} i3 {tested}, %bound", predicate.keyword()),
            Some(signed) => format!(
                "%wide = {} i3 {tested} to i4\n%stay = icmp {} i4 %wide, %far",
                if signed { "sext" } else { "zext" },
                predicate.keyword()
            ),
        };
        format!(
            "define void @f(i3 %start, i3 %bound, i3 %step, i4 %far) {} {{
             entry:
               %enter = {guard}
               %moves = icmp ne i3 %step, 0
               %both = and i1 %enter, %moves
               br i1 %both, label %before, label %done
             before:
               br label %loop
             loop:
               %i = phi i3 [ %start, %before ], [ %next, %loop ]
               %next = {} {flags}i3 %i, {step}
               {test}
               br i1 %stay, label %loop, label %done
             done:
               ret void
             }}",
            if self.must_progress { "mustprogress" } else { "" },
            op.keyword(),
        )
    }

    fn run(self, start: Int, bound: Int, step: Int) -> Run {
        let mut counter = Some(start);
        for count in 0..=1 << WIDTH {
            let next = counter.and_then(|counter| counter.binary(self.op, self.flags, step).ok());
            let Some(tested) = (if self.tests_next { next } else { counter }) else {
                return Run::Undefined;
            };
            if !self
                .extension
                .map_or(tested, |signed| tested.resize(WIDTH + 1, signed))
                .compare(self.predicate, bound)
            {
                return Run::Ends(count);
            }
            counter = next;
        }
        if self.must_progress { Run::Undefined } else { Run::Endless }
    }

    /// Checks every claim on every input, and says whether there was an exact count.
    fn check(self, db: &DatabaseImpl) -> bool {
        let analysis = analyse(db, &self.text());
        let counts =
            analysis.trip_count(analysis.flow.loops.ids().next().expect("there is a loop"));
        for (mut arguments, top) in all_arguments(WIDTH, 3)
            .flat_map(|arguments| [(arguments.clone(), 0), (arguments, 1 << WIDTH)])
        {
            let [start, bound, step] = arguments[..] else { unreachable!() };
            let is_redundant =
                self.step.is_some() && !step.is_one() || self.extension.is_none() && top > 0;
            if step.is_zero()
                || is_redundant
                || self.guard.is_some_and(|guard| !start.compare(guard, bound))
            {
                continue;
            }
            arguments.push(Int::new(WIDTH + 1, bound.unsigned() + top));
            let value = |expr| evaluate(analysis, expr, &arguments, 0).unsigned();
            let claims = (counts.exact.ok().map(value), counts.symbolic_max.map(value), counts.max);
            let holds = match self.run(
                start,
                if self.extension.is_some() { arguments[3] } else { bound },
                self.step.unwrap_or(step),
            ) {
                Run::Undefined => true,
                Run::Endless => claims == (None, None, None),
                Run::Ends(count) => {
                    claims.0.is_none_or(|exact| exact == count)
                        && [claims.1, claims.2].into_iter().flatten().all(|bound| count <= bound)
                }
            };
            assert!(holds, "{claims:?} is wrong for {arguments:?} in\n{}", self.text());
        }
        counts.exact.is_ok()
    }
}

#[test]
fn every_count_and_bound_is_true() {
    let (mut cases, mut solved) = (0, 0);
    let steps = (0..1 << WIDTH).map(|step| Some(Int::new(WIDTH, step))).chain([None]);
    for (&predicate, step) in
        Predicate::ALL.iter().flat_map(|predicate| steps.clone().map(move |step| (predicate, step)))
    {
        let db = DatabaseImpl::new();
        for variant in 0_usize..16 * 3 * 3 {
            let bit = |position: u32| variant >> position & 1 == 1;
            let (op, tests_next, must_progress) =
                (if bit(0) { BinaryOp::Sub } else { BinaryOp::Add }, bit(1), bit(2));
            let guard = bit(3).then_some(predicate);
            let flags = [Flags::empty(), Flags::NUW, Flags::NSW][variant / 16 % 3];
            let extension = [None, Some(false), Some(true)][variant / 48];
            cases += 1;
            solved += u32::from(
                Case { predicate, op, flags, step, tests_next, guard, must_progress, extension }
                    .check(&db),
            );
        }
    }
    assert!(solved * 3 > cases, "only {solved} of {cases} loops were solved");
}
