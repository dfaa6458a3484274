//! Builds global variables.

use std::panic::Location;

use chrec_ir::{BuiltContent, BuiltVariable, Linkage, Type, Values};
use chrec_program::global_name;

use super::mistake::{Checked, Mistake, check_alignment, check_value_type, require};
use super::{Built, Operand, Reading, empty_editor};

/// A global variable or constant. What [`Global::definition`] gives goes to
/// [`Jit::define_built`](crate::jit::Jit::define_built).
///
/// ```
/// # use chrec::jit::*;
/// let primes = Global::constant("primes", Operand::array(Type::Int(8), [2, 3, 5]));
/// let mut jit = Jit::new("");
/// jit.define_built([primes.definition()?])?;
/// assert_eq!(jit.read("primes", 3)?, [2, 3, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Global {
    /// With its `@`.
    name: String,
    ty: Type,
    linkage: Linkage,
    is_constant: bool,
    is_thread_local: bool,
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
        Global { is_constant: true, ..Global::variable(name, value) }
    }

    /// A variable that another module or a library defines.
    #[track_caller]
    pub fn external(name: &str, ty: Type) -> Global {
        Global {
            name: global_name(name),
            ty,
            linkage: Linkage::External,
            is_constant: false,
            is_thread_local: false,
            initializer: None,
            align: None,
            built_at: Location::caller(),
        }
    }

    /// The same with another linkage.
    pub fn with_linkage(self, linkage: Linkage) -> Global {
        Global { linkage, ..self }
    }

    /// The same, aligned to this many bytes.
    pub fn with_align(self, bytes: u64) -> Global {
        Global { align: Some(bytes), ..self }
    }

    /// The same with a copy for each thread.
    pub fn thread_local(self) -> Global {
        Global { is_thread_local: true, ..self }
    }

    /// Its address.
    pub fn address(&self) -> Operand {
        Operand::global(&self.name)
    }

    /// The variable. A mistake names the line at which it was begun.
    pub fn definition(&self) -> Result<Built, Mistake> {
        let variable = self.build().map_err(|kind| Mistake { kind, at: self.built_at })?;
        Ok(Built::new(&self.name, self.linkage, BuiltContent::Variable(variable)))
    }

    fn build(&self) -> Checked<BuiltVariable> {
        let align = self.align.map(check_alignment).transpose()?;
        check_value_type(&self.ty)?;
        let mut editor = empty_editor(Type::Void);
        let add = |own: &Operand| own.add_constant(&mut editor, &self.ty, Reading::Bits);
        let initializer = self.initializer.as_ref().map(add).transpose()?;
        let is_external = matches!(self.linkage, Linkage::External | Linkage::ExternWeak);
        let rule = "a variable with no initialiser must be external";
        require(initializer.is_some() || is_external, rule)?;
        let rule = "an `extern_weak` variable can have no initialiser";
        require(initializer.is_none() || self.linkage != Linkage::ExternWeak, rule)?;
        Ok(BuiltVariable {
            ty: self.ty.clone(),
            is_constant: self.is_constant,
            is_thread_local: self.is_thread_local,
            align,
            initializer,
            constants: Values::clone(&editor),
        })
    }
}
