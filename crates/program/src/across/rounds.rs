//! Takes a function through rounds: decide what to import, import it, clean up.
//!
//! A clean-up costs several times what an import does. So it waits until the calls in the imported
//! code have been judged too, and only what it then brings to light takes a further one.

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
const MAX_ROUNDS: u32 = 10;
/// After this many clean-ups, too, only what must be inlined is.
const MAX_CLEAN_UPS: u32 = 3;
/// The limit on rounds for `alwaysinline`, of which there may be no other copy to call.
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
    clean_ups: u32,
    /// Whether the draft has gained anything since its last clean-up, or has never had one.
    is_stale: bool,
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
            clean_ups: 0,
            is_stale: !matches!(tier, Tier::Top { is_clean: true }),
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
        let Plan { imports, symbols, callees, remarks, enables_folds, brings_calls } =
            Plan::of(self);
        let is_last =
            matches!(self.tier, Tier::Bottom { .. }) || self.count + 1 == MAX_FORCED_ROUNDS;
        self.is_stale |= enables_folds;
        let cleans_up = self.is_stale && (is_last || !brings_calls);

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
        if cleans_up {
            self.clean_ups += 1;
            self.is_stale = false;
        }
        (cleans_up || self.is_stale) && !is_last
    }

    /// Whether this round does nothing but inline what must be.
    fn is_only_for_forced_calls(&self) -> bool {
        self.count >= MAX_ROUNDS
            || self.clean_ups >= MAX_CLEAN_UPS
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
