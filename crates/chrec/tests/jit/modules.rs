//! Several modules in one JIT, and their constructors.

use chrec::jit::{Jit, LinkError, Value};

use crate::{assert_mentions, call, trap, with_libc};

/// What a front end makes of one file: every such module has the same internal names and numbers.
fn module(name: &str, number: i32) -> String {
    format!(
        r#"source_filename = "{name}.c"
        @.number = private constant i32 {number}
        @shared = linkonce_odr global i32 0
        @guard = linkonce_odr global i8 0
        @llvm.global_ctors = appending global [2 x {{ i32, ptr, ptr }}] [
          {{ i32, ptr, ptr }} {{ i32 65535, ptr @start, ptr null }},
          {{ i32, ptr, ptr }} {{ i32 65535, ptr @start_once, ptr @guard }}]
        declare i32 @abs(i32)
        define internal i32 @helper() #0 {{ %n = load i32, ptr @.number  ret i32 %n }}
        define linkonce_odr void @add(i32 %n) {{
          %old = load i32, ptr @shared  %new = add i32 %old, %n  store i32 %new, ptr @shared  ret void }}
        define internal void @start() {{ %n = call i32 @helper()  call void @add(i32 %n)  ret void }}
        define internal void @start_once() {{ call void @add(i32 1000)  ret void }}
        define i32 @{name}() {{ %n = call i32 @helper()  ret i32 %n }}
        define ptr @{name}_add() {{ ret ptr @add }}
        define ptr @{name}_abs() {{ ret ptr @abs }}
        attributes #0 = {{ noinline }}
        "#
    )
}

fn shared(jit: &mut Jit) -> i32 {
    i32::from_le_bytes(jit.read("shared", 4).unwrap().try_into().unwrap())
}

#[test]
fn internal_names_stay_apart_and_copies_merge() {
    type Add = fn(&mut Jit, &str);
    let ways: [Add; 2] =
        [|jit, text| jit.load("b.c", text).unwrap(), |jit, text| jit.define(text).unwrap()];
    for add in ways {
        let mut jit = with_libc(&module("a", 1));
        assert_eq!((call(&mut jit, "a", &[]), shared(&mut jit)), (1, 1001));
        add(&mut jit, &module("b", 20));
        assert_eq!(
            (call(&mut jit, "a", &[]), call(&mut jit, "b", &[]), shared(&mut jit)),
            (1, 20, 1021)
        );
        for function in ["add", "abs"] {
            assert_eq!(
                jit.call(&format!("a_{function}"), &[]),
                jit.call(&format!("b_{function}"), &[])
            );
        }

        // A new version of a module takes the place of the old.
        let b = jit.function::<(), i32>("b").unwrap();
        add(&mut jit, &module("b", 300));
        assert_eq!((b.call(()), shared(&mut jit)), (Ok(300), 1321));
    }
}

#[test]
fn a_new_version_of_the_main_module_is_an_edit() {
    let mut jit = Jit::new("");
    jit.define(&module("a", 1)).unwrap();
    jit.define(&module("a", 2)).unwrap();
    assert_eq!((call(&mut jit, "a", &[]), jit.session().functions().count()), (2, 7));
}

#[test]
fn a_clash_or_an_error_changes_nothing() {
    let mut jit = Jit::new("define i32 @f() { ret i32 1 }");
    jit.load("b", "define i32 @g() { ret i32 2 }").unwrap();
    for (name, first) in [("f", "the main module"), ("g", "b")] {
        let errors = jit
            .load("c", &format!("@new = global i8 0  define i32 @{name}() {{ ret i32 3 }}"))
            .unwrap_err();
        let clash = LinkError::Clash {
            name: format!("@{name}").into(),
            modules: [first.into(), "c".into()],
        };
        assert_eq!(errors.cause(), Some(&clash));
    }
    assert_mentions(jit.load("b", "define i32 @g() { ret i32 %absent }"), &["%absent"]);
    assert_eq!((call(&mut jit, "f", &[]), call(&mut jit, "g", &[])), (1, 2));
    assert!(jit.address("new").is_err());
}

#[test]
fn an_internal_name_hides_no_external_one() {
    let mut jit = with_libc(
        "define internal i32 @abs(i32) { ret i32 -7 }  define i32 @a() { %r = call i32 @abs(i32 -1)  ret i32 %r }",
    );
    let user = "declare i32 @abs(i32)  declare i32 @host()
        define i32 @b() { %n = call i32 @host()  %r = call i32 @abs(i32 %n)  ret i32 %r }";
    jit.load("b", user).unwrap();
    assert_mentions(trap(&mut jit, "b", &[]), &["@host", "not defined"]);
    jit.register("host", || -5).unwrap();
    assert_eq!((call(&mut jit, "a", &[]), call(&mut jit, "b", &[])), (-7, 5));
}

#[test]
fn the_strongest_definition_counts_whenever_it_comes() {
    let mut jit = Jit::new(
        "define weak i32 @pick() { ret i32 1 }  @room = common global i8 0
         declare extern_weak i32 @optional()
         define i1 @has_optional() { %r = icmp ne ptr @optional, null  ret i1 %r }",
    );
    let pick = jit.function::<(), i32>("pick").unwrap();
    assert_eq!(jit.call("has_optional", &[]), Ok(Value::Int(0)));
    let second = "define i32 @pick() { ret i32 2 }  @room = common global i64 0
        define i32 @optional() { %r = call i32 @pick()  ret i32 %r }";
    jit.load("b", second).unwrap();
    assert_eq!((pick.call(()), call(&mut jit, "has_optional", &[])), (Ok(2), 1));
    assert!(jit.read("room", 8).is_ok());

    // The main module's edits reach the others, and so does taking them back.
    jit.define("define i32 @pick() { ret i32 3 }").unwrap();
    assert_eq!((pick.call(()), call(&mut jit, "optional", &[])), (Ok(3), 3));
    jit.remove("pick").unwrap();
    assert_eq!((pick.call(()), call(&mut jit, "optional", &[])), (Ok(2), 2));
}

#[test]
fn an_available_copy_gives_way_to_the_library() {
    let text = "define available_externally i32 @abs(i32) noinline optnone { ret i32 0 }
        define i32 @f() { %r = call i32 @abs(i32 -4) nobuiltin  ret i32 %r }";
    assert_eq!((call(&mut with_libc(text), "f", &[]), call(&mut Jit::new(text), "f", &[])), (4, 0));
}

#[test]
fn constructors_run_once_for_each_start_of_the_program() {
    let mut jit = Jit::new(
        "@starts = global i8 0  @hook = global ptr @start, section \".init_array\"
         define void @start() { %n = load i8, ptr @starts  %m = add i8 %n, 1  store i8 %m, ptr @starts  ret void }
         define i32 @main() { %n = load i8, ptr @starts  %r = zext i8 %n to i32  ret i32 %r }",
    );
    assert_eq!([call(&mut jit, "main", &[]), call(&mut jit, "main", &[])], [1, 1]);
    assert_eq!([jit.run_main("main", &[]), jit.run_main("main", &[])], [Ok(1), Ok(2)]);
    assert_eq!(jit.read("starts", 1).unwrap(), [2]);

    jit.define(
        "define void @fail() { unreachable }  @later = global ptr @fail, section \".ctors\"",
    )
    .unwrap();
    assert_mentions(jit.call("main", &[]), &["a constructor has failed", "@fail"]);
    assert_eq!(call(&mut jit, "main", &[]), 2);
}

#[test]
fn assembly_that_would_run_at_the_start_is_refused() {
    let program = |assembly: &str| {
        Jit::new(&format!("module asm \"{assembly}\"\ndefine i32 @f() {{ ret i32 1 }}"))
    };
    assert_eq!(call(&mut program(".globl elsewhere"), "f", &[]), 1);
    assert_mentions(program(".section .init_array").call("f", &[]), &["cannot", "module asm"]);
}
