//! Where pointers come from: variables, allocations, choices, and holders that they are kept in.

use super::Theme;
use super::attributes::Origins;
use crate::generate::Generator;
use crate::sketch::{Label, Operand, Statement, Type, Variable, VariableId, pointer_width};

impl Generator {
    /// A cell or a view.
    pub(super) fn pointer(&mut self, ty: Type) -> Operand {
        let odds = if self.scene.avoids_globals { 100 } else { 70 };
        let variable =
            self.recent(|other| other == ty || other == Type::Cell).filter(|_| self.chance(odds));
        variable.map_or_else(|| self.global(ty), Operand::Variable)
    }

    /// The same, but seldom one of `others`.
    pub(super) fn pointer_other_than(&mut self, ty: Type, others: &[Operand]) -> Operand {
        let mut pointer = self.pointer(ty);
        for _ in 0..self.pick(&[0, 3, 3, 3, 3, 3]) {
            if others.contains(&pointer) {
                pointer = self.pointer(ty);
            }
        }
        pointer
    }

    /// A cell that is still there after the function has returned.
    pub(super) fn lasting_cell(&mut self) -> Operand {
        let cell = self.pointer(Type::Cell);
        if !self.origins(cell).meets(Origins::LOCAL | Origins::HEAP) {
            return cell;
        }
        if self.chance(60) {
            return self.global(Type::Cell);
        }
        let new = self.allocation();
        self.scene.facts.writes |= Origins::GLOBAL;
        new
    }

    pub(super) fn based_on(&mut self, pointer: Operand, origins: Origins) -> Operand {
        if let Operand::Variable(variable) = pointer {
            self.scene.origins.insert(variable, origins);
        }
        pointer
    }

    /// An `alloca` in the entry block. It is not yet in scope.
    pub(super) fn static_alloca(&mut self, ty: Type, template: &str) -> Operand {
        let variable = self.sketch.variables.push(Variable { ty, in_memory: false });
        let statement = Statement { result: Some(variable), ..Statement::new(template, &[]) };
        self.sketch.blocks[<Label as chrec_ir::Id>::at(0)].statements.insert(0, statement);
        self.based_on(Operand::Variable(variable), Origins::LOCAL)
    }

    /// One that holds nothing yet.
    pub(super) fn empty_cell(&mut self) -> Operand {
        let ty =
            self.pick(&["[8 x i32]", "[8 x i32]", "[32 x i8]", "{ i32, i32, i64, [4 x i32] }"]);
        self.static_alloca(Type::Cell, &format!("alloca {ty}, align 8"))
    }

    /// A variable that stays in scope.
    pub(super) fn local_cell(&mut self) -> Operand {
        let cell = self.empty_cell();
        self.initialize(cell);
        self.bring_into_scope(cell);
        cell
    }

    pub(super) fn bring_into_scope(&mut self, pointer: Operand) {
        if let Operand::Variable(variable) = pointer {
            self.scope.push(variable);
        }
    }

    /// A few statements that are likely to use `pointer`.
    pub(super) fn with_pointer(&mut self, pointer: Operand) {
        let visible = self.scope.len();
        self.bring_into_scope(pointer);
        self.some(0, 3, Self::statement);
        if self.chance(70) {
            self.load_part(pointer);
        }
        self.scope.truncate(visible);
    }

    fn allocation(&mut self) -> Operand {
        let size = format!("i{}", pointer_width(self.layout));
        let is_zeroed = self.chance(30);
        let call = if is_zeroed {
            format!("call ptr @calloc({size} 8, {size} 4)")
        } else {
            format!("call ptr @malloc({size} 32)")
        };
        let cell = self.temporary(Type::Cell, call, &[]);
        self.based_on(cell, Origins::HEAP);
        if !is_zeroed {
            self.initialize(cell);
        }
        cell
    }

    pub(super) fn with_new_cell(&mut self) {
        match self.rng.u32(..10) {
            0..=4 => {
                let (cell, is_marked) = (self.empty_cell(), self.chance(60));
                if is_marked {
                    self.effect("call void @llvm.lifetime.start.p0(ptr $)", &[cell]);
                }
                self.initialize(cell);
                self.with_pointer(cell);
                if is_marked {
                    self.effect("call void @llvm.lifetime.end.p0(ptr $)", &[cell]);
                }
            }
            5 | 6 => self.with_dynamic_cell(),
            _ => self.with_heap_cell(),
        }
    }

    fn with_dynamic_cell(&mut self) {
        let saved = self
            .chance(50)
            .then(|| self.temporary(Type::Pointer, "call ptr @llvm.stacksave.p0()", &[]));
        let count = if self.chance(40) { Operand::Int(8) } else { self.argument(32) };
        let extra = self.temporary(Type::Int(32), "and i32 $, 7", &[count]);
        let count = self.temporary(Type::Int(32), "or i32 $, 8", &[extra]);
        let cell = self.temporary(Type::Cell, "alloca i32, i32 $, align 8", &[count]);
        self.based_on(cell, Origins::LOCAL);
        self.initialize(cell);
        self.with_pointer(cell);
        if let Some(saved) = saved {
            self.effect("call void @llvm.stackrestore.p0(ptr $)", &[saved]);
        }
    }

    fn with_heap_cell(&mut self) {
        let mut cell = self.allocation();
        self.with_pointer(cell);
        if self.chance(15) {
            let template = format!("call ptr @realloc(ptr $, i{} 40)", pointer_width(self.layout));
            cell = self.temporary(Type::Cell, template, &[cell]);
            self.based_on(cell, Origins::HEAP);
            self.with_pointer(cell);
        }
        let free = |this: &mut Self| this.effect("call void @free(ptr $)", &[cell]);
        if self.chance(70) {
            return free(self);
        }
        let exists = self.temporary(Type::Int(1), "icmp ne ptr $, null", &[cell]);
        self.when(exists, free);
    }

    pub(super) fn use_unless_null(&mut self, parameter: VariableId) {
        let cell = Operand::Variable(parameter);
        let exists = self.temporary(Type::Int(1), "icmp ne ptr $, null", &[cell]);
        self.note_capture(cell);
        self.when(exists, |this| this.with_pointer(cell));
    }

    pub(super) fn holder(&mut self) -> Operand {
        let local_share = if self.scene.plan.theme == Theme::Escapes { 10 } else { 50 };
        match self.recent(|ty| ty == Type::Holder) {
            Some(variable) if self.chance(85) => Operand::Variable(variable),
            _ if self.chance(local_share) => self.local_holder(),
            _ => self.global(Type::Holder),
        }
    }

    fn local_holder(&mut self) -> Operand {
        let holder = self.static_alloca(Type::Holder, "alloca { ptr, ptr, ptr }, align 8");
        let original = self.recent(|ty| ty == Type::Holder).filter(|_| self.chance(40));
        if let Some(original) = original.map(Operand::Variable) {
            self.copy(holder, original, pointer_width(self.layout) / 8 * 3);
            return holder;
        }
        for field in 0..3 {
            let pointer =
                if field < 2 { self.pointer(Type::Cell) } else { self.global(Type::Table) };
            self.set_field(holder, field, pointer);
        }
        holder
    }

    pub(super) fn with_new_holder(&mut self) {
        let (holder, visible) = (self.local_holder(), self.scope.len());
        self.bring_into_scope(holder);
        self.some(0, 2, Self::statement);
        self.use_held_cell(holder);
        self.scope.truncate(visible);
    }

    fn field(&mut self, holder: Operand, field: u32) -> Operand {
        self.temporary(
            Type::Pointer,
            format!("getelementptr inbounds {{ ptr, ptr, ptr }}, ptr $, i32 0, i32 {field}"),
            &[holder],
        )
    }

    fn set_field(&mut self, holder: Operand, field: u32, pointer: Operand) {
        let address = self.field(holder, field);
        self.effect("store ptr $, ptr $", &[pointer, address]);
        self.note_write(holder);
        self.note_capture(pointer);
    }

    fn get_field(&mut self, holder: Operand, field: u32, ty: Type) -> Operand {
        let address = self.field(holder, field);
        self.note_read(holder);
        let pointer = self.temporary(ty, "load ptr, ptr $", &[address]);
        self.based_on(pointer, Origins::ANY)
    }

    fn use_held_cell(&mut self, holder: Operand) {
        let field = self.rng.u32(..2);
        let cell = self.get_field(holder, field, Type::Cell);
        if self.chance(60) {
            let value = self.operand(32);
            self.store_part(cell, 32, value);
        }
        self.with_pointer(cell);
    }

    pub(super) fn table(&mut self) -> Operand {
        if self.chance(50) {
            return self.global(Type::Table);
        }
        let holder = self.holder();
        self.get_field(holder, 2, Type::Table)
    }

    pub(super) fn use_any_held_cell(&mut self) {
        let holder = self.holder();
        self.use_held_cell(holder);
    }

    /// Puts a pointer in a holder for good.
    pub(super) fn leave_cell(&mut self) {
        let (holder, field) = (self.holder(), self.rng.u32(..3));
        let pointer = match field {
            2 => self.global(Type::Table),
            _ if self.origins(holder) == Origins::LOCAL || self.scene.is_entry() => {
                self.pointer(Type::Cell)
            }
            _ => self.lasting_cell(),
        };
        self.set_field(holder, field, pointer);
    }

    /// Puts a cell in a holder for the time of a call, so that even a local one may be.
    pub(super) fn lend_cell(&mut self) {
        let (holder, field, cell) = (self.holder(), self.rng.u32(..2), self.pointer(Type::Cell));
        let former = self.get_field(holder, field, Type::Cell);
        self.set_field(holder, field, cell);
        // The callee may have no other way to the cell.
        if self.chance(60) {
            let other = self.local_cell();
            self.with_only(&[other], Self::any_call);
        } else {
            self.any_call();
        }
        self.set_field(holder, field, former);
        if self.chance(50) {
            self.load_part(cell);
        }
    }

    /// One of two cells, by a phi or by a `select`.
    pub(super) fn either_cell(&mut self, one: Operand, other: Operand) -> Operand {
        let chosen = if self.chance(35) {
            self.merged(Type::Cell, one, |_| other)
        } else {
            let condition = self.condition();
            self.temporary(Type::Cell, "select i1 $, ptr $, ptr $", &[condition, one, other])
        };
        self.based_on(chosen, self.origins(one) | self.origins(other))
    }

    /// Takes a pointer from a holder or puts one there, or chooses or compares two.
    pub(super) fn move_pointer(&mut self) {
        let one = self.pointer(Type::Cell);
        let other = self.pointer_other_than(Type::Cell, &[one]);
        match self.rng.u32(..10) {
            0..=2 => self.use_any_held_cell(),
            3..=5 => self.leave_cell(),
            6 => {
                let is_same = self.temporary(Type::Int(1), "icmp eq ptr $, $", &[one, other]);
                self.scene.facts.captures |= self.origins(one) | self.origins(other);
                self.consume(is_same, 1);
            }
            _ => {
                let chosen = self.either_cell(one, other);
                self.with_pointer(chosen);
            }
        }
    }
}
