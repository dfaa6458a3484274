//! The functions that a program runs before and after its `main`.

use chrec_ir::ValueId;
use chrec_lower::{Module, resolve, variable};
use salsa::Database;

use crate::{Diagnostics, check_item};

/// The constructors, in the order in which they run.
pub fn constructors(db: &dyn Database, module: Module) -> Result<Vec<&str>, Diagnostics> {
    by_priority(db, module, "@llvm.global_ctors")
}

/// The destructors, in the order in which they run.
pub fn destructors(db: &dyn Database, module: Module) -> Result<Vec<&str>, Diagnostics> {
    Ok(by_priority(db, module, "@llvm.global_dtors")?.into_iter().rev().collect())
}

/// Each entry of `list` is a priority, a function that may be null, and some data.
fn by_priority<'db>(
    db: &'db dyn Database,
    module: Module,
    list: &str,
) -> Result<Vec<&'db str>, Diagnostics> {
    let Some(item) = resolve(db, module, list) else { return Ok(Vec::new()) };
    let read = check_item(db, module, item, || variable(db, module, item));
    let Some(read) = read.map_err(|fault| Diagnostics::in_items(db, module, [fault]))? else {
        return Ok(Vec::new());
    };
    let constants = &read.constants;
    let entry = |&entry: &ValueId| {
        let &[priority, mut function, ..] = constants.get(entry).operands else { return None };
        while constants.get(function).symbol().is_none() {
            function = *constants.get(function).operands.first()?;
        }
        Some((
            constants.as_int(priority),
            constants.get(function).symbol()?.name(&read.symbols).as_str(),
        ))
    };
    let entries = read.initializer.iter().flat_map(|&all| constants.get(all).operands);
    let mut functions: Vec<_> = entries.filter_map(entry).collect();
    functions.sort_by_key(|&(priority, _)| priority);
    Ok(functions.into_iter().map(|(_, name)| name).collect())
}
