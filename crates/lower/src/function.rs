//! Lowers a function: first its names and blocks, then each instruction.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use chrec_ir::{
    BlockData, BlockId, Body, DebugRecord, FunctionAttributes, Header, Id, Op, Span, Table, Type,
    VALUE_HOLE, ValueAnnotation, ValueData, ValueId,
};
use chrec_syntax::{Node, SyntaxKind, Token, canonical_name, spell};
use la_arena::{Arena, IdxRange};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Function;
use crate::instructions::local_in_metadata;
use crate::lowerer::{Failed, Lowered, Lowerer};
use crate::symbols::address_taken;

#[derive(Clone, Copy)]
enum Local {
    Value(ValueId),
    Block(BlockId),
}

pub(crate) struct FunctionLowerer<'l, 'db, 't> {
    pub(crate) lowerer: &'l mut Lowerer<'db, 't>,
    named: FxHashMap<Cow<'t, str>, Local>,
    /// In order. Numbers rise, nearly always by one.
    numbered: Vec<(u32, Local)>,
    next_number: u32,
    values: Vec<ValueData>,
    blocks: Arena<BlockData>,
    ranges: Table<ValueId, Range<u32>>,
    /// Uses that come before their definitions, with the type that each expects.
    forward_uses: Vec<(ValueId, Type, Node<'t>)>,
    /// The values whose instructions have errors, and whose types are therefore not known.
    failed: Vec<ValueId>,
}

impl<'t> Lowerer<'_, 't> {
    pub(crate) fn function(&mut self, node: Node<'t>) -> Lowered<Function> {
        let (header, body) =
            node.child(SyntaxKind::Header).zip(node.child(SyntaxKind::Body)).ok_or(Failed)?;
        let estimate = body.children().count() + 8;
        self.annotations.text.reserve(node.range().len() / 4);
        self.constants.reserve(estimate / 4);
        self.integers.reserve(estimate / 16);
        self.spelled.reserve(estimate / 16);
        self.symbols.reserve(estimate / 16);
        self.annotations.values = Vec::with_capacity(estimate * 5 / 4).into();
        let lowerer = FunctionLowerer {
            lowerer: self,
            named: FxHashMap::default(),
            numbered: Vec::with_capacity(estimate),
            next_number: 0,
            values: Vec::new(),
            blocks: Arena::new(),
            ranges: Vec::with_capacity(estimate).into(),
            forward_uses: Vec::new(),
            failed: Vec::new(),
        };
        lowerer.lower(header, body)
    }
}

impl<'t> FunctionLowerer<'_, '_, 't> {
    fn lower(mut self, header: Node<'t>, body: Node<'t>) -> Lowered<Function> {
        let lowered_header = self.header(header)?;
        self.declare(body)?;
        self.mark_address_taken(header)?;
        self.lowerer.first_constant = self.ranges.len();
        self.values.reserve(self.ranges.len() * 5 / 4);
        let mut block = BlockId::at(0);
        for node in body.children() {
            if is_record(node) {
                _ = self.record(node);
            } else if node.kind() == SyntaxKind::Instruction {
                let value = ValueId::at(self.values.len());
                if value == self.blocks[block].instructions.end() {
                    block = BlockId::at(block.index() + 1);
                }
                let mut data = self.instruction(node, value).unwrap_or_else(|Failed| {
                    self.failed.push(value);
                    ValueData::new(Op::Poison, Type::Void, &[])
                });
                data.block = Some(block);
                self.values.push(data);
            }
        }
        for (value, ty, node) in std::mem::take(&mut self.forward_uses) {
            _ = self.check_type(value, &ty, node);
        }
        if !self.lowerer.errors.is_empty() {
            return Err(Failed);
        }
        self.values.reserve_exact(self.lowerer.constants.len());
        self.values.append(&mut self.lowerer.constants);
        let body =
            Arc::new(Body::new(lowered_header, self.values.into_iter().collect(), self.blocks));
        Ok(Function {
            body,
            annotations: std::mem::take(&mut self.lowerer.annotations),
            ranges: self.ranges,
        })
    }

    fn header(&mut self, node: Node<'t>) -> Lowered<Header> {
        let signature = self.lowerer.signature(node)?;
        let mut outline = String::new();
        spell(node, &mut outline, |part| {
            (part.kind() == SyntaxKind::Parameter).then_some(VALUE_HOLE)
        });
        let mut pieces = outline.split(VALUE_HOLE);
        let mut template = String::from(pieces.next().unwrap_or_default());
        for (parameter, attributes) in
            node.children_of(SyntaxKind::Parameter).zip(&signature.parameters)
        {
            let ty = self.lowerer.ty(parameter.child(SyntaxKind::Type).ok_or(Failed)?)?;
            if !ty.is_first_class() {
                return self
                    .lowerer
                    .error(parameter, format!("a parameter cannot be of type {ty}"));
            }
            let mut data = ValueData::new(Op::Parameter, ty, &[]);
            attributes.apply(&mut data);
            self.values.push(data);
            self.declare_value(parameter, parameter.own_tokens().next(), true);
            for part in parameter.children() {
                spell(part, &mut template, |_| None);
                template.push(' ');
            }
            template.extend([VALUE_HOLE, pieces.next().unwrap_or_default()]);
        }
        self.lowerer.annotations.header =
            self.lowerer.annotations.add(|out| out.push_str(&template));
        let mut attributes = signature.function.function;
        let variadic = node.own_tokens().any(|token| token.kind == SyntaxKind::Ellipsis);
        attributes.set(FunctionAttributes::VARIADIC, variadic);
        attributes |= signature.result.function & FunctionAttributes::WINDOWS_CONVENTION;
        Ok(Header {
            result: self.lowerer.ty(node.child(SyntaxKind::Type).ok_or(Failed)?)?,
            result_flags: signature.result.flags,
            attributes,
            target: Arc::clone(&self.lowerer.layout().target),
        })
    }

    /// Numbers the instructions and blocks, so that a use may come before its definition.
    fn declare(&mut self, body: Node<'t>) -> Lowered<()> {
        const UNFINISHED: &str = "the block before this has no terminator, such as `br` or `ret`";
        let mut start = None;
        for node in body.children().filter(|&node| !is_record(node)) {
            let first = node.first_token();
            let here = ValueId::at(self.ranges.len());
            match node.kind() {
                SyntaxKind::BlockLabel if start.is_some() => {
                    return self.lowerer.error(node, UNFINISHED);
                }
                SyntaxKind::BlockLabel => {
                    self.declare_block(Some(node));
                    start = Some(here);
                }
                SyntaxKind::Instruction => {
                    if start.is_none() {
                        self.declare_block(None);
                    }
                    let block_start = *start.get_or_insert(here);
                    let name = Some(first).filter(|token| token.kind == SyntaxKind::Local);
                    let opcode = node.word(opcode_position(node));
                    let has_result = has_result(node, opcode);
                    if name.is_some() && !has_result {
                        _ = self
                            .lowerer
                            .token_error::<()>(first, "this instruction has no result to name");
                    }
                    self.declare_value(node, name, has_result);
                    if is_terminator(opcode) {
                        let instructions =
                            IdxRange::new(block_start..ValueId::at(self.ranges.len()));
                        self.blocks.alloc(BlockData { instructions, address_taken: false });
                        start = None;
                    }
                }
                _ => {}
            }
        }
        let close = *body.tokens().last().ok_or(Failed)?;
        match (start, self.blocks.is_empty()) {
            (Some(_), _) => self.lowerer.token_error(close, UNFINISHED),
            (None, true) => self.lowerer.token_error(close, "a function needs at least one block"),
            (None, false) => Ok(()),
        }
    }

    fn declare_value(&mut self, node: Node<'t>, name: Option<Token>, has_result: bool) {
        let value = self.ranges.push(node.range());
        let written = name.map(|token| (token, &node.text_of(token)[1..]));
        let name =
            if has_result { self.define(written, Local::Value(value)) } else { Span::default() };
        self.lowerer
            .annotations
            .values
            .push(ValueAnnotation { name, ..ValueAnnotation::default() });
    }

    fn declare_block(&mut self, label: Option<Node<'t>>) {
        let written = label.map(|label| (label.first_token(), label.word(0).trim_end_matches(':')));
        let name = self.define(written, Local::Block(BlockId::at(self.blocks.len())));
        self.lowerer.annotations.block_names.push(name);
    }

    /// Binds a name, or the next number if there is none.
    fn define(&mut self, written: Option<(Token, &'t str)>, local: Local) -> Span {
        let Some((token, name)) = written else {
            let number = self.next_number;
            self.numbered.push((number, local));
            self.next_number = number.saturating_add(1);
            return self
                .lowerer
                .annotations
                .add(|out| out.push_str(itoa::Buffer::new().format(number)));
        };
        let name = canonical_name(name);
        let span = self.lowerer.annotations.add(|out| out.push_str(&name));
        match number(&name) {
            Some(number) if number < self.next_number => {
                let message =
                    format!("numbers must rise, so this one must be {} or more", self.next_number);
                _ = self.lowerer.token_error::<()>(token, message);
            }
            Some(number) => {
                self.numbered.push((number, local));
                self.next_number = number.saturating_add(1);
            }
            None if self.named.insert(name.clone(), local).is_some() => {
                _ = self.lowerer.token_error::<()>(token, format!("`%{name}` is defined twice"));
            }
            None => {}
        }
        span
    }

    #[inline]
    fn lookup(&self, written: &str) -> Option<Local> {
        let name = &written[1..];
        match number(name) {
            Some(number) => {
                let position = match self.numbered.get(number as usize) {
                    Some(entry) if entry.0 == number => number as usize,
                    _ => self.numbered.binary_search_by_key(&number, |entry| entry.0).ok()?,
                };
                Some(self.numbered[position].1)
            }
            None => self.named.get(&*canonical_name(name)).copied(),
        }
    }

    fn mark_address_taken(&mut self, header: Node<'t>) -> Lowered<()> {
        let db = self.lowerer.db;
        if self.lowerer.module.address_users(db).is_empty() {
            return Ok(());
        }
        let name =
            header.own_tokens().find(|token| token.kind == SyntaxKind::Global).ok_or(Failed)?;
        for written in address_taken(db, self.lowerer.name(header.text_of(name))) {
            let Some(Local::Block(block)) = self.lookup(written) else {
                let message = format!(
                    "a `blockaddress` names `{written}`, which is not a block of this function"
                );
                return self.lowerer.token_error(name, message);
            };
            self.blocks[block].address_taken = true;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn operand(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueId> {
        let token = node.first_token();
        if token.kind != SyntaxKind::Local {
            return self.lowerer.constant(node, ty);
        }
        let written = node.text_of(token);
        match self.lookup(written) {
            Some(Local::Value(value)) if value.index() < self.values.len() => {
                self.check_type(value, ty, node)
            }
            Some(Local::Value(value)) => {
                self.forward_uses.push((value, ty.clone(), node));
                Ok(value)
            }
            Some(Local::Block(_)) => {
                self.lowerer.error(node, format!("`{written}` is a block, not a value"))
            }
            None => self.lowerer.error(node, format!("`{written}` is not defined")),
        }
    }

    #[inline]
    fn check_type(&mut self, value: ValueId, expected: &Type, node: Node<'t>) -> Lowered<ValueId> {
        let found = &self.values[value.index()].ty;
        if found == expected || self.failed.binary_search(&value).is_ok() {
            return Ok(value);
        }
        self.lowerer.error(node, format!("`{}` is {found}, but is used as {expected}", node.text()))
    }

    pub(crate) fn block(&mut self, node: Node<'t>) -> Lowered<BlockId> {
        match self.lookup(node.word(0)) {
            Some(Local::Block(block)) => Ok(block),
            _ => self.lowerer.error(node, format!("there is no block `{}`", node.text())),
        }
    }

    fn record(&mut self, node: Node<'t>) -> Lowered<()> {
        let mut operands = SmallVec::new();
        for (ty, value) in node.descendants().filter_map(local_in_metadata) {
            let ty = self.lowerer.ty(ty)?;
            operands.push(self.operand(value, &ty)?);
        }
        let annotations = &mut self.lowerer.annotations;
        let template = annotations
            .add(|out| spell(node, out, |part| local_in_metadata(part).map(|_| VALUE_HOLE)));
        annotations.records.push(DebugRecord {
            before: ValueId::at(self.values.len()),
            template,
            operands,
        });
        Ok(())
    }
}

#[inline]
fn number(name: &str) -> Option<u32> {
    name.as_bytes().first().filter(|first| first.is_ascii_digit()).and_then(|_| name.parse().ok())
}

/// Whether this is a debug record, or a call of the intrinsics that came before records.
#[inline]
fn is_record(node: Node<'_>) -> bool {
    match node.kind() {
        SyntaxKind::Instruction if matches!(node.word(0), "call" | "tail") => node
            .child(SyntaxKind::Value)
            .is_some_and(|callee| callee.word(0).starts_with("@llvm.dbg.")),
        kind => kind == SyntaxKind::DebugRecord,
    }
}

/// Where the opcode stands among an instruction's tokens.
#[inline]
pub(crate) fn opcode_position(node: Node<'_>) -> usize {
    let position = if node.first_token().kind == SyntaxKind::Local { 2 } else { 0 };
    position + usize::from(matches!(node.word(position), "tail" | "musttail" | "notail"))
}

#[inline]
fn is_terminator(opcode: &str) -> bool {
    matches!(opcode, "br" | "ret" | "switch" | "unreachable" | "resume" | "invoke" | "callbr")
        || matches!(opcode, "indirectbr" | "catchswitch" | "catchret" | "cleanupret")
}

#[inline]
fn has_result(node: Node<'_>, opcode: &str) -> bool {
    match opcode {
        "call" | "invoke" | "callbr" => node.child(SyntaxKind::Type).is_some_and(|ty| {
            // `void (i32)` is the callee's type, but `void (i32)*` is a result.
            ty.word(0) != "void" || ty.own_tokens().count() > 1
        }),
        "catchswitch" => true,
        "store" | "fence" => false,
        _ => !is_terminator(opcode),
    }
}
