//! Which values a plan may use without adding poison.
//!
//! Being equal to an expression is not enough: a value may be poison where the expression is not,
//! through its own flags or through any of its operands.

use chrec_analysis::{Code, LoopId};
use chrec_ir::{BinaryOp, CastOp, Effects, Flags, Op, ValueId};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::Request;
use crate::Analysis;

/// How many values one walk may visit, and how many dominators are searched for branches.
const MAX_VISITED: usize = 96;
const MAX_BLOCKS: usize = 24;
/// How far into a loop its first branch is sought. Every request looks for it anew.
const MAX_BEFORE_BRANCH: usize = 512;

type Values = FxHashSet<ValueId>;

/// The values that cannot be poison in the loop's preheader, since a branch or a division on the
/// way there has used them.
#[salsa::tracked]
fn never_poison<'db>(db: &'db dyn Database, code: Code<'db>, id: LoopId) -> Values {
    let analysis = Analysis::new(db, code);
    let (flow, body) = (analysis.flow, analysis.body());
    let mut roots = Vec::new();
    let above = flow.dominators.ancestors(flow.loops[id].header).skip(1).take(MAX_BLOCKS);
    for block in above.chain([body.entry()]).filter(|&block| {
        flow.loops.innermost(block).is_none_or(|other| flow.loops.encloses(other, id))
    }) {
        for data in body.instructions(block).rev().take(MAX_VISITED).map(|value| body.get(value)) {
            roots.extend(data.poison_trapping_operands());
        }
    }
    let mut values = Values::default();
    roots.into_iter().for_each(|root| add_sources(analysis, root, &mut values, |_, _| &[]));
    // An outer counter is sound if it starts so and its loop branches on every next value.
    let around: Vec<LoopId> =
        flow.loops.ancestors(flow.loops[id].parent).take(MAX_BLOCKS).collect();
    for &outer in around.iter().rev() {
        let mut tested = Values::default();
        for condition in analysis.back_edge_conditions(outer) {
            condition
                .values()
                .for_each(|side| add_sources(analysis, side, &mut tested, |_, _| &[]));
        }
        for phi in body.phis(flow.loops[outer].header) {
            if analysis.start_and_next(phi, outer).is_some_and(|(start, next)| {
                tested.contains(&next)
                    && (values.contains(&start) || body.get(start).is_well_defined())
            }) {
                values.insert(phi);
            }
        }
    }
    values
}

/// Adds `root` and the values whose poison would make it poison.
fn add_sources<'db>(
    analysis: Analysis<'db>,
    root: ValueId,
    values: &mut Values,
    through_phi: impl Fn(ValueId, LoopId) -> &'db [ValueId],
) {
    let (mut pending, limit) =
        (smallvec::SmallVec::<[ValueId; 16]>::from_slice(&[root]), values.len() + MAX_VISITED);
    while let Some(value) = pending.pop() {
        let data = analysis.body().get(value);
        if data.is_well_defined() && data.operands.is_empty()
            || values.len() >= limit
            || !values.insert(value)
        {
            continue;
        }
        pending.extend_from_slice(match data.op {
            Op::Phi if data.operands.iter().all(|&other| other == data.operands[0]) => {
                &data.operands[..1]
            }
            Op::Phi => data
                .block
                .and_then(|block| analysis.flow.loops.with_header(block))
                .map_or(&[], |id| through_phi(value, id)),
            _ => data.poison_propagating_operands(),
        });
    }
}

/// What one request allows.
pub(super) struct Allowance<'db> {
    analysis: Analysis<'db>,
    never: &'db Values,
    /// Values that are poison only when the result may be.
    excused: Values,
    /// Values whose poison may enter the step of the loop's own new counter, as it enters the old one's.
    excused_in_steps: Values,
    /// Values that the loop's first branch uses, if that is sure to be reached.
    tested_at_once: Values,
}

impl<'db> Allowance<'db> {
    pub(super) fn new(analysis: Analysis<'db>, request: &Request<'db>) -> Self {
        let (body, id) = (analysis.body(), request.before);
        let entry = |phi: ValueId, around: LoopId, inside: bool| {
            let position = body
                .get(phi)
                .targets
                .iter()
                .position(|&from| analysis.flow.loops.contains(around, from) == inside);
            position
                .filter(|_| body.get(phi).operands.len() == 2)
                .map_or(&[][..], |position| &body.get(phi).operands[position..=position])
        };
        let on_first_iteration =
            |phi, around| if around == id { entry(phi, around, false) } else { &[] };
        let common = |through_phi: &dyn Fn(ValueId, LoopId) -> &'db [ValueId]| {
            let sources = request.replaces.iter().map(|&value| {
                let mut sources = Values::default();
                add_sources(analysis, value, &mut sources, through_phi);
                sources
            });
            sources.reduce(|all, next| &all & &next).unwrap_or_default()
        };
        let mut excused = common(&|phi, around| {
            if analysis.is_chained(phi, around) { entry(phi, around, false) } else { &[] }
        });
        let excused_in_steps = match !analysis.is_invariant(request.expr, id) {
            true => common(&|phi, around| match analysis.is_chained(phi, around) {
                true if around == id => body.get(phi).operands,
                true => entry(phi, around, false),
                false => &[],
            }),
            false => Values::default(),
        };
        let mut tested = Values::default();
        request.conditions.iter().for_each(|&condition| {
            add_sources(analysis, condition, &mut tested, on_first_iteration)
        });
        excused.extend(&tested);
        if !matches!(request.conditions[..], [only] if is_first_branch(analysis, id, only)) {
            tested.clear();
        }
        Allowance {
            analysis,
            never: never_poison(analysis.db, analysis.scope.code, id),
            excused,
            excused_in_steps,
            tested_at_once: tested,
        }
    }

    pub(super) fn is_never_poison(&self, value: ValueId) -> bool {
        self.analysis.body().get(value).is_well_defined()
            || self.never.contains(&value)
            || self.tested_at_once.contains(&value)
    }

    /// Whether the plan may use `value` as it is.
    pub(super) fn allows(&self, value: ValueId, in_step: bool) -> bool {
        self.is_never_poison(value)
            || self.excused.contains(&value)
            || in_step && self.excused_in_steps.contains(&value)
    }

    /// The instructions whose flags must go for `candidate` to be allowed, and whether it is then
    /// never poison. `None` if dropping flags is not enough, or would change what it is.
    pub(super) fn price(&self, candidate: ValueId, in_step: bool) -> Option<(Vec<ValueId>, bool)> {
        let (body, flow) = (self.analysis.body(), self.analysis.flow);
        let (mut drops, mut never_poison) = (Vec::new(), true);
        let mut seen = Vec::new();
        // The flag says whether an extension, a comparison or an index lies above, whose
        // expression may rest on the flags below it.
        let mut pending = vec![(candidate, false)];
        while let Some(entry @ (value, flags_matter)) = pending.pop() {
            if self.allows(value, in_step) {
                never_poison &= self.is_never_poison(value);
                continue;
            }
            if seen.contains(&entry) {
                continue;
            }
            seen.push(entry);
            let data = body.get(value);
            if seen.len() > MAX_VISITED || data.creates_poison_without_flags() {
                return None;
            }
            let keeps_meaning = match data.op {
                Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)
                | Op::Cast(CastOp::Trunc) => true,
                Op::Gep => data.operands[1..].iter().all(|&index| {
                    body.get(index).is_constant()
                        || self.analysis.width_of(body.ty(index)) == self.analysis.width_of(data.ty)
                }),
                Op::Binary(_)
                | Op::Compare(_)
                | Op::Select
                | Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::PointerToInt | CastOp::Bitcast) => {
                    false
                }
                Op::Intrinsic(_) => false,
                // A counter's flags are worth more than a few instructions.
                Op::Phi
                    if data.block.is_some_and(|block| flow.loops.with_header(block).is_some()) =>
                {
                    false
                }
                _ => return None,
            };
            if data.flags.intersects(Flags::POISON_GENERATING) {
                // `disjoint` and `nneg` can decide the expression; `exact` never does.
                let decides = data.flags.contains(Flags::DISJOINT)
                    || data.flags.contains(Flags::NNEG)
                        && self.analysis.node(self.analysis.evolution(value).expr).has_recurrence;
                let rests_on_it = flags_matter
                    && data.flags.intersects(Flags::NUW | Flags::NSW | Flags::NUSW | Flags::NNEG);
                (!decides && !rests_on_it && data.block.is_some()).then_some(())?;
                drops.push(value);
            }
            let is_transparent_to_flags = keeps_meaning
                || matches!(
                    data.op,
                    Op::Binary(BinaryOp::UDiv | BinaryOp::URem | BinaryOp::LShr)
                        | Op::Compare(_)
                        | Op::Select
                        | Op::Intrinsic(_)
                );
            pending.extend(
                data.operands
                    .iter()
                    .map(|&operand| (operand, flags_matter || !is_transparent_to_flags)),
            );
        }
        Some((drops, never_poison))
    }
}

/// Whether entering the loop is sure to lead to a branch on `condition`.
fn is_first_branch(analysis: Analysis<'_>, id: LoopId, condition: ValueId) -> bool {
    let (flow, body) = (analysis.flow, analysis.body());
    if !flow.loops.is_leaf(id) || flow.loops[id].has_irreducible_cycle {
        return false;
    }
    let Some(&(first, _)) = flow.loops[id].exits.first() else { return false };
    let before = flow.loops.blocks(id).iter().take_while(|&&block| block != first).chain([&first]);
    body.get(body.terminator(first)).operands.first() == Some(&condition)
        && flow.loops[id].latches.iter().all(|&latch| flow.dominators.dominates(first, latch))
        && (0..).zip(before.flat_map(|&block| body.instructions(block))).all(|(position, value)| {
            position < MAX_BEFORE_BRANCH && !body.get(value).effects().intersects(Effects::MAY_STOP)
        })
}
