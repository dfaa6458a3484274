//! A rename changes its tokens, and neither the rest of the text nor what it means.

use crate::SAMPLE;
use crate::client::{Client, with_both_line_ends};

fn rename(client: &mut Client, marked: &str, name: &str) -> Result<(), String> {
    let mut request = client.at(marked);
    request["newName"] = name.into();
    let answer = client.ask("textDocument/rename", request).map_err(|error| error.message)?;
    let edits = answer["changes"].as_object().unwrap().values().next().unwrap().as_array().unwrap();
    let mut edits: Vec<_> = edits
        .iter()
        .map(|edit| (client.bytes(&edit["range"]), edit["newText"].as_str().unwrap()))
        .collect();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.0.start));
    client.edit(&edits);
    assert_eq!(client.errors(), []);
    Ok(())
}

/// Asserts that the rename makes these replacements, each at its first place, and no others.
#[track_caller]
fn check(marked: &str, name: &str, replacements: &[(&str, &str)]) {
    let replace = |text: String, &(old, new): &(&str, &str)| text.replacen(old, new, 1);
    let expected = replacements.iter().fold(SAMPLE.to_owned(), replace);
    with_both_line_ends(SAMPLE, |client| {
        let had_returns = client.text.contains('\r');
        rename(client, marked, name).unwrap();
        assert_eq!(
            client.text,
            if had_returns { expected.replace('\n', "\r\n") } else { expected.clone() }
        );
    });
}

#[test]
fn a_value_in_all_its_spellings() {
    check(
        "*/ %|i",
        "%index",
        &[("%i =", "%index ="), ("   %i)", "   %index)"), ("%\"i\"", "%index")],
    );
}

#[test]
fn a_value_but_not_the_type_of_its_name() {
    check(
        ", ptr %|Pair",
        "a \"b\"",
        &[("%Pair = get", "%\"a \\22b\\22\" = get"), (", ptr %Pair", ", ptr %\"a \\22b\\22\"")],
    );
}

#[test]
fn a_block_whose_address_is_taken() {
    let replacements =
        [("%done)", "%end)"), ("%done, label %search\n\ndone:", "%end, label %search\n\nend:")];
    check("@jumps, %|done", "end", &replacements);
}

#[test]
fn a_function_keeps_its_comdat() {
    check(
        "call i32 @|scale",
        "thrice",
        &[("@scale(i32 %x) comdat", "@thrice(i32 %x) comdat($scale)"), ("@scale(", "@thrice(")],
    );
}

#[test]
fn a_numbered_value() {
    check("ret i32 %|3", "same", &[("%3", "%same"), ("%3", "%same")]);
}

#[test]
fn what_would_change_the_meaning_is_refused() {
    let mut client = Client::open(SAMPLE);
    let mut refusal = |marked, name| rename(&mut client, marked, name).unwrap_err();
    assert_eq!(refusal("*/ %|i", "done"), "`%done` is in use");
    assert_eq!(refusal("*/ %|i", "7"), "a number is no name");
    assert_eq!(refusal("i32 @|sum", "größe"), "`@\"gr\\C3\\B6\\C3\\9Fe\"` is in use");
    assert_eq!(
        refusal("(i32 %|0)", "x"),
        "`%1` has its number by following `%0`; write its name out first"
    );
    assert_eq!(refusal("$|scale", "x"), "only values, blocks, globals and types can be renamed");
}
