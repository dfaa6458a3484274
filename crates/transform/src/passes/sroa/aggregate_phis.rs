//! Turns a phi of small structs, such as Rust's `Option`, into one phi for each field.

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Editor, Op, Shape, Type, ValueId};

const MAX_FIELDS: usize = 4;

/// Says whether it split any. Folding then removes the `insertvalue`s and `extractvalue`s.
pub(super) fn split_phis(editor: &mut Editor, flow: &Flow) -> bool {
    let mut any = false;
    for &block in flow.dominators.reverse_postorder() {
        for phi in editor.phis(block) {
            if let Some(fields) = fields_worth_splitting(editor, block, phi) {
                split_phi(editor, block, phi, fields);
                any = true;
            }
        }
    }
    any
}

fn fields_worth_splitting(editor: &Editor, block: BlockId, phi: ValueId) -> Option<Vec<Type>> {
    let Shape::Struct { fields, .. } = editor.ty(phi).shape()? else { return None };
    let incoming = || editor.get(phi).incoming().map(|(from, value)| (from, editor.resolve(value)));
    let has_room = |block: BlockId| editor.op(editor.terminator(block)) != Op::CatchSwitch;
    let worthwhile = fields.len() <= MAX_FIELDS
        && fields.iter().all(|field| field.is_scalar())
        && has_room(block)
        && incoming().all(|(from, value)| has_room(from) && value != editor.terminator(from))
        && incoming().any(|(_, value)| matches!(editor.op(value), Op::InsertValue));
    worthwhile.then(|| fields.clone())
}

fn split_phi(editor: &mut Editor, block: BlockId, phi: ValueId, fields: Vec<Type>) {
    let incoming: Vec<(BlockId, ValueId)> = editor.get(phi).incoming().collect();
    let (origin, position) = (editor.derived(phi, "field"), editor.after_phis(block));
    let mut whole = editor.poison(editor.ty(phi).clone());
    for (index, ty) in (0..).zip(fields) {
        let field = editor.before(phi, "field").phi(ty, []);
        for &(from, value) in &incoming {
            let part = editor.get(field).incoming_from(from).unwrap_or_else(|| {
                editor
                    .at(editor.before_terminator(from))
                    .with_origin(origin.clone())
                    .extract_value(value, &[index])
            });
            editor.add_incoming(field, from, part);
        }
        whole =
            editor.at(position).with_origin(origin.clone()).insert_value(whole, &[index], field);
    }
    editor.replace(phi, whole);
}
