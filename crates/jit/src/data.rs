//! The first contents of a global variable.

use chrec_ir::{
    BinaryOp, CastOp, GepTerm, Int, Op, Shape, SizedType, Symbols, Type, ValueId, Values,
    write_constant,
};

use crate::compile::{Supported, refuse};
use crate::{Name, Unsupported};

/// The size of the largest variable.
const MAX_SIZE: u64 = 1 << 32;

/// A variable's bytes, which do not yet know any address.
#[derive(Debug, PartialEq, Eq)]
pub struct Image {
    pub(crate) size: usize,
    pub(crate) align: usize,
    /// Those that follow are zero.
    pub(crate) bytes: Vec<u8>,
    /// Each address in it, by its offset.
    pub(crate) pointers: Vec<(usize, Address)>,
    /// Each 32-bit difference of two addresses in it, by its offset.
    pub(crate) distances: Vec<(usize, [Address; 2])>,
}

/// A place at some distance from a global.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The global.
    pub base: Name,
    /// The distance in bytes.
    pub offset: i64,
}

/// The constants of an initialiser, with the names of the globals among them.
#[derive(Clone, Copy)]
pub struct Constants<'a> {
    /// Each constant.
    pub values: &'a Values,
    /// The names.
    pub symbols: &'a Symbols,
}

impl Image {
    /// A variable of this type and alignment that starts as `initializer`.
    pub fn of(
        stored: &SizedType,
        align: u64,
        constants: Constants<'_>,
        initializer: ValueId,
    ) -> Result<Image, Unsupported> {
        let Some(size) = stored.size().filter(|&size| size <= MAX_SIZE) else {
            return refuse("a variable of more than 4 GiB");
        };
        let mut image = Image {
            size: size as usize,
            align: align as usize,
            bytes: Vec::new(),
            pointers: Vec::new(),
            distances: Vec::new(),
        };
        image.write(constants, 0, initializer)?;
        Ok(image)
    }

    fn write(&mut self, constants: Constants<'_>, at: usize, value: ValueId) -> Supported<()> {
        let data = constants.values.get(value);
        match (data.op, data.ty) {
            (Op::Null | Op::Undef | Op::Poison, _) => {}
            _ if let Some(bytes) = data.bytes() => self.put(at, bytes),
            (Op::Aggregate | Op::Splat, Type::Vector(vector)) => {
                let bits = constants.values.target().bits(&vector.element()).unwrap_or(0) as usize;
                if !bits.is_multiple_of(8) {
                    return refuse(format!("a variable of type {}", data.ty));
                }
                let lanes = data.operands.iter().cycle().take(vector.length as usize);
                for (index, &lane) in lanes.enumerate() {
                    self.write(constants, at + index * bits / 8, lane)?;
                }
            }
            (Op::Aggregate, Type::Compound(compound)) => {
                for (index, &member) in data.operands.iter().enumerate() {
                    let offset = match compound.shape {
                        Shape::Struct { .. } => compound.offsets[index],
                        _ => compound.offsets[0] * index as u64,
                    };
                    self.write(constants, at + offset as usize, member)?;
                }
            }
            (Op::WideInt | Op::WideFloat, _) => {
                let size = constants.values.target().store_size(data.ty).unwrap_or(0) as usize;
                let bytes = data.words().iter().flat_map(|word| word.to_le_bytes());
                self.put(at, &bytes.take(size).collect::<Vec<_>>());
            }
            _ if let Some(ends) = constants.distance(value) => self.distances.push((at, ends)),
            _ => match constants.evaluate(value)? {
                (None, bits) => self
                    .put(at, &bits.unsigned().to_le_bytes()[..bits.width().div_ceil(8) as usize]),
                (Some(_), _) => self.pointers.push((at, constants.address(value)?)),
            },
        }
        Ok(())
    }

    fn put(&mut self, at: usize, bytes: &[u8]) {
        self.bytes.resize(self.bytes.len().max(at + bytes.len()), 0);
        self.bytes[at..][..bytes.len()].copy_from_slice(bytes);
    }
}

impl Constants<'_> {
    /// The address that a constant, such as an alias's, stands for.
    pub fn address(self, value: ValueId) -> Result<Address, Unsupported> {
        match self.evaluate(value)? {
            (Some(base), offset) if offset.width() == 64 => {
                Ok(Address { base, offset: offset.signed() as i64 })
            }
            _ => refuse("this constant as an address"),
        }
    }

    /// The two addresses of a `trunc (sub …) to i32`, as lookup tables hold them.
    fn distance(self, value: ValueId) -> Option<[Address; 2]> {
        let data = self.values.get(value);
        let is_truncated = data.op == Op::Cast(CastOp::Trunc) && *data.ty == Type::Int(32);
        let difference = self.values.get(*data.operands.first().filter(|_| is_truncated)?);
        let (Op::Binary(BinaryOp::Sub), &[to, from]) = (difference.op, difference.operands) else {
            return None;
        };
        Some([self.address(to).ok()?, self.address(from).ok()?])
    }

    /// A scalar, as perhaps a global's address plus some bits.
    fn evaluate(self, value: ValueId) -> Supported<(Option<Name>, Int)> {
        let data = self.values.get(value);
        let refused = || {
            let mut text = String::new();
            write_constant(self.values, self.symbols, value, &mut text);
            refuse(format!("the constant `{text}`"))
        };
        let width = match *data.ty {
            Type::Int(width @ ..=Int::MAX_WIDTH) => width,
            Type::Float(kind) => kind.bits(),
            Type::POINTER => 64,
            _ => return refused(),
        };
        if let Some(number) = data.as_int() {
            return Ok((None, number));
        }
        let operand = |position: usize| self.evaluate(data.operands[position]);
        Ok(match data.op {
            _ if let Some(bits) = data.float_bits() => (None, Int::new(width, bits.into())),
            Op::Null | Op::Undef | Op::Poison => (None, Int::zero(width)),
            Op::Global => {
                (data.symbol().map(|symbol| symbol.name(self.symbols).clone()), Int::zero(width))
            }
            Op::Cast(
                CastOp::Trunc
                | CastOp::PointerToInt
                | CastOp::PointerToAddress
                | CastOp::IntToPointer
                | CastOp::Bitcast,
            ) => match operand(0)? {
                (Some(_), _) if width != 64 => return refused(),
                (base, bits) => (base, bits.resize(width, false)),
            },
            Op::Binary(op) => match (op, operand(0)?, operand(1)?) {
                (BinaryOp::Add, (base, left), (None, right))
                | (BinaryOp::Add, (None, left), (base, right)) => (base, left + right),
                (BinaryOp::Sub, (base, left), (None, right)) => (base, left - right),
                (BinaryOp::Sub, (base, left), (other, right)) if base == other => {
                    (None, left - right)
                }
                _ => return refused(),
            },
            Op::Gep if !data.operands.is_empty() => {
                let (base, mut offset) = operand(0)?;
                let Some(terms) = data.gep_terms().filter(|_| offset.width() == 64) else {
                    return refused();
                };
                for term in terms {
                    offset = offset
                        + match term {
                            GepTerm::Offset(bytes) => Int::new(64, bytes.into()),
                            GepTerm::Scaled(index, size) => match self.evaluate(index)? {
                                (None, index) => index.resize(64, true) * Int::new(64, size.into()),
                                _ => return refused(),
                            },
                        };
                }
                (base, offset)
            }
            _ => return refused(),
        })
    }
}
