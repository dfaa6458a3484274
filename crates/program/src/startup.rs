//! The functions that a program runs before and after its `main`.

use chrec_ir::ValueId;
use chrec_lower::{Item, ItemKind, Module, Variable, placement, resolve, variable};
use salsa::Database;

use crate::{Diagnostics, check_item};

/// The priority of a section that states none. It is the last.
const DEFAULT_PRIORITY: u32 = 65535;

/// When a function runs by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Before `main`, by rising priority.
    Construction,
    /// After `main`, in the opposite order.
    Destruction,
}

/// A constructor or a destructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StartupEntry<'db> {
    /// When it runs.
    pub phase: Phase,
    /// Its place among the others.
    pub priority: u32,
    /// Its name.
    pub function: &'db str,
    /// A global that it belongs to. If the linker drops this module's copy of that, it does not run.
    pub owner: Option<&'db str>,
}

/// The constructors, in the order in which they run.
pub fn constructors(db: &dyn Database, module: Module) -> Result<Vec<&str>, Diagnostics> {
    functions_of(db, module, Phase::Construction)
}

/// The destructors, in the order in which they run.
pub fn destructors(db: &dyn Database, module: Module) -> Result<Vec<&str>, Diagnostics> {
    Ok(functions_of(db, module, Phase::Destruction)?.into_iter().rev().collect())
}

fn functions_of(db: &dyn Database, module: Module, phase: Phase) -> Result<Vec<&str>, Diagnostics> {
    let mut entries = startup_entries(db, module)?;
    entries.retain(|entry| entry.phase == phase);
    entries.sort_by_key(|entry| entry.priority);
    Ok(entries.into_iter().map(|entry| entry.function).collect())
}

/// All constructors and destructors, in the order of an object file. It looks at every item.
pub fn startup_entries(
    db: &dyn Database,
    module: Module,
) -> Result<Vec<StartupEntry<'_>>, Diagnostics> {
    let read = |item: Item| {
        let read = check_item(db, module, item, || variable(db, module, item));
        read.map_err(|fault| Diagnostics::in_items(db, module, [fault]))
    };
    let mut entries = Vec::new();
    for &item in module.items(db) {
        if let Some(section) = Section::of(db, item)
            && let Some(variable) = read(item)?
        {
            entries.extend(section.entries(variable));
        }
    }
    for (name, phase) in LISTS {
        if let Some(item) = resolve(db, module, name)
            && let Some(variable) = read(item)?
        {
            entries.extend(listed(variable, phase));
        }
    }
    Ok(entries)
}

/// Whether [`startup_entries`] reads this item.
pub fn has_startup_entries(db: &dyn Database, item: Item) -> bool {
    LISTS.iter().any(|list| item.name(db).as_deref() == Some(list.0))
        || Section::of(db, item).is_some()
}

const LISTS: [(&str, Phase); 2] =
    [("@llvm.global_ctors", Phase::Construction), ("@llvm.global_dtors", Phase::Destruction)];

/// Each entry of such a list is a priority, a function that may be null, and its owner.
fn listed(list: &Variable, phase: Phase) -> impl Iterator<Item = StartupEntry<'_>> {
    let constants = &list.constants;
    let entries = list.initializer.iter().flat_map(|&all| constants.get(all).operands);
    entries.filter_map(move |&entry| {
        let &[priority, function, ref owner @ ..] = constants.get(entry).operands else {
            return None;
        };
        Some(StartupEntry {
            phase,
            priority: constants.as_int(priority)?.unsigned() as u32,
            function: global_in(list, function)?,
            owner: owner.first().and_then(|&owner| global_in(list, owner)),
        })
    })
}

/// The global that `value` is the address of, behind any casts.
fn global_in(variable: &Variable, mut value: ValueId) -> Option<&str> {
    loop {
        let data = variable.constants.get(value);
        match data.symbol() {
            Some(symbol) => return Some(symbol.name(&variable.symbols)),
            None => value = *data.operands.first()?,
        }
    }
}

/// A section that holds pointers to constructors or destructors, such as `.init_array.00099`.
struct Section {
    phase: Phase,
    priority: u32,
    /// `.ctors` and `.dtors` count both their priorities and their entries backwards.
    is_backwards: bool,
}

impl Section {
    fn of(db: &dyn Database, item: Item) -> Option<Section> {
        // The search spares all other variables the parser.
        if item.kind(db) != ItemKind::Variable || !item.source(db).is_text_with("section") {
            return None;
        }
        let name = placement(db, item).section.as_deref()?.strip_prefix('.')?;
        let (stem, number) = match name.split_once('.') {
            Some((stem, number)) => (stem, number.parse::<u32>().ok()),
            None => (name, None),
        };
        let (phase, is_backwards) = match stem {
            "preinit_array" => {
                return Some(Section {
                    phase: Phase::Construction,
                    priority: 0,
                    is_backwards: false,
                });
            }
            "init_array" => (Phase::Construction, false),
            "fini_array" => (Phase::Destruction, false),
            "ctors" => (Phase::Construction, true),
            "dtors" => (Phase::Destruction, true),
            _ => return None,
        };
        let priority = match number {
            Some(number) if is_backwards => DEFAULT_PRIORITY.saturating_sub(number),
            number => number.unwrap_or(DEFAULT_PRIORITY),
        };
        Some(Section { phase, priority, is_backwards })
    }

    fn entries<'db>(&self, variable: &'db Variable) -> Vec<StartupEntry<'db>> {
        let (mut entries, mut work) = (Vec::new(), Vec::from_iter(variable.initializer));
        while let Some(value) = work.pop() {
            let data = variable.constants.get(value);
            if data.op == chrec_ir::Op::Aggregate {
                work.extend(data.operands.iter().rev());
            } else if let Some(function) = global_in(variable, value) {
                entries.push(StartupEntry {
                    phase: self.phase,
                    priority: self.priority,
                    function,
                    owner: None,
                });
            }
        }
        if self.is_backwards {
            entries.reverse();
        }
        entries
    }
}
