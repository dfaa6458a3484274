//! Which addresses can be read where the program does not read them.

use chrec_ir::{
    AttributeFlags, BlockId, Effects, FunctionFlags, Op, Provenance, Table, Type, Value, ValueId,
};

use crate::{Aliasing, Flow};

/// How many constant steps may lead from an object to an address that is known to be readable.
const MAX_STEPS: usize = 16;

/// The memory from some address on that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Readable {
    /// How many bytes there are.
    pub bytes: u64,
    /// The base-two logarithm of the address's alignment.
    pub align: u8,
    /// Whether they stay readable until the function returns.
    pub is_lasting: bool,
}

/// For each block, whether something may have freed memory by its end.
pub(crate) fn after_frees(flow: &Flow) -> Table<BlockId, bool> {
    let body = &*flow.body;
    let mut reached = Table::filled(body.block_count(), false);
    let frees = |&block: &BlockId| {
        body.instructions(block).any(|at| body.get(at).effects().contains(Effects::MAY_FREE))
    };
    let mut pending: Vec<BlockId> = body.blocks().filter(frees).collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reached[block], true) {
            pending.extend(body.successors(block));
        }
    }
    reached
}

impl Aliasing {
    /// What can be read from `pointer` on at the end of `block`, a block of the body.
    pub fn readable(&self, pointer: ValueId, block: BlockId) -> Option<Readable> {
        let traced = *self.pointers.get(pointer)?;
        let base = self.flow.body.get(traced.base);
        let (size, is_lasting) = match base.op {
            Op::Alloca if base.operands.is_empty() && base.element().is_certain() => {
                (base.element().size().filter(|_| self.is_never_popped(traced.base))?, true)
            }
            Op::Global => (base.dereferenceable(), true),
            Op::Parameter => (base.dereferenceable(), self.is_never_freed(traced.base, base)),
            _ => return None,
        };
        // `dereferenceable` speaks of the start of the function:
        //
        //   call void @free(ptr %p)
        //   br i1 %never, label %read, label %done
        if !is_lasting && self.after_frees.get_or_init(|| after_frees(&self.flow))[block] {
            return None;
        }
        let align = base.known_align().unwrap_or(0).min(traced.offset.trailing_zeros() as u8);
        let bytes = size.checked_sub(traced.offset.try_into().ok()?)?;
        self.only_advances(traced.base, pointer).then_some(Readable { bytes, align, is_lasting })
    }

    /// Whether a load can run at the end of `block` although the program might not run it.
    pub fn can_load_early(&self, load: Value<'_>, block: BlockId) -> bool {
        self.can_access_early(load.values().resolve(load.operands[0]), load.ty, load.align, block)
    }

    /// The same for a load that does not exist yet.
    pub fn can_access_early(
        &self,
        address: ValueId,
        ty: &Type,
        align: Option<u8>,
        block: BlockId,
    ) -> bool {
        // A sanitizer would report the access, which may race or lie in a variable out of scope.
        if self.flow.body.has_attribute(FunctionFlags::SANITIZED) {
            return false;
        }
        let needed = self.flow.body.target().store_size(ty).zip(align);
        let known = self.readable(address, block);
        needed
            .zip(known)
            .is_some_and(|((bytes, align), known)| bytes <= known.bytes && align <= known.align)
    }

    /// Freeing is a write. `noalias` forbids one through another pointer to memory that the function
    /// goes on to read, but says nothing if it then reads none, so it is no help here.
    fn is_never_freed(&self, parameter: ValueId, data: Value<'_>) -> bool {
        self.flow
            .body
            .header()
            .attributes
            .flags
            .contains(FunctionFlags::NO_FREE | FunctionFlags::NO_SYNC)
            || data.attributes().by_value().is_some()
            || data.has(AttributeFlags::NOFREE) && self.flow.body.header().is_nest
            || self.kinds[parameter] == Provenance::Global
    }

    /// Whether an `alloca` lasts until the function returns, whatever `llvm.stackrestore` does.
    /// The stack cannot have been saved before the entry block's first call.
    fn is_never_popped(&self, alloca: ValueId) -> bool {
        self.flow.body.block_of(alloca) == Some(self.flow.body.entry())
            && self.first_call.is_none_or(|call| alloca < call)
    }

    /// Whether no step from `base` to `pointer` goes back. One that does may make the address
    /// poison although it ends up inside the object.
    fn only_advances(&self, base: ValueId, mut pointer: ValueId) -> bool {
        let body = &*self.flow.body;
        for _ in 0..MAX_STEPS {
            if pointer == base {
                return true;
            }
            let operands = body.get(pointer).operands;
            if operands[1..].iter().any(|&index| body.get(index).int().is_none_or(i64::is_negative))
            {
                return false;
            }
            pointer = operands[0];
        }
        false
    }
}
