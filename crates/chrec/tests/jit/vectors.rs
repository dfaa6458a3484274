//! Each operation on each type of vector against the interpreter, for each level of the processor.

use chrec::Session;
use chrec::interpret::{Argument, Value};
use chrec::ir::{BinaryOp, FloatOp, FloatPredicate, Int, Intrinsic, Predicate};
use chrec::jit::{Jit, Listing};

use crate::at_each_cpu_level;

/// Parts of a register, whole ones, and several with and without spare lanes.
const LENGTHS: [usize; 7] = [1, 2, 3, 4, 8, 16, 23];
const INTEGERS: [Lane; 6] =
    [("i1", 1), ("i8", 8), ("i16", 16), ("i24", 24), ("i32", 32), ("i64", 64)];
const FLOATS: [Lane; 2] = [("float", 32), ("double", 64)];
/// How many lists of operands each case gets.
const ROWS: usize = 12;
const TABLE_LENGTH: usize = 400;
const UNTOUCHED: u8 = 0xA5;

/// A type and its width.
type Lane = (&'static str, u32);

/// Instructions that make the vector `%r` from `%a`, `%b` and `%c`. In them `V` is the type of
/// those, `T` that of a lane, and `N` their length.
struct Case {
    text: String,
    result: Lane,
    /// `None` is the length of the operands.
    length: Option<usize>,
}

fn case(result: Lane, text: impl Into<String>) -> Case {
    Case { text: text.into(), result, length: None }
}

/// A case that makes the scalar `%s`.
fn scalar_case(result: Lane, text: &str) -> Case {
    let ty = result.0;
    let text = format!("{text}  %r = insertelement <1 x {ty}> poison, {ty} %s, i32 0");
    Case { text, result, length: Some(1) }
}

/// The bits of a type's limits and other awkward numbers, in no order.
fn table((ty, width): Lane) -> Vec<u64> {
    const NUMBERS: [f64; 14] = [
        0.0,
        -0.0,
        0.5,
        -1.5,
        2.5,
        3.0,
        127.9,
        -128.9,
        65000.0,
        3e9,
        -1e30,
        1e-40,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut state = 1_u64;
    let next = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let (choice, top) = ((state >> 40) as usize, 1_u64 << (width - 1));
        match ty {
            "float" => (NUMBERS[choice % NUMBERS.len()] as f32).to_bits().into(),
            "double" => NUMBERS[choice % NUMBERS.len()].to_bits(),
            _ => [0, 1, 7, u64::MAX, top, top - 1, state >> 7, state.swap_bytes()][choice % 8],
        }
    };
    (0..TABLE_LENGTH).map(next).collect()
}

/// Loads `%a`, `%b` and `%c`. A mask comes from a comparison, each of another width.
fn operands((ty, width): Lane) -> String {
    let mut text = String::new();
    for (name, step, mask_width) in [("a", 7, 32), ("b", 11, 8), ("c", 29, 64)] {
        let (table, bits) =
            if ty == "i1" { (format!("i{mask_width}"), mask_width) } else { (ty.into(), width) };
        text += &format!(
            "%{name}.at = mul i64 %row, {}  %{name}.p = getelementptr i8, ptr @table.{table}, i64 %{name}.at\n",
            step * bits / 8
        );
        text += &match ty {
            "i1" => format!(
                "%{name}.v = load <N x {table}>, ptr %{name}.p, align 1
                 %{name} = icmp slt <N x {table}> %{name}.v, splat ({table} 1)\n"
            ),
            _ => format!("%{name} = load V, ptr %{name}.p, align 1\n"),
        };
    }
    text
}

fn module(operand: Lane, length: usize, cases: &[Case]) -> String {
    let mut text = "@out = global [256 x i8] zeroinitializer\n".to_owned();
    for lane @ (ty, width) in INTEGERS[1..].iter().copied().chain(FLOATS) {
        let bytes = table(lane)
            .into_iter()
            .flat_map(|bits| bits.to_le_bytes().into_iter().take(width as usize / 8));
        let bytes: String = bytes.map(|byte| format!("\\{byte:02X}")).collect();
        text += &format!("@table.{ty} = global [{} x i8] c\"{bytes}\"\n", bytes.len() / 3);
    }
    for (number, case) in cases.iter().enumerate() {
        let result = format!("<{} x {}>", case.length.unwrap_or(length), case.result.0);
        let body = format!("{}{}", operands(operand), case.text)
            .replace('V', "<N x T>")
            .replace('N', &length.to_string())
            .replace('T', operand.0);
        text += &format!(
            "define {result} @value{number}(i64 %row) {{ entry: {body}\n ret {result} %r }}
             define void @store{number}(i64 %row) {{ entry: {body}\n store {result} %r, ptr @out, align 1  ret void }}\n"
        );
    }
    text
}

/// Compares each lane that the interpreter has a number for. No byte after the last may change.
fn check(operand: Lane, cases: impl Fn(usize) -> Vec<Case>) {
    for length in LENGTHS {
        let cases = cases(length);
        let mut jit = Jit::new(&module(operand, length, &cases));
        jit.set_pipeline("none".parse().unwrap()).unwrap();
        let session = Session::new(&module(operand, length, &cases));
        let program = session.program().unwrap_or_else(|errors| panic!("{errors}"));
        for (number, case) in cases.iter().enumerate() {
            let what = format!("{} with V = <{length} x {}>", case.text, operand.0);
            let store = jit.function::<(usize,), ()>(&format!("store{number}")).unwrap();
            let mut compared = 0;
            for row in 0..ROWS {
                let run = program.observe(
                    &format!("@value{number}"),
                    &[Argument::Bits(row as i128)],
                    999,
                );
                let Ok(Value::Aggregate(lanes)) = run.result else { continue };
                jit.write("out", &[UNTOUCHED; 256]).unwrap();
                store.call((row,)).unwrap_or_else(|trap| panic!("{what}: {trap}"));
                let (out, width) = (jit.read("out", 256).unwrap(), case.result.1 as usize);
                for (lane, expected) in lanes.iter().enumerate() {
                    let Value::Scalar(expected) = expected else { unreachable!() };
                    let Some(expected) = expected.fixed() else { continue };
                    let bit = |at: usize| u64::from(out[at / 8] >> (at % 8) & 1);
                    let found = (0..width).map(|at| bit(lane * width + at) << at).sum();
                    let [found, expected] =
                        [found, expected.unsigned() as u64].map(|bits| settled(case, bits));
                    assert_eq!(found, expected, "lane {lane} of row {row} of {what}");
                    compared += 1;
                }
                let rest = &out[(lanes.len() * width).div_ceil(8)..];
                assert!(rest.iter().all(|&byte| byte == UNTOUCHED), "{what} writes too much");
            }
            assert!(compared > 0, "{what} is never defined");
        }
    }
}

/// Which NaN an operation gives is left open, and under `nsz` so is the sign of a zero.
fn settled(case: &Case, bits: u64) -> u64 {
    let number = match case.result.0 {
        "float" => f32::from_bits(bits as u32).into(),
        "double" => f64::from_bits(bits),
        _ => return bits,
    };
    match number {
        _ if number.is_nan() => u64::MAX,
        0.0 if case.text.contains("nsz") => 0,
        _ => bits,
    }
}

fn constant(ty: &str, lanes: impl Iterator<Item = impl ToString>) -> String {
    let lanes: Vec<String> = lanes.map(|lane| format!("{ty} {}", lane.to_string())).collect();
    format!("<{}>", lanes.join(", "))
}

const SPLAT: &str =
    "%first = extractelement V %x, i32 0  %one = insertelement V poison, T %first, i64 0
    %splat = shufflevector V %one, V poison, <N x i32> zeroinitializer";

fn integer_cases(same @ (_, width): Lane, length: usize) -> Vec<Case> {
    let mut cases = Vec::new();
    for op in BinaryOp::ALL {
        let name = op.keyword();
        if op.is_division() && width > 1 {
            let text = format!(
                "%x = lshr V %b, splat (T 1)  %y = or V %x, splat (T 1)  %r = {name} V %a, %y"
            );
            cases.push(case(same, text));
            let [least, greatest] =
                [Int::least, Int::greatest].map(|limit| limit(width, true).signed());
            for divisor in [1, 2, 3, 7, 16, -2, -7, least, greatest] {
                cases.push(case(same, format!("%r = {name} V %a, splat (T {divisor})")));
            }
        } else if matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) {
            let small = format!("%x = and V %b, splat (T {})", width - 1);
            let rising = constant("T", (0..length).map(|lane| lane * 3 % width as usize));
            cases.push(case(same, format!("{small}  %r = {name} V %a, %x")));
            cases.push(case(same, format!("{small}  {SPLAT}  %r = {name} V %a, %splat")));
            cases.push(case(same, format!("%r = {name} V %a, splat (T {})", width / 3)));
            cases.push(case(same, format!("%r = {name} V %a, {rising}")));
        } else if !op.is_division() {
            cases.push(case(same, format!("%r = {name} V %a, %b")));
            cases.push(case(same, format!("%r = {name} V splat (T -1), %b")));
        }
    }
    for test in Predicate::ALL {
        cases.push(case(INTEGERS[0], format!("%r = icmp {} V %a, %b", test.keyword())));
    }
    for intrinsic in Intrinsic::ALL.iter().filter(|intrinsic| intrinsic.is_arithmetic()) {
        let name = intrinsic.keyword();
        let lists: &[&str] = match name {
            "bswap" if width % 16 != 0 => &[],
            "abs" | "ctlz" | "cttz" => &["V %a, i1 false"],
            "ctpop" | "bswap" | "bitreverse" => &["V %a"],
            "fshl" | "fshr" => {
                &["V %a, V %b, V %c", "V %a, V %b, V splat (T -1)", "V %a, V %b, V zeroinitializer"]
            }
            _ => &["V %a, V %b"],
        };
        for arguments in lists {
            let (call, pair) = (format!("@llvm.{name}.vNT({arguments})"), "{ V, <N x i1> }");
            cases.push(match intrinsic.checked_operation() {
                Some(_) => case(
                    INTEGERS[0],
                    format!("%p = call {pair} {call}  %r = extractvalue {pair} %p, 1"),
                ),
                None => case(same, format!("%r = call V {call}")),
            });
        }
    }
    for name in ["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"] {
        let reduce = format!("%s = call T @llvm.vector.reduce.{name}.vNT(V %x)");
        // Otherwise the result of a long one is nearly always the same.
        for operand in
            ["or V %a, %c", "and V %a, %c", "or V %a, splat (T 1)", "and V %a, zeroinitializer"]
        {
            cases.push(scalar_case(same, &format!("%x = {operand}  {reduce}")));
        }
    }
    for other @ (to, to_width) in INTEGERS.into_iter().filter(|other| other.1 != width) {
        for op in if to_width < width { &["trunc"][..] } else { &["zext", "sext"] } {
            cases.push(case(other, format!("%r = {op} V %a to <N x {to}>")));
        }
    }
    for (op, float) in
        ["sitofp", "uitofp"].into_iter().flat_map(|op| FLOATS.map(|float| (op, float)))
    {
        cases.push(case(float, format!("%r = {op} V %a to <N x {}>", float.0)));
    }
    cases.push(case(
        same,
        "%p = inttoptr V %a to <N x ptr>  %q = getelementptr i16, <N x ptr> %p, V %b
        %r = ptrtoint <N x ptr> %q to V",
    ));
    cases
}

fn float_cases(same @ (_, width): Lane) -> Vec<Case> {
    let mut cases = vec![case(same, "%r = fneg V %a")];
    cases.extend(
        FloatOp::ALL.iter().map(|op| case(same, format!("%r = {} V %a, %b", op.keyword()))),
    );
    for test in FloatPredicate::ALL.iter().map(|test| test.keyword()) {
        cases.push(case(INTEGERS[0], format!("%r = fcmp {test} V %a, %b")));
        cases.push(case(
            same,
            format!("%m = fcmp {test} V %a, %b  %r = select <N x i1> %m, V %a, V %b"),
        ));
    }
    let call = |flags: &str, name: &str, arguments: &str| {
        case(same, format!("%r = call {flags} V @llvm.{name}.vNf{width}({arguments})"))
    };
    for name in
        ["fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"]
    {
        cases.push(call("", name, "V %a"));
    }
    cases.push(call("", "copysign", "V %a, V %b"));
    cases.extend(["fma", "fmuladd"].map(|name| call("", name, "V %a, V splat (T 2.0), V %c")));
    for flags in ["", "nsz", "nnan", "nnan nsz"] {
        for name in ["minimum", "maximum", "minnum", "maxnum", "minimumnum", "maximumnum"] {
            cases.push(call(flags, name, "V %a, V %b"));
        }
    }
    for name in ["fmin", "fmax", "fminimum", "fmaximum"] {
        cases.push(scalar_case(
            same,
            &format!("%s = call T @llvm.vector.reduce.{name}.vNf{width}(V %a)"),
        ));
    }
    // With these numbers every order gives the same result.
    let exact =
        "%m = fcmp olt V %a, %b  %x = select <N x i1> %m, V splat (T -2.0), V splat (T 0.5)";
    for name in ["fadd", "fmul"] {
        let reduce = format!("T @llvm.vector.reduce.{name}.vNf{width}(T 3.0, V");
        cases.push(scalar_case(same, &format!("%s = call {reduce} %a)")));
        cases.push(scalar_case(same, &format!("{exact}  %s = call reassoc {reduce} %x)")));
    }
    for (op, to) in ["fptosi", "fptoui"].into_iter().flat_map(|op| INTEGERS.map(|to| (op, to))) {
        cases.push(case(to, format!("%r = {op} V %a to <N x {}>", to.0)));
        cases.push(case(
            to,
            format!("%r = call <N x {0}> @llvm.{op}.sat.vN{0}.vNf{width}(V %a)", to.0),
        ));
    }
    cases.push(match width {
        32 => case(FLOATS[1], "%r = fpext V %a to <N x double>"),
        _ => case(FLOATS[0], "%r = fptrunc V %a to <N x float>"),
    });
    cases
}

/// What only moves lanes, and so takes every type.
fn moving_cases(same @ (_, width): Lane, length: usize) -> Vec<Case> {
    let mut cases = vec![
        case(same, format!("%x = freeze V %a  {SPLAT}  %r = freeze V %splat")),
        case(same, "%odd = trunc i64 %row to i1  %r = select i1 %odd, V %a, V %b"),
        case(same, "%i = urem i64 %row, N  %e = extractelement V %b, i64 %i  %r = insertelement V %a, T %e, i64 %i"),
        case(same, format!("%e = extractelement V %b, i8 {}  %r = insertelement V %a, T %e, i8 {}", length - 1, length / 2)),
        case(same, "%p = alloca V  store V %a, ptr %p  %r = load V, ptr %p"),
        case(same, "%pair = insertvalue { i8, V } poison, V %a, 1  %r = extractvalue { i8, V } %pair, 1"),
        case(same, "br label %loop
            loop: %i = phi i64 [ 0, %entry ], [ %next, %loop ]
            %x = phi V [ %a, %entry ], [ %y, %loop ]  %y = phi V [ zeroinitializer, %entry ], [ %x, %loop ]
            %next = add i64 %i, 1  %again = icmp ult i64 %i, %row  br i1 %again, label %loop, label %done
            done: %r = phi V [ %x, %loop ]"),
    ];
    let masks = [8, 16, 32, 64].map(|bits| {
        format!("%v = load <N x i{bits}>, ptr @table.i{bits}, align 1  %m = icmp sgt <N x i{bits}> %v, zeroinitializer")
    });
    for mask in &masks {
        cases.push(case(same, format!("{mask}  %r = select <N x i1> %m, V %a, V %b")));
    }
    if width.is_power_of_two() && width > 1 {
        let (mask, lane) =
            (&masks[1], if same.0.starts_with('i') { "T".into() } else { format!("f{width}") });
        cases.push(case(same, format!("{mask}  %r = call V @llvm.masked.load.vN{lane}.p0(ptr align 1 %b.p, <N x i1> %m, V %a)")));
        cases.push(case(same, format!("{mask}  %p = alloca V  store V %a, ptr %p
            call void @llvm.masked.store.vN{lane}.p0(V %b, ptr align 1 %p, <N x i1> %m)  %r = load V, ptr %p")));
    }
    // Lengths of the result, and the lane that each of its own comes from.
    let shuffles: [(usize, &dyn Fn(usize) -> usize); 8] = [
        (length, &|lane| length - 1 - lane),
        (length, &|lane| 2 * lane + 1),
        (length, &|lane| lane + length - 1),
        (length, &|lane| lane + lane % 2 * length),
        (length.div_ceil(2), &|lane| lane + length / 2),
        (length.min(16) * 2, &|lane| lane / 2 + lane % 2 * length),
        (5, &|lane| lane * lane * 7 + 3),
        (19, &|lane| lane * 13 + 5),
    ];
    for (count, source) in shuffles {
        let lanes = (0..count).map(|lane| match count {
            19 if lane % 3 == 1 => "poison".to_owned(),
            _ => (source(lane) % (2 * length)).to_string(),
        });
        let text =
            format!("%r = shufflevector V %a, V %b, <{count} x i32> {}", constant("i32", lanes));
        cases.push(Case { text, result: same, length: Some(count) });
    }
    let bits = length * width as usize;
    for result in INTEGERS.into_iter().filter(|to| bits.is_multiple_of(to.1 as usize)) {
        let count = bits / result.1 as usize;
        if count <= 128 {
            let text = format!("%r = bitcast V %a to <{count} x {}>", result.0);
            cases.push(Case { text, result, length: Some(count) });
        }
    }
    if bits <= 128 {
        cases.push(case(same, format!("%x = bitcast V %a to i{bits}  %y = lshr i{bits} %x, {}  %r = bitcast i{bits} %y to V", bits / 2)));
    }
    cases
}

#[test]
fn integers() {
    at_each_cpu_level(|| {
        for lane in INTEGERS {
            check(lane, |length| integer_cases(lane, length));
        }
    });
}

#[test]
fn floats() {
    at_each_cpu_level(|| {
        for lane in FLOATS {
            check(lane, |_| float_cases(lane));
        }
    });
}

#[test]
fn moves() {
    at_each_cpu_level(|| {
        for lane in INTEGERS.into_iter().chain(FLOATS) {
            check(lane, |length| moving_cases(lane, length));
        }
    });
}

#[test]
fn a_loop_keeps_its_vectors_in_registers_and_its_constants_outside() {
    #[cfg(target_arch = "x86_64")]
    if !is_x86_feature_detected!("sse4.1") {
        return;
    }
    let session = Session::new(
        "define i32 @f(ptr %p, i64 %n) {
         entry: br label %loop
         loop: %i = phi i64 [ 0, %entry ], [ %next, %loop ]
           %sum = phi <8 x i32> [ zeroinitializer, %entry ], [ %more, %loop ]
           %at = getelementptr i8, ptr %p, i64 %i  %bytes = load <8 x i8>, ptr %at
           %x = zext <8 x i8> %bytes to <8 x i32>  %is_large = icmp ugt <8 x i8> %bytes, splat (i8 9)
           %y = select <8 x i1> %is_large, <8 x i32> %x, <8 x i32> splat (i32 3)
           %more = add <8 x i32> %sum, %y
           %next = add i64 %i, 8  %again = icmp ult i64 %next, %n  br i1 %again, label %loop, label %done
         done: %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %more)  ret i32 %r }",
    );
    let code = session.listing(Some("f"), &"none".parse().unwrap(), Listing::Clif).unwrap();
    let in_loop = code.split("\n\n").find(|block| block.contains("brif")).unwrap();
    assert_eq!(in_loop.matches("bitselect").count(), 2, "{code}");
    assert!(
        ["vconst", "insertlane", "extractlane"].iter().all(|name| !in_loop.contains(name)),
        "{code}"
    );
}
