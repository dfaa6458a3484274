//! Interchange: the outer loop is distributed over the blocks of its body, and so ends up innermost.
//!
//! ```text
//! for j in 0..n { s = 0; for i in 0..m { s += a[i][j];  b[i][j] = s } }
//!
//! for each strip of j {
//!   for j in strip { s[j] = 0 }
//!   for i in 0..m { for j in strip { s[j] += a[i][j];  b[i][j] = s[j] } }
//! }
//! ```
//!
//! A scalar that passes from one of the new loops to another is *expanded* into an array, unless it
//! can be computed again. The strip keeps such arrays small, and is a tile for the cache.

use chrec_ir::{
    BinaryOp, BlockId, Cloner, Flags, Intrinsic, LoopHints, Op, Origin, Position, Predicate, Type,
    Value, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Outline, Slope};
use super::strips::{COUNT, Strips, varying_values};
use crate::Declined;
use crate::utilities::{SimpleLoop, add_scratch_at, is_lane_type, remainder_hints};

const MAX_ARRAYS: usize = 4;
/// How deep a computation may be to be repeated.
const MAX_DEPTH: u32 = 12;

/// The blocks of the body, which follow each other, and the values that differ within a strip.
struct Distribution<'a, 'db> {
    outline: &'a Outline<'db>,
    varying: FxHashSet<ValueId>,
    blocks: Vec<BlockId>,
    /// The varying values that can be computed again, each with the depth of that computation.
    depths: FxHashMap<ValueId, u32>,
}

impl<'a, 'db> Distribution<'a, 'db> {
    fn new(outline: &'a Outline<'db>, varying: FxHashSet<ValueId>) -> Self {
        let blocks = [&outline.chain[..], &outline.tail].concat();
        let depths = outline.steps.iter().map(|own| (own.0, 0)).collect();
        let mut own = Distribution { outline, varying, blocks: blocks.clone(), depths };
        // Each statement comes after its operands.
        for value in blocks.into_iter().flat_map(|block| outline.statements(block)) {
            let data = outline.body().get(value);
            let deepest =
                data.operands.iter().try_fold(0, |most, &next| Some(own.depth(next)?.max(most)));
            if let Some(depth) = deepest.filter(|&depth| is_repeatable(data) && depth < MAX_DEPTH) {
                own.depths.insert(value, depth + 1);
            }
        }
        own
    }

    /// Looks through the phis outside headers, which have only one edge left.
    fn resolve(&self, value: ValueId) -> ValueId {
        let (flow, data) = (self.outline.flow(), self.outline.body().get(value));
        let is_merge = |&block: &BlockId| data.is_phi() && flow.loops.with_header(block).is_none();
        let position = data
            .block
            .filter(is_merge)
            .and_then(|own| self.blocks.iter().position(|&block| block == own));
        match position.and_then(|position| data.incoming_from(self.blocks[position - 1])) {
            Some(incoming) => self.resolve(incoming),
            None => value,
        }
    }

    /// Whether a value follows from the outer loop's counters and from what a strip has in common.
    fn can_recompute(&self, value: ValueId) -> bool {
        self.depth(value).is_some()
    }

    fn depth(&self, value: ValueId) -> Option<u32> {
        let value = self.resolve(value);
        if self.varying.contains(&value) { self.depths.get(&value).copied() } else { Some(0) }
    }

    /// The phis of an inner loop that differ within a strip. Each is expanded.
    fn carried(&self, inner: SimpleLoop) -> impl Iterator<Item = ValueId> + use<'_, 'a, 'db> {
        self.outline.body().phis(inner.header).filter(|phi| self.varying.contains(phi))
    }

    /// The phis that take a value at the end of the block at `position`, each with that value.
    fn handed_on(&self, position: usize) -> Vec<(ValueId, ValueId)> {
        let (body, mut pairs) = (self.outline.body(), Vec::new());
        if let Some(inner) = self.outline.inner_loop(self.blocks[position]) {
            pairs.extend(self.carried(inner).map(|phi| (phi, inner.next(body.get(phi)))));
        }
        if let Some(inner) =
            self.blocks.get(position + 1).and_then(|&next| self.outline.inner_loop(next))
        {
            pairs.extend(self.carried(inner).map(|phi| (phi, inner.start(body.get(phi)))));
        }
        pairs
    }

    /// The phi in whose array a value of an inner loop is found after that loop.
    fn phi_holding(&self, value: ValueId) -> Option<ValueId> {
        let body = self.outline.body();
        let inner = self.outline.inner_loop(body.block_of(value)?)?;
        self.carried(inner).find(|&phi| inner.next(body.get(phi)) == value)
    }
}

/// Whether two copies of an instruction are sure to agree. An operation on floats may be fused or
/// approximated in only one of them, or give another NaN.
fn is_repeatable(data: Value<'_>) -> bool {
    let is_float = |&own: &ValueId| matches!(data.values().ty(own).scalar(), Type::Float(_));
    data.is_pure() && !data.operands.iter().any(is_float)
}

/// The values that need arrays, if the nest can be interchanged.
pub(super) fn expanded_values(
    outline: &Outline<'_>,
    overwritten: &[ValueId],
) -> Result<Vec<ValueId>, Declined> {
    let body = outline.body();
    let is_straight = outline.tail.windows(2).all(|pair| body.successors(pair[0]) == [pair[1]]);
    if outline.slope != Slope::Level
        || !is_straight
        || outline.steps.iter().any(|own| own.1.is_none())
    {
        return Err("it is triangular, branches or carries a value".into());
    }
    let own = Distribution::new(outline, varying_values(outline, overwritten));
    let mut expanded = Vec::new();
    for (position, &block) in own.blocks.iter().enumerate() {
        if let Some(inner) = outline.inner_loop(block) {
            if own.varying.contains(&body.terminator(block)) {
                return Err("the test of an inner loop depends on its counter".into());
            }
            expanded.extend(own.carried(inner));
        }
        let mut used = Vec::from_iter(own.handed_on(position).into_iter().map(|pair| pair.1));
        for data in outline.statements(block).map(|value| body.get(value)) {
            if data.access().is_some_and(|(address, _)| !own.can_recompute(address)) {
                return Err("an address would have to be kept in an array".into());
            }
            used.extend(data.operands);
        }
        for value in used.into_iter().map(|value| own.resolve(value)) {
            let is_at_hand = body.block_of(value) == Some(block) || own.can_recompute(value);
            if is_at_hand || own.phi_holding(value).is_some() {
                continue;
            }
            // Its own array holds what it would be on the next iteration.
            if body.op(value) == Op::Phi {
                return Err(Declined::about(value, "{} is used after its loop"));
            }
            if !expanded.contains(&value) {
                expanded.push(value);
            }
        }
    }
    if expanded.len() > MAX_ARRAYS
        || !expanded.iter().all(|&value| is_lane_type(body, body.ty(value)))
    {
        return Err("too much would have to be kept in arrays".into());
    }
    Ok(expanded)
}

struct Distributor<'a, 'db> {
    strips: Strips<'a, 'db>,
    own: Distribution<'a, 'db>,
    cloner: Cloner<'db>,
    arrays: FxHashMap<ValueId, ValueId>,
    /// How many iterations the strip has.
    length: ValueId,
    /// The counter of the loop over them that is being emitted, and the values that it has so far.
    index: ValueId,
    computed: FxHashSet<ValueId>,
    copying: u32,
}

pub(super) fn emit(mut strips: Strips<'_, '_>, expanded: &[ValueId]) {
    let (outline, span, left) = (strips.outline, strips.span, strips.left);
    let body = outline.body();
    let (arrays, saved_stack) = add_arrays(&mut strips, expanded);
    let mut builder = strips.control("length");
    let most = builder.number(&COUNT, span.into());
    let length = builder.intrinsic(Intrinsic::UMin, COUNT, &[left, most]);

    let mut distributor = Distributor {
        own: Distribution::new(outline, std::mem::take(&mut strips.varying)),
        strips,
        cloner: Cloner::of_original(body),
        arrays,
        length,
        index: length,
        computed: FxHashSet::default(),
        copying: 0,
    };
    for position in 0..distributor.own.blocks.len() {
        match outline.inner_loop(distributor.own.blocks[position]) {
            Some(inner) => distributor.inner_loop(position, inner),
            None => distributor.block(position),
        }
    }
    if let Some(saved) = saved_stack {
        let mut builder = distributor.strips.control("stack.end");
        builder.intrinsic(Intrinsic::StackRestore, Type::Void, &[saved]);
    }
    distributor.strips.close(length, 1, |_| unreachable!("all its phis are counters"));
}

/// The array for each of these values, and the stack to restore when the strip ends, if any.
///
/// Arrays in the frame would add up over a function's nests and a recursion's levels. So they last
/// only for the strip, which makes no calls.
fn add_arrays(
    strips: &mut Strips<'_, '_>,
    expanded: &[ValueId],
) -> (FxHashMap<ValueId, ValueId>, Option<ValueId>) {
    let mut arrays = FxHashMap::default();
    if expanded.is_empty() {
        return (arrays, None);
    }
    let pointer = Type::Pointer(strips.editor.target().stack_space);
    let mut builder = strips.control("stack");
    let saved = builder.intrinsic(Intrinsic::StackSave, pointer.clone(), &[]);
    // The block of a single strip may join the function's entry, where an `alloca` of a fixed size is
    // a part of the frame and is never given back. So each size has a zero added that nothing folds.
    let null = builder.editor.zero(pointer);
    let is_null = builder.role("stack.null").compare(Predicate::Eq, saved, null);
    let slack = builder.role("slack").resize(is_null, 64, false);
    for &value in expanded {
        let bytes = element_size(strips.outline, value) * u64::from(strips.span);
        let mut builder = strips.builder(value, "bytes");
        let bytes = builder.number(&COUNT, bytes.into());
        let (size, origin) = (builder.add(slack, bytes), Origin::derived(value, "array"));
        let array = add_scratch_at(strips.editor, Position::End(strips.block), size, origin);
        arrays.insert(value, array);
    }
    (arrays, Some(saved))
}

fn element_size(outline: &Outline<'_>, value: ValueId) -> u64 {
    let body = outline.body();
    body.target().store_size(body.ty(value)).expect("a lane has a size")
}

impl Distributor<'_, '_> {
    fn inner_loop(&mut self, position: usize, inner: SimpleLoop) {
        let (flow, body) = (self.own.outline.flow(), self.own.outline.body());
        let (before, header) = (self.strips.enter(inner.header, "outer"), self.strips.block);
        let shared =
            Vec::from_iter(body.phis(inner.header).filter(|phi| !self.own.varying.contains(phi)));
        for &old in &shared {
            let start = [(before, self.fetch(inner.start(body.get(old))))];
            let phi = self.strips.builder(old, "outer").phi(body.ty(old).clone(), start);
            self.cloner.map_value(old, phi);
        }
        self.block(position);
        for old in shared {
            let next = self.fetch(inner.next(body.get(old)));
            self.strips.editor.add_incoming(self.cloner.value(old), self.strips.block, next);
        }
        let test = inner.exit_branch(flow, inner.latch).expect("it has a count");
        let test = (self.fetch(test.condition), test.stays_if);
        self.strips.repeat(inner, header, test, remainder_hints(flow, inner.id));
    }

    /// What the strip has in common, and then a loop over the strip for the rest.
    fn block(&mut self, position: usize) {
        let (outline, block) = (self.own.outline, self.own.blocks[position]);
        self.copying = self.strips.editor.begin_copying("inner");
        let (varying, shared): (Vec<ValueId>, Vec<ValueId>) =
            outline.statements(block).partition(|value| self.own.varying.contains(value));
        for value in shared {
            self.compute(value);
        }
        let handed_on = self.own.handed_on(position);
        let has_effect = |value: &ValueId| {
            outline.body().op(*value) == Op::Store || self.arrays.contains_key(value)
        };
        if handed_on.is_empty() && !varying.iter().any(has_effect) {
            return;
        }

        let (before, header) = (self.strips.enter(block, "inner"), self.strips.block);
        let mut builder = self.strips.control("index");
        let zero = builder.number(&COUNT, 0);
        self.index = builder.phi(COUNT, [(before, zero)]);
        self.computed.clear();
        // The values for the phis' next iteration take the place of those of this one.
        for phi in outline
            .body()
            .phis(block)
            .filter(|phi| self.arrays.contains_key(phi))
            .collect::<Vec<_>>()
        {
            self.load_element(phi, phi);
        }
        for value in varying {
            self.compute(value);
            if self.arrays.contains_key(&value) {
                self.store_element(value, value);
            }
        }
        for (phi, value) in handed_on {
            self.store_element(phi, value);
        }

        let (index, length, mut builder) =
            (self.index, self.length, self.strips.control("index.next"));
        let one = builder.number(&COUNT, 1);
        let next = builder.binary_with(BinaryOp::Add, Flags::NUW | Flags::NSW, index, one);
        let again = builder.role("again").compare(Predicate::Ult, next, length);
        self.strips.editor.add_incoming(index, header, next);
        // Unrolled copies of an access that crosses rows would each take a register.
        self.strips.repeat(
            outline.shape,
            header,
            (again, true),
            Some(LoopHints { no_runtime_unroll: true, ..LoopHints::default() }),
        );
    }

    fn compute(&mut self, value: ValueId) {
        for &operand in self.own.outline.body().get(value).operands {
            self.fetch(operand);
        }
        self.strips.copy(&mut self.cloner, value, self.copying);
        self.computed.insert(value);
    }

    /// The copy of a value on the current iteration of the strip. The cloner then maps to it.
    fn fetch(&mut self, wanted: ValueId) -> ValueId {
        let value = self.own.resolve(wanted);
        if self.own.varying.contains(&value) && !self.computed.contains(&value) {
            let counter = self.own.outline.steps.iter().position(|own| own.0 == value);
            let holder =
                self.own.phi_holding(value).or(self.arrays.contains_key(&value).then_some(value));
            match (counter.and_then(|position| self.strips.counter(position, self.index)), holder) {
                (Some(counter), _) => self.cloner.map_value(value, counter),
                (None, Some(holder)) => self.load_element(holder, value),
                (None, None) => self.compute(value),
            }
            self.computed.insert(value);
        }
        let copy = self.cloner.value(value);
        if wanted != value {
            self.cloner.map_value(wanted, copy);
        }
        copy
    }

    fn element(&mut self, holder: ValueId) -> (ValueId, Option<u8>) {
        let (size, array, index) =
            (element_size(self.own.outline, holder), self.arrays[&holder], self.index);
        let mut builder = self.strips.builder(holder, "element");
        let bytes = builder.number(&COUNT, size.into());
        let offset = builder.mul(index, bytes);
        (builder.offset(array, offset), Some(size.trailing_zeros() as u8))
    }

    fn load_element(&mut self, holder: ValueId, value: ValueId) {
        let ((address, align), ty) =
            (self.element(holder), self.own.outline.body().ty(value).clone());
        let loaded = self.strips.builder(value, "expanded").load(ty, address, align);
        self.cloner.map_value(value, loaded);
        self.computed.insert(value);
    }

    fn store_element(&mut self, holder: ValueId, value: ValueId) {
        let (stored, (address, align)) = (self.fetch(value), self.element(holder));
        self.strips.builder(holder, "expanded").store(stored, address, align);
    }
}
