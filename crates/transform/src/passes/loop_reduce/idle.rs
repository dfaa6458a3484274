//! Gets rid of the counters that serve only a loop's exit test or its results.

use std::fmt;

use chrec_ir::{BlockId, ValueId};
use chrec_scev::{Analysis, Variation};
use rustc_hash::FxHashSet;

use super::exit_test::{self, ExitTest};
use super::groups::{Form, Group};
use crate::remark::counted;
use crate::utilities::exit_values::{ExitValue, closed_forms};
use crate::utilities::{Expander, SimpleLoop, needed_by};

type Values = FxHashSet<ValueId>;

/// What lets idle counters go.
pub(super) struct Retirement<'db> {
    results: Vec<ExitValue<'db>>,
    test: Option<ExitTest<'db>>,
    /// How many counters go.
    count: usize,
}

/// `may_test` says which of the counters that stay may take over the exit test.
pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    groups: &[Group<'db>],
    budget: u32,
    may_test: impl Fn(&Group<'db>) -> bool,
) -> Option<Retirement<'db>> {
    let (flow, body, id) = (analysis.flow, analysis.body(), shape.id);
    (groups.len() > 1).then_some(())?;
    let counted_test = |block: BlockId| {
        let condition = shape.exit_branch(flow, block)?.0;
        (analysis.variations()[condition] == Variation::Phis).then_some((block, condition))
    };
    let (block, condition) =
        flow.loops[id].exits.iter().rev().find_map(|exit| counted_test(exit.0))?;
    let replaced: Values = groups
        .iter()
        .filter(|group| group.form != Form::Kept)
        .flat_map(|group| &group.members)
        .map(|member| member.0)
        .collect();
    let needed_from = |roots: &mut dyn Iterator<Item = ValueId>| {
        needed_by(flow, id, roots, |value| replaced.contains(&value))
    };
    let is_in = |group: &Group<'db>, values: &Values| {
        group.members.iter().any(|member| values.contains(&member.0))
    };

    let mut needed = needed_from(
        &mut flow
            .instructions_of(id)
            .filter(|&value| value != body.terminator(block) && !body.get(value).is_removable()),
    );
    let mut idle: Vec<&Group<'db>> = groups.iter().filter(|group| !is_in(group, &needed)).collect();
    let keeps_any = |idle: &[&Group<'db>], value: ValueId| {
        !idle.is_empty() && {
            let sources = needed_from(&mut [value].into_iter());
            idle.iter().any(|group| is_in(group, &sources))
        }
    };
    let mut results = closed_forms(analysis, id, |_, result| keeps_any(&idle, result));
    results.retain(|result| result.is_within(budget));
    let leaving = flow.loops[id]
        .exits
        .iter()
        .flat_map(|&(from, to)| body.phis(to).map(move |phi| (phi, from)));
    let kept = leaving.filter(|&(phi, from)| {
        !results.iter().any(|result| (result.phi, result.from) == (phi, from))
    });
    needed
        .extend(needed_from(&mut kept.filter_map(|(phi, from)| body.get(phi).incoming_from(from))));
    idle.retain(|group| !is_in(group, &needed));

    // A loop may run only a few times, so the new test has to be cheap to set up.
    let mut staying =
        groups.iter().enumerate().filter(|(_, group)| is_in(group, &needed) && may_test(group));
    let test = keeps_any(&idle, condition)
        .then(|| {
            staying.find_map(|group| exit_test::plan(analysis, shape, block, group, budget / 2))
        })
        .flatten();
    let tested = needed_from(&mut [condition].into_iter());
    idle.retain(|group| test.is_some() || !is_in(group, &tested));
    results.retain(|result| keeps_any(&idle, result.value));
    (test.is_some() || !results.is_empty()).then_some(Retirement {
        results,
        test,
        count: idle.len(),
    })
}

impl Retirement<'_> {
    /// `counters` holds the phi of each group.
    pub(super) fn apply(
        &self,
        expander: &mut Expander<'_>,
        shape: SimpleLoop,
        counters: &[ValueId],
    ) {
        self.results.iter().for_each(|result| result.apply(expander));
        self.test.iter().for_each(|test| test.apply(expander, shape, counters));
    }

    pub(super) fn moves_test(&self) -> bool {
        self.test.is_some()
    }
}

impl fmt::Display for Retirement<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let test =
            if self.moves_test() { "moved the exit test to another counter, and " } else { "" };
        write!(out, "{test}removed {}", counted(self.count, "counter"))
    }
}
