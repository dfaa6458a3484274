//! `assert-scev`: makes a nest check, as it runs, all that scalar evolution claims about it.
//!
//! Each block ends by working out which kind of claim, if any, is false there, and then branches
//! to one block that prints that and aborts.

mod counts;
mod poison;
pub(super) mod report;
mod shadow;
mod values;

use chrec_analysis::LoopId;
use chrec_ir::{BlockId, Builder, CastOp, Editor, Int, Origin, Position, Predicate, Type, ValueId};
use chrec_scev::{Analysis, Expansion, Expr, Range, Request, Step};

use crate::PassContext;
use crate::utilities::{Expander, SimpleLoop};
use report::Claim;
use shadow::Shadow;

super::pass!(AssertScev, "assert-scev", Nest, run);

/// The word for the kind of claim follows.
const MESSAGE: &[u8; 40] = b"assert-scev: a false claim was made on a";

fn run(context: &mut PassContext<'_>) {
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let Some(outermost) = flow.loops.outermost().next() else { return };
    let mut expander = context.expander();
    let shadow = Shadow::add(analysis, &mut expander.editor);
    let (prelude, preheader) = (flow.body.entry(), SimpleLoop::of(flow, outermost).preheader);
    let mut checker =
        Checker { analysis, expander, shadow, block: preheader, id: outermost, verdict: None };
    let mut verdicts = Vec::new();
    for &block in flow.dominators.reverse_postorder() {
        if block == preheader {
            // The prelude is checked here, where its guards hold.
            (checker.block, checker.id) = (block, outermost);
            checker.check_values(prelude);
        } else if let Some(id) = flow.loops.innermost(block) {
            (checker.block, checker.id) = (block, id);
            checker.check_values(block);
            checker.check_counts();
        }
        if let Some(verdict) = checker.verdict.take() {
            verdicts.push((block, verdict));
        }
    }
    for id in flow.loops.ids() {
        context.changed(id, "its claims are checked as it runs");
    }
    let mut editor = checker.expander.editor;
    report::add_branches(&mut editor, MESSAGE, &verdicts);
    checker.shadow.redirect_uses(&mut editor);
    context.commit_tidy(editor);
}

struct Checker<'db> {
    analysis: Analysis<'db>,
    expander: Expander<'db>,
    shadow: Shadow,
    /// The block at whose end the checks go.
    block: BlockId,
    /// The loop whose claims they are about.
    id: LoopId,
    /// The word for a claim in this block that is false, or zero if all hold.
    verdict: Option<ValueId>,
}

/// Two `i1`s: a claim is false if the first is true and the second is not.
#[derive(Clone, Copy)]
struct Test {
    applies: ValueId,
    holds: ValueId,
}

impl<'db> Checker<'db> {
    fn builder(&mut self) -> Builder<'_> {
        let position = self.expander.editor.before_terminator(self.block);
        checks_at(&mut self.expander.editor, position)
    }

    fn claim(&mut self, kind: Claim, Test { applies, holds }: Test) {
        let editor = &mut self.expander.editor;
        let word = kind.word(editor);
        let earlier = self.verdict.unwrap_or_else(|| editor.zero(Type::Int(64)));
        let mut builder = self.builder();
        let checked = builder.select(holds, earlier, word);
        self.verdict = Some(builder.select(applies, checked, earlier));
    }

    /// Computes `expr` from its unknowns alone, so that no claim is used to check another.
    fn plan(&self, expr: Expr<'db>) -> Option<&'db Expansion> {
        let request = Request { is_literal: true, ..Request::new(expr, self.id) };
        self.analysis.expansion(request).ok().filter(|plan| self.shadow.can_compute(plan))
    }

    fn evaluate(&mut self, expr: Expr<'db>) -> Option<ValueId> {
        let plan = self.plan(expr)?;
        Some(self.expander.expand_at(plan, self.id, self.block, &Origin::fresh("claim")))
    }

    /// Whether `applies` holds and no unknown of `expr` is poison. One may be although the value or
    /// the count is not: phis that swap have each other's starts, and a loop may end before its step.
    fn where_defined(&mut self, mut applies: ValueId, expr: Expr<'db>) -> Option<ValueId> {
        for (step, _) in self.plan(expr)?.steps.items() {
            if let Step::Existing(unknown) = *step
                && let Some(defined) = self.shadow.defined(unknown)
            {
                applies = self.builder().logical_and(applies, defined);
            }
        }
        Some(applies)
    }

    /// Requires `actual` to be `expr`, if that can be computed.
    fn claim_value(&mut self, applies: ValueId, actual: ValueId, expr: Expr<'db>) {
        if let Some(applies) = self.where_defined(applies, expr)
            && let Some(claimed) = self.evaluate(expr)
        {
            let holds = self.builder().compare(Predicate::Eq, actual, claimed);
            self.claim(Claim::Value, Test { applies, holds });
        }
    }

    /// The `i1` that says whether `value` is defined, if there is one and the value's bits can be
    /// compared.
    fn defined_if_checkable(&self, value: ValueId) -> Option<ValueId> {
        let is_comparable = self.analysis.is_comparable(self.analysis.body().ty(value));
        self.shadow.defined(value).filter(|_| is_comparable)
    }
}

/// A builder for the instructions that check.
pub(super) fn checks_at(editor: &mut Editor, position: Position) -> Builder<'_> {
    editor.at(position).with_origin(Origin::fresh("check"))
}

/// An integer itself, or a pointer's address.
pub(super) fn as_integer(builder: &mut Builder<'_>, value: ValueId, width: u32) -> Option<ValueId> {
    let Type::Pointer(space) = builder.type_of(value) else { return Some(value) };
    if !builder.editor.target().pointer(space).integral {
        return None;
    }
    Some(builder.cast(CastOp::PointerToInt, value, Type::Int(width)))
}

/// `None` if every value is.
fn is_in_range(builder: &mut Builder<'_>, value: ValueId, range: Range) -> Option<ValueId> {
    let (width, mut tests) = (range.width(), Vec::new());
    for (low, high) in [range.unsigned, range.signed] {
        if !(high - low).is_all_ones() {
            let (start, span) = (builder.int(low), builder.int(high - low));
            let above = builder.sub(value, start);
            tests.push(builder.compare(Predicate::Ule, above, span));
        }
    }
    if range.zeros > 0 {
        let mask = builder.int(Int::all_ones(range.zeros.min(width)).resize(width, false));
        let (low_bits, zero) = (builder.and(value, mask), builder.int(Int::zero(width)));
        tests.push(builder.compare(Predicate::Eq, low_bits, zero));
    }
    tests.into_iter().reduce(|all, test| builder.logical_and(all, test))
}
