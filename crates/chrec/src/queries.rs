//! The queries that join the inputs to the content keys, and the results back to text.

use std::hash::BuildHasher;
use std::sync::Arc;

use chrec_analysis::{Code, violations};
use chrec_ir::{Body, Origins, Place, PrintedFunction, Printing, print_function};
use chrec_lower::{
    Function, Item, ItemError, ItemKind, Module, ModuleMetadata, read_item, reference_errors,
    resolve,
};
use chrec_transform::{Pipeline, Revision, Schedule, optimize};
use salsa::Database;

use crate::names::global_name;

/// New metadata is numbered from here up, far above what front ends use.
const FIRST_FRESH_METADATA: u32 = 1_000_000_000;

/// A pipeline as a key.
pub(crate) fn schedule<'db>(db: &'db dyn Database, pipeline: &Pipeline) -> Schedule<'db> {
    Schedule::new(db, &pipeline.passes, &pipeline.options)
}

/// The definition of the function `name`, which may come with or without its `@` and quotes.
pub(crate) fn definition(db: &dyn Database, module: Module, name: &str) -> Option<Item> {
    resolve(db, module, &global_name(name)).filter(|item| item.kind(db) == ItemKind::Definition)
}

/// A function that parses and verifies, as it was read and as a content key.
pub(crate) fn function(
    db: &dyn Database,
    module: Module,
    item: Item,
) -> Option<(&Function, Code<'_>)> {
    let code = code(db, module, item).filter(|&code| violations(db, code).is_empty())?;
    Some((read_item(db, module, item).function.as_ref()?, code))
}

#[salsa::tracked(returns(copy))]
fn code<'db>(db: &'db dyn Database, module: Module, item: Item) -> Option<Code<'db>> {
    Some(Code::new(db, Arc::clone(&read_item(db, module, item).function.as_ref()?.body)))
}

/// Everything that is wrong with an item.
#[salsa::tracked(returns(deref))]
pub(crate) fn item_errors(db: &dyn Database, module: Module, item: Item) -> Vec<ItemError> {
    let read = read_item(db, module, item);
    let mut errors = read.errors.clone();
    errors.extend(reference_errors(db, module, item, read));
    if let Some(function) = &read.function
        && let Some(code) = code(db, module, item)
    {
        let names = &function.annotations;
        errors.extend(violations(db, code).iter().map(|violation| {
            let (at, subject) = match violation.place {
                Place::Instruction(at) => (at, String::new()),
                Place::Operand(at, value) => (at, format!("`%{}` ", names.value_name(value))),
                Place::Target(at, block) => (at, format!("`%{}` ", names.block_name(block))),
            };
            ItemError { range: function.ranges[at].clone(), message: subject + &violation.message }
        }));
    }
    errors.sort_by_key(|error| error.range.start);
    errors
}

/// A function, and what a schedule makes of it.
pub(crate) fn optimized<'db>(
    db: &'db dyn Database,
    module: Module,
    item: Item,
    schedule: Schedule<'db>,
) -> Option<(&'db Function, Option<&'db Revision<'db>>)> {
    let (function, code) = function(db, module, item)?;
    Some((function, optimize(db, code, schedule)))
}

/// An optimised function as text. Its new metadata is numbered by its name and by `salt`, so that
/// the text does not depend on the other functions.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn printed<'db>(
    db: &'db dyn Database,
    module: Module,
    item: Item,
    schedule: Schedule<'db>,
    salt: u32,
) -> Option<PrintedFunction> {
    let (function, revision) = optimized(db, module, item, schedule)?;
    Some(print(db, module, item, function, revision.map(|revision| revision.parts(db)), salt))
}

pub(crate) fn print(
    db: &dyn Database,
    module: Module,
    item: Item,
    function: &Function,
    revised: Option<(&Body, &Origins)>,
    salt: u32,
) -> PrintedFunction {
    let _span = tracing::debug_span!("print", name = item.name(db).as_deref()).entered();
    let hash = rustc_hash::FxBuildHasher.hash_one((item.name(db), salt));
    print_function(Printing {
        source: &function.body,
        annotations: &function.annotations,
        revised,
        metadata: &ModuleMetadata { db, module },
        first_metadata_number: FIRST_FRESH_METADATA + (hash % 3_000_000_000) as u32,
    })
}
