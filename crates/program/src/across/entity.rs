//! A name in a module that is being optimised, and what may be assumed of its definition.

use std::sync::Arc;

use chrec_ir::{FunctionFlags, Linkage, Name, Signature};
use chrec_lower::{
    Item, ItemKind, Module, VariableKind, placement, resolve, symbol_detail, variable,
};
use chrec_transform::across::{ModulePasses, Phases};
use chrec_transform::{Options, Pipeline};
use salsa::Database;

use crate::{Definition, Retention};

/// How many aliases are followed to a function.
const MAX_ALIASES: usize = 4;

/// A module, and all of a pipeline that bears on how one function sees another.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct Build<'db> {
    #[returns(copy)]
    pub(crate) module: Module,
    #[returns(copy)]
    pub(crate) retention: Retention,
    #[returns(copy)]
    pub(crate) passes: ModulePasses,
    pub(crate) local: Pipeline,
    pub(crate) clean_up: Pipeline,
}

/// A global name, with its `@`, in a build.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct Entity<'db> {
    #[returns(copy)]
    pub(crate) build: Build<'db>,
    pub(crate) name: Name,
}

impl<'db> Build<'db> {
    /// The build of a pipeline, if that brings anything into a function.
    pub(crate) fn of(
        db: &'db dyn Database,
        module: Module,
        retention: Retention,
        phases: &Phases,
    ) -> Option<Build<'db>> {
        let passes = phases.across & ModulePasses::IMPORTING;
        (!passes.is_empty())
            .then(|| Build::new(db, module, retention, passes, &phases.local, &phases.clean_up))
    }

    pub(crate) fn entity(self, db: &'db dyn Database, name: &Name) -> Entity<'db> {
        Entity::new(db, self, name)
    }

    pub(super) fn options(self, db: &'db dyn Database) -> &'db Options {
        &self.local(db).options
    }

    pub(super) fn has(self, db: &dyn Database, pass: ModulePasses) -> bool {
        self.passes(db).contains(pass)
    }
}

impl<'db> Entity<'db> {
    pub(super) fn item(self, db: &dyn Database) -> Option<Item> {
        resolve(db, self.build(db).module(db), self.name(db))
    }

    /// Its definition, if it is a function and has no errors.
    pub(crate) fn definition(self, db: &'db dyn Database) -> Option<Definition<'db>> {
        let (build, item) = (self.build(db), self.item(db)?);
        if item.kind(db) != ItemKind::Definition {
            return None;
        }
        Definition::of(db, build.module(db), item, build.retention(db)).ok()
    }
}

/// What a caller may know of a function without a look at its body.
#[derive(Clone, PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct Interface<'db> {
    /// The function itself, behind any aliases.
    pub(super) function: Entity<'db>,
    pub(super) signature: Arc<Signature>,
    /// Why its body says nothing of what a call does.
    pub(super) secrecy: Option<&'static str>,
    /// Whether this very body is the one that will run, and not only one that means the same.
    pub(super) is_exact: bool,
}

/// The interface of the function that is defined under a name.
#[salsa::tracked(returns(as_ref))]
pub(super) fn interface<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Interface<'db>> {
    let (build, mut function) = (entity.build(db), entity);
    let module = build.module(db);
    let mut item = function.item(db)?;
    for _ in 0..MAX_ALIASES {
        if item.kind(db) != ItemKind::Variable || !item.source(db).is_text_with("alias") {
            break;
        }
        let alias = variable(db, module, item).filter(|alias| alias.kind == VariableKind::Alias)?;
        let target = alias.constants.get(alias.initializer?).symbol()?.name(&alias.symbols);
        if !placement(db, item).linkage.is_exact() || secrecy(db, build, item, false).is_some() {
            return None;
        }
        function = build.entity(db, target);
        item = function.item(db)?;
    }
    if item.kind(db) != ItemKind::Definition {
        return None;
    }
    let chrec_ir::Payload::Global(global) = &symbol_detail(db, module, function.name(db))?.payload
    else {
        return None;
    };
    let signature = Arc::clone(global.signature.as_ref()?);
    let secrecy = secrecy(db, build, item, signature.function.has(FunctionFlags::ALWAYS_INLINE));
    let is_exact = secrecy.is_none()
        && placement(db, item).linkage.is_exact()
        && !is_replaceable(db, build, item);
    Some(Interface { function, signature, secrecy, is_exact })
}

fn secrecy(
    db: &dyn Database,
    build: Build<'_>,
    item: Item,
    is_always_inlined: bool,
) -> Option<&'static str> {
    let placement = placement(db, item);
    if is_interposable(db, build.module(db), item) {
        Some("the linker may put another definition in its place")
    } else if is_replaceable(db, build, item) && !is_always_inlined {
        Some("it is external, and so may be redefined while its caller runs")
    } else if placement.extra.is_some() {
        Some("it has `prefix`, `prologue` or `gc`")
    } else {
        None
    }
}

fn is_replaceable(db: &dyn Database, build: Build<'_>, item: Item) -> bool {
    build.options(db).externals_are_replaceable()
        && placement(db, item).linkage == Linkage::External
}

/// Whether another definition, which does something else, may take the place of this one.
pub(super) fn is_interposable(db: &dyn Database, module: Module, item: Item) -> bool {
    let placement = placement(db, item);
    placement.linkage.is_interposable()
        || !placement.is_dso_local
            && placement.linkage == Linkage::External
            && allows_interposition(db, module)
}

/// Whether the module was compiled with `-fsemantic-interposition`.
#[salsa::tracked(returns(copy))]
fn allows_interposition(db: &dyn Database, module: Module) -> bool {
    let text = |name: &str| resolve(db, module, name).map_or("", |item| item.text(db));
    let is_separator = |letter: char| matches!(letter, '{' | '}' | ',') || letter.is_whitespace();
    let flags =
        text("!llvm.module.flags").split(is_separator).skip(1).filter(|word| word.len() > 1);
    flags.map(text).any(|flag| {
        let mut words = flag.split(is_separator).filter(|word| !word.is_empty());
        words.any(|word| word == "!\"SemanticInterposition\"") && words.nth(1) != Some("0")
    })
}
