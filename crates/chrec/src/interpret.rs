//! The reference interpreter, which tracks poison and stops on undefined behaviour.
//!
//! ```
//! let session = chrec::Session::new("define i32 @main() {\n  ret i32 7\n}\n");
//! let status = session.program()?.run_main("@main", &[], 1000, &mut std::io::stdout())?;
//! assert_eq!(status, 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To run optimised code, read what [`Session::optimize`] wrote into a second session.

use std::sync::Arc;

use crate::{Diagnostics, Session};
pub use chrec_interp::{
    Argument, BUFFER_SIZE, Baseline, Event, Failure, Function, Mismatch, Observation, Program, Run,
    Scalar, Stop, Value, buffer_contents, edge_case_arguments,
};
use chrec_interp::{Definition, Variable};
use chrec_lower::{
    Item, ItemKind, VariableKind, data_layout, placement, read_item, resolve, variable,
};
use chrec_program::{constructors, destructors};

impl Session {
    /// The module as it stands, ready to be interpreted.
    pub fn program(&self) -> Result<Program<'_>, Diagnostics> {
        self.check()?;
        let (db, module) = (self.db(), self.module());
        let definition = |item: Item| match item.kind(db) {
            ItemKind::Definition => {
                let function = read_item(db, module, item).function.as_ref()?;
                Some(Definition::Function(Function {
                    body: &function.body,
                    symbols: &function.symbols,
                    linkage: placement(db, item).linkage,
                }))
            }
            ItemKind::Variable => {
                let read = variable(db, module, item)?;
                let variable = Variable {
                    ty: &read.ty,
                    align: read.align,
                    is_constant: read.kind == VariableKind::Constant,
                    linkage: placement(db, item).linkage,
                    initializer: read.initializer,
                    constants: &read.constants,
                    symbols: &read.symbols,
                };
                match read.kind {
                    VariableKind::IndirectFunction => None,
                    VariableKind::Alias => Some(Definition::Alias(variable)),
                    VariableKind::Mutable | VariableKind::Constant => {
                        Some(Definition::Variable(variable))
                    }
                }
            }
            _ => None,
        };
        let named = |&item: &Item| Some((item.name(db).as_deref()?, definition(item)?));
        let definitions = module.items(db).iter().filter_map(named).collect();
        Ok(Program {
            target: Arc::clone(&data_layout(db, module).target),
            definitions,
            constructors: constructors(db, module)?,
            destructors: destructors(db, module)?,
        })
    }

    /// The text of the instruction at which a run of [`Session::program`] stopped.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @main() { %x = udiv i8 1, 0  ret i8 %x }");
    /// let failure = session.program()?.observe("@main", &[], 100).result.unwrap_err();
    /// assert_eq!(session.failing_instruction(&failure), Some("%x = udiv i8 1, 0"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn failing_instruction(&self, failure: &Failure) -> Option<&str> {
        let (db, module) = (self.db(), self.module());
        let (name, at) = failure.place.as_ref()?;
        let item = resolve(db, module, name)?;
        let range = read_item(db, module, item).function.as_ref()?.range(*at)?;
        item.text(db).get(range.start as usize..range.end as usize)
    }
}
