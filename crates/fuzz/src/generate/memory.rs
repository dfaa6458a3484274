//! Objects, addresses and accesses.

use super::{BIG_ENDIAN, Generator};
use crate::sketch::{Operand, Type, VariableId};

/// The type of the small local object, and the index and width of each of its fields.
const RECORD: &str = "{ i32, i8, [2 x i16], i64 }";
const FIELDS: [(&str, u32); 5] =
    [("i32 0", 32), ("i32 1", 8), ("i32 2, i32 0", 16), ("i32 2, i32 1", 16), ("i32 3", 64)];
const RECORD_SIZE: u32 = 24;

/// Arrays that one index walks along.
pub(super) struct Streams {
    pub(super) index: VariableId,
    width: u32,
    starts: Vec<Operand>,
}

impl Generator {
    /// No two of them are a constant apart, so each would need a pointer of its own.
    pub(super) fn streams(&mut self) -> Streams {
        let width = self.pick(&[32, 64]);
        let start = |this: &mut Self, mask: i128| {
            let (object, any) = (this.object(), this.argument(64));
            let offset =
                this.emit(Type::Int(64), "and i64 $, $".to_owned(), &[any, Operand::Int(mask)]);
            this.element("i8", object, 64, offset)
        };
        let starts = [5, 9, 10, 11, 13][..self.rng.usize(3..=5)]
            .iter()
            .map(|&mask| start(self, mask))
            .collect();
        Streams { index: self.start(Type::Int(width), Operand::Int(0)), width, starts }
    }

    pub(super) fn walk(&mut self, &Streams { index, width, ref starts }: &Streams) {
        let (ty, mut index) = (Type::Int(width), Operand::Variable(index));
        if self.chance(30) {
            index = self.emit(ty, format!("shl nsw {ty} $, 1"), &[index]);
            index = self.emit(ty, format!("or disjoint {ty} $, 1"), &[index]);
        }
        let index = self.resize(index, width, 64);
        for &start in starts {
            let address = self.element("i16", start, 64, index);
            let value = self.operand(16);
            self.effect("store i16 $, ptr $, align 1", &[value, address]);
        }
    }

    /// Declares the pointers and the local objects.
    pub(super) fn objects(&mut self) {
        if self.taste.memory == 0 {
            return;
        }
        for _ in 0..self.rng.u32(1..=2) {
            let attributes =
                self.pick(&["", "", " noalias", " noundef align 8 dereferenceable(64)"]);
            self.parameter(Type::Pointer, attributes);
        }
        if self.chance(25) {
            let array = self.emit(Type::Pointer, "alloca [64 x i32], align 16".to_owned(), &[]);
            self.effect("call void @llvm.memset.p0.i64(ptr $, i8 1, i64 256, i1 false)", &[array]);
        }
        for _ in 0..self.pick(&[0, 0, 1, 2]).max(self.taste.unions.into()) {
            let record = self.emit(Type::Pointer, format!("alloca {RECORD}, align 8"), &[]);
            self.scope.pop();
            self.records.push(record);
            self.effect("call void @llvm.lifetime.start.p0(ptr $)", &[record]);
            if self.chance(90) {
                let template = format!(
                    "call void @llvm.memset.p0.i64(ptr $, i8 2, i64 {RECORD_SIZE}, i1 false)"
                );
                self.effect(template, &[record]);
            }
        }
    }

    /// A pointer that has room after it.
    pub(super) fn object(&mut self) -> Operand {
        let pointer = self.recent(|ty| ty == Type::Pointer).filter(|_| self.chance(85));
        pointer.map_or(
            Operand::Text("getelementptr inbounds (i8, ptr @array, i64 256)"),
            Operand::Variable,
        )
    }

    pub(super) fn element(
        &mut self,
        element: &str,
        base: Operand,
        width: u32,
        index: Operand,
    ) -> Operand {
        let flags = match self.pick(&[
            "",
            " inbounds",
            " inbounds",
            " inbounds",
            " nusw",
            " inbounds nuw",
            " nuw",
        ]) {
            flags if flags.ends_with("nuw") && matches!(index, Operand::Int(..0)) => " inbounds",
            flags => flags,
        };
        self.emit(
            Type::Pointer,
            format!("getelementptr{flags} {element}, ptr $, i{width} $"),
            &[base, index],
        )
    }

    /// An address, and the width of what lies there.
    fn address(&mut self) -> (Operand, u32) {
        let width = self.pick(&[32, 32, 32, 8, 16, 64]);
        if let Some(record) = self.rng.choice(&self.records).copied().filter(|_| self.chance(40)) {
            let (path, natural) = self.pick(&FIELDS);
            let template = format!("getelementptr inbounds {RECORD}, ptr $, i32 0, {path}");
            let field = self.emit(Type::Pointer, template, &[record]);
            self.scope.pop();
            return (field, if self.chance(90) { natural } else { width });
        }
        let base = self.object();
        let counter = self.rng.choice(&self.enclosing).map(|enclosing| enclosing.counter);
        let (index_width, index) =
            match (self.rng.u32(..20), counter.map(|id| (id, self.type_of(id)))) {
                (0, _) => return (Operand::Text("@counter"), 32),
                (1..=4, _) => return (base, width),
                (5 | 6, _) => (64, Operand::Int(self.rng.i128(0..4))),
                (7..=16, Some((counter, Type::Int(from)))) => {
                    (from, self.affine(from, Operand::Variable(counter)))
                }
                (7..=16, Some((pointer, _))) => return (Operand::Variable(pointer), width),
                _ => {
                    let any = self.variable(32);
                    (32, self.binary("and", 32, any, Operand::Int(15)))
                }
            };
        let wide = if self.chance(85) { 64 } else { index_width };
        let index = self.resize(index, index_width, wide);
        let element = match self.chance(10) {
            true => format!("[3 x i{width}]"),
            false => format!("i{width}"),
        };
        (self.element(&element, base, wide, index), width)
    }

    /// Treats a local object as C does a union, or a variable of an inner scope.
    fn reinterpret(&mut self, record: Operand) {
        let (visible, offset) = (self.scope.len(), Operand::Int(self.pick(&[0, 0, 4, 8, 16, 16])));
        let place = self.element("i8", record, 64, offset);
        self.scope.truncate(visible);
        match self.rng.u32(..7) {
            0 => {
                let (byte, length) = (self.operand(8), self.pick(&[1, 2, 3, 4, 8]));
                let template =
                    format!("call void @llvm.memset.p0.i64(ptr $, i8 $, i64 {length}, i1 false)");
                self.effect(template, &[place, byte]);
            }
            1 => {
                self.effect("call void @llvm.lifetime.end.p0(ptr $)", &[record]);
                self.effect("call void @llvm.lifetime.start.p0(ptr $)", &[record]);
            }
            2 | 3 => {
                let (ty, other) = (
                    self.pick(&[Type::Checked(16), Type::Array, Type::Double, Type::Float]),
                    self.pick(&self.records.clone()),
                );
                let whole = self.emit(ty, format!("load {ty}, ptr $, align 1"), &[place]);
                self.effect(format!("store {ty} $, ptr $, align 1"), &[whole, other]);
            }
            4 => {
                // The address is overwritten at once, since it may differ between runs.
                let object = self.object();
                self.effect("store ptr $, ptr $, align 1", &[object, place]);
                self.emit(Type::Pointer, "load ptr, ptr $, align 1".to_owned(), &[place]);
                self.effect("store i64 5, ptr $, align 1", &[place]);
            }
            _ => {
                let ty = Type::Int(self.pick(&[8, 16, 24, 32, 64]));
                self.emit(ty, format!("load {ty}, ptr $, align 1"), &[place]);
                self.report();
            }
        }
    }

    /// Writes some bytes of a local object, and reads others that may overlap them.
    fn pun(&mut self, record: Operand) {
        let [(written, to), (read, from)] = [(); 2].map(|()| {
            let (width, offset) = (self.pick(&[8, 16, 24, 32, 64]), self.pick(&[0, 0, 1, 2, 4]));
            let place = self.element("i8", record, 64, Operand::Int(offset));
            self.scope.pop();
            (width, place)
        });
        let value = self.operand(written);
        self.effect(format!("store i{written} $, ptr $, align 1"), &[value, to]);
        self.emit(Type::Int(read), format!("load i{read}, ptr $, align 1"), &[from]);
        self.report();
    }

    /// Stores a struct over poison, and reads its first field together with its padding.
    fn overwrite_padding(&mut self, record: Operand) {
        let (word, field, visible) = (Type::Int(32), self.operand(8), self.scope.len());
        self.effect("store i32 poison, ptr $", &[record]);
        let template = "insertvalue { i8, i32 } zeroinitializer, i8 $, 0".to_owned();
        let pair = self.emit(Type::Padded, template, &[field]);
        self.effect("store { i8, i32 } $, ptr $", &[pair, record]);
        let whole = self.emit(word, "load i32, ptr $".to_owned(), &[record]);
        self.effect("store i32 5, ptr $", &[record]);
        self.scope.truncate(visible);
        let mask = if self.layout == BIG_ENDIAN { -1 << 24 } else { 255 };
        self.emit(word, "and i32 $, $".to_owned(), &[whole, Operand::Int(mask)]);
        self.report();
    }

    pub(super) fn access(&mut self) {
        if self.taste.unions && self.chance(70) {
            let record = self.pick(&self.records.clone());
            return if self.chance(10) { self.overwrite_padding(record) } else { self.pun(record) };
        }
        if self.chance(self.taste.hazards / 2) {
            return self.twin_addresses();
        }
        if let Some(record) = self.rng.choice(&self.records).copied().filter(|_| self.chance(20)) {
            return self.reinterpret(record);
        }
        let (address, width) = self.address();
        let ty = Type::Int(width);
        let volatile = if self.chance(2) { " volatile" } else { "" };
        // The address of a local object may change, so it must not become part of an event.
        let volatile = if matches!(address, Operand::Text(_)) { volatile } else { "" };
        // Nothing else reaches `@counter`, so it can have a type of its own.
        let tag = match (self.rng.u32(..6), address) {
            (0 | 1, Operand::Text("@counter")) => r#", !tbaa !{!"counter", !{!"any", !{!"root"}}}"#,
            (0 | 1, _) => r#", !tbaa !{!"data", !{!"any", !{!"root"}}}"#,
            (2, _) => r#", !tbaa !{!"any", !{!"root"}}"#,
            _ => "",
        };
        let load = |this: &mut Self| {
            let promise = match this.chance(this.taste.flags / 3) {
                true if width == 32 => this.pick(&[", !range !{i32 0, i32 16}", ", !noundef !{}"]),
                _ => "",
            };
            this.emit(ty, format!("load{volatile} {ty}, ptr $, align 1{tag}{promise}"), &[address])
        };
        let store = format!("store{volatile} {ty} $, ptr $, align 1{tag}");
        match self.rng.u32(..20) {
            0 => {
                let (index, visible) = (self.invariant(2), self.scope.len());
                let entry = self.element(
                    "i32",
                    Operand::Text("getelementptr (i8, ptr @table, i64 8)"),
                    2,
                    index,
                );
                self.scope.truncate(visible);
                self.emit(Type::Int(32), "load i32, ptr $".to_owned(), &[entry]);
                self.update();
            }
            1..=7 => {
                load(self);
                self.update();
            }
            8..=12 => {
                let value = self.operand(width);
                self.effect(store, &[value, address]);
            }
            13..=16 => {
                let old = load(self);
                let new = self.derived(width, old);
                self.effect(store, &[new, address]);
            }
            17 => self.effect("call void @bump(ptr $)", &[address]),
            18 => self.distance(),
            _ => {
                let [to, from] =
                    [(); 2].map(|()| self.rng.choice(&self.records).copied().unwrap_or(address));
                let other = self.object();
                let (to, from) = self.pick(&[(to, from), (to, from), (other, from), (to, other)]);
                let (name, size) = (
                    self.pick(&["memcpy", "memmove"]),
                    self.pick(&[RECORD_SIZE, RECORD_SIZE, 8, 4]),
                );
                self.effect(
                    format!("call void @llvm.{name}.p0.p0.i64(ptr $, ptr $, i64 {size}, i1 false)"),
                    &[to, from],
                );
            }
        }
    }

    /// A list that holds one alias scope.
    pub(super) fn new_scope(&self) -> String {
        format!("!{{!{{!\"scope {}\", !{{!\"domain\"}}}}}}", self.sketch.variables.len())
    }

    pub(super) fn declare_scope(&mut self, list: &str) {
        self.effect(
            format!("call void @llvm.experimental.noalias.scope.decl(metadata {list})"),
            &[],
        );
    }

    /// The difference of two addresses in one object, which is the same wherever that lies.
    fn distance(&mut self) {
        let (base, index) = (self.object(), self.variable(64));
        let moved = self.element("i32", base, 64, index);
        let visible = self.scope.len() - 1;
        let ends = [moved, base]
            .map(|end| self.emit(Type::Int(32), "ptrtoint ptr $ to i32".to_owned(), &[end]));
        self.scope.truncate(visible);
        self.emit(Type::Int(32), "sub i32 $, $".to_owned(), &ends);
    }
}
