//! A first look at what each value depends on, so that passes ask only about those that may be
//! recurrences.

use chrec_analysis::{Code, Flow, LoopId, flow};
use chrec_ir::{BinaryOp, Flags, Intrinsic, Op, Table, Type, Value, ValueId};
use salsa::Database;

use super::is_transparent;
use crate::Analysis;

/// The answer only filters questions, so it need not be followed to its fixed point.
const MAX_ROUNDS: usize = 3;

/// What makes a value change from one iteration of its innermost loop to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variation {
    /// Nothing: it is the same on every iteration, or in no loop.
    None,
    /// Only the loop's header phis.
    Phis,
    /// Memory, a call or an inner loop as well.
    Data,
}

#[salsa::tracked]
fn variations<'db>(db: &'db dyn Database, code: Code<'db>) -> Table<ValueId, Variation> {
    let flow = flow(db, code);
    let mut table = Table::filled(flow.body.value_count(), Variation::Data);
    for (value, data) in flow.body.values() {
        if data.block.is_none_or(|block| flow.loops.innermost(block).is_none()) {
            table[value] = Variation::None;
        }
    }
    // A phi is taken to follow other phis until the value that it takes is seen not to.
    let mut demoted = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let before = demoted.len();
        for &block in flow.loops.outermost().flat_map(|id| flow.loops.blocks(id)) {
            let Some(id) = flow.loops.innermost(block) else { continue };
            for value in flow.body.instructions(block) {
                table[value] = if block != flow.loops[id].header || flow.body.op(value) != Op::Phi {
                    of_instruction(flow, &table, id, value)
                } else if demoted[..before].binary_search(&value).is_ok() {
                    Variation::Data
                } else {
                    Variation::Phis
                };
            }
        }
        for id in flow.loops.ids() {
            let is_fed_data = |&phi: &ValueId| {
                table[phi] == Variation::Phis
                    && of_instruction(flow, &table, id, phi) == Variation::Data
            };
            demoted.extend(flow.body.phis(flow.loops[id].header).filter(is_fed_data));
        }
        if demoted.len() == before {
            break;
        }
        demoted.sort_unstable();
    }
    table
}

fn of_instruction(
    flow: &Flow,
    table: &Table<ValueId, Variation>,
    id: LoopId,
    value: ValueId,
) -> Variation {
    let data = flow.body.get(value);
    let of_operand = |&operand: &ValueId| match flow.loop_of(operand) {
        Some(inner) if inner == id => table[operand],
        Some(inner) if flow.loops.encloses(id, inner) => Variation::Data,
        _ => Variation::None,
    };
    let joined =
        |operands: &[ValueId]| operands.iter().map(of_operand).max().unwrap_or(Variation::None);
    // Data that only chooses among counters still leaves them bounded.
    let as_choice = |condition: &[ValueId]| joined(condition).min(Variation::Phis);
    match data.op {
        Op::Phi => joined(data.operands).max(Variation::Phis),
        Op::Select => joined(&data.operands[1..]).max(as_choice(&data.operands[..1])),
        Op::Cast(_) if *flow.body.ty(data.operands[0]) == Type::BOOL => as_choice(data.operands),
        // So does data that only lowers a counter, and never below zero.
        _ if only_lowers(data) && of_operand(&data.operands[0]) == Variation::Phis => {
            Variation::Phis
        }
        _ if is_transparent(data) || matches!(data.op, Op::Compare(_)) => joined(data.operands),
        _ => Variation::Data,
    }
}

fn only_lowers(data: Value<'_>) -> bool {
    data.op == Op::Intrinsic(Intrinsic::USubSaturate)
        || data.op == Op::Binary(BinaryOp::Sub) && data.flags.contains(Flags::NUW)
}

#[salsa::tracked]
fn regular_values<'db>(db: &'db dyn Database, code: Code<'db>) -> Table<ValueId, bool> {
    let analysis = Analysis::new(db, code);
    let flow = analysis.flow;
    let variations = analysis.variations();
    let mut table = Table::filled(flow.body.value_count(), false);
    for value in flow.loops.outermost().flat_map(|id| flow.instructions_of(id)) {
        if variations[value] != Variation::Phis {
            continue;
        }
        let (data, id) = (flow.body.get(value), flow.loop_of(value));
        let is_regular = |&operand: &ValueId| {
            table[operand] || variations[operand] == Variation::None || flow.loop_of(operand) != id
        };
        let is_header_phi = data.is_phi() && data.block == id.map(|id| flow.loops[id].header);
        table[value] = if is_header_phi {
            analysis.width_of(data.ty).is_some()
                && analysis.node(analysis.evolution(value).expr).has_recurrence
        } else {
            data.operands.iter().all(is_regular)
        };
    }
    table
}

impl<'db> Analysis<'db> {
    /// Which values change in their innermost loop, and only through phis that have closed forms.
    /// This rests on the full level, so it is for passes and not for the queries here.
    pub fn regular_values(self) -> &'db Table<ValueId, bool> {
        regular_values(self.db, self.scope.code)
    }

    /// How each value varies in its own innermost loop.
    pub fn variations(self) -> &'db Table<ValueId, Variation> {
        variations(self.db, self.scope.code)
    }
}
