//! One small random change to a module. The coverage-guided fuzzer has this file too.
//!
//! Most changes keep to one kind of token, so that many mutants get past the parser and a good part
//! past the verifier.

use std::ops::Range;

use chrec_syntax::{SyntaxKind, parse};
use fastrand::Rng;

#[rustfmt::skip]
const INTEGERS: [&str; 12] = [
    "0", "1", "-1", "2", "64", "127", "-128", "2147483647", "4294967296", "9223372036854775807", "-9223372036854775808",
    "340282366920938463463374607431768211456",
];

#[rustfmt::skip]
const TYPES: [&str; 16] = [
    "i1", "i3", "i8", "i32", "i64", "i65", "i128", "i256", "ptr", "ptr addrspace(1)", "float", "void", "{}", "[0 x i8]",
    "<2 x i32>", "<vscale x 2 x i64>",
];

pub fn mutate(text: &mut String, random: &mut Rng) {
    let tokens = parse(text).root().tokens().to_vec();
    let Some(&token) = random.choice(&tokens) else { return };
    let (range, old) = (token.start as usize..token.end as usize, token.text(text).to_owned());
    let alike: Vec<_> = tokens.iter().filter(|other| other.kind == token.kind).collect();
    let other = alike[random.usize(..alike.len())];
    let other_token = other.text(text).to_owned();
    let other_line = text[line_at(text, other.start as usize)].to_owned();
    let mut pick = |choices: &[&str]| choices[random.usize(..choices.len())].to_owned();
    let new = match token.kind {
        SyntaxKind::Integer => pick(&INTEGERS),
        SyntaxKind::IntType => pick(&TYPES),
        SyntaxKind::Local => pick(&["poison", "undef", "0", "null", "zeroinitializer"]),
        _ => String::new(),
    };
    let line = line_at(text, range.start);
    match random.usize(..10) {
        0..=3 => text.replace_range(range, &other_token),
        4..=6 => text.replace_range(range, &new),
        // A type stays consistent if it is changed everywhere.
        7 if token.kind == SyntaxKind::IntType => {
            *text = text.replace(&format!(" {old} "), &format!(" {new} "))
        }
        7 | 8 => text.replace_range(line, ""),
        _ => text.insert_str(line.start, &other_line),
    }
}

fn line_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length + 1)
}
