//! Runs one case. Its format is described in `docs/testing.md`.

use std::fmt::Write;

use crate::interpret::{Argument, Baseline, Program, edge_case_arguments};
use crate::{Pipeline, Session};

/// How many lists of arguments each function gets, and how many steps for each.
const ROUNDS: usize = 80;
const FUEL: u64 = 60_000;
/// For a function without parameters, and for a call that the case spells out.
const LONG_FUEL: u64 = 10_000_000;

/// The checks of [`check`](super::check) but the last. Gives the remarks and the output, or says what
/// has failed. Without a pipeline, the text must name one in a line `; passes: LIST`.
pub fn run_case(given: Option<&Pipeline>, text: &str) -> Result<String, String> {
    let directives = directives(text)?;
    let pipeline = pipeline(given, &directives)?;
    let session = Session::new(text);
    let output = session.optimize(&pipeline).map_err(|errors| errors.to_string())?;
    let with_output = |error: String| format!("{error}\nThe output is:\n{output}");
    session.verify_each(&pipeline).map_err(|error| with_output(error.to_string()))?;
    let reread = Session::new(&output);
    let optimized = reread.program().map_err(|errors| with_output(errors.to_string()))?;

    let original = session.program().map_err(|errors| errors.to_string())?;
    let (original, optimized) = (original.interposed(), optimized.interposed());
    let baseline = baseline(&original, &pipeline, &directives)?;
    baseline.check(&optimized).map_err(|mismatch| with_output(mismatch.to_string()))?;

    let mut remarks = String::new();
    session.remarks(&pipeline).iter().for_each(|remark| _ = writeln!(remarks, "; {remark}"));
    let is_unchanged =
        session.optimize(&"none".parse().unwrap()).is_ok_and(|input| input == output);
    for &(name, argument) in &directives {
        expect(name, argument, &output, &remarks, is_unchanged)
            .map_err(|error| with_output(format!("`; {name}: {argument}`: {error}\n{remarks}")))?;
    }
    Ok(remarks + &output)
}

/// The lines of the form `; name: argument` in the comments that open the file.
fn directives(text: &str) -> Result<Vec<(&str, &str)>, String> {
    const NAMES: [&str; 9] =
        ["passes", "options", "count", "remark", "no-remark", "changes", "call", "not-run", "note"];
    let opening = text.lines().take_while(|line| line.is_empty() || line.starts_with(';'));
    let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    let found = opening.filter_map(|line| line.strip_prefix("; ")?.split_once(": "));
    found
        .filter(|(name, _)| is_word(name))
        .map(|(name, argument)| match NAMES.contains(&name) {
            true => Ok((name, argument.trim())),
            false => Err(format!("`{name}:` is none of {}", NAMES.join(", "))),
        })
        .collect()
}

fn all<'t>(directives: &[(&str, &'t str)], name: &str) -> Vec<&'t str> {
    directives.iter().filter(|entry| entry.0 == name).map(|entry| entry.1).collect()
}

fn pipeline(given: Option<&Pipeline>, directives: &[(&str, &str)]) -> Result<Pipeline, String> {
    let mut pipeline = match (given, &all(directives, "passes")[..]) {
        (Some(given), []) => given.clone(),
        (None, [passes]) => passes.parse().map_err(|error| format!("{error}"))?,
        _ => {
            return Err(
                "a case needs one pipeline: one that is given, or a `; passes: LIST`".to_owned()
            );
        }
    };
    for setting in all(directives, "options").into_iter().flat_map(str::split_whitespace) {
        let parsed =
            setting.split_once('=').and_then(|(name, value)| Some((name, value.parse().ok()?)));
        let (name, value) = parsed.ok_or(format!("`{setting}` is not of the form name=number"))?;
        let options = &mut pipeline.options;
        match name {
            "full_unroll_budget" => options.full_unroll_budget = value,
            "unroll_budget" => options.unroll_budget = value,
            "max_unroll_count" => options.max_unroll_count = value,
            "forced_unroll_count" => options.forced_unroll_count = Some(value),
            "peel_budget" => options.peel_budget = value,
            "max_peel_count" => options.max_peel_count = value,
            "forced_peel_count" => options.forced_peel_count = Some(value),
            "forced_vector_width" => options.forced_vector_width = Some(value),
            "forced_interleave_count" => options.forced_interleave_count = Some(value),
            "targets_cranelift" => options.targets_cranelift = value != 0,
            "expansion_budget" => options.expansion_budget = value,
            "range_check_budget" => options.range_check_budget = value,
            "unswitch_budget" => options.unswitch_budget = value,
            "strip_length" => options.strip_length = value,
            "rotate_budget" => options.rotate_budget = value,
            "select_budget" => options.select_budget = value,
            "inline_budget" => options.inline_budget = value,
            "has_host" => options.has_host = value != 0,
            "inline_externals" => options.inline_externals = value != 0,
            _ => return Err(format!("there is no option `{name}`")),
        }
    }
    Ok(pipeline)
}

/// Runs every function. One that has no defined run would be checked against nothing.
fn baseline(
    program: &Program<'_>,
    pipeline: &Pipeline,
    directives: &[(&str, &str)],
) -> Result<Baseline, String> {
    let mut baseline = Baseline::default();
    for call in all(directives, "call") {
        let (name, arguments) = parse_call(call).ok_or(format!("cannot read the call `{call}`"))?;
        if let Some(Err(failure)) =
            baseline.add(program, name, arguments, LONG_FUEL).map(|run| run.result)
        {
            return Err(format!("`{call}` is not defined in the input: {failure}"));
        }
    }
    let not_run = all(directives, "not-run");
    // A pass that sees all calls of a function may fit it to those, or drop it.
    let sees_all_calls = !pipeline.module_passes().is_empty();
    for (name, function) in program.functions() {
        if sees_all_calls && function.linkage.is_discardable() {
            continue;
        }
        let (rounds, fuel) =
            if function.body.parameters().is_empty() { (1, LONG_FUEL) } else { (ROUNDS, FUEL) };
        let lists = edge_case_arguments(function.body, 0).take(rounds);
        let undefined: Vec<_> =
            lists.filter_map(|list| baseline.add(program, name, list, fuel)).collect();
        let is_checked =
            baseline.runs.iter().any(|run| run.function == name && run.observation.is_binding());
        let is_left_out = not_run.iter().any(|reason| reason.split(' ').next() == Some(name));
        if is_checked && is_left_out {
            return Err(format!("{name} runs, so it needs no `; not-run:`"));
        }
        if !is_checked && !is_left_out {
            let reason = undefined.into_iter().find_map(|run| run.result.err());
            let reason =
                reason.map_or("it depends on a `freeze`".to_owned(), |failure| failure.to_string());
            return Err(format!("no run of {name} is defined ({reason}); add a `; call:`"));
        }
    }
    Ok(baseline)
}

/// Reads `@f(3, poison, buffer0+16)`.
fn parse_call(call: &str) -> Option<(&str, Vec<Argument>)> {
    let (name, list) = call.strip_suffix(')')?.split_once('(')?;
    let argument = |text: &str| match text.strip_prefix("buffer") {
        Some(place) => {
            let (number, offset) = place.split_once('+').unwrap_or((place, "0"));
            Some(Argument::Buffer { number: number.parse().ok()?, offset: offset.parse().ok()? })
        }
        None if text == "poison" => Some(Argument::Poison),
        None => text.parse().ok().map(Argument::Bits),
    };
    Some((name, list.split_terminator(',').map(str::trim).map(argument).collect::<Option<_>>()?))
}

/// Checks a directive that says something about the result.
fn expect(
    name: &str,
    argument: &str,
    output: &str,
    remarks: &str,
    is_unchanged: bool,
) -> Result<(), String> {
    let holds = match (name, argument) {
        ("count", _) => return expect_count(argument, output),
        ("remark", _) => remarks.contains(argument),
        ("no-remark", _) => !remarks.contains(argument),
        ("changes", "yes") => !is_unchanged,
        ("changes", "no") => is_unchanged,
        ("changes", _) => return Err("write `yes` or `no`".to_owned()),
        _ => true,
    };
    if holds { Ok(()) } else { Err("this does not hold".to_owned()) }
}

/// `2 mul nsw` or `2 mul nsw in @f`: how many lines of the bodies hold these whole words.
fn expect_count(argument: &str, output: &str) -> Result<(), String> {
    let parsed = argument
        .split_once(' ')
        .and_then(|(count, rest)| Some((count.parse::<usize>().ok()?, rest)));
    let (expected, rest) = parsed.ok_or("write a number and then some text")?;
    let (words, header) = match rest.rsplit_once(" in @") {
        Some((words, function)) => (words, format!("@{function}(")),
        None => (rest, String::new()),
    };
    let in_name = |letter: char| letter.is_alphanumeric() || "._%@".contains(letter);
    let has_words = |line: &&str| {
        line.match_indices(words).any(|(start, _)| {
            let joins_before = words.starts_with(in_name) && line[..start].ends_with(in_name);
            let joins_after =
                words.ends_with(in_name) && line[start + words.len()..].starts_with(in_name);
            !joins_before && !joins_after
        })
    };
    let output = format!("\n{output}");
    let functions = output.split("\ndefine ").skip(1).filter_map(|text| text.split_once('\n'));
    let bodies: Vec<_> = functions.filter(|(first_line, _)| first_line.contains(&header)).collect();
    if bodies.is_empty() {
        return Err("there is no such function".to_owned());
    }
    let lines = bodies.iter().flat_map(|(_, rest)| rest.lines().take_while(|&line| line != "}"));
    let found = lines.filter(has_words).count();
    if found == expected { Ok(()) } else { Err(format!("there are {found}")) }
}
