//! Which arguments of the running calls a pointer is based on.
//!
//! Each promise about arguments takes a *slot*, and sets that slot's bit in the pointers that it
//! speaks of. A pointer may outlive the call, whose slot then goes to another. So its *marks* also hold
//! the time at which they were last changed, and a bit counts only if its slot is no younger.
//!
//! The pointer itself carries a [`Tag`], the number of its marks, which fits into four bytes of memory.

/// How many promises can be checked at once.
pub(super) const MAX_SLOTS: usize = 31;
/// How many arguments one run can mark, which takes 128 MB.
const MAX_TAGS: usize = 1 << 24;
/// Set in a pointer that was made from an integer.
const FROM_INTEGER: u64 = 1 << MAX_SLOTS;

/// One use of a bit of the marks.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) number: usize,
    /// When it was given out.
    pub(super) since: u32,
}

/// Whether a pointer is based on the arguments of one slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    Based,
    NotBased,
    /// The pointer comes from an integer, which any pointer may have contributed to.
    Unknown,
}

/// A place in the [`TagTable`]. In memory, each byte of a pointer holds one byte of its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag(pub(crate) u32);

impl Tag {
    /// Based on no argument.
    pub(crate) const NONE: Tag = Tag(0);
    /// Perhaps based on any.
    pub(crate) const UNKNOWN: Tag = Tag(1);

    /// What the bytes of a pointer of this width hold.
    #[inline]
    pub(crate) fn narrowed(self, width: u32) -> Tag {
        if self.0.unbounded_shr(width) == 0 { self } else { Tag::UNKNOWN }
    }
}

/// The marks of every tag of one run.
pub(super) struct TagTable(Vec<Marks>);

impl Default for TagTable {
    fn default() -> TagTable {
        TagTable(vec![Marks(0), Marks(FROM_INTEGER)])
    }
}

impl TagTable {
    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= MAX_TAGS
    }

    /// A pointer that is pieced together from the bytes of others may have a tag that was never given out.
    pub(super) fn marks(&self, tag: Tag) -> Marks {
        self.0.get(tag.0 as usize).copied().unwrap_or(Marks(FROM_INTEGER))
    }

    pub(super) fn add(&mut self, marks: Marks) -> Tag {
        self.0.push(marks);
        Tag(self.0.len() as u32 - 1)
    }
}

/// A time in the high half, and the bits of the slots in the low one.
#[derive(Clone, Copy)]
pub(super) struct Marks(u64);

impl Marks {
    /// Whether the bit of `slot` speaks of this use of it, and not of an earlier one.
    pub(super) fn knows(self, slot: Slot) -> bool {
        self.0 >> 32 >= slot.since.into()
    }

    pub(super) fn basis(self, slot: Slot) -> Basis {
        if self.knows(slot) && self.0 >> slot.number & 1 == 1 {
            Basis::Based
        } else if self.0 & FROM_INTEGER != 0 {
            Basis::Unknown
        } else {
            Basis::NotBased
        }
    }

    /// Whether it got the bit of `slot`, and has not changed since that was given up at `until`.
    pub(super) fn was_marked(self, slot: Slot, until: u32) -> bool {
        self.basis(slot) == Basis::Based && self.0 >> 32 <= until.into()
    }

    /// Adds the newest slot. Only the first `current` of the others are still those that it knows.
    pub(super) fn with_slot(self, slot: Slot, current: usize) -> Marks {
        let kept = self.0 & (FROM_INTEGER | ((1 << current) - 1));
        Marks(u64::from(slot.since) << 32 | kept | 1 << slot.number)
    }
}
