//! A value with undef bits may differ between its uses, and an expression is one number.
//!
//! So what is known of a value holds if all uses of those bits agree. The input may always make
//! them agree, but what stands in for one of its values must not be able to do otherwise.
//!
//! ```llvm
//! %zero = sub i8 %x, %x   ; Evolves as 0, but is any number if `%x` is undef.
//! ```

use chrec_ir::{Op, Table, ValueId};
use smallvec::SmallVec;

use super::{Step, StepId, TooCostly};
use crate::Analysis;

/// How many values behind one are searched for those that may bring undef bits.
const MAX_SEARCHED: usize = 48;

type Sources = SmallVec<[ValueId; 4]>;

impl Analysis<'_> {
    /// Whether no undef bits reach `value` in two ways, so that all that is known of it holds
    /// whatever they are at each use.
    pub fn reads_undef_once(self, value: ValueId) -> bool {
        Search::new(self, RepeatedSteps::Count).visit(value)
    }

    /// The same, except that a counter may add them on each iteration. Such a sum lies between
    /// the sums of the least and of the greatest step, so it wraps no sooner than those.
    pub fn reads_undef_once_per_step(self, value: ValueId) -> bool {
        Search::new(self, RepeatedSteps::Ignore).visit(value)
    }
}

/// The undef bits in a plan.
#[derive(Default)]
pub(super) struct UndefUses {
    /// The existing values to freeze, because the result uses them more than once.
    pub(super) to_freeze: Vec<ValueId>,
    /// Whether some reach the result even then.
    pub(super) reach_result: bool,
}

/// How a plan's result uses one step.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    /// Whether some use does not go through a `freeze`.
    is_unfrozen: bool,
}

pub(super) fn undef_uses(
    analysis: Analysis<'_>,
    steps: &Table<StepId, (Step, u32)>,
    result: StepId,
) -> Result<UndefUses, TooCostly> {
    let mut uses = Table::filled(steps.len(), Uses::default());
    uses[result] = Uses { count: 1, is_unfrozen: true };
    let mut found = UndefUses::default();
    let mut all_sources = Sources::new();
    for (id, (step, _)) in steps.iter().rev() {
        let Uses { count, is_unfrozen } = match step {
            // A `freeze` reads its operand once, however often it is used.
            Step::Freeze(_) => Uses { count: uses[id].count.min(1), is_unfrozen: false },
            _ => uses[id],
        };
        // A counter adds its step again and again.
        let again = if let Step::Counter(_, _, by) = *step { Some(by) } else { None };
        for input in step.inputs().into_iter().chain(again) {
            uses[input].count = uses[input].count.saturating_add(count);
            uses[input].is_unfrozen |= is_unfrozen;
        }
        let (&Step::Existing(value), 1..) = (step, count) else { continue };
        let mut search = Search::new(analysis, RepeatedSteps::Count);
        if !search.visit(value) {
            return Err(TooCostly::Undef);
        }
        let sources = search.sources;
        // Two values that come from the same bits cannot be made to agree by freezing each.
        let is_shared = |source: &ValueId| all_sources.contains(source);
        if sources
            .iter()
            .any(|source| analysis.body().op(*source) == Op::Undef || is_shared(source))
        {
            return Err(TooCostly::Undef);
        }
        match count {
            _ if sources.is_empty() => {}
            1 => found.reach_result |= is_unfrozen,
            _ => found.to_freeze.push(value),
        }
        all_sources.extend(sources);
    }
    Ok(found)
}

/// Whether adding the same step on each iteration counts as reading it more than once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RepeatedSteps {
    Count,
    Ignore,
}

/// Finds the constants, parameters, loads and calls behind a value that may have undef bits.
struct Search<'db> {
    analysis: Analysis<'db>,
    /// Each with whether a source has been found behind it.
    seen: SmallVec<[(ValueId, bool); 16]>,
    sources: Sources,
    repeated_steps: RepeatedSteps,
}

impl<'db> Search<'db> {
    fn new(analysis: Analysis<'db>, repeated_steps: RepeatedSteps) -> Self {
        Search { analysis, seen: SmallVec::new(), sources: Sources::new(), repeated_steps }
    }

    /// Adds the sources behind `value`, and says whether each is read for the first time.
    fn visit(&mut self, value: ValueId) -> bool {
        let flow = self.analysis.flow;
        let data = self.analysis.body().get(value);
        if data.is_well_defined() || data.op == Op::Poison {
            return true;
        }
        if let Some(&(_, has_source)) = self.seen.iter().find(|seen| seen.0 == value) {
            return !has_source;
        }
        let (position, before) = (self.seen.len(), self.sources.len());
        let is_computed =
            data.is_pure() && !data.op.is_call() || data.is_arithmetic_call() || data.is_phi();
        let related = self.analysis.related_operands(value).len();
        if !is_computed || position + data.operands.len() > MAX_SEARCHED {
            self.seen.push((value, true));
            self.sources.push(value);
            return !is_computed || related == 0 && self.is_opaque(value);
        }
        self.seen.push((value, false));
        let header_of =
            data.block.filter(|_| data.is_phi()).and_then(|at| flow.loops.with_header(at));
        let mut is_once = true;
        let mut is_provable = true;
        // The operands that a proof may look at go first, so that no other is held against them.
        let unrelated = data.operands.len() - related;
        for number in (unrelated..data.operands.len()).chain(0..unrelated) {
            let first = self.sources.len();
            is_once &= self.visit(data.operands[number]);
            // Each iteration reads the sources from outside the loop anew.
            if let Some(id) = header_of
                && self.repeated_steps == RepeatedSteps::Count
                && flow.loops.contains(id, data.targets[number])
            {
                is_once &= self.sources[first..].iter().all(|&source| flow.is_inside(source, id));
            }
            is_provable &= is_once || number < unrelated;
        }
        if !is_once {
            self.sources.push(value);
        }
        if self.sources.len() > before {
            // The values on a phi's cycle were visited before its sources were known.
            let end = if header_of.is_some() { self.seen.len() } else { position + 1 };
            for (_, has_source) in &mut self.seen[position..end] {
                *has_source = true;
            }
        }
        is_once || is_provable && self.is_opaque(value)
    }

    /// Whether neither its evolution nor its range rests on how `value` is computed.
    fn is_opaque(&self, value: ValueId) -> bool {
        let analysis = self.analysis.within(None);
        if analysis.width_of(analysis.body().ty(value)).is_none() {
            return true;
        }
        let itself = analysis.unknown(value);
        analysis.evolution(value).expr == itself
            && analysis.range(itself) == analysis.stated_range(value)
    }
}
