//! Frees replaced routines once no call can be in them.
//!
//! Time is counted in *epochs*, and each replacement ends one. A call cannot be in a routine that
//!
//! 1. was replaced before the call began;
//! 2. was installed after the call went to sleep or into a host function, where it still is; or
//! 3. was replaced before the call's thread last scanned its stack, and was not found there.
//!
//! The first is checked at every edit. The others matter only for a call that goes on and on, and
//! are checked when much has been held back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};

use super::activation::Activation;
use super::instance::Retention;
use super::stub::Published;
use super::system::barrier;
use super::thread::Thread;
use super::{Instance, Routine};

/// From so many bytes of held-back code on, threads are asked to scan their stacks. What is known
/// about the code takes a few times as much again.
const SCAN_THRESHOLD: usize = 1 << 20;
/// From so many on, a thread is asked even if that cuts its sleep short.
const WAKE_THRESHOLD: usize = 32 << 20;
/// At least so many more bytes are retired between two sweeps.
const SWEEP_STEP: usize = 256 << 10;
/// What a routine counts for besides its code, so that closures cannot pile up either.
const OVERHEAD: usize = 256;

/// Zero stands for "never".
static EPOCH: AtomicU64 = AtomicU64::new(1);

#[inline(always)]
pub(super) fn epoch() -> u64 {
    EPOCH.load(Acquire)
}

#[derive(Default)]
pub(super) struct Retired {
    /// In the order in which they were replaced.
    routines: VecDeque<Old>,
    bytes: usize,
    bytes_since_sweep: usize,
    /// Whether a routine has been added since the last barrier.
    needs_barrier: bool,
}

struct Old {
    routine: Arc<Routine>,
    /// The first and the last epoch in which a call could enter it.
    first: u64,
    last: u64,
}

impl Old {
    fn bytes(&self) -> usize {
        self.routine.range().len() + OVERHEAD
    }
}

impl Retired {
    /// Takes a routine to which its stub leads no more.
    pub(super) fn push(&mut self, published: Published) {
        let old = Old {
            routine: published.routine,
            first: published.since,
            last: EPOCH.fetch_add(1, SeqCst),
        };
        self.bytes += old.bytes();
        self.bytes_since_sweep += old.bytes();
        self.needs_barrier = true;
        self.routines.push_back(old);
    }
}

/// A call, as it was at one moment after the barrier.
struct Holder {
    thread: &'static Thread,
    activation: &'static Activation,
    began: u64,
    /// The epoch since which it has run no generated code, if it runs none now.
    idle_since: Option<u64>,
}

impl Holder {
    fn may_be_in(&self, old: &Old) -> bool {
        old.last >= self.began
            && self.idle_since.is_none_or(|since| old.first <= since)
            && !self.thread.scan.rules_out(old.routine.range(), old.last)
    }
}

impl Instance {
    /// Frees the replaced routines that no call can be in.
    pub(crate) fn collect(&self) {
        let unreachable = self.take_unreachable();
        // Dropping a closure runs the host's code, which must not happen behind the gate.
        drop(unreachable);
    }

    fn take_unreachable(&self) -> Vec<Old> {
        let (mut retired, mut unreachable) = (self.retired.lock(), Vec::new());
        // Without the barrier, a call that has just begun could be invisible and yet in old code.
        if retired.routines.is_empty()
            || retired.needs_barrier && Thread::any_other() && !barrier::heavy()
        {
            return unreachable;
        }
        retired.needs_barrier = false;
        let holders = self.holders();
        let oldest = holders.iter().map(|holder| holder.began).min().unwrap_or(u64::MAX);
        while let Some(old) = retired.routines.pop_front_if(|old| old.last < oldest) {
            unreachable.push(old);
        }
        // The steps grow with what cannot be freed, which keeps the total time linear. With
        // coroutines a scan would miss frames, and a signal handler could switch away from a sleep.
        let is_time_to_sweep = retired.bytes_since_sweep >= SWEEP_STEP.max(retired.bytes / 4)
            && self.retention() < Retention::Stacks;
        if is_time_to_sweep {
            retired.bytes_since_sweep = 0;
            for old in std::mem::take(&mut retired.routines) {
                match holders.iter().any(|holder| holder.may_be_in(&old)) {
                    true => retired.routines.push_back(old),
                    false => unreachable.push(old),
                }
            }
        }
        retired.bytes -= unreachable.iter().map(Old::bytes).sum::<usize>();

        let Some(newest) = retired.routines.back() else { return unreachable };
        for holder in holders.iter().filter(|holder| holder.began <= newest.last) {
            // It comes back here when it ends.
            holder.activation.has_exit_work.store(true, Release);
            if is_time_to_sweep && retired.bytes >= SCAN_THRESHOLD {
                ask_for_scan(holder, retired.bytes);
            }
        }
        unreachable
    }

    fn holders(&self) -> Vec<Holder> {
        let holder = |(thread, activation): (&'static Thread, &'static Activation)| {
            let in_host = activation.in_host_since.load(Acquire);
            let asleep = activation.asleep_since.load(Acquire);
            let idle_since =
                if in_host == 0 && asleep == 0 { None } else { Some(in_host.max(asleep)) };
            Holder { thread, activation, began: activation.epoch.load(Acquire), idle_since }
        };
        self.activations().map(holder).collect()
    }
}

/// A thread answers by itself when it next sleeps or calls the host. One that has not by the next
/// sweep is sent a signal, unless it is idle and so holds nothing new back.
fn ask_for_scan(holder: &Holder, held_bytes: usize) {
    holder.activation.has_host_work.store(true, Release);
    if !holder.thread.scan.request()
        && (holder.idle_since.is_none() || held_bytes >= WAKE_THRESHOLD)
    {
        holder.thread.insist_on_scan();
    }
}
