//! A value with undef bits may differ between its uses, and an expression is one number.

use chrec_ir::{Body, Op, Table, ValueId};

use super::poison::is_sound;
use super::{Step, StepId, TooCostly};

/// How many values behind one are searched for those that may bring undef bits.
const MAX_SEARCHED: usize = 32;

/// The existing values that a plan has to freeze, because its result uses them more than once.
pub(super) fn unsteady_values(
    body: &Body,
    steps: &Table<StepId, (Step, u32)>,
    result: StepId,
) -> Result<Vec<ValueId>, TooCostly> {
    let mut uses = Table::filled(steps.len(), 0_u32);
    uses[result] = 1;
    let (mut unsteady, mut all_sources) = (Vec::new(), Vec::new());
    for (id, (step, _)) in steps.iter().rev() {
        let count = if matches!(step, Step::Freeze(_)) { uses[id].min(1) } else { uses[id] };
        step.inputs().iter().for_each(|&input| uses[input] = uses[input].saturating_add(count));
        let (&Step::Existing(value), 1..) = (step, count) else { continue };
        let sources = undef_sources(body, value);
        // Two values that come from the same bits cannot be made to agree by freezing each.
        let is_shared = |source: &ValueId| all_sources.contains(source);
        if sources.iter().any(|source| body[*source].op == Op::Undef || is_shared(source)) {
            return Err(TooCostly::Undef);
        }
        if count > 1 && !sources.is_empty() {
            unsteady.push(value);
        }
        all_sources.extend(sources);
    }
    Ok(unsteady)
}

/// The constants, parameters, loads and calls behind `value` that may have undef bits.
fn undef_sources(body: &Body, value: ValueId) -> Vec<ValueId> {
    let (mut seen, mut sources, mut next) = (vec![value], Vec::new(), 0);
    while let Some(&value) = seen.get(next) {
        next += 1;
        let data = &body[value];
        if is_sound(data) || data.op == Op::Poison {
            continue;
        }
        if !(data.is_pure() || data.is_phi()) || seen.len() + data.operands.len() > MAX_SEARCHED {
            sources.push(value);
            continue;
        }
        for operand in &data.operands {
            if !seen.contains(operand) {
                seen.push(*operand);
            }
        }
    }
    sources
}
