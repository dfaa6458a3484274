//! Which values can be lanes of a vector, and which instructions work on each lane.

use chrec_ir::{
    Body, Builder, CastOp, Flags, FloatKind, Instruction, Intrinsic, Op, Type, Value, ValueId,
};

/// Whether machines have vectors of this type.
pub(crate) fn is_lane_type(body: &Body, ty: &Type) -> bool {
    match ty {
        Type::Int(width) => matches!(width, 1 | 8 | 16 | 32 | 64),
        Type::Float(kind) => matches!(kind, FloatKind::Single | FloatKind::Double),
        Type::Pointer(space) => *space == 0 && matches!(body.target().bits(ty), Some(32 | 64)),
        _ => false,
    }
}

/// The operands that become vectors, if the instruction works lane by lane.
pub(crate) fn lane_operands(data: Value<'_>) -> Option<&[ValueId]> {
    use Intrinsic::*;
    match data.op {
        Op::Cast(CastOp::AddressSpace) => None,
        Op::Binary(_) | Op::Cast(_) | Op::Compare(_) | Op::Select | Op::Freeze => {
            Some(data.operands)
        }
        Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => Some(data.operands),
        // The other operand only asks for poison.
        Op::Intrinsic(Abs | LeadingZeros | TrailingZeros) => Some(&data.operands[..1]),
        Op::Intrinsic(PowInt | IsFloatClass | Ldexp | LRound | LLRound | LRint | LLRint) => None,
        Op::Intrinsic(intrinsic) if intrinsic.is_lanewise() => Some(data.arguments()),
        _ => None,
    }
}

/// An operation on vectors. Some intrinsics have one more operand, which could ask for poison.
pub(crate) fn lanewise(
    builder: &mut Builder<'_>,
    op: Op,
    flags: Flags,
    ty: Type,
    mut operands: Vec<ValueId>,
) -> ValueId {
    if let Op::Intrinsic(Intrinsic::Abs | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros) = op {
        operands.push(builder.editor.bool(false));
    }
    builder.insert(Instruction::new(op, ty, &operands).with_flags(flags))
}
