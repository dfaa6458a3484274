//! Ranges of the values that expressions do not look into.
//!
//! At the basic level this reads a few instructions. At the full level it starts from the basic
//! ranges of the operands, so it never asks for an evolution of its own level.

use chrec_analysis::LoopId;
use chrec_ir::{AttributeFlags, BinaryOp, CastOp, Flags, Int, Intrinsic, Op, ValueId};

use super::expressions::{after_steps, monotonic_range};
use crate::{Analysis, Function, NoWrap, Range, Variation};

/// How many instructions deep the basic level reads.
const BASIC_DEPTH: u32 = 3;
/// How many values a phi may merge, and how far the paths back to a counter's phi are followed.
const MAX_INCOMING: usize = 4;
const MAX_STEP_DEPTH: u32 = 5;

impl Analysis<'_> {
    pub(super) fn range_of_unknown(self, value: ValueId) -> Range {
        match self.lower().filter(|_| self.variations()[value] != Variation::Data) {
            Some(lower) => self.range_from_operands(value, &|operand| {
                lower.within(self.flow.loop_of(value)).value_range(operand)
            }),
            None => self.range_to_depth(value, BASIC_DEPTH),
        }
    }

    /// What the instruction and its nearest operands say, flags included.
    pub(super) fn range_from_instruction(self, value: ValueId) -> Range {
        self.range_to_depth(value, 1)
    }

    fn range_to_depth(self, value: ValueId, depth: u32) -> Range {
        self.range_from_operands(value, &|operand| {
            if depth > 0 {
                self.range_to_depth(operand, depth - 1)
            } else {
                self.stated_range(operand)
            }
        })
    }

    /// What a constant, an attribute or metadata says.
    pub fn stated_range(self, value: ValueId) -> Range {
        let data = self.body().get(value);
        let width = self.width_of(data.ty).expect("only integers and pointers have ranges");
        if let Some(constant) = self.body().as_int(value) {
            return Range::single(constant);
        }
        let mut range = Range::full(width);
        if data.detail.is_none() && data.align.is_none() {
            return range;
        }
        if let Some(arc) = data.range() {
            range = range.limit(arc);
        }
        if data.has(AttributeFlags::NONNULL) && self.is_comparable(data.ty) {
            range = range.limit((Int::one(width), Int::all_ones(width)));
        }
        let states_alignment = matches!(data.op, Op::Parameter | Op::Global | Op::Alloca);
        range.with_zeros(data.known_align().filter(|_| states_alignment).map_or(0, u32::from))
    }

    fn range_from_operands(self, value: ValueId, range_of: &dyn Fn(ValueId) -> Range) -> Range {
        let data = self.body().get(value);
        let stated = self.stated_range(value);
        let width = stated.width();
        if data.ty.is_pointer()
            || data.operands.iter().any(|&operand| self.width_of(self.body().ty(operand)).is_none())
        {
            return stated;
        }
        let operand = |position: usize| range_of(data.operands[position]);
        let derived = match data.op {
            Op::Binary(op) => binary(op, data.flags, operand(0), operand(1)),
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc)) => {
                let mut source = operand(0);
                if data.flags.contains(Flags::NNEG) {
                    source = source
                        .limit((Int::zero(source.width()), Int::greatest(source.width(), true)));
                }
                source.resize(width, op == CastOp::SExt)
            }
            Op::Select => operand(1).union(operand(2)),
            Op::Phi => match data.block.and_then(|block| self.flow.loops.with_header(block)) {
                Some(id) => self.range_of_counter(value, id, range_of).unwrap_or(stated),
                None if data.operands.len() <= MAX_INCOMING => {
                    (0..data.operands.len()).map(operand).reduce(Range::union).unwrap_or(stated)
                }
                None => stated,
            },
            Op::Intrinsic(
                Intrinsic::CountOnes | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros,
            ) => Range::of_numbers(width, Some((0, width.into()))),
            Op::Intrinsic(Intrinsic::VectorScale) if width > 16 => {
                stated.limit((Int::one(width), Int::all_ones(width)))
            }
            _ => stated,
        };
        stated.intersect(derived)
    }

    /// The range of a header phi that only ever shrinks, or moves by bounded steps, or is set anew.
    fn range_of_counter(
        self,
        phi: ValueId,
        id: LoopId,
        range_of: &dyn Fn(ValueId) -> Range,
    ) -> Option<Range> {
        let (start, next) = self.start_and_next(phi, id)?;
        let start = range_of(start);
        let data = self.body().get(next);
        let zero = Int::zero(start.width());
        match data.op {
            Op::Binary(BinaryOp::LShr | BinaryOp::UDiv | BinaryOp::And)
                if data.operands[0] == phi =>
            {
                return Some(Range::arc(zero, start.unsigned.1));
            }
            // An arithmetic shift moves towards 0 or -1, whichever has the sign of the start.
            Op::Binary(BinaryOp::AShr) if data.operands[0] == phi => {
                let end = Range::arc(
                    if start.is_non_negative() { zero } else { !zero },
                    if start.is_negative() { !zero } else { zero },
                );
                return Some(Range { zeros: 0, ..start.union(end) });
            }
            _ => {}
        }
        let Some((step, no_wrap)) = self.steps_from(phi, next, MAX_STEP_DEPTH, range_of) else {
            return Some(start.union(range_of(next)));
        };
        let most = self.lower().and_then(|lower| lower.trip_count(id).max);
        let range = monotonic_range(start, step, no_wrap).with_zeros(start.zeros.min(step.zeros));
        Some(most.map_or(range, |most| range.intersect(after_steps(start, step, most))))
    }

    /// The range of what each back edge adds to a header phi, if it only ever adds something.
    pub(crate) fn step_range(self, phi: ValueId, id: LoopId) -> Option<Range> {
        let (_, next) = self.start_and_next(phi, id)?;
        let range_of = |operand| self.range_to_depth(operand, BASIC_DEPTH);
        Some(self.steps_from(phi, next, MAX_STEP_DEPTH, &range_of)?.0)
    }

    /// The range of `value - phi`, if every way to compute `value` adds something to `phi`.
    fn steps_from(
        self,
        phi: ValueId,
        value: ValueId,
        depth: u32,
        range_of: &dyn Fn(ValueId) -> Range,
    ) -> Option<(Range, NoWrap)> {
        let data = self.body().get(value);
        let width = self.width_of(data.ty)?;
        if value == phi {
            return Some((Range::single(Int::zero(width)), NoWrap::all()));
        }
        let back =
            |&operand: &ValueId| self.steps_from(phi, operand, depth.checked_sub(1)?, range_of);
        let arms = match data.op {
            Op::Binary(BinaryOp::Add) => {
                let (before, other) = [0, 1].into_iter().find_map(|side| {
                    Some((back(&data.operands[side])?, data.operands[1 - side]))
                })?;
                let (one, added) = (Int::one(width), range_of(other));
                let step = Range::sum(Int::zero(width), &[(one, before.0), (one, added)]);
                // The flags carry over to the whole step only if that does not wrap itself.
                let small =
                    width > 2 && before.0.fits(width - 1, true) && added.fits(width - 1, true);
                let mut no_wrap = before.1 & NoWrap::of_addition(data.flags);
                no_wrap.set(NoWrap::SIGNED, no_wrap.contains(NoWrap::SIGNED) && small);
                return Some((step, no_wrap));
            }
            Op::Select => &data.operands[1..],
            Op::Phi if data.operands.len() <= MAX_INCOMING && self.is_forward_merge(value) => {
                data.operands
            }
            _ => return None,
        };
        arms.iter().map(back).reduce(|all, next| {
            all.zip(next).map(|(all, next)| (all.0.union(next.0), all.1 & next.1))
        })?
    }
}

fn binary(op: BinaryOp, flags: Flags, left: Range, right: Range) -> Range {
    let width = left.width();
    let (zero, one) = (Int::zero(width), Int::one(width));
    let magnitude = |range: Range| {
        range.signed.0.signed().unsigned_abs().max(range.signed.1.signed().unsigned_abs())
    };
    // A shift by the width or more is poison, and so has no part in the range.
    let least_shift = right.unsigned.0.unsigned().min(127) as u32;
    let most_shift = right.unsigned.1.unsigned().min(u128::from(width) - 1) as u32;
    match op {
        BinaryOp::Add | BinaryOp::Sub => sum_or_difference(op, flags, left, right),
        BinaryOp::Mul => left.multiply(right),
        BinaryOp::UDiv => Function::Divide.range(width, &[left, right]),
        BinaryOp::LShr => Function::ShiftRight.range(width, &[left, right]),
        BinaryOp::URem => Function::Remainder.range(width, &[left, right.limit((one, !zero))]),
        BinaryOp::Shl if least_shift <= most_shift => {
            let powers =
                Range::arc(Int::new(width, 1 << least_shift), Int::new(width, 1 << most_shift));
            left.multiply(powers.with_zeros(least_shift))
        }
        BinaryOp::AShr if least_shift <= most_shift => {
            let (low, high) = (left.signed.0.signed(), left.signed.1.signed());
            let least = (low >> least_shift).min(low >> most_shift);
            let most = (high >> least_shift).max(high >> most_shift);
            Range::of_numbers(width, Some((least, most)))
        }
        BinaryOp::SDiv if right.is_positive() => {
            let (low, high) = (left.signed.0.signed(), left.signed.1.signed());
            let (least, most) = (right.signed.0.signed(), right.signed.1.signed());
            Range::of_numbers(
                width,
                Some(((low / least).min(low / most), (high / least).max(high / most))),
            )
        }
        BinaryOp::SRem => {
            let most = magnitude(right).saturating_sub(1).min(magnitude(left)) as i128;
            Range::of_numbers(width, Some((if left.is_non_negative() { 0 } else { -most }, most)))
        }
        BinaryOp::And => Range::arc(zero, left.unsigned.1.min(right.unsigned.1))
            .with_zeros(left.zeros.max(right.zeros)),
        BinaryOp::Or | BinaryOp::Xor => {
            let spare = left.unsigned.1.max(right.unsigned.1).unsigned().leading_zeros();
            let low = if op == BinaryOp::Or { left.unsigned.0.max(right.unsigned.0) } else { zero };
            Range::arc(low, Int::new(width, u128::MAX.checked_shr(spare).unwrap_or(0)))
                .with_zeros(left.zeros.min(right.zeros))
        }
        _ => Range::full(width),
    }
}

/// With a no-wrap flag, a result that would wrap is poison. So an end of the range that overflows
/// stops at the end of the type.
fn sum_or_difference(op: BinaryOp, flags: Flags, left: Range, right: Range) -> Range {
    let width = left.width();
    let one = Int::one(width);
    let sign = if op == BinaryOp::Add { one } else { -one };
    let mut range = Range::sum(Int::zero(width), &[(one, left), (sign, right)]);
    for signed in [false, true] {
        let flag = Flags::no_wrap(signed);
        if !flags.contains(flag) {
            continue;
        }
        let (low, high) = left.bounds(signed);
        let (least, most) = right.bounds(signed);
        let (for_low, for_high) = if op == BinaryOp::Add { (least, most) } else { (most, least) };
        let low = low.binary(op, flag, for_low).unwrap_or(Int::least(width, signed));
        let high = high.binary(op, flag, for_high).unwrap_or(Int::greatest(width, signed));
        range = range.limit((low, high)).with_zeros(0);
    }
    range
}
