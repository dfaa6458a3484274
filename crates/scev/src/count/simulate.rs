//! Runs a condition that depends on constants alone, to see when it first ends the loop.

use chrec_ir::{CastOp, Flags, FloatKind, FloatOp, Int, Op, Type, Value, ValueId};
use smallvec::SmallVec;

use super::conditions::Solver;

/// How many values the condition may depend on, and how many instructions are run in all.
const MAX_VALUES: usize = 48;
const MAX_STEPS: usize = 1 << 13;

/// The values that the condition needs. Each instruction comes after its operands.
#[derive(Default)]
struct Program {
    values: Vec<ValueId>,
    /// What each is now. A float is held as its bits.
    registers: Vec<Int>,
    /// The register of each instruction, and those of its operands.
    instructions: Vec<(usize, SmallVec<[usize; 3]>)>,
    /// The register of each header phi, and what it takes from the latch.
    phis: Vec<(usize, ValueId)>,
}

impl Solver<'_> {
    pub(super) fn simulate(&self, condition: ValueId, stay: bool) -> Option<u32> {
        let body = self.analysis.body();
        let mut program = Program::default();
        let result = self.compile(condition, &mut program, MAX_VALUES)?;
        let needed = program.instructions.len();
        let mut moves = Vec::new();
        while let Some(&(register, next)) = program.phis.get(moves.len()) {
            moves.push((register, self.compile(next, &mut program, MAX_VALUES)?));
        }
        let Program { values, mut registers, instructions, .. } = program;
        for iteration in 0..if moves.is_empty() { 1 } else { MAX_STEPS / values.len() } {
            for (position, (register, operands)) in instructions.iter().enumerate() {
                if position == needed && registers[result].is_one() != stay {
                    return Some(iteration as u32);
                }
                let operands: SmallVec<[Int; 3]> =
                    operands.iter().map(|&operand| registers[operand]).collect();
                registers[*register] = evaluate(body.get(values[*register]), &operands)?;
            }
            if registers[result].is_one() != stay {
                return Some(iteration as u32);
            }
            let next: SmallVec<[Int; 4]> = moves.iter().map(|&(_, from)| registers[from]).collect();
            moves.iter().zip(next).for_each(|(&(to, _), value)| registers[to] = value);
        }
        None
    }

    fn compile(&self, value: ValueId, program: &mut Program, depth: usize) -> Option<usize> {
        if let Some(register) = program.values.iter().position(|&known| known == value) {
            return Some(register);
        }
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        (depth > 0 && program.values.len() < MAX_VALUES).then_some(())?;
        let mut first = Int::from_bool(false);
        if analysis.flow.loop_of(value) != Some(self.id) {
            first = self.known(value)?;
        } else if data.is_phi() && data.block == Some(analysis.flow.loops[self.id].header) {
            let (start, next) = analysis.start_and_next(value, self.id)?;
            first = self.known(start)?;
            program.phis.push((program.values.len(), next));
        } else {
            (data.is_pure() && !data.op.is_call() && !data.flags.intersects(Flags::FAST))
                .then_some(())?;
            let operands = data
                .operands
                .iter()
                .map(|&operand| self.compile(operand, program, depth - 1))
                .collect::<Option<_>>()?;
            program.instructions.push((program.values.len(), operands));
        }
        program.values.push(value);
        program.registers.push(first);
        Some(program.values.len() - 1)
    }

    fn known(&self, value: ValueId) -> Option<Int> {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        match (data.op, data.ty) {
            (Op::Float, Type::Float(kind @ (FloatKind::Single | FloatKind::Double))) => {
                Some(Int::new(kind.bits(), data.float_bits()?.into()))
                    .filter(|&bits| !is_tiny(float(bits)))
            }
            (_, Type::Int(..=Int::MAX_WIDTH))
                if analysis.is_in_scope(value, analysis.flow.loops[self.id].header) =>
            {
                analysis.as_constant(analysis.evolution(value).expr)
            }
            _ => None,
        }
    }
}

fn float(bits: Int) -> f64 {
    if bits.width() == 32 {
        f32::from_bits(bits.unsigned() as u32).into()
    } else {
        f64::from_bits(bits.unsigned() as u64)
    }
}

/// A function may be set to read the smallest numbers as zero, and to flush them to zero.
fn is_tiny(number: f64) -> bool {
    number != 0.0 && number.abs() < f32::MIN_POSITIVE.into()
}

/// The result, unless it is poison, undefined or not modelled.
fn evaluate(data: Value<'_>, operands: &[Int]) -> Option<Int> {
    // Rounding a sum, product or quotient of two `float`s through `double` gives the same result.
    let rounded = |number: f64| match data.ty {
        _ if is_tiny(number) => None,
        Type::Float(FloatKind::Single) => Some(Int::new(32, (number as f32).to_bits().into())),
        Type::Float(FloatKind::Double) => Some(Int::new(64, number.to_bits().into())),
        _ => None,
    };
    match (data.op, operands) {
        (Op::Binary(op), &[left, right]) => left.binary(op, data.flags, right).ok(),
        (Op::Compare(predicate), &[left, right]) => {
            Some(Int::from_bool(left.compare(predicate, right)))
        }
        (Op::Select, &[condition, one, other]) => {
            Some(if condition.is_one() { one } else { other })
        }
        (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[operand]) => operand
            .cast(op, data.flags, data.ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?)
            .ok(),
        (Op::Cast(CastOp::SignedToFloat), &[operand]) => {
            rounded(i32::try_from(operand.signed()).ok()?.into())
        }
        (Op::Cast(CastOp::FloatExt | CastOp::FloatTrunc), &[operand]) => rounded(float(operand)),
        (Op::FloatBinary(op), &[left, right]) => rounded(match op {
            FloatOp::Add => float(left) + float(right),
            FloatOp::Sub => float(left) - float(right),
            FloatOp::Mul => float(left) * float(right),
            FloatOp::Div => float(left) / float(right),
            FloatOp::Rem => return None,
        }),
        (Op::FloatCompare(predicate), &[left, right]) => {
            let bit = float(left)
                .partial_cmp(&float(right))
                .map_or(3, |order| [2, 0, 1][(order as i8 + 1) as usize]);
            Some(Int::from_bool(predicate as u8 >> bit & 1 == 1))
        }
        _ => None,
    }
}
