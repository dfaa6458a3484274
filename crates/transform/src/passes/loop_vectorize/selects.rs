//! Cheaper forms of a select, which takes three instructions on the plainest machines.

use chrec_ir::{BinaryOp, CastOp, Flags, Intrinsic, Op, Predicate};

use super::graph::{Graph, NodeId, NodeKind};

impl Graph<'_> {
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
        let arms = [if_true, if_false];
        let own = match (self.op(mask), &self.nodes[mask].operands[..]) {
            (Some(Op::Compare(predicate)), &[left, right]) => Some((predicate, [left, right])),
            _ => None,
        };
        for (predicate, compared) in own.into_iter().chain(self.wide_compares.get(&mask).copied()) {
            if let Some(chosen) = self.as_min_or_max(predicate, compared, arms) {
                return chosen;
            }
        }
        match self.as_masked_term(mask, arms).or_else(|| self.before_extension(mask, arms)) {
            Some(cheaper) => cheaper,
            None => self.apply(Op::Select, &[mask, if_true, if_false]),
        }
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
