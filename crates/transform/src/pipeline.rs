//! The table of passes and pipelines, and the parser of `--passes`.

use std::fmt;
use std::str::FromStr;

use Work::{Edit, Function, Nest};
use chrec_ir::Editor;

use crate::progress::Progress;
use crate::{Options, cleanup, control_flow, form, gvn, licm, loops, rotate, variables};

/// What a pass is given, and its code.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    Function(fn(&mut Progress<'_>)),
    /// A function, and no analyses. Such a pass shares the editor of the pass before it, which
    /// saves a revision. It says whether it changed anything.
    Edit(fn(&mut Editor, &Options) -> bool),
    /// One nest at a time, in loop-simplify and LCSSA form.
    Nest(fn(&mut Progress<'_>)),
}

#[rustfmt::skip]
const PASSES: &[(&str, Work)] = &[
    ("mem2reg",       Function(variables::promote_variables)),
    ("sroa",          Function(variables::replace_aggregates)),
    ("instsimplify",  Edit(cleanup::simplify_instructions)),
    ("gvn",           Function(gvn::number_values)),
    ("dce",           Edit(cleanup::eliminate_dead_code)),
    ("simplifycfg",   Edit(control_flow::simplify_control_flow)),
    ("loop-simplify", Function(form::simplify_loops)),
    ("lcssa",         Function(form::close_loops)),
    ("loop-rotate",   Nest(rotate::rotate_loops)),
    ("licm",          Nest(licm::move_invariants)),
    ("loop-gvn",      Nest(gvn::number_values_in_nest)),
    ("indvars",       Nest(loops::simplify_induction)),
    ("irce",          Nest(loops::remove_range_checks)),
    ("loop-deletion", Nest(loops::delete)),
    ("loop-peel",     Nest(loops::peel)),
    ("loop-unroll",   Nest(loops::unroll)),
    ("loop-reduce",   Nest(loops::reduce)),
    ("assert-scev",   Nest(loops::assert_claims)),
];

#[rustfmt::skip]
const PIPELINES: &[(&str, &str)] = &[
    ("none",    ""),
    ("loops",   "indvars,loop-deletion,loop-peel,loop-unroll,loop-reduce"),
    ("default", "sroa,gvn,simplifycfg,\
                 loop-rotate,licm,loop-gvn,\
                 indvars,loop-deletion,loop-peel,irce,loop-unroll,loop-reduce"),
];

/// `opt`'s words for where passes run. Here each pass knows that itself.
const NESTINGS: [&str; 5] = ["module", "cgscc", "function", "loop", "loop-mssa"];

/// One pass.
///
/// ```
/// # use chrec_transform as chrec;
/// let licm = chrec::Pass::all().find(|pass| pass.name() == "licm").unwrap();
/// assert!(chrec::Pipeline::default().passes.contains(&licm));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pass(usize);

impl Pass {
    /// Every pass that there is.
    pub fn all() -> impl Iterator<Item = Pass> {
        (0..PASSES.len()).map(Pass)
    }

    /// The name by which `--passes` knows it.
    pub fn name(self) -> &'static str {
        PASSES[self.0].0
    }

    pub(crate) fn work(self) -> Work {
        PASSES[self.0].1
    }

    pub(crate) fn is_for_nests(self) -> bool {
        matches!(self.work(), Nest(_))
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// Passes in order, and their thresholds. It parses from a list such as `"indvars,loop-unroll"`.
///
/// ```
/// # use chrec_transform as chrec;
/// let pipeline: chrec::Pipeline = "sroa,loops".parse()?;
/// assert_eq!(pipeline.passes[1].name(), "indvars");
/// assert!(chrec::Pipeline::names().all(|name| name.parse::<chrec::Pipeline>().is_ok()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pipeline {
    /// What runs, first to last. A pass may come more than once.
    pub passes: Vec<Pass>,
    /// How much code the passes may add.
    pub options: Options,
}

impl Pipeline {
    /// Every name that a list may hold: the pipelines, and then the passes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        PIPELINES.iter().map(|entry| entry.0).chain(Pass::all().map(Pass::name))
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        "default".parse().expect("the table defines `default`")
    }
}

/// A list of passes could not be read.
///
/// ```
/// # use chrec_transform as chrec;
/// let error = "inline".parse::<chrec::Pipeline>().unwrap_err();
/// assert!(error.to_string().starts_with("there is no pass `inline`; choose from none, loops"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPass(String);

impl fmt::Display for UnknownPass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; choose from {}", self.0, Pipeline::names().collect::<Vec<_>>().join(", "))
    }
}

impl std::error::Error for UnknownPass {}

impl FromStr for Pipeline {
    type Err = UnknownPass;

    fn from_str(list: &str) -> Result<Pipeline, UnknownPass> {
        let mut pipeline = Pipeline { passes: Vec::new(), options: Options::default() };
        if list.matches('(').count() != list.matches(')').count() {
            return Err(UnknownPass("the brackets do not match".to_owned()));
        }
        for piece in list.split_inclusive([',', '(', ')']) {
            // What `opt` takes in angle brackets are its own switches, such as `<O2;runtime>`.
            let name = piece.split([',', '(', ')', '<']).next().unwrap_or_default().trim();
            if name.is_empty() || piece.ends_with('(') && NESTINGS.contains(&name) {
                continue;
            }
            match PIPELINES.iter().find(|entry| entry.0 == name) {
                Some((_, list)) => pipeline.passes.extend(list.parse::<Pipeline>()?.passes),
                None => {
                    let pass = Pass::all().find(|pass| pass.name() == name);
                    pipeline.passes.push(
                        pass.ok_or_else(|| UnknownPass(format!("there is no pass `{name}`")))?,
                    );
                }
            }
        }
        Ok(pipeline)
    }
}
