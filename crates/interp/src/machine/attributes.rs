//! The attributes that restrict a value: `nonnull`, `align` and `range` make it poison when they
//! are broken, and `noundef` and `dereferenceable` make behaviour undefined.

use chrec_ir::{AttributeFlags, Attributes, Int};

use super::Machine;
use crate::stop::{Result, undefined};
use crate::{IrValue, Scalar, Value};

impl Machine<'_> {
    /// Applies what a load, a parameter or a call and its callee say of the result.
    #[inline]
    pub(super) fn apply_result_attributes(
        &mut self,
        data: &IrValue<'_>,
        value: Value,
    ) -> Result<Value> {
        if data.detail.is_none() {
            return Ok(value);
        }
        let declared = data.callee_signature().filter(|callee| callee.result_type == *data.ty);
        let declared = declared.map(|callee| &callee.result);
        self.apply_attributes([data.attributes()].into_iter().chain(declared), value)
    }

    /// All lists count as one: `nonnull` at a call and `noundef` on its callee together make a
    /// null argument undefined behaviour.
    #[inline]
    pub(super) fn apply_attributes<'l>(
        &mut self,
        lists: impl IntoIterator<Item = &'l Attributes>,
        mut value: Value,
    ) -> Result<Value> {
        let mut is_noundef = false;
        let mut dereferenceable = 0;
        for attributes in lists {
            is_noundef |= attributes.flags.contains(AttributeFlags::NOUNDEF);
            dereferenceable = dereferenceable.max(attributes.dereferenceable());
            let is_nonnull = attributes.has(AttributeFlags::NONNULL);
            if is_nonnull || attributes.range().is_some() || attributes.align.is_some() {
                self.depends_on_choice |= value.any(&Scalar::is_chosen);
                value = value.map(&|scalar| scalar.poison_if(may_break(attributes, scalar)));
            }
        }
        if is_noundef && value.any(&|scalar| scalar.defined().is_none()) {
            return undefined(format!("a `noundef` value is {value}"));
        }
        if dereferenceable > 0 && !self.memory.is_dereferenceable(value.scalar()?, dereferenceable)
        {
            return undefined(format!("a pointer is not `dereferenceable({dereferenceable})`"));
        }
        Ok(value)
    }
}

/// Whether some choice of the undef bits of `scalar` breaks `nonnull`, `align` or `range`.
fn may_break(attributes: &Attributes, scalar: Scalar) -> bool {
    // With `byval`, the alignment is that of the copy.
    let align = attributes.align.filter(|_| attributes.by_value().is_none());
    let range = attributes.range().filter(|(low, _)| low.width() == scalar.width());
    let breaks = |bits: Int| {
        attributes.has(AttributeFlags::NONNULL) && bits.is_zero()
            || align.is_some_and(|align| bits.unsigned().trailing_zeros() < align.into())
            || range.is_some_and(|(low, high)| (bits - low).unsigned() > (high - low).unsigned())
    };
    if scalar.has_undef() { scalar.extremes().into_iter().any(breaks) } else { breaks(scalar.bits) }
}
