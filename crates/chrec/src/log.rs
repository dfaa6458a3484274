//! Which queries ran, for which function, and why.

mod causes;
mod recorder;

use std::collections::BTreeMap;
use std::fmt;

pub use recorder::Recorder;

/// The queries that only read and write a function's text, or look up the results for it.
const TEXT_QUERIES: [&str; 7] =
    ["read_item", "item_errors", "code", "finished", "printed", "live_function", "syntax_tree"];

/// How often each query was met, by its name.
///
/// ```
/// let session = chrec::Session::with_log("define i8 @f() { ret i8 1 }");
/// session.check()?;
/// let counts = session.take_log().executed;
/// assert!(counts.iter().any(|count| count == ("dominators", 1)));
/// assert!(counts.of("scev") == 0 && counts.total() > 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(BTreeMap<String, usize>);

/// What ran between two points in time. As text it is fit for a snapshot test.
///
/// ```
/// let text = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
/// let mut session = chrec::Session::with_log(text);
/// session.check()?;
/// assert_eq!(session.take_log().executed.of("dominators"), 1);
///
/// session.set_text(&text.replace("%x", "%y"));
/// session.check()?;
/// assert_eq!(session.take_log().executed.of("dominators"), 0);
/// # Ok::<(), chrec::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueryLog {
    /// The queries that ran.
    pub executed: Counts,
    /// The results of earlier versions that were found to be still good. Where a result is reused,
    /// the queries under it are not even looked at, and so not counted.
    pub reused: Counts,
    /// The functions for which anything ran, by name.
    pub functions: BTreeMap<String, FunctionLog>,
    /// The items that edits changed, each with its sigil.
    pub changed: Vec<String>,
    /// Whether the module moved to a fresh database, so that all results had to be computed again.
    pub renewed: bool,
}

/// What ran for one function.
///
/// ```
/// let text = "declare void @g()\ndefine void @f() { call void @g()  ret void }";
/// let mut session = chrec::Session::with_log(text);
/// session.define("declare void @g() nounwind")?;
/// session.check()?;
/// assert_eq!(session.take_log().functions["f"].causes, ["@g"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FunctionLog {
    /// The queries that ran.
    pub executed: Counts,
    /// The changed items that it reads, which may include itself or a function that it has inlined.
    /// Empty if it had not been asked for in this way before.
    pub causes: Vec<String>,
}

impl FunctionLog {
    /// Whether an analysis or a pass ran for it, and it was not only read or printed again.
    ///
    /// ```
    /// let mut session = chrec::Session::with_log("define i8 @f(i8 %x) { ret i8 %x }");
    /// session.check()?;
    /// assert!(session.take_log().functions["f"].was_redone());
    /// session.set_text("define i8 @f(i8 %y) { ret i8 %y }");
    /// session.check()?;
    /// assert!(!session.take_log().functions["f"].was_redone());
    /// # Ok::<(), chrec::Diagnostics>(())
    /// ```
    pub fn was_redone(&self) -> bool {
        self.executed.iter().any(|(query, _)| !TEXT_QUERIES.contains(&query))
    }
}

impl Counts {
    /// The count of one query.
    pub fn of(&self, query: &str) -> usize {
        self.0.get(query).copied().unwrap_or(0)
    }

    /// The counts that are not zero, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(query, &count)| (query.as_str(), count))
    }

    /// The sum of all counts.
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    fn add(&mut self, query: &str, count: usize) {
        *self.0.entry(query.to_owned()).or_default() += count;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<_> = self.iter().map(|(query, count)| format!("{query} {count}")).collect();
        out.write_str(&if counts.is_empty() { "nothing".to_owned() } else { counts.join(", ") })
    }
}

impl fmt::Display for QueryLog {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.renewed {
            writeln!(out, "the database was renewed")?;
        }
        writeln!(out, "ran: {}", self.executed)?;
        self.functions.iter().try_for_each(|(name, function)| writeln!(out, "  @{name}{function}"))
    }
}

/// What follows the function's name in a log.
impl fmt::Display for FunctionLog {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.causes.is_empty() {
            write!(out, ", because of {}", self.causes.join(", "))?;
        }
        write!(out, ": {}", self.executed)
    }
}
