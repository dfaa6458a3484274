//! `inline`: puts a copy of a callee in the place of a call.
//!
//! The callee has been simplified first, with its own callees inlined, so the copy is small and
//! that work is done once for all callers. [`cost`] says which calls are worth it.

mod attributes;
mod cost;
mod frame;
mod obstacles;
mod places;
mod processor;
mod scopes;
mod unwinding;
mod vectors;
mod verdict;

use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::{
    BlockId, Body, Cloner, Editor, Instruction, Int, Intrinsic, Offsets, Op, Origin, Position,
    TailKind, Type, Value, ValueId,
};
pub use cost::{InlineCost, inline_cost};
pub use obstacles::obstacle_at;
pub use places::Places;
use salsa::Database;
use unwinding::Pads;
pub use verdict::{Caller, Reason, Verdict, is_promising, max_candidate_size};

use crate::across::{Globals, Inlined};
use crate::utilities::{is_fixed_alloca, is_static_alloca, marked_variables};

/// Inlines calls of `caller` in an editor of it.
pub(crate) fn inline_calls(
    db: &dyn Database,
    caller: &Body,
    editor: &mut Editor,
    globals: &mut Globals<'_>,
    calls: &[Inlined],
) {
    let pads = Pads::prepare(caller, editor, calls);
    let mut next = Offsets::default().after(caller);
    let mut starts = Vec::with_capacity(calls.len());
    for inlined in calls {
        starts.push(next);
        next = next.after(&inlined.body);
    }
    // From the last, so that splitting a block moves each instruction once.
    for (inlined, &start) in calls.iter().zip(&starts).rev() {
        let mut cloner = Cloner::of_other(&inlined.body);
        globals.map(editor, inlined, &mut cloner);
        let code = Code::new(db, Arc::clone(&inlined.body));
        let inliner = Inliner {
            editor,
            callee: &inlined.body,
            call: inlined.call,
            start,
            cloner,
            variables: Vec::new(),
            saved_stack: None,
            // The last test goes through phis, which is quadratic if it is made for every call.
            ends_caller: is_tail(caller.get(inlined.call))
                && is_better_left_open(&inlined.body, inline_cost(db, code))
                && caller.returns_after(inlined.call),
        };
        inliner.run(db, code, &pads);
    }
}

fn is_tail(data: Value<'_>) -> bool {
    data.call().is_some_and(|call| matches!(call.tail, Some(TailKind::Tail | TailKind::Must)))
}

/// Whether it pays to leave the end of the callee's frame to a `ret` of the caller.
fn is_better_left_open(callee: &Body, cost: &InlineCost) -> bool {
    let has_tail_call = || callee.all_instructions().any(|value| is_tail(callee.get(value)));
    cost.frame.has_dynamic_allocas || cost.frame.bytes > 0 && has_tail_call()
}

/// The work on one call.
struct Inliner<'a> {
    editor: &'a mut Editor,
    callee: &'a Arc<Body>,
    call: ValueId,
    /// Where the callee's ids begin among the origins.
    start: Offsets,
    cloner: Cloner<'a>,
    /// The new variables whose lifetimes end where the callee returns.
    variables: Vec<ValueId>,
    /// The stack pointer before the callee's `alloca`s, if it has any that are not static.
    saved_stack: Option<ValueId>,
    /// Whether it is a tail call after which the caller only returns. That gives the stack back, and
    /// a `stackrestore` or a `lifetime.end` would make a cycle of tail calls take a frame each time
    /// round.
    ends_caller: bool,
}

impl Inliner<'_> {
    fn run<'db>(mut self, db: &'db dyn Database, code: Code<'db>, pads: &Pads) {
        let callee = self.callee;
        self.merge_headers();
        self.pass_arguments();
        self.move_variables();
        if self.saved_stack.is_some() {
            self.leave_entry_block();
        }
        let home = self.editor.block_of(self.call).expect("a call is in a block");
        let is_invoke = self.editor.op(self.call) == Op::Invoke;
        let pad = is_invoke.then(|| pads.edge_from(self.editor, self.call));

        let is_straight =
            callee.block_count() == 1 && callee.op(callee.terminator(callee.entry())) == Op::Return;
        let declarations =
            self.editor.previous(self.call).map_or(Position::Start(home), Position::After);
        let result = if is_straight && !is_invoke {
            self.copy_block(callee.entry(), Position::Before(self.call));
            self.cloner.remap(self.editor);
            self.leave(callee.terminator(callee.entry()), Position::Before(self.call))
        } else {
            self.copy_blocks(home)
        };
        self.weaken_tail_marks();
        scopes::add_scopes(db, code, &mut self, declarations);
        if let Some(pad) = pad {
            unwinding::unwind_to(self.editor, callee, &self.cloner, &pad);
        }
        self.replace_call(result);
        // This removes copies, which the steps above look up.
        self.forget_invariance();
    }

    fn merge_headers(&mut self) {
        if let Some(merged) = attributes::merged(&self.editor.header().attributes, self.callee) {
            self.editor.edit_header(|header| header.attributes = merged);
        }
        if let (None, Some(personality)) =
            (self.editor.roots().personality, self.callee.roots().personality)
        {
            let personality = self.cloner.import(self.editor, personality);
            self.editor.set_personality(personality);
        }
    }

    /// Maps the parameters. One that is `byval` gets a copy of what its argument points to.
    fn pass_arguments(&mut self) {
        for (position, parameter) in self.callee.parameters().enumerate() {
            let mut argument =
                self.editor.resolve(self.editor.get(self.call).arguments()[position]);
            let attributes = self.callee.get(parameter).attributes();
            if let Some(ty) = attributes.by_value() {
                let align =
                    attributes.align.max(ty.align().map(|bytes| bytes.trailing_zeros() as u8));
                let origin = Origin::derived(self.start.value(parameter), "copy");
                // The copy stands in for the parameter, and so lies in the same address space.
                let variable = Instruction::new(Op::Alloca, self.callee.ty(parameter).clone(), &[])
                    .with_element(ty.clone())
                    .with_align(align);
                let copy =
                    self.editor.insert(Position::Start(self.editor.entry()), variable, origin);
                self.start_variable(copy);
                let (size, is_volatile) = (
                    self.editor.int(Int::new(64, ty.size().expect("it is not scalable").into())),
                    self.editor.bool(false),
                );
                self.editor.before(self.call, "copy").intrinsic(
                    Intrinsic::MemoryCopy,
                    Type::Void,
                    &[copy, argument, size, is_volatile],
                );
                argument = copy;
            }
            self.cloner.map_value(parameter, argument);
            self.editor.record_gone(Origin::kept(self.start.value(parameter)), Some(argument));
        }
    }

    /// Puts the static `alloca`s into the caller's entry block, where they take room only once
    /// however often the call runs. Any others are given back when the callee returns.
    fn move_variables(&mut self) {
        let callee = self.callee;
        let allocas: Vec<ValueId> =
            callee.all_instructions().filter(|&value| callee.op(value) == Op::Alloca).collect();
        if allocas.is_empty() {
            return;
        }
        // A variable that is only ended is alive on entry, and so has to be started for each call.
        let marked = marked_variables(callee, Intrinsic::LifetimeStart);
        let ended = marked_variables(callee, Intrinsic::LifetimeEnd);
        for alloca in allocas {
            if !is_static_alloca(callee, alloca) {
                let save = || {
                    self.editor.before(self.call, "stack").intrinsic(
                        Intrinsic::StackSave,
                        callee.ty(alloca).clone(),
                        &[],
                    )
                };
                if !self.ends_caller {
                    self.saved_stack.get_or_insert_with(save);
                }
                continue;
            }
            let (entry, origin) =
                (Position::Start(self.editor.entry()), Origin::kept(self.start.value(alloca)));
            let copy = self.cloner.copy(self.editor, alloca, entry, origin);
            if !marked.contains(&alloca) && !callee.get(alloca).is_pinned() {
                self.start_variable(copy);
            } else if marked.contains(&alloca) && !ended.contains(&alloca) {
                self.variables.push(copy);
            }
        }
    }

    /// In the entry block an `alloca` is static once its count is known. `stackrestore` would then
    /// free nothing, and the variables of several calls would add up.
    fn leave_entry_block(&mut self) {
        let entry = self.editor.entry();
        if self.editor.block_of(self.call) == Some(entry) {
            let rest = self.editor.split_block(self.call, "dynamic");
            self.keep_variables_static(rest);
            let origin = Origin::derived(self.call, "jump");
            self.editor.insert(Position::End(entry), Instruction::jump(rest), origin);
        }
    }

    /// The markers let variables of different calls share a slot, and say that nothing is carried
    /// from one call to the next.
    fn start_variable(&mut self, variable: ValueId) {
        self.editor.before(self.call, "start").intrinsic(
            Intrinsic::LifetimeStart,
            Type::Void,
            &[variable],
        );
        self.variables.push(variable);
    }

    /// Copies all but a `ret`, and but for the variables that have been moved.
    fn copy_block(&mut self, block: BlockId, position: Position) {
        for value in self.callee.instructions(block) {
            if self.callee.op(value) != Op::Return && self.cloner.mapped(value).is_none() {
                self.cloner.copy(
                    self.editor,
                    value,
                    position,
                    Origin::kept(self.start.value(value)),
                );
            }
        }
    }

    /// Ends `home` with the callee's entry block, and moves the call to a block that each `ret` jumps
    /// to. Gives the result, if there is one.
    fn copy_blocks(&mut self, home: BlockId) -> Option<ValueId> {
        let callee = self.callee;
        let rest = self.editor.split_block(self.call, "rest");
        if home == self.editor.entry() {
            self.keep_variables_static(rest);
        }
        let mut last = home;
        self.cloner.map_block(callee.entry(), home);
        for block in callee.blocks().skip(1) {
            last = self.editor.add_block_after(last, Origin::kept(self.start.block(block)));
            self.cloner.map_block(block, last);
        }
        for block in callee.blocks() {
            self.copy_block(block, Position::End(self.cloner.block(block)));
        }
        self.cloner.remap(self.editor);

        let mut results = Vec::new();
        for block in
            callee.blocks().filter(|&block| callee.op(callee.terminator(block)) == Op::Return)
        {
            let (ret, copy) = (callee.terminator(block), self.cloner.block(block));
            let result = self.leave(ret, Position::End(copy));
            self.editor.insert(
                Position::End(copy),
                Instruction::jump(rest),
                Origin::kept(self.start.value(ret)),
            );
            results.extend(result.map(|result| (copy, result)));
        }
        if let [] | [_] = results[..] {
            return Some(results.first()?.1);
        }
        let (ty, origin) =
            (self.editor.ty(self.call).clone(), self.editor.derived(self.call, "result"));
        Some(self.editor.at(Position::Start(rest)).with_origin(origin).phi(ty, results))
    }

    /// Takes the caller's variables back from `rest`, which was a part of its entry block. They would
    /// be dynamic there, and not every frame or target allows that.
    fn keep_variables_static(&mut self, rest: BlockId) {
        let is_variable = |&value: &ValueId| is_fixed_alloca(self.editor.get(value));
        let variables: Vec<ValueId> = self.editor.instructions(rest).filter(is_variable).collect();
        let entry = self.editor.entry();
        for variable in variables.into_iter().rev() {
            self.editor.move_to(variable, Position::Start(entry));
        }
    }

    /// Emits what stands for the end of the callee's frame, and gives what `ret` returns.
    fn leave(&mut self, ret: ValueId, position: Position) -> Option<ValueId> {
        let mut builder = self.editor.at(position).with_origin(Origin::derived(self.call, "end"));
        if !self.ends_caller {
            for &variable in &self.variables {
                builder.intrinsic(Intrinsic::LifetimeEnd, Type::Void, &[variable]);
            }
        }
        if let Some(saved) = self.saved_stack {
            builder.intrinsic(Intrinsic::StackRestore, Type::Void, &[saved]);
        }
        Some(self.cloner.import(self.editor, *self.callee.get(ret).operands.first()?))
    }

    /// `tail` says that a call does not touch its caller's variables. That holds of a copy only if
    /// the inlined call says so too. The mark must then stay, or a cycle of tail calls would take a
    /// frame each time round.
    fn weaken_tail_marks(&mut self) {
        let mark = is_tail(self.editor.get(self.call)).then_some(TailKind::Tail);
        for value in self.callee.all_instructions() {
            if is_tail(self.callee.get(value)) {
                self.editor.edit_call(self.cloner.value(value), |call| call.tail = mark);
            }
        }
    }

    /// A `byval` parameter may be constant in the callee, and so may a variable from some point on,
    /// but their copies are written at each call. A variable of the caller may be such a copy, from
    /// an earlier round, and any instruction may give its address.
    fn forget_invariance(&mut self) {
        let callee = self.callee;
        let is_given_copy =
            callee.parameters().any(|own| callee.get(own).attributes().by_value().is_some());
        let may_be_copy = |editor: &Editor, address: ValueId| {
            let object = editor.without_offsets(address);
            is_given_copy || !matches!(editor.op(object), Op::Parameter | Op::Global)
        };
        for value in callee.all_instructions() {
            let (data, copy) = (callee.get(value), self.cloner.value(value));
            if data.metadata().is_invariant
                && may_be_copy(self.editor, self.editor.operand(copy, 0))
            {
                self.editor.edit_detail(copy, |detail| detail.metadata.is_invariant = false);
            } else if data.op == Op::Intrinsic(Intrinsic::InvariantStart)
                && may_be_copy(self.editor, self.editor.operand(copy, 1))
            {
                let nothing = self.editor.zero(data.ty.clone());
                self.editor.replace(copy, nothing);
            }
        }
    }

    /// What the call promises of its result is dropped: the callee may use a value that breaks it.
    fn replace_call(&mut self, result: Option<ValueId>) {
        if self.editor.op(self.call) == Op::Invoke {
            self.editor.remove_unwind_edge(self.call);
        }
        match result {
            Some(result) => self.editor.replace(self.call, result),
            _ if *self.editor.ty(self.call) == Type::Void => self.editor.remove(self.call),
            _ => {
                let nothing = self.editor.poison(self.editor.ty(self.call).clone());
                self.editor.replace(self.call, nothing);
            }
        }
    }
}
