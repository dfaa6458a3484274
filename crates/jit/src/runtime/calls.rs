//! The calls in progress, and the old code that has to wait for them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use cranelift_codegen::ir::TrapCode;

use super::lock;
use super::target::Target;
use crate::host::abi::Class;
use crate::host::{self, Ending, Registers, Signal, Thread};
use crate::translate::{ABORTED, UNREACHABLE};
use crate::{Compiled, Name, Trap, TrapKind};

#[derive(Default)]
pub(super) struct Calls(Mutex<State>);

/// A function's code, for saying what trapped.
pub(super) struct Placed {
    pub(super) name: Name,
    pub(super) address: usize,
    pub(super) size: usize,
    pub(super) compiled: Arc<Compiled>,
}

#[derive(Default)]
struct State {
    /// Goes up whenever code is retired.
    epoch: u64,
    /// Each with the epoch in which it began, oldest first.
    running: Vec<(u64, Arc<Thread>)>,
    /// Each with the last epoch in which a call could enter it, oldest first.
    retired: VecDeque<(u64, Target)>,
    placed: BTreeMap<usize, Placed>,
}

impl Calls {
    pub(super) fn call(
        &self,
        target: usize,
        arguments: impl IntoIterator<Item = (Class, u128)>,
    ) -> Result<Registers, Trap> {
        let thread = Arc::new(Thread::current());
        let mut state = lock(&self.0);
        let epoch = state.epoch;
        state.running.push((epoch, Arc::clone(&thread)));
        drop(state);

        let result = host::call(&thread, target, arguments);

        let mut state = lock(&self.0);
        let result = result.map_err(|ending| match ending {
            Ending::Raised(kind) => kind.into(),
            Ending::Signalled(signal) => state.explain(signal),
        });
        state.running.retain(|(_, other)| !Arc::ptr_eq(other, &thread));
        let unreachable = state.collect();
        // Dropping a host function runs the host's code, which may call again.
        drop((state, unreachable));
        result
    }

    pub(super) fn describe(&self, placed: Vec<Placed>) {
        lock(&self.0).placed.extend(placed.into_iter().map(|placed| (placed.address, placed)));
    }

    /// Frees the targets, to which no stub leads any more, once the calls that run now have ended.
    pub(super) fn retire(&self, targets: Vec<Target>) {
        let mut state = lock(&self.0);
        let epoch = state.epoch;
        state.epoch += 1;
        state.retired.extend(targets.into_iter().map(|target| (epoch, target)));
        let unreachable = state.collect();
        drop((state, unreachable));
    }

    /// Signals `all` calls, or else those that were signalled before. Gives whether there were any.
    pub(super) fn interrupt(&self, all: bool) -> bool {
        let state = lock(&self.0);
        let threads = state.running.iter().filter(|(_, thread)| all || thread.is_interrupted());
        threads.inspect(|(_, thread)| thread.interrupt()).count() > 0
    }

    pub(super) fn code_size(&self) -> usize {
        lock(&self.0).placed.values().map(|placed| placed.size).sum()
    }
}

impl State {
    /// Takes out what no call can be in.
    fn collect(&mut self) -> Vec<Target> {
        let oldest = self.running.first().map_or(u64::MAX, |&(epoch, _)| epoch);
        let mut unreachable = Vec::new();
        while let Some((_, target)) = self.retired.pop_front_if(|(epoch, _)| *epoch < oldest) {
            self.placed.remove(&target.address());
            unreachable.push(target);
        }
        unreachable
    }

    fn explain(&self, signal: Signal) -> Trap {
        let before = self.placed.range(..=signal.at).next_back().map(|(_, placed)| placed);
        let function = before.filter(|placed| signal.at < placed.address + placed.size);
        let code = function.and_then(|placed| {
            let (traps, offset) = (&placed.compiled.traps, (signal.at - placed.address) as u32);
            traps.iter().find(|trap| trap.0 == offset).map(|trap| trap.1)
        });
        let kind = match (signal.address, code) {
            _ if signal.is_interruption => TrapKind::Interrupted,
            _ if signal.is_stack_overflow => TrapKind::StackOverflow,
            (Some(address), _) => TrapKind::BadAddress(address),
            (_, Some(TrapCode::INTEGER_DIVISION_BY_ZERO)) => TrapKind::DivisionByZero,
            (_, Some(TrapCode::INTEGER_OVERFLOW)) => TrapKind::DivisionOverflow,
            (_, Some(TrapCode::STACK_OVERFLOW)) => TrapKind::StackOverflow,
            (_, Some(UNREACHABLE)) => TrapKind::Unreachable,
            (_, Some(ABORTED)) => TrapKind::Aborted,
            _ => TrapKind::BadAddress(signal.at),
        };
        Trap { kind, function: function.map(|placed| placed.name.clone()) }
    }
}
