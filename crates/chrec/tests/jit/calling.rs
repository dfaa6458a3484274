//! Signatures, host functions, the builder and what cannot be compiled.

use chrec::jit::{
    BinaryOp, Builder, CastOp, FloatKind, FloatOp, FloatPredicate, Jit, Predicate, Type, Value,
};

use crate::{assert_mentions, call, trap};

#[test]
fn a_handle_needs_the_right_signature() {
    let mut jit = Jit::new("@g = global i8 0\ndefine i32 @f(i32 %x) { ret i32 %x }");
    assert_eq!(jit.function::<(u32,), i32>("f").unwrap().call((u32::MAX,)), Ok(-1));
    assert_mentions(jit.function::<(i64,), i32>("f").err(), &["`i32 (i32)`", "`i32 (i64)`"]);
    assert_mentions(jit.function::<(), ()>("absent").err(), &["`@absent` is not defined"]);
    assert_mentions(jit.function::<(), ()>("g").err(), &["@g is not a function"]);
    assert_mentions(jit.call("f", &[]), &["0 arguments do not fit"]);
    assert_mentions(jit.call("f", &[Value::Int(1 << 32)]), &["takes i32"]);
}

#[test]
fn arguments_reach_a_host_function_through_registers_and_the_stack() {
    let types =
        "i8 %a, double %b, i16 %c, i64 %d, i1 %e, ptr %f, i128 %g, float %h, i32 %i, i64 %j";
    let mut jit = Jit::new(&format!(
        "declare i128 @host({types})\ndefine i128 @f({types}) {{ %r = call i128 @host({types})  ret i128 %r }}"
    ));
    type Arguments = (i8, f64, u16, i64, bool, *const u8, i128, f32, i32, u64);
    const ARGUMENTS: Arguments =
        (-1, 2.5, 3, -4, true, std::ptr::dangling(), -7 << 100, 8.5, -9, 10);
    let host = |a, b, c, d, e, f, g, h, i, j| {
        assert_eq!((a, b, c, d, e, f, g, h, i, j), ARGUMENTS);
        g + 1_i128
    };
    jit.register::<Arguments, i128>("host", host).unwrap();
    assert_eq!(jit.function::<Arguments, i128>("f").unwrap().call(ARGUMENTS), Ok((-7 << 100) + 1));
}

#[test]
fn a_host_function_can_come_late_change_and_call_back() {
    let mut jit = Jit::new(
        "declare i64 @host(i64)
        define i64 @outer(i64 %x) { %r = call i64 @host(i64 %x)  ret i64 %r }
        define i64 @inner(i64 %x) { %r = udiv i64 100, %x  ret i64 %r }",
    );
    assert_mentions(trap(&mut jit, "outer", &[1]), &["@host is not defined"]);
    jit.register("host", |x: f64| x).unwrap();
    assert_mentions(trap(&mut jit, "outer", &[1]), &["@host is `double (double)`"]);
    let inner = jit.function::<(i64,), i64>("inner").unwrap();
    jit.register("host", move |x: i64| inner.call((x,)).unwrap_or(-1)).unwrap();
    assert_eq!([5, 0].map(|x| call(&mut jit, "outer", &[x])), [20, -1]);
}

#[test]
fn libc_is_opt_in_and_takes_variadic_floats() {
    let mut jit = Jit::new(
        "@text = global [16 x i8] zeroinitializer
        declare i32 @sprintf(ptr, ptr, ...)
        define i32 @show(ptr %format, double %x) {
          %n = call i32 (ptr, ptr, ...) @sprintf(ptr @text, ptr %format, double %x, i32 7)
          ret i32 %n
        }",
    );
    let arguments = ["\"%.2f %d\"", "1.5"].map(|text| text.parse().unwrap());
    assert_mentions(jit.call("show", &arguments), &["@sprintf", "not enabled"]);
    jit.enable_libc().unwrap();
    assert_eq!(jit.call("show", &arguments), Ok(Value::Int(6)));
    assert_eq!(jit.read("text", 7).unwrap(), b"1.50 7\0");
}

#[test]
fn what_cannot_be_compiled_is_an_error_only_when_it_is_needed() {
    let mut jit = Jit::new(
        "@chosen = ifunc i32 (), ptr @wide
        define i32 @wide(ptr %p) { %x = load ppc_fp128, ptr %p  %n = fptosi ppc_fp128 %x to i32  ret i32 %n }
        define i32 @indirect() { %x = load i32, ptr @chosen  ret i32 %x }
        define i32 @wrong() { ret i8 0 }
        define i32 @pick(i32 %which) {
          switch i32 %which, label %fine [ i32 1, label %one  i32 2, label %two  i32 3, label %three ]
        one: %a = call i32 @wide(ptr null)  ret i32 %a
        two: %b = call i32 @indirect()  ret i32 %b
        three: %c = call i32 @wrong()  ret i32 %c
        fine: ret i32 7
        }",
    );
    assert_eq!(call(&mut jit, "pick", &[0]), 7);
    assert_mentions(trap(&mut jit, "pick", &[1]), &["@wide", "%x = load ppc_fp128, ptr %p"]);
    assert_mentions(trap(&mut jit, "pick", &[2]), &["@indirect", "@chosen", "ifunc"]);
    assert_mentions(trap(&mut jit, "pick", &[3]), &["@wrong has an error"]);
    let errors = jit.signature("wide").unwrap_err();
    assert_eq!(errors.kind(), chrec::ErrorKind::Unsupported);
    assert_eq!(errors.iter().next().unwrap().location.as_ref().unwrap().line, 2);
}

#[test]
fn a_refused_instruction_fails_only_when_it_is_reached() {
    // The second edge into the loop is refused, so that the first block of it is reached last.
    let text = r#"
        @steps = global i32 0
        define i32 @NAME(i32 %which) {
          store i32 1, ptr @steps
          switch i32 %which, label %b [ i32 1, label %assembly  i32 2, label %unknown  i32 3, label %wide ]
        assembly: call void asm "cpuid", ""()  br label %a
        unknown: call void @llvm.x86.avx.vzeroupper()  br label %a
        wide: br label %wider
        wider: %w = phi ppc_fp128 [ zeroinitializer, %wide ]  store ppc_fp128 %w, ptr @steps  ret i32 0
        a: %n = phi i32 [ 0, %assembly ], [ 0, %unknown ], [ %m, %b ]
          %next = add i32 %n, 1  %more = icmp ult i32 %next, 9  br i1 %more, label %b, label %end
        b: %m = phi i32 [ 0, %0 ], [ %next, %a ]  br label %a
        end: ret i32 %next
        }"#;
    let names = [
        ("_ZN4shop5priceEi", "shop::price(int)"),
        ("_ZN4shop5price17h0123456789abcdefE", "[shop::price]"),
    ];
    for (name, demangled) in names {
        let mut jit = Jit::new(&text.replace("NAME", name));
        jit.set_pipeline("none".parse().unwrap()).unwrap();
        assert_eq!(call(&mut jit, name, &[0]), 9);
        for (which, culprit) in
            [(1, "asm \"cpuid\""), (2, "llvm.x86.avx.vzeroupper"), (3, "%w = phi")]
        {
            jit.write("steps", &[0]).unwrap();
            let crate::TrapKind::Unavailable(error) = trap(&mut jit, name, &[which]) else {
                panic!()
            };
            assert_mentions(error, &["cannot", name, demangled, culprit]);
            assert_eq!(jit.read("steps", 1).unwrap(), [1]);
        }
    }
}

#[test]
fn a_large_result_comes_back_through_memory() {
    let mut jit = Jit::new(
        "define [5 x i64] @make(i64 %x, ...) {
           %a = insertvalue [5 x i64] zeroinitializer, i64 %x, 4  ret [5 x i64] %a }
         define [5 x i64] @pass(i64 %x, ...) {
           %a = musttail call [5 x i64] (i64, ...) @make(i64 %x, ...)  ret [5 x i64] %a }
         define { i64, i64, i64 } @three(i64 %x) {
           %a = insertvalue { i64, i64, i64 } { i64 1, i64 20, i64 0 }, i64 %x, 2  ret { i64, i64, i64 } %a }
         define { i64, i64, i64 } @pass_three(i64 %x) {
           %is_zero = icmp eq i64 %x, 0  br i1 %is_zero, label %own, label %other
         own: ret { i64, i64, i64 } { i64 4, i64 50, i64 600 }
         other: %a = musttail call { i64, i64, i64 } @three(i64 %x)  ret { i64, i64, i64 } %a }
         define i64 @f(i64 %x) {
           %a = call [5 x i64] (i64, ...) @pass(i64 %x, double 1.0)  %last = extractvalue [5 x i64] %a, 4
           %b = call { i64, i64, i64 } @pass_three(i64 %last)
           %second = extractvalue { i64, i64, i64 } %b, 1  %third = extractvalue { i64, i64, i64 } %b, 2
           %r = sub i64 %third, %second  ret i64 %r }",
    );
    assert_eq!([call(&mut jit, "f", &[300]), call(&mut jit, "f", &[0])], [280, 550]);
}

#[test]
fn the_host_calls_tailcc_and_a_tail_call_may_take_more_of_the_stack() {
    let words = |count: usize| (0..count).map(|_| "i64 0, ").collect::<String>();
    let program = |count: usize| {
        Jit::new(&format!(
            "define tailcc i64 @many({} i64 %x) noinline {{ ret i64 %x }}
             define tailcc i64 @few(i64 %x) {{ %r = tail call tailcc i64 @many({} i64 %x)  ret i64 %r }}",
            "i64, ".repeat(count),
            words(count)
        ))
    };
    let most = 31 + if cfg!(target_arch = "x86_64") { 6 } else { 8 };
    assert_eq!(program(most).function::<(i64,), i64>("few").unwrap().call((5,)), Ok(5));
    assert_mentions(
        program(most + 1).call("few", &[Value::Int(5)]),
        &["cannot", "more arguments on the stack"],
    );
}

#[test]
fn the_builder_makes_branches_loops_and_accesses() {
    // Adds up the elements at odd positions, and stops at the first negative one.
    let double = Type::Float(FloatKind::Double);
    let (mut builder, [numbers, count]) =
        Builder::new("odd", [Type::Pointer(0), Type::Int(64)], double.clone());
    let sum = builder.variable(0.25);
    builder.for_range(0_i64, count, |builder, i| {
        let parity = builder.binary(BinaryOp::And, &i, 1_i64);
        let is_even = builder.compare(Predicate::Eq, parity, 0_i64);
        builder.if_then(is_even, Builder::continue_loop);
        let address = builder.element(Type::Int(32), numbers, i);
        let number = builder.load(Type::Int(32), address);
        let is_negative = builder.compare(Predicate::Slt, &number, 0);
        builder.if_else(is_negative, Builder::break_loop, |builder| {
            let (old, term) =
                (builder.get(&sum), builder.cast(CastOp::SignedToFloat, number, double));
            let new = builder.float(FloatOp::Add, old, term);
            builder.set(&sum, new);
        });
    });
    let result = builder.get(&sum);
    builder.return_value(result);

    let mut jit = Jit::new("");
    jit.define(&builder.finish()).unwrap();
    let odd = jit.function::<(*const i32, usize), f64>("odd").unwrap();
    let numbers = [-1, 2, 3, 4, 5, -6, 7, 8];
    assert_eq!([3, 8].map(|count| odd.call((numbers.as_ptr(), count))), [Ok(2.25), Ok(6.25)]);

    let (mut builder, []) = Builder::new("lost", [], Type::Void);
    builder.break_loop();
    assert_mentions(jit.define(&builder.finish()), &["no enclosing loop"]);
}

#[test]
fn a_built_function_compares_floats_and_returns_early() {
    let double = Type::Float(FloatKind::Double);
    let (mut builder, [least, number]) =
        Builder::new("lower", [Type::Pointer(0), double.clone()], Type::Void);
    let old = builder.load(double, &least);
    let stays = builder.compare_floats(FloatPredicate::Uge, &number, old);
    builder.if_then(stays, Builder::return_void);
    builder.store(number, least);

    let lower = Jit::new(&builder.finish()).function::<(*mut f64, f64), ()>("lower").unwrap();
    let lowered = |number| {
        let mut least = 1.0;
        lower.call((&raw mut least, number)).unwrap();
        least
    };
    assert_eq!([2.0, f64::NAN, -0.5].map(lowered), [1.0, 1.0, -0.5]);
}

#[test]
fn byval_needs_a_pointer() {
    let mut jit = Jit::new("define void @f({ i8, i8 } byval(i16) %pair) { ret void }");
    assert_mentions(jit.signature("f").err(), &["`byval` on"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_variadic_copy_lies_where_its_stated_alignment_puts_it() {
    // After one word on the stack, `@find` rounds the address up as C's `va_arg` does.
    let program = |ty: &str, align: u32| {
        Jit::new(&format!(
            "define i64 @find(i64 %align, ...) {{
               %list = alloca [3 x ptr]  call void @llvm.va_start.p0(ptr %list)
               %field = getelementptr ptr, ptr %list, i64 1  %stack = load ptr, ptr %field
               %raised = getelementptr i8, ptr %stack, i64 %align  %mask = sub i64 0, %align
               %place = call ptr @llvm.ptrmask.p0.i64(ptr %raised, i64 %mask)
               %r = load i64, ptr %place  ret i64 %r }}
             define i64 @f() {{
               %p = alloca {ty}, align {align}  store i128 42, ptr %p
               %r = call i64 (i64, ...) @find(i64 {align}, ptr byval(i64) %p, ptr byval({ty}) align {align} %p)
               ret i64 %r }}"
        ))
    };
    assert_eq!(crate::call(&mut program("[2 x i64]", 16), "f", &[]), 42);
    assert_eq!(crate::call(&mut program("[1 x i128]", 8), "f", &[]), 42);
    assert_mentions(program("[4 x i64]", 32).call("f", &[]), &["aligned to 32 bytes"]);
}

#[test]
fn a_vector_of_three_floats_takes_one_register() {
    let mut jit = Jit::new(
        "define double @second(...) {
           %list = alloca [3 x ptr]  call void @llvm.va_start.p0(ptr %list)
           %skipped = va_arg ptr %list, double  %r = va_arg ptr %list, double  ret double %r }
         define double @f() {
           %r = call double (...) @second(<3 x float> splat (float 1.0), double 2.5)  ret double %r }",
    );
    assert_eq!(jit.function::<(), f64>("f").unwrap().call(()), Ok(2.5));
}
