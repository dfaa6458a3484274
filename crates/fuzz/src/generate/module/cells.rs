//! Accesses to cells, in the patterns that dead stores, copies and forwarded loads come from.

use crate::generate::Generator;
use crate::sketch::{Operand, Type};

pub(super) const CELL_SIZE: u32 = 32;

impl Generator {
    /// An address in a cell at which `size` bytes fit. Most are among a few, so that accesses meet.
    fn place(&mut self, cell: Operand, size: u32) -> Operand {
        if size <= 4 && self.chance(12) {
            let any = self.variable(32);
            let index = self.temporary(Type::Int(32), "and i32 $, 7", &[any]);
            return self.word(cell, index);
        }
        let offset = self.pick(&[0, 0, 0, 4, 4, 8, 8, 12, 16, 24, 2, 7]).min(CELL_SIZE - size);
        self.at_offset(cell, offset)
    }

    pub(super) fn at_offset(&mut self, cell: Operand, offset: u32) -> Operand {
        if offset == 0 {
            return cell;
        }
        self.temporary(
            Type::Pointer,
            format!("getelementptr inbounds i8, ptr $, i64 {offset}"),
            &[cell],
        )
    }

    fn word(&mut self, cell: Operand, index: Operand) -> Operand {
        self.temporary(Type::Pointer, "getelementptr inbounds i32, ptr $, i32 $", &[cell, index])
    }

    fn access_width(&mut self) -> u32 {
        self.pick(&[32, 32, 32, 32, 8, 16, 64])
    }

    pub(super) fn load_at(&mut self, address: Operand, width: u32, metadata: &str) -> Operand {
        self.emit(Type::Int(width), format!("load i{width}, ptr $, align 1{metadata}"), &[address])
    }

    pub(super) fn store_at(
        &mut self,
        address: Operand,
        width: u32,
        value: Operand,
        metadata: &str,
    ) {
        self.effect(format!("store i{width} $, ptr $, align 1{metadata}"), &[value, address]);
    }

    pub(super) fn load_part(&mut self, view: Operand) {
        self.note_read(view);
        let (value, width) = match self.rng.u32(..40) {
            0 => {
                let ordering = self.pick(&["unordered", "unordered", "acquire"]);
                (
                    self.emit(
                        Type::Int(32),
                        format!("load atomic i32, ptr $ {ordering}, align 4"),
                        &[view],
                    ),
                    32,
                )
            }
            1 => {
                let address = self.place(view, 8);
                let pair = self.temporary(Type::Double, "load double, ptr $, align 1", &[address]);
                (self.emit(Type::Int(64), "bitcast double $ to i64".to_owned(), &[pair]), 64)
            }
            _ => {
                let width = self.access_width();
                let address = self.place(view, width / 8);
                (self.load_at(address, width, ""), width)
            }
        };
        self.consume(value, width);
    }

    pub(super) fn store_part(&mut self, cell: Operand, width: u32, value: Operand) {
        self.note_write(cell);
        let address = self.place(cell, width / 8);
        self.store_at(address, width, value, "");
    }

    pub(super) fn load_from_cell(&mut self) {
        let view = self.pointer(Type::View);
        self.load_part(view);
    }

    pub(super) fn store_to_cell(&mut self) {
        let (cell, width) = (self.pointer(Type::Cell), self.access_width());
        let value = self.operand(width);
        match self.rng.u32(..40) {
            0 if width == 32 => {
                let (kind, ordering) = self.pick(&[
                    ("atomic", " unordered"),
                    ("atomic", " release"),
                    ("volatile", ""),
                ]);
                self.note_write(cell);
                self.note_capture(cell);
                self.effect(
                    format!("store {kind} i32 $, ptr ${ordering}, align 4"),
                    &[value, cell],
                );
            }
            1..=8 => {
                // It puts back what was there, which something may have changed in between.
                self.note_read(cell);
                self.note_write(cell);
                let address = self.place(cell, width / 8);
                let old = self.load_at(address, width, "");
                self.block(0, 1);
                let new = if self.chance(50) { old } else { self.derived(width, old) };
                self.store_at(address, width, new, "");
            }
            _ => self.store_part(cell, width, value),
        }
    }

    /// Two writes of which the second may cover the first, with something between that may read it.
    pub(super) fn overwritten_store(&mut self) {
        let cell = self.pointer(Type::Cell);
        let address = self.place(cell, 16);
        let write = |this: &mut Self| match this.rng.u32(..6) {
            0 => {
                let length = this.pick(&[4, 8, 12, 16]);
                this.fill(address, length);
            }
            1 => {
                let (from, length) =
                    (this.pointer_other_than(Type::View, &[cell]), this.pick(&[4, 8, 16]));
                this.copy_between(address, from, length, "memmove");
            }
            _ => {
                let (width, offset) = (this.access_width(), this.pick(&[0, 0, 0, 0, 1, 4]));
                let (address, value) = (this.at_offset(address, offset), this.operand(width));
                this.store_at(address, width, value, "");
            }
        };
        self.note_write(cell);
        write(self);
        self.block(0, 2);
        if self.chance(70) {
            return write(self);
        }
        let condition = self.condition();
        self.when(condition, write);
    }

    /// A load whose value is known on some of the paths to it.
    pub(super) fn partly_redundant_load(&mut self) {
        let cell = self.pointer(Type::Cell);
        let address = self.place(cell, 8);
        let touch = |this: &mut Self| {
            let width = this.pick(&[32, 32, 32, 64]);
            if this.chance(35) {
                let value = this.load_at(address, width, "");
                return this.consume(value, width);
            }
            let value = this.operand(width);
            this.store_at(address, width, value, "");
        };
        self.note_read(cell);
        self.note_write(cell);
        if self.chance(60) {
            touch(self);
        }
        let condition = self.condition();
        self.when(condition, |this| {
            touch(this);
            this.block(0, 1);
        });
        self.block(0, 1);
        let (offset, width) = self.pick(&[(0, 32), (0, 32), (0, 32), (4, 32), (1, 8), (2, 16)]);
        let address = self.at_offset(address, offset);
        let value = self.load_at(address, width, "");
        self.consume(value, width);
    }

    fn fill(&mut self, address: Operand, length: u32) {
        let byte = if self.chance(60) { Operand::Int(0) } else { self.operand(8) };
        self.note_write(address);
        self.effect(
            format!("call void @llvm.memset.p0.i64(ptr $, i8 $, i64 {length}, i1 false)"),
            &[address, byte],
        );
    }

    pub(super) fn copy(&mut self, to: Operand, from: Operand, length: u32) {
        let name = if self.chance(85) { "memcpy" } else { "memmove" };
        self.copy_between(to, from, length, name);
    }

    fn copy_between(&mut self, to: Operand, from: Operand, length: u32, name: &str) {
        self.note_write(to);
        self.note_read(from);
        self.effect(
            format!("call void @llvm.{name}.p0.p0.i64(ptr $, ptr $, i64 {length}, i1 false)"),
            &[to, from],
        );
    }

    /// Gives every byte of a new cell a value.
    pub(super) fn initialize(&mut self, cell: Operand) {
        match self.rng.u32(..10) {
            0..=2 => self.fill(cell, CELL_SIZE),
            3 | 4 => {
                for offset in (0..CELL_SIZE).step_by(8) {
                    let (address, value) = (self.at_offset(cell, offset), self.operand(64));
                    self.store_at(address, 64, value, "");
                }
            }
            _ => {
                let from = self.pointer(Type::View);
                self.copy(cell, from, CELL_SIZE);
            }
        }
    }

    /// Copies a variable to where it is compared after the run.
    pub(super) fn expose(&mut self, cell: Operand) {
        if self.chance(50) {
            return self.load_part(cell);
        }
        let to = self.global(Type::Cell);
        self.copy(to, cell, CELL_SIZE);
    }

    pub(super) fn copy_or_fill(&mut self) {
        let (to, length) = (self.pointer(Type::Cell), self.pick(&[32, 32, 24, 16, 8, 4, 3, 0]));
        let from = self.pointer_other_than(Type::View, &[to]);
        self.note_write(to);
        self.note_read(from);
        let (target, source) = (self.place(to, length), self.place(from, length));
        match self.rng.u32(..10) {
            0..=2 => self.fill(target, length),
            3 => {
                let whole = self.temporary(Type::Array, "load [2 x i16], ptr $, align 1", &[from]);
                self.block(0, 1);
                self.effect("store [2 x i16] $, ptr $, align 1", &[whole, to]);
            }
            4 => {
                let any = self.variable(64);
                let length = self.temporary(Type::Int(64), "and i64 $, 31", &[any]);
                self.effect(
                    "call void @llvm.memcpy.p0.p0.i64(ptr $, ptr $, i64 $, i1 false)",
                    &[to, from, length],
                );
            }
            // A `memcpy` may copy an object onto itself, but not onto a part of itself.
            5 | 6 => self.copy(to, from, length),
            _ => self.copy_between(target, source, length, "memmove"),
        }
    }

    /// A value goes through one variable after another, as Rust moves it, while its source may change.
    pub(super) fn chain_of_copies(&mut self) {
        let (mut from, visible) = (self.pointer(Type::View), self.scope.len());
        let (mut marked, mut length) = (Vec::new(), CELL_SIZE);
        for _ in 0..self.rng.u32(1..=3) {
            let to = self.empty_cell();
            if self.chance(50) {
                self.effect("call void @llvm.lifetime.start.p0(ptr $)", &[to]);
                marked.push(to);
            }
            if self.chance(15) {
                self.fill(to, CELL_SIZE);
                length = self.pick(&[8, 16, 24]);
            }
            self.copy(to, from, length);
            length = CELL_SIZE;
            if marked.len() > 1 && marked[0] == from && self.chance(60) {
                self.effect("call void @llvm.lifetime.end.p0(ptr $)", &[marked.remove(0)]);
                self.scope.truncate(visible);
            }
            if let Operand::Variable(variable) = to
                && self.chance(50)
            {
                self.scope.push(variable);
            }
            if self.chance(40) {
                self.block(1, 1);
            }
            from = to;
        }
        self.scope.truncate(visible);
        match self.rng.u32(..3) {
            0 => self.with_pointer(from),
            _ => {
                let (to, length) = (self.pointer(Type::Cell), self.pick(&[32, 32, 16]));
                self.copy(to, from, length);
            }
        }
        for cell in marked {
            self.effect("call void @llvm.lifetime.end.p0(ptr $)", &[cell]);
        }
    }

    /// `to[i + a] = f(from[i + b])`, where the two may be the same cell.
    pub(super) fn walk_cell(&mut self) {
        let to = self.pointer(Type::Cell);
        let from = if self.chance(35) { to } else { self.pointer_other_than(Type::View, &[to]) };
        self.note_write(to);
        self.note_read(from);
        self.repeat(|this, index| {
            let address = |this: &mut Self, cell: Operand| match this.rng.u32(..5) {
                0 => cell,
                1 | 2 => {
                    let next = this.temporary(Type::Int(32), "add nuw nsw i32 $, 1", &[index]);
                    this.word(cell, next)
                }
                _ => this.word(cell, index),
            };
            let source = address(this, from);
            let mut value = this.load_at(source, 32, "");
            if this.chance(70) {
                value = this.derived(32, value);
            }
            let target = address(this, to);
            this.store_at(target, 32, value, "");
            this.block(0, 1);
        });
    }

    /// Accesses to two cells, which alias scopes say are apart.
    pub(super) fn scoped_accesses(&mut self) {
        let written = self.pointer(Type::Cell);
        let read = self.pointer_other_than(Type::View, &[written]);
        if read == written {
            return;
        }
        if self.chance(30) {
            return self.accesses_apart(written, read);
        }
        let differ = self.temporary(Type::Int(1), "icmp ne ptr $, $", &[written, read]);
        self.scene.facts.captures |= self.origins(written) | self.origins(read);
        self.when(differ, |this| this.accesses_apart(written, read));
    }

    fn accesses_apart(&mut self, written: Operand, read: Operand) {
        self.note_write(written);
        self.note_read(read);
        let list = self.new_scope();
        if self.chance(60) {
            self.declare_scope(&list);
        }
        let (mut inside, mut apart) =
            (format!(", !alias.scope {list}"), format!(", !noalias {list}"));
        if self.chance(50) {
            std::mem::swap(&mut inside, &mut apart);
        }
        for _ in 0..2 {
            let value = self.load_at(read, 32, &inside);
            self.consume(value, 32);
            let value = self.operand(32);
            self.store_at(written, 32, value, &apart);
        }
    }
}
