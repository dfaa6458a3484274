//! Line editing, history and completion.

use anyhow::Result;
use chrec::{Pass, Pipeline};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::commands::{COMMANDS, find};
use super::entries::Entries;
use super::state::{State, remark};

const HISTORY_FILE: &str = ".chrec_history";

pub fn converse(state: &mut State) -> Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
    let mut editor = Editor::<Assistant, FileHistory>::with_config(config.build())?;
    // A session works without its history, so failing to read or write that is no error.
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    history.iter().for_each(|path| _ = editor.load_history(path));
    remark("Enter a `define`, then call it as `@f(10)`. `:help` lists the commands.");
    while !state.is_done {
        let functions = state.session().functions().map(|name| format!("@{name}")).collect();
        editor.set_helper(Some(Assistant { functions }));
        match editor.readline("chrec> ") {
            Ok(text) => {
                history.iter().for_each(|path| _ = editor.append_history(path));
                super::execute(state, Entries::of(&text).take())?;
            }
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

struct Assistant {
    functions: Vec<String>,
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        context: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        let start = before.rfind([' ', '\n', '(', ',']).map_or(0, |separator| separator + 1);
        let command = before.strip_prefix(':').and_then(|rest| find(rest.split_once(' ')?.0).ok());
        let takes = |part| command.is_some_and(|command| command.arguments.contains(part));
        if takes("FILE") {
            return FilenameCompleter::new().complete(line, cursor, context);
        }
        let (word, mut choices) = (&before[start..], Vec::new());
        if word.starts_with(':') {
            choices.extend(COMMANDS.iter().map(|command| format!(":{}", command.name)));
        }
        if word.starts_with('@') || takes("@f") {
            choices.extend_from_slice(&self.functions);
        }
        if takes("LIST") {
            choices.extend(Pipeline::names().map(str::to_owned));
        }
        if takes("PASS") && !word.is_empty() {
            choices.extend(Pass::all().map(|pass| pass.name().to_owned()));
        }
        choices.retain(|choice| choice.starts_with(word));
        let pair = |choice: String| Pair { display: choice.clone(), replacement: choice };
        Ok((start, choices.into_iter().map(pair).collect()))
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        let is_complete = Entries::of(context.input()).is_complete();
        Ok(if is_complete { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

impl Hinter for Assistant {
    type Hint = String;
}

impl Highlighter for Assistant {}

impl Helper for Assistant {}
