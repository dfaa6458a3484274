//! Widens counters, so that the extensions of them go.
//!
//! An extension whose result is a recurrence asks for a wide twin of its operand. The twin of an
//! instruction is the same operation on its operands' twins, wherever scalar evolution says that
//! this gives the extension. Each use picks its own signedness; for a counter that is never
//! negative both lead to the same twin.

mod comparisons;

use chrec_analysis::LoopId;
use chrec_ir::{
    BinaryOp, CastOp, Flags, Id, Instruction, Int, Op, Origin, Position, Table, Type, ValueId,
};
use chrec_scev::{Analysis, Expr};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::utilities::{Expander, SimpleLoop};

/// How many instructions may lie between an extension and a counter.
const MAX_DEPTH: u32 = 12;

/// An extension whose result is a recurrence.
struct Candidate {
    extension: ValueId,
    narrow: ValueId,
    signed: bool,
    width: u32,
}

/// What the twin of a header phi adds on each iteration.
enum WideStep {
    Constant(Int),
    /// It adds or subtracts the extension of a value from outside the loop.
    Extended {
        op: BinaryOp,
        narrow: ValueId,
        signed: bool,
    },
}

/// Whether a phi that has no twin yet may be given one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NewPhis {
    Allowed,
    Forbidden,
}

struct WidenedPhi {
    id: LoopId,
    narrow: ValueId,
    twin: ValueId,
}

struct Widener<'a, 'db> {
    analysis: Analysis<'db>,
    expander: &'a mut Expander<'db>,
    width: u32,
    /// The twin of each value, by what it is.
    twins: FxHashMap<(ValueId, Expr<'db>), ValueId>,
    /// The phis that have a twin, or are being given one.
    phis: FxHashSet<ValueId>,
    widened: Vec<WidenedPhi>,
}

/// Widens what it can, and gives the loop and the new width of each counter.
pub(super) fn widen<'db>(
    analysis: Analysis<'db>,
    expander: &mut Option<Expander<'db>>,
) -> Vec<(LoopId, u32)> {
    let flow = analysis.flow;
    let regular = analysis.regular_values();
    let instructions = flow.loops.outermost().flat_map(|id| flow.instructions_of(id));
    let candidates: Vec<Candidate> =
        instructions.filter_map(|value| candidate(analysis, regular, value)).collect();
    let Some(width) = candidates.iter().map(|candidate| candidate.width).max() else {
        return Vec::new();
    };
    let was_unused = expander.is_none();
    let mut widener = Widener {
        analysis,
        expander: expander.get_or_insert_with(|| Expander::new(flow)),
        width,
        twins: FxHashMap::default(),
        phis: FxHashSet::default(),
        widened: Vec::new(),
    };
    for candidate in &candidates {
        widener.replace_extension(candidate);
    }
    let widened = widener.finish();
    if widened.is_empty() && was_unused {
        *expander = None;
    }
    widened.iter().map(|phi| (phi.id, width)).collect()
}

fn candidate(
    analysis: Analysis<'_>,
    regular: &Table<ValueId, bool>,
    extension: ValueId,
) -> Option<Candidate> {
    let (body, data) = (analysis.body(), analysis.body().get(extension));
    let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = data.op else { return None };
    let (narrow, width) = (data.operands[0], data.ty.int_width()?);
    if width > 64 || !body.target().legal_widths.contains(&width) || !regular[narrow] {
        return None;
    }
    let id = analysis.flow.loop_of(narrow)?;
    let wide = analysis.evolution(extension).expr;
    analysis.as_affine(wide, id)?;
    // A `zext nneg` is a `sext` too.
    let gives_wide = |&signed: &bool| analysis.resize_value(narrow, width, signed) == wide;
    let signed = [op == CastOp::SExt, true].into_iter().find(gives_wide)?;
    // The twin reads the start and the step anew, and must see the same bits in them.
    if !analysis.reads_undef_once_per_step(narrow) {
        return None;
    }
    Some(Candidate { extension, narrow, signed, width })
}

/// What can be widened.
impl<'db> Widener<'_, 'db> {
    /// The expression that the twin of `value` must have.
    fn wide(&self, value: ValueId, signed: bool) -> Expr<'db> {
        self.analysis.resize_value(value, self.width, signed)
    }

    /// Whether the twin of `value` needs no extension of anything that changes with it.
    fn can_widen(&self, value: ValueId, signed: bool, new_phis: NewPhis, depth: u32) -> bool {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        let Some(id) = analysis.flow.loop_of(value) else { return false };
        if !analysis.regular_values()[value] {
            return false;
        }
        let wide = self.wide(value, signed);
        if depth == 0 || analysis.as_affine(wide, id).is_none() {
            return false;
        }
        if self.twins.contains_key(&(value, wide)) {
            return true;
        }
        if data.is_phi() {
            // A second twin would be a second counter; the other extension stays instead.
            return new_phis == NewPhis::Allowed
                && !self.phis.contains(&value)
                && self.wide_step(value, wide, id).is_some();
        }
        let Some(signed) = self.operand_signedness(value, wide, signed) else { return false };
        data.operands.iter().all(|&operand| {
            !analysis.flow.is_inside(operand, id)
                || analysis.is_invariant(analysis.evolution(operand).expr, id)
                || self.can_widen(operand, signed, new_phis, depth - 1)
        })
    }

    /// How to extend the operands of `value` so that its operation on them gives `wide`.
    fn operand_signedness(&self, value: ValueId, wide: Expr<'db>, preferred: bool) -> Option<bool> {
        let gives_wide = |&signed: &bool| self.on_wide_operands(value, signed) == Some(wide);
        [preferred, !preferred].into_iter().find(gives_wide)
    }

    /// What the operation of `value` gives for the extensions of its operands.
    fn on_wide_operands(&self, value: ValueId, signed: bool) -> Option<Expr<'db>> {
        let (analysis, data) = (self.analysis, self.analysis.body().get(value));
        let Op::Binary(op) = data.op else { return None };
        let [left, right] = [0, 1].map(|side| self.wide(data.operands[side], signed));
        match op {
            BinaryOp::Add => Some(analysis.add(left, right)),
            BinaryOp::Or if data.flags.contains(Flags::DISJOINT) => Some(analysis.add(left, right)),
            BinaryOp::Sub => Some(analysis.subtract(left, right)),
            BinaryOp::Mul => Some(analysis.multiply(left, right)),
            BinaryOp::Shl => {
                let distance = analysis.body().as_int(data.operands[1])?;
                if !(0..i128::from(distance.width())).contains(&distance.signed()) {
                    return None;
                }
                Some(analysis.scale(left, Int::new(self.width, 1 << distance.unsigned())))
            }
            _ => None,
        }
    }

    fn wide_step(&self, phi: ValueId, wide: Expr<'db>, id: LoopId) -> Option<WideStep> {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let shape = SimpleLoop::of(analysis.flow, id);
        // A phi that only trails another value is a recurrence too, but it recovers from a start
        // that is poison, and a twin that adds to itself would not.
        if body.block_of(phi) != Some(shape.header) || !analysis.is_chained(phi, id) {
            return None;
        }
        let (_, step) = analysis.as_affine(wide, id)?;
        if let Some(step) = analysis.as_constant(step) {
            return Some(WideStep::Constant(step));
        }
        let next = body.get(shape.next(body.get(phi)));
        let (op, narrow) = match (next.op, next.operands) {
            (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), &[from, by]) if from == phi => {
                (op, by)
            }
            (Op::Binary(BinaryOp::Add), &[by, from]) if from == phi => (BinaryOp::Add, by),
            _ => return None,
        };
        let wanted = if op == BinaryOp::Sub { analysis.negate(step) } else { step };
        let narrow_step = analysis.evolution(narrow).expr;
        let gives_step =
            |&signed: &bool| analysis.within(id).resize(narrow_step, self.width, signed) == wanted;
        let signed = [true, false].into_iter().find(gives_step)?;
        if analysis.flow.is_inside(narrow, id) {
            return None;
        }
        Some(WideStep::Extended { op, narrow, signed })
    }
}

/// The rewrite.
impl<'db> Widener<'_, 'db> {
    fn replace_extension(&mut self, &Candidate { extension, narrow, signed, width }: &Candidate) {
        if self.expander.editor.is_removed(extension)
            || !self.can_widen(narrow, signed, NewPhis::Allowed, MAX_DEPTH)
        {
            return;
        }
        let mut twin = self.twin(narrow, signed, extension, MAX_DEPTH);
        if width < self.width {
            twin = self.truncate(twin, extension, Position::Before(extension));
        }
        self.expander.editor.replace(extension, twin);
    }

    /// A value that is the extension of `value` wherever that is not poison, for use at `user`.
    fn twin(&mut self, value: ValueId, signed: bool, user: ValueId, depth: u32) -> ValueId {
        if let Some(constant) = self.analysis.body().as_int(value) {
            return self.expander.editor.int(constant.resize(self.width, signed));
        }
        if !self.can_widen(value, signed, NewPhis::Allowed, depth) {
            return self.extension(value, signed, user);
        }
        let wide = self.wide(value, signed);
        if let Some(&twin) = self.twins.get(&(value, wide)) {
            return twin;
        }
        let twin = match self.operand_signedness(value, wide, signed) {
            Some(signed) => self.twin_of_operation(value, signed, depth),
            None => self.twin_of_phi(value, signed),
        };
        self.twins.insert((value, wide), twin);
        twin
    }

    fn twin_of_operation(&mut self, value: ValueId, signed: bool, depth: u32) -> ValueId {
        let data = self.analysis.body().get(value);
        let operands = [0, 1].map(|side| self.twin(data.operands[side], signed, value, depth - 1));
        // An `or disjoint` was taken for a sum.
        let op =
            if data.op == Op::Binary(BinaryOp::Or) { Op::Binary(BinaryOp::Add) } else { data.op };
        // What does not wrap in the narrow type does not in the wide one.
        let flags = if data.flags.intersects(Flags::no_wrap(signed) | Flags::DISJOINT) {
            Flags::NSW | Flags::no_wrap(signed)
        } else {
            Flags::empty()
        };
        let twin = Instruction::new(op, Type::Int(self.width), &operands).with_flags(flags);
        let position = self.place_of(value);
        self.expander.editor.insert(position, twin, Origin::derived(value, "wide"))
    }

    fn twin_of_phi(&mut self, phi: ValueId, signed: bool) -> ValueId {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let id = analysis.flow.loop_of(phi).expect("only values of loops are widened");
        let (shape, wide) = (SimpleLoop::of(analysis.flow, id), self.wide(phi, signed));
        self.phis.insert(phi);
        let start = self.twin(shape.start(body.get(phi)), signed, phi, MAX_DEPTH);
        let (op, step) = match self.wide_step(phi, wide, id).expect("`can_widen` has found one") {
            WideStep::Constant(step) => (BinaryOp::Add, self.expander.editor.int(step)),
            WideStep::Extended { op, narrow, signed } => {
                (op, self.twin(narrow, signed, phi, MAX_DEPTH))
            }
        };

        // The phi stays in the narrow type's range, so one more step fits a type with two more bits.
        let mut flags = Flags::empty();
        flags.set(Flags::NSW, self.width > analysis.width(analysis.evolution(phi).expr) + 1);
        let (wide_start, wide_step) = analysis.as_affine(wide, id).expect("it is a recurrence");
        let is_non_negative = |expr| analysis.within(id).range(expr).is_non_negative();
        let only_rises =
            op == BinaryOp::Add && is_non_negative(wide_start) && is_non_negative(wide_step);
        flags.set(Flags::NUW, only_rises);

        let next = shape.next(body.get(phi));
        let position = match body.block_of(next) {
            Some(block) if body.get(next).is_phi() => self.expander.editor.after_phis(block),
            _ => self.place_of(next),
        };
        let editor = &mut self.expander.editor;
        let twin = editor
            .at(Position::Start(shape.header))
            .with_origin(Origin::derived(phi, "wide"))
            .phi(Type::Int(self.width), [(shape.preheader, start)]);
        let increment = editor
            .at(position)
            .with_origin(Origin::derived(next, "wide"))
            .binary_with(op, flags, twin, step);
        editor.add_incoming(twin, shape.latch, increment);
        self.twins.insert((next, analysis.add(wide, wide_step)), increment);
        self.widened.push(WidenedPhi { id, narrow: phi, twin });
        twin
    }

    /// Just before `value`, or where it was if it has been removed.
    fn place_of(&self, value: ValueId) -> Position {
        let mut from_here = (value.index()..).map(ValueId::at);
        let present = from_here.find(|&later| !self.expander.editor.is_removed(later));
        Position::Before(present.unwrap_or(value))
    }

    /// An extension as far out as it can be. One that the prelude has already is reused.
    fn extension(&mut self, value: ValueId, signed: bool, user: ValueId) -> ValueId {
        let (flow, body) = (self.analysis.flow, self.analysis.body());
        let (op, ty) = (Op::Cast(CastOp::extension(signed)), Type::Int(self.width));
        let is_same = |&other: &ValueId| {
            let other = body.get(other);
            other.op == op && *other.ty == ty && other.operands == [value] && other.flags.is_empty()
        };
        if let Some(existing) = body.instructions(body.entry()).find(is_same) {
            return existing;
        }
        let (extension, origin) =
            (Instruction::new(op, ty, &[value]), Origin::derived(value, "wide"));
        let around_user = flow.loops.ancestors(flow.loop_of(user));
        match around_user.take_while(|&id| !flow.is_inside(value, id)).last() {
            Some(id) => self.expander.emit(SimpleLoop::of(flow, id).preheader, extension, &origin),
            None => self.expander.editor.insert(self.place_of(user), extension, origin),
        }
    }

    /// A truncation of `twin` that is to stand in for `narrow`.
    fn truncate(&mut self, twin: ValueId, narrow: ValueId, position: Position) -> ValueId {
        let ty = self.analysis.body().ty(narrow).clone();
        let builder = self.expander.editor.at(position);
        builder.with_origin(Origin::derived(narrow, "narrow")).cast(CastOp::Trunc, twin, ty)
    }

    fn finish(mut self) -> Vec<WidenedPhi> {
        if !self.widened.is_empty() {
            self.widen_comparisons();
        }
        let widened = std::mem::take(&mut self.widened);
        for phi in &widened {
            self.replace_narrow_counter(phi);
        }
        widened
    }

    /// Lets truncations of the wide counter stand in for the narrow phi and its increment.
    fn replace_narrow_counter(&mut self, &WidenedPhi { id, narrow, twin }: &WidenedPhi) {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let shape = SimpleLoop::of(analysis.flow, id);
        let truncated = self.truncate(twin, narrow, self.expander.editor.after_phis(shape.header));
        self.expander.editor.replace(narrow, truncated);

        // The next value may be the phi plus the step only when the back edge is taken:
        //
        //   %next = select i1 %more, i32 %i.plus.1, i32 %i
        let next = shape.next(body.get(narrow));
        let own = analysis.evolution(narrow).expr;
        let always_steps = analysis
            .as_affine(own, id)
            .is_some_and(|(_, step)| analysis.add(own, step) == analysis.evolution(next).expr);
        if always_steps && !body.get(next).is_phi() && !self.expander.editor.is_removed(next) {
            let increment = shape.next(self.expander.editor.get(twin));
            let truncated = self.truncate(increment, next, Position::Before(next));
            self.expander.editor.replace(next, truncated);
        }
    }
}
