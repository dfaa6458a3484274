//! The items that a front end builds, in place of writing their text.
//!
//! They belong to no module yet: their globals are all [named](crate::Editor::named_global), and
//! their types are laid out as in a module that states no layout.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::print::{PrintedItem, print_item};
use crate::{Body, Id, Linkage, Name, Signature, Symbol, Table, Type, ValueId, Values};

/// A function, a declaration or a variable.
#[derive(Debug)]
pub struct BuiltItem {
    /// With its `@`.
    pub name: Name,
    /// How it combines with others of its name.
    pub linkage: Linkage,
    /// What it is.
    pub content: BuiltContent,
    /// Few items are ever looked at as text.
    printed: OnceLock<PrintedItem>,
}

/// The kinds of [`BuiltItem`].
#[derive(Debug, PartialEq, Eq)]
pub enum BuiltContent {
    /// A `define`.
    Function(Signature, BuiltBody),
    /// A `declare`.
    Declaration(Signature),
    /// A `global` or a `constant`.
    Variable(BuiltVariable),
}

/// The code of a built function.
#[derive(Debug, PartialEq, Eq)]
pub struct BuiltBody {
    /// It is well formed.
    pub body: Arc<Body>,
    /// One for each instruction, in order.
    pub sites: Vec<Site>,
}

/// What the definition of a global variable says.
#[derive(Debug, PartialEq, Eq)]
pub struct BuiltVariable {
    /// The type of what it holds.
    pub ty: Type,
    /// Whether nothing writes it.
    pub is_constant: bool,
    /// Whether each thread has its own.
    pub is_thread_local: bool,
    /// The base-two logarithm of its alignment, if that is not the type's own.
    pub align: Option<u8>,
    /// One of `constants`. A variable that has none is defined elsewhere.
    pub initializer: Option<ValueId>,
    /// The initialiser and its parts, each after its operands.
    pub constants: Values,
}

/// A place in the program that a front end translates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourcePosition {
    /// The file's name.
    pub file: Arc<str>,
    /// Counted from one.
    pub line: u32,
    /// Counted from one; zero if it is not known.
    pub column: u16,
}

/// Where an instruction of a built function comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The line of Rust that has built it.
    pub built_at: &'static std::panic::Location<'static>,
    /// What it has been translated from.
    pub position: Option<SourcePosition>,
}

impl BuiltItem {
    /// `name` comes with its `@`.
    pub fn new(name: impl Into<Name>, linkage: Linkage, content: BuiltContent) -> BuiltItem {
        BuiltItem { name: name.into(), linkage, content, printed: OnceLock::new() }
    }

    /// The item as LLVM IR, with a line end.
    pub fn text(&self) -> &str {
        &self.printed().text
    }

    /// Where each parameter and instruction stands in that text.
    pub(crate) fn ranges(&self) -> &Table<ValueId, Range<u32>> {
        &self.printed().ranges
    }

    fn printed(&self) -> &PrintedItem {
        self.printed.get_or_init(|| print_item(self))
    }

    /// About how long its text is, or would be.
    pub fn estimated_length(&self) -> usize {
        const BYTES_PER_VALUE: usize = 32;
        BYTES_PER_VALUE * (2 + self.values().map_or(0, Values::value_count))
    }

    /// The header of a function or a declaration.
    pub fn signature(&self) -> Option<&Signature> {
        match &self.content {
            BuiltContent::Function(signature, _) | BuiltContent::Declaration(signature) => {
                Some(signature)
            }
            BuiltContent::Variable(_) => None,
        }
    }

    /// The code of a function.
    pub fn body(&self) -> Option<&BuiltBody> {
        if let BuiltContent::Function(_, body) = &self.content { Some(body) } else { None }
    }

    fn values(&self) -> Option<&Values> {
        match &self.content {
            BuiltContent::Function(_, built) => Some(&built.body),
            BuiltContent::Variable(variable) => Some(&variable.constants),
            BuiltContent::Declaration(_) => None,
        }
    }

    /// The globals that it uses, each with how often its text would name that.
    pub fn mentions(&self) -> Vec<(&Name, u32)> {
        let (values, root, first_constant) = match &self.content {
            BuiltContent::Function(_, BuiltBody { body, .. }) => {
                (&***body, body.roots().personality, body.constants().start())
            }
            BuiltContent::Variable(variable) => {
                (&variable.constants, variable.initializer, ValueId::at(0))
            }
            BuiltContent::Declaration(_) => return Vec::new(),
        };
        let mut uses = Table::<ValueId, u32>::filled(values.value_count(), 0);
        if let Some(root) = root {
            uses[root] = 1;
        }
        let instructions = values.values().take_while(|(id, _)| *id < first_constant);
        for &operand in instructions.flat_map(|(_, instruction)| instruction.operands) {
            uses[operand] += 1;
        }
        // A constant is written out at each use, and its users come after it.
        let mut mentions = Vec::new();
        for (id, constant) in values.values().rev().take_while(|(id, _)| *id >= first_constant) {
            for &operand in constant.operands {
                uses[operand] = uses[operand].saturating_add(uses[id]);
            }
            if let Some(Symbol::Named(name)) = constant.symbol() {
                mentions.push((name, uses[id]));
            }
        }
        mentions
    }
}

impl PartialEq for BuiltItem {
    fn eq(&self, other: &BuiltItem) -> bool {
        (&self.name, self.linkage, &self.content) == (&other.name, other.linkage, &other.content)
    }
}

impl Eq for BuiltItem {}

impl BuiltBody {
    /// Where an instruction comes from.
    pub fn site(&self, instruction: ValueId) -> &Site {
        &self.sites[instruction.index() - self.body.parameters().len()]
    }
}
