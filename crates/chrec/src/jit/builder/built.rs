//! What building gives.

use std::fmt;
use std::sync::Arc;

use chrec_ir::{BuiltContent, BuiltItem, Linkage};

/// A function, a declaration or a variable for [`Jit::define_built`](crate::jit::Jit::define_built).
/// It is displayed as LLVM IR.
///
/// ```
/// # use chrec::jit::*;
/// assert_eq!(Global::variable("n", 1_i8).definition()?.to_string(), "@n = global i8 1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Built(pub(in crate::jit) Arc<BuiltItem>);

impl Built {
    pub(super) fn new(name: &str, linkage: Linkage, content: BuiltContent) -> Built {
        Built(Arc::new(BuiltItem::new(name, linkage, content)))
    }
}

impl fmt::Display for Built {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.text())?;
        self.0.subprogram().map_or(Ok(()), |(_, text)| out.write_str(&text))
    }
}

impl fmt::Debug for Built {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
