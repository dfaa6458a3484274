//! Brings into a function what it takes from others.

use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::{
    Body, Cloner, Editor, Instruction, Int, Op, SharedDetail, Symbol, SymbolId, Type, ValueId,
};
use rustc_hash::FxHashMap;
use salsa::Database;

use super::{Summary, number};
use crate::Revision;
use crate::passes::inline::inline_calls;

/// All that one round brings into a function. Symbols have the numbers that they will have there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Imports {
    /// The calls to inline, in order.
    pub inlined: Vec<Inlined>,
    /// The globals of which more is known than their declarations say, each with all that is. They
    /// are in the order of their numbers.
    pub globals: Vec<(SymbolId, SharedDetail)>,
    /// The parameters and the loads that are constants.
    pub constants: Vec<(ValueId, Constant)>,
    /// What has been inferred of the function itself.
    pub summary: Option<Summary>,
}

/// A call, and the code that takes its place.
///
/// In the origins of an import, the ids of the first callee go on from the caller's, and those of
/// each further one from the one before.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inlined {
    /// The instruction.
    pub call: ValueId,
    /// The callee.
    pub body: Arc<Body>,
    /// Each of the callee's constants that has a symbol, with the number of that in the caller.
    pub symbols: Vec<(ValueId, SymbolId)>,
}

/// A constant that comes from elsewhere in the module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// One with neither operands nor a symbol.
    Plain(Instruction),
    /// A global with its detail, plus so many bytes.
    Address(SymbolId, SharedDetail, i64),
}

impl Imports {
    /// Whether there is nothing to bring in.
    pub fn is_empty(&self) -> bool {
        self.inlined.is_empty()
            && self.globals.is_empty()
            && self.constants.is_empty()
            && self.summary.is_none()
    }
}

/// The function with its imports.
#[salsa::tracked]
pub fn import<'db>(db: &'db dyn Database, code: Code<'db>, imports: Imports) -> Revision<'db> {
    let _span = tracing::debug_span!("import").entered();
    let body = code.body(db);
    let room = imports.inlined.iter().map(|inlined| inlined.body.value_count() + 4).sum::<usize>();
    let mut editor = Editor::with_room(body, room + 8);
    let mut globals = Globals::new(body, &mut editor, &imports.globals);
    for (value, constant) in &imports.constants {
        let constant = globals.materialize(&mut editor, constant);
        editor.replace(*value, constant);
    }
    inline_calls(db, body, &mut editor, &mut globals, &imports.inlined);
    if let Some(summary) = &imports.summary {
        summary.write_into_header(&mut editor);
    }
    Revision::of(db, editor)
}

/// The one value that stands for each global. Alias analysis takes two values to be two objects.
pub(crate) struct Globals<'a> {
    values: FxHashMap<SymbolId, ValueId>,
    details: &'a [(SymbolId, SharedDetail)],
}

impl<'a> Globals<'a> {
    fn new(body: &Body, editor: &mut Editor, details: &'a [(SymbolId, SharedDetail)]) -> Self {
        let mut globals = Globals { values: FxHashMap::default(), details };
        for constant in body.constants() {
            let Some(symbol) = number(body, constant) else { continue };
            globals.values.insert(symbol, constant);
            if let Some(detail) = globals.detail(symbol) {
                editor.set_detail(constant, detail.clone());
            }
        }
        globals
    }

    fn detail(&self, symbol: SymbolId) -> Option<&'a SharedDetail> {
        let position = self.details.binary_search_by_key(&symbol, |entry| entry.0).ok()?;
        Some(&self.details[position].1)
    }

    fn value(
        &mut self,
        editor: &mut Editor,
        symbol: SymbolId,
        ty: &Type,
        detail: Option<&SharedDetail>,
    ) -> ValueId {
        let detail = self.detail(symbol).or(detail);
        *self.values.entry(symbol).or_insert_with(|| {
            let mut global = Instruction::symbol(Op::Global, ty.clone(), symbol);
            global.detail = detail.cloned();
            editor.constant(global)
        })
    }

    /// Tells the cloner of a callee what its symbols are here.
    pub(crate) fn map(&mut self, editor: &mut Editor, callee: &Inlined, cloner: &mut Cloner<'_>) {
        for &(constant, symbol) in &callee.symbols {
            let data = callee.body.get(constant);
            match (data.op, data.symbol()) {
                (Op::Global, _) => {
                    cloner.map_value(constant, self.value(editor, symbol, data.ty, data.detail))
                }
                (_, Some(Symbol::Numbered(own))) => cloner.map_symbol(own, symbol),
                _ => unreachable!("only constants with a numbered symbol are listed"),
            }
        }
    }

    fn materialize(&mut self, editor: &mut Editor, constant: &Constant) -> ValueId {
        let (symbol, detail, offset) = match constant {
            Constant::Plain(constant) => return editor.constant(constant.clone()),
            Constant::Address(symbol, detail, offset) => (*symbol, detail, *offset),
        };
        let global = self.value(editor, symbol, &Type::POINTER, Some(detail));
        if offset == 0 {
            return global;
        }
        let offset = editor.int(Int::from_signed(64, offset.into()));
        editor.constant(Instruction::new(Op::Gep, Type::POINTER, &[global, offset]))
    }
}
