//! Calls: direct, through aliases, through pointers and tables, and in tail position.

use super::attributes::{Facts, Origins};
use super::{Role, Signature, Theme};
use crate::generate::Generator;
use crate::sketch::{Operand, Statement, Type, Variable};

/// A call that is ready to be written.
struct Call {
    signature: Signature,
    /// The callee's position, if it is known.
    position: Option<usize>,
    /// The callee, and then the arguments.
    operands: Vec<Operand>,
}

/// Whether a call may lead back to its caller, and so has to count the depth down.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Down,
    Back,
}

impl Generator {
    pub(super) fn any_call(&mut self) {
        if self.chance(25) {
            let number = self.rng.usize(..self.scene.plan.signatures.len());
            return self.indirect_call(number);
        }
        let end = if self.scene.depth.is_some() {
            self.scene.plan.callees.len()
        } else {
            self.scene.position
        };
        if end > 0 {
            let position = self.rng.usize(..end);
            self.direct_call(position);
        }
    }

    pub(super) fn direct_call(&mut self, position: usize) {
        let callee = &self.scene.plan.callees[position];
        let (number, never_returns) = (callee.signature, callee.never_returns);
        let call = |this: &mut Self, direction| {
            let address = this.address_of(position);
            let call = this.prepare_call(number, Some(position), address, direction);
            this.call_and_use(&call);
        };
        if position >= self.scene.position {
            self.unless_at_the_bottom(|this| call(this, Direction::Back));
        } else if never_returns {
            let condition = self.rare_condition();
            self.when(condition, |this| call(this, Direction::Down));
        } else {
            call(self, Direction::Down);
        }
    }

    fn indirect_call(&mut self, number: usize) {
        let call = |this: &mut Self, direction| {
            let address = this.function_pointer(number);
            let call = this.prepare_call(number, None, address, direction);
            this.call_and_use(&call);
        };
        if self.scene.plan.callees[self.scene.position..]
            .iter()
            .all(|later| later.signature != number)
        {
            call(self, Direction::Down);
        } else if self.scene.depth.is_some() {
            self.unless_at_the_bottom(|this| call(this, Direction::Back));
        }
    }

    fn unless_at_the_bottom(&mut self, action: impl FnOnce(&mut Self)) {
        let depth = self.scene.depth.expect("only a function with a depth calls back");
        let goes_on = self.temporary(Type::Int(1), "icmp sgt i8 $, 0", &[depth]);
        self.when(goes_on, action);
    }

    /// Returns what a function of the same signature does, perhaps with a value joined to it.
    pub(super) fn call_in_tail_position(&mut self) {
        let own = self.scene.position;
        let number = self.scene.plan.callees[own].signature;
        let may_be_called = |&other: &usize| {
            self.scene.plan.callees[other].signature == number
                && (other < own || self.scene.depth.is_some())
        };
        let candidates: Vec<_> = (0..self.scene.plan.callees.len()).filter(may_be_called).collect();
        let Some(other) = self.rng.choice(candidates).filter(|_| self.scene.returned.is_none())
        else {
            return;
        };
        let position = if self.scene.depth.is_some() && self.chance(70) { own } else { other };
        let call = |this: &mut Self, direction| {
            let address = this.address_of(position);
            let call = this.prepare_call(number, Some(position), address, direction);
            this.return_call(&call);
            this.current = this.label();
        };
        match position >= own {
            true => self.unless_at_the_bottom(|this| call(this, Direction::Back)),
            false => {
                let condition = self.condition();
                self.when(condition, |this| call(this, Direction::Down));
            }
        }
    }

    fn return_call(&mut self, call: &Call) {
        let signature = &call.signature;
        let is_plain = !signature.is_variadic
            && signature.parameters.iter().all(|role| role.passing().is_empty());
        let mark = match self.may_be_tail(call) {
            true if is_plain && self.chance(15) => "musttail ",
            true if self.chance(60) => "tail ",
            _ => "",
        };
        let (Some(ty), Some(mut result)) = (signature.result, self.write_call(call, mark)) else {
            return self.terminate("ret void", &[], &[]);
        };
        if let Type::Int(width) = ty
            && mark != "musttail "
            && self.chance(40)
        {
            let (op, other) =
                (self.pick(&["add", "add", "mul", "xor", "and", "sub"]), self.argument(width));
            result = self.with_flags_sometimes(|this| this.binary(op, width, result, other));
        }
        self.note_capture(result);
        self.terminate(format!("ret {ty} $"), &[result], &[]);
    }

    fn with_flags_sometimes(&mut self, work: impl FnOnce(&mut Self) -> Operand) -> Operand {
        if self.chance(30) { self.with_flags(work) } else { work(self) }
    }

    fn address_of(&mut self, position: usize) -> Operand {
        let (name, alias) =
            (self.scene.plan.callees[position].name, self.scene.plan.callees[position].alias);
        Operand::Text(alias.filter(|_| self.chance(60)).unwrap_or(name))
    }

    pub(super) fn function_address(&mut self, number: usize) -> Operand {
        let callees = &self.scene.plan.callees;
        let fitting: Vec<_> =
            (0..callees.len()).filter(|&position| callees[position].signature == number).collect();
        let position = self.pick(&fitting);
        self.address_of(position)
    }

    fn function_pointer(&mut self, number: usize) -> Operand {
        let ty = Type::Function(number);
        if let Some(parameter) = self.recent(|other| other == ty).filter(|_| self.chance(80)) {
            return Operand::Variable(parameter);
        }
        match self.rng.u32(..6) {
            0 => self.function_address(number),
            1 => {
                let (condition, [one, other]) =
                    (self.condition(), [(); 2].map(|()| self.function_address(number)));
                self.temporary(ty, "select i1 $, ptr $, ptr $", &[condition, one, other])
            }
            _ => {
                let (table, second) = (self.table(), self.operand(1));
                let second = self.temporary(Type::Int(32), "zext i1 $ to i32", &[second]);
                let template =
                    format!("getelementptr inbounds [2 x ptr], ptr $, i32 {number}, i32 $");
                let slot = self.temporary(Type::Pointer, template, &[table, second]);
                self.scene.facts.reads |= Origins::GLOBAL;
                self.temporary(ty, "load ptr, ptr $", &[slot])
            }
        }
    }

    fn prepare_call(
        &mut self,
        number: usize,
        position: Option<usize>,
        address: Operand,
        direction: Direction,
    ) -> Call {
        let signature = self.scene.plan.signatures[number].clone();
        let mut operands = vec![address];
        let shared =
            (self.scene.plan.theme == Theme::SharedCells).then(|| self.pointer(Type::Cell));
        for (index, &role) in signature.parameters.iter().enumerate() {
            let usual = position
                .and_then(|position| self.scene.plan.callees[position].usual_arguments[index]);
            let argument = match role {
                Role::Depth => self.depth_argument(direction),
                Role::Plain(Type::Cell | Type::View) | Role::ByValue
                    if let Some(cell) = shared.filter(|_| self.chance(70)) =>
                {
                    cell
                }
                _ if position == Some(self.scene.position) && self.chance(50) => {
                    Operand::Variable(self.sketch.parameters[index].variable)
                }
                _ => match usual.filter(|_| self.chance(93)) {
                    Some(constant) => constant,
                    None => self.argument_for(role, &operands),
                },
            };
            operands.push(argument);
        }
        Call { signature, position, operands }
    }

    fn depth_argument(&mut self, direction: Direction) -> Operand {
        let own = self.scene.depth;
        match own {
            Some(depth) if direction == Direction::Back => {
                self.temporary(Type::Int(8), "add nsw i8 $, -1", &[depth])
            }
            Some(depth) => depth,
            None if self.chance(50) => Operand::Int(self.rng.i128(0..=3)),
            None => {
                let any = self.argument(8);
                self.temporary(Type::Int(8), "and i8 $, 3", &[any])
            }
        }
    }

    fn argument_for(&mut self, role: Role, earlier: &[Operand]) -> Operand {
        match role {
            Role::Plain(Type::Int(width)) => self.operand(width),
            Role::Plain(Type::Function(number)) => self.function_pointer(number),
            Role::Plain(Type::Holder) => self.holder(),
            Role::Optional if self.chance(40) => Operand::Text("null"),
            Role::ByValue => self.pointer(Type::View),
            _ if self.scene.plan.theme == Theme::DistinctCells => {
                self.distinct_cell(role.ty(), earlier)
            }
            _ => self.pointer_other_than(role.ty(), earlier),
        }
    }

    /// Whether the callee cannot reach this function's variables.
    fn may_be_tail(&self, call: &Call) -> bool {
        let mut arguments = call.signature.parameters.iter().zip(&call.operands[1..]);
        !self.scene.facts.captures.meets(Origins::LOCAL)
            && arguments.all(|(&role, &argument)| {
                role == Role::ByValue || !self.origins(argument).meets(Origins::LOCAL)
            })
    }

    fn call_and_use(&mut self, call: &Call) {
        let mark = if self.may_be_tail(call) && self.chance(30) { "tail " } else { "" };
        let Some((ty, result)) =
            call.signature.result.zip(self.write_call(call, mark)).filter(|_| self.chance(85))
        else {
            return;
        };
        match (ty, result) {
            (Type::Int(width), Operand::Variable(variable)) => {
                self.scope.push(variable);
                self.consume(result, width);
            }
            (Type::Checked(_), _) => {
                let value =
                    self.temporary(Type::Int(32), format!("extractvalue {ty} $, 0"), &[result]);
                let is_valid =
                    self.temporary(Type::Int(1), format!("extractvalue {ty} $, 1"), &[result]);
                self.when(is_valid, |this| this.consume(value, 32));
            }
            _ => self.with_pointer(result),
        }
    }

    fn write_call(&mut self, call: &Call, mark: &str) -> Option<Operand> {
        let facts = call
            .position
            .and_then(|position| self.scene.plan.callees[position].facts)
            .unwrap_or(Facts::UNKNOWN);
        let signature = &call.signature;
        let roles = signature.parameters.iter().copied();
        let origins: Vec<_> =
            roles.zip(call.operands[1..].iter().map(|&argument| self.origins(argument))).collect();
        self.scene.facts.add_call(&facts, &origins);
        let text = self.call_text(call, &facts);
        let result = match self
            .scene
            .pad
            .filter(|_| mark != "musttail " && self.chance(if facts.unwinds { 95 } else { 40 }))
        {
            Some(_) => self.invoke_or_call(signature.result, &text, &call.operands),
            None => self.plain_call(signature.result, format!("{mark}call {text}"), &call.operands),
        };
        if let (Some(Type::Cell), Some(Operand::Variable(variable))) = (signature.result, result) {
            let all = origins
                .iter()
                .fold(Origins::GLOBAL | self.scene.facts.captures, |all, argument| {
                    all | argument.1
                });
            self.scene.origins.insert(variable, all);
        }
        result
    }

    /// All that follows the word `call`.
    fn call_text(&mut self, call: &Call, facts: &Facts) -> String {
        let (signature, repeats_attributes) = (&call.signature, self.chance(30));
        let mut arguments = Vec::new();
        for (position, role) in signature.parameters.iter().enumerate() {
            let mut true_ones = vec!["noundef"];
            if matches!(role, Role::Plain(Type::Cell | Type::View)) {
                true_ones.extend(
                    facts
                        .of_parameter(position)
                        .into_iter()
                        .chain(["nonnull", "dereferenceable(32)"]),
                );
            }
            let attributes = self.some_of(true_ones.into_iter().filter(|_| repeats_attributes));
            arguments.push(format!("{}{}{} $", role.ty(), role.passing(), spaced(&attributes)));
        }
        let mut ty = signature.result_text();
        if signature.is_variadic {
            ty += &format!(" ({})", signature.parameter_types());
            arguments.extend(self.chance(70).then(|| "i32 7".to_owned()));
        }
        let mut attributes =
            if repeats_attributes { self.some_of(facts.of_function()) } else { Vec::new() };
        // A call through a pointer may turn out to be one of any function of its signature.
        let callees = &self.scene.plan.callees;
        let may_force = match call.position {
            Some(position) => !callees[position].is_never_inlined(),
            None => !callees.iter().any(|callee| callee.is_never_inlined()),
        };
        let hints = &["noinline", "cold", "alwaysinline"][..if may_force { 3 } else { 2 }];
        attributes.extend(self.chance(6).then(|| self.pick(hints).to_owned()));
        format!("{} {ty} $({}){}", signature.convention, arguments.join(", "), spaced(&attributes))
            .trim_start()
            .to_owned()
    }

    fn plain_call(
        &mut self,
        result: Option<Type>,
        template: String,
        operands: &[Operand],
    ) -> Option<Operand> {
        let result = result.map(|ty| self.sketch.variables.push(Variable { ty, in_memory: false }));
        self.add(Statement { result, ..Statement::new(template, operands) });
        result.map(Operand::Variable)
    }

    /// An `invoke` inside a `try`, and otherwise a `call`.
    pub(super) fn invoke_or_call(
        &mut self,
        result: Option<Type>,
        text: &str,
        operands: &[Operand],
    ) -> Option<Operand> {
        let Some(pad) = self.scene.pad else {
            return self.plain_call(result, format!("call {text}"), operands);
        };
        let (block, next) = (self.current, self.label());
        self.terminate(format!("invoke {text} to label ^ unwind label ^"), operands, &[next, pad]);
        self.current = next;
        // Only the copy is read later, so no path through the pad can see the result.
        let ty = result?;
        let [own, copy] =
            [(); 2].map(|()| self.sketch.variables.push(Variable { ty, in_memory: false }));
        self.sketch.blocks[block].terminator.result = Some(own);
        self.assign(copy, Operand::Variable(own));
        Some(Operand::Variable(copy))
    }
}

fn spaced(words: &[String]) -> String {
    words.iter().flat_map(|word| [" ", word]).collect()
}
