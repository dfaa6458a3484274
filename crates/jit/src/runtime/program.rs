//! Runs a module as a C program.

use std::ffi::OsString;
use std::sync::Arc;

use chrec_ir::Type;

use super::Runtime;
use crate::host::{Mode, PendingCall, Startup, Stub};
use crate::{LinkError, Name, Signature, Trap};

/// What `main` may take: any number of the first of these. So may constructors and destructors.
const MAIN_PARAMETERS: [Type; 3] = [Type::Int(32), Type::Pointer(0), Type::Pointer(0)];

/// The functions that a program starts from, each list in the order in which it runs.
#[derive(Default)]
pub(crate) struct StartupNames {
    pub(crate) constructors: Vec<Name>,
    /// `None` if only the constructors are to run.
    pub(crate) main: Option<Name>,
    pub(crate) destructors: Vec<Name>,
}

/// A compiled program that is to have the process to itself, as under `chrec run`.
pub struct Executable(Startup);

impl Executable {
    /// Runs the program in place of the caller, and ends the process when it ends. `arguments`
    /// starts with the program's name. A trap prints its message and ends the process with status
    /// 1.
    pub fn exec(self, arguments: &[OsString]) -> ! {
        self.0
            .exec(&arguments.iter().map(|argument| argument.as_encoded_bytes()).collect::<Vec<_>>())
    }
}

impl Runtime {
    /// Runs the program as one call, and gives its exit status. The outer error says that it could
    /// not be started.
    pub(crate) fn run_program(
        &mut self,
        pending: &PendingCall,
        names: &StartupNames,
        arguments: &[&[u8]],
    ) -> Result<Result<i32, Trap>, LinkError> {
        Ok(self.startup(names)?.run(arguments, pending))
    }

    /// Runs the constructors as one call, and leaves the destructors among the exit handlers.
    pub(crate) fn construct(
        &mut self,
        names: &StartupNames,
    ) -> Result<Result<(), Trap>, LinkError> {
        Ok(self.startup(names)?.construct())
    }

    /// Links C's library with no stand-ins, so that `exit` ends the process. Nothing that is
    /// installed is freed after this.
    pub(crate) fn own_process(&mut self) -> Result<(), LinkError> {
        if self.symbols.libc == Some(Mode::OwnProcess) {
            return Ok(());
        }
        self.instance.keep_for_good();
        self.link(|link| link.set_libc(Mode::OwnProcess))
    }

    /// The program, after [`Runtime::own_process`].
    pub(crate) fn executable(&mut self, names: &StartupNames) -> Result<Executable, LinkError> {
        self.own_process()?;
        self.startup(names).map(Executable)
    }

    fn startup(&mut self, names: &StartupNames) -> Result<Startup, LinkError> {
        let (mut main, mut status_bits) = (None, 0);
        if let Some(name) = &names.main {
            status_bits = self.signature(name)?.result().int_width().unwrap_or(0);
            main = Some(self.entry_point(name)?);
        }
        let mut all = |names: &[Name]| {
            names.iter().map(|name| self.entry_point(name)).collect::<Result<_, _>>()
        };
        let (constructors, destructors) = (all(&names.constructors)?, all(&names.destructors)?);
        Ok(Startup {
            instance: Arc::clone(&self.instance),
            constructors,
            destructors,
            main,
            status_bits,
        })
    }

    fn entry_point(&mut self, name: &Name) -> Result<Arc<Stub>, LinkError> {
        let own = match self.signature(name) {
            Err(LinkError::NoSignature(_)) => &Signature::new([], Type::Void),
            own => own?,
        };
        let parameters = MAIN_PARAMETERS.into_iter().take(own.parameters().len());
        let called = Signature::new(parameters, own.result().clone());
        // A larger result would need a place from the caller.
        if !own.accepts(&called) || !crate::typed::fits_registers(own.result()) {
            return Err(LinkError::NotAnEntry {
                name: name.clone(),
                signature: Box::new(own.clone()),
            });
        }
        Ok(self.entry(name, &called)?.stub)
    }
}
