//! Two passes that are written outside chrec, against its public API alone.

// salsa's macros look for a crate named `salsa`. These two lines make this crate stand in for it.
extern crate self as salsa;
use chrec::database::salsa::{plumbing, *};

mod count_down;
mod rotate_bits;

use chrec::{Pass, Pipeline};
pub use count_down::CountDown;
pub use rotate_bits::RotateBits;

/// chrec's clean-up passes, with both of these passes among them.
pub fn pipeline() -> Pipeline {
    let mut pipeline: Pipeline = "sroa,gvn,simplifycfg,loop-rotate".parse().expect("they exist");
    pipeline.insert_after("gvn", Pass::new(RotateBits));
    pipeline.passes.push(Pass::new(CountDown { max_size: 20 }));
    pipeline
}
