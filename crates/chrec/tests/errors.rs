//! What the reader and the verifier take and refuse, and the kind that each error has.

use chrec::database::{Module, salsa};
use chrec::ir::{Id, ValueId};
use chrec::pass::{PassContext, Transform, Unit};
use chrec::{Diagnostics, ErrorKind, Pass, Pipeline, Session};

fn check(text: &str) -> Result<(), Diagnostics> {
    Session::new(text).check()
}

/// Asserts that there is one error, of this kind and with these words in it.
#[track_caller]
fn assert_error<T>(result: Result<T, Diagnostics>, kind: ErrorKind, words: &str) {
    let errors = result.err().expect("it is an error");
    let all: Vec<_> = errors.iter().map(|error| (error.kind, &error.message)).collect();
    assert!(matches!(all[..], [(_, message)] if message.contains(words)), "{all:?}");
    assert_eq!((all[0].0, errors.kind()), (kind, kind));
}

#[test]
fn a_must_tail_call_needs_its_return() {
    let function = |rest: &str| {
        check(&format!("define i8 @f(i8 %x) {{ %y = musttail call i8 @f(i8 %x)  {rest} }}"))
    };
    assert_eq!(function("ret i8 %y"), Ok(()));
    for rest in ["ret i8 %x", "%z = add i8 %y, 1  ret i8 %z", "br label %next  next: ret i8 %y"] {
        assert_error(function(rest), ErrorKind::Invalid, "`musttail` call must be followed");
    }
}

#[test]
fn exceptions_have_one_type_in_a_function() {
    let function = |resumed: &str| {
        check(&format!(
            "declare i32 @personality(...)
             define void @f() personality ptr @personality {{
               invoke void @f() to label %done unwind label %pad
             pad: %exception = landingpad i32 cleanup  resume {resumed} 0
             done: ret void
             }}"
        ))
    };
    assert_eq!(function("i32"), Ok(()));
    assert_error(function("i64"), ErrorKind::Invalid, "must have the same type");
}

#[test]
fn a_lifetime_marker_needs_an_alloca() {
    let function = |object: &str| {
        check(&format!(
            "declare void @llvm.lifetime.start.p0(ptr)
             @global = global i8 0
             define void @f(ptr %parameter) {{
             entry:
               %local = alloca i64
               %inside = getelementptr i8, ptr %local, i64 4
               br label %next
             next:
               %phi = phi ptr [ %local, %entry ]
               call void @llvm.lifetime.start.p0(ptr {object})
               ret void
             }}"
        ))
    };
    assert_eq!((function("%local"), function("poison")), (Ok(()), Ok(())));
    for object in ["%parameter", "%inside", "%phi", "@global"] {
        assert_error(function(object), ErrorKind::Invalid, "needs an `alloca`");
    }
}

#[test]
fn va_start_needs_a_variadic_function() {
    let function = |parameters: &str| {
        check(&format!(
            "declare void @llvm.va_start.p0(ptr)
             define void @f({parameters}) {{ call void @llvm.va_start.p0(ptr %list)  ret void }}"
        ))
    };
    assert_eq!(function("ptr %list, ..."), Ok(()));
    assert_error(function("ptr %list"), ErrorKind::Invalid, "needs a variadic function");
}

#[test]
fn a_length_may_touch_its_x() {
    let module = |x: &str| {
        let text = format!(
            "@text = constant [11{x} i8] c\"hello world\"
             define <4{x} i8> @f() {{ %a = alloca [0{x} [2{x} i8]]  ret <4{x} i8> undef }}"
        );
        Session::new(&text).optimize(&"none".parse().unwrap()).unwrap()
    };
    assert_eq!(module("x"), module(" x"));
}

#[test]
fn faults_in_the_text_have_their_kinds() {
    let body = |code: &str| check(&format!("define void @f(i8 %x) {{ {code}\n ret void }}"));
    assert_error(body("%y = plus i8 %x, 1"), ErrorKind::Syntax, "`plus`");
    assert_error(body("%y = add i16 %x, 1"), ErrorKind::Invalid, "is used as i16");
    assert_error(body("%y = add i8 %y, 1"), ErrorKind::Invalid, "on every path");
    assert_error(body("%y = add i8 %z, 1"), ErrorKind::MissingSymbol, "`%z`");
    assert_error(body("call void @absent()"), ErrorKind::MissingSymbol, "`@absent`");
    assert_error(body("%y = alloca %Absent"), ErrorKind::MissingSymbol, "`%Absent`");
    assert_error(body("store i8 0, ptr null, !tbaa !7"), ErrorKind::MissingSymbol, "`!7`");
    assert_error(body("call void @f(metadata i8 %x)"), ErrorKind::Unsupported, "metadata");
}

#[test]
fn valid_text_past_a_limit_is_unsupported() {
    let deep = format!("@a = external global {}i8{}", "[1 x ".repeat(300), "]".repeat(300));
    assert_error(check(&deep), ErrorKind::Unsupported, "limited to 256 levels");
    let long = format!("@a = global i100000 {}", "1".repeat(20_001));
    assert_error(check(&long), ErrorKind::Unsupported, "at most 20000 digits");
}

#[test]
fn faults_in_a_request_have_their_kinds() {
    let mut session = Session::new("define void @f() { ret void }");
    assert_error(session.check_function("g"), ErrorKind::MissingSymbol, "`@g`");
    assert_error(session.remove("g"), ErrorKind::MissingSymbol, "`@g`");
    assert_error(session.edit(0..1000, ""), ErrorKind::Request, "not a range");
}

#[cfg(feature = "jit")]
#[test]
fn faults_in_the_jit_have_their_kinds() {
    let mut jit = chrec::jit::Jit::new(
        "define void @plain() { ret void }
         define void @assembly() { call void asm sideeffect \"cpuid\", \"\"()  ret void }",
    );
    assert_error(jit.function::<(), ()>("absent"), ErrorKind::MissingSymbol, "`@absent`");
    assert_error(jit.function::<(i8,), ()>("plain"), ErrorKind::Request, "is called as");
    assert_error(jit.function::<(), ()>("assembly"), ErrorKind::Unsupported, "assembly");
}

/// It runs itself again in a process that may map 2 GB.
#[cfg(feature = "jit")]
#[test]
fn a_lack_of_memory_is_a_fault_of_the_system() {
    if std::env::var_os("CHREC_TEST_CHILD").is_some() {
        let mut jit = chrec::jit::Jit::new("@huge = global [3000000000 x i8] zeroinitializer");
        return println!("the kind is {:?}", jit.address("huge").unwrap_err().kind());
    }
    let output = std::process::Command::new("sh")
        .args(["-c", "ulimit -v 2000000 && exec \"$0\" a_lack_of_memory --nocapture"])
        .arg(std::env::current_exe().unwrap())
        .env("CHREC_TEST_CHILD", "")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("the kind is System"), "{output:?}");
}

/// A user's pass with a mistake in it.
#[derive(PartialEq, Eq, Hash)]
enum Careless {
    Panics,
    UsesBeforeDefinition(Unit),
    ChangesPrelude,
    AsksForEvolutionOfFunction,
}

impl Transform for Careless {
    fn name(&self) -> &'static str {
        "careless"
    }

    fn unit(&self) -> Unit {
        match self {
            Careless::UsesBeforeDefinition(unit) => *unit,
            Careless::ChangesPrelude => Unit::Nest,
            _ => Unit::Function,
        }
    }

    fn run(&self, context: &mut PassContext<'_>) {
        let (flow, mut editor) = (context.flow(), context.editor());
        let Some(id) = flow.loops.ids().next() else { return };
        match self {
            Careless::Panics => panic!("on purpose"),
            Careless::UsesBeforeDefinition(_) => {
                let next = flow.body.first_non_phi(flow.loops[id].header);
                editor.set_operand(next, 0, next);
            }
            Careless::ChangesPrelude => {
                editor.at(editor.before_terminator(editor.entry())).freeze(ValueId::at(0));
            }
            Careless::AsksForEvolutionOfFunction => _ = context.scalar_evolution(),
        }
        context.commit(editor);
    }
}

#[test]
fn a_mistake_in_a_user_s_pass_is_put_down_to_that_pass() {
    let session = Session::new(
        "define void @f(i8 %n) {
         entry:
           br label %loop
         loop:
           %i = phi i8 [ 0, %entry ], [ %next, %loop ]
           %next = add i8 %i, 1
           %more = icmp ne i8 %next, %n
           br i1 %more, label %loop, label %done
         done:
           ret void
         }
         define void @plain() { ret void }",
    );
    for (pass, words) in [
        (Careless::Panics, "in @f, the pass `careless` panicked: on purpose"),
        (Careless::UsesBeforeDefinition(Unit::Function), "`careless` made IR that is not well"),
        (Careless::UsesBeforeDefinition(Unit::Nest), "`careless` made IR that is not well"),
        (Careless::ChangesPrelude, "must not change the prelude"),
        (Careless::AsksForEvolutionOfFunction, "only a nest pass"),
    ] {
        let mut pipeline = Pipeline::default();
        pipeline.passes.insert(0, Pass::new(pass));
        assert_error(session.optimize(&pipeline), ErrorKind::Pass, words);
        assert_error(session.optimize_once(&pipeline), ErrorKind::Pass, words);
        assert!(session.optimize_function("plain", &pipeline).is_ok());
    }
    assert!(session.optimize(&Pipeline::default()).is_ok());
}

/// No input is known to make chrec panic, so this calls the guard that a session works under.
#[test]
fn any_other_panic_is_a_bug_in_chrec() {
    let db = salsa::DatabaseImpl::new();
    let module = Module::from_text(&db, "define void @f() { ret void }");
    let result =
        chrec_program::guarded(&db, *module.names(&db).get("@f").unwrap(), || panic!("on purpose"));
    let result = result.map_err(|fault| Diagnostics::in_items(&db, module, [fault]));
    assert_error::<()>(result, ErrorKind::Bug, "a bug in chrec, met while working on @f");
}
