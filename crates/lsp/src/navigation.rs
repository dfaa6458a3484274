//! Definitions, references and the outline.

use chrec::syntax::{ItemKind, SourceItem};
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Location, ReferenceParams, SymbolKind,
};

use crate::document::View;
use crate::symbol::Occurrence;

pub(crate) fn definition(
    view: &View<'_>,
    at: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let (symbol, _) = view.symbol_at(at.text_document_position_params.position)?;
    Some(location(view, &view.definition(&symbol)?).into())
}

pub(crate) fn references(view: &View<'_>, at: ReferenceParams) -> Option<Vec<Location>> {
    let (symbol, _) = view.symbol_at(at.text_document_position.position)?;
    let mut all = view.occurrences(&symbol);
    all.retain(|occurrence| at.context.include_declaration || !occurrence.is_definition());
    Some(all.iter().map(|occurrence| location(view, occurrence)).collect())
}

/// The functions, globals and types. None of them is parsed for it.
pub(crate) fn outline(view: &View<'_>, _: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    let entries = view.session.items().filter_map(|item| entry(view, item));
    Some(DocumentSymbolResponse::Nested(entries.collect()))
}

fn entry(view: &View<'_>, item: SourceItem<'_>) -> Option<DocumentSymbol> {
    let (kind, detail) = match item.kind {
        ItemKind::Definition => (SymbolKind::FUNCTION, None),
        ItemKind::Declaration => (SymbolKind::FUNCTION, Some("declared".to_owned())),
        ItemKind::Variable => (SymbolKind::VARIABLE, None),
        ItemKind::Type => (SymbolKind::STRUCT, None),
        _ => return None,
    };
    let name = item.name?;
    let plain = chrec::plain_name(&name[1..]);
    let find = |part: &str| item.text.find(part).map(|start| start..start + part.len());
    let written = find(name).or_else(|| find(&plain)).unwrap_or(0..0);
    #[expect(deprecated, reason = "the field must be given, though it is not sent")]
    Some(DocumentSymbol {
        name: [&name[..1], &plain].concat(),
        detail,
        kind,
        tags: None,
        deprecated: None,
        range: view.text.range(item.start..item.start + item.text.trim_end().len()),
        selection_range: view.text.range(item.start + written.start..item.start + written.end),
        children: None,
    })
}

fn location(view: &View<'_>, occurrence: &Occurrence<'_>) -> Location {
    Location::new(view.uri.clone(), view.text.range(occurrence.bytes()))
}
