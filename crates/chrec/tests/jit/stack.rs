//! Where allocas lie.

use chrec::jit::Jit;

use crate::call;

fn unoptimized(text: &str) -> Jit {
    let mut jit = crate::with_libc(text);
    jit.set_pipeline("none".parse().unwrap()).unwrap();
    jit
}

/// `body` marks the lifetimes of `%a` and `%b` by `START a`, `END b` and so on.
#[track_caller]
fn do_share(body: &str) -> bool {
    let mut body = body.to_owned();
    for name in ["a", "b", "p"] {
        body = body.replace(
            &format!("START {name}"),
            &format!("call void @llvm.lifetime.start.p0(ptr %{name})"),
        );
        body = body.replace(
            &format!("END {name}"),
            &format!("call void @llvm.lifetime.end.p0(ptr %{name})"),
        );
    }
    let mut jit = unoptimized(&format!(
        "@buffer = global [64 x i64] zeroinitializer
        declare i32 @_setjmp(ptr) returns_twice
        define i1 @f(i1 %c) {{
          %a = alloca [64 x i8]  %b = alloca [32 x i8]
          {body}
          %same = icmp eq ptr %a, %b  ret i1 %same }}"
    ));
    call(&mut jit, "f", &[0]) == 1
}

#[test]
fn allocas_share_their_room_only_if_their_lifetimes_never_meet() {
    assert!(do_share("START a  END a  START b  END b"));
    assert!(do_share("br i1 %c, label %x, label %y  x: START a  unreachable  y: START b  END b"));
    assert!(do_share(
        "br label %l  l: START a  END a  START b  END b  br i1 %c, label %l, label %e  e:"
    ));

    assert!(!do_share("START a  START b  END a  END b"));
    assert!(!do_share("START a  END a"));
    assert!(!do_share(
        "START a  br i1 %c, label %x, label %y  x: END a  br label %y  y: START b  END b"
    ));
    // `%b` lives around the back edge.
    assert!(!do_share(
        "br label %l  l: START a  END a  START b  br i1 %c, label %l, label %e  e: END b"
    ));
    assert!(!do_share("START a  END a  START b  store i8 0, ptr %a  END b"));
    assert!(!do_share("call i32 @_setjmp(ptr @buffer)  START a  END a  START b  END b"));
}

/// Unshared, they would take 20 MB of a stack of 2 MB.
#[test]
fn thousands_of_scopes_share_their_room_beside_locals_that_live_throughout() {
    let (mut allocas, mut scopes) = (String::new(), String::new());
    for n in 0..2500 {
        allocas += &format!(
            "%long{n} = alloca i64  %a{n} = alloca [4096 x i8]  %b{n} = alloca [4096 x i8]\n"
        );
        allocas += &format!("call void @llvm.lifetime.start.p0(ptr %long{n})\n");
        scopes += &format!(
            "call void @llvm.lifetime.start.p0(ptr %a{n})  call void @llvm.lifetime.start.p0(ptr %b{n})
             store i8 1, ptr %a{n}  store i8 2, ptr %b{n}  br label %next{n}
            next{n}: %x{n} = load i8, ptr %a{n}
             call void @llvm.lifetime.end.p0(ptr %a{n})  call void @llvm.lifetime.end.p0(ptr %b{n})\n"
        );
    }
    assert_eq!(
        call(
            &mut unoptimized(&format!("define i8 @f() {{ {allocas}{scopes} ret i8 %x2499 }}")),
            "f",
            &[]
        ),
        1
    );
}

#[test]
fn a_frame_may_be_larger_than_cranelift_allows() {
    let mut jit = unoptimized(
        "define i8 @f(i64 %i) {
          %room = alloca [200000000 x i8]  %p = getelementptr i8, ptr %room, i64 %i
          store volatile i8 5, ptr %p  %x = load volatile i8, ptr %p  ret i8 %x }",
    );
    let f = jit.function::<(i64,), i8>("f").unwrap();
    assert_eq!(f.call((0,)).unwrap_err().kind, chrec::jit::TrapKind::StackOverflow);
    let thread =
        std::thread::Builder::new().stack_size(256 << 20).spawn(move || f.call((199_999_999,)));
    assert_eq!(thread.unwrap().join().unwrap(), Ok(5));
}
