//! Private, anonymous memory: it needs no file, and `fork` gives the child a copy.

use std::ffi::{c_int, c_void};
use std::io;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(in crate::host) enum Access {
    None,
    Write,
    Execute,
    /// For the moment in which code is added to a page that other threads may be running in.
    WriteAndExecute,
}

impl Access {
    fn flags(self) -> c_int {
        match self {
            Access::None => libc::PROT_NONE,
            Access::Write => libc::PROT_READ | libc::PROT_WRITE,
            Access::Execute => libc::PROT_READ | libc::PROT_EXEC,
            Access::WriteAndExecute => libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC,
        }
    }
}

/// The size of a page, which on some processors is up to the kernel.
pub(in crate::host) fn page_size() -> usize {
    // SAFETY: It only reads what the kernel has told the process at its start.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Zeroed pages, which take no memory until they are touched.
pub(in crate::host) struct Mapping(Range<usize>);

impl Mapping {
    pub(in crate::host) fn new(size: usize, access: Access) -> io::Result<Mapping> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: The system picks addresses that nothing uses.
        let start = unsafe { libc::mmap(std::ptr::null_mut(), size, access.flags(), flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Mapping(start as usize..start as usize + size))
    }

    pub(in crate::host) fn range(&self) -> Range<usize> {
        self.0.clone()
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: The pages are this mapping's own.
        unsafe { libc::munmap(self.0.start as *mut c_void, self.0.len()) };
    }
}

/// # Safety
///
/// The pages must belong to a [`Mapping`], and nobody may need an access that this takes away.
pub(in crate::host) unsafe fn protect(pages: Range<usize>, access: Access) -> io::Result<()> {
    // SAFETY: The caller vouches for the pages.
    match unsafe { libc::mprotect(pages.start as *mut c_void, pages.len(), access.flags()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Zeroes pages by giving their memory back. It fails for pages that are locked.
///
/// # Safety
///
/// The pages must belong to a [`Mapping`], and Rust must hold no reference into them.
pub(in crate::host) unsafe fn discard(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: The caller vouches for the pages.
    match unsafe { libc::madvise(pages.start as *mut c_void, pages.len(), libc::MADV_DONTNEED) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// How much address space the process may have, as `ulimit -v` sets it.
pub(in crate::host) fn address_space_limit() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: It writes only `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
    limit.rlim_cur as usize
}

/// Whether a read at this address, which is a multiple of four, would not fault. A signal handler
/// may ask.
pub(in crate::host) fn is_readable(address: usize) -> bool {
    let operation = libc::FUTEX_CMP_REQUEUE | libc::FUTEX_PRIVATE_FLAG;
    // SAFETY: The kernel reads the word, and then wakes and moves none of its waiters.
    let result = unsafe { libc::syscall(libc::SYS_futex, address, operation, 0, 0_usize, address, 0) };
    result >= 0 || io::Error::last_os_error().raw_os_error() == Some(libc::EAGAIN)
}
