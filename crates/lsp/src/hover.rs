//! What the analyses know of the value or the loop under the cursor.

use chrec::analysis::FunctionReport;
use chrec::syntax::{ItemKind, SyntaxKind};
use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

use crate::document::View;
use crate::symbol::{Occurrence, Symbol};

/// How much of a definition is shown.
const MAX_LETTERS: usize = 400;

pub(crate) fn hover(view: &View<'_>, at: HoverParams) -> Option<Hover> {
    let (symbol, occurrence) = view.symbol_at(at.text_document_position_params.position)?;
    let value = match &symbol.function {
        Some(function) => match view.session.analyze_function(function) {
            Ok(report) => describe_local(view, &symbol, &report)?,
            Err(_) => format!("{function} has errors, so it is not analysed"),
        },
        None => excerpt(&view.definition(&symbol)?),
    };
    // Names may hold anything, so the text is not Markdown.
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value });
    Some(Hover { contents, range: Some(view.text.range(occurrence.bytes())) })
}

fn describe_local(view: &View<'_>, symbol: &Symbol, report: &FunctionReport) -> Option<String> {
    let name = symbol.plain_name();
    if let Some(block) = report.blocks.iter().find(|block| block.name == name) {
        let Some(position) = block.innermost_loop else {
            return Some(format!("{} is in no loop", symbol.name));
        };
        return Some(report.loops[position].to_string().trim_end().to_owned());
    }
    let definition = view.definition(symbol)?;
    let mut lines = vec![excerpt(&definition)];
    if let Some(value) = report.value(&name) {
        lines.extend(value.to_string().split("; ").map(str::to_owned));
    }
    Some(lines.join("\n"))
}

/// The instruction, the parameter, the header or the whole item in which a name is defined.
fn excerpt(definition: &Occurrence<'_>) -> String {
    let is_whole = |kind: SyntaxKind| {
        use SyntaxKind::{Header, Instruction, Parameter};
        matches!(kind, Instruction | Parameter | Header)
    };
    let part = definition.token.parent_ancestors().find(|node| is_whole(node.kind()));
    let text = match part.filter(|_| definition.item.kind == ItemKind::Definition) {
        Some(node) => &definition.item.text[node.text_range()],
        None => definition.item.text.lines().next().unwrap_or_default(),
    };
    match text.char_indices().nth(MAX_LETTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
