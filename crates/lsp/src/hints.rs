//! Inlay hints: trip counts, and what the passes say of each loop and call.

use chrec::Remark;
use chrec::analysis::LoopReport;
use chrec::syntax::{ItemKind, SourceItem, SyntaxKind};
use lsp_types::{InlayHint, InlayHintLabel, InlayHintParams, InlayHintTooltip};

use crate::document::View;
use crate::symbol::Occurrence;

/// A longer count is left to the tooltip.
const MAX_COUNT_LETTERS: usize = 60;

pub(crate) fn hints(view: &View<'_>, request: InlayHintParams) -> Option<Vec<InlayHint>> {
    let wanted = view.text.bytes(request.range);
    let is_wanted = |item: &SourceItem<'_>| {
        item.kind == ItemKind::Definition && item.start + item.text.len() > wanted.start
    };
    let items = view.session.items().take_while(|item| item.start <= wanted.end).filter(is_wanted);
    let mut hints: Vec<InlayHint> =
        items.filter_map(|item| in_function(view, item)).flatten().collect();
    hints.retain(|hint| (request.range.start..=request.range.end).contains(&hint.position));
    hints.sort_by_key(|hint| hint.position);
    Some(hints)
}

/// `None` if the function has errors.
fn in_function(view: &View<'_>, item: SourceItem<'_>) -> Option<Vec<InlayHint>> {
    let report = view.session.analyze_function(item.name?).ok()?;
    let mut remarks = view.session.function_remarks(item.name?, view.pipeline).ok()?;
    remarks.retain(|remark| remark.inlined_from.is_none());
    let hint = |offset: usize, label: String, tooltip: String| InlayHint {
        position: view.text.position(item.start + offset),
        label: InlayHintLabel::String(label),
        kind: None,
        text_edits: None,
        tooltip: Some(InlayHintTooltip::String(tooltip)),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };

    let mut hints = Vec::new();
    for remark in &remarks {
        if let Some(range) = &remark.range {
            hints.push(hint(range.end, label_of_call(remark), tooltip([remark])));
        }
    }
    if report.loops.is_empty() {
        return Some(hints);
    }
    for (symbol, label) in
        Occurrence::all_in(item).filter(|own| own.1.token.kind() == SyntaxKind::Label)
    {
        let header = symbol.plain_name();
        let Some(own) = report.loops.iter().find(|own| own.header == header) else { continue };
        let end = label.token.text_range().end().into();
        hints.push(hint(end, label_of_count(own), own.to_string()));

        let said: Vec<&Remark> = remarks.iter().filter(|remark| remark.header == header).collect();
        if !said.is_empty() {
            hints.push(hint(end, label_of_loop(&said), tooltip(said)));
        }
    }
    Some(hints)
}

fn label_of_count(report: &LoopReport) -> String {
    let trips = |back_edges: u128| back_edges.saturating_add(1);
    let Ok(count) = &report.count.exact else {
        let bound = report.count.max.filter(|&max| max < i32::MAX as u128);
        return bound
            .map_or("no trip count".to_owned(), |max| format!("at most {} trips", trips(max)));
    };
    match count.constant.map(|constant| trips(constant.unsigned())) {
        Some(1) => "1 trip".to_owned(),
        Some(constant) => format!("{constant} trips"),
        None if count.text.len() > MAX_COUNT_LETTERS => "a known trip count".to_owned(),
        None => format!("{} back edges", count.text),
    }
}

fn label_of_loop(remarks: &[&Remark]) -> String {
    let mut passes: Vec<&str> = Vec::new();
    for remark in remarks.iter().filter(|remark| remark.changed) {
        if !passes.contains(&remark.pass) {
            passes.push(remark.pass);
        }
    }
    if passes.is_empty() {
        "unchanged".to_owned()
    } else {
        format!("changed by {}", passes.join(", "))
    }
}

fn label_of_call(remark: &Remark) -> String {
    match (remark.pass, remark.changed) {
        ("inline", true) => "inlined".to_owned(),
        ("inline", false) => format!("not inlined: {}", remark.message),
        (pass, _) => format!("{pass}: {}", remark.message),
    }
}

fn tooltip<'r>(remarks: impl IntoIterator<Item = &'r Remark>) -> String {
    let line = |remark: &Remark| {
        let verdict = if remark.changed { "changed" } else { "declined" };
        format!("{}: {verdict}: {}", remark.pass, remark.message)
    };
    remarks.into_iter().map(line).collect::<Vec<_>>().join("\n")
}
