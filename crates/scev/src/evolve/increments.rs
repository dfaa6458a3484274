//! What the flags of increments promise about wrapping.

use chrec_analysis::{Condition, LoopId, Operand};
use chrec_ir::{BinaryOp, CastOp, Flags, GepTerm, Int, Op, ValueId};

use crate::{Analysis, Expr, Kind, NoWrap};

/// How many instructions may lie between a phi and what it takes from the latch.
const MAX_CHAIN: u32 = 40;

/// How a value is reached from a header phi by additions alone.
#[derive(Clone, Copy)]
struct Chain {
    /// In which readings no addition wraps.
    signed: bool,
    unsigned: bool,
    /// The exact total of the steps in each of the two readings, while they are constants.
    total: Option<[i128; 2]>,
    /// How many steps there are, and the reading of the last if it is not a constant.
    length: u32,
    variable: NoWrap,
}

/// One addition on a chain.
struct Link {
    /// The operands that the chain may continue through.
    operands: [Option<ValueId>; 2],
    signed: bool,
    unsigned: bool,
    /// The step in the signed and the unsigned reading.
    constant: Option<[i128; 2]>,
    variable: NoWrap,
}

impl<'db> Analysis<'db> {
    /// Whether the phi only ever has something added to it, so that once poison it stays poison.
    pub fn is_chained(self, phi: ValueId, id: LoopId) -> bool {
        self.start_and_next(phi, id)
            .is_some_and(|(_, next)| self.chain(phi, next, id, &mut { MAX_CHAIN }).is_some())
    }

    /// What holds of a header phi with this step.
    pub(super) fn phi_no_wrap(
        self,
        phi: ValueId,
        next: ValueId,
        id: LoopId,
        step: Expr<'db>,
    ) -> NoWrap {
        let Some(chain) = self.chain(phi, next, id, &mut { MAX_CHAIN }) else {
            return NoWrap::empty();
        };
        let mut no_wrap = NoWrap::empty();
        match (chain.total, self.as_constant(step)) {
            (Some([by_signed, by_unsigned]), Some(step)) => {
                no_wrap.set(NoWrap::SIGNED, chain.signed && by_signed == step.signed());
                no_wrap.set(
                    NoWrap::UNSIGNED,
                    chain.unsigned && u128::try_from(by_unsigned) == Ok(step.unsigned()),
                );
                no_wrap.set(
                    NoWrap::UNSIGNED_BY_SIGNED,
                    chain.unsigned && by_unsigned == step.signed(),
                );
            }
            (None, _) if chain.length == 1 => no_wrap = chain.variable,
            _ => {}
        }
        if no_wrap.intersects(NoWrap::UNSIGNED | NoWrap::UNSIGNED_BY_SIGNED)
            && self.range(step).is_non_negative()
        {
            no_wrap |= NoWrap::UNSIGNED | NoWrap::UNSIGNED_BY_SIGNED;
        }
        no_wrap
    }

    fn chain(self, phi: ValueId, value: ValueId, id: LoopId, budget: &mut u32) -> Option<Chain> {
        if value == phi {
            return Some(Chain {
                signed: true,
                unsigned: true,
                total: Some([0, 0]),
                length: 0,
                variable: NoWrap::empty(),
            });
        }
        *budget = budget.checked_sub(1).filter(|_| self.flow.loop_of(value) == Some(id))?;
        let data = self.body().get(value);
        if data.is_phi() && self.is_forward_merge(value) {
            let mut arms =
                data.operands.iter().map(|&operand| self.chain(phi, operand, id, budget));
            let first = arms.next()??;
            return arms.try_fold(first, |all, arm| {
                let arm = arm?;
                let total = all.total.filter(|_| all.total == arm.total);
                let length = if total.is_none() { 2 } else { all.length.max(arm.length) };
                Some(Chain {
                    signed: all.signed && arm.signed,
                    unsigned: all.unsigned && arm.unsigned,
                    total,
                    length,
                    ..all
                })
            });
        }
        let link = self.link(value, id)?;
        let before = link
            .operands
            .into_iter()
            .flatten()
            .find_map(|operand| self.chain(phi, operand, id, budget))?;
        let add = |(total, step): ([i128; 2], [i128; 2])| {
            Some([total[0].checked_add(step[0])?, total[1].checked_add(step[1])?])
        };
        Some(Chain {
            signed: before.signed && link.signed,
            unsigned: before.unsigned && link.unsigned,
            total: before.total.zip(link.constant).and_then(add),
            length: before.length + 1,
            variable: link.variable,
        })
    }

    fn link(self, value: ValueId, id: LoopId) -> Option<Link> {
        let (body, data) = (self.body(), self.body().get(value));
        let (op, flags, [left, right]) = match data.op {
            Op::Binary(BinaryOp::Or) if data.flags.contains(Flags::DISJOINT) => {
                (BinaryOp::Add, Flags::NSW | Flags::NUW, [data.operands[0], data.operands[1]])
            }
            Op::Binary(op) => (op, data.flags, [data.operands[0], data.operands[1]]),
            Op::Gep => return self.address_link(value),
            Op::Cast(CastOp::Bitcast) => {
                let operands = [Some(data.operands[0]), None];
                return Some(Link {
                    operands,
                    signed: true,
                    unsigned: true,
                    constant: Some([0, 0]),
                    variable: NoWrap::empty(),
                });
            }
            _ => {
                // A checked operation does not wrap if the loop goes on only when it did not.
                let (op, signed, operands) = self.checked_result(value)?;
                let rules_out = |known: &Condition| {
                    known.right == Operand::Bool(false)
                        && self.checked_member(known.left, 1).is_some()
                        && body.get(known.left).operands == data.operands
                };
                let checked = self.back_edge_conditions(id).iter().any(rules_out);
                (op, if checked { Flags::no_wrap(signed) } else { Flags::empty() }, operands)
            }
        };
        let readings = |step: Int| Some([step.signed(), step.unsigned().try_into().ok()?]);
        let (signed, unsigned) = (flags.contains(Flags::NSW), flags.contains(Flags::NUW));
        match op {
            BinaryOp::Add => {
                let constant = body.as_int(right).or(body.as_int(left)).and_then(readings);
                Some(Link {
                    operands: [Some(left), Some(right)],
                    signed,
                    unsigned,
                    constant,
                    variable: NoWrap::of_addition(flags),
                })
            }
            BinaryOp::Sub => {
                let constant = body
                    .as_int(right)
                    .and_then(readings)
                    .and_then(|[one, other]| Some([one.checked_neg()?, -other]));
                let mut variable = NoWrap::empty();
                if constant.is_none()
                    && !self.flow.is_inside(right, id)
                    && self.width_of(data.ty).is_some()
                {
                    let step = self.range(self.evolution(right).expr);
                    variable.set(
                        NoWrap::SIGNED,
                        signed && !step.contains(Int::least(step.width(), true)),
                    );
                    variable.set(NoWrap::UNSIGNED_BY_SIGNED, unsigned && step.is_non_negative());
                }
                Some(Link { operands: [Some(left), None], signed, unsigned, constant, variable })
            }
            _ => None,
        }
    }

    fn address_link(self, value: ValueId) -> Option<Link> {
        let (body, data) = (self.body(), self.body().get(value));
        let width = self.width_of(data.ty)?;
        let offset =
            data.gep_terms()?.into_iter().try_fold(Int::zero(width), |total, term| match term {
                GepTerm::Offset(bytes) => Some(total + Int::new(width, bytes.into())),
                GepTerm::Scaled(index, size) => Some(
                    total + body.as_int(index)?.resize(width, true) * Int::new(width, size.into()),
                ),
            });
        let (by_signed, by_unsigned) =
            (data.flags.contains(Flags::NUSW), data.flags.contains(Flags::NUW));
        let exact = |offset: Int| {
            if by_signed { Some(offset.signed()) } else { offset.unsigned().try_into().ok() }
        };
        let mut variable = NoWrap::empty();
        variable.set(NoWrap::UNSIGNED_BY_SIGNED, by_signed);
        variable.set(NoWrap::UNSIGNED, by_unsigned);
        let constant = offset.and_then(exact).map(|offset| [offset, offset]);
        Some(Link {
            operands: [Some(data.operands[0]), None],
            signed: false,
            unsigned: by_signed || by_unsigned,
            constant,
            variable,
        })
    }

    /// What holds of a value other than a phi, from what holds of the recurrence that it uses.
    pub(super) fn inherited_no_wrap(self, value: ValueId, expr: Expr<'db>) -> NoWrap {
        let (Kind::Recurrence(id, operands), data) = (self.kind(expr), self.body().get(value))
        else {
            return NoWrap::empty();
        };
        let unsigned = NoWrap::UNSIGNED | NoWrap::UNSIGNED_BY_SIGNED;
        let varying = || {
            let mut varying = data
                .operands
                .iter()
                .map(|&operand| self.evolution(operand))
                .enumerate()
                .filter(|(_, operand)| !self.is_invariant(operand.expr, *id));
            varying.next().filter(|_| varying.next().is_none())
        };
        let mut allowed = NoWrap::empty();
        allowed.set(NoWrap::SIGNED, data.flags.intersects(Flags::NSW | Flags::DISJOINT));
        allowed.set(unsigned, data.flags.intersects(Flags::NUW | Flags::NUSW | Flags::DISJOINT));
        // Whether the operand's step, times a factor, is exactly the new step.
        let scales = |operand: Expr<'db>, factor: Option<i128>| {
            let step = self.as_affine(operand, *id).and_then(|(_, step)| self.as_constant(step));
            step.zip(factor)
                .and_then(|(step, factor)| step.signed().checked_mul(factor))
                .is_some_and(|exact| self.as_constant(operands[1]).map(Int::signed) == Some(exact))
        };
        let no_wrap = match data.op {
            _ if operands.len() != 2 => None,
            Op::Cast(CastOp::SExt) => Some(NoWrap::SIGNED),
            Op::Cast(CastOp::ZExt) => Some(NoWrap::SIGNED | NoWrap::UNSIGNED_BY_SIGNED),
            Op::Cast(CastOp::Bitcast) => varying().map(|(_, operand)| operand.no_wrap),
            Op::Binary(op) if !allowed.is_empty() => varying().and_then(|(position, operand)| {
                let constant = self.body().as_int(data.operands[1]);
                let factor = match (op, position) {
                    (BinaryOp::Add | BinaryOp::Or, _) | (BinaryOp::Sub, 0) => {
                        return Some(operand.no_wrap & allowed);
                    }
                    (BinaryOp::Sub, _) => Some(-1),
                    (BinaryOp::Mul, 0) => {
                        constant.filter(|factor| !factor.is_negative()).map(Int::signed)
                    }
                    (BinaryOp::Shl, 0) => constant
                        .filter(|bits| bits.unsigned() < 127)
                        .map(|bits| 1 << bits.unsigned()),
                    _ => None,
                };
                scales(operand.expr, factor)
                    .then_some(operand.no_wrap & (allowed - NoWrap::UNSIGNED))
            }),
            Op::Gep if !allowed.is_empty() => varying().and_then(|(position, operand)| {
                if position == 0 {
                    return Some(operand.no_wrap & allowed);
                }
                let GepTerm::Scaled(_, size) = data.gep_terms()?[position - 1] else {
                    return None;
                };
                let exact =
                    data.flags.contains(Flags::NUSW) && operand.no_wrap.contains(NoWrap::SIGNED);
                (exact && scales(operand.expr, Some(size.into())))
                    .then_some(NoWrap::UNSIGNED_BY_SIGNED)
            }),
            _ => None,
        };
        no_wrap.unwrap_or(NoWrap::empty())
    }
}
