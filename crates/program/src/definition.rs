//! Checks items, and gives the functions that pass.

use std::sync::Arc;

use chrec_analysis::{Code, violations};
use chrec_ir::{Place, SourceFunction, Violation};
use chrec_lower::{
    ErrorKind, Item, ItemError, ItemKind, Module, ReadItem, read_item, reference_errors, resolve,
};
use salsa::Database;

use crate::{Diagnostics, Retention, global_name, guarded};

/// An item, and why it cannot be used.
pub type Fault = (Item, Vec<ItemError>);

/// A function that parses and verifies.
#[derive(Clone)]
pub struct Definition<'db> {
    /// The database that holds its module.
    pub db: &'db dyn Database,
    /// Its module.
    pub module: Module,
    /// Its text.
    pub item: Item,
    /// What that says.
    pub source: Arc<SourceFunction>,
    pub(crate) retention: Retention,
}

impl<'db> Definition<'db> {
    /// Checks a definition and, if nothing is wrong with it, does `work`. A panic becomes an error.
    pub fn with<T>(
        db: &'db dyn Database,
        module: Module,
        item: Item,
        retention: Retention,
        work: impl Fn(&Definition<'db>) -> T,
    ) -> Result<T, Fault> {
        guarded(db, item, || {
            Definition::of(db, module, item, retention).map(|definition| work(&definition))
        })?
    }

    /// Checks a definition.
    pub fn of(
        db: &'db dyn Database,
        module: Module,
        item: Item,
        retention: Retention,
    ) -> Result<Definition<'db>, Fault> {
        let (source, errors) = match retention {
            Retention::Everything => (
                read_item(db, module, item).function.clone(),
                item_errors(db, module, item).to_vec(),
            ),
            Retention::Bodies => (
                read_item(db, module, item).function.clone(),
                errors_keeping_no_analysis(db, module, item).to_vec(),
            ),
            Retention::Nothing => {
                let read = ReadItem::of(db, module, item);
                let errors =
                    find_errors(db, module, item, &read, |source| verify_aside(db, source));
                (read.function, errors)
            }
        };
        match source {
            Some(source) if errors.is_empty() => {
                Ok(Definition { db, module, item, source, retention })
            }
            _ => Err((item, errors)),
        }
    }

    /// Its name, with the `@`.
    pub fn name(&self) -> &'db str {
        self.item.name(self.db).as_deref().unwrap_or("@")
    }

    /// What `work` makes of its body as a content key, in the database that it is given.
    pub fn with_code<T>(&self, work: impl for<'a> FnOnce(&'a dyn Database, Code<'a>) -> T) -> T {
        self.retention.with_code(self.db, &self.source.body, work)
    }

    /// Its body as a key of the module's own database. A query that reads only this runs again
    /// only if the code changes.
    pub fn code(db: &'db dyn Database, module: Module, item: Item) -> Option<Code<'db>> {
        code(db, module, item)
    }
}

/// The definition of the function `name`, which may come with or without its `@` and quotes.
pub fn find_function(db: &dyn Database, module: Module, name: &str) -> Result<Item, Diagnostics> {
    let name = global_name(name);
    let item = resolve(db, module, &name).filter(|item| item.kind(db) == ItemKind::Definition);
    item.ok_or_else(|| {
        Diagnostics::new(ErrorKind::MissingSymbol, format!("no function `{name}` is defined"))
    })
}

/// Checks any item and, if nothing is wrong with it, does `work`. A panic becomes an error.
pub fn check_item<T>(
    db: &dyn Database,
    module: Module,
    item: Item,
    work: impl Fn() -> T,
) -> Result<T, Fault> {
    guarded(db, item, || match item_errors(db, module, item) {
        [] => Ok(work()),
        errors => Err((item, errors.to_vec())),
    })?
}

#[salsa::tracked(returns(copy))]
fn code<'db>(db: &'db dyn Database, module: Module, item: Item) -> Option<Code<'db>> {
    Some(Code::new(db, Arc::clone(&read_item(db, module, item).function.as_ref()?.body)))
}

/// Everything that is wrong with an item.
#[salsa::tracked(returns(deref))]
pub fn item_errors(db: &dyn Database, module: Module, item: Item) -> Vec<ItemError> {
    let verify = |_: &SourceFunction| {
        code(db, module, item).map_or(Vec::new(), |code| violations(db, code).to_vec())
    };
    find_errors(db, module, item, read_item(db, module, item), verify)
}

#[salsa::tracked(returns(deref))]
fn errors_keeping_no_analysis(db: &dyn Database, module: Module, item: Item) -> Vec<ItemError> {
    find_errors(db, module, item, read_item(db, module, item), |source| verify_aside(db, source))
}

fn verify_aside(db: &dyn Database, source: &SourceFunction) -> Vec<Violation> {
    Retention::Nothing.with_code(db, &source.body, |db, code| violations(db, code).to_vec())
}

fn find_errors(
    db: &dyn Database,
    module: Module,
    item: Item,
    read: &ReadItem,
    verify: impl FnOnce(&SourceFunction) -> Vec<Violation>,
) -> Vec<ItemError> {
    let mut errors = read.errors.clone();
    errors.extend(reference_errors(db, module, item, read));
    if let Some(source) = &read.function {
        errors.extend(verify(source).iter().map(|violation| locate(source, violation)));
    }
    errors.sort_by_key(|error| error.range.start);
    errors
}

fn locate(source: &SourceFunction, violation: &Violation) -> ItemError {
    let names = &source.annotations;
    let subject = match violation.place {
        Place::Instruction(_) => String::new(),
        Place::Operand(_, value) => format!("`%{}` ", names.value_name(value)),
        Place::Target(_, block) => format!("`%{}` ", names.block_name(block)),
    };
    ItemError::new(
        ErrorKind::Invalid,
        source.range(violation.instruction()).expect("it is an instruction"),
        subject + &violation.message,
    )
}
