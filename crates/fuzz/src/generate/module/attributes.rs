//! Keeps track of what a function does, and gives it attributes that are true of it.
//!
//! Now and then one is not, as when a caller passes one cell for two `noalias` parameters. The
//! interpreter then finds the run undefined, and it is not compared.

use std::ops::{BitOr, BitOrAssign};

use super::{Role, Theme};
use crate::generate::Generator;
use crate::sketch::{Operand, Type};

/// What a pointer may be based on, with a bit for each parameter.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Origins(u32);

impl Origins {
    pub(super) const NONE: Origins = Origins(0);
    const PARAMETERS: Origins = Origins(0xFF);
    pub(super) const LOCAL: Origins = Origins(1 << 8);
    /// An allocation that the function frees.
    pub(super) const HEAP: Origins = Origins(1 << 9);
    pub(super) const GLOBAL: Origins = Origins(1 << 10);
    pub(super) const ANY: Origins = Origins(u32::MAX);

    pub(super) fn parameter(position: usize) -> Origins {
        Origins(1 << position)
    }

    pub(super) fn meets(self, other: Origins) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Origins {
    type Output = Origins;

    fn bitor(self, other: Origins) -> Origins {
        Origins(self.0 | other.0)
    }
}

impl BitOrAssign for Origins {
    fn bitor_assign(&mut self, other: Origins) {
        self.0 |= other.0;
    }
}

/// What a function may do.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    pub(super) reads: Origins,
    pub(super) writes: Origins,
    pub(super) captures: Origins,
    pub(super) uses_inaccessible: bool,
    pub(super) unwinds: bool,
    pub(super) stops: bool,
}

impl Facts {
    pub(super) const UNKNOWN: Facts = Facts {
        reads: Origins::ANY,
        writes: Origins::ANY,
        captures: Origins::ANY,
        uses_inaccessible: true,
        unwinds: true,
        stops: true,
    };

    /// Adds a call, given the role and the origins of each argument.
    pub(super) fn add_call(&mut self, callee: &Facts, arguments: &[(Role, Origins)]) {
        let seen_here = |used: Origins| {
            let is_used = |&(position, &(role, _)): &(usize, &(Role, _))| {
                role != Role::ByValue && used.meets(Origins::parameter(position))
            };
            // What is not an argument there may be anything that has been captured here.
            let others = if used.meets(Origins::GLOBAL) {
                Origins::GLOBAL | self.captures
            } else {
                Origins::NONE
            };
            arguments
                .iter()
                .enumerate()
                .filter(is_used)
                .fold(others, |all, (_, argument)| all | argument.1)
        };
        let [reads, writes, captures] =
            [callee.reads, callee.writes, callee.captures].map(seen_here);
        self.reads |= arguments
            .iter()
            .filter(|argument| argument.0 == Role::ByValue)
            .fold(reads, |all, argument| all | argument.1);
        self.writes |= writes;
        self.captures |= captures;
        self.uses_inaccessible |= callee.uses_inaccessible;
        self.unwinds |= callee.unwinds;
        self.stops |= callee.stops;
    }

    /// The attributes of a pointer parameter that speak of its uses.
    pub(super) fn of_parameter(&self, position: usize) -> Vec<&'static str> {
        let own = Origins::parameter(position);
        if self.captures.meets(own) {
            return Vec::new();
        }
        match (self.reads.meets(own), self.writes.meets(own)) {
            (true, true) => vec!["captures(none)"],
            (true, false) => vec!["readonly", "captures(none)"],
            (false, true) => vec!["writeonly", "captures(none)"],
            (false, false) => vec!["readnone", "captures(none)"],
        }
    }

    /// The attributes of the function as a whole.
    pub(super) fn of_function(&self) -> Vec<String> {
        let access = |place: Origins| {
            ["none", "write", "read", "readwrite"]
                [usize::from(self.reads.meets(place)) * 2 + usize::from(self.writes.meets(place))]
        };
        let (other, arguments) = (access(Origins::GLOBAL), access(Origins::PARAMETERS));
        let inaccessible = if self.uses_inaccessible { "readwrite" } else { "none" };
        let mut attributes =
            vec![format!("memory({other}, argmem: {arguments}, inaccessiblemem: {inaccessible})")];
        attributes.extend((!self.unwinds).then(|| "nounwind".to_owned()));
        attributes.extend((!self.stops).then(|| "willreturn".to_owned()));
        attributes
    }
}

impl Generator {
    pub(super) fn origins(&self, pointer: Operand) -> Origins {
        match pointer {
            Operand::Variable(variable) => {
                self.scene.origins.get(&variable).copied().unwrap_or_default()
            }
            Operand::Text(_) => Origins::GLOBAL,
            Operand::Int(_) => Origins::NONE,
        }
    }

    pub(super) fn note_read(&mut self, pointer: Operand) {
        self.scene.facts.reads |= self.origins(pointer);
    }

    pub(super) fn note_write(&mut self, pointer: Operand) {
        self.scene.facts.writes |= self.origins(pointer);
    }

    pub(super) fn note_capture(&mut self, pointer: Operand) {
        self.scene.facts.captures |= self.origins(pointer);
    }

    /// Some of `attributes`, as many as the module's candour has it.
    pub(super) fn some_of<T: Into<String>>(
        &mut self,
        attributes: impl IntoIterator<Item = T>,
    ) -> Vec<String> {
        let candour = self.scene.plan.candour;
        attributes.into_iter().filter(|_| self.chance(candour)).map(Into::into).collect()
    }

    /// Adds what shows in the text, since the statements that are made for single functions keep no
    /// account.
    fn complete_facts(&mut self) {
        let statements = || self.sketch.blocks.items().iter().flat_map(|block| &block.statements);
        let names = |names: &[&str]| {
            let is_named = |text: &str| names.iter().any(|name| text.contains(name));
            let has = |operand: &Operand| matches!(operand, Operand::Text(text) if is_named(text));
            statements().any(|statement| {
                is_named(&statement.template) || statement.operands.iter().any(has)
            })
        };
        let facts = &mut self.scene.facts;
        facts.stops |= names(&["@stop", "@leave_if", "volatile"]);
        facts.uses_inaccessible |=
            facts.stops || names(&["@observe", "_hidden", "alloc(", "@free", "@__cxa", "@chrec."]);
        if names(&[
            "@results",
            "@counter",
            "@array",
            "@tick",
            "@peek",
            "@get_hidden",
            "@__cxa",
            "@chrec.",
            "atomic",
        ]) {
            facts.reads |= Origins::GLOBAL;
            facts.writes |= Origins::GLOBAL;
        }
    }

    pub(super) fn declare_what_is_true(&mut self) {
        self.complete_facts();
        let (facts, callee) = (self.scene.facts, &mut self.scene.plan.callees[self.scene.position]);
        callee.facts = Some(facts);
        let (never_returns, signature, hint) =
            (callee.never_returns, callee.signature, callee.hint);
        for (position, role) in
            self.scene.plan.signatures[signature].parameters.clone().into_iter().enumerate()
        {
            self.sketch.parameters[position].attributes = self.parameter_attributes(position, role);
        }
        let range = self.chance(10).then_some("range(i32 0, -2147483648)");
        self.sketch.result_attributes = match self.sketch.result {
            Some(Type::Cell) => {
                self.some_of(["noundef", "nonnull", "align 8", "dereferenceable(32)"])
            }
            Some(Type::Int(32)) => self.some_of(["noundef"].into_iter().chain(range)),
            _ => Vec::new(),
        };
        let mut attributes = self.some_of(facts.of_function());
        attributes.extend(self.some_of(never_returns.then_some("noreturn")));
        attributes.extend(self.progress_promise());
        attributes.extend(crate::generate::words(hint));
        self.sketch.attributes = attributes;
    }

    /// `mustprogress` speaks only of the function's own loops.
    pub(super) fn progress_promise(&mut self) -> Option<String> {
        let odds = if self.scene.plan.theme == Theme::Progress { 70 } else { 25 };
        (!self.scene.spins && self.chance(odds)).then(|| "mustprogress".to_owned())
    }

    fn parameter_attributes(&mut self, position: usize, role: Role) -> Vec<String> {
        let facts = self.scene.facts;
        let mut true_ones = vec!["noundef"];
        match role {
            Role::Plain(Type::Cell | Type::View) => {
                true_ones.extend(["nonnull", "align 8", "dereferenceable(32)"])
            }
            Role::Optional => true_ones.push("dereferenceable_or_null(32)"),
            Role::Plain(Type::Int(32)) if self.chance(10) => {
                true_ones.push("range(i32 -1000, 100000)")
            }
            _ => {}
        }
        if matches!(role.ty(), Type::Cell | Type::View | Type::Holder) {
            true_ones.extend(facts.of_parameter(position));
        }
        let mut attributes = self.some_of(true_ones);
        let reaches_others = (facts.reads | facts.writes).meets(Origins::GLOBAL);
        let odds = self.scene.plan.theme.noalias_share();
        if matches!(role.ty(), Type::Cell | Type::View)
            && self.chance(if reaches_others { odds / 7 } else { odds })
        {
            attributes.push("noalias".to_owned());
        }
        if self.scene.returned == Some(self.sketch.parameters[position].variable) && self.chance(80)
        {
            attributes.push("returned".to_owned());
        }
        attributes
    }
}
