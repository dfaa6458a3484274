//! Checks at run time before a loop, and what its accesses may say once those have passed.

use std::sync::Arc;

use chrec_analysis::LoopId;
use chrec_dependence::Check;
use chrec_ir::{
    BinaryOp, BlockId, Builder, Instruction, Intrinsic, Op, Origin, Predicate, Scope, Scopes, Type,
    ValueId,
};
use chrec_scev::{Analysis, Expansion, Request};

use super::Expander;

/// How to compute some checks before a loop. Those that can be made furthest out come first.
pub(crate) struct PlannedChecks<'db> {
    before: LoopId,
    checks: Vec<PlannedCheck<'db>>,
}

struct PlannedCheck<'db> {
    predicate: Predicate,
    operands: [&'db Expansion; 2],
    /// The depth of the innermost loop in which it changes.
    depth: u32,
}

impl<'db> PlannedChecks<'db> {
    /// `None` if an operand costs more than `budget`.
    pub(crate) fn of(
        analysis: Analysis<'db>,
        before: LoopId,
        checks: &[Check<'db>],
        budget: u32,
    ) -> Option<Self> {
        let expand = |expr| {
            analysis.expansion(Request::new(expr, before)).ok().filter(|own| own.cost <= budget)
        };
        let mut planned = Vec::new();
        for &Check { predicate, left, right } in checks {
            let operands = [expand(left)?, expand(right)?];
            let [one, other] = operands.map(|plan| plan.steps[plan.result].1);
            planned.push(PlannedCheck { predicate, operands, depth: one.max(other) });
        }
        planned.sort_by_key(|check| check.depth);
        Some(PlannedChecks { before, checks: planned })
    }

    pub(crate) fn len(&self) -> usize {
        self.checks.len()
    }

    /// Whether all checks see the same number for each value, since none may be poison or undef.
    pub(crate) fn are_consistent(&self) -> bool {
        let mut operands = self.checks.iter().flat_map(|check| check.operands);
        operands.all(|operand| !operand.freezes() && !operand.may_hold_undef)
    }

    /// Whether all pass, unless there are none. Each is made before the outermost loop in which it
    /// does not change, or else in `block`.
    pub(crate) fn emit(
        &self,
        expander: &mut Expander<'_>,
        block: BlockId,
        model: ValueId,
    ) -> Option<ValueId> {
        let (mut all, origin) = (None, Origin::derived(model, "safe"));
        for check in &self.checks {
            let operands = check
                .operands
                .map(|side| expand_to_test(expander, side, self.before, block, model));
            let block = expander.outer_preheader(self.before, check.depth).unwrap_or(block);
            let mut emit = |op: Op, operands: &[ValueId]| {
                expander.emit(block, Instruction::new(op, Type::BOOL, operands), &origin)
            };
            let passes = emit(Op::Compare(check.predicate), &operands);
            all = Some(match all {
                Some(earlier) => emit(Op::Binary(BinaryOp::And), &[earlier, passes]),
                None => passes,
            });
        }
        all
    }
}

/// Emits a value that a branch will depend on, and that so must have no undef bits.
pub(crate) fn expand_to_test(
    expander: &mut Expander<'_>,
    expansion: &Expansion,
    before: LoopId,
    block: BlockId,
    model: ValueId,
) -> ValueId {
    let origin = Origin::derived(model, "bound");
    let value = expander.expand_in(expansion, before, block, &origin);
    if !expansion.may_hold_undef {
        return value;
    }
    let block =
        expander.outer_preheader(before, expansion.steps[expansion.result].1).unwrap_or(block);
    let frozen = Instruction::new(Op::Freeze, expander.editor.ty(value).clone(), &[value]);
    expander.emit(block, frozen, &origin)
}

/// Declares a scope for each of so many objects, and gives what the accesses to each are to say:
/// that they touch no other. `licm` can then keep in a register what a loop sums in memory.
pub(crate) fn declare_apart(builder: &mut Builder<'_>, objects: usize) -> Vec<Arc<Scopes>> {
    let domain = builder.editor.fresh_scope_number();
    let all: Vec<Scope> = (0..objects)
        .map(|_| Scope { domain, number: builder.editor.fresh_scope_number() })
        .collect();
    let mut scopes = Vec::new();
    for &scope in &all {
        let declared = Arc::new(Scopes { inside: vec![scope], apart: Vec::new() });
        builder.insert(
            Instruction::new(Op::Intrinsic(Intrinsic::ScopeDeclaration), Type::Void, &[])
                .with_detail(|detail| detail.metadata.scopes = Some(declared)),
        );
        let apart = all.iter().copied().filter(|&other| other != scope).collect();
        scopes.push(Arc::new(Scopes { inside: vec![scope], apart }));
    }
    scopes
}
