//! Lowers a function: first its names and blocks, then each instruction.

use std::ops::Range;
use std::sync::Arc;

use crate::Placement;
use chrec_ir::{
    Annotations, BLOCK_HOLE, BlockData, BlockId, Body, DebugRecord, Detail, Id, Provider, Scopes,
    SharedDetail, SourceFunction, Span, Table, Type, VALUE_HOLE, ValueAnnotation, ValueId,
};
use chrec_syntax::{Node, SyntaxKind, Token, canonical_name, spell};
use la_arena::{Arena, IdxRange};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ErrorKind;
use crate::constants::Constants;
use crate::header::apply_name;
use crate::instructions::local_in_metadata;
use crate::locals::{Local, Locals};
use crate::lowerer::{Failed, Lowered, Lowerer, spelled, with_canonical_name};

pub(crate) struct FunctionLowerer<'l, 'db, 't> {
    /// It holds the parameters and the instructions too.
    pub(crate) constants: Constants<'l, 'db, 't>,
    pub(crate) annotations: Annotations,
    pub(crate) locals: Locals<'t>,
    /// The instruction that is being lowered.
    pub(crate) current: ValueId,
    blocks: Arena<BlockData>,
    ranges: Table<ValueId, Range<u32>>,
    /// Uses that come before their definitions, with the type that each expects.
    forward_uses: Vec<(ValueId, Type, Node<'t>)>,
    /// The values whose instructions have errors, and whose types are therefore not known.
    failed: Vec<ValueId>,
    /// The number of each alias scope and domain, by its name.
    pub(crate) scope_numbers: FxHashMap<&'db str, u32>,

    // Each of these is made once, however many instructions have it.
    details: FxHashSet<SharedDetail>,
    pub(crate) elements: FxHashMap<Type, SharedDetail>,
    pub(crate) tags: FxHashMap<&'t str, Option<&'db SharedDetail>>,
    pub(crate) scope_lists: FxHashMap<[Option<&'t str>; 2], Option<Arc<Scopes>>>,
    pub(crate) scratch: String,
}

impl<'t> Lowerer<'_, 't> {
    pub(crate) fn function(&mut self, node: Node<'t>) -> Lowered<SourceFunction> {
        let (header, body) =
            node.child(SyntaxKind::Header).zip(node.child(SyntaxKind::Body)).ok_or(Failed)?;
        let estimate = body.children_of(SyntaxKind::Instruction).count()
            + header.descendants().filter(|part| part.kind() == SyntaxKind::Parameter).count();
        let mut lowerer = FunctionLowerer {
            constants: Constants::new(self),
            annotations: Annotations::default(),
            locals: Locals::with_capacity(estimate),
            current: ValueId::at(0),
            blocks: Arena::new(),
            ranges: Vec::with_capacity(estimate).into(),
            forward_uses: Vec::new(),
            failed: Vec::new(),
            scope_numbers: FxHashMap::default(),
            details: FxHashSet::default(),
            elements: FxHashMap::default(),
            tags: FxHashMap::default(),
            scope_lists: FxHashMap::default(),
            scratch: String::new(),
        };
        lowerer.constants.reserve(estimate);
        lowerer.annotations.text.reserve(node.range().len() / 6);
        lowerer.annotations.values.reserve(estimate);
        lowerer.lower(header, body)
    }
}

impl<'db, 't> FunctionLowerer<'_, 'db, 't> {
    #[inline]
    pub(crate) fn lowerer(&mut self) -> &mut Lowerer<'db, 't> {
        self.constants.lowerer
    }

    fn lower(mut self, header_node: Node<'t>, body: Node<'t>) -> Lowered<SourceFunction> {
        let mut header = self.header(header_node)?;
        self.current = ValueId::at(self.ranges.len());
        self.declare(body)?;
        self.constants.values.pad(self.ranges.len());
        let roots = self.roots(header_node)?;
        self.instructions(body);
        for (value, ty, node) in std::mem::take(&mut self.forward_uses) {
            _ = self.check_type(value, &ty, node);
        }
        if !self.lowerer().errors.is_empty() {
            return Err(Failed);
        }
        let Constants { mut values, symbols, .. } = self.constants;
        self.annotations.text.shrink_to_fit();
        self.annotations.records.shrink_to_fit();
        header.scope_count = self.annotations.scope_names.len() as u32;
        let name = with_canonical_name(self.annotations.get(self.annotations.header.name));
        apply_name(&mut header, &name, &symbols, || {
            Placement::of(Some(header_node), &name).linkage
        });
        values.set_header(Arc::new(header));
        Ok(SourceFunction {
            body: Arc::new(Body::new(values, self.blocks, roots)),
            symbols: Arc::new(symbols),
            annotations: self.annotations,
            provider: Provider::Text(self.ranges),
        })
    }

    fn instructions(&mut self, body: Node<'t>) {
        let mut block = BlockId::at(0);
        for node in body.children() {
            if is_record(node) {
                _ = self.record(node);
            } else if node.kind() == SyntaxKind::Instruction {
                if self.current == self.blocks[block].instructions.end() {
                    block = BlockId::at(block.index() + 1);
                }
                match self.instruction(node) {
                    Ok(instruction) => {
                        self.constants.values.set(self.current, instruction, Some(block))
                    }
                    Err(Failed) => self.failed.push(self.current),
                }
                self.current = ValueId::at(self.current.index() + 1);
            }
        }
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
                    return self.lowerer().error(node, UNFINISHED);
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
                            .lowerer()
                            .token_error::<()>(first, "this instruction has no result to name");
                    }
                    self.declare_value(node, name, has_result);
                    if is_terminator(opcode) {
                        let instructions =
                            IdxRange::new(block_start..ValueId::at(self.ranges.len()));
                        self.blocks.alloc(BlockData { instructions });
                        start = None;
                    }
                }
                _ => {}
            }
        }
        let close = *body.tokens().last().ok_or(Failed)?;
        match (start, self.blocks.is_empty()) {
            (Some(_), _) => self.lowerer().token_error(close, UNFINISHED),
            (None, true) => {
                self.lowerer().token_error(close, "a function needs at least one block")
            }
            (None, false) => Ok(()),
        }
    }

    pub(crate) fn declare_value(&mut self, node: Node<'t>, name: Option<Token>, has_result: bool) {
        let value = self.ranges.push(node.range());
        let written = name.map(|token| (token, &node.text_of(token)[1..]));
        let name =
            if has_result { self.define(written, Local::Value(value)) } else { Span::default() };
        self.annotations.values.push(ValueAnnotation { name, ..ValueAnnotation::default() });
    }

    fn declare_block(&mut self, label: Option<Node<'t>>) {
        let written = label.map(|label| (label.first_token(), label.word(0).trim_end_matches(':')));
        let name = self.define(written, Local::Block(BlockId::at(self.blocks.len())));
        self.annotations.block_names.push(name);
    }

    /// Binds a name, or the next number if there is none.
    fn define(&mut self, written: Option<(Token, &'t str)>, local: Local) -> Span {
        let Some((token, name)) = written else {
            let number = self.locals.bind_next(local);
            return self.annotations.add(|out| out.push_str(itoa::Buffer::new().format(number)));
        };
        let name = canonical_name(name);
        let span = self.annotations.add(|out| out.push_str(&name));
        if let Err(message) = self.locals.bind(name, local) {
            _ = self.lowerer().token_error::<()>(token, message);
        }
        span
    }

    #[inline]
    pub(crate) fn operand(&mut self, node: Node<'t>, ty: &Type) -> Lowered<ValueId> {
        let token = node.first_token();
        if token.kind != SyntaxKind::Local {
            return self.constants.constant(node, ty);
        }
        let written = node.text_of(token);
        match self.locals.get(written) {
            Some(Local::Value(value)) if value < self.current => self.check_type(value, ty, node),
            Some(Local::Value(value)) => {
                self.forward_uses.push((value, ty.clone(), node));
                Ok(value)
            }
            Some(Local::Block(_)) => {
                self.lowerer().error(node, format!("`{written}` is a block, not a value"))
            }
            None => {
                let message = format!("`{written}` is not defined");
                self.lowerer().error_of_kind(ErrorKind::MissingSymbol, token, message)
            }
        }
    }

    #[inline]
    fn check_type(&mut self, value: ValueId, expected: &Type, node: Node<'t>) -> Lowered<ValueId> {
        let found = self.constants.values.ty(value);
        if found == expected || self.failed.binary_search(&value).is_ok() {
            return Ok(value);
        }
        let message = format!("`{}` is {found}, but is used as {expected}", node.text());
        self.lowerer().error(node, message)
    }

    pub(crate) fn block(&mut self, node: Node<'t>) -> Lowered<BlockId> {
        match self.locals.get(node.word(0)) {
            Some(Local::Block(block)) => Ok(block),
            _ => self.lowerer().error(node, format!("there is no block `{}`", node.text())),
        }
    }

    /// What a value holds for `detail`. Equal details are held once.
    pub(crate) fn share(&mut self, detail: Detail) -> Option<SharedDetail> {
        let new = detail.share()?;
        if let Some(known) = self.details.get(&new) {
            return Some(known.clone());
        }
        self.details.insert(new.clone());
        Some(new)
    }

    fn record(&mut self, node: Node<'t>) -> Lowered<()> {
        let mut operands = SmallVec::new();
        for (ty, value) in node.descendants().filter_map(local_in_metadata) {
            let ty = self.lowerer().ty(ty)?;
            operands.push(self.operand(value, &ty)?);
        }
        let holder = match node.kind() {
            SyntaxKind::DebugRecord => Some(node),
            _ => node.children_of(SyntaxKind::Attachment).find(|own| own.word(0) == "!dbg"),
        };
        let names_local = |place: Node<'_>| {
            place.descendants().chain([place]).any(|part| local_in_metadata(part).is_some())
        };
        let place =
            holder.and_then(|holder| holder.children().last()).filter(|&place| !names_local(place));
        let template = self.annotations.add(|out| {
            spell(node, out, |part| match place {
                Some(place) if part.range() == place.range() => Some(BLOCK_HOLE),
                _ => local_in_metadata(part).map(|_| VALUE_HOLE),
            });
        });
        let location = self.annotations.add(|out| out.extend(place.map(spelled)));
        self.annotations.records.push(DebugRecord {
            before: self.current,
            template,
            location,
            operands,
        });
        Ok(())
    }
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
