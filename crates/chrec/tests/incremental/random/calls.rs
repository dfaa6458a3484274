//! Edits of what the passes across functions decide on: calls, linkage, recursion and constants.

use std::fmt::Write;
use std::num::NonZeroUsize;

use chrec::{Pipeline, Session};
use fastrand::Rng;

use super::{EDITS_PER_SEED, edit_count};

const FUNCTIONS: usize = 8;
const VARIABLES: usize = 3;

const LINKAGES: [&str; 8] =
    ["", "", "internal ", "internal ", "internal ", "private ", "linkonce_odr ", "weak "];
const ATTRIBUTES: [&str; 8] = ["", "", "", "", " noinline", " noinline", " alwaysinline", " cold"];
const KINDS: [&str; 5] =
    ["internal global", "internal global", "global", "constant", "weak constant"];

/// A module in parts, any of which can be drawn again.
struct Model {
    functions: Vec<Function>,
    /// The kind and the value of each variable.
    variables: Vec<(&'static str, u32)>,
    /// The function that `@table` holds, and the one that `@alias` names.
    held: usize,
    aliased: usize,
}

struct Function {
    linkage: &'static str,
    attributes: &'static str,
    steps: Vec<Step>,
}

/// Each makes the next value of a chain that starts with the parameter.
enum Step {
    /// Of the function with this number, and of a constant in place of the last value.
    Call(usize, Option<u32>),
    CallAlias,
    CallHeld,
    Load(usize),
    Store(usize),
    /// Hands the address of a function to one that is not known.
    Escape(usize),
    Add(u32),
    /// This many instructions, which may put the function over a budget.
    Bulk(u32),
    Loop,
}

impl Model {
    fn new(random: &mut Rng) -> Model {
        let function = |own| Function {
            linkage: pick(random, &LINKAGES),
            attributes: "",
            steps: (0..random.usize(1..4)).map(|_| Step::new(random, own)).collect(),
        };
        Model {
            functions: (0..FUNCTIONS).map(function).collect(),
            variables: vec![(KINDS[0], 1); VARIABLES],
            held: 1,
            aliased: 2,
        }
    }

    /// Changes one part. Gives the number of the function, if it is in one.
    fn edit(&mut self, random: &mut Rng) -> Option<usize> {
        let (own, variable) = (random.usize(..FUNCTIONS), random.usize(..VARIABLES));
        let function = &mut self.functions[own];
        let (kind, position) = (random.u32(..14), random.usize(..function.steps.len()));
        match kind {
            0 => self.variables[variable].0 = pick(random, &KINDS),
            1 => self.variables[variable].1 = random.u32(..4),
            2 => self.held = own,
            3 => self.aliased = own,
            4 | 5 => function.linkage = pick(random, &LINKAGES),
            6 => function.attributes = pick(random, &ATTRIBUTES),
            7 | 8 if function.steps.len() < 4 => {
                function.steps.insert(position, Step::new(random, own))
            }
            9 | 10 if function.steps.len() > 1 => _ = function.steps.remove(position),
            _ => function.steps[position] = Step::new(random, own),
        }
        (kind > 3).then_some(own)
    }

    fn text(&self) -> String {
        let mut text = "declare void @unknown(ptr)\n".to_owned();
        for (number, (kind, value)) in self.variables.iter().enumerate() {
            _ = writeln!(text, "@v{number} = {kind} i32 {value}");
        }
        _ = writeln!(text, "@table = internal constant ptr @f{}", self.held);
        _ = writeln!(text, "@alias = internal alias i32 (i32), ptr @f{}", self.aliased);
        text.extend((0..FUNCTIONS).map(|own| format!("\n{}\n", self.function_text(own))));
        text
    }

    fn function_text(&self, own: usize) -> String {
        let Function { linkage, attributes, steps } = &self.functions[own];
        let mut text = format!("define {linkage}i32 @f{own}(i32 %x0){attributes} {{\n");
        text += "  %is_done = icmp eq i32 %x0, 0\n  br i1 %is_done, label %done, label %work\ndone:\n  ret i32 1\nwork:\n";
        for (position, step) in steps.iter().enumerate() {
            text += &step.text(&format!("%x{position}"), &format!("x{}", position + 1));
        }
        text + &format!("  ret i32 %x{}\n}}", steps.len())
    }
}

impl Step {
    /// Most calls go to a later function, so that there are chains as well as cycles.
    fn new(random: &mut Rng, own: usize) -> Step {
        let first = if random.u32(..4) == 0 || own + 1 == FUNCTIONS { 0 } else { own + 1 };
        let (callee, variable) = (random.usize(first..FUNCTIONS), random.usize(..VARIABLES));
        match random.u32(..20) {
            0..=4 => Step::Call(callee, None),
            5..=7 => Step::Call(callee, Some(random.u32(..2))),
            8 => Step::CallAlias,
            9 => Step::CallHeld,
            10..=12 => Step::Load(variable),
            13 => Step::Store(variable),
            14 => Step::Escape(callee),
            15 | 16 => Step::Add(random.u32(..3)),
            17 | 18 => Step::Bulk(pick(random, &[20, 50, 170])),
            _ => Step::Loop,
        }
    }

    fn text(&self, old: &str, new: &str) -> String {
        let same = format!("  %{new} = add i32 {old}, 0\n");
        match *self {
            Step::Call(callee, None) => format!("  %{new} = call i32 @f{callee}(i32 {old})\n"),
            Step::Call(callee, Some(constant)) => format!(
                "  %{new}.result = call i32 @f{callee}(i32 {constant})\n  %{new} = add i32 {old}, %{new}.result\n"
            ),
            Step::CallAlias => format!("  %{new} = call i32 @alias(i32 {old})\n"),
            Step::CallHeld => format!(
                "  %{new}.callee = load ptr, ptr @table\n  %{new} = call i32 %{new}.callee(i32 {old})\n"
            ),
            Step::Load(variable) => format!(
                "  %{new}.value = load i32, ptr @v{variable}\n  %{new} = xor i32 {old}, %{new}.value\n"
            ),
            Step::Store(variable) => format!("  store i32 {old}, ptr @v{variable}\n{same}"),
            Step::Escape(function) => format!("  call void @unknown(ptr @f{function})\n{same}"),
            Step::Add(number) => format!("  %{new} = add i32 {old}, {number}\n"),
            Step::Bulk(count) => {
                let link = |link: u32| {
                    format!(
                        "  %{new}.{link}.high = mul i32 %{new}.{link}, {old}\n  %{new}.{} = xor i32 %{new}.{link}.high, {link}\n",
                        link + 1
                    )
                };
                let links: String = (0..count).map(link).collect();
                format!(
                    "  %{new}.0 = add i32 {old}, 1\n{links}  %{new} = add i32 %{new}.{count}, 1\n"
                )
            }
            Step::Loop => format!(
                "  br label %{new}.before\n{new}.before:\n  br label %{new}.loop\n{new}.loop:
  %{new}.rest = phi i32 [ {old}, %{new}.before ], [ %{new}, %{new}.loop ]
  %{new} = sdiv i32 %{new}.rest, 3
  %{new}.goes_on = icmp sgt i32 %{new}, 9
  br i1 %{new}.goes_on, label %{new}.loop, label %{new}.after\n{new}.after:\n"
            ),
        }
    }
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn session(text: &str, jobs: usize) -> Session {
    let mut session = Session::new(text);
    session.set_jobs(NonZeroUsize::new(jobs).unwrap());
    session
}

/// Asks for some functions in a random order, and mostly for the module too. The fresh session is
/// asked for the module first. Gives the module, if it was asked for.
fn compare(edited: &Session, pipeline: &Pipeline, random: &mut Rng) -> Option<String> {
    let text = edited.text();
    let fresh = session(&text, 1);
    let expected = fresh.optimize(pipeline).unwrap();
    for _ in 0..random.usize(..4) {
        let name = format!("f{}", random.usize(..FUNCTIONS));
        assert_eq!(
            edited.optimize_function(&name, pipeline),
            fresh.optimize_function(&name, pipeline),
            "{text}"
        );
    }
    match random.u32(..8) {
        0 | 1 => return None,
        2 => assert_eq!(edited.remarks(pipeline), fresh.remarks(pipeline), "{text}"),
        3 => assert_eq!(edited.optimize_once(pipeline).unwrap(), expected, "{text}"),
        4 => {
            let mut once = Session::for_one_version(&text);
            once.set_jobs(NonZeroUsize::new(random.usize(1..=2)).unwrap());
            assert_eq!(once.optimize_once(pipeline).unwrap(), expected, "{text}");
        }
        _ => {}
    }
    assert_eq!(edited.optimize(pipeline).unwrap(), expected, "{text}");
    Some(expected)
}

#[test]
fn edits_across_functions_give_what_a_fresh_session_gives() {
    let pipeline = Pipeline::default();
    let (mut compared, mut with_dropped_functions) = (0, 0);
    for seed in 0..edit_count() / EDITS_PER_SEED {
        println!("seed {seed}");
        let random = &mut Rng::with_seed(seed as u64);
        let mut model = Model::new(random);
        let mut edited = session(&model.text(), 1 + seed % 2);
        for _ in 0..EDITS_PER_SEED {
            match model.edit(random) {
                Some(own) if random.bool() => edited.define(&model.function_text(own)).unwrap(),
                _ => edited.set_text(&model.text()),
            }
            if let Some(output) = compare(&edited, &pipeline, random) {
                compared += 1;
                with_dropped_functions +=
                    usize::from(output.matches("define ").count() < FUNCTIONS);
            }
        }
    }
    println!("{compared} modules were compared, and {with_dropped_functions} had lost a function");
    assert!(with_dropped_functions * 2 > compared && compared * 2 > edit_count());
}
