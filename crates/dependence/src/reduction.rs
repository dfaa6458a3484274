//! The `reductions` query: the header phis that only gather a result.
//!
//! Nothing else in the loop looks at such a phi or at what is computed from it, its *chain*, except
//! that it may be stored to a fixed address. So the iterations can be shared among several copies of
//! the phi, whose results are joined afterwards.

use std::fmt;

use chrec_analysis::{Code, Flow, LoopId, Users, flow, users};
use chrec_ir::{
    BinaryOp, Body, CastOp, Flags, FloatOp, FloatPredicate, Intrinsic, Op, Predicate, Type, ValueId,
};
use chrec_scev::Analysis;
use salsa::Database;

/// How many instructions a chain may have.
const MAX_CHAIN: usize = 64;

/// A header phi that only gathers a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reduction {
    /// The phi.
    pub phi: ValueId,
    /// What it gathers.
    pub kind: ReductionKind,
    /// The phi, and the loop's instructions that depend on it.
    pub chain: Vec<ValueId>,
}

/// What a reduction gathers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReductionKind {
    /// Terms that one associative and commutative operation joins, in all iterations or in some.
    Fold {
        /// The operation: `add` for `sub` too, and an intrinsic for a minimum or a maximum.
        op: Op,
        /// Whether it rounds, and no flag allows another order.
        is_ordered: bool,
    },
    /// The last value that was assigned: `if (c) last = x`. With a constant, that is "any" or "all".
    Last,
    /// A minimum or a maximum for which it matters where it was found.
    Extreme(Extreme),
}

/// `if (x < least) least = x, at = i`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extreme {
    /// The comparison of the new value with the phi.
    pub condition: ValueId,
    /// The value of the condition for which the new one is taken.
    pub takes_if: bool,
    /// The strict comparison that holds of a better value and a worse one. A NaN is never better.
    pub better: Op,
    /// Whether the last of several equal values is kept, and not the first.
    pub keeps_last: bool,
    /// The other header phis that are assigned along with it.
    pub companions: Vec<ValueId>,
}

impl fmt::Display for ReductionKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match *self {
            ReductionKind::Fold { op: Op::Binary(op), .. } => op.keyword(),
            ReductionKind::Fold { op: Op::FloatBinary(op), .. } => op.keyword(),
            ReductionKind::Fold { op, .. } => op.intrinsic().map_or("fold", Intrinsic::keyword),
            ReductionKind::Last => "last value",
            ReductionKind::Extreme(Extreme { keeps_last: true, .. }) => "last extreme",
            ReductionKind::Extreme(_) => "first extreme",
        })?;
        if let ReductionKind::Fold { is_ordered: true, .. } = self {
            out.write_str(", in order")?;
        }
        Ok(())
    }
}

/// The reductions of a loop with one latch. Counters are not among them.
#[salsa::tracked(returns(deref))]
pub fn reductions<'db>(db: &'db dyn Database, code: Code<'db>, id: LoopId) -> Vec<Reduction> {
    let finder = Finder { flow: flow(db, code), users: users(db, code), id };
    let analysis = Analysis::new(db, code);
    let is_counter = |phi: ValueId| {
        analysis.width_of(analysis.body().ty(phi)).is_some()
            && analysis.as_affine(analysis.evolution(phi).expr, id).is_some()
    };
    let phis = finder.flow.body.phis(finder.flow.loops[id].header);
    let mut found: Vec<Reduction> = phis
        .filter_map(|phi| finder.extreme(phi).or_else(|| finder.chained(phi)))
        .filter(|reduction| !is_counter(reduction.phi))
        .collect();

    // On its own, a companion looks like a last value.
    let followers: Vec<ValueId> =
        found.iter().flat_map(|reduction| reduction.chain[1..].iter().copied()).collect();
    found.retain(|reduction| !followers.contains(&reduction.phi));
    found
}

struct Finder<'a> {
    flow: &'a Flow,
    users: &'a Users,
    id: LoopId,
}

/// What one instruction of a chain does to the running result.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// It hands it on.
    Pass,
    /// It changes its width, and keeps the low bits.
    Resize,
    /// It may put another value in its place.
    Assign,
    /// It joins a term to it.
    Join { op: Op, is_ordered: bool },
}

impl Finder<'_> {
    fn users(&self, value: ValueId) -> impl Iterator<Item = ValueId> + '_ {
        self.users[value].iter().copied().filter(|&user| self.flow.is_inside(user, self.id))
    }

    fn is_header_phi(&self, value: ValueId) -> bool {
        let data = self.flow.body.get(value);
        data.is_phi() && data.block == Some(self.flow.loops[self.id].header)
    }

    fn next(&self, phi: ValueId) -> Option<ValueId> {
        self.flow.body.get(phi).incoming_from(self.flow.loops[self.id].latch()?)
    }

    /// A fold or a last value.
    fn chained(&self, phi: ValueId) -> Option<Reduction> {
        let chain = self.chain(phi)?;
        let (mut joins, mut is_ordered) = (None, false);
        let (mut assigns, mut resizes) = (false, false);
        for &value in &chain[1..] {
            match self.link(value, &chain)? {
                Link::Pass => {}
                Link::Resize => resizes = true,
                Link::Assign => assigns = true,
                Link::Join { op, .. } if joins.is_some_and(|other| other != op) => return None,
                Link::Join { op, is_ordered: own } => {
                    (joins, is_ordered) = (Some(op), is_ordered || own);
                }
            }
        }
        let kind = match (joins, assigns) {
            // The low bits of a sum or a product depend on no others.
            (Some(op), false) => ReductionKind::Fold { op, is_ordered },
            (None, true) if !resizes => ReductionKind::Last,
            _ => return None,
        };
        Some(Reduction { phi, kind, chain })
    }

    /// All that depends on the phi, if that includes its next value and no other header phi.
    fn chain(&self, phi: ValueId) -> Option<Vec<ValueId>> {
        let (mut chain, mut visited) = (vec![phi], 0);
        while let Some(&value) = chain.get(visited) {
            visited += 1;
            for user in self.users(value) {
                if chain.contains(&user) || self.stores_to_fixed_address(user) {
                    continue;
                }
                let is_link =
                    self.flow.body.get(user).is_pure() || self.flow.body.op(user) == Op::Phi;
                if !is_link || self.is_header_phi(user) || chain.len() == MAX_CHAIN {
                    return None;
                }
                chain.push(user);
            }
        }
        chain.contains(&self.next(phi)?).then_some(chain)
    }

    fn stores_to_fixed_address(&self, value: ValueId) -> bool {
        let data = self.flow.body.get(value);
        data.op == Op::Store && !self.flow.is_inside(data.operands[1], self.id)
    }

    fn link(&self, value: ValueId, chain: &[ValueId]) -> Option<Link> {
        let body = &*self.flow.body;
        let data = body.get(value);
        let is_running = |position: usize| chain.contains(&data.operands[position]);
        let running = (0..data.operands.len()).filter(|&position| is_running(position)).count();
        let join = |op: Op| Some(Link::Join { op, is_ordered: false });
        let rounds = |op: FloatOp| {
            let is_ordered = !data.flags.contains(Flags::REASSOC);
            Some(Link::Join { op: Op::FloatBinary(op), is_ordered })
        };
        match data.op {
            Op::Phi if running == data.operands.len() => Some(Link::Pass),
            Op::Phi => Some(Link::Assign),
            Op::Select if !is_running(0) => {
                Some(if running == 2 { Link::Pass } else { Link::Assign })
            }
            Op::Select if matches!(body.op(data.operands[0]), Op::Compare(_)) => {
                let (order, compared) = as_min_or_max(body, value)?;
                join(narrow_min_or_max(body, order, compared, chain[0])?)
            }
            _ if running != 1 => None,
            // `any || x` and `all && x`
            Op::Select if *data.ty == Type::BOOL => {
                match [1, 2].map(|arm| body.get(data.operands[arm]).int()) {
                    [Some(-1), _] => join(Op::Binary(BinaryOp::Or)),
                    [_, Some(0)] => join(Op::Binary(BinaryOp::And)),
                    _ => None,
                }
            }
            // Its selects are links too, and are held to be minima or maxima.
            Op::Compare(_) => {
                let only_chooses = |user: ValueId| {
                    body.op(user) == Op::Select && !body.get(user).operands[1..].contains(&value)
                };
                self.users(value).all(only_chooses).then_some(Link::Pass)
            }
            Op::Binary(op) if op.is_commutative() => join(data.op),
            Op::Binary(BinaryOp::Sub) if is_running(0) => join(Op::Binary(BinaryOp::Add)),
            Op::FloatBinary(op @ (FloatOp::Add | FloatOp::Mul)) => rounds(op),
            Op::FloatBinary(FloatOp::Sub) if is_running(0) => rounds(FloatOp::Add),
            Op::Intrinsic(Intrinsic::MulAdd) if is_running(2) => rounds(FloatOp::Add),
            Op::Intrinsic(own) if own.chooses_first_if().is_some() => {
                join(narrow_min_or_max(body, own.chooses_first_if()?, data.operands, chain[0])?)
            }
            Op::Intrinsic(Intrinsic::Minimum | Intrinsic::Maximum) => join(data.op),
            Op::Intrinsic(Intrinsic::MinNum | Intrinsic::MaxNum)
                if data.flags.contains(Flags::NNAN | Flags::NSZ) =>
            {
                join(data.op)
            }
            Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => {
                (data.ty.int_width()? >= body.ty(chain[0]).int_width()?).then_some(Link::Resize)
            }
            _ => None,
        }
    }

    /// A minimum or a maximum that has companions, or is of floats, whose two zeros are equal.
    fn extreme(&self, phi: ValueId) -> Option<Reduction> {
        let (body, next) = (&*self.flow.body, self.next(phi)?);
        let mut others = self.users(phi).filter(|&user| user != next);
        let (Some(condition), None) = (others.next(), others.next()) else { return None };
        let (comparison, new) = match (body.op(condition), body.get(condition).operands) {
            (op, &[new, old]) if old == phi => (op, new),
            (Op::Compare(predicate), &[_, new]) => (Op::Compare(predicate.swapped()), new),
            (Op::FloatCompare(predicate), &[_, new]) => {
                (Op::FloatCompare(predicate.swapped()), new)
            }
            _ => return None,
        };
        if !self.users(next).eq([phi]) {
            return None;
        }

        let (mut chain, mut companions) = (vec![phi, condition, next], Vec::new());
        let mut takes_if = None;
        for select in self.users(condition) {
            let (own_phi, assigned, assigns_if) = self.as_assignment(select, condition)?;
            if *takes_if.get_or_insert(assigns_if) != assigns_if {
                return None;
            }
            if select == next && assigned == new {
                continue;
            }
            if select == next || !self.users(own_phi).eq([select]) {
                return None;
            }
            companions.push(own_phi);
            chain.extend([own_phi, select]);
        }
        let takes_if = takes_if?;
        let (better, keeps_last) = as_order(comparison, takes_if, body.get(condition).flags)?;
        let is_updated = match (body.op(next), body.get(next).operands) {
            (Op::Select, operands) => operands[0] == condition,
            // `max(x, 0)` forgets the phi, and so is no running maximum.
            (Op::Intrinsic(own), operands) => {
                own.chooses_first_if().map(Op::Compare) == Some(better)
                    && (operands == [phi, new] || operands == [new, phi])
            }
            _ => false,
        };
        if !is_updated || companions.is_empty() && matches!(better, Op::Compare(_)) {
            return None;
        }
        let extreme = Extreme { condition, takes_if, better, keeps_last, companions };
        Some(Reduction { phi, kind: ReductionKind::Extreme(extreme), chain })
    }

    /// For a select between a header phi and another value, which only becomes that phi's next
    /// value: the phi, the other value, and the value of the condition for which that is taken.
    fn as_assignment(
        &self,
        select: ValueId,
        condition: ValueId,
    ) -> Option<(ValueId, ValueId, bool)> {
        let data = self.flow.body.get(select);
        let (Op::Select, &[_, if_true, if_false]) = (data.op, data.operands) else { return None };
        let mut users = self.users(select);
        let (Some(phi), None) = (users.next(), users.next()) else { return None };
        if !self.is_header_phi(phi) || [if_true, if_false].contains(&condition) {
            return None;
        }
        match (if_true == phi, if_false == phi) {
            (false, true) => Some((phi, if_true, true)),
            (true, false) => Some((phi, if_false, false)),
            _ => None,
        }
    }
}

/// For `a < b ? a : b`, whose arms may both be extended: the order in which `a` is taken, and the
/// two operands.
fn as_min_or_max(body: &Body, select: ValueId) -> Option<(Predicate, &[ValueId])> {
    let &[condition, if_true, if_false] = body.get(select).operands else { return None };
    let (Op::Compare(predicate), compared) = (body.op(condition), body.get(condition).operands)
    else {
        return None;
    };
    let mut arms = [if_true, if_false];
    let is_extension = matches!(body.op(if_true), Op::Cast(CastOp::ZExt | CastOp::SExt));
    if !compared.contains(&if_true) && is_extension && body.op(if_true) == body.op(if_false) {
        arms = arms.map(|arm| body.operand(arm, 0));
    }
    match compared {
        _ if predicate.is_equality() => None,
        _ if compared == arms => Some((predicate, compared)),
        _ if compared == [arms[1], arms[0]] => Some((predicate.swapped(), compared)),
        _ => None,
    }
}

/// What a minimum or a maximum of these operands does to the bits that `phi` keeps. C takes that of
/// two `short`s in an `int`.
fn narrow_min_or_max(
    body: &Body,
    order: Predicate,
    operands: &[ValueId],
    phi: ValueId,
) -> Option<Op> {
    let width = body.ty(phi).int_width()?;
    let are_extended_by = |extension: CastOp| {
        operands.iter().all(|&operand| {
            body.op(operand) == Op::Cast(extension)
                && body.ty(body.operand(operand, 0)).int_width().is_some_and(|own| own <= width)
        })
    };
    let signed = if body.ty(operands[0]) == body.ty(phi) || are_extended_by(CastOp::SExt) {
        order.is_signed()
    } else if are_extended_by(CastOp::ZExt) {
        false
    } else {
        return None;
    };
    Some(Op::Intrinsic(Intrinsic::min_or_max(signed, order.is_greater())))
}

/// The strict order behind "take the new value if `comparison` is `takes_if`", and whether an equal
/// value is taken too.
fn as_order(comparison: Op, takes_if: bool, flags: Flags) -> Option<(Op, bool)> {
    use FloatPredicate::*;
    match comparison {
        Op::Compare(predicate) if !predicate.is_equality() => {
            let takes = if takes_if { predicate } else { predicate.inverse() };
            let less = Predicate::less(takes.is_signed(), true);
            let better = if takes.is_greater() { less.swapped() } else { less };
            Some((Op::Compare(better), !takes.is_strict()))
        }
        Op::FloatCompare(predicate) => {
            let takes = if takes_if { predicate } else { predicate.inverse() };
            // To take a NaN is to forget all that came before it.
            if takes.holds_for(None) && !flags.contains(Flags::NNAN) {
                return None;
            }
            let (better, keeps_last) = match takes {
                Olt | Ult => (Olt, false),
                Ole | Ule => (Olt, true),
                Ogt | Ugt => (Ogt, false),
                Oge | Uge => (Ogt, true),
                _ => return None,
            };
            Some((Op::FloatCompare(better), keeps_last))
        }
        _ => None,
    }
}
