//! Builds global variables.

use std::panic::Location;

use chrec_ir::{Linkage, Type, VariableHeader, print_variable};
use chrec_program::global_name;

use super::mistake::{Checked, Mistake, check_alignment, check_value_type, require};
use super::{Operand, Reading, empty_editor};

/// A global variable or constant. What [`Global::definition`] gives goes to
/// [`Jit::define`](crate::jit::Jit::define).
///
/// ```
/// # use chrec::jit::*;
/// let primes = Global::constant("primes", Operand::array(Type::Int(8), [2, 3, 5]));
/// assert_eq!(Jit::new(&primes.definition()?).read("primes", 3)?, [2, 3, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Global {
    header: VariableHeader,
    initializer: Option<Operand>,
    /// In bytes.
    align: Option<u64>,
    built_at: &'static Location<'static>,
}

impl Global {
    /// A variable that starts as this constant.
    #[track_caller]
    pub fn variable(name: &str, initializer: impl Into<Operand>) -> Global {
        let initializer = initializer.into();
        let ty = initializer.ty.clone();
        Global { initializer: Some(initializer), ..Global::external(name, ty) }
    }

    /// A variable that nothing writes, so that its value may become part of compiled code.
    #[track_caller]
    pub fn constant(name: &str, value: impl Into<Operand>) -> Global {
        let mut global = Global::variable(name, value);
        global.header.is_constant = true;
        global
    }

    /// A variable that another module or a library defines.
    #[track_caller]
    pub fn external(name: &str, ty: Type) -> Global {
        let header = VariableHeader {
            name: global_name(name),
            ty,
            linkage: Linkage::External,
            is_constant: false,
            is_thread_local: false,
            align: None,
        };
        Global { header, initializer: None, align: None, built_at: Location::caller() }
    }

    /// The same with another linkage.
    pub fn with_linkage(mut self, linkage: Linkage) -> Global {
        self.header.linkage = linkage;
        self
    }

    /// The same, aligned to this many bytes.
    pub fn with_align(self, bytes: u64) -> Global {
        Global { align: Some(bytes), ..self }
    }

    /// The same with a copy for each thread.
    pub fn thread_local(mut self) -> Global {
        self.header.is_thread_local = true;
        self
    }

    /// Its address.
    pub fn address(&self) -> Operand {
        Operand::global(&self.header.name)
    }

    /// The variable as LLVM IR. A mistake names the line at which it was begun.
    pub fn definition(&self) -> Result<String, Mistake> {
        self.print().map_err(|kind| Mistake { kind, at: self.built_at })
    }

    fn print(&self) -> Checked<String> {
        let align = self.align.map(check_alignment).transpose()?;
        let header = VariableHeader { align, ..self.header.clone() };
        check_value_type(&header.ty)?;
        let Some(initializer) = &self.initializer else {
            let is_external = matches!(header.linkage, Linkage::External | Linkage::ExternWeak);
            require(is_external, "a variable with no initialiser must be external")?;
            return Ok(print_variable(&header, None));
        };
        let mut editor = empty_editor(Type::Void);
        let value = initializer.add_constant(&mut editor, &header.ty, Reading::Bits)?;
        Ok(print_variable(&header, Some((&editor, value))))
    }
}
