//! Stops calls from outside.

use std::sync::{Arc, Weak};

use crate::TrapKind;
use crate::host::{Instance, Urgency, interrupt_on_ctrl_c};

/// Stops the calls that are running. It is for other threads, not for signal handlers.
///
/// ```
/// let mut jit = chrec::jit::Jit::new("define void @spin() { br label %l  l: br label %l }");
/// let spin = jit.function::<(), ()>("spin")?;
/// let caller = std::thread::spawn(move || spin.call(()));
/// while !jit.interrupter().interrupt() {
///     std::thread::yield_now();
/// }
/// assert_eq!(caller.join().unwrap().unwrap_err().kind, chrec::jit::TrapKind::Interrupted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Interrupter(Weak<Instance>);

impl Interrupter {
    pub(super) fn new(instance: &Arc<Instance>) -> Interrupter {
        Interrupter(Arc::downgrade(instance))
    }

    /// Makes each call that is running now, and each thread that the program has started, end with
    /// [`TrapKind::Interrupted`] as soon as it is in compiled code. Gives whether there was any,
    /// and does not wait for them.
    pub fn interrupt(&self) -> bool {
        self.stop(Urgency::Ask)
    }

    /// As [`Interrupter::interrupt`], and also takes a call out of C's library if it is blocked
    /// there, as in `read` or `pthread_mutex_lock`. What it was waiting for is left in no defined
    /// state.
    pub fn force(&self) -> bool {
        self.stop(Urgency::Force)
    }

    /// Makes `SIGINT` interrupt, and a second one force. While no call is running, the signal still
    /// goes to the handler that it has now. This keeps the JIT's code alive until another JIT takes
    /// the key.
    ///
    /// A thread that waits for the signal and then interrupts comes too late: the signal itself
    /// wakes a program from `sleep`.
    pub fn catch_ctrl_c(&self) {
        if let Some(instance) = self.0.upgrade() {
            interrupt_on_ctrl_c(instance);
        }
    }

    fn stop(&self, urgency: Urgency) -> bool {
        self.0
            .upgrade()
            .is_some_and(|instance| instance.stop(&TrapKind::Interrupted.into(), urgency))
    }
}
