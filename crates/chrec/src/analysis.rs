//! What the analyses know of a function, under the names of its text.
//!
//! ```
//! let session = chrec::Session::new(
//!     "define void @f(i32 %n) {
//!      entry:
//!        br label %loop
//!      loop:
//!        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
//!        %next = add i32 %i, 1
//!        %more = icmp ne i32 %next, %n
//!        br i1 %more, label %loop, label %done
//!      done:
//!        ret void
//!      }",
//! );
//! let report = session.analyze_function("f")?;
//! assert_eq!(report.loops[0].count.exact.as_ref().unwrap().text, "(-1 + %n)");
//! assert_eq!(report.value("i").unwrap().expression.text, "{0,+,1}<%loop>");
//! # Ok::<(), chrec::Diagnostics>(())
//! ```

mod gather;
mod nodes;
mod text;

pub use chrec_ir::Int;
pub use chrec_scev::{Function, NoWrap, Range, Reason};
pub use nodes::{Node, NodeId};

use crate::{Diagnostics, Session};

/// One function. Names have no sigil or quotes. It displays as `chrec analyze` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionReport {
    /// The function's name.
    pub name: String,
    /// Its blocks, in order.
    pub blocks: Vec<BlockReport>,
    /// Its loops, each before those inside it.
    pub loops: Vec<LoopReport>,
    /// Its integer and pointer instructions, in order.
    pub values: Vec<ValueReport>,
    nodes: nodes::Nodes,
}

/// One block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockReport {
    /// The block's name.
    pub name: String,
    /// Positions in [`FunctionReport::blocks`].
    pub successors: Vec<usize>,
    /// The position in [`FunctionReport::loops`] of the innermost loop that holds it.
    pub innermost_loop: Option<usize>,
}

/// One loop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoopReport {
    /// The name of its header.
    pub header: String,
    /// One for an outermost loop.
    pub depth: u32,
    /// How many back edges it takes.
    pub count: Count,
    /// A number that divides how often the header runs.
    pub trip_multiple: u128,
    /// Each block that can leave it, with the count if that were the only one.
    pub exits: Vec<(String, Count)>,
    /// Each header phi, and after how many iterations it stops changing, if it does.
    pub invariance_depths: Vec<(String, Option<u32>)>,
}

/// A number of back edges, which is unsigned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number itself.
    pub exact: Result<Expression, Unknown>,
    /// A constant that it does not exceed.
    pub max: Option<u128>,
    /// An expression that it does not exceed.
    pub symbolic_max: Option<Expression>,
}

/// Why a count is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unknown {
    /// The kind of obstacle.
    pub reason: Reason,
    /// A clause that names the value or the exit at fault.
    pub message: String,
}

/// One instruction. All that is said of it holds unless it is poison.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueReport {
    /// The instruction's name.
    pub name: String,
    /// The position of its block in [`FunctionReport::blocks`].
    pub block: usize,
    /// What it equals.
    pub expression: Expression,
    /// The values that it can take.
    pub range: Range,
    /// For a recurrence, in which senses it does not wrap.
    pub no_wrap: NoWrap,
    /// What it is on the last iteration of its loop.
    pub exit_value: Option<Expression>,
}

/// An expression.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expression {
    /// In LLVM's notation.
    pub text: String,
    /// The number of bits in which it is computed.
    pub width: u32,
    /// Its value, if it is a constant.
    pub constant: Option<Int>,
    /// Its top. Index the [`FunctionReport`] with it to walk the rest.
    pub node: NodeId,
}

impl FunctionReport {
    /// The instruction of this name.
    pub fn value(&self, name: &str) -> Option<&ValueReport> {
        self.values.iter().find(|value| value.name == name)
    }
}

impl Session {
    /// Analyses every function.
    pub fn analyze(&self) -> Result<Vec<FunctionReport>, Diagnostics> {
        let module = self.module();
        self.map_definitions(|db, item| gather::report(db, module, item))
    }

    /// Analyses one function, whatever is wrong with the others.
    pub fn analyze_function(&self, name: &str) -> Result<FunctionReport, Diagnostics> {
        self.with_function(name, |db, item| gather::report(db, self.module(), item))
    }
}
