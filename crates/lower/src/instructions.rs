//! Lowers one instruction.

use chrec_ir::{
    Atomic, AtomicOp, AtomicOrdering, AttributeFlags, BLOCK_HOLE, BinaryOp, CastOp, Detail, Flags,
    FloatOp, FloatPredicate, Instruction, Op, Payload, Predicate, Shape, SharedDetail, Type,
    VALUE_HOLE,
};
use chrec_syntax::{Node, SyntaxKind, spell};
use smallvec::SmallVec;

use crate::function::{FunctionLowerer, opcode_position};
use crate::lowerer::{Failed, Lowered};

/// The types that an instruction spells out, in order.
pub(crate) type Types = SmallVec<[Type; 4]>;

/// The words with which an instruction starts.
struct Opening<'t> {
    opcode: &'t str,
    /// The word after the opcode and its flags.
    keyword: &'t str,
    is_atomic: bool,
    is_weak: bool,
    /// `inalloca` and `swifterror`.
    attributes: AttributeFlags,
}

impl<'t> FunctionLowerer<'_, '_, 't> {
    pub(crate) fn instruction(&mut self, node: Node<'t>) -> Lowered<Instruction> {
        let mut instruction = Instruction::new(Op::Unreachable, Type::Void, &[]);
        let opening = opening(node, &mut instruction.flags);
        let call = match opening.opcode {
            "call" => Some(Op::Call),
            "invoke" => Some(Op::Invoke),
            "callbr" => Some(Op::CallBranch),
            _ => None,
        };
        if let Some(op) = call {
            instruction.op = op;
            let detail = self.call(node, &mut instruction)?;
            instruction.detail = self.share(detail);
        } else {
            let (types, space) = self.operands(node, &mut instruction)?;
            (instruction.op, instruction.ty) =
                self.operation(node, &opening, &types, instruction.operands.len())?;
            if let Some(space) = space {
                if instruction.op != Op::Alloca {
                    return self.lowerer().error(node, "only an `alloca` takes an address space");
                }
                instruction.ty = Type::Pointer(space);
            }
            instruction.detail = self.detail(node, &opening, instruction.op, &types)?;
        }
        self.attachments(node, &mut instruction);
        Ok(instruction)
    }

    /// Fills in the operands, the targets and the alignment. Gives the types, and an address space.
    #[inline]
    fn operands(
        &mut self,
        node: Node<'t>,
        instruction: &mut Instruction,
    ) -> Lowered<(Types, Option<u32>)> {
        let (mut types, mut space) = (Types::new(), None);
        // The parent of a funclet comes with no type.
        let token = Type::Token;
        for child in node.children() {
            match child.kind() {
                SyntaxKind::Type => types.push(self.lowerer().ty(child)?),
                SyntaxKind::Value => {
                    instruction.operands.push(self.operand(child, types.last().unwrap_or(&token))?)
                }
                SyntaxKind::BlockReference => instruction.targets.push(self.block(child)?),
                SyntaxKind::Argument => self.funclet_argument(child, instruction)?,
                SyntaxKind::Attribute => match child.word(0) {
                    "align" => instruction.align = Some(self.lowerer().alignment(child)?),
                    "addrspace" => space = Some(self.lowerer().number(child, 2)?),
                    _ => return self.lowerer().error(child, "this attribute does not belong here"),
                },
                _ => {}
            }
        }
        Ok((types, space))
    }

    /// The operation and its result type.
    #[inline]
    fn operation(
        &mut self,
        node: Node<'t>,
        &Opening { opcode, keyword, .. }: &Opening<'t>,
        types: &[Type],
        operand_count: usize,
    ) -> Lowered<(Op, Type)> {
        let lowerer = self.lowerer();
        let nth = |position: usize| types.get(position).cloned().unwrap_or(Type::Void);
        Ok(match opcode {
            "load" => (Op::Load, nth(0)),
            "store" => (Op::Store, Type::Void),
            "br" => (if operand_count == 0 { Op::Jump } else { Op::Branch }, Type::Void),
            "getelementptr" => {
                let widest = types[1..].iter().find(|ty| ty.lanes().is_some()).unwrap_or(&types[1]);
                (Op::Gep, widest.with_element(types[1].scalar()))
            }
            "phi" => (Op::Phi, nth(0)),
            "icmp" | "fcmp" => {
                let op = match opcode {
                    "icmp" => Predicate::from_keyword(keyword).map(Op::Compare),
                    _ => FloatPredicate::from_keyword(keyword).map(Op::FloatCompare),
                };
                let Some(op) = op else {
                    return lowerer.error(node, format!("`{opcode}` has no predicate `{keyword}`"));
                };
                (op, types[0].with_element(Type::BOOL))
            }
            "select" => (Op::Select, nth(1)),
            "ret" => (Op::Return, Type::Void),
            "switch" => (Op::Switch, Type::Void),
            "unreachable" => (Op::Unreachable, Type::Void),
            "alloca" => (Op::Alloca, Type::POINTER),
            "freeze" | "fneg" | "resume" if operand_count > 1 => {
                return lowerer.error(node, format!("`{opcode}` takes one operand"));
            }
            "freeze" => (Op::Freeze, nth(0)),
            "fneg" => (Op::FloatNegate, nth(0)),
            "resume" => (Op::Resume, Type::Void),
            "extractvalue" | "insertvalue" => match types[0].member_at(&path(node)) {
                Some(member) if opcode == "extractvalue" => (Op::ExtractValue, member.clone()),
                Some(_) => (Op::InsertValue, nth(0)),
                None => return lowerer.error(node, format!("{} has no such member", types[0])),
            },
            "extractelement" => (Op::ExtractElement, types[0].scalar()),
            "insertelement" => (Op::InsertElement, nth(0)),
            "shufflevector" => (Op::ShuffleVector, nth(2).with_element(types[0].scalar())),
            "fence" => (Op::Fence, Type::Void),
            "cmpxchg" => {
                let shape = Shape::Struct { fields: vec![nth(1), Type::BOOL], packed: false };
                (Op::CompareExchange, lowerer.layout().compound(shape, None))
            }
            "atomicrmw" => (Op::Atomic(AtomicOp::from_keyword(keyword).ok_or(Failed)?), nth(1)),
            "va_arg" => (Op::VaArg, nth(1)),
            "landingpad" => {
                let cleanup = node.own_tokens().any(|token| node.text_of(token) == "cleanup");
                (Op::LandingPad { cleanup }, nth(0))
            }
            "catchpad" | "cleanuppad" => (Op::FuncletPad, Type::Token),
            "catchswitch" => (Op::CatchSwitch, Type::Token),
            "catchret" | "cleanupret" => (Op::FuncletReturn, Type::Void),
            "indirectbr" => (Op::IndirectBranch, Type::Void),
            _ => {
                let binary = || BinaryOp::from_keyword(opcode).map(Op::Binary);
                let cast = || CastOp::from_keyword(opcode).map(Op::Cast);
                let float = || FloatOp::from_keyword(opcode).map(Op::FloatBinary);
                let Some(op) = binary().or_else(cast).or_else(float) else {
                    return lowerer.error(node, format!("`{opcode}` is not an instruction"));
                };
                (op, types.last().ok_or(Failed)?.clone())
            }
        })
    }

    /// What `op` needs besides its operands.
    #[inline]
    fn detail(
        &mut self,
        node: Node<'t>,
        opening: &Opening<'t>,
        op: Op,
        types: &[Type],
    ) -> Lowered<Option<SharedDetail>> {
        let payload = match op {
            Op::Gep | Op::Alloca if opening.attributes.is_empty() => {
                return Ok(self.element(&types[0]));
            }
            Op::Alloca => {
                let mut detail = self.element(&types[0]).as_deref().cloned().unwrap_or_default();
                detail.attributes.flags = opening.attributes;
                return Ok(self.share(detail));
            }
            Op::Load | Op::Store if !opening.is_atomic => return Ok(None),
            Op::Load | Op::Store | Op::Fence | Op::CompareExchange | Op::Atomic(_) => {
                Payload::Atomic(self.atomic(node, op, opening.is_weak)?)
            }
            Op::ExtractValue | Op::InsertValue => Payload::Path(path(node)),
            _ if op.is_funclet() => Payload::Text(funclet_text(node).into()),
            _ => return Ok(None),
        };
        Ok(self.share(Detail { payload, ..Detail::default() }))
    }

    /// The detail of a `getelementptr` or an `alloca` over `ty`.
    #[inline]
    fn element(&mut self, ty: &Type) -> Option<SharedDetail> {
        if *ty == Type::Int(8) {
            return None;
        }
        if let Some(known) = self.elements.get(ty) {
            return Some(known.clone());
        }
        let new = SharedDetail::from(Payload::Element(self.lowerer().layout().sized(ty.clone())));
        self.elements.insert(ty.clone(), new.clone());
        Some(new)
    }

    fn atomic(&mut self, node: Node<'t>, op: Op, is_weak: bool) -> Lowered<Atomic> {
        let scope = node.own_tokens().find(|token| token.kind == SyntaxKind::String);
        let scope = scope.map(|token| node.text_of(token).into());
        let orderings: SmallVec<[_; 2]> = node
            .own_tokens()
            .filter_map(|token| AtomicOrdering::from_keyword(node.text_of(token)))
            .collect();
        match (op == Op::CompareExchange, &orderings[..]) {
            (false, &[ordering]) => {
                Ok(Atomic { ordering, on_failure: None, is_weak: false, scope })
            }
            (true, &[ordering, other]) => {
                Ok(Atomic { ordering, on_failure: Some(other), is_weak, scope })
            }
            (false, _) => {
                self.lowerer().error(node, "this instruction needs one ordering, such as `seq_cst`")
            }
            (true, _) => {
                self.lowerer().error(node, "`cmpxchg` needs two orderings, such as `seq_cst`")
            }
        }
    }

    /// Adds the operands in one argument of a funclet pad.
    fn funclet_argument(
        &mut self,
        argument: Node<'t>,
        instruction: &mut Instruction,
    ) -> Lowered<()> {
        let plain = argument.child(SyntaxKind::Type).zip(argument.child(SyntaxKind::Value));
        for (ty, value) in
            plain.into_iter().chain(argument.descendants().filter_map(local_in_metadata))
        {
            let ty = self.lowerer().ty(ty)?;
            instruction.operands.push(self.operand(value, &ty)?);
        }
        Ok(())
    }
}

#[inline]
fn opening<'t>(node: Node<'t>, flags: &mut Flags) -> Opening<'t> {
    let position = opcode_position(node);
    let mut opening = Opening {
        opcode: node.word(position),
        keyword: "",
        is_atomic: false,
        is_weak: false,
        attributes: AttributeFlags::empty(),
    };
    let words =
        node.tokens()[position + 1..].iter().take_while(|token| token.kind == SyntaxKind::Word);
    for &token in words {
        opening.keyword = node.text_of(token);
        match opening.keyword {
            "ptr" | "label" => break,
            "atomic" => opening.is_atomic = true,
            "weak" => opening.is_weak = true,
            "inalloca" => opening.attributes |= AttributeFlags::IN_ALLOCA,
            "swifterror" => opening.attributes |= AttributeFlags::SWIFT_ERROR,
            word => match Flags::from_keyword(word) {
                Some(flag) => *flags |= flag,
                None => break,
            },
        }
    }
    opening
}

/// The indices of an `extractvalue` or an `insertvalue`.
fn path(node: Node<'_>) -> Box<[u32]> {
    let indices = node.own_tokens().filter(|token| token.kind == SyntaxKind::Integer);
    indices.map(|index| node.text_of(index).parse().unwrap_or(u32::MAX)).collect()
}

/// The text of a funclet instruction from its opcode on, with holes for what passes may change.
fn funclet_text(node: Node<'_>) -> String {
    let mut text = String::new();
    // A constant inside metadata is no operand, and stays as it is written.
    let mut metadata_end = 0;
    spell(node, &mut text, |part| match part.kind() {
        SyntaxKind::Metadata if local_in_metadata(part).is_none() => {
            metadata_end = metadata_end.max(part.range().end);
            None
        }
        SyntaxKind::Value if part.range().start >= metadata_end => Some(VALUE_HOLE),
        SyntaxKind::BlockReference => Some(BLOCK_HOLE),
        SyntaxKind::Attachment => Some(""),
        _ => None,
    });
    if node.first_token().kind != SyntaxKind::Local {
        return text;
    }
    // The name may be quoted and hold anything but a quote.
    let name_end = text.strip_prefix("%\"").map_or(0, |name| name.find('"').unwrap_or(0) + 2);
    text[name_end..].split_once("= ").map_or("", |parts| parts.1).to_owned()
}

/// The type and value of metadata that wraps a parameter or an instruction.
pub(crate) fn local_in_metadata(metadata: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let value = metadata.child(SyntaxKind::Value).filter(|value| value.word(0).starts_with('%'));
    metadata.child(SyntaxKind::Type).zip(value).filter(|_| metadata.kind() == SyntaxKind::Metadata)
}
