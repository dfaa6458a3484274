//! Keeps a failure of chrec's own in one item from spreading.
//!
//! A query that panics leaves no memo behind, so the database is as good afterwards as before.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use chrec_lower::{ErrorKind, Item, ItemError, ItemKind};
use chrec_transform::PassFailure;
use salsa::{Cancelled, Database};
use smol_str::SmolStr;

use crate::Fault;

thread_local!(static FUNCTION: RefCell<Option<SmolStr>> = const { RefCell::new(None) });

/// The function for which this thread is working, with its `@`.
pub fn current_function() -> Option<SmolStr> {
    FUNCTION.with_borrow(Clone::clone)
}

/// Puts the queries that `work` runs down to `item`, if that is a function.
pub(crate) fn charge_to<T>(db: &dyn Database, item: Item, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<SmolStr>);
    impl Drop for Restore {
        fn drop(&mut self) {
            FUNCTION.set(self.0.take());
        }
    }
    let _outer = (item.kind(db) == ItemKind::Definition)
        .then(|| Restore(FUNCTION.replace(item.name(db).clone())));
    work()
}

/// Does `work`, and makes of a panic an error in `item`.
pub fn guarded<T>(db: &dyn Database, item: Item, work: impl Fn() -> T) -> Result<T, Fault> {
    loop {
        match charge_to(db, item, || catch_unwind(AssertUnwindSafe(&work))) {
            Ok(result) => return Ok(result),
            Err(payload) => match payload.downcast_ref::<Cancelled>() {
                // The thread that we waited for has stopped. Trying it ourselves shows why.
                Some(Cancelled::PropagatedPanic) => {}
                Some(_) => resume_unwind(payload),
                None => return Err((item, vec![failure(db, item, &*payload)])),
            },
        }
    }
}

fn failure(db: &dyn Database, item: Item, payload: &dyn Any) -> ItemError {
    let name = item.name(db).as_deref().unwrap_or("this item");
    let first_line = 0..item.text(db).lines().next().unwrap_or_default().len() as u32;
    let cause = match payload.downcast_ref::<PassFailure>() {
        Some(failure) if !failure.is_built_in => {
            return ItemError::new(ErrorKind::Pass, first_line, format!("in {name}, {failure}"));
        }
        Some(failure) => &failure.to_string(),
        None => {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic")
        }
    };
    ItemError::new(
        ErrorKind::Bug,
        first_line,
        format!("this is a bug in chrec, met while working on {name}: {cause}"),
    )
}
