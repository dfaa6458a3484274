//! Objects, their bytes and the rules for reaching them.

use std::num::NonZeroU32;
use std::rc::Rc;

use chrec_ir::Int;
use rustc_hash::FxHashMap;

use crate::Scalar;
use crate::stop::{Result, Stop, undefined};
use crate::value::State;

/// How many bytes the live objects may have together.
const MAX_BYTES: u64 = 1 << 28;

/// Names one object for a whole run, even when its address is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ObjectId(NonZeroU32);

/// One byte of memory. The fields mean what a [`Scalar`]'s do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Byte {
    pub(crate) bits: u8,
    pub(crate) undef: u8,
    pub(crate) state: State,
    pub(crate) object: Option<ObjectId>,
}

impl Byte {
    pub(crate) const UNDEF: Byte = Byte { undef: 0xFF, ..Byte::new(0) };
    pub(crate) const POISON: Byte = Byte { state: State::Poison, ..Byte::new(0) };

    pub(crate) const fn new(bits: u8) -> Byte {
        Byte { bits, undef: 0, state: State::Defined, object: None }
    }

    pub(crate) fn of(scalar: Scalar) -> Byte {
        let (bits, undef) = (scalar.bits.unsigned() as u8, scalar.undef.unsigned() as u8);
        Byte { bits, undef, state: scalar.state, object: scalar.object }
    }

    pub(crate) fn scalar(self) -> Scalar {
        let (bits, undef) = (Int::new(8, self.bits.into()), Int::new(8, self.undef.into()));
        Scalar { bits, undef, state: self.state, object: self.object }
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
    /// The live objects.
    objects: FxHashMap<ObjectId, Object>,
    next_id: NonZeroU32,
    live_bytes: u64,
    heap_end: u64,
    /// The stack has addresses of its own, so that removing an `alloca` moves no other object.
    stack_start: u64,
    stack: Vec<ObjectId>,
}

impl Memory {
    pub(crate) fn new(pointer_width: u32) -> Memory {
        let address_bits = pointer_width.clamp(8, 48);
        Memory {
            pointer_width,
            objects: FxHashMap::default(),
            next_id: NonZeroU32::MIN,
            live_bytes: 0,
            heap_end: 1 << (address_bits - 6),
            stack_start: 1 << (address_bits - 2),
            stack: Vec::new(),
        }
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
    pub(crate) fn allocate_with(
        &mut self,
        kind: ObjectKind,
        size: u64,
        align: u64,
        contents: impl FnOnce() -> Rc<Vec<Byte>>,
    ) -> Result<Scalar> {
        let on_stack = matches!(kind, ObjectKind::Stack | ObjectKind::DeadStack);
        let (free, limit) = match self.stack.last().map(|top| &self.objects[top]) {
            _ if !on_stack => (self.heap_end, self.stack_start),
            Some(top) => (top.base + top.bytes.len() as u64, self.stack_start * 2),
            None => (self.stack_start, self.stack_start * 2),
        };
        // A gap, so that the end of one object is never the start of the next.
        let base = (free + 1).next_multiple_of(align) | align;
        if size > MAX_BYTES - self.live_bytes || base + size >= limit {
            return Err(Stop::OutOfMemory);
        }
        let id = ObjectId(self.next_id);
        self.next_id = self.next_id.checked_add(1).ok_or(Stop::OutOfMemory)?;
        self.live_bytes += size;
        self.objects.insert(id, Object { kind, base, bytes: contents() });
        if on_stack {
            self.stack.push(id);
        } else {
            self.heap_end = base + size;
        }
        Ok(Scalar { object: Some(id), ..Scalar::new(Int::new(self.pointer_width, base.into())) })
    }

    pub(crate) fn allocate_bytes(
        &mut self,
        kind: ObjectKind,
        align: u64,
        bytes: &[Byte],
    ) -> Result<Scalar> {
        let pointer = self.allocate(kind, bytes.len() as u64, align, Byte::UNDEF)?;
        self.write(pointer, bytes.len() as u64, 1)?.copy_from_slice(bytes);
        Ok(pointer)
    }

    /// Ends the heap object that starts at `pointer`, and gives its bytes.
    pub(crate) fn free(&mut self, pointer: Scalar) -> Result<Rc<Vec<Byte>>> {
        match (pointer.object, self.object(pointer)) {
            (Some(id), Some(object))
                if object.kind == ObjectKind::Heap && object.base == address(pointer) =>
            {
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

    /// The addresses from here up may differ between two correct runs.
    pub(crate) fn stack_start(&self) -> u64 {
        self.stack_start
    }

    /// The live object that `pointer` is based on.
    #[inline]
    pub(crate) fn object(&self, pointer: Scalar) -> Option<&Object> {
        self.objects.get(&pointer.object?)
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
        Scalar { object: found.map(|(&id, _)| id), ..pointer }
    }

    pub(crate) fn is_dereferenceable(&self, pointer: Scalar, size: u64) -> bool {
        let pointer = self.with_provenance(pointer);
        check_access(self.object(pointer), pointer, size, 1).is_ok()
    }

    /// The bytes that a load reads; `None` for a stack object outside its lifetime.
    #[inline]
    pub(crate) fn read(&self, pointer: Scalar, size: u64, align: u64) -> Result<Option<&[Byte]>> {
        let pointer = self.with_provenance(pointer);
        let object = self.object(pointer);
        let start = check_access(object, pointer, size, align)?;
        let alive = object.filter(|object| object.kind != ObjectKind::DeadStack);
        Ok(alive.map(|object| &object.bytes[start..start + size as usize]))
    }

    pub(crate) fn read_copy(&self, pointer: Scalar, size: u64) -> Result<Vec<Byte>> {
        let bytes = self.read(pointer, size, 1)?;
        Ok(bytes.map_or_else(|| vec![Byte::POISON; size as usize], <[Byte]>::to_vec))
    }

    /// The bytes that a store writes.
    #[inline]
    pub(crate) fn write(&mut self, pointer: Scalar, size: u64, align: u64) -> Result<&mut [Byte]> {
        let pointer = self.with_provenance(pointer);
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
