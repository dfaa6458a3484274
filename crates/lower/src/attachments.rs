//! Keeps an instruction's attachments as text, and puts those that are modelled into its detail.

use std::sync::Arc;

use chrec_ir::{
    ATTACHMENT_MARK, AttributeFlags, Detail, Instruction, Intrinsic, Marks, Op, Scope, Scopes,
    SharedDetail, Type,
};
use chrec_syntax::{Node, SyntaxKind};

use crate::function::FunctionLowerer;
use crate::lowerer::spelled;
use crate::metadata::{access_detail, branch_weights, loop_hints, scope_list, value_range};
use crate::module::Name;

/// Appends an attachment in the form that annotations have.
#[inline]
pub(crate) fn write_attachment(attachment: Node<'_>, out: &mut String) {
    out.push_str(ATTACHMENT_MARK);
    out.push_str(attachment.word(0));
    out.push(' ');
    match attachment.child(SyntaxKind::Metadata) {
        Some(metadata) if metadata.tokens().len() > 1 => out.push_str(&spelled(metadata)),
        _ => out.push_str(attachment.word(1)),
    }
}

impl<'db, 't> FunctionLowerer<'_, 'db, 't> {
    #[inline]
    pub(crate) fn attachments(&mut self, node: Node<'t>, instruction: &mut Instruction) {
        let attachments = node.children_of(SyntaxKind::Attachment);
        if attachments.clone().next().is_none() {
            return;
        }
        self.annotations.values[self.current].attachments = self
            .annotations
            .add(|out| attachments.clone().for_each(|own| write_attachment(own, out)));

        let (mut inside, mut apart) = (None, None);
        for attachment in attachments {
            let Some(metadata) = attachment.child(SyntaxKind::Metadata) else { continue };
            match attachment.word(0) {
                "!dbg" => {}
                "!alias.scope" => inside = Some(metadata),
                "!noalias" => apart = Some(metadata),
                kind => self.attachment(kind, metadata, instruction),
            }
        }
        // A declaration's own scopes are those that it declares.
        if inside.or(apart).is_some()
            && instruction.op != Op::Intrinsic(Intrinsic::ScopeDeclaration)
        {
            let scopes = self.scopes(inside, apart);
            self.edit(instruction, |detail| detail.metadata.scopes = scopes);
        }
    }

    fn attachment(&mut self, kind: &str, metadata: Node<'t>, instruction: &mut Instruction) {
        let db = self.lowerer().db;
        match (kind, instruction.op) {
            ("!tbaa", Op::Load | Op::Store) => match (self.access(metadata), &instruction.detail) {
                (None, _) => {}
                (Some(tagged), None) => instruction.detail = Some(tagged.clone()),
                (Some(tagged), Some(_)) => {
                    self.edit(instruction, |detail| {
                        detail.metadata.access.clone_from(&tagged.metadata.access)
                    });
                }
            },
            ("!noundef", Op::Load) => {
                self.edit(instruction, |detail| detail.attributes.flags |= AttributeFlags::NOUNDEF)
            }
            ("!nonnull", Op::Load) => {
                self.edit(instruction, |detail| detail.attributes.flags |= AttributeFlags::NONNULL)
            }
            ("!invariant.load", Op::Load) => {
                self.edit(instruction, |detail| detail.metadata.is_invariant = true)
            }
            ("!range", op) if op == Op::Load || op.is_call() => self.range(metadata, instruction),
            ("!prof", Op::Branch | Op::Switch) => {
                let weights = branch_weights(db, self.metadata_name(metadata));
                if weights.len() == instruction.targets.len() {
                    self.edit(instruction, |detail| detail.metadata.weights = weights.into());
                }
            }
            ("!llvm.loop", op) if op.is_terminator() => {
                if let Some(hints) = loop_hints(db, self.metadata_name(metadata)) {
                    self.edit(instruction, |detail| detail.metadata.loop_hints = Some(hints));
                }
            }
            _ => {}
        }
    }

    fn range(&mut self, metadata: Node<'t>, instruction: &mut Instruction) {
        let range = value_range(self.lowerer().db, self.metadata_name(metadata));
        let fits = range.is_some_and(|range| instruction.ty.scalar() == Type::Int(range.0.width()));
        let has_own =
            instruction.detail.as_ref().is_some_and(|own| own.attributes.range().is_some());
        if fits && !has_own {
            self.edit(instruction, |detail| detail.attributes.set_range(range));
            instruction.marks.set(Marks::RANGE_IS_ATTACHED, instruction.op.is_call());
        }
    }

    fn access(&mut self, tag: Node<'t>) -> Option<&'db SharedDetail> {
        if let Some(&known) = self.tags.get(tag.text()) {
            return known;
        }
        let found = access_detail(self.lowerer().db, self.metadata_name(tag));
        self.tags.insert(tag.text(), found);
        found
    }

    fn metadata_name(&mut self, metadata: Node<'t>) -> Name<'db> {
        Name::new(self.lowerer().db, self.lowerer().module, &*spelled(metadata))
    }

    /// The meaning of the lists of an `!alias.scope` and a `!noalias`.
    pub(crate) fn scopes(
        &mut self,
        inside: Option<Node<'t>>,
        apart: Option<Node<'t>>,
    ) -> Option<Arc<Scopes>> {
        let key = [inside, apart].map(|list| list.map(Node::text));
        if !self.scope_lists.contains_key(&key) {
            let scopes =
                Scopes { inside: self.numbered_scopes(inside), apart: self.numbered_scopes(apart) };
            self.scope_lists.insert(key, (scopes != Scopes::default()).then(|| Arc::new(scopes)));
        }
        self.scope_lists[&key].clone()
    }

    fn numbered_scopes(&mut self, list: Option<Node<'t>>) -> Vec<Scope> {
        let Some(list) = list else { return Vec::new() };
        let names = scope_list(self.lowerer().db, self.metadata_name(list));
        let mut number = |name: &'db str| {
            *self.scope_numbers.entry(name).or_insert_with(|| {
                let span = self.annotations.add(|out| out.push_str(name));
                self.annotations.scope_names.push(span);
                self.annotations.scope_names.len() as u32 - 1
            })
        };
        let mut scopes: Vec<Scope> = names
            .iter()
            .map(|(domain, own)| Scope { domain: number(domain), number: number(own) })
            .collect();
        scopes.sort_unstable();
        scopes.dedup();
        scopes
    }

    fn edit(&mut self, instruction: &mut Instruction, edit: impl FnOnce(&mut Detail)) {
        let mut detail = instruction.detail.as_deref().cloned().unwrap_or_default();
        edit(&mut detail);
        instruction.detail = self.share(detail);
    }
}
