//! What the analyses know of a function, under the names of its text.
//!
//! The examples of the types here go on from this one:
//!
//! ```
//! let session = chrec::Session::new(
//!     "define void @f(i8 %n) {
//!      entry:
//!        br label %loop
//!      loop:
//!        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
//!        %next = add i8 %i, 1
//!        %more = icmp ne i8 %next, %n
//!        br i1 %more, label %loop, label %done
//!      done:
//!        ret void
//!      }",
//! );
//! let report = session.analyze_function("f")?;
//! assert_eq!(report.loops[0].count.exact.as_ref().unwrap().text, "(-1 + %n)");
//! # Ok::<(), chrec::Diagnostics>(())
//! ```

mod dependences;
mod gather;
mod nodes;
mod text;

pub use chrec_ir::Int;
pub use chrec_scev::{Function, NoWrap, Range, Reason};
pub use dependences::{DependenceKind, DependenceReport, Distance, Obstacle};
pub use nodes::{Node, NodeId};

use crate::{Diagnostics, Session};
use chrec_program::Retention;

/// A hidden line that gives an example the `report` of the one above.
macro_rules! report {
    () => {
        "# let report = chrec::Session::new(\"define void @f(i8 %n) { entry: br label %loop \
         loop: %i = phi i8 [0, %entry], [%next, %loop]  %next = add i8 %i, 1 \
         %more = icmp ne i8 %next, %n  br i1 %more, label %loop, label %done  done: ret void }\"\
         ).analyze_function(\"f\").unwrap();"
    };
}

/// One function. Names have no sigil or quotes. It displays as `chrec analyze` prints it.
///
/// For the loop of the [module's example](self):
///
/// ```
#[doc = report!()]
/// assert_eq!(report.value("i").unwrap().expression.text, "{0,+,1}<%loop>");
/// assert!(report.to_string().contains("back edges: (-1 + %n); at most 255"));
/// ```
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
///
/// For the loop of the [module's example](self):
///
/// ```
#[doc = report!()]
/// let block = &report.blocks[1];
/// assert_eq!((&*block.name, block.innermost_loop), ("loop", Some(0)));
/// assert_eq!(block.successors, [1, 2]);
/// ```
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
///
/// For the loop of the [module's example](self):
///
/// ```
#[doc = report!()]
/// let only = &report.loops[0];
/// assert_eq!((&*only.header, only.depth), ("loop", 1));
/// assert_eq!(only.invariance_depths, [("i".to_owned(), None)]);
/// ```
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
    /// Each header phi that only gathers a result, and what that is, such as `add` or `last value`.
    pub reductions: Vec<(String, String)>,
    /// The dependences between two accesses in it or in the loops that it holds.
    pub dependences: Vec<DependenceReport>,
    /// Whether its nest has so many accesses that no dependences were looked for.
    pub has_too_many_accesses: bool,
}

/// A number of back edges, which is unsigned.
///
/// For the loop of the [module's example](self):
///
/// ```
#[doc = report!()]
/// let count = &report.loops[0].count;
/// assert_eq!((&*count.exact.as_ref().unwrap().text, count.max), ("(-1 + %n)", Some(255)));
/// ```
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
///
/// ```
/// let session = chrec::Session::new("define void @spin() { br label %l  l: br label %l }");
/// let unknown = session.analyze()?[0].loops[0].count.exact.clone().unwrap_err();
/// assert_eq!(unknown.reason, chrec::analysis::Reason::NoExit);
/// assert_eq!(unknown.message, "the loop has no exit");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unknown {
    /// The kind of obstacle.
    pub reason: Reason,
    /// A clause that names the value or the exit at fault.
    pub message: String,
}

/// One instruction. All that is said of it holds unless it is poison.
///
/// For the loop of the [module's example](self):
///
/// ```
#[doc = report!()]
/// let i = report.value("i").unwrap();
/// assert_eq!(i.range.numbers(false), Some((0, 255)));
/// assert!(i.no_wrap.contains(chrec::analysis::NoWrap::UNSIGNED));
/// assert_eq!(i.exit_value.as_ref().unwrap().text, "(-1 + %n)");
/// ```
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
///
/// ```
/// let session = chrec::Session::new("define i8 @f(i8 %x) { %y = sub i8 %x, %x  ret i8 %y }");
/// let y = &session.analyze()?[0].values[0].expression;
/// assert_eq!((&*y.text, y.constant), ("0", Some(chrec::analysis::Int::zero(8))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
        self.map_definitions(Retention::Everything, gather::report)
    }

    /// The same as [`Session::analyze`], for a caller who asks nothing more.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f(i8 %x) { %y = add i8 %x, 1  ret i8 %y }");
    /// assert_eq!(session.analyze_once()?[0].values[0].expression.text, "(1 + %x)");
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn analyze_once(&self) -> Result<Vec<FunctionReport>, Diagnostics> {
        self.map_definitions(Retention::Nothing, gather::report)
    }

    /// Analyses one function, whatever is wrong with the others.
    pub fn analyze_function(&self, name: &str) -> Result<FunctionReport, Diagnostics> {
        self.with_function(name, gather::report)
    }
}
