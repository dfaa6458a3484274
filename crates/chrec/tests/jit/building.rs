//! What the builder makes, and what it refuses.

use chrec::jit::{
    Access, AtomicOp, AtomicOrdering, AttributeFlags, BinaryOp, Builder, Built, CastOp, Convention,
    Effects, Flags, FloatKind, FloatOp, Global, Intrinsic, Jit, Linkage, MistakeKind, Operand,
    Predicate, Prototype, Type,
};

use crate::{assert_mentions, call};

const INT: Type = Type::Int(32);
const LONG: Type = Type::Int(64);

/// Builds `void @f(i8, float)`.
fn build(body: impl FnOnce(&mut Builder, Operand, Operand)) -> String {
    let (mut builder, [byte, float]) =
        Builder::new("f", [Type::Int(8), Type::Float(FloatKind::Single)], Type::Void);
    body(&mut builder, byte, float);
    builder.finish()
}

/// The mistake must be on the line of the call.
#[track_caller]
fn assert_refused(message: &str, body: impl FnOnce(&mut Builder, Operand, Operand)) {
    let (text, here) = (build(body), std::panic::Location::caller());
    let place = format!("{}:{}:", here.file(), here.line());
    assert_mentions(Jit::new("").define(&text), &[&place, message]);
    assert_mentions(Jit::new(&text).signature("f"), &[&place, message]);
}

#[test]
fn a_constant_has_to_fit_its_place() {
    assert_refused("256 does not fit i8", |b, x, _| _ = b.binary(BinaryOp::Add, x, 256));
    assert_refused("-129 does not fit i8", |b, x, _| _ = b.binary(BinaryOp::Add, x, -129));
    assert_refused("200 does not fit i8", |b, x, _| _ = b.compare(Predicate::Slt, x, 200));
    assert_refused("200 does not fit i8", |b, x, _| b.for_range(x, 200, |_, _| {}));
    assert_refused("8 does not fit i3", |b, _, _| _ = b.variable(Operand::int(3, 8)));
    assert_refused("0.1 does not fit float", |b, _, y| _ = b.float(FloatOp::Add, y, 0.1));

    let fitting = build(|builder, byte, float| {
        builder.binary(BinaryOp::And, &byte, 255);
        builder.compare(Predicate::Ult, &byte, -128);
        builder.compare(Predicate::Slt, &byte, Operand::int(8, 200));
        builder.compare(Predicate::Slt, true, true);
        builder.float(FloatOp::Add, float, 0.5);
    });
    Jit::new("").define(&fitting).unwrap();
}

#[test]
fn operands_and_variables_stay_with_their_builder() {
    let (mut other, [x]) = Builder::new("g", [Type::Int(8)], Type::Void);
    let (variable, is_zero) = (other.variable(&x), other.compare(Predicate::Eq, &x, 0));
    let message = "another builder";
    assert_refused(message, |b, own, _| _ = b.binary(BinaryOp::Add, own, &x));
    assert_refused(message, |b, _, _| _ = b.get(&variable));
    assert_refused(message, |b, own, _| b.set(&variable, own));
    assert_refused(message, |b, _, _| b.if_then(&is_zero, |_| {}));
    assert_refused(message, |b, _, _| b.while_loop(|_| is_zero.clone(), |_| {}));
    assert_refused(message, |b, _, _| _ = b.call("f", &[x], Type::Void));
}

#[test]
fn wrong_types_are_refused_at_their_line() {
    let pair = || Operand::zero(Type::structure([INT, INT]));
    assert_refused("i8 is needed, not float", |b, x, y| _ = b.binary(BinaryOp::Add, x, y));
    assert_refused("needs two integers", |b, _, y| _ = b.binary(BinaryOp::Add, &y, &y));
    assert_refused("cannot turn i8 into i8", |b, x, _| _ = b.cast(CastOp::ZExt, x, Type::Int(8)));
    assert_refused("needs an i1", |b, x, _| b.if_then(x, |_| {}));
    assert_refused("void is needed, not i8", |b, x, _| b.return_value(x));
    assert_refused("needs a pointer", |b, x, _| _ = b.load(INT, x));
    assert_refused("of type [2 x void]", |b, _, _| _ = b.stack_slot(Type::Void.array(2)));
    assert_refused("of type i0", |b, _, _| _ = b.variable(Operand::int(0, 0)));
    assert_refused("has no member 2", |b, _, _| _ = b.member(pair(), 2));
    assert_refused("has no member 0", |b, _, _| _ = b.field(INT, Operand::global("f"), 0));
    assert_refused("has no member 2", |b, _, _| _ = b.lane(Operand::zero(INT.vector(2)), 2));
    assert_refused("holds scalars", |b, _, _| _ = b.splat(pair(), 2));
    assert_refused("two vectors", |b, x, _| _ = b.shuffle(&x, &x, &[0]));
    assert_refused("a constant is needed", |b, x, _| _ = b.variable(Operand::structure([x])));
    assert_refused("distinct constants", |b, x, _| b.switch(x, [1, 1], |_, _| {}));
    assert_refused("reports overflow", |b, x, _| _ = b.overflowing(Intrinsic::SMax, x, 1));
    assert_refused("that fit it", |b, x, _| _ = b.intrinsic(Intrinsic::Sqrt, &[x], INT));
    assert_refused("only an instruction", |b, x, _| b.add_flags(&x, Flags::NSW));
    assert_refused("that ordering", |b, _, _| b.fence(AtomicOrdering::Monotonic));
    assert_refused("needs two integers", |b, _, y| b.for_range(&y, &y, |_, _| {}));
}

#[test]
fn wrong_calls_are_refused_at_their_line() {
    let g = Prototype::new("g", [INT], Type::Void);
    assert_refused("has 1 parameters, but is given 0", |b, _, _| _ = b.call_to(&g, &[]));
    assert_refused("i32 is needed, not i8", |b, x, _| _ = b.call_to(&g, &[x]));
    assert_refused("ptr is needed, not i8", |b, x, _| _ = b.call_to(g.at(x), &[1.into()]));
    assert_refused("its caller's parameters", |b, _, _| b.tail_call(&g, &[1.into()]));
    assert_refused("would leave", |b, _, _| b.try_catch(|b| b.tail_call(&g, &[]), |_, _| {}));

    let mistake = g.with_parameter(0, AttributeFlags::NOALIAS).declaration().unwrap_err();
    assert_eq!(mistake.at.line(), line!() - 1);
    assert_mentions(mistake, &["needs a pointer"]);
    assert_mentions(Global::variable("a", 1).with_align(3).definition(), &["power of two"]);
}

#[test]
fn control_flow_is_checked_when_the_function_is_finished() {
    let kind_of = |body: fn(&mut Builder, &Operand) -> u32| {
        let (mut builder, [condition]) = Builder::new("f", [Type::BOOL], Type::BOOL);
        let line = body(&mut builder, &condition);
        let mistake = builder.try_finish().unwrap_err();
        assert_eq!(mistake.at.line(), line, "{mistake}");
        mistake.kind
    };
    let from_a_branch = kind_of(|builder, condition| {
        let mut inner = None;
        builder.if_then(condition, |builder| inner = Some(builder.freeze(condition)));
        builder.return_value(inner.unwrap());
        line!() - 1
    });
    let from_dead_code = kind_of(|builder, condition| {
        let end = builder.label();
        builder.jump(end);
        let dead = builder.freeze(condition);
        builder.place(end);
        builder.return_value(dead);
        line!() - 1
    });
    let from_a_call_that_unwound = kind_of(|builder, _| {
        let result = std::cell::OnceCell::new();
        let body = |builder: &mut Builder| _ = result.set(builder.call("g", &[], Type::BOOL));
        builder.try_catch(body, |builder, _| builder.return_value(result.get().unwrap()));
        line!() - 1
    });
    let into_a_variable = kind_of(|builder, condition| {
        let mut inner = None;
        builder.if_then(condition, |builder| inner = Some(builder.freeze(condition)));
        builder.variable(inner.unwrap());
        line!() - 1
    });
    let of_a_skipped_variable = kind_of(|builder, condition| {
        let mut inner = None;
        builder.if_then(condition, |builder| inner = Some(builder.variable(1)));
        builder.get(&inner.unwrap());
        line!() - 1
    });
    for kind in [
        from_a_branch,
        from_dead_code,
        from_a_call_that_unwound,
        into_a_variable,
        of_a_skipped_variable,
    ] {
        assert_eq!(kind, MistakeKind::NotAvailable);
    }
    let negative_bound = kind_of(|builder, _| {
        builder.for_range(0_u8, 200_u8, |_, _| {});
        line!() - 1
    });
    assert!(matches!(negative_bound, MistakeKind::DoesNotFit { .. }));
    let nowhere = kind_of(|builder, _| {
        let label = builder.label();
        builder.jump(label);
        line!() - 1
    });
    let twice = kind_of(|builder, _| {
        let label = builder.label();
        builder.place(label);
        builder.place(label);
        line!() - 1
    });
    assert_eq!((nowhere, twice), (MistakeKind::LabelNotPlaced, MistakeKind::LabelPlacedTwice));
}

#[test]
fn a_call_is_checked_against_its_callee_when_it_is_defined() {
    let caller = build(|builder, byte, _| _ = builder.call("g", &[byte], Type::Void));
    let place = format!("{}:{}:", file!(), line!() - 1);

    let other = "define void @g(i64) { ret void }\n";
    let mut jit = Jit::new(other);
    assert_mentions(jit.define(&caller), &[&place, "void (i64)"]);
    assert_eq!(jit.session().text(), other);
    assert_mentions(Jit::new(&(caller.clone() + other)).signature("f"), &[&place]);

    let mut jit = Jit::new("declare void @g(i8)");
    jit.register("g", |_: i64| {}).unwrap();
    assert_mentions(jit.define(&caller), &[&place, "void (i64)"]);
    jit.register("g", |_: i8| {}).unwrap();
    jit.define(&caller).unwrap();

    // The callee may change first, and its callers after it.
    jit.signature("f").unwrap();
    jit.define(other).unwrap();
}

/// Builds `i64 @f(i64)`, and calls it with and without passes.
#[track_caller]
fn results<const N: usize>(
    others: &[Built],
    body: impl FnOnce(&mut Builder, Operand) -> Operand,
    arguments: [i128; N],
) -> [i128; N] {
    let (mut builder, [x]) = Builder::new("f", [LONG], LONG);
    let result = body(&mut builder, x);
    builder.return_value(result);
    let items = [others, &[builder.try_finish().unwrap()]].concat();
    let [plain, optimized] = ["none", "default"].map(|passes| {
        let mut jit = built_like_its_text("", &items);
        jit.set_pipeline(passes.parse().unwrap()).unwrap();
        arguments.map(|argument| call(&mut jit, "f", &[argument]))
    });
    assert_eq!(plain, optimized);
    plain
}

/// Adds `items` to a module. They must be optimised just as their text is.
#[track_caller]
fn built_like_its_text(module: &str, items: &[Built]) -> Jit {
    let mut jit = crate::with_libc(module);
    jit.define_built(items.to_vec()).unwrap();
    let written = chrec::Session::new(&jit.session().text());
    for passes in ["none", "default"].map(|list| list.parse().unwrap()) {
        assert_eq!(jit.session().optimize(&passes).unwrap(), written.optimize(&passes).unwrap());
    }
    jit
}

#[test]
fn fields_and_arrays_lie_where_c_puts_them() {
    #[repr(C)]
    struct Record(u8, i64, [i64; 2]);
    let records = [Record(1, 2, [3, 4]), Record(5, 6, [7, 8])];
    let ty = Type::structure([Type::Int(8), LONG, LONG.array(2)]);
    let last = |builder: &mut Builder, index| {
        let record = builder.element(ty.clone(), Operand::pointer(records.as_ptr()), index);
        let array = builder.field(ty, record, 2);
        let address = builder.element(LONG, array, 1_u8);
        builder.load(LONG, address)
    };
    assert_eq!(results(&[], last, [0, 1]), [4, 8]);

    let square_before = |builder: &mut Builder, count: Operand| {
        let (fixed, sized) = (builder.stack_slot(LONG.array(9)), builder.stack_array(LONG, &count));
        builder.for_range(0, &count, |builder, i| {
            let (square, address) =
                (builder.binary(BinaryOp::Mul, &i, &i), builder.element(LONG, &sized, i));
            builder.store(square, address);
        });
        let bytes = builder.binary(BinaryOp::Mul, &count, 8);
        builder.intrinsic(
            Intrinsic::MemoryCopy,
            &[fixed.clone(), sized, bytes, false.into()],
            Type::Void,
        );
        let index = builder.binary(BinaryOp::Sub, count, 1);
        let address = builder.element(LONG, fixed, index);
        builder.load(LONG, address)
    };
    assert_eq!(results(&[], square_before, [1, 9]), [0, 64]);
}

#[test]
fn vectors_and_wide_integers_compute() {
    let lanes = |builder: &mut Builder, x| {
        let all = builder.splat(x, 4);
        let scaled = builder.binary(BinaryOp::Mul, all, Operand::vector(LONG, [1, 10, 100, 1000]));
        let raised = builder.binary(BinaryOp::Add, scaled, 1);
        let changed = builder.with_lane(&raised, 0, 50_000);
        let chosen = builder.shuffle(&raised, changed, &[3, 4]);
        let sum = builder.intrinsic(Intrinsic::ReduceAdd, &[chosen], LONG);
        let second = builder.lane(raised, 1);
        builder.binary(BinaryOp::Add, sum, second)
    };
    assert_eq!(results(&[], lanes, [2]), [2001 + 50_000 + 21]);

    assert_eq!(Operand::int(130, -1 << 100).to_string(), format!("i130 {}", -1_i128 << 100));
    assert_eq!(Operand::int(256, i128::MAX).to_string(), format!("i256 {}", i128::MAX));
}

#[test]
fn globals_hold_tables_of_functions_and_counters() {
    let step = |name, amount: i64| {
        let (mut builder, [x]) = Builder::new(name, [LONG], LONG);
        let sum = builder.binary(BinaryOp::Add, x, amount);
        builder.return_value(sum);
        builder.try_finish().unwrap()
    };
    let table = Operand::array(Type::POINTER, ["up", "down"].map(Operand::global));
    let table = Global::constant("table", table).with_linkage(Linkage::Internal);
    let counter = Global::variable("counter", 100_i64).thread_local().with_align(64);
    let others = [
        step("up", 1),
        step("down", -1),
        table.definition().unwrap(),
        counter.definition().unwrap(),
    ];
    let dispatch = |builder: &mut Builder, index| {
        let order = AtomicOrdering::Sequential;
        let old = builder.atomic(AtomicOp::Add, counter.address(), 100_i64, order);
        let (_, has_reset) = builder.compare_exchange(counter.address(), 300_i64, 0, order);
        let access = Access { ordering: Some(AtomicOrdering::Acquire), ..Access::default() };
        let now = builder.load_with(LONG, counter.address(), access);
        let argument = builder.select(has_reset, now, old);
        let entry = builder.element(Type::POINTER, table.address(), index);
        let function = builder.load(Type::POINTER, entry);
        builder.call_to(Prototype::new("step", [LONG], LONG).at(function), &[argument])
    };
    assert_eq!(results(&others, dispatch, [0, 1, 0]), [101, -1, 1]);
}

#[test]
fn a_variadic_function_of_the_library_is_declared_and_called() {
    let print = Prototype::new("snprintf", [Type::POINTER, LONG, Type::POINTER], INT).variadic();
    let format = Global::constant("a \"format\"", Operand::bytes("\"%ld\" %.1f\0"));
    let others = [print.declaration().unwrap(), format.definition().unwrap()];
    let length = |builder: &mut Builder, x| {
        let arguments = [Operand::zero(Type::POINTER), 0.into(), format.address(), x, 2.5.into()];
        let length = builder.call_to(&print, &arguments);
        builder.cast(CastOp::SExt, length, LONG)
    };
    assert_eq!(results(&others, length, [7, 1234]), [7, 10]);
}

#[test]
fn attributes_flags_and_positions_are_written() {
    let prototype = Prototype::new("f", [Type::POINTER], LONG)
        .with_parameter(0, AttributeFlags::NOALIAS)
        .with_result(AttributeFlags::NOUNDEF)
        .with_memory(Effects::READS_ARGUMENTS)
        .with_convention(Convention::Fast)
        .with_linkage(Linkage::Internal);
    let (mut builder, parameters) = Builder::define(&prototype);
    let address = builder.element(LONG, &parameters[0], 1);
    builder.add_flags(&address, Flags::INBOUNDS);
    builder.set_position("a \"b\".script", 3, 7);
    let value = builder.load(LONG, address);
    builder.set_position("other.script", 9, 1 << 20);
    builder.return_value(value);
    let text = builder.finish();
    Jit::new("").define(&text).unwrap();
    expect_test::expect![[r#"
        define internal fastcc noundef i64 @f(ptr noalias %0) memory(argmem: read) !dbg !255504626 {
          %2 = getelementptr inbounds i64, ptr %0, i64 1, !dbg !DILocation(line: 0, scope: !255504626)
          %3 = load i64, ptr %2, !dbg !DILocation(line: 3, column: 7, scope: !DILexicalBlockFile(scope: !255504626, file: !DIFile(filename: "a \22b\22.script", directory: ""), discriminator: 0))
          ret i64 %3, !dbg !DILocation(line: 9, column: 0, scope: !DILexicalBlockFile(scope: !255504626, file: !DIFile(filename: "other.script", directory: ""), discriminator: 0))
        }
        !255504626 = distinct !DISubprogram(name: "f", file: !DIFile(filename: "a \22b\22.script", directory: ""), line: 3, spFlags: DISPFlagDefinition)
    "#]].assert_eq(&text);
}

/// One labelled piece of a program: `variables[to] = variables[from] * 3 + its position`, and then
/// a jump to `targets[variables[to] % 2]`.
struct Piece {
    to: usize,
    from: usize,
    targets: [usize; 2],
}

#[test]
fn variables_keep_their_values_through_any_jumps() {
    const STEPS: i64 = 40;
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(1..9);
        let mut piece = || Piece {
            to: random.usize(..3),
            from: random.usize(..3),
            targets: [random.usize(..count), random.usize(..count)],
        };
        let pieces: Vec<Piece> = (0..count).map(|_| piece()).collect();

        let (mut variables, mut at) = ([7_i64, 1, 2], 0);
        for _ in 0..STEPS {
            let Piece { to, from, targets } = pieces[at];
            variables[to] = variables[from].wrapping_mul(3).wrapping_add(at as i64);
            at = targets[(variables[to] & 1) as usize];
        }

        let program = |builder: &mut Builder, x| {
            let variables = [x, 1_i64.into(), 2_i64.into()].map(|start| builder.variable(start));
            let (steps, end) = (builder.variable(STEPS), builder.label());
            let labels: Vec<_> = pieces.iter().map(|_| builder.label()).collect();
            for (position, Piece { to, from, targets }) in pieces.iter().enumerate() {
                builder.place(labels[position]);
                let left = builder.get(&steps);
                builder.switch(&left, [0], |builder, case| {
                    if case.is_some() {
                        builder.jump(end);
                    }
                });
                let left = builder.binary(BinaryOp::Sub, left, 1);
                builder.set(&steps, left);
                let old = builder.get(&variables[*from]);
                let product = builder.binary(BinaryOp::Mul, old, 3);
                let new = builder.binary(BinaryOp::Add, product, position);
                builder.set(&variables[*to], &new);
                let is_odd = builder.cast(CastOp::Trunc, new, Type::BOOL);
                builder.branch(is_odd, labels[targets[1]], labels[targets[0]]);
            }
            builder.place(end);
            variables.iter().fold(0_i64.into(), |all: Operand, variable| {
                let value = builder.get(variable);
                builder.binary(BinaryOp::Xor, all, value)
            })
        };
        let expected = variables[0] ^ variables[1] ^ variables[2];
        assert_eq!(results(&[], program, [7]), [expected.into()], "seed {seed}");
    }
}

#[test]
fn a_handler_sees_the_variables_as_they_were_at_the_call() {
    let (mut builder, []) = Builder::new("f", [], INT);
    let progress = builder.variable(0);
    let count_up = |builder: &mut Builder| {
        builder.for_range(0, 10, |builder, i| {
            let next = builder.call("next", &[i], INT);
            builder.set(&progress, next);
        });
    };
    builder.try_catch(count_up, |builder, exception| builder.discard(exception));
    let result = builder.get(&progress);
    builder.return_value(result);
    let mut jit = Jit::new(&(builder.finish() + "declare i32 @next(i32)"));
    jit.register("next", |i: i32| if i < 4 { Ok(i + 1) } else { Err("enough") }).unwrap();
    assert_eq!(call(&mut jit, "f", &[]), 4);
    jit.set_pipeline(chrec::Pipeline::light()).unwrap();
    assert_eq!(call(&mut jit, "f", &[]), 4);
}

#[test]
fn names_stay_text() {
    let mut jit = Jit::new("");
    let names = ["a\\41", "aA", "two words", "quo\"te", "new\nline"];
    for (number, name) in (0_i32..).zip(names) {
        let (mut builder, []) = Builder::new(name, [], Type::Int(32));
        builder.return_value(number);
        jit.define(&builder.finish()).unwrap();
    }
    assert_eq!(names.map(|name| crate::call(&mut jit, name, &[])), [0, 1, 2, 3, 4]);
}

/// `name` gives what `callee` gives, plus `amount`.
fn adding(name: &str, callee: &str, amount: i32) -> Built {
    let (mut builder, []) = Builder::new(name, [], INT);
    let result = builder.call(callee, &[], INT);
    let sum = builder.binary(BinaryOp::Add, result, amount);
    builder.return_value(sum);
    builder.try_finish().unwrap()
}

#[test]
fn built_and_written_items_take_each_other_s_places() {
    let mut jit = Jit::new("define internal i32 @base() { ret i32 1 } ; no line end");
    jit.define_built([adding("f", "g", 100), adding("g", "base", 10)]).unwrap();
    assert_eq!(call(&mut jit, "f", &[]), 111);
    jit.define_built([adding("g", "base", 20)]).unwrap();
    assert_eq!(call(&mut jit, "f", &[]), 121);
    jit.define("define internal i32 @base() { ret i32 2 }").unwrap();
    assert_eq!(call(&mut jit, "f", &[]), 122);

    let text = jit.session().text();
    jit.set_text(&text).unwrap();
    assert_eq!(jit.session().changed().count(), 0);
    jit.set_text(&text.replace(", 100", ", 300")).unwrap();
    assert!(jit.session().changed().eq(["@f"]));
    assert_eq!(call(&mut jit, "f", &[]), 322);
    jit.define_built([adding("f", "base", 400)]).unwrap();
    assert_eq!(call(&mut jit, "f", &[]), 402);
}

#[test]
fn built_items_that_do_not_fit_the_module_change_nothing() {
    let mut jit = Jit::new("define i32 @base() { ret i32 1 }\ndeclare i64 @wide()\n");
    jit.define_built([adding("f", "base", 10)]).unwrap();
    let text = jit.session().text();

    let errors = jit.define_built([adding("g", "base", 1), adding("f", "bas", 20)]).unwrap_err();
    assert_eq!(errors.kind(), chrec::ErrorKind::MissingSymbol);
    assert_mentions(errors, &["`@bas` is not defined", "input:7:17"]);
    assert_mentions(jit.define_built([adding("f", "wide", 20)]), &[file!(), "call i32 @wide()"]);
    let twice = [adding("f", "base", 20), adding("f", "base", 30)];
    assert_mentions(jit.define_built(twice), &["`@f` is defined twice"]);
    assert_eq!((jit.session().text(), call(&mut jit, "f", &[])), (text, 11));
}

#[test]
fn a_built_variable_names_only_what_is_declared() {
    for name in ["llvm.trap", "chrec.discard"] {
        let hook = Global::variable("hook", Operand::global(name)).definition().unwrap();
        let message = format!("`@{name}` is not defined");
        assert_mentions(Jit::new("").define(&hook.to_string()), &[&message]);
        assert_mentions(Jit::new("").define_built([hook]), &[&message]);
    }
}

#[test]
fn built_callees_lie_in_the_module_s_space_for_code() {
    let module = "target datalayout = \"P1\"\ndeclare i32 @base()\n";
    built_like_its_text(module, &[adding("f", "base", 1)]);

    let (mut builder, [pointer]) = Builder::new("f", [Type::POINTER], Type::Void);
    builder.call_to(Prototype::new("g", [], Type::Void).at(pointer), &[]);
    let (indirect, message) = (builder.try_finish().unwrap(), "is used as ptr addrspace(1)");
    assert_mentions(Jit::new(module).define(&indirect.to_string()), &[message]);
    assert_mentions(Jit::new(module).define_built([indirect]), &[message]);
}

#[test]
fn nothing_is_built_whose_text_could_not_be_read() {
    let weak = Global::variable("n", 1).with_linkage(Linkage::ExternWeak);
    assert_mentions(weak.definition(), &["no initialiser"]);

    let declare = |keyword: &str| {
        Prototype::new("g", [], INT)
            .with_convention(Convention::from_keyword(keyword))
            .declaration()
    };
    for keyword in ["bogus", "10", "internal", "cc", "cc x", "1cc"] {
        assert_mentions(declare(keyword), &["a convention is"]);
    }
    for keyword in ["cc 10", "cc10", "swiftcc", "amdgpu_kernel"] {
        Jit::new("").define(&declare(keyword).unwrap().to_string()).unwrap();
    }

    let name = "llvm.experimental.noalias.scope.decl";
    assert_refused("is metadata", |b, _, _| _ = b.call(name, &[], Type::Void));

    let nested = |depth| {
        let value = (0..depth).fold(Operand::vector(INT, [1, 2]), |v, _| Operand::structure([v]));
        Global::constant("deep", value).definition()
    };
    Jit::new("").define(&nested(250).unwrap().to_string()).unwrap();
    assert_mentions(nested(251), &["at most 250 deep"]);
}

#[test]
fn built_types_take_the_module_s_layout() {
    let (mut builder, []) = Builder::new("f", [], LONG);
    let pair = Type::structure([Type::Int(8), LONG]);
    let second = builder.element(pair.array(2), Operand::zero(Type::POINTER), 1);
    let size = builder.cast(CastOp::PointerToInt, second, LONG);
    builder.return_value(size);
    let items = [builder.try_finish().unwrap()];
    let sizes = ["", "target datalayout = \"e-i64:16\"\n"]
        .map(|module| call(&mut built_like_its_text(module, &items), "f", &[]));
    assert_eq!(sizes, [32, 20]);
}

#[test]
fn a_built_call_of_an_intrinsic_s_name_is_that_operation() {
    let ones = |builder: &mut Builder, x| {
        let known = builder.call("llvm.ctpop.i64", &[7_i64.into()], LONG);
        let own = builder.call("llvm.ctpop.i64", &[x], LONG);
        builder.binary(BinaryOp::Add, known, own)
    };
    assert_eq!(results(&[], ones, [0, 255]), [3, 11]);
}

#[test]
fn a_trap_in_built_code_has_its_positions() {
    let inner = Prototype::new("inner", [INT], INT).with_linkage(Linkage::Internal);
    let (mut builder, parameters) = Builder::define(&inner);
    builder.set_position("inner.script", 3, 4);
    let share = builder.binary(BinaryOp::UDiv, 12, &parameters[0]);
    builder.return_value(share);
    let (mut outer, [x]) = Builder::new("outer", [INT], INT);
    outer.set_position("outer.script", 8, 1);
    let result = outer.call_to(&inner, &[x]);
    outer.return_value(result);

    let items = [builder, outer].map(|builder| builder.try_finish().unwrap());
    let mut jit = built_like_its_text("", &items);
    let mut written = Jit::new(&jit.session().text());
    let traps = [&mut jit, &mut written].map(|jit| {
        jit.function::<(i32,), i32>("outer").unwrap().call((0,)).unwrap_err().backtrace.to_string()
    });
    assert_mentions(&traps[0], &["inner.script:3:4", "outer.script:8:1"]);
    assert_eq!(traps[0], traps[1]);
}

#[test]
fn built_items_outlive_the_renewal_of_the_database() {
    let mut jit = Jit::new("define i32 @base() { ret i32 1 }");
    jit.define_built([adding("kept", "base", 10)]).unwrap();
    let mut amount = 0;
    while jit.session().renewals() == 0 {
        amount += 1;
        jit.define_built([adding("f", "kept", amount)]).unwrap();
    }
    assert_eq!(call(&mut jit, "f", &[]), i128::from(11 + amount));
}
