//! Errors in a module's text, and how they are shown.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use chrec_lower::{ErrorKind, Item, ItemError, Module};
use rustc_hash::FxHashMap;
use salsa::Database;

/// How many errors are shown in full.
const MAX_SHOWN: usize = 20;

/// One error.
///
/// ```
/// let errors = chrec::Session::new("").check_function("f").unwrap_err();
/// let error = errors.iter().next().unwrap();
/// assert_eq!(error.kind, chrec::ErrorKind::MissingSymbol);
/// assert_eq!((&*error.message, &error.location), ("no function `@f` is defined", &None));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What sort of error it is.
    pub kind: ErrorKind,
    /// What is wrong, without the place.
    pub message: String,
    /// `None` if the fault is in the request, as when it names a function that does not exist.
    pub location: Option<Location>,
}

/// A place in the module's text, or in the text given to `define`.
///
/// ```
/// let text = "define i8 @f() {\n  ret i8 %x\n}";
/// let errors = chrec::Session::new(text).check().unwrap_err();
/// let place = errors.iter().find_map(|error| error.location.clone()).unwrap();
/// assert_eq!((place.line, &text[place.range]), (2, "%x"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Byte offsets.
    pub range: Range<usize>,
    /// Counted from one.
    pub line: usize,
}

/// Errors, in the order of the text. There is at least one.
///
/// ```
/// let errors = chrec::Session::new("define i8 @f() {\n  ret i8 %x\n}").check().unwrap_err();
/// assert!(errors.render("f.ll", false).contains("f.ll:2:10"));
/// ```
#[derive(Clone)]
pub struct Diagnostics {
    all: Vec<Diagnostic>,
    /// What the locations point into.
    text: String,
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Diagnostics {
    /// An error that lies in no text.
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl ToString) -> Diagnostics {
        let all = vec![Diagnostic { kind, message: message.to_string(), location: None }];
        Diagnostics { all, text: String::new(), cause: None }
    }

    /// The same errors with what [`Diagnostics::cause`] is to give.
    #[doc(hidden)]
    pub fn because_of(self, cause: impl std::error::Error + Send + Sync + 'static) -> Diagnostics {
        Diagnostics { cause: Some(Arc::new(cause)), ..self }
    }

    /// Errors whose offsets are into `text`, and rise.
    #[doc(hidden)]
    pub fn in_text(text: String, errors: Vec<ItemError>) -> Diagnostics {
        let (mut line, mut counted) = (1, 0);
        let locate = |ItemError { kind, range, message }| {
            let range = range.start as usize..range.end as usize;
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..range.start]).count();
            counted = range.start;
            Diagnostic { kind, message, location: Some(Location { range, line }) }
        };
        Diagnostics { all: errors.into_iter().map(locate).collect(), text, cause: None }
    }

    /// Errors whose offsets are each into the text of an item.
    #[doc(hidden)]
    pub fn in_items(
        db: &dyn Database,
        module: Module,
        errors: impl IntoIterator<Item = (Item, Vec<ItemError>)>,
    ) -> Diagnostics {
        let mut by_item: FxHashMap<Item, Vec<ItemError>> = errors.into_iter().collect();
        let (mut all, mut offset) = (Vec::new(), 0);
        for item in module.items(db) {
            let own = by_item.remove(item).into_iter().flatten();
            all.extend(own.map(|error| error.shifted(offset)));
            offset += item.text(db).len() as u32;
        }
        Diagnostics::in_text(module.text(db), all)
    }

    /// The kind of the first error.
    pub fn kind(&self) -> ErrorKind {
        self.all.first().map_or(ErrorKind::Bug, |first| first.kind)
    }

    /// The value that tells more of the error, if there is one of this type. The JIT gives a
    /// `LinkError`.
    pub fn cause<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.cause.as_deref()?.downcast_ref()
    }

    /// Each error.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.all.iter()
    }

    /// The errors with their lines and carets, as found in the file `path`.
    pub fn render(&self, path: &str, colored: bool) -> String {
        let renderer = if colored { Renderer::styled() } else { Renderer::plain() };
        let mut out = String::new();
        for diagnostic in self.iter().take(MAX_SHOWN) {
            let snippet = diagnostic.location.as_ref().map(|at| self.snippet(at).path(path));
            let title = Level::ERROR.primary_title(&diagnostic.message);
            out += &renderer.render(&[Group::with_title(title).elements(snippet)]);
            out += "\n";
        }
        if self.all.len() > MAX_SHOWN {
            out += &format!("and {} more errors\n", self.all.len() - MAX_SHOWN);
        }
        out
    }

    /// The line on which an error starts, with its part of that marked.
    fn snippet(
        &self,
        Location { range, line }: &Location,
    ) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        let (before, after) = self.text.split_at(range.start);
        let start = before.rfind(['\r', '\n']).map_or(0, |newline| newline + 1);
        let end = range.start + after.find(['\r', '\n']).unwrap_or(after.len());
        let marked = AnnotationKind::Primary.span(range.start - start..range.end.min(end) - start);
        Snippet::source(&self.text[start..end]).line_start(*line).annotation(marked)
    }
}

impl PartialEq for Diagnostics {
    fn eq(&self, other: &Diagnostics) -> bool {
        (&self.all, &self.text) == (&other.all, &other.text)
    }
}

impl Eq for Diagnostics {}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render("input", false))
    }
}

// `unwrap` and `?` in `main` show this, so it is the readable form too.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Diagnostics {}
