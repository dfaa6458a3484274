//! Writes attachments, and makes the loop ids and alias scopes that copies need.

use std::fmt::Write;
use std::mem::discriminant;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Printer, Printing, View};
use crate::{Flags, Intrinsic, LoopHints, Op, OriginRef, UnrollStage, ValueId};

impl Printer<'_> {
    pub(super) fn attachments(&mut self, value: ValueId) {
        let (view, origin) = (self.view, self.view.origin(value));
        let data = &view.body[value];
        let (mut loop_id, mut same_weights) = (None, false);
        if let Some(source) = origin.source {
            let old = &view.printing.source[source];
            for (kind, metadata) in view.printing.annotations.attachments(source) {
                let mut renewed = None;
                match kind {
                    _ if view.origins.is_none() => {}
                    "!dbg" => {}
                    "!llvm.loop" => {
                        loop_id =
                            Some((metadata, old.loop_hints().filter(|_| origin.copies.is_empty())));
                        continue;
                    }
                    // Other metadata speaks of the very operation that it was attached to.
                    _ if !origin.role.is_empty()
                        || discriminant(&old.op) != discriminant(&data.op) =>
                    {
                        continue;
                    }
                    "!prof"
                        if old.weights() != data.weights()
                            || old.targets.len() != data.targets.len() =>
                    {
                        continue;
                    }
                    // Its arms have changed places.
                    "!prof" if data.op == Op::Select && data.flags.contains(Flags::STRIPPED) => {
                        continue;
                    }
                    "!prof" => same_weights = true,
                    "!alias.scope" | "!noalias" if !data.flags.contains(Flags::SCOPED) => continue,
                    "!alias.scope" | "!noalias" => {
                        renewed = self.fresh.scope_list(metadata, origin)
                    }
                    "!tbaa" if data.access_tag().is_some() => {}
                    _ if data.flags.contains(Flags::STRIPPED) => continue,
                    _ => {}
                }
                self.out.extend([", ", kind, " ", renewed.as_deref().unwrap_or(metadata)]);
            }
        }
        if view.origins.is_none() || data.notes.is_none() {
            return;
        }
        if !same_weights && !data.weights().is_empty() {
            self.out.push_str(", !prof !{!\"branch_weights\"");
            data.weights().iter().for_each(|weight| _ = write!(self.out, ", i32 {weight}"));
            self.out.push('}');
        }
        if let Some(hints) = data.loop_hints() {
            self.out.push_str(", !llvm.loop ");
            match loop_id {
                Some((metadata, old)) if old == Some(hints) => self.out.push_str(metadata),
                _ => self.out.push_str(&self.fresh.loop_id(loop_id.map(|id| id.0), hints)),
            }
        }
    }
}

/// The metadata nodes that a function's copies need.
pub(super) struct FreshMetadata<'a> {
    view: View<'a>,
    next: u32,
    definitions: String,
    /// For each scope that a copied instruction declares, the copyings that it went through.
    declared: FxHashMap<String, Vec<u32>>,
    scopes: FxHashMap<(String, Vec<u32>), String>,
    lists: FxHashMap<Vec<String>, String>,
}

impl<'a> FreshMetadata<'a> {
    pub(super) fn new(view: View<'a>) -> Self {
        let Printing { source, annotations, metadata, first_metadata_number, .. } = view.printing;
        let mut declared = FxHashMap::<String, Vec<u32>>::default();
        let instances = view
            .origins
            .iter()
            .flat_map(|origins| origins.living().chain(origins.gone()).map(|(origin, _)| origin));
        for origin in instances.filter(|origin| !origin.copies.is_empty()) {
            if let Some(value) = origin.as_instance()
                && source[value].op.intrinsic() == Some(Intrinsic::ScopeDeclaration)
            {
                for scope in metadata.operands(declared_list(annotations.spelling(value))) {
                    declared.entry(scope).or_default().extend(origin.copies);
                }
            }
        }
        declared.values_mut().for_each(|copyings| copyings.sort_unstable());
        let (scopes, lists) = Default::default();
        FreshMetadata {
            view,
            next: first_metadata_number,
            definitions: String::new(),
            declared,
            scopes,
            lists,
        }
    }

    /// Appends the definitions, and gives their numbers.
    pub(super) fn finish(self, out: &mut String) -> Range<u32> {
        if !self.definitions.is_empty() {
            out.push('\n');
            out.push_str(&self.definitions);
        }
        self.view.printing.first_metadata_number..self.next
    }

    /// Defines a tuple. A distinct one has itself as its first operand.
    fn define(&mut self, distinct: bool, operands: &[String]) -> String {
        let name = format!("!{}", self.next);
        self.next += 1;
        let own = distinct.then_some(name.as_str());
        let operands: Vec<&str> =
            own.into_iter().chain(operands.iter().map(String::as_str)).collect();
        let keyword = if distinct { "distinct " } else { "" };
        _ = writeln!(self.definitions, "{name} = {keyword}!{{{}}}", operands.join(", "));
        name
    }

    /// The template of a copied scope declaration, with the copy's own scope.
    pub(super) fn declaration(&mut self, value: ValueId, template: &str) -> Option<String> {
        if !matches!(&self.view.body[value].op, Op::Call(call) if call.intrinsic == Some(Intrinsic::ScopeDeclaration))
        {
            return None;
        }
        let list = declared_list(template);
        Some(template.replacen(list, &self.scope_list(list, self.view.origin(value))?, 1))
    }

    /// The list that a copy uses in place of `list`, if its scopes were declared in the same copy.
    fn scope_list(&mut self, list: &str, origin: OriginRef<'_, ValueId>) -> Option<String> {
        if origin.copies.is_empty() || self.declared.is_empty() {
            return None;
        }
        let old = self.view.printing.metadata.operands(list);
        let new: Vec<String> = old.iter().map(|scope| self.scope(scope, origin.copies)).collect();
        if new == old {
            return None;
        }
        if !self.lists.contains_key(&new) {
            let name = self.define(false, &new);
            self.lists.insert(new.clone(), name);
        }
        self.lists.get(&new).cloned()
    }

    fn scope(&mut self, scope: &str, copies: &[u32]) -> String {
        let declared = self.declared.get(scope).map_or(&[][..], Vec::as_slice);
        let path: Vec<u32> =
            copies.iter().copied().filter(|copy| declared.binary_search(copy).is_ok()).collect();
        if path.is_empty() {
            return scope.to_owned();
        }
        let key = (scope.to_owned(), path);
        if !self.scopes.contains_key(&key) {
            let operands = self.view.printing.metadata.operands(scope);
            let name = self.define(true, operands.get(1..).unwrap_or_default());
            self.scopes.insert(key.clone(), name);
        }
        self.scopes[&key].clone()
    }

    /// A new loop id with the properties of `old`, brought up to date with `hints`.
    fn loop_id(&mut self, old: Option<&str>, hints: LoopHints) -> String {
        let source = self.view.printing.metadata;
        let followup = match hints.stage {
            Some(UnrollStage::Remainder) => "llvm.loop.unroll.followup_remainder",
            _ => "llvm.loop.unroll.followup_unrolled",
        };
        let (mut locations, mut properties, mut followups) = (Vec::new(), Vec::new(), None);
        for property in old.map_or(Vec::new(), |old| source.operands(old)).into_iter().skip(1) {
            let mut operands = source.operands(&property).into_iter();
            match operands.next().as_ref().map(|name| name.trim_matches(['!', '"'])) {
                None => locations.push(property),
                Some("llvm.loop.peeled.count") => {}
                Some(name) if hints.stage.is_some() && name.starts_with("llvm.loop.unroll.") => {
                    if name == followup || name == "llvm.loop.unroll.followup_all" {
                        followups.get_or_insert_with(Vec::new).extend(operands);
                    }
                }
                // Unrolling and peeling both change the number that this one gives.
                Some("llvm.loop.estimated_trip_count")
                    if hints.stage.is_some() || hints.peeled > 0 => {}
                Some(_) => properties.push(property),
            }
        }
        if hints.stage.is_some() {
            properties.push("!{!\"llvm.loop.unroll.disable\"}".to_owned());
        }
        locations.extend(followups.unwrap_or(properties));
        if hints.peeled > 0 {
            locations.push(format!("!{{!\"llvm.loop.peeled.count\", i32 {}}}", hints.peeled));
        }
        self.define(true, &locations)
    }
}

/// The argument in the template of a scope declaration.
fn declared_list(template: &str) -> &str {
    let after = template.rsplit_once("metadata ").map_or("", |(_, after)| after);
    after.rsplit_once(')').map_or(after, |(list, _)| list)
}
