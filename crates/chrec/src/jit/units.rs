//! What each name of a module compiles to.

use std::ops::Range;
use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::{Linkage, Symbols, ValueId};
use chrec_jit::{Compiled, Constants, Image, Listing, Unit, Unsupported};
use chrec_lower::{
    ErrorKind, Item, ItemError, ItemKind, Module, VariableKind, placement, resolve, variable,
};
use chrec_program::{Definition, Fault, Optimized, Retention, check_item};
use chrec_transform::Pipeline;
use salsa::Database;

use crate::{Diagnostics, Session};

/// An optimised body with the names of its globals: all that its machine code depends on.
#[salsa::interned(revisions = usize::MAX)]
struct NamedCode<'db> {
    #[returns(copy)]
    code: Code<'db>,
    symbols: Arc<Symbols>,
}

#[salsa::tracked]
fn machine_code<'db>(
    db: &'db dyn Database,
    key: NamedCode<'db>,
) -> Result<Arc<Compiled>, Unsupported> {
    let _span = tracing::debug_span!("machine_code").entered();
    chrec_jit::compile(key.code(db).body(db), key.symbols(db)).map(Arc::new)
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
    if item.kind(db) == ItemKind::Definition {
        return Definition::with(db, module, item, Retention::Everything, |definition| {
            let optimized = definition.optimized(pipeline);
            let code = Code::new(db, Arc::clone(&optimized.body));
            match machine_code(db, NamedCode::new(db, code, Arc::clone(&optimized.symbols))) {
                Ok(compiled) => Ok(Unit::Function(Arc::clone(compiled))),
                Err(unsupported) => Err(locate(definition, pipeline, &optimized, unsupported)),
            }
        })?;
    }
    check_item(db, module, item, || global(db, module, item))?.map_err(|unsupported| {
        let message =
            format!("the JIT cannot use {name}, which is or holds {}", unsupported.subject);
        (item, vec![ItemError::new(ErrorKind::Unsupported, first_line(item.text(db)), message)])
    })
}

fn global(db: &dyn Database, module: Module, item: Item) -> Result<Unit, Unsupported> {
    let refuse = |subject: &'static str| Err(Unsupported { subject: subject.into(), at: None });
    let (placement, is_function) = (placement(db, item), item.kind(db) == ItemKind::Declaration);
    if placement.is_thread_local {
        return refuse("a thread-local variable");
    }
    let read = if is_function { None } else { variable(db, module, item) };
    let Some((read, initializer)) = read.and_then(|read| Some((read, read.initializer?))) else {
        return Ok(Unit::External {
            is_function,
            is_weak: placement.linkage == Linkage::ExternWeak,
        });
    };
    let constants = Constants { values: &read.constants, symbols: &read.symbols };
    match read.kind {
        VariableKind::IndirectFunction => refuse("an `ifunc`"),
        VariableKind::Alias => constants.address(initializer).map(Unit::Alias),
        VariableKind::Mutable | VariableKind::Constant => {
            Image::of(&read.ty, read.align, constants, initializer)
                .map(|image| Unit::Variable(Arc::new(image)))
        }
    }
}

fn first_line(text: &str) -> Range<u32> {
    0..text.lines().next().unwrap_or_default().len() as u32
}

/// Where the instruction that an optimised value comes from stands in the function's text.
fn source_range(
    definition: &Definition<'_>,
    pipeline: &Pipeline,
    optimized: &Optimized,
    value: ValueId,
) -> Option<Range<u32>> {
    let provenance = definition.provenance(pipeline, optimized);
    let mut source = match &provenance.origins {
        Some(origins) => origins.value(value).source?,
        None => value,
    };
    // Inlined code is put down to the call that it stands in for.
    while !provenance.sources.is_own(source) {
        source = provenance.sources.locate(source).0.call?;
    }
    definition.source.ranges.get(source).cloned()
}

fn locate(
    definition: &Definition<'_>,
    pipeline: &Pipeline,
    optimized: &Optimized,
    unsupported: &Unsupported,
) -> Fault {
    let (name, text) = (definition.name(), definition.item.text(definition.db));
    let range = unsupported.at.and_then(|at| source_range(definition, pipeline, optimized, at));
    let range = range.unwrap_or_else(|| first_line(text));
    let culprit = text[range.start as usize..range.end as usize].lines().next().unwrap_or_default();
    let message =
        format!("the JIT cannot compile {name}: `{culprit}` needs {}", unsupported.subject);
    (definition.item, vec![ItemError::new(ErrorKind::Unsupported, range, message)])
}

impl Session {
    /// What the JIT makes of one function, or of all, as text.
    pub fn listing(
        &self,
        name: Option<&str>,
        pipeline: &Pipeline,
        form: Listing,
    ) -> Result<String, Diagnostics> {
        let list = |definition: &Definition<'_>| {
            let optimized = definition.optimized(pipeline);
            let text = chrec_jit::listing(&optimized.body, &optimized.symbols, form)
                .map_err(|unsupported| locate(definition, pipeline, &optimized, &unsupported))?;
            Ok(format!("; {}\n{}\n", definition.name(), text.trim_end()))
        };
        let results: Vec<Result<String, Fault>> = match name {
            Some(name) => vec![self.with_function(name, list)?],
            None => self.map_definitions(Retention::Everything, list)?,
        };
        if results.iter().any(Result::is_err) {
            let faults = results.into_iter().filter_map(Result::err);
            return Err(Diagnostics::in_items(self.db(), self.module(), faults));
        }
        Ok(results.into_iter().flatten().collect::<Vec<_>>().join("\n"))
    }
}
