//! The command line.

use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use chrec::Pipeline;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args, Parser, Subcommand};

use crate::files::Source;

/// Analyses, optimises and runs LLVM IR, incrementally.
#[derive(Parser)]
#[command(name = "chrec", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads to use [default: all cores]
    #[arg(short, long, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Write a trace of the queries, which Perfetto opens
    #[arg(long, global = true, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Parse and verify a module
    #[command(after_help = "Example: clang -S -emit-llvm kernel.c -o - | chrec check -")]
    Check(Source),
    /// Write optimised LLVM IR
    #[command(
        after_help = "Example: chrec opt kernel.ll --passes loops --remarks -o kernel.opt.ll"
    )]
    Opt(crate::opt::Options),
    /// Report on loops, expressions, ranges and trip counts
    #[command(
        after_help = "Example: chrec opt kernel.ll --passes sroa | chrec analyze - --function sum"
    )]
    Analyze(crate::analyze::Options),
    /// Optimise a module and run its `@main`
    #[command(after_help = "Example: chrec run program.ll --passes loops -- first second")]
    Run(crate::run::Options),
    /// Define, inspect and call functions interactively
    #[command(after_help = "Example: echo '@sum(10)' | chrec repl kernel.ll")]
    Repl(crate::repl::Options),
    /// Optimise a file again on each save, and say what ran again
    #[command(after_help = "Example: chrec watch kernel.ll -o kernel.opt.ll")]
    Watch(crate::watch::Options),
    /// Feed successive versions of a module to one session, and say what ran for each
    #[command(after_help = "Example: chrec replay v0.ll v1.ll v2.ll --passes loops --json")]
    Replay(crate::replay::Options),
    /// Serve an editor as a language server for LLVM IR, on standard input and output
    #[command(after_help = "Example: chrec lsp --passes loops")]
    Lsp(ServerOptions),
    /// Write a script that completes these commands in a shell
    #[command(after_help = "Example: source <(chrec completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ServerOptions {
    /// Changes nothing; some editors pass it to every server
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    pub pipeline: PipelineArguments,
}

impl Arguments {
    pub fn read() -> Arguments {
        let mut arguments: Vec<OsString> = std::env::args_os().collect();
        // `opt` writes this long option with one dash. What follows `--` is not ours to change.
        for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
            if let Some(text) = argument.to_str()
                && text.split('=').next() == Some("-passes")
            {
                *argument = format!("-{text}").into();
            }
        }
        Arguments::parse_from(arguments)
    }
}

/// Parses a pipeline, and offers the names of its parts to the help and to completion.
#[derive(Clone)]
struct PassList;

impl TypedValueParser for PassList {
    type Value = Pipeline;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Pipeline, clap::Error> {
        str::parse::<Pipeline>.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Pipeline::names().map(PossibleValue::new)))
    }
}

/// The passes to run, and their thresholds.
#[derive(Args)]
pub struct PipelineArguments {
    /// The passes or pipelines to run, separated by commas
    #[arg(long, short, value_name = "LIST", default_value = "default", value_parser = PassList)]
    passes: Pipeline,
    /// A level as `opt` has them, in place of --passes: 0 inlines only what must be, 1 is quick, and 2 and 3 are `default`
    #[arg(short = 'O', value_name = "LEVEL", conflicts_with = "passes", value_parser = |level: &str| format!("default<O{level}>").parse::<Pipeline>())]
    level: Option<Pipeline>,
    /// The size up to which a loop is unrolled completely
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().full_unroll_budget)]
    full_unroll_budget: u32,
    /// The size up to which a loop's body is repeated inside the loop
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().unroll_budget)]
    unroll_budget: u32,
    /// How many times a loop's body is repeated at most
    #[arg(long, value_name = "N", help_heading = "Thresholds", default_value_t = chrec::Options::default().max_unroll_count)]
    max_unroll_count: u32,
    /// Unroll every innermost loop this many times
    #[arg(long, value_name = "N", help_heading = "Thresholds")]
    unroll_count: Option<u32>,
    /// Vectorise every innermost loop that allows it with this many lanes
    #[arg(long, value_name = "N", help_heading = "Thresholds")]
    vector_width: Option<std::num::NonZeroU32>,
    /// Run this many vectors in each round of a vector loop
    #[arg(long, value_name = "N", help_heading = "Thresholds")]
    interleave_count: Option<std::num::NonZeroU32>,
    /// The size that a loop and its peeled iterations may have together
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().peel_budget)]
    peel_budget: u32,
    /// How many iterations are peeled off one loop at most
    #[arg(long, value_name = "N", help_heading = "Thresholds", default_value_t = chrec::Options::default().max_peel_count)]
    max_peel_count: u32,
    /// Peel this many iterations off every innermost loop
    #[arg(long, value_name = "N", help_heading = "Thresholds")]
    peel_count: Option<u32>,
    /// How many instructions may be added to compute a trip count or an exit value
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().expansion_budget)]
    expansion_budget: u32,
    /// The size up to which a loop is copied so that the copy needs no range checks
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().range_check_budget)]
    range_check_budget: u32,
    /// How much a nest may grow so that its loops need not repeat an invariant test
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().unswitch_budget)]
    unswitch_budget: u32,
    /// How many iterations of an interchanged loop run at a time
    #[arg(long, value_name = "N", help_heading = "Thresholds", default_value_t = chrec::Options::default().strip_length)]
    strip_length: u32,
    /// How many instructions of a loop's header rotation may copy
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().rotate_budget)]
    rotate_budget: u32,
    /// How many instructions may come to run on both paths when a branch becomes a `select`
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().select_budget)]
    select_budget: u32,
    /// The size up to which a function is inlined at an ordinary call
    #[arg(long, value_name = "SIZE", help_heading = "Thresholds", default_value_t = chrec::Options::default().inline_budget)]
    inline_budget: u32,
}

impl PipelineArguments {
    pub fn pipeline(&self) -> Pipeline {
        let mut pipeline = self.level.as_ref().unwrap_or(&self.passes).clone();
        let options = &mut pipeline.options;
        options.full_unroll_budget = self.full_unroll_budget;
        options.unroll_budget = self.unroll_budget;
        options.max_unroll_count = self.max_unroll_count;
        options.forced_unroll_count = self.unroll_count;
        options.forced_vector_width = self.vector_width.map(u32::from);
        options.forced_interleave_count = self.interleave_count.map(u32::from);
        options.peel_budget = self.peel_budget;
        options.max_peel_count = self.max_peel_count;
        options.forced_peel_count = self.peel_count;
        options.expansion_budget = self.expansion_budget;
        options.range_check_budget = self.range_check_budget;
        options.unswitch_budget = self.unswitch_budget;
        options.strip_length = self.strip_length;
        options.rotate_budget = self.rotate_budget;
        options.select_budget = self.select_budget;
        options.inline_budget = self.inline_budget;
        pipeline
    }
}
