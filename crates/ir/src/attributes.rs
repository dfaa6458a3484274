//! The attributes of a parameter, an argument or a result.

use std::sync::Arc;

use bitflags::bitflags;
use smol_str::SmolStr;

use crate::types::write_number;
use crate::{Int, SizedType};

bitflags! {
    /// The attributes of a value that are one word each.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AttributeFlags: u32 {
        /// `inreg`
        const IN_REGISTER = 1;
        /// `noalias`. On a global: it is an object of its own, and no alias of another.
        const NOALIAS = 1 << 1;
        /// `nofree`
        const NOFREE = 1 << 2;
        /// `noundef`: the value is neither undef nor poison, or behaviour is undefined.
        const NOUNDEF = 1 << 3;
        /// `nonnull`
        const NONNULL = 1 << 4;
        /// `readonly`: nothing is written through this pointer. On a global: it is a constant.
        const READONLY = 1 << 5;
        /// `writeonly`: nothing is read through this pointer. With `readonly`, `readnone`.
        const WRITEONLY = 1 << 6;
        /// `returned`
        const RETURNED = 1 << 7;
        /// `signext`
        const SIGNEXT = 1 << 8;
        /// `zeroext`
        const ZEROEXT = 1 << 9;
        /// `swifterror`
        const SWIFT_ERROR = 1 << 10;
        /// `captures(none)`
        const NOCAPTURE = 1 << 11;
        /// `nest`
        const NEST = 1 << 12;
        /// `swiftself`
        const SWIFT_SELF = 1 << 13;
        /// `swiftasync`
        const SWIFT_ASYNC = 1 << 14;
        /// `inalloca`, on an `alloca`.
        const IN_ALLOCA = 1 << 15;
        /// `captures(address)`: the address may be compared, but no pointer that can be used for an
        /// access outlives the call.
        const UNRETAINED = 1 << 16;
    }
}

impl AttributeFlags {
    /// In the order in which LLVM writes them, but for `captures(none)`, which it puts later.
    const KEYWORDS: [(&str, AttributeFlags); 15] = [
        ("inreg", Self::IN_REGISTER),
        ("nest", Self::NEST),
        ("noalias", Self::NOALIAS),
        ("nofree", Self::NOFREE),
        ("noundef", Self::NOUNDEF),
        ("nonnull", Self::NONNULL),
        ("readnone", Self::READONLY.union(Self::WRITEONLY)),
        ("readonly", Self::READONLY),
        ("returned", Self::RETURNED),
        ("signext", Self::SIGNEXT),
        ("swiftasync", Self::SWIFT_ASYNC),
        ("swifterror", Self::SWIFT_ERROR),
        ("swiftself", Self::SWIFT_SELF),
        ("writeonly", Self::WRITEONLY),
        ("zeroext", Self::ZEROEXT),
    ];

    /// The flags that a word stands for.
    #[inline]
    pub fn from_keyword(keyword: &str) -> Option<AttributeFlags> {
        match keyword {
            "noundef" => Some(Self::NOUNDEF),
            _ => Self::KEYWORDS.iter().find(|entry| entry.0 == keyword).map(|entry| entry.1),
        }
    }
}

crate::keywords::keywords! {
    /// An attribute that says what a pointer points to, and how that is passed.
    Pointee {
        ByValue "byval", ByReference "byref", StructResult "sret", Element "elementtype",
        InAlloca "inalloca", Preallocated "preallocated",
    }
}

/// The attributes of a parameter, an argument or a result. A load's `!range`, `!nonnull` and
/// `!noundef` are held in the same way, and so is what is known of a global's address.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    /// Those that are one word.
    pub flags: AttributeFlags,
    /// The base-two logarithm of `align`.
    pub align: Option<u8>,
    uncommon: Option<Arc<Uncommon>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Uncommon {
    dereferenceable: u64,
    range: Option<(Int, Int)>,
    pointee: Option<(Pointee, SizedType)>,
    unknown: Vec<SmolStr>,
}

impl From<AttributeFlags> for Attributes {
    fn from(flags: AttributeFlags) -> Attributes {
        Attributes::of(flags)
    }
}

impl Attributes {
    /// No attributes.
    pub const NONE: Attributes =
        Attributes { flags: AttributeFlags::empty(), align: None, uncommon: None };

    /// These flags and nothing else.
    pub const fn of(flags: AttributeFlags) -> Attributes {
        Attributes { flags, align: None, uncommon: None }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.flags.is_empty() && self.align.is_none() && self.uncommon.is_none()
    }

    /// Whether it has all of these flags. `dereferenceable` implies `noundef`, and `captures(none)`
    /// implies `captures(address)`.
    #[inline]
    pub fn has(&self, flags: AttributeFlags) -> bool {
        self.flags.contains(flags)
            || flags == AttributeFlags::NOUNDEF && self.dereferenceable() > 0
            || flags == AttributeFlags::UNRETAINED && self.flags.contains(AttributeFlags::NOCAPTURE)
    }

    /// How many bytes from the pointer on can be read.
    #[inline]
    pub fn dereferenceable(&self) -> u64 {
        self.uncommon.as_ref().map_or(0, |uncommon| uncommon.dereferenceable)
    }

    /// The first and the last value of `range`, outside which the value is poison. It may wrap.
    #[inline]
    pub fn range(&self) -> Option<(Int, Int)> {
        self.uncommon.as_ref()?.range
    }

    /// `byval`, `sret` or one of their kin, with its type.
    #[inline]
    pub fn pointee(&self) -> Option<(Pointee, &SizedType)> {
        let (kind, ty) = self.uncommon.as_ref()?.pointee.as_ref()?;
        Some((*kind, ty))
    }

    /// The type that `byval` copies.
    #[inline]
    pub fn by_value(&self) -> Option<&SizedType> {
        match self.pointee()? {
            (Pointee::ByValue, ty) => Some(ty),
            _ => None,
        }
    }

    /// Whether it has `sret`.
    pub fn is_struct_result(&self) -> bool {
        matches!(self.pointee(), Some((Pointee::StructResult, _)))
    }

    /// Whether no phi or `select` may stand in for the value, as with `swifterror` and `inalloca`.
    #[inline]
    pub fn is_pinned(&self) -> bool {
        self.flags.intersects(AttributeFlags::SWIFT_ERROR | AttributeFlags::IN_ALLOCA)
            || matches!(self.pointee(), Some((Pointee::InAlloca | Pointee::Preallocated, _)))
    }

    /// The attributes that are not modelled, as they are written.
    pub fn unknown(&self) -> &[SmolStr] {
        self.uncommon.as_ref().map_or(&[], |uncommon| &uncommon.unknown)
    }

    /// Sets `dereferenceable`. Zero removes it.
    pub fn set_dereferenceable(&mut self, bytes: u64) {
        if bytes != self.dereferenceable() {
            self.edit(|uncommon| uncommon.dereferenceable = bytes);
        }
    }

    /// Sets `range`, by its first and its last value.
    pub fn set_range(&mut self, range: Option<(Int, Int)>) {
        if range != self.range() {
            self.edit(|uncommon| uncommon.range = range);
        }
    }

    /// Sets `byval`, `sret` or one of their kin.
    pub fn set_pointee(&mut self, kind: Pointee, ty: SizedType) {
        self.edit(|uncommon| uncommon.pointee = Some((kind, ty)));
    }

    /// Adds an attribute that is not modelled.
    pub fn add_unknown(&mut self, text: SmolStr) {
        self.edit(|uncommon| uncommon.unknown.push(text));
    }

    /// Whether one of them makes the value poison when it is broken.
    #[inline]
    pub fn may_make_poison(&self) -> bool {
        self.flags.contains(AttributeFlags::NONNULL)
            || self.align.is_some()
            || self.range().is_some()
            || self.unknown().iter().any(|text| makes_poison(text))
    }

    /// Drops those that make the value poison, or behaviour undefined, when they are broken.
    pub fn drop_promises(&mut self) {
        self.flags -= AttributeFlags::NOUNDEF | AttributeFlags::NONNULL;
        // With `byval`, the alignment is a part of the calling convention.
        if self.pointee().is_none() {
            self.align = None;
        }
        if self.uncommon.is_some() {
            self.edit(|uncommon| {
                (uncommon.dereferenceable, uncommon.range) = (0, None);
                let is_promise =
                    |text: &str| makes_poison(text) || text.starts_with("dereferenceable");
                uncommon.unknown.retain(|text| !is_promise(text));
            });
        }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Uncommon)) {
        let uncommon = Arc::make_mut(self.uncommon.get_or_insert_default());
        edit(uncommon);
        if *uncommon == Uncommon::default() {
            self.uncommon = None;
        }
    }

    /// Appends them, each followed by a space.
    #[inline]
    pub(crate) fn write(&self, out: &mut String) {
        match self {
            _ if self.is_empty() => {}
            Attributes { flags: AttributeFlags::NOUNDEF, align: None, uncommon: None } => {
                out.push_str("noundef ");
            }
            _ => self.write_each(out),
        }
    }

    fn write_each(&self, out: &mut String) {
        // LLVM writes the bare words first.
        let (bare, bracketed): (Vec<_>, Vec<_>) =
            self.unknown().iter().partition(|text| !text.contains(['(', '"']));
        for text in bare {
            out.extend([text, " "]);
        }
        let mut flags = self.flags;
        for (keyword, meaning) in AttributeFlags::KEYWORDS {
            if flags.contains(meaning) {
                flags -= meaning;
                out.extend([keyword, " "]);
            }
        }
        if let Some((kind, ty)) = self.pointee() {
            out.extend([kind.keyword(), "("]);
            ty.ty().write(out);
            out.push_str(") ");
        }
        if let Some(align) = self.align {
            out.push_str("align ");
            write_number(out, 1_u64 << align);
            out.push(' ');
        }
        // The older spelling is kept for those whose LLVM knows no other.
        if self.unknown().iter().all(|text| text != "nocapture" && !text.starts_with("captures")) {
            if flags.contains(AttributeFlags::NOCAPTURE) {
                out.push_str("captures(none) ");
            } else if flags.contains(AttributeFlags::UNRETAINED) {
                out.push_str("captures(address) ");
            }
        }
        if self.dereferenceable() > 0 {
            out.push_str("dereferenceable(");
            write_number(out, self.dereferenceable());
            out.push_str(") ");
        }
        for text in bracketed {
            out.extend([text, " "]);
        }
        if let Some((first, last)) = self.range() {
            let (width, end) = (first.width(), last + Int::one(last.width()));
            out.push_str(&format!("range(i{width} {}, {}) ", first.signed(), end.signed()));
        }
    }
}

/// Whether an attribute that is not modelled makes its value poison when it is broken.
fn makes_poison(text: &str) -> bool {
    text.starts_with("nofpclass") || text.starts_with("range")
}
