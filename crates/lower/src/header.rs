//! Lowers a function's header, and what names its blocks from outside.

use std::sync::Arc;

use chrec_ir::{
    Detail, FunctionFlags, Header, HeaderAnnotation, Instruction, Op, Roots, Span, ValueId,
};
use chrec_syntax::{Node, SyntaxKind, Token};

use crate::attachments::write_attachment;
use crate::attributes::{after_type, before_type};
use crate::function::FunctionLowerer;
use crate::linking::HeaderPart;
use crate::locals::Local;
use crate::lowerer::{Failed, Lowered, spelled};
use crate::symbols::address_taken;

impl<'t> FunctionLowerer<'_, '_, 't> {
    /// Adds the parameters too.
    pub(crate) fn header(&mut self, node: Node<'t>) -> Lowered<Header> {
        let signature = self.lowerer().signature(node)?;
        let parameters = signature.parameter_types.into_iter().zip(signature.parameters);
        for (parameter, (ty, attributes)) in node.children_of(SyntaxKind::Parameter).zip(parameters)
        {
            let mut instruction = Instruction::new(Op::Parameter, ty, &[]);
            instruction.detail = self.share(Detail { attributes, ..Detail::default() });
            self.constants.values.push(instruction, None);
            self.declare_value(parameter, parameter.own_tokens().next(), true);
        }
        self.annotations.header = self.header_annotation(node)?;
        // A loop in the definition of `memset` must not become a call of `memset`.
        let mut attributes = signature.function;
        if matches!(node.text_of(name_token(node)?), "@memset" | "@memcpy" | "@memmove") {
            attributes.flags |= FunctionFlags::NO_BUILTIN;
        }
        Ok(Header {
            convention: signature.convention,
            result_attributes: signature.result,
            is_variadic: signature.is_variadic,
            attributes,
            ..Header::new(signature.result_type, Arc::clone(&self.lowerer().layout().target))
        })
    }

    fn header_annotation(&mut self, node: Node<'t>) -> Lowered<HeaderAnnotation> {
        let name = node.text_of(name_token(node)?);
        let attachments = node.children_of(SyntaxKind::Attachment);
        Ok(HeaderAnnotation {
            linkage: self.words(before_type(node), HeaderPart::Linkage),
            name: self.annotations.add(|out| out.push_str(name)),
            address: self.words(after_type(node), HeaderPart::Address),
            attributes: self.words(after_type(node), HeaderPart::Attributes),
            placement: self.words(after_type(node), HeaderPart::Placement),
            attachments: self
                .annotations
                .add(|out| attachments.for_each(|own| write_attachment(own, out))),
        })
    }

    /// Keeps the text of those attributes that belong to `part`.
    fn words(&mut self, attributes: impl Iterator<Item = Node<'t>>, part: HeaderPart) -> Span {
        self.annotations.add(|out| {
            for attribute in attributes.filter(|node| HeaderPart::of(node.word(0)) == part) {
                out.extend([" ", &spelled(attribute)]);
            }
        })
    }

    /// The personality and the labels. The blocks must have been declared.
    pub(crate) fn roots(&mut self, header: Node<'t>) -> Lowered<Roots> {
        let mut roots = Roots { personality: self.personality(header)?, labels: Vec::new() };
        let db = self.lowerer().db;

        let name = name_token(header)?;
        for written in address_taken(db, self.lowerer().name(header.text_of(name))) {
            let Some(Local::Block(block)) = self.locals.get(written) else {
                let message = format!(
                    "a `blockaddress` names `{written}`, which is not a block of this function"
                );
                return self.lowerer().token_error(name, message);
            };
            roots.labels.push((block, written[1..].into()));
        }
        roots.labels.sort_unstable();
        roots.labels.dedup();
        Ok(roots)
    }

    fn personality(&mut self, header: Node<'t>) -> Lowered<Option<ValueId>> {
        let Some(node) = after_type(header).find(|node| node.word(0) == "personality") else {
            return Ok(None);
        };
        let (ty, value) =
            node.child(SyntaxKind::Type).zip(node.child(SyntaxKind::Value)).ok_or(Failed)?;
        let ty = self.lowerer().ty(ty)?;
        self.constants.constant(value, &ty).map(Some)
    }
}

fn name_token(header: Node<'_>) -> Lowered<Token> {
    header.own_tokens().find(|token| token.kind == SyntaxKind::Global).ok_or(Failed)
}
