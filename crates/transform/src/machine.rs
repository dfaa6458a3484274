//! The vector unit that code is tuned for.

mod cost;

use chrec_ir::{Architecture, FunctionFlags, Header};

pub(crate) use cost::{Operation, SecondOperand, scalar_cost};

/// A vector unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Machine {
    set: InstructionSet,
    /// The width of the vectors that are worth using.
    pub(crate) register_bits: u32,
}

/// The groups of processors that the cost model tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    Sse2,
    Sse4,
    Avx2,
    Avx512,
    Neon,
    /// What Cranelift does well: 128 bits, no masked accesses, and one count for all shifts.
    Cranelift,
}

/// The starts of the names of processors, for front ends that list no features.
#[rustfmt::skip]
const PROCESSORS: [(InstructionSet, &[&str]); 3] = [
    (InstructionSet::Avx512, &[
        "x86-64-v4", "znver4", "znver5", "skylake-avx512", "cascadelake", "cooperlake", "cannonlake",
        "icelake", "tigerlake", "rocketlake", "sapphirerapids", "emeraldrapids", "graniterapids",
    ]),
    (InstructionSet::Avx2, &[
        "x86-64-v3", "znver", "haswell", "core-avx2", "broadwell", "skylake", "alderlake",
        "raptorlake", "meteorlake", "arrowlake", "lunarlake", "pantherlake", "sierraforest",
    ]),
    (InstructionSet::Sse4, &[
        "x86-64-v2", "penryn", "nehalem", "corei7", "westmere", "sandybridge", "ivybridge",
        "silvermont", "goldmont", "tremont", "bdver", "btver2",
    ]),
];

impl Machine {
    /// What a hint gets on a target whose vectors are not known. Its back end splits them as needed.
    pub(crate) const GENERIC: Machine = Machine { set: InstructionSet::Sse2, register_bits: 128 };

    /// The vector unit of a function, if it has one that it may use.
    pub(crate) fn of(function: &Header, targets_cranelift: bool) -> Option<Machine> {
        let attributes = &function.attributes;
        if attributes.has(FunctionFlags::NO_IMPLICIT_FLOAT) {
            return None;
        }
        if targets_cranelift {
            return Some(Machine { set: InstructionSet::Cranelift, register_bits: 128 });
        }
        let processor = attributes.string("target-cpu").unwrap_or_default();
        let features = attributes.string("target-features").unwrap_or_default();
        let set = match function.target.architecture() {
            Architecture::X86_64 => x86_instruction_set(processor, features)?,
            Architecture::AArch64 if stated(features, "neon") != Some(false) => {
                InstructionSet::Neon
            }
            _ => return None,
        };
        let preferred = attributes.string("prefer-vector-width").and_then(|bits| bits.parse().ok());
        let register_bits = match (set, preferred) {
            (InstructionSet::Avx512, Some(bits @ (128 | 256 | 512))) => bits,
            (InstructionSet::Avx2, Some(128)) => 128,
            // Intel's processors slow down under the widest vectors.
            (InstructionSet::Avx512, _) if processor.starts_with("znver") => 512,
            (InstructionSet::Avx512 | InstructionSet::Avx2, _) => 256,
            _ => 128,
        };
        Some(Machine { set, register_bits })
    }

    /// How many registers so many lanes of so many bits take.
    pub(crate) fn registers(self, bits: u32, lanes: u32) -> u32 {
        (bits * lanes).div_ceil(self.register_bits)
    }

    pub(crate) fn is_cranelift(self) -> bool {
        self.set == InstructionSet::Cranelift
    }

    /// Whether vectors that fill only a part of a register cost no more than full ones.
    pub(crate) fn has_short_vectors(self) -> bool {
        !self.is_cranelift()
    }
}

/// Whether a list such as `+avx,-avx2` turns a feature on or off. The last word counts.
fn stated(features: &str, name: &str) -> Option<bool> {
    let entry = features.rsplit(',').find(|entry| entry.get(1..) == Some(name))?;
    Some(entry.starts_with('+'))
}

fn x86_instruction_set(processor: &str, features: &str) -> Option<InstructionSet> {
    let is_off = |name| stated(features, name) == Some(false);
    if is_off("sse") || is_off("sse2") || stated(features, "soft-float") == Some(true) {
        return None;
    }
    // Each set has those after it in the table.
    let mut is_implied = false;
    let needs: [&[&str]; 3] =
        [&["avx512bw", "avx512f", "avx2", "avx"], &["avx2", "avx"], &["sse4.1"]];
    for ((set, names), needed) in PROCESSORS.into_iter().zip(needs) {
        is_implied |= names.iter().any(|name| processor.starts_with(name))
            || stated(features, needed[0]) == Some(true);
        if is_implied && !needed.iter().any(|name| is_off(name)) {
            return Some(set);
        }
    }
    Some(InstructionSet::Sse2)
}
