//! The state that lowering one item shares between types, constants and instructions.

use std::borrow::Cow;
use std::sync::Arc;

use chrec_ir::{Annotations, DataLayout, Notes, Type, ValueData, ValueId};
use chrec_syntax::{Node, Token, canonical_name};
use rustc_hash::FxHashMap;
use salsa::Database;

use crate::attributes::Attributes;
use crate::module::Name;
use crate::symbols::Symbol;
use crate::{ItemError, Module, data_layout};

/// An error has been recorded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failed;

pub(crate) type Lowered<T> = Result<T, Failed>;

pub(crate) struct Lowerer<'db, 't> {
    pub(crate) db: &'db dyn Database,
    pub(crate) module: Module,
    pub(crate) errors: Vec<ItemError>,
    pub(crate) annotations: Annotations,
    /// The constants so far. They are numbered from `first_constant`.
    pub(crate) constants: Vec<ValueData>,
    pub(crate) first_constant: usize,
    // Each is looked up in the module once, however often the item uses it.
    layout: std::cell::OnceCell<&'db DataLayout>,
    pub(crate) types: FxHashMap<&'t str, Type>,
    pub(crate) integers: FxHashMap<(u32, i64), ValueId>,
    pub(crate) spelled: FxHashMap<(Cow<'t, str>, Type), ValueId>,
    pub(crate) symbols: FxHashMap<ValueId, &'db Symbol>,
    pub(crate) groups: FxHashMap<&'t str, &'db Attributes>,
    pub(crate) tags: FxHashMap<&'t str, Option<&'db Arc<Notes>>>,
}

impl<'db, 't> Lowerer<'db, 't> {
    pub(crate) fn new(db: &'db dyn Database, module: Module) -> Self {
        Lowerer {
            db,
            module,
            errors: Vec::new(),
            annotations: Annotations::default(),
            constants: Vec::new(),
            first_constant: 0,
            layout: std::cell::OnceCell::new(),
            types: FxHashMap::default(),
            integers: FxHashMap::default(),
            spelled: FxHashMap::default(),
            symbols: FxHashMap::default(),
            groups: FxHashMap::default(),
            tags: FxHashMap::default(),
        }
    }

    pub(crate) fn layout(&self) -> &'db DataLayout {
        self.layout.get_or_init(|| data_layout(self.db, self.module))
    }

    /// The key for a name as it is written, with its sigil.
    pub(crate) fn name(&self, written: &str) -> Name<'db> {
        Name::new(self.db, self.module, &*with_canonical_name(written))
    }

    #[cold]
    pub(crate) fn error<T>(&mut self, node: Node<'_>, message: impl Into<String>) -> Lowered<T> {
        self.errors.push(ItemError { range: node.range(), message: message.into() });
        Err(Failed)
    }

    #[cold]
    pub(crate) fn token_error<T>(
        &mut self,
        token: Token,
        message: impl Into<String>,
    ) -> Lowered<T> {
        self.errors.push(ItemError { range: token.start..token.end, message: message.into() });
        Err(Failed)
    }
}

/// A name with its sigil, quoted only if it must be.
pub(crate) fn with_canonical_name(written: &str) -> Cow<'_, str> {
    match canonical_name(&written[1..]) {
        Cow::Borrowed(_) => Cow::Borrowed(written),
        Cow::Owned(name) => Cow::Owned([&written[..1], &name].concat()),
    }
}
