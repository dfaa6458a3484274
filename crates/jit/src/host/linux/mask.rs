//! The signals that a thread blocks. A signal handler may use all of this.

use std::ffi::c_int;
use std::ptr;

/// Stops a call, or asks for a scan of its stack. Few programs use it, and by default it is
/// ignored.
pub(super) const INTERRUPT: c_int = libc::SIGURG;
pub(super) const FAULTS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];

/// A set as the kernel has it: signal `n` is bit `n - 1`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::host) struct SignalSet(pub(in crate::host) u64);

impl SignalSet {
    /// A fault that is blocked kills the process.
    pub(super) const FAULTS: SignalSet = SignalSet::of(&FAULTS);
    /// What a thread must not block while it is in a call.
    pub(super) const OURS: SignalSet = SignalSet(Self::FAULTS.0 | Self::of(&[INTERRUPT]).0);
    pub(super) const ALL_BUT_FAULTS: SignalSet = SignalSet(!Self::FAULTS.0);

    /// Numbers that are no signal's are left out.
    pub(super) const fn of(mut signals: &[c_int]) -> SignalSet {
        let mut bits = 0;
        while let [signal, rest @ ..] = signals {
            if let 1..=64 = *signal {
                bits |= 1 << (*signal - 1);
            }
            signals = rest;
        }
        SignalSet(bits)
    }

    pub(super) fn from_c(set: &libc::sigset_t) -> SignalSet {
        // SAFETY: A `sigset_t` starts with the kernel's word.
        SignalSet(unsafe { ptr::from_ref(set).cast::<u64>().read() })
    }

    pub(super) fn to_c(self) -> libc::sigset_t {
        // SAFETY: A `sigset_t` is an array of words that starts with the kernel's.
        unsafe {
            let mut set: libc::sigset_t = std::mem::zeroed();
            (&raw mut set).cast::<u64>().write(self.0);
            set
        }
    }

    pub(super) fn contains(self, signal: c_int) -> bool {
        self.0 & SignalSet::of(&[signal]).0 != 0
    }

    pub(super) fn without(self, other: SignalSet) -> SignalSet {
        SignalSet(self.0 & !other.0)
    }

    /// What this thread blocks now.
    pub(super) fn blocked() -> SignalSet {
        SignalSet(0).block()
    }

    /// Gives what was blocked before.
    pub(super) fn block(self) -> SignalSet {
        self.change_mask(libc::SIG_BLOCK)
    }

    pub(super) fn unblock(self) {
        self.change_mask(libc::SIG_UNBLOCK);
    }

    pub(super) fn set_as_mask(self) {
        self.change_mask(libc::SIG_SETMASK);
    }

    /// Gives the host its mask back. The signals that the program has sent to itself, and that
    /// still wait behind its own mask, might kill the host and are dropped.
    pub(in crate::host) fn restore_for_host(self) {
        let (waiting, mut from_outside) = (SignalSet::blocked().without(self), Vec::new());
        let now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: All zeros are valid details, and the calls touch only what they are given.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            let (set, details) = (&raw const waiting.0, &raw mut info);
            while libc::syscall(libc::SYS_rt_sigtimedwait, set, details, &raw const now, 8_usize)
                > 0
            {
                if (*details).si_pid() != libc::getpid() {
                    from_outside.push((*details).si_signo);
                }
            }
            self.set_as_mask();
            for signal in from_outside {
                libc::raise(signal);
            }
        }
    }

    fn change_mask(self, how: c_int) -> SignalSet {
        let mut old = 0_u64;
        // SAFETY: Both sets have the size that is given.
        unsafe {
            libc::syscall(libc::SYS_rt_sigprocmask, how, &raw const self.0, &raw mut old, 8_usize)
        };
        SignalSet(old)
    }
}
