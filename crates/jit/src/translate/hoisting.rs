//! Nothing in Cranelift moves a constant out of a loop. So one for a float or a vector register,
//! which no instruction can hold, is made before the loop at once.

use chrec_ir::ValueId;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{self, Block, InstBuilder, Value, immediates, types};
use rustc_hash::FxHashMap;

use super::Translator;

#[derive(Default)]
pub(super) struct HoistedConstants {
    /// A block outside the innermost loop that dominates the current instruction.
    place: Option<Block>,
    made: FxHashMap<(Block, ir::Type, u128), Value>,
}

impl Translator<'_> {
    /// Has the constants that `translate` makes for `instruction` put before its loop.
    pub(super) fn hoisting<T>(
        &mut self,
        instruction: ValueId,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let header = self.flow.loop_of(instruction).map(|id| self.flow.loops[id].header);
        // After a second return of `setjmp`, a register holds anything.
        let outside = header
            .and_then(|header| self.flow.dominators.parent(header))
            .filter(|_| !self.returns_twice);
        self.hoisted.place = outside.and_then(|block| self.blocks[block]);
        let result = translate(self);
        self.hoisted.place = None;
        result
    }

    /// A float or a vector with these bits.
    pub(super) fn float_register(&mut self, ty: ir::Type, bits: u128) -> Value {
        let Some(block) = self.hoisted.place else { return make(self.builder.ins(), ty, bits) };
        *self.hoisted.made.entry((block, ty, bits)).or_insert_with(|| {
            let mut cursor = FuncCursor::new(self.builder.func).at_first_insertion_point(block);
            make(cursor.ins(), ty, bits)
        })
    }
}

fn make<'f>(mut builder: impl InstBuilder<'f>, ty: ir::Type, bits: u128) -> Value {
    match ty {
        types::F32 => builder.f32const(immediates::Ieee32::with_bits(bits as u32)),
        types::F64 => builder.f64const(immediates::Ieee64::with_bits(bits as u64)),
        _ => {
            let constant =
                builder.data_flow_graph_mut().constants.insert(bits.to_le_bytes()[..].into());
            builder.vconst(ty, constant)
        }
    }
}
