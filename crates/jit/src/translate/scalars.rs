//! The scalars that values are made of.

use chrec_ir::{FloatKind, Int, Shape, Type, VectorType};
use cranelift_codegen::ir::{self, Endianness, InstBuilder, MemFlagsData, Value, types};
use smallvec::SmallVec;

use super::Translator;
use super::wide::is_wide;
use crate::compiled::{Supported, refuse};
use crate::host::Format;
use crate::host::abi::{SPECIAL_ADDRESS_SPACES, X87_RESULTS};

/// The most scalars that one value may have.
pub(super) const MAX_LEAVES: usize = 1024;

/// A scalar's type. A pointer is a 64-bit integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Int(u32),
    Single,
    Double,
    /// A float that Cranelift cannot compute with. It is held as an integer.
    Soft(Format),
}

impl Kind {
    pub(super) const POINTER: Kind = Kind::Int(64);

    #[inline]
    pub(super) fn of(ty: &Type) -> Supported<Kind> {
        Kind::of_scalar(ty).map_or_else(|| refuse(format!("the type {ty}")), Ok)
    }

    #[inline]
    pub(super) fn of_scalar(ty: &Type) -> Option<Kind> {
        Some(match *ty {
            Type::Int(width @ ..=Int::MAX_WIDTH) => Kind::Int(width),
            Type::Pointer(space) if space == 0 || !SPECIAL_ADDRESS_SPACES.contains(&space) => {
                Kind::POINTER
            }
            Type::Float(FloatKind::Single) => Kind::Single,
            Type::Float(FloatKind::Double) => Kind::Double,
            Type::Float(FloatKind::Half) => Kind::Soft(Format::Half),
            Type::Float(FloatKind::BFloat) => Kind::Soft(Format::BFloat),
            Type::Float(FloatKind::X86Extended) if X87_RESULTS != 0 => Kind::Soft(Format::Extended),
            Type::Float(FloatKind::Quad) => Kind::Soft(Format::Quad),
            _ => return None,
        })
    }

    /// What fills a register of this type.
    pub(super) fn in_register(ty: ir::Type) -> Kind {
        match ty {
            types::F32 => Kind::Single,
            types::F64 => Kind::Double,
            _ => Kind::Int(ty.bits()),
        }
    }

    /// The format of a float.
    pub(super) fn format(self) -> Format {
        match self {
            Kind::Int(_) => unreachable!("the verifier has checked that it is a float"),
            Kind::Single => Format::Single,
            Kind::Double => Format::Double,
            Kind::Soft(format) => format,
        }
    }

    pub(super) fn bits(self) -> u32 {
        match self {
            Kind::Int(width) => width,
            Kind::Single => 32,
            Kind::Double => 64,
            Kind::Soft(format) => format.bits(),
        }
    }

    /// The type of the register that holds it.
    pub(super) fn ty(self) -> ir::Type {
        match self {
            Kind::Int(_) | Kind::Soft(_) => container(self.bits()),
            Kind::Single => types::F32,
            Kind::Double => types::F64,
        }
    }
}

pub(super) fn container(width: u32) -> ir::Type {
    match width {
        ..=8 => types::I8,
        9..=16 => types::I16,
        17..=32 => types::I32,
        33..=64 => types::I64,
        _ => types::I128,
    }
}

/// A scalar inside a value, and where it lies in memory.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub(super) kind: Kind,
    pub(super) bit_offset: u64,
}

pub(super) fn leaves(ty: &Type) -> Supported<SmallVec<[Leaf; 2]>> {
    fn add(
        ty: &Type,
        at: u64,
        leaves: &mut SmallVec<[Leaf; 2]>,
        budget: &mut usize,
    ) -> Supported<()> {
        let Some(left) = budget.checked_sub(1) else {
            return refuse(format!("a value of more than {MAX_LEAVES} scalars"));
        };
        *budget = left;
        if let &Type::Int(width) = ty
            && is_wide(ty)
        {
            return (0..width).step_by(64).try_for_each(|start| {
                add(&Type::Int(64.min(width - start)), at + u64::from(start), leaves, budget)
            });
        }
        if let Type::Vector(VectorType { length, scalable: false, .. }) = *ty {
            let element = ty.scalar();
            let width = u64::from(Kind::of(&element)?.bits());
            return (0..u64::from(length))
                .try_for_each(|lane| add(&element, at + lane * width, leaves, budget));
        }
        let Type::Compound(compound) = ty else {
            leaves.push(Leaf { kind: Kind::of(ty)?, bit_offset: at });
            return Ok(());
        };
        let mut member = |ty: &Type, bits: u64| add(ty, at.saturating_add(bits), leaves, budget);
        match &compound.shape {
            _ if compound.layout.is_none_or(|layout| layout.size > 1 << 30) => {
                refuse(format!("the type {ty}"))
            }
            Shape::Struct { fields, .. } => fields
                .iter()
                .zip(&compound.offsets)
                .try_for_each(|(field, offset)| member(field, offset * 8)),
            Shape::Array { length, element } => {
                (0..*length).try_for_each(|index| member(element, index * compound.offsets[0] * 8))
            }
            _ => refuse(format!("the type {ty}")),
        }
    }
    let mut leaves = SmallVec::new();
    if let Some(kind) = Kind::of_scalar(ty) {
        leaves.push(Leaf { kind, bit_offset: 0 });
    } else if *ty != Type::Void {
        add(ty, 0, &mut leaves, &mut (MAX_LEAVES + 1))?;
    }
    Ok(leaves)
}

impl Translator<'_> {
    pub(super) fn int(&mut self, number: Int) -> Value {
        let (ty, bits) = (container(number.width()), number.unsigned());
        if ty != types::I128 {
            return self.builder.ins().iconst(ty, bits as i64);
        }
        let [low, high] =
            [bits, bits >> 64].map(|word| self.builder.ins().iconst(types::I64, word as i64));
        self.builder.ins().iconcat(low, high)
    }

    pub(super) fn word(&mut self, number: u64) -> Value {
        self.builder.ins().iconst(types::I64, number as i64)
    }

    /// The constant with these bits.
    pub(super) fn bits_as(&mut self, kind: Kind, bits: u128) -> Value {
        match kind {
            Kind::Int(_) | Kind::Soft(_) => self.int(Int::new(kind.bits(), bits)),
            Kind::Single | Kind::Double => self.float_register(kind.ty(), bits),
        }
    }

    /// The same bits in a register of another type.
    pub(super) fn reinterpret(&mut self, value: Value, ty: ir::Type) -> Value {
        if self.register_type(value) == ty {
            return value;
        }
        self.builder.ins().bitcast(
            ty,
            MemFlagsData::new().with_endianness(Endianness::Little),
            value,
        )
    }

    pub(super) fn register_type(&self, value: Value) -> ir::Type {
        self.builder.func.dfg.value_type(value)
    }

    /// A scalar's bits as an integer of at least its width.
    pub(super) fn widened_bits(&mut self, kind: Kind, value: Value, width: u32) -> Value {
        let bits = self.reinterpret(value, container(kind.bits()));
        self.resize(bits, kind.bits(), width, false)
    }

    /// The scalar in the low bits of an integer of this width.
    pub(super) fn narrowed_bits(&mut self, value: Value, width: u32, kind: Kind) -> Value {
        let bits = self.resize(value, width, kind.bits(), false);
        self.reinterpret(bits, kind.ty())
    }
}
