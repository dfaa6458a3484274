//! Decides whether and how a loop is unrolled.

use chrec_ir::{Effects, FunctionFlags, UnrollHint, UnrollStage};
use chrec_scev::{Analysis, Request};

use super::{LoopUnroll, marked};
use crate::Declined;
use crate::utilities::{LoopContents, MainLoop, SimpleLoop};

/// The most code that a hint may ask for.
const MAX_HINTED_SIZE: u32 = 1 << 14;
/// A comparison, a branch and an increment are what each copy saves.
const OVERHEAD: u32 = 3;
/// How many exits a loop may have to be unrolled without a hint.
const MAX_EXITS: usize = 2;

pub(super) enum UnrollPlan<'db> {
    /// This many copies, and no loop.
    Full(u32),
    /// This many copies inside the loop.
    Partial(u32),
    Runtime(MainLoop<'db>),
}

pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    options: &LoopUnroll,
) -> Result<UnrollPlan<'db>, Declined> {
    let (flow, id) = (analysis.flow, shape.id);
    let hints = flow.hints(id);
    let hint = match (hints.unroll, options.forced_unroll_count) {
        (UnrollHint::Unspecified, Some(count)) if flow.loops.is_leaf(id) => {
            UnrollHint::Count(count)
        }
        (hint, _) => hint,
    };
    let is_forced = hint != UnrollHint::Unspecified;
    match hint {
        UnrollHint::Disable | UnrollHint::Count(..2) => {
            return Err("a hint turns unrolling off".into());
        }
        UnrollHint::Unspecified if hints.only_forced => {
            return Err("a hint allows only forced transforms".into());
        }
        UnrollHint::Unspecified if !flow.loops.is_leaf(id) => {
            return Err("it holds other loops".into());
        }
        _ => {}
    }
    let contents = LoopContents::of(flow, id);
    contents.check_copyable()?;
    let is_small = flow.body.has_attribute(FunctionFlags::SMALL) && !is_forced;
    let counts = analysis.trip_count(id);
    let size_of =
        |copies: u32| contents.size.saturating_sub(OVERHEAD).max(1).saturating_mul(copies);

    let trips = counts.max.and_then(|max| u32::try_from(max).ok()?.checked_add(1));
    let is_constant = counts.exits.iter().any(|exit| {
        exit.exact.is_ok_and(|count| {
            analysis.as_constant(count).is_some_and(|count| Some(count.unsigned()) == counts.max)
        })
    });
    let fits_whole = |trips: u32| match hint {
        UnrollHint::Count(count) => trips <= count && size_of(trips) <= MAX_HINTED_SIZE,
        UnrollHint::Full | UnrollHint::Enable => {
            (is_constant || trips <= 8) && size_of(trips) <= MAX_HINTED_SIZE
        }
        _ if is_small => is_constant && size_of(trips) <= contents.size,
        _ => {
            (is_constant || trips <= 2) && size_of(trips) <= options.full_unroll_budget
                || trips == 1
        }
    };
    if let Some(trips) = trips.filter(|&trips| fits_whole(trips)) {
        return Ok(UnrollPlan::Full(trips));
    }

    let mut factor = match hint {
        UnrollHint::Full => {
            return Err(
                "the hint asks for complete unrolling, but the count is not a small constant"
                    .into(),
            );
        }
        UnrollHint::Count(count) if size_of(count) > MAX_HINTED_SIZE => {
            return Err("the count that is asked for would make too much code".into());
        }
        UnrollHint::Count(count) => count,
        UnrollHint::Enable => (MAX_HINTED_SIZE / size_of(1)).min(options.max_unroll_count.max(2)),
        _ if is_small => return Err("the function is optsize".into()),
        _ if options.max_unroll_count < 2 => return Err("the greatest unroll count is one".into()),
        _ if contents.calls => {
            return Err("it makes a call, which costs more than the loop around it".into());
        }
        _ if flow.loops[id].exits.len() > MAX_EXITS => return Err("it has too many exits".into()),
        // The other exits stay in every copy, so there is less to gain.
        _ if flow.loops[id].exits.len() > 1 => {
            (options.unroll_budget / 2 / size_of(1)).min(options.max_unroll_count)
        }
        // Past four copies only the smallest bodies still gain.
        _ => (options.unroll_budget / size_of(1))
            .min((options.unroll_budget / 2 / size_of(1)).max(4))
            .min(options.max_unroll_count),
    };
    if !matches!(hint, UnrollHint::Count(_)) {
        factor = 1 << factor.min(trips.map_or(u32::MAX, |trips| trips / 2)).max(1).ilog2();
    }
    if factor < 2 {
        let few = trips.is_some_and(|trips| trips < 4);
        return Err(if few {
            "it runs too few times".into()
        } else {
            format!("its size of {} is over the budget", contents.size).into()
        });
    }

    // The latch's test is the one that it pays most to remove.
    let counted = counts
        .exits
        .iter()
        .rev()
        .filter_map(|exit| {
            Some((exit.block, exit.exact.ok()?, shape.exit_branch(flow, exit.block)?.0))
        })
        .next();
    let Some((block, count, condition)) = counted else {
        return if is_forced {
            Ok(UnrollPlan::Partial(factor))
        } else {
            Err(counts
                .exact
                .err()
                .map_or("no branch decides its count".into(), Declined::uncounted))
        };
    };
    let multiple = analysis.trip_multiple(id, count);
    if !is_forced && factor > 4 && multiple % 8 == 4 {
        factor = 4;
    }
    if analysis.as_constant(count).is_some() || multiple.is_multiple_of(factor.into()) {
        return Ok(UnrollPlan::Partial(factor));
    }
    let runtime = || {
        if hints.no_runtime_unroll {
            return Err("a hint turns run-time unrolling off");
        }
        if contents.effects.contains(Effects::CONVERGENT) {
            return Err("a remainder loop would add control flow around a convergent operation");
        }
        let width = analysis.width(count).max(factor.ilog2() + 2);
        let mut request = Request::new(analysis.resize(count, width, false), id);
        request.conditions.push(condition);
        match analysis.expansion(request) {
            Ok(count) if count.divides => {
                Err("its trip count needs a division that the function does not hold")
            }
            Ok(count) if count.cost <= options.expansion_budget || is_forced => {
                // The count is of back edges, and a round that ends at the latch's test need not take its last.
                let spare = factor - u32::from(block == shape.latch);
                let hints = [UnrollStage::Unrolled, UnrollStage::Remainder]
                    .map(|stage| Some(marked(hints, stage)));
                Ok(MainLoop {
                    factor,
                    untested: vec![block],
                    count,
                    width,
                    spare,
                    role: "unrolled",
                    hints,
                })
            }
            _ => Err("its trip count is too costly to compute"),
        }
    };
    match runtime() {
        Ok(runtime) => Ok(UnrollPlan::Runtime(runtime)),
        Err(_) if matches!(hint, UnrollHint::Count(_)) && !hints.no_runtime_unroll => {
            Ok(UnrollPlan::Partial(factor))
        }
        Err(reason) => Err(reason.into()),
    }
}
