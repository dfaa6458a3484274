//! Finds the variables whose every use touches known bytes of them.

use chrec_analysis::Flow;
use chrec_ir::{CastOp, Editor, Effects, Op, Table, Type, ValueId};
use la_arena::Idx;
use smallvec::SmallVec;

/// How many scalars an aggregate that is loaded or stored whole may have.
const MAX_LEAVES: usize = 16;

pub(super) type VariableId = Idx<Variable>;

pub(super) struct Variable {
    pub(super) alloca: ValueId,
    pub(super) size: u32,
    /// Its address goes where it cannot be followed.
    pub(super) escapes: bool,
}

/// A byte of a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) variable: VariableId,
    pub(super) offset: u32,
}

impl Place {
    pub(super) fn plus(self, bytes: u32) -> Place {
        Place { offset: self.offset + bytes, ..self }
    }
}

/// A scalar in what is loaded or stored. It is all of it unless that is an aggregate.
pub(super) struct Leaf {
    pub(super) path: Vec<u32>,
    pub(super) ty: Type,
    pub(super) offset: u32,
    pub(super) size: u32,
}

pub(super) enum Use {
    /// A load or a store.
    Access {
        place: Place,
        leaves: SmallVec<[Leaf; 1]>,
        /// The size of a stored aggregate with padding, which the store makes undef; else zero.
        padded_size: u32,
    },
    Fill {
        to: Place,
        length: u32,
        byte: u8,
    },
    /// A side is `None` if it is no variable that can be cut.
    Copy {
        to: Option<Place>,
        from: Option<Place>,
        length: u32,
    },
    Lifetime(VariableId),
    /// A pointer into the variable, or an old-style marker of a part's lifetime.
    Address(VariableId),
}

pub(super) struct Uses {
    pub(super) variables: Table<VariableId, Variable>,
    /// Each instruction that uses a variable that does not escape.
    pub(super) uses: Vec<(ValueId, Use)>,
}

impl Uses {
    pub(super) fn find(editor: &mut Editor, flow: &Flow) -> Uses {
        let mut found = Uses { variables: Table::default(), uses: Vec::new() };
        let allocas = super::variables(editor, flow);
        if allocas.is_empty() {
            return found;
        }
        let mut places = Table::filled(editor.value_count(), None);
        for alloca in allocas {
            let stored = editor.get(alloca).element();
            if let Some(size @ ..0x1000_0000) = stored.certain_size() {
                let variable = Variable { alloca, size: size as u32, escapes: false };
                places[alloca] =
                    Some(Place { variable: found.variables.push(variable), offset: 0 });
            }
        }
        let mut phis = Vec::new();
        for &block in flow.dominators.preorder() {
            let mut next = editor.first(block);
            while let Some(user) = next {
                next = editor.next(user);
                editor.resolve_operands(user);
                if editor.get(user).is_phi() {
                    phis.push(user);
                } else if editor.get(user).operands.iter().any(|&operand| places[operand].is_some())
                {
                    // An address that is stored is lost from sight until its holder is replaced.
                    if editor.op(user) == Op::Store
                        && let Some(stored) = places[editor.get(user).operands[0]]
                    {
                        found.variables[stored.variable].escapes = true;
                    }
                    match found.classify(editor, user, &mut places) {
                        Some(known) => found.uses.push((user, known)),
                        None => found.escape(editor, user, &places),
                    }
                }
            }
        }
        phis.into_iter().for_each(|phi| found.escape(editor, phi, &places));
        found.forget_escaping();
        found
    }

    fn escape(&mut self, editor: &Editor, user: ValueId, places: &Table<ValueId, Option<Place>>) {
        for place in editor.get(user).operands.iter().filter_map(|&operand| places[operand]) {
            self.variables[place.variable].escapes = true;
        }
    }

    fn forget_escaping(&mut self) {
        let stays = |variable: VariableId| !self.variables[variable].escapes;
        self.uses.retain_mut(|(_, known)| match known {
            Use::Copy { to, from, .. } => {
                to.take_if(|place| !stays(place.variable));
                from.take_if(|place| !stays(place.variable));
                to.is_some() || from.is_some()
            }
            other => stays(other.variable()),
        });
    }

    fn classify(
        &self,
        editor: &Editor,
        user: ValueId,
        places: &mut Table<ValueId, Option<Place>>,
    ) -> Option<Use> {
        let (data, target) = (editor.get(user), &*editor.header().target);
        let holds = |place: Place, length: u64| {
            let room = self.variables[place.variable].size - place.offset;
            (length <= room.into()).then_some(place)
        };
        let (pointer, ty) = match (data.op, data.operands) {
            (Op::Gep | Op::Cast(CastOp::Bitcast), &[pointer, ..]) if data.ty.is_pointer() => {
                let step = match data.op {
                    Op::Gep => data.constant_offset()?,
                    _ => 0,
                };
                let from = places[pointer]?;
                let offset = from.offset.checked_add_signed(step)?;
                places[user] =
                    Some(holds(Place { offset: 0, ..from }, offset.into())?.plus(offset));
                return Some(Use::Address(from.variable));
            }
            (Op::Load, &[pointer]) => (pointer, data.ty),
            (Op::Store, &[value, pointer]) => (pointer, editor.ty(value)),
            (op, &[.., pointer]) if op.is_lifetime_marker() => {
                let variable = places[pointer]?.variable;
                let is_whole = self.variables[variable].alloca == pointer;
                return Some(if is_whole {
                    Use::Lifetime(variable)
                } else {
                    Use::Address(variable)
                });
            }
            // A volatile copy, or one with bundles, may touch any memory.
            (Op::Intrinsic(intrinsic), &[to, source, length, ..])
                if intrinsic.is_block_operation()
                    && !data.effects().intersects(Effects::OTHER_MEMORY) =>
            {
                let length = u32::try_from(editor.as_int(length)?.unsigned()).ok()?;
                let side = |pointer: ValueId| match places[pointer] {
                    Some(place) => holds(place, length.into()).map(Some),
                    None => Some(None),
                };
                if intrinsic.is_block_copy() {
                    return Some(Use::Copy { to: side(to)?, from: side(source)?, length });
                }
                return Some(Use::Fill {
                    to: side(to)??,
                    length,
                    byte: editor.as_int(source)?.unsigned() as u8,
                });
            }
            _ => return None,
        };
        let size = target.store_size(ty)?;
        let place = holds(places[pointer]?, size)?;
        let mut leaves = SmallVec::new();
        add_leaves(editor, ty, 0, &mut Vec::new(), &mut leaves)?;
        let is_padded = leaves.iter().map(|leaf| u64::from(leaf.size)).sum::<u64>() < size;
        let padded_size = if is_padded && data.op == Op::Store { size as u32 } else { 0 };
        data.is_plain_access().then_some(Use::Access { place, leaves, padded_size })
    }
}

impl Use {
    /// The variable that is used, or one of the two.
    pub(super) fn variable(&self) -> VariableId {
        match *self {
            Use::Access { place, .. } | Use::Fill { to: place, .. } => place.variable,
            Use::Copy { to, from, .. } => to.or(from).expect("a use is of a variable").variable,
            Use::Lifetime(variable) | Use::Address(variable) => variable,
        }
    }
}

fn add_leaves(
    editor: &Editor,
    ty: &Type,
    offset: u32,
    path: &mut Vec<u32>,
    leaves: &mut SmallVec<[Leaf; 1]>,
) -> Option<()> {
    if leaves.len().max(path.len()) >= MAX_LEAVES {
        return None;
    }
    let Type::Compound(compound) = ty else {
        let size = editor.header().target.store_size(ty)? as u32;
        leaves.push(Leaf { path: path.clone(), ty: ty.clone(), offset, size });
        return Some(());
    };
    compound.layout.filter(|layout| layout.certain && layout.size > 0)?;
    let is_array = matches!(compound.shape, chrec_ir::Shape::Array { .. });
    for (index, member) in (0..).map_while(|index: u32| Some((index, ty.member(index.into())?))) {
        let start = match is_array {
            true => compound.offsets[0] * u64::from(index),
            false => compound.offsets[index as usize],
        };
        path.push(index);
        add_leaves(editor, member, offset + start as u32, path, leaves)?;
        path.pop();
    }
    Some(())
}
