//! Addresses in a form that shows when two are a constant apart, as `a[i]` and `a[i + 1]` are.

use chrec_ir::{BinaryOp, CastOp, Flags, GepTerm, Int, Op, Type, ValueId, Values};
use smallvec::SmallVec;

/// How many instructions of an address or an index are looked through.
const MAX_STEPS: usize = 8;

/// A pointer, plus multiples of indices that are read as signed, plus a number of bytes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    base: ValueId,
    indices: SmallVec<[(ValueId, u64); 2]>,
    offset: i64,
}

impl Address {
    pub(super) fn of(body: &Values, pointer: ValueId) -> Address {
        let mut address =
            Address { base: body.resolve(pointer), indices: SmallVec::new(), offset: 0 };
        let Type::Pointer(space) = *body.ty(pointer) else { return address };
        let width = body.target().pointer(space).index_width.min(64);
        for _ in 0..MAX_STEPS {
            let data = body.get(address.base);
            let Some(terms) = (data.op == Op::Gep).then(|| data.gep_terms()).flatten() else {
                break;
            };
            for term in terms {
                let bytes = match term {
                    GepTerm::Offset(bytes) => bytes,
                    GepTerm::Scaled(index, scale) => {
                        let (variable, constant) = split_index(body, index, width);
                        address.indices.extend(variable.map(|variable| (variable, scale)));
                        scale.wrapping_mul(constant as u64)
                    }
                };
                address.offset = address.offset.wrapping_add(bytes as i64);
            }
            address.base = body.operand(address.base, 0);
        }
        address.offset = Int::from_signed(width, address.offset.into()).signed() as i64;
        address
    }

    /// How many bytes after this one `other` is, if that is a small constant.
    pub(super) fn bytes_to(&self, other: &Address) -> Option<i64> {
        let gap =
            other.offset.checked_sub(self.offset).filter(|gap| gap.unsigned_abs() < 1 << 14)?;
        (self.base == other.base && self.indices == other.indices).then_some(gap)
    }
}

/// An index as a value plus a constant. A narrow sum is taken apart only if it cannot wrap, since it
/// is extended afterwards.
fn split_index(body: &Values, index: ValueId, width: u32) -> (Option<ValueId>, i64) {
    let (mut index, mut constant) = (body.resolve(index), 0_i64);
    for _ in 0..MAX_STEPS {
        let data = body.get(index);
        if let Some(value) = data.int() {
            return (None, constant.wrapping_add(value));
        }
        let is_wide = data.ty.int_width().is_some_and(|own| own >= width);
        let is_exact_sum = match data.op {
            Op::Binary(BinaryOp::Add) => is_wide || data.flags.contains(Flags::NSW),
            Op::Binary(BinaryOp::Or) => data.flags.contains(Flags::DISJOINT),
            _ => false,
        };
        if is_exact_sum && let Some(addend) = body.resolved(data.operands[1]).int() {
            constant = constant.wrapping_add(addend);
        } else if data.op != Op::Cast(CastOp::SExt) {
            break;
        }
        index = body.operand(index, 0);
    }
    (Some(index), constant)
}
