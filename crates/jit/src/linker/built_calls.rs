//! Checks the calls that a builder has made against their callees.
//!
//! In other IR a call with the wrong types is valid for as long as it does not run, and front ends
//! of C make such calls. So only those are checked that say where they were built.

use chrec_ir::{BUILT_AT, SourceFunction, ValueId};
use chrec_lower::{ErrorKind, ItemError, ItemKind, Module, read_item, resolve};
use chrec_program::{Diagnostics, plain_name};
use salsa::Database;

use super::Linker;
use crate::{LinkError, Name, Signature};

impl Linker {
    /// Checks those of `names` that are functions of the main module.
    pub(super) fn check_built_calls<'a>(
        &self,
        db: &dyn Database,
        module: Module,
        names: impl IntoIterator<Item = &'a Name>,
    ) -> Result<(), Diagnostics> {
        let mut faults = Vec::new();
        for &item in names.into_iter().filter_map(|name| module.names(db).get(name)) {
            if item.source(db).as_text().is_none_or(|text| text.contains(BUILT_AT))
                && let Some(function) = &read_item(db, module, item).function
            {
                let calls = function.body.all_instructions();
                let errors: Vec<ItemError> =
                    calls.filter_map(|call| self.mismatch(db, module, function, call)).collect();
                if !errors.is_empty() {
                    faults.push((item, errors));
                }
            }
        }
        if faults.is_empty() { Ok(()) } else { Err(Diagnostics::in_items(db, module, faults)) }
    }

    fn mismatch(
        &self,
        db: &dyn Database,
        module: Module,
        function: &SourceFunction,
        value: ValueId,
    ) -> Option<ItemError> {
        let call = function.body.get(value);
        let declared = Signature::of_declaration(call.callee_signature()?);
        let (_, place) = function.annotations.attachments(value).find(|own| own.0 == BUILT_AT)?;
        let name = function.body.get(call.callee()?).symbol()?.name(&function.symbols);
        let is_declaration = resolve(db, module, name)?.kind(db) == ItemKind::Declaration;
        let host = self.runtime.host_signature(name).filter(|_| is_declaration);

        let called = Signature::of_call(call);
        let own = std::iter::once(&declared).chain(host).find(|own| !own.accepts(&called))?;
        let place = plain_name(place.trim_start_matches(['!', '{']).trim_end_matches('}'));
        let message =
            format!("mistake at {place}: {}", LinkError::wrong_signature(name, own, &called));
        Some(ItemError::new(ErrorKind::Invalid, function.range(value)?, message))
    }
}
