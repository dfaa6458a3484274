//! Asks the queries, and puts the names of the text on their answers.
//!
//! Loops are seen through the same nests as the passes see them.

mod dependences;

use std::cell::RefCell;
use std::sync::Arc;

use chrec_analysis::{Code, LoopId, flow, invariance_depth};
use chrec_ir::{
    BlockId, Id, Origin, SourceFunction, Symbols, Table, Type, ValueId, write_constant,
};
use chrec_program::Definition;
use chrec_scev::{Analysis, Expr, Kind, NoWrap, Notation};
use chrec_transform::{History, Nest, loop_form, nests};
use rustc_hash::FxHashMap;
use salsa::Database;

use super::nodes::{Node, NodeId, Nodes};
use super::{BlockReport, Count, Expression, FunctionReport, LoopReport, Unknown, ValueReport};
use crate::plain_name;
pub(super) fn report(definition: &Definition<'_>) -> FunctionReport {
    definition.with_code(|db, code| report_code(db, definition.name(), &definition.source, code))
}

/// The name has its `@`.
fn report_code<'db>(
    db: &'db dyn Database,
    name: &str,
    source: &SourceFunction,
    code: Code<'db>,
) -> FunctionReport {
    let (body, loops) = (&*source.body, &flow(db, code).loops);
    let form = loop_form(db, code);
    let formed = form.map_or(code, |form| form.code);

    let mut values = Table::filled(body.value_count(), None);
    let mut reports = Table::filled(loops.len(), None);
    let nodes = RefCell::default();
    let view = |nest: Option<&Nest<'db>>| {
        let mut history = form.map(|form| form.history.clone()).unwrap_or_default();
        let mut symbols = Arc::clone(&source.symbols);
        if let Some(nest) = nest {
            history.extend(&nest.history);
            symbols = Arc::new(nest.symbols.iter().map(|&id| source.symbols[id].clone()).collect());
        }
        let analysis = Analysis::new(db, nest.map_or(formed, |nest| nest.code));
        View { analysis, source, symbols, history, nodes: &nodes, ids: RefCell::default() }
    };
    let whole = view(None);
    whole.add_values(
        whole
            .analysis
            .body()
            .all_instructions()
            .filter(|&value| whole.analysis.flow.loop_of(value).is_none()),
        &mut values,
    );
    for nest in nests(db, formed) {
        let view = view(Some(nest));
        let flow = view.analysis.flow;
        view.add_values(
            flow.loops.outermost().flat_map(|id| flow.instructions_of(id)),
            &mut values,
        );
        for id in flow.loops.ids() {
            if let Some(original) = view
                .block(flow.loops[id].header)
                .source
                .and_then(|header| loops.with_header(header))
            {
                let mut report = view.report_loop(id, &invariance_depth(db, nest.code, id).depths);
                view.add_dependences(db, nest.code, id, &mut report);
                reports[original] = Some(report);
            }
        }
    }
    let block = |block: BlockId| BlockReport {
        name: plain_name(source.annotations.block_name(block)),
        successors: body.successors(block).iter().map(|next| next.index()).collect(),
        innermost_loop: loops.innermost(block).map(Id::index),
    };
    FunctionReport {
        name: plain_name(&name[1..]),
        blocks: body.blocks().map(block).collect(),
        loops: reports.items_mut().iter_mut().filter_map(Option::take).collect(),
        values: values.items_mut().iter_mut().filter_map(Option::take).collect(),
        nodes: nodes.take(),
    }
}

/// A nest or a function in loop form, with the way back to the function as it was read.
struct View<'a, 'db> {
    analysis: Analysis<'db>,
    source: &'a SourceFunction,
    symbols: Arc<Symbols>,
    history: History,
    /// Those of the whole function, and the one for each expression of this view.
    nodes: &'a RefCell<Nodes>,
    ids: RefCell<FxHashMap<Expr<'db>, NodeId>>,
}

impl<'db> View<'_, 'db> {
    fn value(&self, value: ValueId) -> Origin<ValueId> {
        self.history.value(Origin::kept(value))
    }

    fn block(&self, block: BlockId) -> Origin<BlockId> {
        self.history.block(Origin::kept(block))
    }

    fn block_name(&self, block: BlockId) -> &str {
        self.block(block).source.map_or("", |block| self.source.annotations.block_name(block))
    }

    /// Appends a value as an operand is written, or for a terminator its block.
    fn write_value(&self, value: ValueId, out: &mut String) {
        let (body, origin) = (self.analysis.body(), self.value(value));
        let data = body.get(value);
        match (origin.source, data.block) {
            _ if data.is_constant() => write_constant(body, &self.symbols, value, out),
            (_, Some(block)) if data.op.is_terminator() && *data.ty == Type::Void => {
                out.extend(["%", self.block_name(block)])
            }
            (Some(source), _) => {
                out.extend(["%", self.source.annotations.value_name(source)]);
                // Where several edges enter a loop, a phi's start is a value that the text lacks.
                out.push_str(if matches!(origin.role, "" | "lcssa") { "" } else { ".merged" });
            }
            (None, _) => out.push_str("poison"),
        }
    }

    fn expression(&self, expr: Expr<'db>, base: Option<ValueId>) -> Expression {
        let analysis = self.analysis;
        let (value, block) = (
            &|value, out: &mut String| self.write_value(value, out),
            &|block, out: &mut String| out.extend(["%", self.block_name(block)]),
        );
        let text = Notation { analysis, value, block }.text(expr, base);
        Expression {
            text,
            width: analysis.width(expr),
            constant: analysis.as_constant(expr),
            node: self.node(expr),
        }
    }

    fn node(&self, expr: Expr<'db>) -> NodeId {
        if let Some(&id) = self.ids.borrow().get(&expr) {
            return id;
        }
        let (analysis, width) = (self.analysis, self.analysis.width(expr));
        let nodes = |operands: &[Expr<'db>]| operands.iter().map(|&part| self.node(part)).collect();
        let node = match analysis.kind(expr) {
            Kind::Constant(value) => Node::Constant(*value),
            Kind::Unknown(value) => {
                let mut operand = String::new();
                self.write_value(*value, &mut operand);
                Node::Value { operand, width }
            }
            Kind::Sum(constant, terms) => Node::Sum {
                constant: *constant,
                terms: terms.iter().map(|term| (term.factor, self.node(term.expr))).collect(),
            },
            Kind::Recurrence(id, operands) => Node::Recurrence {
                header: plain_name(self.block_name(analysis.flow.loops[*id].header)),
                operands: nodes(operands),
            },
            Kind::Apply(function, operands) => {
                Node::Apply { function: *function, width, operands: nodes(operands) }
            }
        };
        let id = self.nodes.borrow_mut().push(node);
        self.ids.borrow_mut().insert(expr, id);
        id
    }

    fn add_values(
        &self,
        values: impl Iterator<Item = ValueId>,
        reports: &mut Table<ValueId, Option<ValueReport>>,
    ) {
        let analysis = self.analysis;
        for value in values.filter(|&value| analysis.width_of(analysis.body().ty(value)).is_some())
        {
            let Some((source, block)) = self
                .value(value)
                .as_kept()
                .and_then(|source| Some((source, self.source.body.block_of(source)?)))
            else {
                continue;
            };
            let (evolution, id) = (analysis.evolution(value), analysis.flow.loop_of(value));
            let inside = analysis.within(id);
            let mut no_wrap = evolution.no_wrap;
            if matches!(analysis.kind(evolution.expr), Kind::Recurrence(..)) {
                for signed in [false, true]
                    .into_iter()
                    .filter(|&signed| !evolution.no_wrap.contains(NoWrap::of(signed, false)))
                {
                    no_wrap |= inside
                        .stays_in_range(evolution.expr, signed)
                        .map_or(NoWrap::empty(), |step_signed| NoWrap::of(signed, step_signed));
                }
                let rises = id
                    .and_then(|id| analysis.as_affine(evolution.expr, id))
                    .is_some_and(|(_, step)| inside.range(step).is_non_negative());
                no_wrap.set(
                    NoWrap::UNSIGNED,
                    no_wrap.contains(NoWrap::UNSIGNED)
                        || rises && no_wrap.contains(NoWrap::UNSIGNED_BY_SIGNED),
                );
            }
            reports[source] = Some(ValueReport {
                name: plain_name(self.source.annotations.value_name(source)),
                block: block.index(),
                expression: self.expression(evolution.expr, evolution.base),
                range: analysis.value_range(value),
                no_wrap,
                exit_value: id
                    .and_then(|id| inside.last_value(evolution.expr, id))
                    .map(|last| self.expression(last, evolution.base)),
            });
        }
    }

    fn count(
        &self,
        exact: Result<Expr<'db>, chrec_scev::Unknown>,
        max: Option<u128>,
        symbolic_max: Option<Expr<'db>>,
    ) -> Count {
        let expression = |count: Expr<'db>| {
            let expression = self.expression(count, None);
            Expression {
                text: expression
                    .constant
                    .map_or(expression.text, |count| count.unsigned().to_string()),
                ..expression
            }
        };
        let explain = |unknown: chrec_scev::Unknown| {
            let mut subject = String::new();
            self.write_value(unknown.subject, &mut subject);
            Unknown {
                reason: unknown.reason,
                message: unknown.reason.template().replace("{}", &subject),
            }
        };
        Count {
            exact: exact.map(expression).map_err(explain),
            max,
            symbolic_max: symbolic_max.map(expression),
        }
    }

    fn report_loop(&self, id: LoopId, depths: &[(ValueId, Option<u32>)]) -> LoopReport {
        let (counts, own) = (self.analysis.trip_count(id), &self.analysis.flow.loops[id]);
        let phi = |&(phi, depth): &(ValueId, Option<u32>)| {
            Some((
                plain_name(self.source.annotations.value_name(self.value(phi).as_kept()?)),
                depth,
            ))
        };
        LoopReport {
            header: plain_name(self.block_name(own.header)),
            depth: own.depth,
            count: self.count(counts.exact, counts.max, counts.symbolic_max),
            trip_multiple: counts.exact.map_or(1, |count| self.analysis.trip_multiple(id, count)),
            exits: counts
                .exits
                .iter()
                .map(|exit| {
                    (
                        plain_name(self.block_name(exit.block)),
                        self.count(exit.exact, exit.max, exit.symbolic_max),
                    )
                })
                .collect(),
            invariance_depths: depths.iter().filter_map(phi).collect(),
            reductions: Vec::new(),
            dependences: Vec::new(),
            has_too_many_accesses: false,
        }
    }
}
