//! Hovers, hints, the ways round a file, and the commands.

use expect_test::expect;
use serde_json::{Value, json};

use crate::SAMPLE;
use crate::client::{Client, with_both_line_ends};

fn lines(values: &Value, line: impl Fn(&Value) -> String) -> String {
    values.as_array().unwrap().iter().map(|value| line(value) + "\n").collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn hovers() {
    with_both_line_ends(SAMPLE, |client| {
        let places = [
            "*/ %|i =",
            "%next| = add",
            "lo|op:",
            "label %se|arch",
            "ent|ry:",
            "call i32 @|scale",
            "(i32 %|x)",
            "getelementptr %|Pair",
        ];
        let hover = |marked| {
            let hover = client.ask("textDocument/hover", client.at(marked)).unwrap();
            format!("{}\n{}\n\n", client.marked(&hover["range"]), text(&hover["contents"]["value"]))
        };
        expect![[r#"
            /* 😀 */ «%i» = phi i32 [ 0, %entry ], [ %next, %loop ]
            %i = phi i32 [ 0, %entry ], [ %next, %loop ]
            %i = {0,+,1}<%loop> nuw nsw
            in 0..=99
            ends as 99

            «%next» = add nuw i32 %"i", 1
            %next = add nuw i32 %"i", 1
            %next = {1,+,1}<%loop> nuw nsw
            in 1..=100
            ends as 100

            «loop»:   ; the %i in a comment stays
            loop %loop, depth 1
              back edges: 99
              reduction %total: add
              %scaled and %scaled may overlap, because one is not a plain load or store

            br label «%search»
            loop %search, depth 1
              back edges: unknown, because the exit depends on %found, which has no closed form
              %found and %found may overlap, because one is not a plain load or store

            «entry»:
            %entry is in no loop

            %scaled = call i32 «@scale»(i32   %i)
            define linkonce_odr i32 @scale(i32 %x) comdat

            define linkonce_odr i32 @scale(i32 «%x») comdat {
            i32 %x

            %Pair = getelementptr «%Pair», ptr @"gr\C3\B6\C3\9Fe", i32 0, i32 1
            %Pair = type { i32, i32 }

        "#]]
        .assert_eq(&places.map(hover).concat());
    });
}

#[test]
fn an_access_shows_its_dependences() {
    let mut client = Client::open(
        "define void @f(ptr noalias %a, ptr noalias %b) {
         entry:
           br label %loop
         loop:
           %i = phi i64 [ 0, %entry ], [ %next, %loop ]
           %from = getelementptr inbounds i8, ptr %a, i64 %i
           %x = load i8, ptr %from
           %y = load i8, ptr %b
           %to = getelementptr inbounds i8, ptr %from, i64 2
           store i8 %x, ptr %to
           %next = add nuw nsw i64 %i, 1
           %more = icmp ult i64 %next, 100
           br i1 %more, label %loop, label %done
         done:
           ret void
         }",
    );
    let mut hover = |marked| {
        let hover = client.ask("textDocument/hover", client.at(marked)).unwrap();
        text(&hover["contents"]["value"]).lines().last().unwrap().to_owned()
    };
    assert_eq!(hover("st|ore"), "flow from store to %to to %x, distance (2)");
    assert_eq!(hover("%|x ="), hover("st|ore"));
    assert_eq!(hover("%y = lo|ad"), "no dependence in any loop");
}

#[test]
fn hints() {
    with_both_line_ends(SAMPLE, |client| {
        let hints = client.ask("textDocument/inlayHint", client.whole()).unwrap();
        let line = |hint: &Value| {
            let place = json!({ "start": hint["position"], "end": hint["position"] });
            client.marked(&place).replace("«»", &format!("«{}»", text(&hint["label"])))
        };
        expect![[r#"
            loop:«100 trips»   ; the %i in a comment stays
            loop:«changed by indvars, loop-deletion»   ; the %i in a comment stays
            %scaled = call i32 @scale(i32   %i)«inlined»
            search:«no trip count»
            search:«unchanged»
        "#]]
        .assert_eq(&lines(&hints, line));
        assert!(hints.to_string().contains("loop-deletion: declined: "));
    });
}

#[test]
fn definitions_and_references() {
    with_both_line_ends(SAMPLE, |client| {
        let mut found = String::new();
        for marked in [
            "add nuw i32 %\"|i\"",
            "@\"gr|\\C3",
            ", ptr %|Pair",
            "getelementptr %|Pair",
            "@jumps, %|done",
        ] {
            let mut place = client.at(marked);
            let definition = client.ask("textDocument/definition", place.clone()).unwrap();
            place["context"] = json!({ "includeDeclaration": false });
            let references = client.ask("textDocument/references", place).unwrap();
            found += &(client.marked(&definition["range"]) + "\n");
            found += &lines(&references, |place| format!("    {}", client.marked(&place["range"])));
        }
        expect![[r#"
            /* 😀 */ «%i» = phi i32 [ 0, %entry ], [ %next, %loop ]
                %scaled = call i32 @scale(i32   «%i»)
                %next = add nuw i32 «%"i"», 1
            «@"größe"» = global %Pair zeroinitializer
                %Pair = getelementptr %Pair, ptr «@"gr\C3\B6\C3\9Fe"», i32 0, i32 1
            «%Pair» = getelementptr %Pair, ptr @"gr\C3\B6\C3\9Fe", i32 0, i32 1
                store i32 %more, ptr «%Pair»
            «%Pair» = type { i32, i32 }
                @"größe" = global «%Pair» zeroinitializer
                %Pair = getelementptr «%Pair», ptr @"gr\C3\B6\C3\9Fe", i32 0, i32 1
            «done»:
                @target = global ptr blockaddress(@jumps, «%done»)
                br i1 %found, label «%done», label %search
        "#]]
        .assert_eq(&found);
    });
}

#[test]
fn outline() {
    with_both_line_ends(SAMPLE, |client| {
        let outline = client.ask("textDocument/documentSymbol", client.whole()).unwrap();
        let line = |entry: &Value| {
            format!("{}: {}", text(&entry["name"]), client.marked(&entry["selectionRange"]))
        };
        expect![[r#"
            %Pair: «%Pair» = type { i32, i32 }
            @größe: @"«größe»" = global %Pair zeroinitializer
            @target: «@target» = global ptr blockaddress(@jumps, %done)
            @scale: define linkonce_odr i32 «@scale»(i32 %x) comdat {
            @sum: define i32 «@sum»(ptr %p) {
            @jumps: define void «@jumps»(ptr %p) {
            @numbered: define i32 «@numbered»(i32 %0) {
        "#]]
        .assert_eq(&lines(&outline, line));
    });
}

/// Runs the code action that has this title, and gives its text.
fn run(client: &mut Client, marked: &str, title: &str) -> String {
    let mut place = client.at(marked);
    place["range"] = json!({ "start": place["position"], "end": place["position"] });
    place["context"] = json!({ "diagnostics": [] });
    let actions = client.ask("textDocument/codeAction", place).unwrap();
    let action =
        actions.as_array().unwrap().iter().find(|action| action["title"] == title).unwrap();
    let page = text(&client.ask("workspace/executeCommand", action.clone()).unwrap()).to_owned();
    let file = url::Url::parse(client.shown.last().unwrap()).unwrap().to_file_path().unwrap();
    assert_eq!(std::fs::read_to_string(file).unwrap(), page);
    page
}

#[test]
fn commands_show_the_optimised_function_and_what_an_edit_reran() {
    let mut client = Client::open(SAMPLE);
    assert!(run(&mut client, "%|total", "Show @sum optimised").contains("ret i32 14850"));

    client.errors();
    client.replace("%x, 3", "%x, 5");
    assert!(run(&mut client, "%|total", "Show @sum optimised").contains("ret i32 24750"));
    let log = run(&mut client, "%|total", "Show what the last edit reran");
    assert!(log.starts_with("2 of 4 functions reused\nchanged: @scale\n"), "{log}");
    assert!(log.contains("@sum, because of @scale: "), "{log}");
    assert_eq!(run(&mut client, "%|total", "Show what the last edit reran"), log);
}
