//! The ways in which machine code holds an address.

use cranelift_codegen::binemit::Reloc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RelocationKind {
    /// A whole address.
    Absolute,
    /// 32 bits, counted from the place itself.
    Relative,
}

impl RelocationKind {
    pub(crate) fn of(kind: Reloc) -> Option<RelocationKind> {
        match kind {
            Reloc::Abs8 => Some(RelocationKind::Absolute),
            Reloc::X86CallPCRel4 | Reloc::X86PCRel4 => Some(RelocationKind::Relative),
            _ => None,
        }
    }

    /// Writes `target` at the start of `bytes`, which will lie at `address`.
    pub(in crate::host) fn apply(self, bytes: &mut [u8], address: usize, target: usize) {
        match self {
            RelocationKind::Absolute => bytes[..8].copy_from_slice(&target.to_le_bytes()),
            RelocationKind::Relative => {
                let distance = i32::try_from(target.wrapping_sub(address) as isize)
                    .expect("a direct call goes to generated code, all of which is within reach");
                bytes[..4].copy_from_slice(&distance.to_le_bytes());
            }
        }
    }
}
