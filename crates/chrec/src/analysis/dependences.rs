//! What a loop's iterations hand to one another, under the names of the text.

use std::fmt::{Display, Formatter, Result};
use std::ops::Range;

pub use chrec_dependence::{DependenceKind, Distance, Obstacle};

/// One way in which two accesses, of which one writes, may touch the same bytes.
///
/// ```
/// let session = chrec::Session::new(
///     "define void @f(ptr %a) {
///      entry:
///        br label %loop
///      loop:
///        %p = phi ptr [ %a, %entry ], [ %next, %loop ]
///        %x = load i8, ptr %p
///        %ahead = getelementptr i8, ptr %p, i64 2
///        store i8 %x, ptr %ahead
///        %next = getelementptr i8, ptr %p, i64 1
///        br label %loop
///      }",
/// );
/// let only = &session.analyze()?[0].loops[0].dependences[0];
/// assert_eq!(only.distances[0].exact(), Some(2));
/// assert_eq!(only.to_string(), "flow from store to %ahead to %x, distance (2)");
/// # Ok::<(), chrec::Diagnostics>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DependenceReport {
    /// The access that runs first: `%x` if it has a result, and otherwise such as `store to %p`.
    pub from: String,
    /// The access that runs later.
    pub to: String,
    /// Which of them write.
    pub kind: DependenceKind,
    /// How many iterations later, for each loop around both, outermost first.
    pub distances: Vec<Distance>,
    /// Why nothing is known of the distances, if nothing is. The pair is then listed in both orders.
    pub obstacle: Option<Obstacle>,
    /// The bytes of the two accesses in the function's own text, `from` first.
    pub ranges: [Range<usize>; 2],
}

impl DependenceReport {
    /// A clause that names both accesses and says why their distance is unknown.
    pub fn unknown_because(&self) -> Option<String> {
        let clause = self.obstacle?.clause();
        Some(format!("{} and {} may overlap, because {clause}", self.from, self.to))
    }
}

impl Display for DependenceReport {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        if let Some(reason) = self.unknown_because() {
            return out.write_str(&reason);
        }
        let distances: Vec<String> = self.distances.iter().map(Distance::to_string).collect();
        let (kind, distances) = (self.kind.name(), distances.join(", "));
        write!(out, "{kind} from {} to {}, distance ({distances})", self.from, self.to)
    }
}
