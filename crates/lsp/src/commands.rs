//! The commands that show a text: the optimised function, and what the last edit reran.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use lsp_types::{
    CodeActionOrCommand, CodeActionParams, Command, TextDocumentIdentifier,
    TextDocumentPositionParams,
};

use crate::document::View;

const SHOW_OPTIMIZED: &str = "chrec.showOptimized";
const SHOW_LAST_EDIT: &str = "chrec.showLastEdit";
/// Each takes one argument: a document and a position in it.
pub(crate) const ALL: [&str; 2] = [SHOW_OPTIMIZED, SHOW_LAST_EDIT];

/// What a command has to show.
pub(crate) struct Page {
    pub(crate) file_name: &'static str,
    pub(crate) text: String,
}

/// Editors list commands among the code actions.
pub(crate) fn offer(
    view: &View<'_>,
    request: CodeActionParams,
) -> Option<Vec<CodeActionOrCommand>> {
    let document = TextDocumentIdentifier::new(view.uri.clone());
    let place = TextDocumentPositionParams::new(document, request.range.start);
    let argument = serde_json::to_value(&place).ok()?;
    let action = |title: String, name: &str| {
        Command::new(title, name.to_owned(), Some(vec![argument.clone()])).into()
    };
    let mut actions = Vec::new();
    if let Some(function) = view.function_at(place.position) {
        actions.push(action(format!("Show {function} optimised"), SHOW_OPTIMIZED));
    }
    actions.push(action("Show what the last edit reran".to_owned(), SHOW_LAST_EDIT));
    Some(actions)
}

pub(crate) fn execute(view: &View<'_>, name: &str, position: lsp_types::Position) -> Result<Page> {
    match name {
        SHOW_OPTIMIZED => {
            let function = view.function_at(position).context("the cursor is in no function")?;
            let text = view.session.optimize_function(function, view.pipeline);
            let text = text.ok().with_context(|| format!("{function} has errors"))?;
            Ok(Page { file_name: "optimised.ll", text })
        }
        SHOW_LAST_EDIT => Ok(Page { file_name: "last-edit.txt", text: last_edit(view)? }),
        _ => bail!("there is no command `{name}`; choose from {}", ALL.join(", ")),
    }
}

/// What has run since the last edit, for the errors, hints and hovers that the editor has asked for.
fn last_edit(view: &View<'_>) -> Result<String> {
    _ = view.session.check();
    let (log, mut text) = (view.session.peek_log(), String::new());
    let redone = log.functions.values().filter(|function| function.was_redone()).count();
    let all = view.session.functions().count();
    writeln!(text, "{} of {all} functions reused", all.saturating_sub(redone))?;
    if !log.changed.is_empty() {
        writeln!(text, "changed: {}", log.changed.join(", "))?;
    }
    write!(text, "reused: {}\n{log}", log.reused)?;
    Ok(text)
}
