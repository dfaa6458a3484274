//! The ways in which machine code holds an address.

use cranelift_codegen::binemit::Reloc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RelocationKind {
    /// A whole address.
    Absolute,
    /// The low 26 bits of a `b` or a `bl`, which count instructions from there.
    Branch,
}

impl RelocationKind {
    pub(crate) fn of(kind: Reloc) -> Option<RelocationKind> {
        match kind {
            Reloc::Abs8 => Some(RelocationKind::Absolute),
            Reloc::Arm64Call => Some(RelocationKind::Branch),
            _ => None,
        }
    }

    /// Writes `target` at the start of `bytes`, which will lie at `address`.
    pub(in crate::host) fn apply(self, bytes: &mut [u8], address: usize, target: usize) {
        const DISTANCE: u32 = (1 << 26) - 1;
        match self {
            RelocationKind::Absolute => bytes[..8].copy_from_slice(&target.to_le_bytes()),
            RelocationKind::Branch => {
                assert!(
                    target.abs_diff(address) < super::CALL_REACH,
                    "a direct call goes to generated code, all of which is within reach"
                );
                let word = bytes.first_chunk_mut().expect("an instruction has four bytes");
                let distance = (target.wrapping_sub(address) / 4) as u32 & DISTANCE;
                *word = (u32::from_le_bytes(*word) & !DISTANCE | distance).to_le_bytes();
            }
        }
    }
}
