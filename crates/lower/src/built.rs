//! Binds an item that a front end has built to its module, as lowering does for text.
//!
//! Its globals get numbers and what the module says of them, and its types get the module's layout.

use std::sync::Arc;

use chrec_ir::{
    Attributes, BuiltBody, BuiltContent, BuiltItem, BuiltVariable, DataLayout, Detail, Header,
    Instruction, Linkage, Op, Payload, Provider, Shape, SharedDetail, Signature, SizedType,
    SourceFunction, Symbol, Symbols, Type, Value, Values,
};
use rustc_hash::FxHashMap;
use salsa::Database;

use crate::header::{apply_name, labels};
use crate::module::{Name, named_item};
use crate::symbols::{function_address, symbol, undeclared_flags, variable_address};
use crate::types::type_named;
use crate::{ErrorKind, ItemError, Module, Placement, Variable, VariableKind, data_layout};

pub(crate) struct Binder<'db, 'b> {
    db: &'db dyn Database,
    module: Module,
    item: &'b Arc<BuiltItem>,
    layout: &'db DataLayout,
    /// The compound types that have been laid out.
    types: FxHashMap<Type, Type>,
    pub(crate) errors: Vec<ItemError>,
}

impl<'db, 'b> Binder<'db, 'b> {
    pub(crate) fn new(db: &'db dyn Database, module: Module, item: &'b Arc<BuiltItem>) -> Self {
        let layout = data_layout(db, module);
        Binder { db, module, item, layout, types: FxHashMap::default(), errors: Vec::new() }
    }

    pub(crate) fn function(&mut self, built: &BuiltBody) -> Option<SourceFunction> {
        let (name, annotations) = (&self.item.name, self.item.annotations(built));
        let (mut values, symbols) = self.values(&built.body);
        for call in built.body.all_instructions() {
            if let Some(flagged) = with_builtin_flags(values.get(call), &symbols) {
                values.set(call, flagged, built.body.block_of(call));
            }
        }
        let mut header = (**built.body.header()).clone();
        header.target = Arc::clone(&self.layout.target);
        header.result = self.ty(&header.result);
        self.attributes(&mut header.result_attributes);
        apply_name(&mut header, name, &symbols, || self.item.linkage);
        values.set_header(Arc::new(header));

        let block_named = |written: &str| {
            built.body.blocks().find(|&block| annotations.block_name(block) == &written[1..])
        };
        let labels = labels(self.db, self.name(name), block_named)
            .map_err(|message| self.error(ErrorKind::Invalid, name, message));
        let labels = labels.ok().filter(|_| self.errors.is_empty())?;
        Some(SourceFunction {
            body: Arc::new(built.body.with_values(values).with_labels(labels)),
            symbols: Arc::new(symbols),
            annotations,
            provider: Provider::Builder(Arc::clone(self.item)),
        })
    }

    pub(crate) fn variable(&mut self, built: &BuiltVariable) -> Option<Variable> {
        let (ty, (mut constants, symbols)) = (self.sized(&built.ty), self.values(&built.constants));
        let header = Header::new(Type::Void, Arc::clone(&self.layout.target));
        constants.set_header(Arc::new(header));
        self.errors.is_empty().then(|| Variable {
            kind: if built.is_constant { VariableKind::Constant } else { VariableKind::Mutable },
            align: built.align.map_or(ty.align().unwrap_or(1), |logarithm| 1 << logarithm),
            ty,
            initializer: built.initializer,
            constants,
            symbols,
        })
    }

    pub(crate) fn signature(&mut self, built: &Signature) -> Signature {
        let mut signature = built.clone();
        for ty in signature.parameter_types.iter_mut().chain([&mut signature.result_type]) {
            *ty = self.ty(ty);
        }
        for attributes in signature.parameters.iter_mut().chain([&mut signature.result]) {
            self.attributes(attributes);
        }
        signature
    }

    /// The detail of the item's own address.
    pub(crate) fn address(&mut self) -> Option<Detail> {
        let may_be_missing = self.item.linkage == Linkage::ExternWeak;
        let detail = match &self.item.content {
            BuiltContent::Function(signature, _) | BuiltContent::Declaration(signature) => {
                function_address(self.signature(signature), may_be_missing)
            }
            BuiltContent::Variable(variable) => {
                let object = (!may_be_missing).then(|| self.sized(&variable.ty));
                variable_address(&Placement::of_built(self.item), object, variable.is_constant)
            }
        };
        self.errors.is_empty().then_some(detail)
    }

    /// Each value keeps its id.
    fn values(&mut self, built: &Values) -> (Values, Symbols) {
        let (mut values, mut symbols) = (built.clone(), Symbols::default());
        for (id, value) in built.values() {
            if let Some(Symbol::Named(name)) = value.symbol() {
                let number = symbols.push(name.clone());
                let mut address = Instruction::symbol(Op::Global, Type::POINTER, number);
                address.detail = self.global(name);
                values.set(id, address, None);
            } else if value.detail.is_some() || value.ty.compound().is_some() {
                let mut instruction = value.to_instruction();
                instruction.ty = self.ty(value.ty);
                values.set(id, instruction.with_detail(|detail| self.detail(detail)), value.block);
            }
        }
        (values, symbols)
    }

    fn global(&mut self, name: &str) -> Option<SharedDetail> {
        // Only code may name an intrinsic or a function of the JIT's own without declaring it.
        let may_name = self.item.body().is_some() || named_item(self.db, self.name(name)).is_some();
        let detail = symbol(self.db, self.name(name)).filter(|_| may_name).cloned();
        if detail.is_none() {
            self.error(ErrorKind::MissingSymbol, name, format!("`{name}` is not defined"));
        }
        detail
    }

    fn detail(&mut self, detail: &mut Detail) {
        self.attributes(&mut detail.attributes);
        match &mut detail.payload {
            Payload::Element(element) => *element = self.sized(element.ty()),
            Payload::Call(call) => call.arguments.iter_mut().for_each(|own| self.attributes(own)),
            _ => {}
        }
    }

    fn attributes(&mut self, attributes: &mut Attributes) {
        if let Some((kind, pointee)) = attributes.pointee() {
            let pointee = self.sized(pointee.ty());
            attributes.set_pointee(kind, pointee);
        }
    }

    fn sized(&mut self, ty: &Type) -> SizedType {
        self.layout.sized(self.ty(ty))
    }

    fn ty(&mut self, ty: &Type) -> Type {
        let Some(compound) = ty.compound() else { return ty.clone() };
        if let Some(known) = self.types.get(ty) {
            return known.clone();
        }
        let bound = match (&compound.name, &compound.shape) {
            (Some(name), _) => {
                type_named(self.db, self.name(name)).unwrap_or_else(|(kind, why)| {
                    self.error(kind, name, format!("the type `{name}` {why}"));
                    ty.clone()
                })
            }
            (None, &Shape::Array { length, ref element }) => {
                self.layout.compound(Shape::Array { length, element: self.ty(element) }, None)
            }
            (None, &Shape::Struct { ref fields, packed }) => {
                let fields = fields.iter().map(|field| self.ty(field)).collect();
                self.layout.compound(Shape::Struct { fields, packed }, None)
            }
            (None, Shape::Function { .. } | Shape::Opaque) => ty.clone(),
        };
        self.types.insert(ty.clone(), bound.clone());
        bound
    }

    fn name(&self, name: &str) -> Name<'db> {
        Name::new(self.db, self.module, name)
    }

    /// The error lies where the item's text first has `culprit` as a whole name.
    #[cold]
    fn error(&mut self, kind: ErrorKind, culprit: &str, message: String) {
        let text = self.item.text();
        let is_whole = |start: &usize| {
            text[start + culprit.len()..].starts_with([' ', ',', '(', ')', ']', '\n'])
        };
        let start = text.match_indices(culprit).map(|found| found.0).find(is_whole);
        let range = start.map_or(0..0, |start| start as u32..(start + culprit.len()) as u32);
        self.errors.push(ItemError::new(kind, range, message));
    }
}

/// A call of one of LLVM's functions that is no operation of ours, with what LLVM knows of that.
fn with_builtin_flags(call: Value<'_>, symbols: &Symbols) -> Option<Instruction> {
    let callee = call.values().get(call.callee()?);
    let name = callee.symbol()?.name(symbols).strip_prefix("@llvm.")?;
    Some(call.to_instruction().with_detail(|detail| {
        if let Payload::Call(call) = &mut detail.payload {
            call.function.flags |= undeclared_flags(name, callee.signature());
        }
    }))
}
