//! What front ends write and the clean-up passes look for. Each gives a value of a wanted width.

use super::Generator;
use crate::sketch::{Operand, Type, pointer_width};

const DOUBLES: [&str; 7] = ["0.0", "-0.0", "1.0", "2.5", "-3.0", "1.0e+30", "0x7FF8000000000000"];

impl Generator {
    pub(super) fn idiom(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        match self.rng.u32(..28) {
            16.. => self.algebra(width, left, right),
            0..=2 => self.undone(width, left, right),
            3 | 4 => self.promoted(width, left, right),
            5 | 6 => self.redundant_select(width, left, right),
            7 | 8 => self.optional(width, left, right),
            9 | 10 => self.short_circuit(width, left, right),
            11 | 12 if self.chance(70) => self.floats(width),
            11 | 12 => self.float_tests(width, left, right),
            13 => self.impossible_case(width, left, right),
            _ => self.null_test(width),
        }
    }

    /// An operation, and then its inverse or itself again.
    fn undone(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let pairs = [["add", "sub"], ["sub", "add"], ["sub", "sub"], ["xor", "xor"], ["and", "or"]];
        if self.chance(40) {
            let op = self.pick(&["shl", "lshr", "ashr", "mul", "and", "or", "xor", "add"]);
            let [first, second] = [(); 2].map(|()| self.shift_amount(width));
            let inner = self.binary(op, width, left, first);
            return self.binary(op, width, inner, second);
        }
        let ([first, second], again) = (self.pick(&pairs), self.pick(&[left, right]));
        let inner = self.binary(first, width, left, right);
        let (one, other) = if self.chance(70) { (inner, again) } else { (again, inner) };
        self.binary(second, width, one, other)
    }

    /// Arithmetic or a comparison in a wider type, as C does it.
    fn promoted(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let wide = (width + self.pick(&[1, 8, 24])).min(128);
        let [left, right] = [left, right].map(|side| self.resize(side, width, wide));
        let right = if self.chance(30) { self.constant(wide) } else { right };
        if self.chance(35) {
            let predicate = self.pick(chrec_ir::Predicate::ALL).keyword();
            let truth = self.compare(predicate, Type::Int(wide), left, right);
            return self.resize(truth, 1, width);
        }
        let op = self.pick(&["add", "sub", "mul", "and", "or", "xor"]);
        let result = self.binary(op, wide, left, right);
        self.resize(result, wide, width)
    }

    fn redundant_select(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let (ty, condition) = (Type::Int(width), self.condition());
        let [one, other, third] = [(); 3].map(|()| self.constant(width));
        match self.rng.u32(..4) {
            0 => {
                let predicate = self.pick(&["eq", "ne"]);
                let is_same = self.compare(predicate, ty, left, right);
                self.select(ty, is_same, left, right)
            }
            1 => {
                let inner = self.select(ty, condition, left, one);
                let (yes, no) = self.pick(&[(inner, right), (right, inner)]);
                self.select(ty, condition, yes, no)
            }
            2 => {
                let chosen = self.select(ty, condition, one, other);
                let predicate = self.pick(chrec_ir::Predicate::ALL).keyword();
                let truth = self.compare(predicate, ty, chosen, third);
                self.select(ty, truth, left, right)
            }
            _ => {
                let [yes, no] = [(); 2].map(|()| Operand::Text(self.pick(&["true", "false"])));
                let truth = self.select(Type::Int(1), condition, yes, no);
                self.resize(truth, 1, width)
            }
        }
    }

    /// Assigns one of two values on two paths, and gives the variable.
    pub(super) fn merged(
        &mut self,
        ty: Type,
        first: Operand,
        second: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let (variable, join) = (self.start(ty, first), self.label());
        self.scope.pop();
        let mut condition = self.condition();
        if self.chance(25) {
            let likely = Operand::Text(self.pick(&["true", "false"]));
            condition = self.intrinsic("expect", 1, &[condition, likely]);
        }
        let (visible, wanted) = (self.scope.len(), self.chance(50));
        self.leave(condition, wanted, join);
        let second = second(self);
        self.assign(variable, second);
        self.scope.truncate(visible);
        self.enter(join);
        Operand::Variable(variable)
    }

    /// `yes` if the condition holds and otherwise `no`, by a branch.
    fn branched(&mut self, width: u32, condition: Operand, yes: Operand, no: Operand) -> Operand {
        let (variable, join) = (self.start(Type::Int(width), no), self.label());
        self.leave(condition, false, join);
        self.assign(variable, yes);
        if self.chance(50) {
            self.report_variable(variable);
        }
        self.enter(join);
        Operand::Variable(variable)
    }

    /// Rust's `Option`: a pair that is built on two paths and taken apart where they meet.
    fn optional(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let pair = Type::Checked(width);
        let build = |this: &mut Self, value: Operand, tag: Operand| {
            let empty = this.pick(&["poison", "undef", "zeroinitializer"]);
            let part =
                this.emit(pair, format!("insertvalue {pair} {empty}, i{width} $, 0"), &[value]);
            this.emit(pair, format!("insertvalue {pair} $, i1 $, 1"), &[part, tag])
        };
        let parts = |this: &mut Self, whole: Operand| {
            [(width, 0), (1, 1)].map(|(part, index)| {
                this.emit(Type::Int(part), format!("extractvalue {pair} $, {index}"), &[whole])
            })
        };
        let none = match self.chance(50) {
            true => Operand::Text(self.pick(&["zeroinitializer", "zeroinitializer", "poison"])),
            false => build(self, right, Operand::Text("false")),
        };
        let mut whole = self.merged(pair, none, |this| build(this, left, Operand::Text("true")));
        if self.chance(30) {
            let [value, tag] = parts(self, whole);
            whole = build(self, value, tag);
        }
        let [value, tag] = parts(self, whole);
        self.branched(width, tag, value, right)
    }

    /// `a && b`, or a flag that says which way was taken.
    fn short_circuit(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let condition = if self.chance(50) {
            let first = Operand::Text(self.pick(&["true", "false"]));
            self.merged(Type::Int(1), first, Self::condition)
        } else {
            let (ty, [first, tested]) = (Type::Int(width), [(); 2].map(|()| self.constant(width)));
            let mut flag = self.merged(ty, first, |this| this.operand(width));
            if self.chance(40) {
                flag = self.derived(width, flag);
            }
            self.compare("eq", ty, flag, tested)
        };
        self.branched(width, condition, left, right)
    }

    /// A `match` whose default cannot happen.
    fn impossible_case(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let (variable, join) = (self.start(Type::Int(width), left), self.label());
        let never = self.aside(|this| this.terminate("unreachable", &[], &[]));
        let other = self.aside(|this| {
            this.assign(variable, right);
            this.enter(join);
        });
        if self.chance(50) {
            let condition = self.rare_condition();
            self.leave(condition, true, never);
        }
        let (tested, template) =
            (self.variable(1), "switch i1 $, label ^ [ i1 0, label ^ i1 1, label ^ ]");
        self.terminate(template, &[tested], &[never, other, join]);
        self.current = join;
        Operand::Variable(variable)
    }

    /// Arithmetic on constants, which is folded.
    fn floats(&mut self, width: u32) -> Operand {
        let [mut left, right] = [(); 2].map(|()| Operand::Text(self.pick(&DOUBLES)));
        let op = self.pick(&["fadd", "fsub", "fmul", "fdiv"]);
        left = match self.rng.u32(..6) {
            0 => self.emit(Type::Double, "fneg double $".to_owned(), &[left]),
            1 => {
                let narrow =
                    self.emit(Type::Float, "fptrunc double $ to float".to_owned(), &[left]);
                let result = self.emit(Type::Float, format!("{op} float $, 3.0"), &[narrow]);
                self.emit(Type::Double, "fpext float $ to double".to_owned(), &[result])
            }
            2 => {
                let bits = self.constant(64);
                self.emit(Type::Double, "bitcast i64 $ to double".to_owned(), &[bits])
            }
            _ => self.emit(Type::Double, format!("{op} double $, $"), &[left, right]),
        };
        let (from, result) = match self.rng.u32(..5) {
            0 => (64, self.emit(Type::Int(64), "bitcast double $ to i64".to_owned(), &[right])),
            1 => {
                let op = self.pick(&["fptosi", "fptoui"]);
                (32, self.emit(Type::Int(32), format!("{op} double $ to i32"), &[left]))
            }
            _ => {
                let predicate = self.pick(chrec_ir::FloatPredicate::ALL).keyword();
                (
                    1,
                    self.emit(
                        Type::Int(1),
                        format!("fcmp {predicate} double $, $"),
                        &[left, right],
                    ),
                )
            }
        };
        self.resize(result, from, width)
    }

    /// A comparison of floats under another of the same two, which may be equal or unordered.
    fn float_tests(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let visible = self.scope.len();
        let mut sides = [left, right].map(|side| {
            let whole = self.emit(Type::Double, format!("sitofp i{width} $ to double"), &[side]);
            let (condition, odd) = (self.condition(), Operand::Text(self.pick(&DOUBLES)));
            self.select(Type::Double, condition, whole, odd)
        });
        let mut test = |this: &mut Self| {
            this.rng.shuffle(&mut sides);
            let predicate = this.pick(chrec_ir::FloatPredicate::ALL).keyword();
            this.emit(Type::Int(1), format!("fcmp {predicate} double $, $"), &sides)
        };
        let (first, wanted, join) = (test(self), self.chance(50), self.label());
        let result = self.start(Type::Int(width), left);
        self.leave(first, wanted, join);
        let second = test(self);
        let chosen = self.branched(width, second, right, Operand::Int(0));
        self.assign(result, chosen);
        self.enter(join);
        self.scope.truncate(visible);
        Operand::Variable(result)
    }

    /// Whether a pointer that is null on some paths, or on none, is null.
    fn null_test(&mut self, width: u32) -> Operand {
        let (object, null, visible) = (self.object(), Operand::Text("null"), self.scope.len());
        let other = if self.chance(60) { null } else { Operand::Text("@counter") };
        let pointer = match self.rng.u32(..3) {
            0 => self.merged(Type::Pointer, other, |_| object),
            1 => {
                let condition = self.condition();
                self.select(Type::Pointer, condition, object, other)
            }
            _ => object,
        };
        let is_null = if self.chance(70) {
            self.compare("eq", Type::Pointer, pointer, null)
        } else {
            let ty = Type::Int(pointer_width(self.layout));
            let mut address = self.emit(ty, format!("ptrtoint ptr $ to {ty}"), &[pointer]);
            if self.chance(40) {
                let back = self.emit(Type::Pointer, format!("inttoptr {ty} $ to ptr"), &[address]);
                address = self.emit(ty, format!("ptrtoint ptr $ to {ty}"), &[back]);
            }
            self.emit(Type::Int(1), format!("icmp eq {ty} $, 0"), &[address])
        };
        // An address may differ between runs, so nothing else may see it.
        self.scope.truncate(visible);
        let [yes, no] = [(); 2].map(|()| self.operand(width));
        self.branched(width, is_null, yes, no)
    }
}
