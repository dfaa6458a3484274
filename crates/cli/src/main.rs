//! The `chrec` command.

mod analyze;
mod arguments;
mod files;
mod opt;
mod repl;
mod run;

use std::io::ErrorKind;
use std::process::ExitCode;

use arguments::{Arguments, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    let result = match &arguments.command {
        Command::Check(source) => {
            source.open(arguments.jobs).and_then(|session| source.locate(session.check()))
        }
        Command::Analyze(options) => analyze::run(options, arguments.jobs),
        Command::Repl(options) => repl::run(options, arguments.jobs),
        Command::Run(options) => run::run(options, arguments.jobs),
        Command::Opt(options) => opt::run(options, arguments.jobs),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of our output has seen all that it wants.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            match error.downcast_ref::<files::Located>() {
                Some(located) => eprint!("{located}"),
                None => eprintln!("error: {error:#}"),
            }
            ExitCode::FAILURE
        }
    }
}
