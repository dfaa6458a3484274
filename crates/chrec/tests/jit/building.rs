//! The builder's mistakes that its text alone would not show.

use chrec::jit::{BinaryOp, Builder, FloatKind, FloatOp, Jit, Operand, Predicate, Type};

use crate::assert_mentions;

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
