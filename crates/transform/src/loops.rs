//! The passes that rest on scalar evolution.
//!
//! Each first plans for every loop of a nest, which is where all checking happens, and then
//! applies the plans in one rewrite that cannot fail.

mod assert;
mod copy;
mod delete;
pub(crate) mod emit;
mod exit_values;
mod indvars;
mod main_loop;
mod peel;
mod range_checks;
mod reduce;
pub(crate) mod shape;
mod unroll;

use chrec_analysis::LoopId;
use chrec_ir::BlockId;
use chrec_scev::{Analysis, Unknown};

use crate::cleanup::tidy_nest;
use crate::progress::{Declined, Progress};
pub(crate) use assert::assert_claims;
pub(crate) use delete::delete;
pub(crate) use indvars::simplify_induction;
pub(crate) use peel::peel;
pub(crate) use range_checks::remove_range_checks;
pub(crate) use reduce::reduce;
pub(crate) use unroll::unroll;

impl<'db> Progress<'db> {
    /// Scalar evolution for the latest revision.
    pub(crate) fn analysis(&self) -> Analysis<'db> {
        Analysis::new(self.db, self.code)
    }

    /// The loop's header as it was when the pass began.
    fn first_header(&self, id: LoopId) -> Option<BlockId> {
        let header = self.flow().loops[id].header;
        self.origins().map_or(Some(header), |origins| origins.block(header).source)
    }

    /// Commits a nest after tidying it.
    pub(crate) fn commit_tidy(&mut self, mut editor: chrec_ir::Editor) {
        tidy_nest(&mut editor);
        self.commit(editor);
    }
}

impl Declined {
    /// The loop's count is not known.
    pub(crate) fn uncounted(unknown: Unknown) -> Self {
        Declined { message: unknown.reason.template().into(), subject: Some(unknown.subject) }
    }
}
