//! The names by which Cranelift knows what lies outside the function.

use chrec_ir::{Symbols, ValueId};
use cranelift_codegen::entity::EntityRef;
use cranelift_codegen::ir::{
    ExternalName, GlobalValueData, InstBuilder, UserExternalNameRef, Value, types,
};
use rustc_hash::FxHashMap;

use super::Translator;
use crate::compiled::Import;

pub(super) struct Imports<'a> {
    positions: FxHashMap<Import<ValueId>, usize>,
    /// Only a listing has these.
    symbols: Option<&'a Symbols>,
}

impl<'a> Imports<'a> {
    pub(super) fn new(symbols: Option<&'a Symbols>) -> Imports<'a> {
        Imports { positions: FxHashMap::default(), symbols }
    }

    pub(super) fn position(&mut self, import: Import<ValueId>) -> usize {
        let next = self.positions.len();
        *self.positions.entry(import).or_insert(next)
    }

    pub(super) fn into_list(self) -> Vec<Import<ValueId>> {
        let mut all: Vec<_> = self.positions.into_iter().collect();
        all.sort_unstable_by_key(|entry| entry.1);
        all.into_iter().map(|(import, _)| import).collect()
    }
}

impl Translator<'_> {
    pub(super) fn import_name(&mut self, import: Import<ValueId>) -> ExternalName {
        let Some(symbols) = self.imports.symbols else {
            return ExternalName::User(UserExternalNameRef::new(self.imports.position(import)));
        };
        let name = |global: ValueId| {
            self.body.get(global).symbol().map_or("", |symbol| &symbol.name(symbols)[1..])
        };
        match import {
            Import::Address(global) | Import::Callee(global, _) | Import::ThreadLocal(global) => {
                ExternalName::testcase(name(global))
            }
            Import::Label(function, label) => {
                ExternalName::testcase(format!("{}.{label}", name(function)))
            }
            Import::LabelTable => ExternalName::testcase("label_table"),
            Import::Builtin(builtin) => ExternalName::testcase(builtin.label()),
        }
    }

    pub(super) fn import_address(&mut self, import: Import<ValueId>) -> Value {
        let name = self.import_name(import);
        let symbol =
            GlobalValueData::Symbol { name, offset: 0.into(), colocated: false, tls: false };
        let symbol = self.builder.create_global_value(symbol);
        self.builder.ins().symbol_value(types::I64, symbol)
    }
}
