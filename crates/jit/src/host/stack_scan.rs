//! Has a thread say which code is on its stack.
//!
//! The scan is conservative: every word that is an address of generated code counts. It may run in
//! a signal handler, so it neither locks nor allocates, and marks what it finds in a table of bits.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU64};

use super::processor::{peek, stack_pointer};
use super::reclaim;
use super::region::is_generated;
use super::system::SystemThread;
use super::thread::Thread;

/// One bit stands for this many bytes of code. The table covers 8 MiB and then starts again, which
/// only makes more code seem in use.
const GRANULE: usize = 64;
const TABLE_WORDS: usize = 2048;
/// How often a thread gives way to a signal that is on its way, before it goes on without it.
const MAX_YIELDS: usize = 1000;

/// The states of a scan. Only the thread itself leaves `REQUESTED` and `SIGNALLED` for `SCANNING`,
/// and only then is the table written. Others read it, and ask again, behind the gate.
const NONE: u8 = 0;
const REQUESTED: u8 = 1;
const SIGNALLED: u8 = 2;
const SCANNING: u8 = 3;
const ANSWERED: u8 = 4;

#[derive(Default)]
pub(super) struct StackScan {
    state: AtomicU8,
    /// The epoch of the request. The answer covers the code that was replaced before it.
    epoch: AtomicU64,
    table: OnceLock<Box<[AtomicU64]>>,
}

impl StackScan {
    /// Asks for a scan, and gives `false` if the last request is still open. The caller holds the
    /// gate.
    pub(super) fn request(&self) -> bool {
        if !matches!(self.state.load(Acquire), NONE | ANSWERED) {
            return false;
        }
        self.table.get_or_init(|| (0..TABLE_WORDS).map(|_| AtomicU64::new(0)).collect());
        self.epoch.store(reclaim::epoch(), Relaxed);
        self.state.store(REQUESTED, SeqCst);
        true
    }

    pub(super) fn forget(&self) {
        self.state.store(NONE, Release);
    }

    /// Whether the thread is known not to be in `code`, which could be entered until the epoch
    /// `last`. The caller holds the gate.
    pub(super) fn rules_out(&self, code: Range<usize>, last: u64) -> bool {
        let Some(table) = self.table.get() else { return false };
        let is_marked = |granule: usize| {
            let (word, bit) = position(granule);
            table[word].load(Relaxed) & bit != 0
        };
        self.state.load(Acquire) == ANSWERED
            && last < self.epoch.load(Relaxed)
            && !(code.start / GRANULE..code.end.div_ceil(GRANULE)).any(is_marked)
    }

    fn mark(&self, words: impl Iterator<Item = usize>) {
        let Some(table) = self.table.get() else { return };
        for word in table {
            word.store(0, Relaxed);
        }
        for address in words.filter(|&word| is_generated(word)) {
            let (word, bit) = position(address / GRANULE);
            table[word].fetch_or(bit, Relaxed);
        }
    }
}

fn position(granule: usize) -> (usize, u64) {
    (granule / 64 % TABLE_WORDS, 1 << (granule % 64))
}

impl Thread {
    /// Sends the signal for a request that the thread has not answered by itself.
    pub(super) fn insist_on_scan(&self) {
        if self.scan.state.compare_exchange(REQUESTED, SIGNALLED, SeqCst, Relaxed).is_ok() {
            self.system.interrupt();
        }
    }

    /// Answers an open request on the calling thread. A signal that is on its way would cut short
    /// the sleep that may follow, so it is waited for.
    #[inline]
    pub(super) fn answer_scan_here(&'static self) {
        if matches!(self.scan.state.load(Acquire), REQUESTED | SIGNALLED) {
            self.answer_open_scan();
        }
    }

    #[cold]
    fn answer_open_scan(&'static self) {
        for _ in 0..MAX_YIELDS {
            match self.scan.state.compare_exchange(REQUESTED, SCANNING, SeqCst, Acquire) {
                // No register holds an address that a caller will return to.
                Ok(_) => return self.scan_stack(stack_pointer(), std::iter::empty()),
                Err(SIGNALLED) => std::thread::yield_now(),
                Err(_) => return,
            }
        }
        self.answer_scan(stack_pointer(), std::iter::empty());
    }

    /// Answers an open request for the code that a signal has interrupted on the calling thread,
    /// and gives whether there was one.
    pub(super) fn answer_scan(
        &'static self,
        stack_pointer: usize,
        registers: impl Iterator<Item = usize>,
    ) -> bool {
        let take =
            |state| if matches!(state, REQUESTED | SIGNALLED) { Some(SCANNING) } else { None };
        let is_open = self.scan.state.fetch_update(SeqCst, Acquire, take).is_ok();
        if is_open {
            self.scan_stack(stack_pointer, registers);
        }
        is_open
    }

    fn scan_stack(&'static self, stack_pointer: usize, registers: impl Iterator<Item = usize>) {
        let Some(frames) = self.frames_of_calls(stack_pointer) else { return self.scan.forget() };
        // SAFETY: The frames lie in this thread's stack, above its stack pointer.
        let words = frames.step_by(size_of::<usize>()).map(|address| unsafe { peek(address) });
        self.scan.mark(registers.chain(words));
        self.scan.state.store(ANSWERED, Release);
    }

    /// The part of the stack that holds all frames of this thread's calls, unless some may lie
    /// elsewhere: on a coroutine's stack, or below a signal stack that is a part of this one.
    fn frames_of_calls(&'static self, stack_pointer: usize) -> Option<Range<usize>> {
        let stack = Thread::own_stack();
        if !stack.contains(&stack_pointer) || stack.contains(&SystemThread::signal_stack_start()) {
            return None;
        }
        let mut end = stack_pointer;
        // A call that is on its way in or out has no frames of generated code.
        for entry in self.activations().map(|call| call.stack_pointer()).filter(|&entry| entry != 0)
        {
            if !(stack_pointer..stack.end).contains(&entry) {
                return None;
            }
            end = end.max(entry);
        }
        Some(stack_pointer.next_multiple_of(size_of::<usize>())..end)
    }
}
