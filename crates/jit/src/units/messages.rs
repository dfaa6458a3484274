//! Puts what the JIT refuses into words, with the text that it comes from.

use std::ops::Range;
use std::sync::Arc;

use chrec_ir::{Origins, Sources, ValueId};
use chrec_lower::{ErrorKind, Item, ItemError, resolve};
use chrec_program::{Definition, Fault, Optimized};
use salsa::Database;

use crate::compiled::Unsupported;
use crate::error::Readable;

pub(super) fn of_global(db: &dyn Database, item: Item, unsupported: &Unsupported) -> Fault {
    let name = Readable(item.name(db).as_deref().unwrap_or_default());
    let message = format!("the JIT cannot use {name}, which is or holds {}", unsupported.subject);
    (item, vec![ItemError::new(ErrorKind::Unsupported, first_line(item.text(db)), message)])
}

pub(super) fn of_instruction(
    definition: &Definition<'_>,
    optimized: &Optimized,
    unsupported: &Unsupported,
) -> ItemError {
    Locator::new(definition, optimized).error(unsupported)
}

pub(super) fn of_refusals<'a>(
    definition: &Definition<'_>,
    optimized: &Optimized,
    refusals: impl Iterator<Item = &'a Unsupported>,
) -> Vec<Arc<str>> {
    // Most functions have none, and the origins take time to work out.
    let mut locator = None;
    refusals
        .map(|refusal| {
            locator
                .get_or_insert_with(|| Locator::new(definition, optimized))
                .error(refusal)
                .message
                .into()
        })
        .collect()
}

struct Locator<'a> {
    definition: &'a Definition<'a>,
    sources: Sources,
    origins: Option<Arc<Origins>>,
}

impl<'a> Locator<'a> {
    fn new(definition: &'a Definition<'a>, optimized: &Optimized) -> Locator<'a> {
        let (sources, origins) = definition.provenance(optimized);
        Locator { definition, sources, origins }
    }

    /// The message quotes the instruction, and names the function that it was written in. The error
    /// lies at the instruction if that is this function's own, and otherwise at the header.
    fn error(&self, unsupported: &Unsupported) -> ItemError {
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

    fn source_of(&self, value: ValueId) -> Option<(Item, Range<u32>)> {
        let source =
            self.origins.as_ref().map_or(Some(value), |origins| origins.value(value).source)?;
        let (frame, value) = self.sources.locate(source);
        let item = match self.sources.is_own(source) {
            true => self.definition.item,
            false => resolve(
                self.definition.db,
                self.definition.module,
                &chrec_program::global_name(frame.function.name()),
            )?,
        };
        Some((item, frame.function.ranges.get(value)?.clone()))
    }
}

fn first_line(text: &str) -> Range<u32> {
    0..text.lines().next().unwrap_or_default().len() as u32
}
