//! What each kind of edit makes of a body.

use std::sync::Arc;

use chrec_ir::{BinaryOp, Editor, Flags, Header, Int, Origin, Position, Type};
use expect_test::expect;

use crate::Function;

const DIAMOND: &str = "
define i8 @f(i1 %c, i8 %x) {
entry:
  %sum = add nsw i8 %x, 1
  br i1 %c, label %left, label %join
left:
  %twice = mul i8 %sum, 2
  br label %join
join:
  %either = phi i8 [ %sum, %entry ], [ %twice, %left ]
  ret i8 %either
}";

#[test]
fn no_edit_gives_an_equal_body() {
    let function = Function::read(DIAMOND);
    let editor = function.editor();
    assert_eq!(editor.changes(), 0);
    assert!(editor.finish().0 == *function.body());
}

#[test]
fn a_replacement_reaches_earlier_and_later_users() {
    let function = Function::read(DIAMOND);
    let (sum, twice, x) = (function.value("sum"), function.value("twice"), function.value("x"));
    let mut editor = function.editor();
    editor.replace(sum, x);
    let doubled = editor.before(twice, "doubled").add(sum, sum);
    editor.replace(twice, doubled);
    assert!(editor.is_removed(sum));
    assert_eq!(editor.operand(doubled, 0), x);
    function.check(
        editor,
        expect![[r#"
        define i8 @f(i1 %c, i8 %x) {
        entry:
          br i1 %c, label %left, label %join

        left:
          %twice.doubled = add i8 %x, %x
          br label %join

        join:
          %either = phi i8 [ %x, %entry ], [ %twice.doubled, %left ]
          ret i8 %either
        }
    "#]],
    );
}

#[test]
fn a_builder_keeps_its_instructions_in_order_at_every_position() {
    let function = Function::read(DIAMOND);
    let (x, twice) = (function.value("x"), function.value("twice"));
    let mut editor = function.editor();
    for (position, role) in [
        (Position::Start(function.block("left")), "start"),
        (Position::Before(twice), "before"),
        (Position::After(twice), "after"),
    ] {
        let mut builder = editor.at(position).with_origin(Origin::fresh(role));
        let first = builder.add(x, x);
        builder.sub(first, x);
    }
    function.check(
        editor,
        expect![[r#"
        define i8 @f(i1 %c, i8 %x) {
        entry:
          %sum = add nsw i8 %x, 1
          br i1 %c, label %left, label %join

        left:
          %start = add i8 %x, %x
          %start.1 = sub i8 %start, %x
          %before = add i8 %x, %x
          %before.1 = sub i8 %before, %x
          %twice = mul i8 %sum, 2
          %after = add i8 %x, %x
          %after.1 = sub i8 %after, %x
          br label %join

        join:
          %either = phi i8 [ %sum, %entry ], [ %twice, %left ]
          ret i8 %either
        }
    "#]],
    );
}

#[test]
fn equal_constants_are_one_value_and_unused_ones_go() {
    let function = Function::read(DIAMOND);
    let mut editor = function.editor();
    assert_eq!(editor.int(Int::new(8, 1)), editor.operand(function.value("sum"), 1));
    assert_eq!(editor.int(Int::new(8, 9)), editor.int(Int::new(8, 9)));
    assert_ne!(editor.int(Int::new(8, 9)), editor.int(Int::new(16, 9)));
    assert_eq!(editor.named_global("@g"), editor.named_global("@g"));
    assert!(editor.finish().0 == *function.body());
}

#[test]
fn a_block_that_is_cut_off_goes_with_its_phi_entries() {
    let function = Function::read(DIAMOND);
    let mut editor = function.editor();
    editor.set_jump(function.block("entry"), function.block("join"));
    function.check(
        editor,
        expect![[r#"
        define i8 @f(i1 %c, i8 %x) {
        entry:
          %sum = add nsw i8 %x, 1
          br label %join

        join:
          %either = phi i8 [ %sum, %entry ]
          ret i8 %either
        }
    "#]],
    );
}

#[test]
fn splitting_a_block_or_an_edge_keeps_the_phis_right() {
    let function = Function::read(DIAMOND);
    let (left, join) = (function.block("left"), function.block("join"));
    let mut editor = function.editor();
    let entry = editor.entry();
    let rest = editor.split_block(editor.terminator(entry), "rest");
    editor.at(Position::End(entry)).jump(rest);
    editor.split_edge(left, join, editor.derived_block(join, "edge"));
    function.check(
        editor,
        expect![[r#"
        define i8 @f(i1 %c, i8 %x) {
        entry:
          %sum = add nsw i8 %x, 1
          br label %entry.rest

        entry.rest:
          br i1 %c, label %left, label %join

        left:
          %twice = mul i8 %sum, 2
          br label %join.edge

        join.edge:
          br label %join

        join:
          %either = phi i8 [ %sum, %entry.rest ], [ %twice, %join.edge ]
          ret i8 %either
        }
    "#]],
    );
}

#[test]
fn splitting_two_edges_between_the_same_blocks_leaves_one_phi_entry() {
    let function = Function::read(
        "define i8 @f(i8 %x) {
         entry:
           switch i8 %x, label %join [ i8 1, label %join ]
         join:
           %same = phi i8 [ %x, %entry ], [ %x, %entry ]
           ret i8 %same
         }",
    );
    let mut editor = function.editor();
    editor.split_edge(editor.entry(), function.block("join"), Origin::fresh("edge"));
    function.check(
        editor,
        expect![[r#"
        define i8 @f(i8 %x) {
        entry:
          switch i8 %x, label %edge [
            i8 1, label %edge
          ]

        edge:
          br label %join

        join:
          %same = phi i8 [ %x, %edge ]
          ret i8 %same
        }
    "#]],
    );
}

#[test]
fn two_phis_can_grow_in_turns() {
    let function = Function::read(DIAMOND);
    let mut editor = function.editor();
    let join = function.block("join");
    let phis = [(); 2].map(|()| editor.at(Position::Start(join)).phi(Type::Int(8), []));
    let mut expected = [Vec::new(), Vec::new()];
    for number in 0..40 {
        let entry = (editor.add_block(Origin::fresh("from")), editor.int(Int::new(8, number)));
        let which = usize::from(number % 3 == 0);
        editor.add_incoming(phis[which], entry.0, entry.1);
        expected[which].push(entry);
    }
    assert_eq!(phis.map(|phi| Vec::from_iter(editor.get(phi).incoming())), expected);
}

#[test]
fn the_graph_is_shared_until_an_edge_changes() {
    let function = Function::read(DIAMOND);
    let shares_graph = |editor: Editor| Arc::ptr_eq(editor.finish().0.cfg(), function.body().cfg());
    let (x, twice) = (function.value("x"), function.value("twice"));
    let mut editor = function.editor();
    editor.before(twice, "low").binary(BinaryOp::And, x, x);
    assert!(shares_graph(editor));
    let mut editor = function.editor();
    editor.set_jump(function.block("entry"), function.block("left"));
    assert!(!shares_graph(editor));
}

#[test]
fn a_change_to_a_shared_detail_reaches_one_value() {
    let function = Function::read(
        "define i8 @f(ptr %p) {
           %one = load i8, ptr %p, !noundef !{}
           %other = load i8, ptr %p, !noundef !{}
           ret i8 %other
         }",
    );
    let (one, other) = (function.value("one"), function.value("other"));
    let mut editor = function.editor();
    editor.make_speculative(one);
    assert!(!editor.get(one).is_well_defined() && editor.get(other).is_well_defined());
    assert!(function.body().get(one).is_well_defined());
}

#[test]
#[should_panic = "a removed instruction is still used"]
fn removing_a_value_that_is_used_is_refused() {
    let function = Function::read(DIAMOND);
    let mut editor = function.editor();
    editor.remove(function.value("sum"));
    editor.finish();
}

#[test]
#[should_panic = "a phi has no value for a new edge"]
fn a_new_edge_without_a_phi_entry_is_refused() {
    let function = Function::read(DIAMOND);
    let (left, join) = (function.block("left"), function.block("join"));
    let mut editor = function.editor();
    let between = editor.add_block(Origin::fresh("between"));
    editor.at(Position::End(between)).jump(join);
    editor.redirect(left, join, between);
    editor.finish();
}

/// An editor of the function as a nest, whose entry block is then a prelude.
fn as_nest(function: &Function) -> Editor {
    let mut editor = function.editor();
    editor.edit_header(|header: &mut Header| header.is_nest = true);
    Editor::new(&editor.finish().0)
}

#[test]
fn a_prelude_may_lose_flags() {
    let function = Function::read(DIAMOND);
    let (mut editor, sum) = (as_nest(&function), function.value("sum"));
    editor.drop_flags(sum, Flags::NSW);
    assert_eq!((editor.get(sum).flags, editor.changes()), (Flags::empty(), 1));
}

#[test]
#[should_panic = "must not change the prelude"]
fn a_prelude_may_not_gain_flags() {
    let function = Function::read(DIAMOND);
    as_nest(&function).set_flags(function.value("sum"), Flags::NUW);
}

#[test]
#[should_panic = "must not change the prelude"]
fn a_prelude_may_not_gain_instructions() {
    let function = Function::read(DIAMOND);
    let sum = function.value("sum");
    as_nest(&function).at(Position::After(sum)).add(sum, sum);
}
