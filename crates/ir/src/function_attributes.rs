//! The attributes of a function or a call as a whole.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bitflags::bitflags;
use smol_str::SmolStr;

use crate::Effects;

/// Declares the flags, and the table of their spellings.
macro_rules! function_flags {
    ($($name:ident $keyword:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it numbers the flags")]
        enum Bit { $($name,)* }

        bitflags! {
            /// The attributes of a function or a call that are one word each.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct FunctionFlags: u64 {
                $(#[doc = concat!("`", $keyword, "`")] const $name = 1 << Bit::$name as u32;)*
                /// A call that loads the frame pointer while it still needs its argument, as one of
                /// `llvm.eh.sjlj.longjmp` does. No word stands for this.
                const LOADS_FRAME_POINTER = 1 << 63;
                /// A call that may name the frame pointer, as one of `llvm.frameaddress` or of
                /// `llvm.read_register` does. No word stands for this.
                const NAMES_FRAME_POINTER = 1 << 62;
            }
        }

        impl FunctionFlags {
            const KEYWORDS: &[(&str, FunctionFlags)] = &[$(($keyword, Self::$name),)*];

            /// The flag that a word stands for.
            pub fn from_keyword(keyword: &str) -> Option<FunctionFlags> {
                match keyword { $($keyword => Some(Self::$name),)* _ => None }
            }
        }
    };
}

function_flags! {
    ALWAYS_INLINE "alwaysinline", BUILTIN "builtin", COLD "cold", CONVERGENT "convergent",
    HOT "hot", INLINE_HINT "inlinehint", MIN_SIZE "minsize", MUST_PROGRESS "mustprogress",
    NAKED "naked", NO_BUILTIN "nobuiltin", NO_CALLBACK "nocallback", NO_DUPLICATE "noduplicate",
    NO_FREE "nofree", NO_IMPLICIT_FLOAT "noimplicitfloat", NO_INLINE "noinline", NO_MERGE "nomerge",
    NO_RECURSE "norecurse", NO_RETURN "noreturn", NO_SYNC "nosync", NO_UNWIND "nounwind",
    NULL_IS_VALID "null_pointer_is_valid", OPT_NONE "optnone", OPT_SIZE "optsize",
    COROUTINE "presplitcoroutine", RETURNS_TWICE "returns_twice",
    SANITIZE_ADDRESS "sanitize_address", SANITIZE_HWADDRESS "sanitize_hwaddress",
    SANITIZE_MEMORY "sanitize_memory", SANITIZE_MEMTAG "sanitize_memtag",
    SANITIZE_THREAD "sanitize_thread", SANITIZE_TYPE "sanitize_type", SPECULATABLE "speculatable",
    STRICT_FP "strictfp", WILL_RETURN "willreturn",
}

impl FunctionFlags {
    /// The code is to be small.
    pub const SMALL: Self = Self::OPT_SIZE.union(Self::MIN_SIZE);
    /// No pass may run.
    pub const NO_OPTIMIZATION: Self = Self::OPT_NONE.union(Self::NAKED);
    /// Integer work must not be done in floating point.
    pub const NO_NEW_FLOATS: Self = Self::NO_IMPLICIT_FLOAT.union(Self::STRICT_FP);
    /// A sanitizer will check the accesses, and would report one that the source does not make.
    pub const SANITIZED: Self = Self::SANITIZE_ADDRESS
        .union(Self::SANITIZE_HWADDRESS)
        .union(Self::SANITIZE_MEMORY)
        .union(Self::SANITIZE_MEMTAG)
        .union(Self::SANITIZE_THREAD)
        .union(Self::SANITIZE_TYPE);
}

/// The attributes of a function or a call as a whole, with its groups expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionAttributes {
    /// Those that are one word.
    pub flags: FunctionFlags,
    /// What `memory(…)` allows: some of [`Effects::MEMORY`].
    pub memory: Effects,
    /// The others as they are written, such as `uwtable` and `"target-cpu"="znver4"`.
    pub unknown: Option<Arc<Vec<SmolStr>>>,
}

impl Default for FunctionAttributes {
    fn default() -> Self {
        FunctionAttributes::NONE
    }
}

/// The unknown attributes can be thousands of bytes, and are seldom all that differs.
impl Hash for FunctionAttributes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.flags, self.memory).hash(state);
    }
}

impl FunctionAttributes {
    /// No attributes.
    pub const NONE: FunctionAttributes = FunctionAttributes {
        flags: FunctionFlags::empty(),
        memory: Effects::MEMORY,
        unknown: None,
    };

    /// Whether it has any of these flags.
    #[inline]
    pub fn has(&self, flags: FunctionFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// The attributes that are not modelled, as they are written.
    pub fn unknown(&self) -> &[SmolStr] {
        self.unknown.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The value of the attribute `"key"="value"`, which is empty for a bare `"key"`.
    pub fn string(&self, key: &str) -> Option<&str> {
        self.unknown().iter().find_map(|text| {
            let rest = text.strip_prefix('"')?.strip_prefix(key)?.strip_prefix('"')?;
            Some(rest.trim_start_matches('=').trim_matches('"'))
        })
    }

    /// Whether `name`, without its `@`, means what the C library says. Under `-fno-builtin` it
    /// does not.
    pub fn knows_library(&self, name: &str) -> bool {
        let forbids = |text: &SmolStr| {
            text.strip_prefix("\"no-builtin").is_some_and(|rest| {
                rest.starts_with("s\"") || rest[1..].split('"').next() == Some(name)
            })
        };
        !self.unknown().iter().any(forbids)
    }

    /// Adds all that `other` says.
    pub fn merge(&mut self, other: &FunctionAttributes) {
        self.flags |= other.flags;
        self.memory &= other.memory;
        match (&mut self.unknown, &other.unknown) {
            (Some(own), Some(more)) => Arc::make_mut(own).extend(more.iter().cloned()),
            (own @ None, more) => own.clone_from(more),
            (Some(_), None) => {}
        }
    }

    /// The part of [`Effects::UNKNOWN`] that these attributes do not rule out.
    #[inline]
    pub(crate) fn possible_effects(&self) -> Effects {
        let mut effects = self.memory;
        effects.set(Effects::MAY_UNWIND, !self.has(FunctionFlags::NO_UNWIND));
        effects.set(Effects::MAY_NOT_RETURN, !self.has(FunctionFlags::WILL_RETURN));
        effects.set(Effects::MAY_TRAP, !self.has(FunctionFlags::SPECULATABLE));
        let keeps_memory = self.flags.contains(FunctionFlags::NO_FREE | FunctionFlags::NO_SYNC);
        effects.set(Effects::MAY_FREE, !keeps_memory);
        effects
    }

    /// What they make a call do that an unknown function is not assumed to.
    #[inline]
    pub(crate) fn added_effects(&self) -> Effects {
        let mut effects = Effects::empty();
        effects.set(Effects::CONVERGENT, self.has(FunctionFlags::CONVERGENT));
        effects.set(Effects::NO_DUPLICATE, self.has(FunctionFlags::NO_DUPLICATE));
        effects.set(Effects::RETURNS_TWICE, self.has(FunctionFlags::RETURNS_TWICE));
        // The rounding mode, or the place of the call, is state that no pointer reaches.
        let is_unique = self.has(FunctionFlags::STRICT_FP | FunctionFlags::NO_MERGE);
        effects.set(Effects::READS_INACCESSIBLE, is_unique);
        effects
    }

    /// What must be added to `old` to give these, if nothing need be taken away. LLVM would not join
    /// two `memory` attributes.
    pub(crate) fn additions_to(&self, old: &FunctionAttributes) -> Option<FunctionAttributes> {
        let is_same_memory = self.memory == old.memory;
        let only_adds = self.flags.contains(old.flags)
            && self.unknown == old.unknown
            && (is_same_memory || old.memory == Effects::MEMORY);
        let memory = if is_same_memory { Effects::MEMORY } else { self.memory };
        only_adds.then_some(FunctionAttributes {
            flags: self.flags - old.flags,
            memory,
            unknown: None,
        })
    }

    /// Appends them, each after a space.
    pub(crate) fn write(&self, out: &mut String) {
        for &(keyword, flag) in FunctionFlags::KEYWORDS {
            if self.has(flag) {
                out.extend([" ", keyword]);
            }
        }
        if self.memory != Effects::MEMORY {
            self.write_memory(out);
        }
        for text in self.unknown() {
            out.extend([" ", text]);
        }
    }

    fn write_memory(&self, out: &mut String) {
        let access = |location: Effects| {
            let allowed = self.memory & location;
            match (allowed.reads(), allowed.writes()) {
                (false, false) => "none",
                (true, false) => "read",
                (false, true) => "write",
                (true, true) => "readwrite",
            }
        };
        let default = access(Effects::OTHER_MEMORY);
        let locations = [
            ("argmem", Effects::ARGUMENT_MEMORY),
            ("inaccessiblemem", Effects::INACCESSIBLE_MEMORY),
        ];
        let mut parts = Vec::new();
        for (name, location) in locations {
            if access(location) != default {
                parts.push(format!("{name}: {}", access(location)));
            }
        }
        if default != "none" || parts.is_empty() {
            parts.insert(0, default.to_owned());
        }
        out.extend([" memory(", &parts.join(", "), ")"]);
    }
}
