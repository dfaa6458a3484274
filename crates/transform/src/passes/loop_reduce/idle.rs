//! Gets rid of the counters that serve only a loop's exit test or its results.

use std::fmt;

use chrec_analysis::{Flow, LoopId};
use chrec_ir::ValueId;
use chrec_scev::{Analysis, Variation};
use rustc_hash::FxHashSet;

use super::exit_test::{self, ExitTest};
use super::groups::{Group, replaced_values};
use crate::remark::counted;
use crate::utilities::exit_values::{ExitValue, closed_forms};
use crate::utilities::{Expander, SimpleLoop, needed_by};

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
    if groups.len() < 2 {
        return None;
    }
    // The last exit that tests counters alone.
    let (block, condition) = flow.loops[id].exits.iter().rev().find_map(|&(block, _)| {
        let condition = shape.exit_branch(flow, block)?.condition;
        (analysis.variations()[condition] == Variation::Phis).then_some((block, condition))
    })?;
    let uses = Uses { flow, id, replaced: replaced_values(groups).collect() };

    // A counter is idle if no effect needs it, other than that exit.
    let has_effect =
        |&value: &ValueId| value != body.terminator(block) && !body.get(value).is_removable();
    let mut needed = uses.needed_by(flow.instructions_of(id).filter(has_effect));
    let mut idle: Vec<&Group<'db>> = groups.iter().filter(|group| !is_in(group, &needed)).collect();

    // It is needed after all if it gives a result that cannot be computed in advance.
    let mut results = closed_forms(analysis, id, |_, result| uses.needs_any(result, &idle));
    results.retain(|result| result.is_within(budget));
    let mut other_results = Vec::new();
    for &(from, to) in &flow.loops[id].exits {
        for phi in body.phis(to) {
            if !results.iter().any(|result| result.phi == phi && result.from == from) {
                other_results.extend(body.get(phi).incoming_from(from));
            }
        }
    }
    needed.extend(uses.needed_by(other_results));
    idle.retain(|group| !is_in(group, &needed));

    // Or if the exit test needs it, and cannot move. A loop may run only a few times, so the new
    // test has to be cheap to set up.
    let mut test = None;
    if uses.needs_any(condition, &idle) {
        let mut staying =
            groups.iter().enumerate().filter(|(_, group)| is_in(group, &needed) && may_test(group));
        test = staying.find_map(|(position, group)| {
            exit_test::plan(analysis, shape, block, position, group, budget / 2)
        });
    }
    if test.is_none() {
        let tested = uses.needed_by([condition]);
        idle.retain(|group| !is_in(group, &tested));
    }
    results.retain(|result| uses.needs_any(result.value, &idle));
    if test.is_none() && results.is_empty() {
        return None;
    }
    Some(Retirement { results, test, count: idle.len() })
}

/// What the values of a loop will depend on once its groups have their new counters.
struct Uses<'a> {
    flow: &'a Flow,
    id: LoopId,
    /// These will no longer need their operands.
    replaced: FxHashSet<ValueId>,
}

impl Uses<'_> {
    fn needed_by(&self, roots: impl IntoIterator<Item = ValueId>) -> FxHashSet<ValueId> {
        needed_by(self.flow, self.id, roots.into_iter(), |value| self.replaced.contains(&value))
    }

    fn needs_any(&self, value: ValueId, groups: &[&Group<'_>]) -> bool {
        if groups.is_empty() {
            return false;
        }
        let needed = self.needed_by([value]);
        groups.iter().any(|group| is_in(group, &needed))
    }
}

fn is_in(group: &Group<'_>, values: &FxHashSet<ValueId>) -> bool {
    group.values().any(|value| values.contains(&value))
}

impl Retirement<'_> {
    /// `counters` holds the phi of each group.
    pub(super) fn apply(
        &self,
        expander: &mut Expander<'_>,
        shape: SimpleLoop,
        counters: &[ValueId],
    ) {
        for result in &self.results {
            result.apply(expander);
        }
        if let Some(test) = &self.test {
            test.apply(expander, shape, counters);
        }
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
