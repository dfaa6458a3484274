//! Takes a function through rounds: decide what to import, import it, clean up.

mod plan;

use std::sync::Arc;

use chrec_ir::FunctionFlags;
use chrec_transform::across::{Caller, Imports, import, outline};
use chrec_transform::{History, Pipeline, explain, optimize};
use plan::Plan;
use rustc_hash::FxHashSet;

use super::entity::Entity;
use super::steps::Draft;
use crate::optimized::schedule;
use crate::trail::Step;
use crate::{Definition, Optimized};

/// How many rounds may follow one another while each finds something to inline.
const MAX_ROUNDS: u32 = 8;
/// The same for `alwaysinline`, of which there may be no other copy to call.
const MAX_FORCED_ROUNDS: u32 = 32;

/// Which of its steps a function is taking.
#[derive(Clone, Copy)]
pub(super) enum Tier {
    /// It inlines candidates that are lower than itself, once.
    Bottom { height: u8 },
    /// It takes all that it may. `is_clean` if it has been through the bottom tier.
    Top { is_clean: bool },
}

/// What is kept of the rounds for someone who asks about them. Remarks go into the trail.
#[derive(Default)]
pub(crate) struct Journal {
    /// Whether remarks are wanted.
    pub(crate) explains: bool,
    /// What the last clean-up was given.
    pub(crate) last_import: Option<Optimized>,
}

pub(super) struct Rounds<'a, 'db> {
    entity: Entity<'db>,
    definition: &'a Definition<'db>,
    tier: Tier,
    /// How many rounds have been taken.
    count: u32,
    draft: Draft,
    caller: Caller,
    /// The functions that earlier rounds have inlined.
    inlined: FxHashSet<Entity<'db>>,
    journal: Option<&'a mut Journal>,
}

impl<'a, 'db> Rounds<'a, 'db> {
    /// A function after the passes that come before any import.
    pub(super) fn local(
        entity: Entity<'db>,
        definition: &Definition<'db>,
        journal: Option<&mut Journal>,
    ) -> Draft {
        let passes = entity.build(definition.db).local(definition.db);
        clean_up(definition, definition.unoptimized(), None, Some(passes), journal)
    }

    pub(super) fn run(
        entity: Entity<'db>,
        definition: &'a Definition<'db>,
        draft: Draft,
        tier: Tier,
        journal: Option<&'a mut Journal>,
    ) -> Draft {
        let db = definition.db;
        let caller = Caller::new(entity.build(db).options(db).inline_budget, draft.outline.size);
        let mut rounds = Rounds {
            entity,
            definition,
            tier,
            count: 0,
            draft,
            caller,
            inlined: FxHashSet::default(),
            journal,
        };
        while rounds.take_one() {
            rounds.count += 1;
        }
        rounds.draft
    }

    /// Takes a round, and says whether another may find more.
    fn take_one(&mut self) -> bool {
        let db = self.definition.db;
        let Plan { imports, symbols, callees, remarks, enables_folds } = Plan::of(self);
        let is_stale = self.count == 0 && !matches!(self.tier, Tier::Top { is_clean: true });
        let cleans_up = is_stale || enables_folds;

        let mut function = self.draft.function.clone();
        if !remarks.is_empty() {
            function.trail.push(Step::Remarks(remarks));
        }
        if imports.is_empty() && !cleans_up {
            self.draft.function = function;
            return false;
        }
        if let Some(symbols) = symbols {
            function.symbols = Arc::new(symbols);
        }
        if !callees.is_empty() {
            let calls = imports
                .inlined
                .iter()
                .zip(&callees)
                .map(|(inlined, callee)| (inlined.call, callee.name(db).clone()));
            function.trail.push(Step::Callees(calls.collect()));
        }
        self.inlined.extend(callees);
        let passes = cleans_up.then(|| self.entity.build(db).clean_up(db));
        let imports = Some(imports).filter(|imports| !imports.is_empty());
        self.draft =
            clean_up(self.definition, function, imports, passes, self.journal.as_deref_mut());
        self.caller.set_size(self.draft.outline.size);
        cleans_up && matches!(self.tier, Tier::Top { .. }) && self.count + 1 < MAX_FORCED_ROUNDS
    }

    /// Whether this round does nothing but inline what must be.
    fn is_only_for_forced_calls(&self) -> bool {
        self.count >= MAX_ROUNDS
            || self.draft.function.body.has_attribute(FunctionFlags::NO_OPTIMIZATION)
    }
}

/// Makes the imports, and runs the passes. All of it is memoized on content.
fn clean_up(
    definition: &Definition<'_>,
    mut function: Optimized,
    imports: Option<Imports>,
    passes: Option<&Pipeline>,
    journal: Option<&mut Journal>,
) -> Draft {
    let body = Arc::clone(&function.body);
    definition.retention.with_code(definition.db, &body, |db, mut code| {
        let advance =
            |function: &mut Optimized, next: chrec_analysis::Code<'_>, history: &History| {
                function.body = Arc::clone(next.body(db));
                function.trail.push(Step::Edits(history.clone()));
            };
        if let Some(imports) = imports {
            let imported = import(db, code, imports);
            code = imported.code;
            advance(&mut function, code, &imported.history);
        }
        if let Some(passes) = passes.map(|passes| schedule(db, passes)) {
            if let Some(journal) = journal {
                journal.last_import = Some(function.clone());
                if journal.explains {
                    function.trail.push(Step::Remarks(explain(db, code, passes).to_vec()));
                }
            }
            if let Some(cleaned) = optimize(db, code, passes) {
                code = cleaned.code;
                advance(&mut function, code, &cleaned.history);
            }
        }
        Draft { function, outline: Arc::clone(outline(db, code)) }
    })
}
