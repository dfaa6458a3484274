//! Tests a pipeline on a piece of IR, as chrec's own passes are tested.
//!
//! ```
//! use chrec::testing::{check, expect};
//!
//! check(
//!     &"instsimplify".parse().unwrap(),
//!     "define i8 @f(i8 %x) { %y = mul i8 %x, 4  ret i8 %y }",
//!     expect![[r#"
//!         define i8 @f(i8 %x) {
//!           %y = shl i8 %x, 2
//!           ret i8 %y
//!         }
//!     "#]],
//! );
//! ```
//!
//! Comments that open the text may give calls and further checks. `docs/testing.md` lists them.

mod case;

pub use case::run_case;
pub use expect_test::{self, Expect, ExpectFile, expect, expect_file};

use crate::Pipeline;

/// What `expect![…]` or `expect_file![…]` makes. `UPDATE_EXPECT=1` brings either up to date.
pub trait Expectation {
    /// Panics, with the differences, unless `actual` is what is expected.
    fn assert_eq(&self, actual: &str);
}

impl Expectation for Expect {
    fn assert_eq(&self, actual: &str) {
        Expect::assert_eq(self, actual);
    }
}

impl Expectation for ExpectFile {
    fn assert_eq(&self, actual: &str) {
        ExpectFile::assert_eq(self, actual);
    }
}

/// Runs the pipeline on `text`, and panics unless
/// - the IR is well formed after each pass,
/// - in the interpreter each function still does what it did, on many arguments, and
/// - the remarks and the output are what is expected.
#[track_caller]
pub fn check(pipeline: &Pipeline, text: &str, expected: impl Expectation) {
    match run_case(Some(pipeline), text) {
        Ok(snapshot) => expected.assert_eq(&snapshot),
        Err(failure) => panic!("{failure}"),
    }
}
