//! What an item is made of.

use std::sync::Arc;

use chrec_ir::BuiltItem;

/// An item as its module was given it. `Source<&str>` is one that borrows its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source<T = String> {
    /// LLVM IR, with the comments after it.
    Text(T),
    /// What a front end has built. It is printed only for those who ask for text.
    Built(Arc<BuiltItem>),
}

impl<T: AsRef<str>> Source<T> {
    /// The item as LLVM IR.
    pub fn text(&self) -> &str {
        match self {
            Source::Text(text) => text.as_ref(),
            Source::Built(built) => built.text(),
        }
    }

    /// The text, if that is what was given.
    pub fn as_text(&self) -> Option<&str> {
        if let Source::Text(text) = self { Some(text.as_ref()) } else { None }
    }

    /// A quick search for a word that no built item can have.
    pub fn is_text_with(&self, word: &str) -> bool {
        self.as_text().is_some_and(|text| text.contains(word))
    }

    /// The length of its text, or a guess at that which takes no printing.
    pub fn size(&self) -> usize {
        match self {
            Source::Text(text) => text.as_ref().len(),
            Source::Built(built) => built.estimated_length(),
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.as_text() == Some("")
    }

    pub(super) fn takes_block_address(&self) -> bool {
        static FINDER: std::sync::LazyLock<memchr::memmem::Finder<'_>> =
            std::sync::LazyLock::new(|| memchr::memmem::Finder::new("blockaddress"));
        self.as_text().is_some_and(|text| FINDER.find(text.as_bytes()).is_some())
    }

    pub(super) fn borrowed(&self) -> Source<&str> {
        match self {
            Source::Text(text) => Source::Text(text.as_ref()),
            Source::Built(built) => Source::Built(Arc::clone(built)),
        }
    }

    pub(super) fn owned(&self) -> Source {
        match self {
            Source::Text(text) => Source::Text(text.as_ref().to_owned()),
            Source::Built(built) => Source::Built(Arc::clone(built)),
        }
    }
}
