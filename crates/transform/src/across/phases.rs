//! Which passes run before, between and after the imports from other functions.

use std::ops::Range;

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
        /// `always-inline`, which `inline` does too.
        const ALWAYS_INLINE = 1 << 4;
        /// `globaldce`
        const GLOBAL_DCE = 1 << 5;
        /// Those that bring something into a function.
        const IMPORTING = 0b1_1111;
    }
}

/// A pipeline, cut at its passes across functions. All of those work at the place of the first.
///
/// ```text
/// sroa, inline, gvn, simplifycfg, function-attrs, licm, globaldce
/// local         clean-up                          late
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    /// The positions of the passes that import, and of those that clean up after them.
    pub fn rounds(&self) -> Range<usize> {
        let passes = &self.passes[..];
        let imports = |pass: &Pass| pass.module_passes().intersects(ModulePasses::IMPORTING);
        let first = passes.iter().position(imports).unwrap_or(0);
        let mut end = passes.iter().rposition(imports).map_or(0, |last| last + 1);
        if end > 0 && passes[first..end].iter().all(imports) {
            end += passes[end..].iter().take_while(|pass| pass.unit() != Some(Unit::Nest)).count();
        }
        first..end
    }

    /// The passes at these positions that work on one function.
    pub fn part(&self, positions: Range<usize>) -> Pipeline {
        let passes = self.passes[positions].iter().filter(|pass| pass.module_passes().is_empty());
        Pipeline { passes: passes.cloned().collect(), options: self.options.clone() }
    }

    /// Its parts.
    pub fn phases(&self) -> Phases {
        let rounds = self.rounds();
        Phases {
            across: self.module_passes(),
            local: self.part(0..rounds.start),
            late: self.part(rounds.end..self.passes.len()),
            clean_up: self.part(rounds),
        }
    }
}
