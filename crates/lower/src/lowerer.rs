//! The state that lowering one item shares between types, constants and instructions.

use chrec_ir::{DataLayout, FunctionAttributes, Type};
use chrec_syntax::{Node, Token, canonical_name, spell};
use rustc_hash::FxHashMap;
use salsa::Database;
use std::borrow::Cow;

use crate::module::Name;
use crate::{ErrorKind, ItemError, Module, data_layout};

/// An error has been recorded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failed;

pub(crate) type Lowered<T> = Result<T, Failed>;

pub(crate) struct Lowerer<'db, 't> {
    pub(crate) db: &'db dyn Database,
    pub(crate) module: Module,
    pub(crate) errors: Vec<ItemError>,
    // Each is looked up in the module once, however often the item uses it.
    layout: std::cell::OnceCell<&'db DataLayout>,
    pub(crate) types: FxHashMap<&'t str, Type>,
    pub(crate) groups: FxHashMap<&'t str, &'db FunctionAttributes>,
}

impl<'db, 't> Lowerer<'db, 't> {
    pub(crate) fn new(db: &'db dyn Database, module: Module) -> Self {
        Lowerer {
            db,
            module,
            errors: Vec::new(),
            layout: std::cell::OnceCell::new(),
            types: FxHashMap::default(),
            groups: FxHashMap::default(),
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
        self.errors.push(ItemError::new(ErrorKind::Invalid, node.range(), message));
        Err(Failed)
    }

    #[cold]
    pub(crate) fn token_error<T>(
        &mut self,
        token: Token,
        message: impl Into<String>,
    ) -> Lowered<T> {
        self.error_of_kind(ErrorKind::Invalid, token, message)
    }

    #[cold]
    pub(crate) fn error_of_kind<T>(
        &mut self,
        kind: ErrorKind,
        token: Token,
        message: impl Into<String>,
    ) -> Lowered<T> {
        self.errors.push(ItemError::new(kind, token.start..token.end, message));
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

/// A node on one line, with standard spacing.
#[inline]
pub(crate) fn spelled(node: Node<'_>) -> Cow<'_, str> {
    let has_controls = || node.word(0).bytes().any(|byte| byte < b' ');
    if node.tokens().len() == 1 && !has_controls() {
        return Cow::Borrowed(node.word(0));
    }
    let mut text = String::new();
    spell(node, &mut text, |_| None);
    Cow::Owned(text)
}
