//! Modules and edits to measure on.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;

use chrec_syntax::{ItemKind, SyntaxKind, split_items};

use crate::setup::root;

/// A module with one function of thirty lines.
pub fn small_path() -> PathBuf {
    root().join("test-data/corpus/small.ll")
}

/// What comes before that function, and the function.
fn small() -> (&'static str, &'static str) {
    static TEXT: LazyLock<String> =
        LazyLock::new(|| std::fs::read_to_string(small_path()).expect("it is in the checkout"));
    TEXT.split_at(TEXT.find("define").expect("it defines a function"))
}

/// The small function under the name `@f{name}`. Each `version` has its own names and constants,
/// inside the loop, so that no result of one serves another.
pub fn function(name: usize, version: usize) -> String {
    small()
        .1
        .replace("@dot", &format!("@f{name}"))
        .replace("%start, %column", &format!("%start, {}", version + 1))
        .replace("%product", &format!("%product.{version}"))
}

/// A module of `@f0`, `@f1` and so on, with the versions below `functions`.
pub fn module(functions: usize) -> String {
    let mut text = small().0.to_owned();
    text.extend((0..functions).map(|name| function(name, name)));
    text
}

/// A module that is one constant array of a million random numbers.
pub fn table(ty: &str, number: impl Fn(u32) -> String) -> String {
    const LENGTH: usize = 1_000_000;
    let mut random = fastrand::Rng::with_seed(1);
    let elements = Vec::from_iter((0..LENGTH).map(|_| format!("{ty} {}", number(random.u32(..)))));
    format!("@table = constant [{LENGTH} x {ty}] [{}]\n", elements.join(", "))
}

/// Edits a real module, each time in a function chosen at random.
pub struct Editor {
    pub text: String,
    random: fastrand::Rng,
}

impl Editor {
    pub fn new(text: String) -> Editor {
        Editor { text, random: fastrand::Rng::with_seed(1) }
    }

    /// Raises one constant in the arithmetic of a function, and gives that function's text.
    pub fn edit(&mut self) -> &str {
        let starts: Vec<usize> =
            self.text.match_indices("\ndefine ").map(|found| found.0 + 1).collect();
        loop {
            let start = starts[self.random.usize(..starts.len())];
            let length = |text: &str| text[start..].find("\n}\n").expect("the function ends") + 3;
            let constants = constants(&self.text[start..start + length(&self.text)]);
            if let Some((range, value)) = self.random.choice(constants) {
                let raised = (value + self.random.u32(1..100)).to_string();
                self.text.replace_range(start + range.start..start + range.end, &raised);
                return &self.text[start..start + length(&self.text)];
            }
        }
    }
}

/// The constant second operands of 32- and 64-bit arithmetic and comparisons.
fn constants(function: &str) -> Vec<(Range<usize>, u32)> {
    const OPCODES: [&str; 7] = ["add", "sub", "mul", "and", "or", "xor", "icmp"];
    let (mut found, mut end) = (Vec::new(), 0);
    for line in function.split('\n') {
        end += line.len();
        if OPCODES.contains(&crate::listing::opcode(line.trim_start()))
            && (line.contains(" i32 ") || line.contains(" i64 "))
            && let Some((_, operand)) = line.rsplit_once(", ")
            && let Ok(value @ ..1_000_000_000) = operand.parse()
        {
            found.push((end - operand.len()..end, value));
        }
        end += 1;
    }
    found
}

/// The module with each function and variable `count` times. A copy uses only the items of its own
/// number, so that each is as much work as the first. The module must have no comdats or debug info.
pub fn with_copies(text: &str, count: usize) -> String {
    let starts = Vec::from_iter(split_items(text, 0));
    let ends = starts.iter().skip(1).map(|next| next.offset).chain([text.len()]);
    let mut items = Vec::from_iter(starts.iter().zip(ends).map(|(start, end)| {
        (start.kind, start.name.as_deref().unwrap_or(""), &text[start.offset..end])
    }));
    items.retain(|&(kind, name, text)| {
        matches!(kind, ItemKind::Definition | ItemKind::Variable)
            && !name.starts_with("@llvm.")
            && !text.contains(" = external ")
    });
    let defined = HashSet::from_iter(items.iter().map(|item| item.1));
    let mut out = text.to_owned();
    for copy in 1..count {
        items.iter().for_each(|item| write_copy(item.2, copy, &defined, &mut out));
    }
    out
}

/// Equal code would be one key and be optimised only once, so each copy claims an alignment of its own.
fn write_copy(item: &str, copy: usize, defined: &HashSet<&str>, out: &mut String) {
    let (tree, mut written) = (chrec_syntax::parse(item), 0);
    for pair in tree.root().tokens().windows(2) {
        let (before, token) = (pair[0], pair[1]);
        let (replaced, replacement) = match (before.text(item), token.kind) {
            (name, _) if defined.contains(name) => (before, format!("@copy{copy}.{}", &name[1..])),
            ("align", SyntaxKind::Integer) => (token, (16u64 << copy).to_string()),
            _ => continue,
        };
        out.extend([&item[written..replaced.start as usize], &replacement]);
        written = replaced.end as usize;
    }
    *out += &item[written..];
}
