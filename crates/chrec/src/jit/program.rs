//! Runs a module as a C program.

use std::ffi::OsString;

use chrec_jit::{Name, ProgramNames, flush_c_output};
use chrec_program::{constructors, destructors};

use super::{Error, Jit};
use crate::Diagnostics;

/// A compiled program that is to have the process to itself, as under `chrec run`.
pub struct Executable {
    program: chrec_jit::Executable,
    /// To free the session would only delay the start.
    _jit: Jit,
}

impl Executable {
    /// Runs the program in place of the caller, and ends the process when it ends. `arguments`
    /// starts with the program's name. A trap prints its message and ends the process with status
    /// 1.
    pub fn exec(self, arguments: &[OsString]) -> ! {
        self.program.exec(arguments)
    }
}

impl Jit {
    /// Runs the module's constructors, then `entry` as C's `main`, then its exit handlers and
    /// destructors, and gives the exit status. `arguments` starts with the program's name. Threads
    /// that the program has left running end with it.
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new("define i32 @main(i32 %argc, ptr %argv) { ret i32 %argc }");
    /// assert_eq!(jit.run_main("main", &["program".into(), "first".into()])?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_main(&mut self, entry: &str, arguments: &[String]) -> Result<i32, Error> {
        let pending = self.linker.runtime.begin_call();
        let names = self.link_program(entry)?;
        let arguments: Vec<&[u8]> = arguments.iter().map(String::as_bytes).collect();
        let result = self.linker.runtime.run_program(&pending, &names, &arguments)?;
        flush_c_output();
        Ok(result?)
    }

    /// Compiles the module as a program that calls C's library as native code does: its `exit` ends
    /// the process, and it cannot be interrupted. That holds for the handles of this JIT too.
    ///
    /// ```no_run
    /// let jit = chrec::jit::Jit::new("define i32 @main() { ret i32 3 }");
    /// jit.into_executable("main")?.exec(&["program".into()]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_executable(mut self, entry: &str) -> Result<Executable, Diagnostics> {
        self.linker.runtime.own_process()?;
        let names = self.link_program(entry)?;
        Ok(Executable { program: self.linker.runtime.executable(&names)?, _jit: self })
    }

    /// Compiles all that the program starts from, so that none of it fails half way through.
    fn link_program(&mut self, entry: &str) -> Result<ProgramNames, Diagnostics> {
        let Jit { session, linker } = self;
        let mut link = |name: &str| linker.link(&session.db, session.module, name);
        let main = link(entry)?;
        let mut link_all =
            |names: Vec<&str>| names.into_iter().map(&mut link).collect::<Result<Vec<Name>, _>>();
        let constructors = link_all(constructors(&session.db, session.module)?)?;
        let destructors = link_all(destructors(&session.db, session.module)?)?;
        Ok(ProgramNames { constructors, main, destructors })
    }
}
