//! Renames a value, a block, a global or a type. Only its tokens change.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};
use chrec::syntax::SyntaxKind;
use chrec_syntax::canonical_name;
use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use crate::document::View;
use crate::symbol::{Occurrence, Symbol, is_significant, tokens};

pub(crate) fn prepare(
    view: &View<'_>,
    at: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>> {
    let Some((symbol, occurrence)) = view.symbol_at(at.position) else { return Ok(None) };
    check(view, &symbol)?;
    let range = view.text.range(occurrence.bytes());
    Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
        range,
        placeholder: symbol.plain_name(),
    }))
}

pub(crate) fn rename(view: &View<'_>, request: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let Some((old, _)) = view.symbol_at(request.text_document_position.position) else {
        return Ok(None);
    };
    check(view, &old)?;
    let new = Symbol { name: spell(&old.name[..1], &request.new_name)?, ..old.clone() };
    ensure!(new == old || view.occurrences(&new).is_empty(), "`{}` is in use", new.name);

    let mut edits = Vec::new();
    for occurrence in view.occurrences(&old) {
        let is_label = occurrence.token.kind() == SyntaxKind::Label;
        let written = if is_label { &new.name[1..] } else { &new.name };
        edits.push(TextEdit::new(view.text.range(occurrence.bytes()), written.to_owned()));
    }
    edits.extend(keep_comdat(view, &old, &new));
    Ok(Some(WorkspaceEdit::new(HashMap::from([(view.uri.clone(), edits)]))))
}

/// Refuses what has no name to change, or would mean something else under another.
fn check(view: &View<'_>, symbol: &Symbol) -> Result<()> {
    let name = &symbol.name;
    ensure!(name.starts_with(['%', '@']), "only values, blocks, globals and types can be renamed");
    ensure!(!name.starts_with("@llvm."), "`{name}` has its meaning by its name");
    let definition =
        view.definition(symbol).with_context(|| format!("`{name}` is defined nowhere"))?;
    let (Some(_), Some(own)) = (&symbol.function, number(symbol)) else { return Ok(()) };

    // What has no name in the text takes the number after the last, so it would move up.
    let (mut written, mut used) = (BTreeSet::new(), BTreeSet::new());
    for (other, occurrence) in Occurrence::all_in(definition.item) {
        if other.function == symbol.function {
            let numbers = if occurrence.is_definition() { &mut written } else { &mut used };
            numbers.extend(number(&other).filter(|&other| other > own));
        }
    }
    match used.first() {
        Some(next) if written.first().is_none_or(|first| next < first) => {
            bail!("`%{next}` has its number by following `{name}`; write its name out first")
        }
        _ => Ok(()),
    }
}

fn number(symbol: &Symbol) -> Option<u64> {
    symbol.name[1..].parse().ok()
}

/// The name that the user has typed, with or without its sigil and its quotes.
fn spell(sigil: &str, typed: &str) -> Result<String> {
    let typed = typed.strip_prefix(sigil).unwrap_or(typed);
    let bare = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(typed);
    ensure!(!bare.is_empty() && !bare.contains('\0'), "a name has a letter, and no zero byte");
    ensure!(bare.parse::<u64>().is_err(), "a number is no name");
    ensure!(sigil != "@" || !bare.starts_with("llvm."), "names that start with `llvm.` are taken");
    let quoted = format!("\"{}\"", bare.replace('\\', "\\5C").replace('"', "\\22"));
    Ok([sigil, &canonical_name(&quoted)].concat())
}

/// A bare `comdat` means the one that has the global's name, so that has to be written out.
fn keep_comdat(view: &View<'_>, old: &Symbol, new: &Symbol) -> Option<TextEdit> {
    let item = view.definition(old).filter(|_| old.name.starts_with('@') && old != new)?.item;
    let mut later = tokens(&item.tree()).filter(is_significant);
    let word = later.find(|token| token.text() == "comdat")?;
    if later.next().is_some_and(|next| next.kind() == SyntaxKind::OpenParen) {
        return None;
    }
    let end = item.start + usize::from(word.text_range().end());
    Some(TextEdit::new(view.text.range(end..end), format!("(${})", &old.name[1..])))
}
