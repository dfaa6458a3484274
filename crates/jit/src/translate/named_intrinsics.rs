//! The intrinsics that mean nothing to the passes, and so are not in the table: those of the
//! machine, and the forms that LLVM has given up. Nothing has checked their types.

use chrec_ir::{Architecture, BinaryOp, Intrinsic, Predicate, Type, ValueId};
use cranelift_codegen::ir::{InstBuilder, Value, types};
use smallvec::{SmallVec, smallvec};

use super::scalars::Kind;
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};
use crate::host::abi::ARCHITECTURE;

/// `llvm.frameaddress` follows no more frames than this.
const MAX_DEPTH: i64 = 64;

impl<'a> Translator<'a> {
    /// The name of a callee without its `@llvm.`, if it starts so.
    pub(super) fn intrinsic_name(&self, callee: ValueId) -> Option<&'a str> {
        let position = self.intrinsics.binary_search_by_key(&callee, |entry| entry.0).ok()?;
        self.intrinsics[position].1.strip_prefix("@llvm.")
    }

    pub(super) fn named_intrinsic(
        &mut self,
        name: &str,
        data: chrec_ir::Value<'_>,
    ) -> Supported<Parts> {
        use Type::{Int, Pointer, Void};
        let words: SmallVec<[&str; 6]> = name.split('.').collect();
        let types: SmallVec<[&Type; 4]> =
            data.arguments().iter().map(|&argument| self.type_of(argument)).collect();
        let fits = |intrinsic: Intrinsic, arguments: [ValueId; 3]| {
            intrinsic.fits(data.ty, &arguments.map(|own| self.type_of(own)))
        };
        Ok(match (&words[..], data.arguments(), &types[..], data.ty) {
            // Before LLVM 22 these took the alignment as an argument.
            (["masked", "load" | "gather", ..], &[place, _, mask, otherwise], ..)
                if [Intrinsic::MaskedLoad, Intrinsic::MaskedGather]
                    .into_iter()
                    .any(|own| fits(own, [place, mask, otherwise])) =>
            {
                self.masked_load([place, mask, otherwise])?
            }
            (["masked", "store" | "scatter", ..], &[value, place, _, mask], ..)
                if [Intrinsic::MaskedStore, Intrinsic::MaskedScatter]
                    .into_iter()
                    .any(|own| fits(own, [value, place, mask])) =>
            {
                self.masked_store([value, place, mask])?
            }

            (
                ["annotation", ..]
                | ["ptr", "annotation", ..]
                | ["ssa", "copy", ..]
                | ["arithmetic", "fence", ..],
                &[first, ..],
                &[ty, ..],
                result,
            ) if ty == result => self.parts(first)?,
            (
                ["donothing" | "pseudoprobe" | "dbg", ..]
                | ["var" | "codeview", "annotation", ..]
                | ["fake", "use"]
                | ["experimental", "noalias", ..],
                _,
                _,
                Void,
            ) => Parts::new(),
            (["allow", _, "check"] | ["experimental", "widenable", "condition"], _, _, Int(1)) => {
                smallvec![self.bits_as(Kind::Int(1), 1)]
            }

            (["frameaddress", ..], &[depth], _, Pointer(_)) => {
                smallvec![self.frame_address(depth)?]
            }
            (["returnaddress", ..], &[depth], _, Pointer(_)) => {
                let frame = self.frame_address(depth)?;
                smallvec![self.read(types::I64, frame, 8)]
            }
            (["addressofreturnaddress", ..], [], _, Pointer(_)) => {
                let frame = self.builder.ins().get_frame_pointer(types::I64);
                smallvec![self.offset(frame, 8)]
            }

            (["clear_cache", ..], &[start, end], [Pointer(_), Pointer(_)], Void) => {
                let range = [self.scalar(start)?, self.scalar(end)?];
                self.helper("__clear_cache", &range, Kind::POINTER);
                Parts::new()
            }

            (["x86", "rdtsc" | "xgetbv"], ..) if ARCHITECTURE != Architecture::X86_64 => {
                return refuse(format!("the intrinsic `llvm.{name}`"));
            }
            (["readcyclecounter"] | ["x86", "rdtsc"], [], _, Int(64)) => {
                smallvec![self.helper("read_cycle_counter", &[], Kind::Int(64))]
            }
            (
                ["x86", step @ ("addcarry" | "subborrow"), _],
                &[carry, left, right],
                &[Int(8), ty @ &Int(width @ (32 | 64)), other],
                result,
            ) if ty == other
                && (0..3).map(|index| result.member(index)).eq([Some(&Int(8)), Some(ty), None]) =>
            {
                let op = if *step == "addcarry" { BinaryOp::Add } else { BinaryOp::Sub };
                let operands = [self.scalar(carry)?, self.scalar(left)?, self.scalar(right)?];
                self.with_carry(op, width, operands)
            }
            (["x86", "xgetbv"], &[number], [Int(32)], Int(64)) => {
                let number = self.scalar(number)?;
                smallvec![self.helper("extended_control_register", &[number], Kind::Int(64))]
            }
            (["x86", "sse2", "pause"] | ["aarch64", "isb" | "hint"], _, _, Void) => {
                self.helper("pause", &[], Kind::POINTER);
                Parts::new()
            }
            (["x86", "sse" | "sse2", "sfence" | "lfence" | "mfence"], [], _, Void) => {
                self.builder.ins().fence();
                Parts::new()
            }
            _ => return refuse(format!("the intrinsic `llvm.{name}`")),
        })
    }

    /// The carry out, and then `left ± right ± carry`. Any carry but zero counts as one.
    fn with_carry(&mut self, op: BinaryOp, width: u32, [carry, left, right]: [Value; 3]) -> Parts {
        let is_set = self.compare_with(Predicate::Ne, carry, chrec_ir::Int::zero(8));
        let carry = self.resize(is_set, 1, width, false);
        let part = self.binary(op, width, left, right);
        let (first, second) = (
            self.overflows(op, false, width, left, right),
            self.overflows(op, false, width, part, carry),
        );
        smallvec![self.builder.ins().bor(first, second), self.binary(op, width, part, carry)]
    }

    /// Each frame starts with the address of its caller's.
    fn frame_address(&mut self, depth: ValueId) -> Supported<Value> {
        let Some(depth @ 0..=MAX_DEPTH) = self.body.get(depth).int() else {
            return refuse("so distant a frame");
        };
        let own = self.builder.ins().get_frame_pointer(types::I64);
        Ok((0..depth).fold(own, |frame, _| self.read(types::I64, frame, 0)))
    }
}
