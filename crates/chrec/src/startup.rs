//! The functions that a program runs before and after its `main`.

use chrec_ir::{Op, ValueId};
use chrec_lower::{resolve, variable};

use crate::{Diagnostics, Session};

impl Session {
    /// The constructors, in the order in which they run.
    pub(crate) fn constructors(&self) -> Result<Vec<&str>, Diagnostics> {
        self.by_priority("@llvm.global_ctors")
    }

    /// The destructors, in the order in which they run.
    pub(crate) fn destructors(&self) -> Result<Vec<&str>, Diagnostics> {
        Ok(self.by_priority("@llvm.global_dtors")?.into_iter().rev().collect())
    }

    /// Each entry of `list` is a priority, a function that may be null, and some data.
    fn by_priority(&self, list: &str) -> Result<Vec<&str>, Diagnostics> {
        let (db, module) = (self.db(), self.module());
        let Some(item) = resolve(db, module, list) else { return Ok(Vec::new()) };
        let read = self.with_item(item, || variable(db, module, item))?;
        let Some(read) = read else { return Ok(Vec::new()) };
        let constants = &read.constants;
        let entry = |&entry: &ValueId| {
            let &[priority, mut function, ..] = &constants[entry].operands[..] else { return None };
            while constants[function].op != Op::Global {
                function = *constants[function].operands.first()?;
            }
            let priority = constants[priority].as_int(|word| &constants[word]);
            Some((priority, read.annotations.spelling(function)))
        };
        let entries = read.initializer.iter().flat_map(|&all| &constants[all].operands[..]);
        let mut functions: Vec<_> = entries.filter_map(entry).collect();
        functions.sort_by_key(|&(priority, _)| priority);
        Ok(functions.into_iter().map(|(_, name)| name).collect())
    }
}
