//! Colours LLVM IR by the kinds of its syntax tree.

use std::fmt::Write;
use std::io;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use chrec_syntax::{SyntaxKind, SyntaxToken, parse};

/// The text with colours, if standard output is to have any. It need not be whole or right.
pub fn colored(text: &str) -> String {
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
        return text.to_owned();
    }
    let (tree, mut out) = (parse(text).to_rowan(), String::new());
    for token in tree.descendants_with_tokens().filter_map(|element| element.into_token()) {
        let style = style(&token);
        _ = write!(out, "{style}{}{style:#}", token.text());
    }
    out
}

fn style(token: &SyntaxToken) -> Style {
    use SyntaxKind::*;
    let color = match (token.kind(), token.parent().map(|parent| parent.kind())) {
        (Comment, _) => return Style::new().dimmed(),
        (Label, _) | (Local, Some(BlockReference)) => return Style::new().bold(),
        (IntType, _) | (Word | Local, Some(Type)) => AnsiColor::Green,
        (Word, _) => AnsiColor::Blue,
        (Global | ComdatName, _) => AnsiColor::Cyan,
        (Integer | Float | String | Bytes, _) => AnsiColor::Yellow,
        (MetadataName | MetadataId | GroupId | RecordName, _) => AnsiColor::Magenta,
        _ => return Style::new(),
    };
    color.on_default()
}
