//! What a nest knows of a value that it takes as a parameter.

use chrec_analysis::{Aliasing, Flow};
use chrec_ir::{Flags, Op, ValueData, ValueId};

/// A parameter with what can be said of `value` without looking any further.
pub(super) fn summary<'a>(
    flow: &Flow,
    aliasing: impl FnOnce() -> &'a Aliasing,
    value: ValueId,
) -> ValueData {
    let data = &flow.body[value];
    let mut parameter = ValueData::new(Op::Parameter, data.ty.clone(), &[]);
    parameter.flags = data.flags & (Flags::NONNULL | Flags::PINNED);
    parameter.flags.set(Flags::NOUNDEF, data.is_well_defined());
    if let Some(range) = data.range() {
        parameter.edit_notes(|notes| notes.range = Some(range));
    }
    if data.ty.is_pointer() {
        describe_pointer(&mut parameter, aliasing(), value);
    }
    parameter
}

fn describe_pointer(parameter: &mut ValueData, aliasing: &Aliasing, pointer: ValueId) {
    let readable = aliasing.readable(pointer).filter(|&(size, _)| size > 0);
    parameter.align = readable.map(|(_, align)| align);
    parameter.edit_notes(|notes| {
        notes.provenance = Some(aliasing.provenance(pointer));
        notes.dereferenceable = readable.map_or(0, |(size, _)| size);
    });
    if aliasing.location(pointer, None).is_some_and(|all| aliasing.is_immutable(&all)) {
        parameter.flags |= Flags::NOALIAS | Flags::READONLY;
    }
}
