//! `switch`, as a binary search over jump tables and ranges of cases.

use std::collections::BTreeMap;

use chrec_ir::{BlockId, Int, Intrinsic, Op, Predicate};
use cranelift_codegen::ir::{Block, InstBuilder, JumpTableData, Value};

use super::Translator;
use super::branches::EdgeBlocks;
use super::scalars::Kind;
use crate::compiled::{Supported, refuse};

/// Fewer ranges than this are tested one by one.
const MIN_TABLE_RANGES: usize = 4;
/// A table has at most so many entries for each of its ranges.
const ENTRIES_PER_RANGE: u64 = 8;

/// Consecutive cases with one target.
#[derive(Clone, Copy)]
struct CaseRange {
    first: u64,
    last: u64,
    target: Block,
}

/// The number that is tested, of 32 or 64 bits, and where it goes if no case fits.
#[derive(Clone, Copy)]
struct Test {
    value: Value,
    width: u32,
    otherwise: Block,
}

impl Translator<'_> {
    pub(super) fn switch(&mut self, data: chrec_ir::Value<'_>, block: BlockId) -> Supported<()> {
        let (width, tested) =
            (Kind::of(self.type_of(data.operands[0]))?.bits(), self.scalar(data.operands[0])?);
        let numbers = data.operands[1..].iter().map(|&case| self.body.as_int(case));
        let Some(numbers) = numbers.collect::<Option<Vec<Int>>>() else {
            return refuse("a case that is not a number");
        };
        if let Op::Intrinsic(order @ (Intrinsic::SCompare | Intrinsic::UCompare)) =
            self.body.op(data.operands[0])
            && self.may_look_through()
        {
            return self.switch_on_order(data, &numbers, order == Intrinsic::SCompare, block);
        }
        let mut edges = EdgeBlocks::default();
        let otherwise = self.edge_block(data.targets[0], &mut edges);
        let mut by_high_word = BTreeMap::<u64, Vec<(u64, Block)>>::new();
        for (number, &target) in numbers.into_iter().map(Int::unsigned).zip(&data.targets[1..]) {
            by_high_word
                .entry((number >> 64) as u64)
                .or_default()
                .push((number as u64, self.edge_block(target, &mut edges)));
        }
        if width <= 64 {
            let wide = width.next_multiple_of(32);
            let value = self.resize(tested, width, wide, false);
            self.search(
                Test { value, width: wide, otherwise },
                by_high_word.remove(&0).unwrap_or_default(),
            );
        } else {
            let (low, high) = self.builder.ins().isplit(tested);
            let seconds: Vec<_> =
                by_high_word.keys().map(|&word| (word, self.new_block())).collect();
            self.search(Test { value: high, width: 64, otherwise }, seconds.clone());
            for ((_, second), cases) in seconds.into_iter().zip(by_high_word.into_values()) {
                self.builder.switch_to_block(second);
                self.search(Test { value: low, width: 64, otherwise }, cases);
            }
        }
        self.fill_edges(block, edges);
        Ok(())
    }

    /// Compares the two numbers themselves, and not the result of their three-way comparison.
    fn switch_on_order(
        &mut self,
        data: chrec_ir::Value<'_>,
        numbers: &[Int],
        signed: bool,
        block: BlockId,
    ) -> Supported<()> {
        let sides = self.body.get(data.operands[0]).operands;
        let (width, left, right) = (
            Kind::of(self.type_of(sides[0]))?.bits(),
            self.scalar(sides[0])?,
            self.scalar(sides[1])?,
        );
        let mut edges = EdgeBlocks::default();
        let [less, equal, greater] = [-1, 0, 1].map(|order| {
            let case = numbers.iter().position(|number| number.signed() == order);
            self.edge_block(data.targets[case.map_or(0, |case| case + 1)], &mut edges)
        });
        let (is_greater, other) = (
            self.compare(Predicate::less(signed, true).swapped(), width, left, right),
            self.new_block(),
        );
        self.builder.ins().brif(is_greater, greater, &[], other, &[]);
        self.builder.switch_to_block(other);
        let is_equal = self.compare(Predicate::Eq, width, left, right);
        self.builder.ins().brif(is_equal, equal, &[], less, &[]);
        self.fill_edges(block, edges);
        Ok(())
    }

    fn search(&mut self, test: Test, mut cases: Vec<(u64, Block)>) {
        cases.sort_unstable();
        let runs = cases.chunk_by(|low, high| (low.0 + 1, low.1) == *high);
        let range = |run: &[(u64, Block)]| CaseRange {
            first: run[0].0,
            last: run[run.len() - 1].0,
            target: run[0].1,
        };
        let ranges: Vec<_> = runs.map(range).collect();
        self.search_clusters(test, &clusters(&ranges));
    }

    fn search_clusters(&mut self, test: Test, clusters: &[&[CaseRange]]) {
        match *clusters {
            [] => _ = self.builder.ins().jump(test.otherwise, &[]),
            [table @ [_, _, ..]] => self.look_up(test, table),
            [&[range], ref rest @ ..] if clusters.len() < MIN_TABLE_RANGES => {
                let is_inside = match range.last - range.first {
                    0 => self.compare_with(
                        Predicate::Eq,
                        test.value,
                        Int::new(test.width, range.first.into()),
                    ),
                    span => {
                        let distance = self.distance_from(test, range.first);
                        self.compare_with(
                            Predicate::Ule,
                            distance,
                            Int::new(test.width, span.into()),
                        )
                    }
                };
                let next = if rest.is_empty() { test.otherwise } else { self.new_block() };
                self.builder.ins().brif(is_inside, range.target, &[], next, &[]);
                if !rest.is_empty() {
                    self.builder.switch_to_block(next);
                    self.search_clusters(test, rest);
                }
            }
            _ => {
                let (lower, upper) = clusters.split_at(clusters.len() / 2);
                let is_lower = self.compare_with(
                    Predicate::Ult,
                    test.value,
                    Int::new(test.width, upper[0][0].first.into()),
                );
                let blocks = [self.new_block(), self.new_block()];
                self.builder.ins().brif(is_lower, blocks[0], &[], blocks[1], &[]);
                for (block, half) in blocks.into_iter().zip([lower, upper]) {
                    self.builder.switch_to_block(block);
                    self.search_clusters(test, half);
                }
            }
        }
    }

    fn look_up(&mut self, test: Test, ranges: &[CaseRange]) {
        let (first, mut targets) = (ranges[0].first, Vec::new());
        for range in ranges {
            targets.resize((range.first - first) as usize, test.otherwise);
            targets.resize((range.last - first) as usize + 1, range.target);
        }
        let mut position = self.distance_from(test, first);
        if test.width == 64 {
            let is_inside =
                self.compare_with(Predicate::Ult, position, Int::new(64, targets.len() as u128));
            let inside = self.new_block();
            self.builder.ins().brif(is_inside, inside, &[], test.otherwise, &[]);
            self.builder.switch_to_block(inside);
            position = self.resize(position, 64, 32, false);
        }
        self.jump_through_table(position, &targets, test.otherwise);
    }

    fn distance_from(&mut self, test: Test, first: u64) -> Value {
        if first == 0 {
            return test.value;
        }
        let negated = self.int(Int::new(test.width, first.wrapping_neg().into()));
        self.builder.ins().iadd(test.value, negated)
    }

    /// `position` has 32 bits.
    pub(super) fn jump_through_table(
        &mut self,
        position: Value,
        targets: &[Block],
        otherwise: Block,
    ) {
        let mut call = |target: Block| self.builder.func.dfg.block_call(target, &[]);
        let entries: Vec<_> = targets.iter().map(|&target| call(target)).collect();
        let table = JumpTableData::new(call(otherwise), &entries);
        let table = self.builder.create_jump_table(table);
        self.builder.ins().br_table(position, table);
    }
}

/// Cuts the ranges into single ones, and runs that are dense enough for a table.
fn clusters(mut ranges: &[CaseRange]) -> Vec<&[CaseRange]> {
    let mut clusters = Vec::new();
    while let Some(start) = ranges.first() {
        // The first few may be sparser, since the later ones often make up for it.
        let is_dense = |&(range, count): &(&CaseRange, u64)| {
            range.last - start.first < (count + 2) * ENTRIES_PER_RANGE
        };
        let dense = ranges.iter().zip(1..).take_while(is_dense).count();
        let (cluster, rest) = ranges.split_at(if dense < MIN_TABLE_RANGES { 1 } else { dense });
        clusters.push(cluster);
        ranges = rest;
    }
    clusters
}
