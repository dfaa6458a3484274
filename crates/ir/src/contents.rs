//! The bytes of a constant global.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use crate::{CastOp, Op, Shape, Symbol, SymbolId, Type, ValueId, Values};

/// What a global holds whenever it is read.
#[derive(Debug, PartialEq, Eq)]
pub struct Contents {
    hash: u64,
    bytes: Box<[u8]>,
    /// The starts and ends of the parts that only the linker knows, such as addresses. In order.
    unknown: Box<[(u32, u32)]>,
}

/// An address among the contents of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// Where it lies.
    pub offset: u32,
    /// The constant that is the global which it points into.
    pub global: ValueId,
    /// The number of that global's name.
    pub symbol: SymbolId,
    /// How far into it.
    pub addend: i64,
}

impl Hash for Contents {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Contents {
    /// Contents that are all known.
    pub fn new(bytes: Vec<u8>) -> Contents {
        Contents::with_unknown(bytes, Vec::new())
    }

    fn with_unknown(bytes: Vec<u8>, unknown: Vec<(u32, u32)>) -> Contents {
        Contents {
            hash: FxBuildHasher.hash_one((&bytes, &unknown)),
            bytes: bytes.into(),
            unknown: unknown.into(),
        }
    }

    /// Lays out an initialiser that takes `size` bytes on a little-endian target. Undef becomes zero.
    pub fn of(constants: &Values, initializer: ValueId, size: u32) -> (Contents, Vec<Relocation>) {
        let mut writer = Writer {
            constants,
            bytes: vec![0; size as usize],
            unknown: Vec::new(),
            relocations: Vec::new(),
        };
        writer.write(initializer, 0);
        (Contents::with_unknown(writer.bytes, writer.unknown), writer.relocations)
    }

    /// All bytes. Those that are not known are zero.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// These bytes, if there are so many and all are known.
    pub fn read(&self, offset: u64, length: u64) -> Option<&[u8]> {
        let end = offset.checked_add(length)?;
        let next =
            self.unknown.get(self.unknown.partition_point(|part| u64::from(part.1) <= offset));
        if next.is_some_and(|part| u64::from(part.0) < end) {
            return None;
        }
        self.bytes.get(usize::try_from(offset).ok()?..usize::try_from(end).ok()?)
    }

    /// The bytes from `offset` up to the next zero.
    pub fn string(&self, offset: u64) -> Option<&[u8]> {
        let length =
            self.bytes.get(usize::try_from(offset).ok()?..)?.iter().position(|&byte| byte == 0)?;
        Some(&self.read(offset, length as u64 + 1)?[..length])
    }
}

struct Writer<'a> {
    constants: &'a Values,
    bytes: Vec<u8>,
    unknown: Vec<(u32, u32)>,
    relocations: Vec<Relocation>,
}

impl Writer<'_> {
    fn write(&mut self, constant: ValueId, at: usize) {
        let data = self.constants.get(constant);
        let size = self.constants.target().store_size(data.ty).unwrap_or(0) as usize;
        let is_whole_bytes =
            self.constants.target().bits(&data.ty.scalar()).is_some_and(|bits| bits % 8 == 0);
        match (data.op, data.ty) {
            (Op::Null | Op::Undef | Op::Poison, _) => {}
            (Op::Int, _) if size <= 16 => {
                let number = data.as_int().map_or(0, |number| number.unsigned());
                self.bytes[at..at + size].copy_from_slice(&number.to_le_bytes()[..size]);
            }
            (Op::Float, _) => self.bytes[at..at + size]
                .copy_from_slice(&data.float_bits().unwrap_or(0).to_le_bytes()[..size]),
            (Op::WideInt, _) => {
                let bytes = data.words().iter().flat_map(|word| word.to_le_bytes());
                for (place, byte) in self.bytes[at..at + size].iter_mut().zip(bytes) {
                    *place = byte;
                }
            }
            (Op::Bytes, _) => {
                self.bytes[at..at + size].copy_from_slice(data.bytes().map_or(&[], |bytes| bytes))
            }
            (Op::Aggregate, Type::Compound(compound)) => {
                let is_array = matches!(compound.shape, Shape::Array { .. });
                for (position, &member) in data.operands.iter().enumerate() {
                    let offset = if is_array {
                        compound.offsets[0] * position as u64
                    } else {
                        compound.offsets[position]
                    };
                    self.write(member, at + offset as usize);
                }
            }
            (Op::Aggregate | Op::Splat, Type::Vector(vector)) if is_whole_bytes => {
                let lanes = data.operands.iter().cycle().take(vector.length as usize);
                for (position, &lane) in lanes.enumerate() {
                    self.write(lane, at + position * size / vector.length as usize);
                }
            }
            _ => {
                self.unknown.push((at as u32, (at + size) as u32));
                let (global, addend) = self.constants.base_and_offset(constant);
                if let (Some(Symbol::Numbered(symbol)), true) =
                    (self.constants.get(global).symbol(), *data.ty == Type::POINTER)
                {
                    self.relocations.push(Relocation { offset: at as u32, global, symbol, addend });
                }
            }
        }
    }
}

/// Through how many offsets a pointer is followed.
const MAX_STEPS: usize = 16;

impl Values {
    /// A pointer without its offsets, constant or not.
    #[inline]
    pub fn without_offsets(&self, pointer: ValueId) -> ValueId {
        let mut base = self.resolve(pointer);
        for _ in 0..MAX_STEPS {
            if !matches!(self.op(base), Op::Gep | Op::Cast(CastOp::Bitcast)) {
                break;
            }
            base = self.operand(base, 0);
        }
        base
    }

    /// A pointer without its constant offsets, and their sum.
    pub fn base_and_offset(&self, pointer: ValueId) -> (ValueId, i64) {
        let (mut base, mut offset) = (self.resolve(pointer), 0);
        for _ in 0..MAX_STEPS {
            let data = self.get(base);
            match data.constant_offset() {
                Some(step) => offset += i64::from(step),
                None if data.op == Op::Cast(CastOp::Bitcast)
                    && self.ty(data.operands[0]).is_pointer() => {}
                None => break,
            }
            base = self.resolve(data.operands[0]);
        }
        (base, offset)
    }

    /// The contents that `pointer` points into, if they are known, and how far into them.
    pub fn contents_at(&self, pointer: ValueId) -> Option<(&Contents, u64)> {
        // Most pointers lead to no global, which shows before any offset is added up.
        if self.op(self.without_offsets(pointer)) != Op::Global {
            return None;
        }
        let (base, offset) = self.base_and_offset(pointer);
        Some((self.get(base).global()?.contents.as_deref()?, offset.try_into().ok()?))
    }
}
