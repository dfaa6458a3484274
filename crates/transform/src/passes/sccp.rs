//! `sccp`: finds the values that are constant although they go round a loop.
//!
//! Folding alone must assume the worst of what a back edge brings. This assumes the best, that no
//! edge is taken and no value differs until that is shown, and corrects itself until all agrees
//! (Wegman and Zadeck). So it sees that `%found` is false for ever:
//!
//! ```llvm
//! loop:
//!   %found = phi i1 [ false, %entry ], [ %found, %skip ], [ true, %if.found ]
//!   br i1 %found, label %if.found, label %skip
//! ```

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Body, Op, Scalar, Table, ValueId};
use smallvec::SmallVec;

use crate::PassContext;
use crate::utilities::{merge_blocks, propagate, remove_dead_code, target_for};

super::pass!(Sccp, "sccp", Function, run);

/// Each sweep carries what it has learnt over one more back edge.
const MAX_SWEEPS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lattice {
    /// No way to it has been found.
    Unreached,
    Constant(Scalar),
    Varying,
}

impl Lattice {
    fn join(self, other: Lattice) -> Lattice {
        match (self, other) {
            (Lattice::Unreached, known) | (known, Lattice::Unreached) => known,
            _ if self == other => self,
            _ => Lattice::Varying,
        }
    }
}

/// The edges out of a block that may be taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taken {
    None,
    Only(BlockId),
    All,
}

fn run(context: &mut PassContext<'_>) {
    let flow = context.flow();
    let body = &*flow.body;
    let mut headers = flow.loops.ids().map(|id| flow.loops[id].header);
    if !headers.any(|header| body.phis(header).any(|phi| may_stay_constant(body, phi))) {
        return;
    }
    let Some(values) = solve(flow) else { return };
    let mut editor = context.editor();
    for value in body.all_instructions() {
        if let Lattice::Constant(constant) = values[value] {
            let constant = editor.scalar(constant);
            editor.replace(value, constant);
        }
    }
    if editor.changes() > 0 {
        propagate(&mut editor);
        merge_blocks(&mut editor, |_, _, _| true);
        remove_dead_code(&mut editor);
        context.commit(editor);
    }
}

/// Whether a header's phi starts as a constant and is no plain counter. Most loops have none such.
fn may_stay_constant(body: &Body, phi: ValueId) -> bool {
    let operands = body.get(phi).operands;
    let advances = |&next: &ValueId| {
        matches!(
            body.op(next),
            Op::Binary(chrec_ir::BinaryOp::Add) | Op::Load | Op::Call | Op::FloatBinary(_)
        )
    };
    operands.iter().any(|&start| body.get(start).as_scalar().is_some())
        && !operands.iter().any(advances)
}

fn solve(flow: &Flow) -> Option<Table<ValueId, Lattice>> {
    let body = &*flow.body;
    let start = |(_, data): (ValueId, chrec_ir::Value<'_>)| match data.as_scalar() {
        Some(constant) => Lattice::Constant(constant),
        None if data.block.is_some() => Lattice::Unreached,
        None => Lattice::Varying,
    };
    let mut solver = Solver {
        body,
        values: body.values().map(start).collect(),
        taken: Table::filled(body.block_count(), Taken::None),
    };
    for _ in 0..MAX_SWEEPS {
        let mut is_stable = true;
        for &block in flow.dominators.reverse_postorder() {
            if block == body.entry()
                || flow.cfg.predecessors(block).iter().any(|&from| solver.is_taken(from, block))
            {
                is_stable &= solver.visit(block);
            }
        }
        if is_stable {
            return Some(solver.values);
        }
    }
    None
}

struct Solver<'a> {
    body: &'a Body,
    values: Table<ValueId, Lattice>,
    taken: Table<BlockId, Taken>,
}

impl Solver<'_> {
    fn is_taken(&self, from: BlockId, to: BlockId) -> bool {
        self.taken[from] == Taken::All || self.taken[from] == Taken::Only(to)
    }

    /// Says whether all that was assumed of the block has held.
    fn visit(&mut self, block: BlockId) -> bool {
        let mut is_stable = true;
        for value in self.body.instructions(block) {
            let old = self.values[value];
            if old != Lattice::Varying {
                self.values[value] = old.join(self.evaluate(value, block));
                is_stable &= self.values[value] == old;
            }
        }
        let end = self.body.terminator(block);
        let tested = matches!(self.body.op(end), Op::Branch | Op::Switch)
            .then(|| self.values[self.body.operand(end, 0)]);
        let taken = match tested {
            Some(Lattice::Constant(Scalar::Int(tested))) => {
                Taken::Only(target_for(self.body, end, tested))
            }
            _ => Taken::All,
        };
        std::mem::replace(&mut self.taken[block], taken) == taken && is_stable
    }

    fn evaluate(&self, value: ValueId, block: BlockId) -> Lattice {
        let data = self.body.get(value);
        let operand = |position: usize| self.values[data.operands[position]];
        match data.op {
            Op::Phi => {
                let live = data.incoming().filter(|&(from, _)| self.is_taken(from, block));
                live.fold(Lattice::Unreached, |all, (_, incoming)| all.join(self.values[incoming]))
            }
            Op::Select => match operand(0) {
                Lattice::Constant(Scalar::Int(condition)) => {
                    operand(if condition.is_one() { 1 } else { 2 })
                }
                _ => operand(1).join(operand(2)),
            },
            _ if data.is_pure() => {
                let constant = |&operand: &ValueId| {
                    if let Lattice::Constant(constant) = self.values[operand] {
                        Some(constant)
                    } else {
                        None
                    }
                };
                let constants: Option<SmallVec<[Scalar; 3]>> =
                    data.operands.iter().map(constant).collect();
                let result = constants.and_then(|constants| {
                    chrec_ir::fold(data.op, data.flags, data.ty, &constants)?.ok()
                });
                result.or_else(|| self.absorbed(value)).map_or(Lattice::Varying, Lattice::Constant)
            }
            _ => Lattice::Varying,
        }
    }

    /// The result of `x & 0` or `x | -1`, whatever `x` is.
    fn absorbed(&self, value: ValueId) -> Option<Scalar> {
        use chrec_ir::BinaryOp::{And, Mul, Or};
        let data = self.body.get(value);
        data.operands.iter().find_map(|&operand| match (data.op, self.values[operand]) {
            (Op::Binary(And | Mul), Lattice::Constant(Scalar::Int(known))) if known.is_zero() => {
                Some(Scalar::Int(known))
            }
            (Op::Binary(Or), Lattice::Constant(Scalar::Int(known))) if known.is_all_ones() => {
                Some(Scalar::Int(known))
            }
            _ => None,
        })
    }
}
