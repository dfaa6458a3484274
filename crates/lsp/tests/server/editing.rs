//! Errors as the text changes, and requests that are out of date or make no sense.

use fastrand::Rng;
use lsp_server::ErrorCode;
use serde_json::json;

use crate::SAMPLE;
use crate::client::{Client, with_both_line_ends};

#[test]
fn an_error_leaves_the_rest_of_the_file_working() {
    with_both_line_ends(SAMPLE, |client| {
        assert_eq!(client.errors(), []);
        client.replace("[ %next, %loop ]", "[ %nxet, %loop ]");
        let errors = client.errors();
        assert_eq!((errors.len(), &client.text[errors[0].0.clone()]), (1, "%nxet"));

        let mut hover =
            |marked| client.ask("textDocument/hover", client.at(marked)).unwrap().to_string();
        assert!(hover("%t|otal = phi").contains("@sum has errors"));
        assert!(hover("%|y = mul").contains("(3 * %x)"));
        client.replace("%nxet", "%next");
        assert_eq!(client.errors(), []);
    });
}

/// `CHREC_EDITS=100000` makes a long run.
#[test]
fn random_edits_give_the_errors_of_a_fresh_check() {
    let edits: u64 = std::env::var("CHREC_EDITS").map_or(1_500, |edits| edits.parse().unwrap());
    let mut with_errors = 0;
    for seed in 0..edits / 15 {
        let (mut random, line_end) = (Rng::with_seed(seed), ["\n", "\r\n"][seed as usize % 2]);
        let mut client = Client::open(&SAMPLE.replace('\n', line_end));
        for _ in 0..15 {
            let pieces = [
                "", "", " ", "%", "i32", "ö", "😀", "\"", "}", ";", "define", "@sum", "1", line_end,
            ];
            let (start, typed) = (
                boundary(&client.text, random.usize(..=client.text.len())),
                random.choice(pieces).unwrap(),
            );
            let end = boundary(&client.text, client.text.len().min(start + random.usize(..4)));
            let erased = client.text[start..end].to_owned();
            let undo = (start..start + typed.len(), erased.as_str());
            match random.u8(..3) {
                0 => client.edit(&[(start..end, typed), undo]),
                _ => client.edit(&[(start..end, typed)]),
            }
            // These race with the next edit, and none may fail in any other way than by that.
            let mut place = client.whole();
            place["position"] = json!({ "line": random.u8(..55), "character": random.u8(..40) });
            let methods = ["hover", "definition", "inlayHint", "documentSymbol"];
            let question =
                client.send(&format!("textDocument/{}", random.choice(methods).unwrap()), place);
            if random.bool() {
                continue;
            }
            client.answer(question).unwrap();
            let fresh = chrec::Session::new(&client.text).check().err();
            let located = |error: &chrec::Diagnostic| {
                (error.location.clone().unwrap().range, error.message.clone())
            };
            let expected: Vec<_> =
                fresh.iter().flat_map(|errors| errors.iter()).map(located).collect();
            with_errors += u64::from(!expected.is_empty());
            assert_eq!(client.errors(), expected, "seed {seed}");
        }
    }
    assert!(with_errors > edits / 10);
}

/// The nearest place at or before `offset` where an editor's cursor can be.
fn boundary(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    offset - usize::from(text[..offset].ends_with('\r'))
}

#[test]
fn an_edit_cancels_the_work_on_the_last_version() {
    let copies = (0..3_000).map(|k| {
        let function =
            &SAMPLE[SAMPLE.find("define i32 @sum").unwrap()..SAMPLE.find("define void").unwrap()];
        function.replace("@sum", &format!("@sum{k}")).replace("100", &(200 + k).to_string())
    });
    let mut client = Client::open(&(SAMPLE.to_owned() + &copies.collect::<String>()));
    let hints = client.send("textDocument/inlayHint", client.whole());
    client.replace("%x, 3", "%x, 4");
    assert_eq!(client.answer(hints).unwrap_err().code, ErrorCode::ContentModified as i32);

    let hints = client.send("textDocument/inlayHint", client.whole());
    client.notify("$/cancelRequest", json!({ "id": hints }));
    assert_eq!(client.answer(hints).unwrap_err().code, ErrorCode::RequestCanceled as i32);
}

#[test]
fn requests_that_make_no_sense_are_refused_and_the_server_goes_on() {
    let mut client = Client::open(SAMPLE);
    let mut code = |method, parameters| client.ask(method, parameters).unwrap_err().code;
    assert_eq!(code("textDocument/nothing", json!({})), ErrorCode::MethodNotFound as i32);
    assert_eq!(code("textDocument/hover", json!([1])), ErrorCode::InvalidParams as i32);
    let elsewhere = json!({ "textDocument": { "uri": "file:///other.ll" }, "position": { "line": 0, "character": 0 } });
    assert_eq!(code("textDocument/hover", elsewhere), ErrorCode::InvalidParams as i32);

    let mut past_the_end = client.at("|define");
    past_the_end["position"] = json!({ "line": 9_000, "character": 9_000 });
    assert!(client.ask("textDocument/hover", past_the_end).unwrap().is_null());
    assert!(Client::open("").ask("textDocument/documentSymbol", client.whole()).is_ok());
}
