//! A file's text, and the way between byte offsets and the protocol's lines and UTF-16 columns.

use std::ops::Range;

use lsp_types::Position;
use ropey::Rope;

/// A copy of it costs nothing, and does not follow later edits.
#[derive(Clone)]
pub(crate) struct Text(Rope);

impl Text {
    pub(crate) fn new(text: &str) -> Text {
        Text(Rope::from_str(text))
    }

    pub(crate) fn replace(&mut self, bytes: Range<usize>, new: &str) {
        let (start, end) = (self.0.byte_to_char(bytes.start), self.0.byte_to_char(bytes.end));
        self.0.remove(start..end);
        self.0.insert(start, new);
    }

    /// A position past the end of its line, or of the file, stands for that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let Some(line) = self.0.get_line(position.line as usize) else { return self.0.len_bytes() };
        let backwards = line.chars_at(line.len_chars()).reversed();
        let line_break = backwards.take_while(|letter| matches!(letter, '\r' | '\n')).count();
        let column = (position.character as usize).min(line.len_utf16_cu() - line_break);
        self.0.line_to_byte(position.line as usize)
            + line.char_to_byte(line.utf16_cu_to_char(column))
    }

    /// Its ends may come in either order.
    pub(crate) fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let letter = self.0.byte_to_char(offset);
        let line = self.0.char_to_line(letter);
        let start = self.0.char_to_utf16_cu(self.0.line_to_char(line));
        Position::new(line as u32, (self.0.char_to_utf16_cu(letter) - start) as u32)
    }

    pub(crate) fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}
