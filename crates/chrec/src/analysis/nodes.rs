//! Expressions as typed graphs.

use std::ops::Index;

use chrec_ir::{Id, Int, Table};
use chrec_scev::Function;

use super::FunctionReport;

/// Names a [`Node`] of one [`FunctionReport`], which it indexes.
///
/// ```
/// use chrec::analysis::{Function, Node};
///
/// let session = chrec::Session::new("define i8 @f(i8 %x) { %y = udiv i8 %x, 3  ret i8 %y }");
/// let report = session.analyze_function("f")?;
/// let top = report.values[0].expression.node;
/// assert!(matches!(report[top], Node::Apply { function: Function::Divide, .. }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl Id for NodeId {
    fn at(index: usize) -> Self {
        NodeId(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The top of an expression. Arithmetic wraps, and a pointer counts as its address.
///
/// ```
/// use chrec::analysis::Node;
///
/// let session = chrec::Session::new("define i8 @f(i8 %x) { %y = shl i8 %x, 2  ret i8 %y }");
/// let report = session.analyze_function("f")?;
/// let Node::Sum { terms, .. } = &report[report.values[0].expression.node] else { panic!() };
/// let (factor, x) = terms[0];
/// assert_eq!((factor.signed(), &report[x]), (4, &Node::Value { operand: "%x".into(), width: 8 }));
/// # Ok::<(), chrec::Diagnostics>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Node {
    /// A number.
    Constant(Int),
    /// A value that is not looked into.
    Value {
        /// As an operand is written: `%n`, `@table`.
        operand: String,
        /// Its number of bits.
        width: u32,
    },
    /// A constant plus multiples of other expressions.
    Sum {
        /// The constant.
        constant: Int,
        /// Each factor, with what it multiplies.
        terms: Vec<(Int, NodeId)>,
    },
    /// `{a,+,b,+,c}`
    Recurrence {
        /// The name of its loop's header.
        header: String,
        /// It starts at the first, and each grows by the next on every iteration.
        operands: Vec<NodeId>,
    },
    /// Any other operation.
    Apply {
        /// Which one.
        function: Function,
        /// The number of bits in the result.
        width: u32,
        /// What it is applied to.
        operands: Vec<NodeId>,
    },
}

pub(super) type Nodes = Table<NodeId, Node>;

impl Index<NodeId> for FunctionReport {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}
