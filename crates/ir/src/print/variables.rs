//! Gathers the debug records of all frames, and follows each variable that has left memory: its
//! `#dbg_declare` becomes a `#dbg_value` at each store that it had, and at each phi that now merges
//! its values.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::Printing;
use crate::{DebugRecord, Frame, Id, Op, Type, VALUE_HOLE, ValueId};

/// The roles of the values that hold a variable where paths meet.
const MERGING_ROLES: [&str; 2] = ["phi", "select"];

/// A debug record of any frame, with the ids that origins use.
#[derive(Clone)]
pub(super) struct Record<'a> {
    pub(super) before: ValueId,
    /// Its text is these two, one after the other.
    pub(super) template: [&'a str; 2],
    pub(super) frame: usize,
    pub(super) location: &'a str,
    pub(super) operands: SmallVec<[ValueId; 2]>,
}

#[derive(Default)]
pub(super) struct Variables<'a> {
    /// In the order of the instructions that they precede.
    pub(super) records: Vec<Record<'a>>,
    /// The variables that have left memory and were only ever loaded and stored whole, each with
    /// its type and a record that gives it a value.
    promoted: FxHashMap<ValueId, (&'a Type, Record<'a>)>,
}

impl<'a> Variables<'a> {
    pub(super) fn find(view: Printing<'a>) -> Self {
        let living: FxHashSet<ValueId> =
            view.body.values().filter_map(|(value, _)| view.origin(value).as_instance()).collect();
        let mut frames: Vec<usize> =
            living.iter().map(|&value| view.sources.frame_of(value)).collect();
        frames.sort_unstable();
        frames.dedup();
        let mut found = Variables::default();
        for position in frames {
            found.add_frame(position, &view.sources.frames()[position], &living);
        }
        found.records.sort_by_key(|record| record.before);
        found
    }

    fn add_frame(&mut self, position: usize, frame: &'a Frame, living: &FxHashSet<ValueId>) {
        let (body, annotations) = (&*frame.function.body, &frame.function.annotations);
        let moved = |record: &DebugRecord| Record {
            before: frame.start.value(record.before),
            template: ["", annotations.get(record.template)],
            frame: position,
            location: annotations.get(record.location),
            operands: record.operands.iter().map(|&operand| frame.start.value(operand)).collect(),
        };
        let mut promoted = FxHashMap::default();
        for record in &annotations.records {
            if let [variable] = record.operands[..]
                && body.op(variable) == Op::Alloca
                && !living.contains(&frame.start.value(variable))
                && let Some(rest) = whole_variable(annotations.get(record.template))
            {
                promoted
                    .insert(variable, Record { template: ["#dbg_value(", rest], ..moved(record) });
            }
        }
        for user in body.all_instructions().map(|user| body.get(user)) {
            for (position, operand) in user.operands.iter().enumerate() {
                let is_followed = match user.op {
                    Op::Store => {
                        position == 1
                            && body.ty(user.operands[0]) == body.get(*operand).element().ty()
                    }
                    op => op == Op::Load || op.is_lifetime_marker(),
                };
                if !is_followed && body.op(*operand) == Op::Alloca {
                    promoted.remove(operand);
                }
            }
        }

        for store in body.all_instructions() {
            if let (Op::Store, &[value, variable]) = (body.op(store), body.get(store).operands)
                && let Some(assignment) = promoted.get(&variable)
            {
                let before = frame.start.value(ValueId::at(store.index() + 1));
                let operands = smallvec![frame.start.value(value)];
                self.records.push(Record { before, operands, ..assignment.clone() });
            }
        }
        for record in &annotations.records {
            let template = annotations.get(record.template);
            let is_replaced =
                record.operands.first().is_some_and(|first| promoted.contains_key(first))
                    && whole_variable(template).is_some();
            // An assignment is tied to a store by an id that only its own function may use.
            let is_tied = position > 0 && template.contains("dbg_assign");
            if !is_replaced && !is_tied {
                self.records.push(moved(record));
            }
        }
        for (variable, assignment) in promoted {
            let ty = body.get(variable).element().ty();
            self.promoted.insert(frame.start.value(variable), (ty, assignment));
        }
    }

    /// If `value` is a variable's value where paths meet, the record that says so.
    pub(super) fn merging(&self, view: Printing<'a>, value: ValueId) -> Option<&Record<'a>> {
        let origin = view.origins?.value(value);
        let variable = origin.source.filter(|_| MERGING_ROLES.contains(&origin.role))?;
        let (ty, assignment) = self.promoted.get(&variable)?;
        (*ty == view.body.ty(value)).then_some(assignment)
    }
}

/// What follows the opening of a `#dbg_declare` that puts a whole variable right at its address.
fn whole_variable(template: &str) -> Option<&str> {
    let rest = template.strip_prefix("#dbg_declare(")?;
    (rest.starts_with(VALUE_HOLE) && rest.contains("!DIExpression()")).then_some(rest)
}
