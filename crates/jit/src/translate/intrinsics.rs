//! Calls of `@llvm.*`.

use chrec_ir::{BinaryOp, FloatOp, Int, Intrinsic, Predicate, Type, ValueData, ValueId};
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::{SmallVec, smallvec};

use super::scalars::Kind;
use super::{ABORTED, Parts, Translator};
use crate::compile::{Supported, refuse};
use crate::host::abi::va_list;

impl Translator<'_> {
    /// `name` comes without `@llvm.`. The verifier has checked the types only of a `known` one.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        known: Option<Intrinsic>,
        data: &ValueData,
    ) -> Supported<Parts> {
        let (ty, arguments) = (&data.ty, data.arguments());
        if let Some(intrinsic) = known.filter(|intrinsic| intrinsic.is_arithmetic()) {
            return self.arithmetic_call(intrinsic, ty, arguments);
        }
        let words: SmallVec<[&str; 6]> = name.split('.').collect();
        if *ty == Type::Void {
            return self.effect(&words, arguments).map(|()| Parts::new());
        }
        if let (name @ ("modf" | "frexp" | "sincos"), [_], [Some(first), Some(second), None]) =
            (words[0], arguments, [0, 1, 2].map(|index| ty.member(index)))
            && first.lanes() == second.lanes()
        {
            let (second, mut seconds) = (Kind::of(second.scalar())?, Parts::new());
            let firsts = self.each_lane(first, arguments, |this, first, x| {
                let results = this.two_results(name, [first, second], x[0])?;
                seconds.push(results.1);
                Ok(results.0)
            })?;
            return Ok(firsts.into_iter().chain(seconds).collect());
        }
        let kinds = arguments.iter().map(|&argument| Kind::of(self.type_of(argument).scalar()));
        let (kinds, result) =
            (kinds.collect::<Supported<SmallVec<[Kind; 4]>>>()?, Kind::of(ty.scalar())?);
        let number =
            |position: usize| self.body.as_int(arguments[position]).map_or(0, Int::unsigned);
        match (&words[..], &kinds[..], result) {
            (["expect" | "launder" | "strip", ..], &[first, ..], _) if first == result => {
                self.each_lane(ty, &arguments[..1], |_, _, x| Ok(x[0].1))
            }
            (["is", "constant", ..] | ["invariant", "start", ..], ..) => {
                self.each_lane(ty, &[], |this, kind, _| Ok(this.bits_as(kind, 0)))
            }
            (["objectsize", ..], [_, _, ..], _) => {
                let unknown = number(1).wrapping_sub(1);
                self.each_lane(ty, &[], |this, kind, _| Ok(this.bits_as(kind, unknown)))
            }
            (["stacksave", ..], [], Kind::POINTER) => {
                self.each_lane(ty, &[], |this, _, _| Ok(this.save_stack()))
            }
            (["load", "relative", ..], &[Kind::POINTER, Kind::Int(width)], Kind::POINTER) => self
                .each_lane(ty, arguments, |this, _, x| {
                    let offset = this.resize(x[1].1, width, 64, true);
                    let entry = this.builder.ins().iadd(x[0].1, offset);
                    let distance = this.read(Kind::Int(32).ty(), entry, 0);
                    let distance = this.resize(distance, 32, 64, true);
                    Ok(this.builder.ins().iadd(x[0].1, distance))
                }),
            (["ptrmask", ..], [Kind::POINTER, Kind::POINTER], Kind::POINTER) => {
                self.each_lane(ty, arguments, |this, _, x| {
                    Ok(this.builder.ins().band(x[0].1, x[1].1))
                })
            }
            ([order @ ("scmp" | "ucmp"), ..], &[Kind::Int(from), other], Kind::Int(to))
                if other == Kind::Int(from) =>
            {
                let less = Predicate::less(*order == "scmp", true);
                self.each_lane(ty, arguments, |this, _, x| {
                    let [above, below] = [less.swapped(), less].map(|predicate| {
                        let holds = this.compare(predicate, from, x[0].1, x[1].1);
                        this.resize(holds, 1, to, false)
                    });
                    this.binary(BinaryOp::Sub, to, above, below)
                })
            }
            (["is", "fpclass", ..], &[from, _], Kind::Int(1)) if from.is_float() => {
                let mask = number(1);
                self.each_lane(ty, &arguments[..1], |this, _, x| {
                    Ok(this.is_in_class(from, x[0].1, mask))
                })
            }
            ([cast @ ("fptosi" | "fptoui"), "sat", ..], &[from], Kind::Int(to))
                if from.is_float() =>
            {
                self.each_lane(ty, arguments, |this, _, x| {
                    this.saturating_cast(from, x[0].1, to, *cast == "fptosi")
                })
            }
            (["vector", "reduce", operation, ..], [_, ..], _)
                if ty.lanes().is_none() && kinds.iter().all(|&kind| kind == result) =>
            {
                Ok(smallvec![self.reduce(operation, result, arguments)?])
            }
            ([function, ..], ..) => {
                self.each_lane(ty, arguments, |this, kind, x| this.mathematics(function, kind, x))
            }
            _ => refuse("this intrinsic"),
        }
    }

    fn arithmetic_call(
        &mut self,
        intrinsic: Intrinsic,
        ty: &Type,
        arguments: &[ValueId],
    ) -> Supported<Parts> {
        let Some((op, signed)) = intrinsic.checked_operation() else {
            return self.each_lane(ty, arguments, |this, kind, x| {
                let values: SmallVec<[Value; 3]> = x.iter().map(|scalar| scalar.1).collect();
                this.arithmetic(intrinsic, kind.bits(), &values)
            });
        };
        let operand = self.type_of(arguments[0]);
        let mut parts = self.each_lane(operand, arguments, |this, kind, x| {
            this.binary(op, kind.bits(), x[0].1, x[1].1)
        })?;
        parts.extend(self.each_lane(operand, arguments, |this, kind, x| {
            this.overflows(op, signed, kind.bits(), x[0].1, x[1].1)
        })?);
        Ok(parts)
    }

    /// An intrinsic with no result.
    fn effect(&mut self, words: &[&str], arguments: &[ValueId]) -> Supported<()> {
        match (words, arguments) {
            (
                ["assume" | "lifetime" | "donothing" | "sideeffect" | "prefetch" | "va_end", ..],
                _,
            )
            | (["invariant", "end", ..] | ["experimental", "noalias", ..], _) => {}
            ([name @ ("memcpy" | "memmove" | "memset"), variant, ..], &[to, source, size, _])
                if !matches!(*variant, "element" | "pattern") =>
            {
                self.block_operation(*name == "memset", [to, source, size])?;
            }
            (["va_start", ..], &[list]) => {
                let list = self.as_word(list)?;
                self.start_variadic(list)?;
            }
            (["va_copy", ..], &[to, from]) => {
                let (to, from) = (self.as_word(to)?, self.as_word(from)?);
                self.copy_bytes(to, from, va_list::SIZE)?;
            }
            (["stackrestore", ..], &[height]) => {
                let height = self.as_word(height)?;
                self.restore_stack(height)?;
            }
            (["trap" | "debugtrap" | "ubsantrap"], _) => {
                // Not a terminator in LLVM's IR, so what follows needs a block.
                let (_, rest) = (self.builder.ins().trap(ABORTED), self.builder.create_block());
                self.builder.switch_to_block(rest);
            }
            _ => return refuse("this intrinsic"),
        }
        Ok(())
    }

    fn reduce(&mut self, operation: &str, kind: Kind, arguments: &[ValueId]) -> Supported<Value> {
        let lanes = arguments
            .iter()
            .map(|&argument| self.parts(argument))
            .collect::<Supported<Vec<_>>>()?
            .concat();
        let named = (
            BinaryOp::from_keyword(operation),
            FloatOp::from_keyword(operation),
            Intrinsic::from_keyword(operation),
        );
        lanes[1..].iter().try_fold(lanes[0], |total, &lane| match (kind, named) {
            (Kind::Int(width), (Some(op), ..)) => self.binary(op, width, total, lane),
            (Kind::Int(width), (.., Some(extreme))) if extreme < Intrinsic::Abs => {
                self.arithmetic(extreme, width, &[total, lane])
            }
            (Kind::Single | Kind::Double, (_, Some(op), _)) => {
                self.float_binary(op, kind, total, lane)
            }
            _ => {
                let name = operation.strip_prefix('f').unwrap_or_default();
                let name = if name.len() == 3 { format!("{name}num") } else { name.to_owned() };
                self.mathematics(&name, kind, &[(kind, total), (kind, lane)])
            }
        })
    }
}
