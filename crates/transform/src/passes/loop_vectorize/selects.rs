//! Cheaper forms of masks and of a select, which takes three instructions on the plainest machines.

use chrec_ir::{BinaryOp, CastOp, Flags, Int, Intrinsic, Op, Predicate, Type, ValueId};

use super::graph::{Graph, NodeId, NodeKind};

impl Graph<'_> {
    /// A `select` of the loop on `condition`, whose lanes are `mask`.
    pub(super) fn select_on(
        &mut self,
        condition: ValueId,
        mask: NodeId,
        arms: [NodeId; 2],
    ) -> NodeId {
        let wide = self.wide_compares.get(&condition).copied();
        wide.and_then(|(predicate, compared)| self.as_min_or_max(predicate, compared, arms))
            .unwrap_or_else(|| self.select(mask, arms[0], arms[1]))
    }

    /// `mask ? if_true : if_false`
    pub(super) fn select(&mut self, mask: NodeId, if_true: NodeId, if_false: NodeId) -> NodeId {
        if if_true == if_false {
            return if_true;
        }
        if let Some([inverse, ones]) = self.as_binary(mask, Op::Binary(BinaryOp::Xor))
            && self.as_constant(ones).is_some_and(|ones| ones.is_all_ones())
        {
            return self.select(inverse, if_false, if_true);
        }
        if self.nodes[if_true].ty == Type::BOOL
            && self.as_constant(if_false).is_some_and(Int::is_zero)
            && let Some(in_range) = self.as_range_test(mask, if_true)
        {
            return in_range;
        }
        let arms = [if_true, if_false];
        if let (Some(Op::Compare(predicate)), &[left, right]) =
            (self.op(mask), &self.nodes[mask].operands[..])
            && let Some(chosen) = self.as_min_or_max(predicate, [left, right], arms)
        {
            return chosen;
        }
        match self.as_masked_term(mask, arms).or_else(|| self.before_extension(mask, arms)) {
            Some(cheaper) => cheaper,
            None => self.apply(Op::Select, &[mask, if_true, if_false]),
        }
    }

    /// The lanes of `mask` in which `condition` holds. In the others it may be poison.
    pub(super) fn both(&mut self, mask: NodeId, condition: NodeId) -> NodeId {
        self.as_range_test(mask, condition).unwrap_or_else(|| {
            let condition = self.apply(Op::Freeze, &[condition]);
            self.apply(Op::Binary(BinaryOp::And), &[mask, condition])
        })
    }

    /// `low <= x && x <= high`. Moving `low` to the least signed number leaves one comparison, of
    /// the kind that every machine has.
    fn as_range_test(&mut self, one: NodeId, other: NodeId) -> Option<NodeId> {
        let mut tests = [self.as_bound(one)?, self.as_bound(other)?];
        tests.sort_by_key(|(_, predicate, _)| !predicate.is_greater());
        let [(value, from, mut low), (same, to, mut high)] = tests;
        if value != same
            || !from.is_greater()
            || to.is_greater()
            || from.is_signed() != to.is_signed()
        {
            return None;
        }
        // With room between them, neither adjustment wraps.
        let (width, less) = (low.width(), Predicate::less(from.is_signed(), true));
        if !low.compare(less, high) || (high - low).is_one() {
            return None;
        }
        low = low + Int::from_bool(from.is_strict()).resize(width, false);
        high = high - Int::from_bool(to.is_strict()).resize(width, false);
        let (least, span) = (Int::least(width, true), high - low);
        if span.is_all_ones() {
            return None;
        }
        let [shift, end] = [least - low, least + span + Int::one(width)]
            .map(|own| self.number(width, own.signed()));
        let moved = self.apply(Op::Binary(BinaryOp::Add), &[value, shift]);
        Some(self.operation(Op::Compare(Predicate::Slt), Type::BOOL, &[moved, end]))
    }

    /// An order test of a value against a constant.
    fn as_bound(&self, id: NodeId) -> Option<(NodeId, Predicate, Int)> {
        let (Some(Op::Compare(predicate)), &[value, bound]) =
            (self.op(id), &self.nodes[id].operands[..])
        else {
            return None;
        };
        Some((value, predicate, self.as_constant(bound)?)).filter(|_| !predicate.is_equality())
    }

    fn as_binary(&self, id: NodeId, op: Op) -> Option<[NodeId; 2]> {
        let is_plain = self.nodes[id].kind == NodeKind::Operation(op, Flags::empty());
        self.nodes[id].operands[..].try_into().ok().filter(|_| is_plain)
    }

    /// `a < b ? a : b`, and the clamp `x > high ? high : max(x, low)`.
    fn as_min_or_max(
        &mut self,
        predicate: Predicate,
        [left, right]: [NodeId; 2],
        arms: [NodeId; 2],
    ) -> Option<NodeId> {
        if predicate.is_equality() || self.nodes[left].ty.int_width().is_none() {
            return None;
        }
        let (takes_left_if, other) = match arms {
            [other, own] if own == right => (predicate, other),
            [own, other] if own == right => (predicate.inverse(), other),
            _ => return None,
        };
        let (signed, greatest) = (predicate.is_signed(), takes_left_if.is_greater());
        if other != left {
            let [one, two] =
                self.as_binary(other, Op::Intrinsic(Intrinsic::min_or_max(signed, !greatest)))?;
            let bound = if one == left { two } else { one };
            let is_in_order =
                self.as_constant(bound)?.compare(takes_left_if, self.as_constant(right)?);
            if !is_in_order || ![one, two].contains(&left) {
                return None;
            }
        }
        Some(self.apply(Op::Intrinsic(Intrinsic::min_or_max(signed, greatest)), &[other, right]))
    }

    /// `c ? sum + x : sum` is `sum + (c ? x : 0)`, which needs only an `and`.
    fn as_masked_term(&mut self, mask: NodeId, arms: [NodeId; 2]) -> Option<NodeId> {
        use BinaryOp::{Add, Or, Sub, Xor};
        for (changed, op) in
            [0, 1].into_iter().flat_map(|arm| [Add, Sub, Or, Xor].map(|op| (arm, op)))
        {
            let kept = arms[1 - changed];
            let term = match self.as_binary(arms[changed], Op::Binary(op)) {
                Some([own, term]) if own == kept => term,
                Some([term, own]) if own == kept && op.is_commutative() => term,
                _ => continue,
            };
            let mut terms = [self.number(self.nodes[term].ty.int_width()?, 0); 2];
            terms[changed] = term;
            let masked = self.select(mask, terms[0], terms[1]);
            return Some(self.apply(Op::Binary(op), &[kept, masked]));
        }
        None
    }

    /// `c ? sext x : 0` is `sext (c ? x : 0)`, which takes fewer registers.
    fn before_extension(&mut self, mask: NodeId, mut arms: [NodeId; 2]) -> Option<NodeId> {
        let zero =
            arms.iter().position(|&arm| self.as_constant(arm).is_some_and(|own| own.is_zero()))?;
        let extended = self.nodes[arms[1 - zero]].clone();
        let NodeKind::Operation(op @ Op::Cast(CastOp::ZExt | CastOp::SExt), _) = extended.kind
        else {
            return None;
        };
        arms[1 - zero] = extended.operands[0];
        arms[zero] = self.number(self.nodes[extended.operands[0]].ty.int_width()?, 0);
        let narrow = self.select(mask, arms[0], arms[1]);
        Some(self.operation(op, extended.ty, &[narrow]))
    }
}
