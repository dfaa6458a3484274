//! `loop-load-elim`: a load of what the iteration before has stored becomes a phi.
//!
//! ```text
//! for i in 1..n { a[i] = a[i - 1] + b[i] }
//!
//! last = a[0];  for i in 1..n { last += b[i];  a[i] = last }
//! ```

mod chosen;

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{Effects, Op, Origin, Position, ValueId};
use chrec_scev::{Analysis, Expansion};

use self::chosen::ChosenLoad;
use crate::remark::counted;
use crate::utilities::{LoopEffects, SimpleLoop, StridedAccess};
use crate::{Declined, Expander, PassContext};

super::pass!(LoopLoadElim { expansion_budget: u32 }, "loop-load-elim", Nest, run);

/// How many instructions that write memory a loop may have.
const MAX_WRITERS: usize = 16;
const NOTHING_TO_FORWARD: &str = "it loads nothing that the iteration before has stored";

struct Forwarding<'db> {
    load: ValueId,
    store: ValueId,
    /// The address of the first load, which moves to the preheader.
    first_address: &'db Expansion,
}

fn run(context: &mut PassContext<'_>, options: &LoopLoadElim) {
    let flow = context.flow();
    let mut expander = None;
    for id in flow.loops.ids() {
        let shape = SimpleLoop::of(flow, id);
        if let Some(chosen) = chosen_load(flow, shape) {
            chosen.apply(
                &mut expander.get_or_insert_with(|| context.expander()).editor,
                flow,
                shape,
            );
            context.changed(id, "kept the value behind a chosen pointer beside it");
            continue;
        }
        match plan(context, shape, options.expansion_budget) {
            Ok(forwardings) => {
                for forwarding in &forwardings {
                    forwarding.apply(expander.get_or_insert_with(|| context.expander()), shape);
                }
                let loads = counted(forwardings.len(), "load");
                context.changed(id, format_args!("forwarded {loads} from the iteration before"));
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
}

fn chosen_load(flow: &Flow, shape: SimpleLoop) -> Option<ChosenLoad> {
    let (body, id) = (&*flow.body, shape.id);
    let is_chosen = |value: ValueId| body.op(value) == Op::Phi && body.ty(value).is_pointer();
    if !flow.loops.is_leaf(id)
        || flow.loops[id].has_irreducible_cycle
        || !body.instructions(shape.header).any(is_chosen)
    {
        return None;
    }
    let effects = LoopEffects::of(flow, id);
    effects.writers.as_ref().filter(|writers| writers.is_empty())?;
    let mut loads = flow.instructions_of(id).filter(|&value| body.op(value) == Op::Load);
    loads.find_map(|load| ChosenLoad::of(flow, shape, &effects, load))
}

fn plan<'db>(
    context: &PassContext<'db>,
    shape: SimpleLoop,
    budget: u32,
) -> Result<Vec<Forwarding<'db>>, Declined> {
    let (flow, body, id) = (context.flow(), &*context.flow().body, shape.id);
    if !flow.loops.is_leaf(id) || flow.loops[id].has_irreducible_cycle {
        return Err("it holds other loops".into());
    }
    let effects = LoopEffects::of(flow, id);
    let Some(writers) = effects.writers.as_deref().filter(|writers| writers.len() <= MAX_WRITERS)
    else {
        return Err("it has too many writes".into());
    };

    let (mut forwardings, mut reason) = (Vec::new(), NOTHING_TO_FORWARD.into());
    for load in flow.instructions_of(id).filter(|&value| body.op(value) == Op::Load) {
        let Some((read, written)) =
            writers.iter().find_map(|&store| follows(context, flow, shape, load, store))
        else {
            continue;
        };
        let first_address = if !body
            .block_of(load)
            .is_some_and(|block| effects.always_reaches(flow, block, load))
        {
            Err(Declined::about(load, "the first iteration may not get as far as {}"))
        } else if writers.iter().any(|&writer| may_come_between(context, id, read, written, writer))
        {
            Err(Declined::about(load, "another write may change what {} loads"))
        } else {
            read.first_address(context.scalar_evolution().within(id), id, budget)
        };
        match first_address {
            Ok(first_address) => {
                forwardings.push(Forwarding { load, store: written.access, first_address })
            }
            Err(own) => reason = own,
        }
    }
    if forwardings.is_empty() { Err(reason) } else { Ok(forwardings) }
}

/// The two accesses, if each back edge comes after `store`, and `load` then reads that very place.
fn follows<'db>(
    context: &PassContext<'db>,
    flow: &Flow,
    shape: SimpleLoop,
    load: ValueId,
    store: ValueId,
) -> Option<(StridedAccess<'db>, StridedAccess<'db>)> {
    let body = &*flow.body;
    let (stored_at, stored) = body.get(store).access()?;
    let object = |address| Some(context.aliasing().location(address, None)?.object());
    // These spare most pairs a question to scalar evolution.
    let may_follow = stored == body.ty(load)
        && stored_at != body.operand(load, 0)
        && flow.is_inside(stored_at, shape.id)
        && flow.is_inside(body.operand(load, 0), shape.id)
        && flow.dominators.dominates(body.block_of(store)?, shape.latch)
        && object(stored_at)? == object(body.operand(load, 0))?;
    if !may_follow {
        return None;
    }
    let analysis = context.scalar_evolution().within(shape.id);
    let (read, written) = (
        StridedAccess::of(analysis, shape.id, load)?,
        StridedAccess::of(analysis, shape.id, store)?,
    );
    let is_one_behind = (read.base, read.step) == (written.base, written.step)
        && analysis.add(read.start, read.step) == written.start;
    is_one_behind.then_some((read, written))
}

/// Whether `writer` may change the loaded bytes after the store, or on the first iteration before
/// the load. It may be that store itself, of the load's own iteration.
fn may_come_between<'db>(
    context: &PassContext<'db>,
    id: LoopId,
    read: StridedAccess<'db>,
    written: StridedAccess<'db>,
    writer: ValueId,
) -> bool {
    let (flow, aliasing) = (context.flow(), context.aliasing());
    let whole = aliasing.in_all_iterations(flow.body.get(read.access), id);
    if !aliasing.may_touch(flow.body.get(writer), Effects::WRITES, &whole) {
        return false;
    }
    let analysis = context.scalar_evolution().within(id);
    let other = StridedAccess::of(analysis, id, writer);
    let misses = |accessed| other.is_some_and(|other| are_apart(analysis, other, accessed));
    let may_follow_store =
        writer != written.access && !precedes(flow, writer, written.access) && !misses(written);
    let may_precede_load = !precedes(flow, read.access, writer) && !misses(read);
    may_follow_store || may_precede_load
}

/// Whether an iteration that runs `later` has run `earlier` by then.
fn precedes(flow: &Flow, earlier: ValueId, later: ValueId) -> bool {
    flow.is_available(earlier, later)
}

/// Whether two accesses of one iteration never share a byte.
fn are_apart<'db>(
    analysis: Analysis<'db>,
    one: StridedAccess<'db>,
    other: StridedAccess<'db>,
) -> bool {
    one.distance_from(analysis, other)
        .is_some_and(|distance| distance >= other.size.into() || distance <= -i128::from(one.size))
}

impl Forwarding<'_> {
    fn apply(&self, expander: &mut Expander<'_>, shape: SimpleLoop) {
        let (body, load) = (&*expander.flow.body, self.load);
        let address = expander.expand(
            self.first_address,
            shape.id,
            &Origin::derived(body.operand(load, 0), "first"),
        );
        let (editor, ty) = (&mut expander.editor, body.ty(load));
        let end = editor.before_terminator(shape.preheader);
        let first = editor.at(end).with_origin(Origin::derived(load, "first")).load(
            ty.clone(),
            address,
            body.get(load).align,
        );
        let incoming = [(shape.preheader, first), (shape.latch, body.operand(self.store, 0))];
        let phi = editor
            .at(Position::Start(shape.header))
            .with_origin(Origin::derived(load, "forwarded"))
            .phi(ty.clone(), incoming);
        editor.replace(load, phi);
    }
}
