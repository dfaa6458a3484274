//! A module of functions that call one another.
//!
//! The functions are made in order, and `@f` last. One may call those before it freely. Any other
//! call counts down a parameter, the depth, so that every recursion ends.
//!
//! All pointers point to objects of a few fixed shapes (see [`Type`]), so any of one type can be
//! passed or stored in the place of any other.

mod attributes;
mod calls;
mod cells;
mod choices;
mod exceptions;
mod functions;
mod globals;
mod library;
mod pointers;
mod sharing;
mod spins;
mod themes;
mod values;

use attributes::{Facts, Origins};
use exceptions::Runtime;
pub(crate) use exceptions::{HOST_ERROR, RAISE};
use fastrand::Rng;
use rustc_hash::FxHashMap;
use themes::Theme;

use super::{Generator, OTHER_LAYOUTS, X86_64};
use crate::sketch::{Label, Module, Operand, Type, VariableId};

const FUNCTIONS: [&str; 7] = ["@g0", "@g1", "@g2", "@g3", "@g4", "@g5", "@g6"];
const ALIASES: [&str; 7] = ["@to_g0", "@to_g1", "@to_g2", "@to_g3", "@to_g4", "@to_g5", "@to_g6"];

/// What all functions of the module share.
#[derive(Clone, Default)]
struct Plan {
    /// Those with a depth come last.
    signatures: Vec<Signature>,
    /// In the order of their signatures.
    callees: Vec<Callee>,
    /// The variables and constants, each with the type of its address.
    globals: Vec<(&'static str, Type)>,
    theme: Theme,
    /// What throws and catches, if anything does.
    runtime: Option<Runtime>,
    /// How often, in percent, a function says a thing that is true of it.
    candour: u32,
}

#[derive(Clone, Default)]
struct Signature {
    convention: &'static str,
    result: Option<Type>,
    parameters: Vec<Role>,
    is_variadic: bool,
}

/// What a parameter is for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain(Type),
    /// An `i8` that says how much deeper a recursion may go.
    Depth,
    /// A cell, or null.
    Optional,
    ByValue,
    StructResult,
}

#[derive(Clone, Default)]
struct Callee {
    name: &'static str,
    alias: Option<&'static str>,
    signature: usize,
    linkage: &'static str,
    /// The attributes that say whether to inline it.
    hint: &'static str,
    /// For each parameter, the constant that nearly all calls pass, if there is one.
    usual_arguments: Vec<Option<Operand>>,
    /// What it does, once it has been made.
    facts: Option<Facts>,
    never_returns: bool,
}

/// The module, as one function sees it while it is made.
#[derive(Default)]
pub(super) struct Scene {
    plan: Plan,
    /// Its position among the callees. That of `@f` is past their end.
    position: usize,
    /// How many more statements of this module's kinds it may get.
    room: u32,
    /// The kinds that it is made of, some more than once.
    repertoire: Vec<fn(&mut Generator)>,
    /// Whether it keeps to its arguments and its own variables.
    avoids_globals: bool,
    depth: Option<Operand>,
    /// The parameter that it always returns.
    returned: Option<VariableId>,
    origins: FxHashMap<VariableId, Origins>,
    facts: Facts,
    /// Whether it has a loop that may never end.
    spins: bool,
    /// The landing pad of the innermost `try`.
    pad: Option<Label>,
}

impl Scene {
    pub(super) fn is_present(&self) -> bool {
        !self.plan.callees.is_empty()
    }

    pub(super) fn has_room(&self) -> bool {
        self.room > 0
    }

    fn is_entry(&self) -> bool {
        self.position == self.plan.callees.len()
    }

    fn is_never_inlined(&self) -> bool {
        self.plan.callees.get(self.position).is_none_or(Callee::is_never_inlined)
    }
}

impl Plan {
    fn inlines_nothing(&self) -> bool {
        self.callees.iter().all(Callee::is_never_inlined)
    }
}

impl Callee {
    /// No call of such a function is `alwaysinline`.
    fn is_never_inlined(&self) -> bool {
        self.hint == "noinline"
    }
}

pub(super) fn generate(seed: u64) -> Module {
    let mut seeds = Rng::with_seed(seed);
    let mut planner = Generator::new(seeds.u64(..));
    planner.layout = if planner.chance(85) { X86_64 } else { planner.pick(&OTHER_LAYOUTS) };
    planner.taste.poison = 0;
    let mut module = Module { layout: planner.layout, ..Module::default() };
    planner.plan_functions();
    planner.define_globals(&mut module.items);
    planner.plan_arguments();
    let mut plan = planner.scene.plan;
    for position in 0..=plan.callees.len() {
        let mut generator = Generator::new(seeds.u64(..));
        (generator.layout, generator.widths) = (planner.layout, planner.widths.clone());
        generator.scene = Scene { plan, position, ..Scene::default() };
        generator.module_function(&mut module.items);
        plan = generator.scene.plan;
        module.functions.push(generator.sketch);
    }
    module.functions.reverse();
    module
}

impl Generator {
    fn plan_functions(&mut self) {
        self.widths = vec![32, self.pick(&[8, 32, 64, 64])];
        let theme = self.pick(Theme::SHARES);
        self.scene.plan.theme = theme;
        let count = self.rng.usize(1..=3);
        let first_recursive = if self.chance(50) { count } else { self.rng.usize(..count) };
        let signatures =
            (0..count).map(|number| self.signature(number, number >= first_recursive)).collect();
        let mut numbers: Vec<usize> = (0..count).collect();
        numbers.extend((0..self.rng.u32(0..=4)).map(|_| self.rng.usize(..count)));
        numbers.sort_unstable();
        // Inlining hides what was inferred of a callee, and a call hides what inlining would do.
        let usual_hint = self.pick(&["", "", "alwaysinline", "noinline"]);
        let callees = numbers
            .into_iter()
            .enumerate()
            .map(|(position, number)| self.callee(position, number, usual_hint))
            .collect();
        let runtime = (theme == Theme::Exceptions || self.chance(15))
            .then(|| self.pick(&[Runtime::Cpp, Runtime::Cpp, Runtime::Cpp, Runtime::Jit]));
        let candour = self.pick(theme.candours());
        self.scene.plan =
            Plan { signatures, callees, globals: Vec::new(), theme, runtime, candour };
    }

    fn signature(&mut self, number: usize, has_depth: bool) -> Signature {
        let least = if self.scene.plan.theme.roles().is_empty() { 0 } else { self.rng.u32(0..=3) };
        let mut parameters: Vec<Role> =
            (0..self.rng.u32(least..=4)).map(|_| self.role(number)).collect();
        parameters.extend(has_depth.then_some(Role::Depth));
        self.rng.shuffle(&mut parameters);
        let result = match self.rng.u32(..12) {
            0 | 1 => None,
            2 => {
                parameters.insert(0, Role::StructResult);
                None
            }
            3 | 4 => Some(Type::Cell),
            5 => Some(Type::Checked(32)),
            6 => Some(Type::Int(1)),
            _ => Some(Type::Int(self.width())),
        };
        let is_variadic = self.chance(4);
        let convention = if !is_variadic && self.chance(20) { " fastcc" } else { "" };
        Signature { convention, result, parameters, is_variadic }
    }

    fn role(&mut self, signature: usize) -> Role {
        if let Some(&role) = self.rng.choice(self.scene.plan.theme.roles())
            && self.chance(70)
        {
            return role;
        }
        match self.rng.u32(..20) {
            0..=5 => Role::Plain(Type::Cell),
            6 | 7 => Role::Plain(Type::View),
            8 => Role::Plain(Type::Holder),
            9 | 10 if signature > 0 => Role::Plain(Type::Function(self.rng.usize(..signature))),
            11 => Role::Optional,
            12 => Role::ByValue,
            13 => Role::Plain(Type::Int(1)),
            _ => Role::Plain(Type::Int(self.width())),
        }
    }

    fn callee(&mut self, position: usize, signature: usize, usual_hint: &'static str) -> Callee {
        let linkage = match self.rng.u32(..20) {
            0..=8 => "internal",
            9 => "private",
            10 | 11 => "linkonce_odr",
            12 => self.pick(&["weak_odr", "available_externally"]),
            13 => self.pick(&["weak", "linkonce"]),
            _ => "",
        };
        let may_have_alias = !matches!(linkage, "weak" | "linkonce" | "available_externally");
        let alias = (may_have_alias && self.chance(10)).then_some(ALIASES[position]);
        let hint = match self.rng.u32(..40) {
            _ if !usual_hint.is_empty() && self.chance(80) => usual_hint,
            0..=5 => "alwaysinline",
            6..=13 => "noinline",
            14 | 15 => "inlinehint",
            16 => "cold",
            17 => self.pick(&["optsize", "minsize", "noinline optnone"]),
            _ => "",
        };
        Callee { name: FUNCTIONS[position], alias, signature, linkage, hint, ..Callee::default() }
    }

    fn plan_arguments(&mut self) {
        for position in 0..self.scene.plan.callees.len() {
            let signature =
                self.scene.plan.signatures[self.scene.plan.callees[position].signature].clone();
            let usual = |role: &Role| match *role {
                _ if self.chance(70) => None,
                Role::Plain(Type::Int(width)) => Some(self.constant(width)),
                Role::Plain(Type::Function(number)) => Some(self.function_address(number)),
                Role::Plain(ty @ (Type::Cell | Type::View)) => Some(self.global(ty)),
                Role::ByValue => Some(self.global(Type::View)),
                Role::Optional => Some(Operand::Text("null")),
                _ => None,
            };
            self.scene.plan.callees[position].usual_arguments =
                signature.parameters.iter().map(usual).collect();
        }
    }
}

impl Role {
    fn ty(self) -> Type {
        match self {
            Role::Plain(ty) => ty,
            Role::Depth => Type::Int(8),
            Role::Optional | Role::ByValue | Role::StructResult => Type::Cell,
        }
    }

    fn passing(self) -> &'static str {
        match self {
            Role::ByValue => " byval([8 x i32]) align 8",
            Role::StructResult => " sret([8 x i32]) align 8",
            _ => "",
        }
    }
}

impl Signature {
    fn result_text(&self) -> String {
        self.result.map_or("void".to_owned(), |ty| ty.to_string())
    }

    /// The list of parameters in a function's type.
    fn parameter_types(&self) -> String {
        let mut types: Vec<_> = self.parameters.iter().map(|role| role.ty().to_string()).collect();
        types.extend(self.is_variadic.then(|| "...".to_owned()));
        types.join(", ")
    }

    fn has_depth(&self) -> bool {
        self.parameters.contains(&Role::Depth)
    }
}
