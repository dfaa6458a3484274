//! Runs a module as a C program.

use chrec_program::Retention;

use super::{Error, Executable, Jit};
use crate::{Diagnostics, Session};

impl Session {
    /// The same as [`Session::check`], for a caller who goes on to [`Jit::into_executable`]. It keeps
    /// only what that needs.
    ///
    /// ```
    /// assert!(chrec::Session::new("define i8 @f() { ret i8 %x }").check_executable().is_err());
    /// ```
    pub fn check_executable(&self) -> Result<(), Diagnostics> {
        self.map_definitions(Retention::Bodies, |_| {}).map(drop)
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
        self.linker.run_main(&self.session.db, self.session.module, entry, arguments)
    }

    /// Compiles the module as a program that calls C's library as native code does: its `exit` ends
    /// the process, and it cannot be interrupted. That holds for the handles of this JIT too.
    ///
    /// ```no_run
    /// let jit = chrec::jit::Jit::new("define i32 @main() { ret i32 3 }");
    /// jit.into_executable("main")?.exec(&["program".into()]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_executable(self, entry: &str) -> Result<Executable, Diagnostics> {
        let Jit { session, linker } = self;
        let executable = linker.into_executable(&session.db, session.module, entry)?;
        // To free it would only delay the start.
        std::mem::forget(session);
        Ok(executable)
    }
}
