//! Puts what the JIT refuses into words, with the text that it comes from.

use std::cell::OnceCell;
use std::ops::Range;

use chrec_ir::ValueId;
use chrec_lower::{ErrorKind, Item, ItemError, resolve};
use chrec_program::{Definition, Fault, Optimized, Provenance};
use chrec_transform::Pipeline;
use salsa::Database;

use crate::compiled::Unsupported;
use crate::error::Readable;

pub(super) fn of_global(db: &dyn Database, item: Item, unsupported: &Unsupported) -> Fault {
    let name = Readable(item.name(db).as_deref().unwrap_or_default());
    let message = format!("the JIT cannot use {name}, which is or holds {}", unsupported.subject);
    (item, vec![ItemError::new(ErrorKind::Unsupported, first_line(item.text(db)), message)])
}

/// Finds the text that an optimised instruction comes from.
pub(super) struct Locator<'a> {
    definition: &'a Definition<'a>,
    pipeline: &'a Pipeline,
    optimized: &'a Optimized,
    /// Most functions have nothing to refuse, and this takes time to work out.
    provenance: OnceCell<Provenance>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(
        definition: &'a Definition<'a>,
        pipeline: &'a Pipeline,
        optimized: &'a Optimized,
    ) -> Locator<'a> {
        Locator { definition, pipeline, optimized, provenance: OnceCell::new() }
    }

    /// The message quotes the instruction, and names the function that it was written in. The error
    /// lies at the instruction if that is this function's own, and otherwise at the header.
    pub(super) fn error(&self, unsupported: &Unsupported) -> ItemError {
        let (db, own) = (self.definition.db, self.definition.item);
        let header = first_line(own.text(db));
        let (item, range) =
            unsupported.at.and_then(|at| self.source_of(at)).unwrap_or((own, header.clone()));
        let culprit = item.text(db)[range.start as usize..range.end as usize]
            .lines()
            .next()
            .unwrap_or_default();
        let name = Readable(item.name(db).as_deref().unwrap_or_default());
        let message =
            format!("the JIT cannot compile {name}: `{culprit}` needs {}", unsupported.subject);
        ItemError::new(ErrorKind::Unsupported, if item == own { range } else { header }, message)
    }

    pub(super) fn provenance(&self) -> &Provenance {
        self.provenance.get_or_init(|| self.definition.provenance(self.pipeline, self.optimized))
    }

    fn source_of(&self, value: ValueId) -> Option<(Item, Range<u32>)> {
        let Provenance { sources, origins, .. } = self.provenance();
        let source = origins.as_ref().map_or(Some(value), |origins| origins.value(value).source)?;
        let (frame, value) = sources.locate(source);
        let item = match sources.is_own(source) {
            true => self.definition.item,
            false => resolve(
                self.definition.db,
                self.definition.module,
                &chrec_program::global_name(frame.function.name()),
            )?,
        };
        Some((item, frame.function.range(value)?))
    }
}

fn first_line(text: &str) -> Range<u32> {
    0..text.lines().next().unwrap_or_default().len() as u32
}
