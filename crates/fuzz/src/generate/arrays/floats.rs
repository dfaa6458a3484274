//! Floats in loops over arrays. They are made from bytes, so no sum or product rounds, and neither
//! the order of a reduction nor a fused `fmuladd` can show.

use super::Walk;
use crate::generate::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    /// An integer that has been through floats. It hides the sign of a zero, which `minnum` may choose.
    pub(super) fn float_lane(&mut self, walk: &Walk, width: u32) -> Operand {
        let ty = self.pick(&[Type::Float, Type::Double]);
        let [left, right] = [(); 2].map(|()| self.small_float(walk, ty));
        let value = match self.rng.u32(..8) {
            0 => self.emit(ty, format!("fneg {ty} $"), &[left]),
            1 | 2 => {
                let name = self.pick(&["fabs", "floor", "ceil", "trunc", "rint", "roundeven"]);
                self.float_intrinsic("", name, ty, &[left])
            }
            3 | 4 => {
                let name = self.pick(&["copysign", "minnum", "maxnum", "minimum", "maximum"]);
                self.float_intrinsic("", name, ty, &[left, right])
            }
            5 => {
                let name = self.pick(&["fma", "fmuladd"]);
                self.float_intrinsic("", name, ty, &[left, right, left])
            }
            _ => {
                let op = self.pick(&["fadd", "fsub", "fmul"]);
                self.emit(ty, format!("{op} {ty} $, $"), &[left, right])
            }
        };
        let whole = self.emit(Type::Int(32), format!("fptosi {ty} $ to i32"), &[value]);
        self.converted(whole, 32, width, "sext")
    }

    pub(super) fn fold_floats(&mut self, walk: &mut Walk) {
        let ty = self.pick(&[Type::Float, Type::Double]);
        let (total, term) = (self.carried(walk, ty), self.small_float(walk, ty));
        let (running, order) = (Operand::Variable(total), self.pick(&[" reassoc", " reassoc", ""]));
        let next = match self.rng.u32(..8) {
            0 => {
                let size = Operand::Text(self.pick(&["1.0", "2.0", "0.5"]));
                let factor = self.float_intrinsic("", "copysign", ty, &[size, term]);
                self.emit(ty, format!("fmul{order} {ty} $, $"), &[running, factor])
            }
            1 => self.float_intrinsic(order, "fmuladd", ty, &[term, Operand::Text("3.0"), running]),
            2 => {
                let name = self.pick(&["minimum", "maximum"]);
                self.float_intrinsic("", name, ty, &[running, term])
            }
            3 => {
                // An eighth keeps it from being a zero, of which either could be chosen.
                let term = self.emit(ty, format!("fadd {ty} $, 0.125"), &[term]);
                let name = self.pick(&["minnum", "maxnum"]);
                self.float_intrinsic(" nnan nsz", name, ty, &[running, term])
            }
            _ => {
                let op = self.pick(&["fadd", "fadd", "fsub"]);
                self.emit(ty, format!("{op}{order} {ty} $, $"), &[running, term])
            }
        };
        self.assign(total, next);
    }

    /// A multiple of a quarter. In some loops it is a zero of one sign throughout.
    fn small_float(&mut self, walk: &Walk, ty: Type) -> Operand {
        let scale = self.pick(&["1.0", "1.0", "0.25", "-0.25", "0.0", "-0.0"]);
        let conversion = if scale == "1.0" { "sitofp" } else { "uitofp" };
        let byte = self.lane_value(walk, 8, 0);
        let whole = self.emit(ty, format!("{conversion} i8 $ to {ty}"), &[byte]);
        self.emit(ty, format!("fmul {ty} $, {scale}"), &[whole])
    }

    fn float_intrinsic(
        &mut self,
        flags: &str,
        name: &str,
        ty: Type,
        operands: &[Operand],
    ) -> Operand {
        let arguments = vec![format!("{ty} $"); operands.len()].join(", ");
        let suffix = if ty == Type::Float { "f32" } else { "f64" };
        self.emit(ty, format!("call{flags} {ty} @llvm.{name}.{suffix}({arguments})"), operands)
    }
}
