//! Objects, their bytes and the rules for reaching them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::rc::Rc;

use chrec_ir::Int;
use rustc_hash::FxHashMap;

use crate::Scalar;
use crate::arguments::mix;
use crate::monitor::{Access, AccessKind, Monitor, PoisonedBytes, Tag};
use crate::stop::{Result, Stop, undefined};
use crate::value::State;

/// How many bytes the live objects may have together.
const MAX_BYTES: u64 = 1 << 28;

/// Names one object for a whole run, even when its address is used again. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(NonZeroU32);

/// One byte of memory. The fields mean what a [`Scalar`]'s do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Byte {
    pub(crate) bits: u8,
    pub(crate) undef: u8,
    pub(crate) state: State,
    /// This byte's part of its pointer's tag.
    pub(crate) tag: u8,
    pub(crate) object: Option<ObjectId>,
}

impl Byte {
    pub(crate) const UNDEF: Byte = Byte { undef: 0xFF, ..Byte::new(0) };
    pub(crate) const POISON: Byte = Byte { state: State::Poison, ..Byte::new(0) };

    pub(crate) const fn new(bits: u8) -> Byte {
        Byte { bits, undef: 0, state: State::Defined, tag: 0, object: None }
    }

    pub(crate) fn of(scalar: Scalar) -> Byte {
        let (bits, undef) = (scalar.bits.unsigned() as u8, scalar.undef.unsigned() as u8);
        Byte { bits, undef, state: scalar.state, tag: 0, object: scalar.object }
    }

    pub(crate) fn scalar(self) -> Scalar {
        let (bits, undef) = (Int::new(8, self.bits.into()), Int::new(8, self.undef.into()));
        Scalar { bits, undef, state: self.state, object: self.object, tag: Tag::NONE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Global,
    Constant,
    /// A function, by its position among the machine's callees.
    Function(usize),
    Heap,
    Stack,
    /// A stack object outside its lifetime.
    DeadStack,
}

impl ObjectKind {
    pub(crate) fn is_stack(self) -> bool {
        matches!(self, ObjectKind::Stack | ObjectKind::DeadStack)
    }
}

pub(crate) struct Object {
    pub(crate) kind: ObjectKind,
    pub(crate) base: u64,
    /// Shared with snapshots until it is next written.
    pub(crate) bytes: Rc<Vec<Byte>>,
}

impl Object {
    /// Whether `address` is in the object or just past it.
    pub(crate) fn spans(&self, address: u64) -> bool {
        address.wrapping_sub(self.base) <= self.bytes.len() as u64
    }
}

pub(crate) struct Memory {
    pub(crate) pointer_width: u32,
    /// It sees every read and write.
    pub(crate) monitor: Monitor,
    /// The live objects.
    objects: FxHashMap<ObjectId, Object>,
    next_id: NonZeroU32,
    live_bytes: u64,
    /// The end of each named object, by its start. They all lie below the heap.
    named: BTreeMap<u64, u64>,
    /// In the order in which they were made.
    named_objects: Vec<ObjectId>,
    heap_start: u64,
    heap_end: u64,
    stack_start: u64,
    stack: Vec<ObjectId>,
}

impl Memory {
    pub(crate) fn new(pointer_width: u32) -> Memory {
        let address_bits = pointer_width.clamp(8, 48);
        Memory {
            pointer_width,
            monitor: Monitor::default(),
            objects: FxHashMap::default(),
            next_id: NonZeroU32::MIN,
            live_bytes: 0,
            named: BTreeMap::new(),
            named_objects: Vec::new(),
            heap_start: 1 << (address_bits - 3),
            heap_end: 1 << (address_bits - 3),
            stack_start: 1 << (address_bits - 2),
            stack: Vec::new(),
        }
    }

    /// What the next object will be called.
    pub(crate) fn next_object(&self) -> ObjectId {
        ObjectId(self.next_id)
    }

    /// A new object, aligned as asked and no better.
    pub(crate) fn allocate(
        &mut self,
        kind: ObjectKind,
        size: u64,
        align: u64,
        fill: Byte,
    ) -> Result<Scalar> {
        self.allocate_with(kind, size, align, || Rc::new(vec![fill; size as usize]))
    }

    /// `contents` gives its `size` bytes, once it is known that there is room.
    fn allocate_with(
        &mut self,
        kind: ObjectKind,
        size: u64,
        align: u64,
        contents: impl FnOnce() -> Rc<Vec<Byte>>,
    ) -> Result<Scalar> {
        let on_stack = kind.is_stack();
        let (free, limit) = match self.stack.last().map(|top| &self.objects[top]) {
            _ if !on_stack => (self.heap_end, self.stack_start),
            Some(top) => (top.base + top.bytes.len() as u64, self.stack_start * 2),
            None => (self.stack_start, self.stack_start * 2),
        };
        let base = first_address_after(free, align);
        if base.saturating_add(size) >= limit {
            return Err(Stop::OutOfMemory);
        }
        let id = self.add_object(kind, base, size, contents)?;
        if on_stack {
            self.stack.push(id);
        } else {
            self.heap_end = base + size;
        }
        Ok(self.pointer_to(id, base))
    }

    /// A global or a function. Its address follows from its name, and so stays the same when a pass
    /// adds or drops another.
    pub(crate) fn allocate_named(
        &mut self,
        name: &str,
        kind: ObjectKind,
        size: u64,
        align: u64,
        contents: impl FnOnce() -> Rc<Vec<Byte>>,
    ) -> Result<Scalar> {
        let half = self.heap_start / 2;
        // Front ends take the distance between two globals to fit 32 bits.
        let spread = half.min(1 << 30);
        let mut base = first_address_after(half / 4 + mix(name) % spread, align);
        while let Some((_, &end)) = self.named.range(..=base.saturating_add(size)).next_back()
            && end >= base
        {
            base = first_address_after(end, align);
        }
        if base.saturating_add(size) >= self.heap_start {
            return Err(Stop::OutOfMemory);
        }
        let id = self.add_object(kind, base, size, contents)?;
        self.named.insert(base, base + size);
        self.named_objects.push(id);
        Ok(self.pointer_to(id, base))
    }

    fn add_object(
        &mut self,
        kind: ObjectKind,
        base: u64,
        size: u64,
        contents: impl FnOnce() -> Rc<Vec<Byte>>,
    ) -> Result<ObjectId> {
        if size > MAX_BYTES - self.live_bytes {
            return Err(Stop::OutOfMemory);
        }
        let id = ObjectId(self.next_id);
        self.next_id = self.next_id.checked_add(1).ok_or(Stop::OutOfMemory)?;
        self.live_bytes += size;
        self.objects.insert(id, Object { kind, base, bytes: contents() });
        Ok(id)
    }

    fn pointer_to(&self, id: ObjectId, base: u64) -> Scalar {
        Scalar { object: Some(id), ..Scalar::new(Int::new(self.pointer_width, base.into())) }
    }

    pub(crate) fn allocate_bytes(
        &mut self,
        kind: ObjectKind,
        align: u64,
        bytes: &[Byte],
    ) -> Result<Scalar> {
        self.allocate_with(kind, bytes.len() as u64, align, || Rc::new(bytes.to_vec()))
    }

    /// Whether a live heap object starts at `pointer`.
    pub(crate) fn is_allocation(&self, pointer: Scalar) -> bool {
        self.object(pointer).is_some_and(|object| {
            object.kind == ObjectKind::Heap && object.base == address(pointer)
        })
    }

    /// Ends the heap object that starts at `pointer`, which counts as writing all of it, and gives
    /// its bytes.
    pub(crate) fn free(&mut self, pointer: Scalar) -> Result<Rc<Vec<Byte>>> {
        match pointer.object {
            Some(id) if self.is_allocation(pointer) => {
                if self.monitor.is_active() {
                    self.report(
                        AccessKind::Write,
                        pointer,
                        self.objects[&id].bytes.len() as u64,
                        1,
                    )?;
                }
                Ok(self.remove(id))
            }
            _ => undefined("freeing what is not a live allocation"),
        }
    }

    fn remove(&mut self, id: ObjectId) -> Rc<Vec<Byte>> {
        let bytes = self.objects.remove(&id).map(|object| object.bytes).unwrap_or_default();
        self.live_bytes -= bytes.len() as u64;
        bytes
    }

    pub(crate) fn stack_height(&self) -> usize {
        self.stack.len()
    }

    /// How many stack objects lie below the one that `pointer` is based on.
    pub(crate) fn height_of(&self, pointer: Scalar) -> Option<usize> {
        self.stack.iter().rposition(|&id| Some(id) == pointer.object)
    }

    /// Ends the stack objects that were made since the stack had this height.
    pub(crate) fn pop_stack(&mut self, height: usize) {
        while self.stack.len() > height
            && let Some(id) = self.stack.pop()
        {
            self.remove(id);
        }
    }

    /// The objects that lie in the same place in every correct run, in order.
    pub(crate) fn named_objects(&self) -> &[ObjectId] {
        &self.named_objects
    }

    /// The live object that `pointer` is based on.
    #[inline]
    pub(crate) fn object(&self, pointer: Scalar) -> Option<&Object> {
        self.objects.get(&pointer.object?)
    }

    /// Of an object that has gone, that is no longer known.
    pub(crate) fn may_be_on_stack(&self, id: ObjectId) -> bool {
        self.objects.get(&id).is_none_or(|object| object.kind.is_stack())
    }

    pub(crate) fn object_mut(&mut self, pointer: Scalar) -> Option<&mut Object> {
        self.objects.get_mut(&pointer.object?)
    }

    /// Bases a pointer that was made from an integer on the object at its address.
    pub(crate) fn with_provenance(&self, pointer: Scalar) -> Scalar {
        if pointer.object.is_some() || pointer.bits.is_zero() {
            return pointer;
        }
        let found = self.objects.iter().find(|(_, object)| object.spans(address(pointer)));
        match found {
            Some((&id, _)) => Scalar { object: Some(id), tag: Tag::UNKNOWN, ..pointer },
            None => pointer,
        }
    }

    pub(crate) fn is_dereferenceable(&self, pointer: Scalar, size: u64) -> bool {
        let pointer = self.with_provenance(pointer);
        check_access(self.object(pointer), pointer, size, 1).is_ok()
    }

    /// Whether a store of one byte at `pointer` would be in bounds, and would spoil no pointer.
    pub(crate) fn is_writable_data(&self, pointer: Scalar) -> bool {
        let Some(object) = self.object(pointer) else { return false };
        matches!(object.kind, ObjectKind::Global | ObjectKind::Heap | ObjectKind::Stack)
            && check_access(Some(object), pointer, 1, 1)
                .is_ok_and(|offset| object.bytes[offset].object.is_none())
    }

    /// The bytes that a load reads.
    #[inline]
    pub(crate) fn read(
        &mut self,
        pointer: Scalar,
        size: u64,
        align: u64,
    ) -> Result<Cow<'_, [Byte]>> {
        let pointer = self.with_provenance(pointer);
        let poisoned = if self.monitor.is_active() {
            self.report(AccessKind::Read, pointer, size, align)?
        } else {
            PoisonedBytes::new()
        };
        let object = self.object(pointer);
        let start = check_access(object, pointer, size, align)?;
        let mut bytes = match object {
            Some(object) if object.kind != ObjectKind::DeadStack => {
                Cow::Borrowed(&object.bytes[start..start + size as usize])
            }
            _ => Cow::Owned(vec![Byte::POISON; size as usize]),
        };
        for offset in poisoned {
            bytes.to_mut()[offset as usize - start] = Byte::POISON;
        }
        Ok(bytes)
    }

    /// Shows an access to the monitor, if it is one that the object allows.
    #[inline(never)]
    fn report(
        &mut self,
        kind: AccessKind,
        pointer: Scalar,
        size: u64,
        align: u64,
    ) -> Result<PoisonedBytes> {
        let object = self.object(pointer);
        let offset = check_access(object, pointer, size, align)? as u64;
        let (Some(object), Some(&Object { kind: object_kind, .. })) = (pointer.object, object)
        else {
            return Ok(PoisonedBytes::new());
        };
        self.monitor.check(&Access { kind, tag: pointer.tag, object, object_kind, offset, size })
    }

    pub(crate) fn read_copy(&mut self, pointer: Scalar, size: u64) -> Result<Vec<Byte>> {
        Ok(self.read(pointer, size, 1)?.into_owned())
    }

    /// The bytes that a store writes.
    #[inline]
    pub(crate) fn write(&mut self, pointer: Scalar, size: u64, align: u64) -> Result<&mut [Byte]> {
        let pointer = self.with_provenance(pointer);
        if self.monitor.is_active() {
            self.report(AccessKind::Write, pointer, size, align)?;
        }
        let object = self.object_mut(pointer);
        let start = check_access(object.as_deref(), pointer, size, align)?;
        match object {
            Some(Object {
                kind: ObjectKind::Global | ObjectKind::Heap | ObjectKind::Stack,
                bytes,
                ..
            }) => Ok(&mut Rc::make_mut(bytes)[start..start + size as usize]),
            Some(Object { kind: ObjectKind::DeadStack, .. }) => {
                undefined("a store to a stack object outside its lifetime")
            }
            _ => undefined("a store to a constant"),
        }
    }
}

#[inline]
pub(crate) fn address(pointer: Scalar) -> u64 {
    pointer.bits.unsigned() as u64
}

/// One that is aligned as asked and no better. It leaves a gap, so that the end of one object is
/// never the start of the next.
fn first_address_after(end: u64, align: u64) -> u64 {
    (end + 1).next_multiple_of(align) | align
}

/// `pointer` moved on by `bytes`.
pub(crate) fn advanced(pointer: Scalar, bytes: u64) -> Scalar {
    Scalar { bits: pointer.bits + Int::new(pointer.width(), bytes.into()), ..pointer }
}

/// The offset of an access into its object.
#[inline]
fn check_access(object: Option<&Object>, pointer: Scalar, size: u64, align: u64) -> Result<usize> {
    let object = match object {
        _ if pointer.is_poison() => return undefined("an access through a poison pointer"),
        _ if pointer.has_undef() => return undefined("an access through an undef pointer"),
        Some(object) => object,
        None if pointer.object.is_some() => {
            return undefined("an access to an object that has ended");
        }
        None if pointer.bits.is_zero() => return undefined("an access through a null pointer"),
        None => return undefined("an access through a pointer to no object"),
    };
    let (offset, length) = (address(pointer).wrapping_sub(object.base), object.bytes.len() as u64);
    if offset > length || size > length - offset {
        let offset = offset as i64;
        return undefined(format!(
            "an access to {size} bytes at offset {offset} of {length} bytes"
        ));
    }
    if address(pointer) & (align - 1) != 0 {
        return undefined(format!("an access that is not aligned to {align} bytes"));
    }
    Ok(offset as usize)
}
