//! The state of a run, and the loop that advances it. Calls use no native stack.

mod access;
mod attributes;
mod calls;
mod cycle;
mod entry;
mod external;
mod globals;
mod intrinsics;
mod libc;

use std::io::Write;
use std::rc::Rc;

use chrec_ir::{
    BinaryOp, BlockId, Body, CastOp, Effects, Flags, Id, Int, Intrinsic, Op, Target, Type, ValueId,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::evaluate::{Evaluator, FREEZE_CHOICES, exclude_floats};
use crate::memory::Memory;
use crate::stop::{Result, undefined, unsupported};

use crate::{Event, Failure, Function, IrValue, Program, Scalar, Stop, Value};

pub(crate) struct Machine<'a> {
    program: &'a Program<'a>,
    target: &'a Target,
    memory: Memory,
    /// The address of each global name.
    symbols: FxHashMap<&'a str, Scalar>,
    callees: Vec<Callee<'a>>,
    frames: Vec<Frame<'a>>,
    /// The parameters and instructions of every frame, in order.
    registers: Vec<Value>,
    fuel: u64,
    output: &'a mut dyn Write,
    /// `None` if calling an unknown function is an error.
    events: Option<Vec<Event>>,
    /// The objects that can be seen from outside.
    visible: Vec<(Rc<str>, Scalar)>,
    /// What `freeze` makes of poison.
    frozen: u128,
    /// Whether one has had to choose a value.
    has_chosen: bool,
    /// Whether another choice might have sent the run another way.
    depends_on_choice: bool,
    cycle: cycle::Detector,
}

struct Callee<'a> {
    name: &'a str,
    function: Option<Function<'a>>,
    loaded: Option<Rc<LoadedFunction<'a>>>,
}

/// A function with its constants evaluated, which its first call does.
struct LoadedFunction<'a> {
    name: &'a str,
    body: &'a Body,
    first_constant: usize,
    /// One that cannot be evaluated is an error only when it is used.
    constants: Vec<Result<Value>>,
    /// The allocas that are dead until a `llvm.lifetime.start`.
    initially_dead: Vec<ValueId>,
}

struct Frame<'a> {
    function: Rc<LoadedFunction<'a>>,
    first_register: usize,
    /// The instruction that is running or runs next.
    at: ValueId,
    stack_height: usize,
    /// The arguments beyond the parameters.
    variadic: Option<Scalar>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program<'a>, fuel: u64, output: &'a mut dyn Write) -> Self {
        Machine {
            program,
            target: &program.target,
            memory: Memory::new(program.target.pointer(0).width.min(64)),
            symbols: FxHashMap::default(),
            callees: Vec::new(),
            frames: Vec::new(),
            registers: Vec::new(),
            fuel,
            output,
            events: None,
            visible: Vec::new(),
            frozen: FREEZE_CHOICES[0],
            has_chosen: false,
            depends_on_choice: false,
            cycle: cycle::Detector::default(),
        }
    }

    pub(crate) fn failure(&self, stop: Stop) -> Failure {
        let place = self.frames.last().map(|frame| (frame.function.name.to_owned(), frame.at));
        Failure { stop, place }
    }

    /// Runs until the only frame returns.
    fn run(&mut self) -> Result<Value> {
        loop {
            self.spend(1)?;
            let data = &self.instruction();
            if data.effects().intersects(Effects::OBSERVABLE)
                || matches!(data.op, Op::Alloca | Op::Return)
            {
                self.cycle.reset();
            }
            let result = match data.op {
                Op::Jump | Op::Branch | Op::Switch => {
                    let successor = self.successor(data)?;
                    self.enter(data, successor)?;
                    self.check_for_cycle()?;
                    continue;
                }
                Op::Return => {
                    let result = self.leave(data)?;
                    if self.frames.is_empty() {
                        return Ok(result);
                    }
                    self.finish_call(result)?;
                    continue;
                }
                Op::Call | Op::Invoke | Op::Intrinsic(_) => {
                    if let Some(result) = self.call(data)? {
                        self.finish_call(result)?;
                    }
                    continue;
                }
                Op::Unreachable => return undefined("`unreachable` is reached"),
                Op::Alloca => self.alloca(data)?,
                Op::Load => self.load(data)?,
                Op::Store => self.store(data)?,
                Op::CompareExchange => self.compare_exchange(data)?,
                Op::Atomic(op) => self.read_modify_write(data, op)?,
                Op::VaArg => self.next_variadic(data)?,
                Op::Fence => Value::Void,
                op if op.is_terminator() || op.is_pad() => return unsupported("this instruction"),
                _ => self.compute(data)?,
            };
            self.define(result);
        }
    }

    #[inline]
    fn spend(&mut self, steps: u64) -> Result<()> {
        self.fuel = self.fuel.checked_sub(steps).ok_or(Stop::OutOfFuel)?;
        Ok(())
    }

    #[inline]
    fn frame(&self) -> &Frame<'a> {
        &self.frames[self.frames.len() - 1]
    }

    #[inline]
    fn body(&self) -> &'a Body {
        self.frame().function.body
    }

    #[inline(always)]
    fn instruction(&self) -> IrValue<'a> {
        self.body().get(self.frame().at)
    }

    #[inline]
    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { target: self.target, memory: &self.memory, frozen: self.frozen }
    }

    #[inline]
    fn value(&self, value: ValueId) -> Result<&Value> {
        let Frame { function, first_register, .. } = self.frame();
        match value.index().checked_sub(function.first_constant) {
            None => Ok(&self.registers[first_register + value.index()]),
            Some(constant) => function.constants[constant].as_ref().map_err(Stop::clone),
        }
    }

    #[inline]
    fn operand(&self, data: &IrValue<'_>, position: usize) -> Result<Scalar> {
        self.value(data.operands[position])?.scalar()
    }

    /// Gives the running instruction its result, and moves on to the next.
    #[inline]
    fn define(&mut self, result: Value) {
        let last = self.frames.len() - 1;
        let frame = &mut self.frames[last];
        self.registers[frame.first_register + frame.at.index()] = result;
        frame.at = ValueId::at(frame.at.index() + 1);
    }

    /// Records that the course of the run depends on `scalar`.
    #[inline]
    fn depend_on(&mut self, scalar: Scalar) -> Scalar {
        self.depends_on_choice |= scalar.is_chosen();
        scalar
    }

    /// The bits of a value that must be neither undef nor poison.
    #[inline]
    fn require(&mut self, scalar: Scalar, user: &str) -> Result<Int> {
        match self.depend_on(scalar).defined() {
            Some(bits) => Ok(bits),
            None if scalar.is_poison() => undefined(format!("{user} depends on poison")),
            None => undefined(format!("{user} depends on undef")),
        }
    }

    #[inline]
    fn compute(&mut self, data: &IrValue<'_>) -> Result<Value> {
        let mut operands = SmallVec::<[&Value; 4]>::new();
        for &operand in data.operands {
            operands.push(self.value(operand)?);
        }
        let from = data.operands.first().map_or(&Type::Void, |&first| self.body().ty(first));
        let result = self.evaluator().evaluate(data, from, &operands)?;
        let depends = depends_on_choice(data, &operands);
        drop(operands);
        self.depends_on_choice |= depends;
        if data.op == Op::Freeze {
            self.has_chosen |= result.any(&Scalar::is_chosen);
        }
        Ok(result)
    }

    #[inline]
    fn successor(&mut self, data: &IrValue<'_>) -> Result<BlockId> {
        if data.op == Op::Jump {
            return Ok(data.targets[0]);
        }
        let tested = self.require(self.operand(data, 0)?, "a branch")?;
        if data.op == Op::Branch {
            return Ok(data.targets[usize::from(tested.is_zero())]);
        }
        let body = self.body();
        let case = data.operands[1..].iter().position(|&case| body.as_int(case) == Some(tested));
        Ok(data.targets[case.map_or(0, |case| case + 1)])
    }

    /// Follows an edge of `terminator`. All phis read before any is written.
    #[inline]
    fn enter(&mut self, terminator: &IrValue<'_>, block: BlockId) -> Result<()> {
        let body = self.body();
        let mut incoming = SmallVec::<[Value; 8]>::new();
        for phi in body.phis(block).map(|phi| body.get(phi)) {
            let value = terminator.block.and_then(|from| phi.incoming_from(from));
            let Some(value) = value else { return unsupported("a phi that lacks an edge") };
            incoming.push(exclude_floats(phi.flags, self.value(value)?.clone()));
        }
        let last = self.frames.len() - 1;
        self.frames[last].at = body.instructions(block).start();
        for value in incoming {
            self.define(value);
        }
        Ok(())
    }
}

/// Whether another choice by a `freeze` could make this instruction poison or undefined.
#[inline]
fn depends_on_choice(data: &IrValue<'_>, operands: &[&Value]) -> bool {
    let is_chosen = |value: &&Value| value.any(&Scalar::is_chosen);
    let is_poison = |value: &&Value| value.any(&Scalar::is_poison);
    match data.op {
        _ if !operands.iter().any(is_chosen) => false,
        _ if data.flags.intersects(Flags::POISON_GENERATING) => true,
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => is_chosen(&operands[1]),
        Op::Binary(op) => op.is_division(),
        Op::Select => {
            is_chosen(&operands[0])
                && operands.iter().any(|value| is_poison(value) || value.any(&Scalar::has_undef))
        }
        Op::Cast(CastOp::FloatToSigned | CastOp::FloatToUnsigned) => true,
        Op::ExtractElement | Op::InsertElement => true,
        Op::Intrinsic(Intrinsic::Abs | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros) => true,
        _ => false,
    }
}
