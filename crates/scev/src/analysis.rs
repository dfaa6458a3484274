//! The handle through which every question is asked.

use chrec_analysis::{Code, Flow, LoopId, flow};
use chrec_ir::{Body, Int, Type, ValueId};
use salsa::Database;

use crate::expr::Operands;
use crate::{Expr, Function, Kind, Node, Term};

/// How much an answer may rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// Flags and guards, but no loop's count.
    Basic,
    /// Those, and the basic counts.
    Full,
}

/// Scalar evolution for one body, as seen from inside one of its loops or from outside them all.
/// It holds no answers: its methods call memoized queries.
#[derive(Clone, Copy)]
pub struct Analysis<'db> {
    /// Where the queries are memoized.
    pub(crate) db: &'db dyn Database,
    /// The body, with its dominators and loops.
    pub flow: &'db Flow,
    pub(crate) scope: Scope<'db>,
}

/// The part of a query's key that says what may be assumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub(crate) struct Scope<'db> {
    pub(crate) code: Code<'db>,
    pub(crate) level: Level,
    /// The conditions that hold on entry to this loop are used.
    pub(crate) within: Option<LoopId>,
}

impl<'db> Analysis<'db> {
    /// The view at the full level, from outside all loops.
    pub fn new(db: &'db dyn Database, code: Code<'db>) -> Self {
        Analysis::of(db, Scope { code, level: Level::Full, within: None })
    }

    pub(crate) fn of(db: &'db dyn Database, scope: Scope<'db>) -> Self {
        Analysis { db, flow: flow(db, scope.code), scope }
    }

    /// The view from inside a loop, where the conditions on its entry hold.
    pub fn within(self, id: impl Into<Option<LoopId>>) -> Self {
        Analysis { scope: Scope { within: id.into(), ..self.scope }, ..self }
    }

    /// The level below, if there is one.
    pub fn lower(self) -> Option<Self> {
        match self.scope.level {
            Level::Basic => None,
            Level::Full => {
                Some(Analysis { scope: Scope { level: Level::Basic, ..self.scope }, ..self })
            }
        }
    }

    /// The code that is analysed.
    #[inline]
    pub fn body(self) -> &'db Body {
        &self.flow.body
    }

    /// The width of the expressions for values of this type, if they have any.
    #[inline]
    pub fn width_of(self, ty: &Type) -> Option<u32> {
        let width = match ty {
            Type::Int(width) => *width,
            Type::Pointer(space) => self.body().target().pointer(*space).index_width,
            _ => return None,
        };
        (width <= Int::MAX_WIDTH).then_some(width)
    }

    /// Whether an expression says all about the bits of such a value.
    pub fn is_comparable(self, ty: &Type) -> bool {
        self.width_of(ty).is_some_and(|width| self.body().target().bits(ty) == Some(width.into()))
    }

    /// The top of `expr`, with what its shape says.
    #[inline]
    pub fn node(self, expr: Expr<'db>) -> &'db Node<'db> {
        expr.node(self.db)
    }

    /// The top of `expr`.
    #[inline]
    pub fn kind(self, expr: Expr<'db>) -> &'db Kind<'db> {
        &self.node(expr).kind
    }

    /// How many bits `expr` has.
    #[inline]
    pub fn width(self, expr: Expr<'db>) -> u32 {
        self.node(expr).width
    }

    /// The number, if `expr` has folded to one.
    #[inline]
    pub fn as_constant(self, expr: Expr<'db>) -> Option<Int> {
        if let Kind::Constant(constant) = self.kind(expr) { Some(*constant) } else { None }
    }

    /// The start and step of a first-order recurrence of this loop.
    pub fn as_affine(self, expr: Expr<'db>, id: LoopId) -> Option<(Expr<'db>, Expr<'db>)> {
        match self.kind(expr) {
            Kind::Recurrence(own, operands) if *own == id && operands.len() == 2 => {
                Some((operands[0], operands[1]))
            }
            _ => None,
        }
    }

    /// The operands, if `function` is at the top.
    pub(crate) fn as_applied(
        self,
        expr: Expr<'db>,
        function: Function,
    ) -> Option<&'db [Expr<'db>]> {
        match self.kind(expr) {
            Kind::Apply(top, operands) if *top == function => Some(operands),
            _ => None,
        }
    }

    /// `expr` as a constant times an expression. The constant is one unless `expr` is a multiple.
    pub(crate) fn as_term(self, expr: Expr<'db>) -> Term<'db> {
        match self.kind(expr) {
            Kind::Sum(constant, terms) if constant.is_zero() && terms.len() == 1 => terms[0],
            _ => Term { factor: Int::one(self.width(expr)), expr },
        }
    }

    /// The operand and signedness of an extension.
    pub(crate) fn as_extension(self, expr: Expr<'db>) -> Option<(Expr<'db>, bool)> {
        match self.kind(expr) {
            Kind::Apply(Function::Extend { signed }, operands) => Some((operands[0], *signed)),
            _ => None,
        }
    }

    /// Whether an expression that is used inside the loop is the same on all its iterations.
    #[inline]
    pub fn is_invariant(self, expr: Expr<'db>, id: LoopId) -> bool {
        self.node(expr).depth < self.flow.loops[id].depth
    }

    /// The expression that is always `value`.
    pub fn constant(self, value: Int) -> Expr<'db> {
        Node::intern(self.db, Kind::Constant(value), value.width(), 0)
    }

    /// A constant of this width.
    pub fn number(self, width: u32, value: i128) -> Expr<'db> {
        self.constant(Int::from_signed(width, value))
    }

    /// `value` itself, not looked into. Its type must have a width.
    pub fn unknown(self, value: ValueId) -> Expr<'db> {
        let width =
            self.width_of(self.body().ty(value)).expect("only integers and pointers are unknowns");
        let depth = self.flow.loop_of(value).map_or(0, |id| self.flow.loops[id].depth);
        Node::intern(self.db, Kind::Unknown(value), width, depth)
    }

    /// Interns an application as it is.
    pub(crate) fn intern_application(
        self,
        function: Function,
        width: u32,
        operands: &[Expr<'db>],
    ) -> Expr<'db> {
        Node::intern(self.db, Kind::Apply(function, Operands::from_slice(operands)), width, 0)
    }
}

/// Runs one level of a recursion that follows the body's own chains, however long they are.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, work)
}
