//! Makes the metadata that the text of a function lacks: loop ids for copies of loops, alias scopes,
//! and the debug locations of code that has moved in from a callee.

use std::cell::OnceCell;
use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Printing;
use crate::{LoopHints, Scope, UnrollStage, VectorizeHint};

pub(super) struct NewMetadata<'a> {
    view: Printing<'a>,
    next: u32,
    definitions: String,
    /// The name of each scope and domain that has been made, by its number.
    scopes: FxHashMap<u32, String>,
    scope_lists: FxHashMap<&'a [Scope], String>,
    /// What each location of each frame is in this function.
    locations: FxHashMap<(usize, &'a str), Option<String>>,
    /// For each frame, the `inlinedAt` of its locations.
    call_sites: FxHashMap<usize, Option<String>>,
    has_sized_markers: OnceCell<bool>,
    /// Whether inlined code is to have the location of its call, and no variables.
    pub(super) hides_callees: bool,
}

impl<'a> NewMetadata<'a> {
    pub(super) fn new(view: Printing<'a>) -> Self {
        NewMetadata {
            view,
            next: view.first_metadata_number,
            hides_callees: (view.body.header().attributes.string("no-inline-line-tables"))
                .is_some_and(|value| value != "false"),
            definitions: String::new(),
            scopes: FxHashMap::default(),
            scope_lists: FxHashMap::default(),
            locations: FxHashMap::default(),
            call_sites: FxHashMap::default(),
            has_sized_markers: OnceCell::new(),
        }
    }

    /// Appends the definitions, and gives their numbers.
    pub(super) fn finish(self, out: &mut String) -> Range<u32> {
        if !self.definitions.is_empty() {
            out.push('\n');
            out.push_str(&self.definitions);
        }
        self.view.first_metadata_number..self.next
    }

    pub(super) fn has_sized_lifetime_markers(&self) -> bool {
        *self.has_sized_markers.get_or_init(|| self.view.module.has_sized_lifetime_markers())
    }

    /// Defines the node that `text` gives for its own name, and gives that name.
    fn define(&mut self, text: impl FnOnce(&str) -> String) -> String {
        let name = format!("!{}", self.next);
        self.next += 1;
        _ = writeln!(self.definitions, "{name} = {}", text(&name));
        name
    }

    /// Defines a tuple that differs from all others, by having itself as its first operand.
    fn define_distinct(&mut self, operands: &[&str]) -> String {
        self.define(|own| format!("distinct !{{{}}}", [&[own], operands].concat().join(", ")))
    }
}

/// Alias scopes.
impl<'a> NewMetadata<'a> {
    pub(super) fn scope_list(&mut self, list: &'a [Scope]) -> &str {
        if !self.scope_lists.contains_key(list) {
            let mut names = Vec::with_capacity(list.len());
            for scope in list {
                let domain = self.scope(scope.domain, &[]);
                names.push(self.scope(scope.number, &[&domain]));
            }
            // A short list stands where it is used.
            let tuple = format!("!{{{}}}", names.join(", "));
            let name = if list.len() == 1 { tuple } else { self.define(|_| tuple) };
            self.scope_lists.insert(list, name);
        }
        &self.scope_lists[list]
    }

    /// The name of a domain, or of a scope in `domain`.
    fn scope(&mut self, number: u32, domain: &[&str]) -> String {
        let annotations = self.view.annotations();
        if let Some(&written) = annotations.scope_names.get(number as usize) {
            return annotations.get(written).to_owned();
        }
        if !self.scopes.contains_key(&number) {
            let name = self.define_distinct(domain);
            self.scopes.insert(number, name);
        }
        self.scopes[&number].clone()
    }
}

/// Debug locations.
impl<'a> NewMetadata<'a> {
    /// The function's `!DISubprogram`.
    pub(super) fn subprogram(&self) -> Option<&'a str> {
        let annotations = self.view.annotations();
        let mut attachments = annotations.attachments_in(annotations.header.attachments);
        attachments.find(|attachment| attachment.0 == "!dbg").map(|found| found.1)
    }

    /// The location in this function of what was `written` with one, or with none, in a frame.
    #[inline]
    pub(super) fn location(&mut self, frame: usize, written: Option<&'a str>) -> Option<&str> {
        match (frame, written) {
            (0, _) => written,
            (_, Some(written)) if !self.hides_callees => self.moved_location(frame, written, ""),
            // Code without debug information seems to be a part of its call.
            _ => {
                let call = self.view.sources.frames()[frame].call?;
                let old = self.view.written(call);
                self.location(self.view.sources.frame_of(call), old.annotations.location(old.id))
            }
        }
    }

    /// A location of a callee, with its chain of `inlinedAt` led on to the call.
    fn moved_location(&mut self, frame: usize, written: &'a str, keyword: &str) -> Option<&str> {
        if !self.locations.contains_key(&(frame, written)) {
            // This also ends a walk round a chain that leads back to itself.
            self.locations.insert((frame, written), None);
            let location = self.view.module.location(written)?;
            let caller = match &location.inlined_at {
                Some(outer) => self.moved_location(frame, outer, "distinct ")?.to_owned(),
                None => self.call_site(frame)?,
            };
            let fields = &location.fields;
            let name =
                self.define(|_| format!("{keyword}!DILocation({fields}, inlinedAt: {caller})"));
            self.locations.insert((frame, written), Some(name));
        }
        self.locations[&(frame, written)].as_deref()
    }

    /// The location of a frame's call. It is distinct, so that two calls on one line stay two.
    fn call_site(&mut self, frame: usize) -> Option<String> {
        if !self.call_sites.contains_key(&frame) {
            let site = self.new_call_site(frame);
            self.call_sites.insert(frame, site);
        }
        self.call_sites[&frame].clone()
    }

    fn new_call_site(&mut self, frame: usize) -> Option<String> {
        let call = self.view.sources.frames()[frame].call?;
        let (old, outer_frame) = (self.view.written(call), self.view.sources.frame_of(call));
        let location = self.view.module.location(old.annotations.location(old.id)?)?;
        let caller = match (&location.inlined_at, outer_frame) {
            (own, 0) => own.clone(),
            (Some(own), _) => Some(self.moved_location(outer_frame, own, "distinct ")?.to_owned()),
            (None, _) => Some(self.call_site(outer_frame)?),
        };
        let chain = caller.map_or(String::new(), |caller| format!(", inlinedAt: {caller}"));
        Some(self.define(|_| format!("distinct !DILocation({}{chain})", location.fields)))
    }
}

/// Loop ids.
impl NewMetadata<'_> {
    /// A new loop id with the properties of `old`, brought up to date with `hints`. With the old id
    /// comes whether it is the function's own: a callee's lines would lie in the wrong scope.
    pub(super) fn loop_id(&mut self, old: Option<(&str, bool)>, hints: LoopHints) -> String {
        let module = self.view.module;
        let followup = match hints.stage {
            Some(UnrollStage::Remainder) => "llvm.loop.unroll.followup_remainder",
            _ => "llvm.loop.unroll.followup_unrolled",
        };
        let (mut locations, mut properties, mut followups) = (Vec::new(), Vec::new(), None);
        let (operands, is_own) =
            old.map_or((&[][..], false), |old| (module.operands(old.0), old.1));
        let mut lacks_progress = hints.must_progress;
        let is_vectorized = hints.vectorize == VectorizeHint::Done;
        for property in operands.iter().skip(1).map(String::as_str) {
            let Some((name, arguments)) = module.operands(property).split_first() else {
                if is_own {
                    locations.push(property);
                }
                continue;
            };
            match name.trim_matches(['!', '"']) {
                "llvm.loop.peeled.count" => {}
                "llvm.loop.isvectorized" | "llvm.loop.interleave.count" if is_vectorized => {}
                name if is_vectorized && name.starts_with("llvm.loop.vectorize.") => {}
                "llvm.loop.mustprogress" if !std::mem::take(&mut lacks_progress) => {}
                "llvm.loop.parallel_accesses" if !is_own => {}
                name if hints.stage.is_some() && name.starts_with("llvm.loop.unroll.") => {
                    if name == followup || name == "llvm.loop.unroll.followup_all" {
                        followups
                            .get_or_insert_with(Vec::new)
                            .extend(arguments.iter().map(String::as_str));
                    }
                }
                // Unrolling and peeling both change the number that this one gives.
                "llvm.loop.estimated_trip_count" if hints.stage.is_some() || hints.peeled > 0 => {}
                _ => properties.push(property),
            }
        }
        if lacks_progress {
            properties.push("!{!\"llvm.loop.mustprogress\"}");
        }
        if hints.stage.is_some() {
            properties.push("!{!\"llvm.loop.unroll.disable\"}");
        }
        locations.extend(followups.unwrap_or(properties));
        if is_vectorized {
            locations.push("!{!\"llvm.loop.isvectorized\", i32 1}");
        }
        let peeled = format!("!{{!\"llvm.loop.peeled.count\", i32 {}}}", hints.peeled);
        if hints.peeled > 0 {
            locations.push(&peeled);
        }
        self.define_distinct(&locations)
    }
}
