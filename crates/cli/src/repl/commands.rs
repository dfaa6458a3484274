//! The commands that start with a colon.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use chrec::jit::Listing;
use chrec::{Pipeline, Revision};
use rustyline::completion::unescape;
use similar::TextDiff;

use super::calls;
use super::colors::colored;
use super::help::help;
use super::state::{State, in_module, remark};
use crate::files;

pub struct Command {
    pub name: &'static str,
    /// What may follow the name. What must is not in brackets.
    pub arguments: &'static str,
    pub help: &'static str,
    pub example: &'static str,
    /// Gives what to print.
    run: fn(&mut State, &str) -> Result<String>,
}

#[rustfmt::skip]
pub const COMMANDS: [Command; 20] = [
    Command { name: "load",   arguments: "FILE",        run: load,       example: ":load kernel.ll",      help: "takes a file in place of the module" },
    Command { name: "link",   arguments: "FILE",        run: link,       example: ":link runtime.ll",     help: "links another module beside this one" },
    Command { name: "dlopen", arguments: "FILE",        run: library,    example: ":dlopen libz.so.1",    help: "lets declarations reach a shared library" },
    Command { name: "save",   arguments: "FILE",        run: save,       example: ":save kernel.ll",      help: "writes the module as it was entered" },
    Command { name: "list",   arguments: "[@f]",        run: list,       example: ":list @twice",         help: "shows the functions, or the text of one" },
    Command { name: "edit",   arguments: "[@f]",        run: edit,       example: ":edit @twice",         help: "opens a function or a global in your editor" },
    Command { name: "remove", arguments: "@f",          run: remove,     example: ":remove @twice",       help: "removes a function or a global" },
    Command { name: "undo",   arguments: "",            run: undo,       example: ":undo",                help: "takes back the last definition, load or removal" },
    Command { name: "scev",   arguments: "[@f]",        run: scev,       example: ":scev @twice",         help: "shows each value's expression and range" },
    Command { name: "loops",  arguments: "[@f]",        run: loops,      example: ":loops @twice",        help: "shows the loops and their trip counts" },
    Command { name: "dependences", arguments: "[@f]",   run: dependences, example: ":dependences @twice", help: "shows which accesses of each loop may overlap" },
    Command { name: "opt",    arguments: "[@f] [PASS]", run: optimized,  example: ":opt @twice gvn",      help: "shows the optimised function, or how a pass leaves it" },
    Command { name: "diff",   arguments: "[@f] [PASS]", run: difference, example: ":diff @twice gvn",     help: "shows what all the passes changed, or one" },
    Command { name: "asm",    arguments: "[@f]",        run: assembly,   example: ":asm @twice",          help: "shows the machine code" },
    Command { name: "why",    arguments: "[@f]",        run: why,        example: ":why @twice",          help: "says why each loop and call was or was not changed" },
    Command { name: "passes", arguments: "[LIST]",      run: passes,     example: ":passes sroa,loops",   help: "shows or sets the passes" },
    Command { name: "time",   arguments: "[@f(10)]",    run: time,       example: ":time @twice(21)",     help: "times one call, or switches the timing of all" },
    Command { name: "stats",  arguments: "",            run: statistics, example: ":stats",               help: "shows every query that the last edit ran or reused" },
    Command { name: "help",   arguments: "[COMMAND]",   run: help,       example: ":help diff",           help: "shows this, or an example of one command" },
    Command { name: "quit",   arguments: "",            run: quit,       example: ":quit",                help: "ends the session, as Ctrl-D does" },
];

pub fn execute(state: &mut State, line: &str) -> Result<()> {
    let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (command, arguments) = (find(name)?, arguments.trim());
    let fits = match command.arguments.chars().next() {
        None => arguments.is_empty(),
        Some(first) => first == '[' || !arguments.is_empty(),
    };
    ensure!(fits, "write it as `{}`", command.usage());
    files::write(None, &(command.run)(state, arguments)?)
}

/// The command that has this name, or the only one whose name starts so.
pub fn find(name: &str) -> Result<&'static Command> {
    // These two are used so often that they win over the other commands that start so.
    let name = [("d", "diff"), ("li", "list")]
        .iter()
        .find(|short| short.0 == name)
        .map_or(name, |short| short.1);
    let matches: Vec<_> =
        COMMANDS.iter().filter(|command| command.name.starts_with(name)).collect();
    match matches[..] {
        [command] => Ok(command),
        [] => bail!("there is no command `:{name}`; `:help` lists them"),
        _ => {
            let names: Vec<_> =
                matches.iter().map(|command| format!(":{}", command.name)).collect();
            bail!("`:{name}` could be any of {}", names.join(", "))
        }
    }
}

impl Command {
    pub fn usage(&self) -> String {
        format!(":{} {}", self.name, self.arguments).trim_end().to_owned()
    }
}

/// The function that is named, or else the one last worked on.
fn function<'a>(state: &'a State, name: &'a str) -> Result<&'a str> {
    let only = || {
        Some(state.session().functions().collect::<Vec<_>>()).filter(|all| all.len() == 1)?.pop()
    };
    let named = Some(name).filter(|name| !name.is_empty());
    let current = state.current.as_deref().filter(|name| state.session().source(name).is_some());
    named.or(current).or_else(only).context("name a function; `:list` shows them")
}

/// A file's name, which may be in quotes, have the escapes that Tab writes, or start with `~/`.
fn path(written: &str) -> PathBuf {
    let quoted = |quote| written.strip_prefix(quote)?.strip_suffix(quote);
    let name =
        quoted('"').or(quoted('\'')).map_or_else(|| unescape(written, Some('\\')), Into::into);
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| PathBuf::from(&*name))
}

fn load(state: &mut State, file: &str) -> Result<String> {
    state.load(&path(file))?;
    calls::run_constructors(&mut state.jit).map(|()| String::new())
}

fn link(state: &mut State, file: &str) -> Result<String> {
    state.link(&path(file))?;
    calls::run_constructors(&mut state.jit).map(|()| String::new())
}

fn library(state: &mut State, file: &str) -> Result<String> {
    crate::run::load_library(&mut state.jit, &path(file)).map(|()| String::new())
}

fn save(state: &mut State, file: &str) -> Result<String> {
    files::write(Some(&path(file)), &state.session().text())?;
    remark(&format!("saved {file}"));
    Ok(String::new())
}

fn list(state: &mut State, name: &str) -> Result<String> {
    let session = state.session();
    if !name.is_empty() {
        let text = session.source(name).with_context(|| format!("`{name}` is not defined"))?;
        return Ok(colored(text.trim_end()) + "\n");
    }
    let first_line = |name| session.source(name)?.lines().next();
    let headers = session.functions().filter_map(first_line);
    Ok(headers.map(|header| format!("{}\n", header.trim_end_matches([' ', '{']))).collect())
}

/// A text that is refused is kept, and the next `:edit` of that name goes on with it.
fn edit(state: &mut State, name: &str) -> Result<String> {
    let name = match state.draft.as_ref().filter(|_| name.is_empty()) {
        Some((last, _)) => last.clone(),
        None => format!("@{}", function(state, name)?.trim_start_matches('@')),
    };
    let old = state.session().source(&name).with_context(|| format!("`{name}` is not defined"))?;
    let draft = state.draft.as_ref().filter(|draft| draft.0 == name).map_or(old, |draft| &draft.1);
    let bytes = edit::edit_bytes_with_builder(draft, edit::Builder::new().suffix(".ll"))
        .context("the editor has failed; VISUAL or EDITOR names it")?;
    let (text, old) = (chrec::decode(&bytes)?.into_owned(), old.to_owned());
    state.waiting_since = Instant::now();
    if text.trim().is_empty() || text == old {
        state.draft = None;
        remark(&format!("{name} stays as it was"));
        return Ok(String::new());
    }
    let result = state.define(&text);
    state.draft = result.is_err().then_some((name, text));
    if result.is_err() {
        remark("the old definition stays, and `:edit` opens your text again");
    }
    result.map(|()| String::new())
}

fn remove(state: &mut State, name: &str) -> Result<String> {
    state.remove(name).map(|()| String::new())
}

fn undo(state: &mut State, _: &str) -> Result<String> {
    state.undo().map(|()| String::new())
}

fn scev(state: &mut State, name: &str) -> Result<String> {
    Ok(in_module(state.session().analyze_function(function(state, name)?))?.to_string())
}

fn loops(state: &mut State, name: &str) -> Result<String> {
    let report = in_module(state.session().analyze_function(function(state, name)?))?;
    let text: String = report.loops.iter().map(ToString::to_string).collect();
    Ok(if text.is_empty() { "there is no loop\n".to_owned() } else { text })
}

fn dependences(state: &mut State, name: &str) -> Result<String> {
    let report = in_module(state.session().analyze_function(function(state, name)?))?;
    let mut text = String::new();
    for own in &report.loops {
        for line in own.dependence_lines() {
            text += &format!("%{}: {line}\n", own.header);
        }
    }
    Ok(if text.is_empty() { "no loop has a dependence\n".to_owned() } else { text })
}

fn optimized(state: &mut State, arguments: &str) -> Result<String> {
    Ok(steps(state, arguments)?.into_iter().map(|(_, after)| colored(&after)).collect())
}

fn difference(state: &mut State, arguments: &str) -> Result<String> {
    let unified = |(before, after): &(String, String)| {
        TextDiff::from_lines(before, after).unified_diff().to_string()
    };
    let text: String = steps(state, arguments)?.iter().map(unified).collect();
    Ok(if text.is_empty() { "nothing changes\n".to_owned() } else { text })
}

/// For `[@f] [PASS]`: the function before and after each run of the pass, or the whole pipeline.
fn steps(state: &State, arguments: &str) -> Result<Vec<(String, String)>> {
    let (session, pipeline) = (state.session(), state.jit.pipeline());
    let (rest, last) = arguments.rsplit_once(' ').unwrap_or(("", arguments));
    let pass = chrec::Pass::all().find(|pass| pass.name() == last);
    let is_function =
        arguments.is_empty() || last.starts_with('@') || session.source(arguments).is_some();
    ensure!(
        pass.is_some() || is_function,
        "`{last}` is not a function or a single pass; `:list` and `:passes` show them"
    );
    let name = function(state, if pass.is_some() { rest.trim() } else { arguments })?;
    let mut before = in_module(session.optimize_function(name, &"none".parse()?))?;
    let Some(pass) = pass else {
        return Ok(vec![(before, in_module(session.optimize_function(name, pipeline))?)]);
    };
    ensure!(pipeline.passes.contains(&pass), "{last} is not among the `:passes`");
    let step = |revision: Revision| {
        let before = std::mem::replace(&mut before, revision.text.clone());
        (revision.pass == pass).then_some((before, revision.text))
    };
    Ok(in_module(session.revisions(name, pipeline))?.into_iter().filter_map(step).collect())
}

fn assembly(state: &mut State, name: &str) -> Result<String> {
    in_module(state.session().listing(
        Some(function(state, name)?),
        state.jit.pipeline(),
        Listing::Assembly,
    ))
}

fn why(state: &mut State, name: &str) -> Result<String> {
    let remarks =
        in_module(state.session().function_remarks(function(state, name)?, state.jit.pipeline()))?;
    let text: String = remarks.iter().map(|remark| format!("{remark}\n")).collect();
    Ok(if text.is_empty() { "no pass has met a loop or a call here\n".to_owned() } else { text })
}

fn passes(state: &mut State, list: &str) -> Result<String> {
    if !list.is_empty() {
        let mut pipeline = state.jit.pipeline().clone();
        pipeline.passes = list.parse::<Pipeline>()?.passes;
        in_module(state.jit.set_pipeline(pipeline))?;
    }
    let names: Vec<_> = state.jit.pipeline().passes.iter().map(|pass| pass.name()).collect();
    Ok(format!("{}\n", if names.is_empty() { "none".to_owned() } else { names.join(",") }))
}

fn time(state: &mut State, call: &str) -> Result<String> {
    if call.is_empty() {
        state.times_calls ^= true;
        remark(if state.times_calls { "calls are timed" } else { "calls are not timed" });
    } else {
        calls::evaluate(state, call, true)?;
    }
    Ok(String::new())
}

fn statistics(state: &mut State, _: &str) -> Result<String> {
    Ok(format!("reused: {}\n{}", state.last_log.reused, state.last_log))
}

fn quit(state: &mut State, _: &str) -> Result<String> {
    state.is_done = true;
    Ok(String::new())
}
