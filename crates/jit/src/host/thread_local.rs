//! Thread-local variables.
//!
//! Variables come with every edit, and threads may be started by anybody. So a thread makes its
//! copy of a variable when it first asks for the address, and notes that in a table of its own. The
//! copy goes when the thread or the variable does.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::stop::end_call;
use super::system::{Gate, Lock, NativeSymbol, ThreadEnd};
use super::{Instance, Storage};
use crate::{LinkError, TrapKind};

/// Copies of different threads share no cache line.
const MIN_ALIGN: usize = 64;

pub(crate) struct ThreadLocal {
    /// Its place in the table of every thread.
    index: usize,
    source: Source,
    /// By their addresses.
    copies: Lock<FxHashMap<usize, Arc<Storage>>>,
    this: Weak<ThreadLocal>,
    instance: Weak<Instance>,
}

enum Source {
    /// What each copy starts as, and its alignment.
    Template(Arc<Storage>, usize),
    Native(NativeSymbol),
}

/// How many indices there have been, and those that are free again.
static INDICES: Lock<(usize, Vec<usize>)> = Lock::new((0, Vec::new()));

/// What one thread knows. It is changed only behind the gate, where no signal handler comes
/// between.
struct Table {
    entries: Box<[Entry]>,
    /// The table before it grew, which code that a signal has interrupted may still be reading.
    older: Option<Box<Table>>,
}

#[derive(Default)]
struct Entry {
    /// The address of the variable. An entry that a dropped variable has left matches no other,
    /// since `owner` keeps that address from being used again.
    variable: Cell<usize>,
    owner: Cell<Weak<ThreadLocal>>,
    address: Cell<usize>,
}

// It is read by `try_with`, which cannot fail here and, unlike `get`, is sure to be inlined.
thread_local!(static TABLE: Cell<*mut Table> = const { Cell::new(ptr::null_mut()) });

static END: ThreadEnd = ThreadEnd::new(release_copies);

impl ThreadLocal {
    pub(crate) fn new(
        instance: &Arc<Instance>,
        template: Arc<Storage>,
        align: usize,
    ) -> Arc<ThreadLocal> {
        ThreadLocal::of(instance, Source::Template(template, align))
    }

    /// A variable of a shared library.
    pub(crate) fn native(instance: &Arc<Instance>, symbol: NativeSymbol) -> Arc<ThreadLocal> {
        ThreadLocal::of(instance, Source::Native(symbol))
    }

    fn of(instance: &Arc<Instance>, source: Source) -> Arc<ThreadLocal> {
        let (count, free) = &mut *INDICES.lock();
        let index = free.pop().unwrap_or_else(|| std::mem::replace(count, *count + 1));
        let instance = Arc::downgrade(instance);
        Arc::new_cyclic(|this| ThreadLocal {
            index,
            source,
            copies: Lock::default(),
            this: this.clone(),
            instance,
        })
    }

    /// Whether its copies start as `template`, and have this alignment.
    pub(crate) fn is_made_from(&self, template: &Arc<Storage>, align: usize) -> bool {
        matches!(&self.source, Source::Template(own, own_align) if Arc::ptr_eq(own, template) && align <= *own_align)
    }

    /// Does `change` to every copy. The caller has done it to the template, for the copies to come.
    pub(crate) fn change_copies(&self, change: impl Fn(&Storage)) {
        for copy in self.copies.lock().values() {
            change(copy);
        }
    }

    /// The calling thread's copy, unless the variable is a library's.
    pub(crate) fn own_copy(&self) -> Result<Option<Arc<Storage>>, LinkError> {
        let address = self.address()?;
        Ok(self.copies.lock().get(&address).cloned())
    }

    /// Its address on the calling thread.
    #[inline(always)]
    pub(crate) fn address(&self) -> Result<usize, LinkError> {
        self.known_address().map_or_else(|| self.first_use(), Ok)
    }

    #[inline(always)]
    fn known_address(&self) -> Option<usize> {
        // SAFETY: A table is freed only by its own thread, when that ends.
        let entry = unsafe { TABLE.try_with(Cell::get).ok()?.as_ref() }?.entries.get(self.index)?;
        (entry.variable.get() == ptr::from_ref(self) as usize).then(|| entry.address.get())
    }

    #[cold]
    fn first_use(&self) -> Result<usize, LinkError> {
        // The loader has a lock of its own, which must not be taken behind the gate.
        let native = match &self.source {
            Source::Native(symbol) => symbol.address_on_this_thread(),
            Source::Template(..) => None,
        };
        let _gate = Gate::enter();
        // A signal handler may have been first.
        if let Some(address) = self.known_address() {
            return Ok(address);
        }
        let address = match &self.source {
            Source::Template(template, align) => self.add_copy(template, *align)?,
            Source::Native(_) => native.unwrap_or(0),
        };
        let entry = &table_with_room(self.index).entries[self.index];
        entry.address.set(address);
        entry.owner.set(self.this.clone());
        entry.variable.set(ptr::from_ref(self) as usize);
        Ok(address)
    }

    fn add_copy(&self, template: &Storage, align: usize) -> Result<usize, LinkError> {
        let copy = Storage::new(template.size(), align.max(MIN_ALIGN))?;
        copy.copy_onto_zeros(template);
        let address = copy.address();
        self.copies.lock().insert(address, Arc::new(copy));
        Ok(address)
    }
}

impl Drop for ThreadLocal {
    fn drop(&mut self) {
        INDICES.lock().1.push(self.index);
    }
}

/// What generated code calls for the address of a variable.
pub(super) extern "C" fn thread_local_address(variable: &ThreadLocal) -> usize {
    #[cold]
    #[inline(never)]
    extern "C" fn slowly(variable: &ThreadLocal) -> usize {
        variable.first_use().unwrap_or_else(|error| {
            // SAFETY: Only the instance's own code asks, and that goes when the instance goes.
            end_call(unsafe { &*variable.instance.as_ptr() }, TrapKind::Unavailable(error).into())
        })
    }
    variable.known_address().unwrap_or_else(|| slowly(variable))
}

/// The calling thread's table, which is made to have an entry at `index`. The caller holds the
/// gate.
fn table_with_room(index: usize) -> &'static Table {
    let present = TABLE.get();
    // SAFETY: The pointer is null or comes from `Box::into_raw` below, and only this thread has it.
    unsafe {
        if let Some(table) = present.as_ref().filter(|table| index < table.entries.len()) {
            return table;
        }
        let entries: Box<[Entry]> = (0..2 * index + 8).map(|_| Entry::default()).collect();
        let older = (!present.is_null()).then(|| Box::from_raw(present));
        match &older {
            Some(older) => {
                for (old, new) in older.entries.iter().zip(&entries) {
                    new.variable.set(old.variable.get());
                    new.address.set(old.address.get());
                    new.owner.set(old.owner.take());
                }
            }
            None => END.ask_for(ptr::without_provenance(1)),
        }
        TABLE.set(Box::into_raw(Box::new(Table { entries, older })));
        &*TABLE.get()
    }
}

/// It waits for the last round, since the destructors of the program's own keys may use the
/// variables.
extern "C" fn release_copies(round: *mut c_void) {
    if round.addr() < ThreadEnd::ROUNDS {
        // SAFETY: The argument is only a number.
        return unsafe { END.ask_for(ptr::without_provenance(round.addr() + 1)) };
    }
    let _gate = Gate::enter();
    // SAFETY: This was asked for when the table was made, and the thread now has it no more.
    let table = unsafe { Box::from_raw(TABLE.replace(ptr::null_mut())) };
    for entry in &table.entries {
        if let Some(variable) = entry.owner.take().upgrade() {
            variable.copies.lock().remove(&entry.address.get());
        }
    }
    drop(table.older);
}
