//! Finds loops that never end, by Brent's method: compare with a state saved ever less often.

use chrec_ir::{FunctionFlags, ValueId};

use super::Machine;
use crate::Value;
use crate::stop::{Result, Stop, undefined};

/// Most loops do something sooner than this, and then no state is ever saved.
const FIRST_SAVE: u64 = 64;

#[derive(Default)]
pub(super) struct Detector {
    /// How many edges were followed since anything but a register changed.
    edges: u64,
    saved: Option<(ValueId, Vec<Value>)>,
}

impl Detector {
    #[inline]
    pub(super) fn reset(&mut self) {
        (self.edges, self.saved) = (0, None);
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn check_for_cycle(&mut self) -> Result<()> {
        self.cycle.edges += 1;
        if self.cycle.edges < FIRST_SAVE {
            return Ok(());
        }
        let (at, registers) = (self.frame().at, &self.registers[self.frame().first_register..]);
        if self.cycle.saved.as_ref().is_some_and(|saved| saved.0 == at && saved.1 == registers) {
            return self.endless_loop();
        }
        if self.cycle.edges.is_power_of_two() {
            self.cycle.saved = Some((at, registers.to_vec()));
        }
        Ok(())
    }

    fn endless_loop(&self) -> Result<()> {
        let bodies = || self.frames.iter().map(|frame| frame.function.body);
        // `mustprogress` does not bind a callee that lacks it, but `willreturn` does.
        if self.body().has_attribute(FunctionFlags::MUST_PROGRESS) || self.has_promised_to_return()
        {
            return undefined("a loop that must make progress never ends");
        }
        // Which loop the hint belongs to is not known here, so nothing is claimed.
        let mut hints =
            bodies().flat_map(|body| body.values().filter_map(|(_, data)| data.loop_hints()));
        Err(if hints.any(|hints| hints.must_progress) { Stop::OutOfFuel } else { Stop::Endless })
    }
}
