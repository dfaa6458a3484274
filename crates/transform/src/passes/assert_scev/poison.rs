//! Computes at run time whether an instruction has kept the promises of its flags and attributes.

use chrec_ir::{
    BinaryOp, Builder, CastOp, Flags, GepTerm, Int, Intrinsic, Op, Predicate, Value, ValueId,
};
use chrec_scev::{Analysis, Range};

use super::{as_integer, is_in_range};

/// What must hold for an instruction with defined operands not to be poison. `None` if that cannot
/// be computed.
pub(super) fn conditions(
    analysis: Analysis<'_>,
    builder: &mut Builder<'_>,
    value: ValueId,
) -> Option<Vec<ValueId>> {
    let (body, data) = (analysis.body(), analysis.body().get(value));
    let width = analysis.width_of(data.ty)?;
    let mut tests = Tests { builder, value, data, width, all: Vec::new() };
    match (data.op, data.operands) {
        (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)), &[left, right]) => {
            for signed in no_wrap_readings(data) {
                let wide = [64, 128].into_iter().find(|&wide| wide >= 2 * width)?;
                tests.is_exact_in(wide, signed, op, [left, right]);
            }
        }
        (Op::Binary(op), &[left, right]) => tests.can_be_undone(op, left, right),
        (Op::Cast(CastOp::Trunc), &[source]) => {
            for signed in no_wrap_readings(data) {
                let undone = tests.builder.resize(value, body.ty(source).int_width()?, signed);
                tests.require(Predicate::Eq, undone, source);
            }
        }
        (Op::Cast(CastOp::ZExt), &[source]) if data.flags.contains(Flags::NNEG) => {
            let test = is_non_negative(tests.builder, source);
            tests.all.push(test);
        }
        (Op::Compare(_), &[left, right]) if data.flags.contains(Flags::SAMESIGN) => {
            let [left, right] = [left, right].map(|side| is_non_negative(tests.builder, side));
            tests.require(Predicate::Eq, left, right);
        }
        (Op::Gep, _) if data.flags.intersects(Flags::NUSW | Flags::NUW) => {
            if width > 64 || !analysis.is_comparable(data.ty) {
                return None;
            }
            for (flag, signed) in [(Flags::NUW, false), (Flags::NUSW, true)] {
                if data.flags.contains(flag) {
                    tests.address_does_not_wrap(signed)?;
                }
            }
        }
        (Op::Intrinsic(_), _) if data.is_arithmetic_call() && data.has_poison_attributes() => {
            return None;
        }
        (Op::Intrinsic(intrinsic), &[operand, is_poison])
            if body.as_int(is_poison) == Some(Int::from_bool(true)) =>
        {
            let excluded = match intrinsic {
                Intrinsic::Abs => Some(Int::least(width, true)),
                Intrinsic::LeadingZeros | Intrinsic::TrailingZeros => Some(Int::zero(width)),
                _ => None,
            };
            if let Some(excluded) = excluded {
                let excluded = tests.builder.int(excluded);
                tests.require(Predicate::Ne, operand, excluded);
            }
        }
        _ => {}
    }
    let stated = analysis.stated_range(value);
    if stated != Range::full(width) {
        let number = as_integer(tests.builder, value, width)?;
        tests.all.extend(is_in_range(tests.builder, number, stated));
    }
    Some(tests.all)
}

/// `false` for `nuw`, and `true` for `nsw`.
fn no_wrap_readings(data: Value<'_>) -> impl Iterator<Item = bool> {
    [false, true].into_iter().filter(move |&signed| data.flags.contains(Flags::no_wrap(signed)))
}

fn is_non_negative(builder: &mut Builder<'_>, value: ValueId) -> ValueId {
    let zero = builder.editor.zero(builder.type_of(value));
    builder.compare(Predicate::Sge, value, zero)
}

/// The conditions on one instruction.
struct Tests<'a, 'e> {
    builder: &'a mut Builder<'e>,
    value: ValueId,
    /// The instruction as it was, with its flags.
    data: Value<'a>,
    width: u32,
    all: Vec<ValueId>,
}

impl Tests<'_, '_> {
    fn require(&mut self, predicate: Predicate, left: ValueId, right: ValueId) {
        self.all.push(self.builder.compare(predicate, left, right));
    }

    /// An operation has not wrapped if it gives the same in a type where it cannot.
    fn is_exact_in(&mut self, wide: u32, signed: bool, op: BinaryOp, [left, right]: [ValueId; 2]) {
        let [left, right, result] =
            [left, right, self.value].map(|part| self.builder.resize(part, wide, signed));
        let exact = self.builder.binary(op, left, right);
        self.require(Predicate::Eq, exact, result);
    }

    /// Each flag of a shift, a division or an `or` says that no bit was lost, and so that the
    /// opposite operation gives back the left operand.
    fn can_be_undone(&mut self, op: BinaryOp, left: ValueId, right: ValueId) {
        if op.is_shift() {
            let most = self.builder.int(Int::new(self.width, (self.width - 1).into()));
            self.require(Predicate::Ule, right, most);
        }
        let opposites = [
            (Flags::NUW, BinaryOp::LShr),
            (Flags::NSW, BinaryOp::AShr),
            (Flags::EXACT, if op.is_division() { BinaryOp::Mul } else { BinaryOp::Shl }),
            (Flags::DISJOINT, BinaryOp::Sub),
        ];
        for (flag, opposite) in opposites {
            if self.data.flags.contains(flag) {
                let undone = self.builder.binary(opposite, self.value, right);
                self.require(Predicate::Eq, undone, left);
            }
        }
    }

    /// Computes a `getelementptr` again in 128 bits. Each term must fit the index type, and the sum
    /// must be the address. `None` if it has no terms of known size.
    fn address_does_not_wrap(&mut self, signed: bool) -> Option<()> {
        let width = self.width;
        let base = as_integer(self.builder, self.data.operands[0], width)?;
        let result = as_integer(self.builder, self.value, width)?;
        let [mut exact, result] =
            [base, result].map(|address| self.builder.resize(address, 128, false));
        let [least, greatest] = [Int::least(width, signed), Int::greatest(width, signed)]
            .map(|end| end.resize(128, signed));
        for term in self.data.gep_terms()? {
            let bytes = match term {
                GepTerm::Offset(bytes) => self.builder.int(Int::new(128, bytes.into())),
                GepTerm::Scaled(index, size) => {
                    let index = self.builder.resize(index, width, true);
                    let index = self.builder.resize(index, 128, signed);
                    let size = self.builder.int(Int::new(128, size.into()));
                    self.builder.mul(index, size)
                }
            };
            self.all.extend(is_in_range(self.builder, bytes, Range::arc(least, greatest)));
            exact = self.builder.add(exact, bytes);
        }
        self.require(Predicate::Eq, exact, result);
        Some(())
    }
}
