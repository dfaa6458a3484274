//! What the flags of increments promise about wrapping.
//!
//! Flags on every addition are not enough: the steps must also add up without wrapping.
//!
//! ```llvm
//! %half = add nsw i8 %i, 100
//! %next = add nsw i8 %half, 100   ; From -100 to 100, but the recurrence's step is -56.
//! ```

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

impl Chain {
    /// From a phi to itself.
    const EMPTY: Chain = Chain {
        signed: true,
        unsigned: true,
        total: Some([0, 0]),
        length: 0,
        variable: NoWrap::empty(),
    };

    /// What holds whichever of the two is taken.
    fn either(self, other: Chain) -> Chain {
        let total = if self.total == other.total { self.total } else { None };
        Chain {
            signed: self.signed && other.signed,
            unsigned: self.unsigned && other.unsigned,
            total,
            // No one addition's flags speak for a step that differs between the paths.
            length: if total.is_none() { 2 } else { self.length.max(other.length) },
            variable: self.variable,
        }
    }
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
        // A step that is not negative is the same number in both readings.
        if no_wrap.intersects(NoWrap::UNSIGNED | NoWrap::UNSIGNED_BY_SIGNED)
            && self.range(step).is_non_negative()
        {
            no_wrap |= NoWrap::UNSIGNED | NoWrap::UNSIGNED_BY_SIGNED;
        }
        no_wrap
    }

    fn chain(self, phi: ValueId, value: ValueId, id: LoopId, budget: &mut u32) -> Option<Chain> {
        if value == phi {
            return Some(Chain::EMPTY);
        }
        if *budget == 0 || self.flow.loop_of(value) != Some(id) {
            return None;
        }
        *budget -= 1;
        let data = self.body().get(value);
        if data.is_phi() && self.is_forward_merge(value) {
            let mut arms =
                data.operands.iter().map(|&operand| self.chain(phi, operand, id, budget));
            let first = arms.next()??;
            return arms.try_fold(first, |all, arm| Some(all.either(arm?)));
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
        let body = self.body();
        let data = body.get(value);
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
                    // The step is `-right`, which is that very number only if negating does not
                    // wrap.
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
        let body = self.body();
        let data = body.get(value);
        let width = self.width_of(data.ty)?;
        let offset = data.gep_terms()?.into_iter().try_fold(Int::zero(width), |total, term| {
            let bytes = match term {
                GepTerm::Offset(bytes) => Int::new(width, bytes.into()),
                GepTerm::Scaled(index, size) => {
                    body.as_int(index)?.resize(width, true) * Int::new(width, size.into())
                }
            };
            Some(total + bytes)
        });
        // Both flags read the address as unsigned. `nusw` reads the offset as signed.
        let by_signed = data.flags.contains(Flags::NUSW);
        let by_unsigned = data.flags.contains(Flags::NUW);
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
    ///
    /// If `x` moves by exactly its step, and `x + c` is exact on both iterations, then `x + c`
    /// moves by exactly that step too. A product needs its new step to be exact as well.
    pub(super) fn inherited_no_wrap(self, value: ValueId, expr: Expr<'db>) -> Option<NoWrap> {
        let Kind::Recurrence(id, operands) = self.kind(expr) else { return None };
        let &[_, step] = &operands[..] else { return None };
        let data = self.body().get(value);
        let only_varying_operand = || {
            let evolutions = data.operands.iter().map(|&operand| self.evolution(operand));
            let mut varying =
                evolutions.enumerate().filter(|(_, operand)| !self.is_invariant(operand.expr, *id));
            let first = varying.next()?;
            varying.next().is_none().then_some(first)
        };
        // Whether the operand's step, times a factor, is exactly the new step.
        let scales_exactly = |operand: Expr<'db>, factor: i128| {
            let before = self.as_affine(operand, *id).and_then(|(_, step)| self.as_constant(step));
            let product = before.and_then(|before| before.signed().checked_mul(factor));
            product.is_some() && product == self.as_constant(step).map(Int::signed)
        };
        let mut allowed = NoWrap::empty();
        allowed.set(NoWrap::SIGNED, data.flags.intersects(Flags::NSW | Flags::DISJOINT));
        allowed.set(
            NoWrap::UNSIGNED | NoWrap::UNSIGNED_BY_SIGNED,
            data.flags.intersects(Flags::NUW | Flags::NUSW | Flags::DISJOINT),
        );
        match data.op {
            // An extension is a recurrence only if the narrow one does not wrap, and the wide
            // type holds every narrow value.
            Op::Cast(CastOp::SExt) => Some(NoWrap::SIGNED),
            Op::Cast(CastOp::ZExt) => Some(NoWrap::SIGNED | NoWrap::UNSIGNED_BY_SIGNED),
            Op::Cast(CastOp::Bitcast) => Some(only_varying_operand()?.1.no_wrap),
            Op::Binary(op) if !allowed.is_empty() => {
                let (position, operand) = only_varying_operand()?;
                let factor = match (op, position, self.body().as_int(data.operands[1])) {
                    (BinaryOp::Add | BinaryOp::Or, _, _) | (BinaryOp::Sub, 0, _) => {
                        return Some(operand.no_wrap & allowed);
                    }
                    (BinaryOp::Sub, _, _) => -1,
                    (BinaryOp::Mul, 0, Some(factor)) if !factor.is_negative() => factor.signed(),
                    (BinaryOp::Shl, 0, Some(bits)) if bits.unsigned() < 127 => 1 << bits.unsigned(),
                    _ => return None,
                };
                scales_exactly(operand.expr, factor)
                    .then_some(operand.no_wrap & (allowed - NoWrap::UNSIGNED))
            }
            Op::Gep if !allowed.is_empty() => {
                let (position, operand) = only_varying_operand()?;
                if position == 0 {
                    return Some(operand.no_wrap & allowed);
                }
                let GepTerm::Scaled(_, size) = data.gep_terms()?[position - 1] else { return None };
                let is_exact = data.flags.contains(Flags::NUSW)
                    && operand.no_wrap.contains(NoWrap::SIGNED)
                    && scales_exactly(operand.expr, size.into());
                is_exact.then_some(NoWrap::UNSIGNED_BY_SIGNED)
            }
            _ => None,
        }
    }
}
