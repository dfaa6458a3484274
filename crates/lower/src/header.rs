//! Lowers a function's header, and what names its blocks from outside.

use std::sync::Arc;

use chrec_ir::{
    BlockId, Detail, FunctionFlags, Header, HeaderAnnotation, Instruction, Linkage, Op, Recursion,
    Roots, Span, Symbols, ValueId,
};
use chrec_syntax::{Node, SyntaxKind, Token};
use salsa::Database;
use smol_str::SmolStr;

use crate::attachments::write_attachment;
use crate::attributes::{after_type, before_type};
use crate::function::FunctionLowerer;
use crate::linking::HeaderPart;
use crate::locals::Local;
use crate::lowerer::{Failed, Lowered, spelled};
use crate::module::Name;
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
        Ok(Header {
            convention: signature.convention,
            result_attributes: signature.result,
            is_variadic: signature.is_variadic,
            attributes: signature.function,
            has_collector: after_type(node).any(|own| own.word(0) == "gc"),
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
        let (personality, name) = (self.personality(header)?, name_token(header)?);
        let (db, function) = (self.lowerer().db, self.lowerer().name(header.text_of(name)));
        let labels = labels(db, function, |written| match self.locals.get(written) {
            Some(Local::Block(block)) => Some(block),
            _ => None,
        });
        let labels = labels.or_else(|message| self.lowerer().token_error(name, message))?;
        Ok(Roots { personality, labels })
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

/// Adds what follows from a function's own name. `symbols` are those that it uses.
pub(crate) fn apply_name(
    header: &mut Header,
    name: &str,
    symbols: &Symbols,
    linkage: impl FnOnce() -> Linkage,
) {
    // A loop in the definition of `memset` must not become a call of `memset`.
    if matches!(name, "@memset" | "@memcpy" | "@memmove") {
        header.attributes.flags |= FunctionFlags::NO_BUILTIN;
    }
    if let Some((symbol, _)) = symbols.iter().find(|(_, other)| other.as_str() == name) {
        let linkage = linkage();
        let recursion = Recursion { symbol, is_external: linkage == Linkage::External };
        header.recursion = Some(recursion).filter(|_| !linkage.is_interposable());
    }
}

/// The blocks of a function that a `blockaddress` names, or what is wrong with one of those.
/// `block_named` is given names with their `%`.
pub(crate) fn labels<'db>(
    db: &'db dyn Database,
    function: Name<'db>,
    block_named: impl Fn(&str) -> Option<BlockId>,
) -> Result<Vec<(BlockId, SmolStr)>, String> {
    let mut labels = Vec::new();
    for written in address_taken(db, function) {
        let block = block_named(written).ok_or_else(|| {
            format!("a `blockaddress` names `{written}`, which is not a block of this function")
        })?;
        labels.push((block, written[1..].into()));
    }
    labels.sort_unstable();
    labels.dedup();
    Ok(labels)
}

fn name_token(header: Node<'_>) -> Lowered<Token> {
    header.own_tokens().find(|token| token.kind == SyntaxKind::Global).ok_or(Failed)
}
