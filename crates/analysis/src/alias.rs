//! Which accesses may touch the same memory.
//!
//! One query traces all pointers of a body, and each question after that takes constant time.
//! The answers are about the values as they were, so they stay true while an editor changes them.

use std::sync::Arc;

use chrec_ir::{
    AccessTag, Body, Effects, Flags, Id, Intrinsic, Op, Provenance, Table, ValueData, ValueId,
};
use salsa::Database;

use crate::pointers::{Pointer, classify, trace};
use crate::{Code, flow};

/// How many constant steps may lead from an object to an address that is known to be readable.
const MAX_STEPS: usize = 16;

/// What the pointers of a body point into.
#[derive(Debug, PartialEq, Eq)]
pub struct Aliasing {
    body: Arc<Body>,
    pointers: Table<ValueId, Pointer>,
    kinds: Table<ValueId, Provenance>,
    /// The entry block's first call. The stack cannot have been saved before it.
    first_call: Option<ValueId>,
}

/// Some bytes of memory.
#[derive(Clone, Debug)]
pub struct Location {
    pointer: Pointer,
    /// `None` stands for anything that can be reached from the pointer, in either direction.
    size: Option<u64>,
    tag: Option<AccessTag>,
}

impl Location {
    /// Equal for locations that start at the same address: a pointer and an offset from it.
    pub fn start(&self) -> (ValueId, i32) {
        (self.pointer.base, self.pointer.offset)
    }

    /// The same bytes, whatever type they are accessed as.
    pub fn untagged(self) -> Location {
        Location { tag: None, ..self }
    }

    /// The same bytes, without what `inbounds nuw` says of where in the object they lie.
    pub fn unbounded(self) -> Location {
        Location { pointer: Pointer { least: None, ..self.pointer }, ..self }
    }

    /// Whether all of this lies before the earliest byte that `other` may have.
    fn ends_before(&self, other: &Location) -> bool {
        let (this, that) = (self.pointer, other.pointer);
        let least = match () {
            _ if this.base == that.base => Some(0),
            _ if this.base == that.object => that.least,
            _ => None,
        };
        let gap = least.map(|least| i64::from(least) + i64::from(that.offset - this.offset));
        let fits = |(size, gap): (u64, i64)| u64::try_from(gap).is_ok_and(|gap| size <= gap);
        other.size.is_some_and(|size| size < 1 << 30) && self.size.zip(gap).is_some_and(fits)
    }
}

/// Traces the pointers of a function or a nest.
#[salsa::tracked]
pub fn aliasing<'db>(db: &'db dyn Database, code: Code<'db>) -> Aliasing {
    let _span = tracing::debug_span!("aliasing").entered();
    let flow = flow(db, code);
    let pointers = trace(flow);
    let body = Arc::clone(&flow.body);
    let first_call = body.instructions(body.entry()).find(|&at| body[at].op.call().is_some());
    Aliasing { body, kinds: classify(flow, &pointers), pointers, first_call }
}

impl Aliasing {
    /// The bytes from `pointer` on. `None` if the body does not have that value.
    pub fn location(&self, pointer: ValueId, size: Option<u64>) -> Option<Location> {
        Some(Location { pointer: *self.pointers.get(pointer)?, size, tag: None })
    }

    /// What a load or a store touches.
    pub fn accessed(&self, access: &ValueData) -> Option<Location> {
        let (pointer, ty) = match (&access.op, &access.operands[..]) {
            (Op::Load, &[pointer]) => (pointer, Some(&access.ty)),
            (Op::Store, &[value, pointer]) => (pointer, self.known(value).map(|data| &data.ty)),
            _ => return None,
        };
        let size = ty.and_then(|ty| self.body.target().store_size(ty));
        Some(Location { tag: access.access_tag().cloned(), ..self.location(pointer, size)? })
    }

    fn known(&self, value: ValueId) -> Option<&ValueData> {
        (value.index() < self.body.value_count()).then(|| &self.body[value])
    }

    /// Whether two locations may share a byte. A value that both are derived from is taken to be
    /// the same in both, so one of them must not come from an earlier iteration of that value.
    pub fn may_overlap(&self, one: &Location, other: &Location) -> bool {
        use Provenance::*;
        let (object, other_object) = (one.pointer.object, other.pointer.object);
        let apart = match (self.kinds[object], self.kinds[other_object]) {
            _ if object == other_object => one.ends_before(other) || other.ends_before(one),
            (Global | Local { .. }, Global | Local { .. }) => true,
            (Local { .. }, Argument) | (Argument, Local { .. }) => true,
            (Local { escapes }, Foreign) | (Foreign, Local { escapes }) => !escapes,
            _ => false,
        };
        !apart && one.tag.as_ref().zip(other.tag.as_ref()).is_none_or(|(a, b)| a.may_alias(b))
    }

    /// Whether nothing writes to the location while the function runs.
    pub fn is_immutable(&self, location: &Location) -> bool {
        let object = &self.body[location.pointer.object];
        matches!(object.op, Op::Global | Op::Parameter)
            && object.flags.contains(Flags::NOALIAS | Flags::READONLY)
    }

    /// Whether `instruction` may do one of `wanted`, which is reading, writing or both, to
    /// the location.
    pub fn may_touch(&self, instruction: &ValueData, wanted: Effects, location: &Location) -> bool {
        let effects = instruction.effects();
        let wanted = if self.is_immutable(location) { wanted - Effects::WRITES } else { wanted };
        if !effects.intersects(wanted) {
            return false;
        }
        let overlaps =
            |other: Option<Location>| other.is_none_or(|other| self.may_overlap(location, &other));
        if instruction.is_plain_access() {
            return overlaps(self.accessed(instruction));
        }
        let is_private =
            self.kinds[location.pointer.object] == Provenance::Local { escapes: false };
        if effects.contains(Effects::ANY_MEMORY) && !is_private
            || effects.intersects(Effects::RETURNS_TWICE | Effects::POPS_STACK)
        {
            return true;
        }
        let length = match instruction.op.intrinsic() {
            Some(Intrinsic::MemoryCopy | Intrinsic::MemoryMove | Intrinsic::MemorySet) => {
                let length = self.known(instruction.operands[3]).map(|data| &data.op);
                if let Some(&Op::Int(length @ 0..)) = length { Some(length as u64) } else { None }
            }
            _ => None,
        };
        let call = instruction.op.call();
        let mut operands = instruction.operands.iter().enumerate().skip(call.iter().len());
        effects.contains(Effects::ARGUMENT_MEMORY)
            && operands.any(|(position, &operand)| {
                let passed = call.and_then(|call| call.arguments.get(position - 1));
                let is_spared = !wanted.contains(Effects::READS)
                    && passed.is_some_and(|passed| passed.flags.contains(Flags::READONLY));
                let is_pointer =
                    self.known(operand).is_none_or(|data| data.ty.scalar().is_pointer());
                is_pointer && !is_spared && overlaps(self.location(operand, length))
            })
    }

    /// How many bytes from `pointer` on can be read anywhere in the function, and the logarithm
    /// of its alignment.
    pub fn readable(&self, pointer: ValueId) -> Option<(u64, u8)> {
        let Pointer { base, offset, .. } = *self.pointers.get(pointer)?;
        let data = &self.body[base];
        let size = match &data.op {
            Op::Alloca(stored) if data.operands.is_empty() && stored.is_certain() => {
                stored.size().filter(|_| self.is_never_popped(base))?
            }
            Op::Parameter | Op::Global => data.notes.as_ref()?.dereferenceable,
            _ => return None,
        };
        let align = data.align.unwrap_or(0).min(offset.trailing_zeros() as u8);
        let rest = size.checked_sub(offset.try_into().ok()?)?;
        self.only_advances(base, pointer).then_some((rest, align))
    }

    /// Whether an `alloca` lasts until the function returns, whatever `llvm.stackrestore` does.
    fn is_never_popped(&self, alloca: ValueId) -> bool {
        self.body[alloca].block == Some(self.body.entry())
            && self.first_call.is_none_or(|call| alloca < call)
    }

    /// Whether no step from `base` to `pointer` goes back. One that does may make the address
    /// poison although it ends up inside the object.
    fn only_advances(&self, base: ValueId, mut pointer: ValueId) -> bool {
        for _ in 0..MAX_STEPS {
            if pointer == base {
                return true;
            }
            let operands = &self.body[pointer].operands;
            if operands[1..].iter().any(|&index| !matches!(self.body[index].op, Op::Int(0..))) {
                return false;
            }
            pointer = operands[0];
        }
        false
    }

    /// What can be said of `pointer` to code that does not see how it is derived.
    pub fn provenance(&self, pointer: ValueId) -> Provenance {
        let object = self.pointers[pointer].object;
        match self.kinds[object] {
            kind if object == pointer => kind,
            Provenance::Local { escapes: false } => Provenance::Unknown,
            Provenance::Local { escapes: true } | Provenance::Global => Provenance::Foreign,
            kind => kind,
        }
    }
}
