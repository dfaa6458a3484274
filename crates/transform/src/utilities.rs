//! What several passes share.
//!
//! Folding and the removal of dead code work on an editor. So a pass tidies up before it commits,
//! and no untidy revision is ever made.

mod block_order;
mod blocks;
mod checks;
mod dead_code;
pub(crate) mod exit_values;
mod expander;
mod float_outcomes;
mod form;
mod frames;
mod lanes;
mod loop_cloner;
mod loop_effects;
mod main_loop;
mod propagate;
mod simple_loop;
mod simplify;
mod ssa;
mod strided;
mod versioning;

pub(crate) use block_order::BlockOrder;
pub(crate) use blocks::{Predecessors, bypass_empty_blocks, merge_blocks, predecessors};
pub(crate) use checks::{PlannedChecks, declare_apart, expand_to_test};
use chrec_ir::Editor;
pub(crate) use dead_code::remove_dead_code;
pub use expander::Expander;
pub(crate) use float_outcomes::FloatOutcomes;
pub use form::loop_form;
pub(crate) use frames::{
    add_scratch, add_scratch_at, catches_all, has_frame_state, has_rigid_frame, is_fixed_alloca,
    is_promised_tail_call, is_static_alloca, marked_variables,
};
pub(crate) use lanes::{is_lane_type, lane_operands, lanewise};
pub(crate) use loop_cloner::{
    LoopCloner, cut_back_edge, redirect_phis, remainder_hints, scale_weights, set_hints,
};
pub(crate) use loop_effects::LoopEffects;
pub(crate) use main_loop::MainLoop;
pub(crate) use propagate::{propagate, target_for};
pub use simple_loop::{ExitBranch, SimpleLoop};
pub(crate) use simple_loop::{LoopContents, MIN_TRIPS, is_cold_exit, needed_by};
pub(crate) use simplify::{decide, implied, only_incoming, simplify};
pub use ssa::{Access, SsaBuilder};
pub(crate) use strided::StridedAccess;
pub(crate) use versioning::version_loop;

/// Folds constants and removes dead code and needless blocks. A nest keeps its loops in form.
pub(crate) fn tidy_nest(editor: &mut Editor) {
    propagate(editor);
    merge_blocks(editor, |_, _, _| true);
    remove_dead_code(editor);
}
