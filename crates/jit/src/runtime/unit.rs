//! What is installed under a name.

use std::sync::Arc;

use chrec_lower::ErrorKind;

use crate::{Address, Compiled, Image, Name};

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A function of the module.
    Function(Arc<Compiled>),
    /// A variable of the module. It keeps its value for as long as its image stays the same.
    Variable(Arc<Image>),
    /// Another name for an address.
    Alias(Address),
    /// Something that the host or C's library has.
    External {
        /// Whether it is a function.
        is_function: bool,
        /// Whether its address is null if nobody has it.
        is_weak: bool,
    },
    /// A function or a variable that cannot be used.
    Broken {
        /// Whether it is a function.
        is_function: bool,
        /// What sort of error it has.
        kind: ErrorKind,
        /// What is said to whoever needs it.
        reason: String,
    },
}

impl Unit {
    /// The names that must be installed with it or before it.
    pub fn uses(&self) -> Vec<&Name> {
        match self {
            Unit::Function(compiled) => compiled.uses().collect(),
            Unit::Variable(image) => {
                let pointers = image.pointers.iter().map(|(_, to)| to);
                let ends = image.distances.iter().flat_map(|(_, ends)| ends);
                pointers.chain(ends).map(|address| &address.base).collect()
            }
            Unit::Alias(address) => vec![&address.base],
            Unit::External { .. } | Unit::Broken { .. } => Vec::new(),
        }
    }

    pub(super) fn is_function(&self) -> bool {
        matches!(
            self,
            Unit::Function(_)
                | Unit::External { is_function: true, .. }
                | Unit::Broken { is_function: true, .. }
        )
    }

    /// Whether its address is that of its stub, whatever else is installed.
    pub(super) fn is_plain_function(&self) -> bool {
        self.is_function() && !matches!(self, Unit::External { is_weak: true, .. })
    }
}
