//! The first contents of a global variable.

use chrec_ir::{
    BinaryOp, CastOp, GepTerm, Int, Op, Shape, SizedType, Symbols, Type, ValueId, Values,
    write_constant,
};
use smol_str::SmolStr;

use crate::Name;
use crate::compiled::{Supported, refuse};
use crate::linker::scoped;

/// The size of the largest variable.
const MAX_SIZE: u64 = 1 << 32;

/// A variable's bytes, which do not yet know any address.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Image {
    pub(crate) size: usize,
    pub(crate) align: usize,
    /// Those that follow are zero.
    pub(crate) bytes: Vec<u8>,
    /// Each address in it, by its offset.
    pub(crate) pointers: Vec<(usize, Address)>,
    pub(crate) distances: Vec<Distance>,
}

/// The difference of two addresses, as lookup tables hold it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Distance {
    pub(crate) offset: usize,
    /// In bytes.
    pub(crate) size: usize,
    pub(crate) to: Address,
    pub(crate) from: Address,
}

/// A place at some distance from a global, or from one of its blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) base: Name,
    pub(crate) label: Option<SmolStr>,
    /// In bytes.
    pub(crate) offset: i64,
}

/// The constants of an initialiser, with the names of the globals among them.
#[derive(Clone, Copy)]
pub(crate) struct Constants<'a> {
    pub(crate) values: &'a Values,
    pub(crate) symbols: &'a Symbols,
    /// What follows each name of this module.
    pub(crate) scope: &'a str,
}

/// A global and perhaps a label in it.
type Base = (Name, Option<SmolStr>);

/// The function in a `dso_local_equivalent` or a `no_cfi`, which are both its address here.
pub(crate) fn wrapped_function(constant: chrec_ir::Value<'_>) -> Option<ValueId> {
    let is_wrapper = constant.op == Op::Opaque
        && ["dso_local_equivalent ", "no_cfi "]
            .iter()
            .any(|word| constant.text().starts_with(word));
    is_wrapper.then(|| constant.operands[0])
}

impl Image {
    /// A variable of this type and alignment that starts as `initializer`.
    pub(crate) fn of(
        stored: &SizedType,
        align: u64,
        constants: Constants<'_>,
        initializer: ValueId,
    ) -> Supported<Image> {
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
                let lanes = data.operands.iter().cycle().take(vector.length as usize);
                for (index, &lane) in lanes.enumerate() {
                    match bits % 8 {
                        0 => self.write(constants, at + index * bits / 8, lane)?,
                        _ => self.put_bits(at * 8 + index * bits, constants.number(lane)?),
                    }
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
            (Op::Int, &Type::Int(width @ 129..)) => {
                let number = data.int().unwrap_or(0);
                let mut bytes = vec![(number >> 63) as u8; width.div_ceil(8) as usize];
                bytes[..8].copy_from_slice(&number.to_le_bytes());
                self.put(at, &bytes);
            }
            (Op::WideInt | Op::WideFloat, _) => {
                let size = constants.values.target().store_size(data.ty).unwrap_or(0) as usize;
                let bytes = data.words().iter().flat_map(|word| word.to_le_bytes());
                self.put(at, &bytes.take(size).collect::<Vec<_>>());
            }
            _ if let Some(distance) = constants.distance(at, value) => {
                self.distances.push(distance)
            }
            _ => match constants.evaluate(value)? {
                (None, bits) => self
                    .put(at, &bits.unsigned().to_le_bytes()[..bits.width().div_ceil(8) as usize]),
                (Some(_), _) => self.pointers.push((at, constants.address(value)?)),
            },
        }
        Ok(())
    }

    /// For a lane that shares its bytes with others. `at` counts bits.
    fn put_bits(&mut self, at: usize, number: Int) {
        for bit in (0..number.width() as usize).filter(|bit| number.unsigned() >> bit & 1 == 1) {
            self.bytes.resize(self.bytes.len().max((at + bit) / 8 + 1), 0);
            self.bytes[(at + bit) / 8] |= 1 << ((at + bit) % 8);
        }
    }

    fn put(&mut self, at: usize, bytes: &[u8]) {
        self.bytes.resize(self.bytes.len().max(at + bytes.len()), 0);
        self.bytes[at..][..bytes.len()].copy_from_slice(bytes);
    }
}

impl Constants<'_> {
    /// The address that a constant, such as an alias's, stands for.
    pub(crate) fn address(self, value: ValueId) -> Supported<Address> {
        match self.evaluate(value)? {
            (Some((base, label)), offset) if offset.width() == 64 => {
                Ok(Address { base, label, offset: offset.signed() as i64 })
            }
            _ => refuse("this constant as an address"),
        }
    }

    fn number(self, value: ValueId) -> Supported<Int> {
        match self.evaluate(value)? {
            (None, number) => Ok(number),
            (Some(_), _) => refuse("an address in a lane of a vector"),
        }
    }

    /// A `sub` of two addresses with different bases, which may be truncated.
    fn distance(self, offset: usize, value: ValueId) -> Option<Distance> {
        let &Type::Int(width @ (8 | 16 | 32 | 64)) = self.values.ty(value) else { return None };
        let is_truncated = self.values.op(value) == Op::Cast(CastOp::Trunc);
        let difference = if is_truncated { self.values.operand(value, 0) } else { value };
        let [to, from] = self.values.as_binary(difference, BinaryOp::Sub)?;
        let (to, from) = (self.address(to).ok()?, self.address(from).ok()?);
        ((&to.base, &to.label) != (&from.base, &from.label)).then_some(Distance {
            offset,
            size: width as usize / 8,
            to,
            from,
        })
    }

    fn name(self, global: ValueId) -> Name {
        let symbol = self.values.get(global).symbol().expect("a global has a symbol");
        scoped(symbol.name(self.symbols), self.scope)
    }

    /// A scalar, as perhaps an address plus some bits.
    fn evaluate(self, value: ValueId) -> Supported<(Option<Base>, Int)> {
        let data = self.values.get(value);
        let refused = || {
            let mut text = String::new();
            write_constant(self.values, self.symbols, value, &mut text);
            refuse(format!("the constant `{text}`"))
        };
        let width = match *data.ty {
            Type::Int(width @ ..=Int::MAX_WIDTH) => width,
            Type::Float(kind) => kind.bits(),
            Type::Pointer(space) => self.values.target().pointer(space).width.min(Int::MAX_WIDTH),
            _ => return refused(),
        };
        if let Some(number) = data.as_int() {
            return Ok((None, number));
        }
        let operand = |position: usize| self.evaluate(data.operands[position]);
        Ok(match data.op {
            _ if let Some(bits) = data.float_bits() => (None, Int::new(width, bits.into())),
            Op::Null | Op::Undef | Op::Poison => (None, Int::zero(width)),
            Op::Global if width == 64 => (Some((self.name(value), None)), Int::zero(width)),
            Op::BlockAddress => {
                (Some((self.name(data.operands[0]), Some(data.text().into()))), Int::zero(width))
            }
            _ if let Some(function) = wrapped_function(data) => self.evaluate(function)?,
            Op::Cast(
                CastOp::Trunc
                | CastOp::PointerToInt
                | CastOp::PointerToAddress
                | CastOp::IntToPointer
                | CastOp::Bitcast
                | CastOp::AddressSpace,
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
            Op::Gep => {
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
