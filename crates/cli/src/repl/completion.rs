//! What Tab does, and how the line that is being typed looks.

use std::borrow::Cow;

use chrec::{Pass, Pipeline};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::commands::{COMMANDS, find};
use super::state::State;

pub struct Completion<'s> {
    pub state: &'s mut State,
}

impl Completer for Completion<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        context: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        let start = before.rfind([' ', '\t', '\n', '(', ',']).map_or(0, |separator| separator + 1);
        let command = before.strip_prefix(':').and_then(|rest| find(rest.split_once(' ')?.0).ok());
        let takes = |part| command.is_some_and(|command| command.arguments.contains(part));
        if takes("FILE") {
            return FilenameCompleter::new().complete(line, cursor, context);
        }
        let (session, word, mut choices) = (self.state.session(), &before[start..], Vec::new());
        if takes("COMMAND") {
            choices.extend(COMMANDS.iter().map(|command| command.name.to_owned()));
        }
        if word.starts_with(':') {
            choices.extend(COMMANDS.iter().map(|command| format!(":{}", command.name)));
        }
        if word.starts_with('@') || takes("@f") {
            // With its bracket, a pasted `@g<Tab>= global` cannot turn into a definition of `@gcd`.
            let bracket = if start == 0 { "(" } else { "" };
            choices.extend(session.functions().map(|name| format!("@{name}{bracket}")));
        }
        if takes("LIST") {
            choices.extend(Pipeline::names().map(str::to_owned));
        }
        if takes("PASS") && !word.is_empty() {
            choices.extend(Pass::all().map(|pass| pass.name().to_owned()));
        }
        choices.retain(|choice| choice.starts_with(word));

        let pair = |choice: String| Pair { display: choice.clone(), replacement: choice };
        // In a paste that is not bracketed, a tab looks like the key. IR must keep it as a space.
        let is_command = before.starts_with(':');
        if !is_command && (choices.is_empty() || session.item_text(word).is_some()) {
            return Ok((cursor, vec![pair("\t".to_owned())]));
        }
        Ok((start, choices.into_iter().map(pair).collect()))
    }
}

impl Hinter for Completion<'_> {
    type Hint = String;
}

impl Highlighter for Completion<'_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if line.starts_with(':') { line.into() } else { super::colors::colored(line).into() }
    }

    /// Any letter can change what its word is. A long line is left until it is entered, since
    /// drawing it again for each letter of a paste would take quadratic time.
    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        const MAX_LETTERS: usize = 160;
        kind == CmdKind::ForcedRefresh || kind == CmdKind::Other && line.len() <= MAX_LETTERS
    }
}

impl Validator for Completion<'_> {}

impl Helper for Completion<'_> {}
