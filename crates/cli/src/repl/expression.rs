//! The syntax of a call: `@f(10, "text", @global, [i32 1, 2], @g(3))`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrec::jit::{FloatKind, Type, Value};
use chrec_syntax::{MAX_NESTING, SyntaxKind, Token, parse, unescape};

pub enum Expression<'t> {
    Constant(Value),
    /// The address of a function or a variable.
    Global(&'t str),
    /// With the type of its elements, if that is written.
    Array(Option<Type>, Vec<Expression<'t>>),
    Call(&'t str, Vec<Expression<'t>>),
}

struct Reader<'t> {
    line: &'t str,
    rest: &'t [Token],
}

const USAGE: &str =
    "a call looks like `@f(10, -1.5, \"text\", @global, [1, 2], @g(3))`, on one line";

/// Reads a line, and does `work` on what it says.
pub fn with_expression<T>(
    line: &str,
    work: impl FnOnce(&Expression<'_>) -> Result<T>,
) -> Result<T> {
    let tree = parse(line);
    let mut reader = Reader { line, rest: tree.root().tokens() };
    let expression = reader.expression(0)?;
    ensure!(reader.rest.is_empty(), USAGE);
    work(&expression)
}

impl<'t> Reader<'t> {
    fn expression(&mut self, depth: usize) -> Result<Expression<'t>> {
        use SyntaxKind::{CloseBracket, CloseParen, Comma, Global, OpenBracket, OpenParen};
        ensure!(depth < MAX_NESTING as usize, "calls may nest at most {MAX_NESTING} deep");
        let token = *self.rest.split_off_first().context(USAGE)?;
        let text = token.text(self.line);
        Ok(match token.kind {
            Global if self.eat(OpenParen) => {
                Expression::Call(text, self.list(CloseParen, depth)?.1)
            }
            Global => Expression::Global(text),
            OpenBracket => {
                let (types, elements) = self.list(CloseBracket, depth)?;
                ensure!(
                    types.windows(2).all(|pair| pair[0] == pair[1]),
                    "an array's elements have one type"
                );
                Expression::Array(types.into_iter().next(), elements)
            }
            SyntaxKind::String => {
                let text = String::from_utf8(unescape(text)).context("a text must be UTF-8")?;
                Expression::Constant(Value::Text(text))
            }
            Comma | CloseParen | CloseBracket => bail!(USAGE),
            _ => Expression::Constant(text.parse().map_err(|error| anyhow!("{error}"))?),
        })
    }

    /// The expressions up to `close`, and the types that are written before any of them.
    fn list(
        &mut self,
        close: SyntaxKind,
        depth: usize,
    ) -> Result<(Vec<Type>, Vec<Expression<'t>>)> {
        let (mut types, mut expressions) = (Vec::new(), Vec::new());
        while !self.eat(close) {
            ensure!(expressions.is_empty() || self.eat(SyntaxKind::Comma), USAGE);
            if let Some(ty) = self.rest.first().and_then(|token| scalar_type(token.text(self.line)))
            {
                self.rest = &self.rest[1..];
                types.push(ty);
            }
            expressions.push(self.expression(depth + 1)?);
        }
        Ok((types, expressions))
    }

    fn eat(&mut self, kind: SyntaxKind) -> bool {
        let is_next = self.rest.first().is_some_and(|token| token.kind == kind);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }
}

pub fn scalar_type(word: &str) -> Option<Type> {
    Some(match word {
        "ptr" => Type::POINTER,
        "float" => Type::Float(FloatKind::Single),
        "double" => Type::Float(FloatKind::Double),
        _ => Type::Int(word.strip_prefix('i')?.parse().ok().filter(|&width| width > 0)?),
    })
}
