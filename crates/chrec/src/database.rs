//! For those who have a salsa database of their own. Any database will do: chrec's queries ask for
//! no trait beyond [`salsa::Database`], and yours may call them.
//!
//! salsa's macros look for a crate named `salsa`. Either depend on that too, or put the first two
//! lines of this example into the root of your crate, which then stands in for it.
//!
//! ```standalone_crate
//! extern crate self as salsa;
//! use chrec::database::salsa::{plumbing, *};
//!
//! use chrec::database::{Module, analysis, function_code};
//!
//! #[salsa::tracked(returns(copy))]
//! fn loop_count(db: &dyn salsa::Database, module: Module) -> Option<usize> {
//!     let code = function_code(db, module, "spin").ok()?;
//!     Some(analysis::flow(db, code).loops.ids().count())
//! }
//!
//! fn main() {
//!     let mut db = salsa::DatabaseImpl::new();
//!     let module = Module::from_text(&db, "define void @spin() { br label %l  l: br label %l }");
//!     assert_eq!(loop_count(&db, module), Some(1));
//!     module.set_text(&mut db, "define void @spin() { ret void }");
//!     assert_eq!(loop_count(&db, module), Some(0));
//! }
//! ```
//!
//! A [`Gauge`] tells when to bound the memory by moving to a fresh database with [`renew`].

use chrec_analysis::Code;
use chrec_lower::ItemError;
pub use chrec_lower::{Change, ChangeKind, Item, ItemKind, Module};
use chrec_program::{
    Definition, LiveSearch, Output, Retention, check_item, find_function, function_text,
    item_errors, parts,
};
use chrec_transform::Pipeline;
pub use salsa;
use salsa::Database;

use crate::Diagnostics;
pub use crate::ir;
pub use crate::log::Recorder;
pub use crate::renewal::Gauge;

/// The analyses of a body's control flow and memory. Each is a query.
pub mod analysis {
    pub use chrec_analysis::{
        Aliasing, Code, Flow, Graph, Invariance, Location, Loop, LoopForest, LoopId, Users,
        aliasing, dominators, flow, invariance_depth, loops, users, violations,
    };
}

/// Scalar evolution of a nest: what a value is on each iteration, and how often a loop runs.
pub mod scev {
    pub use chrec_scev::{
        Analysis, Evolution, ExitCount, Expansion, Expr, Function, Kind, NoWrap, Range, Reason,
        Request, Term, TooCostly, TripCount, Unknown,
    };
}

/// What the iterations of a nest's loops hand to one another. Each function is a query.
pub mod dependence {
    pub use chrec_dependence::*;
}

/// The passes as queries from one body to another.
pub mod transform {
    pub use chrec_transform::{
        History, Nest, PassFailure, Remark, Revision, Schedule, Topic, explain, loop_form, nests,
        optimize,
    };
}

/// The hidden lines that open the examples here.
macro_rules! setup {
    () => {
        "# use chrec::database::{self, Module, salsa}; let mut db = salsa::DatabaseImpl::new();"
    };
}

/// Parses and verifies the module.
///
/// ```
#[doc = setup!()]
/// assert!(database::check(&db, Module::from_text(&db, "@a = global ptr @b")).is_err());
/// ```
pub fn check(db: &dyn Database, module: Module) -> Result<(), Diagnostics> {
    check_items(db, module, module.items(db))
}

/// A function's body as the key that the analyses and [`transform::optimize`] take.
///
/// ```
#[doc = setup!()]
/// let module = Module::from_text(&db, "define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
/// assert_eq!(database::function_code(&db, module, "f")?.body(&db).all_instructions().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn function_code<'db>(
    db: &'db dyn Database,
    module: Module,
    name: &str,
) -> Result<Code<'db>, Diagnostics> {
    let item = find_function(db, module, name)?;
    check_items(db, module, &[item])?;
    Ok(Definition::code(db, module, item).expect("a definition without errors has a body"))
}

/// As [`Session::optimize`](crate::Session::optimize), on the calling thread.
///
/// ```
#[doc = setup!()]
/// let module = Module::from_text(&db, "define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
/// assert!(database::optimize(&db, module, &"gvn".parse()?)?.contains("ret i8 3"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn optimize(
    db: &dyn Database,
    module: Module,
    pipeline: &Pipeline,
) -> Result<String, Diagnostics> {
    check(db, module)?;
    let output = Output::whole(module, pipeline, Retention::Everything);
    let printed = if output.drops_dead_items() {
        let search = LiveSearch::new(db, module, pipeline, Retention::Everything);
        search.work(db, |_| true);
        search.finish().map_err(|faults| Diagnostics::in_items(db, module, faults))?
    } else {
        let items = parts(db, module).iter().filter_map(|part| part.as_definition());
        items
            .map(|item| Ok(output.print(&definition(db, module, item)?)))
            .collect::<Result<_, Diagnostics>>()?
    };
    Ok(output.assemble(db, printed, |pieces| pieces.concat()))
}

/// As [`Session::optimize_function`](crate::Session::optimize_function).
///
/// ```
#[doc = setup!()]
/// let module = Module::from_text(&db, "define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
/// assert!(database::optimize_function(&db, module, "f", &"gvn".parse()?)?.contains("ret i8 3"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn optimize_function(
    db: &dyn Database,
    module: Module,
    name: &str,
    pipeline: &Pipeline,
) -> Result<String, Diagnostics> {
    let item = find_function(db, module, name)?;
    Ok(function_text(&definition(db, module, item)?, pipeline, pipeline.passes.len()))
}

/// As [`Session::define`](crate::Session::define).
///
/// ```
#[doc = setup!()]
/// let module = Module::from_text(&db, "");
/// let changes = database::define(&mut db, module, "@a = global i8 1")?;
/// assert_eq!((&*changes[0].name, changes[0].kind), ("@a", database::ChangeKind::Added));
/// let item = module.names(&db).get("@a").unwrap();
/// assert_eq!(item.kind(&db), database::ItemKind::Variable);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn define(
    db: &mut dyn Database,
    module: Module,
    text: &str,
) -> Result<Vec<Change>, Diagnostics> {
    Ok(define_tentatively(db, module, text)?.changes)
}

pub(crate) fn define_tentatively(
    db: &mut dyn Database,
    module: Module,
    text: &str,
) -> Result<chrec_lower::Defined, Diagnostics> {
    module
        .define_tentatively(db, text, |db, item| errors_of(db, module, item))
        .map_err(|errors| Diagnostics::in_text(text.to_owned(), errors))
}

/// All that is wrong with an item, a failure of chrec's own included.
pub(crate) fn errors_of(db: &dyn Database, module: Module, item: Item) -> Vec<ItemError> {
    check_item(db, module, item, || {}).err().map_or(Vec::new(), |fault| fault.1)
}

/// The same module in a fresh database. Move your own inputs too, then drop the old database.
///
/// ```
#[doc = setup!()]
/// let (module, fresh) = (Module::from_text(&db, "@a = global i8 1"), salsa::DatabaseImpl::new());
/// assert_eq!(database::renew(&db, module, &fresh).text(&fresh), "@a = global i8 1");
/// ```
pub fn renew(old: &dyn Database, module: Module, fresh: &dyn Database) -> Module {
    module.copy(old, fresh)
}

fn definition(
    db: &dyn Database,
    module: Module,
    item: Item,
) -> Result<Definition<'_>, Diagnostics> {
    Definition::of(db, module, item, Retention::Everything)
        .map_err(|fault| Diagnostics::in_items(db, module, [fault]))
}

fn check_items(db: &dyn Database, module: Module, items: &[Item]) -> Result<(), Diagnostics> {
    let errors = items.iter().map(|&item| (item, item_errors(db, module, item).to_vec()));
    let errors: Vec<_> = errors.filter(|(_, errors)| !errors.is_empty()).collect();
    if errors.is_empty() { Ok(()) } else { Err(Diagnostics::in_items(db, module, errors)) }
}
