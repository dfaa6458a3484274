//! Does integer work in the narrowest lanes that give the same bits.
//!
//! C widens bytes before it adds them, which would take four times the registers:
//!
//! ```text
//! trunc (lshr (add (zext i8 a to i32), (zext i8 b to i32)), 1) to i8
//! ```
//!
//! The sum is at most 510, so 16 bits do. Bounds ignore flags, and narrowed operations have none.

use chrec_ir::{BinaryOp, CastOp, Int, Intrinsic, Op, Predicate, Type, ValueId};
use smallvec::SmallVec;

use super::graph::{Graph, Node, NodeId, NodeKind};

fn limits(width: u32, signed: bool) -> (i128, i128) {
    if signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}

fn lies_within(bounds: (i128, i128), limits: (i128, i128)) -> bool {
    limits.0 <= bounds.0 && bounds.1 <= limits.1
}

impl Graph<'_> {
    /// The bounds of an integer, read as signed, from those of its operands.
    pub(super) fn bounds_of(&self, node: &Node) -> Option<(i128, i128)> {
        let all = limits(node.ty.int_width()?, true);
        Some(self.exact_bounds(node).filter(|&bounds| lies_within(bounds, all)).unwrap_or(all))
    }

    /// The same if nothing wraps.
    fn exact_bounds(&self, node: &Node) -> Option<(i128, i128)> {
        let op = match node.kind {
            NodeKind::Constant(value) => return Some((value.signed(), value.signed())),
            NodeKind::Operation(op, _) => op,
            _ => return None,
        };
        let (first, last) = (node.operands[0], node.operands[node.operands.len() - 1]);
        let ((low, high), (other_low, other_high)) =
            (self.facts[first].bounds?, self.facts[last].bounds?);
        let amount = || self.shift_amount(last);
        Some(match op {
            Op::Cast(CastOp::ZExt) if low < 0 => limits(self.width(first), false),
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => (low, high),
            Op::Binary(BinaryOp::Add) => (low + other_low, high + other_high),
            Op::Binary(BinaryOp::Sub) => (low - other_high, high - other_low),
            Op::Binary(BinaryOp::Mul) => {
                let corners =
                    [low * other_low, low * other_high, high * other_low, high * other_high];
                (*corners.iter().min()?, *corners.iter().max()?)
            }
            Op::Binary(BinaryOp::Shl) => (low << amount()?, high << amount()?),
            Op::Binary(BinaryOp::LShr) if low < 0 => limits(self.width(first) - amount()?, false),
            Op::Binary(BinaryOp::LShr | BinaryOp::AShr) => (low >> amount()?, high >> amount()?),
            Op::Binary(BinaryOp::UDiv) if low >= 0 && other_low > 0 => (0, high / other_low),
            Op::Binary(BinaryOp::And) if low >= 0 && other_low >= 0 => (0, high.min(other_high)),
            Op::Binary(BinaryOp::And) if other_low >= 0 => (0, other_high),
            Op::Binary(BinaryOp::Or | BinaryOp::Xor) if low >= 0 && other_low >= 0 => {
                limits(128 - high.max(other_high).leading_zeros(), false)
            }
            Op::Select => {
                let (low, high) = self.facts[node.operands[1]].bounds?;
                (low.min(other_low), high.max(other_high))
            }
            Op::Intrinsic(Intrinsic::Abs) => (0, low.abs().max(high.abs())),
            Op::Intrinsic(own) => match own.chooses_first_if()? {
                order if !order.is_signed() && low.min(other_low) < 0 => return None,
                order if order.is_greater() => (low.max(other_low), high.max(other_high)),
                _ => (low.min(other_low), high.min(other_high)),
            },
            _ => return None,
        })
    }

    fn width(&self, id: NodeId) -> u32 {
        self.nodes[id].ty.int_width().expect("only integers are narrowed")
    }

    /// A constant that is below its own width.
    fn shift_amount(&self, id: NodeId) -> Option<u32> {
        let amount = self.as_constant(id)?;
        u32::try_from(amount.unsigned()).ok().filter(|&bits| bits < amount.width())
    }

    pub(super) fn fits(&self, id: NodeId, width: u32, signed: bool) -> bool {
        self.facts[id].bounds.is_some_and(|bounds| lies_within(bounds, limits(width, signed)))
    }

    pub(super) fn is_non_negative(&self, id: NodeId) -> bool {
        self.facts[id].bounds.is_some_and(|(low, _)| low >= 0)
    }

    /// The least width from `least` on, but below their own, in which all these values fit, and
    /// whether they are then signed.
    fn narrowest(&self, ids: &[NodeId], least: u32) -> Option<(u32, bool)> {
        let own = self.nodes[ids[0]].ty.int_width()?;
        let widths = [8, 16, 32].into_iter().filter(|&width| least <= width && width < own);
        widths
            .flat_map(|width| [(width, true), (width, false)])
            .find(|&(width, signed)| ids.iter().all(|&id| self.fits(id, width, signed)))
    }

    /// The `icmp` `value`, in the narrowest lanes that hold both operands.
    pub(super) fn compare(
        &mut self,
        value: ValueId,
        predicate: Predicate,
        operands: [NodeId; 2],
    ) -> NodeId {
        let Some((width, signed)) = self.narrowest(&operands, 8) else {
            return self.operation(Op::Compare(predicate), Type::BOOL, &operands);
        };
        let narrow = operands.map(|operand| self.truncate(operand, width));
        self.wide_compares.insert(value, (predicate, operands));
        self.operation(Op::Compare(narrowed(predicate, signed)), Type::BOOL, &narrow)
    }

    /// `abs`. That of a difference of narrow numbers is the greater less the lesser, and as narrow.
    pub(super) fn absolute(&mut self, id: NodeId) -> NodeId {
        let Node { ty, operands, .. } = self.nodes[id].clone();
        let is_difference = self.op(id) == Some(Op::Binary(BinaryOp::Sub));
        let Some((width, signed)) = is_difference.then(|| self.narrowest(&operands, 8)).flatten()
        else {
            return self.apply(Op::Intrinsic(Intrinsic::Abs), &[id]);
        };
        let narrow = [0, 1].map(|side| self.truncate(operands[side], width));
        let extremes = [true, false].map(|greatest| {
            self.apply(Op::Intrinsic(Intrinsic::min_or_max(signed, greatest)), &narrow)
        });
        let distance = self.apply(Op::Binary(BinaryOp::Sub), &extremes);
        self.operation(Op::Cast(CastOp::ZExt), ty, &[distance])
    }

    /// The low `width` bits of an integer.
    pub(super) fn truncate(&mut self, id: NodeId, width: u32) -> NodeId {
        if self.width(id) == width {
            return id;
        }
        if let Some(&known) = self.truncated.get(&(id, width)) {
            return known;
        }
        let narrow = if width >= 8 { self.computed_in(id, width) } else { None };
        let narrow = narrow.unwrap_or_else(|| self.cut(id, width));
        self.truncated.insert((id, width), narrow);
        narrow
    }

    /// A plain `trunc`, if one is needed.
    fn cut(&mut self, id: NodeId, width: u32) -> NodeId {
        if self.width(id) == width {
            return id;
        }
        self.operation(Op::Cast(CastOp::Trunc), Type::Int(width), &[id])
    }

    /// The low bits of a node, from narrower operands.
    fn computed_in(&mut self, id: NodeId, width: u32) -> Option<NodeId> {
        use BinaryOp::*;
        if let Some(value) = self.as_constant(id) {
            return Some(self.number(width, value.resize(width, true).signed()));
        }
        let (op, operands) = (self.op(id)?, self.nodes[id].operands.clone());
        if let Some(saturating) = self.as_saturating(id, width) {
            return Some(saturating);
        }
        let (op, inner) = match op {
            Op::Cast(CastOp::ZExt | CastOp::SExt) if self.width(operands[0]) < width => {
                return Some(self.operation(op, Type::Int(width), &operands));
            }
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => {
                return Some(self.truncate(operands[0], width));
            }
            Op::Select => {
                let [if_true, if_false] = [1, 2].map(|arm| self.truncate(operands[arm], width));
                return Some(self.select(operands[0], if_true, if_false));
            }
            // Their low bits depend on no higher ones.
            Op::Binary(Add | Sub | Mul | And | Or | Xor) => (op, width),
            Op::Binary(Shl) if self.shift_amount(operands[1])? < width => (op, width),
            Op::Binary(LShr | AShr) => self.narrow_shift(op, [operands[0], operands[1]], width)?,
            Op::Binary(UDiv | URem) if operands.iter().all(|&part| self.is_non_negative(part)) => {
                (op, self.narrowest(&operands, width)?.0)
            }
            Op::Intrinsic(Intrinsic::Abs) => match self.narrowest(&operands, width)? {
                (inner, true) => (op, inner),
                _ => return Some(self.truncate(operands[0], width)),
            },
            Op::Intrinsic(own) => {
                let order = own.chooses_first_if()?;
                let (inner, signed) = self.narrowest(&operands, width)?;
                (Op::Intrinsic(choosing(narrowed(order, signed))), inner)
            }
            _ => return None,
        };
        let operands: SmallVec<[_; 2]> =
            operands.iter().map(|&operand| self.truncate(operand, inner)).collect();
        let result = self.apply(op, &operands);
        Some(self.cut(result, width))
    }

    /// A shift to the right, and a width for it, that give the same low `width` bits.
    fn narrow_shift(&self, op: Op, [value, amount]: [NodeId; 2], width: u32) -> Option<(Op, u32)> {
        let amount = self.shift_amount(amount)?;
        let is_arithmetic = op == Op::Binary(BinaryOp::AShr);
        let widths = [8, 16, 32].into_iter();
        for inner in
            widths.filter(|&inner| width.max(amount + 1) <= inner && inner < self.width(value))
        {
            // No bit that is shifted in is kept, or those that are are zeros in both widths.
            if width + amount <= inner || self.fits(value, inner, false) {
                return Some((Op::Binary(BinaryOp::LShr), inner));
            }
            if is_arithmetic && self.fits(value, inner, true) {
                return Some((op, inner));
            }
        }
        None
    }

    /// A sum or a difference of narrow numbers that is clamped to their range.
    fn as_saturating(&mut self, id: NodeId, width: u32) -> Option<NodeId> {
        let (mut value, mut clamp) = (id, (i128::MIN, i128::MAX));
        while let Some(Op::Intrinsic(own)) = self.op(value)
            && let Some(order) = own.chooses_first_if()
        {
            let mut operands = [self.nodes[value].operands[0], self.nodes[value].operands[1]];
            operands.sort_by_key(|&operand| self.as_constant(operand).is_some());
            let bound = self.as_constant(operands[1])?.signed();
            let is_plain = order.is_signed() || bound >= 0 && self.is_non_negative(operands[0]);
            match (order.is_greater(), clamp) {
                (true, (i128::MIN, _)) if is_plain => clamp.0 = bound,
                (false, (_, i128::MAX)) if is_plain => clamp.1 = bound,
                _ => return None,
            }
            value = operands[0];
        }
        let Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)) = self.op(value)? else { return None };
        let (low, high) = self.facts[value].bounds.filter(|_| value != id && clamp.0 < clamp.1)?;
        let operands = [self.nodes[value].operands[0], self.nodes[value].operands[1]];
        let signed = [false, true].into_iter().find(|&signed| {
            let (least, greatest) = limits(width, signed);
            operands.iter().all(|&operand| self.fits(operand, width, signed))
                && low.max(clamp.0) == low.max(least)
                && high.min(clamp.1) == high.min(greatest)
        })?;
        let intrinsic = match (op, signed) {
            (BinaryOp::Add, false) => Intrinsic::UAddSaturate,
            (BinaryOp::Add, true) => Intrinsic::SAddSaturate,
            (_, false) => Intrinsic::USubSaturate,
            (_, true) => Intrinsic::SSubSaturate,
        };
        let operands = operands.map(|operand| self.truncate(operand, width));
        Some(self.apply(Op::Intrinsic(intrinsic), &operands))
    }

    /// A division by a constant, as shifts if that is a power of two. No machine divides vectors.
    pub(super) fn divide(&mut self, op: BinaryOp, dividend: NodeId, divisor: Int) -> NodeId {
        use BinaryOp::*;
        let width = divisor.width();
        let is_unsigned =
            matches!(op, UDiv | URem) || self.is_non_negative(dividend) && !divisor.is_negative();
        let with = |graph: &mut Self, op: BinaryOp, left: NodeId, right: i128| {
            let right = graph.number(width, right);
            graph.apply(Op::Binary(op), &[left, right])
        };
        match (op, divisor.exact_log2()) {
            (UDiv | SDiv, Some(bits)) if is_unsigned => with(self, LShr, dividend, bits.into()),
            (URem | SRem, Some(bits)) if is_unsigned => with(self, And, dividend, (1 << bits) - 1),
            (SDiv, None) if is_unsigned => with(self, UDiv, dividend, divisor.signed()),
            // A negative dividend gets `divisor - 1` more, so that the shift rounds towards zero.
            (SDiv, Some(bits)) if !divisor.is_negative() => {
                let dividend = self.apply(Op::Freeze, &[dividend]);
                let sign = with(self, AShr, dividend, (width - 1).into());
                let bias = with(self, And, sign, (1 << bits) - 1);
                let biased = self.apply(Op::Binary(Add), &[dividend, bias]);
                with(self, AShr, biased, bits.into())
            }
            _ => with(self, op, dividend, divisor.signed()),
        }
    }
}

/// The predicate for operands that were cut from values which fit, as signed numbers or not.
/// Extending the sign keeps both orders, and extending with zeros makes both the unsigned one.
fn narrowed(predicate: Predicate, signed: bool) -> Predicate {
    if signed || predicate.is_equality() { predicate } else { predicate.with_sign(false) }
}

/// The minimum or maximum that gives its first operand under this order.
fn choosing(order: Predicate) -> Intrinsic {
    Intrinsic::min_or_max(order.is_signed(), order.is_greater())
}
