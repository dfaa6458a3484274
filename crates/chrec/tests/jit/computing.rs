//! Single operations against the interpreter, at the limits that generated loops seldom reach.

use chrec::interpret::{self, Argument};
use chrec::ir::{BinaryOp, CastOp, FloatOp, FloatPredicate, Int, Intrinsic};
use chrec::jit::Jit;

const INTEGERS: [i128; 9] =
    [0, 1, 2, 7, -1, -3, 100, 0x1234_5678_9ABC_DEF1_0F1E_2D3C, -0x7777_1111_3333_5555_9999];
const FLOATS: [f64; 14] = [
    0.0,
    -0.0,
    0.5,
    -1.5,
    2.5,
    127.9,
    -128.9,
    3e9,
    1e19,
    -1e30,
    1e-40,
    1e-320,
    f64::INFINITY,
    f64::NAN,
];

/// Checks bodies that make `%r` from `%a` and `%b`. Each type comes with its width, since all
/// values travel as `i128`.
fn check(operand: (&str, u32), bodies: &[(String, (&str, u32))]) {
    let (ty, width) = operand;
    let mut text = String::new();
    for (number, (body, (result, result_width))) in bodies.iter().enumerate() {
        let take = |name| {
            let narrow = resize(&format!("%{name}.wide"), 128, width);
            format!("%{name}.bits = {narrow}  %{name} = bitcast i{width} %{name}.bits to {ty}")
        };
        let (a, b, widen) = (take("a"), take("b"), resize("%r.bits", *result_width, 128));
        // Which NaN an operation gives is left open.
        let settle = match *result {
            "float" | "double" => format!(
                "%nan = fcmp uno {result} %r, 0.0  %s = select i1 %nan, {result} 42.0, {result} %r"
            ),
            _ => format!("%s = bitcast {result} %r to {result}"),
        };
        text += &format!(
            "define i128 @f{number}(i128 %a.wide, i128 %b.wide) {{ {a}  {b}\n  {body}\n  {settle}
              %r.bits = bitcast {result} %s to i{result_width}  %wide = {widen}  ret i128 %wide }}\n"
        );
    }
    let limits = [Int::least, Int::greatest].map(|limit| limit(width, true).signed());
    let values: Vec<i128> = match ty {
        "float" => FLOATS.iter().map(|&value| (value as f32).to_bits().into()).collect(),
        "double" => FLOATS.iter().map(|value| value.to_bits().into()).collect(),
        _ => INTEGERS.into_iter().chain(limits).collect(),
    };
    let mut jit = Jit::new(&text);
    jit.set_pipeline("none".parse().unwrap()).unwrap();
    let names: Vec<String> = (0..bodies.len()).map(|number| format!("@f{number}")).collect();
    let functions: Vec<_> =
        names.iter().map(|name| jit.function::<(i128, i128), i128>(name).unwrap()).collect();
    let program = jit.session().program().unwrap();
    for ((name, function), (body, _)) in names.iter().zip(functions).zip(bodies) {
        let seconds = if body.contains("%b") { &values[..] } else { &[0] };
        let mut compared = 0;
        for (a, b) in values.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b))) {
            if let Ok(interpret::Value::Scalar(expected)) =
                program.observe(name, &[a, b].map(Argument::Bits), 100).result
                && let Some(expected) = expected.fixed()
            {
                assert_eq!(
                    function.call((a, b)),
                    Ok(expected.signed()),
                    "{body} of {a:#x} and {b:#x}"
                );
                compared += 1;
            }
        }
        assert!(compared > 0, "{body} is never defined");
    }
}

fn resize(value: &str, from: u32, to: u32) -> String {
    let op = if from == to {
        "bitcast"
    } else if from < to {
        "zext"
    } else {
        "trunc"
    };
    format!("{op} i{from} {value} to i{to}")
}

#[test]
fn integers_of_every_size() {
    for width in [1, 7, 16, 32, 48, 64, 80, 128] {
        let ty = format!("i{width}");
        let (same, pair) = ((&*ty, width), format!("{{ {ty}, i1 }}"));
        let mut bodies: Vec<_> = BinaryOp::ALL
            .iter()
            .map(|op| (format!("%r = {} {ty} %a, %b", op.keyword()), same))
            .collect();
        for &intrinsic in Intrinsic::ALL.iter().filter(|intrinsic| intrinsic.is_arithmetic()) {
            let name = intrinsic.keyword();
            let arguments = match name {
                "bswap" if width % 16 != 0 => continue,
                "abs" | "ctlz" | "cttz" => format!("{ty} %a, i1 false"),
                "ctpop" | "bswap" | "bitreverse" => format!("{ty} %a"),
                "fshl" | "fshr" => format!("{ty} %a, {ty} 1, {ty} %b"),
                _ => format!("{ty} %a, {ty} %b"),
            };
            let call = format!("@llvm.{name}.{ty}({arguments})");
            bodies.push(match intrinsic.checked_operation() {
                Some(_) => {
                    (format!("%p = call {pair} {call}  %r = extractvalue {pair} %p, 1"), ("i1", 1))
                }
                None => (format!("%r = call {ty} {call}"), same),
            });
        }
        for (op, to) in ["sitofp", "uitofp"]
            .into_iter()
            .flat_map(|op| [(op, ("float", 32)), (op, ("double", 64))])
        {
            bodies.push((format!("%r = {op} {ty} %a to {}", to.0), to));
        }
        bodies.push((format!("%r = call i2 @llvm.scmp.i2.{ty}({ty} %a, {ty} %b)"), ("i2", 2)));
        bodies.push((
            format!("%p = alloca {ty}  store {ty} %a, ptr %p  %r = load {ty}, ptr %p"),
            same,
        ));
        check(same, &bodies);
    }
}

#[test]
fn division_by_constants() {
    for width in [7, 32, 33, 64] {
        let (ty, half) = (format!("i{width}"), Int::greatest(width, true).signed());
        let divisors = [2, 3, 7, 10, 16, -2, -7, half / 3, half, -half - 1, -half];
        let divisions = BinaryOp::ALL
            .iter()
            .filter(|op| op.is_division())
            .flat_map(|op| divisors.map(|divisor| (op, divisor)));
        let bodies: Vec<_> = divisions
            .map(|(op, divisor)| {
                (
                    format!("%x = add {ty} %a, %b  %r = {} {ty} %x, {divisor}", op.keyword()),
                    (&*ty, width),
                )
            })
            .collect();
        check((&ty, width), &bodies);
    }
}

#[test]
fn floats() {
    for same @ (ty, width) in [("float", 32), ("double", 64)] {
        let mut bodies: Vec<_> = FloatOp::ALL
            .iter()
            .map(|op| (format!("%r = {} {ty} %a, %b", op.keyword()), same))
            .collect();
        bodies.extend(
            FloatPredicate::ALL
                .iter()
                .map(|test| (format!("%r = fcmp {} {ty} %a, %b", test.keyword()), ("i1", 1))),
        );
        for name in ["fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint"] {
            bodies.push((format!("%r = call {ty} @llvm.{name}.f{width}({ty} %a)"), same));
        }
        for name in
            ["copysign", "minimum", "maximum", "minnum", "maxnum", "minimumnum", "maximumnum"]
        {
            bodies.push((format!("%r = call {ty} @llvm.{name}.f{width}({ty} %a, {ty} %b)"), same));
        }
        for exponent in [3, 1100, -1075, -1100, i32::MAX] {
            bodies.push((
                format!("%r = call {ty} @llvm.ldexp.f{width}.i32({ty} %a, i32 {exponent})"),
                same,
            ));
        }
        for class in 0..10 {
            bodies.push((
                format!("%r = call i1 @llvm.is.fpclass.f{width}({ty} %a, i32 {})", 1 << class),
                ("i1", 1),
            ));
        }
        for to in [("i8", 8), ("i32", 32), ("i63", 63), ("i64", 64), ("i100", 100), ("i128", 128)] {
            for op in [CastOp::FloatToSigned, CastOp::FloatToUnsigned].map(CastOp::keyword) {
                bodies.push((format!("%r = {op} {ty} %a to {}", to.0), to));
                bodies.push((
                    format!("%r = call {0} @llvm.{op}.sat.{0}.f{width}({ty} %a)", to.0),
                    to,
                ));
            }
        }
        check(same, &bodies);
    }
}

#[test]
fn a_large_odd_power_keeps_the_sign() {
    let mut jit = Jit::new(
        "define float @f(float %x, i32 %n) {
           %r = call float @llvm.powi.f32.i32(float %x, i32 %n)  ret float %r }",
    );
    let power = jit.function::<(f32, i32), f32>("f").unwrap();
    assert_eq!(power.call((-1.0, (1 << 24) + 1)), Ok(-1.0));
}

#[test]
fn intrinsics_with_two_results() {
    let angle = -20.25_f64;
    for (name, second, widen, expected) in [
        ("modf.f64", "double", "bitcast", [-0.25, -20.0]),
        ("frexp.f64.i32", "i32", "sitofp", [angle / 32.0, 5.0]),
        ("sincos.f64", "double", "bitcast", [angle.sin(), angle.cos()]),
    ] {
        let pair = format!("{{ double, {second} }}");
        let mut jit = Jit::new(&format!(
            "define double @f(double %x, i1 %is_second) {{
               %p = call {pair} @llvm.{name}(double %x)
               %a = extractvalue {pair} %p, 0  %b = extractvalue {pair} %p, 1
               %c = {widen} {second} %b to double
               %r = select i1 %is_second, double %c, double %a  ret double %r }}"
        ));
        let function = jit.function::<(f64, bool), f64>("f").unwrap();
        assert_eq!([false, true].map(|which| function.call((angle, which)).unwrap()), expected);
    }
}

#[test]
fn a_wide_switch_finds_runs_of_cases_around_the_ends_of_words() {
    for middle in [0, 1 << 63, (1 << 63) + 9, 1 << 64, -1 << 64, i128::MAX] {
        let at = |distance: i128| middle.wrapping_add(distance);
        let cases: String = (-2..=2).map(|n| format!("i128 {}, label %hit ", at(n))).collect();
        let mut jit = Jit::new(&format!(
            "define i1 @f(i128 %x) {{
               switch i128 %x, label %miss [ {cases} ]  hit: ret i1 true  miss: ret i1 false }}"
        ));
        jit.set_pipeline("none".parse().unwrap()).unwrap();
        let function = jit.function::<(i128,), bool>("f").unwrap();
        for distance in (-3..=3).flat_map(|near| [near, near + (1 << 64), near - (1 << 64)]) {
            assert_eq!(
                function.call((at(distance),)),
                Ok(distance.abs() < 3),
                "{middle} {distance}"
            );
        }
    }
}

#[test]
fn the_address_of_a_lane_counts_no_padding() {
    let mut jit = Jit::new(
        "@lanes = global <4 x i24> <i24 1, i24 2, i24 3, i24 4>
         define i24 @f(i64 %i) {
           %copy = alloca <4 x i24>  %all = load <4 x i24>, ptr @lanes  store <4 x i24> %all, ptr %copy
           %p = getelementptr <4 x i24>, ptr %copy, i64 0, i64 %i  %r = load i24, ptr %p  ret i24 %r }",
    );
    assert_eq!([0, 1, 2, 3].map(|lane| crate::call(&mut jit, "f", &[lane])), [1, 2, 3, 4]);
}

#[test]
fn vectors() {
    let same @ (ty, _) = ("<4 x i16>", 64);
    let less = format!("%c = icmp slt {ty} %a, %b");
    let bodies = [
        (format!("%r = mul {ty} %a, %b"), same),
        (format!("{less}  %r = select <4 x i1> %c, {ty} %b, {ty} splat (i16 3)"), same),
        (
            format!(
                "{less}  %p = alloca i8  store <4 x i1> %c, ptr %p  %r = load <4 x i1>, ptr %p"
            ),
            ("<4 x i1>", 4),
        ),
        (
            format!("%r = shufflevector {ty} %a, {ty} %b, <3 x i32> <i32 7, i32 0, i32 5>"),
            ("<3 x i16>", 48),
        ),
        (format!("%i = bitcast {ty} %b to i64  %r = extractelement {ty} %a, i64 %i"), ("i16", 16)),
        (format!("%i = bitcast {ty} %b to i64  %r = insertelement {ty} %a, i16 9, i64 %i"), same),
        (
            format!(
                "%w = sext {ty} %a to <4 x i64>  %x = bitcast <4 x i64> %w to <8 x i32>  %r = trunc <8 x i32> %x to <8 x i9>"
            ),
            ("<8 x i9>", 72),
        ),
        (format!("%r = call i16 @llvm.vector.reduce.smax.v4i16({ty} %a)"), ("i16", 16)),
        (format!("%r = call {ty} @llvm.usub.sat.v4i16({ty} %a, {ty} %b)"), same),
    ];
    check(same, &bodies);
}

#[test]
fn what_is_only_asked_to_be_constant_is_not_evaluated() {
    let mut jit = Jit::new(
        "define i64 @f(i64 %address) {
           %next = add i64 %address, 1  %p = inttoptr i64 %next to ptr  %q = load ptr, ptr %p  %x = load i8, ptr %q
           %is_known = call i1 @llvm.is.constant.i8(i8 %x)
           %r = select i1 %is_known, i64 0, i64 %next  ret i64 %r }",
    );
    assert_eq!(crate::call(&mut jit, "f", &[7]), 8);
}

#[test]
fn narrow_atomics_ignore_the_rest_of_their_register() {
    crate::at_each_cpu_level(|| {
        let mut jit = Jit::new(
            "@word = global i32 5
             @byte = global i8 9
             define i32 @f(i64 %x) {
               %five = trunc i64 %x to i32
               cmpxchg ptr @word, i32 %five, i32 70 seq_cst seq_cst
               %low = trunc i64 %x to i8
               atomicrmw umin ptr @byte, i8 %low seq_cst
               %word = load volatile i32, ptr @word  %byte = load volatile i8, ptr @byte
               %wide = zext i8 %byte to i32  %sum = add i32 %word, %wide  ret i32 %sum }",
        );
        assert_eq!(crate::call(&mut jit, "f", &[0x1_0000_0005]), 75);
        jit.write("byte", &[9]).unwrap();
        assert_eq!(crate::call(&mut jit, "f", &[0x105]), 75);
    });
}

#[test]
fn sums_and_differences_with_a_carry() {
    for (name, sign) in [("addcarry", 1), ("subborrow", -1)] {
        let mut jit = Jit::new(&format!(
            "declare {{ i8, i64 }} @llvm.x86.{name}.64(i8, i64, i64)
             define {{ i8, i64 }} @f(i8 %c, i64 %a, i64 %b) {{
               %r = call {{ i8, i64 }} @llvm.x86.{name}.64(i8 %c, i64 %a, i64 %b)  ret {{ i8, i64 }} %r }}"
        ));
        let function = jit.function::<(u8, u64, u64), (u8, u64)>("f").unwrap();
        let edges = [0, 1, 1 << 63, u64::MAX - 1, u64::MAX];
        for (left, right) in edges.into_iter().flat_map(|left| edges.map(|right| (left, right))) {
            for carry in [0, 1, 2] {
                let exact = i128::from(left) + sign * (i128::from(right) + i128::from(carry != 0));
                let expected = (u8::from(exact >> 64 != 0), exact as u64);
                assert_eq!(function.call((carry, left, right)), Ok(expected));
            }
        }
    }
}
