//! Control flow that can be folded away: switches that pick constants, tests that an earlier path
//! has decided, and variables that are constant only because some branch is never taken.

use chrec_ir::Predicate;

use crate::generate::Generator;
use crate::sketch::{Label, Operand, Type, VariableId};

impl Generator {
    /// Ends the block with a `switch`.
    fn switch_to(&mut self, tested: Operand, width: u32, cases: &[(i128, Label)], default: Label) {
        let list: String =
            cases.iter().map(|(case, _)| format!(" i{width} {case}, label ^")).collect();
        let targets: Vec<_> =
            [default].into_iter().chain(cases.iter().map(|case| case.1)).collect();
        self.terminate(format!("switch i{width} $, label ^ [{list} ]"), &[tested], &targets);
    }

    /// A nearly dense `switch` whose arms set one or two variables to constants.
    pub(super) fn switch_of_constants(&mut self) {
        let (width, join, visible) =
            (self.pick(&[2, 3, 8, 32, 32, 64]), self.label(), self.scope.len());
        let mut tested = self.variable(width);
        let is_masked = width > 3 && self.chance(50);
        if is_masked {
            tested = self.temporary(Type::Int(width), format!("and i{width} $, 7"), &[tested]);
        }
        let results: Vec<VariableId> = (0..self.pick(&[1, 1, 2]))
            .map(|_| {
                let ty = self.pick(&[
                    Type::Int(1),
                    Type::Int(8),
                    Type::Int(32),
                    Type::Int(32),
                    Type::Int(64),
                    Type::View,
                ]);
                let first =
                    if let Type::Int(width) = ty { self.operand(width) } else { self.global(ty) };
                self.start(ty, first)
            })
            .collect();
        self.scope.truncate(visible);
        let (slope, offset) = (self.chance(30).then(|| self.number(32)), self.number(32));
        let arm = |this: &mut Self, case: i128| {
            this.aside(|this| {
                for &result in &results {
                    let value = match (this.type_of(result), slope) {
                        (Type::Int(width), _) if this.chance(2) => this.variable(width),
                        (Type::Int(width), Some(slope)) => Operand::Int(
                            this.wrapped(width, slope.wrapping_mul(case).wrapping_add(offset)),
                        ),
                        (Type::Int(width), None) => this.constant(width),
                        (ty, _) => this.global(ty),
                    };
                    this.assign(result, value);
                }
                this.enter(join);
            })
        };
        let first = if is_masked || self.chance(50) { 0 } else { self.number(width) };
        let (count, stride) =
            (self.pick(&[3, 4, 5, 8, 8, 12]).min(1 << width.min(4)), self.pick(&[1, 1, 1, 1, 4]));
        let (mut cases, holes): (Vec<(i128, Label)>, _) = (Vec::new(), self.pick(&[0, 0, 20]));
        for step in 0..count {
            let case = self.wrapped(width, first.wrapping_add(step * stride));
            if !self.chance(holes) && cases.iter().all(|other| other.0 != case) {
                let shared = cases.last().map(|last| last.1).filter(|_| self.chance(10));
                cases.push((case, shared.unwrap_or_else(|| arm(self, case))));
            }
        }
        let is_covered =
            is_masked && (0..8).all(|number| cases.iter().any(|case| case.0 == number));
        let default = match self.rng.u32(..10) {
            0..=6 if is_covered => self.aside(|this| this.terminate("unreachable", &[], &[])),
            0..=3 => join,
            4 => self.aside(Self::leave_function),
            _ => arm(self, -1),
        };
        self.switch_to(tested, width, &cases, default);
        self.current = join;
        for result in results {
            if let Type::Int(width) = self.type_of(result) {
                self.consume(Operand::Variable(result), width);
            } else {
                self.scene.facts.reads |= super::Origins::GLOBAL;
                self.load_part(Operand::Variable(result));
            }
        }
    }

    /// Several paths leave a state behind, and some way after they have met it is tested.
    pub(super) fn state_then_test(&mut self) {
        let (width, visible) = (self.pick(&[8, 32]), self.scope.len());
        let state = self.start(Type::Int(width), Operand::Int(0));
        let set = |this: &mut Self| {
            let value = if this.chance(85) {
                Operand::Int(this.rng.i128(0..4))
            } else {
                this.variable(width)
            };
            this.assign(state, value);
        };
        let dispatch = |this: &mut Self| {
            let join = this.label();
            let arm = |this: &mut Self| {
                this.aside(|this| {
                    this.block(0, 1);
                    let mark = this.constant(32);
                    this.consume(mark, 32);
                    set(this);
                    this.enter(join);
                })
            };
            if this.chance(50) {
                let cases: Vec<_> =
                    (0..this.rng.i128(1..4)).map(|case| (case, arm(this))).collect();
                this.switch_to(Operand::Variable(state), width, &cases, join);
            } else {
                let (tested, predicate) =
                    (this.affine(width, Operand::Variable(state)), this.pick(Predicate::ALL));
                let limit = Operand::Int(this.rng.i128(0..4));
                let (holds, taken) =
                    (this.compare(predicate.keyword(), Type::Int(width), tested, limit), arm(this));
                this.branch(holds, taken, join);
            }
            this.current = join;
        };
        for _ in 0..self.rng.u32(1..=3) {
            let condition = self.condition();
            self.when(condition, set);
        }
        self.block(0, 1);
        if self.chance(30) {
            self.repeat(|this, _| dispatch(this));
        } else {
            for _ in 0..self.rng.u32(1..=2) {
                dispatch(self);
            }
        }
        self.scope.truncate(visible);
    }

    /// Tests of one value, of which an earlier may imply a later: nested, or one after another.
    pub(super) fn correlated_tests(&mut self) {
        let width = self.width();
        let (value, centre) = (self.variable(width), self.number(width));
        let other = self.chance(30).then(|| self.variable(width));
        let test = |this: &mut Self| {
            let near = centre.wrapping_add(this.pick(&[0, 0, 1, -1, 5]));
            let (limit, predicate) = (
                other.unwrap_or(Operand::Int(this.wrapped(width, near))),
                this.pick(Predicate::ALL),
            );
            this.compare(predicate.keyword(), Type::Int(width), value, limit)
        };
        let mark = |this: &mut Self| {
            this.consume(value, width);
            this.block(0, 1);
        };
        for _ in 0..self.rng.u32(1..=3) {
            let condition = test(self);
            self.when(condition, |this| {
                if this.chance(50) {
                    let inner = test(this);
                    this.when(inner, mark);
                }
                mark(this);
            });
        }
    }

    /// A variable that only a test of itself would change, which may or may not ever pass.
    pub(super) fn conditional_constant(&mut self) {
        let (width, visible) = (self.width(), self.scope.len());
        let (ty, first) = (Type::Int(width), self.constant(width));
        let variable = self.start(ty, first);
        self.repeat(|this, _| {
            let (limit, predicate) = (
                if this.chance(70) { first } else { this.constant(width) },
                this.pick(Predicate::ALL),
            );
            let changes = this.compare(predicate.keyword(), ty, Operand::Variable(variable), limit);
            this.when(changes, |this| {
                let new = this.derived(width, Operand::Variable(variable));
                this.assign(variable, new);
            });
            this.block(0, 1);
        });
        self.consume(Operand::Variable(variable), width);
        self.scope.truncate(visible);
    }
}
