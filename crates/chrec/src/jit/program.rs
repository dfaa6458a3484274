//! Runs a module as a C program.

use super::{Error, Jit, Trap, TrapKind, Type, Value};
use crate::Diagnostics;

impl Jit {
    /// Runs the module's constructors, then `entry` as C's `main`, then its destructors, and gives
    /// the exit status. `arguments` starts with the program's name.
    ///
    /// ```
    /// let mut jit = chrec::jit::Jit::new("define i32 @main(i32 %argc, ptr %argv) { ret i32 %argc }");
    /// assert_eq!(jit.run_main("main", &["program".into(), "first".into()])?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_main(&mut self, entry: &str, arguments: &[String]) -> Result<i32, Error> {
        let signature = self.signature(entry)?;
        let types: Vec<&Type> = signature.parameters().collect();
        if !matches!(
            types[..],
            [] | [Type::Int(32), Type::Pointer(0)]
                | [Type::Int(32), Type::Pointer(0), Type::Pointer(0)]
        ) {
            return Err(Diagnostics::of_request(format!(
                "{entry} is `{signature}`, but must take nothing or (i32, ptr)"
            ))
            .into());
        }
        // C lets a program keep these until the process ends.
        let copy = |text: &String| [text.as_bytes(), &[0]].concat().leak().as_mut_ptr() as usize;
        let table = arguments.iter().map(copy).chain([0]).collect::<Vec<_>>().leak();
        let [argv, no_environment] =
            [0, arguments.len()].map(|start| Value::Pointer(table[start..].as_mut_ptr() as usize));
        let values = [Value::Int(arguments.len() as i128), argv, no_environment];

        let [constructors, destructors] =
            [self.session.constructors()?, self.session.destructors()?]
                .map(|names| names.into_iter().map(str::to_owned).collect::<Vec<_>>());
        let result =
            self.call_each(&constructors).and_then(|()| self.call(entry, &values[..types.len()]));
        if let Err(Error::Trap(Trap { kind: TrapKind::ExitedAtOnce(_), .. })) = result {
            return status(result);
        }
        let result = Value::Int(status(result)?.into());
        status(self.call_each(&destructors).map(|()| result))
    }

    fn call_each(&mut self, names: &[String]) -> Result<(), Error> {
        names.iter().try_for_each(|name| self.call(name, &[]).map(drop))
    }
}

/// The exit status of a program that returned this, or called `exit`.
fn status(result: Result<Value, Error>) -> Result<i32, Error> {
    match result {
        Ok(Value::Int(status)) => Ok(status as i32),
        Ok(_) => Ok(0),
        Err(Error::Trap(Trap {
            kind: TrapKind::Exited(status) | TrapKind::ExitedAtOnce(status),
            ..
        })) => Ok(status),
        Err(error) => Err(error),
    }
}
