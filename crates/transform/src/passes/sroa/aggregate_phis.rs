//! Turns a phi of small structs, such as Rust's `Option`, into one phi for each field.

use std::sync::Arc;

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Editor, Op, Position, Shape, Type, ValueData, ValueId};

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
    let Shape::Struct { fields, .. } = editor[phi].ty.shape()? else { return None };
    let incoming = || editor[phi].incoming().map(|(from, value)| (from, editor.resolve(value)));
    let has_room = |block: BlockId| editor[editor.terminator(block)].op != Op::CatchSwitch;
    let worthwhile = fields.len() <= MAX_FIELDS
        && fields.iter().all(|field| field.shape().is_none())
        && has_room(block)
        && incoming().all(|(from, value)| has_room(from) && value != editor.terminator(from))
        && incoming().any(|(_, value)| matches!(editor[value].op, Op::InsertValue(_)));
    worthwhile.then(|| fields.clone())
}

fn split_phi(editor: &mut Editor, block: BlockId, phi: ValueId, fields: Vec<Type>) {
    let (data, origin) = (editor[phi].clone(), editor.derived(phi, "field"));
    let position = editor.after_phis(block);
    let mut whole = editor.simple_constant(Op::Poison, data.ty.clone());
    for (index, ty) in (0..).zip(fields) {
        let path = Arc::new(vec![index]);
        let mut field = ValueData::phi(ty.clone(), []);
        for (from, value) in data.incoming() {
            let part = field.incoming_from(from).unwrap_or_else(|| {
                let part = ValueData::new(Op::ExtractValue(path.clone()), ty.clone(), &[value]);
                editor.insert(editor.before_terminator(from), part, origin.clone())
            });
            field.add_incoming(from, part);
        }
        let field = editor.insert(Position::Before(phi), field, origin.clone());
        let grown = ValueData::new(Op::InsertValue(path), data.ty.clone(), &[whole, field]);
        whole = editor.insert(position, grown, origin.clone());
    }
    editor.replace(phi, whole);
}
