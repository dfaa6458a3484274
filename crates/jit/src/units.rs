//! The queries that say what each name of a module compiles to.

mod messages;
mod source_map;

use std::sync::Arc;

use chrec_analysis::{Code, flow};
use chrec_ir::{Body, Linkage, Op, Symbols, ValueId};
use chrec_lower::{
    Extent, Item, ItemKind, Module, Read, VariableKind, declared_signature, function_data,
    item_reads, placement, resolve, variable,
};
use chrec_program::{Definition, Fault, Retention, guarded, item_errors};
use chrec_transform::{Pass, Pipeline};
use salsa::Database;
use smol_str::SmolStr;

use messages::Locator;

use crate::Name;
use crate::backtrace::SourceMap;
use crate::compile::{self, Input, Listing};
use crate::compiled::{Compiled, Supported, refuse};
use crate::data::{Constants, Image};
use crate::host::{EntryLayout, Mode};
use crate::keep_traps::KeepTraps;
use crate::linker::scoped;
use crate::runtime::{External, FunctionUnit, Unit};
use crate::translate::native_mismatch;

/// What all units of one module are made with.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct Settings<'db> {
    #[returns(copy)]
    module: Module,
    /// What follows each of the module's names in the runtime.
    scope: SmolStr,
    pipeline: Pipeline,
    #[returns(copy)]
    mode: Mode,
}

impl<'db> Settings<'db> {
    pub(crate) fn of(
        db: &'db dyn Database,
        module: Module,
        scope: &str,
        pipeline: &Pipeline,
        mode: Mode,
    ) -> Settings<'db> {
        let mut pipeline = pipeline.clone();
        pipeline.options.targets_cranelift = true;
        if mode == Mode::Embedded {
            pipeline.passes.insert(0, Pass::internal(KeepTraps));
            pipeline.options.has_host = true;
        }
        Settings::new(db, module, SmolStr::new(scope), pipeline, mode)
    }

    /// A program that owns the process is compiled once, so no analysis of it is needed again.
    fn retention(self, db: &dyn Database) -> Retention {
        match self.mode(db) {
            Mode::Embedded => Retention::Everything,
            Mode::OwnProcess => Retention::Bodies,
        }
    }
}

/// An optimised body, and all else that its machine code depends on.
#[salsa::interned(revisions = usize::MAX)]
struct CodeKey<'db> {
    #[returns(copy)]
    code: Code<'db>,
    #[returns(deref)]
    intrinsics: Vec<(ValueId, Name)>,
    #[returns(copy)]
    mode: Mode,
    #[returns(copy)]
    notes_sites: bool,
}

#[salsa::tracked]
fn machine_code<'db>(db: &'db dyn Database, key: CodeKey<'db>) -> Supported<Arc<Compiled>> {
    let _span = tracing::debug_span!("machine_code").entered();
    compile::compile(Input {
        flow: flow(db, key.code(db)),
        intrinsics: key.intrinsics(db),
        mode: key.mode(db),
        notes_sites: key.notes_sites(db),
    })
    .map(Arc::new)
}

/// What a function or a variable compiles to.
#[salsa::tracked]
fn unit<'db>(db: &'db dyn Database, settings: Settings<'db>, item: Item) -> Result<Unit, Fault> {
    let module = settings.module(db);
    if item.kind(db) == ItemKind::Definition {
        return function(settings, &Definition::of(db, module, item, settings.retention(db))?);
    }
    match item_errors(db, module, item) {
        [] => global(db, settings, item)
            .map_err(|unsupported| messages::of_global(db, item, &unsupported)),
        errors => Err((item, errors.to_vec())),
    }
}

/// The [`unit`] of an item. A failure of chrec's own becomes an error in that.
pub(crate) fn unit_of<'db>(
    db: &'db dyn Database,
    settings: Settings<'db>,
    item: Item,
) -> Result<Unit, Fault> {
    guarded(db, item, || unit(db, settings, item).clone())?
}

/// All that the [`unit`] of an item rests on. If chrec itself fails on it, that is only the item.
pub(crate) fn reads_of<'db>(
    db: &'db dyn Database,
    settings: Settings<'db>,
    item: Item,
) -> Vec<Read> {
    let gather = || {
        let mut reads: Vec<Read> =
            unit::accumulated::<Read>(db, settings, item).into_iter().cloned().collect();
        // An item has an error if a name that it only mentions is missing, such as that of its
        // comdat.
        let whole = reads.iter().filter(|read| read.extent == Extent::Whole);
        let items: Vec<Item> =
            whole.filter_map(|read| resolve(db, settings.module(db), &read.name)).collect();
        for item in items {
            reads.extend(item_reads(db, settings.module(db), item));
        }
        reads
    };
    let own = || {
        item.name(db)
            .iter()
            .map(|name| Read { name: name.clone(), extent: Extent::Whole })
            .collect()
    };
    guarded(db, item, gather).unwrap_or_else(|_| own())
}

fn function<'db>(settings: Settings<'db>, definition: &Definition<'db>) -> Result<Unit, Fault> {
    let (db, pipeline) = (definition.db, settings.pipeline(definition.db));
    let optimized = definition.optimized(pipeline);
    let locator = Locator::new(definition, pipeline, &optimized);
    let locate = |unsupported: &_| locator.error(unsupported);
    let fault = |unsupported: &_| (definition.item, vec![locate(unsupported)]);
    let layout = entry_layout(definition).map_err(|unsupported| fault(&unsupported))?;

    let (body, symbols) = (&optimized.body, &optimized.symbols);
    let mode = settings.mode(db);
    // A program that owns the process shows inlined frames only with debug information, as natively.
    let notes_sites = source_map::has_positions(&definition.source)
        || mode == Mode::Embedded && optimized.has_inlined();
    let compiled = settings.retention(db).with_code(db, body, |db, code| {
        machine_code(db, CodeKey::new(db, code, intrinsics(body, symbols), mode, notes_sites))
            .clone()
    });
    let compiled = compiled.map_err(|unsupported| fault(&unsupported))?;
    let name = |&global: &ValueId| scoped(name_of(body, symbols, global), settings.scope(db));
    let home = (definition.module, &**settings.scope(db));
    let source_map = match notes_sites {
        true => source_map::source_map(db, home, locator.provenance(), &compiled.sites),
        false => SourceMap::default(),
    };
    Ok(Unit::Function(Arc::new(FunctionUnit {
        source_map,
        imports: compiled.imports.iter().map(|import| import.map(name)).collect(),
        reasons: compiled
            .refusals
            .iter()
            .map(|refusal| locate(&refusal.1).message.into())
            .collect(),
        tables: tables(body)
            .map(|(name, image)| (scoped(name, settings.scope(db)), image))
            .collect(),
        compiled,
        layout,
    })))
}

/// The constants that passes have made for a body, and that the module therefore lacks.
fn tables(body: &Body) -> impl Iterator<Item = (&Name, Arc<Image>)> {
    body.constants().filter_map(|constant| {
        let data = body.get(constant);
        let (name, bytes) =
            (data.global()?.name.as_ref()?, data.global()?.contents.as_ref()?.bytes().to_vec());
        let align = 1 << data.known_align().unwrap_or(0);
        Some((
            name,
            Arc::new(Image {
                size: bytes.len(),
                align,
                bytes,
                pointers: Vec::new(),
                distances: Vec::new(),
            }),
        ))
    })
}

fn name_of<'a>(body: &'a Body, symbols: &'a Symbols, global: ValueId) -> &'a Name {
    body.get(global).symbol().expect("a global has a symbol").name(symbols)
}

fn intrinsics(body: &Body, symbols: &Symbols) -> Vec<(ValueId, Name)> {
    let globals = body.constants().filter(|&value| body.op(value) == Op::Global);
    let named = globals.map(|global| (global, name_of(body, symbols, global)));
    named
        .filter(|(_, name)| name.starts_with("@llvm."))
        .map(|(global, name)| (global, name.clone()))
        .collect()
}

fn entry_layout(definition: &Definition<'_>) -> Supported<EntryLayout> {
    const MAX_ALIGN: u64 = 1 << 20;
    let Definition { db, module, item, .. } = *definition;
    let (placement, mut layout) = (placement(db, item), EntryLayout::PLAIN);
    match placement.align {
        Some(align @ ..=MAX_ALIGN) => layout.align = layout.align.max(align as usize),
        Some(align) => return refuse(format!("an alignment of {align} bytes")),
        None => {}
    }
    if placement.extra.is_none() {
        return Ok(layout);
    }
    let Some(data) = function_data(db, module, item) else { return refuse("this `prefix`") };
    if data.has_prologue {
        return refuse("`prologue` data");
    }
    if let Some((prefix, Some(initializer))) =
        data.prefix.as_ref().map(|prefix| (prefix, prefix.initializer))
    {
        let constants =
            Constants { values: &prefix.constants, symbols: &prefix.symbols, scope: "" };
        let image = Image::of(&prefix.ty, 1, constants, initializer)?;
        if !image.pointers.is_empty() || !image.distances.is_empty() {
            return refuse("an address in its `prefix`");
        }
        layout.prefix = image.bytes;
        layout.prefix.resize(image.size, 0);
    }
    Ok(layout)
}

fn global<'db>(db: &'db dyn Database, settings: Settings<'db>, item: Item) -> Supported<Unit> {
    let module = settings.module(db);
    let read = if item.kind(db) == ItemKind::Variable { variable(db, module, item) } else { None };
    let Some((read, initializer)) = read.and_then(|read| Some((read, read.initializer?))) else {
        let name = item.name(db).as_deref().unwrap_or_default();
        // It may be weak, and would then make the section seem empty.
        if read.is_some() && (name.starts_with("@__start_") || name.starts_with("@__stop_")) {
            return refuse("the bound of a section");
        }
        return Ok(Unit::External(external(db, module, item)));
    };
    let constants =
        Constants { values: &read.constants, symbols: &read.symbols, scope: settings.scope(db) };
    match read.kind {
        VariableKind::IndirectFunction => refuse("an `ifunc`"),
        VariableKind::Alias => constants.address(initializer).map(Unit::Alias),
        VariableKind::Mutable | VariableKind::Constant => Ok(Unit::Variable {
            image: Arc::new(Image::of(&read.ty, read.align, constants, initializer)?),
            is_thread_local: placement(db, item).is_thread_local,
        }),
    }
}

/// What an item says of something that the host or a library has.
pub(crate) fn external(db: &dyn Database, module: Module, item: Item) -> External {
    let placement = placement(db, item);
    let declared = item.name(db).as_ref().and_then(|name| declared_signature(db, module, name));
    External {
        is_variable: item.kind(db) == ItemKind::Variable,
        is_thread_local: placement.is_thread_local,
        is_weak: placement.linkage == Linkage::ExternWeak,
        mismatch: declared.and_then(|own| {
            native_mismatch(
                &own.convention,
                &own.result_type,
                own.parameter_types.iter().zip(&own.parameters),
            )
        }),
    }
}

/// What `chrec run` makes of a function, as text. Comments at its start name what it refuses.
pub fn listing(
    definition: &Definition<'_>,
    pipeline: &Pipeline,
    form: Listing,
) -> Result<String, Fault> {
    let (db, optimized) = (definition.db, definition.optimized(pipeline));
    let (body, symbols) = (&optimized.body, &optimized.symbols);
    let input = Input {
        flow: flow(db, Code::new(db, Arc::clone(body))),
        intrinsics: &intrinsics(body, symbols),
        mode: Mode::OwnProcess,
        notes_sites: false,
    };
    let locator = Locator::new(definition, pipeline, &optimized);
    let locate = |unsupported: &_| locator.error(unsupported);
    let (text, refusals) = compile::listing(input, symbols, form)
        .map_err(|error| (definition.item, vec![locate(&error)]))?;
    let notes: String =
        refusals.iter().map(|refusal| format!("; {}\n", locate(refusal).message)).collect();
    Ok(format!("; {}\n{notes}{}\n", definition.name(), text.trim_end()))
}
