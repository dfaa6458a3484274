//! An asymmetric memory barrier.
//!
//! Where one thread stores A and loads B while another stores B and loads A, each needs a fence in
//! between, or both may miss the other's store. Calls are frequent and edits are rare, so the edit
//! pays for both: `membarrier` makes every running thread of the process execute a fence.

use std::ffi::c_int;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, compiler_fence, fence};

const QUERY: c_int = 0;
const PRIVATE_EXPEDITED: c_int = 1 << 3;
const REGISTER_PRIVATE_EXPEDITED: c_int = 1 << 4;
const SYNC_CORE: c_int = 1 << 5;
const REGISTER_SYNC_CORE: c_int = 1 << 6;

static HAS_MEMBARRIER: AtomicBool = AtomicBool::new(false);

/// Finds out whether the kernel has `membarrier`. It is called once, before the first call.
pub(in crate::host) fn detect() {
    let commands = membarrier(QUERY);
    HAS_MEMBARRIER.store(commands > 0 && commands & i64::from(PRIVATE_EXPEDITED) != 0, SeqCst);
}

/// The frequent side.
#[inline(always)]
pub(in crate::host) fn light() {
    if HAS_MEMBARRIER.load(Relaxed) {
        compiler_fence(SeqCst);
    } else {
        fence(SeqCst);
    }
}

/// The rare side. Gives whether it worked: a sandbox may forbid it after [`detect`] has run.
pub(in crate::host) fn heavy() -> bool {
    fence(SeqCst);
    if !HAS_MEMBARRIER.load(Relaxed) || membarrier(PRIVATE_EXPEDITED) == 0 {
        return true;
    }
    // Registering takes milliseconds in a process with threads, so it waits until it is needed.
    membarrier(REGISTER_PRIVATE_EXPEDITED) == 0 && membarrier(PRIVATE_EXPEDITED) == 0
}

/// Makes every running thread of the process drop the instructions that it has fetched ahead. On a
/// kernel without this, the change of protection that ends each write of code has to do.
pub(in crate::host) fn refetch_code() {
    if membarrier(SYNC_CORE) != 0 && membarrier(REGISTER_SYNC_CORE) == 0 {
        membarrier(SYNC_CORE);
    }
}

fn membarrier(command: c_int) -> i64 {
    // SAFETY: It touches no memory.
    unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) }
}
