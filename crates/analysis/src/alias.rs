//! Which accesses may touch the same memory.
//!
//! One query traces all pointers of a body, and each question after that takes constant time.
//! The answers are about the values as they were, so they stay true while an editor changes them.

use std::sync::{Arc, OnceLock};

use chrec_ir::{
    AccessTag, AttributeFlags, BlockId, Effects, Op, Provenance, Scopes, Table, Value, ValueId,
};
use salsa::Database;

use crate::pointers::{Pointer, advance, classify, trace};
use crate::scopes::Declarations;
use crate::{Code, Flow, LoopId, flow};

/// What the pointers of a body point into.
#[derive(Debug, PartialEq, Eq)]
pub struct Aliasing {
    pub(crate) flow: Flow,
    pub(crate) pointers: Table<ValueId, Pointer>,
    pub(crate) kinds: Table<ValueId, Provenance>,
    declarations: Declarations,
    /// The first call in the entry block that is more than a marker.
    pub(crate) first_call: Option<ValueId>,
    /// Few bodies need this, so it waits for the first question.
    pub(crate) after_frees: OnceLock<Table<BlockId, bool>>,
}

/// Some bytes of memory.
#[derive(Clone, Debug)]
pub struct Location {
    pointer: Pointer,
    /// `None` stands for anything that can be reached from the pointer, in either direction.
    size: Option<u64>,
    tag: Option<AccessTag>,
    scopes: Option<Arc<Scopes>>,
}

impl Location {
    /// Equal for locations that start at the same address: a pointer and an offset from it.
    pub fn start(&self) -> (ValueId, i32) {
        (self.pointer.base, self.pointer.offset)
    }

    /// The object that it lies in, or else the pointer that it was traced back to.
    pub fn object(&self) -> ValueId {
        self.pointer.object
    }

    /// How many bytes it has, if that is known.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The alias scopes that hold of it.
    pub fn scopes(&self) -> Option<&Arc<Scopes>> {
        self.scopes.as_ref()
    }

    /// The same bytes, whatever type they are accessed as and in whatever scopes.
    pub fn untagged(self) -> Location {
        Location { tag: None, scopes: None, ..self }
    }

    /// The same bytes, without what `inbounds nuw` says of where in the object they lie.
    pub fn unbounded(self) -> Location {
        Location { pointer: Pointer { least: None, ..self.pointer }, ..self }
    }

    /// Any bytes of the same object, with the same type and scopes.
    pub fn anywhere(self) -> Location {
        Location { size: None, ..self }
    }

    /// How far into this location `part` begins, if it lies wholly inside.
    pub fn offset_of(&self, part: &Location) -> Option<u64> {
        let offset = u64::try_from(part.pointer.offset - self.pointer.offset).ok()?;
        (self.pointer.base == part.pointer.base && offset.checked_add(part.size?)? <= self.size?)
            .then_some(offset)
    }

    /// The `size` bytes that begin `offset` bytes into this location.
    pub fn part(&self, offset: u64, size: u64) -> Option<Location> {
        let offset = advance(self.pointer.offset, offset.try_into().ok()?)?;
        Some(Location {
            pointer: Pointer { offset, ..self.pointer },
            size: Some(size),
            ..self.clone()
        })
    }

    /// Whether all of this lies before the earliest byte that `other` may have.
    fn ends_before(&self, other: &Location) -> bool {
        let (this, that) = (self.pointer, other.pointer);
        let least = if this.base == that.base {
            Some(0)
        } else {
            that.least.filter(|_| this.base == that.object)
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
    let body = &*flow.body;
    Aliasing {
        flow: flow.clone(),
        kinds: classify(flow, &pointers),
        pointers,
        declarations: Declarations::of(flow),
        first_call: body
            .instructions(body.entry())
            .find(|&at| body.op(at).is_call() && !body.op(at).is_marker()),
        after_frees: OnceLock::new(),
    }
}

impl Aliasing {
    /// The bytes from `pointer` on. `None` if the body does not have that value.
    pub fn location(&self, pointer: ValueId, size: Option<u64>) -> Option<Location> {
        Some(Location { pointer: *self.pointers.get(pointer)?, size, tag: None, scopes: None })
    }

    /// What a load or a store touches. It may be one of an editor of the body.
    pub fn accessed(&self, access: Value<'_>) -> Option<Location> {
        let (pointer, ty) = access.access()?;
        Some(Location {
            tag: access.access_tag().cloned(),
            scopes: access.scopes().and_then(|scopes| self.declarations.filter(scopes, |_| true)),
            ..self.location(pointer, self.flow.body.target().store_size(ty))?
        })
    }

    /// What a plain store, copy or fill writes. It has no size if the length is no constant.
    pub fn written(&self, write: Value<'_>) -> Option<Location> {
        match write.op {
            Op::Store if write.is_plain_access() => self.accessed(write),
            _ if write.is_plain_block_operation() => self.block_argument(write, 0),
            _ => None,
        }
    }

    /// What a plain copy reads.
    pub fn copied(&self, copy: Value<'_>) -> Option<Location> {
        let is_copy = copy.op.intrinsic()?.is_block_copy() && copy.is_plain_block_operation();
        self.block_argument(copy, 1).filter(|_| is_copy)
    }

    fn block_argument(&self, operation: Value<'_>, position: usize) -> Option<Location> {
        let length = operation.values().resolved(*operation.operands.get(2)?).int();
        self.location(
            operation.operands[position],
            length.and_then(|length| u64::try_from(length).ok()),
        )
    }

    /// The same location for a question about accesses in other iterations of a loop.
    pub fn across_iterations(&self, location: Location, id: LoopId) -> Location {
        Location {
            scopes: location.scopes.as_ref().and_then(|scopes| self.lasting_scopes(scopes, id)),
            ..location
        }
    }

    /// All that a load or a store of a loop may touch on any iteration.
    pub fn in_all_iterations(&self, access: Value<'_>, id: LoopId) -> Location {
        let location = self.accessed(access).expect("it is a load or a store of the body");
        Location { size: None, ..self.across_iterations(location, id) }
    }

    /// Those of `scopes` that hold through all iterations of a loop.
    pub fn lasting_scopes(&self, scopes: &Arc<Scopes>, id: LoopId) -> Option<Arc<Scopes>> {
        self.declarations.filter(scopes, |declaring| !self.flow.loops.encloses(id, declaring))
    }

    /// The scopes of an instruction, but for those that are declared in a loop which it is not in.
    pub fn confined_scopes(&self, value: ValueId) -> Option<Arc<Scopes>> {
        self.declarations.filter(self.flow.body.get(value).scopes()?, |declaring| {
            self.flow.is_inside(value, declaring)
        })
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
        !apart
            && one
                .tag
                .as_ref()
                .zip(other.tag.as_ref())
                .is_none_or(|(one, other)| one.may_alias(other))
            && one
                .scopes
                .as_ref()
                .zip(other.scopes.as_ref())
                .is_none_or(|(one, other)| one.may_alias(other))
    }

    /// Whether nothing writes to the location while the function runs.
    pub fn is_immutable(&self, location: &Location) -> bool {
        let object = self.flow.body.get(location.pointer.object);
        matches!(object.op, Op::Global | Op::Parameter)
            && object.has(AttributeFlags::NOALIAS | AttributeFlags::READONLY)
    }

    /// Whether only pointers that the body derives from the location's object can reach it.
    pub fn is_private(&self, location: &Location) -> bool {
        self.kinds[location.pointer.object] == Provenance::Local { escapes: false }
    }

    /// Whether `instruction` may do one of `wanted` to the location. That is [`Effects::READS`],
    /// [`Effects::WRITES`] or both.
    pub fn may_touch(&self, instruction: Value<'_>, wanted: Effects, location: &Location) -> bool {
        let effects = instruction.effects();
        let wanted = if self.is_immutable(location) { wanted - Effects::WRITES } else { wanted };
        let possible = effects & wanted;
        if possible.is_empty() {
            return false;
        }
        if instruction.is_unordered_access() {
            return self
                .accessed(instruction)
                .is_none_or(|other| self.may_overlap(location, &other));
        }
        if effects.intersects(Effects::RETURNS_TWICE | Effects::POPS_STACK) {
            return true;
        }
        // An atomic access orders all others, whatever its own scopes are.
        let scopes = instruction.scopes().filter(|_| instruction.op.is_call());
        if scopes.zip(location.scopes.as_ref()).is_some_and(|(own, other)| !own.may_alias(other)) {
            return false;
        }
        possible.intersects(Effects::OTHER_MEMORY) && !self.is_private(location)
            || possible.intersects(Effects::ARGUMENT_MEMORY)
                && self.may_touch_through_operands(instruction, possible, location)
    }

    /// Whether an access or a call may use a pointer that is based on the object of `whole`, a
    /// location of unknown size.
    pub fn may_reach(&self, instruction: Value<'_>, whole: &Location) -> bool {
        let is_based = |&operand: &ValueId| {
            instruction.values().ty(operand).scalar().is_pointer()
                && self.location(operand, None).is_none_or(|other| self.may_overlap(whole, &other))
        };
        match instruction.access() {
            Some((address, _)) => is_based(&address),
            None => !self.is_private(whole) || instruction.arguments().iter().any(is_based),
        }
    }

    fn may_touch_through_operands(
        &self,
        instruction: Value<'_>,
        possible: Effects,
        location: &Location,
    ) -> bool {
        let values = instruction.values();
        let is_block_operation =
            instruction.op.intrinsic().is_some_and(|own| own.is_block_operation());
        let length =
            if is_block_operation { values.resolved(instruction.operands[2]).int() } else { None };
        let length = length.and_then(|length| u64::try_from(length).ok());
        let operands = &instruction.operands[usize::from(instruction.op.has_callee())..];
        operands.iter().enumerate().any(|(position, &operand)| {
            if !values.ty(operand).scalar().is_pointer() {
                return false;
            }
            let has = |flag| instruction.argument_has(position, flag);
            let is_copied = instruction.copied_argument(position).is_some();
            let reads = possible.contains(Effects::READS_ARGUMENTS)
                && (is_copied || !has(AttributeFlags::WRITEONLY));
            let writes = possible.contains(Effects::WRITES_ARGUMENTS)
                && !is_copied
                && !has(AttributeFlags::READONLY);
            (reads || writes)
                && self
                    .location(operand, length)
                    .is_none_or(|other| self.may_overlap(location, &other))
        })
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
