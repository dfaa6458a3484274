//! Follows a variable that has left memory: its `#dbg_declare` becomes a `#dbg_value` at each
//! store that it had, and at each phi that now merges its values.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::View;
use crate::{Annotations, DebugRecord, Id, Intrinsic, Op, Table, VALUE_HOLE, ValueId};

/// The roles of the values that hold a variable where paths meet.
const MERGING_ROLES: [&str; 2] = ["phi", "select"];

/// The variables that have left memory, and were only ever loaded and stored whole.
#[derive(Default)]
pub(super) struct Promoted<'a> {
    declarations: FxHashMap<ValueId, &'a DebugRecord>,
}

impl<'a> Promoted<'a> {
    pub(super) fn find(view: View<'a>) -> Self {
        let (source, annotations) = (view.printing.source, view.printing.annotations);
        let Some(origins) = view.origins else { return Promoted::default() };
        let mut lives = Table::filled(source.value_count(), false);
        let instances = origins.living().filter_map(|(origin, _)| origin.as_instance());
        instances.for_each(|value| lives[value] = true);
        let mut declarations = FxHashMap::default();
        for record in &annotations.records {
            if let [variable] = record.operands[..]
                && !lives[variable]
                && declared(annotations, record).is_some()
            {
                declarations.insert(variable, record);
            }
        }
        for user in source.all_instructions().map(|user| &source[user]) {
            for (position, operand) in user.operands.iter().enumerate() {
                let Op::Alloca(stored) = &source[*operand].op else { continue };
                let is_followed = match (&user.op, user.op.intrinsic()) {
                    (Op::Store, _) => position == 1 && source[user.operands[0]].ty == stored.ty(),
                    (Op::Load, _)
                    | (_, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => true,
                    _ => false,
                };
                if !is_followed {
                    declarations.remove(operand);
                }
            }
        }
        declarations.retain(|&variable, _| matches!(source[variable].op, Op::Alloca(_)));
        Promoted { declarations }
    }

    /// The source's records in order, with these variables' declarations moved to their stores.
    pub(super) fn records(&self, view: View<'a>) -> Cow<'a, [DebugRecord]> {
        let (source, records) = (view.printing.source, &view.printing.annotations.records);
        if self.declarations.is_empty() {
            return Cow::Borrowed(records);
        }
        let at_stores = source.all_instructions().filter_map(|store| {
            let (Op::Store, &[value, variable]) = (&source[store].op, &source[store].operands[..])
            else {
                return None;
            };
            let template = self.declarations.get(&variable)?.template;
            let operands = [value, variable].into_iter().collect();
            Some(DebugRecord { before: ValueId::at(store.index() + 1), template, operands })
        });
        let stays = |record: &&DebugRecord| {
            let declaration =
                record.operands.first().and_then(|first| self.declarations.get(first));
            declaration.is_none_or(|declaration| declaration.template != record.template)
        };
        let mut all: Vec<DebugRecord> =
            at_stores.chain(records.iter().filter(stays).cloned()).collect();
        all.sort_by_key(|record| record.before);
        Cow::Owned(all)
    }

    /// If [`Promoted::records`] made `record` for a store, the text that follows its value.
    pub(super) fn assignment(&self, view: View<'a>, record: &DebugRecord) -> Option<&'a str> {
        declared(view.printing.annotations, record).filter(|_| record.operands.len() == 2)
    }

    /// If `value` is a variable's value where paths meet, the text that follows it in a record.
    pub(super) fn merging(&self, view: View<'a>, value: ValueId) -> Option<&'a str> {
        let origin = view.origins?.value(value);
        let variable = origin.source.filter(|_| MERGING_ROLES.contains(&origin.role))?;
        let Op::Alloca(stored) = &view.printing.source[variable].op else { return None };
        let declaration =
            self.declarations.get(&variable).filter(|_| stored.ty() == view.body[value].ty)?;
        declared(view.printing.annotations, declaration)
    }
}

/// What follows the address in a `#dbg_declare` that puts a whole variable right there.
fn declared<'a>(annotations: &'a Annotations, record: &DebugRecord) -> Option<&'a str> {
    let rest = annotations.get(record.template).strip_prefix("#dbg_declare(")?;
    rest.strip_prefix(VALUE_HOLE).filter(|rest| rest.contains("!DIExpression()"))
}
