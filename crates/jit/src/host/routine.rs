//! What a stub can lead to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Instance;
use super::code::{Code, CodeBatch};
use super::processor::{Registers, encode};
use super::system::Lock;
use crate::{Compiled, LinkError, Name, TrapKind};

const CODE_ALIGN: usize = 16;

/// Every compiled function of the process by its address, for saying what has trapped.
static FUNCTIONS: Lock<BTreeMap<usize, (Name, Arc<Compiled>)>> = Lock::new(BTreeMap::new());

/// Takes its context, the argument registers and the stack arguments. See `enter_host`.
pub(super) type RustEntry<C> = extern "C-unwind" fn(&C, &mut Registers, *const u64) -> usize;

pub(crate) struct Routine(Kind);

enum Kind {
    /// With the instance's count of the bytes that these take.
    Compiled(Code, Arc<AtomicUsize>),
    /// The code holds the address of the context.
    Rust {
        code: Code,
        _context: Arc<dyn Send + Sync>,
    },
    Thunk(Code),
    /// A function that lasts as long as the process.
    External(usize),
}

impl Routine {
    /// `imports` has the address of each of the function's imports.
    pub(crate) fn compiled(
        batch: &mut CodeBatch,
        instance: &Instance,
        name: &Name,
        compiled: &Arc<Compiled>,
        imports: &[usize],
    ) -> Result<Routine, LinkError> {
        let code = batch.add(compiled.bytes.clone(), CODE_ALIGN, |bytes, start| {
            for relocation in &compiled.relocations {
                let target =
                    imports[relocation.import].wrapping_add_signed(relocation.addend as isize);
                relocation.kind.apply(
                    &mut bytes[relocation.offset..],
                    start + relocation.offset,
                    target,
                );
            }
        })?;
        FUNCTIONS.lock().insert(code.range().start, (name.clone(), Arc::clone(compiled)));
        instance.code_size.fetch_add(code.range().len(), Relaxed);
        Ok(Routine(Kind::Compiled(code, Arc::clone(&instance.code_size))))
    }

    pub(super) fn calling_rust<C: Send + Sync + 'static>(
        batch: &mut CodeBatch,
        entry: RustEntry<C>,
        context: C,
    ) -> Result<Routine, LinkError> {
        let context = Arc::new(context);
        let thunk = encode::host_thunk(entry as usize, Arc::as_ptr(&context) as usize);
        let code = batch.add(thunk, CODE_ALIGN, |_, _| {})?;
        Ok(Routine(Kind::Rust { code, _context: context }))
    }

    /// # Safety
    ///
    /// `bytes` must be a thunk of `encode`. Any address in it must be as for [`Routine::external`].
    pub(super) unsafe fn thunk(
        batch: &mut CodeBatch,
        bytes: Vec<u8>,
    ) -> Result<Routine, LinkError> {
        Ok(Routine(Kind::Thunk(batch.add(bytes, CODE_ALIGN, |_, _| {})?)))
    }

    /// # Safety
    ///
    /// `address` must be that of a function which lasts as long as the process.
    pub(super) unsafe fn external(address: usize) -> Routine {
        Routine(Kind::External(address))
    }

    pub(super) fn address(&self) -> usize {
        self.range().start
    }

    /// The code that goes when this is dropped.
    pub(super) fn range(&self) -> Range<usize> {
        match &self.0 {
            Kind::Compiled(code, _) | Kind::Rust { code, .. } | Kind::Thunk(code) => code.range(),
            Kind::External(address) => *address..*address,
        }
    }
}

impl Drop for Routine {
    fn drop(&mut self) {
        if let Kind::Compiled(code, total) = &self.0 {
            FUNCTIONS.lock().remove(&code.range().start);
            total.fetch_sub(code.range().len(), Relaxed);
        }
    }
}

/// The compiled function that holds this instruction, and the trap that the instruction is there
/// for. It does not allocate.
pub(super) fn trap_at(instruction: usize) -> (Option<Name>, Option<TrapKind>) {
    match FUNCTIONS.lock().range(..=instruction).next_back() {
        Some((start, (name, compiled))) if instruction - start < compiled.bytes.len() => {
            (Some(name.clone()), TrapKind::at(compiled, instruction - start))
        }
        _ => (None, None),
    }
}
