//! The pipelines that a program goes through.

use chrec::{Options, Pass, Pipeline};
use fastrand::Rng;

use crate::generate::{is_over_arrays, is_table};
use crate::has_several_functions;

/// How many pipelines of passes in a random order each program gets.
const RANDOM_ORDERS: usize = 2;

/// A field of [`Options`], with values worth trying.
pub(crate) struct Threshold {
    pub(crate) name: &'static str,
    values: &'static [u32],
    pub(crate) set: fn(&mut Options, u32),
}

#[rustfmt::skip]
const THRESHOLDS: &[Threshold] = &[
    Threshold { name: "full_unroll_budget",  values: &[0, 0, 40, 600],    set: |options, value| options.full_unroll_budget = value },
    Threshold { name: "unroll_budget",       values: &[0, 30, 400],       set: |options, value| options.unroll_budget = value },
    Threshold { name: "max_unroll_count",    values: &[1, 2, 3, 8],       set: |options, value| options.max_unroll_count = value },
    Threshold { name: "forced_unroll_count", values: &[1, 2, 3, 4, 5, 8], set: |options, value| options.forced_unroll_count = Some(value) },
    Threshold { name: "peel_budget",         values: &[0, 30, 500],       set: |options, value| options.peel_budget = value },
    Threshold { name: "max_peel_count",      values: &[0, 1, 2],          set: |options, value| options.max_peel_count = value },
    Threshold { name: "forced_peel_count",   values: &[0, 1, 2, 3],       set: |options, value| options.forced_peel_count = Some(value) },
    Threshold { name: "forced_vector_width", values: &[2, 2, 4, 4, 8],    set: |options, value| options.forced_vector_width = Some(value) },
    Threshold { name: "forced_interleave_count", values: &[1, 1, 2, 4],   set: |options, value| options.forced_interleave_count = Some(value) },
    Threshold { name: "targets_cranelift",   values: &[1],                set: |options, value| options.targets_cranelift = value != 0 },
    Threshold { name: "expansion_budget",    values: &[0, 4, 200, 200],   set: |options, value| options.expansion_budget = value },
    Threshold { name: "range_check_budget",  values: &[0, 1000, 1000],    set: |options, value| options.range_check_budget = value },
    Threshold { name: "unswitch_budget",     values: &[0, 400, 400],      set: |options, value| options.unswitch_budget = value },
    Threshold { name: "strip_length",        values: &[0, 3, 4, 8],       set: |options, value| options.strip_length = value },
    Threshold { name: "rotate_budget",       values: &[2, 200],           set: |options, value| options.rotate_budget = value },
    Threshold { name: "select_budget",       values: &[0, 20],            set: |options, value| options.select_budget = value },
    Threshold { name: "inline_budget",       values: &[0, 10, 400, 400],  set: |options, value| options.inline_budget = value },
    Threshold { name: "has_host",            values: &[0, 1],             set: |options, value| options.has_host = value != 0 },
    Threshold { name: "inline_externals",    values: &[0, 0, 1],          set: |options, value| options.inline_externals = value != 0 },
];

/// Passes, and the thresholds that differ from the defaults.
#[derive(Clone, Default)]
pub(crate) struct Recipe {
    pub(crate) passes: Vec<Pass>,
    pub(crate) settings: Vec<(&'static Threshold, u32)>,
    /// Whether the JIT runs the result, and not the interpreter.
    pub(crate) is_compiled: bool,
    /// Whether the code is verified after every pass, and not only at the end.
    pub(crate) verifies_each: bool,
}

impl Recipe {
    pub(crate) fn pipeline(&self) -> Pipeline {
        let mut pipeline = Pipeline { passes: self.passes.clone(), options: Options::default() };
        self.settings
            .iter()
            .for_each(|(threshold, value)| (threshold.set)(&mut pipeline.options, *value));
        pipeline
    }
}

fn is_check(pass: &Pass) -> bool {
    pass.name().starts_with("assert-")
}

/// Which pipelines each program goes through.
#[derive(Clone, Default)]
pub enum Pipelines {
    /// Each pass alone, `loops`, `default<O1>`, `default` and random orders; and one of them under the JIT.
    #[default]
    All,
    /// One of those, which the seed picks; and for one program in six the JIT.
    Sample,
    /// This one.
    Only(Pipeline),
}

/// The recipes for one program. Any for the JIT comes last.
pub(crate) fn recipes(seed: u64, wanted: &Pipelines, can_compile: bool) -> Vec<Recipe> {
    let mut rng = Rng::with_seed(!seed);
    let lists: Vec<Vec<Pass>> = match wanted {
        Pipelines::Only(pipeline) => vec![pipeline.passes.clone()],
        Pipelines::Sample if has_several_functions(seed) => vec![sample_for_module(&mut rng)],
        Pipelines::Sample if is_table(seed) => vec![sample_for_table(&mut rng)],
        Pipelines::Sample if is_over_arrays(seed) => vec![sample_for_arrays(&mut rng)],
        Pipelines::Sample => vec![sample(&mut rng)],
        Pipelines::All => {
            let whole = ["loops", "default<O1>", "default"].map(named);
            let fixed = Pass::all().map(|pass| vec![pass]).chain(whole);
            fixed.chain((0..RANDOM_ORDERS).map(|_| random_order(&mut rng))).collect()
        }
    };
    let is_sample = matches!(wanted, Pipelines::Sample);
    let recipe = |passes| {
        let odds = if rng.bool() { 0 } else { 30 };
        let mut setting = |threshold: &'static Threshold| {
            Some((threshold, *rng.choice(threshold.values)?)).filter(|_| rng.u32(..100) < odds)
        };
        Recipe {
            passes,
            settings: THRESHOLDS.iter().filter_map(&mut setting).collect(),
            is_compiled: false,
            verifies_each: !is_sample || rng.u32(..4) == 0,
        }
    };
    let mut recipes: Vec<Recipe> = lists.into_iter().map(recipe).collect();
    if can_compile && (!is_sample || rng.u32(..4) == 0) {
        let long = &recipes[recipes.len().saturating_sub(RANDOM_ORDERS + 3)..];
        let compiled = rng.choice(long).filter(|_| rng.u32(..3) > 0).cloned().unwrap_or_default();
        recipes.push(Recipe { is_compiled: true, ..compiled });
    }
    recipes
}

fn named(list: &str) -> Vec<Pass> {
    list.parse::<Pipeline>().expect("the passes are built in").passes
}

fn sample(rng: &mut Rng) -> Vec<Pass> {
    match rng.u32(..20) {
        0..=7 => named("default"),
        8 => named("default<O1>"),
        9 | 10 => named("assert-scev"),
        11 => named("assert-dependences"),
        // Alone, these see the flags and the look-alikes that `gvn` would have merged.
        12..=14 => rng
            .choice(named("hoist,indvars,irce,loop-peel,loop-vectorize,loop-unroll,loop-reduce"))
            .into_iter()
            .collect(),
        15 => named("loops"),
        16 => rng.choice(Vec::from_iter(Pass::all())).into_iter().collect(),
        _ => random_order(rng),
    }
}

fn sample_for_arrays(rng: &mut Rng) -> Vec<Pass> {
    match rng.u32(..10) {
        0..=2 => named("default"),
        3 | 4 => named("loop-vectorize,slp-vectorizer"),
        5 | 6 => named("gvn,licm,loop-vectorize,slp-vectorizer"),
        7 => named("assert-dependences"),
        _ => sample(rng),
    }
}

fn sample_for_table(rng: &mut Rng) -> Vec<Pass> {
    match rng.u32(..10) {
        0..=3 => named("default"),
        5 | 6 => named("irce,loop-nest"),
        7 => named("licm,irce,loop-nest,loop-vectorize"),
        4 | 8 => named("assert-dependences"),
        _ => random_order(rng),
    }
}

fn sample_for_module(rng: &mut Rng) -> Vec<Pass> {
    match rng.u32(..10) {
        0..=4 => named("default"),
        // With few of the others, what one pass has done is not hidden by the next.
        5 if rng.bool() => named("default<O1>"),
        5..=7 => {
            let odds = rng.u32(20..80);
            named("default").into_iter().filter(|_| rng.u32(..100) < odds).collect()
        }
        8 => named(
            rng.choice([
                "inline",
                "function-attrs",
                "sroa,function-attrs,gvn,licm",
                "globalopt,ipsccp,globaldce",
            ])
            .unwrap_or_default(),
        ),
        _ => random_order(rng),
    }
}

fn random_order(rng: &mut Rng) -> Vec<Pass> {
    let (checks, transforms): (Vec<Pass>, Vec<Pass>) = Pass::all().partition(is_check);
    // Loop passes find little to do until the variables are in registers.
    let mut passes = if rng.bool() { named("mem2reg") } else { Vec::new() };
    passes.extend((0..rng.usize(2..=6)).filter_map(|_| rng.choice(&transforms)).cloned());
    passes.extend(checks.iter().filter(|_| rng.u32(..4) == 0).cloned());
    passes
}
