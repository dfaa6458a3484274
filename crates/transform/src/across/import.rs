//! Brings into a function what it takes from others.

use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::{Body, Editor, Instruction, Int, Op, SharedDetail, SymbolId, Type, ValueId};
use salsa::Database;

use super::Summary;
use crate::Revision;
use crate::passes::inline::inline_calls;

/// All that one round brings into a function. Symbols have the numbers that they will have there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Imports {
    /// The calls to inline, in order.
    pub inlined: Vec<Inlined>,
    /// The globals of which more is now known, each with all that is.
    pub globals: Vec<(ValueId, SharedDetail)>,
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
    /// Each of the callee's symbols, with its number in the caller.
    pub symbols: Vec<(SymbolId, SymbolId)>,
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
        self.inlined.is_empty() && self.globals.is_empty() && self.constants.is_empty() && self.summary.is_none()
    }
}

/// The function with its imports.
#[salsa::tracked]
pub fn import<'db>(db: &'db dyn Database, code: Code<'db>, imports: Imports) -> Revision<'db> {
    let _span = tracing::debug_span!("import").entered();
    let body = code.body(db);
    let room = imports.inlined.iter().map(|inlined| inlined.body.value_count() + 4).sum::<usize>();
    let mut editor = Editor::with_room(body, room + 8);
    for (global, detail) in &imports.globals {
        editor.set_detail(*global, detail.clone());
    }
    for (value, constant) in &imports.constants {
        let constant = materialize(&mut editor, constant);
        editor.replace(*value, constant);
    }
    inline_calls(db, body, &mut editor, &imports.inlined);
    if let Some(summary) = &imports.summary {
        summary.write_into_header(&mut editor);
    }
    Revision::of(db, editor)
}

fn materialize(editor: &mut Editor, constant: &Constant) -> ValueId {
    let (symbol, detail, offset) = match constant {
        Constant::Plain(constant) => return editor.constant(constant.clone()),
        Constant::Address(symbol, detail, offset) => (*symbol, detail, *offset),
    };
    let mut global = Instruction::symbol(Op::Global, Type::POINTER, symbol);
    global.detail = Some(detail.clone());
    let global = editor.constant(global);
    if offset == 0 {
        return global;
    }
    let offset = editor.int(Int::from_signed(64, offset.into()));
    editor.constant(Instruction::new(Op::Gep, Type::POINTER, &[global, offset]))
}
