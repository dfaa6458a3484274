//! An open file, and one version of it as questions see it.

use anyhow::Result;
use chrec::syntax::{ItemKind, SourceItem};
use chrec::{Cancelled, Pipeline, Session, Snapshot};
use lsp_types::{
    Diagnostic, DiagnosticSeverity, PublishDiagnosticsParams, TextDocumentContentChangeEvent,
    TextDocumentItem, Uri,
};

use crate::text::Text;

/// How many errors are published. A file with more is not LLVM IR, and no editor lists them all.
const MAX_DIAGNOSTICS: usize = 1_000;

pub(crate) struct Document {
    uri: Uri,
    number: i32,
    session: Session,
    text: Text,
}

/// A version that another thread can read until the next edit.
pub(crate) struct Version {
    uri: Uri,
    number: i32,
    snapshot: Snapshot,
    text: Text,
}

/// A version while it is being read.
pub(crate) struct View<'a> {
    pub(crate) uri: &'a Uri,
    number: i32,
    pub(crate) session: &'a Session,
    pub(crate) text: &'a Text,
    pub(crate) pipeline: &'a Pipeline,
}

impl Document {
    pub(crate) fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Document {
        Document { uri, number: version, session: Session::with_log(&text), text: Text::new(&text) }
    }

    /// Makes the changes in order. Whatever is reading the last version is stopped.
    pub(crate) fn edit(
        &mut self,
        changes: &[TextDocumentContentChangeEvent],
        number: i32,
    ) -> Result<()> {
        self.number = number;
        self.session.clear_log();
        for change in changes {
            let Some(range) = change.range else {
                self.session.set_text(&change.text);
                self.text = Text::new(&change.text);
                continue;
            };
            let bytes = self.text.bytes(range);
            self.session.edit(bytes.clone(), &change.text)?;
            self.text.replace(bytes, &change.text);
        }
        Ok(())
    }

    /// Returns once nothing is reading it any more, so that nothing more is published for it.
    pub(crate) fn close(mut self) {
        self.session.renew();
    }

    pub(crate) fn version(&self) -> Version {
        let (uri, text) = (self.uri.clone(), self.text.clone());
        Version { uri, number: self.number, snapshot: self.session.snapshot(), text }
    }
}

impl Version {
    pub(crate) fn read<T>(
        &self,
        pipeline: &Pipeline,
        read: impl FnOnce(&View<'_>) -> T,
    ) -> Result<T, Cancelled> {
        let Version { uri, number, snapshot, text } = self;
        snapshot.read(|session| read(&View { uri, number: *number, session, text, pipeline }))
    }
}

impl<'a> View<'a> {
    /// The item that holds a byte. The end of the file belongs to the last.
    pub(crate) fn item_at(&self, offset: usize) -> Option<SourceItem<'a>> {
        self.session.items().take_while(|item| item.start <= offset).last()
    }

    /// The name of the function that is defined at a position.
    pub(crate) fn function_at(&self, position: lsp_types::Position) -> Option<&'a str> {
        let item = self.item_at(self.text.offset(position))?;
        item.name.filter(|_| item.kind == ItemKind::Definition)
    }

    pub(crate) fn diagnostics(&self) -> PublishDiagnosticsParams {
        let errors = self.session.check().err();
        let convert = |error: &chrec::Diagnostic| Diagnostic {
            range: self.text.range(error.location.as_ref().map_or(0..0, |at| at.range.clone())),
            severity: Some(DiagnosticSeverity::ERROR),
            source: Some("chrec".to_owned()),
            message: error.message.clone(),
            ..Diagnostic::default()
        };
        let all = errors.iter().flat_map(|errors| errors.iter());
        let diagnostics = all.take(MAX_DIAGNOSTICS).map(convert).collect();
        PublishDiagnosticsParams::new(self.uri.clone(), diagnostics, Some(self.number))
    }
}
