//! A function pass: `(x << 3) | (x >> 29)` becomes one rotation.

use chrec::database::analysis::users;
use chrec::ir::{BinaryOp, Body, Intrinsic, ValueId};
use chrec::pass::{Code, Declined, PassContext, Transform, Unit};

/// Turns two shifts and an `or` into `llvm.fshl`.
#[derive(PartialEq, Eq, Hash)]
pub struct RotateBits;

impl Transform for RotateBits {
    fn name(&self) -> &'static str {
        "rotate-bits"
    }

    fn unit(&self) -> Unit {
        Unit::Function
    }

    fn run(&self, context: &mut PassContext<'_>) {
        let (db, code) = (context.db(), context.code());
        let mut editor = context.editor();
        for &Rotation { or, shifts, source, distance } in rotations(db, code) {
            if let Some(&shared) = shifts.iter().find(|&&shift| users(db, code)[shift].len() > 1) {
                context.declined_instruction(or, Declined::about(shared, "{} has other users"));
                continue;
            }
            // The flags of the shifts go with them, which can only take poison away.
            let mut builder = editor.before(or, "rotated");
            let ty = builder.type_of(or);
            let rotated = builder.intrinsic(Intrinsic::FunnelLeft, ty, &[source, source, distance]);
            editor.replace(or, rotated);
            for shift in shifts {
                editor.remove(shift);
            }
            context.changed_instruction(or, "it is a rotation");
        }
        context.commit(editor);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Rotation {
    or: ValueId,
    shifts: [ValueId; 2],
    source: ValueId,
    /// How far to the left.
    distance: ValueId,
}

/// A query of our own. Its key is the function's content, so it runs once for equal code.
#[salsa::tracked(returns(deref))]
fn rotations<'db>(db: &'db dyn salsa::Database, code: Code<'db>) -> Vec<Rotation> {
    let body = code.body(db);
    let either_way = |or: ValueId| {
        let [one, other] = body.as_binary(or, BinaryOp::Or)?;
        rotation(body, or, one, other).or_else(|| rotation(body, or, other, one))
    };
    body.all_instructions().filter_map(either_way).collect()
}

fn rotation(body: &Body, or: ValueId, left: ValueId, right: ValueId) -> Option<Rotation> {
    let [source, distance] = body.as_binary(left, BinaryOp::Shl)?;
    let [other_source, rest] = body.as_binary(right, BinaryOp::LShr)?;
    let total = body.as_int(distance)?.unsigned().checked_add(body.as_int(rest)?.unsigned())?;
    if source != other_source || total != body.ty(or).int_width()?.into() {
        return None;
    }
    Some(Rotation { or, shifts: [left, right], source, distance })
}
