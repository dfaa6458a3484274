//! Copies within a body, and from one body to another.

use chrec_ir::{Cloner, Editor, Id, Int, Origin, Position, Scope, SymbolId, ValueId};
use expect_test::expect;

use crate::Function;

const LOOP: &str = "
define i8 @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %n
}";

const SCOPED: &str = "
define void @f(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %inside = load i8, ptr %p, !alias.scope !2
  %apart = load i8, ptr %p, !noalias !2
  ret void
}
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}";

/// Copies these instructions to before the entry block's terminator.
fn copy_all(cloner: &mut Cloner<'_>, editor: &mut Editor, values: impl Iterator<Item = ValueId>) {
    let end = editor.before_terminator(editor.entry());
    for value in values {
        cloner.copy(editor, value, end, Origin::fresh("copy"));
    }
    cloner.remap(editor);
}

/// The scope that the access `inside` is in, and the one that the access `apart` is apart from.
fn scopes(editor: &Editor, inside: ValueId, apart: ValueId) -> [Scope; 2] {
    [editor.get(inside).scopes().unwrap().inside[0], editor.get(apart).scopes().unwrap().apart[0]]
}

#[test]
fn a_copied_loop_refers_to_itself_and_to_what_lies_outside() {
    let function = Function::read(LOOP);
    let (entry, old) = (function.block("entry"), function.block("loop"));
    let (mut editor, mut cloner) = (function.editor(), Cloner::within_editor());
    let copying = editor.begin_copying("copy");
    let new = editor.add_block_after(old, Origin::kept(old).copied(copying));
    cloner.map_block(old, new);
    for value in function.body().instructions(old) {
        cloner.copy(&mut editor, value, Position::End(new), Origin::kept(value).copied(copying));
    }
    cloner.remap(&mut editor);
    editor.redirect(entry, old, new);
    function.check(
        editor,
        expect![[r#"
        define i8 @f(i8 %n) {
        entry:
          br label %loop.copy

        loop.copy:
          %i.copy = phi i8 [ 0, %entry ], [ %next.copy, %loop.copy ]
          %next.copy = add nuw i8 %i.copy, 1
          %more.copy = icmp ult i8 %next.copy, %n
          br i1 %more.copy, label %loop.copy, label %done

        done:
          ret i8 %n
        }
    "#]],
    );
}

#[test]
fn a_copy_sees_earlier_edits_unless_it_is_of_the_original() {
    let function = Function::read(LOOP);
    let next = function.value("next");
    let mut editor = function.editor();
    let seven = editor.int(Int::new(8, 7));
    editor.set_operand(next, 1, seven);
    let steps =
        [Cloner::within_editor(), Cloner::of_original(function.body())].map(|mut cloner| {
            copy_all(&mut cloner, &mut editor, [next].into_iter());
            editor.as_int(editor.operand(cloner.value(next), 1)).unwrap().unsigned()
        });
    assert_eq!(steps, [7, 1]);
}

#[test]
fn code_of_another_body_brings_its_types_and_constants_and_takes_new_symbols() {
    let other = Function::read(
        "@second = global i8 0
         define void @f(i24 %y) {
           %sum = add nsw i24 %y, 1000
           %pair = insertvalue { i24, ptr } { i24 7, ptr @second }, i24 %sum, 0
           store { i24, ptr } %pair, ptr @second, align 8
           ret void
         }",
    );
    let function = Function::read(
        "@first = global i8 0
         @second = global i8 0
         define void @f(i48 %wide, i24 %x) {
           store ptr @first, ptr @second
           ret void
         }",
    );
    let (mut editor, mut cloner) = (function.editor(), Cloner::of_other(other.body()));
    cloner.map_value(other.value("y"), function.value("x"));
    cloner.map_symbol(SymbolId::at(0), SymbolId::at(1));
    copy_all(&mut cloner, &mut editor, other.body().all_instructions().take(3));
    let (body, origins) = editor.finish();
    expect![[r#"
        define void @f(i48 %wide, i24 %x) {
          store ptr @first, ptr @second
          %copy = add nsw i24 %x, 1000
          %copy.1 = insertvalue { i24, ptr } { i24 7, ptr @second }, i24 %copy, 0
          store { i24, ptr } %copy.1, ptr @second, align 8
          ret void
        }
    "#]]
    .assert_eq(&function.print(&body, &origins));
    // Alias analysis would take two values for `@second` to be two objects.
    assert_eq!(body.values().filter(|(_, data)| data.symbol().is_some()).count(), 2);
}

#[test]
#[should_panic = "neither copied nor mapped"]
fn a_value_of_another_body_must_be_mapped() {
    let (other, function) = (Function::read(LOOP), Function::read(LOOP));
    let mut cloner = Cloner::of_other(other.body());
    copy_all(&mut cloner, &mut function.editor(), [other.value("next")].into_iter());
}

#[test]
fn a_scope_is_renewed_only_if_its_declaration_is_copied() {
    let function = Function::read(SCOPED);
    let (inside, apart) = (function.value("inside"), function.value("apart"));
    let (mut editor, mut cloner) = (function.editor(), Cloner::within_editor());
    let old = scopes(&editor, inside, apart);

    copy_all(&mut cloner, &mut editor, [inside, apart].into_iter());
    assert_eq!(scopes(&editor, cloner.value(inside), cloner.value(apart)), old);

    copy_all(&mut cloner, &mut editor, function.body().all_instructions().take(3));
    let new = scopes(&editor, cloner.value(inside), cloner.value(apart));
    assert_eq!(new[0], new[1]);
    assert_ne!(new[0].number, old[0].number);
    assert_eq!(scopes(&editor, inside, apart), old);
}

#[test]
fn the_scopes_of_another_body_never_meet_this_one_s() {
    let (other, function) = (Function::read(SCOPED), Function::read(SCOPED));
    let (inside, apart) = (other.value("inside"), other.value("apart"));
    let (mut editor, mut cloner) = (function.editor(), Cloner::of_other(other.body()));
    cloner.map_value(other.value("p"), function.value("p"));
    copy_all(&mut cloner, &mut editor, [inside, apart].into_iter());
    let own = scopes(&editor, function.value("inside"), function.value("apart"))[0];
    let new = scopes(&editor, cloner.value(inside), cloner.value(apart));
    assert_eq!(new[0], new[1]);
    assert!(new[0].number != own.number && new[0].domain != own.domain);
}
