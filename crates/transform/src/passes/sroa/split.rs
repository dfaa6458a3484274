//! Replaces a variable by one for each of its slices, which are then only loaded and stored whole.

use chrec_analysis::Flow;
use chrec_ir::{
    BinaryOp, CastOp, Editor, Flags, Instruction, Int, Intrinsic, Op, Position, Table, Type,
    ValueId,
};

use super::slices::{Slice, Slices};
use super::uses::{Leaf, Place, Use, Uses, VariableId};

/// Says whether it cut any variable. The new ones must be promoted before the editor is finished.
pub(super) fn split(editor: &mut Editor, flow: &Flow) -> bool {
    let found = Uses::find(editor, flow);
    let slices = Slices::plan(&found, &editor.header().target);
    let mut homes = Table::filled(found.variables.len(), Vec::new());
    let mut any = false;
    for (id, variable) in found.variables.iter().filter(|&(id, _)| slices.is_cut(id)) {
        // Only the accesses say what a slice holds, so the room of the whole will do for each.
        for _ in slices.of(id) {
            let (data, origin) = (
                editor.get(variable.alloca).to_instruction(),
                editor.derived(variable.alloca, "slice"),
            );
            homes[id].push(editor.insert(Position::Before(variable.alloca), data, origin));
        }
        editor.remove(variable.alloca);
        any = true;
    }
    for &(user, ref known) in found.uses.iter().filter(|entry| slices.is_cut(entry.1.variable())) {
        Rewriter { editor, slices: &slices, homes: &homes, user }.rewrite(known);
        editor.remove(user);
    }
    any
}

/// Puts one use in terms of slices.
struct Rewriter<'a> {
    editor: &'a mut Editor,
    slices: &'a Slices,
    /// The new variable for each slice.
    homes: &'a Table<VariableId, Vec<ValueId>>,
    user: ValueId,
}

impl<'a> Rewriter<'a> {
    fn rewrite(mut self, known: &Use) {
        let operands = self.editor.get(self.user).operands.to_vec();
        match *known {
            Use::Access { place, ref leaves, .. } if self.editor.op(self.user) == Op::Load => {
                let ty = self.editor.ty(self.user).clone();
                let mut whole = self.editor.poison(ty);
                for leaf in leaves {
                    let part = self.read(place.plus(leaf.offset), leaf);
                    whole = match leaf.path.is_empty() {
                        true => part,
                        false => self
                            .editor
                            .before(self.user, "part")
                            .insert_value(whole, &leaf.path, part),
                    };
                }
                self.editor.replace(self.user, whole);
            }
            Use::Access { place, ref leaves, padded_size } => {
                self.clear(self.parts(place, padded_size));
                for leaf in leaves {
                    let mut part = operands[0];
                    if !leaf.path.is_empty() {
                        part =
                            self.editor.before(self.user, "part").extract_value(part, &leaf.path);
                    }
                    self.write(place.plus(leaf.offset), leaf, part);
                }
            }
            Use::Fill { to, length, byte } => {
                for (slice, home) in self.parts(to, length) {
                    let bits = u128::from_ne_bytes([byte; 16]);
                    let filling = self.editor.int(Int::new(width(slice), bits));
                    self.store(filling, slice, home);
                }
            }
            Use::Copy { to, from, length } => self.copy(to, from, length, &operands),
            Use::Lifetime(variable) => {
                if self.editor.op(self.user).intrinsic() == Some(Intrinsic::LifetimeStart) {
                    self.clear(
                        self.slices.of(variable).iter().zip(self.homes[variable].iter().copied()),
                    );
                }
            }
            Use::Address(_) => {}
        }
    }

    /// The slices in these bytes, each with its new variable.
    fn parts(
        &self,
        place: Place,
        length: u32,
    ) -> impl ExactSizeIterator<Item = (&'a Slice, ValueId)> + use<'a> {
        let (slices, homes) = (self.slices.of(place.variable), &self.homes[place.variable]);
        self.slices.within(place, length).map(move |at| (&slices[at], homes[at]))
    }

    fn clear(&mut self, parts: impl Iterator<Item = (&'a Slice, ValueId)>) {
        for (slice, home) in parts {
            let undefined = self.editor.undef(slice.ty.clone());
            self.store(undefined, slice, home);
        }
    }

    /// Everything is read before anything is written, since the two sides may overlap.
    fn copy(&mut self, to: Option<Place>, from: Option<Place>, length: u32, operands: &[ValueId]) {
        let Some(model) = from.or(to) else { return };
        let mut values = Vec::new();
        for (slice, home) in self.parts(model, length) {
            let address = match from {
                Some(_) => home,
                None => self.outside(operands[1], slice.start - model.offset),
            };
            values.push(self.emit(Op::Load, slice.ty.clone(), &[address]));
        }
        let model = to.unwrap_or(model);
        for ((slice, home), value) in self.parts(model, length).zip(values) {
            let address = match to {
                Some(_) => home,
                None => self.outside(operands[0], slice.start - model.offset),
            };
            self.emit(Op::Store, Type::Void, &[value, address]);
        }
    }

    /// An address in memory that is copied from or to.
    fn outside(&mut self, pointer: ValueId, offset: u32) -> ValueId {
        if offset == 0 {
            return pointer;
        }
        let offset = self.editor.int(Int::new(64, offset.into()));
        self.editor.before(self.user, "part").offset_with(
            Flags::INBOUNDS | Flags::NUSW,
            pointer,
            offset,
        )
    }

    fn read(&mut self, place: Place, leaf: &Leaf) -> ValueId {
        let (parts, wide) = (self.parts(place, leaf.size), Type::Int(leaf.size * 8));
        let is_whole = parts.len() == 1;
        let mut joined = None;
        for (slice, home) in parts {
            let mut part = self.emit(Op::Load, slice.ty.clone(), &[home]);
            if !is_whole {
                part = self.convert(part, &Type::Int(width(slice)));
                part = self.emit(Op::Cast(CastOp::ZExt), wide.clone(), &[part]);
                part = self.shift(BinaryOp::Shl, part, place, leaf, slice);
            }
            joined = Some(joined.map_or(part, |joined| {
                self.emit(Op::Binary(BinaryOp::Or), wide.clone(), &[joined, part])
            }));
        }
        self.convert(joined.expect("a scalar covers at least one slice"), &leaf.ty)
    }

    fn write(&mut self, place: Place, leaf: &Leaf, mut value: ValueId) {
        let parts = self.parts(place, leaf.size);
        let is_whole = parts.len() == 1;
        for (slice, home) in parts {
            let mut part = value;
            if !is_whole {
                value = self.convert(value, &Type::Int(leaf.size * 8));
                part = self.shift(BinaryOp::LShr, value, place, leaf, slice);
                part = self.emit(Op::Cast(CastOp::Trunc), Type::Int(width(slice)), &[part]);
            }
            self.store(part, slice, home);
        }
    }

    /// Moves bits between the low end of `value` and where `slice` lies in the leaf at `place`.
    fn shift(
        &mut self,
        op: BinaryOp,
        value: ValueId,
        place: Place,
        leaf: &Leaf,
        slice: &Slice,
    ) -> ValueId {
        let bytes = match self.editor.header().target.big_endian {
            true => place.offset + leaf.size - slice.end,
            false => slice.start - place.offset,
        };
        let amount = self.editor.int(Int::new(leaf.size * 8, u128::from(bytes) * 8));
        self.emit(Op::Binary(op), Type::Int(leaf.size * 8), &[value, amount])
    }

    fn store(&mut self, value: ValueId, slice: &Slice, home: ValueId) {
        let value = self.convert(value, &slice.ty);
        self.emit(Op::Store, Type::Void, &[value, home]);
    }

    /// The same bits as another type of the same size.
    fn convert(&mut self, mut value: ValueId, to: &Type) -> ValueId {
        if *self.editor.ty(value) == *to {
            return value;
        }
        let bits = Type::Int(self.editor.header().target.bits(to).unwrap_or_default() as u32);
        if *self.editor.ty(value) != bits {
            let is_pointer = self.editor.ty(value).is_pointer();
            let op = if is_pointer { CastOp::PointerToInt } else { CastOp::Bitcast };
            value = self.emit(Op::Cast(op), bits.clone(), &[value]);
        }
        let op = if to.is_pointer() { CastOp::IntToPointer } else { CastOp::Bitcast };
        if bits == *to { value } else { self.emit(Op::Cast(op), to.clone(), &[value]) }
    }

    fn emit(&mut self, op: Op, ty: Type, operands: &[ValueId]) -> ValueId {
        // Nothing is known of the alignment of what a copy reads or writes.
        let align = matches!(op, Op::Load | Op::Store).then_some(0);
        let origin = self.editor.derived(self.user, "part");
        let data = Instruction::new(op, ty, operands).with_align(align);
        self.editor.insert(Position::Before(self.user), data, origin)
    }
}

fn width(slice: &Slice) -> u32 {
    (slice.end - slice.start) * 8
}
