//! What origins say after one edit and after several, and the names that come of them.

use chrec_ir::{Body, Cloner, Editor, Origin, Origins, Position, ValueId};
use expect_test::expect;

use crate::Function;

const CHAIN: &str = "
define i8 @f(i8 %x) {
entry:
  %a = add i8 %x, 1
  %b = mul i8 %a, 3
  %c = xor i8 %b, 5
  ret i8 %c
}";

/// The instruction at this position of the body.
fn nth(body: &Body, position: usize) -> ValueId {
    body.all_instructions().nth(position).unwrap()
}

/// Puts a copy of the first instruction before it.
fn copy_first(body: &Body, role: &'static str) -> (Body, Origins) {
    let (mut editor, first) = (Editor::new(body), nth(body, 0));
    let origin = Origin::kept(first).copied(editor.begin_copying(role));
    Cloner::within_editor().copy(&mut editor, first, Position::Before(first), origin);
    editor.finish()
}

/// Replaces the instruction at `position` by its first operand.
fn bypass(body: &Body, position: usize) -> (Body, Origins) {
    let (mut editor, value) = (Editor::new(body), nth(body, position));
    editor.replace(value, body.operand(value, 0));
    editor.finish()
}

#[test]
fn a_value_is_kept_though_its_id_moves() {
    let function = Function::read(CHAIN);
    let (x, b) = (function.value("x"), function.value("b"));
    let mut editor = function.editor();
    editor.before(b, "low").and(x, x);
    let (body, origins) = editor.finish();
    assert_eq!(origins.value(nth(&body, 1)).owned(), Origin::derived(b, "low"));
    assert_eq!(origins.value(nth(&body, 1)).as_instance(), None);
    assert_eq!(origins.value(nth(&body, 2)).as_kept(), Some(b));
    assert_ne!(nth(&body, 2), b);
}

#[test]
fn a_copy_of_a_copy_has_both_copyings_in_order() {
    let function = Function::read(CHAIN);
    let (once, first) = copy_first(function.body(), "peel");
    let (twice, second) = copy_first(&once, "guard");
    let joined = first.then(&second);
    let origin = joined.value(nth(&twice, 0));
    assert_eq!((origin.as_instance(), origin.as_kept()), (Some(function.value("a")), None));
    let roles: Vec<_> = origin.copies.iter().map(|&copy| joined.copyings[copy as usize]).collect();
    assert_eq!(roles, ["peel", "guard"]);
    expect![[r#"
        define i8 @f(i8 %x) {
        entry:
          %a.guard = add i8 %x, 1
          %a.peel = add i8 %x, 1
          %a = add i8 %x, 1
          %b = mul i8 %a, 3
          %c = xor i8 %b, 5
          ret i8 %c
        }
    "#]]
    .assert_eq(&function.print(&twice, &joined));
}

#[test]
fn a_value_that_is_gone_follows_its_replacement_through_later_edits() {
    let function = Function::read(CHAIN);
    let (without_c, first) = bypass(function.body(), 2);
    let (without_b, second) = bypass(&without_c, 1);
    let gone = |origins: &Origins| -> Vec<_> {
        origins.gone().map(|(origin, now)| (origin.as_kept().unwrap(), now.unwrap())).collect()
    };
    let (a, b, c) = (nth(&without_b, 0), function.value("b"), function.value("c"));
    assert_eq!(gone(&first.then(&second)), [(c, a), (b, a)]);
    assert_eq!(gone(&first.then_living(&second)), []);
}

#[test]
fn joining_is_associative_and_has_an_identity() {
    let function = Function::read(CHAIN);
    let (one, first) = copy_first(function.body(), "peel");
    let (two, second) = bypass(&one, 2);
    let (three, third) = copy_first(&two, "guard");
    let all = |origins: Origins| {
        let living = three.values().map(|(value, _)| (origins.value(value), Some(value)));
        let entries: Vec<_> =
            living.chain(origins.gone()).map(|(origin, now)| (origin.owned(), now)).collect();
        (entries, origins.copyings.clone())
    };
    let whole = first.then(&second).then(&third);
    assert_eq!(all(first.then(&second.then(&third))), all(whole.clone()));
    assert_eq!(all(Origins::identity(function.body()).then(&whole)), all(whole.clone()));
    assert_eq!(all(whole.then(&Origins::identity(&three))), all(whole));
}

#[test]
fn losing_every_origin_loses_only_names() {
    let function = Function::read(CHAIN);
    let mut editor = function.editor();
    let mut cloner = Cloner::within_editor();
    for value in function.body().all_instructions() {
        cloner.copy(&mut editor, value, Position::Before(value), Origin::fresh("lost"));
        editor.remove(value);
    }
    cloner.remap(&mut editor);
    let (body, origins) = editor.finish();
    let text = function.print(&body, &origins);
    expect![[r#"
        define i8 @f(i8 %x) {
        entry:
          %lost = add i8 %x, 1
          %lost.1 = mul i8 %lost, 3
          %lost.2 = xor i8 %lost.1, 5
          ret i8 %lost.2
        }
    "#]]
    .assert_eq(&text);
    assert!(Function::read(&text).body() == function.body());
}
