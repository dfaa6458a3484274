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
    /// How two values of a recurrence on consecutive iterations, neither of them poison, differ
    /// by exactly the step. A header phi that is not poison never has been.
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
            Op::Int | Op::WideInt => self
                .body()
                .as_int(value)
                .map_or_else(|| self.opaque(value), |int| self.constant(int).into()),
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
