//! `assert-dependences`: makes a nest check, as it runs, that it has no dependence but those claimed.
//!
//! Each load and store has a small table, indexed by address, of where it has run and on which
//! iterations. An access looks itself up in the tables of the others. Where it overlaps an entry, the
//! distance must be one that [`dependences`] gives, for each loop whose present run holds both.

use chrec_analysis::{Flow, LoopId};
use chrec_dependence::{Access, Dependence, accesses, dependences};
use chrec_ir::{
    AttributeFlags, BinaryOp, BlockId, Builder, Int, Intrinsic, Op, Origin, Predicate, Type, Value,
    ValueId,
};

use super::assert_scev::report::{self, Claim};
use super::assert_scev::{as_integer, checks_at};
use crate::PassContext;
use crate::utilities::{SimpleLoop, add_scratch};

super::pass!(AssertDependences, "assert-dependences", Nest, run);

const MESSAGE: &[u8; 40] = b"assert-dependences: a false claim on the";
/// Each pair of accesses gets code of its own.
const MAX_ACCESSES: usize = 16;
/// How many entries a table has. A later address takes the place of an earlier one.
const ENTRIES: u64 = 128;
const WORD: Type = Type::Int(64);

/// An access and its table. An entry holds an address, or zero, and an iteration number for each loop.
struct Watched {
    value: ValueId,
    block: BlockId,
    writes: bool,
    pointer: ValueId,
    size: u32,
    /// The loops around it, outermost first, each with its iteration number.
    loops: Vec<(LoopId, ValueId)>,
    table: ValueId,
}

fn run(context: &mut PassContext<'_>) {
    let (db, code, flow) = (context.db(), context.code(), context.flow());
    let Some(outermost) = flow.loops.outermost().next() else { return };
    let is_watched = |access: &&Access<'_>| {
        access.place.is_some_and(|place| *flow.body.ty(place.pointer) == Type::POINTER)
    };
    let plain: Vec<&Access<'_>> = accesses(db, code, outermost).iter().filter(is_watched).collect();
    if let Err(reason) = check_worth_watching(flow, outermost, &plain) {
        return context.declined(outermost, reason);
    }

    let (mut expander, origin) = (context.expander(), Origin::fresh("check"));
    let [zero, one] = [0, 1].map(|number| expander.editor.int(Int::new(64, number)));
    let mut watched = Vec::new();
    for &Access { value, block, writes, place } in plain {
        let mut loops = Vec::new();
        for id in flow.loops.ancestors(flow.loops.innermost(block)) {
            loops.insert(0, (id, expander.counter(SimpleLoop::of(flow, id), zero, one, &origin)));
        }
        let bytes = ENTRIES * 8 * (loops.len() as u64 + 1);
        let editor = &mut expander.editor;
        let table = add_scratch(editor, bytes, Origin::fresh("table"));
        let (nothing, length) = (editor.zero(Type::Int(8)), editor.int(Int::new(64, bytes.into())));
        let arguments = [table, nothing, length, editor.bool(false)];
        let end = editor.before_terminator(SimpleLoop::of(flow, outermost).preheader);
        checks_at(editor, end).intrinsic(Intrinsic::MemorySet, Type::Void, &arguments);
        let place = place.expect("it is plain");
        watched.push(Watched {
            value,
            block,
            writes,
            pointer: place.pointer,
            size: place.size,
            loops,
            table,
        });
    }

    let (mut editor, mut verdicts) = (expander.editor, Vec::new());
    let word = Claim::Order.word(&mut editor);
    for in_block in watched.chunk_by(|one, next| one.block == next.block) {
        let end = editor.before_terminator(in_block[0].block);
        let mut builder = checks_at(&mut editor, end);
        let mut verdict = zero;
        for now in in_block {
            let address =
                as_integer(&mut builder, now.pointer, 64).expect("the plan has made sure");
            for earlier in watched.iter().filter(|earlier| earlier.writes || now.writes) {
                let is_false = is_unclaimed(context, &mut builder, earlier, now, address);
                verdict = builder.select(is_false, word, verdict);
            }
            now.record(&mut builder, address);
        }
        verdicts.push((in_block[0].block, verdict));
    }
    report::add_branches(&mut editor, MESSAGE, &verdicts);
    context.changed(outermost, "its dependences are checked as it runs");
    context.commit_tidy(editor);
}

fn check_worth_watching(
    flow: &Flow,
    outermost: LoopId,
    plain: &[&Access<'_>],
) -> Result<(), &'static str> {
    if !plain.iter().any(|access| access.writes) {
        return Err("it stores nothing");
    }
    if plain.len() > MAX_ACCESSES {
        return Err("it has too many accesses");
    }
    // Iteration numbers would not tell two runs of an inner loop apart.
    if flow.has_irreducible_cycle() {
        return Err("it holds a cycle with several entries");
    }
    // A new object may get the address of a dead one, and no dependence joins the two.
    if flow.instructions_of(outermost).any(|value| makes_object(flow.body.get(value))) {
        return Err("it makes objects, which may share an address");
    }
    if flow.body.target().pointer(0).integral { Ok(()) } else { Err("its pointers are no numbers") }
}

fn makes_object(data: Value<'_>) -> bool {
    matches!(data.op, Op::Alloca | Op::Intrinsic(Intrinsic::LifetimeStart))
        || data.op.has_callee() && data.has(AttributeFlags::NOALIAS)
}

/// Whether `now` overlaps the entry that `earlier` has for its address, against what is claimed.
fn is_unclaimed(
    context: &PassContext<'_>,
    builder: &mut Builder<'_>,
    earlier: &Watched,
    now: &Watched,
    address: ValueId,
) -> ValueId {
    let entry = earlier.entry(builder, address);
    let load = |builder: &mut Builder<'_>, position: usize| {
        let field = field(builder, entry, position);
        builder.load(WORD, field, Some(3))
    };
    let [reach, both] =
        [now.size - 1, now.size - 1 + earlier.size].map(|own| builder.number(&WORD, own.into()));
    let (old_address, last_byte) = (load(builder, 0), builder.add(address, reach));
    let gap = builder.sub(last_byte, old_address);
    let mut applies = builder.compare(Predicate::Ult, gap, both);

    let common = earlier.loops.iter().zip(&now.loops).take_while(|(one, other)| one.0 == other.0);
    let mut distances = Vec::new();
    for (position, (_, &(_, iteration))) in common.enumerate() {
        let old_iteration = load(builder, position + 1);
        distances.push(builder.sub(iteration, old_iteration));
    }
    let (mut is_false, zero) = (builder.editor.bool(false), builder.number(&WORD, 0));
    for level in 0..distances.len() {
        let is_pair =
            |one, other| [(one, other), (other, one)].contains(&(earlier.value, now.value));
        let claims = dependences(context.db(), context.code(), now.loops[level].0);
        if let Some(claims) =
            claims.filter(|own| !own.unknown.iter().any(|pair| is_pair(pair.first, pair.second)))
        {
            let mut is_unlike_all = applies;
            for claim in
                claims.known.iter().filter(|own| (own.from, own.to) == (earlier.value, now.value))
            {
                let is_unlike = is_outside(builder, claim, &distances[level..]);
                is_unlike_all = builder.and(is_unlike_all, is_unlike);
            }
            is_false = builder.or(is_false, is_unlike_all);
        }
        // The next loop's claims are about one run of it.
        let is_same_iteration = builder.compare(Predicate::Eq, distances[level], zero);
        applies = builder.and(applies, is_same_iteration);
    }
    is_false
}

/// Whether some distance is out of the bounds that a dependence has for it.
fn is_outside(builder: &mut Builder<'_>, claim: &Dependence, distances: &[ValueId]) -> ValueId {
    let mut any = builder.editor.bool(false);
    for (bounds, &distance) in claim.distances.iter().zip(distances) {
        for (predicate, bound) in
            [(Predicate::Slt, bounds.least), (Predicate::Sgt, bounds.greatest)]
        {
            let Some(bound) = bound else { continue };
            let bound = builder.number(&WORD, bound.into());
            let is_beyond = builder.compare(predicate, distance, bound);
            any = builder.or(any, is_beyond);
        }
    }
    any
}

fn field(builder: &mut Builder<'_>, entry: ValueId, position: usize) -> ValueId {
    let offset = builder.number(&WORD, 8 * position as i128);
    builder.offset(entry, offset)
}

impl Watched {
    fn entry(&self, builder: &mut Builder<'_>, address: ValueId) -> ValueId {
        let numbers =
            [self.size.ilog2().into(), i128::from(ENTRIES) - 1, 8 * (self.loops.len() as i128 + 1)];
        let [shift, mask, bytes] = numbers.map(|number| builder.number(&WORD, number));
        let element = builder.binary(BinaryOp::LShr, address, shift);
        let number = builder.and(element, mask);
        let offset = builder.mul(number, bytes);
        builder.offset(self.table, offset)
    }

    fn record(&self, builder: &mut Builder<'_>, address: ValueId) {
        let entry = self.entry(builder, address);
        let words = [address].into_iter().chain(self.loops.iter().map(|own| own.1));
        for (position, word) in words.enumerate() {
            let field = field(builder, entry, position);
            builder.store(word, field, Some(3));
        }
    }
}
