//! A first look at what each value depends on, so that passes ask only about those that may be
//! recurrences.

use chrec_analysis::{Code, flow};
use chrec_ir::{Op, Table, ValueId};
use salsa::Database;

use super::is_transparent;
use crate::Analysis;

/// What makes a value change from one iteration of its innermost loop to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variation {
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
    for &block in flow.loops.outermost().flat_map(|id| flow.loops.blocks(id)) {
        let Some(id) = flow.loops.innermost(block) else { continue };
        for value in flow.body.instructions(block) {
            let data = &flow.body[value];
            let of_operand = |&operand: &ValueId| match flow.loop_of(operand) {
                Some(inner) if inner == id => table[operand],
                Some(inner) if flow.loops.encloses(id, inner) => Variation::Data,
                _ => Variation::None,
            };
            let least = if data.is_phi() { Variation::Phis } else { Variation::None };
            if data.is_phi() && block == flow.loops[id].header {
                table[value] = Variation::Phis;
            } else if is_transparent(data) || matches!(data.op, Op::Compare(_)) {
                table[value] = data.operands.iter().map(of_operand).fold(least, Variation::max);
            }
        }
    }
    table
}

impl<'db> Analysis<'db> {
    /// How each value varies in its own innermost loop.
    pub fn variations(self) -> &'db Table<ValueId, Variation> {
        variations(self.db, self.scope.code)
    }
}
