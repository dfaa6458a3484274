//! What a stub can lead to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::code::{Code, CodeBatch};
use super::processor::{Registers, encode};
use super::system::Lock;
use super::{Instance, Storage, Stub};
use crate::runtime::FunctionUnit;
use crate::{LinkError, Name, TrapKind};

const CODE_ALIGN: usize = 16;

/// Every compiled function of the process by its address, for saying what has trapped.
static FUNCTIONS: Lock<BTreeMap<usize, (Name, Arc<FunctionUnit>)>> = Lock::new(BTreeMap::new());

/// Takes its context, the argument registers and the stack arguments. See `enter_host`.
pub(super) type RustEntry<C> = extern "C-unwind" fn(&C, &mut Registers, *const u64) -> usize;

pub(crate) struct Routine(Kind);

enum Kind {
    Compiled {
        code: Code,
        /// The offset of its first instruction.
        entry: usize,
        _label_table: Option<Storage>,
        /// The instance's count of the bytes that these take.
        total: Arc<AtomicUsize>,
    },
    /// The stub of another name.
    Forward(Arc<Stub>),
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
    /// Puts a function into `code`. `imports` has the address of each of its imports, among which
    /// may be that of `label_table`.
    pub(crate) fn compiled(
        batch: &mut CodeBatch,
        instance: &Instance,
        code: Code,
        (name, function): (&Name, &Arc<FunctionUnit>),
        imports: &[usize],
        label_table: Option<Storage>,
    ) -> Routine {
        let (compiled, start) = (&function.compiled, code.range().start);
        let mut bytes = compiled.bytes.clone();
        for relocation in &compiled.relocations {
            let target = imports[relocation.import].wrapping_add_signed(relocation.addend as isize);
            relocation.kind.apply(
                &mut bytes[relocation.offset..],
                start + relocation.offset,
                target,
            );
        }
        batch.fill(&code, bytes);
        batch.name(&code, name, compiled.entry..compiled.bytes.len());
        let lsda = compiled.lsda.map_or(0, |offset| start + offset);
        let frame = code.frame().expect("it is a function's block");
        // SAFETY: Nothing leads to the block yet.
        unsafe { frame.describe(lsda, &compiled.frame_instructions) };

        FUNCTIONS.lock().insert(start, (name.clone(), Arc::clone(function)));
        instance.code_size.fetch_add(code.range().len(), Relaxed);
        let total = Arc::clone(&instance.code_size);
        Routine(Kind::Compiled { code, entry: compiled.entry, _label_table: label_table, total })
    }

    /// Makes `code`, which callers enter at the offset `entry`, lead to `stub` instead of holding a
    /// function.
    pub(crate) fn diverted(
        batch: &mut CodeBatch,
        code: Code,
        entry: usize,
        stub: &Stub,
    ) -> Routine {
        let mut bytes = vec![0; entry];
        bytes.extend(encode::jump(code.range().start + entry, stub.address()));
        batch.fill(&code, bytes);
        let frame = code.frame().expect("it is a function's block");
        // SAFETY: Nothing leads to the block yet.
        unsafe { frame.describe(0, &[]) };
        Routine(Kind::Thunk(code))
    }

    pub(crate) fn forward(stub: Arc<Stub>) -> Routine {
        Routine(Kind::Forward(stub))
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
        match self.0 {
            Kind::Compiled { entry, .. } => self.range().start + entry,
            _ => self.range().start,
        }
    }

    /// The code that goes when this is dropped.
    pub(super) fn range(&self) -> Range<usize> {
        match &self.0 {
            Kind::Compiled { code, .. } | Kind::Rust { code, .. } | Kind::Thunk(code) => {
                code.range()
            }
            Kind::Forward(stub) => stub.address()..stub.address(),
            Kind::External(address) => *address..*address,
        }
    }
}

impl Drop for Routine {
    fn drop(&mut self) {
        if let Kind::Compiled { code, total, .. } = &self.0 {
            FUNCTIONS.lock().remove(&code.range().start);
            total.fetch_sub(code.range().len(), Relaxed);
        }
    }
}

/// An instruction of a compiled function.
pub(super) struct Site {
    pub(super) name: Name,
    pub(super) function: Arc<FunctionUnit>,
    pub(super) offset: usize,
}

impl Site {
    pub(super) fn is_entry(&self) -> bool {
        self.offset == self.function.compiled.entry
    }

    /// The trap that the instruction is there for. It does not allocate.
    pub(super) fn intended_trap(&self) -> Option<TrapKind> {
        TrapKind::at(&self.name, &self.function, self.offset)
    }
}

/// It does not allocate.
pub(super) fn site_at(instruction: usize) -> Option<Site> {
    let functions = FUNCTIONS.lock();
    let (start, (name, function)) = functions.range(..=instruction).next_back()?;
    let offset = instruction - start;
    (offset < function.compiled.bytes.len()).then(|| Site {
        name: name.clone(),
        function: Arc::clone(function),
        offset,
    })
}
