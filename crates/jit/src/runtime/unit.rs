//! What is installed under a name.

use std::sync::Arc;

use chrec_lower::ErrorKind;

use crate::Name;
use crate::backtrace::SourceMap;
use crate::compiled::{Compiled, Import};
use crate::data::{Address, Image};
use crate::host::EntryLayout;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Function(Arc<FunctionUnit>),
    /// It keeps its value for as long as its image stays the same.
    Variable {
        image: Arc<Image>,
        is_thread_local: bool,
    },
    /// Another name for an address.
    Alias(Address),
    External(External),
    /// A function or a variable that cannot be used, and what is said to whoever needs it.
    Broken {
        is_function: bool,
        kind: ErrorKind,
        reason: Arc<str>,
    },
}

/// Machine code, with the names that go with it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FunctionUnit {
    /// The constants among its imports that no module has.
    pub(crate) tables: Vec<(Name, Arc<Image>)>,
    pub(crate) compiled: Arc<Compiled>,
    /// One for each of the code's imports.
    pub(crate) imports: Vec<Import<Name>>,
    /// A message for each of the code's refusals.
    pub(crate) reasons: Vec<Arc<str>>,
    pub(crate) layout: EntryLayout,
    pub(crate) source_map: SourceMap,
}

/// Something that the host or a library has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct External {
    pub(crate) is_variable: bool,
    pub(crate) is_thread_local: bool,
    /// Whether its address is null if nobody has it.
    pub(crate) is_weak: bool,
    /// What in its header the JIT cannot do towards native code.
    pub(crate) mismatch: Option<String>,
}

impl Unit {
    /// The names that must be installed with it or before it.
    pub(crate) fn uses(&self) -> Vec<&Name> {
        match self {
            Unit::Function(function) => {
                function.imports.iter().filter_map(Import::global).collect()
            }
            Unit::Variable { image, .. } => {
                let pointers = image.pointers.iter().map(|(_, to)| to);
                let ends =
                    image.distances.iter().flat_map(|distance| [&distance.to, &distance.from]);
                pointers.chain(ends).map(|address| &address.base).collect()
            }
            Unit::Alias(address) => vec![&address.base],
            Unit::External(_) | Unit::Broken { .. } => Vec::new(),
        }
    }

    pub(super) fn is_function(&self) -> bool {
        matches!(
            self,
            Unit::Function(_)
                | Unit::External(External { is_variable: false, .. })
                | Unit::Broken { is_function: true, .. }
        )
    }

    /// Whether its address is that of its stub, whatever else is installed.
    pub(super) fn is_plain_function(&self) -> bool {
        self.is_function() && !matches!(self, Unit::External(External { is_weak: true, .. }))
    }

    pub(super) fn layout(&self) -> &EntryLayout {
        static PLAIN: EntryLayout = EntryLayout::PLAIN;
        if let Unit::Function(function) = self { &function.layout } else { &PLAIN }
    }
}
