//! Operands, arithmetic and conditions.

use chrec_ir::{Int, Predicate};

use super::Generator;
use crate::sketch::{Operand, Type, VariableId};

impl Generator {
    pub(super) fn wrapped(&self, width: u32, number: i128) -> i128 {
        Int::from_signed(width, number).signed()
    }

    /// Mostly small, but also at the limits of the type.
    pub(super) fn number(&mut self, width: u32) -> i128 {
        let near = self.rng.i128(-3..=3);
        let number = match self.rng.u32(..20) {
            0..=10 => self.rng.i128(0..=4),
            11..=13 => self.rng.i128(-8..=20),
            14 => self.rng.i128(..),
            15 => near,
            16 => (1_i128 << self.rng.u32(..width)).wrapping_sub(self.rng.i128(0..=1)),
            17 => self.rng.i128(20..=130),
            _ => Int::least(width, true).signed().wrapping_add(near),
        };
        self.wrapped(width, number)
    }

    pub(super) fn constant(&mut self, width: u32) -> Operand {
        match self.chance(self.taste.poison) {
            true => Operand::Text(self.pick(&["poison", "poison", "undef"])),
            false => Operand::Int(self.number(width)),
        }
    }

    /// A variable in scope whose type passes `test`; more likely a new one than an old one.
    pub(super) fn recent(&mut self, test: impl Fn(Type) -> bool) -> Option<VariableId> {
        let fitting: Vec<_> =
            self.scope.iter().copied().filter(|&id| test(self.type_of(id))).collect();
        let from = if self.chance(50) { fitting.len().saturating_sub(3) } else { 0 };
        self.rng.choice(&fitting[from..]).copied()
    }

    /// Some variable's value at this width.
    pub(super) fn variable(&mut self, width: u32) -> Operand {
        let counter = self.rng.choice(&self.enclosing).map(|enclosing| enclosing.counter);
        let same_width = self.recent(|ty| ty == Type::Int(width)).filter(|_| self.chance(80));
        let counter =
            counter.filter(|&counter| self.type_of(counter) != Type::Pointer && self.chance(35));
        let any = self.recent(|ty| matches!(ty, Type::Int(_)));
        self.read_as(counter.or(same_width).or(any), width)
    }

    fn read_as(&mut self, variable: Option<VariableId>, width: u32) -> Operand {
        match variable.map(|variable| (variable, self.type_of(variable))) {
            Some((variable, Type::Int(from))) => {
                self.resize(Operand::Variable(variable), from, width)
            }
            _ => self.constant(width),
        }
    }

    pub(super) fn operand(&mut self, width: u32) -> Operand {
        if self.chance(35) { self.constant(width) } else { self.variable(width) }
    }

    pub(super) fn argument(&mut self, width: u32) -> Operand {
        let input = self.rng.choice(&self.inputs).copied();
        self.read_as(input, width)
    }

    /// A value that no loop changes.
    pub(super) fn invariant(&mut self, width: u32) -> Operand {
        if self.chance(30) { self.constant(width) } else { self.argument(width) }
    }

    /// Some of `flags`, each after a space.
    pub(super) fn flags(&mut self, flags: &[&str]) -> String {
        let percent = self.taste.flags;
        // The rarer flags make poison of most values, which would hide everything else.
        let odds = |flag: &str| match flag {
            "nsw" => percent,
            "nuw" | "nneg" => percent * 2 / 3,
            _ => percent / 4,
        };
        flags.iter().filter(|flag| self.chance(odds(flag))).flat_map(|&flag| [" ", flag]).collect()
    }

    pub(super) fn resize(&mut self, value: Operand, from: u32, to: u32) -> Operand {
        let (op, flags): (_, &[_]) = match self.chance(50) {
            _ if from == to => return value,
            _ if from > to => ("trunc", if self.chance(40) { &["nuw", "nsw"] } else { &[] }),
            true => ("sext", &[]),
            false => ("zext", &["nneg"]),
        };
        let flags = self.flags(flags);
        self.emit(Type::Int(to), format!("{op}{flags} i{from} $ to i{to}"), &[value])
    }

    pub(super) fn binary(
        &mut self,
        op: &str,
        width: u32,
        left: Operand,
        right: Operand,
    ) -> Operand {
        // Adding a negative number nearly always wraps as unsigned.
        let goes_down = matches!(right, Operand::Int(..0)) && self.chance(90);
        let flags = self.flags(match op {
            "add" if goes_down => &["nsw"],
            "add" | "sub" | "mul" | "shl" => &["nuw", "nsw"],
            "udiv" | "sdiv" | "lshr" | "ashr" => &["exact"],
            "or" => &["disjoint"],
            _ => &[],
        });
        let swapped = matches!(op, "add" | "mul" | "and" | "or") && self.chance(15);
        let operands = if swapped { [right, left] } else { [left, right] };
        self.emit(Type::Int(width), format!("{op}{flags} i{width} $, $"), &operands)
    }

    pub(super) fn intrinsic(&mut self, name: &str, width: u32, operands: &[Operand]) -> Operand {
        let mut arguments = vec![format!("i{width} $"); operands.len()].join(", ");
        if matches!(name, "abs" | "ctlz" | "cttz") {
            arguments += if self.chance(self.taste.flags) { ", i1 true" } else { ", i1 false" };
        }
        let ty = if name.ends_with("overflow") { Type::Checked(width) } else { Type::Int(width) };
        let promise = if self.chance(self.taste.flags / 3) { "noundef " } else { "" };
        self.emit(ty, format!("call {promise}{ty} @llvm.{name}.i{width}({arguments})"), operands)
    }

    /// The result of an overflow intrinsic, and whether it overflowed.
    pub(super) fn checked(&mut self, name: &str, width: u32, operands: &[Operand]) -> [Operand; 2] {
        let pair = self.intrinsic(&format!("{name}.with.overflow"), width, operands);
        [(width, 0), (1, 1)].map(|(part, index)| {
            self.emit(
                Type::Int(part),
                format!("extractvalue {} $, {index}", Type::Checked(width)),
                &[pair],
            )
        })
    }

    pub(super) fn select(
        &mut self,
        ty: Type,
        condition: Operand,
        yes: Operand,
        no: Operand,
    ) -> Operand {
        self.emit(ty, format!("select i1 $, {ty} $, {ty} $"), &[condition, yes, no])
    }

    pub(super) fn compare(
        &mut self,
        predicate: &str,
        ty: Type,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let flags = if ty == Type::Pointer { String::new() } else { self.flags(&["samesign"]) };
        let (predicate, operands) = match Predicate::from_keyword(predicate) {
            Some(predicate) if self.chance(20) => (predicate.swapped().keyword(), [right, left]),
            _ => (predicate, [left, right]),
        };
        self.emit(Type::Int(1), format!("icmp{flags} {predicate} {ty} $, $"), &operands)
    }

    /// A minimum or a maximum, as an intrinsic or as a select.
    pub(super) fn extreme(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        if self.chance(50) {
            let name = self.pick(&["smin", "smax", "umin", "umax"]);
            return self.intrinsic(name, width, &[left, right]);
        }
        let predicate = self.pick(&Predicate::ALL[2..]).keyword();
        let condition = self.compare(predicate, Type::Int(width), left, right);
        self.select(Type::Int(width), condition, left, right)
    }

    pub(super) fn shift_amount(&mut self, width: u32) -> Operand {
        match self.rng.u32(..10) {
            0 => self.variable(width),
            1 | 2 => Operand::Int(self.rng.u32(..width).into()),
            _ => Operand::Int(self.rng.u32(1..=3).min(width - 1).into()),
        }
    }

    /// Seldom zero.
    pub(super) fn divisor(&mut self, width: u32) -> Operand {
        match self.rng.u32(..10) {
            0 => self.argument(width),
            1 | 2 => {
                let any = self.variable(width);
                self.binary("or", width, any, Operand::Int(1))
            }
            _ => {
                let number = self.pick(&[2, 2, 3, 3, 4, 5, 7, 8, -1, -3]);
                Operand::Int(
                    Some(self.wrapped(width, number)).filter(|&number| number != 0).unwrap_or(1),
                )
            }
        }
    }

    /// `value`, perhaps scaled and perhaps moved.
    pub(super) fn affine(&mut self, width: u32, mut value: Operand) -> Operand {
        if self.chance(20) {
            let (op, factor) = (self.pick(&["mul", "shl"]), self.shift_amount(width));
            value = self.binary(op, width, value, factor);
            if op == "shl" && self.chance(40) {
                value = self.emit(Type::Int(width), format!("or disjoint i{width} $, 1"), &[value]);
            }
        }
        if self.chance(40) {
            let (op, offset) = (self.pick(&["add", "add", "sub"]), self.invariant(width));
            let (left, right) = if self.chance(85) { (value, offset) } else { (offset, value) };
            value = self.binary(op, width, left, right);
        }
        value
    }

    pub(super) fn expression(&mut self, width: u32) -> Operand {
        let left = self.variable(width);
        self.derived(width, left)
    }

    /// Some function of `left`.
    pub(super) fn derived(&mut self, width: u32, left: Operand) -> Operand {
        let (ty, right) = (Type::Int(width), self.operand(width));
        if self.sketch.blocks.len() < 40 && self.chance(self.taste.idioms) {
            // Idioms ask for conditions and operands, which must not be idioms without end.
            let taste = std::mem::take(&mut self.taste.idioms);
            let result = self.idiom(width, left, right);
            self.taste.idioms = taste;
            return result;
        }
        match self.rng.u32(..40) {
            0..=12 => {
                let op = self.pick(&["add", "add", "add", "sub", "sub", "mul", "mul"]);
                self.binary(op, width, left, right)
            }
            13..=16 => {
                let op = self.pick(&["and", "and", "or", "xor"]);
                self.binary(op, width, left, right)
            }
            17..=20 => {
                let (op, amount) = (self.pick(&["shl", "lshr", "ashr"]), self.shift_amount(width));
                self.binary(op, width, left, amount)
            }
            21..=25 => {
                let op = self.pick(&["udiv", "udiv", "urem", "urem", "sdiv", "srem"]);
                let divisor = self.divisor(width);
                self.binary(op, width, left, divisor)
            }
            26..=28 => self.extreme(width, left, right),
            29..=31 => {
                let condition = self.condition();
                self.select(ty, condition, left, right)
            }
            32 | 33 => {
                let other = self.pick(&[1, 4, 8, 16, 32, 64]);
                let there = self.resize(left, width, other);
                self.resize(there, other, width)
            }
            34 => self.emit(ty, format!("freeze {ty} $"), &[left]),
            35 => {
                let name = self.pick(&["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"]);
                self.intrinsic(name, width, &[left, right])
            }
            36 => {
                let name = self.pick(&["uadd", "usub", "umul", "sadd", "ssub", "smul"]);
                self.checked(name, width, &[left, right])[0]
            }
            37 => match self.pick(&[
                "abs",
                "abs",
                "ctpop",
                "ctlz",
                "cttz",
                "bitreverse",
                "bswap",
                "fshl",
                "fshr",
            ]) {
                "bswap" if !width.is_multiple_of(16) => left,
                name @ ("fshl" | "fshr") => {
                    let amount = self.operand(width);
                    self.intrinsic(name, width, &[left, right, amount])
                }
                name => self.intrinsic(name, width, &[left]),
            },
            38 => {
                let (there, back) = self.pick(&[("sitofp", "fptosi"), ("uitofp", "fptoui")]);
                let float = self.emit(Type::Double, format!("{there} {ty} $ to double"), &[left]);
                let op =
                    self.pick(&["fmul double $, 0.5", "fadd double $, 1.5", "fdiv double $, 3.0"]);
                let float = self.emit(Type::Double, op.to_owned(), &[float]);
                self.emit(ty, format!("{back} double $ to {ty}"), &[float])
            }
            _ => {
                let condition = self.condition();
                self.resize(condition, 1, width)
            }
        }
    }

    pub(super) fn condition(&mut self) -> Operand {
        match self.rng.u32(..12) {
            0 => self.variable(1),
            1 => {
                let (left, right, both) = (self.comparison(), self.comparison(), self.chance(50));
                self.junction(both, left, right)
            }
            _ => self.comparison(),
        }
    }

    fn comparison(&mut self) -> Operand {
        let (width, predicate) = (self.width(), self.pick(Predicate::ALL).keyword());
        let (left, right) = (self.variable(width), self.operand(width));
        self.compare(predicate, Type::Int(width), left, right)
    }

    /// One that is false in most iterations.
    pub(super) fn rare_condition(&mut self) -> Operand {
        let width = self.width();
        let (left, right) = (self.variable(width), self.invariant(width));
        match self.rng.u32(..10) {
            0..=4 => self.compare("eq", Type::Int(width), left, right),
            5..=7 => {
                let (predicate, limit) = (
                    self.pick(&["sgt", "ugt", "sge"]),
                    self.rng.u32(3..40).min((1 << (width.min(20) - 1)) - 1),
                );
                self.compare(predicate, Type::Int(width), left, Operand::Int(limit.into()))
            }
            _ => self.condition(),
        }
    }

    /// `and` if `both`, else `or`; as an instruction, or as a select that stops poison.
    pub(super) fn junction(&mut self, both: bool, left: Operand, right: Operand) -> Operand {
        match (self.chance(50), both) {
            (true, _) => self.binary(if both { "and" } else { "or" }, 1, left, right),
            (false, true) => self.select(Type::Int(1), left, right, Operand::Text("false")),
            (false, false) => self.select(Type::Int(1), left, Operand::Text("true"), right),
        }
    }
}
