//! What the analyses know of the value or the loop under the cursor.

use chrec::analysis::FunctionReport;
use chrec::syntax::{ItemKind, SyntaxKind, SyntaxNode};
use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

use crate::document::View;
use crate::symbol::{Occurrence, Symbol, tokens};

/// How much of a definition is shown.
const MAX_LETTERS: usize = 400;

pub(crate) fn hover(view: &View<'_>, at: HoverParams) -> Option<Hover> {
    let position = at.text_document_position_params.position;
    let (value, occurrence) = match view.symbol_at(position) {
        Some((symbol, occurrence)) => (describe_symbol(view, &symbol)?, occurrence),
        None => {
            let is_word = |at: &Occurrence<'_>| at.token.kind() == SyntaxKind::Word;
            let word = view.tokens_at(position).into_iter().find(is_word)?;
            let report = view.session.analyze_function(word.item.name?).ok()?;
            (Some(dependences(&word, &report).join("\n")).filter(|text| !text.is_empty())?, word)
        }
    };
    // Names may hold anything, so the text is not Markdown.
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value });
    Some(Hover { contents, range: Some(view.text.range(occurrence.bytes())) })
}

fn describe_symbol(view: &View<'_>, symbol: &Symbol) -> Option<String> {
    let Some(function) = &symbol.function else { return Some(excerpt(&view.definition(symbol)?)) };
    match view.session.analyze_function(function) {
        Ok(report) => describe_local(view, symbol, &report),
        Err(_) => Some(format!("{function} has errors, so it is not analysed")),
    }
}

/// A line for each dependence of the instruction that holds a token.
fn dependences(token: &Occurrence<'_>, report: &FunctionReport) -> Vec<String> {
    let start = usize::from(token.token.text_range().start());
    let mut lines = Vec::new();
    // An outermost loop has those of all the loops inside it.
    for dependence in
        report.loops.iter().filter(|own| own.depth == 1).flat_map(|own| &own.dependences)
    {
        let [from, to] = dependence.ranges.each_ref().map(|range| range.contains(&start));
        // An unknown one is listed in both directions.
        if from || to && dependence.obstacle.is_none() {
            lines.push(dependence.to_string());
        }
    }
    let is_access =
        |node: SyntaxNode| tokens(&node).any(|word| matches!(word.text(), "load" | "store"));
    if lines.is_empty()
        && token
            .token
            .parent()
            .is_some_and(|node| node.kind() == SyntaxKind::Instruction && is_access(node))
    {
        let is_unknown = report.loops.iter().any(|own| own.has_too_many_accesses);
        let says = if is_unknown {
            "no known dependence; a nest has too many accesses"
        } else {
            "no dependence in any loop"
        };
        lines.push(says.to_owned());
    }
    lines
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
    lines.extend(dependences(&definition, report));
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
