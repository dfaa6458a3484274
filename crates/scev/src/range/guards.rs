//! What the conditions on the way into a loop say about ranges.

use chrec_analysis::{Condition, LoopId, Operand};
use chrec_ir::{Int, Predicate};
use salsa::Database;
use smallvec::SmallVec;

use crate::analysis::{Scope, with_stack};
use crate::{Analysis, Expr, Function, Range};

/// How many dominators of a header are searched for conditions, up to the loop around it.
const MAX_BLOCKS: usize = 64;
/// How many bounds a loop keeps, the nearest ones.
const MAX_BOUNDS: usize = 96;

/// An expression lies on an arc, and has this many low zero bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
struct Bound<'db> {
    hash_without_offset: u64,
    expr: Expr<'db>,
    low: Int,
    high: Int,
    zeros: u32,
}

/// The bounds that hold throughout the scope's loop.
#[salsa::tracked(returns(deref))]
fn bounds<'db>(db: &'db dyn Database, scope: Scope<'db>, id: LoopId) -> Vec<Bound<'db>> {
    let analysis = Analysis::of(db, scope);
    let flow = analysis.flow;
    let parent = flow.loops[id].parent;
    let mut all =
        parent.map_or(Vec::new(), |parent| with_stack(|| bounds(db, scope, parent)).to_vec());
    let above = flow.dominators.ancestors(flow.loops[id].header).skip(1);
    let above =
        above.take_while(|&block| parent.is_none_or(|parent| flow.loops.contains(parent, block)));
    let mut blocks: Vec<_> =
        above.take(MAX_BLOCKS).filter(|&block| flow.loops.innermost(block) == parent).collect();
    if parent.is_none() && blocks.last() != Some(&flow.body.entry()) {
        blocks.push(flow.body.entry());
    }
    let mut conditions = Vec::new();
    for &block in blocks.iter().rev() {
        analysis.conditions_at_end(block, &mut conditions);
    }
    for condition in conditions {
        analysis.within(parent).add_bounds(condition, &mut all);
    }
    all.drain(..all.len().saturating_sub(MAX_BOUNDS));
    all
}

impl<'db> Analysis<'db> {
    /// Narrows the range of `expr` by the conditions on entry to the loop that this view is from.
    pub(super) fn guarded(self, expr: Expr<'db>, range: Range) -> Range {
        let Some(id) = self.scope.within else { return range };
        self.bounded(expr, range, bounds(self.db, self.within(None).scope, id))
    }

    fn bounded(self, expr: Expr<'db>, mut range: Range, bounds: &[Bound<'db>]) -> Range {
        let key = self.node(expr).hash_without_offset;
        let relevant: SmallVec<[&Bound<'db>; 4]> =
            bounds.iter().filter(|bound| bound.hash_without_offset == key).collect();
        // Twice, since ruling out one value helps only once it has become an end of the range.
        let again = if relevant.len() > 1 { &relevant[..] } else { &[] };
        for bound in relevant.iter().chain(again) {
            if let Some(offset) = self.constant_difference(expr, bound.expr) {
                range = range
                    .limit((bound.low + offset, bound.high + offset))
                    .with_zeros(bound.zeros.min(offset.trailing_zeros()));
            }
        }
        range
    }

    /// The two sides of a condition, if they are integers or plain pointers.
    pub(crate) fn sides(self, condition: Condition) -> Option<(Expr<'db>, Expr<'db>)> {
        if !self.is_comparable(self.body().ty(condition.left)) {
            return None;
        }
        let right = match condition.right {
            Operand::Value(right) => self.evolution(right).expr,
            Operand::Bool(truth) => self.constant(Int::from_bool(truth)),
        };
        Some((self.evolution(condition.left).expr, right))
    }

    fn add_bounds(self, condition: Condition, bounds: &mut Vec<Bound<'db>>) {
        let Some((left, right)) = self.sides(condition) else { return };
        let predicate = condition.predicate;
        for (expr, predicate, other) in
            [(left, predicate, right), (right, predicate.swapped(), left)]
        {
            if self.as_constant(expr).is_none()
                && let Some(arc) =
                    self.bounded(other, self.range(other), bounds).allowed_by(predicate)
            {
                self.add_bound(expr, arc, 0, bounds);
            }
        }
        if predicate.is_strict()
            && self.as_constant(left).is_none()
            && self.as_constant(right).is_none()
        {
            let (low, high) = if predicate.is_greater() { (right, left) } else { (left, right) };
            let non_zero = (Int::one(self.width(left)), Int::all_ones(self.width(left)));
            self.add_bound(self.subtract(high, low), non_zero, 0, bounds);
            if predicate == Predicate::Ne {
                self.add_bound(self.subtract(low, high), non_zero, 0, bounds);
            }
        }
    }

    fn add_bound(
        self,
        expr: Expr<'db>,
        (low, high): (Int, Int),
        zeros: u32,
        bounds: &mut Vec<Bound<'db>>,
    ) {
        if self.as_constant(expr).is_some() {
            return;
        }
        bounds.push(Bound {
            hash_without_offset: self.node(expr).hash_without_offset,
            expr,
            low,
            high,
            zeros,
        });
        if let Some((inner, signed)) = self.as_extension(expr) {
            let narrow = self.width(inner);
            let (least, most) =
                Range::full(narrow).resize(low.width(), signed).limit((low, high)).bounds(signed);
            self.add_bound(
                inner,
                (least.resize(narrow, false), most.resize(narrow, false)),
                zeros,
                bounds,
            );
        } else if low.is_zero()
            && high.is_zero()
            && let Some(&[whole]) = self.as_applied(expr, Function::Truncate)
        {
            self.add_bound(whole, Range::full(self.width(whole)).unsigned, low.width(), bounds);
        }
    }
}
