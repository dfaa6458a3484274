//! Pipelines, and the parser of `--passes`.

use std::fmt;
use std::str::FromStr;

use crate::{Options, Pass};

#[rustfmt::skip]
const PIPELINES: &[(&str, &str)] = &[
    ("none",    ""),
    ("loops",   "indvars,loop-deletion,loop-peel,loop-unroll,loop-reduce"),
    ("default", "sroa,simplifycfg,globalopt,ipsccp,\
                 inline,sroa,gvn,sccp,memcpyopt,dse,simplifycfg,tailcallelim,function-attrs,\
                 exit-checks,loop-rotate,licm,loop-gvn,simple-loop-unswitch,\
                 indvars,loop-idiom,loop-deletion,loop-peel,irce,loop-load-elim,\
                 loop-nest,loop-vectorize,loop-unroll,loop-reduce,slp-vectorizer,globaldce"),
];

/// `opt`'s levels, as in `default<O1>`.
const LEVELS: [(&str, &str); 4] = [
    ("O0", "always-inline"),
    ("O1", "sroa,always-inline,gvn,simplifycfg,hoist,globaldce"),
    ("O2", "default"),
    ("O3", "default"),
];

/// `opt`'s words for where passes run. Here each pass knows that itself.
const NESTINGS: [&str; 5] = ["module", "cgscc", "function", "loop", "loop-mssa"];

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
    /// These passes, with the default options.
    pub fn of(passes: impl IntoIterator<Item = Pass>) -> Pipeline {
        Pipeline { passes: passes.into_iter().collect(), options: Options::default() }
    }

    /// `default<O1>`: a few quick passes, for code that runs too briefly to repay `default`.
    pub fn light() -> Pipeline {
        "default<O1>".parse().expect("the table defines `O1`")
    }

    /// Every name that a list may hold: the pipelines, and then the passes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        PIPELINES.iter().map(|entry| entry.0).chain(Pass::all().map(|pass| pass.name()))
    }

    /// Puts `pass` right after the last pass called `name`, or at the end if there is none.
    pub fn insert_after(&mut self, name: &str, pass: Pass) {
        let last = self.passes.iter().rposition(|other| other.name() == name);
        self.passes.insert(last.map_or(self.passes.len(), |last| last + 1), pass);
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
/// let error = "inliner".parse::<chrec::Pipeline>().unwrap_err();
/// assert!(error.to_string().starts_with("there is no pass `inliner`; choose from none, loops"));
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
            let mut known = PIPELINES.iter().find(|entry| entry.0 == name);
            if let Some((_, level)) = piece.split_once('<').filter(|_| name == "default") {
                let level = level.split('>').next().unwrap_or_default();
                let unknown =
                    || UnknownPass(format!("there is no level `{level}`, but only O0 to O3"));
                known = Some(LEVELS.iter().find(|entry| entry.0 == level).ok_or_else(unknown)?);
            }
            match known {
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
