//! Keeps a failure of chrec's own in one item from spreading.
//!
//! A query that panics leaves no memo behind, so the database is as good afterwards as before.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use chrec_lower::{Item, ItemError, Module};
use salsa::{Cancelled, Database};

use crate::log::charge_to;
use crate::queries::item_errors;

/// Checks the item and, if nothing is wrong with it, does `work`. A panic becomes an error.
pub(crate) fn checked<T>(
    db: &dyn Database,
    module: Module,
    item: Item,
    work: impl Fn() -> T,
) -> Result<T, Vec<ItemError>> {
    guarded(db, item, || match item_errors(db, module, item) {
        [] => Ok(work()),
        errors => Err(errors.to_vec()),
    })?
}

/// Does `work`, and makes of a panic an error in `item`.
pub(crate) fn guarded<T>(
    db: &dyn Database,
    item: Item,
    work: impl Fn() -> T,
) -> Result<T, Vec<ItemError>> {
    loop {
        match charge_to(db, item, || catch_unwind(AssertUnwindSafe(&work))) {
            Ok(result) => return Ok(result),
            Err(payload) => match payload.downcast_ref::<Cancelled>() {
                // The thread that we waited for has stopped. Trying it ourselves shows why.
                Some(Cancelled::PropagatedPanic) => {}
                Some(_) => resume_unwind(payload),
                None => return Err(vec![bug(db, item, &*payload)]),
            },
        }
    }
}

fn bug(db: &dyn Database, item: Item, payload: &dyn Any) -> ItemError {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    let name = item.name(db).as_deref().unwrap_or("this item");
    let first_line = item.text(db).lines().next().unwrap_or_default();
    ItemError {
        range: 0..first_line.len() as u32,
        message: format!("this is a bug in chrec, met while working on {name}: {cause}"),
    }
}
