//! Global names, as far as a body knows them.
//!
//! A body does not hold the names that it uses. It numbers them, and the names are kept beside it
//! in [`Symbols`]. So renaming a global, as a front end does to its string constants after every
//! edit, leaves the body the same key.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::keywords::keywords;
use crate::{
    Attributes, Contents, Convention, FunctionAttributes, Id, LibraryFunction, Table, Type,
};

/// A global's name with its `@`, or the text of a `metadata` argument.
pub type Name = SmolStr;

/// The number of a name among those that a body uses. Passes never change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(u32);

impl Id for SymbolId {
    fn at(index: usize) -> Self {
        SymbolId(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The names of one function's symbols. Each occurs once.
pub type Symbols = Table<SymbolId, Name>;

/// Which global a value is the address of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol<'a> {
    /// One of those that the function was read with. Different numbers are different names.
    Numbered(SymbolId),
    /// One that a pass has asked for by name, and which the module need not declare. The body may
    /// have a number for it as well.
    Named(&'a Name),
}

impl<'a> Symbol<'a> {
    /// Its name, given those of the function.
    pub fn name(self, symbols: &'a Symbols) -> &'a Name {
        match self {
            Symbol::Numbered(id) => &symbols[id],
            Symbol::Named(name) => name,
        }
    }
}

/// What the users of a global know of it, besides the attributes of its address.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Global {
    /// Set if a pass has asked for it by name.
    pub name: Option<Name>,
    /// Its header, if it is a function.
    pub signature: Option<Arc<Signature>>,
    /// Whether each thread has its own, so that its address is no constant.
    pub is_thread_local: bool,
    /// What it holds, if it is a constant that the body reads. A global that has both this and a
    /// name is a table that a pass has made.
    pub contents: Option<Arc<Contents>>,
    /// Which of the library's functions it is.
    pub library: Option<LibraryFunction>,
}

/// The types and attributes in a function's header.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// How the arguments travel.
    pub convention: Convention,
    /// The type that it returns.
    pub result_type: Type,
    /// The attributes of what it returns.
    pub result: Attributes,
    /// The type of each named parameter.
    pub parameter_types: Vec<Type>,
    /// The attributes of each named parameter.
    pub parameters: Vec<Attributes>,
    /// Whether more arguments may follow.
    pub is_variadic: bool,
    /// The attributes of the function as a whole.
    pub function: FunctionAttributes,
}

keywords! {
    /// How a definition combines with others of its name.
    Linkage {
        External "external", Private "private", Internal "internal",
        AvailableExternally "available_externally", LinkOnce "linkonce", LinkOnceOdr "linkonce_odr",
        Weak "weak", WeakOdr "weak_odr", Common "common", Appending "appending",
        ExternWeak "extern_weak",
    }
}

impl Linkage {
    /// Whether no other module can name it.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }

    /// Whether the linker may put a definition that does something else in its place.
    pub fn is_interposable(self) -> bool {
        matches!(self, Linkage::LinkOnce | Linkage::Weak | Linkage::Common | Linkage::ExternWeak)
    }

    /// Whether this very definition is the one that will run. An `_odr` one may give way to a copy
    /// that means the same but was optimised less, and so reads memory that this one does not.
    pub fn is_exact(self) -> bool {
        self.is_local() || self == Linkage::External
    }

    /// Whether it may be left out when nothing in its module uses it.
    pub fn is_discardable(self) -> bool {
        self.is_local()
            || matches!(
                self,
                Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally
            )
    }
}
