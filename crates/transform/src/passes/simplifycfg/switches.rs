//! Thins out a switch, and turns one that only picks constants into arithmetic or a table.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use chrec_ir::{
    AttributeFlags, BinaryOp, BlockId, Contents, Editor, Flags, FunctionFlags, Global, Instruction,
    Int, Op, Payload, Position, Predicate, Type, ValueId,
};

/// With fewer cases, comparisons are as fast.
const MIN_CASES: usize = 3;
/// How many entries a table may have, and how many for each case.
const MAX_ENTRIES: u128 = 1024;
const MAX_ENTRIES_PER_CASE: u128 = 4;
/// How many phis one switch may feed.
const MAX_TABLES: usize = 4;

/// Says whether it changed anything. Unreachable blocks are left for the caller.
///
/// A table in memory lasts as long as the program, so code that is edited while it runs gets none.
pub(super) fn simplify_switches(
    editor: &mut Editor,
    blocks: &[BlockId],
    may_add_tables: bool,
) -> bool {
    let before = editor.changes();
    for &block in blocks {
        let switch = editor.terminator(block);
        if editor.op(switch) == Op::Switch {
            drop_default_cases(editor, switch);
            if let Some(lookup) = Lookup::of(editor, switch)
                && (may_add_tables
                    || lookup
                        .tables
                        .iter()
                        .all(|(_, entries)| is_linear(entries) || fits_word(entries)))
            {
                lookup.emit(editor, switch);
            }
        }
    }
    editor.changes() != before
}

/// Removes the cases that go where the default does, or to a bare `unreachable`.
fn drop_default_cases(editor: &mut Editor, switch: ValueId) {
    let data = editor.get(switch);
    let is_idle = |target: BlockId| target == data.targets[0] || is_unreachable(editor, target);
    if data.weights().is_empty() && data.targets[1..].iter().any(|&target| is_idle(target)) {
        let kept = data
            .incoming()
            .enumerate()
            .filter(|&(position, (target, _))| position == 0 || !is_idle(target));
        editor.set_incoming(switch, kept.map(|entry| entry.1).collect::<Vec<_>>());
    }
}

fn is_unreachable(editor: &Editor, block: BlockId) -> bool {
    editor.first(block).is_some_and(|first| editor.op(first) == Op::Unreachable)
}

/// A switch whose cases all lead to one block, and give its phis integer constants.
struct Lookup {
    join: BlockId,
    /// The least case.
    first: Int,
    /// Each phi, with what it takes for each number from `first` on.
    tables: Vec<(ValueId, Vec<Int>)>,
    length: usize,
}

impl Lookup {
    fn of(editor: &Editor, switch: ValueId) -> Option<Lookup> {
        let data = editor.get(switch);
        let (home, default) = (data.block?, data.targets[0]);
        let forbids_tables = editor.header().attributes.string("no-jump-tables") == Some("true")
            || editor.has_attribute(FunctionFlags::SANITIZED);
        if data.targets.len() <= MIN_CASES
            || forbids_tables
            || editor.target().big_endian
            || data.loop_hints().is_some()
        {
            return None;
        }
        // Where an edge ends up, and the block that it comes from then.
        let arrival = |target: BlockId| match editor.first(target).map(|first| editor.get(first)) {
            Some(jump) if jump.op == Op::Jump && jump.detail.is_none() => (jump.targets[0], target),
            _ => (target, home),
        };
        let join = arrival(data.targets[1]).0;
        let phis = editor.phis(join);
        if !(1..=MAX_TABLES).contains(&phis.len())
            || join == home
            || data.targets[1..].iter().any(|&target| arrival(target).0 != join)
        {
            return None;
        }
        let cases =
            data.incoming().skip(1).map(|(target, case)| Some((editor.as_int(case)?, target)));
        let cases: Vec<(Int, BlockId)> = cases.collect::<Option<_>>()?;
        let (first, last) = (
            cases.iter().min_by_key(|case| case.0.signed())?.0,
            cases.iter().max_by_key(|case| case.0.signed())?.0,
        );
        let length = (last - first).unsigned().checked_add(1)?;
        if first.width() > 64
            || length > MAX_ENTRIES.min(MAX_ENTRIES_PER_CASE * cases.len() as u128)
        {
            return None;
        }
        let filler = match arrival(default) {
            _ if length == cases.len() as u128 || is_unreachable(editor, default) => cases[0].1,
            (to, _) if to == join => default,
            _ => return None,
        };
        let mut targets = vec![filler; length as usize];
        for (case, target) in cases {
            targets[(case - first).unsigned() as usize] = target;
        }
        let table = |&phi: &ValueId| {
            let entry = |&target: &BlockId| {
                editor
                    .as_int(editor.get(phi).incoming_from(arrival(target).1)?)
                    .filter(|entry| entry.width() <= 64)
            };
            Some((phi, targets.iter().map(entry).collect::<Option<_>>()?))
        };
        Some(Lookup {
            join,
            first,
            tables: phis.iter().map(table).collect::<Option<_>>()?,
            length: targets.len(),
        })
    }

    fn emit(self, editor: &mut Editor, switch: ValueId) {
        let home = editor.block_of(switch).expect("a switch ends a block");
        let (tested, default) = (editor.operand(switch, 0), editor.get(switch).targets[0]);
        let block = editor.add_block_after(home, editor.derived_block(home, "lookup"));
        let (last, is_checked) = (
            Int::new(self.first.width(), self.length as u128 - 1),
            !is_unreachable(editor, default),
        );
        let mut builder = editor.before(switch, "index");
        let (first, last) = (builder.int(self.first), builder.int(last));
        let index = builder.sub(tested, first);
        if is_checked {
            let is_outside = builder.role("outside").compare(Predicate::Ugt, index, last);
            builder.branch(is_outside, default, block);
        } else {
            builder.jump(block);
        }
        for (phi, entries) in self.tables {
            let entry = emit_entry(editor, block, phi, index, &entries);
            editor.add_incoming(phi, block, entry);
        }
        let origin = editor.derived(switch, "jump");
        editor.at(Position::End(block)).with_origin(origin).jump(self.join);
        editor.remove(switch);
    }
}

fn is_linear(entries: &[Int]) -> bool {
    entries.windows(2).all(|pair| pair[1] - pair[0] == entries[1] - entries[0])
}

fn needed_bits(entries: &[Int]) -> u32 {
    entries.iter().map(|entry| u128::BITS - entry.unsigned().leading_zeros()).fold(1, u32::max)
}

fn fits_word(entries: &[Int]) -> bool {
    needed_bits(entries) as usize * entries.len() <= 64
}

/// Computes `entries[index]` at the end of `block`, in the cheapest way.
fn emit_entry(
    editor: &mut Editor,
    block: BlockId,
    phi: ValueId,
    index: ValueId,
    entries: &[Int],
) -> ValueId {
    let (width, step) = (entries[0].width(), entries[1] - entries[0]);
    let (is_linear, needed_bits) = (is_linear(entries), needed_bits(entries));
    let bytes = needed_bits.div_ceil(8).next_power_of_two();
    let table = (!is_linear && !fits_word(entries)).then(|| constant_table(editor, entries, bytes));
    let origin = editor.derived(phi, "lookup");
    let mut builder = editor.at(Position::End(block)).with_origin(origin);
    if is_linear {
        let (index, step, start) =
            (builder.resize(index, width, false), builder.int(step), builder.int(entries[0]));
        let distance = builder.mul(index, step);
        return builder.add(distance, start);
    }
    let (index, word) = (builder.resize(index, 64, false), Type::Int(64));
    let entry = if let Some(table) = table {
        let size = builder.number(&word, bytes.into());
        let offset = builder.binary_with(BinaryOp::Mul, Flags::NUW | Flags::NSW, index, size);
        let address = builder.offset_with(Flags::INBOUNDS | Flags::NUSW, table, offset);
        builder.load(Type::Int(bytes * 8), address, Some(bytes.ilog2() as u8))
    } else {
        let packed =
            entries.iter().rev().fold(0, |word, entry| word << needed_bits | entry.unsigned());
        let (packed, size) =
            (builder.int(Int::new(64, packed)), builder.number(&word, needed_bits.into()));
        let amount = builder.binary_with(BinaryOp::Mul, Flags::NUW | Flags::NSW, index, size);
        let (shifted, mask) = (
            builder.binary(BinaryOp::LShr, packed, amount),
            builder.number(&word, (1 << needed_bits) - 1),
        );
        builder.and(shifted, mask)
    };
    builder.resize(entry, width, false)
}

/// A private constant that is named after its bytes, so that equal tables are one.
fn constant_table(editor: &mut Editor, entries: &[Int], size: u32) -> ValueId {
    let bytes: Vec<u8> = entries
        .iter()
        .flat_map(|entry| entry.unsigned().to_le_bytes().into_iter().take(size as usize))
        .collect();
    let hashes = [0_u8, 1]
        .map(|salt| BuildHasherDefault::<DefaultHasher>::default().hash_one((salt, &bytes, size)));
    let name = format!("@chrec.table.{:016x}{:016x}", hashes[0], hashes[1]);
    let table = Instruction::new(Op::Global, Type::POINTER, &[]).with_detail(|detail| {
        detail.attributes.flags =
            AttributeFlags::NOALIAS | AttributeFlags::NONNULL | AttributeFlags::READONLY;
        detail.attributes.align = Some(size.ilog2() as u8);
        detail.attributes.set_dereferenceable(bytes.len() as u64);
        detail.payload = Payload::Global(Global {
            name: Some(name.into()),
            contents: Some(Arc::new(Contents::new(bytes))),
            ..Global::default()
        });
    });
    editor.constant(table)
}
