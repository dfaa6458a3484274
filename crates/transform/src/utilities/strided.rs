//! Loads and stores whose addresses move by the same step on each iteration.

use chrec_analysis::LoopId;
use chrec_ir::ValueId;
use chrec_scev::{Analysis, Expansion, Expr, Request, Variation};

use crate::Declined;

/// A plain load or store at `start + step * iteration`.
#[derive(Clone, Copy)]
pub(crate) struct StridedAccess<'db> {
    pub(crate) access: ValueId,
    pub(crate) address: ValueId,
    /// The pointer from outside the loop that every address is based on.
    pub(crate) base: ValueId,
    pub(crate) start: Expr<'db>,
    pub(crate) step: Expr<'db>,
    /// How many bytes it touches.
    pub(crate) size: u64,
}

impl<'db> StridedAccess<'db> {
    pub(crate) fn of(analysis: Analysis<'db>, id: LoopId, access: ValueId) -> Option<Self> {
        let (body, data) = (analysis.body(), analysis.body().get(access));
        let (address, ty) = data.access().filter(|_| data.is_plain_access())?;
        if analysis.variations()[address] != Variation::Phis {
            return None;
        }
        analysis.width_of(body.ty(address))?;
        let evolution = analysis.evolution(address);
        let base = evolution.base.filter(|&base| !analysis.flow.is_inside(base, id))?;
        let (start, step) = analysis.as_affine(evolution.expr, id)?;
        Some(StridedAccess {
            access,
            address,
            base,
            start,
            step,
            size: body.target().store_size(ty)?,
        })
    }

    /// How many bytes this lies above `other` on every iteration, if that is a constant.
    pub(crate) fn distance_from(self, analysis: Analysis<'db>, other: Self) -> Option<i128> {
        if (self.base, self.step) != (other.base, other.step) {
            return None;
        }
        Some(analysis.constant_difference(self.start, other.start)?.signed())
    }

    /// How to compute its first address in the preheader. The access must be certain to run on the
    /// first iteration, which shows that the address is not poison.
    pub(crate) fn first_address(
        self,
        analysis: Analysis<'db>,
        id: LoopId,
        budget: u32,
    ) -> Result<&'db Expansion, Declined> {
        let mut request = Request { base: Some(self.base), ..Request::new(self.start, id) };
        request.replaces.push(self.address);
        match analysis.expansion(request) {
            Ok(plan) if plan.cost <= budget && !plan.divides => Ok(plan),
            _ => {
                Err(Declined::about(self.address, "the first value of {} is too costly to compute"))
            }
        }
    }
}
