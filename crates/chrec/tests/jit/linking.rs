//! Installing code and data, and why that may fail.

use chrec::jit::{ArgumentError, Error, Jit, LinkError, Scalar, TrapKind, Type, Value};

use crate::{call, in_own_process, trap, with_libc};

fn table(target: &str) -> String {
    format!(
        "@table = constant i32 trunc (i64 sub (i64 ptrtoint (ptr {target} to i64), i64 ptrtoint (ptr @table to i64)) to i32)"
    )
}

const USERS: &str = "
@seven = global i32 7
@stdout = external global ptr
define i32 @f() { %unused = load volatile i32, ptr @table  %x = load i32, ptr @seven  ret i32 %x }
define i32 @g() { %p = call ptr @llvm.load.relative.i32(ptr @table, i32 0)  %x = load i32, ptr %p  ret i32 %x }
";

#[test]
fn a_failed_install_changes_nothing() {
    let mut jit = with_libc(&format!("{USERS}{}", table("@stdout")));
    for _ in 0..2 {
        let errors = jit.signature("f").unwrap_err();
        assert!(
            matches!(errors.cause::<LinkError>(), Some(LinkError::TooFar { target, .. }) if target == "@stdout")
        );
        assert_eq!(jit.code_size(), 0);
    }
    jit.define(&table("@seven")).unwrap();
    assert_eq!([call(&mut jit, "f", &[]), call(&mut jit, "g", &[])], [7, 7]);

    jit.write("seven", &[8]).unwrap();
    let edit =
        format!("@seven = global i32 1\ndefine i32 @f() {{ ret i32 2 }}\n{}", table("@stdout"));
    assert!(jit.define(&edit).is_err());
    assert_eq!([call(&mut jit, "f", &[]), call(&mut jit, "g", &[])], [8, 8]);
}

#[test]
fn tables_and_aliases_follow_a_variable_that_moves() {
    let mut jit = with_libc(&format!("{USERS}@other = alias i32, ptr @seven\n{}", table("@other")));
    assert_eq!(call(&mut jit, "g", &[]), 7);
    jit.define("@seven = global { i32, [999 x i32] } { i32 9, [999 x i32] zeroinitializer }")
        .unwrap();
    assert_eq!(call(&mut jit, "g", &[]), 9);
}

#[test]
fn a_weak_name_gets_its_address_when_the_host_offers_it() {
    let mut jit = Jit::new("declare extern_weak void @hook()  define ptr @f() { ret ptr @hook }");
    assert_eq!(jit.call("f", &[]), Ok(Value::Pointer(0)));
    jit.register("hook", || {}).unwrap();
    assert_ne!(jit.call("f", &[]), Ok(Value::Pointer(0)));
}

#[test]
fn a_large_variable_of_zeros_takes_no_memory() {
    let peak_kilobytes = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<usize>().unwrap()
    };
    in_own_process(|| {
        let variable = |size: usize, align: usize| {
            format!("@big = global [{size} x i8] zeroinitializer, align {align}")
        };
        let mut jit = Jit::new(&variable(1 << 30, 32));
        for (size, align) in [(1 << 30, 32), (1 << 29, 32), (1 << 29, 1 << 24)] {
            jit.define(&variable(size, align)).unwrap();
            assert_eq!(
                (jit.address("big").unwrap() % align, jit.read("big", 3).unwrap()),
                (0, vec![0; 3])
            );
            jit.write("big", &[1, 2, 3]).unwrap();
        }
        assert!(peak_kilobytes() < 200 << 10, "{} kB", peak_kilobytes());
    });
}

#[test]
fn each_kind_of_failure_can_be_told_from_the_others() {
    let mut jit = Jit::new(
        "@g = global i8 0
        declare i32 @getpid()
        define void @c() { call i32 @getpid()  ret void }
        define void @assembly() { call void asm \"nop\", \"\"()  ret void }",
    );
    assert_eq!(
        trap(&mut jit, "c", &[]),
        TrapKind::Unavailable(LinkError::LibcDisabled("@getpid".into()))
    );
    let mut refusal = |name: &str, arguments: &[Value]| match jit.call(name, arguments) {
        Err(Error::Invalid(errors)) => errors.cause::<LinkError>().cloned().unwrap(),
        other => panic!("@{name} gives {other:?}"),
    };
    assert_eq!(refusal("absent", &[]), LinkError::Undefined("@absent".into()));
    assert_eq!(refusal("g", &[]), LinkError::NotAFunction("@g".into()));
    assert!(matches!(refusal("assembly", &[]), LinkError::Uncompilable { .. }));
    let LinkError::Arguments { problem, .. } = refusal("c", &[Value::Int(1)]) else { panic!() };
    assert!(matches!(*problem, ArgumentError::Count { given: 1, .. }));
}

/// The function would take its result's address from a register that the handle does not set.
#[test]
fn a_scalar_of_the_hosts_own_must_fit_the_registers() {
    #[derive(Clone, Copy)]
    struct Wide;
    impl Scalar for Wide {
        const TYPE: Type = Type::Int(256);

        fn to_bits(self) -> u128 {
            0
        }

        fn from_bits(_: u128) -> Wide {
            Wide
        }
    }
    let mut jit = Jit::new("define i256 @f() { ret i256 0 }");
    let expected = LinkError::NotAScalar(Type::Int(256));
    assert_eq!(jit.function::<(), Wide>("f").err().unwrap().cause::<LinkError>(), Some(&expected));
    assert_eq!(
        jit.register("host", |_: Wide| {}).unwrap_err().cause::<LinkError>(),
        Some(&expected)
    );
}
