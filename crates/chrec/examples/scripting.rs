//! A scripting language with inlined helpers, exceptions, tail calls and hot reload.
//!
//! ```text
//! (inline square (x) (* x x))
//! (def squares (n sum) (if (< n 1) sum (squares (- n 1) (+ sum (square n)))))
//! (def safely (n) (try (squares n 0) error (- 0 error)))
//! ```
//!
//! Every value is a 64-bit integer. `(throw VALUE)` unwinds to the nearest `(try BODY NAME HANDLER)`,
//! and arithmetic that overflows throws 1. A call whose result is returned takes no stack.

use std::collections::HashMap;
use std::error::Error;
use std::fmt;
use std::iter::Peekable;

use chrec::jit::{
    Builder, CastOp, Caught, Convention, FunctionFlags, Intrinsic, Jit, Linkage, Operand,
    Predicate, Prototype, TrapKind, Type,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const INTEGER: Type = Type::Int(64);
const OVERFLOW: i64 = 1;

/// A word or a list, with the line on which it starts.
struct Tree<'a> {
    line: u32,
    word: Option<&'a str>,
    items: Vec<Tree<'a>>,
}

fn parse(source: &str) -> Outcome<Vec<Tree<'_>>> {
    let mut tokens = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        for piece in text.split_inclusive(['(', ')']) {
            let (words, bracket) = piece.split_at(piece.trim_end_matches(['(', ')']).len());
            let all = words.split_whitespace().chain(bracket.split_whitespace());
            tokens.extend(all.map(|token| (line, token)));
        }
    }
    let mut tokens = tokens.into_iter().peekable();
    let trees = parse_items(&mut tokens)?;
    tokens.next().map_or(Ok(trees), |(line, _)| Err(format!("line {line}: a stray `)`").into()))
}

fn parse_items<'a>(
    tokens: &mut Peekable<impl Iterator<Item = (u32, &'a str)>>,
) -> Outcome<Vec<Tree<'a>>> {
    let mut trees = Vec::new();
    while let Some((line, token)) = tokens.next_if(|&(_, token)| token != ")") {
        if token == "(" {
            trees.push(Tree { line, word: None, items: parse_items(tokens)? });
            tokens.next().ok_or(format!("line {line}: a `(` is not closed"))?;
        } else {
            trees.push(Tree { line, word: Some(token), items: Vec::new() });
        }
    }
    Ok(trees)
}

impl<'a> Tree<'a> {
    fn name(&self) -> Outcome<&'a str> {
        self.word.ok_or_else(|| self.error("a name is needed"))
    }

    fn error(&self, message: &str) -> Box<dyn Error> {
        format!("line {}: {message}", self.line).into()
    }
}

/// What a script has thrown. It is the error of the host function `throw`.
#[derive(Debug, PartialEq)]
struct Thrown(i64);

impl fmt::Display for Thrown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the script threw {}", self.0)
    }
}

impl Error for Thrown {}

/// The running program, and what scripts may call.
struct Engine {
    jit: Jit,
    functions: HashMap<String, Callable>,
}

#[derive(Clone)]
struct Callable {
    prototype: Prototype,
    /// Whether it is a `def`, and so may make and take tail calls.
    is_def: bool,
}

/// The host function that gives the value in an exception, and whether a script has thrown that.
fn thrown_prototype() -> Prototype {
    Prototype::of::<(Caught,), (i64, bool)>("thrown").with_attributes(FunctionFlags::NO_UNWIND)
}

fn throw_prototype() -> Prototype {
    Prototype::of::<(i64,), ()>("throw").with_attributes(FunctionFlags::COLD)
}

impl Engine {
    fn new() -> Outcome<Engine> {
        let mut jit = Jit::new("");
        jit.define_built([throw_prototype().declaration()?, thrown_prototype().declaration()?])?;
        jit.register("throw", |value: i64| Err::<(), _>(Thrown(value)))?;
        jit.register("thrown", |exception: Caught| {
            let value = exception.error().and_then(|error| Some(error.downcast_ref::<Thrown>()?.0));
            (value.unwrap_or(0), value.is_some())
        })?;
        Ok(Engine { jit, functions: HashMap::new() })
    }

    /// Adds the definitions of a script, or replaces those of their names. If one has an error,
    /// nothing changes.
    fn load(&mut self, file: &str, source: &str) -> Outcome<()> {
        let (mut functions, mut definitions) = (self.functions.clone(), Vec::new());
        let trees = parse(source)?;
        for tree in &trees {
            let [keyword, name, parameters, body] = &tree.items[..] else {
                return Err(tree.error("a definition has a name, parameters and a body"));
            };
            let plain =
                Prototype::new(name.name()?, vec![INTEGER; parameters.items.len()], INTEGER);
            let prototype = match keyword.name()? {
                "def" => plain.with_convention(Convention::Tail),
                "inline" => plain
                    .with_linkage(Linkage::Internal)
                    .with_attributes(FunctionFlags::ALWAYS_INLINE),
                _ => return Err(keyword.error("`def` or `inline` is needed")),
            };
            let callable = Callable { prototype, is_def: keyword.word == Some("def") };
            functions.insert(name.name()?.to_owned(), callable.clone());
            definitions.push((callable, parameters, body));
        }

        let mut built = Vec::new();
        for (callable, names, body) in definitions {
            let (mut builder, parameters) = Builder::define(&callable.prototype);
            let names = names.items.iter().map(Tree::name).collect::<Outcome<Vec<_>>>()?;
            let locals = names.into_iter().zip(parameters).collect();
            let scope = Scope { file, functions: &functions, locals };
            let place = if callable.is_def { Place::Tail } else { Place::Inner };
            let result = scope.translate(&mut builder, body, place)?;
            builder.return_value(result);
            built.push(builder.try_finish()?);
        }
        self.jit.define_built(built)?;
        self.functions = functions;
        Ok(())
    }
}

/// Whether an expression's value is the function's result.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Tail,
    Inner,
}

#[derive(Clone)]
struct Scope<'a> {
    file: &'a str,
    functions: &'a HashMap<String, Callable>,
    locals: HashMap<&'a str, Operand>,
}

impl<'a> Scope<'a> {
    fn translate(&self, builder: &mut Builder, tree: &Tree<'a>, place: Place) -> Outcome<Operand> {
        if let Some(word) = tree.word {
            let number = word.parse::<i64>().ok().map(Operand::from);
            let value = number.or_else(|| self.locals.get(word).cloned());
            return value.ok_or_else(|| tree.error(&format!("`{word}` is not defined")));
        }
        let (head, rest) = tree.items.split_first().ok_or_else(|| tree.error("an empty list"))?;
        match (head.name()?, rest) {
            ("if", [condition, yes, no]) => self.choose(builder, condition, [yes, no], place),
            ("try", [body, name, handler]) => {
                self.catch(builder, body, name.name()?, handler, place)
            }
            _ => {
                let arguments = rest.iter().map(|own| self.translate(builder, own, Place::Inner));
                let arguments = arguments.collect::<Outcome<Vec<_>>>()?;
                builder.set_position(self.file, tree.line, 0);
                self.apply(builder, head, &arguments, place)
            }
        }
    }

    fn apply(
        &self,
        builder: &mut Builder,
        head: &Tree<'_>,
        arguments: &[Operand],
        place: Place,
    ) -> Outcome<Operand> {
        Ok(match (head.name()?, arguments) {
            ("+", [left, right]) => checked(builder, Intrinsic::SAddOverflow, left, right),
            ("-", [left, right]) => checked(builder, Intrinsic::SSubOverflow, left, right),
            ("*", [left, right]) => checked(builder, Intrinsic::SMulOverflow, left, right),
            ("<", [left, right]) => {
                let is_less = builder.compare(Predicate::Slt, left, right);
                builder.cast(CastOp::ZExt, is_less, INTEGER)
            }
            ("throw", [value]) => {
                throw(builder, value.clone());
                Operand::poison(INTEGER)
            }
            (name, _) => {
                let unknown = || head.error(&format!("`{name}` is no function"));
                let callee = self.functions.get(name).ok_or_else(unknown)?;
                if place == Place::Tail && callee.is_def {
                    builder.tail_call(&callee.prototype, arguments);
                    Operand::poison(INTEGER)
                } else {
                    builder.call_to(&callee.prototype, arguments)
                }
            }
        })
    }

    fn choose(
        &self,
        builder: &mut Builder,
        condition: &Tree<'a>,
        arms: [&Tree<'a>; 2],
        place: Place,
    ) -> Outcome<Operand> {
        let condition = self.translate(builder, condition, Place::Inner)?;
        let holds = builder.compare(Predicate::Ne, condition, 0);
        let ([yes, no, end], result) = ([(); 3].map(|()| builder.label()), builder.variable(0_i64));
        builder.branch(holds, yes, no);
        for (label, arm) in [yes, no].into_iter().zip(arms) {
            builder.place(label);
            let value = self.translate(builder, arm, place)?;
            builder.set(&result, value);
            builder.jump(end);
        }
        builder.place(end);
        Ok(builder.get(&result))
    }

    fn catch(
        &self,
        builder: &mut Builder,
        body: &Tree<'a>,
        name: &'a str,
        handler: &Tree<'a>,
        place: Place,
    ) -> Outcome<Operand> {
        let (result, mut inner) = (builder.variable(0_i64), self.clone());
        let (mut tried, mut handled) = (Ok(()), Ok(()));
        builder.try_catch(
            |builder| {
                let value = self.translate(builder, body, Place::Inner);
                tried = value.map(|value| builder.set(&result, value));
            },
            |builder, exception| {
                // Whatever else unwinds, such as a panic of the host, is not the script's to catch.
                let thrown = builder.call_to(&thrown_prototype(), std::slice::from_ref(&exception));
                let is_scripts = builder.member(&thrown, 1);
                builder.if_else(is_scripts, |_| {}, |builder| builder.rethrow(&exception));
                builder.discard(&exception);
                inner.locals.insert(name, builder.member(&thrown, 0));
                let value = inner.translate(builder, handler, place);
                handled = value.map(|value| builder.set(&result, value));
            },
        );
        tried.and(handled).map(|()| builder.get(&result))
    }
}

fn checked(
    builder: &mut Builder,
    operation: Intrinsic,
    left: &Operand,
    right: &Operand,
) -> Operand {
    let (result, overflows) = builder.overflowing(operation, left, right);
    builder.if_then(overflows, |builder| throw(builder, OVERFLOW.into()));
    result
}

fn throw(builder: &mut Builder, value: Operand) {
    builder.call_to(&throw_prototype(), &[value]);
    builder.unreachable();
}

const SCRIPT: &str = "
(inline weight (x) (* x x))
(def total (n sum) (if (< n 1) sum (total (- n 1) (+ sum (weight n)))))
(def checked (n) (if (< n 0) (throw 7) (total n 0)))
(def safely (n) (try (checked n) error (- 0 error)))
(def is-even (n) (if n (is-odd (- n 1) 0) 1))
(def is-odd (n unused) (if n (is-even (- n 1)) 0))
";

fn main() -> Outcome<()> {
    let mut engine = Engine::new()?;
    engine.load("sums.script", SCRIPT)?;
    let mut handle = |name| engine.jit.function::<(i64,), i64>(name);
    let (checked, safely, is_even) = (handle("checked")?, handle("safely")?, handle("is-even")?);
    assert_eq!(safely.call((10,))?, 385);

    // The helper is inlined, and ten million calls in a row take no stack.
    let total = engine.jit.session().optimize_function("total", engine.jit.pipeline())?;
    assert!(!total.contains("@weight"));
    assert_eq!(is_even.call((10_000_001,))?, 0);

    // A script catches its own exceptions, and the host gets those that it does not.
    assert_eq!((safely.call((-1,))?, safely.call((1 << 32,))?), (-7, -OVERFLOW));
    let trap = checked.call((-1,)).expect_err("nothing catches it");
    println!("{trap}");
    let TrapKind::HostError(error) = trap.kind else { return Err(trap.into()) };
    assert_eq!(error.downcast_ref(), Some(&Thrown(7)));

    // A new helper reaches the code that has inlined the old one, through the same handles.
    engine.load("patch.script", "(inline weight (x) (* x (* x x)))")?;
    assert_eq!(safely.call((10,))?, 3025);

    // A mistake leaves the last good version running.
    let mistake = engine.load("patch.script", "(inline weight (x) (* x y))");
    println!("{}", mistake.expect_err("`y` is not defined"));
    assert_eq!(safely.call((10,))?, 3025);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
