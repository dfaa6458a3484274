//! The interface of a pass, for ours and for users'.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::across::ModulePasses;
use crate::passes::{ACROSS_FUNCTIONS, BUILT_IN};
use crate::{Options, PassContext};

/// What a pass does. Derive `PartialEq`, `Eq` and `Hash` for the type that implements this.
///
/// A run is memoized under the body and the value of that type. So its fields must hold all the
/// pass's settings, and [`Transform::run`] must depend on nothing else but queries.
pub trait Transform: Key + Send + Sync {
    /// The name under which it appears in remarks, traces and statistics.
    fn name(&self) -> &'static str;

    /// What it is given to work on.
    fn unit(&self) -> Unit;

    /// Asks `context` for analyses, and commits any changes to it.
    fn run(&self, context: &mut PassContext<'_>);
}

/// What a pass works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// A whole function.
    Function,
    /// One outermost loop at a time, in loop-simplify and LCSSA form. See [`Nest`](crate::Nest).
    Nest,
}

/// `Eq` and `Hash` for trait objects. Every type that has those has this.
pub trait Key: Any {
    #[doc(hidden)]
    fn equals(&self, other: &dyn Any) -> bool;
    #[doc(hidden)]
    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<T: Any + Eq + Hash> Key for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }
}

impl PartialEq for dyn Transform {
    fn eq(&self, other: &dyn Transform) -> bool {
        self.equals(other)
    }
}

impl Eq for dyn Transform {}

impl Hash for dyn Transform {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
        self.hash_into(state);
    }
}

/// One entry of a [`Pipeline`](crate::Pipeline).
///
/// ```
/// # use chrec_transform as chrec;
/// let licm = chrec::Pass::all().find(|pass| pass.name() == "licm").unwrap();
/// assert!(chrec::Pipeline::default().passes.contains(&licm));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pass(Source);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    /// A position in the table. The pass takes its settings from the pipeline's [`Options`].
    BuiltIn(usize),
    /// A position in the table of the passes across functions.
    Module(usize),
    /// One that belongs to another crate of chrec.
    Internal(Arc<dyn Transform>),
    User(Arc<dyn Transform>),
}

impl Pass {
    /// A pass of your own. All that it makes is verified.
    pub fn new(transform: impl Transform) -> Pass {
        Pass(Source::User(Arc::new(transform)))
    }

    /// A pass of another crate of chrec. Like those here, it is verified only on request.
    #[doc(hidden)]
    pub fn internal(transform: impl Transform) -> Pass {
        Pass(Source::Internal(Arc::new(transform)))
    }

    /// Every pass that comes with chrec.
    pub fn all() -> impl Iterator<Item = Pass> {
        (0..BUILT_IN.len())
            .map(Source::BuiltIn)
            .chain((0..ACROSS_FUNCTIONS.len()).map(Source::Module))
            .map(Pass)
    }

    /// The name by which `--passes` knows it.
    pub fn name(&self) -> &'static str {
        match &self.0 {
            Source::BuiltIn(position) => BUILT_IN[*position].0,
            Source::Module(position) => ACROSS_FUNCTIONS[*position].0,
            Source::Internal(transform) | Source::User(transform) => transform.name(),
        }
    }

    /// What it works on. `None` for a pass across functions.
    pub fn unit(&self) -> Option<Unit> {
        Some(self.configure(&Options::default())?.unit())
    }

    pub(crate) fn module_passes(&self) -> ModulePasses {
        match self.0 {
            Source::Module(position) => ACROSS_FUNCTIONS[position].1,
            _ => ModulePasses::empty(),
        }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        !matches!(self.0, Source::User(_))
    }

    /// The pass with those of `options` that it reads, and no others.
    pub(crate) fn configure(&self, options: &Options) -> Option<Arc<dyn Transform>> {
        match &self.0 {
            Source::BuiltIn(position) => Some(BUILT_IN[*position].1(options)),
            Source::Module(_) => None,
            Source::Internal(transform) | Source::User(transform) => Some(Arc::clone(transform)),
        }
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
