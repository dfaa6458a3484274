//! Which arguments of the running calls a pointer is based on.
//!
//! Each promise about arguments takes a *slot*, and sets that slot's bit in the pointers that it
//! speaks of. A pointer may outlive the call, whose slot then goes to another. So a tag also holds
//! the time at which it was last changed, and a bit counts only if its slot is no younger.

/// How many promises can be checked at once.
pub(super) const MAX_SLOTS: usize = 31;
/// Set in a pointer that was made from an integer.
const FROM_INTEGER: u64 = 1 << MAX_SLOTS;
/// The same in the bytes of a narrow pointer.
const NARROW_UNKNOWN: u64 = 1 << 15;

/// One use of a bit of the tags.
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

/// A time in the high half, and the bits of the slots in the low one. In memory, each byte of a
/// pointer holds one byte of its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag(pub(crate) u64);

impl Tag {
    /// Based on no argument.
    pub(crate) const NONE: Tag = Tag(0);
    /// Perhaps based on any.
    pub(crate) const UNKNOWN: Tag = Tag(FROM_INTEGER);

    /// What the bytes of a pointer of this width hold. Four have room for the first 15 slots, and for
    /// a time of 16 bits. What does not fit is taken to come from an integer.
    #[inline]
    pub(crate) fn packed(self, width: u32) -> u64 {
        let (time, slots) = (self.0 >> 32, self.0 & u64::from(u32::MAX));
        match width {
            64.. => self.0,
            _ if time >> 16 == 0 && slots < NARROW_UNKNOWN => time << 16 | slots,
            _ => NARROW_UNKNOWN,
        }
    }

    #[inline]
    pub(crate) fn unpacked(bits: u64, width: u32) -> Tag {
        match width {
            64.. => Tag(bits),
            32.. if bits & NARROW_UNKNOWN == 0 => Tag(bits >> 16 << 32 | bits & 0xFFFF),
            _ => Tag::UNKNOWN,
        }
    }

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
    pub(super) fn with_slot(self, slot: Slot, current: usize) -> Tag {
        let kept = self.0 & (FROM_INTEGER | ((1 << current) - 1));
        Tag(u64::from(slot.since) << 32 | kept | 1 << slot.number)
    }
}
