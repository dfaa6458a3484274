//! The cycles of a loop's values: the strongly connected components that hold its header phis.
//!
//! A phi is solved by evaluating its own cycle inside one query. Whatever lies outside that cycle
//! cannot lead back to the phi, so it is safe to ask for.

use chrec_analysis::{Code, LoopId};
use chrec_ir::{Op, ValueId};
use rustc_hash::FxHashMap;
use salsa::Database;
use smallvec::SmallVec;

use super::is_transparent;
use crate::Analysis;

/// For each value that a header phi depends on, the number of its component.
pub(super) type Components = FxHashMap<ValueId, u32>;

/// Pearce's form of Tarjan's algorithm, without recursion.
#[salsa::tracked]
pub(super) fn value_cycles<'db>(db: &'db dyn Database, code: Code<'db>, id: LoopId) -> Components {
    const OPEN: u32 = 1 << 31;
    let analysis = Analysis::new(db, code);
    // While a value is open this holds `OPEN` plus the earliest visit that it reaches.
    let mut numbers = Components::default();
    let (mut waiting, mut stack) = (Vec::new(), Vec::new());
    for phi in analysis.body().phis(analysis.flow.loops[id].header) {
        let mut next = Some(phi);
        loop {
            if let Some(value) = next.take().filter(|value| !numbers.contains_key(value)) {
                let visit = OPEN + numbers.len() as u32;
                numbers.insert(value, visit);
                stack.push((value, visit, dependencies(analysis, value, id), waiting.len()));
                waiting.push(value);
            }
            let Some((value, visit, inputs, position)) = stack.last_mut() else { break };
            match inputs.last().map(|input| (*input, numbers.get(input).copied())) {
                Some((input, None)) => next = Some(input),
                Some((_, Some(reached))) => {
                    inputs.pop();
                    if reached >= OPEN && reached < numbers[value] {
                        numbers.insert(*value, reached);
                    }
                }
                None => {
                    if numbers[value] == *visit {
                        numbers.extend(
                            waiting.drain(*position..).map(|member| (member, *visit - OPEN)),
                        );
                    }
                    stack.pop();
                }
            }
        }
    }
    numbers
}

/// The values of the loop's own blocks that the evolution of `value` may read.
fn dependencies(analysis: Analysis<'_>, value: ValueId, id: LoopId) -> SmallVec<[ValueId; 4]> {
    let data = analysis.body().get(value);
    let mut inputs = SmallVec::from_slice(data.operands);
    if data.is_phi() {
        inputs.extend(analysis.as_select(value).map(|[condition, ..]| condition));
    }
    inputs.retain(|input| {
        let data = analysis.body().get(*input);
        analysis.flow.loop_of(*input) == Some(id)
            && (is_transparent(data) || matches!(data.op, Op::Compare(_)))
    });
    inputs
}
