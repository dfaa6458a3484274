//! The table of passes and pipelines, and the parser of `--passes`.

use std::fmt;
use std::str::FromStr;

use crate::progress::Progress;
use crate::{Options, cleanup, control_flow, form, gvn, licm, loops, rotate, variables};

/// What a pass is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Function,
    /// One nest at a time, in loop-simplify and LCSSA form.
    Nest,
}

struct Entry {
    name: &'static str,
    scope: Scope,
    run: fn(&mut Progress<'_>),
}

#[rustfmt::skip]
const PASSES: &[Entry] = &[
    Entry { name: "mem2reg",       scope: Scope::Function, run: variables::promote_variables },
    Entry { name: "sroa",          scope: Scope::Function, run: variables::replace_aggregates },
    Entry { name: "instsimplify",  scope: Scope::Function, run: cleanup::simplify_instructions },
    Entry { name: "gvn",           scope: Scope::Function, run: gvn::number_values },
    Entry { name: "dce",           scope: Scope::Function, run: cleanup::eliminate_dead_code },
    Entry { name: "simplifycfg",   scope: Scope::Function, run: control_flow::simplify_control_flow },
    Entry { name: "loop-simplify", scope: Scope::Function, run: form::simplify_loops },
    Entry { name: "lcssa",         scope: Scope::Function, run: form::close_loops },
    Entry { name: "loop-rotate",   scope: Scope::Nest,     run: rotate::rotate_loops },
    Entry { name: "licm",          scope: Scope::Nest,     run: licm::move_invariants },
    Entry { name: "loop-gvn",      scope: Scope::Nest,     run: gvn::number_values_in_nest },
    Entry { name: "indvars",       scope: Scope::Nest,     run: loops::simplify_induction },
    Entry { name: "irce",          scope: Scope::Nest,     run: loops::remove_range_checks },
    Entry { name: "loop-deletion", scope: Scope::Nest,     run: loops::delete },
    Entry { name: "loop-peel",     scope: Scope::Nest,     run: loops::peel },
    Entry { name: "loop-unroll",   scope: Scope::Nest,     run: loops::unroll },
    Entry { name: "loop-reduce",   scope: Scope::Nest,     run: loops::reduce },
    Entry { name: "assert-scev",   scope: Scope::Nest,     run: loops::assert_claims },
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pass(usize);

impl Pass {
    /// Every pass that there is.
    pub fn all() -> impl Iterator<Item = Pass> {
        (0..PASSES.len()).map(Pass)
    }

    /// The name by which `--passes` knows it.
    pub fn name(self) -> &'static str {
        PASSES[self.0].name
    }

    pub(crate) fn scope(self) -> Scope {
        PASSES[self.0].scope
    }

    pub(crate) fn run(self, progress: &mut Progress<'_>) {
        (PASSES[self.0].run)(progress);
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// Passes in order, and their thresholds. It parses from a list such as `"indvars,loop-unroll"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pipeline {
    pub passes: Vec<Pass>,
    pub options: Options,
}

impl Default for Pipeline {
    fn default() -> Self {
        "default".parse().expect("the table defines `default`")
    }
}

/// A list of passes could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPass(String);

impl fmt::Display for UnknownPass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            PIPELINES.iter().map(|entry| entry.0).chain(PASSES.iter().map(|entry| entry.name));
        write!(out, "{}; choose from {}", self.0, names.collect::<Vec<_>>().join(", "))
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
