//! The refinement check accepts what a careful inliner writes, and rejects what a careless one
//! does.

use chrec::Session;
use chrec::interpret::{Baseline, edge_case_arguments};

const PRELUDE: &str = "
@g = global i8 0
@apple = constant i8 0
@pear = constant i8 0
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare void @fatal()

define void @throw(ptr %type, i8 %payload) {
  %thrown = call ptr @__cxa_allocate_exception(i64 1)
  store i8 %payload, ptr %thrown
  call void @__cxa_throw(ptr %thrown, ptr %type, ptr null)
  unreachable
}
define void @set(ptr %p) {
  store i8 5, ptr %p
  ret void
}
define void @forward(ptr %p) {
  tail call void @set(ptr %p)
  ret void
}
define void @move(ptr noalias %from, ptr noalias %to) {
  %x = load i8, ptr %from
  store i8 %x, ptr %to
  ret void
}
define void @clean_up() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple, i8 0) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup
  store i8 1, ptr @g
  resume { ptr, i32 } %caught
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
";

/// Whether `after` may replace `before` as the body of `@f`.
#[track_caller]
fn check(before: &str, after: &str) -> Result<(), String> {
    let [before, after] = [before, after].map(|body| {
        let header = "define i1 @f(ptr %p) personality ptr @__gxx_personality_v0";
        Session::new(&format!("{PRELUDE}\n{header} {{\n{body}\n}}"))
    });
    let program = before.program().unwrap();
    let (_, function) = program.functions().find(|&(name, _)| name == "@f").unwrap();
    let mut baseline = Baseline::default();
    for arguments in edge_case_arguments(function.body, 0).take(10) {
        baseline.add(&program, "@f", arguments, 1000);
    }
    assert!(!baseline.runs.is_empty());
    baseline.check(&after.program().unwrap()).map_err(|mismatch| mismatch.difference)
}

#[track_caller]
fn assert_rejected(before: &str, after: &str, reason: &str) {
    let difference = check(before, after).unwrap_err();
    assert!(difference.contains(reason), "{difference}");
}

#[test]
fn an_exception_that_leaves_shows_its_type_its_object_and_the_memory() {
    let throw = |ty: &str, payload: u8, stored: u8| {
        format!("store i8 {stored}, ptr %p  call void @throw(ptr {ty}, i8 {payload})  ret i1 false")
    };
    let original = throw("@apple", 1, 2);
    assert_eq!(check(&original, &original), Ok(()));
    assert_rejected(&original, &throw("@pear", 1, 2), "type @pear");
    assert_rejected(&original, &throw("@apple", 3, 2), "byte 0 of the exception");
    assert_rejected(&original, &throw("@apple", 1, 3), "of buffer0");
    assert_rejected(&original, "ret i1 false", "it returns false");
}

#[test]
fn an_inlined_pad_needs_the_clauses_of_the_outer_one() {
    let catch = |callee: &str, clauses: &str, clean_up: &str| {
        format!(
            "invoke void {callee} to label %never unwind label %pad
            never:
              unreachable
            pad:
              %caught = landingpad {{ ptr, i32 }} {clauses}
              {clean_up}
              %selector = extractvalue {{ ptr, i32 }} %caught, 1
              %id = call i32 @llvm.eh.typeid.for.p0(ptr @apple)
              %is_apple = icmp eq i32 %selector, %id
              ret i1 %is_apple"
        )
    };
    let original = catch("@clean_up()", "catch ptr @apple", "");
    let inlined = |clauses| catch("@throw(ptr @apple, i8 0)", clauses, "store i8 1, ptr @g");
    assert_eq!(check(&original, &inlined("cleanup catch ptr @apple")), Ok(()));
    assert_rejected(&original, &inlined("cleanup"), "it returns false");
}

#[test]
fn a_call_that_ends_the_run_may_become_an_invoke() {
    let invoke = "
          invoke void @fatal() to label %never unwind label %pad
        never:
          unreachable
        pad:
          %caught = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %caught";
    assert_eq!(check("call void @fatal()  unreachable", invoke), Ok(()));
}

#[test]
fn an_inlined_call_loses_its_tail_mark() {
    let body = |call: &str| format!("%local = alloca i8  {call}(ptr %local)  ret i1 false");
    let original = body("call void @forward");
    assert_eq!(check(&original, &body("call void @set")), Ok(()));
    assert_rejected(&original, &body("tail call void @set"), "its caller's stack");
}

#[test]
fn each_inlined_copy_declares_its_scope() {
    let original = "call void @move(ptr %p, ptr @g)  call void @move(ptr @g, ptr %p)  ret i1 false";
    let inlined = |declaration: &str| {
        format!(
            "%x = load i8, ptr %p, !alias.scope !2
            store i8 %x, ptr @g, !noalias !2
            {declaration}
            %y = load i8, ptr @g, !alias.scope !2
            store i8 %y, ptr %p, !noalias !2
            ret i1 false"
        )
    };
    let declaration = "call void @llvm.experimental.noalias.scope.decl(metadata !2)";
    assert_eq!(check(original, &inlined(declaration)), Ok(()));
    assert_rejected(original, &inlined(""), "alias scopes");
}

#[test]
fn inferred_attributes_must_be_true() {
    let call =
        |callee: &str, attributes: &str| format!("call void {callee} {attributes}  ret i1 false");
    let set = "@set(ptr %p)";
    assert_eq!(check(&call(set, ""), &call(set, "nounwind memory(argmem: write)")), Ok(()));
    assert_rejected(&call(set, ""), &call(set, "memory(read)"), "rules out");
    assert_rejected(&call(set, ""), &call(set, "noreturn"), "`noreturn`");
    assert_rejected(&call("@clean_up()", ""), &call("@clean_up()", "nounwind"), "`nounwind`");
}

#[test]
fn the_entry_may_be_an_alias() {
    let session =
        Session::new("@main = alias i32 (), ptr @start\ndefine i32 @start() { ret i32 7 }");
    assert_eq!(session.program().unwrap().run_main("@main", &[], 10, &mut Vec::new()), Ok(7));
}
