//! The passes that come with chrec, each in a file or a folder of its name.
//!
//! Those that rest on scalar evolution first plan for every loop of a nest, which is where all
//! checking happens, and then apply the plans in one rewrite that cannot fail.

mod assert_dependences;
mod assert_scev;
mod dce;
mod dse;
mod exit_checks;
pub(crate) mod function_attrs;
pub(crate) mod globalopt;
mod gvn;
mod hoist;
pub(crate) mod indvars;
pub(crate) mod inline;
mod instsimplify;
mod irce;
pub(crate) mod lcssa;
pub(crate) mod library;
mod licm;
mod loop_deletion;
mod loop_idiom;
mod loop_load_elim;
mod loop_nest;
mod loop_peel;
mod loop_reduce;
mod loop_rotate;
pub(crate) mod loop_simplify;
mod loop_unroll;
mod loop_vectorize;
mod memcpyopt;
mod sccp;
mod simple_loop_unswitch;
mod simplifycfg;
mod slp_vectorizer;
mod sroa;
mod tailcallelim;

use std::sync::Arc;

use crate::across::ModulePasses;
use crate::{Options, Transform};

/// Makes a pass from the options that it reads.
type Configure = fn(&Options) -> Arc<dyn Transform>;

#[rustfmt::skip]
pub(crate) const BUILT_IN: &[(&str, Configure)] = &[
    ("mem2reg",       |_| Arc::new(sroa::Mem2Reg)),
    ("sroa",          |_| Arc::new(sroa::Sroa)),
    ("instsimplify",  |_| Arc::new(instsimplify::InstSimplify)),
    ("gvn",           |_| Arc::new(gvn::Gvn)),
    ("sccp",          |_| Arc::new(sccp::Sccp)),
    ("memcpyopt",     |_| Arc::new(memcpyopt::MemCpyOpt)),
    ("dse",           |_| Arc::new(dse::Dse)),
    ("tailcallelim",  |options| Arc::new(tailcallelim::TailCallElim::new(options))),
    ("dce",            |_| Arc::new(dce::Dce)),
    ("simplifycfg",   |options| Arc::new(simplifycfg::SimplifyCfg::new(options))),
    ("hoist",         |_| Arc::new(hoist::Hoist)),
    ("exit-checks",   |_| Arc::new(exit_checks::ExitChecks)),
    ("slp-vectorizer", |options| Arc::new(slp_vectorizer::SlpVectorizer::new(options))),
    ("loop-simplify", |_| Arc::new(loop_simplify::LoopSimplify)),
    ("lcssa",         |_| Arc::new(lcssa::Lcssa)),
    ("loop-rotate",   |options| Arc::new(loop_rotate::LoopRotate::new(options))),
    ("licm",          |_| Arc::new(licm::Licm)),
    ("loop-gvn",      |_| Arc::new(gvn::LoopGvn)),
    ("simple-loop-unswitch", |options| Arc::new(simple_loop_unswitch::SimpleLoopUnswitch::new(options))),
    ("indvars",       |options| Arc::new(indvars::IndVars::new(options))),
    ("irce",          |options| Arc::new(irce::Irce::new(options))),
    ("loop-idiom",    |options| Arc::new(loop_idiom::LoopIdiom::new(options))),
    ("loop-load-elim", |options| Arc::new(loop_load_elim::LoopLoadElim::new(options))),
    ("loop-deletion", |_| Arc::new(loop_deletion::LoopDeletion)),
    ("loop-peel",     |options| Arc::new(loop_peel::LoopPeel::new(options))),
    ("loop-nest",     |options| Arc::new(loop_nest::LoopNest::new(options))),
    ("loop-vectorize", |options| Arc::new(loop_vectorize::LoopVectorize::new(options))),
    ("loop-unroll",   |options| Arc::new(loop_unroll::LoopUnroll::new(options))),
    ("loop-reduce",   |options| Arc::new(loop_reduce::LoopReduce::new(options))),
    ("assert-scev",   |_| Arc::new(assert_scev::AssertScev)),
    ("assert-dependences", |_| Arc::new(assert_dependences::AssertDependences)),
];

pub(crate) const ACROSS_FUNCTIONS: &[(&str, ModulePasses)] = &[
    ("globalopt", ModulePasses::GLOBAL_OPT),
    ("ipsccp", ModulePasses::CONSTANT_ARGUMENTS),
    ("always-inline", ModulePasses::ALWAYS_INLINE),
    ("inline", ModulePasses::INLINE.union(ModulePasses::ALWAYS_INLINE)),
    ("function-attrs", ModulePasses::ATTRIBUTES),
    ("globaldce", ModulePasses::GLOBAL_DCE),
];

/// Declares a pass: its type, its name, its unit, the options that it reads, and the function
/// that does its work. That takes the context, and the pass itself if it has options.
macro_rules! pass {
    ($pass:ident, $name:literal, $unit:ident, $run:expr) => {
        #[derive(PartialEq, Eq, Hash)]
        pub(crate) struct $pass;

        $crate::passes::pass!(@transform $pass, $name, $unit, |context, _| $run(context));
    };
    ($pass:ident { $($option:ident: $ty:ty),* $(,)? }, $name:literal, $unit:ident, $run:expr) => {
        #[derive(Clone, PartialEq, Eq, Hash)]
        pub(crate) struct $pass { $($option: $ty),* }

        impl $pass {
            pub(crate) fn new(options: &$crate::Options) -> $pass {
                $pass { $($option: options.$option),* }
            }
        }

        $crate::passes::pass!(@transform $pass, $name, $unit, $run);
    };
    (@transform $pass:ident, $name:literal, $unit:ident, $run:expr) => {
        impl $crate::Transform for $pass {
            fn name(&self) -> &'static str {
                $name
            }

            fn unit(&self) -> $crate::Unit {
                $crate::Unit::$unit
            }

            fn run(&self, context: &mut $crate::PassContext<'_>) {
                let run: fn(&mut $crate::PassContext<'_>, &$pass) = $run;
                run(context, self);
            }
        }
    };
}

use pass;
