//! Arrays as arguments.

use std::collections::HashSet;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use chrec::Session;
use chrec::jit::{Type, Value};
use chrec_syntax::{Node, SyntaxKind, parse};

use super::expression::scalar_type;

/// Enough for any vector.
const ALIGN: usize = 64;

/// Memory that lasts for the session, since the program may keep its address.
pub struct Array {
    element: Type,
    stride: usize,
    bytes: &'static [AtomicU8],
}

impl Array {
    pub fn new(element: Type, values: &[Value]) -> Result<Array> {
        let (mut contents, mut stride) = (Vec::new(), 1);
        for value in values {
            let mut bytes =
                value.to_bytes(&element).with_context(|| format!("{value} is no {element}"))?;
            stride = bytes.len().next_power_of_two();
            bytes.resize(stride, 0);
            contents.extend(bytes);
        }
        let room = Vec::from_iter((0..contents.len() + ALIGN).map(|_| AtomicU8::new(0))).leak();
        let start = room.as_ptr().addr().next_multiple_of(ALIGN) - room.as_ptr().addr();
        let bytes = &room[start..][..contents.len()];
        for (place, byte) in bytes.iter().zip(contents) {
            place.store(byte, Relaxed);
        }
        Ok(Array { element, stride, bytes })
    }

    pub fn address(&self) -> Value {
        Value::Pointer(self.bytes.as_ptr().expose_provenance())
    }

    /// What it holds now.
    pub fn bytes(&self) -> Vec<u8> {
        self.bytes.iter().map(|byte| byte.load(Relaxed)).collect()
    }

    pub fn value(&self) -> Value {
        let bytes = self.bytes();
        let elements =
            bytes.chunks(self.stride).filter_map(|bytes| Value::from_bytes(&self.element, bytes));
        Value::Array(elements.collect())
    }
}

/// The one type that a function loads and stores through a parameter, if there is one.
pub fn accessed_type(session: &Session, function: &str, position: usize) -> Option<Type> {
    let text = session.optimize_function(function, &"sroa,inline,sroa".parse().ok()?).ok()?;
    let tree = parse(&text);
    let of_kind = |kind| tree.root().descendants().filter(move |node| node.kind() == kind);
    let parameter =
        of_kind(SyntaxKind::Header).next()?.children_of(SyntaxKind::Parameter).nth(position)?;
    let mut pointers = HashSet::from([parameter.text_of(*parameter.tokens().last()?)]);
    let is_pointer = |pointers: &HashSet<&str>, value: Node<'_>| pointers.contains(value.text());

    let mut types = HashSet::new();
    // Where a pointer first comes from stands above its uses, unless the blocks are in an odd order.
    for instruction in of_kind(SyntaxKind::Instruction) {
        let values = || instruction.children_of(SyntaxKind::Value);
        let opcode = instruction.word(if instruction.word(1) == "=" { 2 } else { 0 });
        match opcode {
            "getelementptr" | "phi" | "select"
                if values().any(|value| is_pointer(&pointers, value)) =>
            {
                pointers.insert(instruction.word(0));
            }
            "load" | "store"
                if values().last().is_some_and(|address| is_pointer(&pointers, address)) =>
            {
                types.insert(instruction.child(SyntaxKind::Type)?.text());
            }
            _ => {}
        }
    }
    scalar_type(types.iter().next().filter(|_| types.len() == 1)?)
}
