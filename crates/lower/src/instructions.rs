//! Lowers one instruction.

use std::sync::Arc;

use chrec_ir::{
    ATTACHMENT_MARK, AtomicOp, BLOCK_HOLE, BinaryOp, CastOp, Flags, FloatOp, FloatPredicate, Op,
    Predicate, Shape, Type, VALUE_HOLE, ValueData, ValueId,
};
use chrec_syntax::{Node, SyntaxKind, spell};
use smallvec::SmallVec;

use crate::function::{FunctionLowerer, opcode_position};
use crate::lowerer::{Failed, Lowered};
use crate::metadata::{access_notes, branch_weights, loop_hints, value_range};
use crate::module::Name;

/// The types that an instruction spells out, in order.
type Types = SmallVec<[Type; 4]>;

impl<'t> FunctionLowerer<'_, '_, 't> {
    pub(crate) fn instruction(&mut self, node: Node<'t>, value: ValueId) -> Lowered<ValueData> {
        let mut position = opcode_position(node);
        let opcode = node.word(position);
        let mut data = ValueData::new(Op::Unreachable, Type::Void, &[]);
        let mut templated = false;
        loop {
            position += 1;
            match node.word(position) {
                _ if node
                    .tokens()
                    .get(position)
                    .is_none_or(|token| token.kind != SyntaxKind::Word) =>
                {
                    break;
                }
                "ptr" | "label" => break,
                "atomic" | "weak" => data.flags |= Flags::ATOMIC,
                "inalloca" | "swifterror" => data.flags |= Flags::PINNED,
                word => match Flags::from_keyword(word) {
                    Some(flag) => data.flags |= flag,
                    None => break,
                },
            }
        }
        if matches!(opcode, "call" | "invoke" | "callbr") {
            self.call(node, opcode, &mut data)?;
            templated = true;
        } else {
            let mut types = Types::new();
            let mut space = None;
            // The parent of a funclet comes with no type.
            let token = Type::Token;
            for child in node.children() {
                match child.kind() {
                    SyntaxKind::Type => types.push(self.lowerer.ty(child)?),
                    SyntaxKind::Value => {
                        data.operands.push(self.operand(child, types.last().unwrap_or(&token))?)
                    }
                    SyntaxKind::BlockReference => data.targets.push(self.block(child)?),
                    SyntaxKind::Argument => self.other_argument(child, &mut data)?,
                    SyntaxKind::Attribute if child.word(0) == "align" => {
                        data.align = Some(self.lowerer.alignment(child)?)
                    }
                    SyntaxKind::Attribute if (opcode, child.word(0)) == ("alloca", "addrspace") => {
                        space = Some(self.lowerer.number(child, 2)?);
                    }
                    SyntaxKind::Attribute => {
                        return self.lowerer.error(child, "this attribute does not belong here");
                    }
                    _ => {}
                }
            }
            (data.op, data.ty) = self.operation(node, opcode, node.word(position), types, &data)?;
            if let Some(space) = space {
                data.ty = Type::Pointer(space);
            }
            templated |= space.is_some()
                || data.flags.intersects(Flags::ATOMIC | Flags::PINNED)
                || needs_template(&data.op);
        }
        if templated {
            self.template(node, value);
        }
        self.attachments(node, value, &mut data);
        Ok(data)
    }

    /// The operation and its result type. `keyword` is the word after the opcode and its flags.
    #[inline]
    fn operation(
        &mut self,
        node: Node<'t>,
        opcode: &str,
        keyword: &str,
        mut types: Types,
        data: &ValueData,
    ) -> Lowered<(Op, Type)> {
        let layout = self.lowerer.layout();
        // `element` alone, or a vector of it as long as `like`.
        let lanes_of = |like: &Type, element: Type| match like.lanes() {
            Some((length, scalable)) => {
                layout.compound(Shape::Vector { length, element, scalable }, None)
            }
            None => element,
        };
        let nth = |position: usize| types.get(position).cloned().unwrap_or(Type::Void);
        Ok(match opcode {
            "load" => (Op::Load, types.swap_remove(0)),
            "store" => (Op::Store, Type::Void),
            "br" => (if data.operands.is_empty() { Op::Jump } else { Op::Branch }, Type::Void),
            "getelementptr" => {
                let widest = types[1..].iter().find(|ty| ty.lanes().is_some()).unwrap_or(&types[1]);
                let ty = lanes_of(widest, types[1].scalar().clone());
                (Op::Gep(layout.stored(types.swap_remove(0))), ty)
            }
            "phi" => (Op::Phi, types.swap_remove(0)),
            "icmp" | "fcmp" => {
                let op = match opcode {
                    "icmp" => Predicate::from_keyword(keyword).map(Op::Compare),
                    _ => FloatPredicate::from_keyword(keyword).map(Op::FloatCompare),
                };
                let Some(op) = op else {
                    return self
                        .lowerer
                        .error(node, format!("`{opcode}` has no predicate `{keyword}`"));
                };
                (op, lanes_of(&types[0], Type::BOOL))
            }
            "select" => (Op::Select, nth(1)),
            "ret" => (Op::Return, Type::Void),
            "switch" => (Op::Switch, Type::Void),
            "unreachable" => (Op::Unreachable, Type::Void),
            "alloca" => (Op::Alloca(layout.stored(nth(0)).into()), Type::Pointer(0)),
            "freeze" | "fneg" | "resume" if data.operands.len() > 1 => {
                return self.lowerer.error(node, format!("`{opcode}` takes one operand"));
            }
            "freeze" => (Op::Freeze, nth(0)),
            "fneg" => (Op::FloatNegate, nth(0)),
            "resume" => (Op::Resume, Type::Void),
            "extractvalue" | "insertvalue" => {
                let indices = node.own_tokens().filter(|token| token.kind == SyntaxKind::Integer);
                let path: Vec<u32> =
                    indices.map(|index| node.text_of(index).parse().unwrap_or(u32::MAX)).collect();
                let Some(member) =
                    path.iter().try_fold(&types[0], |ty, &index| ty.member(index.into()))
                else {
                    return self.lowerer.error(node, format!("{} has no such member", types[0]));
                };
                match opcode {
                    "extractvalue" => (Op::ExtractValue(Arc::new(path)), member.clone()),
                    _ => (Op::InsertValue(Arc::new(path)), nth(0)),
                }
            }
            "extractelement" => (Op::ExtractElement, types[0].scalar().clone()),
            "insertelement" => (Op::InsertElement, nth(0)),
            "shufflevector" => (Op::ShuffleVector, lanes_of(&nth(2), types[0].scalar().clone())),
            "fence" => (Op::Fence, Type::Void),
            "cmpxchg" => {
                let fields = vec![nth(1), Type::BOOL];
                (
                    Op::CompareExchange,
                    layout.compound(Shape::Struct { fields, packed: false }, None),
                )
            }
            "atomicrmw" => (Op::Atomic(AtomicOp::from_keyword(keyword).ok_or(Failed)?), nth(1)),
            "va_arg" => (Op::VaArg, nth(1)),
            "landingpad" => (Op::LandingPad, nth(0)),
            "catchpad" | "cleanuppad" => (Op::FuncletPad, Type::Token),
            "catchswitch" => (Op::CatchSwitch, Type::Token),
            "catchret" | "cleanupret" => (Op::FuncletReturn, Type::Void),
            "indirectbr" => (Op::IndirectBranch, Type::Void),
            _ => {
                let binary = || BinaryOp::from_keyword(opcode).map(Op::Binary);
                let cast = || CastOp::from_keyword(opcode).map(Op::Cast);
                let float = || FloatOp::from_keyword(opcode).map(Op::FloatBinary);
                let Some(op) = binary().or_else(cast).or_else(float) else {
                    return self.lowerer.error(node, format!("`{opcode}` is not an instruction"));
                };
                (op, types.pop().ok_or(Failed)?)
            }
        })
    }

    /// Keeps the instruction's text, with holes for what passes may change.
    fn template(&mut self, node: Node<'t>, value: ValueId) {
        let annotations = &mut self.lowerer.annotations;
        // A constant inside metadata is no operand, and stays as it is written.
        let mut metadata_end = 0;
        let mut span = annotations.add(|out| {
            spell(node, out, |part| match part.kind() {
                SyntaxKind::Metadata if local_in_metadata(part).is_none() => {
                    metadata_end = metadata_end.max(part.range().end);
                    None
                }
                SyntaxKind::Value if part.range().start >= metadata_end => Some(VALUE_HOLE),
                SyntaxKind::BlockReference => Some(BLOCK_HOLE),
                SyntaxKind::Attachment => Some(""),
                _ => None,
            });
        });
        if node.first_token().kind == SyntaxKind::Local {
            // The name may be quoted and hold anything but a quote.
            let text = annotations.get(span);
            let quoted = text.strip_prefix("%\"");
            let name_end = quoted.map_or(0, |name| name.find('"').unwrap_or(0) + 2);
            span.start += (name_end + text[name_end..].find("= ").unwrap_or(0) + 2) as u32;
        }
        annotations.values[value].spelling = span;
    }

    #[inline]
    fn attachments(&mut self, node: Node<'t>, value: ValueId, data: &mut ValueData) {
        let (db, module) = (self.lowerer.db, self.lowerer.module);
        let (annotations, tags) = (&mut self.lowerer.annotations, &mut self.lowerer.tags);
        annotations.values[value].attachments = annotations.add(|out| {
            for attachment in node.children_of(SyntaxKind::Attachment) {
                let kind = attachment.word(0);
                out.extend([ATTACHMENT_MARK, kind, " "]);
                let start = out.len();
                match attachment.child(SyntaxKind::Metadata) {
                    Some(metadata) if metadata.tokens().len() > 1 => spell(metadata, out, |_| None),
                    _ => out.push_str(attachment.word(1)),
                }
                let metadata = || Name::new(db, module, &out[start..]);
                match (kind, &data.op) {
                    ("!tbaa", Op::Load | Op::Store) => {
                        let lookup = || access_notes(db, metadata());
                        let tagged = match attachment.tokens().len() {
                            2 => *tags.entry(attachment.word(1)).or_insert_with(lookup),
                            _ => lookup(),
                        };
                        match (tagged, &data.notes) {
                            (None, _) => {}
                            (_, None) => data.notes = tagged.cloned(),
                            (Some(tagged), _) => {
                                data.edit_notes(|notes| notes.access = tagged.access.clone())
                            }
                        }
                    }
                    ("!alias.scope" | "!noalias", _) => data.flags |= Flags::SCOPED,
                    ("!noundef", Op::Load) => data.flags |= Flags::NOUNDEF,
                    ("!nonnull", Op::Load) => data.flags |= Flags::NONNULL,
                    ("!range", Op::Load | Op::Call(_) | Op::Invoke(_)) => {
                        let range = value_range(db, metadata())
                            .filter(|range| data.ty == Type::Int(range.0.width()));
                        data.edit_notes(|notes| notes.range = range.or(notes.range));
                    }
                    ("!prof", Op::Branch | Op::Switch) => {
                        let weights = branch_weights(db, metadata());
                        if weights.len() == data.targets.len() {
                            data.edit_notes(|notes| notes.weights = weights.to_vec());
                        }
                    }
                    ("!llvm.loop", op) if op.is_terminator() => {
                        data.edit_notes(|notes| {
                            notes.loop_hints = Some(loop_hints(db, metadata()))
                        });
                    }
                    _ => {}
                }
            }
        });
    }
}

/// The type and value of metadata that wraps a parameter or an instruction.
pub(crate) fn local_in_metadata(metadata: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let value = metadata.child(SyntaxKind::Value).filter(|value| value.word(0).starts_with('%'));
    metadata.child(SyntaxKind::Type).zip(value).filter(|_| metadata.kind() == SyntaxKind::Metadata)
}

/// Whether the model leaves out something that the text says.
fn needs_template(op: &Op) -> bool {
    matches!(op, Op::Fence | Op::CompareExchange | Op::Atomic(_) | Op::VaArg | Op::IndirectBranch)
        || matches!(op, Op::LandingPad | Op::FuncletPad | Op::CatchSwitch | Op::FuncletReturn)
}
