//! Runs a module as a C program.

use std::ffi::OsString;
use std::sync::Arc;

use chrec_ir::Type;

use super::Runtime;
use crate::host::{Linkage, PendingCall, Startup, Stub};
use crate::{LinkError, Name, Signature, Trap};

/// What `main` may take: any number of the first of these. So may constructors and destructors.
const MAIN_PARAMETERS: [Type; 3] = [Type::Int(32), Type::Pointer(0), Type::Pointer(0)];

/// The functions of a program, each list in the order in which it runs.
pub struct ProgramNames {
    /// What runs first.
    pub constructors: Vec<Name>,
    /// What gives the exit status.
    pub main: Name,
    /// What runs after all exit handlers.
    pub destructors: Vec<Name>,
}

/// A compiled program that is linked to have the process to itself.
pub struct Executable(Startup);

impl Executable {
    /// Runs the program in place of the caller, and ends the process when it ends. `arguments`
    /// starts with its name.
    pub fn exec(&self, arguments: &[OsString]) -> ! {
        self.0
            .exec(&arguments.iter().map(|argument| argument.as_encoded_bytes()).collect::<Vec<_>>())
    }
}

impl Runtime {
    /// Runs the program as one call, and gives its exit status. The outer error says that it could
    /// not be started.
    pub fn run_program(
        &mut self,
        pending: &PendingCall,
        names: &ProgramNames,
        arguments: &[&[u8]],
    ) -> Result<Result<i32, Trap>, LinkError> {
        Ok(self.startup(names)?.run(arguments, pending))
    }

    /// Links C's library with no stand-ins, so that `exit` ends the process. Nothing that is
    /// installed is freed after this.
    pub fn own_process(&mut self) -> Result<(), LinkError> {
        if self.symbols.libc == Some(Linkage::OwnProcess) {
            return Ok(());
        }
        self.instance.keep_for_good();
        self.link(|link| link.set_libc(Linkage::OwnProcess))
    }

    /// The program, after [`Runtime::own_process`].
    pub fn executable(&mut self, names: &ProgramNames) -> Result<Executable, LinkError> {
        self.own_process()?;
        self.startup(names).map(Executable)
    }

    fn startup(&mut self, names: &ProgramNames) -> Result<Startup, LinkError> {
        let status_bits = self.signature(&names.main)?.result().int_width().unwrap_or(0);
        let main = self.entry_point(&names.main)?;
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
