//! Global variables, aliases and ifuncs, for those who run a module or read its constants.

use chrec_ir::{BuiltContent, SizedType, Symbols, Type, ValueId, Values};
use chrec_syntax::{Node, SyntaxKind, parse, parse_variable};
use salsa::Database;

use crate::built::Binder;
use crate::constants::Constants;
use crate::item::well_formed;
use crate::lowerer::{Lowered, Lowerer};
use crate::{Item, Module, Source};

/// A global variable, an alias or an ifunc.
#[derive(Debug, PartialEq, Eq)]
pub struct Variable {
    /// Which of these it is.
    pub kind: VariableKind,
    /// The type of what it holds.
    pub ty: SizedType,
    /// In bytes.
    pub align: u64,
    /// `None` for an external variable.
    pub initializer: Option<ValueId>,
    /// The initialiser and its parts, each after its operands.
    pub constants: Values,
    /// The names of the globals among those.
    pub symbols: Symbols,
}

/// The keyword that comes before a variable's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// `global`
    Mutable,
    /// `constant`
    Constant,
    /// `alias`. Its initialiser is the address that it stands for.
    Alias,
    /// `ifunc`. Its initialiser is its resolver.
    IndirectFunction,
}

/// Lowers a global's initialiser, if the item is a well-formed global.
#[salsa::tracked(returns(as_ref))]
pub fn variable(db: &dyn Database, module: Module, item: Item) -> Option<Variable> {
    Variable::of(db, module, item)
}

impl Variable {
    /// As [`variable`], but the result is the caller's to drop.
    pub fn of(db: &dyn Database, module: Module, item: Item) -> Option<Variable> {
        if let Source::Built(built) = item.source(db) {
            let BuiltContent::Variable(variable) = &built.content else { return None };
            return Binder::new(db, module, built).variable(variable);
        }
        let tree = parse_variable(item.text(db));
        Lowerer::new(db, module).variable(well_formed(&tree, SyntaxKind::Variable)?).ok()
    }
}

/// The constants that a function's header places around its entry.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct FunctionData {
    /// `prefix`, which lies before the entry.
    pub prefix: Option<Variable>,
    /// Whether it has `prologue`, which lies at the entry and is run.
    pub has_prologue: bool,
}

/// Lowers a function's `prefix`. It gives `None` if that or the function is not well formed.
#[salsa::tracked(returns(as_ref))]
pub fn function_data(db: &dyn Database, module: Module, item: Item) -> Option<FunctionData> {
    let tree = parse(item.text(db));
    let header = well_formed(&tree, SyntaxKind::Function)?.child(SyntaxKind::Header)?;
    let find =
        |word: &str| header.children_of(SyntaxKind::Attribute).find(|node| node.word(0) == word);
    let prefix = match find("prefix") {
        Some(node) => Some(Lowerer::new(db, module).variable(node).ok()?),
        None => None,
    };
    Some(FunctionData { prefix, has_prologue: find("prologue").is_some() })
}

impl<'t> Lowerer<'_, 't> {
    pub(crate) fn variable(&mut self, node: Node<'t>) -> Lowered<Variable> {
        let kind = node.own_tokens().find_map(|token| match node.text_of(token) {
            "constant" => Some(VariableKind::Constant),
            "alias" => Some(VariableKind::Alias),
            "ifunc" => Some(VariableKind::IndirectFunction),
            _ => None,
        });
        let kind = kind.unwrap_or(VariableKind::Mutable);
        let types: Vec<_> =
            node.children_of(SyntaxKind::Type).map(|ty| self.ty(ty)).collect::<Lowered<_>>()?;
        let ty = self.layout().sized(types[0].clone());
        let mut align = ty.align().unwrap_or(1);
        for stated in node.children_of(SyntaxKind::Attribute).filter(|own| own.word(0) == "align") {
            align = 1 << self.alignment(stated)?;
        }
        let initializer_type = match kind {
            VariableKind::Mutable | VariableKind::Constant => &types[0],
            _ => types.get(1).unwrap_or(&Type::POINTER),
        };
        let mut constants = Constants::new(self);
        let initializer = match node.child(SyntaxKind::Value) {
            Some(value) => Some(constants.constant(value, initializer_type)?),
            None => None,
        };
        Ok(Variable {
            kind,
            ty,
            align,
            initializer,
            constants: constants.values,
            symbols: constants.symbols,
        })
    }
}
