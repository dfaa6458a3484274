//! A nest pass: a loop that knows how often it runs counts down to zero.
//!
//! ```text
//! preheader:  start = freeze(the number of back edges)
//! header:     left = phi(start, left - 1)
//! latch:      go round again if left != 0
//! ```

use chrec::ir::{Origin, Position, Predicate};
use chrec::pass::{
    Code, Declined, ExitBranch, Expander, Expansion, LoopId, PassContext, Request, SimpleLoop,
    Transform, Unit,
};

/// Gives each small loop with a known count a test against zero.
#[derive(PartialEq, Eq, Hash)]
pub struct CountDown {
    /// In a loop of more instructions the test makes no difference.
    pub max_size: usize,
}

impl Transform for CountDown {
    fn name(&self) -> &'static str {
        "count-down"
    }

    fn unit(&self) -> Unit {
        Unit::Nest
    }

    fn run(&self, context: &mut PassContext<'_>) {
        let flow = context.flow();
        let mut expander = context.expander();
        for id in flow.loops.ids() {
            let shape = SimpleLoop::of(flow, id);
            match self.plan(context, shape) {
                Ok((test, count)) => {
                    rewrite(&mut expander, shape, test, count);
                    context.changed(id, "it now counts down");
                }
                Err(reason) => context.declined(id, reason),
            }
        }
        // This also removes the old test, and the old counter if nothing else uses it.
        context.commit_tidy(expander.editor);
    }
}

impl CountDown {
    /// Makes every check, so that the rewrite cannot fail.
    fn plan<'db>(
        &self,
        context: &PassContext<'db>,
        shape: SimpleLoop,
    ) -> Result<(ExitBranch, &'db Expansion), Declined> {
        let (flow, id) = (context.flow(), shape.id);
        let size = loop_size(context.db(), context.code(), id);
        if size > self.max_size {
            return Err(format!("it has {size} instructions").into());
        }
        let test = shape.exit_branch(flow, shape.latch).ok_or("its latch has no exit test")?;
        if flow.loops[id].exits.len() > 1 {
            return Err("it has another exit".into());
        }
        let analysis = context.scalar_evolution().within(id);
        let count = analysis.trip_count(id).exact.map_err(Declined::uncounted)?;
        // Where the old test is poison, the loop's behaviour is undefined already.
        let mut request = Request::new(count, id);
        request.conditions.push(test.condition);
        match analysis.expansion(request) {
            Ok(count) if !count.divides => Ok((test, count)),
            _ => Err("its count is too costly to compute".into()),
        }
    }
}

/// A query of our own, on top of one of chrec's.
#[salsa::tracked(returns(copy))]
fn loop_size<'db>(db: &'db dyn salsa::Database, code: Code<'db>, id: LoopId) -> usize {
    chrec::database::analysis::flow(db, code).instructions_of(id).count()
}

fn rewrite(expander: &mut Expander<'_>, shape: SimpleLoop, test: ExitBranch, count: &Expansion) {
    // New values take their names and their debug location from the old test.
    let count = expander.expand(count, shape.id, &Origin::derived(test.condition, "count"));
    let editor = &mut expander.editor;
    let ty = editor.ty(count).clone();

    // The count is read on every iteration, so all those reads must agree on any undef bits.
    let builder = editor.at(editor.before_terminator(shape.preheader));
    let start = builder.with_origin(Origin::derived(test.condition, "start")).freeze(count);

    let builder = editor.at(Position::Start(shape.header));
    let left = builder
        .with_origin(Origin::derived(test.condition, "left"))
        .phi(ty.clone(), [(shape.preheader, start)]);

    let builder = editor.at(editor.before_terminator(shape.latch));
    let mut builder = builder.with_origin(Origin::derived(test.condition, "fewer"));
    let (zero, one) = (builder.number(&ty, 0), builder.number(&ty, 1));
    let fewer = builder.sub(left, one);
    let predicate = if test.stays_if { Predicate::Ne } else { Predicate::Eq };
    let condition = builder.role("test").compare(predicate, left, zero);

    editor.add_incoming(left, shape.latch, fewer);
    editor.set_operand(editor.terminator(shape.latch), 0, condition);
}
