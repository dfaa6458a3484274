//! A module as the interpreter sees it, and the two ways to run it.

use std::io::Write;
use std::sync::Arc;

use chrec_ir::{Body, SizedType, Symbols, Target, ValueId, Values};

use crate::evaluate::FREEZE_CHOICES;
use crate::machine::Machine;
use crate::{Argument, Failure, Observation, Stop};

/// The definitions of a module. Every body must have passed the verifier.
///
/// ```
/// let session = chrec::Session::new("define i32 @main() { ret i32 7 }");
/// let program = session.program()?;
/// assert_eq!(program.run_main("@main", &[], 100, &mut std::io::stdout())?, 7);
/// assert_eq!(program.observe("@main", &[], 100).result?.to_string(), "7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Program<'a> {
    /// The module's byte order and pointer widths.
    #[doc(hidden)]
    pub target: Arc<Target>,
    /// Each name, with its `@`, and what it stands for. Any other name is an external function.
    #[doc(hidden)]
    pub definitions: Vec<(&'a str, Definition<'a>)>,
    /// The functions that run before `main`, in order.
    #[doc(hidden)]
    pub constructors: Vec<&'a str>,
    /// Those that run after it.
    #[doc(hidden)]
    pub destructors: Vec<&'a str>,
}

/// What a global name stands for.
#[derive(Clone, Copy)]
pub enum Definition<'a> {
    /// A function with a body.
    Function(Function<'a>),
    /// A variable or a constant.
    Variable(Variable<'a>),
    /// Another name for the address that is its initialiser.
    Alias(Variable<'a>),
}

/// A function as it was read.
///
/// ```
/// let session = chrec::Session::new("define void @f(i8 %x, ptr %p) { ret void }");
/// let (name, function) = session.program()?.functions().next().unwrap();
/// assert_eq!((name, function.body.parameters().len()), ("@f", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// Its code. Each constant comes after its operands.
    pub body: &'a Body,
    /// The names of the globals that it uses.
    pub symbols: &'a Symbols,
}

/// A global variable as it was read.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    /// Its type.
    pub ty: &'a SizedType,
    /// Its alignment in bytes.
    pub align: u64,
    /// Whether writing to it is undefined.
    pub is_constant: bool,
    /// `None` for an external variable, which starts as zeros.
    pub initializer: Option<ValueId>,
    /// The initialiser and its parts.
    pub constants: &'a Values,
    /// The names of the globals among those.
    pub symbols: &'a Symbols,
}

impl<'a> Program<'a> {
    /// The functions that have bodies, with their names.
    pub fn functions(&self) -> impl Iterator<Item = (&'a str, Function<'a>)> + '_ {
        self.definitions.iter().filter_map(|&(name, definition)| match definition {
            Definition::Function(function) => Some((name, function)),
            _ => None,
        })
    }

    /// Runs the constructors, `entry` as C's `main` and the destructors, for at most `fuel` steps
    /// in all, and gives the exit status. `arguments` starts with the program's name.
    pub fn run_main(
        &self,
        entry: &str,
        arguments: &[String],
        fuel: u64,
        output: &mut dyn Write,
    ) -> Result<i32, Failure> {
        let mut machine = Machine::new(self, fuel, output);
        match machine.run_main(entry, arguments) {
            Ok(status) | Err(Stop::Exited(status) | Stop::ExitedAtOnce(status)) => Ok(status),
            Err(stop) => Err(machine.failure(stop)),
        }
    }

    /// Calls `entry` and records all that can be seen from outside. A call of an unknown function
    /// becomes an [`crate::Event`], and gives a result that depends only on what came before.
    pub fn observe(&self, entry: &str, arguments: &[Argument], fuel: u64) -> Observation {
        self.observe_with(entry, arguments, fuel, FREEZE_CHOICES[0])
    }

    /// The same, with `freeze` making `frozen` of poison.
    pub(crate) fn observe_with(
        &self,
        entry: &str,
        arguments: &[Argument],
        fuel: u64,
        frozen: u128,
    ) -> Observation {
        let mut output = Vec::new();
        let observation = Machine::new(self, fuel, &mut output).observe(entry, arguments, frozen);
        Observation { output, ..observation }
    }
}
