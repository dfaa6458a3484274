//! Copies and fills of memory.

use chrec_ir::{Int, Intrinsic, ValueId};
use cranelift_codegen::ir::{self, InstBuilder, Value, types};
use smallvec::SmallVec;

use super::Translator;
use super::scalars::Kind;
use crate::compiled::Supported;

/// Copies and fills up to these sizes need no call. All that a copy reads has to fit the registers.
const MAX_INLINE_COPY: u64 = 128;
const MAX_INLINE_FILL: u64 = 256;

/// Accesses that cover `size` bytes: each one's offset and type. None overlaps another, since a
/// later load of such bytes would have to wait for both stores.
fn accesses(size: u64) -> impl Iterator<Item = (i32, ir::Type)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let ty = [types::I8, types::I16, types::I32, types::I64, types::I8X16]
            [(size - done).min(16).checked_ilog2()? as usize];
        done += u64::from(ty.bytes());
        Some((done as i32 - ty.bytes() as i32, ty))
    })
}

impl Translator<'_> {
    /// `llvm.memcpy`, `llvm.memmove` or `llvm.memset`.
    pub(super) fn block_operation(
        &mut self,
        intrinsic: Intrinsic,
        [to, source, size]: [ValueId; 3],
    ) -> Supported<()> {
        let number = |value| {
            self.body.as_int(value).and_then(|number| u64::try_from(number.unsigned()).ok())
        };
        let (known_byte, known_size) = (number(source), number(size));
        let (to, source) = (self.as_word(to)?, self.as_word(source)?);
        match (intrinsic.is_block_fill(), known_size) {
            (false, Some(size)) => self.copy_bytes(to, source, size),
            (true, Some(size @ ..=MAX_INLINE_FILL)) => {
                self.fill_bytes(to, source, known_byte, size)
            }
            (is_fill, _) => {
                let size = self.as_word(size)?;
                self.helper(
                    if is_fill { "memset" } else { "memmove" },
                    &[to, source, size],
                    Kind::POINTER,
                );
            }
        }
        Ok(())
    }

    /// Copies a known number of bytes. The two places may overlap.
    pub(super) fn copy_bytes(&mut self, to: Value, from: Value, size: u64) {
        if size > MAX_INLINE_COPY {
            let size = self.word(size);
            self.helper("memmove", &[to, from, size], Kind::POINTER);
            return;
        }
        let loaded: SmallVec<[_; 8]> =
            accesses(size).map(|(offset, ty)| (offset, self.read(ty, from, offset))).collect();
        for (offset, piece) in loaded {
            self.write(piece, to, offset);
        }
    }

    /// `byte` has been extended to a word.
    fn fill_bytes(&mut self, to: Value, byte: Value, known_byte: Option<u64>, size: u64) {
        const EACH_BYTE: u64 = u64::from_ne_bytes([1; 8]);
        let mut last: Option<Value> = None;
        for (offset, ty) in accesses(size) {
            let piece = match (last.filter(|&last| self.register_type(last) == ty), known_byte) {
                (Some(last), _) => last,
                (None, Some(byte)) if ty.is_vector() => {
                    let constant =
                        self.builder.func.dfg.constants.insert([byte as u8; 16][..].into());
                    self.builder.ins().vconst(ty, constant)
                }
                (None, Some(byte)) => self.int(Int::new(ty.bits(), (byte * EACH_BYTE).into())),
                (None, None) if ty.is_vector() => {
                    let byte = self.resize(byte, 64, 8, false);
                    self.builder.ins().splat(ty, byte)
                }
                (None, None) => {
                    let factor = self.word(EACH_BYTE);
                    let word = self.builder.ins().imul(byte, factor);
                    self.resize(word, 64, ty.bits(), false)
                }
            };
            self.write(piece, to, offset);
            last = Some(piece);
        }
    }
}
