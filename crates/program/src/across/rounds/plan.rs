//! Decides what one round imports.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use chrec_ir::{
    Body, FunctionAttributes, FunctionFlags, Name, Origin, Payload, SharedDetail, Signature,
    Symbol, SymbolId, Symbols,
};
use chrec_lower::symbol_detail;
use chrec_transform::across::{
    CallSite, Constant, Imports, Inlined, ModulePasses, Outline, Places, Verdict, obstacle_at,
};
use chrec_transform::{Remark, Topic};
use rustc_hash::FxHashMap;
use salsa::Database;

use super::{Rounds, Tier};
use crate::across::entity::{Build, Entity, Interface, interface};
use crate::across::globals::{
    ConstantArgument, constant_arguments, constant_variable, library_detail, sole_caller,
};
use crate::across::steps::{
    MAX_HEIGHT, Personality, callee_code, callee_cost, height, is_branching_recursion,
    is_recursive, personality,
};
use crate::across::summaries::{inferred_detail, summary};

/// How many functions, each called by only the next, may lie between a last use and its caller.
const MAX_SOLE_CALLERS: usize = 8;

/// The outcome of the decisions.
pub(super) struct Plan<'db> {
    pub(super) imports: Imports,
    /// The function's symbols, if they have become more.
    pub(super) symbols: Option<Symbols>,
    /// The callee of each inlined call.
    pub(super) callees: Vec<Entity<'db>>,
    pub(super) remarks: Vec<Remark>,
    /// Whether a clean-up is likely to gain from the imports.
    pub(super) enables_folds: bool,
    /// Whether the inlined code calls a function whose body is known.
    pub(super) brings_calls: bool,
}

struct Planner<'p, 'a, 'db> {
    db: &'db dyn Database,
    build: Build<'db>,
    rounds: &'p mut Rounds<'a, 'db>,
    body: Arc<Body>,
    outline: Arc<Outline>,
    symbols: Arc<Symbols>,
    /// The number of each name, once a new one has been asked for.
    numbers: FxHashMap<Name, SymbolId>,
    personality: Option<Personality>,
    details: BTreeMap<SymbolId, SharedDetail>,
    plan: Plan<'db>,
}

impl<'db> Plan<'db> {
    pub(super) fn of(rounds: &mut Rounds<'_, 'db>) -> Plan<'db> {
        let (db, function) = (rounds.definition.db, &rounds.draft.function);
        let mut planner = Planner {
            db,
            build: rounds.entity.build(db),
            body: Arc::clone(&function.body),
            outline: Arc::clone(&rounds.draft.outline),
            symbols: Arc::clone(&function.symbols),
            numbers: FxHashMap::default(),
            personality: personality(&function.body, &function.symbols),
            details: BTreeMap::new(),
            plan: Plan {
                imports: Imports::default(),
                symbols: None,
                callees: Vec::new(),
                remarks: Vec::new(),
                enables_folds: false,
                brings_calls: false,
            },
            rounds,
        };
        planner.plan_calls();
        if !planner.rounds.is_only_for_forced_calls() {
            planner.plan_globals();
            planner.plan_own_header();
        }
        planner.finish()
    }
}

impl<'db> Planner<'_, '_, 'db> {
    fn entity(&self, symbol: SymbolId) -> Entity<'db> {
        self.build.entity(self.db, &self.symbols[symbol])
    }

    fn is_top(&self) -> bool {
        matches!(self.rounds.tier, Tier::Top { .. })
    }

    fn number(&mut self, name: &Name) -> SymbolId {
        if self.numbers.is_empty() {
            self.numbers = self.symbols.iter().map(|(id, name)| (name.clone(), id)).collect();
        }
        if let Some(&id) = self.numbers.get(name) {
            return id;
        }
        let id = Arc::make_mut(&mut self.symbols).push(name.clone());
        self.numbers.insert(name.clone(), id);
        id
    }

    fn finish(mut self) -> Plan<'db> {
        // A detail that the function has already is no news, and wins over a callee's anyway.
        for data in self.body.constants().map(|constant| self.body.get(constant)) {
            if let Some(Symbol::Numbered(symbol)) = data.symbol()
                && self.details.get(&symbol).is_some_and(|detail| Some(detail) == data.detail)
            {
                self.details.remove(&symbol);
            }
        }
        let has_pads = self.personality.is_some();
        let is_foldable = |detail: &SharedDetail| enables_folds(detail, has_pads);
        let imports = &mut self.plan.imports;
        self.plan.enables_folds = !imports.inlined.is_empty()
            || !imports.constants.is_empty()
            || self.details.values().any(is_foldable);
        imports.globals = self.details.into_iter().collect();
        self.plan.symbols = Arc::into_inner(self.symbols);
        self.plan
    }
}

/// Whether this news of a global is worth a clean-up of its own. Less is left to the late passes.
fn enables_folds(detail: &SharedDetail, has_pads: bool) -> bool {
    let Payload::Global(global) = &detail.payload else { return false };
    let frees_caller = |signature: &Signature| {
        let function = &signature.function;
        !function.memory.writes() || has_pads && function.has(FunctionFlags::NO_UNWIND)
    };
    global.contents.is_some()
        || global.library.is_some()
        || global.signature.as_deref().is_some_and(frees_caller)
}

/// Calls.
impl<'db> Planner<'_, '_, 'db> {
    fn plan_calls(&mut self) {
        let outline = Arc::clone(&self.outline);
        let mut counts = FxHashMap::<SymbolId, u32>::default();
        for site in &outline.calls {
            *counts.entry(site.callee).or_default() += 1;
        }
        // Those in loops come first, while the caller may still grow.
        let (hot, other): (Vec<&CallSite>, Vec<&CallSite>) =
            outline.calls.iter().partition(|site| site.is_in_loop && !site.is_cold);
        let places = Places::of(&self.body, &outline, &self.symbols, self.personality.is_some());
        let mut chosen = Vec::new();
        for site in hot.into_iter().chain(other) {
            let callee = interface(self.db, self.entity(site.callee))
                .filter(|_| self.build.has(self.db, ModulePasses::ALWAYS_INLINE));
            let verdict = callee.and_then(|callee| match places.obstacle(&self.body, site) {
                Some(reason) => Some(Verdict::refusal(reason)),
                None => self.judge(site, callee, counts[&site.callee] == 1),
            });
            if let Some(verdict) = verdict {
                self.remark(site, verdict);
            }
            match callee {
                Some(callee) if verdict.is_some_and(|verdict| verdict.inlines) => {
                    chosen.push((site, callee.function))
                }
                _ => self.describe_callee(site.callee),
            }
        }
        chosen.sort_unstable_by_key(|(site, _)| site.call);
        for (site, callee) in chosen {
            self.inline(site, callee);
        }
        self.forget_library();
    }

    /// All calls of a name in one function share what is known of it. So if the caller or any of the
    /// inlined code has `"no-builtins"` or one of its kin, the name means only what is declared.
    fn forget_library(&mut self) {
        let callees = self.plan.imports.inlined.iter().map(|inlined| &inlined.body);
        let headers = callees.chain([&self.body]).map(|body| &body.header().attributes);
        let limits: BTreeSet<_> = headers
            .flat_map(FunctionAttributes::unknown)
            .filter(|text| text.starts_with("\"no-builtin"))
            .collect();
        if limits.is_empty() || self.plan.callees.is_empty() {
            return;
        }
        let unknown = Some(Arc::new(limits.into_iter().cloned().collect()));
        let wary = FunctionAttributes { unknown, ..FunctionAttributes::NONE };
        for (symbol, name) in self.symbols.iter() {
            if !wary.knows_library(&name[1..])
                && library_detail(self.db, self.entity(symbol)).is_some()
                && let Some(declared) = symbol_detail(self.db, self.build.module(self.db), name)
            {
                self.details.insert(symbol, declared.clone());
            }
        }
    }

    /// Gives no verdict on a call that is left to another round.
    fn judge(
        &mut self,
        site: &CallSite,
        callee: &Interface<'db>,
        is_only_call: bool,
    ) -> Option<Verdict> {
        let (db, function) = (self.db, callee.function);
        let is_forced = self.body.get(site.call).call_has(FunctionFlags::ALWAYS_INLINE);
        if !is_forced && !self.build.has(db, ModulePasses::INLINE) {
            return None;
        }
        if let Some(reason) =
            callee.secrecy.or_else(|| obstacle_at(&self.body, site, &callee.signature))
        {
            return Some(Verdict::refusal(reason));
        }
        if self.rounds.is_only_for_forced_calls() && !is_forced {
            return None;
        }
        let callee_height = height(db, function);
        if let Tier::Bottom { height } = self.rounds.tier
            && callee_height.is_none_or(|callee| callee >= height)
        {
            return None;
        }
        let may_lead_back = callee_height.is_none_or(|height| height == MAX_HEIGHT);
        if function == self.rounds.entity
            || may_lead_back && self.rounds.inlined.contains(&function)
            || may_lead_back
                && !is_forced
                && self.rounds.count > 0
                && is_branching_recursion(db, function)
        {
            return Some(Verdict::refusal("it is part of a recursion"));
        }
        let Some(callee) = callee_cost(db, function) else {
            return Some(Verdict::refusal("it has errors"));
        };
        if let (Some(own), Some(other)) = (&self.personality, &callee.personality) {
            if own.routine != other.routine || own.routine.is_empty() {
                return Some(Verdict::refusal("it has another personality"));
            }
            // All pads of a function have one type, and a `resume` hands its value to the caller's.
            if own.exception.is_some()
                && other.exception.is_some()
                && own.exception != other.exception
            {
                return Some(Verdict::refusal("its landing pads have another type"));
            }
            if let &[_, block] = self.body.get(site.call).targets
                && other.hides_cleanup_with(self.body.get(self.body.first_non_phi(block)))
            {
                return Some(Verdict::refusal("a thread's exit would pass over a clean-up"));
            }
        }
        let is_last_use = self.is_top() && is_only_call && self.is_only_caller_of(function);
        let Rounds { caller, entity, .. } = &mut *self.rounds;
        let verdict =
            caller.judge(&self.body, site, &callee.cost, is_last_use, || is_recursive(db, *entity));
        let has_pads = self.personality.as_ref().is_some_and(|own| own.exception.is_some());
        if verdict.inlines && callee.personality.is_some() && !has_pads {
            self.personality.clone_from(&callee.personality);
        }
        Some(verdict)
    }

    /// Whether every call of `callee` comes from this function's code, or from code inlined into it.
    fn is_only_caller_of(&self, callee: Entity<'db>) -> bool {
        let callers = std::iter::successors(sole_caller(self.db, callee), |&caller| {
            sole_caller(self.db, caller)
        });
        callers.take(MAX_SOLE_CALLERS).any(|caller| caller == self.rounds.entity)
    }

    fn remark(&mut self, site: &CallSite, verdict: Verdict) {
        if self.rounds.journal.as_ref().is_some_and(|journal| journal.explains) {
            self.plan.remarks.push(Remark {
                pass: "inline",
                topic: Topic::Instruction(Origin::kept(site.call)),
                changed: verdict.inlines,
                message: verdict.to_string().into(),
                subject: None,
            });
        }
    }

    fn inline(&mut self, site: &CallSite, callee: Entity<'db>) {
        let code = callee_code(self.db, callee).expect("a function with a cost has code");
        let mut symbols = Vec::new();
        for constant in code.body.constants() {
            if let Some(Symbol::Numbered(own)) = code.body.get(constant).symbol() {
                symbols.push((constant, self.number(&code.symbols[own])));
            }
        }
        self.plan.brings_calls |= code.outline.calls.iter().any(|inner| {
            let inner = interface(self.db, self.build.entity(self.db, &code.symbols[inner.callee]));
            inner.is_some_and(|inner| inner.secrecy.is_none())
        });
        // What is known of the callee's globals comes in the same round, which saves another.
        if !self.rounds.is_only_for_forced_calls() {
            for inner in &code.outline.calls {
                let symbol = self.number(&code.symbols[inner.callee]);
                self.describe_callee(symbol);
            }
            for &(_, own) in &code.outline.read_globals {
                let symbol = self.number(&code.symbols[own]);
                self.describe_variable(symbol);
            }
        }
        self.plan.imports.inlined.push(Inlined {
            call: site.call,
            body: Arc::clone(&code.body),
            symbols,
        });
        self.plan.callees.push(callee);
    }

    fn describe_callee(&mut self, symbol: SymbolId) {
        if self.details.contains_key(&symbol) || self.rounds.is_only_for_forced_calls() {
            return;
        }
        let (db, callee) = (self.db, self.entity(symbol));
        let detail = match interface(db, callee) {
            Some(_) if self.is_top() && self.build.has(db, ModulePasses::ATTRIBUTES) => {
                inferred_detail(db, callee)
            }
            None if self.build.has(db, ModulePasses::ATTRIBUTES)
                && self.body.header().attributes.knows_library(&self.symbols[symbol][1..]) =>
            {
                library_detail(db, callee)
            }
            _ => None,
        };
        self.details.extend(detail.map(|detail| (symbol, detail.clone())));
    }
}

/// Constants.
impl Planner<'_, '_, '_> {
    fn plan_globals(&mut self) {
        let outline = Arc::clone(&self.outline);
        for &(_, symbol) in &outline.read_globals {
            self.describe_variable(symbol);
        }
        for load in &outline.pointer_loads {
            if !self.details.contains_key(&load.global) {
                continue;
            }
            let addresses = constant_variable(self.db, self.entity(load.global))
                .map_or(&[][..], |variable| &variable.addresses);
            if let Ok(position) = addresses.binary_search_by_key(&load.offset, |held| held.offset)
                && let Some(address) =
                    self.address(&addresses[position].global, addresses[position].addend)
            {
                self.plan.imports.constants.push((load.load, address));
            }
        }
    }

    fn describe_variable(&mut self, symbol: SymbolId) {
        if self.build.has(self.db, ModulePasses::GLOBAL_OPT)
            && !self.details.contains_key(&symbol)
            && let Some(variable) = constant_variable(self.db, self.entity(symbol))
        {
            self.details.insert(symbol, variable.detail.clone());
        }
    }

    fn address(&mut self, name: &Name, offset: i64) -> Option<Constant> {
        let detail = symbol_detail(self.db, self.build.module(self.db), name)?;
        Some(Constant::Address(self.number(name), detail.clone(), offset))
    }

    /// What the function's callers pass, and what they may assume.
    fn plan_own_header(&mut self) {
        let (db, entity) = (self.db, self.rounds.entity);
        if !self.is_top() || self.rounds.count > 0 {
            return;
        }
        if self.build.has(db, ModulePasses::ATTRIBUTES) {
            self.plan.imports.summary = summary(db, entity).cloned();
        }
        if !self.build.has(db, ModulePasses::CONSTANT_ARGUMENTS) {
            return;
        }
        for (position, argument) in constant_arguments(db, entity) {
            let Some(parameter) = self.body.parameters().nth(*position) else { continue };
            let constant = match argument {
                ConstantArgument::Plain(constant) => Some(Constant::Plain(constant.clone())),
                ConstantArgument::Address(name) => self.address(name, 0),
            };
            self.plan.imports.constants.extend(constant.map(|constant| (parameter, constant)));
        }
    }
}
