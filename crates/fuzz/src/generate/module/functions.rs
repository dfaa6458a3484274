//! One function of a module: its parameters, the kinds of statement in it, and how it ends.

use super::attributes::Origins;
use super::{Role, Signature, Theme};
use crate::generate::{Enclosing, Generator, Taste};
use crate::sketch::{Item, Operand, Type};

/// A function draws a few of these, so that some do one thing over and over.
const KINDS: &[fn(&mut Generator)] = &[
    Generator::any_call,
    Generator::any_call,
    Generator::load_from_cell,
    Generator::load_from_cell,
    Generator::store_to_cell,
    Generator::store_to_cell,
    Generator::overwritten_store,
    Generator::partly_redundant_load,
    Generator::copy_or_fill,
    Generator::chain_of_copies,
    Generator::walk_cell,
    Generator::scoped_accesses,
    Generator::with_new_cell,
    Generator::with_new_holder,
    Generator::move_pointer,
    Generator::interleaved_accesses,
    Generator::with_slice,
    Generator::reinterpret_vector,
    Generator::build_from_parts,
    Generator::library_call,
    Generator::switch_of_constants,
    Generator::state_then_test,
    Generator::correlated_tests,
    Generator::conditional_constant,
    Generator::short_loop,
    Generator::control,
];

impl Generator {
    pub(super) fn module_function(&mut self, items: &mut Vec<Item>) {
        self.choose_style();
        match self.scene.plan.callees.get(self.scene.position) {
            Some(callee) => {
                let signature = self.scene.plan.signatures[callee.signature].clone();
                self.callee_body(&signature);
                self.declare_what_is_true();
                self.link(&signature, items);
            }
            None => self.entry_body(),
        }
    }

    fn choose_style(&mut self) {
        let theme = self.scene.plan.theme;
        self.scene.avoids_globals = !self.scene.is_entry() && self.chance(theme.quiet_share());
        let is_quiet = self.scene.avoids_globals;
        self.taste = Taste {
            flags: self.pick(&[0, 0, 0, 15]),
            poison: 0,
            memory: if is_quiet { 0 } else { self.pick(&[0, 0, 0, 15]) },
            effects: if is_quiet { 0 } else { self.pick(&[0, 20]) },
            control: self.pick(&[0, 20]),
            hazards: 0,
            idioms: if is_quiet { 0 } else { self.pick(&[0, 5, 30]) },
            allocas: self.pick(&[0, 0, 40, 100]),
            streams: false,
            unions: false,
        };
        self.loops_left = u32::from(!is_quiet && self.chance(15));
        self.scene.room = self.pick(&[1, 3, 6, 12]);
        let count = self.pick(if theme == Theme::Mixed { &[2, 4, 12] } else { &[0, 1, 2] });
        self.scene.repertoire = (0..count).map(|_| self.pick(KINDS)).collect();
        self.scene.repertoire.push(Self::any_call);
        for &kind in theme.statements() {
            if self.chance(65) {
                self.scene.repertoire.push(kind);
            }
        }
        if self.scene.plan.runtime.is_some() {
            self.scene.repertoire.extend(Theme::Exceptions.statements());
        }
        self.sketch.personality = self.personality();
        self.sketch.keeps_unreachable_blocks = self.chance(10);
    }

    pub(in crate::generate) fn module_statement(&mut self) {
        self.scene.room -= 1;
        let position = self.rng.usize(..self.scene.repertoire.len());
        self.scene.repertoire[position](self);
    }

    /// A few statements, whose values later code does not see.
    pub(super) fn block(&mut self, least: u32, most: u32) {
        let visible = self.scope.len();
        self.some(least, most, Self::statement);
        self.scope.truncate(visible);
    }

    /// Does `action` under a condition.
    pub(super) fn when(&mut self, condition: Operand, action: impl FnOnce(&mut Self)) {
        let (join, visible) = (self.label(), self.scope.len());
        self.leave(condition, false, join);
        action(self);
        self.scope.truncate(visible);
        self.enter(join);
    }

    /// Makes an integer count towards the function's result, or reports it.
    pub(super) fn consume(&mut self, value: Operand, width: u32) {
        let sum = self.accumulators[0];
        if let Operand::Variable(variable) = value
            && !self.scene.avoids_globals
            && self.chance(25)
        {
            return self.report_variable(variable);
        }
        let value = self.resize(value, width, 32);
        let scaled = self.temporary(Type::Int(32), "mul i32 $, 31", &[Operand::Variable(sum)]);
        let new = self.temporary(Type::Int(32), "add i32 $, $", &[scaled, value]);
        self.assign(sum, new);
    }

    /// Like [`Generator::emit`], but later code does not pick the result.
    pub(super) fn temporary(
        &mut self,
        ty: Type,
        template: impl Into<String>,
        operands: &[Operand],
    ) -> Operand {
        let result = self.emit(ty, template.into(), operands);
        self.scope.pop();
        result
    }

    /// A loop of one to seven iterations. `body` is given their `i32` number.
    pub(super) fn repeat(&mut self, body: impl FnOnce(&mut Self, Operand)) {
        let (word, visible) = (Type::Int(32), self.scope.len());
        let last = match self.chance(50) {
            true => Operand::Int(self.rng.i128(0..7)),
            false => {
                let any = self.argument(32);
                self.temporary(word, "and i32 $, 3", &[any])
            }
        };
        let counter = self.start(word, Operand::Int(0));
        let (header, latch, exit) = (self.label(), self.label(), self.label());
        self.enter(header);
        self.enclosing.push(Enclosing { latch, exit, counter });
        body(self, Operand::Variable(counter));
        self.enclosing.pop();
        self.enter(latch);
        let goes_on =
            self.temporary(Type::Int(1), "icmp ult i32 $, $", &[Operand::Variable(counter), last]);
        let next = self.temporary(word, "add nuw nsw i32 $, 1", &[Operand::Variable(counter)]);
        self.assign(counter, next);
        self.branch(goes_on, header, exit);
        self.scope.truncate(visible);
        self.current = exit;
    }

    fn short_loop(&mut self) {
        self.repeat(|this, _| this.block(1, 3));
    }

    fn begin_body(&mut self) {
        let is_integer = |&id: &_| matches!(self.type_of(id), Type::Int(_));
        self.inputs = self.scope.iter().copied().filter(is_integer).collect();
        let start = self.operand(32);
        let sum = self.start(Type::Int(32), start);
        self.accumulators.push(sum);
        if self.scene.avoids_globals && self.recent(|ty| ty == Type::Cell).is_none()
            || self.chance(20)
        {
            self.local_cell();
        }
    }

    fn entry_body(&mut self) {
        for _ in 0..self.rng.u32(1..=3) {
            let width = self.width();
            self.parameter(Type::Int(width), "noundef");
        }
        for position in 0..self.rng.u32(0..=2) {
            let variable = self.parameter(Type::Cell, "");
            self.scene.origins.insert(variable, Origins::parameter(position as usize));
        }
        self.begin_body();
        let cells: Vec<_> = (0..self.rng.u32(0..=3)).map(|_| self.local_cell()).collect();
        self.scene.room += 3;
        let last = self.scene.plan.callees.len() - 1;
        for position in (0..=last).rev() {
            self.some(0, 1, Self::statement);
            if position == last || self.chance(40) {
                self.perhaps_guarded(|this| this.direct_call(position));
            }
        }
        self.maybe_inner_loop(100);
        self.some(0, 2, Self::statement);
        for cell in cells {
            self.expose(cell);
        }
        let promise = self.progress_promise();
        self.sketch.attributes.extend(promise);
        self.leave_function();
    }

    fn callee_body(&mut self, signature: &Signature) {
        (self.sketch.convention, self.sketch.result) = (signature.convention, signature.result);
        self.sketch.is_variadic = signature.is_variadic;
        let mut optional = Vec::new();
        for (position, &role) in signature.parameters.iter().enumerate() {
            // A copy that is only read tempts a pass to use the original.
            let ty = if role == Role::ByValue && self.chance(50) { Type::View } else { role.ty() };
            let variable = self.parameter(ty, "");
            self.sketch.parameters[position].passing = role.passing();
            let own = if role == Role::ByValue { Origins::LOCAL } else { Origins::NONE };
            self.scene.origins.insert(variable, Origins::parameter(position) | own);
            match role {
                Role::Depth => self.scene.depth = Some(Operand::Variable(variable)),
                Role::Optional => optional.extend(self.scope.pop()),
                Role::Plain(ty) if Some(ty) == signature.result && self.chance(15) => {
                    self.scene.returned = Some(variable)
                }
                _ => {}
            }
        }
        self.begin_body();
        for variable in optional {
            self.use_unless_null(variable);
        }
        if self.chance(6) {
            return self.never_return();
        }
        self.maybe_inner_loop(100);
        let count = self.scene.room.min(4);
        self.some(1, count + 1, Self::statement);
        if self.scene.position > 0 && self.chance(40) {
            self.perhaps_guarded(|this| this.direct_call(this.scene.position - 1));
        }
        if self.chance(if signature.has_depth() { 50 } else { 15 }) {
            self.call_in_tail_position();
        }
        self.leave_function();
    }

    fn never_return(&mut self) {
        self.scene.plan.callees[self.scene.position].never_returns = true;
        self.block(0, 1);
        if self.scene.plan.runtime.is_some() {
            return self.throw();
        }
        self.effect("call void @stop() nounwind", &[]);
        self.terminate("unreachable", &[], &[]);
    }

    /// Ends the block with a `ret`.
    pub(in crate::generate) fn leave_function(&mut self) {
        let sum = Operand::Variable(self.accumulators[0]);
        let Some(ty) = self.sketch.result else {
            if self.chance(70) {
                let cell = self.pointer(Type::Cell);
                self.store_part(cell, 32, sum);
            }
            return self.terminate("ret void", &[], &[]);
        };
        let result = match (self.scene.returned, ty) {
            (Some(parameter), _) => Operand::Variable(parameter),
            (None, Type::Int(width)) if !self.scene.is_entry() && self.chance(25) => {
                self.operand(width)
            }
            (None, Type::Int(width)) => self.resize(sum, 32, width),
            (None, Type::Checked(_)) => {
                let (flag, part) = (
                    self.operand(1),
                    self.temporary(ty, format!("insertvalue {ty} poison, i32 $, 0"), &[sum]),
                );
                self.temporary(ty, format!("insertvalue {ty} $, i1 $, 1"), &[part, flag])
            }
            (None, _) => self.lasting_cell(),
        };
        self.scene.facts.captures |= self.origins(result);
        self.terminate(format!("ret {ty} $"), &[result], &[]);
    }

    /// Gives it its name and linkage, and adds the items that go with those.
    fn link(&mut self, signature: &Signature, items: &mut Vec<Item>) {
        let callee = self.scene.plan.callees[self.scene.position].clone();
        let mut add = |name: String, text: String| items.push(Item { name, text, is_root: false });
        let (name, linkage) = (callee.name, callee.linkage);
        (self.sketch.name, self.sketch.is_root) = (name.to_owned(), self.chance(15));
        if matches!(linkage, "weak" | "linkonce") {
            self.sketch.name += ".strong";
            return add(name.to_owned(), self.stub(linkage, name, signature));
        }
        let is_local = matches!(linkage, "internal" | "private");
        let visibility = if is_local { "" } else { self.pick(&["", "", "dso_local", "hidden"]) };
        self.sketch.linkage = [linkage, visibility]
            .into_iter()
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        if linkage.ends_with("odr") && self.chance(70) {
            let group = self.pick(&["$one", "$other"]);
            self.sketch.attributes.push(format!("comdat({group})"));
        }
        let Some(alias) = callee.alias else { return };
        let ty = format!("{} ({})", signature.result_text(), signature.parameter_types());
        match self.pick(&["", "internal", "linkonce_odr", "weak"]) {
            "weak" => {
                let stub = format!("@stub{}", self.scene.position);
                add(alias.to_owned(), format!("{alias} = weak alias {ty}, ptr {stub}"));
                add(format!("{alias}.strong"), format!("{alias}.strong = alias {ty}, ptr {name}"));
                add(stub.clone(), self.stub("internal", &stub, signature));
            }
            linkage => add(alias.to_owned(), format!("{alias} = {linkage} alias {ty}, ptr {name}")),
        }
    }

    /// A function that does nothing, and that the linker will not pick.
    fn stub(&self, linkage: &str, name: &str, signature: &Signature) -> String {
        let mut parameters: Vec<_> = signature
            .parameters
            .iter()
            .map(|role| format!("{}{}", role.ty(), role.passing()))
            .collect();
        parameters.extend(signature.is_variadic.then(|| "...".to_owned()));
        let (convention, result) = (signature.convention, signature.result_text());
        let value = if signature.result.is_some() { " zeroinitializer" } else { "" };
        format!(
            "define {linkage}{convention} {result} {name}({}) {{\n  ret {result}{value}\n}}",
            parameters.join(", ")
        )
    }
}
