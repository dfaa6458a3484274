//! How arguments and results travel.
//!
//! Cranelift differs from C on wide integers and knows no vectors of our kind, so every argument
//! is given its place here. Cranelift then sees only words and floats, listed so that it puts each
//! in that place: the integer registers, the float registers, then the stack.

use chrec_ir::Type;
use cranelift_codegen::ir::{self, AbiParam, ArgumentPurpose, InstBuilder, Value, types};
use cranelift_codegen::isa::CallConv;
use smallvec::{SmallVec, smallvec};

use super::scalars::{Kind, container, leaves};
use super::{Parts, Translator};
use crate::Signature;
use crate::compile::{Supported, refuse};
use crate::host::abi::{Class, FLOAT_REGISTERS, INTEGER_REGISTERS, Location, STACK_ALIGN, Taken};

/// The largest `byval` argument, in bytes.
const MAX_BY_VALUE: u64 = 1 << 20;

/// A part of a value that travels as one.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Scalar(Kind),
    /// A vector padded to 64 or 128 bits, which C keeps in one float register.
    Vector(u32),
    /// The address of this many bytes to copy.
    Copied {
        size: u64,
        is_aligned: bool,
    },
}

impl Piece {
    pub(super) fn class(self) -> Class {
        match self {
            Piece::Scalar(Kind::Int(width)) => Class::Integer(width.div_ceil(64) as usize),
            Piece::Scalar(_) => Class::Float(1),
            Piece::Vector(width) => Class::Float(width as usize / 64),
            Piece::Copied { size, is_aligned } => {
                Class::Memory(size.div_ceil(8) as usize, is_aligned)
            }
        }
    }

    /// Its scalar, or a vector's lanes as one integer.
    fn kind(self) -> Kind {
        match self {
            Piece::Scalar(kind) => kind,
            Piece::Vector(width) => Kind::Int(width),
            Piece::Copied { .. } => Kind::POINTER,
        }
    }

    /// The types that carry it, in a float register or else in words.
    fn carriers(self, in_float_register: bool) -> SmallVec<[ir::Type; 2]> {
        match (self.kind().bits(), in_float_register) {
            (32, true) => smallvec![types::F32],
            (64, true) => smallvec![types::F64],
            (_, true) => smallvec![types::F128],
            (width, false) => smallvec![types::I64; width.div_ceil(64) as usize],
        }
    }

    fn is_float(self) -> bool {
        matches!(self.class(), Class::Float(_))
    }
}

/// The pieces of a value, each with its type.
pub(super) fn pieces(ty: &Type) -> Supported<SmallVec<[(Piece, Type); 2]>> {
    let all = leaves(ty)?;
    let width = all.iter().map(|leaf| leaf.kind.bits()).sum();
    Ok(match (ty.shape(), ty.lanes()) {
        (_, Some(_)) if matches!(width, 64..=128) => {
            smallvec![(Piece::Vector(u32::next_power_of_two(width)), ty.clone())]
        }
        (Some(_), None) => {
            let members = (0..).map_while(|index| ty.member(index)).map(pieces);
            members.collect::<Supported<Vec<_>>>()?.into_iter().flatten().collect()
        }
        _ => all.iter().map(|leaf| (Piece::Scalar(leaf.kind), ty.scalar())).collect(),
    })
}

/// Where the arguments of one signature go.
pub(super) struct Convention {
    pub(super) signature: ir::Signature,
    /// Each piece of each argument, with the position of its first carrier among the parameters.
    pub(super) arguments: Vec<(Piece, usize)>,
    pub(super) taken: Taken,
}

impl Convention {
    pub(super) fn of(signature: &Signature) -> Supported<Convention> {
        let mut arguments = Vec::new();
        for parameter in &signature.parameters {
            let Some(stored) = &parameter.by_value else {
                arguments.extend(pieces(&parameter.ty)?.into_iter().map(|(piece, _)| piece));
                continue;
            };
            if parameter.ty != Type::POINTER {
                return refuse(format!("`byval` on {}", parameter.ty));
            }
            let Some(size) = stored.size().filter(|&size| size <= MAX_BY_VALUE) else {
                return refuse(format!("`byval({})`", stored.ty()));
            };
            let is_aligned = match (parameter.variadic_align, &stored.ty()) {
                (Some(align @ ..=STACK_ALIGN), _) => align > 8,
                (Some(align), _) => {
                    return refuse(format!("a variadic argument aligned to {align} bytes"));
                }
                (_, Type::Compound(compound)) => {
                    compound.layout.is_some_and(|layout| layout.align > 8)
                }
                _ => size > 8,
            };
            arguments.push(Piece::Copied { size, is_aligned });
        }
        let results = pieces(&signature.result)?.into_iter().map(|(piece, _)| piece);
        Ok(Convention::new(arguments, results, signature.variadic))
    }

    /// A `variadic` function takes every register, to save them.
    pub(super) fn new(
        pieces: Vec<Piece>,
        results: impl Iterator<Item = Piece>,
        variadic: bool,
    ) -> Convention {
        let word = AbiParam::new(types::I64);
        let (mut taken, mut floats, mut stack) = (Taken::default(), Vec::new(), Vec::new());
        let mut places = Vec::with_capacity(pieces.len());
        for &piece in &pieces {
            let used = taken.stack_words;
            let mut location = taken.place(piece.class());
            if let Location::Stack(first) = location {
                stack.extend((used..first).map(|_| word));
                location = Location::Stack(stack.len());
                let size = (taken.stack_words - first) as u32 * 8;
                match piece {
                    Piece::Copied { .. } => stack
                        .push(AbiParam::special(types::I64, ArgumentPurpose::StructArgument(size))),
                    _ => stack.extend((first..taken.stack_words).map(|_| word)),
                }
            } else if piece.is_float() {
                floats.push(AbiParam::new(piece.carriers(true)[0]));
            }
            places.push(location);
        }
        if variadic {
            floats.resize(FLOAT_REGISTERS, AbiParam::new(types::F128));
        }
        let integers =
            if variadic || !stack.is_empty() { INTEGER_REGISTERS } else { taken.integers };
        let positions = places.into_iter().map(|location| match location {
            Location::Integer(index) => index,
            Location::Float(index) => integers + index,
            Location::Stack(index) => integers + floats.len() + index,
        });
        let arguments = pieces.into_iter().zip(positions).collect();
        let mut signature = ir::Signature::new(CallConv::SystemV);
        signature.params = [vec![word; integers], floats, stack].concat();
        signature.returns =
            results.flat_map(|piece| piece.carriers(piece.is_float())).map(AbiParam::new).collect();
        Convention { signature, arguments, taken }
    }
}

impl Translator<'_> {
    /// One value for each piece of a value of type `ty`.
    pub(super) fn split_into_pieces(
        &mut self,
        ty: &Type,
        mut parts: &[Value],
    ) -> Supported<SmallVec<[(Piece, Value); 2]>> {
        let mut values = SmallVec::new();
        for (piece, ty) in pieces(ty)? {
            let own = parts
                .split_off(..ty.lanes().map_or(1, |(lanes, _)| lanes as usize))
                .unwrap_or_default();
            values.push((
                piece,
                if let Piece::Vector(width) = piece { self.pack(&ty, own, width)? } else { own[0] },
            ));
        }
        Ok(values)
    }

    /// The scalars of a value of type `ty`, whose pieces `next` gives.
    pub(super) fn join_pieces(
        &mut self,
        ty: &Type,
        mut next: impl FnMut(&mut Self, Piece) -> Value,
    ) -> Supported<Parts> {
        let mut parts = Parts::new();
        for (piece, ty) in pieces(ty)? {
            match (piece, next(self, piece)) {
                (Piece::Vector(width), packed) => parts.extend(self.unpack(&ty, packed, width)?),
                (_, scalar) => parts.push(scalar),
            }
        }
        Ok(parts)
    }

    /// Puts a piece in the carriers that begin with one of type `first`.
    pub(super) fn carry(
        &mut self,
        piece: Piece,
        value: Value,
        first: ir::Type,
        signed: bool,
    ) -> Parts {
        if first.is_float() {
            return smallvec![self.reinterpret(value, first)];
        }
        let width = piece.kind().bits();
        let bits = self.reinterpret(value, container(width));
        let wide = self.resize(bits, width, width.next_multiple_of(64), signed);
        if width <= 64 {
            smallvec![wide]
        } else {
            <[Value; 2]>::from(self.builder.ins().isplit(wide)).into()
        }
    }

    /// Puts a piece of the result in its carriers.
    pub(super) fn carry_result(&mut self, piece: Piece, value: Value, signed: bool) -> Parts {
        self.carry(piece, value, piece.carriers(piece.is_float())[0], signed)
    }

    /// Takes a piece off the front of `carriers`.
    pub(super) fn receive(&mut self, piece: Piece, carriers: &mut &[Value]) -> Value {
        let (kind, is_float) = (piece.kind(), self.register_type(carriers[0]).is_float());
        match *carriers.split_off(..piece.carriers(is_float).len()).unwrap_or_default() {
            [float] if is_float => self.reinterpret(float, kind.ty()),
            [word] => self.narrowed_bits(word, 64, kind),
            ref words => {
                let wide = self.builder.ins().iconcat(words[0], words[1]);
                self.narrowed_bits(wide, 128, kind)
            }
        }
    }
}
