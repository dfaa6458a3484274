//! What a nest knows of a value that it takes as a parameter.

use chrec_analysis::Flow;
use chrec_ir::{Flags, Op, ValueData, ValueId};

/// A parameter with what can be said of `value` without looking any further.
pub(super) fn summary(flow: &Flow, value: ValueId) -> ValueData {
    let data = &flow.body[value];
    let mut parameter = ValueData::new(Op::Parameter, data.ty.clone(), &[]);
    parameter.flags = data.flags & (Flags::NOUNDEF | Flags::NONNULL | Flags::PINNED);
    match data.op {
        Op::Freeze => parameter.flags |= Flags::NOUNDEF,
        Op::Alloca(_) => parameter.flags |= Flags::NOUNDEF,
        _ => {}
    }
    if let Some(range) = data.range() {
        parameter.edit_notes(|notes| notes.range = Some(range));
    }
    parameter
}
