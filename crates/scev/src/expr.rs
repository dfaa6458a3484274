//! Expressions.

use std::hash::{BuildHasher, Hash, Hasher};

use chrec_analysis::LoopId;
use chrec_ir::{Id, Int, ValueId};
use rustc_hash::FxBuildHasher;
use salsa::Database;
use smallvec::SmallVec;

pub use interned::Expr;

#[allow(missing_docs, reason = "salsa adds functions that have none")]
mod interned {
    /// An integer function of a body's values and its loops' iteration numbers. Arithmetic wraps.
    /// A pointer counts as its address. Only the folding methods of [`crate::Analysis`] make these.
    #[salsa::interned(revisions = usize::MAX, debug)]
    pub struct Expr<'db> {
        /// Its top, whose operands are interned in turn.
        pub node: super::Node<'db>,
    }
}

pub(crate) type Operands<'db> = SmallVec<[Expr<'db>; 3]>;

/// The top of an expression.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub enum Kind<'db> {
    /// One number.
    Constant(Int),
    /// A value that is not looked into.
    Unknown(ValueId),
    /// A constant plus multiples of expressions that are neither constants nor sums.
    Sum(Int, SmallVec<[Term<'db>; 2]>),
    /// `{a,+,b,+,c}`: starts at `a`, and each operand grows by the next on every iteration.
    /// The operands do not change inside the loop.
    Recurrence(LoopId, Operands<'db>),
    /// A function of its operands.
    Apply(Function, Operands<'db>),
}

/// A part of a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Term<'db> {
    /// What `expr` is multiplied by. In a folded sum it is not zero.
    pub factor: Int,
    /// What is multiplied, of the same width as the factor.
    pub expr: Expr<'db>,
}

/// An operation other than addition. Each is defined for all operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// The product of the operands.
    Product,
    /// The low bits.
    Truncate,
    /// The same number in more bits.
    Extend {
        /// Whether it is `sext`.
        signed: bool,
    },
    /// A minimum or a maximum.
    Extreme {
        /// Whether the operands are read as signed.
        signed: bool,
        /// Whether it is a maximum.
        greatest: bool,
    },
    /// Unsigned. Dividing by zero gives the dividend.
    Divide,
    /// Unsigned. Dividing by zero leaves the dividend.
    Remainder,
    /// A logical shift by an amount of any width. Shifting too far gives zero.
    ShiftRight,
    /// A constant to the power of an unsigned exponent of any width.
    Power,
    /// How many bits an unsigned number needs.
    BitLength,
    /// The least unsigned number whose square is not below the operand.
    SquareRoot,
}

/// An expression's top, with what is known of it from its shape alone.
#[derive(Clone, Debug, Eq, salsa::SalsaValue)]
pub struct Node<'db> {
    /// Depends on structure only, never on the order in which expressions were interned.
    pub(crate) hash: u64,
    /// A hash that is the same for expressions that differ by a constant.
    pub(crate) hash_without_offset: u64,
    /// How many bits it has.
    pub width: u32,
    /// The depth of the innermost loop in which it changes, or zero. All the loops that an
    /// expression mentions lie around one block, so a depth names one of them.
    pub depth: u32,
    /// The depth of the innermost loop in which one of its unknowns is computed.
    pub unknown_depth: u32,
    /// Whether it is a recurrence or holds one.
    pub has_recurrence: bool,
    pub(crate) height: u32,
    /// Its size as a tree of sums, products and recurrences, which folding walks without a memo.
    pub(crate) weight: u32,
    /// The operation and its operands.
    pub kind: Kind<'db>,
}

/// The other fields follow from these.
impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.hash, self.width, self.depth) == (other.hash, other.width, other.depth)
            && self.kind == other.kind
    }
}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl<'db> Kind<'db> {
    /// The expressions directly below.
    pub fn operands(&self) -> impl Iterator<Item = Expr<'db>> + '_ {
        let (terms, operands): (&[Term<'db>], &[Expr<'db>]) = match self {
            Kind::Constant(_) | Kind::Unknown(_) => (&[], &[]),
            Kind::Sum(_, terms) => (terms, &[]),
            Kind::Recurrence(_, operands) | Kind::Apply(_, operands) => (&[], operands),
        };
        terms.iter().map(|term| term.expr).chain(operands.iter().copied())
    }
}

impl<'db> Node<'db> {
    /// Orders the operands of commutative operations.
    pub(crate) fn order(&self) -> (u32, u64) {
        match self.kind {
            Kind::Constant(_) => (0, 0),
            Kind::Unknown(value) => (u32::MAX, value.index() as u64),
            _ => (self.height, self.hash),
        }
    }

    /// `depth` is that of an unknown's or a recurrence's own loop.
    pub(crate) fn intern(
        db: &'db dyn Database,
        kind: Kind<'db>,
        width: u32,
        depth: u32,
    ) -> Expr<'db> {
        let mix = |hash: u64, part: u64| FxBuildHasher.hash_one((hash, part));
        let (seed, constant) = match &kind {
            Kind::Constant(constant) => (0, Some(constant)),
            Kind::Unknown(value) => (FxBuildHasher.hash_one((1, value, depth)), None),
            Kind::Sum(constant, terms) => (
                terms.iter().fold(2, |hash, term| FxBuildHasher.hash_one((hash, term.factor))),
                Some(constant),
            ),
            Kind::Recurrence(id, _) => (FxBuildHasher.hash_one((3, id, depth)), None),
            Kind::Apply(function, _) => (FxBuildHasher.hash_one((4, function)), None),
        };
        let is_recurrence = matches!(kind, Kind::Recurrence(..));
        let is_sum = matches!(kind, Kind::Sum(..));
        let is_polynomial =
            is_recurrence || is_sum || matches!(kind, Kind::Apply(Function::Product, _));
        let hash_without_offset = mix(seed, width.into());
        let mut node = Node {
            hash: match constant {
                Some(constant) => FxBuildHasher.hash_one((hash_without_offset, constant)),
                None => hash_without_offset,
            },
            hash_without_offset,
            width,
            depth,
            unknown_depth: if is_recurrence { 0 } else { depth },
            has_recurrence: is_recurrence,
            height: 0,
            weight: 1,
            kind,
        };
        for (position, operand) in node.kind.operands().enumerate() {
            let below = operand.node(db);
            // A constant offset ends up in a sum, or in the start of a recurrence.
            let may_hold_offset = is_sum || is_recurrence && position == 0;
            let part = if may_hold_offset { below.hash_without_offset } else { below.hash };
            node.hash = mix(node.hash, below.hash);
            node.hash_without_offset = mix(node.hash_without_offset, part);
            node.depth = node.depth.max(below.depth);
            node.unknown_depth = node.unknown_depth.max(below.unknown_depth);
            node.has_recurrence |= below.has_recurrence;
            node.height = node.height.max(below.height + 1);
            if is_polynomial {
                node.weight = node.weight.saturating_add(below.weight);
            }
        }
        // `x + 1` must match a plain `x`, which is no sum.
        if let Kind::Sum(_, terms) = &node.kind
            && let [only] = terms[..]
            && only.factor.is_one()
        {
            node.hash_without_offset = only.expr.node(db).hash_without_offset;
        }
        Expr::new(db, node)
    }
}
