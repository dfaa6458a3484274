//! The `scev` query: how one value evolves.

mod choices;
mod control;
mod cycles;
mod extensions;
mod increments;
mod instructions;
mod recurrences;
mod variation;

use bitflags::bitflags;
use chrec_analysis::Code;
use chrec_ir::{Flags, Int, Intrinsic, Op, Value, ValueId};
use salsa::Database;

use crate::analysis::{Scope, with_stack};
use crate::{Analysis, Expr, Level};
use instructions::Evaluator;
pub use variation::Variation;

/// A value whose expression would be larger than this is left unknown.
const MAX_HEIGHT: u32 = 48;
const MAX_WEIGHT: u32 = 96;

/// What is known of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Evolution<'db> {
    /// What the value equals wherever it is not poison.
    pub expr: Expr<'db>,
    /// For a pointer, the unknown pointer that it is based on.
    pub base: Option<ValueId>,
    /// For a first-order recurrence, what the flags on the way to this very value promise.
    pub no_wrap: NoWrap,
}

bitflags! {
    /// The readings in which a recurrence does not wrap: its values on two consecutive iterations,
    /// if neither is poison, differ by exactly the step.
    ///
    /// For a header phi this reaches back to the start. Each value is the last one plus something,
    /// and adding to poison gives poison, so a phi that is not poison now never was.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct NoWrap: u8 {
        /// All read as signed.
        const SIGNED = 1;
        /// All read as unsigned.
        const UNSIGNED = 1 << 1;
        /// The values read as unsigned and the step as signed.
        const UNSIGNED_BY_SIGNED = 1 << 2;
    }
}

impl NoWrap {
    /// The flag for reading the values and the step in these ways.
    pub fn of(signed: bool, step_signed: bool) -> NoWrap {
        match (signed, step_signed) {
            (true, _) => NoWrap::SIGNED,
            (false, true) => NoWrap::UNSIGNED_BY_SIGNED,
            (false, false) => NoWrap::UNSIGNED,
        }
    }

    /// Whether the step is to be read as signed, if these flags cover values that are read so.
    pub(crate) fn step_reading(self, signed: bool) -> Option<bool> {
        if self.contains(NoWrap::by_signed_step(signed)) {
            Some(true)
        } else if !signed && self.contains(NoWrap::UNSIGNED) {
            Some(false)
        } else {
            None
        }
    }

    /// The flag for a step that is read as signed, and values that are read so or not.
    pub(crate) fn by_signed_step(signed: bool) -> NoWrap {
        if signed { NoWrap::SIGNED } else { NoWrap::UNSIGNED_BY_SIGNED }
    }

    /// What an `add` with these flags promises of its step.
    pub(crate) fn of_addition(flags: Flags) -> NoWrap {
        let mut no_wrap = NoWrap::empty();
        no_wrap.set(NoWrap::SIGNED, flags.intersects(Flags::NSW | Flags::DISJOINT));
        no_wrap.set(NoWrap::UNSIGNED, flags.intersects(Flags::NUW | Flags::DISJOINT));
        no_wrap
    }
}

/// How an integer or pointer instruction evolves.
#[salsa::tracked(returns(copy))]
fn scev<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    level: Level,
    value: ValueId,
) -> Evolution<'db> {
    let _span = tracing::debug_span!("scev").entered();
    let analysis = Analysis::of(db, Scope { code, level, within: None });
    let analysis = analysis.within(analysis.flow.loop_of(value));
    with_stack(|| Evaluator::new(analysis).evaluate(value))
}

impl<'db> Analysis<'db> {
    /// How `value` evolves. Its type must have a width; see [`Analysis::width_of`].
    pub fn evolution(self, value: ValueId) -> Evolution<'db> {
        let data = self.body().get(value);
        match data.op {
            Op::Int | Op::WideInt => match data.as_int() {
                Some(number) => self.constant(number).into(),
                None => self.opaque(value),
            },
            Op::Null if self.is_comparable(data.ty) => Evolution {
                expr: self.constant(Int::zero(self.width(self.unknown(value)))),
                ..self.opaque(value)
            },
            _ if is_transparent(data) => scev(self.db, self.scope.code, self.scope.level, value),
            _ => self.opaque(value),
        }
    }

    /// `value` as an unknown.
    pub(crate) fn opaque(self, value: ValueId) -> Evolution<'db> {
        Evolution {
            base: self.body().ty(value).is_pointer().then_some(value),
            ..self.unknown(value).into()
        }
    }

    pub(crate) fn is_too_large(self, expr: Expr<'db>) -> bool {
        self.node(expr).height > MAX_HEIGHT || self.node(expr).weight > MAX_WEIGHT
    }
}

/// Whether the value's evolution may depend on its operands'.
fn is_transparent(data: Value<'_>) -> bool {
    match data.op {
        Op::Binary(_)
        | Op::Cast(_)
        | Op::Select
        | Op::Phi
        | Op::Gep
        | Op::Freeze
        | Op::ExtractValue => true,
        Op::Intrinsic(
            Intrinsic::Expect | Intrinsic::DecrementLoopCounter | Intrinsic::VectorScale,
        ) => true,
        Op::Intrinsic(_) => data.is_arithmetic_call(),
        _ => false,
    }
}

impl<'db> From<Expr<'db>> for Evolution<'db> {
    fn from(expr: Expr<'db>) -> Self {
        Evolution { expr, base: None, no_wrap: NoWrap::empty() }
    }
}
