//! Unroll-and-jam: each block of the chain holds a copy of itself for each iteration of a strip.
//!
//! ```text
//! for i { s = 0; for k in 0..=i { s += a[i][k] * x[k] }  y[i] = s }
//!
//! for i, by 2 {
//!   s = 0; t = 0
//!   for k in 0..=i { s += a[i][k] * x[k];  t += a[i + 1][k] * x[k] }
//!   y[i] = s
//!   for k in i + 1..=i + 1 { t += a[i + 1][k] * x[k] }
//!   y[i + 1] = t
//! }
//! ```
//!
//! A triangular loop is jammed for as long as its shortest copy runs. Each other copy then does the
//! rest on its own, just before its tail.

use chrec_ir::{BlockId, Cloner, LoopHints, Op, Origin, Position, ValueId};

use super::outline::{Outline, Slope, exit_of};
use super::plan::Reuse;
use super::strips::{COUNT, Strips};
use crate::utilities::{SimpleLoop, remainder_hints};

/// One iteration of a strip.
struct Iteration<'db> {
    cloner: Cloner<'db>,
    copying: u32,
}

struct Jammer<'a, 'db> {
    strips: Strips<'a, 'db>,
    outline: &'a Outline<'db>,
    reuse: &'a Reuse,
    iterations: Vec<Iteration<'db>>,
}

pub(super) fn emit<'a>(mut strips: Strips<'a, '_>, reuse: &'a Reuse) {
    let (outline, span) = (strips.outline, strips.span);
    let (body, shape) = (outline.body(), outline.shape);
    let mut iterations = Vec::new();
    for number in 0..span {
        let mut cloner = Cloner::of_original(body);
        let number = strips.control("number").number(&COUNT, number.into());
        for (position, &(phi, _)) in outline.steps.iter().enumerate() {
            cloner
                .map_value(phi, strips.counter(position, number).unwrap_or(strips.phis[position]));
        }
        iterations.push(Iteration { cloner, copying: strips.editor.begin_copying("jam") });
    }

    let mut jammer = Jammer { strips, outline, reuse, iterations };
    let mut previous = None;
    for &block in &outline.chain {
        match outline.inner_loop(block) {
            Some(inner) => jammer.jam_loop(inner),
            None => jammer.jam_block(previous, block),
        }
        previous = Some(block);
    }
    for number in 0..span as usize {
        jammer.finish_iteration(number);
    }

    let Jammer { mut strips, iterations, .. } = jammer;
    let (done, last) =
        (strips.control("done").number(&COUNT, span.into()), &iterations[span as usize - 1]);
    strips.close(done, span, |phi| last.cloner.value(shape.next(body.get(phi))));
}

impl Jammer<'_, '_> {
    /// The iteration whose inner loops end first.
    fn shortest(&self) -> usize {
        if self.outline.slope == Slope::Falling { self.iterations.len() - 1 } else { 0 }
    }

    /// Says that the first iteration's copy of a value serves for all.
    fn share(&mut self, value: ValueId) {
        let copy = self.iterations[0].cloner.value(value);
        for iteration in &mut self.iterations {
            iteration.cloner.map_value(value, copy);
        }
    }

    /// How many copies of a value there are.
    fn copies_of(&self, value: ValueId) -> usize {
        if self.strips.varying.contains(&value) { self.iterations.len() } else { 1 }
    }

    /// A block of the outer loop, which is entered from `previous` unless it is the header.
    fn jam_block(&mut self, previous: Option<BlockId>, block: BlockId) {
        let body = self.outline.body();
        for phi in body.phis(block) {
            let Some(value) = previous.and_then(|from| body.get(phi).incoming_from(from)) else {
                continue;
            };
            for Iteration { cloner, .. } in &mut self.iterations {
                cloner.map_value(phi, cloner.value(value));
            }
        }
        self.jam_statements(block);
    }

    fn jam_statements(&mut self, block: BlockId) {
        let (body, last) = (self.outline.body(), self.iterations.len() - 1);
        let mut contents: Vec<Option<ValueId>> = vec![None; self.reuse.cells.len()];
        for number in 0..=last {
            for value in self.outline.statements(block) {
                let (copies, is_store) = (self.copies_of(value), body.op(value) == Op::Store);
                if let Some(&(_, store)) = self.reuse.forwarded.iter().find(|own| own.0 == value)
                    && number > 0
                {
                    let stored = self.iterations[number - 1].cloner.value(body.operand(store, 0));
                    self.iterations[number].cloner.map_value(value, stored);
                    continue;
                }
                let Iteration { cloner, copying } = &mut self.iterations[number];
                let cell = self.reuse.cells.iter().position(|cell| cell.contains(&value));
                match cell.map(|cell| &mut contents[cell]) {
                    _ if number >= copies || self.reuse.sunk.contains(&value) => continue,
                    Some(content) if is_store => {
                        *content = Some(cloner.value(body.operand(value, 0)));
                        if number == last {
                            self.strips.copy(cloner, value, *copying);
                        }
                    }
                    Some(&mut Some(content)) => cloner.map_value(value, content),
                    _ => self.strips.copy(cloner, value, *copying),
                }
                if copies == 1 {
                    self.share(value);
                }
            }
        }
    }

    fn jam_loop(&mut self, inner: SimpleLoop) {
        let (flow, body) = (self.outline.flow(), self.outline.body());
        let (before, header) = (self.strips.enter(inner.header, "jam"), self.strips.block);
        let mut phis = Vec::new();
        for old in body.phis(inner.header) {
            for number in 0..self.copies_of(old) {
                let cloner = &mut self.iterations[number].cloner;
                let start = [(before, cloner.value(inner.start(body.get(old))))];
                let phi = self.strips.builder(old, "jam").phi(body.ty(old).clone(), start);
                cloner.map_value(old, phi);
                phis.push((phi, number, inner.next(body.get(old))));
            }
            if self.copies_of(old) == 1 {
                self.share(old);
            }
        }
        self.jam_statements(inner.header);
        for (phi, number, next) in phis {
            self.strips.editor.add_incoming(
                phi,
                header,
                self.iterations[number].cloner.value(next),
            );
        }
        let test = self.strips.latch_test(&self.iterations[self.shortest()].cloner, inner);
        let hints = LoopHints { no_runtime_unroll: true, ..flow.hints(inner.id) };
        self.strips.repeat(inner, header, test, Some(hints));
        for &store in self.reuse.sunk.iter().filter(|&&own| flow.is_inside(own, inner.id)) {
            for Iteration { cloner, copying } in &mut self.iterations {
                self.strips.copy(cloner, store, *copying);
            }
        }
    }

    /// What is left of one iteration after the chain.
    fn finish_iteration(&mut self, number: usize) {
        let (outline, body) = (self.outline, self.outline.body());
        if number > 0 {
            for &(phi, _) in outline.steps.iter().filter(|own| own.1.is_none()) {
                let carried =
                    self.iterations[number - 1].cloner.value(outline.shape.next(body.get(phi)));
                self.iterations[number].cloner.map_value(phi, carried);
            }
        }
        let inner = outline.last_loop();
        let results = match outline.slope {
            Slope::Rising | Slope::Falling if number != self.shortest() => {
                self.finish_loop(number, inner)
            }
            _ => self.results(number, inner),
        };
        for (phi, result) in body.phis(outline.tail[0]).zip(results) {
            self.iterations[number].cloner.map_value(phi, result);
        }
        self.copy_tail(number);
    }

    /// What the phis after an inner loop take from its latest copy.
    fn results(&self, number: usize, inner: SimpleLoop) -> Vec<ValueId> {
        let (body, cloner) = (self.outline.body(), &self.iterations[number].cloner);
        let phis = body.phis(exit_of(self.outline.flow(), inner.header));
        phis.map(|phi| cloner.value(body.operand(phi, 0))).collect()
    }

    /// Goes on with a triangular loop for one iteration alone, and gives its results.
    fn finish_loop(&mut self, number: usize, inner: SimpleLoop) -> Vec<ValueId> {
        let (flow, body) = (self.outline.flow(), self.outline.body());
        let (before, early_results) = (self.strips.block, self.results(number, inner));
        let (strips, cloner) = (&mut self.strips, &mut self.iterations[number].cloner);
        let (goes_on, stays_if) = strips.latch_test(cloner, inner);
        let next = |cloner: &Cloner<'_>, old| cloner.value(inner.next(body.get(old)));
        let starts: Vec<ValueId> = body.phis(inner.header).map(|old| next(cloner, old)).collect();

        let (header, copying) =
            (strips.add_block(inner.header, "alone"), strips.editor.begin_copying("alone"));
        strips.block = header;
        for (old, start) in body.phis(inner.header).zip(starts) {
            cloner.map_value(
                old,
                strips.builder(old, "alone").phi(body.ty(old).clone(), [(before, start)]),
            );
        }
        for value in self.outline.statements(inner.header) {
            strips.copy(cloner, value, copying);
        }
        for old in body.phis(inner.header) {
            strips.editor.add_incoming(cloner.value(old), header, next(cloner, old));
        }
        let test = strips.latch_test(cloner, inner);
        strips.repeat(inner, header, test, remainder_hints(flow, inner.id));
        let after = std::mem::replace(&mut strips.block, before);
        let [if_true, if_false] = if stays_if { [header, after] } else { [after, header] };
        strips.control("branch").branch(goes_on, if_true, if_false);
        strips.block = after;

        let results = early_results.into_iter().zip(self.results(number, inner));
        let merge = |(old, (early, late))| {
            self.strips
                .builder(old, "joined")
                .phi(body.ty(old).clone(), [(before, early), (header, late)])
        };
        body.phis(self.outline.tail[0]).zip(results).map(merge).collect()
    }

    /// The first block's phis are mapped already. The others lose the edges from guards.
    fn copy_tail(&mut self, number: usize) {
        let Outline { ref tail, shape, .. } = *self.outline;
        let (body, strips) = (self.outline.body(), &mut self.strips);
        let Iteration { cloner, copying } = &mut self.iterations[number];
        cloner.map_block(tail[0], strips.block);
        for &block in &tail[1..] {
            strips.block = strips.add_block(block, "jam");
            cloner.map_block(block, strips.block);
        }
        for &block in tail {
            strips.block = cloner.block(block);
            for old in body.phis(block).filter(|_| block != tail[0]) {
                let incoming = body.get(old).incoming().filter(|(from, _)| tail.contains(from));
                let incoming =
                    incoming.map(|(from, value)| (cloner.block(from), cloner.value(value)));
                let phi = strips.builder(old, "jam").phi(body.ty(old).clone(), incoming);
                cloner.map_value(old, phi);
            }
            for value in self.outline.statements(block) {
                strips.copy(cloner, value, *copying);
            }
            if block != shape.latch {
                let (branch, end) = (body.terminator(block), Position::End(strips.block));
                cloner.copy(strips.editor, branch, end, Origin::kept(branch).copied(*copying));
                cloner.remap(strips.editor);
            }
        }
        strips.block = cloner.block(shape.latch);
    }
}
