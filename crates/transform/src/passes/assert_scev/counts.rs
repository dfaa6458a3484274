//! Checks each loop's counts, its bounds and the last values of its phis.

use chrec_ir::{Predicate, ValueId};
use chrec_scev::{ExitCount, Expr, Reason};

use super::{Checker, Claim, Test, as_integer};
use crate::utilities::{ExitBranch, SimpleLoop};

impl<'db> Checker<'db> {
    pub(super) fn check_counts(&mut self) {
        let (analysis, flow, innermost) = (self.analysis, self.analysis.flow, self.id);
        if flow.loops[innermost].header == self.block {
            self.check_bounds();
        }
        // A branch may leave several loops at once.
        for id in flow.loops.ancestors(Some(innermost)) {
            let Some(branch) = SimpleLoop::of(flow, id).exit_branch(flow, self.block) else {
                break;
            };
            let Some(defined) = self.shadow.defined(branch.condition) else { break };
            let Some(exit) = analysis.trip_count(id).exit(self.block) else { break };
            self.id = id;
            self.check_exit(branch, exit, defined);
        }
    }

    fn check_bounds(&mut self) {
        let counts = self.analysis.trip_count(self.id);
        let max = counts.max.and_then(|max| u64::try_from(max).ok());
        let constant = max.map(|max| self.analysis.number(64, max.into()));
        let always = self.expander.editor.bool(true);
        for bound in [constant, counts.symbolic_max].into_iter().flatten() {
            if let Some(test) = self.compare_iteration(always, Predicate::Ule, bound) {
                self.claim(Claim::Bound, test);
            }
        }
    }

    /// `defined` says whether the branch's condition is.
    fn check_exit(&mut self, branch: ExitBranch, exit: &ExitCount<'db>, defined: ValueId) {
        let leaves_if = self.expander.editor.bool(!branch.stays_if);
        let leaves = self.builder().compare(Predicate::Eq, branch.condition, leaves_if);

        // The exit is taken when its own count is reached, and at no other time.
        let is_due = match exit.exact {
            Ok(count) => self.compare_iteration(defined, Predicate::Eq, count),
            Err(unknown) if unknown.reason == Reason::NeverTaken => {
                Some(Test { applies: defined, holds: self.expander.editor.bool(false) })
            }
            Err(_) => None,
        };
        if let Some(is_due) = is_due {
            let holds = self.builder().compare(Predicate::Eq, leaves, is_due.holds);
            self.claim(Claim::Count, Test { holds, ..is_due });
        }

        // Whichever exit is taken, the loop's count has been reached.
        let has_left = self.builder().logical_and(defined, leaves);
        let Ok(count) = self.analysis.trip_count(self.id).exact else { return };
        if let Some(test) = self.compare_iteration(has_left, Predicate::Eq, count) {
            self.claim(Claim::Count, test);
        }
        let flow = self.analysis.flow;
        for phi in flow.body.phis(flow.loops[self.id].header) {
            self.check_last_value(phi, has_left);
        }
    }

    /// Compares the number of back edges so far with a count, if that can be computed.
    fn compare_iteration(
        &mut self,
        applies: ValueId,
        predicate: Predicate,
        count: Expr<'db>,
    ) -> Option<Test> {
        let applies = self.where_defined(applies, count)?;
        let iteration = self.evaluate(self.analysis.iteration_number(self.id))?;
        let claimed = self.evaluate(count)?;
        let width = self.analysis.width(count).max(64);
        let mut builder = self.builder();
        let [iteration, claimed] =
            [iteration, claimed].map(|side| builder.resize(side, width, false));
        Some(Test { applies, holds: builder.compare(predicate, iteration, claimed) })
    }

    fn check_last_value(&mut self, phi: ValueId, has_left: ValueId) {
        let analysis = self.analysis;
        if let Some(defined) = self.defined_if_checkable(phi)
            && let Some(last) =
                analysis.within(self.id).last_value(analysis.evolution(phi).expr, self.id)
            && let Some(actual) = as_integer(&mut self.builder(), phi, analysis.width(last))
        {
            let applies = self.builder().logical_and(has_left, defined);
            self.claim_value(applies, actual, last);
        }
    }
}
