//! Errors in a module's text, and how they are shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// How many errors are shown in full.
const MAX_SHOWN: usize = 20;

/// One error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// Byte offsets in the module's text.
    pub range: Range<usize>,
    /// Counted from one.
    pub line: usize,
    /// The whole line on which the error starts, and the error's part of it.
    excerpt: (String, Range<usize>),
}

impl Diagnostic {
    /// An error at `range` of `text`, which starts on `line`.
    pub(crate) fn new(message: String, text: &str, range: Range<usize>, line: usize) -> Diagnostic {
        let start = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[range.start..]
            .find(['\r', '\n'])
            .map_or(text.len(), |length| range.start + length);
        let excerpt =
            (text[start..end].to_owned(), range.start - start..range.end.min(end) - start);
        Diagnostic { message, range, line, excerpt }
    }
}

/// The errors of a module, in the order of its text. There is at least one.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// Each error.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.0.iter()
    }

    /// The errors with their lines and carets, as found in the file `path`.
    pub fn render(&self, path: &str, colored: bool) -> String {
        let renderer = if colored { Renderer::styled() } else { Renderer::plain() };
        let mut out = String::new();
        for diagnostic in self.iter().take(MAX_SHOWN) {
            let (line, range) = &diagnostic.excerpt;
            let snippet = Snippet::source(line).line_start(diagnostic.line).path(path);
            let snippet = snippet.annotation(AnnotationKind::Primary.span(range.clone()));
            out += &renderer
                .render(&[Level::ERROR.primary_title(&diagnostic.message).element(snippet)]);
            out += "\n";
        }
        if self.0.len() > MAX_SHOWN {
            out += &format!("and {} more errors\n", self.0.len() - MAX_SHOWN);
        }
        out
    }
}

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
