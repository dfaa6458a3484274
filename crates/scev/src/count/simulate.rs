//! Runs a condition that depends on constants alone, to see when it first ends the loop.

use chrec_ir::{Flags, Int, Scalar, Type, ValueId, fold};
use smallvec::SmallVec;

use super::conditions::ExitSolver;

/// How many values the condition may depend on, and how many instructions are run in all.
const MAX_VALUES: usize = 48;
const MAX_STEPS: usize = 1 << 13;

/// The backward slice of a condition: the values that it needs, each with a register.
#[derive(Default)]
struct Slice {
    values: Vec<ValueId>,
    registers: Vec<Scalar>,
    /// The register of each instruction, and those of its operands, which come before it.
    instructions: Vec<(usize, SmallVec<[usize; 3]>)>,
    /// The register of each header phi, and what it takes from the latch.
    phis: Vec<(usize, ValueId)>,
}

impl ExitSolver<'_> {
    /// The first iteration on which `condition` is not `stay`.
    pub(super) fn simulate(&self, condition: ValueId, stay: bool) -> Option<u32> {
        let mut slice = Slice::default();
        let result = self.add_to_slice(condition, &mut slice, MAX_VALUES)?;
        let needed_by_test = slice.instructions.len();
        let mut moves = Vec::new();
        while let Some(&(register, next)) = slice.phis.get(moves.len()) {
            moves.push((register, self.add_to_slice(next, &mut slice, MAX_VALUES)?));
        }
        let Slice { values, mut registers, instructions, .. } = slice;
        let run = |instructions: &[(usize, SmallVec<[usize; 3]>)], registers: &mut [Scalar]| {
            for (register, operands) in instructions {
                let data = self.analysis.body().get(values[*register]);
                let operands: SmallVec<[Scalar; 3]> =
                    operands.iter().map(|&operand| registers[operand]).collect();
                registers[*register] = fold(data.op, data.flags, data.ty, &operands)?.ok()?;
            }
            Some(())
        };
        // What only the next iteration needs may be poison on the last one, so it runs after the
        // test.
        let (before_test, after_test) = instructions.split_at(needed_by_test);
        let iterations = if moves.is_empty() { 1 } else { MAX_STEPS / values.len() };
        for iteration in 0..iterations {
            run(before_test, &mut registers)?;
            if registers[result].as_int()?.is_one() != stay {
                return Some(iteration as u32);
            }
            run(after_test, &mut registers)?;
            // All phis read before any is written.
            let next: SmallVec<[Scalar; 4]> =
                moves.iter().map(|&(_, from)| registers[from]).collect();
            for (&(to, _), value) in moves.iter().zip(next) {
                registers[to] = value;
            }
        }
        None
    }

    /// The register of `value`.
    fn add_to_slice(&self, value: ValueId, slice: &mut Slice, depth: usize) -> Option<usize> {
        if let Some(register) = slice.values.iter().position(|&known| known == value) {
            return Some(register);
        }
        if depth == 0 || slice.values.len() >= MAX_VALUES {
            return None;
        }
        let analysis = self.analysis;
        let data = analysis.body().get(value);
        let mut initial = Scalar::Int(Int::from_bool(false));
        if analysis.flow.loop_of(value) != Some(self.id) {
            initial = self.constant_on_entry(value)?;
        } else if data.is_phi() && data.block == Some(analysis.flow.loops[self.id].header) {
            let (start, next) = analysis.start_and_next(value, self.id)?;
            initial = self.constant_on_entry(start)?;
            slice.phis.push((slice.values.len(), next));
        } else {
            // With a fast-math flag, the code that runs need not round as folding does.
            if !data.is_pure() || data.op.is_call() || data.flags.intersects(Flags::FAST) {
                return None;
            }
            let mut operands = SmallVec::new();
            for &operand in data.operands {
                operands.push(self.add_to_slice(operand, slice, depth - 1)?);
            }
            slice.instructions.push((slice.values.len(), operands));
        }
        slice.values.push(value);
        slice.registers.push(initial);
        Some(slice.values.len() - 1)
    }

    fn constant_on_entry(&self, value: ValueId) -> Option<Scalar> {
        let analysis = self.analysis;
        let header = analysis.flow.loops[self.id].header;
        match analysis.body().ty(value) {
            Type::Int(..=Int::MAX_WIDTH) if analysis.is_in_scope(value, header) => {
                analysis.as_constant(analysis.evolution(value).expr).map(Scalar::Int)
            }
            _ => analysis.body().get(value).as_scalar(),
        }
    }
}
