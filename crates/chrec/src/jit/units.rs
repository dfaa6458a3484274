//! What each name of a module compiles to.

use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::{Op, ValueId};
use chrec_jit::{Compiled, Constants, Image, Listing, Name, Unit, Unsupported};
use chrec_lower::{Function, Item, ItemError, ItemKind, Module, read_item, resolve, variable};
use chrec_transform::{Pipeline, Revision};
use salsa::Database;

use crate::guard::checked;
use crate::queries::{optimized, schedule};
use crate::{Diagnostics, Session};

/// An item, and why it cannot be used.
pub(super) type Fault = (Item, Vec<ItemError>);

/// An optimised body with the names of its globals: all that its machine code depends on.
#[salsa::interned(revisions = usize::MAX)]
struct NamedCode<'db> {
    #[returns(copy)]
    code: Code<'db>,
    #[returns(deref)]
    globals: Vec<(ValueId, Name)>,
}

#[salsa::tracked]
fn machine_code<'db>(
    db: &'db dyn Database,
    key: NamedCode<'db>,
) -> Result<Arc<Compiled>, Unsupported> {
    let _span = tracing::debug_span!("machine_code").entered();
    chrec_jit::compile(key.code(db).body(db), key.globals(db)).map(Arc::new)
}

/// What `name` stands for. Any name that the module does not define is left to the host.
pub(super) fn unit(
    db: &dyn Database,
    module: Module,
    pipeline: &Pipeline,
    name: &str,
) -> Result<Unit, Fault> {
    let Some(item) = resolve(db, module, name) else {
        return Ok(Unit::External { is_function: true, is_weak: false });
    };
    let make = || match item.kind(db) {
        ItemKind::Definition => {
            compile(db, module, item, pipeline, |key| machine_code(db, key).clone())
                .map(Unit::Function)
        }
        kind => global(db, module, item, kind == ItemKind::Declaration).map_err(|unsupported| {
            let first_line = item.text(db).lines().next().unwrap_or_default();
            let message =
                format!("the JIT cannot use {name}, which is or holds {}", unsupported.subject);
            ItemError { range: 0..first_line.len() as u32, message }
        }),
    };
    checked(db, module, item, make)
        .and_then(|unit| unit.map_err(|error| vec![error]))
        .map_err(|errors| (item, errors))
}

fn global(
    db: &dyn Database,
    module: Module,
    item: Item,
    is_function: bool,
) -> Result<Unit, Unsupported> {
    let refuse = |subject: &'static str| Err(Unsupported { subject: subject.into(), at: None });
    let words = read_item(db, module, item).text.split_whitespace();
    let mut linkage = words.take_while(|word| !matches!(*word, "global" | "constant" | "alias"));
    if linkage.clone().any(|word| word.starts_with("thread_local")) {
        return refuse("a thread-local variable");
    }
    let read = if is_function { None } else { variable(db, module, item) };
    let Some((read, initializer)) = read.and_then(|read| Some((read, read.initializer?))) else {
        return Ok(Unit::External {
            is_function,
            is_weak: linkage.any(|word| word == "extern_weak"),
        });
    };
    let constants = Constants { values: &read.constants, annotations: &read.annotations };
    match read.keyword {
        "ifunc" => refuse("an `ifunc`"),
        "alias" => constants.address(initializer).map(Unit::Alias),
        _ => Image::of(&read.stored, read.align, constants, initializer)
            .map(|image| Unit::Variable(Arc::new(image))),
    }
}

/// Optimises a definition that has no errors, and gives what `backend` makes of it.
fn compile<'db, T>(
    db: &'db dyn Database,
    module: Module,
    item: Item,
    pipeline: &Pipeline,
    backend: impl FnOnce(NamedCode<'db>) -> Result<T, Unsupported>,
) -> Result<T, ItemError> {
    let (function, revision) =
        optimized(db, module, item, schedule(db, pipeline)).expect("the item has been checked");
    let code = revision
        .map_or_else(|| Code::new(db, Arc::clone(&function.body)), |revision| revision.code);
    let name = |global: ValueId| match (source(revision, global), revision) {
        // A pass has added it, and given its name as its role.
        (None, Some(revision)) => format!("@{}", revision.origins.value(global).role).into(),
        (source, _) => function.annotations.spelling(source.unwrap_or(global)).into(),
    };
    let globals = code.body(db).values().filter(|(_, data)| data.op == Op::Global);
    let globals: Vec<_> = globals.map(|(global, _)| (global, name(global))).collect();
    backend(NamedCode::new(db, code, globals)).map_err(|unsupported| {
        let at = unsupported.at.and_then(|at| source(revision, at));
        locate(db, item, function, at, &unsupported)
    })
}

/// The value of the text that an optimised value comes from.
fn source(revision: Option<&Revision<'_>>, value: ValueId) -> Option<ValueId> {
    revision.map_or(Some(value), |revision| revision.origins.value(value).source)
}

fn locate(
    db: &dyn Database,
    item: Item,
    function: &Function,
    at: Option<ValueId>,
    unsupported: &Unsupported,
) -> ItemError {
    let (name, text) = (item.name(db).as_deref().unwrap_or_default(), item.text(db));
    let header = 0..text.lines().next().unwrap_or_default().len() as u32;
    let range = at.and_then(|at| function.ranges.get(at)).cloned().unwrap_or(header);
    let culprit = text[range.start as usize..range.end as usize].lines().next().unwrap_or_default();
    let message =
        format!("the JIT cannot compile {name}: `{culprit}` needs {}", unsupported.subject);
    ItemError { range, message }
}

impl Session {
    /// What the JIT makes of one function, or of all, as text.
    pub fn listing(
        &self,
        name: Option<&str>,
        pipeline: &Pipeline,
        form: Listing,
    ) -> Result<String, Diagnostics> {
        let module = self.module();
        let list = |db: &dyn Database, item: Item| {
            let backend = |key: NamedCode<'_>| {
                chrec_jit::listing(key.code(db).body(db), key.globals(db), form)
            };
            let text = compile(db, module, item, pipeline, backend)
                .map_err(|error| (item, vec![error]))?;
            Ok(format!("; {}\n{}\n", item.name(db).as_deref().unwrap_or_default(), text.trim_end()))
        };
        let results: Vec<Result<String, Fault>> = match name {
            Some(name) => vec![self.with_function(name, list)?],
            None => self.map_definitions(list)?,
        };
        if results.iter().any(Result::is_err) {
            return Err(Diagnostics::in_items(
                self.db(),
                module,
                results.into_iter().filter_map(Result::err),
            ));
        }
        Ok(results.into_iter().flatten().collect::<Vec<_>>().join("\n"))
    }
}
