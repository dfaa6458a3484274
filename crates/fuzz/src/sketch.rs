//! A generated module, before its functions are put in SSA form.
//!
//! Variables may be assigned anywhere and start as zero, so nearly any edit leaves a function valid.
//! That is what makes generating and shrinking simple.

use std::fmt;

use chrec_ir::{Id, Table};

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $name(usize);

        impl Id for $name {
            fn at(index: usize) -> Self {
                $name(index)
            }

            fn index(self) -> usize {
                self.0
            }
        }
    )*};
}

ids!(VariableId, Label);

/// Only the roots are written, and what they name.
#[derive(Clone, Default)]
pub(crate) struct Module {
    pub(crate) layout: &'static str,
    /// The first is `@f`.
    pub(crate) functions: Vec<Sketch>,
    pub(crate) items: Vec<Item>,
}

/// A variable, an alias, a declaration or anything else that is not shrunk.
#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) is_root: bool,
}

/// A function.
#[derive(Clone, Default)]
pub(crate) struct Sketch {
    pub(crate) name: String,
    pub(crate) is_root: bool,
    /// Its linkage and visibility.
    pub(crate) linkage: Vec<String>,
    pub(crate) convention: &'static str,
    pub(crate) result: Option<Type>,
    pub(crate) result_attributes: Vec<String>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) is_variadic: bool,
    /// What follows the parameters.
    pub(crate) attributes: Vec<String>,
    /// It is written only if the function needs one.
    pub(crate) personality: &'static str,
    pub(crate) variables: Table<VariableId, Variable>,
    /// The first is the entry, and has no predecessor.
    pub(crate) blocks: Table<Label, Block>,
    pub(crate) keeps_unreachable_blocks: bool,
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub(crate) variable: VariableId,
    /// The attributes that each call must have too, with a space before them.
    pub(crate) passing: &'static str,
    pub(crate) attributes: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub(crate) ty: Type,
    /// Whether it lives in an `alloca`, as a front end would have it.
    pub(crate) in_memory: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int(u32),
    Pointer,
    Float,
    Double,
    /// Two `i16`s.
    Array,
    /// An `i8`, padding and an `i32`.
    Padded,
    /// An integer and whether it overflowed.
    Checked(u32),
    /// A vector of integers.
    Vector {
        lanes: u32,
        width: u32,
    },
    /// A pointer and an `i32`.
    Slice,
    /// A pointer to 32 bytes of numbers.
    Cell,
    /// The same, but they may be constant.
    View,
    /// A pointer to two pointers to cells, and one to a table.
    Holder,
    /// A pointer to two functions of each signature.
    Table,
    /// A pointer to a function of the signature with this number.
    Function(usize),
    /// What a `landingpad` gives.
    Exception,
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Int(width) => write!(out, "i{width}"),
            Type::Pointer
            | Type::Cell
            | Type::View
            | Type::Holder
            | Type::Table
            | Type::Function(_) => out.write_str("ptr"),
            Type::Exception | Type::Slice => out.write_str("{ ptr, i32 }"),
            Type::Vector { lanes, width } => write!(out, "<{lanes} x i{width}>"),
            Type::Float => out.write_str("float"),
            Type::Array => out.write_str("[2 x i16]"),
            Type::Padded => out.write_str("{ i8, i32 }"),
            Type::Double => out.write_str("double"),
            Type::Checked(width) => write!(out, "{{ i{width}, i1 }}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Variable(VariableId),
    Int(i128),
    Text(&'static str),
}

impl Operand {
    pub(crate) fn zero(ty: Type) -> Operand {
        if matches!(ty, Type::Int(_)) { Operand::Int(0) } else { Operand::Text("zeroinitializer") }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Block {
    pub(crate) statements: Vec<Statement>,
    /// With no result. `^` in its template stands for the next target.
    pub(crate) terminator: Statement,
    pub(crate) targets: Vec<Label>,
    /// The properties of its `llvm.loop`, if it has one.
    pub(crate) hints: Vec<&'static str>,
}

#[derive(Clone, Default)]
pub(crate) struct Statement {
    pub(crate) result: Option<VariableId>,
    /// An instruction with `$` for each operand; empty for a copy of the only operand.
    pub(crate) template: String,
    pub(crate) operands: Vec<Operand>,
}

impl Statement {
    pub(crate) fn new(template: impl Into<String>, operands: &[Operand]) -> Statement {
        Statement { result: None, template: template.into(), operands: operands.to_vec() }
    }

    pub(crate) fn copy(result: VariableId, operand: Operand) -> Statement {
        Statement { result: Some(result), ..Statement::new("", &[operand]) }
    }
}

impl Block {
    pub(crate) fn jump(&mut self, target: Label) {
        (self.terminator, self.targets) = (Statement::new("br label ^", &[]), vec![target]);
    }
}

pub(crate) fn pointer_width(layout: &str) -> u32 {
    if layout.contains("p:32") { 32 } else { 64 }
}

impl Sketch {
    /// A `ret` that needs no variable.
    pub(crate) fn plain_return(&self) -> Statement {
        match self.result {
            Some(ty) => Statement::new(format!("ret {ty} $"), &[Operand::zero(ty)]),
            None => Statement::new("ret void", &[]),
        }
    }

    /// Whether each block can be reached from the entry.
    pub(crate) fn reachable(&self) -> Table<Label, bool> {
        let mut seen = Table::filled(self.blocks.len(), false);
        let mut stack = vec![Label::at(0)];
        while let Some(label) = stack.pop() {
            if !std::mem::replace(&mut seen[label], true) {
                stack.extend(&self.blocks[label].targets);
            }
        }
        seen
    }
}
