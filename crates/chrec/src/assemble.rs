//! Joins the texts of a module's items.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use chrec_ir::PrintedFunction;
use chrec_lower::{Item, ItemKind, Module};
use chrec_transform::Schedule;
use salsa::Database;

use crate::parts::{Part, parts, read_run};
use crate::queries::printed;

/// The optimised module. No item may have errors. `ready` holds the first functions, if those
/// have been printed outside the database.
pub(crate) fn assemble<'db>(
    db: &'db dyn Database,
    module: Module,
    schedule: Schedule<'db>,
    ready: &'db [PrintedFunction],
) -> String {
    let mut ready = ready.iter();
    let _span = tracing::debug_span!("assemble").entered();
    let mut additions = Additions::new(db, module);
    let mut pieces = Vec::with_capacity(parts(db, module).len() * 2);
    let mut previous = None;
    for &part in parts(db, module) {
        let (kind, text) = match part {
            Part::Definition(item) => {
                (ItemKind::Definition, additions.function(item, schedule, ready.next()))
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

/// One optimised function, followed by what it needs and the module lacks. It may have no errors.
pub(crate) fn function_text(
    db: &dyn Database,
    module: Module,
    item: Item,
    schedule: Schedule<'_>,
) -> String {
    let mut additions = Additions::new(db, module);
    let text = additions.function(item, schedule, None);
    std::iter::once(text).chain(additions.declarations()).collect()
}

/// What optimised functions add to a module: metadata, whose numbers must be kept apart from all
/// others, and the declarations of functions that passes call.
struct Additions<'db> {
    db: &'db dyn Database,
    module: Module,
    /// The start and end of each function's numbers.
    taken: BTreeMap<u32, u32>,
    /// The line for each name.
    declarations: BTreeMap<&'db str, &'db str>,
}

impl<'db> Additions<'db> {
    fn new(db: &'db dyn Database, module: Module) -> Self {
        Additions { db, module, taken: BTreeMap::new(), declarations: BTreeMap::new() }
    }

    fn function(
        &mut self,
        item: Item,
        schedule: Schedule<'db>,
        ready: Option<&'db PrintedFunction>,
    ) -> &'db str {
        let (db, module) = (self.db, self.module);
        let mut attempts = ready
            .into_iter()
            .chain((0..).map_while(|salt| printed(db, module, item, schedule, salt)));
        let Some(function) =
            attempts.find(|function| self.claim(function.metadata_numbers.clone()))
        else {
            return "";
        };
        let missing =
            function.declarations.iter().filter(|(name, _)| !module.names(db).contains_key(name));
        self.declarations.extend(missing.map(|(name, line)| (&**name, &**line)));
        &function.text
    }

    fn declarations(self) -> impl Iterator<Item = &'db str> {
        let gap = (!self.declarations.is_empty()).then_some("\n");
        gap.into_iter().chain(self.declarations.into_values())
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
