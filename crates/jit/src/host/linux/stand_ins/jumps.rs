//! `longjmp`, which must stay within the call that makes it.

use super::{CCall, Outcome};
use crate::host::activation::Activation;
use crate::host::processor::saved_stack_pointer;
use crate::host::thread::Thread;
use crate::{LinkError, TrapKind};

/// A host function may call the program again. A jump from that call to the outer one would drop
/// the host's frames without running their destructors, and leave the inner call's record behind.
pub(super) fn longjmp(call: &mut CCall<'_>) -> Outcome {
    let [buffer] = call.arguments.words();
    let Some(activation) = Activation::current() else { return Outcome::Forward };
    // SAFETY: The program vouches for its buffer, which the real function reads too.
    let target = unsafe { saved_stack_pointer(buffer as *const usize) };
    // Addresses on different stacks, as those of coroutines are, say nothing about their order.
    let (stack, entry) = (Thread::own_stack(), activation.stack_pointer());
    if stack.contains(&entry) && (entry..stack.end).contains(&target) {
        call.end(TrapKind::Unavailable(LinkError::WouldJumpOverHost));
    }
    activation.note_jump(target);
    Outcome::Forward
}
