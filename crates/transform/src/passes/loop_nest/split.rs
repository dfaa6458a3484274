//! Index-set splitting: cuts an inner loop at the iteration that overwrites what all of them load.
//!
//! ```text
//! for j in 0..n { d[i][j] = min(d[i][j], d[i][k] + d[k][j]) }
//!
//! for part in [0..=k, k + 1..n] { x = d[i][k];  for j in part { d[i][j] = min(d[i][j], x + d[k][j]) } }
//! ```
//!
//! A check for overlap would always fail here. But each part ends with the first iteration that
//! stores to a byte of the load, so within a part the load does not change. Nothing is reordered.

use chrec_analysis::LoopId;
use chrec_dependence::accesses;
use chrec_ir::{
    BinaryOp, BlockId, Editor, Instruction, Intrinsic, Origin, Position, Predicate, ValueId,
};
use chrec_scev::{Analysis, Expr, Request};

use super::outline::{Outline, exit_of, long_count};
use super::strips::COUNT;
use crate::utilities::{
    Expander, LoopCloner, SimpleLoop, StridedAccess, expand_to_test, version_loop,
};

/// A loop with fewer back edges runs as it was.
const MIN_COUNT: i128 = 7;

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct SplitPlan<'db> {
    pub(super) inner: LoopId,
    /// The load, and how many bytes it has.
    load: ValueId,
    load_size: u32,
    /// The store walks up by two to this power.
    shift: u32,
    /// The load's address less the store's first, and the number of back edges.
    gap: Expr<'db>,
    count: Expr<'db>,
}

impl<'db> SplitPlan<'db> {
    /// For a loop with only counters, one store, and before that one fixed load from the same array.
    pub(super) fn of(outline: &Outline<'db>, inner: LoopId, budget: u32) -> Option<Self> {
        let (flow, body, analysis) =
            (outline.flow(), outline.body(), outline.analysis.within(inner));
        let all = accesses(outline.db, outline.code, inner);
        let mut stores = all.iter().filter(|access| access.writes);
        let (Some(store), None) = (stores.next(), stores.next()) else { return None };
        let store = StridedAccess::of(analysis, inner, store.value)?;
        let earlier = all.iter().take_while(|access| !access.writes);
        let mut fixed = earlier
            .filter_map(|access| Some((access.value, access.place?)))
            .filter(|(_, place)| place.base == store.base && !flow.is_inside(place.pointer, inner));
        let (Some((load, place)), None) = (fixed.next(), fixed.next()) else { return None };

        let (gap, count) =
            (analysis.subtract(place.address, store.start), long_count(analysis, inner).ok()?);
        let is_counter = |phi: ValueId| {
            analysis.is_comparable(body.ty(phi))
                && analysis.as_affine(analysis.evolution(phi).expr, inner).is_some()
        };
        let is_affordable = |expr| {
            analysis.expansion(Request::new(expr, inner)).is_ok_and(|plan| plan.cost <= budget)
        };
        let is_worth_it = store.size.is_power_of_two()
            && store.step == analysis.number(64, store.size.into())
            && !analysis.range(gap).is_negative()
            && body.phis(flow.loops[inner].header).all(is_counter)
            && [gap, count].into_iter().all(is_affordable);
        let (load_size, shift) = (place.size, store.size.ilog2());
        is_worth_it.then_some(SplitPlan { inner, load, load_size, shift, gap, count })
    }

    pub(super) fn apply(&self, analysis: Analysis<'db>, expander: &mut Expander<'_>) {
        let (flow, shape) = (expander.flow, SimpleLoop::of(expander.flow, self.inner));
        let model = flow.body.terminator(shape.latch);
        let starts = [self.gap, self.count].map(|expr| {
            let plan =
                analysis.expansion(Request::new(expr, shape.id)).expect("the plan has made sure");
            expand_to_test(expander, plan, shape.id, shape.preheader, model)
        });
        let editor = &mut expander.editor;
        let mut builder = editor.before(editor.terminator(shape.preheader), "enough");
        let least = builder.number(&COUNT, MIN_COUNT);
        let is_enough = builder.compare(Predicate::Uge, starts[1], least);
        version_loop(flow, editor, &mut LoopCloner::new(flow), shape, is_enough, "short");

        let (entry, exit) = (editor.successors(shape.preheader)[0], exit_of(flow, shape.header));
        let part = editor.split_edge(entry, shape.header, Origin::derived(shape.header, "part"));
        let done = editor.split_edge(shape.latch, exit, Origin::derived(shape.header, "part.done"));
        for old in flow.body.phis(shape.header).map(|phi| (phi, flow.body.get(phi))) {
            let incoming = [(entry, shape.start(old.1)), (done, shape.next(old.1))];
            let start = Instruction::phi(old.1.ty.clone(), incoming);
            let start = editor.insert(Position::Start(part), start, Origin::derived(old.0, "part"));
            editor.set_incoming_from(old.0, part, start);
        }
        // A scope that the loop declares says nothing before it.
        editor.set_scopes(self.load, None);
        editor.move_to(self.load, editor.before_terminator(part));
        self.count_parts(editor, shape, [entry, part, done, exit], starts);
    }

    /// Ends the loop after a part, and goes round to the next.
    fn count_parts(
        &self,
        editor: &mut Editor,
        shape: SimpleLoop,
        [entry, part, done, exit]: [BlockId; 4],
        starts: [ValueId; 2],
    ) {
        let model = editor.terminator(shape.latch);
        let origin = editor.derived(model, "part");
        let mut builder = editor.at(Position::Start(part)).with_origin(origin.clone());
        let [gap, left] = starts.map(|start| builder.phi(COUNT, [(entry, start)]));
        let numbers = [0, 1, self.shift.into(), i128::from(self.load_size) - 1];
        let [zero, one, shift, reach] = numbers.map(|number| builder.number(&COUNT, number));

        // A gap just below zero is an overlap on the first iteration. Any other negative one is huge.
        let mut builder = editor.at(editor.before_terminator(part)).with_origin(origin.clone());
        let to_last_byte = builder.add(gap, reach);
        let room = builder.intrinsic(Intrinsic::USubSaturate, COUNT, &[to_last_byte, reach]);
        let harmless = builder.binary(BinaryOp::LShr, room, shift);
        let count = builder.intrinsic(Intrinsic::UMin, COUNT, &[harmless, left]);

        let index = editor
            .at(Position::Start(shape.header))
            .with_origin(origin.clone())
            .phi(COUNT, [(part, zero)]);
        let mut builder = editor.at(Position::Before(model)).with_origin(origin.clone());
        let (next, again) = (builder.add(index, one), builder.compare(Predicate::Ne, index, count));
        editor.add_incoming(index, shape.latch, next);
        let hints = editor.get(model).loop_hints();
        editor.rewrite(model, Instruction::branch(again, shape.header, done));
        editor.set_loop_hints(model, hints);

        let mut builder = editor.at(editor.before_terminator(done)).with_origin(origin);
        let trips = builder.add(count, one);
        let bytes = builder.binary(BinaryOp::Shl, trips, shift);
        let nexts = [builder.sub(gap, bytes), builder.sub(left, trips)];
        let goes_on = builder.compare(Predicate::Ne, count, left);
        editor.add_incoming(gap, done, nexts[0]);
        editor.add_incoming(left, done, nexts[1]);
        editor.rewrite(editor.terminator(done), Instruction::branch(goes_on, part, exit));
    }
}
