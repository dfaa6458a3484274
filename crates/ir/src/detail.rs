//! The part of a value that few values have, and that many of those share.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use crate::{Assembly, AtomicOrdering, Attributes, Call, Global, Metadata, SizedType};

/// All that there is to a value besides its operation, type, flags and operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Detail {
    /// What its operation needs.
    pub payload: Payload,
    /// What is promised of its result.
    pub attributes: Attributes,
    /// Its attachments, as far as they are modelled.
    pub metadata: Metadata,
}

/// What an [`Op`](crate::Op) needs that does not fit in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Payload {
    /// Nothing. A `getelementptr` or an `alloca` then counts bytes.
    #[default]
    None,
    /// What a `getelementptr` steps over, or an `alloca` holds.
    Element(SizedType),
    /// The same for a constant `getelementptr` with `inrange`, and that word with its bounds.
    ElementInRange(SizedType, SmolStr),
    /// The indices of an `extractvalue` or an `insertvalue`.
    Path(Box<[u32]>),
    /// A call's.
    Call(Box<Call>),
    /// An atomic access's.
    Atomic(Atomic),
    /// A global's.
    Global(Global),
    /// The bits of a wide constant, lowest word first.
    Words(Box<[u64]>),
    /// The bytes of a string.
    Bytes(Arc<[u8]>),
    /// Inline assembly.
    Assembly(Box<Assembly>),
    /// The label of a `blockaddress`, or the text of what is not modelled.
    Text(SmolStr),
    /// The number of an exit from a nest.
    Exit(u32),
}

/// How an access or a fence is atomic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    /// Its ordering; for a `cmpxchg`, on success.
    pub ordering: AtomicOrdering,
    /// A `cmpxchg`'s ordering on failure.
    pub on_failure: Option<AtomicOrdering>,
    /// Whether a `cmpxchg` may fail although the values are equal.
    pub is_weak: bool,
    /// Its `syncscope`, with the quotes. Without one it is ordered among all threads.
    pub scope: Option<SmolStr>,
}

/// A [`Detail`] that values share. It is hashed once, since every revision of a body is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedDetail(Arc<(u64, Detail)>);

impl From<Detail> for SharedDetail {
    fn from(detail: Detail) -> Self {
        SharedDetail(Arc::new((FxBuildHasher.hash_one(&detail), detail)))
    }
}

impl From<Payload> for SharedDetail {
    fn from(payload: Payload) -> Self {
        Detail { payload, ..Detail::default() }.into()
    }
}

impl Deref for SharedDetail {
    type Target = Detail;

    #[inline]
    fn deref(&self) -> &Detail {
        &self.0.1
    }
}

impl Hash for SharedDetail {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0);
    }
}

impl Detail {
    /// What a value holds for this: nothing, if it says nothing.
    pub fn share(self) -> Option<SharedDetail> {
        if self == Detail::default() { None } else { Some(self.into()) }
    }
}
