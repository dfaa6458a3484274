//! Traces machine code back to the functions and the source lines that it comes from.

use chrec_ir::{SourceFunction, Sources, ValueId};
use chrec_lower::{Module, source_positions};
use chrec_program::{Provenance, global_name};
use rustc_hash::FxHashMap;
use salsa::Database;

use crate::backtrace::{Frame, FrameId, SourceMap};
use crate::linker::scoped;

/// Whether a function's own text has source positions.
pub(super) fn has_positions(function: &SourceFunction) -> bool {
    let mut attachments =
        function.annotations.attachments_in(function.annotations.header.attachments);
    attachments.any(|attachment| attachment.0 == "!dbg")
}

/// `sites` has the offset at which the code of each instruction starts.
pub(super) fn source_map(
    db: &dyn Database,
    (module, scope): (Module, &str),
    provenance: &Provenance,
    sites: &[(u32, ValueId)],
) -> SourceMap {
    let Provenance { sources, origins, .. } = provenance;
    let mut mapper = Mapper {
        db,
        module,
        scope,
        sources,
        map: SourceMap::default(),
        known: FxHashMap::default(),
    };
    for &(offset, value) in sites {
        let source = origins.as_ref().map_or(Some(value), |origins| origins.value(value).source);
        let frame = source.map(|source| mapper.frame_of(source));
        if mapper.map.parts.last().is_none_or(|last| last.1 != frame) {
            mapper.map.parts.push((offset, frame));
        }
    }
    mapper.map
}

struct Mapper<'a> {
    db: &'a dyn Database,
    module: Module,
    scope: &'a str,
    sources: &'a Sources,
    map: SourceMap,
    /// By the position among the sources' frames, and the `!dbg`.
    known: FxHashMap<(usize, Option<&'a str>), FrameId>,
}

impl<'a> Mapper<'a> {
    /// The innermost frame of an instruction of the sources.
    fn frame_of(&mut self, source: ValueId) -> FrameId {
        // The calls that it has been inlined through, as far as they have no frame yet.
        let (mut missing, mut outer) = (Vec::new(), None);
        for value in std::iter::successors(Some(source), |&value| self.sources.locate(value).0.call)
        {
            let (frame, own) = self.sources.locate(value);
            let key = (self.sources.frame_of(value), frame.function.annotations.location(own));
            outer = self.known.get(&key).copied();
            if outer.is_some() {
                break;
            }
            missing.push((key, &frame.function, own));
        }
        for (key, function, value) in missing.into_iter().rev() {
            let id = self.add_frames(function, value, outer, key.0 != 0);
            self.known.insert(key, id);
            outer = Some(id);
        }
        outer.expect("the instruction itself has a frame by now")
    }

    /// Adds a frame for `function`, and one for each call that was inlined before it was read.
    fn add_frames(
        &mut self,
        function: &SourceFunction,
        value: ValueId,
        outer: Option<FrameId>,
        is_inlined: bool,
    ) -> FrameId {
        let name = scoped(&global_name(function.name()).into(), self.scope);
        if let Some(built) = function.built() {
            let position = built.site(value).position.clone().filter(|own| own.line != 0);
            return self.add(Frame { function: name, is_inlined, position }, outer);
        }
        let location = function.annotations.location(value);
        let positions =
            location.map_or(Vec::new(), |own| source_positions(self.db, self.module, own));
        let mut positions = positions.into_iter().rev();
        let position = positions.next().and_then(|own| own.position);
        let mut id = self.add(Frame { function: name, is_inlined, position }, outer);
        for inner in positions {
            let function = global_name(&inner.function).into();
            id = self.add(Frame { function, is_inlined: true, position: inner.position }, Some(id));
        }
        id
    }

    fn add(&mut self, frame: Frame, outer: Option<FrameId>) -> FrameId {
        self.map.frames.push((frame, outer));
        FrameId(self.map.frames.len() as u32 - 1)
    }
}
