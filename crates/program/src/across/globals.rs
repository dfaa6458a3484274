//! `globalopt` and `ipsccp`: what follows from a global's initialiser, and from all of its users.

use std::sync::Arc;

use chrec_ir::{
    AttributeFlags, Contents, Detail, Global, Instruction, Name, Payload, SharedDetail, Type,
};
use chrec_lower::{
    Item, ItemKind, Module, Variable, VariableKind, data_layout, placement, symbol_detail, users,
};
use chrec_transform::across::{self, GlobalUse, ModulePasses, Passed, describe_library_function};
use salsa::Database;

use super::entity::{Build, Entity, is_interposable};
use crate::guard::charge_to;
use crate::{Definition, Retention};

/// The size in bytes up to which loads from a constant are folded.
const MAX_CONTENTS: u64 = 64 << 10;

/// A variable whose contents never change.
#[derive(PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct ConstantVariable {
    /// That of its address, with the contents.
    pub(super) detail: SharedDetail,
    /// The addresses that it holds, in the order of their offsets.
    pub(super) addresses: Vec<HeldAddress>,
}

#[derive(PartialEq, Eq)]
pub(super) struct HeldAddress {
    pub(super) offset: i64,
    pub(super) global: Name,
    pub(super) addend: i64,
}

/// What every call passes for one parameter.
#[derive(Clone, PartialEq, Eq, salsa::SalsaValue)]
pub(super) enum ConstantArgument {
    Plain(Instruction),
    Address(Name),
}

/// The contents of a constant, or of an internal variable that is never written.
#[salsa::tracked(returns(as_ref))]
pub(super) fn constant_variable<'db>(
    db: &'db dyn Database,
    entity: Entity<'db>,
) -> Option<ConstantVariable> {
    let (module, item) = (entity.build(db).module(db), entity.item(db)?);
    let declared = symbol_detail(db, module, entity.name(db))?;
    let size = declared.attributes.dereferenceable();
    if !(1..=MAX_CONTENTS).contains(&size) || data_layout(db, module).target.big_endian {
        return None;
    }
    if !declared.attributes.has(AttributeFlags::READONLY) && !is_never_written(db, entity) {
        return None;
    }
    let own = placement(db, item);
    if is_interposable(db, module, item) || own.is_externally_initialized || own.is_thread_local {
        return None;
    }
    let variable = Variable::of(db, module, item)?;
    let (contents, relocations) =
        Contents::of(&variable.constants, variable.initializer?, size as u32);
    let mut detail = Detail::clone(declared);
    detail.attributes.flags |= AttributeFlags::READONLY;
    detail.payload =
        Payload::Global(Global { contents: Some(Arc::new(contents)), ..Global::default() });
    let plain =
        relocations.into_iter().filter(|held| *variable.constants.ty(held.global) == Type::POINTER);
    let named = |held: chrec_ir::Relocation| HeldAddress {
        offset: held.offset.into(),
        global: variable.symbols[held.symbol].clone(),
        addend: held.addend,
    };
    let mut addresses: Vec<HeldAddress> = plain.map(named).collect();
    addresses.sort_by_key(|held| held.offset);
    Some(ConstantVariable { detail: detail.into(), addresses })
}

/// Whether this is an internal variable that its users only load from.
#[salsa::tracked(returns(copy))]
pub(crate) fn is_never_written<'db>(db: &'db dyn Database, entity: Entity<'db>) -> bool {
    let build = entity.build(db);
    let Some(item) = entity.item(db).filter(|item| item.kind(db) == ItemKind::Variable) else {
        return false;
    };
    let own = placement(db, item);
    // Code that knows a section's bounds can reach all that is in it.
    if !build.has(db, ModulePasses::GLOBAL_OPT)
        || own.section.is_some()
        || own.is_externally_initialized
    {
        return false;
    }
    let is_only_read =
        all_uses(db, entity).is_some_and(|uses| uses.iter().all(|(_, how)| **how == Use::Read));
    is_only_read
        && Variable::of(db, build.module(db), item)
            .is_some_and(|variable| variable.kind == VariableKind::Mutable)
}

/// The detail of a declared function of the C library, with what its name says added.
#[salsa::tracked(returns(as_ref))]
pub(super) fn library_detail<'db>(
    db: &'db dyn Database,
    entity: Entity<'db>,
) -> Option<SharedDetail> {
    let (build, name) = (entity.build(db), entity.name(db));
    // A host may register anything under the name.
    if entity.item(db)?.kind(db) != ItemKind::Declaration || build.options(db).has_host {
        return None;
    }
    let module = build.module(db);
    describe_library_function(
        &name[1..],
        symbol_detail(db, module, name)?,
        data_layout(db, module).target.pointer(0).width,
    )
}

/// The only function that names one which may be dropped, if it does nothing but call it.
#[salsa::tracked(returns(copy))]
pub(super) fn sole_caller<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Entity<'db>> {
    if !placement(db, entity.item(db)?).linkage.is_discardable() {
        return None;
    }
    match uses_in_module(db, entity)?[..] {
        [(caller, Use::Called(_))] => Some(entity.build(db).entity(db, caller.name(db).as_ref()?)),
        _ => None,
    }
}

/// The position and the value of each parameter of an internal function that never differs.
#[salsa::tracked(returns(deref))]
pub(super) fn constant_arguments<'db>(
    db: &'db dyn Database,
    entity: Entity<'db>,
) -> Vec<(usize, ConstantArgument)> {
    let mut calls = Vec::new();
    for (caller, how) in all_uses(db, entity).unwrap_or_default() {
        let Use::Called(arguments) = how else { return Vec::new() };
        calls.push((caller.name(db).as_ref() == Some(entity.name(db)), arguments));
    }
    let constant = |position: usize| {
        let mut found = None;
        for (is_recursive, arguments) in &calls {
            match arguments.get(position)? {
                Argument::Own if *is_recursive => {}
                Argument::Constant(constant) if *found.get_or_insert(constant) == constant => {}
                _ => return None,
            }
        }
        Some((position, found?.clone()))
    };
    (0..calls.first().map_or(0, |call| call.1.len())).filter_map(constant).collect()
}

/// A [`GlobalUse`] with names for its numbers.
#[derive(Clone, PartialEq, Eq, salsa::SalsaValue)]
enum Use {
    Read,
    Called(Vec<Argument>),
    Other,
}

#[derive(Clone, PartialEq, Eq)]
enum Argument {
    Own,
    Constant(ConstantArgument),
    Varying,
}

/// How each function uses an internal global, if nothing else can reach it.
fn all_uses<'db>(db: &'db dyn Database, entity: Entity<'db>) -> Option<Vec<(Item, &'db Use)>> {
    placement(db, entity.item(db)?).linkage.is_local().then(|| uses_in_module(db, entity))?
}

/// How each function uses a global, if nothing else in the module names it and there is no host.
///
/// This reads the users as they are written, so none has to be optimised, and nothing that is
/// derived from the answer can change it. Metadata does not count, or debug information would.
fn uses_in_module<'db>(
    db: &'db dyn Database,
    entity: Entity<'db>,
) -> Option<Vec<(Item, &'db Use)>> {
    let (build, name) = (entity.build(db), entity.name(db));
    if build.options(db).has_host {
        return None;
    }
    let mut found = Vec::new();
    for &(user, _) in users(db, build.module(db), name)? {
        match user.kind(db) {
            ItemKind::Metadata => {}
            ItemKind::Definition => {
                let uses = uses_in(db, build, user)?;
                let position = uses.binary_search_by_key(&name, |entry| &entry.0);
                found.extend(position.ok().map(|position| (user, &uses[position].1)));
            }
            _ => return None,
        }
    }
    Some(found)
}

fn uses_in<'db>(
    db: &'db dyn Database,
    build: Build<'db>,
    user: Item,
) -> Option<&'db Vec<(Name, Use)>> {
    uses_by_name(db, build.module(db), build.retention(db), user)
}

/// How one function uses each global, in the order of their names. `None` if it has errors, or names
/// a global outside its body.
#[salsa::tracked(returns(as_ref))]
fn uses_by_name(
    db: &dyn Database,
    module: Module,
    retention: Retention,
    user: Item,
) -> Option<Vec<(Name, Use)>> {
    if placement(db, user).extra.is_some() {
        return None;
    }
    charge_to(db, user, || {
        let definition = Definition::of(db, module, user, retention).ok()?;
        let symbols = &definition.source.symbols;
        let argument = |passed: &Passed| match passed {
            Passed::Own => Argument::Own,
            Passed::Constant(constant) => {
                Argument::Constant(ConstantArgument::Plain(constant.clone()))
            }
            Passed::Global(symbol) => {
                Argument::Constant(ConstantArgument::Address(symbols[*symbol].clone()))
            }
            Passed::Varying => Argument::Varying,
        };
        let named = |(symbol, how): &(_, GlobalUse)| {
            let how = match how {
                GlobalUse::Read => Use::Read,
                GlobalUse::Called(arguments) => {
                    Use::Called(arguments.iter().map(argument).collect())
                }
                GlobalUse::Other => Use::Other,
            };
            (Name::clone(&symbols[*symbol]), how)
        };
        let mut uses: Vec<_> = definition
            .with_code(|db, code| across::global_uses(db, code).iter().map(named).collect());
        uses.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        Some(uses)
    })
}
