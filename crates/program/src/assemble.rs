//! Joins the texts of a module's items.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use std::sync::Arc;

use chrec_ir::PrintedFunction;
use chrec_lower::{Item, ItemKind, Module};
use chrec_transform::Pipeline;
use salsa::Database;

use crate::runs::{Part, parts, read_run};
use crate::{Definition, Retention};

/// The optimised module, given the text of each function in order. No item may have errors.
pub fn assemble(
    db: &dyn Database,
    module: Module,
    pipeline: &Pipeline,
    mut functions: Vec<Arc<PrintedFunction>>,
) -> String {
    let _span = tracing::debug_span!("assemble").entered();
    let mut additions = Additions::new(db, module, pipeline);
    let items = parts(db, module).iter().filter_map(|part| part.as_definition());
    for (item, function) in items.zip(&mut functions) {
        additions.add(item, function);
    }

    let mut functions = functions.iter();
    let mut pieces = Vec::with_capacity(parts(db, module).len() * 2);
    let mut previous = None;
    for &part in parts(db, module) {
        let (kind, text) = match part {
            Part::Definition(_) => {
                (ItemKind::Definition, functions.next().map_or("", |function| &function.text))
            }
            Part::Run(run) => {
                (run.first(db).kind(db), read_run(db, run).map_or("", |read| &read.text))
            }
        };
        if text.is_empty() {
            continue;
        }
        if previous
            .replace(kind)
            .is_some_and(|previous| previous != kind || kind == ItemKind::Definition)
        {
            pieces.push("\n");
        }
        pieces.push(text);
    }
    pieces.extend(additions.declarations());
    pieces.concat()
}

/// One optimised function, followed by what it needs and the module lacks.
pub fn function_text(definition: &Definition<'_>, pipeline: &Pipeline) -> String {
    let mut additions = Additions::new(definition.db, definition.module, pipeline);
    let mut function = definition.printed(pipeline);
    additions.add(definition.item, &mut function);
    std::iter::once(&*function.text).chain(additions.declarations()).collect()
}

/// What optimised functions add to a module: metadata, whose numbers must be kept apart from all
/// others, and the declarations of functions that passes call.
struct Additions<'db> {
    db: &'db dyn Database,
    module: Module,
    pipeline: &'db Pipeline,
    /// The start and end of each function's numbers.
    taken: BTreeMap<u32, u32>,
    /// The line for each name.
    declarations: BTreeMap<String, String>,
}

impl<'db> Additions<'db> {
    fn new(db: &'db dyn Database, module: Module, pipeline: &'db Pipeline) -> Self {
        Additions { db, module, pipeline, taken: BTreeMap::new(), declarations: BTreeMap::new() }
    }

    /// Takes note of what a function adds. If its numbers are taken, it is printed with others.
    fn add(&mut self, item: Item, function: &mut Arc<PrintedFunction>) {
        let mut salt = 0;
        while !self.claim(function.metadata_numbers.clone())
            && let Ok(definition) =
                Definition::of(self.db, self.module, item, Retention::Everything)
        {
            salt += 1;
            *function = definition.printed_with_salt(self.pipeline, salt);
        }
        let names = self.module.names(self.db);
        self.declarations.extend(
            function.declarations.iter().filter(|(name, _)| !names.contains_key(name)).cloned(),
        );
    }

    fn declarations(&self) -> impl Iterator<Item = &str> {
        let gap = (!self.declarations.is_empty()).then_some("\n");
        gap.into_iter().chain(self.declarations.values().map(String::as_str))
    }

    fn claim(&mut self, numbers: Range<u32>) -> bool {
        if numbers.is_empty() {
            return true;
        }
        let (names, mut name) = (self.module.names(self.db), String::new());
        let is_defined = |number: u32| {
            name.clear();
            _ = write!(name, "!{number}");
            names.contains_key(&name)
        };
        let before = self.taken.range(..numbers.end).next_back();
        let free =
            before.is_none_or(|(_, &end)| end <= numbers.start) && !numbers.clone().any(is_defined);
        if free {
            self.taken.insert(numbers.start, numbers.end);
        }
        free
    }
}
