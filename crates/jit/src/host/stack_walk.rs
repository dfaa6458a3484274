//! Finds the frames of compiled code on the calling thread's stack.
//!
//! A signal handler does this, on a stack that the program may have ruined. So it uses no unwinder,
//! allocates nothing, and asks the system before it reads.
//!
//! Compiled code keeps a chain of frame pointers, each of which points at the one before and at a
//! return address. Native code need not. So the way out to native code makes a frame that can be
//! found again: below its frame pointer lies a *mark*, which is that pointer's complement.

use smallvec::SmallVec;

use super::placement::LEAST_PAGE;
use super::processor::{peek, stack_pointer};
use super::routine::{Site, site_at};
use super::system::pages::is_readable;
use crate::backtrace::Frame;

const WORD: usize = size_of::<usize>();
/// Only this many calls are noted, from the innermost.
const MAX_CALLS: usize = 64;
/// How much of the stack native code is taken to use at most.
const MAX_NATIVE_FRAMES: usize = 256 << 10;

/// The registers that a walk starts from.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub(super) instruction: usize,
    pub(super) stack_pointer: usize,
    pub(super) frame_pointer: usize,
    /// The last call's return address, on a processor that keeps that in a register.
    pub(super) link: Option<usize>,
}

impl Start {
    /// For the runtime's own code, whose frames say nothing.
    #[inline(always)]
    pub(super) fn here() -> Start {
        Start { stack_pointer: stack_pointer(), link: Some(0), ..Start::default() }
    }
}

/// Where each compiled function that is running stands, from the innermost.
#[derive(Default)]
pub(super) struct Sites(SmallVec<[Site; MAX_CALLS]>);

impl Sites {
    /// Walks up to `end`, where the host's call begins.
    pub(super) fn walk(start: Start, end: usize) -> Sites {
        let mut sites = Sites::default();
        let (mut frame, mut low) = (start.frame_pointer, start.stack_pointer);
        let is_compiled = sites.add(start.instruction);
        let mark = if is_compiled { None } else { next_marked_frame(low, end) };
        match mark {
            Some(marked) if frame < low || marked <= frame => frame = marked,
            // A function that has made no frame yet has left the frame pointer its caller's.
            _ if sites.0.first().is_none_or(Site::is_entry) => {
                let caller = start.link.or_else(|| read(low)).unwrap_or(0);
                sites.add(caller.wrapping_sub(1));
            }
            _ => {}
        }
        while sites.0.len() < MAX_CALLS && (low..end).contains(&frame) {
            let (Some(outer), Some(caller)) = (read(frame), read(frame + WORD)) else { break };
            low = frame + 2 * WORD;
            // A return address is that of the instruction after the call.
            frame = match sites.add(caller.wrapping_sub(1)) {
                true => outer,
                false => next_marked_frame(low, end).unwrap_or(0),
            };
        }
        sites
    }

    /// Gives whether the instruction is one of compiled code.
    fn add(&mut self, instruction: usize) -> bool {
        site_at(instruction).map(|site| self.0.push(site)).is_some()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// It does not allocate.
    pub(super) fn frames(&self) -> impl Iterator<Item = Frame> {
        self.0.iter().flat_map(|site| site.function.source_map.frames_at(&site.name, site.offset))
    }
}

fn next_marked_frame(low: usize, end: usize) -> Option<usize> {
    let (low, end) =
        (low.checked_next_multiple_of(WORD)?, end.min(low.saturating_add(MAX_NATIVE_FRAMES)));
    for address in (low..end).step_by(WORD) {
        if (address == low || address.is_multiple_of(LEAST_PAGE)) && !is_readable(address) {
            return None;
        }
        // SAFETY: Its page can be read.
        if unsafe { peek(address) } == !(address + WORD) {
            return Some(address + WORD);
        }
    }
    None
}

fn read(address: usize) -> Option<usize> {
    // SAFETY: It is aligned, and so lies in the one page that can be read.
    (address.is_multiple_of(WORD) && is_readable(address)).then(|| unsafe { peek(address) })
}
