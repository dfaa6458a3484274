//! The types and details that packed values refer to.
//!
//! An entry may occur twice, or not be used at all: values are compared by what their entries
//! hold, so nothing depends on where one lies.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::{FloatKind, SharedDetail, Type};

/// The types that need no entry. Their ids are their positions.
static COMMON: [Type; 10] = [
    Type::Void,
    Type::Int(1),
    Type::Int(8),
    Type::Int(16),
    Type::Int(32),
    Type::Int(64),
    Type::Int(128),
    Type::Pointer(0),
    Type::Float(FloatKind::Single),
    Type::Float(FloatKind::Double),
];

/// How many of the latest entries are searched for one to share.
const RECENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TypeId(u32);

/// A position among the details. One that is past their end stands for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DetailId(u32);

impl DetailId {
    const NONE: DetailId = DetailId(u32::MAX);
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pools {
    types: Vec<Type>,
    details: Vec<SharedDetail>,
}

impl Pools {
    #[inline(always)]
    pub(super) fn ty(&self, id: TypeId) -> &Type {
        let index = id.0 as usize;
        match COMMON.get(index) {
            Some(common) => common,
            None => self.types.get(index - COMMON.len()).unwrap_or(&COMMON[0]),
        }
    }

    #[inline(always)]
    pub(super) fn detail(&self, id: DetailId) -> Option<&SharedDetail> {
        self.details.get(id.0 as usize)
    }

    #[inline]
    pub(super) fn type_hash(&self, id: TypeId) -> u64 {
        if (id.0 as usize) < COMMON.len() {
            id.0.into()
        } else {
            FxBuildHasher.hash_one(self.ty(id))
        }
    }

    #[inline]
    pub(super) fn add_type(pools: &mut Arc<Pools>, ty: &Type) -> TypeId {
        TypeId(match ty {
            Type::Void => 0,
            Type::Int(1) => 1,
            Type::Int(8) => 2,
            Type::Int(16) => 3,
            Type::Int(32) => 4,
            Type::Int(64) => 5,
            Type::Int(128) => 6,
            Type::Pointer(0) => 7,
            Type::Float(FloatKind::Single) => 8,
            Type::Float(FloatKind::Double) => 9,
            _ => Pools::add_uncommon_type(pools, ty),
        })
    }

    fn add_uncommon_type(pools: &mut Arc<Pools>, ty: &Type) -> u32 {
        let index = recent_position(&pools.types, ty).unwrap_or_else(|| {
            Arc::make_mut(pools).types.push(ty.clone());
            pools.types.len() - 1
        });
        (COMMON.len() + index) as u32
    }

    #[inline]
    pub(super) fn add_detail(pools: &mut Arc<Pools>, detail: Option<SharedDetail>) -> DetailId {
        let Some(detail) = detail else { return DetailId::NONE };
        let index = recent_position(&pools.details, &detail).unwrap_or_else(|| {
            Arc::make_mut(pools).details.push(detail);
            pools.details.len() - 1
        });
        DetailId(index as u32)
    }
}

fn recent_position<T: PartialEq>(entries: &[T], wanted: &T) -> Option<usize> {
    let start = entries.len().saturating_sub(RECENT);
    entries[start..].iter().rposition(|entry| entry == wanted).map(|position| start + position)
}

/// Where the entries of one body's pools have gone in another's.
#[derive(Default)]
pub(crate) struct Translation {
    /// Whether the other's pools grew out of this body's, so that all entries are where they were.
    is_identity: bool,
    types: rustc_hash::FxHashMap<u32, TypeId>,
    details: rustc_hash::FxHashMap<u32, DetailId>,
}

impl Translation {
    pub(crate) fn identity() -> Translation {
        Translation { is_identity: true, ..Translation::default() }
    }

    /// Forgets all, for a start on another destination.
    pub(crate) fn clear(&mut self) {
        self.types.clear();
        self.details.clear();
    }

    #[inline]
    pub(super) fn translate(
        &mut self,
        from: &Pools,
        to: &mut Arc<Pools>,
        mut ty: TypeId,
        mut detail: DetailId,
    ) -> (TypeId, DetailId) {
        if self.is_identity {
            return (ty, detail);
        }
        if ty.0 as usize >= COMMON.len() {
            ty = *self.types.entry(ty.0).or_insert_with(|| Pools::add_type(to, from.ty(ty)));
        }
        if let Some(shared) = from.detail(detail) {
            let add = || Pools::add_detail(to, Some(shared.clone()));
            detail = *self.details.entry(detail.0).or_insert_with(add);
        }
        (ty, detail)
    }
}
