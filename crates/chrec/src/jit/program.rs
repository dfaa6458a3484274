//! Runs a module as a C program.

use chrec_jit::{Name, Unit};

use super::linker::request_error;
use super::{Error, Jit, Trap, TrapKind, Type, Value};
use crate::Diagnostics;

/// The size of an entry of `@llvm.global_ctors`: a priority, a function and some data.
const ENTRY_SIZE: usize = 24;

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
            return Err(request_error(format!(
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

        let mut run = || {
            self.listed("@llvm.global_ctors")?
                .iter()
                .try_for_each(|name| self.call(name, &[]).map(drop))?;
            self.call(entry, &values[..types.len()])
        };
        let status = match run() {
            Ok(Value::Int(status)) => status as i32,
            Ok(_) => 0,
            Err(Error::Trap(Trap { kind: TrapKind::Exited(status), .. })) => status,
            Err(error) => return Err(error),
        };
        self.listed("@llvm.global_dtors")?
            .iter()
            .rev()
            .try_for_each(|name| self.call(name, &[]).map(drop))?;
        Ok(status)
    }

    /// The functions in a list of constructors or destructors, by rising priority.
    fn listed(&mut self, list: &str) -> Result<Vec<Name>, Diagnostics> {
        if self.session.source(list).is_none() {
            return Ok(Vec::new());
        }
        self.linker.link(&self.session.db, self.session.module, list)?;
        let Some(Unit::Variable(image)) = self.linker.unit(list) else { return Ok(Vec::new()) };
        let mut functions = Vec::new();
        for (offset, function) in
            image.pointers().iter().filter(|(offset, _)| offset % ENTRY_SIZE == 8)
        {
            let bytes = self.read(list, offset - 4)?;
            let priority = bytes.last_chunk().map(|&bytes| u32::from_le_bytes(bytes));
            functions.push((priority, function.base.clone()));
        }
        functions.sort_by_key(|function| function.0);
        Ok(functions.into_iter().map(|function| function.1).collect())
    }
}
