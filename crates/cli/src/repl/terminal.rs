//! Line editing and history.

use std::io::ErrorKind;
use std::time::Instant;

use anyhow::{Result, anyhow};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::completion::Completion;
use super::entries::Entries;
use super::state::{State, remark};
use crate::files;

const HISTORY_FILE: &str = ".chrec_history";
const PROMPT: &str = "chrec> ";
const CONTINUATION_PROMPT: &str = "  ...> ";

type LineEditor<'s> = Editor<Completion<'s>, FileHistory>;

pub fn converse(state: &mut State) -> Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).build();
    let mut editor = LineEditor::with_config(config)?;
    editor.set_helper(Some(Completion { state }));
    // A session works without its history, so failing to read or write that is no error.
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    if let Some(path) = &history {
        _ = editor.load_history(path);
    }
    remark("Enter a `define`, then call it as `@f(10)`. `:help` lists the commands.");

    let (mut entries, mut typed) = (Entries::default(), Vec::new());
    while !state_of(&mut editor).is_done {
        let read = editor.readline(if typed.is_empty() { PROMPT } else { CONTINUATION_PROMPT });
        state_of(&mut editor).waiting_since = Instant::now();
        match read {
            // A bracketed paste, or an entry from the history, has several lines.
            Ok(text) => {
                for line in text.lines() {
                    entries.add_line(line);
                }
                typed.push(text);
                if !entries.is_complete() {
                    continue;
                }
            }
            Err(ReadlineError::Eof) if typed.is_empty() => break,
            // Ctrl-D ends only the unfinished entry, whose error is then shown.
            Err(ReadlineError::Eof) => {}
            Err(ReadlineError::Interrupted) => entries = Entries::default(),
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                files::complain(&anyhow!(
                    "the input is not UTF-8; this entry and what was pasted with it are dropped"
                ));
                entries = Entries::default();
            }
            Err(error) => return Err(error.into()),
        }
        // The lines go into the history as one, even if dropped, so that they can be put right.
        editor.add_history_entry(std::mem::take(&mut typed).join("\n"))?;
        if let Some(path) = &history {
            _ = editor.append_history(path);
        }
        super::execute(state_of(&mut editor), entries.take())?;
    }
    Ok(())
}

/// The editor holds the state, so that Tab can look names up when it is pressed.
fn state_of<'e>(editor: &'e mut LineEditor<'_>) -> &'e mut State {
    editor.helper_mut().expect("the helper is set first").state
}
