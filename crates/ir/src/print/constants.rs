//! Writes constants.

use std::fmt::Write;

use num_bigint::{BigInt, BigUint};

use crate::types::write_number;
use crate::{FloatKind, Op, Payload, Shape, Symbols, Type, VALUE_HOLE, Value, ValueId, Values};

/// Appends a constant as an operand is written, without its type.
#[inline]
pub fn write_constant(values: &Values, symbols: &Symbols, constant: ValueId, out: &mut String) {
    let data = values.get(constant);
    match (data.int(), data.ty) {
        (Some(number), Type::Int(1)) => out.push_str(if number == 0 { "false" } else { "true" }),
        (Some(number), _) => write_number(out, number),
        (None, _) => Writer { values, symbols, out }.uncommon(data),
    }
}

pub(super) fn write_bytes(bytes: &[u8], out: &mut String) {
    out.push('c');
    write_string(bytes, out);
}

/// Appends the bytes in quotes, with escapes.
pub(super) fn write_string(bytes: &[u8], out: &mut String) {
    out.push('"');
    for &byte in bytes {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
            out.push(char::from(byte));
        } else {
            _ = write!(out, "\\{byte:02X}");
        }
    }
    out.push('"');
}

struct Writer<'a> {
    values: &'a Values,
    symbols: &'a Symbols,
    out: &'a mut String,
}

impl Writer<'_> {
    fn uncommon(&mut self, data: Value<'_>) {
        if let Some(symbol) = data.symbol() {
            return self.out.push_str(symbol.name(self.symbols));
        }
        match (data.op, data.ty) {
            (Op::Undef, _) => self.out.push_str("undef"),
            (Op::Poison, _) => self.out.push_str("poison"),
            (Op::Null, Type::Pointer(_)) => self.out.push_str("null"),
            (Op::Null, Type::Token) => self.out.push_str("none"),
            (Op::Null, _) => self.out.push_str("zeroinitializer"),
            (Op::WideInt, &Type::Int(width)) => self.wide_int(width, data.words()),
            (Op::Float, &Type::Float(kind)) => self.float(kind, data.float_bits().unwrap_or(0)),
            (Op::WideFloat, &Type::Float(kind)) => self.wide_float(kind, data.words()),
            (Op::Bytes, _) => write_bytes(data.bytes().map_or(&[], |bytes| bytes), self.out),
            (Op::Aggregate | Op::Splat, _) => self.aggregate(data),
            (Op::BlockAddress, _) => {
                self.out.push_str("blockaddress(");
                self.value(data.operands[0]);
                self.out.extend([", %", data.text(), ")"]);
            }
            (Op::Opaque, _) => {
                let mut operands = data.operands.iter();
                for piece in data.text().split(VALUE_HOLE) {
                    self.out.push_str(piece);
                    if let Some(&operand) = operands.next() {
                        self.value(operand);
                    }
                }
            }
            _ => match data.assembly() {
                Some(own) => {
                    self.out.extend(["asm ", &own.keywords, &own.code, ", ", &own.constraints])
                }
                None => self.expression(data),
            },
        }
    }

    fn value(&mut self, constant: ValueId) {
        write_constant(self.values, self.symbols, constant, self.out);
    }

    fn typed_list(&mut self, constants: &[ValueId]) {
        for (position, &constant) in constants.iter().enumerate() {
            self.out.push_str(if position == 0 { "" } else { ", " });
            self.values.ty(constant).write(self.out);
            self.out.push(' ');
            self.value(constant);
        }
    }

    fn wide_int(&mut self, width: u32, words: &[u64]) {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut number = BigInt::from(BigUint::from_bytes_le(&bytes));
        if number.bit(u64::from(width) - 1) {
            number -= BigInt::from(1) << width;
        }
        _ = write!(self.out, "{number}");
    }

    fn float(&mut self, kind: FloatKind, bits: u64) {
        let double = match kind {
            FloatKind::Half => return self.out.push_str(&format!("0xH{bits:04X}")),
            FloatKind::BFloat => return self.out.push_str(&format!("0xR{bits:04X}")),
            // A `float` is written as the `double` of equal value; a NaN keeps its payload.
            FloatKind::Single if f32::from_bits(bits as u32).is_nan() => {
                f64::from_bits((bits >> 31) << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
            }
            FloatKind::Single => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        // As in LLVM, seven digits are used if they give the number back.
        let short = format!("{double:.6e}");
        match short.split_once('e').filter(|_| short.parse() == Ok(double)) {
            Some((digits, exponent)) => {
                _ = write!(self.out, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0));
            }
            None => _ = write!(self.out, "0x{:016X}", double.to_bits()),
        }
    }

    fn wide_float(&mut self, kind: FloatKind, words: &[u64]) {
        let [low, high] = [words[0], words[1]];
        _ = match kind {
            FloatKind::X86Extended => write!(self.out, "0xK{high:04X}{low:016X}"),
            FloatKind::Quad => write!(self.out, "0xL{low:016X}{high:016X}"),
            _ => write!(self.out, "0xM{low:016X}{high:016X}"),
        };
    }

    fn aggregate(&mut self, data: Value<'_>) {
        let (open, close) = match (data.ty.shape(), data.operands.is_empty()) {
            _ if data.op == Op::Splat => ("splat (", ")"),
            (Some(Shape::Array { .. }), _) => ("[", "]"),
            (Some(Shape::Struct { packed: true, .. }), true) => ("<{", "}>"),
            (Some(Shape::Struct { packed: true, .. }), false) => ("<{ ", " }>"),
            (Some(_), true) => ("{", "}"),
            (Some(_), false) => ("{ ", " }"),
            (None, _) => ("<", ">"),
        };
        self.out.push_str(open);
        self.typed_list(data.operands);
        self.out.push_str(close);
    }

    fn expression(&mut self, data: Value<'_>) {
        self.out.extend([super::instructions::opcode(data.op), " "]);
        data.flags.write(self.out);
        if let Payload::ElementInRange(_, range) = data.payload() {
            self.out.extend([range, " "]);
        }
        self.out.push('(');
        if data.op == Op::Gep {
            data.element().ty().write(self.out);
            self.out.push_str(", ");
        }
        self.typed_list(data.operands);
        if matches!(data.op, Op::Cast(_)) {
            self.out.push_str(" to ");
            data.ty.write(self.out);
        }
        self.out.push(')');
    }
}
