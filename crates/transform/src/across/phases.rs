//! Which passes run before, between and after the imports from other functions.

use bitflags::bitflags;

use crate::{Pass, Pipeline, Unit};

bitflags! {
    /// The passes that look beyond one function.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct ModulePasses: u8 {
        /// `globalopt`
        const GLOBAL_OPT = 1;
        /// `ipsccp`
        const CONSTANT_ARGUMENTS = 1 << 1;
        /// `inline`
        const INLINE = 1 << 2;
        /// `function-attrs`
        const ATTRIBUTES = 1 << 3;
        /// `globaldce`
        const GLOBAL_DCE = 1 << 4;
        /// Those that bring something into a function.
        const IMPORTING = 0b1111;
    }
}

/// A pipeline, cut at its passes across functions. All of those work at the place of the first.
///
/// ```text
/// sroa, inline, gvn, simplifycfg, function-attrs, licm, globaldce
/// local         clean-up                          late
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phases {
    /// The passes across functions that it has.
    pub across: ModulePasses,
    /// What runs on a function's own code.
    pub local: Pipeline,
    /// What runs after each round of imports, and so before a function is inlined itself. These are
    /// the passes between the first importing pass and the last; if there are none, those up to
    /// the first nest pass.
    pub clean_up: Pipeline,
    /// What runs only on the functions that are left.
    pub late: Pipeline,
}

impl Pipeline {
    /// The passes across functions that it has.
    pub fn module_passes(&self) -> ModulePasses {
        self.passes.iter().map(Pass::module_passes).collect()
    }

    /// Its parts.
    pub fn phases(&self) -> Phases {
        let passes = &self.passes[..];
        let imports = |pass: &Pass| pass.module_passes().intersects(ModulePasses::IMPORTING);
        let first = passes.iter().position(imports).unwrap_or(0);
        let mut end = passes.iter().rposition(imports).map_or(0, |last| last + 1);
        if end > 0 && passes[first..end].iter().all(imports) {
            end += passes[end..].iter().take_while(|pass| pass.unit() != Some(Unit::Nest)).count();
        }
        let part = |passes: &[Pass]| Pipeline {
            passes: passes.iter().filter(|pass| pass.module_passes().is_empty()).cloned().collect(),
            options: self.options.clone(),
        };
        Phases { across: self.module_passes(), local: part(&passes[..first]), clean_up: part(&passes[first..end]), late: part(&passes[end..]) }
    }
}
