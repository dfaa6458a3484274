//! What a nest knows of a value that it takes as a parameter.

use chrec_analysis::{Aliasing, Flow};
use chrec_ir::{AttributeFlags, BlockId, Detail, Instruction, Op, ValueId};

/// A parameter with what can be said of `value`, at the end of `above`, without looking any further.
pub(super) fn summary<'a>(
    flow: &Flow,
    aliasing: impl FnOnce() -> &'a Aliasing,
    value: ValueId,
    above: BlockId,
) -> Instruction {
    let data = flow.body.get(value);
    let mut detail = Detail::default();
    let flags = &mut detail.attributes.flags;
    flags.set(AttributeFlags::NONNULL, data.has(AttributeFlags::NONNULL));
    flags.set(AttributeFlags::NOUNDEF, data.is_well_defined());
    // All that a nest needs to know of a pinned value is that it is one.
    flags.set(AttributeFlags::SWIFT_ERROR, data.is_pinned());
    detail.attributes.set_range(data.range());
    if data.ty.is_pointer() {
        describe_pointer(&mut detail, aliasing(), value, above);
    }
    let mut parameter = Instruction::new(Op::Parameter, data.ty.clone(), &[]);
    parameter.detail = detail.share();
    parameter
}

fn describe_pointer(detail: &mut Detail, aliasing: &Aliasing, pointer: ValueId, above: BlockId) {
    detail.metadata.provenance = Some(aliasing.provenance(pointer));
    let attributes = &mut detail.attributes;
    if let Some(readable) = aliasing.readable(pointer, above).filter(|readable| readable.bytes > 0)
    {
        attributes.align = Some(readable.align);
        attributes.set_dereferenceable(readable.bytes);
        attributes.flags.set(AttributeFlags::NOFREE, readable.is_lasting);
    }
    if aliasing.location(pointer, None).is_some_and(|all| aliasing.is_immutable(&all)) {
        attributes.flags |= AttributeFlags::NOALIAS | AttributeFlags::READONLY;
    }
}
