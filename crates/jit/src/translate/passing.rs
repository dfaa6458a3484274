//! How arguments and results travel.
//!
//! Every argument is given its place here, and Cranelift is told only of those in registers. It
//! differs from C on wide integers, copies `byval` arguments with a call, and has its tail calls
//! pop the stack.

use chrec_ir::{Architecture, AttributeFlags, Attributes, Pointee, Shape, Type};
use cranelift_codegen::ir::{self, InstBuilder, Value, types};
use smallvec::{SmallVec, smallvec};

use super::scalars::{Kind, container, leaves};
use super::vectors::REGISTER_BITS;
use super::{Parts, Translator};
use crate::Signature;
use crate::compiled::{Supported, refuse};
use crate::host::Format;
use crate::host::abi::{
    ARCHITECTURE, Class, FLOAT_RESULTS, HAS_RESULT_REGISTER, INTEGER_RESULTS,
    KEEPS_ARRAYS_TOGETHER, Location, STACK_ALIGN, Taken, WINDOWS_REGISTERS, X87_RESULTS,
};
use crate::signature::{Abi, Parameter};

/// The largest `byval` argument, in bytes.
const MAX_BY_VALUE: u64 = 1 << 24;

/// A part of a value that travels as one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece {
    Scalar(Kind),
    /// Lanes padded to 64 or 128 bits, which C keeps in one float register.
    Vector(u32),
    /// The address of this many bytes to copy.
    Copied {
        size: u64,
        align: u64,
    },
    /// The address of some room for the result.
    ResultAddress,
}

impl Piece {
    /// It is passed on the stack, and returned on the stack of the x87.
    pub(super) const EXTENDED: Piece = Piece::Scalar(Kind::Soft(Format::Extended));

    pub(super) fn class(self) -> Class {
        match self {
            Piece::EXTENDED => Class::Memory(2, 2),
            Piece::ResultAddress => Class::ResultAddress,
            Piece::Scalar(Kind::Int(width)) => Class::Integer(width.div_ceil(64) as usize),
            Piece::Scalar(_) | Piece::Vector(_) => {
                Class::Float(self.kind().bits().div_ceil(64) as usize)
            }
            Piece::Copied { size, align } => {
                Class::Memory(size.div_ceil(8) as usize, align.div_ceil(8) as usize)
            }
        }
    }

    /// Its scalar, or a vector's lanes as one integer.
    pub(super) fn kind(self) -> Kind {
        match self {
            Piece::Scalar(kind) => kind,
            Piece::Vector(width) => Kind::Int(width),
            Piece::Copied { .. } | Piece::ResultAddress => Kind::POINTER,
        }
    }

    /// The types of the registers that carry it.
    pub(super) fn carriers(self) -> SmallVec<[ir::Type; 2]> {
        match (self.class(), self.kind().bits()) {
            (Class::Integer(1) | Class::ResultAddress, width) => smallvec![container(width)],
            (Class::Integer(words), _) => smallvec![types::I64; words],
            (Class::Float(_), ..=32) => smallvec![types::F32],
            (Class::Float(_), ..=64) => smallvec![types::F64],
            (Class::Float(_), _) => smallvec![types::F128],
            (Class::Memory(..), _) => smallvec![],
        }
    }
}

/// How an integer fills the first 32 or 64 bits of its register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extension {
    Unspecified,
    Zero,
    Sign,
}

impl Extension {
    pub(super) fn of(has: impl Fn(AttributeFlags) -> bool) -> Extension {
        match (has(AttributeFlags::SIGNEXT), has(AttributeFlags::ZEROEXT)) {
            (true, _) => Extension::Sign,
            (_, true) => Extension::Zero,
            _ => Extension::Unspecified,
        }
    }
}

/// The pieces of a value, each with its type.
pub(super) fn pieces(ty: &Type) -> Supported<SmallVec<[(Piece, Type); 2]>> {
    let all = leaves(ty)?;
    let mut own = SmallVec::new();
    match *ty {
        Type::Vector(vector) if fills_registers(ty) => {
            let (width, mut left) = (all[0].kind.bits(), vector.length);
            while left > 0 {
                let lanes = left.min(REGISTER_BITS / width);
                own.push((
                    Piece::Vector((lanes * width).next_multiple_of(64)),
                    vector.element().vector(lanes),
                ));
                left -= lanes;
            }
        }
        Type::Compound(_) => {
            for member in (0..).map_while(|index| ty.member(index)) {
                own.extend(pieces(member)?);
            }
        }
        _ => own.extend(all.iter().map(|leaf| (Piece::Scalar(leaf.kind), ty.scalar()))),
    }
    Ok(own)
}

/// Whether it is a vector that travels in vector registers, and not lane by lane.
fn fills_registers(ty: &Type) -> bool {
    matches!(
        (ty.lanes(), Kind::of(&ty.scalar()).map(Kind::bits)),
        (Some((2.., _)), Ok(8 | 16 | 32 | 64))
    )
}

/// Where the arguments and the result of one signature go.
pub(super) struct Placement {
    /// Each piece of each argument.
    pub(super) arguments: SmallVec<[(Piece, Location); 6]>,
    pub(super) taken: Taken,
    /// The pieces of the result. `None` if it does not fit the registers, so that the caller passes
    /// the address of some room first.
    pub(super) results: Option<SmallVec<[Piece; 2]>>,
}

impl Placement {
    pub(super) fn of(signature: &Signature) -> Supported<Placement> {
        let results: SmallVec<[Piece; 2]> =
            pieces(&signature.result)?.into_iter().map(|(piece, _)| piece).collect();
        let results = Some(results).filter(|results| fit_result_registers(results));
        let mut placement = Placement::new(&[], results);
        if placement.results.is_none() {
            placement.add(Piece::ResultAddress);
        }
        for parameter in &signature.parameters {
            placement.add_parameter(parameter, &signature.result)?;
        }
        match signature.abi {
            Abi::C | Abi::Tail => Ok(placement),
            Abi::Windows if WINDOWS_REGISTERS.is_empty() => refuse("`win64cc`"),
            Abi::Windows => {
                let pieces: Vec<_> = placement.arguments.iter().map(|own| own.0).collect();
                Placement::for_windows(&pieces, placement.results)
            }
        }
    }

    pub(super) fn new(pieces: &[Piece], results: Option<SmallVec<[Piece; 2]>>) -> Placement {
        let mut placement =
            Placement { arguments: SmallVec::new(), taken: Taken::default(), results };
        pieces.iter().for_each(|&piece| placement.add(piece));
        placement
    }

    fn add(&mut self, piece: Piece) {
        self.arguments.push((piece, self.taken.place(piece.class())));
    }

    fn add_parameter(&mut self, parameter: &Parameter, result: &Type) -> Supported<()> {
        let ty = &parameter.ty;
        if parameter.is_result_address {
            let is_second = self.arguments.iter().any(|own| own.0 == Piece::ResultAddress);
            if is_second || !ty.is_pointer() || *result != Type::Void {
                return refuse("`sret` beside another result");
            }
            self.add(Piece::ResultAddress);
        } else if let Some((copied, align)) = &parameter.by_value {
            if !ty.is_pointer() {
                return refuse(format!("`byval` on {ty}"));
            }
            match copied.size().filter(|&size| size.max(*align) <= MAX_BY_VALUE) {
                Some(size) => self.add(Piece::Copied { size, align: *align }),
                None => return refuse(format!("`byval({})`", copied.ty())),
            }
        } else {
            let pieces = pieces(ty)?;
            if !(KEEPS_ARRAYS_TOGETHER && self.spills_as_array(ty, &pieces)) {
                pieces.iter().for_each(|own| self.add(own.0));
            }
        }
        Ok(())
    }

    /// Puts an array of words or of floats on the stack, if the registers cannot hold all of it.
    fn spills_as_array(&mut self, ty: &Type, pieces: &[(Piece, Type)]) -> bool {
        let is_array = ty.compound().is_some_and(|own| matches!(own.shape, Shape::Array { .. }));
        let Some(&(piece, _)) = pieces.first().filter(|_| is_array) else { return false };
        let is_word_or_float =
            piece == Piece::Scalar(Kind::POINTER) || matches!(piece.class(), Class::Float(_));
        if !is_word_or_float || pieces.iter().any(|other| other.0 != piece) {
            return false;
        }
        let size = piece.kind().bits() as usize / 8;
        let Some(start) = self.taken.spill_array(piece.class(), size, pieces.len()) else {
            return false;
        };
        self.arguments
            .extend((0..pieces.len()).map(|index| (piece, Location::Stack(start + index * size))));
        true
    }

    /// Each argument has a word of the stack, and the first four are in registers instead.
    fn for_windows(
        pieces: &[Piece],
        results: Option<SmallVec<[Piece; 2]>>,
    ) -> Supported<Placement> {
        let is_word = |piece: &Piece| {
            matches!(piece, Piece::Scalar(Kind::Int(..=64) | Kind::Single | Kind::Double))
        };
        if !results
            .as_ref()
            .is_some_and(|results| results.len() <= 1 && pieces.iter().chain(results).all(is_word))
        {
            return refuse(
                "`win64cc` with other types than integers, pointers, `float` and `double`",
            );
        }
        let place = |(position, &piece): (usize, &Piece)| match (
            WINDOWS_REGISTERS.get(position),
            piece.class(),
        ) {
            (None, _) => (piece, Location::Stack(8 * position)),
            (Some(_), Class::Float(_)) => (piece, Location::Float(position)),
            (Some(&register), _) => (piece, Location::Integer(register)),
        };
        let taken =
            Taken { stack_words: pieces.len().max(WINDOWS_REGISTERS.len()), ..Taken::default() };
        Ok(Placement { arguments: pieces.iter().enumerate().map(place).collect(), taken, results })
    }

    /// The registers of the result: those for integers, and then those for floats.
    pub(super) fn result_registers(&self) -> SmallVec<[ir::Type; 2]> {
        let Some(results) = &self.results else {
            return if HAS_RESULT_REGISTER { smallvec![] } else { smallvec![types::I64] };
        };
        let mut registers: SmallVec<[_; 2]> =
            results.iter().flat_map(|piece| piece.carriers()).collect();
        registers.sort_by_key(|ty| ty.is_float());
        registers
    }
}

fn fit_result_registers(results: &[Piece]) -> bool {
    let registers = || results.iter().flat_map(|piece| piece.carriers());
    registers().filter(|ty| ty.is_int()).count() <= INTEGER_RESULTS
        && registers().filter(|ty| ty.is_float()).count() <= FLOAT_RESULTS
        && results.iter().filter(|&&piece| piece == Piece::EXTENDED).count() <= X87_RESULTS
}

/// How many words of the stack the arguments of a call take, if the JIT can make such a call.
pub(crate) fn stack_words(signature: &Signature) -> Option<usize> {
    Some(Placement::of(signature).ok()?.taken.stack_words)
}

/// Whether a caller passes the address of some room for the result, ahead of the arguments.
pub(crate) fn returns_in_memory(signature: &Signature) -> bool {
    Placement::of(signature).is_ok_and(|placement| placement.results.is_none())
}

/// What in a function's header the JIT does otherwise than LLVM. Its own functions agree with each
/// other all the same, but it must not call native code so.
pub(crate) fn native_mismatch<'a>(
    convention: &chrec_ir::Convention,
    result: &Type,
    parameters: impl Iterator<Item = (&'a Type, &'a Attributes)>,
) -> Option<String> {
    // A callee of these takes its arguments as in C, and at most keeps more registers.
    const LIKE_C: [&str; 7] = [
        "ccc",
        "fastcc",
        "coldcc",
        "win64cc",
        "x86_64_sysvcc",
        "preserve_mostcc",
        "preserve_allcc",
    ];
    const OWN_REGISTER: AttributeFlags = AttributeFlags::NEST
        .union(AttributeFlags::SWIFT_SELF)
        .union(AttributeFlags::SWIFT_ERROR)
        .union(AttributeFlags::SWIFT_ASYNC);
    if !LIKE_C.contains(&convention.keyword()) {
        return Some(format!("`{}`", convention.keyword()));
    }
    let has_many_floats = || {
        pieces(result).is_ok_and(|all| {
            all.iter().filter(|own| !matches!(own.0.class(), Class::Integer(_))).count()
                > FLOAT_RESULTS
        })
    };
    if has_odd_vector(result) || result.compound().is_some() && has_many_floats() {
        return Some(format!("a result of type {result}"));
    }
    for (ty, attributes) in parameters {
        if has_odd_vector(ty) {
            return Some(format!("an argument of type {ty}"));
        }
        if KEEPS_ARRAYS_TOGETHER && attributes.unknown().iter().any(|own| own == "alignstack(16)") {
            return Some("an `alignstack(16)` argument".to_owned());
        }
        if attributes.flags.intersects(OWN_REGISTER) {
            return Some("a `nest` or a Swift argument".to_owned());
        }
        match (attributes.pointee(), attributes.align) {
            (Some((Pointee::ByValue, copied)), align)
                if align.map(|log| 1 << log).or(copied.align()) > Some(STACK_ALIGN) =>
            {
                return Some(format!("a `byval` argument aligned to over {STACK_ALIGN} bytes"));
            }
            (Some((kind @ (Pointee::InAlloca | Pointee::Preallocated), _)), _) => {
                return Some(format!("`{}`", kind.keyword()));
            }
            _ => {}
        }
    }
    None
}

/// Whether it holds a vector that does not fit one register. How LLVM passes that depends on the
/// processor that it compiles for.
fn has_odd_vector(ty: &Type) -> bool {
    match ty {
        Type::Vector(_) if ARCHITECTURE == Architecture::AArch64 && is_short_integer_vector(ty) => {
            true
        }
        Type::Vector(vector) => {
            vector.length > 1
                && (!fills_registers(ty) || !pieces(ty).is_ok_and(|all| all.len() == 1))
        }
        Type::Compound(_) => {
            leaves(ty).is_ok() && (0..).map_while(|index| ty.member(index)).any(has_odd_vector)
        }
        _ => false,
    }
}

/// On Arm, LLVM widens the lanes of such a vector, and keeps even a single one in a float register.
fn is_short_integer_vector(ty: &Type) -> bool {
    match (ty.lanes(), Kind::of_scalar(&ty.scalar())) {
        (Some((lanes, _)), Some(Kind::Int(width))) => {
            lanes == 1 || u64::from(lanes) * u64::from(width) < 64
        }
        _ => false,
    }
}

impl Translator<'_> {
    /// One value for each piece of a value of type `ty`.
    pub(super) fn split_into_pieces(&mut self, ty: &Type, mut parts: &[Value]) -> Supported<Parts> {
        let mut values = Parts::new();
        for (piece, ty) in pieces(ty)? {
            let own = parts
                .split_off(..ty.lanes().map_or(1, |(lanes, _)| lanes as usize))
                .unwrap_or_default();
            values.push(if let Piece::Vector(width) = piece {
                self.pack(&ty, own, width)?
            } else {
                own[0]
            });
        }
        Ok(values)
    }

    /// The scalars of a value of type `ty`, whose pieces are the next of `values`.
    pub(super) fn join_pieces(
        &mut self,
        ty: &Type,
        values: &mut impl Iterator<Item = Value>,
    ) -> Supported<Parts> {
        let mut parts = Parts::new();
        for ((piece, ty), value) in pieces(ty)?.into_iter().zip(values) {
            match piece {
                Piece::Vector(width) => parts.extend(self.unpack(&ty, value, width)?),
                _ => parts.push(value),
            }
        }
        Ok(parts)
    }

    /// The integer as which a piece is passed.
    pub(super) fn extend(&mut self, piece: Piece, value: Value, extension: Extension) -> Value {
        match piece {
            Piece::Scalar(Kind::Int(width)) if extension != Extension::Unspecified => self.resize(
                value,
                width,
                container(width).bits().max(32),
                extension == Extension::Sign,
            ),
            _ => value,
        }
    }

    /// Puts a piece, which has been extended, into its registers.
    pub(super) fn carry(&mut self, piece: Piece, value: Value) -> Parts {
        match *piece.carriers() {
            [float] if float.is_float() && piece.kind().bits() < 32 => {
                let wide = self.widened_bits(piece.kind(), value, 32);
                smallvec![self.reinterpret(wide, float)]
            }
            [float] if float.is_float() => smallvec![self.reinterpret(value, float)],
            [_] => smallvec![value],
            _ => <[Value; 2]>::from(self.builder.ins().isplit(value)).into(),
        }
    }

    /// Takes a piece out of its registers.
    pub(super) fn receive(&mut self, piece: Piece, registers: &[Value]) -> Value {
        let kind = piece.kind();
        let whole = match *registers {
            [low, high] => self.builder.ins().iconcat(low, high),
            _ if self.register_type(registers[0]) == kind.ty() => registers[0],
            _ => self.reinterpret(registers[0], self.register_type(registers[0]).as_int()),
        };
        match kind {
            Kind::Single | Kind::Double => whole,
            _ => self.resize(whole, self.register_type(whole).bits(), kind.bits(), false),
        }
    }
}
